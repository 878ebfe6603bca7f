"""One block's part of the columns of a large text file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.formats.cells import LARGEST_EXACT, Cell, Notation
from interp.model.matrix import Floats

_COLUMNS_AT_ONCE = 100


class Wanted(NamedTuple):
    """The places of the columns to be tried as numbers, and of those to be kept as written."""

    numbers: list[int]
    texts: list[int]


class Piece(NamedTuple):
    numbers: Floats
    """A row for each column that was tried as numbers."""
    is_odd: NDArray[np.bool_]
    """Which of those are not plain numbers after all."""
    texts: Mapping[int, Iterable[Cell]]

    @property
    def height(self) -> int:
        return int(self.numbers.shape[1])


def piece_of(columns: Sequence[Sequence[Cell]], wanted: Wanted, notation: Notation) -> Piece:
    """Columns are tried many at once, and singly only where that fails."""
    height = len(columns[0])
    numbers, is_odd = np.full((len(wanted.numbers), height), np.nan), np.zeros(len(wanted.numbers), bool)
    for start in range(0, len(wanted.numbers), _COLUMNS_AT_ONCE):
        group = [columns[place] for place in wanted.numbers[start : start + _COLUMNS_AT_ONCE]]
        if (values := notation.plain_numbers([cell for cells in group for cell in cells])) is not None:
            numbers[start : start + len(group)] = values.reshape(len(group), height)
            continue
        for row, cells in enumerate(group, start):
            if (values := notation.plain_numbers(cells)) is None:
                is_odd[row] = True
            else:
                numbers[row] = values
    return Piece(numbers, is_odd, {place: columns[place] for place in wanted.texts})


def are_inexact(numbers: Floats) -> NDArray[np.bool_]:
    """The rows with an infinity, or a code whose last digits would be lost."""
    largest: Floats = np.fmax(np.fmax.reduce(numbers, axis=1), -np.fmin.reduce(numbers, axis=1))
    return largest >= LARGEST_EXACT


def has_leading_zero(text: bytes, separator: str) -> bool:
    """Whether any cell starts as a padded number does. If none does, no cell needs a closer look."""
    codes = np.frombuffer(b"\n" + text, np.uint8)
    zeros_before_digits = np.flatnonzero((codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10))
    return bool(np.isin(codes[zeros_before_digits], list(f'{separator}\n" \t'.encode())).any())
