"""Drawing other samples like those behind solutions, and refitting them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from interp.errors import SycError
from interp.limits import require_countable
from interp.stats import diagnostics, fiml
from interp.stats.arrays import Flags, Floats, batches, diagonal, in_parallel, outer, standardised
from interp.stats.association import MEASURES
from interp.stats.factoring import Recipe, Solution, factor, substantial
from interp.stats.linear import fractional_power
from interp.stats.matching import alignment
from interp.stats.moments import Cases, moments
from interp.stats.retention import random_root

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
    matrix: Floats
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
            _refit(fit, *_matrices(fit, len(batch), np.random.default_rng([seed, key, batch.start])), structure)
            for fit, key in zip(fits, sets, strict=True)
        ]

    cells = max(max(fit.matrix.size * 2, fit.cases.size // 4 if fit.cases and fit.is_resampled else 0) for fit in fits)
    return in_parallel(refit_all, batches(count, cells * max(len(fits) // 8, 1)))


def _matrices(fit: Fitted, count: int, random: np.random.Generator) -> tuple[Floats, Flags]:
    """The matrices of so many resamples, and which of them are defined."""
    if fit.cases is None or fit.kept is None:
        return _by_normal_theory(fit, count, random), np.ones(count, bool)
    usable = fit.cases.only(fit.kept).total if fit.another_sample else 0
    size = round(fit.n * fit.cases.total / usable) if usable else int(fit.cases.total)
    frequencies = _frequencies(fit.cases, size, count, random)
    cases = fit.cases._replace(frequency=frequencies).only(fit.kept).with_unit_weights()
    if fit.is_fiml:
        return _by_fiml(fit, cases)
    found = moments(cases)
    matrices = MEASURES[fit.measure].matrix(cases, found)
    return matrices, np.asarray(np.isfinite(matrices + found.correlation).all(axis=(1, 2)))


def _by_fiml(fit: Fitted, resamples: Cases) -> tuple[Floats, Flags]:
    assert resamples.frequency is not None, "they are drawn as frequencies"
    matrices = np.full((len(resamples.frequency), *fit.matrix.shape), np.nan)
    start = fiml.Normal(np.zeros(len(fit.matrix)), standardised(fit.matrix))
    search = fit.recipe.search(fit.solution.uniqueness)
    for matrix, frequency in zip(matrices, resamples.frequency, strict=True):
        with suppress(SycError, np.linalg.LinAlgError):
            cases = fiml.Incomplete(resamples._replace(frequency=frequency).only(frequency > 0))
            if fit.recipe.is_likelihood:
                found = fiml.factored(cases, start, fit.solution.unrotated.shape[1], search, _FIML_PRECISION)
            else:
                found = fiml.saturated(cases, _FIML_PRECISION)
            matrix[:] = cases.in_own_units(found.expected).covariance
    is_covariance = MEASURES[fit.measure].kind == "COVARIANCE"
    return matrices if is_covariance else standardised(matrices), np.isfinite(matrices).all(axis=(1, 2))


def _by_normal_theory(fit: Fitted, count: int, random: np.random.Generator) -> Floats:
    # The symmetric root, with the variables in an order of their own, gives the same matrix the same draws.
    correlation = standardised(fit.matrix)
    order = np.argsort(correlation.sum(axis=0).round(9), kind="stable")
    root = fractional_power(correlation, 0.5)[:, order] @ random_root(len(order), int(fit.n), count, random)
    drawn: Floats = root @ root.mT / (int(fit.n) - 1)
    if MEASURES[fit.measure].kind == "CORRELATION":
        return standardised(drawn)
    drawn *= outer(np.sqrt(np.diag(fit.matrix)))
    return drawn


def _frequencies(cases: Cases, size: int, count: int, random: np.random.Generator) -> Floats:
    """How often each case is drawn in each resample of a size."""
    if cases.frequency is not None or size != cases.size:
        shares = np.full(cases.size, 1 / cases.size) if cases.frequency is None else cases.frequency / cases.total
        return random.multinomial(size, shares, count).astype(float)
    drawn = random.integers(cases.size, size=(count, cases.size)) + np.arange(count)[:, None] * cases.size
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(count, -1).astype(float)


def _refit(fit: Fitted, matrices: Floats, solved: Flags, structure: bool) -> Refits:
    matrices[~solved] = fit.matrix
    count = fit.solution.unrotated.shape[1]
    if not _plainly_definite(matrices):
        values = np.linalg.eigvalsh(standardised(matrices))
        rank_needed = count if fit.recipe.is_components else values.shape[1]
        improper = diagnostics.is_indefinite(values) | (diagnostics.rank(values) < rank_needed)
        if fit.smooth:
            matrices[improper] = diagnostics.smoothed(matrices[improper])
        else:
            matrices[improper] = fit.matrix  # A stand-in, whose refit is not counted.
            solved &= ~improper
    refit = factor(matrices, count, fit.recipe, near=fit.solution)
    solved &= refit.converged & refit.rotated & substantial(refit.unrotated, np.sqrt(diagonal(matrices))).all(axis=1)
    new, old = (each.structure if structure else each.pattern for each in (refit, fit.solution))
    heywood = np.zeros_like(solved) if fit.recipe.is_components else solved & refit.heywood.any(axis=1)
    order = alignment(new, old)
    return Refits(new @ order, order.mT @ refit.phi @ order, solved, heywood)


def _plainly_definite(matrices: Floats) -> bool:
    """A quick test that spares most batches their eigenvalues."""
    try:
        np.linalg.cholesky(matrices * (1 - 1e-6 * np.eye(matrices.shape[1])))
    except np.linalg.LinAlgError:
        return False
    return True
