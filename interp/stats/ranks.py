"""Ranks, contingency tables, and the correlations that rest on order alone."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from interp.limits import CATEGORIES, require_countable, require_memory
from interp.stats.arrays import Floats, Indices, batches, inner
from interp.stats.moments import Cases, moments
from interp.stats.threads import in_parallel


def dense_codes(values: NDArray[Any]) -> Indices:
    """0 for the smallest value, 1 for the next, and so on. Text sorts without regard to case; NaN comes last."""
    if values.dtype == object:
        order = sorted(set(values), key=lambda text: (text.casefold(), text))
        codes = {text: code for code, text in enumerate(order)}
        return np.fromiter(map(codes.__getitem__, values), np.intp, len(values))
    if len(np.unique(values[:500])) <= CATEGORIES:
        return np.searchsorted(np.unique(values), values)
    return np.unique(values, return_inverse=True)[1]


def midranks(values: Floats, mass: Floats | None = None) -> Floats:
    """Ranks from 1, with ties given their mean. Gaps stay gaps."""
    if mass is not None:
        require_countable(mass.sum())
    return np.where(np.isnan(values), np.nan, _midranks_of(dense_codes(values), mass))


def _midranks_of(codes: Indices, mass: Floats | None) -> Floats:
    tied = np.bincount(codes, mass)
    ranks: Floats = (np.cumsum(tied) - (tied - 1) / 2)[codes]
    return ranks


class Ordered:
    """Variables as category numbers, with -1 for a gap."""

    def __init__(self, cases: Cases) -> None:
        self.codes: list[NDArray[Any]] = [
            np.where(np.isnan(values), -1, dense_codes(values)).astype(np.int32) for values in cases.variables
        ]
        self.mass = cases.mass
        self.categories = [int(codes.max()) + 1 for codes in self.codes]

    @property
    def is_coarse(self) -> bool:
        return max(self.categories) <= CATEGORIES

    def by_tables(
        self, mass: Floats | None, measure: Callable[[Floats], Floats], counts: Floats | None = None
    ) -> Floats:
        """Apply a measure to the contingency table of every pair. One matrix product counts them all.

        With `counts`, a matrix of each pair's N, each table is scaled to add up to its N.
        """
        size, width = len(self.codes), max(self.categories)
        require_memory(3 * (size * width) ** 2, f"Crossing {size} variables")
        crossed = np.zeros((size * width, size * width))
        for batch in batches(len(self.codes[0]), min(size * width, 256), 1 << 20):
            codes = np.array([each[batch.start : batch.stop] for each in self.codes])
            marks = (codes[:, None] == np.arange(width)[:, None]).reshape(size * width, -1).astype(np.float32)
            crossed += (marks if mass is None else marks * mass[batch.start : batch.stop]) @ marks.T
        tables = crossed.reshape(size, width, size, width)
        if counts is not None:
            tables *= (counts / tables.sum(axis=(1, 3)))[:, None, :, None]
        left, right = np.triu_indices(size, 1)
        runs = [slice(batch.start, batch.stop) for batch in batches(len(left), width**2, 1 << 15)]
        values = in_parallel(lambda run: measure(tables[left[run], :, right[run]]), runs)
        return self._symmetric(np.concatenate([[], *values]))

    def by_pairs(
        self,
        mass: Floats | None,
        measure: Callable[[Indices, Indices, Floats | None], float],
        counts: Floats | None = None,
    ) -> Floats:
        """Apply a measure to the cases of every pair in turn. With `counts`, their mass adds up to the pair's N."""

        def of_pair(pair: tuple[int, int]) -> float:
            x, y = self.codes[pair[0]], self.codes[pair[1]]
            both = np.flatnonzero((x >= 0) & (y >= 0))
            if len(both) < 2:
                return np.nan
            own_mass = None if mass is None else mass[both]
            if own_mass is not None and counts is not None:
                own_mass = own_mass * (counts[pair] / own_mass.sum())
            return measure(x[both], y[both], own_mass)

        pairs = list(combinations(range(len(self.codes)), 2))
        runs = [pairs[batch.start : batch.stop] for batch in batches(len(pairs), len(self.codes[0]))]
        values: Iterator[list[float]] = in_parallel(lambda run: list(map(of_pair, run)), runs)
        return self._symmetric(np.concatenate([[], *values]))

    def _symmetric(self, upper: Floats) -> Floats:
        matrix = np.eye(len(self.codes))
        left, right = np.triu_indices(len(matrix), 1)
        matrix[left, right] = matrix[right, left] = np.clip(upper, -1, 1)
        return matrix


