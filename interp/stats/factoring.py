"""A whole factor solution: extraction, rotation, then one signed permutation."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from interp.stats import lapack, rotation
from interp.stats.arrays import Flags, Floats, Indices, diagonal
from interp.stats.discrepancies import LEAST_UNIQUENESS, Extraction, is_heywood
from interp.stats.extraction import METHODS, REFIT_PRECISION, Search, without_iteration
from interp.stats.linear import majority_signs
from interp.stats.rotation import ROTATIONS, Rotation

_REFIT_STARTS = 5
_MANY_FACTORS, _STARTS_FOR_MANY = 40, 4
_MOST_GENERAL = (1 - LEAST_UNIQUENESS) ** 0.5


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
    orthogonal: bool = False
    """Keep the axes at right angles, in a rotation that need not."""
    schmid: bool = False
    """Turn the oblique factors into a general one and what it leaves of each (Schmid and Leiman 1957)."""

    @property
    def row(self) -> Rotation:
        row = ROTATIONS[self.rotation]
        return row._replace(oblique=False) if self.orthogonal else row

    @property
    def has_general_factor(self) -> bool:
        return self.schmid or (self.rotates and self.row.has_general_factor)

    @property
    def is_components(self) -> bool:
        return METHODS[self.method].is_components

    @property
    def is_likelihood(self) -> bool:
        return METHODS[self.method].is_likelihood

    @property
    def rotates(self) -> bool:
        return self.rotation != "NONE"

    @property
    def is_oblique(self) -> bool:
        if not self.rotates or self.schmid:
            return False
        return self.row.oblique or self.row.oblique_step is not None

    def search(self, near: Floats | None = None) -> Search:
        return Search(self.iterations, self.change, self.starts == 1, self.seed, near)

    def start_count(self, factors: int) -> int:
        """With very many factors, each start has its own optimum, and all are nearly as good."""
        return self.starts or (_STARTS_FOR_MANY if factors > _MANY_FACTORS else self.row.starts)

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
    optimum: Floats
    """The loadings at which the rotation's criterion is least, before any later step. Refits start from them."""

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
        return is_heywood(self.uniqueness)


def variances(pattern: Floats, phi: Floats) -> Floats:
    """The variance that each factor explains, with what correlated factors share split between them."""
    explained: Floats = (phi * (pattern.mT @ pattern)).sum(axis=-2)
    return explained


def substantial(unrotated: Floats, deviations: Floats) -> Flags:
    """Which factors are more than rounding error."""
    found: Flags = (np.abs(unrotated) / deviations[..., None]).max(axis=-2) > 1e-4
    return found


def factor(matrices: Floats, count: int, recipe: Recipe, near: Solution | None = None) -> Solution:
    """Solutions for a stack of matrices. `near` is one for a like matrix, from which refits start."""
    found = METHODS[recipe.method].extract(matrices, count, recipe.search(None if near is None else near.uniqueness))
    return _solution_of(found, np.sqrt(diagonal(matrices)), recipe, near)


def from_components(loadings: Floats, variances: Floats, recipe: Recipe, near: Solution | None = None) -> Solution:
    """As `factor`, for a stack of loadings that were found without their matrices. `variances` are the variables'."""
    return _solution_of(without_iteration(loadings, variances), np.sqrt(variances), recipe, near)


def _solution_of(found: Extraction, deviations: Floats, recipe: Recipe, near: Solution | None) -> Solution:
    """All that follows extraction. `deviations` are the variables' own."""
    items, _, count = found.loadings.shape
    loadings = found.loadings * majority_signs(found.loadings / deviations[..., None])
    axes: Floats = np.tile(np.eye(count), (items, 1, 1))
    order = np.tile(np.arange(count), (items, 1))
    rotated, at_best = np.ones(items, bool), np.zeros(items, np.intp)
    pattern: Floats = loadings
    optimum = pattern
    if recipe.rotates and count > 1:
        usable = np.flatnonzero(substantial(loadings, deviations).all(axis=1))
        if len(usable):
            starts, tolerance = _starts(loadings[usable], recipe, near), 1e-10 if near is None else REFIT_PRECISION / 10
            axes[usable], rotated[usable], at_best[usable] = _rotate(
                loadings[usable], deviations[usable], recipe, starts, tolerance
            )
        optimum = loadings @ lapack.inv(axes).mT
        pattern, axes = _after_the_criterion(loadings, axes, recipe)
        order, signs = arrangement(pattern, _phi(axes, recipe), recipe.has_general_factor)
        pattern, axes = (np.take_along_axis(part * signs, order[:, None, :], axis=2) for part in (pattern, axes))
    return Solution(
        loadings,
        pattern,
        _phi(axes, recipe),
        axes,
        found.uniqueness,
        found.converged,
        found.iterations,
        found.has_rivals,
        rotated,
        at_best,
        order,
        optimum,
    )


