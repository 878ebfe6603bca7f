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
    lines = []
    for line in map(printable, text.split("\n")):
        if len(line) <= width:
            lines.append(line)
        else:
            lines += textwrap.wrap(line, width, break_on_hyphens=False, break_long_words=False)
    return lines


def _aligned(cells: list[str], least: int, left: bool) -> list[str]:
    width = max(least, width_of(cells))
    if left:
        return [cell + " " * (width - text_width(cell)) for cell in cells]
    return [" " * (width - text_width(cell)) + cell for cell in cells]


def _line(cells: Iterable[str]) -> str:
    return (" " * _GAP).join(cells).rstrip()


def _table(table: Table, width: int, shorten: bool) -> Iterator[str]:
    grid = grid_of(table, shorten)
    least = max(table.style.width - _GAP, _LEAST_COLUMN)
    yield printable(table.title)
    labels = _aligned(["", *grid.row_labels], 0, left=True)
    for panel in grid.panels(width, _GAP, least):
        if panel.start > 0:
            yield ""
        columns = grid.columns[panel.start : panel.stop]
        aligned = [_aligned([column.heading, *column.cells], least, left=column.is_text) for column in columns]
        headings, *rows = map(_line, zip(labels, *aligned, strict=True))
        if table.triangle:
            rows = rows[panel.start :]  # Those above are empty.
        yield headings
        yield from rows
    if grid.footnote:
        yield from wrapped(grid.footnote, width)
