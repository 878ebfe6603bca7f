"""How much of the variance of a sum of items is not error. All of it comes from their covariances."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from interp.stats.arrays import Flags, Floats


def alpha(covariance: Floats) -> float:
    """Cronbach's (1951)."""
    count = len(covariance)
    return float(count / (count - 1) * (1 - np.trace(covariance) / covariance.sum()))


def alpha_limits(value: float, items: int, n: float) -> tuple[float, float]:
    """Feldt's (1965) 95% interval."""
    from scipy.special import fdtri

    lower, upper = 1 - (1 - value) * fdtri(n - 1, (n - 1) * (items - 1), [0.975, 0.025])
    return float(lower), float(upper)


def against_the_rest(covariance: Floats) -> tuple[Floats, Floats]:
    """For each item: its correlation with the sum of the others, and their alpha."""
    variances, others = np.diag(covariance), len(covariance) - 1
    shared = covariance.sum(axis=0) - variances
    rest = covariance.sum() - 2 * shared - variances
    rest = np.where(rest > 1e-12 * np.trace(covariance), rest, np.nan)
    factor = others / (others - 1) if others > 1 else math.nan
    return shared / np.sqrt(variances * rest), factor * (1 - (np.trace(covariance) - variances) / rest)


class Split(NamedTuple):
    correlation: float
    spearman_brown: float
    guttman: float


def split(covariance: Floats, in_first: Flags) -> Split:
    first, second = (covariance[np.ix_(half, half)].sum() for half in (in_first, ~in_first))
    between = covariance[np.ix_(in_first, ~in_first)].sum()
    correlation = between / np.sqrt(first * second)
    return Split(correlation, 2 * correlation / (1 + correlation), 4 * between / covariance.sum())


def omega(loadings: Floats, unique: Floats) -> float:
    """McDonald's (1999), for one factor."""
    return float(loadings.sum() ** 2 / (loadings.sum() ** 2 + unique.sum()))


class Omegas(NamedTuple):
    total: float
    hierarchical: float
    explained_common_variance: float
    is_reversed: Flags


def omegas(loadings: Floats, matrix: Floats) -> Omegas:
    """Of orthogonal factors, the general one first. An item that loads negatively on that is reversed in the sum."""
    signs = np.where(loadings[:, 0] < 0, -1, 1)
    variance, squares = signs @ matrix @ signs, loadings**2
    return Omegas(
        1 - (np.trace(matrix) - squares.sum()) / variance,
        float((signs @ loadings[:, 0]) ** 2 / variance),
        squares[:, 0].sum() / squares.sum(),
        signs < 0,
    )
