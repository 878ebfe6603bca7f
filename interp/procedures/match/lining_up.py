"""Lines up the variables of the solutions that MATCH compares."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError, counted, listing
from interp.model.names import Names, legalised
from interp.procedures.match.loadings import Loadings, meaningful
from interp.runtime.state import Runtime


def lined_up(runtime: Runtime, solutions: Sequence[Loadings], options: Options) -> list[Loadings]:
    """The solutions with the same variables in the same order: that of the first one to name them."""
    if "POSITION" in options:
        solutions = _named_by_position(solutions)
    solutions = _named_by_wording(runtime, _without_default_names(solutions))
    shared = _shared_variables(runtime, solutions, "COMMON" in options)
    arranged = [_with_rows(solution, shared) if solution.variables else solution for solution in solutions]
    for solution in arranged:
        _require_comparable(solution, arranged[0])
    orders = {solution.keys for solution in solutions if solution.variables}
    if len(orders) > 1 and not all(solution.variables for solution in solutions):
        raise SycError(
            "Some solutions do not name their variables, and the others list them in different orders.",
            hint="Name the rows with ROWNAME.",
        )
    return arranged


def _named_by_position(solutions: Sequence[Loadings]) -> list[Loadings]:
    """All take the names of the first that has any."""
    first = next((each for each in solutions if each.variables), solutions[0])
    for each in solutions:
        _require_same_size(each, first)
    return [each._replace(variables=first.variables) for each in solutions]


def _named_by_wording(runtime: Runtime, solutions: Sequence[Loadings]) -> list[Loadings]:
    """A table's row `I feel calm` takes the name Q1, if another solution has Q1 and the data label it so."""
    data = runtime.state.data
    used = {key for solution in solutions for key in solution.keys}
    by_wording: dict[str, set[str]] = {}
    for variable in data.table if data else ():
        if variable.label and variable.name.casefold() in used:
            for wording in (variable.label, re.split(r" - |\[", variable.label)[-1]):
                by_wording.setdefault(legalised(wording).casefold(), set()).add(variable.name)
    names = {key: found.pop() for key, found in by_wording.items() if len(found) == 1}
    shared = set.intersection(*(set(each.keys) for each in solutions if each.variables), used)
    renamed = []
    for solution in solutions:
        pairs = zip(solution.variables or (), solution.keys, strict=True)
        own = Names(name if key in shared else names.get(key, name) for name, key in pairs)
        if own and own != solution.variables and not solution.factoring:
            runtime.note(f"The rows of {solution.name} were paired with the data's variables by their labels.")
            solution = solution._replace(variables=own)
        renamed.append(solution)
    return renamed


def _without_default_names(solutions: Sequence[Loadings]) -> list[Loadings]:
    """Names that only count, such as V1, V2..., are dropped, unless another solution uses any of them."""
    uses = Counter(key for solution in solutions for key in solution.keys)

    def is_named(solution: Loadings) -> bool:
        return bool(meaningful(solution.variables)) or any(uses[key] > 1 for key in solution.keys)

    return [each if is_named(each) else each._replace(variables=None) for each in solutions]


def _shared_variables(runtime: Runtime, solutions: Sequence[Loadings], common: bool) -> list[str]:
    """The keys that all solutions with names have. Any others are an error or, under COMMON, a note."""
    named = [solution for solution in solutions if solution.variables]
    if not named:
        return []
    for solution in named:
        if solution.keys.repeated():
            raise SycError(
                f"{solution.name} has more than one variable named {listing(solution.keys.repeated())}.", solution.span
            )
    in_all = set.intersection(*(set(each.keys) for each in named))
    shared = [key for key in named[0].keys if key in in_all]
    extra = {
        each.name: [name for name, key in zip(each.variables or (), each.keys, strict=True) if key not in in_all]
        for each in named
    }
    if differences := " ".join(f"Not in all: {listing(names)} (in {name})." for name, names in extra.items() if names):
        if not common or len(shared) < 2 or len(named) < len(solutions):
            hint = (
                f"/ COMMON compares the {len(shared)} that they share."
                if len(shared) > 1
                else "If they are the same ones in the same order, add / POSITION. ROWNAME renames them, and"
                " / ROWS= says which way the matrices lie."
            )
            raise SycError(f"The solutions have different variables. {differences}", hint=hint)
        runtime.note(f"Compared the {len(shared)} common variables. {differences}")
    return shared


def _with_rows(solution: Loadings, keys: list[str]) -> Loadings:
    own = solution.keys
    rows = np.array([own.require(key, "variable") for key in keys], np.intp)
    return solution._replace(
        loadings=solution.loadings[rows], variables=Names(solution.variables or ()).pick(rows), rows=rows
    )


def _require_same_size(solution: Loadings, first: Loadings) -> None:
    size, name = len(solution.loadings), solution.name
    if size != len(first.loadings):
        hint = "Name the variables with ROWNAME and add / COMMON, or say which way the matrices lie with / ROWS=."
        raise SycError(
            f"{first.name} has {counted(len(first.loadings), 'variable')} and {name} has {size}.",
            first.span,
            solution.span,
            hint=hint,
        )


def _require_comparable(solution: Loadings, first: Loadings) -> None:
    _require_same_size(solution, first)
    name = solution.name
    if len(solution.loadings) < 2:
        raise SycError("Congruence needs at least two variables.", solution.span)
    gaps = np.argwhere(np.isnan(solution.loadings))
    if len(gaps):
        row, column = gaps[0]
        variable = solution.variables[row] if solution.variables else f"variable {row + 1}"
        hint = "If small loadings were left out, / BLANK counts them as 0."
        raise SycError(f"{name} has no loading for {variable} on {solution.factors[column]}.", solution.span, hint=hint)
    if not solution.loadings.any():
        raise SycError(f"All loadings of {name} are zero, so it has no congruence with anything.", solution.span)
