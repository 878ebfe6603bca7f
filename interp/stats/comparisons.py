"""Tests that go with a linear model: of several dependent variables, of pairs of means, and of equal spread."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Floats, Indices, outer
from interp.stats.descriptive import Description
from interp.stats.linear_model import FTest, Products

_MOST_TAILS = 150
_CONFIDENCE = 0.95


class Multivariate(NamedTuple):
    value: float
    f: float
    df: float
    error_df: float

    @property
    def p(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(self.df, self.error_df, self.f))


def multivariate(hypothesis: Products, error: Products) -> dict[str, Multivariate]:
    """With the usual approximations by F: Rao's for Wilks's lambda, and Pillai's for the two traces."""
    scale = outer(np.sqrt(np.diag(error.matrix)))
    roots = lapack.eigvals(lapack.solve(error.matrix / scale, hypothesis.matrix / scale)).real.clip(0)
    p, q, df = len(roots), hypothesis.df, error.df
    s, m, n = min(p, q), (abs(p - q) - 1) / 2, (df - p - 1) / 2
    t = math.sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) if p * p + q * q > 5 else 1
    of_wilks, of_traces = (df - (p - q + 1) / 2) * t - (p * q - 2) / 2, s * (2 * m + s + 1)
    of_pillai, of_hotelling = s * (2 * n + s + 1), 2 * (s * n + 1)
    logarithm, pillai, hotelling = float(np.log1p(roots).sum()), float((roots / (1 + roots)).sum()), float(roots.sum())
    return {
        "Wilks's lambda": Multivariate(
            math.exp(-logarithm), math.expm1(logarithm / t) * of_wilks / (p * q), p * q, of_wilks
        ),
        "Pillai's trace": Multivariate(
            pillai, of_pillai / of_traces * pillai / max(s - pillai, 1e-300), of_traces, of_pillai
        ),
        "Hotelling-Lawley trace": Multivariate(
            hotelling, of_hotelling * hotelling / (s * of_traces), of_traces, of_hotelling
        ),
    }


Adjustment = Callable[[Floats, int, float], tuple[Floats, float]]
"""From each pair's t, the number of means and the df: each p, and how many standard errors make a 95% interval."""


def unadjusted(t: Floats, means: int, df: float, tests: float = 1) -> tuple[Floats, float]:
    from scipy.special import stdtr, stdtrit

    return np.minimum(2 * tests * stdtr(df, -np.abs(t)), 1), float(-stdtrit(df, (1 - _CONFIDENCE) / 2 / tests))


def _bonferroni(t: Floats, means: int, df: float) -> tuple[Floats, float]:
    return unadjusted(t, means, df, math.comb(means, 2))


def _scheffe(t: Floats, means: int, df: float) -> tuple[Floats, float]:
    from scipy.special import fdtrc, fdtri

    return fdtrc(means - 1, df, t**2 / (means - 1)), math.sqrt((means - 1) * fdtri(means - 1, df, _CONFIDENCE))


def _tukey(t: Floats, means: int, df: float) -> tuple[Floats, float]:
    """Each tail is a double integral, so of many pairs most are read off a curve through the rest."""
    from scipy.interpolate import PchipInterpolator
    from scipy.stats import studentized_range

    law, ranges = studentized_range(means, df), np.abs(t) * math.sqrt(2)
    if len(ranges) <= _MOST_TAILS:
        return law.sf(ranges), float(law.ppf(_CONFIDENCE)) / math.sqrt(2)
    stops = np.expm1(np.linspace(0, math.log1p(ranges.max() + 1), _MOST_TAILS))
    curve = PchipInterpolator(stops, np.log(law.sf(stops).clip(1e-16)))
    return np.exp(curve(ranges)), float(law.ppf(_CONFIDENCE)) / math.sqrt(2)


ADJUSTMENTS: Mapping[str, tuple[str, Adjustment]] = {
    "TUKEY": ("Tukey-Kramer", _tukey),
    "BONF": ("Bonferroni", _bonferroni),
    "SCHEFFE": ("Scheffé", _scheffe),
    "LSD": ("not adjusted", unadjusted),
}


def levene(residuals: Floats, frequency: Floats | None, members: Sequence[Indices], centre: str) -> FTest:
    """The one-way analysis of the distances from each cell's `mean` or `median`."""
    cells = []
    for places in members:
        values, counts = residuals[places], None if frequency is None else frequency[places]
        distances = Description(np.abs(values - getattr(Description(values, counts), centre)), counts)
        cells.append([distances.n, distances.mean, np.nan_to_num(distances.variance) * (distances.n - 1)])
    sizes, means, within = np.transpose(cells)
    between = sizes @ (means - np.average(means, weights=sizes)) ** 2
    return FTest(between, len(cells) - 1, within.sum() or np.float64("nan"), sizes.sum() - len(cells))


def polynomial_contrasts(levels: int, order: int) -> Floats:
    """Orthonormal, for evenly spaced levels: a row for each degree from 1."""
    powers = np.polynomial.legendre.legvander(np.linspace(-1, 1, levels), order)
    basis, triangle = lapack.qr(powers)
    rows: Floats = (basis * np.sign(np.diag(triangle))).T[1:]
    return rows
