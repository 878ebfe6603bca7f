"""The columns of a linear model with categories. A term's columns are the products of those of its parts."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from interp.stats.arrays import Floats, Indices


class Part(NamedTuple):
    """A category, a category within others, or the groups that each have a slope of their own."""

    categories: tuple[int, ...]
    """Their places among the model's: any that it is nested in, and then its own."""
    levels: Indices
    """A row for each combination of their levels that occurs."""
    coding: Floats
    """A row for each of those, and a column for each coefficient."""
    owners: Indices
    """For each column, the row of the level that it stands for."""
    of_cells: Indices
    """For each cell of the model, its row."""

    def averaged(self, categories: Sequence[int], groups: Indices) -> Floats:
        """For each group, the mean of the rows of the coding that agree with its levels."""
        if set(categories).isdisjoint(self.categories):
            return np.broadcast_to(self.coding.mean(axis=0), (len(groups), len(self.owners)))
        agrees = np.ones((len(groups), len(self.levels)), bool)
        for place, category in enumerate(self.categories):
            if category in categories:
                agrees &= self.levels[:, place] == groups[:, categories.index(category), None]
        counts = agrees.sum(axis=1, keepdims=True)
        if (counts == 1).all():  # The usual case, which needs no product of matrices.
            rows: Floats = np.take(self.coding, np.argmax(agrees, axis=1), axis=0)
            return rows
        means: Floats = agrees @ self.coding / counts
        return means


def coded(cells: Indices, within: Sequence[int], own: int, is_dummy: bool) -> Part:
    """In each group of those that it is nested in, the last level is -1 in every column or, as dummies, 0."""
    categories = (*within, own)
    levels, of_cells = np.unique(cells[:, categories], axis=0, return_inverse=True)
    is_last = np.append((levels[1:, :-1] != levels[:-1, :-1]).any(axis=1), True)
    owners, lasts = np.flatnonzero(~is_last), np.flatnonzero(is_last)
    coding, columns = np.zeros((len(levels), len(owners))), np.arange(len(owners))
    coding[owners, columns] = 1
    coding[lasts[np.searchsorted(lasts, owners)], columns] = 0 if is_dummy else -1
    return Part(categories, levels, coding, owners, of_cells.ravel())


def indicators(cells: Indices, categories: Sequence[int]) -> Part:
    levels, of_cells = np.unique(cells[:, categories], axis=0, return_inverse=True)
    return Part(tuple(categories), levels, np.eye(len(levels)), np.arange(len(levels)), of_cells.ravel())


class Term(NamedTuple):
    """With no parts and no amount, it is the constant."""

    parts: tuple[Part, ...]
    amount: int
    """The place of the product of covariates that it multiplies, from 1. The amount 0 is always 1."""

    @property
    def width(self) -> int:
        return int(np.prod([len(part.owners) for part in self.parts]))

    @property
    def categories(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(category for part in self.parts for category in part.categories))

    def by_cell(self, cells: int) -> Floats:
        """A row for each cell."""
        return _product([part.coding[part.of_cells] for part in self.parts], cells)

    def averaged(self, categories: Sequence[int], groups: Indices) -> Floats:
        """A row for each group, which is a row of levels of these categories. Any other category is averaged over."""
        return _product([part.averaged(categories, groups) for part in self.parts], len(groups))

    def column_levels(self) -> list[dict[int, int]]:
        """For each column, the level of each category that it stands for."""
        each = [
            [dict(zip(part.categories, levels, strict=True)) for levels in part.levels[part.owners].tolist()]
            for part in self.parts
        ]
        return [{category: level for own in chosen for category, level in own.items()} for chosen in product(*each)]


def _product(blocks: Sequence[Floats], rows: int) -> Floats:
    """Row by row, each choice of a column from each block."""
    columns: Floats = np.ones((rows, 1))
    for block in blocks:
        columns = (columns[:, :, None] * block[:, None, :]).reshape(rows, -1)
    return columns


def cells_of(codes: Sequence[Indices], size: int) -> tuple[Indices, Indices]:
    """The combinations of levels that occur, a row each in sorted order, and which of them each case has."""
    of_cases = np.zeros(size, np.intp)
    for own in codes:
        combined = of_cases * (own.max() + 1) + own
        if combined.max() < 4 * size:
            of_cases = (np.cumsum(np.bincount(combined) > 0) - 1)[combined]
        else:
            of_cases = np.unique(combined, return_inverse=True)[1]
    examples = np.empty(of_cases.max() + 1, np.intp)
    examples[of_cases] = np.arange(size)
    return np.array([own[examples] for own in codes], np.intp).reshape(len(codes), len(examples)).T, of_cases
