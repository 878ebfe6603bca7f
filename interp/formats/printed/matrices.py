"""Correlations or covariances as papers print them. The number of figures in each row tells the shape."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from interp.errors import SycError
from interp.formats import squares
from interp.formats.cells import Cell, as_text, is_number
from interp.formats.printed.figures import (
    STATISTIC,
    figure,
    has_decimals,
    is_blank,
    is_remark,
    is_set_off,
    name_in,
    note_set_aside,
    refuse_accountants_minus,
)
from interp.formats.rows import Row
from interp.formats.tables import Reading, table_of, typed_variables
from interp.model.data import Data
from interp.model.matrix import Floats, Kind, Traits
from interp.model.names import Names, legalised

_MOST_ROWS_ABOVE = 8
_SAMPLE_SIZE = re.compile(r"\bN ?= ?([1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)\b(?!\s*(?:[-\u2013]|to))", re.IGNORECASE)


class _Line(NamedTuple):
    name: str
    number: int | None
    """If the rows are numbered."""
    figures: list[Cell]


class _Attempt(NamedTuple):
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
        if len(self.lines[0].figures) > 1:
            return headings[-1] if _keys(headings[:-1]) == _keys(self.names[1:]) else None
        if _keys(headings[1:]) == _keys(self.names[:-1]):
            return headings[0]
        return "V1" if self.lines[0].number == 2 else None


def _keys(names: Sequence[str]) -> list[str]:
    return [legalised(name_in([name])).casefold() for name in names]


def matrix_in(rows: Sequence[Row], reading: Reading, is_packed: bool) -> Data | None:
    """`is_packed` tells that blanks part the cells, so that empty ones leave no trace."""
    for attempt in _attempts([row for row in rows if not is_remark(row)], is_packed):
        if cells := _arranged(attempt):
            if not reading.content and not _is_plainly_printed(attempt, cells):
                continue
            table = _table(attempt, cells, reading)
            return table.having(table.traits._replace(cases=_sample_size(rows)))
    return None


def _attempts(rows: Sequence[Row], is_packed: bool) -> Iterator[_Attempt]:
    """The first row of figures cannot be told from numbered headings, nor a variable N from the column N, by itself."""
    above = len(list(takewhile(_may_stand_above, rows[:_MOST_ROWS_ABOVE])))
    for drops_statistics in (False, True):
        for start in range(min(above, len(rows) - 2) + 1):
            headings = [as_text(cell) for cell in rows[start - 1].cells] if start else []
            body, set_aside = _without_rows_of_statistics(headings, [row.cells for row in rows[start:]])
            places = _columns_of_statistics(headings, body) if drops_statistics else []
            set_aside = [*(f"the column {headings[place]}" for place in places), *set_aside]
            kept = [heading for place, heading in enumerate(headings) if heading and place not in places]
            for least_in_a_name in (np.inf, 2, 0):
                lines = [_line_without(places, len(headings), cells, least_in_a_name, is_packed) for cells in body]
                full = [line for line in lines if line.figures]
                if len(full) < 2 or _is_headings(lines[0], is_first_row=start == 0):
                    continue
                is_lower = len(full[0].figures) < len(full[-1].figures)
                beside = lines.index(full[0]) - 1 if is_lower else lines.index(full[-1]) + 1
                bare_name = lines[beside] if 0 <= beside < len(lines) else None
                is_ragged = len(body[lines.index(full[0])]) != len(body[lines.index(full[-1])])
                yield _Attempt(kept, full, bare_name, set_aside, is_ragged)


def _may_stand_above(row: Row) -> bool:
    """A title or headings: words, and whole numbers that count up."""
    numbers = [number for cell in row.cells if (number := figure(cell)) is not None]
    return not any(map(has_decimals, row.cells)) and bool((np.diff(numbers) == 1).all())


def _is_headings(line: _Line, is_first_row: bool) -> bool:
    """Numbers that count the columns, or words at the very top that are not the first variable's name."""
    if not line.figures:
        return is_first_row and line.number != 1
    return len(line.figures) > 1 and [figure(cell) for cell in line.figures] == list(range(1, len(line.figures) + 1))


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
        may_be_a_variable = last.name in ("M", "N") and not (np.abs(_values([last.figures])) > 1).any()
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


def _arranged(attempt: _Attempt) -> list[list[Cell]] | None:
    """The figures in a square, with "" for those left out. None if the rows' lengths fit no shape."""
    rows = [line.figures for line in attempt.lines]
    size, counts = len(rows), [len(row) for row in rows]
    rising = list(range(1, size + 1))
    if counts in ([size] * size, rising) or (size > 2 and counts == [*rising[:-1], size - 1]):
        return [[*row, *[""] * (size - len(row))] for row in rows]
    if counts == rising[::-1]:
        return [[*[""] * (size - len(row)), *row] for row in rows]
    if size > 2 and counts == [size - 1] * size:
        return [[*row[:place], "", *row[place:]] for place, row in enumerate(rows)]
    return None


def _values(cells: Sequence[Sequence[Cell]]) -> Floats:
    return np.array([[figure(cell) for cell in row] for row in cells], dtype=float)


