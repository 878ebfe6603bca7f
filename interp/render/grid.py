"""A table's cells as strings, which each form of report then lays out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.errors import printable, text_width
from interp.limits import require_memory
from interp.model.matrix import Floats, is_text
from interp.model.results import ColumnGroup, Table

Positions = NDArray[np.intp]

_MOST_ROWS, _ROWS_AT_EACH_END = 60, 10
_MOST_COLUMNS, _COLUMNS_AT_EACH_END = 24, 4
_EXPONENT_FROM = 1e15


class GridColumn(NamedTuple):
    heading: str
    cells: list[str]
    is_text: bool
    group: ColumnGroup | None = None
    emphasised: frozenset[int] = frozenset()
    """Places in `cells`."""

    def with_dots_at(self, gap: int) -> GridColumn:
        """The column with a further cell, which stands for the rows left out."""
        cells = [*self.cells[:gap], "...", *self.cells[gap:]]
        return self._replace(
            cells=cells, emphasised=frozenset(row if row < gap else row + 1 for row in self.emphasised)
        )


class Grid(NamedTuple):
    row_labels: list[str]
    """All empty where the rows have no labels."""
    columns: list[GridColumn]
    footnote: str
    corner: str

    @property
    def label_width(self) -> int:
        return width_of([self.corner, *self.row_labels])

    def spans(self, panel: range) -> Iterator[tuple[str, range]]:
        """A panel's columns in runs, each with the heading of its group, or with an empty one."""
        for group, run in groupby(panel, key=lambda place: self.columns[place].group):
            places = list(run)
            heading = printable(group.heading) if group else ""
            yield heading, range(places[0], places[-1] + 1)

    def column_widths(self, least: int = 0) -> list[int]:
        return [max(width_of([column.heading, *column.cells]), least) for column in self.columns]

    def panels(self, widths: list[int], page_width: int, gap: int) -> Iterator[range]:
        """Runs of columns that each fit a page beside the row labels."""
        room = page_width - self.label_width

        def fits(panel: range) -> bool:
            spans = self.spans(panel)
            return sum(gap + max(text_width(heading), span_width(widths, run, gap)) for heading, run in spans) <= room

        start = 0
        for piece in self._kept_together(fits):
            if piece.start > start and not fits(range(start, piece.stop)):
                yield range(start, piece.start)
                start = piece.start
        yield range(start, len(self.columns))

    def _kept_together(self, fits: Callable[[range], bool]) -> Iterator[range]:
        """All the columns in order: each group or interval that fits a page as one run, and the rest one by one."""
        for heading, run in self.spans(range(len(self.columns))):
            if heading and fits(run):
                yield run
                continue
            place = run.start
            while place < run.stop:
                pair = range(place, place + 2)
                is_interval = place + 1 in run and _are_ends(self.columns[place], self.columns[place + 1])
                piece = pair if is_interval and fits(pair) else range(place, place + 1)
                yield piece
                place = piece.stop


def _are_ends(first: GridColumn, second: GridColumn) -> bool:
    """Whether they hold an interval, as `Lower` and `Upper` do, or `LOWER(2)` and `UPPER(2)`."""
    lower, upper = first.heading.strip().lower(), second.heading.strip().lower()
    return "lower" in lower and lower.replace("lower", "upper") == upper


def span_width(widths: list[int], run: range, gap: int) -> int:
    """The width of some neighbouring columns, with the gaps between them."""
    return sum(widths[run.start : run.stop]) + gap * (len(run) - 1)


def widened(widths: list[int], run: range, least: int, gap: int) -> list[int]:
    """The widths, once the columns under a heading have shared out any further room that it needs."""
    widths = list(widths)
    for step in range(least - span_width(widths, run, gap)):
        widths[run[step % len(run)]] += 1
    return widths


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
        columns = [column.with_dots_at(_ROWS_AT_EACH_END) for column in columns]
    if len(places) < matrix.width:
        before, after = columns[_COLUMNS_AT_EACH_END - 1], columns[_COLUMNS_AT_EACH_END]
        group = before.group if before.group == after.group else None
        columns.insert(_COLUMNS_AT_EACH_END, GridColumn("...", ["..."] * len(labels), is_text=False, group=group))
    if (len(rows), len(places)) != matrix.shape:
        footnote = f"{footnote} This is part of {matrix.dimensions}. Add / ALL to see all of it.".strip()
    return Grid(labels, columns, footnote, printable(table.corner))


def _ends(places: Positions, count: int) -> Positions:
    return np.concatenate([places[:count], places[-count:]])


def _row_labels(table: Table, rows: Positions) -> list[str]:
    names, labels = table.matrix.row_names, []
    for row in rows.tolist():
        if names and names[row]:
            labels.append(printable(table.row_wording.get(names[row], names[row])))
        else:
            labels.append(str(row + 1) if table.numbered else "")
    return labels


def _column(table: Table, place: int, heading: str, rows: Positions) -> GridColumn:
    values = table.matrix.column(place)[rows]
    if is_text(values):
        cells = list(map(printable, values))
    else:
        cells = _spelled(values, table.decimals.get(heading, table.style.decimals))
        for row in _blank_rows(table, place, heading, values):
            cells[row] = ""
    labels = table.cell_labels.get(heading)
    if labels is not None:
        cells = [printable(label) or cell for label, cell in zip(labels[rows], cells, strict=True)]
    group = next((group for group in table.groups if place in group.places), None)
    emphasised = []
    if table.emphasis is not None:
        emphasised = [row for row in np.flatnonzero(table.emphasis[rows, place]).tolist() if cells[row].strip()]
    return GridColumn(printable(heading), cells, is_text(values) or labels is not None, group, frozenset(emphasised))


def _blank_rows(table: Table, place: int, heading: str, values: Floats) -> Iterator[int]:
    if heading in table.blank_below:
        yield from np.flatnonzero(np.abs(values) < table.blank_below[heading]).tolist()
    if heading in table.blank_missing:
        yield from np.flatnonzero(np.isnan(values)).tolist()
    if table.triangle:
        yield from range(min(place, len(values)))


def _spelled(numbers: Floats, decimals: int) -> list[str]:
    fixed = f"z.{decimals}f"

    def unusual(number: float) -> str:
        return "." if math.isnan(number) else f"{number:.{decimals}e}"

    return [
        format(each, fixed) if -_EXPONENT_FROM < each < _EXPONENT_FROM else unusual(each) for each in numbers.tolist()
    ]