def rotate_near(loadings: Floats, matrices: Floats, recipe: Recipe, near: Solution) -> tuple[Floats, Floats, Flags]:
    """The patterns and factor correlations of loadings very like a solution's, in no set order, and which converged."""
    axes, converged, _ = _rotate(loadings, np.sqrt(diagonal(matrices)), recipe, _nearest(loadings, recipe, near), 1e-10)
    pattern, axes = _after_the_criterion(loadings, axes, recipe)
    return pattern, _phi(axes, recipe), converged


def _phi(axes: Floats, recipe: Recipe) -> Floats:
    identity = np.eye(axes.shape[-1])
    return np.where(identity, 1, axes.mT @ axes * recipe.is_oblique) + 0.0


def _nearest(loadings: Floats, recipe: Recipe, near: Solution) -> Floats:
    procrustes = rotation.oblique_procrustes if recipe.row.oblique else rotation.orthogonal_procrustes
    return procrustes(loadings, near.optimum)[:, None]


def _starts(loadings: Floats, recipe: Recipe, near: Solution | None) -> Floats:
    factors = loadings.shape[2]
    starts = rotation.random_starts(recipe.start_count(factors), factors, np.random.default_rng(recipe.seed))
    starts = np.broadcast_to(starts, (len(loadings), *starts.shape))
    if near is None:
        return starts
    # The nearest position is start enough where the full sample showed no rival optimum.
    rivals = 0 if near.starts_at_best == recipe.start_count(factors) else _REFIT_STARTS - 1
    return np.concatenate([_nearest(loadings, recipe, near), starts[:, :rivals]], axis=1)


def _rotate(
    loadings: Floats, deviations: Floats, recipe: Recipe, starts: Floats, tolerance: float
) -> tuple[Floats, Flags, Indices]:
    items, _, count = loadings.shape
    weights = np.ones((items, 1, 1))
    if recipe.kaiser:
        lengths = np.linalg.norm(loadings, axis=2, keepdims=True)
        # A row of rounding error must not be blown up to full length.
        weights = np.where(lengths > 1e-7 * deviations[..., None], 1 / lengths, 0)
    setting = np.asarray(recipe.setting_for(count), dtype=float)
    setting = setting * weights if recipe.row.takes_target else np.full((items, 1, 1), setting)
    best, at_best = rotation.best_of_starts(loadings * weights, recipe.row, setting, starts, tolerance)
    return np.where(best.converged[:, None, None], best.axes, np.eye(count)), best.converged, at_best


def _after_the_criterion(loadings: Floats, axes: Floats, recipe: Recipe) -> tuple[Floats, Floats]:
    """The pattern and its axes, after any further step that the recipe has."""
    if recipe.row.oblique_step:
        axes = axes @ recipe.row.oblique_step(loadings @ axes, recipe.power)
    to_pattern = lapack.inv(axes).mT
    if recipe.schmid:
        general = second_order(axes.mT @ axes, recipe)
        to_pattern = axes = to_pattern @ np.concatenate(
            [general, np.sqrt(1 - general**2) * np.eye(len(axes[0]))], axis=2
        )
    return loadings @ to_pattern, axes


def is_general(solution: Solution) -> Flags:
    """For each later factor of a Schmid-Leiman solution, whether the general one has taken all that it can of it."""
    to_first_order = lapack.lstsq(solution.pattern[:, 1:], solution.pattern[:, 0])[0]
    return is_heywood(1 / (1 + to_first_order**2))


def second_order(phi: Floats, recipe: Recipe) -> Floats:
    """The loadings of correlated factors on a general one: by the recipe's method if that has a test, or by ULS."""
    method = METHODS[recipe.method if METHODS[recipe.method].problem else "ULS"]
    loadings = method.extract(phi, 1, Search(None, 1e-12, True, 0, None)).loadings
    return np.clip(loadings * np.where(loadings.sum(axis=1, keepdims=True) < 0, -1, 1), -_MOST_GENERAL, _MOST_GENERAL)


def arrangement(pattern: Floats, phi: Floats, keeps_first: bool = False) -> tuple[Indices, Floats]:
    """The order by variance, and the signs that make each sum of cubes positive. Ties go by the variables' order."""
    scaled = pattern / np.abs(pattern).max(axis=(-2, -1), keepdims=True)
    cubes = (scaled * scaled * scaled).sum(axis=-2, keepdims=True)
    signs = np.where(np.abs(cubes) > 1e-8, np.sign(cubes), majority_signs(scaled))
    leading_variable = np.abs(scaled).round(6).argmax(axis=-2)
    sizes = variances(scaled, phi).round(7)
    if keeps_first:
        sizes[..., 0] = np.inf
    return np.lexsort((leading_variable, -sizes), axis=-1), signs
