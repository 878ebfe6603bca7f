"""A whole factor solution: extraction, rotation, then one signed permutation."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from interp.stats import extraction, rotation
from interp.stats.arrays import Flags, Floats, Indices, diagonal
from interp.stats.extraction import METHODS, REFIT_PRECISION, Search
from interp.stats.linear import majority_signs
from interp.stats.rotation import ROTATIONS

_REFIT_STARTS = 5


class Recipe(NamedTuple):
    method: str = "PCA"
    rotation: str = "NONE"
    setting: float | Floats | None = None
    """The rotation's gamma, delta or target, in place of its preset."""
    power: float = 4.0
    kaiser: bool = True
    starts: int | None = None
    iterations: int | None = None
    change: float | None = None
    seed: int = 0

    @property
    def is_components(self) -> bool:
        return METHODS[self.method].is_components

    @property
    def rotates(self) -> bool:
        return self.rotation != "NONE"

    @property
    def is_oblique(self) -> bool:
        if not self.rotates:
            return False
        row = ROTATIONS[self.rotation]
        return row.oblique or row.oblique_step is not None

    @property
    def start_count(self) -> int:
        return self.starts or ROTATIONS[self.rotation].starts

    def setting_for(self, factors: int) -> float | Floats:
        return ROTATIONS[self.rotation].preset(factors) if self.setting is None else self.setting


class Solution(NamedTuple):
    """A stack of solutions, or one of them."""

    unrotated: Floats
    pattern: Floats
    phi: Floats
    axes: Floats
    """The rotated factors' axes, so that the structure is `unrotated @ axes`."""
    uniqueness: Floats
    converged: Flags
    iterations: Indices
    has_rivals: Flags
    rotated: Flags
    """Whether the rotation converged."""
    starts_at_best: Indices
    order: Indices
    """Where each factor stood before sorting, which for TARGET is its column of the target."""

    def at(self, place: int) -> Solution:
        return Solution(*(part[place] for part in self))

    @property
    def structure(self) -> Floats:
        return self.pattern @ self.phi

    @property
    def communalities(self) -> Floats:
        communalities: Floats = (self.unrotated**2).sum(axis=-1)
        return communalities

    @property
    def heywood(self) -> Flags:
        return extraction.is_heywood(self.uniqueness)


def variances(pattern: Floats, phi: Floats) -> Floats:
    """The variance that each factor explains, with what correlated factors share split between them."""
    explained: Floats = (phi * (pattern.mT @ pattern)).sum(axis=-2)
    return explained


def substantial(unrotated: Floats, matrices: Floats) -> Flags:
    """Which factors are more than rounding error."""
    found: Flags = (np.abs(unrotated) / np.sqrt(diagonal(matrices))[..., None]).max(axis=-2) > 1e-4
    return found


def factor(matrices: Floats, count: int, recipe: Recipe, near: Solution | None = None) -> Solution:
    """Solutions for a stack of matrices. `near` is one for a like matrix, from which refits start."""
    start = None if near is None else near.uniqueness
    search = Search(recipe.iterations, recipe.change, one_start=recipe.starts == 1, seed=recipe.seed, near=start)
    found = METHODS[recipe.method].extract(matrices, count, search)
    loadings = found.loadings * majority_signs(found.loadings / np.sqrt(diagonal(matrices))[..., None])
    axes, order = np.tile(np.eye(count), (len(matrices), 1, 1)), np.tile(np.arange(count), (len(matrices), 1))
    rotated, at_best = np.ones(len(matrices), bool), np.zeros(len(matrices), np.intp)
    pattern = loadings
    if recipe.rotates and count > 1:
        usable = np.flatnonzero(substantial(loadings, matrices).all(axis=1))
        if len(usable):
            axes[usable], rotated[usable], at_best[usable] = _rotate(loadings[usable], matrices[usable], recipe, near)
        pattern = loadings @ np.linalg.inv(axes).mT
        order, signs = arrangement(pattern, axes.mT @ axes)
        pattern, axes = (np.take_along_axis(part * signs, order[:, None, :], axis=2) for part in (pattern, axes))
    phi = axes.mT @ axes if recipe.is_oblique else np.zeros_like(axes)
    phi[:, np.arange(count), np.arange(count)] = 1
    return Solution(
        loadings,
        pattern,
        phi,
        axes,
        found.uniqueness,
        found.converged,
        found.iterations,
        found.has_rivals,
        rotated,
        at_best,
        order,
    )


def _rotate(loadings: Floats, matrices: Floats, recipe: Recipe, near: Solution | None) -> tuple[Floats, Flags, Indices]:
    method = ROTATIONS[recipe.rotation]
    items, _, count = loadings.shape
    weights = np.ones((items, 1, 1))
    if recipe.kaiser:
        lengths = np.linalg.norm(loadings, axis=2, keepdims=True)
        # A row of rounding error must not be blown up to full length.
        weights = np.where(lengths > 1e-7 * np.sqrt(diagonal(matrices))[..., None], 1 / lengths, 0)
    setting = np.asarray(recipe.setting_for(count), dtype=float)
    setting = setting * weights if method.takes_target else np.full((items, 1, 1), setting)
    starts = rotation.random_starts(recipe.start_count, count, np.random.default_rng(recipe.seed))
    starts = np.broadcast_to(starts, (items, *starts.shape))
    if near is not None:
        # The nearest position is start enough where the full sample showed no rival optimum.
        procrustes = rotation.oblique_procrustes if method.oblique else rotation.orthogonal_procrustes
        rivals = 0 if near.starts_at_best == recipe.start_count else _REFIT_STARTS - 1
        starts = np.concatenate([procrustes(loadings, near.pattern)[:, None], starts[:, :rivals]], axis=1)
    tolerance = 1e-10 if near is None else REFIT_PRECISION / 10
    best, at_best = rotation.best_of_starts(loadings * weights, method, setting, starts, tolerance)
    axes = np.where(best.converged[:, None, None], best.axes, np.eye(count))
    if method.oblique_step:
        axes = axes @ method.oblique_step(loadings @ axes, recipe.power)
    return axes, best.converged, at_best


def arrangement(pattern: Floats, phi: Floats) -> tuple[Indices, Floats]:
    """The order by variance, and the signs that make each sum of cubes positive. Ties go by the variables' order."""
    scaled = pattern / np.abs(pattern).max(axis=(-2, -1), keepdims=True)
    cubes = (scaled * scaled * scaled).sum(axis=-2, keepdims=True)
    signs = np.where(np.abs(cubes) > 1e-8, np.sign(cubes), majority_signs(scaled))
    leading_variable = np.abs(scaled).round(6).argmax(axis=-2)
    order = np.lexsort((leading_variable, -variances(scaled, phi).round(7)), axis=-1)
    return order, signs
