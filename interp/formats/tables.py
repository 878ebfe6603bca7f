"""What all formats share: legal names, row names, and telling a matrix from cases."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from interp.errors import SycError, listing
from interp.model.matrix import PLAIN, Column, Kind, LoadingKind, Matrix, Traits, is_text, missing, text_column
from interp.model.names import Names, distinct, is_legal, legalised, with_dollar

ROW_NAMES = "ROWNAME_"
"""The column that holds row names in formats that allow no empty heading."""


class Reading(NamedTuple):
    """The options that settle how a file is read, and where to report what was decided."""

    note: Callable[[str], None]
    type: str = ""
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    footer: int | None = None
    verbatim: bool = False
    """Text in a text file is taken, or written, without the mark that keeps a spreadsheet from running it."""

    def quiet(self) -> Reading:
        return self._replace(note=lambda text: None)


def table_of(
    headings: Sequence[str],
    columns: Sequence[Column],
    reading: Reading,
    row_names: Names | None = None,
    spoilt: Sequence[int] = (),
    traits: Traits = PLAIN,
) -> Matrix:
    """A table with legal and distinct names, in which the string variables, and only they, end in `$`."""
    if len(columns) > 1 and headings[0] == ROW_NAMES and is_text(columns[0]):
        return table_of(headings[1:], columns[1:], reading, Names(columns[0]), [j - 1 for j in spoilt], traits)
    if not columns:
        raise SycError("it holds no variables.")
    wanted = []
    for place, (heading, column) in enumerate(zip(headings, columns, strict=True)):
        name = legalised(heading) or f"COL({place + 1})"
        wanted.append(with_dollar(name) if is_text(column) and place not in spoilt else name.replace("$", ""))
    names = distinct(wanted)
    changes = [
        f"'{heading[:40]}' is {name}"
        for heading, name in zip(headings, names, strict=True)
        if heading and heading.replace("$", "") != name.replace("$", "")
    ]
    if changes:
        reading.note(f"Headings were made legal and distinct: {listing(changes, most=8)}.")
    if row_names and len(row_names) == len(names) and not all(map(is_legal, row_names)):
        # Row names that repeat the headings change with them.
        row_names = names if Names(map(legalised, row_names)).keys == names.keys else row_names
    return Matrix(tuple(columns), row_names, names, traits)


def matrix_kind(table: Matrix) -> Kind:
    """What a table is that does not say so itself: square numbers may be correlations or covariances, not cases."""
    texts = [place for place in table.text_places if not table.is_spoilt(place)]
    numeric = [place for place in range(table.width) if place not in texts]
    if len(numeric) != table.height or table.height < 2:
        return "RECTANGULAR"
    labels = table.row_names or (table.column(texts[0]) if texts else ())
    names_agree = sorted(Names(map(legalised, labels)).keys) == sorted(table.variables.pick(numeric).keys)
    if len(texts) < len(table.text_places):
        return "COVARIANCE" if names_agree else "RECTANGULAR"
    values = table.take_columns(np.array(numeric)).values
    has_unit_diagonal = not (np.abs(np.diag(values) - 1) > 1e-9).any()
    if names_agree:
        return "CORRELATION" if has_unit_diagonal else "COVARIANCE"
    is_symmetric = not (np.abs(values - values.T) > 1e-9).any() and not (np.abs(values) > 1).any()
    return "CORRELATION" if has_unit_diagonal and is_symmetric and (values % 1 > 0).any() else "RECTANGULAR"


def with_headings(matrix: Matrix, note: Callable[[str], None]) -> Matrix:
    """The matrix with the column names that a file needs: present, legal and distinct."""
    given = matrix.variables
    names = distinct(legalised(name) or f"COL({place})" for place, name in enumerate(given, 1))
    if names != given:
        note(f"Columns are saved as {listing(new for old, new in zip(given, names, strict=True) if old != new)}.")
    return matrix.named(matrix.row_names, names)


def columns_to_write(matrix: Matrix, row_heading: str) -> dict[str, Column]:
    if matrix.variables[0] == ROW_NAMES and is_text(matrix.column(0)):
        raise SycError(f"the name {ROW_NAMES} is kept for row names.")
    first = {row_heading: text_column(matrix.row_names)} if matrix.row_names else {}
    return first | dict(zip(matrix.variables, matrix.columns, strict=True))


def empty_cases(columns: Sequence[Column]) -> NDArray[np.intp]:
    """The cases in which every value is missing."""
    cases = np.flatnonzero(missing(columns[0]))
    for column in columns[1:]:
        cases = cases[missing(column[cases])]
    return cases


def stored_traits(traits: Traits) -> list[Any]:
    return [traits.kind, traits.cases, traits.loadings, traits.variables_in, traits.converged]


def restored_traits(stored: Any) -> Traits:
    match stored:
        case [kind, int() | float() | None as cases, loadings, "rows" | "columns" | None as lie, bool(converged)] if (
            kind in get_args(Kind)
            and loadings in (*get_args(LoadingKind), None)
            and (cases is None or 0 < cases < 1e18)
        ):
            return Traits(kind, cases, loadings, lie, converged)
    raise SycError("what sycrun recorded about it is damaged.")


def traits_label(traits: Traits) -> str:
    """The traits in a few characters, for a format's own label or metadata."""
    stored = stored_traits(traits)
    return "" if stored == stored_traits(PLAIN) else f"sycrun1{json.dumps(stored, separators=(',', ':'))}"


def labelled_traits(label: str | None) -> Traits:
    if not label or not label.startswith("sycrun1["):
        return PLAIN
    try:
        return restored_traits(json.loads(label.removeprefix("sycrun1")))
    except ValueError:
        return PLAIN
