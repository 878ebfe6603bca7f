"""What all formats share: legal names, row names, and telling a matrix from cases."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from interp.errors import SycError, counted, listing
from interp.formats import squares
from interp.model.data import Data, Variable
from interp.model.matrix import (
    PLAIN,
    Column,
    Kind,
    LoadingKind,
    Traits,
    blank_like,
    is_text,
    missing,
    number_in,
    text_column,
)
from interp.model.names import Names, distinct, is_legal, legalised, with_dollar

ROW_NAMES = "ROWNAME_"
"""The column that holds row names in formats that allow no empty heading."""
_LONGEST_NAME = 32

Content = Literal["CORRELATION", "COVARIANCE", "LOADINGS", "RECTANGULAR", ""]
"""What the user says that a table is."""


class Reading(NamedTuple):
    """The options that settle how a file is read, and where to report what was decided."""

    note: Callable[[str], None]
    type: str = ""
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: range | None = None
    """The lines that hold the headings. It is empty where there are none."""
    footer: int | None = None
    verbatim: bool = False
    """Text in a text file is taken, or written, without the mark that keeps a spreadsheet from running it."""
    content: Content = ""
    encoding: str | None = None
    """One that Python knows."""
    missing: tuple[float | str, ...] = ()
    widths: tuple[int, ...] = ()

    def quiet(self) -> Reading:
        return self._replace(note=lambda text: None)


def table_of(
    variables: Sequence[Variable], reading: Reading, row_names: Names | None = None, traits: Traits = PLAIN
) -> Data:
    """From variables under their headings: legal and distinct names, in which text, and only text, ends in `$`."""
    if len(variables) > 1 and variables[0].name == ROW_NAMES and variables[0].type != "numbers":
        return table_of(variables[1:], reading, Names(variables[0].values), traits)
    if not variables:
        raise SycError("it holds no variables.")
    wanted = []
    for place, variable in enumerate(variables, 1):
        name = _short_name(variable.name) or f"COL({place})"
        wanted.append(with_dollar(name) if variable.type == "text" else name.replace("$", ""))
    names = distinct(wanted)
    changes = [
        f"'{variable.name[:40]}' is {name}"
        for variable, name in zip(variables, names, strict=True)
        if variable.name not in ("", name) and variable.name.replace("$", "") != name.replace("$", "")
    ]
    if changes:
        reading.note(f"Headings were made legal and distinct: {listing(changes, most=8)}.")
    if row_names and len(row_names) == len(names) and not all(map(is_legal, row_names)):
        # Row names that repeat the headings change with them.
        row_names = names if Names(distinct(map(_short_name, row_names))).keys == names.keys else row_names
    return Data(map(_named, variables, names), row_names, traits)


def _named(variable: Variable, name: str) -> Variable:
    """A long heading lives on as the label."""
    if name == variable.name:
        return variable
    return variable._replace(name=name, label=variable.label or (variable.name if _is_long(variable.name) else ""))


def _is_long(heading: str) -> bool:
    return not is_legal(heading) and len(legalised(heading)) > _LONGEST_NAME


def _short_name(heading: str) -> str:
    """Of a long question, the first words of its own part: `How do you ...? - calm` and `...? [calm]` give calm."""
    if is_legal(heading):
        return heading
    if not _is_long(heading):
        return legalised(heading)
    name = legalised(re.split(r" - |\[", heading)[-1]) or legalised(heading)
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME + 1].rsplit("_", 1)[0][:_LONGEST_NAME]


def typed_variables(headings: Iterable[str], columns: Iterable[Column]) -> list[Variable]:
    """For formats that know numbers from text."""
    return [
        Variable(heading, "text" if is_text(column) else "numbers", column)
        for heading, column in zip(headings, columns, strict=True)
    ]


def recognised(table: Data) -> Data:
    """The table, marked as a correlation or covariance matrix if it is one and does not say so itself."""
    if table.traits.kind == "RECTANGULAR" and not table.traits.loadings and not table.traits.is_declared:
        return table.having(table.traits._replace(kind=_matrix_kind(table)))
    return table


def _matrix_kind(table: Data) -> Kind:
    texts = [variable for variable in table if variable.type == "text"]
    numeric = [variable for variable in table if variable.type != "text"]
    if len(numeric) != table.height or table.height < 2:
        return "RECTANGULAR"
    labels = table.row_names or (texts[0].values if texts else ())
    names_agree = sorted(Names(map(legalised, labels)).keys) == sorted(each.name.casefold() for each in numeric)
    names_agree &= numeric[0].name != "V0"  # pandas numbers both the rows and the columns of any table.
    if any(variable.type != "numbers" for variable in numeric):
        return "COVARIANCE" if names_agree else "RECTANGULAR"
    return squares.kind_of(np.column_stack([variable.values for variable in numeric]), names_agree)


def without_values(table: Data, reading: Reading) -> Data:
    """The table with what MISSING= names made missing."""
    numbers = [value for value in reading.missing if not isinstance(value, str)]
    count = 0
    for variable in table if reading.missing else ():
        if variable.type == "numbers":
            found = np.isin(variable.values, numbers)
        else:
            cells = {cell for cell in set(variable.values) if cell in reading.missing or number_in(cell) in numbers}
            found = np.fromiter(map(cells.__contains__, variable.values), bool, table.height)
        if found.any():
            values = np.where(found, blank_like(variable.values, 1), variable.values)
            table = table.with_variable(variable._replace(values=values))
            count += int(found.sum())
    if count:
        reading.note(f"MISSING= made {counted(count, 'value')} missing.")
    return table


def with_headings(table: Data, note: Callable[[str], None]) -> Data:
    """The table with the names that a file needs, legal and distinct, which those of a matrix may not be."""
    names = distinct(legalised(name) or f"COL({place})" for place, name in enumerate(table.names, 1))
    changed = [new for old, new in zip(table.names, names, strict=True) if old != new]
    if not changed:
        return table
    note(f"Columns are saved as {listing(changed)}.")
    return table.renamed(names)


def columns_to_write(table: Data, row_heading: str) -> dict[str, Column]:
    if table[0].name == ROW_NAMES and table[0].type != "numbers":
        raise SycError(f"the name {ROW_NAMES} is kept for row names.")
    first = {row_heading: text_column(table.row_names)} if table.row_names else {}
    return first | {variable.name: variable.values for variable in table}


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
