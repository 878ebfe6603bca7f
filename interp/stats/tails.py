"""Tail probabilities of distributions."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

_MOST_FOR_THE_SERIES = 20_000


def _suits_mpmath(statistic: float, df: float) -> bool:
    """scipy.special takes as long to load as a small analysis, and mpmath a tenth of that.

    Within these bounds mpmath agrees with scipy to 11 digits and takes at most 0.02 s. Beyond, it may not converge.
    """
    return df <= 2000 or (df <= 100_000 and statistic <= df + 10 * math.sqrt(2 * df))


@lru_cache(maxsize=8)
def chi_square_tail(statistic: float, df: float) -> float:
    """The probability of a larger value. The degrees of freedom need not be whole."""
    if df <= 0 or math.isnan(df) or math.isnan(statistic):
        return math.nan
    if statistic <= 0:
        return 1.0
    if not _suits_mpmath(statistic, df):
        from scipy.special import chdtrc

        return float(chdtrc(df, statistic))
    from mpmath import gammainc

    return float(gammainc(df / 2, statistic / 2, math.inf, regularized=True))


def noncentrality(statistic: float, df: float, below: float) -> float:
    """That at which a chi-square falls below the statistic with some probability, or 0 if even a central one does not.

    The noncentral distribution is a Poisson mixture of central ones, whose df rise by twos. As above, scipy is loaded
    only where the job is large: every fit by maximum likelihood comes here.
    """
    central = 1 - chi_square_tail(statistic, df)
    if not central > below:
        return 0.0
    if not _suits_mpmath(statistic, df) or statistic - df > _MOST_FOR_THE_SERIES:
        from scipy.special import chndtrinc

        return float(chndtrinc(statistic, df, below))
    half, low, high = statistic / 2, 0.0, max(statistic - df, 0) + 10 * math.sqrt(statistic) + 30
    terms = np.arange(1, int(high / 2 + 10 * math.sqrt(high)))
    first = df / 2 * math.log(half) - half - math.lgamma(df / 2 + 1)
    drops = np.exp(first + np.append(0, np.log(half / (df / 2 + terms[:-1])).cumsum()))
    centrals, log_factorials = central - drops.cumsum(), np.log(terms).cumsum()
    for _ in range(50):
        mean = (low + high) / 4
        mixed = math.exp(-mean) * central + np.exp(terms * math.log(mean) - mean - log_factorials) @ centrals
        low, high = (2 * mean, high) if mixed > below else (low, 2 * mean)
    return low
