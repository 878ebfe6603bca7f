"""Whether a student's matrix counts as the lesson's: to the printed decimals, and with any arbitrary signs."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np

from interp.model.matrix import Floats, Matrix, is_text
from interp.runtime.state import Runtime

_ROUNDING, _NOISE = 6e-4, 1e-9


def adopt_signs(student: Runtime, model: Runtime) -> list[str]:
    """Give the model the student's reversed eigenvectors, so that later answers agree. Gives the matrices' names."""
    adopted = reversals(student, model, student.workspace)
    for name, matrix in adopted.items():
        model.workspace.keep(name, matrix)
    return list(adopted)


def reversals(student: Runtime, model: Runtime, names: Iterable[str]) -> dict[str, Matrix]:
    """Those of the student's matrices that are right with some signs reversed.

    Each has the model's names for its rows and columns, since a later answer may pick by them.
    """
    found = {}
    for name in names:
        if name in model.workspace:
            ours, theirs = student.workspace[name], model.workspace[name]
            if not agree(ours, theirs) and is_right(ours, name, model):
                found[name] = ours.named(theirs.row_names, theirs.column_names).having(theirs.traits.after_editing())
    return found


def command_behind(name: str, model: Runtime) -> str:
    """The last command that gave the name to a matrix, by MAT or by an option."""
    naming = re.compile(rf"\b(MAT\s+|NAME\s*=\s*|MATRIX\s*=\s*){re.escape(name)}(?!\w)", re.IGNORECASE)
    return next((command for command in reversed(model.journal) if naming.search(command)), "")


def is_right(found: Matrix, name: str, model: Runtime) -> bool:
    wanted = model.workspace[name]
    if agree(found, wanted):
        return True
    if found.shape != wanted.shape or found.text_places or wanted.text_places:
        return False
    # A file of loadings or coefficients has a row for each component.
    in_rows = wanted.traits.variables_in == "columns"
    ours, theirs = (found.values.T, wanted.values.T) if in_rows else (found.values, wanted.values)
    signs = np.where(np.nansum(ours * theirs, axis=0) < 0, -1, 1)
    return close(ours * signs, theirs) and _has_arbitrary_signs(name, theirs, model)


def _has_arbitrary_signs(name: str, columns: Floats, model: Runtime) -> bool:
    """Whether the columns are loadings, eigenvectors or scores, whose signs the lesson has not set on purpose."""
    command = command_behind(name, model)
    if "-" in command or re.match(r"\s*MATCH\b", command, re.IGNORECASE):
        return False
    if not re.search(r"\b(EIGEN|SVD|FACTOR)\b", "\n".join(model.journal), re.IGNORECASE):
        return False
    traits = model.workspace[name].traits
    if traits.loadings or traits.variables_in:
        return True
    if columns.shape[1] > 1:
        return _are_like_eigenvectors(columns)
    others = (model.workspace[other] for other in list(model.workspace))
    sources = [other.values for other in others if other.height == len(columns) and not other.text_places]
    return any(_are_like_eigenvectors(source) and _lies_along_one_of(columns, source) for source in sources)


def _are_like_eigenvectors(columns: Floats) -> bool:
    """They are at right angles to each other, and are not a diagonal matrix, as the eigenvalues are."""
    count = columns.shape[1]
    return 1 < count < np.count_nonzero(columns) and close(_cosines(columns, columns), np.eye(count))


def _lies_along_one_of(column: Floats, columns: Floats) -> bool:
    return bool(np.isclose(abs(_cosines(column, columns)), 1).any())


def _cosines(first: Floats, second: Floats) -> Floats:
    with np.errstate(all="ignore"):
        cosines: Floats = (first / np.linalg.norm(first, axis=0)).T @ (second / np.linalg.norm(second, axis=0))
    return cosines


def agree(found: Matrix, wanted: Matrix) -> bool:
    if found.shape != wanted.shape or found.text_places != wanted.text_places:
        return False
    pairs = list(zip(found.columns, wanted.columns, strict=True))
    slack = _slack(np.array([theirs for _, theirs in pairs if not is_text(theirs)]))
    return all(np.array_equal(ours, theirs) if is_text(ours) else close(ours, theirs, slack) for ours, theirs in pairs)


def _slack(wanted: Floats) -> float:
    """The three decimals that are printed, or less where all the numbers are so small that 0 would pass for them."""
    size = float(np.nanmax(np.abs(wanted), initial=0))
    return _ROUNDING if size < _NOISE else min(_ROUNDING, size / 50)


def close(ours: Floats, theirs: Floats, slack: float | None = None) -> bool:
    return np.allclose(ours, theirs, rtol=1e-3, atol=slack or _slack(theirs), equal_nan=True)
