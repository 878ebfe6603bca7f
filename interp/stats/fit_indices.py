"""The test of a factor model, and the indices that rest on it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from interp.stats.arrays import Floats
from interp.stats.diagnostics import ChiSquare, degrees_of_freedom
from interp.stats.discrepancies import MaximumLikelihood
from interp.stats.tails import noncentrality


class FitIndices(NamedTuple):
    test: ChiSquare
    null: ChiSquare | None
    """The test of no correlations, where it is of the same kind."""
    n: float
    multiplier: float
    """What RMSEA divides by: N - 1 or N, as the likelihood does."""

    def _rmsea_at(self, excess: float) -> float:
        return math.sqrt(max(excess, 0) / (self.test.df * self.multiplier))

    @property
    def rmsea(self) -> float:
        return self._rmsea_at(self.test.statistic - self.test.df)

    @property
    def rmsea_limits(self) -> tuple[float, float]:
        """The 90% interval (Browne and Cudeck 1992)."""
        lower, upper = (noncentrality(self.test.statistic, self.test.df, below) for below in (0.95, 0.05))
        return self._rmsea_at(lower), self._rmsea_at(upper)

    @property
    def cfi(self) -> float:
        if self.null is None:
            return math.nan
        own = max(self.test.statistic - self.test.df, 0)
        worst = max(self.null.statistic - self.null.df, own)
        return 1 - own / worst if worst else math.nan

    @property
    def tli(self) -> float:
        null_ratio = self.null.statistic / self.null.df if self.null else math.nan
        return (null_ratio - self.test.statistic / self.test.df) / (null_ratio - 1) if null_ratio > 1 else math.nan

    @property
    def bic(self) -> float:
        return self.test.statistic - self.test.df * math.log(self.n)


def bartlett_corrected(problem: MaximumLikelihood, uniqueness: Floats, n: float) -> ChiSquare:
    size, factors = len(uniqueness), problem.count
    values = problem.spectrum(np.arange(1), problem.parameters(uniqueness[None])).values[0, factors:]
    multiplier = n - 1 - (2 * size + 5) / 6 - 2 * factors / 3
    return ChiSquare(max(multiplier * float(problem.terms(values)[0].sum()), 0.0), degrees_of_freedom(size, factors))
