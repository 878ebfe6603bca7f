"""Statistics of one variable."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from interp.limits import require_countable
from interp.stats.arrays import Floats, Indices
from interp.stats.moments import Cases


class Description:
    """Each statistic is worked out when it is asked for, and is NaN where the cases do not define it."""

    def __init__(self, values: Floats, frequency: Floats | None = None, weight: Floats | None = None) -> None:
        given = Cases([values], frequency, weight)
        present = ~np.isnan(values)
        if given.mass is not None:
            present &= given.mass > 0
        cases = given.only(present)
        require_countable(cases.total)
        self._cases = cases
        self.n = np.float64(cases.total)
        self._values = cases.variables[0] if cases.size else np.array([np.nan])
        self._mass = cases.with_unit_weights().mass if cases.size else None

    def _average(self, values: Floats) -> np.float64:
        return np.float64(values.mean() if self._mass is None else values @ self._mass / self._mass.sum())

    @cached_property
    def mean(self) -> np.float64:
        first = self._values[0]
        return np.float64(first + self._average(self._values - first))

    @cached_property
    def _scaled(self) -> tuple[Floats, np.float64]:
        """The deviations in units of the largest, whose powers can neither overflow nor vanish."""
        deviations = self._values - self.mean
        unit = np.ldexp(0.5, np.frexp(max(deviations.max(), -deviations.min()))[1])
        deviations /= unit
        return deviations, unit

    def _moment(self, order: int) -> np.float64:
        deviations = self._scaled[0]
        squares = deviations * deviations
        if order == 2:
            return self._average(squares)
        # Products are many times faster than powers.
        return self._average(squares * deviations if order == 3 else squares * squares)

    @cached_property
    def sd(self) -> np.float64:
        return np.float64(np.sqrt(self._moment(2) * self.n / (self.n - 1)) * self._scaled[1] if self.n > 1 else np.nan)

    @property
    def min(self) -> np.float64:
        return np.float64(self._values.min())

    @property
    def max(self) -> np.float64:
        return np.float64(self._values.max())

    @property
    def range(self) -> np.float64:
        return self.max - self.min

    @property
    def sum(self) -> np.float64:
        mass = self._cases.mass if self._cases.size else None  # Here the weights count at their own size.
        return np.float64(self._values.sum() if mass is None else self._values @ mass)

    @property
    def variance(self) -> np.float64:
        return self.sd**2

    @property
    def sem(self) -> np.float64:
        return np.float64(self.sd / np.sqrt(self.n))

    @property
    def cv(self) -> np.float64:
        return self.sd / self.mean

    @property
    def median(self) -> np.float64:
        if self._mass is None:
            return np.float64(np.median(self._values))
        return np.float64(self.quantiles(np.array([0.5]))[0])

    def quantiles(self, shares: Floats) -> Floats:
        """The values below which these shares of the cases lie. Where a share falls between two, their mean."""
        if self._mass is None:
            ordered, cumulative = np.sort(self._values), np.arange(1.0, len(self._values) + 1)
        else:
            order = np.argsort(self._values)
            ordered, cumulative = self._values[order], self._mass[order].cumsum()
        sides = np.searchsorted(cumulative, np.outer([1 - 1e-12, 1 + 1e-12], shares * cumulative[-1]))
        values: Floats = ordered[sides.clip(max=len(ordered) - 1)].mean(axis=0)
        return values

    @property
    def skewness(self) -> np.float64:
        """G1, as SYSTAT, SPSS and SAS give it."""
        n = self.n if self.n > 2 else np.nan
        return np.float64(self._moment(3) / self._moment(2) ** 1.5 * np.sqrt(n * (n - 1)) / (n - 2))

    @property
    def kurtosis(self) -> np.float64:
        """G2, which is 0 for the normal distribution."""
        n = self.n if self.n > 3 else np.nan
        excess = self._moment(4) / self._moment(2) ** 2 - 3
        return np.float64(((n + 1) * excess + 6) * (n - 1) / ((n - 2) * (n - 3)))


def means_by_code(
    codes: Indices, values: Floats, frequency: Floats | None, weight: Floats | None
) -> tuple[Floats, Floats]:
    """The mean of each of many groups at once, and its standard error, as `Description` has them."""
    mass = Cases([values], frequency, weight).with_unit_weights().mass
    mass = np.ones(len(values)) if mass is None else mass
    totals, counts = np.bincount(codes, mass), np.bincount(codes, frequency)
    means = np.bincount(codes, mass * (values - values[0])) / totals + values[0]
    spreads = np.bincount(codes, mass * (values - means[codes]) ** 2) / totals
    return means, np.sqrt(spreads / np.where(counts > 1, counts - 1, np.nan))
