"""Colours for what is being typed."""

from __future__ import annotations

import re
from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from interp.expressions.functions import FUNCTIONS
from interp.repl.context import context_at
from interp.runtime.state import Runtime
from interp.syntax.statements import is_comment

STYLE = Style.from_dict(
    {
        "prompt": "bold ansigreen",
        "command": "bold ansiblue",
        "option": "ansicyan",
        "function": "ansimagenta",
        "string": "ansiyellow",
        "number": "ansigreen",
        "comment": "italic ansibrightblack",
    }
)
_PIECES = re.compile(r"""(?P<string>'[^']*'?|"[^"]*"?)|(?P<word>[^\W\d][\w$]*)|(?P<number>\d[\d.]*|\.\d+)|\s+|.""")
_KEYWORDS = {"THEN", "ELSE", "TO", "STEP", "AND", "OR", "NOT"}
_LONGEST_COLOURED = 400


class CommandLexer(Lexer):
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        def coloured(number: int) -> StyleAndTextTuples:
            line = document.lines[number]
            if is_comment(line):
                return [("class:comment", line)]
            if len(line) > _LONGEST_COLOURED:
                return [("", line)]
            return [(self._style(piece), piece[0]) for piece in _PIECES.finditer(line)]

        return coloured

    def _style(self, piece: re.Match[str]) -> str:
        if piece.lastgroup != "word":
            return f"class:{piece.lastgroup}" if piece.lastgroup else ""
        word, context = piece[0].upper(), context_at(self.runtime, piece.string[: piece.end()])
        if (context.at_start and context.command) or word in _KEYWORDS:
            return "class:command"
        if context.in_options:
            return "" if context.option else "class:option"
        is_called = word in FUNCTIONS and piece.string[piece.end() :].startswith("(")
        return "class:function" if is_called else ""
