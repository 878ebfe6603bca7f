"""How far cases lie from the centre, and whether they could be jointly normal."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from interp.stats import diagnostics
from interp.stats.arrays import Floats, batches
from interp.stats.diagnostics import ChiSquare
from interp.stats.linear import eigen
from interp.stats.moments import Cases, moments
from interp.stats.threads import in_parallel


def whitened(cases: Cases) -> Floats:
    """Uncorrelated variables of variance 1, a row each, that span the same space as these complete ones."""
    found = moments(cases)
    values, vectors = eigen(found.correlation)
    rank = int(diagnostics.rank(values))
    block = cases.block(slice(None))
    block -= found.means[:, None]
    white: Floats = (vectors[:, :rank] / np.sqrt(values[:rank])).T / found.deviations @ block
    return white


def distance_tails(squared: Floats, n: float, dimensions: int) -> Floats:
    """The chance that a normal case lies so far out. In its own sample the distance has a beta law (Wilks 1963)."""
    from scipy.special import betainc

    tails: Floats = betainc((n - dimensions - 1) / 2, dimensions / 2, np.clip(1 - squared * n / (n - 1) ** 2, 0, 1))
    return tails


class Mardia(NamedTuple):
    skewness: float
    skewness_test: ChiSquare
    kurtosis: float
    kurtosis_z: float

    @property
    def kurtosis_p(self) -> float:
        return math.erfc(abs(self.kurtosis_z) / math.sqrt(2))


def mardia(white: Floats, frequency: Floats | None) -> Mardia:
    """The coefficients of Mardia (1970), from covariances over n - 1. The tests use his exact moments of 1974."""
    p = len(white)
    counts = np.ones(white.shape[1]) if frequency is None else frequency
    n = float(counts.sum())
    skewness = _sum_of_cubes(white, counts) / n**2
    kurtosis = float((white * white).sum(axis=0) ** 2 @ counts) / n
    over_n = n / (n - 1)
    correction = (p + 1) * (n + 1) * (n + 3) / ((n + 1) * (p + 1) - 6)
    test = ChiSquare(correction * skewness * over_n**3 / 6, p * (p + 1) * (p + 2) / 6)
    mean = p * (p + 2) * (n - 1) / (n + 1)
    variance = 8 * p * (p + 2) * (n - 3) * (n - p - 1) * (n - p + 1) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    return Mardia(skewness, test, kurtosis, (kurtosis * over_n**2 - mean) / math.sqrt(variance))


def _sum_of_cubes(white: Floats, counts: Floats) -> float:
    """Of the products of every two cases. It equals the sum of the squared third moments, which is quicker for many."""
    size, cases = white.shape
    if 3 * cases < size**2:
        return float(sum(counts[batch] @ (white.T[batch] @ white) ** 3 @ counts for batch in batches(cases, cases)))

    def third_moments(batch: range) -> Floats:
        block = white[:, batch.start : batch.stop]
        # Only those in which the first variable is the earliest, since the order does not matter.
        parts = [
            ((block[first:] * (block[first] * counts[batch.start : batch.stop])) @ block[first:].T).ravel()
            for first in range(size)
        ]
        return np.concatenate(parts)

    squares = sum(in_parallel(third_moments, batches(cases, min(size, 64)))) ** 2
    return float(squares @ np.concatenate([_orders(size - first).ravel() for first in range(size)]))


def _orders(size: int) -> Floats:
    """How many moments each cell stands for, in the square whose first row and column are the first variable's own."""
    orders = np.full((size, size), 3.0)
    orders[0], orders[:, 0], orders[0, 0] = 1.5, 1.5, 1
    return orders
