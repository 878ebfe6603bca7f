"""A table's cells as strings, which the text, Markdown and HTML forms then lay out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from interp.errors import printable, text_width
from interp.limits import require_memory
from interp.model.matrix import Column, is_text
from interp.model.results import Table

_SHOWN_AT_EACH_END = (10, 4)
_SHORTENED_FROM = (61, 25)


class Grid(NamedTuple):
    row_labels: list[str]
    """All empty where the rows have no labels."""
    headings: list[str]
    columns: list[list[str]]
    is_text: list[bool]
    footnote: str

    def panels(self, width: int, gap: int, least: int = 0) -> Iterator[range]:
        """Runs of columns that each fit a width beside the row labels."""
        start, room = 0, (full := width - width_of(self.row_labels))
        for place, (heading, cells) in enumerate(zip(self.headings, self.columns, strict=True)):
            needed = max(width_of([heading, *cells]), least) + gap
            if needed > room and place > start:
                yield range(start, place)
                start, room = place, full
            room -= needed
        yield range(start, len(self.columns))


def width_of(cells: list[str]) -> int:
    return max(map(len if "".join(cells).isascii() else text_width, cells), default=0)


def grid_of(table: Table, shorten: bool = False) -> Grid:
    matrix, footnote = table.matrix, table.footnote
    cuts = [
        shorten and table.may_shorten and size >= least
        for size, least in zip(matrix.shape, _SHORTENED_FROM, strict=True)
    ]
    rows, places = (
        np.r_[:ends, size - ends : size] if cut else np.arange(size)
        for size, ends, cut in zip(matrix.shape, _SHOWN_AT_EACH_END, cuts, strict=True)
    )
    require_memory(25 * len(rows) * len(places), "Printing this table")
    names, all_headings = matrix.row_names, matrix.column_labels
    labels = [printable(names[row]) if names and names[row] else str(row + 1) * table.numbered for row in rows.tolist()]
    headings = [printable(all_headings[place]) for place in places.tolist()]
    columns = [
        _cells(table, matrix.column(place)[rows], all_headings[place], place if table.triangle else 0)
        for place in places.tolist()
    ]
    texts = [is_text(matrix.column(place)) for place in places.tolist()]
    if cuts[0]:
        for cells in (labels, *columns):
            cells.insert(_SHOWN_AT_EACH_END[0], "...")
    if cuts[1]:
        headings.insert(_SHOWN_AT_EACH_END[1], "...")
        columns.insert(_SHOWN_AT_EACH_END[1], ["..."] * len(labels))
        texts.insert(_SHOWN_AT_EACH_END[1], False)
    if any(cuts):
        footnote = f"{footnote} This is part of {matrix.dimensions}. Add / ALL to see all of it.".strip()
    return Grid(labels, headings, columns, texts, footnote)


def _cells(table: Table, column: Column, heading: str, first_row: int) -> list[str]:
    if is_text(column):
        return list(map(printable, column))
    decimals = table.decimals.get(heading, table.style.decimals)
    fixed = f"{{:z.{decimals}f}}".format
    cells = list(map(fixed, column.tolist()))
    for row in np.flatnonzero(~(np.abs(column) < 1e15)):
        cells[row] = "." if np.isnan(column[row]) else f"{column[row]:.{decimals}e}"
    for row in (*range(first_row), *np.flatnonzero(np.abs(column) < table.blank_below.get(heading, 0))):
        cells[row] = ""
    return cells
