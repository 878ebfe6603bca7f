"""Coefficients that turn standardised or centred variables into factor scores."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Floats, batches, diagonal, standardised
from interp.stats.factoring import Solution
from interp.stats.linear import fractional_power
from interp.stats.moments import Cases

_MOST_ERROR_VARIANCE = 4
"""Against the factor's own variance of 1."""


def component_coefficients(solution: Solution) -> Floats:
    """Exact scores. They need no inverse of the matrix, so they exist where it is singular."""
    unrotated = solution.unrotated
    coefficients: Floats = unrotated / (unrotated**2).sum(axis=0) @ solution.axes
    return coefficients


def regression_coefficients(solution: Solution, matrix: Floats) -> Floats:
    """Thurstone's."""
    deviations = np.sqrt(diagonal(matrix))[:, None]
    coefficients: Floats = lapack.solve(standardised(matrix), solution.structure / deviations) / deviations
    return coefficients


def _by_uniqueness(solution: Solution, matrix: Floats) -> Floats:
    weighted: Floats = solution.pattern / (solution.uniqueness * diagonal(matrix))[:, None]
    return weighted


def bartlett_coefficients(solution: Solution, matrix: Floats) -> Floats:
    weighted = _by_uniqueness(solution, matrix)
    return lapack.solve(solution.pattern.T @ weighted, weighted.T).T


def anderson_rubin_coefficients(solution: Solution, matrix: Floats) -> Floats:
    """Bartlett's, made uncorrelated and of variance 1."""
    weighted = _by_uniqueness(solution, matrix)
    return weighted @ fractional_power(weighted.T @ matrix @ weighted, -0.5)


def ten_berge_coefficients(solution: Solution, matrix: Floats) -> Floats:
    """The best scores that correlate as the factors do (ten Berge, Krijnen, Wansbeek and Shapiro 1999)."""
    root = fractional_power(solution.phi, 0.5)
    uncorrelated = regression_coefficients(solution, matrix) @ lapack.inv(root)
    return uncorrelated @ fractional_power(uncorrelated.T @ matrix @ uncorrelated, -0.5) @ root


COEFFICIENTS: Mapping[str, Callable[[Solution, Floats], Floats]] = {
    "REGRESSION": regression_coefficients,
    "BARTLETT": bartlett_coefficients,
    "ANDERSON": anderson_rubin_coefficients,
    "TENBERGE": ten_berge_coefficients,
}


def determinacy(solution: Solution, matrix: Floats) -> Floats:
    """The correlation of each factor with its regression scores, which no other scores exceed."""
    squared = (regression_coefficients(solution, matrix) * solution.structure).sum(axis=0)
    return np.sqrt(np.where(squared <= 1 + 1e-9, squared, np.nan))


def bartlett_scores_with_gaps(values: Floats, solution: Solution, matrix: Floats) -> Floats:
    """From a row for each case, on the matrix's scale. A case has no score on a factor that it hardly measures."""
    weighted, count = _by_uniqueness(solution, matrix), solution.pattern.shape[1]
    each = (weighted[:, :, None] * solution.pattern[:, None, :]).reshape(len(weighted), -1)
    normal = (~np.isnan(values) @ each).reshape(-1, count, count)
    roots = lapack.eigvalsh(normal)
    is_settled = roots[:, 0] > 1e-10 * roots[:, -1]
    found = np.full((len(values), count), np.nan)
    found[is_settled] = lapack.solve(normal[is_settled], (np.nan_to_num(values[is_settled]) @ weighted)[..., None])[
        ..., 0
    ]
    errors = np.full_like(found, np.inf)
    errors[is_settled] = diagonal(lapack.inv(normal[is_settled]))
    if_complete = np.diag(lapack.inv(solution.pattern.T @ weighted))
    return np.where(errors > np.maximum(_MOST_ERROR_VARIANCE, 4 * if_complete), np.nan, found)


def scores(cases: Cases, centre: Floats, scale: Floats, coefficients: Floats) -> Floats:
    """A row for each column of coefficients. An incomplete case has no scores."""
    result = np.empty((coefficients.shape[1], cases.size))
    weights = (coefficients / scale[:, None]).T
    for batch in batches(cases.size, min(len(centre), 128)):
        rows = slice(batch.start, batch.stop)
        block = cases.block(rows)
        block -= centre[:, None]
        result[:, rows] = np.where(np.isnan(block.sum(axis=0)), np.nan, weights @ block)
    return result
