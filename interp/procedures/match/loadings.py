"""Finds the solutions that MATCH names, works out which way each lies, and lines up their variables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.declarations.commands import Call
from interp.declarations.options import Options
from interp.errors import Span, SycError, blame, counted, did_you_mean, listing
from interp.formats.tables import Reading
from interp.model.data import Variable
from interp.model.matrix import Floats, LoadingKind, Matrix
from interp.model.names import Names, legalised, numbered
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.fit import FactorFit
from interp.runtime.state import Runtime
from interp.storage.locating import Location
from interp.syntax.tree import text_of

_FACTOR_NAME = re.compile(r"(factor|component|comp)[ _.(]?\d+\)?", re.IGNORECASE)
# What R's packages call factors. Variables may have such names too, so the shape must agree.
_SHORT_FACTOR_NAME = re.compile(r"(f|pc|rc|tc|ml|mr|pa|wls|uls|dim)[ _.]?\d+", re.IGNORECASE)
_DEFAULT_NAME = re.compile(r"(?:V|COL\()?(\d+)\)?")


class Loadings(NamedTuple):
    name: str
    loadings: Floats
    """A row for each variable."""
    variables: Names | None
    factors: Names
    kind: LoadingKind | None
    span: Span
    label: str = ""
    reading: str = ""
    """Which way it was taken to lie, and why."""
    factoring: Factoring | None = None
    rows: NDArray[np.intp] | slice = slice(None)
    """Where the rows are in the analysis."""
    location: Location | None = None
    keying: Floats | float = 1.0
    """A column with -1 for each variable that REKEY has reflected."""

    @property
    def is_oblique(self) -> bool:
        return self.kind in ("pattern", "structure")

    @property
    def title(self) -> str:
        """Its name in a sentence: that of its group, if it has one."""
        return f"the group {self.label.replace('$ = ', ' = ')}" if " = " in self.label else self.name

    @property
    def keys(self) -> Names:
        """The variables' names as they are compared: `Item 1` in a row is the heading `Item_1`."""
        return Names(
            (name if name.isdecimal() else legalised(name) or name).casefold() for name in self.variables or ()
        )


class _Found(NamedTuple):
    name: str
    label: str
    matrix: Matrix
    span: Span
    location: Location | None = None
    factoring: Factoring | None = None


def load(runtime: Runtime, call: Call) -> list[Loadings]:
    found = list(_find(runtime, call))
    if len(found) < 2:
        hint = "Name two matrices or files, or a family that ESTIMATE / NAME= kept under BY."
        raise SycError("MATCH needs at least two solutions.", hint=hint)
    tall = [each.matrix for each in found if each.matrix.height >= each.matrix.width]
    row_names = {legalised(name).casefold() for matrix in tall for name in _meaningful(matrix.row_names) or ()}
    solutions = []
    for each in found:
        with blame(each.span):
            solutions.append(_solution(each, call.options, row_names))
        if not each.matrix.traits.converged:
            runtime.warn(f"{each.name} comes from an extraction that did not converge.", each.span)
    _require_one_kind(solutions)
    return _lined_up(runtime, solutions, "COMMON" in call.options)


def _require_one_kind(solutions: Sequence[Loadings]) -> None:
    by_kind = {solution.kind: solution for solution in solutions}
    if "pattern" in by_kind and "structure" in by_kind:
        pattern, structure = by_kind["pattern"], by_kind["structure"]
        raise SycError(
            f"{pattern.name} has pattern and {structure.name} has structure loadings, which cannot be compared.",
            pattern.span,
            structure.span,
            hint="Save the same kind from both, or keep both with NAME= and use / STRUCTURE.",
        )


def _find(runtime: Runtime, call: Call) -> Iterator[_Found]:
    workspace = runtime.workspace
    for node in call.arguments:
        name = text_of(node)
        family = workspace.family(name)
        if not family and name in workspace:
            family = {name: ""}
        if family:
            for member, label in family.items():
                fit = runtime.fit_behind(workspace[member])
                factoring = fit.factoring if isinstance(fit, FactorFit) else None
                yield _Found(member, label, workspace[member], node.span, factoring=factoring)
            continue
        with blame(node.span):
            try:
                location = runtime.storage.folders.locate(name)
            except SycError as error:
                error.message = error.message.replace("no file", "no matrix or file")
                error.hint = did_you_mean(name, workspace.names()) or error.hint
                raise
            yield _Found(
                name, "", runtime.storage.read(location, Reading(runtime.note)).as_matrix(), node.span, location
            )


def _meaningful(names: Names | None) -> Names | None:
    """The names, unless they only count the places, as R's and pandas' defaults do."""
    if not names or not all(names):
        return None
    matches = [_DEFAULT_NAME.fullmatch(name) for name in names]
    numbers = [int(found[1]) for found in matches if found]
    from_zero, from_one = list(range(len(names))), list(range(1, len(names) + 1))
    return None if numbers in (from_zero, from_one) else names


def _are_factor_names(names: Names | None, other_count: int) -> bool:
    """Such as `Factor1`, or `ML1` where these are fewer than the other side's rows or columns."""
    if not names:
        return False
    patterns = [_FACTOR_NAME, _SHORT_FACTOR_NAME] if len(names) < other_count else [_FACTOR_NAME]
    return all(any(pattern.fullmatch(name) for pattern in patterns) for name in names)


