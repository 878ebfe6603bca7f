"""Student's and Welch's tests of a mean, or of the difference between two."""

from __future__ import annotations

import math
from typing import NamedTuple

from interp.stats.descriptive import Description


class TTest(NamedTuple):
    difference: float
    error: float
    df: float
    unit: float
    """The standard deviation in which Cohen's d is counted."""
    origin: float = 0
    """The value with which one mean is compared. The limits are for that mean."""

    @property
    def t(self) -> float:
        return self.difference / self.error

    @property
    def p(self) -> float:
        from scipy.special import stdtr

        return float(2 * stdtr(self.df, -abs(self.t)))

    def limits(self, confidence: float) -> tuple[float, float]:
        from scipy.special import stdtrit

        reach = float(stdtrit(self.df, (1 + confidence) / 2)) * self.error
        return self.origin + self.difference - reach, self.origin + self.difference + reach

    @property
    def d(self) -> float:
        return self.difference / self.unit


def one_sample(sample: Description, value: float) -> TTest:
    return TTest(sample.mean - value, sample.sem, sample.n - 1, sample.sd, value)


def separate(first: Description, second: Description) -> TTest:
    """Welch's, with Satterthwaite's df. Its d is in units of the root of the mean of the two variances."""
    error = math.hypot(first.sem, second.sem)
    df = 1 / sum((each.sem / error) ** 4 / (each.n - 1) for each in (first, second))
    return TTest(first.mean - second.mean, error, df, math.hypot(first.sd, second.sd) / math.sqrt(2))


def pooled(first: Description, second: Description) -> TTest:
    df = first.n + second.n - 2
    sd = math.hypot(*(each.sd * math.sqrt((each.n - 1) / df) for each in (first, second)))
    return TTest(first.mean - second.mean, sd * math.sqrt(1 / first.n + 1 / second.n), df, sd)
