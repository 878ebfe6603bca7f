"""Drawing other samples like those behind solutions, and refitting them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from interp.errors import SycError
from interp.limits import require_countable
from interp.stats import diagnostics, fiml, lapack, wide
from interp.stats.arrays import Flags, Floats, batches, diagonal, outer, standardised
from interp.stats.association import MEASURES
from interp.stats.factoring import Recipe, Solution, factor, from_components, substantial
from interp.stats.linear import fractional_power
from interp.stats.matching import alignment
from interp.stats.moments import Cases, moments
from interp.stats.retention import random_root
from interp.stats.threads import in_parallel

_FIML_PRECISION, _FIML_WORK = 1e-4, 8
_MOST_PRINTED_COMMUNALITY = 1.5
"""A pattern's squares can add up to more than 1. Far beyond that, they are not standardised loadings."""


class Fitted(NamedTuple):
    """A solution with all that is needed to fit it again."""

    cases: Cases | None
    """Before incomplete cases were dropped, so that analyses of the same cases can share resamples."""
    kept: Flags | None
    """The cases that were not dropped. Without it, matrices are drawn by normal theory."""
    measure: str
    smooth: bool
    matrix: Floats | None
    """None for wide data, whose components are found without it."""
    recipe: Recipe
    solution: Solution
    n: float
    another_sample: int = 0
    """If not 0, the refits stand for that other sample from the same population, of `n` cases."""
    is_fiml: bool = False

    @property
    def is_resampled(self) -> bool:
        return self.cases is not None and self.kept is not None

    @property
    def work(self) -> float:
        """A rough count of the operations in one refit."""
        size, factors = self.solution.unrotated.shape
        fitting = (20 if self.recipe.is_components else 100) * (size**3 + 1000 * size)
        rotating = 3000 * size * factors**2 if self.recipe.rotates else 0
        if self.matrix is None and self.cases:
            return float(size * self.cases.size * (self.cases.size + 100) + rotating)
        measuring = self.cases.size * size * (size + 50) if self.cases and self.is_resampled else 0
        if self.is_resampled and MEASURES[self.measure].is_latent:
            measuring = 30 * measuring + 200_000 * size**2
        return float((fitting + measuring) * (_FIML_WORK if self.is_fiml else 1) + rotating)


def implied_by(loadings: Floats, n: float, is_orthogonal: bool) -> Fitted | None:
    """A fit to the correlations that a table of loadings implies, with its factors taken as uncorrelated."""
    loadings = loadings[:, loadings.any(axis=0)]
    size, factors = loadings.shape
    communalities = (loadings**2).sum(axis=1, keepdims=True)
    if communalities.max() > _MOST_PRINTED_COMMUNALITY or factors > diagnostics.most_factors(size) or n <= size:
        return None
    bounded = loadings * np.sqrt(0.95 / np.maximum(communalities, 0.95))
    matrix = np.where(np.eye(size), 1, bounded @ bounded.T)
    recipe = Recipe("ULS", "VARIMAX" if is_orthogonal else "OBLIMIN")
    return Fitted(None, None, "PEARSON", False, matrix, recipe, factor(matrix[None], factors, recipe).at(0), n)


class Refits(NamedTuple):
    loadings: Floats
    """Permuted and reflected to the full-sample solution."""
    phi: Floats
    solved: Flags
    heywood: Flags


def case_sets(fits: Sequence[Fitted]) -> list[int]:
    """A number for each solution's sample. It is shared where some variable has the same value in every case."""
    checksums = [_checksums(fit) for fit in fits]
    for own in checksums:
        for other in checksums:
            if own & other:
                own |= other
                other |= own
    return [min(own) for own in checksums]


