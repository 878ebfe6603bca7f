"""Whether the rows and the columns of a table of counts are related. No row or column may be empty."""

from __future__ import annotations

import math

import numpy as np

from interp.stats.arrays import Floats
from interp.stats.diagnostics import ChiSquare

_DEVIATIONS_SUMMED = 40
_MOST_TERMS = 10**7


def expected(counts: Floats) -> Floats:
    found: Floats = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return found


def _df(counts: Floats) -> int:
    return math.prod(size - 1 for size in counts.shape)


def pearson(counts: Floats) -> ChiSquare:
    return ChiSquare(float(((counts - expected(counts)) ** 2 / expected(counts)).sum()), _df(counts))


def likelihood_ratio(counts: Floats) -> ChiSquare:
    held = counts > 0
    return ChiSquare(max(float(2 * counts[held] @ np.log(counts[held] / expected(counts)[held])), 0), _df(counts))


def cramers_v(counts: Floats) -> float:
    return math.sqrt(pearson(counts).statistic / counts.sum() / (min(counts.shape) - 1))


def fisher(counts: Floats) -> float:
    """Of two by two: the chance, given the margins, of a table no more likely than this one. NaN for vast counts."""
    (row, other_row), column, mean = counts.sum(axis=1), counts[:, 0].sum(), expected(counts)[0, 0]
    reach = _DEVIATIONS_SUMMED * (math.sqrt(mean) + 5)
    low, high = max(column - other_row, 0, math.floor(mean - reach)), min(row, column, math.ceil(mean + reach))
    if not low <= counts[0, 0] <= high:
        return 0.0
    if high - low > _MOST_TERMS:
        return math.nan
    first = np.arange(low, high)
    ratios = (row - first) * (column - first) / ((first + 1) * (other_row - column + first + 1))
    logs = np.append(0, np.log(ratios).cumsum())
    chances = np.exp(logs - logs.max())
    return float(chances[logs <= logs[int(counts[0, 0] - low)] + 1e-7].sum() / chances.sum())
