"""The ways in which printed rows could be a square or a triangle. The number of figures in each tells the shape."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from interp.formats.cells import Cell, as_text
from interp.formats.printed.figures import (
    STATISTIC,
    figure,
    has_decimals,
    is_blank,
    is_set_off,
    name_in,
)
from interp.formats.rows import Row
from interp.model.matrix import Floats
from interp.model.names import legalised

_MOST_ROWS_ABOVE = 8


class _Line(NamedTuple):
    name: str
    number: int | None
    """If the rows are numbered."""
    figures: list[Cell]


class Attempt(NamedTuple):
    """One way to take the rows."""

    headings: list[str]
    lines: list[_Line]
    """Those with figures."""
    bare_name: _Line | None
    """A row with only a name, next to the short end of a triangle. Its one cell would be on the diagonal."""
    set_aside: list[str]
    is_ragged: bool

    @property
    def names(self) -> list[str]:
        return [line.name for line in self.lines]

    @property
    def is_square(self) -> bool:
        return len(self.lines[0].figures) == len(self.lines[-1].figures)

    @property
    def is_lower(self) -> bool:
        """Of a triangle, whether it is the lower one."""
        return len(self.lines[0].figures) == 1

    @property
    def has_numbered_headings(self) -> bool:
        numbers = [figure(heading) for heading in self.headings[1 - len(self.lines) :]]
        return bool(numbers) and None not in numbers and bool((np.diff(np.array(numbers)) == 1).all())

    @property
    def is_named_twice(self) -> bool:
        headings = self.headings[-len(self.lines) :]
        return all(self.names) and _keys(headings) == _keys(self.names)

    @property
    def name_without_figures(self) -> str | None:
        """The first variable of a lower triangle with no diagonal, or the last of an upper one, if it is named."""
        headings, bare = self.headings[-len(self.lines) :], self.bare_name
        if not all(self.names):
            return None
        is_listed = bare and (bare.number is not None or _keys([bare.name])[0] in _keys(self.headings))
        if bare and (is_listed or self.has_numbered_headings or not self.headings):
            return bare.name
        if not self.is_lower:
            return headings[-1] if _keys(headings[:-1]) == _keys(self.names[1:]) else None
        if _keys(headings[1:]) == _keys(self.names[:-1]):
            return headings[0]
        return "V1" if self.lines[0].number == 2 else None


def _keys(names: Sequence[str]) -> list[str]:
    return [legalised(name_in([name])).casefold() for name in names]


def attempts(rows: Sequence[Row], is_packed: bool) -> Iterator[Attempt]:
    """The first row of figures cannot be told from numbered headings, nor a variable N from the column N, by itself."""
    above = len(list(takewhile(_may_stand_above, rows[:_MOST_ROWS_ABOVE])))
    for drops_statistics in (False, True):
        for start in range(min(above, len(rows) - 2) + 1):
            headings = [as_text(cell) for cell in rows[start - 1].cells] if start else []
            body, set_aside = _without_rows_of_statistics(headings, [row.cells for row in rows[start:]])
            places = _columns_of_statistics(headings, body) if drops_statistics else []
            set_aside = [*(f"the column {headings[place]}" for place in places), *set_aside]
            kept = [heading for place, heading in enumerate(headings) if heading and place not in places]
            # A 1 after a row's words is its diagonal, unless the words alone do not tell the rows apart.
            are_distinct = len({_line(cells).name for cells in body}) == len(body)
            for least_in_a_name in (np.inf, 2) if are_distinct else (np.inf, 2, 0):
                lines = [_line_without(places, len(headings), cells, least_in_a_name, is_packed) for cells in body]
                full = [line for line in lines if line.figures]
                if len(full) < 2 or _is_headings(lines[0], is_first_row=start == 0):
                    continue
                is_lower = len(full[0].figures) < len(full[-1].figures)
                beside = lines.index(full[0]) - 1 if is_lower else lines.index(full[-1]) + 1
                bare_name = lines[beside] if 0 <= beside < len(lines) else None
                is_ragged = len(body[lines.index(full[0])]) != len(body[lines.index(full[-1])])
                yield Attempt(kept, full, bare_name, set_aside, is_ragged)


def _may_stand_above(row: Row) -> bool:
    """A title or headings: words, and whole numbers that count up."""
    numbers = [number for cell in row.cells if (number := figure(cell)) is not None]
    return not any(map(has_decimals, row.cells)) and bool((np.diff(numbers) == 1).all())


def _is_headings(line: _Line, is_first_row: bool) -> bool:
    """Numbers that count the columns, or words at the very top that are not the first variable's name."""
    if not line.figures:
        return is_first_row and line.number != 1
    numbers = values_of([line.figures])[0]
    return len(numbers) > 1 and numbers[0] in (1, 2) and bool((np.diff(numbers) == 1).all())


