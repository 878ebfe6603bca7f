"""A lower triangle of correlations or covariances, as papers print it."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from interp.formats.cells import Cell, as_text, value_of
from interp.formats.tables import Reading, table_of, typed_variables
from interp.model.data import Data
from interp.model.matrix import Traits
from interp.model.names import Names

_DASHES = ("-", "--", "---", "\u2013", "\u2014")
_NUMBERING = re.compile(r"\(?[0-9]+[.)]?(\s+|$)")


def triangle_in(rows: Sequence[list[Cell]], reading: Reading) -> Data | None:
    """The matrix, if the last rows hold one number, then two, and so on. Dashes and a left-out diagonal mean 1."""
    for numbered in (False, True):
        size = len(_split(rows[-1], numbered)[1])
        for has_diagonal in (True, False):
            count = size + (not has_diagonal)
            if 2 <= count <= len(rows) <= count + 5 and (matrix := _read(rows, count, has_diagonal, numbered, reading)):
                return matrix
    return None


def _read(rows: Sequence[list[Cell]], count: int, diagonal: bool, numbered: bool, reading: Reading) -> Data | None:
    values, labels = np.where(np.eye(count), 1.0, np.nan), []
    for place, row in enumerate(rows[-count:]):
        label, numbers = _split(row, numbered)
        if len(numbers) != place + diagonal or not (label or diagonal):
            return None
        values[place, : len(numbers)] = numbers
        labels.append(label)
    above = [as_text(cell) for cell in rows[-count - 1] if cell != ""] if len(rows) > count else []
    if np.isnan(values[np.tril_indices(count)]).any():
        return None
    is_correlation = (np.diag(values) == 1).all() and np.nanmax(np.abs(values)) <= 1
    named_twice = [name.casefold() for name in above[-count:]] == [label.casefold() for label in labels]
    is_ragged = len(rows[-count]) < len(rows[-1])
    if not (named_twice or (is_correlation and (is_ragged or (diagonal and count > 2))) or (is_ragged and count > 2)):
        return None
    headings = labels if all(labels) else above if len(above) == count else [""] * count
    table = table_of(
        typed_variables(headings, values.T), reading, traits=Traits("CORRELATION" if is_correlation else "COVARIANCE")
    )
    return table.with_row_names(Names(table.names))


def _split(row: list[Cell], numbered: bool) -> tuple[str, list[float]]:
    """A row's label, without any numbering, and its numbers, without their significance stars."""
    cells = [cell for cell in row if cell != ""]
    if numbered and cells:
        first = _NUMBERING.sub("", as_text(cells[0]), count=1) if _NUMBERING.match(as_text(cells[0])) else cells[0]
        cells = [first] * (first != "") + cells[1:]
    numbers = [_number(cell) for cell in cells]
    start = next((place for place, number in enumerate(numbers) if number == number), len(cells))
    label = " ".join(map(as_text, cells[:start]))
    while len(cells) > start and cells[-1] in (".", "NA"):
        cells.pop()
    return re.sub(r"^\(?[0-9]+[.)]\s+", "", label), numbers[start : len(cells)]


def _number(cell: Cell) -> float:
    if not isinstance(cell, str):
        return cell
    return 1.0 if cell in _DASHES else value_of(cell.rstrip("*†"), "," if "," in cell else ".")
