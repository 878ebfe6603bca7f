"""How much of the variance of a sum of items is not error.

It comes from a root of their covariances: a row for each item, such that they are `root @ root.T`. The row of a sum
of items is then the sum of their rows, and many items of few cases need no square matrix.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from interp.stats.arrays import Flags, Floats


def variances(root: Floats) -> Floats:
    found: Floats = (root**2).sum(axis=-1)
    return found


def variance_of_sum(root: Floats) -> float:
    return float(variances(root.sum(axis=0)))


def alpha(root: Floats) -> float:
    """Cronbach's (1951)."""
    count = len(root)
    return float(count / (count - 1) * (1 - variances(root).sum() / variance_of_sum(root)))


def alpha_limits(value: float, items: int, n: float) -> tuple[float, float]:
    """Feldt's (1965) 95% interval."""
    from scipy.special import fdtri

    lower, upper = 1 - (1 - value) * fdtri(n - 1, (n - 1) * (items - 1), [0.975, 0.025])
    return float(lower), float(upper)


def against_the_rest(root: Floats) -> tuple[Floats, Floats]:
    """For each item: its correlation with the sum of the others, and their alpha."""
    own, others, rests = variances(root), len(root) - 1, root.sum(axis=0) - root
    of_rest = variances(rests)
    of_rest = np.where(of_rest > 1e-12 * own.sum(), of_rest, np.nan)
    factor = others / (others - 1) if others > 1 else math.nan
    return (root * rests).sum(axis=1) / np.sqrt(own * of_rest), factor * (1 - (own.sum() - own) / of_rest)


class Split(NamedTuple):
    correlation: float
    spearman_brown: float
    guttman: float


def split(root: Floats, in_first: Flags) -> Split:
    first, second = root[in_first].sum(axis=0), root[~in_first].sum(axis=0)
    correlation = first @ second / np.sqrt(variances(first) * variances(second))
    return Split(correlation, 2 * correlation / (1 + correlation), 4 * first @ second / variance_of_sum(root))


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
