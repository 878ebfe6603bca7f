"""Resampling the cases behind solutions, and refitting them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from interp.limits import require_countable
from interp.stats import diagnostics
from interp.stats.arrays import Flags, Floats, batches, in_parallel, standardised
from interp.stats.association import MEASURES
from interp.stats.factoring import Recipe, Solution, factor, substantial
from interp.stats.matching import aligned
from interp.stats.moments import Cases, moments


class Fitted(NamedTuple):
    """A solution with all that is needed to fit it again."""

    cases: Cases
    """Before incomplete cases were dropped, so that analyses of the same cases can share resamples."""
    kept: Flags
    measure: str
    smooth: bool
    matrix: Floats
    recipe: Recipe
    solution: Solution


class Refits(NamedTuple):
    loadings: Floats
    """Permuted and reflected to the full-sample solution."""
    solved: Flags
    heywood: Flags


def case_sets(fits: Sequence[Fitted]) -> list[int]:
    """A number for each solution's cases. It is shared where some variable has the same value in every case."""
    checksums = [{zlib.crc32(np.ascontiguousarray(values).data) for values in fit.cases.variables} for fit in fits]
    for own, fit in zip(checksums, fits, strict=True):
        for other, other_fit in zip(checksums, fits, strict=True):
            if own & other and np.array_equal(np.asarray(fit.cases.frequency), np.asarray(other_fit.cases.frequency)):
                own |= other
                other |= own
    return [min(own) ^ int(fit.cases.total) for own, fit in zip(checksums, fits, strict=True)]


def refits(fits: Sequence[Fitted], count: int, seed: int, structure: bool) -> Iterator[list[Refits]]:
    """Batches of resamples, each with the refits of every solution."""
    for fit in fits:
        require_countable(fit.cases.total)  # Incomplete cases are drawn too.
    sets = case_sets(fits)

    def refit_all(batch: range) -> list[Refits]:
        return [
            _refit(fit, _frequencies(fit.cases, len(batch), np.random.default_rng([seed, key, batch.start])), structure)
            for fit, key in zip(fits, sets, strict=True)
        ]

    cells = max(max(fit.matrix.size * 2, fit.cases.size // 4) for fit in fits)
    return in_parallel(refit_all, batches(count, cells))


def _frequencies(cases: Cases, count: int, random: np.random.Generator) -> Floats:
    """How often each case is drawn in each resample."""
    if cases.frequency is not None:
        return random.multinomial(int(cases.total), cases.frequency / cases.total, count).astype(float)
    drawn = random.integers(cases.size, size=(count, cases.size)) + np.arange(count)[:, None] * cases.size
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(count, -1).astype(float)


def _refit(fit: Fitted, frequencies: Floats, structure: bool) -> Refits:
    cases = fit.cases._replace(frequency=frequencies).only(fit.kept).with_unit_weights()
    found = moments(cases)
    matrices = MEASURES[fit.measure].matrix(cases, found)
    solved = np.isfinite(matrices + found.correlation).all(axis=(1, 2))
    matrices[~solved] = fit.matrix
    count = fit.solution.pattern.shape[1]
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
    solved &= refit.converged & refit.rotated & substantial(refit.unrotated, matrices).all(axis=1)
    new, old = (each.structure if structure else each.pattern for each in (refit, fit.solution))
    heywood = np.zeros_like(solved) if fit.recipe.is_components else solved & refit.heywood.any(axis=1)
    return Refits(aligned(new, old), solved, heywood)


def _plainly_definite(matrices: Floats) -> bool:
    """A quick test that spares most batches their eigenvalues."""
    try:
        np.linalg.cholesky(matrices * (1 - 1e-6 * np.eye(matrices.shape[1])))
    except np.linalg.LinAlgError:
        return False
    return True
