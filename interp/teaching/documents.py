"""A document is prose and blocks of commands, which run in one session. In Markdown the blocks are fenced as `syc`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from interp.errors import SycError
from interp.formats.decoding import read_text
from interp.model.results import Echo, Prose, Table
from interp.render.prose import Node, faults, parser
from interp.runtime.checker import Checker
from interp.runtime.handlers import Quit
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.syntax.statements import is_comment

_LANGUAGE = re.compile(r"\s*\{?\.?syc\b", re.IGNORECASE)
_MOST_ROWS_PRINTED = 25
_FIELD = re.compile(r"""^(\w+):[ \t]*(["']?)(.+?)\2[ \t]*$""", re.MULTILINE)
_COMMENT = re.compile(r"(?<!`)<!--.*?-->", re.DOTALL)


class Block(NamedTuple):
    commands: str
    line: int
    """Of the file, where the commands start."""
    is_shown: bool = True
    matrices: Sequence[str] = ()
    """Those to print afterwards, if they are small."""


Part = Prose | Block


def read(path: Path) -> list[Part]:
    source = re.sub(r"\r\n?", "\n", read_text(path).removeprefix("\ufeff"))
    lines = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source).split("\n")
    found: dict[str, Any] = {}
    root = Node(parser(front_matter=True).parse("\n".join(lines), found))
    parts: list[Part] = []
    reached = 0

    def add_prose(text: str) -> None:
        if text.strip():
            parts.append(Prose(text.lstrip("\n").rstrip(), path.parent, found.get("references", {})))

    for node in root.walk():
        if node.type == "front_matter" and node.map:
            fields = {name: value for name, _, value in _FIELD.findall(node.content)}
            if "title" in fields:
                add_prose(f"# {fields['title']}")
            add_prose(fields.get("author", ""))
            reached = node.map[1]
        elif node.type == "fence" and node.map and _LANGUAGE.match(node.info):
            start, end = node.map
            add_prose("\n".join(lines[reached:start]))
            parts.append(Block(node.content.rstrip(), start + 2))
            _outdent_rest_of_item(node, lines)
            reached = end
    add_prose("\n".join(lines[reached:]))
    return parts


def _outdent_rest_of_item(fence: Node, lines: list[str]) -> None:
    """Once a block has cut a list's item in two, its indented second half would read as code."""
    item = fence.parent
    if item and item.type == "list_item" and item.map and fence.map:
        indent = lines[fence.map[0]].index(fence.markup)
        for place in range(fence.map[1], item.map[1]):
            lines[place] = re.sub(rf"^[ \t]{{0,{indent}}}", "", lines[place])
        lines[item.map[1] - 1] += "\n"  # Or the next item would run on in the same paragraph.


def run(path: Path, parts: Sequence[Part], interpreter: Interpreter) -> None:
    runtime = interpreter.runtime
    with runtime.storage.folders.beside(path):
        for part in parts:
            if isinstance(part, Prose):
                runtime.emit(part)
                _warn_of_faults(part, runtime)
                continue
            # QUIT ends only its block, or the rest of the document would be lost without a word.
            with suppress(Quit):
                if part.is_shown:
                    _run_shown(path, part, interpreter)
                else:
                    _run_hidden(path, part, interpreter)


def _run_shown(path: Path, block: Block, interpreter: Interpreter) -> None:
    interpreter.run(str(path), block.commands, block.line)
    _print_small(block.matrices, interpreter.runtime)
    if comments := _closing_comments(block.commands):
        interpreter.runtime.emit(Echo(comments, wanted=True))


def _run_hidden(path: Path, block: Block, interpreter: Interpreter) -> None:
    """An error goes into the handout, so it must not quote the answer, or name what is in it."""
    try:
        with interpreter.runtime.silenced():
            Interpreter(interpreter.runtime).run(str(path), block.commands, block.line)
    except SycError:
        message = f"The answer that starts at line {block.line} of {path} fails."
        error = SycError(message, hint="A handout does not quote it. Add --answers to see why it fails.")
        if interpreter.on_error is None:
            raise error from None
        interpreter.on_error(error)


def check(path: Path, parts: Sequence[Part], checker: Checker) -> None:
    for part in parts:
        if isinstance(part, Prose):
            _warn_of_faults(part, checker.runtime)
    with checker.runtime.storage.folders.beside(path):
        checker.run(str(path), _at_their_lines([part for part in parts if isinstance(part, Block)]))


def _print_small(names: Sequence[str], runtime: Runtime) -> None:
    for name in names:
        if name in runtime.workspace and (matrix := runtime.workspace[name]).height <= _MOST_ROWS_PRINTED:
            runtime.emit(Table(name, matrix, style=runtime.state.style))


def _warn_of_faults(prose: Prose, runtime: Runtime) -> None:
    for fault in faults(prose):
        runtime.warn(fault)


def _at_their_lines(blocks: Sequence[Block]) -> str:
    """The commands with blank lines in place of the prose, so that an error gives the file's own line."""
    lines: list[str] = []
    for block in blocks:
        lines += [""] * (block.line - 1 - len(lines))
        lines += block.commands.split("\n")
    return "\n".join(lines)


def _closing_comments(commands: str) -> str:
    """The interpreter shows a comment with the command after it, and these have none."""
    lines = commands.split("\n")
    start = len(lines)
    while start and (is_comment(lines[start - 1]) or not lines[start - 1].strip()):
        start -= 1
    return "\n".join(lines[start:]).strip()
