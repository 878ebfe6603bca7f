"""The configural, metric, scalar and strict models, each started from the one before."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, Indices, diagonal, outer, standardised
from interp.stats.diagnostics import degrees_of_freedom
from interp.stats.extraction import Search, maximum_likelihood
from interp.stats.invariance.likelihood import Layout, Sample
from interp.stats.invariance.scoring import Estimate, Model, fit
from interp.stats.tails import chi_square_tail


class Level(NamedTuple):
    """A model's fit, and its test against the model before. The figures of a fit that did not converge are NaN."""

    estimate: Estimate
    chi_square: float
    df: int
    p: float
    cfi: float
    rmsea: float
    added_chi_square: float = math.nan
    added_df: float = math.nan
    added_p: float = math.nan
    cfi_drop: float = math.nan

    def against(self, before: Level) -> Level:
        added, added_df = self.chi_square - before.chi_square, self.df - before.df
        return self._replace(
            added_chi_square=added,
            added_df=added_df,
            added_p=chi_square_tail(added, added_df),
            cfi_drop=before.cfi - self.cfi,
        )


class Levels(NamedTuple):
    configural: Level
    metric: Level
    scalar: Level
    strict: Level


def pooled_covariance(samples: Sequence[Sample]) -> Floats:
    sizes = [sample.size for sample in samples]
    pooled: Floats = np.average([sample.covariance for sample in samples], axis=0, weights=sizes)
    return pooled


def pooled_deviations(samples: Sequence[Sample]) -> Floats:
    """The units in which the models are fitted. Their fit does not depend on units that all groups share."""
    return np.sqrt(np.diag(pooled_covariance(samples)))


def fit_levels(samples: Sequence[Sample], factors: int, held: Flags, advance: Callable[[int], object]) -> Levels:
    """`held` marks the variables whose parameters are held equal. `advance(1)` is called after each model."""
    samples = _in_pooled_units(samples)
    layout = Layout(len(held), factors)
    estimates = [_configural(samples, layout)]
    advance(1)
    for next_model in (_metric, _scalar, _strict):
        estimates.append(next_model(estimates[-1], held))
        advance(1)
    for place in (2, 1, 0):
        estimates[place] = _no_worse_than(estimates[place], estimates[place + 1])
    degrees = _degrees_of_freedom(len(samples), len(held), factors, int(held.sum()))
    configural, metric, scalar, strict = map(_level, estimates, degrees)
    return Levels(configural, metric.against(configural), scalar.against(metric), strict.against(scalar))


def _in_pooled_units(samples: Sequence[Sample]) -> list[Sample]:
    units = pooled_deviations(samples)
    centre = np.average([sample.means for sample in samples], axis=0, weights=[sample.size for sample in samples])
    return [Sample(each.size, (each.means - centre) / units, each.covariance / outer(units)) for each in samples]


def _separate_solutions(covariances: Floats, factors: int) -> tuple[Floats, Floats]:
    """Each matrix's loadings and uniquenesses. These are bounded above zero, and so are only a start."""
    found = maximum_likelihood(covariances, factors, Search(None, None, one_start=False, seed=0, near=None))
    return found.loadings, found.uniqueness * diagonal(covariances)


def _configural(samples: Sequence[Sample], layout: Layout) -> Estimate:
    """Nothing is shared, so each group is fitted alone, and one that is slow does not hold up the rest."""
    own = np.concatenate([layout.loadings.ravel(), layout.intercepts, layout.uniqueness])
    model = Model(samples, layout, shared=np.zeros(0, np.intp), own=own)
    loadings, uniqueness = _separate_solutions(np.array([sample.covariance for sample in samples]), layout.factors)
    alone = [
        fit(model._replace(samples=[sample]), layout.start(loadings[group], sample.means, uniqueness[group])[None])
        for group, sample in enumerate(samples)
    ]
    vectors = np.concatenate([each.vectors for each in alone])
    return Estimate(model, vectors, sum(each.chi_square for each in alone), all(each.converged for each in alone))


