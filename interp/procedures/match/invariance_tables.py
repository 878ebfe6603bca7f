"""The tables of INVARIANCE: the models, the variables most to blame, and the factor means."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interp.errors import counted, listing
from interp.model.matrix import Matrix
from interp.model.results import ColumnGroup, Result, Table, Text
from interp.procedures.match.invariance import MODELS, Invariance
from interp.stats.invariance.blame import Part, Release
from interp.stats.invariance.means import FactorMeans
from interp.stats.invariance.models import Level

_MOST_BLAMED = 3


def results(invariance: Invariance) -> Iterator[Result]:
    yield _models_table(invariance)
    yield from _blame_table(invariance)
    if invariance.means:
        yield _means_table(invariance, invariance.means)


def _models_table(invariance: Invariance) -> Table:
    saved = invariance.saved()
    headings = {"CHISQ": "Chi-sq", "DF": "df", "P": "p", "CFI": "CFI", "RMSEA": "RMSEA"}
    headings |= {"CHISQ_DIFF": "+Chi-sq", "DF_DIFF": "+df", "P_DIFF": "p(+)", "VERDICT$": "Verdict"}
    columns = {heading: saved.column(saved.variables.require(name, "column")) for name, heading in headings.items()}
    return Table(
        "Invariance of maximum likelihood factors",
        Matrix.of_columns(columns, MODELS),
        decimals={"df": 0, "+df": 0},
        blank_missing=("+Chi-sq", "+df", "p(+)"),
        footnote=" ".join(_remarks(invariance)),
    )


def _remarks(invariance: Invariance) -> Iterator[str]:
    yield "+ tests a model against the one above. The tests assume independent groups and normal variables."
    if invariance.freed:
        yield f"Free in each group: {listing(invariance.freed)}."
    if not all(group.factoring.recipe.method == "MLA" for group in invariance.groups):
        kept = "components" if any(group.factoring.is_components for group in invariance.groups) else "another method's"
        yield f"The solutions kept are {kept}; these models are maximum likelihood common factors all the same."
    if dropped := sum(group.dropped for group in invariance.groups):
        yield f"Dropped for missing values: {counted(dropped, 'case')}."


def _blame_table(invariance: Invariance) -> Iterator[Result]:
    shown: list[Release] = []
    remarks = []
    parts: dict[Part, Level] = {"loadings": invariance.levels.metric, "intercept": invariance.levels.scalar}
    for part, level in parts.items():
        found = invariance.standing_out(part)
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
        rows = [f"{invariance.variables[release.variable]} {release.part}" for release in shown]
        method = f"Score tests, with p adjusted for {2 * invariance.held.sum()} tests."
        caution = "One unequal variable can make others look so."
        footnote = " ".join([method, *remarks, caution])
        yield Table("Most to blame", Matrix.of_columns(columns, rows), decimals={"df": 0}, footnote=footnote)
    elif remarks:
        yield Text(" ".join(remarks))


def _means_table(invariance: Invariance, means: FactorMeans) -> Table:
    first = invariance.groups[0]
    columns: dict[str, Any] = {"N": [group.sample.size for group in invariance.groups]}
    headings = []
    for place, name in enumerate(first.solution.factors):
        headings.append(ColumnGroup(name, range(len(columns), len(columns) + 2)))
        columns[f"Mean({place + 1})"] = means.means[:, place]
        columns[f"SE({place + 1})"] = means.errors[:, place]
    title = "Factor means in the scalar model"
    return Table(
        title if invariance.means_are_comparable else f"{title}: not to be compared",
        Matrix.of_columns(columns, [group.label for group in invariance.groups]),
        decimals={"N": 0},
        blank_missing=tuple(columns),
        groups=headings,
        footnote=f"Differences from {first.solution.title}, on its factors and in its standard deviations.",
    )
