"""Refuses to factor as cases what is plainly something else: a matrix, or codes for missing values."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from interp.errors import SycError, listing
from interp.formats import squares
from interp.model.data import Variable
from interp.model.matrix import Floats, spelled
from interp.runtime.dataset import Dataset
from interp.stats.arrays import batches

_MOST_BESIDE_A_MATRIX = 6
"""Rows or columns, such as those of means."""
# 9; 97 to 99, and so on up to 999,999; 66, 77 and 88, and so on up to 88,888.
_SIZES = [9, *(10**digits - less for digits in range(2, 7) for less in (1, 2, 3))]
_SIZES += [int(digit * count) for digit in "678" for count in range(2, 6)]
_CODES = frozenset([*_SIZES, *(-size for size in (*_SIZES, 7, 8))])
_CELLS_AT_ONCE = 1 << 16


class _Codes(NamedTuple):
    """Values that look like codes for missing, and the range of the others."""

    codes: list[float]
    low: float
    high: float


def require_plausible_cases(data: Dataset, variables: Sequence[Variable]) -> None:
    if not data.table.traits.is_declared and _holds_a_matrix(data):
        raise SycError(
            "The data look like a matrix of correlations or covariances, and would be factored as cases.",
            hint="Say what they are: USE the file with / TYPE=CORRELATION, TYPE=COVARIANCE or TYPE=RECTANGULAR.",
        )
    counted = data.counted_cases()
    rows = slice(None) if counted.all() else counted
    for batch in batches(len(variables), data.table.height, _CELLS_AT_ONCE):
        columns = [variables[place].numbers()[rows] for place in batch]
        block = np.array(columns) if len(columns) > 1 else columns[0][None]
        for row in _ending_in_codes(block):
            if found := _codes_among(block[row]):
                codes = " ".join(map(spelled, found.codes))
                hint = f"USE the file with / MISSING={codes}, or RECODE it. If it is real, add / ASIS here."
                raise SycError(code_sentence(variables[batch[row]].name, block[row]), hint=hint)


def _ending_in_codes(rows: Floats) -> list[int]:
    """The rows whose least or greatest value is one that serves as a code."""
    least, greatest = (extreme.reduce(rows, axis=1, initial=np.nan).tolist() for extreme in (np.fmin, np.fmax))
    return [row for row, ends in enumerate(zip(least, greatest, strict=True)) if not _CODES.isdisjoint(ends)]


def code_sentence(name: str, values: Floats) -> str:
    """Empty if no value looks like a code for missing."""
    found = _codes_among(values)
    if found is None:
        return ""
    codes, low, high = map(spelled, found.codes), spelled(found.low), spelled(found.high)
    return f"{name} has {listing(codes)} among values from {low} to {high}, which looks like a code for missing."


def _holds_a_matrix(data: Dataset) -> bool:
    """Whether some square near the top left corner is symmetric or a triangle."""
    columns = [variable.values for variable in data.table if variable.type == "numbers"]
    if len(columns) > data.table.height + _MOST_BESIDE_A_MATRIX or len(columns) < 3:
        return False
    top = np.column_stack([column[: len(columns) + _MOST_BESIDE_A_MATRIX] for column in columns])
    for size in range(max(len(columns) - _MOST_BESIDE_A_MATRIX, 3), min(top.shape) + 1):
        # Cases far outnumber their variables, unless several groups' matrices stand one under another.
        is_stacked = data.table.height > size + _MOST_BESIDE_A_MATRIX
        if is_stacked and data.table.height % size:
            continue
        for row, column in product(range(len(top) - size + 1), range(len(columns) - size + 1)):
            square = top[row : row + size, column : column + size]
            start = row + size if is_stacked else row
            following = np.column_stack(
                [each[start : start + size] for each in columns[column : column + min(size, 8)]]
            )[:8]
            if all(len(each) == len(each.T) and _is_symmetric(each) for each in (square[:8, :8], following, square)):
                return True
    return False


def _is_symmetric(square: Floats) -> bool:
    full = squares.completed(square)
    below = full[np.tril_indices(len(full), -1)]
    # A few small whole numbers can be symmetric by chance.
    is_telling = len(set(below.tolist())) > 2 and (len(full) > 4 or (below % 1 > 0).any())
    is_bounded = not (full**2 > 1.01 * np.outer(np.diag(full), np.diag(full))).any()
    return bool(is_telling and is_bounded and not np.isnan(below).any() and not squares.disagreements(full).any())


def _codes_among(values: Floats) -> _Codes | None:
    """Values such as -9 and 999 that lie farther from all the rest than twice their range."""
    if not _ending_in_codes(values[None]):
        return None
    distinct = np.unique(values[~np.isnan(values)])
    rest = distinct[~np.isin(distinct, list(_CODES))]
    if len(rest) < 2:
        return None
    reach = 2 * (rest[-1] - rest[0])
    is_far = (distinct < rest[0] - reach) | (distinct > rest[-1] + reach)
    # A scale may itself reach 9, or -9.
    near = distinct[~is_far]
    reach = 2 * (near[-1] - near[0])
    codes = distinct[(distinct < near[0] - reach) | (distinct > near[-1] + reach)]
    return _Codes(codes.tolist(), float(near[0]), float(near[-1])) if len(codes) else None
