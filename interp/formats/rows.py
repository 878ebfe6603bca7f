"""The rows of a text file or a sheet, and the layout that makes a table of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from interp.errors import SycError, counted
from interp.formats.cells import Cell

SAMPLE_ROWS = 100
"""How many rows are looked at to judge a file."""


class Row(NamedTuple):
    line: int
    cells: list[Cell]
    text: str = ""
    """Its first line, as a text file has it."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def used(self) -> list[int]:
        return [place for place, cell in enumerate(self.cells) if cell != ""]

    @property
    def extent(self) -> int:
        """The number of cells up to the last that is filled."""
        return next((place for place in range(len(self.cells), 0, -1) if self.cells[place - 1] != ""), 0)


class Layout(NamedTuple):
    headings: list[str]
    labels: list[str]
    last_line: int
    """The cases start after the row that starts on this line."""
    headed: bool
    needed: int
    """How many cells a row must have. Empty columns at the right may be left off."""


def columns_of(rows: Sequence[Row], layout: Layout) -> list[tuple[Cell, ...]]:
    width, even = len(layout.headings), []
    for line, cells, _ in rows:
        if len(cells) != width:
            if len(cells) < layout.needed or any(cell != "" for cell in cells[width:]):
                raise SycError(
                    f"line {line} has {counted(len(cells), 'value')}, and the table has {counted(width, 'column')}.",
                    hint="Mend that line, or settle the layout with / SEPARATOR=, WIDTHS=, HEADER=, FOOTER= or TYPE=.",
                )
            cells = cells[:width] + [""] * (width - len(cells))
        even.append(cells)
    return list(zip(*even, strict=True)) or [()] * width
