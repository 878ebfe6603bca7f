"""The groups' factor means in the scalar model, on rotated factors, with standard errors by the delta method."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, Indices, batches
from interp.stats.factoring import Recipe, Solution, factor, from_components
from interp.stats.invariance.likelihood import Layout, Parameters, score_and_information
from interp.stats.invariance.scoring import Estimate, profiles, total_information
from interp.stats.matching import aligned, paired_congruence
from interp.stats.rotation import orthogonal_procrustes

_NUDGE = 0.01
"""The step of the numerical derivatives, in standard errors of a sample of one case."""


class Orientation(NamedTuple):
    """How the factors are to lie."""

    recipe: Recipe
    pattern: Floats
    """Gives their order and signs and, if the recipe has no rotation, their directions."""
    units: Floats | None
    """The variables' units, if covariances were factored. Otherwise the first group's standardised loadings turn."""


class FactorMeans(NamedTuple):
    """A row for each group. In the first, the factors have mean 0 and variance 1."""

    means: Floats
    errors: Floats
    congruence: Floats
    """Of each factor with the one that it is named after."""


def factor_means(scalar: Estimate, held: Flags, orientation: Orientation) -> FactorMeans | None:
    """None if the factors cannot be rotated."""
    try:
        return _factor_means(scalar, held, orientation)
    except np.linalg.LinAlgError:
        return None


def _factor_means(scalar: Estimate, held: Flags, orientation: Orientation) -> FactorMeans:
    layout, first = scalar.model.layout, scalar.vectors[:1]
    pattern, near = _rotated(layout.unpacked(first), orientation, orientation.pattern)
    kappa = scalar.parameters.factor_means

    def conversions(vectors: Floats) -> Floats:
        """For values of the first group's parameters: the matrices that take fitted factors to rotated ones."""
        parameters = layout.unpacked(vectors)
        aim = pattern[0] if orientation.recipe.rotates else orientation.pattern
        nearby, _ = _rotated(parameters, orientation, aim, near)
        return lapack.pinv(nearby) @ _scaled_loadings(parameters, orientation)

    def means(vectors: Floats) -> Floats:
        differences = kappa - layout.unpacked(vectors).factor_means[:, None, :]
        found: Floats = differences @ conversions(vectors).mT
        return found

    sample = scalar.model.samples[0]
    steps = _NUDGE * np.sqrt(sample.size / np.diag(score_and_information(sample, layout, first[0])[1]))
    nudges, slopes = np.diag(steps), np.zeros((layout.size, *kappa.shape))
    for batch in batches(layout.size, layout.variables**2):
        slopes[batch] = (means(first + nudges[batch]) - means(first - nudges[batch])) / (2 * steps[batch, None, None])
    conversion = conversions(first)[0]
    errors = _standard_errors(scalar, held, slopes, conversion)
    return FactorMeans((kappa - kappa[0]) @ conversion.T, errors, paired_congruence(pattern[0], orientation.pattern))


def _scaled_loadings(parameters: Parameters, orientation: Orientation) -> Floats:
    loadings = parameters.loadings
    if orientation.units is not None:
        return loadings * orientation.units[:, None]
    variances = (loadings @ parameters.phi * loadings).sum(axis=-1) + parameters.uniqueness
    scaled: Floats = loadings / np.sqrt(variances)[..., None]
    return scaled


def _rotated(
    parameters: Parameters, orientation: Orientation, aim: Floats, near: Solution | None = None
) -> tuple[Floats, Solution | None]:
    """A stack of patterns in the order and signs of `aim`, and a solution from which like ones can start."""
    loadings = _scaled_loadings(parameters, orientation) @ lapack.cholesky(parameters.phi)
    if not orientation.recipe.rotates:
        return loadings @ orthogonal_procrustes(loadings, aim), None
    # The components of the common part are these loadings again, so they can take the path of any other solution.
    recipe = orientation.recipe._replace(method="PCA")
    if near is None:
        found = factor(loadings @ loadings.mT, loadings.shape[-1], recipe)
    else:  # A refit starts from the nearest position, wherever its own axes lie.
        found = from_components(loadings, (loadings**2).sum(axis=-1), recipe, near)
    if not found.rotated.all():
        raise np.linalg.LinAlgError("The rotation did not converge.")
    # Like loadings are to keep to this optimum, whatever rivals it has.
    start = found.at(0)._replace(starts_at_best=np.array(recipe.start_count(found.pattern.shape[-1])))
    return aligned(found.pattern, aim), start


def _standard_errors(scalar: Estimate, held: Flags, first_slopes: Floats, conversion: Floats) -> Floats:
    """A group's means vary with the shared parameters, and apart from those with its own and the first group's."""
    layout = scalar.model.layout
    shared = np.setdiff1d(scalar.model.shared, _marker_places(layout, scalar.parameters.loadings[0], held))
    model = scalar.model._replace(shared=shared)
    parts = profiles(model, scalar.vectors)
    shared_covariance = lapack.inv(total_information(parts))
    own_slopes = np.zeros((layout.size, layout.factors))
    own_slopes[layout.factor_means] = conversion.T
    own = own_slopes[model.own].T
    errors = np.full((len(parts), layout.factors), np.nan)
    for group in range(1, len(parts)):
        first = first_slopes[model.own, group].T
        common = first_slopes[shared, group].T + first @ parts[0].response + own @ parts[group].response
        covariance = common @ shared_covariance @ common.T
        covariance += first @ parts[0].own_covariance @ first.T + own @ parts[group].own_covariance @ own.T
        errors[group] = np.sqrt(np.diag(covariance))
    return errors


def _marker_places(layout: Layout, loadings: Floats, held: Flags) -> Indices:
    """The loadings and intercepts of as many held variables as factors, which when fixed identify the model.

    Each marker is the variable least like those before it. The standard errors do not depend on the choice.
    """
    rest, markers = loadings * held[:, None], []
    for _ in range(layout.factors):
        marker = int(np.linalg.norm(rest, axis=1).argmax())
        direction = rest[marker] / np.linalg.norm(rest[marker])
        rest = rest - np.outer(rest @ direction, direction)
        markers.append(marker)
    return np.concatenate([layout.loadings[markers].ravel(), layout.intercepts[markers]])
