"""Tucker's congruence, and the one-to-one pairing of two sets of factors."""

from __future__ import annotations

import heapq
import math
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from interp.stats.arrays import Floats, Indices, column_norms

UNMATCHED = -1
HIGH, FAIR = 0.95, 0.85
"""The conventional marks for congruence (Lorenzo-Seva and ten Berge 2006)."""

# scipy's solver takes 0.3 s to load, as long as a whole small MATCH. Up to here, trying every pairing takes 0.01 s.
_MOST_COLUMNS_TRIED, _MOST_CELLS_TRIED = 7, 1 << 20


class Assignment(NamedTuple):
    total: float
    partners: tuple[int, ...]
    """For each factor of the first solution, its factor of the second, or UNMATCHED."""

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return [(first, second) for first, second in enumerate(self.partners) if second != UNMATCHED]


def unit_columns(loadings: Floats) -> Floats:
    """Columns of length one. A zero column becomes NaN."""
    scaled = loadings / np.abs(loadings).max(axis=-2, keepdims=True)
    units: Floats = scaled / column_norms(scaled)
    return units


def congruence(a: Floats, b: Floats) -> Floats:
    cosines: Floats = np.clip(unit_columns(a).mT @ unit_columns(b), -1, 1)
    return cosines


def paired_congruence(a: Floats, b: Floats) -> Floats:
    """The congruence of each column with the same column of the other."""
    cosines: Floats = (unit_columns(a) * unit_columns(b)).sum(axis=-2)
    return cosines


def best_partners(congruences: Floats) -> Indices:
    """For a stack without NaN: the partner of each row in the pairing with the largest sum of absolute values."""
    sizes = np.abs(congruences).reshape(-1, *congruences.shape[-2:])
    if sizes.shape[1] <= sizes.shape[2]:
        return _best_columns(sizes).reshape(congruences.shape[:-1])
    partners = np.full(sizes.shape[:2], UNMATCHED)
    np.put_along_axis(partners, _best_columns(sizes.mT), np.arange(sizes.shape[2]), axis=1)
    return partners.reshape(congruences.shape[:-1])


def _best_columns(scores: Floats) -> Indices:
    """For a stack with no more rows than columns: a column for each row, all different, with the largest sum."""
    count, rows, columns = scores.shape
    if count * rows * math.perm(columns, rows) <= _MOST_CELLS_TRIED and columns <= _MOST_COLUMNS_TRIED:
        choices = _choices(rows, columns)
        totals = np.zeros((count, len(choices)))
        for row in range(rows):
            totals += scores[:, row, choices[:, row]]
        best: Indices = choices[totals.argmax(axis=1)]
        return best
    from scipy.optimize import linear_sum_assignment

    return np.array([linear_sum_assignment(each, maximize=True)[1] for each in scores])


@cache
def _choices(rows: int, columns: int) -> Indices:
    return np.array(list(permutations(range(columns), rows)), dtype=np.intp)


def matched_values(congruences: Floats, partners: Indices) -> Floats:
    """Each row's congruence with its partner, or 0."""
    values = np.take_along_axis(congruences, partners[..., None], axis=-1)[..., 0]
    return np.where(partners == UNMATCHED, 0, values)


def reached(own: Floats, other: Floats) -> Floats:
    """The absolute congruence that each of one's own factors reaches in the best pairing, or 0."""
    congruences = np.nan_to_num(congruence(own, other))
    return np.abs(matched_values(congruences, best_partners(congruences)))


def lowest_and_mean_congruence(loadings: Floats, others: Floats) -> tuple[Floats, Floats]:
    """In size, over the best pairs with each of a stack of solutions. Zero columns do not count."""
    congruences = congruence(loadings, others)
    partners = best_partners(np.nan_to_num(congruences))
    sizes = np.where(partners == UNMATCHED, np.nan, np.abs(matched_values(congruences, partners)))
    return np.fmin.reduce(sizes, axis=1), np.nansum(sizes, axis=1) / (~np.isnan(sizes)).sum(axis=1)


