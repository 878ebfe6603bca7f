"""Plain text, for the terminal and for files. Wide tables wrap in panels."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

from interp.errors import printable, text_width
from interp.model.results import Echo, Heading, Output, Table, Text
from interp.render.grid import grid_of, width_of

WIDTH = 100
_GAP = 2
_LEAST_COLUMN = 7


def report(outputs: Iterable[Output]) -> str:
    return "".join(map(piece, outputs))


def piece(output: Output, width: int = WIDTH, shorten: bool = False) -> str:
    """One output with the blank line after it. Notes and plots have no place in plain text."""
    match output:
        case Table():
            lines = list(_table(output, width, shorten))
        case Heading():
            lines = [printable(output.text), "=" * min(text_width(output.text), width)]
        case Text(verbatim=True):
            lines = output.text.split("\n")
        case Text():
            lines = wrapped(output.text, width)
        case Echo(wanted=True):
            return "".join(f"> {printable(line)}".rstrip() + "\n" for line in output.text.split("\n"))
        case _:
            return ""
    return "\n".join(lines) + "\n\n"


def wrapped(text: str, width: int) -> list[str]:
    lines = map(printable, text.split("\n"))
    return [
        part
        for line in lines
        for part in (
            [line] if len(line) <= width else textwrap.wrap(line, width, break_on_hyphens=False, break_long_words=False)
        )
    ]


def _aligned(cells: list[str], least: int, left: bool) -> list[str]:
    width, justify = max(least, width_of(cells)), str.ljust if left else str.rjust
    return [justify(cell, width if cell.isascii() else width + len(cell) - text_width(cell)) for cell in cells]


def _table(table: Table, width: int, shorten: bool) -> Iterator[str]:
    grid, least = grid_of(table, shorten), max(table.style.width - _GAP, _LEAST_COLUMN)
    yield printable(table.title)
    labels = _aligned(["", *grid.row_labels], 0, left=True)
    for panel in grid.panels(width, _GAP, least):
        columns = (_aligned([grid.headings[j], *grid.columns[j]], least, left=grid.is_text[j]) for j in panel)
        lines = [(" " * _GAP).join(row).rstrip() for row in zip(labels, *columns, strict=True)]
        yield from [""] * bool(panel.start) + [lines[0], *lines[1 + panel.start * table.triangle :]]
    if grid.footnote:
        yield from wrapped(grid.footnote, width)