def _line(cells: Sequence[Cell], least_in_a_name: float = np.inf) -> _Line:
    """The name runs to the last word. A whole number so large goes with it, as in `Item 2` or a bare row number."""
    cells = [cell for cell in cells if not is_blank(cell)]
    end = max((place + 1 for place, cell in enumerate(cells) if figure(cell) is None), default=0)
    if end < len(cells) and not has_decimals(cells[end]) and (figure(cells[end]) or 0) >= least_in_a_name:
        end += 1
    numbering = re.match(r"\W*([0-9]+)\b", as_text(cells[0])) if end else None
    return _Line(name_in(cells[:end]), int(numbering[1]) if numbering else None, cells[end:])


def _without_rows_of_statistics(headings: list[str], body: list[list[Cell]]) -> tuple[list[list[Cell]], list[str]]:
    """Such as M and SD at the foot. A variable called M or N is numbered, has a column, or has only correlations."""
    set_aside: list[str] = []
    while len(body) > 2 and STATISTIC.fullmatch((last := _line(body[-1])).name):
        may_be_a_variable = last.name in ("M", "N") and not (np.abs(values_of([last.figures])) > 1).any()
        if may_be_a_variable or last.number is not None or last.name in headings:
            break
        body, set_aside = body[:-1], [f"the row {last.name}", *set_aside]
    return body, set_aside


def _columns_of_statistics(headings: list[str], body: list[list[Cell]]) -> list[int]:
    names = _keys([_line(cells).name for cells in body])
    return [
        place
        for place, (heading, key) in enumerate(zip(headings, _keys(headings), strict=True))
        if STATISTIC.fullmatch(heading.strip("*_")) and key not in names
    ]


def _line_without(places: list[int], width: int, cells: list[Cell], least_in_a_name: float, is_packed: bool) -> _Line:
    """Without some of `width` columns. Among packed cells, those can only be the first figures or the last."""
    if not is_packed:
        return _line([cell for place, cell in enumerate(cells) if place not in places], least_in_a_name)
    line = _line(cells, least_in_a_name)
    last = len(list(takewhile(places.__contains__, reversed(range(width)))))
    return line._replace(figures=line.figures[len(places) - last : len(line.figures) - last])


def arranged(attempt: Attempt) -> list[list[Cell]] | None:
    """The figures in a square, with "" for those left out. None if the rows' lengths fit no shape."""
    rows = [line.figures for line in attempt.lines]
    size, counts = len(rows), [len(row) for row in rows]
    rising = list(range(1, size + 1))
    cut = [*rising[:-1], size - 1]  # Without the column that would hold only a cell of the diagonal.
    if counts in ([size] * size, rising) or (size > 2 and counts == cut and not _is_diagonal(rows[-1][-1])):
        return [[*row, *[""] * (size - len(row))] for row in rows]
    if counts == rising[::-1] or (size > 2 and counts == cut[::-1] and not _is_diagonal(rows[0][0])):
        return [[*[""] * (size - len(row)), *row] for row in rows]
    if size > 2 and counts == [size - 1] * size:
        return [[*row[:place], "", *row[place:]] for place, row in enumerate(rows)]
    return None


def _is_diagonal(cell: Cell) -> bool:
    """A row that has such a cell, and yet is one short, has lost a correlation."""
    return is_set_off(cell) or not abs(figure(cell) or 0) < 1


def values_of(cells: Sequence[Sequence[Cell]]) -> Floats:
    return np.array([[figure(cell) for cell in row] for row in cells], dtype=float)
