"""Whether a matrix can be factored, how suitable it is, and how well a solution fits it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, diagonal, outer, standardised
from interp.stats.linear import eigen
from interp.stats.tails import chi_square_tail

_ZERO = 1e-11
"""An eigenvalue of a correlation matrix below this share of the largest is rounding error."""
_SMOOTHED_EIGENVALUE = 1e-4


class ChiSquare(NamedTuple):
    statistic: float
    df: float

    @property
    def p(self) -> float:
        return chi_square_tail(self.statistic, self.df)


def is_indefinite(eigenvalues: Floats) -> Flags:
    found: Flags = eigenvalues.min(axis=-1) < -_ZERO * eigenvalues.max(axis=-1)
    return found


def rank(eigenvalues: Floats) -> Floats:
    count: Floats = (eigenvalues > _ZERO * eigenvalues.max(axis=-1, keepdims=True)).sum(axis=-1)
    return count


def involved(correlation: Floats, dimensions: int, least: float) -> list[int]:
    """The variables that have at least so much weight in the last eigenvectors."""
    weights = np.linalg.norm(eigen(correlation)[1][:, -dimensions:], axis=1)
    return [int(place) for place in np.flatnonzero(weights > least * weights.max())]


def smoothed(matrices: Floats) -> Floats:
    """Positive definite matrices with the same diagonals, by raising the lowest eigenvalues of the correlations."""
    values, vectors = eigen(standardised(matrices))
    raised = (vectors * np.maximum(values, _SMOOTHED_EIGENVALUE)[..., None, :]) @ vectors.mT
    rescaled: Floats = standardised(raised) * outer(np.sqrt(diagonal(matrices)))
    return rescaled


def unsmoothed_rank(eigenvalues: Floats) -> int:
    """How many eigenvalues of a smoothed correlation matrix were not raised."""
    return int((eigenvalues > 2 * _SMOOTHED_EIGENVALUE).sum())


def degrees_of_freedom(variables: int, factors: int) -> int:
    return ((variables - factors) ** 2 - variables - factors) // 2


def most_factors(variables: int) -> int:
    """Ledermann's bound."""
    return max((count for count in range(variables) if degrees_of_freedom(variables, count) >= 0), default=0)


def sphericity(correlation: Floats, cases: float) -> ChiSquare:
    """Bartlett's test, given N - 1 as `cases`. SYSTAT's own line gives it N."""
    size = len(correlation)
    statistic = -(cases - (2 * size + 5) / 6) * lapack.slogdet(correlation)[1]
    return ChiSquare(max(float(statistic), 0.0), size * (size - 1) / 2)


class Adequacy(NamedTuple):
    overall: float
    anti_image: Floats
    """The negated partial correlations, with each variable's own measure on the diagonal."""


def sampling_adequacy(correlation: Floats) -> Adequacy:
    """The Kaiser-Meyer-Olkin measure."""
    anti_image = standardised(lapack.inv(correlation))
    off_diagonal = 1 - np.eye(len(correlation))
    plain, partial = ((matrix**2 * off_diagonal).sum(axis=1) for matrix in (correlation, anti_image))
    np.fill_diagonal(anti_image, plain / (plain + partial))
    return Adequacy(float(plain.sum() / (plain.sum() + partial.sum())), anti_image)


def root_mean_square_residual(residuals: Floats) -> float:
    return float(np.sqrt(np.mean(residuals[np.tril_indices(len(residuals), -1)] ** 2)))