def _variables_are_rows(matrix: Matrix, options: Options, known_variables: set[str]) -> tuple[bool, str]:
    rows, columns = _meaningful(matrix.row_names), _meaningful(matrix.column_names)
    if matrix.traits.variables_in:
        return matrix.traits.variables_in == "rows", "as FACTOR made it"
    if options["ROWS"]:
        return options["ROWS"] == "VARIABLES", f"by ROWS={options['ROWS']}"
    if _are_factor_names(rows, matrix.width):
        return False, "by the factors' names"
    if _are_factor_names(columns, matrix.height):
        return True, "by the factors' names"
    if columns and not rows:
        is_wide = matrix.height <= matrix.width
        if is_wide or known_variables == set(columns.keys):
            return False, "by the variables' names"
    return matrix.height >= matrix.width, "by its shape"


def _not_numbers(found: _Found, place: int) -> SycError:
    name, column = found.name, found.matrix.variables[place]
    variable = Variable.of(column, found.matrix.column(place))
    if variable.type == "numbers and words":
        return variable.not_numbers()
    if found.location:
        remedy = f"load it with USE {name} / MATRIX=m, then write ROWNAME m={column}"
    else:
        remedy = f"write ROWNAME {name}={column}"
    hint = f"If it names the variables, {remedy}. If not, leave it out with a subscript."
    return SycError(f"{name} has the string column {column}, and loadings are numbers.", hint=hint)


def _solution(found: _Found, options: Options, known_variables: set[str]) -> Loadings:
    name, matrix = found.name, found.matrix
    if matrix.text_places:
        raise _not_numbers(found, matrix.text_places[0])
    if 0 in matrix.shape:
        raise SycError(f"{name} has no loadings.")
    in_rows, reason = _variables_are_rows(matrix, options, known_variables)
    matrix = matrix if in_rows else matrix.transposed()
    for names, noun in ((matrix.row_names, "variable"), (matrix.column_names, "factor")):
        if names and names.repeated():
            hint = (
                "Give each its own name with ROWNAME or COLNAME. Solutions saved under BY are better kept with NAME=."
            )
            raise SycError(f"{name} has more than one {noun} named {listing(names.repeated())}.", hint=hint)
    values, kind, factoring = matrix.values, matrix.traits.loadings, found.factoring
    if "STRUCTURE" in options and kind not in ("structure", "orthogonal"):
        if factoring is None:
            hint = "Keep it with ESTIMATE / NAME=, or save it with SAVE / STRUCTURE."
            raise SycError(f"STRUCTURE needs the factor correlations of {name}, which are not known.", hint=hint)
        values, kind = factoring.solution.structure, "structure"
    factors = _meaningful(matrix.column_names) or numbered("FACTOR", matrix.width)
    reading = f"variables in {'rows' if in_rows else 'columns'} ({reason})"
    return Loadings(
        name,
        values,
        matrix.row_names if all(matrix.row_names or ()) else None,
        factors,
        kind,
        found.span,
        found.label,
        reading,
        factoring,
        location=found.location,
    )


def _lined_up(runtime: Runtime, solutions: Sequence[Loadings], common: bool) -> list[Loadings]:
    """The solutions with the same variables in the same order: that of the first one to name them."""
    solutions = _without_default_names(solutions)
    shared = _shared_variables(runtime, solutions, common)
    lined_up = [_with_rows(solution, shared) if solution.variables else solution for solution in solutions]
    for solution in lined_up:
        _require_comparable(solution, lined_up[0])
    orders = {solution.keys for solution in solutions if solution.variables}
    if len(orders) > 1 and not all(solution.variables for solution in solutions):
        raise SycError(
            "Some solutions do not name their variables, and the others list them in different orders.",
            hint="Name the rows with ROWNAME.",
        )
    return lined_up


def _without_default_names(solutions: Sequence[Loadings]) -> list[Loadings]:
    """Names that only count, such as V1, V2..., are dropped, unless another solution uses any of them."""
    uses = Counter(key for solution in solutions for key in solution.keys)

    def is_named(solution: Loadings) -> bool:
        return bool(_meaningful(solution.variables)) or any(uses[key] > 1 for key in solution.keys)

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
                else "Name them alike with ROWNAME or COLNAME, or say which way the matrices lie with / ROWS=."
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


def _require_comparable(solution: Loadings, first: Loadings) -> None:
    size, name = len(solution.loadings), solution.name
    if size != len(first.loadings):
        hint = "Name the variables with ROWNAME and add / COMMON, or say which way the matrices lie with / ROWS=."
        raise SycError(
            f"{first.name} has {counted(len(first.loadings), 'variable')} and {name} has {size}.",
            first.span,
            solution.span,
            hint=hint,
        )
    if size < 2:
        raise SycError("Congruence needs at least two variables.", solution.span)
    gaps = np.argwhere(np.isnan(solution.loadings))
    if len(gaps):
        row, column = gaps[0]
        variable = solution.variables[row] if solution.variables else f"variable {row + 1}"
        hint = "Congruence needs every loading, the small ones too. Save them again with none left blank."
        raise SycError(f"{name} has no loading for {variable} on {solution.factors[column]}.", solution.span, hint=hint)
    if not solution.loadings.any():
        raise SycError(f"All loadings of {name} are zero, so it has no congruence with anything.", solution.span)
