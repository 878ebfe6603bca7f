"""Finds the solutions that MATCH names, and works out which way each lies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from interp.declarations.commands import Call
from interp.declarations.options import Options
from interp.errors import Span, SycError, blame, did_you_mean, listing
from interp.formats.printed.loadings import FACTOR_NAME, SHORT_FACTOR_NAME
from interp.formats.tables import Reading
from interp.model.data import Variable
from interp.model.matrix import Matrix
from interp.model.names import Names, legalised, numbered
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.fit import FactorFit
from interp.procedures.match.lining_up import lined_up
from interp.procedures.match.loadings import Loadings, meaningful
from interp.runtime.state import Runtime
from interp.storage.locating import Location
from interp.syntax.tree import text_of

_MOST_STANDARDISED = 3
"""No standardised loading is larger, even in an oblique or improper solution."""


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
    row_names = {legalised(name).casefold() for matrix in tall for name in meaningful(matrix.row_names) or ()}
    solutions = []
    for each in found:
        with blame(each.span):
            solutions.append(_solution(each, call.options, row_names))
        if not each.matrix.traits.converged:
            runtime.warn(f"{each.name} comes from an extraction that did not converge.", each.span)
    _require_one_kind(solutions)
    return lined_up(runtime, solutions, call.options)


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
                name,
                "",
                runtime.storage.read(location, Reading(runtime.note, content="LOADINGS")).as_matrix(),
                node.span,
                location,
            )


def _are_factor_names(names: Names | None, other_count: int) -> bool:
    """Such as `Factor1`, or `ML1` where these are fewer than the other side's rows or columns."""
    if not names:
        return False
    patterns = [FACTOR_NAME, SHORT_FACTOR_NAME] if len(names) < other_count else [FACTOR_NAME]
    return all(any(pattern.fullmatch(name) for pattern in patterns) for name in names)


def _variables_are_rows(matrix: Matrix, options: Options, known_variables: set[str]) -> tuple[bool, str]:
    rows, columns = meaningful(matrix.row_names), meaningful(matrix.column_names)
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
    hint = f"If it names the variables, write ROWNAME {name}={column}, or load the file with / TYPE=LOADINGS."
    return SycError(f"{name} has the string column {column}, and loadings are numbers.", hint=hint)


def _require_plausible(name: str, matrix: Matrix) -> None:
    """Loadings on any one scale will do, but not a few figures far beyond the rest, such as percentages."""
    sizes = np.abs(np.nan_to_num(matrix.values))
    is_small = sizes <= 1
    if sizes.max() > _MOST_STANDARDISED and max(is_small.all(axis=0).mean(), is_small.all(axis=1).mean()) >= 2 / 3:
        row, column = np.unravel_index(sizes.argmax(), sizes.shape)
        raise SycError(
            f"{name} has {matrix.values[row, column]:g} in the row {matrix.row_labels[row]}, which is unlike its"
            " other loadings.",
            hint="Load it with USE / TYPE=LOADINGS MATRIX=, adding FOOTER= for rows that hold no loadings. If it is a"
            " loading, add / ASIS here.",
        )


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
    if not matrix.traits.variables_in and "ASIS" not in options:
        _require_plausible(name, matrix)
    if "BLANK" in options:
        values = np.nan_to_num(values)
    if "STRUCTURE" in options and kind not in ("structure", "orthogonal"):
        if factoring is None:
            hint = "Keep it with ESTIMATE / NAME=, or save it with SAVE / STRUCTURE."
            raise SycError(f"STRUCTURE needs the factor correlations of {name}, which are not known.", hint=hint)
        values, kind = factoring.solution.structure, "structure"
    factors = meaningful(matrix.column_names) or numbered("FACTOR", matrix.width)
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
