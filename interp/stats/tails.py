"""Tail probabilities of distributions."""

from __future__ import annotations

import math

# scipy.special takes 0.16 s to load, half as long as a small analysis, and mpmath takes 0.02 s. But mpmath's series
# slow down as df grows. On a grid of statistics they agreed with scipy to 11 digits and took at most 0.02 s up to this
# df. They took 0.15 s at 5,000, and some failed to converge at 20,000.
_MOST_DF_FOR_MPMATH = 2000


def chi_square_tail(statistic: float, df: float) -> float:
    """The probability of a larger value. The degrees of freedom need not be whole."""
    if df <= 0 or math.isnan(df) or math.isnan(statistic):
        return math.nan
    if statistic <= 0:
        return 1.0
    if df > _MOST_DF_FOR_MPMATH:
        from scipy.special import chdtrc

        return float(chdtrc(df, statistic))
    from mpmath import gammainc

    return float(gammainc(df / 2, statistic / 2, math.inf, regularized=True))
