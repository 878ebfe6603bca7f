"""Cuts text into statements: comments go, continued lines join, and what was pasted is made plain."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from interp.errors import Source, Span

_STRING = re.compile(r"""'[^'\n]*'|"[^"\n]*\"""")
_BRACKET = re.compile(r"[][()]")
_PROMPT = re.compile(r"\s*(?:([A-Z]*|sycrun)>\s*)?")
_COMMENT = re.compile(r"REM(?:ARK)?\b|//", re.IGNORECASE)
_QUESTION = re.compile(r"\?(.*)|([\w$]+)\?")
# Typeset text, as pasted from a PDF. TeX sets both quotes of a pair as closing ones.
_CURLY = re.compile(rf"{_STRING.pattern}|(?<!\w)(?:[“”]([^“”\"]*)[“”]|[\u2018\u2019]([^\u2018\u2019']*)\u2019)")
_DASH = re.compile(rf"{_STRING.pattern}|([\u2010-\u2013\u2212])")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, eq=False)
class Statement:
    """One command. `code` is its source text with continuation marks blanked, so offsets fit both."""

    source: Source
    code: str
    start: int
    end: int

    @cached_property
    def text(self) -> str:
        return self.code[self.start : self.end]

    @cached_property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)

    @cached_property
    def word(self) -> Span:
        """The command's name as typed. Empty where the statement starts with something else."""
        found = _WORD.match(self.code, self.start, self.end)
        return Span(self.source, self.start, found.end() if found else self.start)

    @property
    def after_word(self) -> Statement:
        """All that follows the command's name."""
        return self.part(self.word.end, self.end)

    def part(self, start: int, end: int) -> Statement:
        piece = self.code[start:end]
        start += len(piece) - len(piece.lstrip())
        return Statement(self.source, self.code, start, start + len(piece.strip()))

    def rewritten(self, text: str) -> Statement:
        """The statement with other text in its place, as after tokens are filled in."""
        code = self.code[: self.start] + text + self.code[self.end :]
        return Statement(self.source._replace(text=code), code, 0, 0).part(self.start, self.start + len(text))


def without_strings(text: str) -> str:
    """The text with each quoted string, quotes included, turned into underscores."""
    return _STRING.sub(lambda found: "_" * len(found[0]), text)


def _with_straight_quotes(line: str) -> str:
    def straightened(found: re.Match[str]) -> str:
        if found[1] is not None:
            return f'"{found[1]}"'
        return found[0] if found[2] is None else f"'{found[2]}'"

    return line if line.isascii() else _CURLY.sub(straightened, line)


def with_plain_minus(text: str) -> str:
    return text if text.isascii() else _DASH.sub(lambda found: "-" if found[1] else found[0], text)


def brackets(bare: str) -> tuple[list[int], int | None]:
    """Where brackets are left open, and where the first one closes that was not open."""
    opened: list[int] = []
    for found in _BRACKET.finditer(bare):
        if found[0] in "([":
            opened.append(found.start())
        elif not opened or bare[opened.pop()] + found[0] not in ("()", "[]"):
            return opened, found.start()
    return opened, None


class Lines:
    """A cursor over the lines of a command file."""

    def __init__(self, name: str, text: str, first_line: int = 1) -> None:
        self.name = name
        self.first_line = first_line
        self.lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff").rstrip("\x1a\r\n"))
        self.next = 0
        self._module = ""
        """The name in the last pasted prompt. Only that one is dropped within a statement or typed data."""
        self.unfinished = False
        """Whether the text ended in the middle of something. The REPL then asks for more."""

    def statement(self) -> Statement | None:
        while self.next < len(self.lines):
            line = self.lines[self.next]
            start = _after_prompt(line)
            if start < len(line.rstrip()) and not is_comment(line):
                statement = self._gather(start)
                asked = _QUESTION.fullmatch(statement.text)
                return statement.rewritten(f"HELP {asked[1] or asked[2] or ''}") if asked else statement
            self.next += 1
        return None

    def until_tilde(self) -> Source:
        """The lines of typed data, up to a `~` or the end of the text."""
        first, taken = self.next, []
        while self.next < len(self.lines):
            line = self.lines[self.next].rstrip()
            self.next += 1
            taken.append(self._without_prompt(line).removesuffix("~"))
            if line.endswith("~"):
                break
        else:
            self.unfinished = True
        return Source(self.name, "\n".join(taken), self.first_line + first)

    def _gather(self, start: int) -> Statement:
        first, last = self.next, self._last_line()
        self.next = last + 1
        lines = list(map(_with_straight_quotes, self.lines[first : last + 1]))
        self._module, pasted, _ = lines[0][:start].strip().partition(">")
        code = "\n".join(map(self._without_prompt, lines) if pasted else lines)
        source = Source(self.name, "\n".join(lines), self.first_line + first)
        return Statement(source, _without_continuation_commas(code), 0, 0).part(start, len(code))

    def _without_prompt(self, line: str) -> str:
        start = _after_prompt(line)
        return " " * start + line[start:] if line[:start].strip() in (">", f"{self._module}>") else line

    def _last_line(self) -> int:
        depth, last_after_commas = 0, None
        for number in range(self.next, len(self.lines)):
            bare = without_strings(_with_straight_quotes(self.lines[number])).rstrip()
            depth += bare.count("(") + bare.count("[") - bare.count(")") - bare.count("]")
            if bare.endswith(","):
                continue
            if depth <= 0:
                return number
            if last_after_commas is None:
                last_after_commas = number
        self.unfinished = True
        # A bracket that never closes must not swallow the rest of the file.
        return len(self.lines) - 1 if last_after_commas is None else last_after_commas


def is_comment(line: str) -> bool:
    return _COMMENT.match(line, _after_prompt(line)) is not None


def _after_prompt(line: str) -> int:
    found = _PROMPT.match(line)
    return found.end() if found else 0


def _without_continuation_commas(code: str) -> str:
    """Blank each comma that only continues a line. One that also parts a function's arguments stays."""
    bare, kept = without_strings(code), list(code)
    in_call: list[bool] = []  # For each bracket that is open, whether a name stands before it.
    for found in re.finditer(r"[][()]|,(?=[ \t]*(?:\n\s*(\S?)|$))", bare):
        before = bare[max(found.start() - 80, 0) : found.start()]
        if found[0] in "([":
            in_call.append(before[-1:].isalnum())
        elif found[0] in ")]":
            if in_call:
                in_call.pop()
        elif not (in_call and in_call[-1] and _parts_arguments(before.rstrip()[-1:], found[1] or ")")):
            kept[found.start()] = " "
    return "".join(kept)


def _parts_arguments(before: str, after: str) -> bool:
    """Whether a comma between these characters has a value on either side."""
    return before not in "+-*/#^|<>=,;(" and after not in "+*/#^|<>=,;)"
