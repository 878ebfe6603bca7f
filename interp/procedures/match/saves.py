"""What SAVE and NAME can keep from MATCH."""

from __future__ import annotations

import numpy as np

from interp.declarations.commands import SaveForms
from interp.declarations.options import Option
from interp.model.joining import labelled_stack
from interp.model.matrix import Floats, Matrix, Traits
from interp.model.names import Names
from interp.procedures.match.comparing import Comparison, Matching
from interp.stats.consensus import agreement
from interp.stats.matching import UNMATCHED

FORMS = SaveForms(
    [
        Option("PAIRS", "A row for each pair. This is the default.", one_of="form"),
        Option("CONGRUENCE", "The congruence matrix.", one_of="form"),
        Option("ASSIGNMENTS", "A row for each of the best assignments.", one_of="form"),
        Option("ALIGNED", "The second solution, reordered and oriented to the first.", one_of="form"),
    ]
)


def saved(form: str, matching: Matching) -> Matrix:
    def table(comparison: Comparison) -> Matrix:
        if form == "ASSIGNMENTS":
            return _assignments(comparison, matching.top)
        return {"PAIRS": _pairs, "CONGRUENCE": congruence_matrix, "ALIGNED": aligned}[form](comparison)

    parts = [(comparison.second.name, table(comparison)) for comparison in matching.comparisons]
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


def _pairs(comparison: Comparison) -> Matrix:
    firsts, seconds = comparison.pairs
    columns = {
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
    if stability := comparison.stability:
        columns |= {"LOWER": stability.lower, "UPPER": stability.upper, "WINS": stability.wins}
    return Matrix.of_columns(columns)


def _assignments(comparison: Comparison, top: int) -> Matrix:
    """The total, and each factor's partner by its number."""
    best = comparison.assignments[:top]
    partners = np.array([each.partners for each in best])
    columns = {"TOTAL": np.array([each.total for each in best])}
    columns |= {f"PARTNER({j})": np.where(each == UNMATCHED, np.nan, each + 1) for j, each in enumerate(partners.T, 1)}
    if comparison.stability:
        columns["WINS"] = comparison.stability.assignment_wins[:top]
    return Matrix.of_columns(columns)


def aligned(comparison: Comparison) -> Matrix:
    """The second solution under the first's factor names. Its factors without a partner come last, as `EXTRA(j)`."""
    (firsts, seconds), first, second = comparison.pairs, comparison.first, comparison.second
    rest = [place for place in range(len(second.factors)) if place not in seconds]
    names = Names([*first.factors.pick(firsts), *(f"EXTRA({place + 1})" for place in rest)])
    values = np.hstack([comparison.oriented, second.loadings[:, rest]])
    return Matrix(values, first.variables or second.variables, names, Traits(loadings=second.kind, variables_in="rows"))
