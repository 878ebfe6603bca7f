"""Places in source text, and the one type of error that a user's mistake raises."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

_EXCERPT_WIDTH = 100
_TRAIL_SHOWN = 6


class Source(NamedTuple):
    """Some lines of a file, or of what was typed."""

    name: str
    text: str
    first_line: int = 1


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.first_line + self.source.text.count("\n", 0, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def place(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def through(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)


class Label(NamedTuple):
    """A span to underline, with a remark beside it."""

    span: Span
    remark: str = ""


class SycError(Exception):
    """A mistake in a command or its data: the cause, the place and the likely mend.

    Code that knows no place raises it without one, and the nearest `blame` above supplies it.
    """

    def __init__(self, message: str, *where: Span | Label, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.labels = [place if isinstance(place, Label) else Label(place) for place in where]
        self.hint = hint
        self.trail: list[str] = []
        self.results: Sequence[Any] = ()
        """From Python: the output of the commands before the one that failed."""

    def locate(self, span: Span) -> SycError:
        if not self.labels:
            self.labels = [Label(span)]
        return self

    def __str__(self) -> str:
        lines = [f"error: {self.message}"]
        if self.labels:
            lines = [f"{self.labels[0].span.place}: {lines[0]}", *_excerpt(self.labels)]
        if self.hint:
            lines.append(f"  {self.hint}")
        trail = self.trail
        if len(trail) > _TRAIL_SHOWN:
            trail = [*trail[:3], f"... {len(trail) - 5} more ...", *trail[-2:]]
        return "\n".join(map(printable, lines + [f"  {step}" for step in trail]))

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a Python traceback."""
        return [str(self)]


@contextmanager
def blame(span: Span) -> Iterator[None]:
    """Give errors that have no place yet this one."""
    try:
        yield
    except SycError as error:
        error.locate(span)
        raise


def _excerpt(labels: Sequence[Label]) -> Iterator[str]:
    """Each line at fault, cut to the part that matters, above its underlines."""
    shown_line, left = None, 0
    for span, remark in labels:
        offset = span.column - 1
        line = span.source.text[span.start - offset :].partition("\n")[0].replace("\t", " ")
        is_in_view = span.line == shown_line and left <= offset < left + _EXCERPT_WIDTH
        if not is_in_view:
            shown_line = span.line
            left = offset - 30 if len(line) > _EXCERPT_WIDTH and offset > 60 else 0
            yield f"{span.line:>5} | {_part_of(line, left)}"
        end = min(offset + span.end - span.start, len(line), left + _EXCERPT_WIDTH)
        indent, length = text_width(line[left:offset]), text_width(line[offset:end])
        yield f"      | {' ' * indent}{'^' * max(length, 1)} {remark}".rstrip()


def _part_of(line: str, left: int) -> str:
    """As much of a line as fits from some place on, with dots at each end that is cut."""
    part = line[left : left + _EXCERPT_WIDTH]
    if left > 0:
        part = "..." + part[3:]
    if len(line) > left + _EXCERPT_WIDTH:
        part += "..."
    return part


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return text if text.isprintable() else re.sub("[\0-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]", " ", text)


def text_width(text: str) -> int:
    """The number of terminal cells that the text fills."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(printable(text))  # It gives -1 for a text with a control character.


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A hint that names the closest choice, or nothing where none is close."""
    from difflib import get_close_matches

    by_key = {choice.upper(): choice for choice in choices}
    close = get_close_matches(word.upper()[:80], by_key, n=1, cutoff=0.65)
    return f"Did you mean {by_key[close[0]]}?" if close else ""


def listing(words: Iterable[object], last: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short where there are many."""
    shown = [str(word) for word in words]
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} more"]
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}"


def counted(number: float, noun: str, plural: str = "") -> str:
    """`1 case`, `1,200 cases`."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,.0f} {noun}"
