"""The groups' moments for INVARIANCE, and the reasons to refuse them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from interp.errors import SycError, counted, listing
from interp.limits import require_memory
from interp.model.names import Names
from interp.procedures.factor.factoring import Factoring
from interp.procedures.match.loadings import Loadings
from interp.stats import diagnostics, lapack
from interp.stats.arrays import Flags
from interp.stats.bootstrap import case_sets
from interp.stats.invariance.likelihood import Layout, Sample
from interp.stats.moments import Cases, moments


class Observed(NamedTuple):
    """One group."""

    solution: Loadings
    factoring: Factoring
    sample: Sample
    dropped: float
    """How many cases were incomplete."""
    signatures: frozenset[float]
    """A number for each distinct case."""

    @property
    def label(self) -> str:
        return self.solution.label.replace("$ = ", " = ") or self.solution.name


def observed_groups(solutions: Sequence[Loadings]) -> list[Observed]:
    groups = [_observed(solution) for solution in solutions]
    _require_one_model(solutions)
    sets = case_sets([fitted for group in groups if (fitted := group.factoring.fitted())])
    for (part, own), (whole, other) in permutations(zip(groups, sets, strict=True), 2):
        if own == other or _is_within(part, whole):
            raise SycError(
                f"INVARIANCE needs independent groups, and {part.solution.name} and {whole.solution.name} have the same"
                " cases.",
                whole.solution.span,
                hint="Keep a solution for each group with BY and ESTIMATE / NAME=, or leave out INVARIANCE.",
            )
    return groups


def held_variables(first: Loadings, free: Sequence[str]) -> Flags:
    """Those that are not freed. It takes as many as there are factors to identify the model, and one more to test."""
    size, factors = first.loadings.shape
    held = np.ones(size, bool)
    for name in free:
        held[Names(first.variables or ()).require(name, "variable")] = False
    if held.sum() <= factors:
        raise SycError(
            f"FREE leaves {counted(int(held.sum()), 'variable')} equal across the groups, and a test of"
            f" {counted(factors, 'factor')} needs at least {factors + 1}.",
            hint=f"Free at most {size - factors - 1}, and leave some variables of every factor.",
        )
    return held


def _require_one_model(solutions: Sequence[Loadings]) -> None:
    first = solutions[0]
    size, factors = first.loadings.shape
    for solution in solutions:
        if len(solution.factors) != factors:
            raise SycError(
                f"INVARIANCE needs the same number of factors in each group: {first.title} has {factors} and"
                f" {solution.title} has {len(solution.factors)}.",
                solution.span,
                hint="Estimate them all with one NUMBER=.",
            )
    if factors > (most := diagnostics.most_factors(size)):
        raise SycError(
            f"INVARIANCE fits common factors, and {size} variables cannot identify {counted(factors, 'factor')}.",
            hint=f"Estimate again with NUMBER={most}, or with more variables." if most else "Use more variables.",
        )
    require_memory((2 * len(solutions) + 6) * Layout(size, factors).size ** 2, "INVARIANCE")


def _observed(solution: Loadings) -> Observed:
    factoring, title = solution.factoring, solution.title
    if factoring is None or factoring.given.cases is None:
        hint = "USE the cases, name the groups in BY, and keep their solutions with ESTIMATE / NAME=."
        raise SycError(f"INVARIANCE needs each group's cases, and {title} has none.", solution.span, hint=hint)
    given = factoring.given.cases
    if given.weight is not None:
        hint = "Turn WEIGHT off and estimate again. If the weights count cases, use FREQUENCY."
        raise SycError(f"INVARIANCE's tests do not hold under WEIGHT, which {title} used.", solution.span, hint=hint)
    if factoring.recipe.schmid:
        hint = "Estimate again without SCHMID. The test is the same for every rotation."
        raise SycError(
            f"INVARIANCE needs as many factors as dimensions, and {title} has one more.", solution.span, hint=hint
        )
    if factoring.given.is_latent:
        raise SycError(
            f"INVARIANCE models means and covariances, and {title} comes from {factoring.given.noun}.",
            solution.span,
            hint="Estimate again without POLYCHORIC, to treat the items as continuous.",
        )
    rows = np.arange(len(given.variables))[solution.rows]
    cases = Cases([given.variables[row] for row in rows], given.frequency)
    complete = cases.only(cases.complete())
    sample = _sample(complete, factoring.given.names.pick(rows), solution)
    return Observed(solution, factoring, sample, cases.total - complete.total, _signatures(complete))


def _signatures(cases: Cases) -> frozenset[float]:
    weights = np.random.default_rng(0).normal(size=len(cases.variables))
    sums = sum(weight * values for weight, values in zip(weights, cases.variables, strict=True))
    return frozenset(np.asarray(sums).tolist())


def _is_within(part: Observed, whole: Observed) -> bool:
    """Where a few patterns of answers make up most cases, independent groups can have the same ones."""
    return 2 * len(part.signatures) > part.sample.size and part.signatures <= whole.signatures


def _sample(cases: Cases, names: Names, solution: Loadings) -> Sample:
    size, title = cases.total, solution.title
    if size <= len(names):
        raise SycError(
            f"INVARIANCE needs more complete cases than the {len(names)} variables, and {title} has {size:,.0f}.",
            solution.span,
            hint="Leave that group out with SELECT, join it to another, or use fewer variables.",
        )
    found = moments(cases)
    if constant := names.pick(np.flatnonzero(~(found.deviations > 0))):
        raise SycError(
            f"INVARIANCE cannot use {listing(constant)}: constant over the complete cases of {title}.",
            solution.span,
            hint="Leave it out of the MODEL, or leave that group out with SELECT.",
        )
    if lacking := len(names) - int(diagnostics.rank(lapack.eigvalsh(found.correlation))):
        dependent = names.pick(diagnostics.involved(found.correlation, lacking, 1e-4))
        raise SycError(
            f"INVARIANCE cannot use {listing(dependent)}: linearly dependent over the complete cases of {title}.",
            solution.span,
            hint="Leave one of them out of the MODEL, or leave that group out with SELECT.",
        )
    return Sample(size, found.means, found.covariance * (size - 1) / size)
