"""MATCH's tables and plots."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from interp.errors import counted, listing
from interp.model.matrix import Matrix
from interp.model.results import Heading, Plot, Result, Table, Text
from interp.procedures.match import many, wording
from interp.procedures.match.comparing import Matching
from interp.procedures.match.comparison import Comparison
from interp.procedures.match.diagnoses import Diagnosis
from interp.procedures.match.plots import angles_plot, matching_plot, pair_title
from interp.procedures.match.saves import congruence_matrix, differences
from interp.runtime.fit import Section
from interp.stats.consensus import agreement
from interp.stats.matching import Assignment

_MOST_PAIRS_LISTED = 12
_MOST_VARIABLES_LISTED = 20


def sections(matching: Matching, diagnoses: Sequence[Diagnosis]) -> Iterator[Section]:
    yield Section([Heading("Factor matching by Tucker's congruence"), Text("\n".join(_how_read(matching)))])
    if matching.consensus is None:
        yield Section(_in_detail(diagnoses[0]))
        return
    yield Section(many.tables(matching))
    middle = matching.consensus
    yield Section([Table("Consensus loadings", Matrix(middle.loadings, middle.variables, middle.factors))], "MEDIUM")
    for diagnosis in diagnoses:
        heading = Heading(f"{diagnosis.comparison.second.name} against the consensus of the others")
        yield Section(chain([heading], _in_detail(diagnosis), _findings(diagnosis)), "MEDIUM")
        yield Section(_asked_for(diagnosis), most="SHORT")


def summary(matching: Matching, diagnoses: Sequence[Diagnosis], more: Iterable[str]) -> Iterator[Text]:
    text = many.summary(matching, diagnoses) if matching.consensus else wording.findings(diagnoses[0])
    yield text._replace(text=" ".join([text.text, *more, *wording.reservations(matching)]))
    yield Text(wording.cautions(matching))


def _findings(diagnosis: Diagnosis) -> Iterator[Text]:
    yield wording.findings(diagnosis)


def _in_detail(diagnosis: Diagnosis) -> Iterator[Result]:
    yield from _pairing(diagnosis.comparison)
    yield _assignments(diagnosis.comparison, diagnosis.matching)
    yield from _asked_for(diagnosis)
    yield from _sampling_error(diagnosis.comparison, diagnosis.matching)
    yield from _items(diagnosis)


def _asked_for(diagnosis: Diagnosis) -> Iterator[Result]:
    yield from _procrustes(diagnosis)
    yield from _chance(diagnosis.comparison, diagnosis.matching)


def plots(matching: Matching) -> Iterator[Plot]:
    if matching.consensus:
        yield from many.plots(matching)
        return
    comparison, (first, second) = matching.comparisons[0], matching.solutions
    names, congruences = (first.label or first.name, second.label or second.name), congruence_matrix(comparison)
    paired = congruences.values[comparison.pairs]
    titles = [pair_title(*pair) for pair in zip(*comparison.pairs, paired, strict=True)]
    yield angles_plot(names[0], names[1:], titles, paired[None])
    yield matching_plot(
        names,
        congruences,
        comparison.pairs,
        Matrix.of(first.loadings[:, comparison.pairs[0]], matching.variables),
        comparison.oriented,
    )


def _how_read(matching: Matching) -> Iterator[str]:
    """Solutions of which all the same can be said share a line."""
    names_by_description: dict[str, list[str]] = {}
    samples = matching.sampling.samples if matching.sampling else [None] * len(matching.solutions)
    for solution, sample in zip(matching.solutions, samples, strict=True):
        description = f"{counted(len(solution.factors), 'factor')} of {len(solution.loadings)} variables"
        if solution.kind:
            description += f", {solution.kind} loadings"
        description += f"; {solution.reading}"
        if matching.comparisons[0].estimates:
            description += f"; sampling error {sample.method}" if sample else "; taken as fixed, since N is not known"
        name = f"{solution.name} ({solution.label})" if solution.label and not matching.consensus else solution.name
        names_by_description.setdefault(description, []).append(name)
    for description, names in names_by_description.items():
        yield f"{listing(names)}: {description}."
    if "POSITION" in matching.options:
        yield "Variables are aligned by position."
    elif all(solution.variables for solution in matching.solutions):
        yield "Variables are aligned by name."
    else:
        yield "Variables are aligned by position, since not all are named."


def _pairing(comparison: Comparison) -> Iterator[Result]:
    first, second = comparison.first, comparison.second
    has_dots = np.isnan(comparison.congruences).any()
    undefined = "A dot marks a zero column, whose congruence is undefined." if has_dots else ""
    yield Table(
        f"Congruence (rows: {first.name}; columns: {second.name})", congruence_matrix(comparison), footnote=undefined
    )
    pairs: dict[str, Any] = {
        "Congruence": comparison.values,
        "Reversed": ["yes" if sign < 0 else "no" for sign in comparison.signs],
        "Band": [wording.band(value) for value in comparison.values],
        "RMS diff": differences(comparison),
        "Loss": comparison.costs,
    }
    footnote = (
        "Congruence is before orienting, RMS diff after it. Loss is how far the best total falls without that pair."
    )
    yield Table("Best one-to-one pairing", Matrix.of_columns(pairs, comparison.pair_names), footnote=footnote)


def _assignments(comparison: Comparison, matching: Matching) -> Table:
    top = matching.options["TOP"]
    shown, best = comparison.assignments[:top], comparison.assignments[0]
    only_differences = len(best.pairs) > _MOST_PAIRS_LISTED

    def listed(assignment: Assignment) -> str:
        pairs = assignment.pairs
        if only_differences:
            pairs = [(i, j) for i, j in pairs if best.partners[i] != j]
        return " ".join(f"{i + 1}-{j + 1}" for i, j in pairs) or "as above"

    columns: dict[str, Any] = {
        "Total": [each.total for each in shown],
        "Behind": [best.total - each.total for each in shown],
    }
    if matching.is_boot:
        columns["Wins"] = comparison.assignment_wins[:top]
    columns["Pairs"] = [listed(each) for each in shown]
    footnote = "Total is the sum of absolute congruences."
    if only_differences:
        footnote += " Only pairs that differ from the best are listed."
    return Table("Best assignments", Matrix.of_columns(columns), footnote=footnote)


def _procrustes(diagnosis: Diagnosis) -> Iterator[Table]:
    comparison, matching = diagnosis.comparison, diagnosis.matching
    if comparison.rotated is None:
        return
    (aim, rotated), first = comparison.rotated, matching.consensus or comparison.first
    found = agreement(aim, rotated)
    cells = np.block([[rotated, found.variables[:, None]], [found.factors, found.total]])
    variables = Matrix(rotated, matching.variables).row_labels
    kind = "oblique" if matching.procrustes_is_oblique else "orthogonal"
    yield Table(
        f"{comparison.second.name} after {kind} Procrustes rotation towards {first.name}",
        Matrix.of(cells, [*variables, "Factor congruence"], [*first.factors, "Congruence"]),
        footnote=f"Total congruence is {found.total:.3f}. {diagnosis.largest_differences(found.distances)}",
    )


def _p_decimals(draws: int) -> int:
    return max(3, len(str(draws - 1)))


def _chance(comparison: Comparison, matching: Matching) -> Iterator[Table]:
    if chance := comparison.chance:
        observed = np.append(np.abs(comparison.values), comparison.assignments[0].total)
        draws = matching.options["CHANCE"]
        columns = {"Observed": observed, "Chance mean": chance.mean, "Chance 95%": chance.upper, "p": chance.p}
        shuffled = "each solution" if matching.consensus else comparison.second.name
        footnote = (
            f"Null hypothesis: which variable has which loadings in {shuffled} is unrelated to the rest."
            f" The variables were shuffled {counted(draws, 'time')} (seed {matching.seed}),"
            " and the whole matching was repeated."
            " A small p says that the factors are related, not that they are the same."
        )
        title = "Absolute congruence against chance" + (f" ({comparison.second.name})" if matching.consensus else "")
        table = Matrix.of_columns(columns, [*comparison.pair_names, "Total"])
        yield Table(title, table, {"p": _p_decimals(draws)}, footnote=footnote)


def _sampling_error(comparison: Comparison, matching: Matching) -> Iterator[Table]:
    sampling, estimates = matching.sampling, comparison.estimates
    if sampling is None or not estimates:
        return
    rows = [*comparison.pair_names, "Total, as a mean"]
    columns: dict[str, Any] = {
        "Oriented": [each.observed for each in estimates],
        "Expected": [each.expected for each in estimates],
    }
    footnote = "Expected is what samples of these sizes reach when the factors are identical"
    if not sampling.is_boot:
        footnote += f", from {counted(sampling.used, 'refit')} (seed {matching.seed})."
        yield Table("Sampling error", Matrix.of_columns(columns, rows), footnote=footnote)
        return
    margin = matching.options["MARGIN"]
    columns["Lower"], columns["Upper"] = zip(*(each.interval() for each in estimates), strict=True)
    columns["Wins"] = [*comparison.wins, comparison.assignment_wins[0]]
    columns["P same"] = [each.p_same for each in estimates]
    columns["Verdict"] = [each.verdict(margin) for each in estimates]
    refits = " ".join(
        f"{solution.name}: {failed:,} failed refits, dropped; {heywood:,} Heywood refits, kept."
        for solution, failed, heywood in zip(matching.solutions, sampling.failed, sampling.heywood, strict=True)
        if (failed or heywood) and any(solution is side for side in (comparison.first, comparison.second))
    )
    sharing = "shared by solutions of the same cases" if wording.shares_cases(matching) else "drawn apart for each"
    footnote += (
        f", and P same tests that. Lower and Upper are 95% limits for the congruence in the population, and the verdict"
        f" sets them against {margin:g}. Wins is how often the pair was chosen again. All are from {sampling.used:,} of"
        f" {counted(sampling.asked, 'resample')} (seed {matching.seed}),"
        f" {sharing}. {refits}"
    )
    yield Table(
        "Bootstrap", Matrix.of_columns(columns, rows), {"P same": _p_decimals(sampling.used)}, footnote=footnote.strip()
    )


def _items(diagnosis: Diagnosis) -> Iterator[Table]:
    """Each variable that stands out, on the factor where it does so most."""
    matching, comparison = diagnosis.matching, diagnosis.comparison
    if not matching.is_boot or diagnosis.keyed_otherwise or not diagnosis.standing_out:
        return
    items, variables = diagnosis.items, diagnosis.standing_out[:_MOST_VARIABLES_LISTED]
    factors = np.abs(items.differences / items.margins)[variables].argmax(axis=1)
    gaps, margins = items.differences[variables, factors], items.margins[variables, factors]
    columns: dict[str, Any] = {
        "Factor": [comparison.first.factors[comparison.pairs[0][factor]] for factor in factors],
        "Difference": gaps,
        "Lower": gaps - margins,
        "Upper": gaps + margins,
        "P": items.p[variables],
    }
    rotation = ", once rotated" if diagnosis.is_after_rotation else ""
    footnote = (
        f"The loading in {comparison.first.name} less that in {comparison.second.name}{rotation}. The 95% limits"
        " and P allow for the number of loadings. SAVE / ITEMS writes every variable."
    )
    table = Matrix.of_columns(columns, [matching.variable_labels[place] for place in variables])
    yield Table("Variables that stand out", table, footnote=footnote)