def _checksums(fit: Fitted) -> set[int]:
    if fit.cases is None:
        assert fit.matrix is not None, "wide data are cases"
        # Whatever the order of the variables.
        return {zlib.crc32(np.sort(standardised(fit.matrix).round(9), axis=None).data, fit.another_sample)}
    start = fit.another_sample if fit.cases.frequency is None else _checksum(fit.cases.frequency, fit.another_sample)
    return {_checksum(values, start) ^ int(fit.cases.total) for values in fit.cases.variables}


def _checksum(values: Floats, start: int) -> int:
    return zlib.crc32(np.ascontiguousarray(values).data, start)


def refits(fits: Sequence[Fitted], count: int, seed: int, structure: bool) -> Iterator[list[Refits]]:
    """Batches of resamples, each with the refits of every solution."""
    for fit in fits:
        require_countable(fit.cases.total if fit.cases else fit.n)  # Incomplete cases are drawn too.
    sets = case_sets(fits)

    def refit_all(batch: range) -> list[Refits]:
        return [
            _refits(fit, len(batch), np.random.default_rng([seed, key, batch.start]), structure)
            for fit, key in zip(fits, sets, strict=True)
        ]

    return in_parallel(refit_all, batches(count, max(map(_cells_of_a_refit, fits)) * max(len(fits) // 8, 1)))


def _cells_of_a_refit(fit: Fitted) -> int:
    drawn = fit.cases.size // 4 if fit.cases and fit.is_resampled else 0
    return max(2 * (fit.solution.unrotated if fit.matrix is None else fit.matrix).size, drawn)


def _refits(fit: Fitted, count: int, random: np.random.Generator, structure: bool) -> Refits:
    if fit.matrix is None:
        refit, solved = _of_wide_data(fit, _resamples(fit, count, random))
    else:
        refit, solved = _of_matrices(fit, fit.matrix, *_matrices(fit, fit.matrix, count, random))
    solved &= refit.converged & refit.rotated
    new, old = (each.structure if structure else each.pattern for each in (refit, fit.solution))
    heywood = np.zeros_like(solved) if fit.recipe.is_components else solved & refit.heywood.any(axis=1)
    order = alignment(new, old)
    return Refits(new @ order, order.mT @ refit.phi @ order, solved, heywood)


def _resamples(fit: Fitted, count: int, random: np.random.Generator) -> Cases:
    """With a row of frequencies for each."""
    assert fit.cases is not None and fit.kept is not None, "only cases are resampled"
    usable = fit.cases.only(fit.kept).total if fit.another_sample else 0
    size = round(fit.n * fit.cases.total / usable) if usable else int(fit.cases.total)
    frequencies = _frequencies(fit.cases, size, count, random)
    return fit.cases._replace(frequency=frequencies).only(fit.kept).with_unit_weights()


def _each_of(resamples: Cases) -> Iterator[Cases]:
    assert resamples.frequency is not None, "they are drawn as frequencies"
    return (resamples._replace(frequency=frequency).only(frequency > 0) for frequency in resamples.frequency)


def _matrices(fit: Fitted, matrix: Floats, count: int, random: np.random.Generator) -> tuple[Floats, Flags]:
    """The matrices of so many resamples, and which of them are defined."""
    if not fit.is_resampled:
        return _by_normal_theory(fit, matrix, count, random), np.ones(count, bool)
    cases = _resamples(fit, count, random)
    if fit.is_fiml:
        matrices = np.array([_by_fiml(fit, matrix, each) for each in _each_of(cases)])
        return matrices, np.asarray(np.isfinite(matrices).all(axis=(1, 2)))
    found = moments(cases)
    matrices = MEASURES[fit.measure].matrix(cases, found)
    return matrices, np.asarray(np.isfinite(matrices + found.correlation).all(axis=(1, 2)))


def _by_fiml(fit: Fitted, matrix: Floats, resample: Cases) -> Floats:
    """All NaN where it fails."""
    start = fiml.Normal(np.zeros(len(matrix)), standardised(matrix))
    try:
        cases = fiml.Incomplete(resample)
        if fit.recipe.is_likelihood:
            search = fit.recipe.search(fit.solution.uniqueness)
            found = fiml.factored(cases, start, fit.solution.unrotated.shape[1], search, _FIML_PRECISION)
        else:
            found = fiml.saturated(cases, _FIML_PRECISION)
    except (SycError, np.linalg.LinAlgError):
        return np.full(matrix.shape, np.nan)
    covariance = cases.in_own_units(found.expected).covariance
    return covariance if MEASURES[fit.measure].kind == "COVARIANCE" else standardised(covariance)


def _by_normal_theory(fit: Fitted, matrix: Floats, count: int, random: np.random.Generator) -> Floats:
    # The symmetric root, with the variables in an order of their own, gives the same matrix the same draws.
    correlation = standardised(matrix)
    order = np.argsort(correlation.sum(axis=0).round(9), kind="stable")
    root = fractional_power(correlation, 0.5)[:, order] @ random_root(len(order), int(fit.n), count, random)
    drawn: Floats = root @ root.mT / (int(fit.n) - 1)
    if MEASURES[fit.measure].kind == "CORRELATION":
        return standardised(drawn)
    drawn *= outer(np.sqrt(np.diag(matrix)))
    return drawn


def _frequencies(cases: Cases, size: int, count: int, random: np.random.Generator) -> Floats:
    """How often each case is drawn in each resample of a size."""
    if cases.frequency is not None or size != cases.size:
        shares = np.full(cases.size, 1 / cases.size) if cases.frequency is None else cases.frequency / cases.total
        return random.multinomial(size, shares, count).astype(float)
    drawn = random.integers(cases.size, size=(count, cases.size)) + np.arange(count)[:, None] * cases.size
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(count, -1).astype(float)


def _of_wide_data(fit: Fitted, resamples: Cases) -> tuple[Solution, Flags]:
    """The refits, and which of them count. The full sample stands in for the others."""
    count, is_covariance = fit.solution.unrotated.shape[1], MEASURES[fit.measure].kind == "COVARIANCE"

    def components(resample: Cases) -> tuple[Floats, Floats, bool]:
        root, is_solved = fit.solution.unrotated, False
        if resample.size > count and (found := wide.centred(resample)).deviations.all():
            root, is_solved = found.root * found.deviations[:, None] if is_covariance else found.root, True
        return wide.component_loadings(root)[:, :count].copy(), (root**2).sum(axis=1), is_solved

    loadings, variances, solved = map(np.array, zip(*map(components, _each_of(resamples)), strict=True))
    refit = from_components(loadings, variances, fit.recipe, near=fit.solution)
    return refit, solved & substantial(loadings, np.sqrt(variances)).all(axis=1)


def _of_matrices(fit: Fitted, matrix: Floats, matrices: Floats, solved: Flags) -> tuple[Solution, Flags]:
    """The refits, and which of them count. The full sample's matrix stands in for the others."""
    matrices[~solved] = matrix
    count = fit.solution.unrotated.shape[1]
    if not _plainly_definite(matrices):
        values = lapack.eigvalsh(standardised(matrices))
        rank_needed = count if fit.recipe.is_components else values.shape[1]
        improper = diagnostics.is_indefinite(values) | (diagnostics.rank(values) < rank_needed)
        if fit.smooth:
            matrices[improper] = diagnostics.smoothed(matrices[improper])
        else:
            matrices[improper] = matrix
            solved &= ~improper
    refit = factor(matrices, count, fit.recipe, near=fit.solution)
    return refit, solved & substantial(refit.unrotated, np.sqrt(diagonal(matrices))).all(axis=1)


def _plainly_definite(matrices: Floats) -> bool:
    """A quick test that spares most batches their eigenvalues."""
    try:
        lapack.cholesky(matrices * (1 - 1e-6 * np.eye(matrices.shape[1])))
    except np.linalg.LinAlgError:
        return False
    return True
