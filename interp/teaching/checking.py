"""Compares a student's workspace with the one that a lesson's answers make, and names the mistake."""

from __future__ import annotations

import re

from interp.commands.transforming import drop
from interp.errors import SycError
from interp.model.data import Data
from interp.model.matrix import Floats, Matrix
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.teaching.agreement import agree, close, command_behind, is_right

_SLIPS = (
    (r"\bCOL(?=[A-Z]+\()", "ROW", "was computed along the rows, and the columns are wanted: `COL`, not `ROW`."),
    (r"\bROW(?=[A-Z]+\()", "COL", "was computed down the columns, and the rows are wanted: `ROW`, not `COL`."),
    (r"##", "^", "comes from `^`, which multiplies a whole matrix by itself. `##` raises each cell to the power."),
    (r"\^", "##", "comes from `##`, which works cell by cell. `^` multiplies a whole matrix by itself."),
    (r"(?<!#)#(?!#)", "*", "comes from `*`, the matrix product. `#` multiplies cell by cell."),
    (r"(?<!\*)\*(?!\*)", "#", "comes from `#`, which works cell by cell. `*` is the matrix product."),
    (r"##\s*2\b", "", "is what you get without squaring. `##2` squares each cell."),
    (r"\bSQR(?=\()", "", "is what you get without the square root, `SQR`."),
    (r"\bTRP(?=\()", "", "is what you get without transposing. Use `TRP`."),
    (r"\bINV(?=\()", "", "is what you get without the inverse, `INV`."),
    (r"(?<![\w.])1\s*/", "", "is what you get before dividing 1 by the result."),
)
"""Common slips: a pattern in the right formula, what students put in its place, and what to tell them."""


def state_of(runtime: Runtime, name: str) -> Data | Matrix | tuple[str, ...] | None:
    if name == "DATA":
        return runtime.state.data.table if runtime.state.data else None
    if name == "MODEL":
        return runtime.state.of_module.variables or None
    if name not in runtime.workspace:
        return None
    return runtime.workspace[name]


def fault(name: str, student: Runtime, model: Runtime) -> str:
    """A sentence that names the mistake, or nothing if the student has what the model has under that name."""
    found, wanted = state_of(student, name), state_of(model, name)
    if isinstance(wanted, tuple):
        return _fault_of_model(found if isinstance(found, tuple) else (), wanted)
    if isinstance(wanted, Data):
        return _fault_of_data(found, wanted, allows_more=not _has_dropped_variables(model))
    if wanted is None:
        raise SycError(f"The lesson checks {name}, which its answer does not make.")
    if isinstance(found, Matrix) and is_right(found, name, model):
        return ""
    if elsewhere := misplaced(name, student, model):
        return elsewhere
    if not isinstance(found, Matrix):
        return f"There is no matrix named `{name}`."
    return f"`{name}` {_fault_of_matrix(found, name, model)}"


def misplaced(name: str, student: Runtime, model: Runtime) -> str:
    """A sentence if the student has a matrix's right numbers, but not under its name."""
    if name not in model.workspace:
        return ""
    for other in student.workspace:
        matrix = student.workspace[other]
        belongs_there = other in model.workspace and is_right(matrix, other, model)
        if belongs_there or not is_right(matrix, name, model):
            continue
        if name in student.workspace:
            if other in model.workspace and is_right(student.workspace[name], other, model):
                return f"`{name}` holds what belongs in `{other}`: the names are swapped."
            if sum(agree(matrix, model.workspace[each]) for each in list(model.workspace)) > 1:
                continue  # It may be left from an earlier step, and the student's own attempt says more.
        return f"`{other}` has the right numbers, but the name must be `{name}`. `MAT {name}={other}` copies them."
    ours, theirs = student.state.data, model.state.data
    if ours and is_right(ours.table.as_matrix(), name, model):
        belongs_there = theirs is not None and agree(ours.table.as_matrix(), theirs.table.as_matrix())
        if not belongs_there:
            return f"The right numbers are the data in use, and not yet a matrix. Add `/ MATRIX={name}` to `USE`."
    return ""


def _fault_of_model(found: tuple[str, ...], wanted: tuple[str, ...]) -> str:
    if found == wanted:
        return ""
    if not found:
        return "No `MODEL` is in force."
    if lacking := [name for name in wanted if name not in found]:
        return f"The `MODEL` lacks `{' '.join(lacking)}`."
    if extra := [name for name in found if name not in wanted]:
        return f"The `MODEL` should not have `{' '.join(extra)}`."
    return "The `MODEL` has the right variables in another order."


def _has_dropped_variables(model: Runtime) -> bool:
    """If so, a further variable of the student's may be one that should have gone."""
    first_words = re.findall(r"^\s*(\w+)", "\n".join(model.journal), re.MULTILINE)
    return any(model.catalog.find(word, "") is drop for word in first_words)


def _fault_of_data(found: object, wanted: Data, allows_more: bool) -> str:
    if not isinstance(found, Data):
        return "No data are in use."
    if allows_more and all(found.find(name) is not None for name in wanted.names):
        found = found.with_variables(each for each in found if wanted.find(each.name) is not None)
    ours, theirs = found.as_matrix(), wanted.as_matrix()
    if ours.shape != theirs.shape:
        return f"The data should be {theirs.dimensions} (cases by variables), not {ours.dimensions}."
    return "" if agree(ours, theirs) else "The data have the right shape, but other values."


def _fault_of_matrix(found: Matrix, name: str, model: Runtime) -> str:
    wanted = model.workspace[name]
    is_numeric = not found.text_places and not wanted.text_places
    if is_numeric and is_right(found.transposed(), name, model):
        return "is transposed: its rows should be its columns. `TRP` turns it."
    if slip := _slip_behind(found, name, model):
        return slip
    if found.shape != wanted.shape:
        return f"should be {wanted.dimensions}, not {found.dimensions}."
    if is_numeric and close(abs(found.values), abs(wanted.values)):
        return "has numbers of the right size, but a sign is wrong, and here the sign matters."
    if is_numeric and wanted.width > 1 and _has_each_column(found.values, wanted.values):
        return "has the right columns in another order."
    return "has the right shape, but other numbers."


def _has_each_column(found: Floats, wanted: Floats) -> bool:
    return all(any(close(ours, theirs) for ours in found.T) for theirs in wanted.T)


def _slip_behind(found: Matrix, name: str, model: Runtime) -> str:
    """Make each slip in the model's own formula, and see whether it gives what the student has."""
    head, _, formula = command_behind(name, model).partition("=")
    if not re.match(r"\s*MAT\s", head, re.IGNORECASE):
        return ""
    if re.search(rf"\b{re.escape(name)}\b", formula, re.IGNORECASE):
        return ""  # The formula has replaced its own input, so it cannot be tried again.
    scratch = Runtime(model.catalog, lambda output: None)
    for pattern, replacement, remark in _SLIPS:
        mistaken, changes = re.subn(pattern, replacement, formula, flags=re.IGNORECASE)
        if not changes:
            continue
        for each in list(model.workspace):
            scratch.workspace.keep(each, model.workspace[each])
        try:
            Interpreter(scratch).run("<slip>", f"{head}={mistaken}")
        except SycError:
            continue
        if agree(found, scratch.workspace[name]):
            return remark
    return ""