def aligned(loadings: Floats, reference: Floats) -> Floats:
    """The columns permuted and reflected to the reference's. A reference column without a partner gets zeros."""
    partners, signs = _partners_and_signs(np.nan_to_num(congruence(reference, loadings)))
    columns = np.broadcast_to(loadings, (*partners.shape[:-1], *loadings.shape[-2:]))
    result: Floats = np.take_along_axis(columns, partners[..., None, :], axis=-1) * signs[..., None, :]
    return result


def alignment(loadings: Floats, reference: Floats) -> Floats:
    """The matrix of 0, 1 and -1 by which to multiply the loadings to get them `aligned`."""
    return alignment_from(np.nan_to_num(congruence(reference, loadings)))


def alignment_from(congruences: Floats) -> Floats:
    """The `alignment`, given the congruences without NaN: a row for each factor of the reference."""
    partners, signs = _partners_and_signs(congruences)
    matrices = np.zeros(congruences.mT.shape)
    np.put_along_axis(matrices, partners[..., None, :], signs[..., None, :], axis=-2)
    return matrices


def _partners_and_signs(congruences: Floats) -> tuple[Indices, Indices]:
    """The sign is 0 for a row without a partner."""
    partners = best_partners(congruences)
    signs = np.where(matched_values(congruences, partners) < 0, -1, 1)
    signs[partners == UNMATCHED] = 0
    return partners, signs


class _Candidate(NamedTuple):
    """The best assignment under some constraints. Candidates sort with the largest total first."""

    loss: float
    """The total, negated."""
    chosen: tuple[int, ...]
    fixed: int
    """How many of the first rows had their columns fixed."""
    banned: tuple[tuple[int, int], ...]


class Pairing:
    """The assignments of one congruence matrix. Rows and columns of NaN stay unmatched."""

    def __init__(self, congruences: Floats) -> None:
        defined = ~np.isnan(congruences)
        self._rows, self._columns = np.flatnonzero(defined.any(axis=1)), np.flatnonzero(defined.any(axis=0))
        self._height = len(congruences)
        scores = np.abs(congruences[np.ix_(self._rows, self._columns)])
        # Murty's method needs every row matched, so the shorter side is taken as the rows.
        self._transposed = scores.shape[0] > scores.shape[1]
        self._scores = scores.T if self._transposed else scores

    def best(self, count: int) -> list[Assignment]:
        """The best assignments in order (Murty 1968). Each one found splits the rest by where they first differ."""
        found: list[Assignment] = []
        first = self._solve((), ())
        waiting = [first] if first else []
        while waiting and len(found) < count:
            loss, chosen, fixed, banned = heapq.heappop(waiting)
            found.append(self._assignment(-loss, chosen))
            if len(found) == count:
                break
            for row in range(fixed, len(chosen)):
                if candidate := self._solve(chosen[:row], (*banned, (row, chosen[row]))):
                    heapq.heappush(waiting, candidate)
        return found

    def best_total_without(self, first: int, second: int) -> float:
        """NaN where there is no other way to pair the factors."""
        row, column = int(np.searchsorted(self._rows, first)), int(np.searchsorted(self._columns, second))
        cell = (column, row) if self._transposed else (row, column)
        found = self._solve(fixed=(), banned=(cell,))
        return -found.loss if found else np.nan

    def _solve(self, fixed: tuple[int, ...], banned: tuple[tuple[int, int], ...]) -> _Candidate | None:
        """The best assignment that starts with the fixed columns and avoids the banned cells."""
        # No sum of congruences makes up for one cell with this score.
        forbidden = -2.0 * len(self._scores)
        scores = self._scores.copy()
        for cell in banned:
            scores[cell] = forbidden
        scores[:, fixed] = forbidden
        open_rows = scores[len(fixed) :]
        columns = _best_columns(open_rows[None])[0]
        if (open_rows[np.arange(len(columns)), columns] == forbidden).any():
            return None
        chosen = (*fixed, *columns.tolist())
        total = float(self._scores[np.arange(len(chosen)), chosen].sum())
        return _Candidate(-total, chosen, len(fixed), banned)

    def _assignment(self, total: float, chosen: tuple[int, ...]) -> Assignment:
        partners = np.full(self._height, UNMATCHED)
        if self._transposed:
            partners[self._rows[list(chosen)]] = self._columns
        else:
            partners[self._rows] = self._columns[list(chosen)]
        return Assignment(total, tuple(partners.tolist()))