def _metric(configural: Estimate, held: Flags) -> Estimate:
    """From the solution of the pooled covariances and, if that ends badly, from the largest group's."""
    samples, layout = configural.model.samples, configural.model.layout
    shared = layout.loadings[held].ravel()
    model = Model(samples, layout, shared, np.union1d(np.setdiff1d(configural.model.own, shared), layout.phi))

    def from_solution_of(covariance: Floats) -> Estimate:
        (loadings,), (uniqueness,) = _separate_solutions(covariance[None], layout.factors)
        starts = np.array([layout.start(loadings, sample.means, uniqueness) for sample in samples])
        spreads = np.array([np.mean(np.diag(sample.covariance) / np.diag(covariance)) for sample in samples])
        starts[:, np.union1d(layout.uniqueness, layout.phi)] *= spreads[:, None]
        return fit(model, starts)

    pooled = from_solution_of(pooled_covariance(samples))
    if pooled.is_proper:
        return pooled
    largest = max(samples, key=lambda sample: sample.size)
    return _better(pooled, from_solution_of(largest.covariance))


def _scalar(metric: Estimate, held: Flags) -> Estimate:
    """The factor means start at what best accounts for each group's means."""
    layout, starts = metric.model.layout, metric.vectors.copy()
    for start, sample in zip(starts, metric.model.samples, strict=True):
        loadings = start[layout.loadings]
        factor_means = lapack.lstsq(loadings[held], sample.means[held], rcond=1e-3)[0]
        start[layout.factor_means] = factor_means
        start[layout.intercepts] = np.where(held, 0, sample.means - loadings @ factor_means)
    model = metric.model._replace(own=np.union1d(metric.model.own, layout.factor_means))
    return fit(_sharing(model, layout.intercepts[held]), starts)


def _strict(scalar: Estimate, held: Flags) -> Estimate:
    """The mean uniquenesses start it. If they leave some Σ indefinite, the largest do, which cannot."""
    places, starts = scalar.model.layout.uniqueness[held], scalar.vectors.copy()
    model = _sharing(scalar.model, places)
    starts[:, places] = np.average(starts[:, places], axis=0, weights=[sample.size for sample in model.samples])
    if math.isinf(model.chi_square(starts)):
        starts[:, places] = scalar.vectors[:, places].max(axis=0)
    return fit(model, starts)


def _sharing(model: Model, places: Indices) -> Model:
    return model._replace(shared=np.union1d(model.shared, places), own=np.setdiff1d(model.own, places))


def _better(first: Estimate, second: Estimate) -> Estimate:
    if first.converged != second.converged:
        return first if first.converged else second
    return second if second.chi_square < first.chi_square - 1e-6 else first


def _no_worse_than(looser: Estimate, stricter: Estimate) -> Estimate:
    """A model that fits worse than one nested in it is at a local maximum, so it starts again from that one."""
    if looser.chi_square <= stricter.chi_square + 1e-6:
        return looser
    return fit(looser.model, stricter.vectors)


def _degrees_of_freedom(groups: int, variables: int, factors: int, held: int) -> list[int]:
    """Each further group gives up its own values, and gains factor covariances and then factor means."""
    configural = groups * degrees_of_freedom(variables, factors)
    metric = configural + (groups - 1) * (held - factors) * factors
    scalar = metric + (groups - 1) * (held - factors)
    return [configural, metric, scalar, scalar + (groups - 1) * held]


def _level(estimate: Estimate, df: int) -> Level:
    """CFI (Bentler 1990) is against uncorrelated variables with free means and variances in each group.

    RMSEA has Steiger's (1998) factor for the number of groups.
    """
    if not estimate.converged:
        return Level(estimate, math.nan, df, math.nan, math.nan, math.nan)
    samples, variables = estimate.model.samples, estimate.model.layout.variables
    baseline = -sum(each.size * lapack.slogdet(standardised(each.covariance))[1] for each in samples)
    excess = max(estimate.chi_square - df, 0)
    baseline_excess = max(baseline - len(samples) * variables * (variables - 1) / 2, excess)
    cfi = 1 - excess / baseline_excess if excess else 1.0
    rmsea = math.sqrt(len(samples) * excess / df / sum(each.size for each in samples)) if df else 0.0
    return Level(estimate, estimate.chi_square, df, chi_square_tail(estimate.chi_square, df), float(cfi), rmsea)
