"""MATCH / INVARIANCE: whether the groups' loadings, intercepts and uniquenesses are equal, and their factor means."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from interp.model.matrix import Matrix
from interp.model.names import Names
from interp.procedures.match.invariance_groups import Observed, held_variables, observed_groups
from interp.procedures.match.loadings import Loadings
from interp.stats import lapack
from interp.stats.arrays import Flags
from interp.stats.invariance.blame import Part, Release, releases
from interp.stats.invariance.means import FactorMeans, Orientation, factor_means
from interp.stats.invariance.models import Level, Levels, fit_levels, pooled_deviations

Verdict = Literal["not rejected", "approximate", "rejected", "improper", "failed", "not judged"]

MODELS = ("Configural", "Metric", "Scalar", "Strict")
_PASSING = ("not rejected", "approximate")
ALPHA, _CFI_DROP, _LEAST_CFI, _MOST_RMSEA = 0.05, 0.01, 0.9, 0.08
_LEAST_HELD_SHARE = 0.2


def invariance_of(solutions: Sequence[Loadings], free: Sequence[str], advance: Callable[[int], object]) -> Invariance:
    from threadpoolctl import threadpool_limits

    groups = observed_groups(solutions)
    held = held_variables(solutions[0], free)
    # The matrices are too small for BLAS's threads to pay.
    with threadpool_limits(1):
        levels = fit_levels([group.sample for group in groups], len(solutions[0].factors), held, advance)
        scalar = levels.scalar.estimate
        means = factor_means(scalar, held, _orientation(groups)) if scalar.is_proper else None
        return Invariance(groups, held, levels, releases(levels, held), means)


def _orientation(groups: Sequence[Observed]) -> Orientation:
    factoring, rows = groups[0].factoring, groups[0].solution.rows
    recipe = factoring.recipe
    if isinstance(recipe.setting, np.ndarray):
        recipe = recipe._replace(setting=recipe.setting[rows])
    units = pooled_deviations([group.sample for group in groups]) if factoring.given.is_covariance else None
    return Orientation(recipe, factoring.solution.pattern[rows], units)


def _verdict(level: Level, is_first: bool) -> Verdict:
    if not level.estimate.converged:
        return "failed"
    if not level.estimate.is_proper:
        return "improper"
    if is_first:
        is_significant, is_large = level.p < ALPHA, level.cfi < _LEAST_CFI or level.rmsea > _MOST_RMSEA
    else:
        is_significant, is_large = level.added_p < ALPHA, level.cfi_drop > _CFI_DROP
    if not is_significant:
        return "not rejected"
    return "rejected" if is_large else "approximate"


@dataclass
class Invariance:
    groups: Sequence[Observed]
    held: Flags
    levels: Levels
    releases: Sequence[Release]
    means: FactorMeans | None

    @property
    def variables(self) -> Names:
        return Names(self.groups[0].solution.variables or ())

    @property
    def freed(self) -> Names:
        return self.variables.pick(np.flatnonzero(~self.held))

    @property
    def verdicts(self) -> list[Verdict]:
        """A level's test assumes the level before, so none is judged after the first that does not pass."""
        found: list[Verdict] = []
        for level in self.levels:
            if level.estimate.is_proper and found and found[-1] not in _PASSING:
                found.append("not judged")
            else:
                found.append(_verdict(level, is_first=not found))
        return found

    @property
    def passed(self) -> int:
        """How many levels hold, exactly or approximately."""
        return sum(verdict in _PASSING for verdict in self.verdicts)

    @property
    def means_are_comparable(self) -> bool:
        return self.passed > MODELS.index("Scalar") and not self.has_loose_factor

    @property
    def has_loose_factor(self) -> bool:
        """Whether, in some direction of the factors, the held variables have too little of the squared loadings."""
        basis = lapack.qr(self.levels.configural.estimate.parameters.loadings[0])[0]
        return bool(lapack.svd(basis[self.held], compute_uv=False)[-1] ** 2 < _LEAST_HELD_SHARE)

    def saved(self) -> Matrix:
        levels = self.levels
        columns: dict[str, Any] = {
            "CHISQ": [level.chi_square for level in levels],
            "DF": [level.df for level in levels],
            "CFI": [level.cfi for level in levels],
            "RMSEA": [level.rmsea for level in levels],
            "P": [level.p for level in levels],
            "CHISQ_DIFF": [level.added_chi_square for level in levels],
            "DF_DIFF": [level.added_df for level in levels],
            "P_DIFF": [level.added_p for level in levels],
            "VERDICT$": self.verdicts,
        }
        return Matrix.of_columns(columns, MODELS)

    def standing_out(self, part: Part) -> list[Release]:
        return [release for release in self.releases if release.part == part and release.adjusted_p < ALPHA]
