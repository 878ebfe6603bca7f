"""Matrices side by side and stacked, with their names and string columns."""

from collections.abc import Iterable, Sequence

import numpy as np

from interp.errors import SycError
from interp.limits import require_memory
from interp.model.matrix import Matrix, blank_like, is_text, text_column
from interp.model.names import Names


def beside(parts: Sequence[Matrix]) -> Matrix:
    """Matrices of one height, left to right."""
    rows = next((part.row_names for part in parts if part.row_names), None)
    columns = _joined((part.column_names, part.width) for part in parts)
    if any(isinstance(part.cells, tuple) for part in parts):
        return Matrix(tuple(column for part in parts for column in part.columns), rows, columns)
    _require_room(parts)
    return Matrix(np.concatenate([part.values for part in parts], axis=1), rows, columns)


def stacked(parts: Sequence[Matrix]) -> Matrix:
    """Matrices of one width, top to bottom."""
    rows = _joined((part.row_names, part.height) for part in parts)
    columns = next((part.column_names for part in parts if part.column_names), None)
    _require_room(parts)
    if not any(part.text_places for part in parts):
        return Matrix(np.concatenate([part.values for part in parts]), rows, columns)
    pieces = list(zip(*(part.columns for part in parts), strict=True))
    for place, piece in enumerate(pieces):
        if len({is_text(column) for column in piece}) > 1:
            name = columns[place] if columns else place + 1
            raise SycError(f"Column {name} is text in one part and numbers in another, so they cannot be stacked.")
    return Matrix(tuple(map(np.concatenate, pieces)), rows, columns)


def stacked_by_name(parts: Sequence[Matrix]) -> Matrix:
    """Matrices top to bottom, with their columns matched by name. A column that one lacks is missing there."""
    if len({part.variables for part in parts}) == 1:
        return stacked(parts)
    models = {name: column for part in parts for name, column in zip(part.variables, part.columns, strict=True)}
    widened = []
    for part in parts:
        own = dict(zip(part.variables, part.columns, strict=True))
        columns = (own[name] if name in own else blank_like(model, part.height) for name, model in models.items())
        widened.append(Matrix(tuple(columns), part.row_names, Names(models)))
    return stacked(widened)


def _require_room(parts: Sequence[Matrix]) -> None:
    require_memory(sum(part.height * part.width for part in parts), "The joined matrix")


def _joined(parts: Iterable[tuple[Names | None, int]]) -> Names | None:
    listed = list(parts)
    if not any(names for names, _ in listed):
        return None
    return Names(name for names, count in listed for name in names or [""] * count)


def labelled_stack(heading: str, parts: Sequence[tuple[str, Matrix]]) -> Matrix:
    """Matrices with the same columns, top to bottom, after a column that tells them apart."""
    if len({part.variables.keys for _, part in parts}) > 1:
        raise SycError(
            "These matrices have different columns, so one file cannot hold them.", hint="Save each by itself."
        )
    labelled = []
    for label, part in parts:
        labels = Matrix((text_column([label] * part.height),), None, Names([heading]))
        labelled.append(beside([labels, part]))
    return stacked(labelled)
