"""A table's cells as strings, which the text, Markdown and HTML forms then lay out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.errors import printable, text_width
from interp.limits import require_memory
from interp.model.matrix import Floats, is_text
from interp.model.results import Table

Positions = NDArray[np.intp]

_MOST_ROWS, _ROWS_AT_EACH_END = 60, 10
_MOST_COLUMNS, _COLUMNS_AT_EACH_END = 24, 4
_EXPONENT_FROM = 1e15


class GridColumn(NamedTuple):
    heading: str
    cells: list[str]
    is_text: bool


class Grid(NamedTuple):
    row_labels: list[str]
    """All empty where the rows have no labels."""
    columns: list[GridColumn]
    footnote: str

    def panels(self, width: int, gap: int, least: int = 0) -> Iterator[range]:
        """Runs of columns that each fit a width beside the row labels."""
        full = width - width_of(self.row_labels)
        start, room = 0, full
        for place, column in enumerate(self.columns):
            needed = max(width_of([column.heading, *column.cells]), least) + gap
            if needed > room and place > start:
                yield range(start, place)
                start, room = place, full
            room -= needed
        yield range(start, len(self.columns))


def width_of(cells: list[str]) -> int:
    measure = len if "".join(cells).isascii() else text_width
    return max(map(measure, cells), default=0)


def grid_of(table: Table, shorten: bool = False) -> Grid:
    matrix, footnote = table.matrix, table.footnote
    rows, places = np.arange(matrix.height), np.arange(matrix.width)
    if shorten and table.may_shorten:
        if matrix.height > _MOST_ROWS:
            rows = _ends(rows, _ROWS_AT_EACH_END)
        if matrix.width > _MOST_COLUMNS:
            places = _ends(places, _COLUMNS_AT_EACH_END)
    require_memory(25 * len(rows) * len(places), "Printing this table")
    labels = _row_labels(table, rows)
    headings = matrix.column_labels
    columns = [_column(table, place, headings[place], rows) for place in places.tolist()]
    if len(rows) < matrix.height:
        labels.insert(_ROWS_AT_EACH_END, "...")
        for column in columns:
            column.cells.insert(_ROWS_AT_EACH_END, "...")
    if len(places) < matrix.width:
        columns.insert(_COLUMNS_AT_EACH_END, GridColumn("...", ["..."] * len(labels), is_text=False))
    if (len(rows), len(places)) != matrix.shape:
        footnote = f"{footnote} This is part of {matrix.dimensions}. Add / ALL to see all of it.".strip()
    return Grid(labels, columns, footnote)


def _ends(places: Positions, count: int) -> Positions:
    return np.concatenate([places[:count], places[-count:]])


def _row_labels(table: Table, rows: Positions) -> list[str]:
    names, labels = table.matrix.row_names, []
    for row in rows.tolist():
        if names and names[row]:
            labels.append(printable(names[row]))
        else:
            labels.append(str(row + 1) if table.numbered else "")
    return labels


def _column(table: Table, place: int, heading: str, rows: Positions) -> GridColumn:
    values = table.matrix.column(place)[rows]
    if is_text(values):
        cells = list(map(printable, values))
    else:
        cells = _spelled(values, table.decimals.get(heading, table.style.decimals))
        is_blank = np.abs(values) < table.blank_below.get(heading, 0)
        if heading in table.blank_missing:
            is_blank |= np.isnan(values)
        if table.triangle:
            is_blank[:place] = True
        for row in np.flatnonzero(is_blank):
            cells[row] = ""
    return GridColumn(printable(heading), cells, is_text(values))


def _spelled(numbers: Floats, decimals: int) -> list[str]:
    fixed = f"{{:z.{decimals}f}}".format
    cells = list(map(fixed, numbers.tolist()))
    for row in np.flatnonzero(np.abs(numbers) >= _EXPONENT_FROM):
        cells[row] = f"{numbers[row]:.{decimals}e}"
    for row in np.flatnonzero(np.isnan(numbers)):
        cells[row] = "."
    return cells
