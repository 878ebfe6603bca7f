"""MATCH's tables and plots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from interp.declarations.options import Options
from interp.errors import counted, listing
from interp.model.matrix import Matrix
from interp.model.results import Heading, Plot, Result, Table, Text
from interp.procedures.match import wording
from interp.procedures.match.comparing import Comparison, Matching
from interp.procedures.match.plots import matching_plot
from interp.procedures.match.saves import congruence_matrix, differences
from interp.stats.consensus import agreement
from interp.stats.matching import Assignment

_MOST_PLOTTED = 12
_MOST_PAIRS_LISTED = 12
_VARIABLES_NAMED = 3


def report(options: Options, matching: Matching) -> Iterator[Result]:
    yield Heading("Factor matching by Tucker's congruence")
    yield Text("\n".join(_how_read(matching)))
    several = len(matching.comparisons) > 1
    if several:
        yield from _consensus(matching)
    for comparison in matching.comparisons:
        if several:
            yield Heading(f"{comparison.second.name} against the consensus")
        yield from _pairing(comparison)
        yield _assignments(comparison, matching.top)
        yield from _procrustes(comparison, options["PROCRUSTES"], matching)
        yield from _chance(comparison, options["CHANCE"], matching)
        yield from _stability(comparison, matching)
        yield wording.findings(comparison, options["TIE"])
    yield Text(wording.cautions(matching))


def plots(matching: Matching) -> Iterator[Plot]:
    if len(matching.comparisons) > _MOST_PLOTTED:
        return
    for comparison in matching.comparisons:
        first, second = comparison.first, comparison.second
        yield matching_plot(
            (first.label or first.name, second.label or second.name),
            congruence_matrix(comparison),
            comparison.pairs,
            Matrix.of(first.loadings[:, comparison.pairs[0]], matching.variables),
            comparison.oriented,
        )


def _how_read(matching: Matching) -> Iterator[str]:
    for solution in matching.solutions:
        size = f"{counted(len(solution.factors), 'factor')} of {len(solution.loadings)} variables"
        kind = f", {solution.kind} loadings" if solution.kind else ""
        label = f" ({solution.label})" if solution.label else ""
        yield f"{solution.name}{label}: {size}{kind}; {solution.reading}."
    named = all(solution.variables for solution in matching.solutions)
    yield "Variables are aligned by name." if named else "Variables are aligned by position, since not all are named."


def _consensus(matching: Matching) -> Iterator[Result]:
    middle = matching.comparisons[0].first
    yield Table("Consensus loadings", Matrix(middle.loadings, middle.variables, middle.factors))
    values = np.full((len(matching.comparisons), len(middle.factors)), np.nan)
    for row, comparison in zip(values, matching.comparisons, strict=True):
        row[comparison.pairs[0]] = np.abs(comparison.values)
    names = [solution.name for solution in matching.solutions]
    yield Table("Congruence with the consensus, once oriented", Matrix.of(values, names, middle.factors))


def _pair_names(comparison: Comparison) -> list[str]:
    first, second = comparison.first.factors, comparison.second.factors
    return [f"{first[i]} with {second[j]}" for i, j in comparison.assignments[0].pairs]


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
    yield Table("Best one-to-one pairing", Matrix.of_columns(pairs, _pair_names(comparison)), footnote=footnote)


def _assignments(comparison: Comparison, top: int) -> Table:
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
    if comparison.stability:
        columns["Wins"] = comparison.stability.assignment_wins[:top]
    columns["Pairs"] = [listed(each) for each in shown]
    footnote = "Total is the sum of absolute congruences."
    if only_differences:
        footnote += " Only pairs that differ from the best are listed."
    return Table("Best assignments", Matrix.of_columns(columns), footnote=footnote)


def _procrustes(comparison: Comparison, kind: str, matching: Matching) -> Iterator[Result]:
    if comparison.rotated is None:
        return
    (aim, rotated), first = comparison.rotated, comparison.first
    found = agreement(aim, rotated)
    cells = np.block([[rotated, found.variables[:, None]], [found.factors, found.total]])
    variables = Matrix(rotated, matching.variables).row_labels
    table = Matrix.of(cells, [*variables, "Factor congruence"], [*first.factors, "Congruence"])
    most = listing(
        f"{variables[i]} ({found.distances[i]:.3f})"
        for i in np.argsort(-found.distances, kind="stable")[:_VARIABLES_NAMED]
    )
    footnote = f"Total congruence is {found.total:.3f}. By RMS difference, the variables that differ most are {most}."
    yield Table(
        f"{comparison.second.name} after {kind.lower()} Procrustes rotation towards {first.name}",
        table,
        footnote=footnote,
    )


def _chance(comparison: Comparison, draws: int, matching: Matching) -> Iterator[Result]:
    if chance := comparison.chance:
        observed = np.append(np.abs(comparison.values), comparison.assignments[0].total)
        columns = {"Observed": observed, "Chance mean": chance.mean, "Chance 95%": chance.upper, "p": chance.p}
        shuffled = "each solution" if len(matching.comparisons) > 1 else comparison.second.name
        footnote = (
            f"Null hypothesis: which variable has which loadings in {shuffled} is unrelated to the rest."
            f" The variables were shuffled {counted(draws, 'time')} (seed {matching.seed}),"
            " and the whole matching was repeated."
            " A small p says that the factors are related, not that they are the same."
        )
        table = Matrix.of_columns(columns, [*_pair_names(comparison), "Total"])
        yield Table("Absolute congruence against chance", table, {"p": max(3, len(str(draws - 1)))}, footnote=footnote)


def _stability(comparison: Comparison, matching: Matching) -> Iterator[Result]:
    stability, resampling = comparison.stability, matching.resampling
    if stability is None or resampling is None:
        return
    columns = {
        "Oriented": np.abs(comparison.values),
        "Lower": stability.lower,
        "Upper": stability.upper,
        "Wins": stability.wins,
    }
    own = {comparison.first.name, comparison.second.name}
    refits = " ".join(
        f"{solution.name}: {failed:,} failed refits, dropped; {heywood:,} Heywood refits, kept."
        for solution, failed, heywood in zip(matching.solutions, resampling.failed, resampling.heywood, strict=True)
        if solution.name in own
    )
    footnote = (
        f"95% percentile intervals from {resampling.used:,} of {counted(resampling.asked, 'resample')}"
        f" (seed {matching.seed}),"
        f" {'shared by solutions of the same cases' if resampling.shared else 'drawn apart for each solution'}."
        f" Wins is the share in which the pair was chosen again. {refits}"
    )
    yield Table("Bootstrap", Matrix.of_columns(columns, _pair_names(comparison)), footnote=footnote)