def spearman(cases: Cases) -> Floats:
    """With gaps, each pair is ranked anew over its own cases."""
    mass = cases.mass
    if cases.complete().all():
        ranks = list(in_parallel(lambda values: midranks(values, mass), list(cases.variables)))
        return moments(cases._replace(variables=ranks)).correlation
    ordered = Ordered(cases)
    if ordered.is_coarse:
        return ordered.by_tables(mass, _spearman_of_tables)
    return ordered.by_pairs(mass, _spearman_of_pair)


def _spearman_of_pair(x: Indices, y: Indices, mass: Floats | None) -> float:
    middle = ((len(x) if mass is None else mass.sum()) + 1) / 2
    a, b = _midranks_of(x, mass) - middle, _midranks_of(y, mass) - middle
    weighted_a, weighted_b = (a, b) if mass is None else (a * mass, b * mass)
    return float(weighted_a @ b / np.sqrt((weighted_a @ a) * (weighted_b @ b)))


def _spearman_of_tables(tables: Floats) -> Floats:
    margins = tables.sum(axis=2), tables.sum(axis=1)
    a, b = (each.cumsum(axis=1) - (each + each.sum(axis=1, keepdims=True)) / 2 for each in margins)
    spread = (margins[0] * a * a).sum(axis=1) * (margins[1] * b * b).sum(axis=1)
    correlations: Floats = inner(tables, a[:, :, None] * b[:, None, :]) / np.sqrt(spread)
    return correlations


def tau_b(cases: Cases) -> Floats:
    ordered = Ordered(cases)
    mass = cases.mass
    return ordered.by_tables(mass, _tau_of_tables) if ordered.is_coarse else ordered.by_pairs(mass, _tau_of_pair)


def _tau_of_pair(x: Indices, y: Indices, mass: Floats | None) -> float:
    from scipy.stats import kendalltau, weightedtau

    if mass is None:
        return float(kendalltau(x, y, method="asymptotic" if len(x) > 2 else "auto").statistic)
    return float(weightedtau(x, y, rank=np.arange(len(x)), weigher=mass.__getitem__, additive=False).statistic)


def gamma(cases: Cases) -> Floats:
    """Goodman and Kruskal's: of the pairs of cases that are tied on neither variable."""
    ordered, mass = Ordered(cases), cases.mass
    return ordered.by_tables(mass, _gamma_of_tables) if ordered.is_coarse else ordered.by_pairs(mass, _gamma_of_pair)


def _gamma_of_tables(tables: Floats) -> Floats:
    concordant, discordant = agreement(tables)
    return (concordant - discordant) / (concordant + discordant)


def _gamma_of_pair(x: Indices, y: Indices, mass: Floats | None) -> float:
    """Tau-b has the same excess of concordant pairs, over another count."""
    both = np.unique(x.astype(np.int64) * (y.max() + 1) + y, return_inverse=True)[1]
    ties = [np.bincount(codes, mass).astype(float) for codes in (x, y, both)]
    on_x, on_y, on_either = (each.sum() ** 2 - each @ each for each in ties)
    return float(_tau_of_pair(x, y, mass) * np.sqrt(on_x * on_y) / (on_x + on_y - on_either))


def tau_p(x: Indices, y: Indices, mass: Floats | None) -> float:
    """Kendall's normal approximation, with his correction for ties."""
    ties = [np.bincount(codes, mass).astype(float) for codes in (x, y)]
    n = ties[0].sum()
    pairs, triples = [(t * (t - 1)).sum() for t in ties], [(t * (t - 1) * (t - 2)).sum() for t in ties]
    variance = (n * (n - 1) * (2 * n + 5) - sum((t * (t - 1) * (2 * t + 5)).sum() for t in ties)) / 18
    variance += np.prod(pairs) / (2 * n * (n - 1)) + np.prod(triples) / (9 * n * (n - 1) * (n - 2))
    excess = _tau_of_pair(x, y, mass) * np.sqrt((n * (n - 1) - pairs[0]) * (n * (n - 1) - pairs[1])) / 2
    return math.erfc(abs(excess) / np.sqrt(2 * variance))


def agreement(tables: Floats) -> tuple[Floats, Floats]:
    """The weights of the concordant and of the discordant pairs of cases."""
    later = np.triu(np.ones(tables.shape[1:]), 1)
    below = later @ tables
    return inner(tables, below @ later.T), inner(tables, below @ later)


def _tau_of_tables(tables: Floats) -> Floats:
    concordant, discordant = agreement(tables)
    untied = [
        (margin.sum(axis=1) ** 2 - (margin**2).sum(axis=1)) / 2 for margin in (tables.sum(axis=2), tables.sum(axis=1))
    ]
    correlations: Floats = (concordant - discordant) / np.sqrt(untied[0] * untied[1])
    return correlations
