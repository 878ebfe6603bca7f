"""Standard errors and intervals of a solution: by normal theory for SE, and by resampling for BOOT."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError, counted, listing
from interp.limits import require_memory
from interp.procedures.factor.factoring import Factoring
from interp.runtime.state import Runtime
from interp.stats import bootstrap, standard_errors
from interp.stats.arrays import Floats, joined
from interp.stats.factoring import is_general

_NORMAL_LIMIT = 1.959963984540054
_MOST_FAILED, _NOTABLY_MANY = 0.5, 0.05


class Spread(NamedTuple):
    """Of each cell of a matrix."""

    error: Floats
    lower: Floats
    upper: Floats


class Uncertainty(NamedTuple):
    pattern: Spread
    phi: Spread
    source: str
    doubts: list[str]


def uncertainty(runtime: Runtime, options: Options, factoring: Factoring) -> Uncertainty:
    option = "BOOT" if "BOOT" in options else "SE"
    list(factoring.review())  # Its own faults come first.
    if not factoring.given.n:
        raise SycError(f"{option} needs the number of cases.", options.span(option), hint="Add N=n.")
    if not factoring.solution.converged:
        raise SycError(f"{option} needs a solution that has converged.", options.span(option), hint="Leave out ITER.")
    if factoring.tie_sentence():
        raise SycError(f"There are no standard errors. {factoring.tie_sentence()}", options.span(option))
    if option == "BOOT":
        return _by_resampling(runtime, options["BOOT"], factoring)
    return _by_normal_theory(factoring, factoring.given.n)


def _obstacle_to_normal_theory(factoring: Factoring) -> str:
    given = factoring.given
    if given.is_latent:
        return given.noun
    if given.cases is not None and given.cases.weight is not None:
        return "weighted cases"
    if given.is_smoothed:
        return "a smoothed matrix"
    if given.has_gaps and not (factoring.completion and factoring.recipe.is_likelihood):
        return "cases with gaps, except by FIML with METHOD=MLA"
    return ""


def _by_normal_theory(factoring: Factoring, n: float) -> Uncertainty:
    given, recipe, solution = factoring.given, factoring.recipe, factoring.solution
    if obstacle := _obstacle_to_normal_theory(factoring):
        raise SycError(f"Normal theory gives no standard errors for {obstacle}.", hint="Use BOOT in place of SE.")
    if factoring.completion and given.has_gaps:
        cases = factoring.completion.gaps.cases
        errors = standard_errors.of_incomplete_cases(cases, factoring.matrix, given.is_covariance, recipe, solution)
    else:
        errors = standard_errors.of_complete_cases(factoring.matrix, n, given.is_covariance, recipe, solution)
    doubts, of_pattern = [], errors.pattern
    if factoring.heywood_sentence():
        of_pattern = np.where(solution.heywood[:, None], np.nan, of_pattern)
        names = listing(given.names.pick(np.flatnonzero(solution.heywood)))
        doubts.append(f"Normal theory fails at a bound, so {names} has no standard errors, and the others are rough.")
    if recipe.schmid and is_general(solution).any():
        raise SycError("Normal theory gives no standard errors at a bound.", hint=" ".join(factoring.cautions()))
    reach, phi = _NORMAL_LIMIT * of_pattern, solution.phi * (1 - np.eye(len(solution.phi)))
    # On Fisher's scale, so that the limits of a correlation stay within -1 and 1.
    lower, upper = (np.tanh(np.arctanh(phi) + sign * _NORMAL_LIMIT * errors.phi / (1 - phi**2)) for sign in (-1, 1))
    pattern = Spread(of_pattern, solution.pattern - reach, solution.pattern + reach)
    return Uncertainty(pattern, Spread(errors.phi, lower, upper), "By normal theory.", doubts)


def _by_resampling(runtime: Runtime, count: int, factoring: Factoring) -> Uncertainty:
    fitted, parts = factoring.fitted(), []
    assert fitted is not None, "N is known"
    require_memory(4 * count * fitted.solution.pattern.size, f"{count:,} resamples")
    with runtime.progress("Resampling", count) as advance:
        for (batch,) in bootstrap.refits([fitted], count, runtime.random_seed(), structure=False):
            parts.append(batch)
            advance(len(batch.solved))
    refits: bootstrap.Refits = joined(parts)
    failed, bounded = int((~refits.solved).sum()), int(refits.heywood.sum())
    if failed > _MOST_FAILED * count:
        hint = "There may be too many factors or too few cases. For a matrix that is not positive, add SMOOTH."
        raise SycError(f"{failed:,} of {count:,} resamples could not be refitted.", hint=hint)
    drawn = "resamples of the cases" if fitted.is_resampled else "matrices drawn by normal theory"
    source = f"From {count - failed:,} {drawn} (seed {runtime.state.seed})."
    doubts = []
    if failed:
        source += f" {counted(failed, 'other')} could not be refitted."
    if failed > _NOTABLY_MANY * count:
        doubts.append(f"{failed:,} of {count:,} resamples could not be refitted, so the errors may be too small.")
    if bounded > _NOTABLY_MANY * count:
        doubts.append(f"{bounded:,} of {count:,} resamples had a Heywood case, whose bound narrows their spread.")
    return Uncertainty(_spread(refits.loadings[refits.solved]), _spread(refits.phi[refits.solved]), source, doubts)


def _spread(refits: Floats) -> Spread:
    lower, upper = np.quantile(refits, [0.025, 0.975], axis=0)
    return Spread(refits.std(axis=0, ddof=1), lower, upper)