def _has_marked_diagonal(cells: Sequence[Sequence[Cell]]) -> bool:
    """Ones, dashes, blanks or reliabilities in brackets."""
    is_one_or_none = np.isnan(values := np.diag(_values(cells))) | (np.abs(values - 1) <= 1e-6)
    return all(is_one_or_none[place] or is_set_off(row[place]) for place, row in enumerate(cells))


def _is_plainly_printed(attempt: _Attempt, cells: list[list[Cell]]) -> bool:
    """Whether it can be nothing but a matrix. A plain square is left to be read as any table is."""
    values, figures = _values(cells), [cell for line in attempt.lines for cell in line.figures]
    has_fractions = any(map(has_decimals, figures))
    are_correlations = has_fractions and _has_marked_diagonal(cells) and not (np.abs(values) > 1).any()
    is_labelled = attempt.is_named_twice or (attempt.has_numbered_headings and all(attempt.names))
    if len(attempt.lines[0].figures) != len(attempt.lines[-1].figures):
        # Cases with ever more gaps make a triangle too.
        if has_fractions and attempt.headings and attempt.name_without_figures:
            return True
        if len(values) == 2:
            return attempt.is_named_twice or (are_correlations and (attempt.is_ragged or is_labelled))
        return attempt.is_ragged or is_labelled or are_correlations
    if len(figures) < values.size and not is_labelled:
        return False
    is_plain = len(figures) == values.size and all(map(is_number, figures))
    if is_plain and not attempt.set_aside and not attempt.has_numbered_headings and not attempt.is_ragged:
        return False
    halves_agree = not squares.disagreements(squares.completed(values)).any()
    return has_fractions and sum([is_labelled, halves_agree, are_correlations]) >= 2


def _missing_name(attempt: _Attempt, values: Floats, reading: Reading) -> str | None:
    """That of one more variable, if a triangle has no diagonal. None if it has one."""
    size, is_lower = len(values), len(attempt.lines[0].figures) == 1
    is_square = len(attempt.lines[0].figures) == len(attempt.lines[-1].figures)
    if is_square or (np.abs(values) > 1).any() or reading.content == "COVARIANCE":
        return None
    if (name := attempt.name_without_figures) is not None:
        return name
    is_named, edge = any(attempt.names), np.diag(values)
    if (edge > 0).all():
        if len(attempt.headings) == size or (is_named and not attempt.is_named_twice):
            return None
        if not reading.content:
            raise SycError(
                f"it could be the correlations of {size + 1} variables with no diagonal, or a matrix of {size}.",
                hint="Say what it holds, with / TYPE=CORRELATION or / TYPE=COVARIANCE.",
            )
        if is_named and squares.may_hold_reliabilities(values):
            return None
    return attempt.headings[-size - 1] if is_lower and is_named and len(attempt.headings) > size else ""


def _table(attempt: _Attempt, cells: list[list[Cell]], reading: Reading) -> Data:
    values, names, set_aside = _values(cells), attempt.names, attempt.set_aside
    kind: Kind = "CORRELATION"
    refuse_accountants_minus(cell for i, row in enumerate(cells) for j, cell in enumerate(row) if i != j)
    is_marked = _has_marked_diagonal(cells)
    if not is_marked and (another := _missing_name(attempt, values, reading)) is not None:
        is_lower = len(attempt.lines[0].figures) == 1
        values = np.pad(values, ((1, 0), (0, 1)) if is_lower else ((0, 1), (1, 0)), constant_values=np.nan)
        names = [another, *names] if is_lower else [*names, another]
    elif not is_marked or reading.content or (np.abs(values) > 1 + 1e-6).any():
        kind = _kind(values, reading)
    if kind == "CORRELATION":
        if not squares.has_unit_diagonal(values):
            set_aside = [*set_aside, "the reliabilities on the diagonal"]
        np.fill_diagonal(values, 1)
    headings = attempt.headings[-len(names) :]
    if all(not name or name.isdecimal() for name in names) and len(headings) == len(names):
        names = headings
    note_set_aside(set_aside, reading)
    table = table_of(
        typed_variables(names, squares.completed(values).T), reading, traits=Traits(kind, is_declared=True)
    )
    return table.with_row_names(Names(table.names))


def _kind(values: Floats, reading: Reading) -> Kind:
    if reading.content == "CORRELATION" and (np.abs(values) > 1 + 1e-6).any():
        raise SycError(f"{np.nanmax(np.abs(values)):g} cannot be a correlation.", hint="Try / TYPE=COVARIANCE.")
    if not reading.content and squares.may_hold_reliabilities(values):
        raise SycError(
            "its diagonal could hold reliabilities or variances.",
            hint="Say which, with / TYPE=CORRELATION or / TYPE=COVARIANCE.",
        )
    return "CORRELATION" if reading.content == "CORRELATION" else "COVARIANCE"


def _sample_size(rows: Sequence[Row]) -> float | None:
    """From a title or a note, if they give just one."""
    remarks = (
        row.text or " ".join(map(as_text, row.cells)) for row in rows if not any(map(has_decimals, row.cells[1:2]))
    )
    sizes = {float(found.replace(",", "")) for text in remarks for found in _SAMPLE_SIZE.findall(text)}
    return sizes.pop() if len(sizes) == 1 and min(sizes) > 2 else None
