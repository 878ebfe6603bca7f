"""What sampling error does to congruence: the value to expect, a test, and an interval. See docs/matching.md.

Error lengthens the distance between two columns, so sample congruence is too low and resampling lowers it again.
Percentiles of the resamples therefore miss, and the interval comes from inverting a test instead.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from interp.stats.arrays import Floats
from interp.stats.matching import unit_columns

Verdict = Literal["alike", "different", "unclear"]

_TAIL = 0.025
_NO_DISTANCE = 1e-9
"""A squared distance that the precision of refits cannot tell from none."""
_MULTIPLES = (1.5, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 100)
_MOST_DRAWS_FOR_PLANNING = 2000


class Errors(NamedTuple):
    """The error e in the difference between two columns of length 1. A row is a resample, and a column a pair."""

    along: Floats
    """The product of e with the observed difference."""
    squared: Floats
    """The squared length of e."""


def errors_of(first: Floats, second: Floats, first_refits: Floats, second_refits: Floats) -> Errors:
    """All are paired and oriented, column by column."""
    observed = unit_columns(first) - unit_columns(second)
    errors = np.nan_to_num(unit_columns(first_refits)) - np.nan_to_num(unit_columns(second_refits)) - observed
    return Errors((errors * observed).sum(axis=-2), (errors * errors).sum(axis=-2))


class Estimate(NamedTuple):
    """Of one pair's congruence, or of the mean over several pairs."""

    observed: float
    along: Floats
    squared: Floats
    pairs: int = 1

    @property
    def _distance(self) -> float:
        """Squared."""
        return 2 * self.pairs * max(1 - self.observed, 0)

    def _congruence_at(self, squared_distance: float) -> float:
        return max(1 - squared_distance / (2 * self.pairs), 0)

    @property
    def expected(self) -> float:
        """What samples of these sizes reach if the populations' factors are identical."""
        return self._congruence_at(float(self.squared.mean()))

    @property
    def p_same(self) -> float:
        return float((1 + (self.squared >= self._distance - _NO_DISTANCE).sum()) / (1 + len(self.squared)))

    @property
    def _slopes(self) -> Floats:
        """Each error's part in the direction of the observed difference, about their mean."""
        if self._distance < _NO_DISTANCE:
            return np.zeros_like(self.along)
        slopes: Floats = (self.along - self.along.mean()) / np.sqrt(self._distance)
        return slopes

    def interval(self) -> tuple[float, float]:
        """The 95% limits for the populations' congruence. They always hold the observed value."""
        nearest, farthest = _distance_limits(self._distance, self._slopes, self.squared)
        lower, upper = self._congruence_at(farthest**2), self._congruence_at(nearest**2)
        return min(lower, self.observed), max(upper, self.observed)

    def verdict(self, margin: float) -> Verdict:
        lower, upper = self.interval()
        if lower >= margin:
            return "alike"
        return "different" if upper < margin else "unclear"

    def multiple_to_settle(self, margin: float) -> float:
        """How many times the cases would give a verdict, if the populations are as they seem. NaN if 100 would not."""
        slopes, squared = self._slopes[:_MOST_DRAWS_FOR_PLANNING], self.squared[:_MOST_DRAWS_FOR_PLANNING]
        apart = max(self._distance - float(squared.mean()), 0)
        for multiple in _MULTIPLES:
            distance = apart + float(squared.mean()) / multiple
            along = slopes * np.sqrt(distance / multiple)
            larger = Estimate(self._congruence_at(distance), along, squared / multiple, self.pairs)
            if larger.verdict(margin) != "unclear":
                return multiple
        return np.nan


def estimates(observed: Floats, errors: Errors) -> list[Estimate]:
    """One for each pair, and last one for their mean."""
    each = [
        Estimate(float(value), *columns)
        for value, *columns in zip(observed, errors.along.T, errors.squared.T, strict=True)
    ]
    return [
        *each,
        Estimate(float(observed.mean()), errors.along.sum(axis=1), errors.squared.sum(axis=1), len(observed)),
    ]


def _distance_limits(observed: float, slopes: Floats, squared: Floats) -> tuple[float, float]:
    """The least distances t between the populations at which 2.5% and 97.5% of samples would lie as far apart.

    A resample would give the squared distance t² + 2t·slope + squared, which falls short between two roots in t.
    """
    room = slopes**2 + observed - squared
    falls_short = room > 0
    reach = np.sqrt(room[falls_short])
    starts, ends = np.sort(-slopes[falls_short] - reach), np.sort(-slopes[falls_short] + reach)
    distances = np.concatenate([[0], ends[ends > 0]])
    short = np.searchsorted(starts, distances, "left") - np.searchsorted(ends, distances, "right")
    share = 1 - short / len(slopes)
    return float(distances[np.argmax(share >= _TAIL)]), float(distances[np.argmax(share >= 1 - _TAIL)])
