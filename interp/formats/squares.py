"""What a square of numbers shows of being correlations or covariances."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from interp.model.matrix import Floats, Kind


def _decimals(values: Floats) -> int | None:
    """To how many they were printed, if that is from 2 to 6."""
    for count in range(2, 7):
        if np.allclose(values.round(count), values, rtol=1e-12, atol=0, equal_nan=True):
            return count
    return None


def completed(values: Floats) -> Floats:
    """With each half's gaps filled from the other. Some programs print zeros, not blanks, in one half."""
    values = values.copy()
    for half in (values, values.T):
        above = np.triu_indices(len(values), 1)
        if not half[above].any() and not np.isnan(half.T[above]).all():
            half[above] = np.nan
            break
    return np.where(np.isnan(values), values.T, values)


def disagreements(values: Floats) -> NDArray[np.bool_]:
    """The cells that differ from their mirror image by more than rounding explains."""
    decimals, sizes = _decimals(values), np.sqrt(np.abs(np.nan_to_num(np.diag(values), nan=1)))
    tolerance = np.maximum(1e-6 * np.outer(sizes, sizes), 1.001 * 10.0**-decimals if decimals else 0)
    differs: NDArray[np.bool_] = np.abs(values - values.T) > tolerance
    return differs


def has_unit_diagonal(values: Floats) -> bool:
    return not (np.abs(np.diag(values) - 1) > 1e-6).any()


def may_hold_reliabilities(values: Floats) -> bool:
    """Whether the diagonal could as well be the alphas of a table of correlations as variances."""
    diagonal = np.diag(values)
    is_in_range = bool((diagonal >= 0.5).all()) and not (np.abs(values) > 1).any()
    return is_in_range and not has_unit_diagonal(values) and _decimals(values) in (2, 3)


def kind_of(values: Floats, names_agree: bool) -> Kind:
    """`names_agree` tells whether the rows have the names of the columns."""
    full = completed(values)
    differing = disagreements(full).any()
    if has_unit_diagonal(full):
        is_plain = not differing and not (np.abs(full) > 1).any() and (full % 1 > 0).any()
        return "CORRELATION" if names_agree or is_plain else "RECTANGULAR"
    if may_hold_reliabilities(full):
        return "RECTANGULAR"
    if names_agree:  # If its halves differ, an analysis will say where.
        return "COVARIANCE"
    is_bounded = (np.diag(full) > 0).all() and (full**2 <= np.outer(np.diag(full), np.diag(full))).all()
    return "COVARIANCE" if len(full) > 2 and not differing and is_bounded and (full % 1 > 0).any() else "RECTANGULAR"
