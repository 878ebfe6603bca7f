"""Coefficients that turn standardised or centred variables into factor scores."""

from __future__ import annotations

import numpy as np

from interp.stats.arrays import Floats, batches, diagonal, standardised
from interp.stats.factoring import Solution
from interp.stats.moments import Cases


def component_coefficients(solution: Solution) -> Floats:
    """Exact scores. They need no inverse of the matrix, so they exist where it is singular."""
    unrotated = solution.unrotated
    coefficients: Floats = unrotated / (unrotated**2).sum(axis=0) @ solution.axes
    return coefficients


def regression_coefficients(solution: Solution, matrix: Floats) -> Floats:
    """Thurstone's."""
    deviations = np.sqrt(diagonal(matrix))[:, None]
    coefficients: Floats = np.linalg.solve(standardised(matrix), solution.structure / deviations) / deviations
    return coefficients


def bartlett_coefficients(solution: Solution, matrix: Floats) -> Floats:
    weighted = solution.pattern / (solution.uniqueness * diagonal(matrix))[:, None]
    return np.linalg.solve(solution.pattern.T @ weighted, weighted.T).T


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
