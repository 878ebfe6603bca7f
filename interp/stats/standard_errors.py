"""Normal-theory standard errors of rotated loadings and factor correlations, by the delta method.

Sampling error is held as a stack of independent errors of one standard deviation each. Each is carried through the
extraction and then through the rotation, and the variance of a figure is the sum of the squares of what they do to it.
So one route serves every rotation, with Kaiser's normalisation or without.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from interp.errors import SycError
from interp.limits import require_memory
from interp.stats import fiml, lapack
from interp.stats.arrays import Floats, batches, diagonal, outer, standardised
from interp.stats.extraction import METHODS, Search
from interp.stats.factoring import Recipe, Solution, rotate_near
from interp.stats.linear import eigen, fractional_power, graded_eigen
from interp.stats.matching import alignment
from interp.stats.threads import in_parallel

_STEP = 1e-4


class Errors(NamedTuple):
    pattern: Floats
    phi: Floats


def of_complete_cases(matrix: Floats, n: float, is_covariance: bool, recipe: Recipe, solution: Solution) -> Errors:
    """Common factors are taken to be the true model, so their errors are those of the fitted matrix."""
    loadings, method = solution.unrotated, METHODS[recipe.method]
    require_memory(6 * loadings.size**2 + 8 * len(matrix) ** 3, "Standard errors")
    if method.weights:
        matrix = np.where(np.eye(len(matrix)), matrix, loadings @ loadings.T)
        carry = _CommonFactors(matrix, method.weights, solution).errors
    elif method.is_components:
        carry = _Components(matrix, solution).errors
    else:
        carry = _Refitted(matrix, recipe, solution).errors
    deviations = np.sqrt(np.diag(matrix))[:, None]
    root = deviations * fractional_power(standardised(matrix), 0.5) / (n - 1) ** 0.25

    def products(first: int) -> Floats:
        errors = _sampling_errors(root, first)
        if not is_covariance:
            errors -= matrix * (diagonal(errors)[:, :, None] + diagonal(errors)[:, None, :]) / 2
        carried = (carry(errors) / deviations).reshape(len(errors), -1)
        return carried.T @ carried

    covariance = np.zeros((loadings.size, loadings.size))
    for part in in_parallel(products, range(len(matrix))):
        covariance += part
    return _rotated(_independent(covariance).reshape(-1, *loadings.shape) * deviations, matrix, recipe, solution)


def of_incomplete_cases(
    cases: fiml.Incomplete, matrix: Floats, is_covariance: bool, recipe: Recipe, solution: Solution
) -> Errors:
    """From the expected information of the values that are present."""
    require_memory(8 * solution.unrotated.size**2, "Standard errors")
    deviations = np.sqrt(np.diag(matrix))[:, None]
    loadings, uniqueness = solution.unrotated / deviations, solution.uniqueness
    free = np.concatenate([np.ones(loadings.size, bool), ~solution.heywood])
    values, vectors = eigen(fiml.information(cases, loadings, uniqueness)[np.ix_(free, free)])
    # A rotation changes no covariance, so that many directions hold no information.
    known = len(values) - loadings.shape[1] * (loadings.shape[1] - 1) // 2
    _require_identified(values[:known])
    errors = np.zeros((known, len(free)))
    errors[:, free] = (vectors[:, :known] / np.sqrt(values[:known])).T
    of_loadings, of_uniqueness = errors[:, : loadings.size].reshape(-1, *loadings.shape), errors[:, loadings.size :]
    oriented = _in_principal_position(of_loadings, loadings, 1 / uniqueness, -of_uniqueness / uniqueness**2)
    if not is_covariance:
        of_variances = 2 * (of_loadings * loadings).sum(axis=2) + of_uniqueness
        oriented -= loadings * of_variances[..., None] / 2
    return _rotated(oriented * deviations, matrix, recipe, solution)


def _sampling_errors(root: Floats, first: int) -> Floats:
    """Those of a Wishart matrix that come from one independent variable, with itself and with each later one."""
    halves = root[:, first, None] * root.T[first:, None, :]
    halves[0] /= np.sqrt(2)
    errors: Floats = halves + halves.mT
    return errors


def _independent(covariance: Floats) -> Floats:
    """A row for each of as many independent errors as it takes to give this covariance."""
    values, vectors = eigen(covariance)
    kept = values > 1e-14 * values[0]
    errors: Floats = (vectors[:, kept] * np.sqrt(values[kept])).T
    return errors


def _require_identified(eigenvalues: Floats) -> None:
    if eigenvalues.min() <= 1e-10 * eigenvalues.max():
        hint = "A factor with only two variables of its own does this. Use fewer factors."
        raise SycError("There are no standard errors, since other loadings would fit exactly as well.", hint=hint)


def _in_principal_position(errors: Floats, loadings: Floats, weights: Floats, of_weights: Floats) -> Floats:
    """Unrotated loadings A keep A'WA diagonal. This adds to each error the small rotation that sees to it."""
    weighted = loadings * weights[:, None]
    crossed = weighted.T @ errors
    crossed = crossed + crossed.mT + (loadings.T * of_weights[:, None, :]) @ loadings
    roots = (weighted * loadings).sum(axis=0)
    gaps = roots - roots[:, None]
    turned: Floats = errors + loadings @ (crossed / np.where(np.abs(gaps) > 1e-8 * roots.max(), gaps, np.inf))
    return turned


