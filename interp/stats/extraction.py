"""Unrotated loadings from a stack `(n, p, p)` of correlation or covariance matrices."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Floats, diagonal, outer, standardised
from interp.stats.discrepancies import (
    LEAST_UNIQUENESS,
    Extraction,
    GeneralisedLeastSquares,
    LeastSquares,
    MaximumLikelihood,
    Problem,
    Stopping,
    best_minimum,
    minimise,
    newton_step,
    principal_axis_step,
)
from interp.stats.linear import eigen, graded_eigen

REFIT_PRECISION = 1e-5
"""Refits feed percentiles whose Monte Carlo error is about a hundred times this."""
_MOST_PLAIN_STEPS = 100_000


class Search(NamedTuple):
    """What was asked of an iterative method."""

    iterations: int | None
    change: float | None
    one_start: bool
    seed: int
    near: Floats | None
    """For refits: the uniquenesses of the full sample, from which they start."""

    @property
    def is_cut_short(self) -> bool:
        return bool(self.iterations or self.change)


def _by_newton(problem: Callable[[Floats, int], Problem], matrices: Floats, count: int, search: Search) -> Extraction:
    usual = Stopping()
    if search.near is not None:
        start, change = np.tile(search.near, (len(matrices), 1)), REFIT_PRECISION
    elif search.is_cut_short or search.one_start:
        start, change = None, usual.change
    else:
        return best_minimum(problem, matrices, count, np.random.default_rng(search.seed))
    stopping = Stopping(search.iterations or usual.iterations, search.change or change)
    return minimise(problem(matrices, count), newton_step, stopping, start)


def principal_components(matrices: Floats, count: int, search: Search) -> Extraction:
    values, vectors = graded_eigen(matrices)
    loadings = vectors[..., :count] * np.sqrt(np.maximum(values[:, None, :count], 0))
    return without_iteration(loadings, diagonal(matrices))


def image_factors(matrices: Floats, count: int, search: Search) -> Extraction:
    """Kaiser's (1963), of the parts of the variables that the others predict."""
    residual = 1 / np.sqrt(diagonal(lapack.inv(standardised(matrices))))
    values, vectors = eigen(standardised(matrices) / outer(residual))
    sizes = np.maximum(values[:, None, :count] - 1, 0) / np.sqrt(values[:, None, :count])
    return without_iteration(
        (residual * np.sqrt(diagonal(matrices)))[..., None] * vectors[..., :count] * sizes, diagonal(matrices)
    )


def without_iteration(loadings: Floats, variances: Floats) -> Extraction:
    rest = 1 - (loadings**2).sum(axis=2) / variances
    items = len(loadings)
    return Extraction(
        loadings,
        uniqueness=np.maximum(rest, 0),
        converged=np.ones(items, bool),
        iterations=np.zeros(items, np.intp),
        discrepancy=np.zeros(items),
        has_rivals=np.zeros(items, bool),
    )


def principal_axes(matrices: Floats, count: int, search: Search) -> Extraction:
    """Only the textbook iteration stops where other programs stop. Left to run, it ends where least squares does."""
    if not search.is_cut_short:
        return least_squares(matrices, count, search)
    stopping = Stopping(search.iterations or _MOST_PLAIN_STEPS, search.change or Stopping().change)
    return minimise(LeastSquares(matrices, count), principal_axis_step, stopping)


def maximum_likelihood(matrices: Floats, count: int, search: Search) -> Extraction:
    return _by_newton(MaximumLikelihood, matrices, count, search)


def least_squares(matrices: Floats, count: int, search: Search) -> Extraction:
    return _by_newton(LeastSquares, matrices, count, search)


def generalised_least_squares(matrices: Floats, count: int, search: Search) -> Extraction:
    return _by_newton(GeneralisedLeastSquares, matrices, count, search)


def alpha_factors(matrices: Floats, count: int, search: Search) -> Extraction:
    """Kaiser and Caffrey's (1965): principal axes of the variables' common parts, each scaled to variance 1."""
    correlations, (items, size, _) = standardised(matrices), matrices.shape
    change = search.change or (Stopping().change if search.near is None else REFIT_PRECISION / 10)
    uniqueness = 1 / diagonal(lapack.inv(correlations)) if search.near is None else np.tile(search.near, (items, 1))
    found = without_iteration(np.zeros((items, size, count)), diagonal(matrices))
    found.uniqueness[:], active = uniqueness.clip(max=1 - 1e-6), np.arange(items)
    for _ in range(search.iterations or _MOST_PLAIN_STEPS // 10):
        common = np.sqrt(1 - found.uniqueness[active])
        values, vectors = eigen((correlations[active] - np.eye(size)) / outer(common) + np.eye(size))
        loadings = common[..., None] * vectors[..., :count] * np.sqrt(np.maximum(values[:, None, :count], 0))
        communality = (loadings**2).sum(axis=2).clip(1e-6)
        bounded = communality.clip(max=1 - LEAST_UNIQUENESS)
        found.converged[active] = np.abs(bounded - common**2).max(axis=1) < change
        found.loadings[active] = loadings * np.sqrt(bounded / communality * diagonal(matrices)[active])[..., None]
        found.uniqueness[active] = 1 - bounded
        found.iterations[active] += 1
        active = active[~found.converged[active]]
        if not len(active):
            break
    return found


class Method(NamedTuple):
    """A row of `METHODS`."""

    title: str
    extract: Callable[[Floats, int, Search], Extraction]
    alias: str = ""
    is_components: bool = False
    """Components need no inverse of the matrix, have exact scores, and have no uniquenesses to estimate."""
    problem: type[MaximumLikelihood] | None = None
    """The one whose discrepancy gives a chi-square test of fit, if any does."""
    weights: Callable[[Floats, Floats], Floats] | None = None
    """Of a method that iterates to common factors: each variable's weight, from its whole and unique variance."""

    @property
    def is_likelihood(self) -> bool:
        return self.problem is MaximumLikelihood


def _equally(variances: Floats, unique: Floats) -> Floats:
    return np.ones_like(unique)


def _by_uniqueness(variances: Floats, unique: Floats) -> Floats:
    return 1 / unique


def _by_communality(variances: Floats, unique: Floats) -> Floats:
    return 1 / (variances - unique)


METHODS: Mapping[str, Method] = {
    "PCA": Method("Principal components", principal_components, is_components=True),
    "IPA": Method("Iterated principal axis factors", principal_axes, weights=_equally),
    "MLA": Method(
        "Maximum likelihood factors", maximum_likelihood, "ML", problem=MaximumLikelihood, weights=_by_uniqueness
    ),
    "ULS": Method("Unweighted least squares factors", least_squares, "MINRES", weights=_equally),
    "GLS": Method(
        "Generalised least squares factors",
        generalised_least_squares,
        problem=GeneralisedLeastSquares,
        weights=_by_uniqueness,
    ),
    "ALPHA": Method("Alpha factors", alpha_factors, weights=_by_communality),
    "IMAGE": Method("Image factors", image_factors),
}
