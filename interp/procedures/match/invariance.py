"""MATCH / INVARIANCE: whether the groups' loadings, intercepts and uniquenesses are equal, and their factor means."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal

import numpy as np

from interp.errors import counted, listing
from interp.model.matrix import Matrix
from interp.model.names import Names
from interp.model.results import ColumnGroup, Result, Table, Text
from interp.procedures.explaining import p_words
from interp.procedures.match.invariance_groups import Observed, held_variables, observed_groups
from interp.procedures.match.loadings import Loadings
from interp.stats.arrays import Flags
from interp.stats.invariance.blame import Part, Release, releases
from interp.stats.invariance.means import FactorMeans, Orientation, factor_means
from interp.stats.invariance.models import Level, Levels, fit_levels, pooled_deviations
from interp.stats.matching import FAIR

Verdict = Literal["not rejected", "approximate", "rejected", "improper", "failed", "not judged"]

_MODELS = ("Configural", "Metric", "Scalar", "Strict")
_CLAIMS = (
    "configural invariance (the same number of factors)",
    "metric invariance (equal loadings)",
    "scalar invariance (equal intercepts too)",
    "strict invariance (equal uniquenesses too)",
)
_PASSING = ("not rejected", "approximate")
_ALPHA, _CFI_DROP, _LEAST_CFI, _MOST_RMSEA = 0.05, 0.01, 0.9, 0.08
_RULE = (
    "By convention, a level with p < .05 is rejected if CFI falls by over .01 (configural: if CFI is under .90 or RMSEA"
    " over .08), and is otherwise called approximate; not rejecting a level does not prove it."
)
_MOST_BLAMED = 3
_FEW_CASES_PER_VARIABLE = 5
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
        is_significant, is_large = level.p < _ALPHA, level.cfi < _LEAST_CFI or level.rmsea > _MOST_RMSEA
    else:
        is_significant, is_large = level.added_p < _ALPHA, level.cfi_drop > _CFI_DROP
    if not is_significant:
        return "not rejected"
    return "rejected" if is_large else "approximate"


def _evidence(level: Level, is_first: bool) -> str:
    if not is_first:
        test = (
            f"chi-square difference {level.added_chi_square:.2f} on {level.added_df:.0f} df, {p_words(level.added_p)}"
        )
        return f"{test}, {p_words(level.added_p)}, CFI change {-level.cfi_drop:z.3f}"
    if not level.df:
        return "with 0 df it cannot be tested"
    test = f"chi-square {level.chi_square:.2f} on {level.df} df, {p_words(level.p)}"
    return f"{test}, CFI {level.cfi:.3f}, RMSEA {level.rmsea:.3f}"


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
        return self.passed > _MODELS.index("Scalar") and not self.has_loose_factor

    @property
    def has_loose_factor(self) -> bool:
        """Whether, in some direction of the factors, the held variables have too little of the squared loadings."""
        basis = np.linalg.qr(self.levels.configural.estimate.parameters.loadings[0])[0]
        return bool(np.linalg.svd(basis[self.held], compute_uv=False)[-1] ** 2 < _LEAST_HELD_SHARE)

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
        return Matrix.of_columns(columns, _MODELS)

    def results(self) -> Iterator[Result]:
        yield self._models_table()
        yield from self._blame_table()
        if self.means:
            yield self._means_table(self.means)

    def _models_table(self) -> Table:
        saved = self.saved()
        headings = {"CHISQ": "Chi-sq", "DF": "df", "P": "p", "CFI": "CFI", "RMSEA": "RMSEA"}
        headings |= {"CHISQ_DIFF": "+Chi-sq", "DF_DIFF": "+df", "P_DIFF": "p(+)", "VERDICT$": "Verdict"}
        columns = {heading: saved.column(saved.variables.require(name, "column")) for name, heading in headings.items()}
        return Table(
            "Invariance of maximum likelihood factors",
            Matrix.of_columns(columns, _MODELS),
            decimals={"df": 0, "+df": 0},
            blank_missing=("+Chi-sq", "+df", "p(+)"),
            footnote=" ".join(self._remarks()),
        )

    def _remarks(self) -> Iterator[str]:
        yield "+ tests a model against the one above. The tests assume independent groups and normal variables."
        if self.freed:
            yield f"Free in each group: {listing(self.freed)}."
        if not all(group.factoring.recipe.method == "MLA" for group in self.groups):
            kept = "components" if any(group.factoring.is_components for group in self.groups) else "another method's"
            yield f"The solutions kept are {kept}; these models are maximum likelihood common factors all the same."
        if dropped := sum(group.dropped for group in self.groups):
            yield f"Dropped for missing values: {counted(dropped, 'case')}."

    def _standing_out(self, part: Part) -> list[Release]:
        return [release for release in self.releases if release.part == part and release.adjusted_p < _ALPHA]

    def _blame_table(self) -> Iterator[Result]:
        shown: list[Release] = []
        remarks = []
        parts: dict[Part, Level] = {"loadings": self.levels.metric, "intercept": self.levels.scalar}
        for part, level in parts.items():
            found = self._standing_out(part)
            shown += found[:_MOST_BLAMED]
            if level.estimate.is_proper and not found:
                remarks.append(f"No variable stands out for its {part}.")
            elif len(found) > _MOST_BLAMED:
                remarks.append(f"In all, {len(found)} variables have p < .05 for their {part.removesuffix('s')}s.")
        if shown:
            columns: dict[str, Any] = {
                "Chi-sq": [release.chi_square for release in shown],
                "df": [release.df for release in shown],
                "Adjusted p": [release.adjusted_p for release in shown],
            }
            rows = [f"{self.variables[release.variable]} {release.part}" for release in shown]
            method = f"Score tests, with p adjusted for {2 * self.held.sum()} tests."
            caution = "One unequal variable can make others look so."
            footnote = " ".join([method, *remarks, caution])
            yield Table("Most to blame", Matrix.of_columns(columns, rows), decimals={"df": 0}, footnote=footnote)
        elif remarks:
            yield Text(" ".join(remarks))

    def _means_table(self, means: FactorMeans) -> Table:
        first = self.groups[0]
        columns: dict[str, Any] = {"N": [group.sample.size for group in self.groups]}
        headings = []
        for place, name in enumerate(first.solution.factors):
            headings.append(ColumnGroup(name, range(len(columns), len(columns) + 2)))
            columns[f"Mean({place + 1})"] = means.means[:, place]
            columns[f"SE({place + 1})"] = means.errors[:, place]
        title = "Factor means in the scalar model"
        return Table(
            title if self.means_are_comparable else f"{title}: not to be compared",
            Matrix.of_columns(columns, [group.label for group in self.groups]),
            decimals={"N": 0},
            blank_missing=tuple(columns),
            groups=headings,
            footnote=f"Differences from {first.solution.title}, on its factors and in its standard deviations.",
        )

    def sentences(self) -> Iterator[str]:
        cases = counted(sum(group.sample.size for group in self.groups), "complete case")
        freed = f", with {listing(self.freed)} free to differ (partial invariance)" if self.freed else ""
        yield f"Multi-group maximum likelihood factor models were fitted to {cases}{freed}."
        for place, verdict in enumerate(self.verdicts[: self.passed + 1]):
            claim, evidence = _CLAIMS[place].capitalize(), _evidence(self.levels[place], is_first=place == 0)
            yield {
                "not rejected": f"{claim} is not rejected: {evidence}.",
                "approximate": f"{claim} holds only approximately: {evidence}.",
                "rejected": f"{claim} is rejected: {evidence}.",
                "improper": f"{claim} cannot be judged, since its solution is improper.",
                "failed": f"{claim} cannot be judged, since its fit did not converge.",
            }[verdict]
        yield _RULE
        yield self._means_sentence()
        yield from self._advice()

    def _means_sentence(self) -> str:
        if not self.means_are_comparable:
            return "Scalar invariance is not established, so the groups' factor means should not be compared."
        sentence = "The groups' factor means may be compared"
        if self.freed:
            sentence += " through the variables held equal"
        if "approximate" in self.verdicts[: _MODELS.index("Strict")]:
            return f"{sentence}, but the misfit that remains could account for small differences."
        return f"{sentence}."

    def _advice(self) -> Iterator[str]:
        if self.passed > _MODELS.index("Scalar"):
            unequal = [*self._standing_out("loadings")[:1], *self._standing_out("intercept")[:1]]
            if named := listing(f"the {each.part} of {self.variables[each.variable]}" for each in unequal):
                yield f"Even so, score tests find a difference in {named} (adjusted p < .05)."
            return
        if self.verdicts[self.passed] != "rejected":
            return
        if self.passed == 0:
            yield "More factors may be needed, in some groups or all."
            return
        part: Part = "loadings" if self.passed == _MODELS.index("Metric") else "intercept"
        found = self._standing_out(part)
        if not found:
            yield f"No variable stands out for its {part}."
        elif self.held.sum() > len(self.groups[0].solution.factors) + 1:
            worst = self.variables[found[0].variable]
            yield (
                f"Most to blame is {worst}, for its {part} (adjusted {p_words(found[0].adjusted_p)}):"
                f" FREE={' '.join([*self.freed, worst])} would try partial invariance, as an exploratory step."
            )

    def warnings(self) -> Iterator[str]:
        for name, level in zip(_MODELS, self.levels, strict=True):
            if not level.estimate.is_proper:
                yield self._trouble(name.lower(), level)
        if self.has_loose_factor:
            yield "FREE leaves a factor with hardly a variable held equal, so its means are ill determined. Free fewer."
        least = _FEW_CASES_PER_VARIABLE * len(self.held)
        if small := self._titles(group.sample.size < least for group in self.groups):
            yield f"With under {least} complete cases in {small}, the invariance tests reject too often."
        if self.levels.scalar.estimate.is_proper:
            yield from self._doubts_about_means()

    def _titles(self, chosen: Iterable[bool]) -> str:
        return listing((group.solution.title for group in compress(self.groups, chosen)), most=4)

    def _trouble(self, name: str, level: Level) -> str:
        estimate, faults = level.estimate, []
        if (negative := estimate.improper_uniqueness).any():
            variables = listing(self.variables.pick(np.flatnonzero(negative.any(axis=0))), most=4)
            faults.append(f"a uniqueness is at or below zero ({variables}) in {self._titles(map(any, negative))}")
        if (indefinite := estimate.improper_phi).any():
            faults.append(f"the factors' covariance matrix is not positive definite in {self._titles(indefinite)}")
        state = "is improper, so its figures are not to be trusted" if estimate.converged else "did not converge"
        cause = f": {'; '.join(faults)}" if faults else ""
        remedy = "fewer factors, larger groups or fewer in FREE" if self.freed else "fewer factors or larger groups"
        return f"The {name} model {state}{cause}. Try {remedy}."

    def _doubts_about_means(self) -> Iterator[str]:
        first = self.groups[0].solution
        if self.means is None:
            yield "The scalar model's factors could not be rotated, so no means are given. Try another ROTATE."
        elif unlike := first.factors.pick(np.flatnonzero(self.means.congruence < FAIR)):
            yield (
                f"The scalar model has no close counterpart of {listing(unlike)} of {first.title} (congruence under"
                " .85), so the means under that name are those of another factor."
            )
