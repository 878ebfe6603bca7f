"""What SAVE and NAME can keep from MATCH."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from interp.declarations.commands import SaveForms
from interp.declarations.options import Option
from interp.model.joining import labelled_stack
from interp.model.matrix import Floats, Matrix, Traits
from interp.model.names import Names, numbered
from interp.procedures.match import wording
from interp.procedures.match.comparison import Comparison
from interp.procedures.match.diagnoses import Diagnosis
from interp.stats.consensus import agreement
from interp.stats.matching import UNMATCHED

FORMS = SaveForms(
    [
        Option("PAIRS", "A row for each pair. This is the default.", one_of="form"),
        Option("CONGRUENCE", "The congruence matrix.", one_of="form"),
        Option("ASSIGNMENTS", "A row for each of the best assignments.", one_of="form"),
        Option("ALIGNED", "The second solution, reordered and oriented to the first.", one_of="form"),
        Option("ITEMS", "A row for each variable: its differences in loadings, their limits, and P.", one_of="form"),
        Option(
            "INVARIANCE",
            "A row for each model of invariance.",
            one_of="form",
            example="USE holzinger\nBY school$\nFACTOR\nMODEL visual..capitals\n"
            "ESTIMATE / METHOD=MLA NUMBER=3 NAME=school\n"
            "SAVE result / INVARIANCE\nMATCH school / INVARIANCE\nUSE result\nLIST",
        ),
    ]
)


def saved(form: str, diagnoses: Sequence[Diagnosis]) -> Matrix:
    parts = [(each.comparison.second.name, _TABLES[form](each)) for each in diagnoses]
    if len(parts) == 1:
        return parts[0][1]
    if form in ("CONGRUENCE", "ALIGNED"):
        # With a row for each of a solution's own factors, solutions of different sizes fit one file.
        parts = [(name, part.transposed()) for name, part in parts]
        parts = [(name, part.named(part.row_names, parts[0][1].column_names)) for name, part in parts]
    return labelled_stack("SOLUTION$", parts)


def congruence_matrix(comparison: Comparison) -> Matrix:
    return Matrix(comparison.congruences, comparison.first.factors, comparison.second.factors)


def differences(comparison: Comparison) -> Floats:
    """The root mean square difference of each pair's loadings, once oriented."""
    gaps = comparison.first.loadings[:, comparison.pairs[0]] - comparison.oriented
    roots: Floats = np.hypot.reduce(gaps, axis=0) / len(gaps) ** 0.5
    return roots


def _pairs(diagnosis: Diagnosis) -> Matrix:
    matching, comparison = diagnosis.matching, diagnosis.comparison
    (firsts, seconds), estimates = comparison.pairs, comparison.estimates[:-1]
    columns: dict[str, Any] = {
        "FIRST": np.add(firsts, 1.0),
        "SECOND": np.add(seconds, 1.0),
        "CONGRUENCE": comparison.values,
        "REVERSED": comparison.signs < 0,
        "RMS": differences(comparison),
        "LOSS": comparison.costs,
    }
    if comparison.rotated:
        columns["PROCRUSTES"] = agreement(*comparison.rotated).factors[firsts]
    if chance := comparison.chance:
        columns |= {"CHANCE_MEAN": chance.mean[:-1], "CHANCE": chance.upper[:-1], "P": chance.p[:-1]}
    if matching.is_boot:
        columns["LOWER"], columns["UPPER"] = zip(*(each.interval() for each in estimates), strict=True)
        columns["WINS"] = comparison.wins
    if estimates:
        size = wording.size_of(matching, comparison.second) if matching.consensus else wording.total_cases(matching)
        columns |= {"N": [size] * len(estimates), "EXPECTED": [each.expected for each in estimates]}
    if matching.is_boot:
        verdicts = [each.verdict(matching.options["MARGIN"]) for each in estimates]
        needed = [
            wording.cases_needed(each, matching) if verdict == "unclear" else np.nan
            for each, verdict in zip(estimates, verdicts, strict=True)
        ]
        columns |= {"P_SAME": [each.p_same for each in estimates], "N_NEEDED": needed, "VERDICT$": verdicts}
    return Matrix.of_columns(columns)


def _items(diagnosis: Diagnosis) -> Matrix:
    """Numbered by the first solution's factors."""
    items, comparison = diagnosis.items, diagnosis.comparison
    columns = {"P": items.p}
    limits = {
        "DIFF": items.differences,
        "LOWER": items.differences - items.margins,
        "UPPER": items.differences + items.margins,
    }
    for stem, paired in limits.items():
        values = np.full(comparison.first.loadings.shape, np.nan)
        values[:, comparison.pairs[0]] = paired
        columns |= zip(numbered(stem, len(comparison.first.factors)), values.T, strict=True)
    return Matrix.of_columns(columns, diagnosis.matching.variables)


def _assignments(diagnosis: Diagnosis) -> Matrix:
    """The total, and each factor's partner by its number."""
    comparison, top = diagnosis.comparison, diagnosis.matching.options["TOP"]
    best = comparison.assignments[:top]
    partners = np.array([each.partners for each in best])
    columns = {"TOTAL": np.array([each.total for each in best])}
    columns |= {f"PARTNER({j})": np.where(each == UNMATCHED, np.nan, each + 1) for j, each in enumerate(partners.T, 1)}
    if diagnosis.matching.is_boot:
        columns["WINS"] = comparison.assignment_wins[:top]
    return Matrix.of_columns(columns)


def aligned(comparison: Comparison) -> Matrix:
    """The second solution under the first's factor names. Its factors without a partner come last, as `EXTRA(j)`."""
    (firsts, seconds), first, second = comparison.pairs, comparison.first, comparison.second
    rest = [place for place in range(len(second.factors)) if place not in seconds]
    names = Names([*first.factors.pick(firsts), *(f"EXTRA({place + 1})" for place in rest)])
    values = np.hstack([comparison.oriented, second.loadings[:, rest]])
    return Matrix(values, first.variables or second.variables, names, Traits(loadings=second.kind, variables_in="rows"))


_TABLES: Mapping[str, Callable[[Diagnosis], Matrix]] = {
    "PAIRS": _pairs,
    "CONGRUENCE": lambda diagnosis: congruence_matrix(diagnosis.comparison),
    "ASSIGNMENTS": _assignments,
    "ALIGNED": lambda diagnosis: aligned(diagnosis.comparison),
    "ITEMS": _items,
}