class _CommonFactors:
    """Near a true model, each method is least squares with a weight for each variable. A bound uniqueness stays put."""

    def __init__(self, matrix: Floats, weights_for: Callable[[Floats, Floats], Floats], solution: Solution) -> None:
        self._loadings, self._is_free = solution.unrotated, ~solution.heywood
        self._weights_for = weights_for
        self._variances = np.diag(matrix)
        self._unique = solution.uniqueness * self._variances
        self._weights = self._weights_for(self._variances, self._unique)
        weighted = self._loadings * self._weights[:, None]
        self._scoring = weighted @ lapack.inv(self._loadings.T @ weighted)
        self._residual = np.diag(self._weights) - self._scoring @ weighted.T
        squares = (self._residual**2)[np.ix_(self._is_free, self._is_free)]
        scale = outer(self._weights[self._is_free])
        _require_identified(np.append(lapack.eigvalsh(squares / scale), 1))
        self._to_unique = lapack.inv(squares / scale) / scale

    def errors(self, of_matrix: Floats) -> Floats:
        left_over = (of_matrix @ self._residual * self._residual).sum(axis=1)
        of_unique = np.zeros_like(left_over)
        of_unique[:, self._is_free] = left_over[:, self._is_free] @ self._to_unique
        pulled = of_matrix @ self._scoring - of_unique[..., None] * self._scoring
        errors = pulled - self._loadings @ (self._scoring.T @ pulled) / 2
        moved = self._weights_for(self._variances + _STEP * diagonal(of_matrix), self._unique + _STEP * of_unique)
        return _in_principal_position(errors, self._loadings, self._weights, (moved - self._weights) / _STEP)


class _Components:
    """By the perturbation of eigenvectors (Girshick 1939)."""

    def __init__(self, matrix: Floats, solution: Solution) -> None:
        self._loadings, count = solution.unrotated, solution.unrotated.shape[1]
        values, self._vectors = graded_eigen(matrix)
        roots = np.sqrt(values[:count])
        self._vectors[:, :count] = self._loadings / roots
        self._rates = np.vstack([1 / (roots + roots[:, None]), roots / (values[:count] - values[count:, None])])

    def errors(self, of_matrix: Floats) -> Floats:
        size, count = self._loadings.shape
        errors = self._vectors @ (self._vectors.T @ (of_matrix @ self._vectors[:, :count]) * self._rates)
        return _in_principal_position(errors, self._loadings, np.ones(size), np.zeros((1, size)))


class _Refitted:
    """For a method that takes no iterations, and has no formula here."""

    def __init__(self, matrix: Floats, recipe: Recipe, solution: Solution) -> None:
        self._matrix, self._extract, self._loadings = matrix, METHODS[recipe.method].extract, solution.unrotated

    def errors(self, of_matrix: Floats) -> Floats:
        search = Search(None, None, True, 0, None)
        moved = self._extract(self._matrix + _STEP * of_matrix, self._loadings.shape[1], search).loadings
        signs = np.sign((moved * self._loadings).sum(axis=1, keepdims=True))
        errors: Floats = (moved * signs - self._loadings) / _STEP
        return errors


def _rotated(errors: Floats, matrix: Floats, recipe: Recipe, solution: Solution) -> Errors:
    if not recipe.rotates or solution.unrotated.shape[1] == 1:
        return Errors(np.sqrt((errors**2).sum(axis=0)), np.zeros_like(solution.phi))
    pattern, phi = (np.sqrt(sum(each)) for each in zip(*_squares(errors, matrix, recipe, solution), strict=True))
    return Errors(pattern, phi if recipe.is_oblique else np.zeros_like(phi))


def _squares(errors: Floats, matrix: Floats, recipe: Recipe, solution: Solution) -> Iterator[Errors]:
    """By rotating again after a small step along each error, and first after none."""
    steps = _STEP / np.abs(errors / np.sqrt(np.diag(matrix))[:, None]).max(axis=(1, 2), keepdims=True).clip(1e-12)
    for batch in batches(len(errors), solution.unrotated.size, 1 << 20):
        moved = solution.unrotated + np.concatenate([errors[:1] * 0, steps[batch] * errors[batch]])
        patterns, phis, converged = rotate_near(
            moved, np.broadcast_to(matrix, (len(moved), *matrix.shape)), recipe, solution
        )
        if not converged.all():
            hint = "Try BOOT, or another rotation."
            raise SycError("There are no standard errors, since the rotation is not stable.", hint=hint)
        order = np.abs(alignment(patterns[0], solution.pattern))
        of_pattern, of_phi = ((each[1:] - each[0]) / steps[batch] for each in (patterns, phis))
        yield Errors((of_pattern**2).sum(axis=0) @ order, order.T @ (of_phi**2).sum(axis=0) @ order)
