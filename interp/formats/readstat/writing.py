"""Writes .sav and .dta files, with as much of the labels, missing codes and dates as each format holds."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyreadstat

from interp.errors import SycError, listing
from interp.formats.dictionary import stored_ranges
from interp.formats.readstat import codes, spss, stata
from interp.formats.readstat.dates import CALENDARS, usual_dating
from interp.formats.readstat.names import stored_names, true_names
from interp.formats.readstat.reading import FAILURES, read
from interp.formats.tables import ROW_NAMES, Reading, columns_to_write, traits_label
from interp.model.data import Data, Value, Variable, written
from interp.model.labels import redated
from interp.model.matrix import is_text, number_in

if TYPE_CHECKING:
    import polars as pl

_MOST_VARIABLES_IN_RELEASE_118 = 32_767
_LABEL_BYTES = {".sav": 255, ".dta": 80}
_VALUE_LABEL_BYTES = {".sav": 120, ".dta": 32_000}
_LARGEST_STATA_LONG = 2_147_483_620

Remarks = dict[str, list[str]]
"""The variables of which each sentence is to be said. It has {} for their names."""


def write(table: Data, path: Path, reading: Reading, suffix: str) -> None:
    remarks: Remarks = {}
    table = table.with_variables(_in_own_calendar(variable, suffix, remarks) for variable in table)
    columns = columns_to_write(table, ROW_NAMES)
    variables = [Variable(ROW_NAMES, "text", columns[ROW_NAMES])] if table.row_names else []
    variables += table
    names = stored_names(list(columns), suffix)
    labels_pass_for_names = true_names(names, [variable.label for variable in variables], suffix) is not None
    stored, additions = [], {}
    for name, variable in zip(names, variables, strict=True):
        fitted, entry = _with_own_codes(variable, suffix, remarks)
        stored.append(_with_own_labels(fitted, suffix, remarks)._replace(name=name))
        if name != variable.name.replace("$", "") or labels_pass_for_names:
            entry["name"] = variable.name
        if variable.type == "padded numbers":
            entry["padded"] = True
        if entry:
            additions[name] = entry
    try:
        (_write_sav if suffix == ".sav" else _write_dta)(stored, additions, path, traits_label(table.traits))
    except FAILURES as failure:
        raise SycError(f"{failure}.") from None
    if table.weight and suffix == ".sav":
        spss.set_weight(path, [each.name for each in table if each.type == "numbers"].index(table.weight))
    elif table.weight:
        remarks["A .dta file does not record that {} is the weight."] = [table.weight]
    copy = read(path, reading.quiet()._replace(encoding=None), suffix)
    _require_same(table, copy, suffix)
    _require_same_labels(stored[-table.width :], copy, suffix)
    for sentence, about in remarks.items():
        reading.note(sentence.format(listing(about)))


def _require_same(table: Data, copy: Data, suffix: str) -> None:
    """The library cuts or changes in silence what the format cannot hold."""
    pairs = zip(*(columns_to_write(each, ROW_NAMES).items() for each in (table, copy)), strict=False)
    for (name, column), (name_read, column_read) in pairs:
        same = is_text(column) == is_text(column_read) and np.array_equal(
            column, column_read, equal_nan=not is_text(column)
        )
        if not same or name.replace("$", "") != name_read.replace("$", ""):
            hint = "A .syd or .parquet file can."
            raise SycError(f"a {suffix} file cannot hold the {'name' if same else 'values of'} {name}.", hint=hint)


def _require_same_labels(stored: list[Variable], copy: Data, suffix: str) -> None:
    """The library names a set of labels by its variable and a count, so that q1 and q11 may get one name."""
    for ours, theirs in zip(stored, copy, strict=True):
        saved, found = ({text.strip() for text in each.value_labels.values()} for each in (ours, theirs))
        if found - saved:
            hint = "A .syd or .parquet file can."
            raise SycError(f"a {suffix} file cannot hold the value labels of {theirs.name}.", hint=hint)


def _remark(remarks: Remarks, sentence: str, variable: Variable) -> None:
    remarks.setdefault(sentence, []).append(variable.name)


def _in_own_calendar(variable: Variable, suffix: str, remarks: Remarks) -> Variable:
    if variable.dating is None or variable.dating.calendar == CALENDARS[suffix]:
        return variable
    dating = usual_dating(variable.dating.kind, CALENDARS[suffix])
    if dating is None:
        _remark(remarks, "Stata's periods in {} are saved as plain numbers.", variable)
        return variable._replace(dating=None)
    _remark(remarks, f"The dates in {{}} are the same, and are counted as {suffix} files count them.", variable)
    return redated(variable, dating)._replace(name=variable.name)


def _with_own_codes(variable: Variable, suffix: str, remarks: Remarks) -> tuple[Variable, dict[str, Any]]:
    """The variable with codes that the format allows, and what gives the true ones back."""
    if not variable.missing_codes:
        return variable, {}
    stand_ins, ranges = (codes.for_spss if suffix == ".sav" else codes.for_stata)(variable)
    fitted = codes.exchanged(variable, stand_ins, ranges)
    if not all(stand_ins.values()):
        sentence = f"A {suffix} file cannot hold all the missing codes of {{}}. Their cases are simply missing."
        _remark(remarks, sentence, variable)
    if not any(stand_ins.values()):
        return fitted, {}
    others = "numbers that are declared missing" if suffix == ".sav" else ".a, .b and so on"
    _remark(remarks, f"Other programs see the missing codes of {{}} as {others}. USE restores them.", variable)
    return fitted, {
        "stand_ins": {code: other for code, other in stand_ins.items() if other},
        "declared": stored_ranges(fitted),
        "missing_codes": stored_ranges(variable),
    }


def _with_own_labels(variable: Variable, suffix: str, remarks: Remarks) -> Variable:
    labels: Mapping[Value, str] = variable.value_labels
    if variable.type == "padded numbers" and labels:
        cells = {number_in(cell): cell for cell in set(variable.values)}
        labels = {cells.get(number_in(written(value)), written(value)): text for value, text in labels.items()}
    if suffix == ".dta":
        labels = {value: text for value, text in labels.items() if _stata_can_label(variable, value)}
        if len(labels) < len(variable.value_labels):
            _remark(remarks, "Stata labels only whole numbers, so value labels of {} are left out.", variable)
    label = _cut(variable.label, _LABEL_BYTES[suffix])
    short = {value: _cut(text, _VALUE_LABEL_BYTES[suffix]) for value, text in labels.items()}
    if label != variable.label or short != labels:
        _remark(remarks, f"Labels of {{}} are cut to the length that a {suffix} file holds.", variable)
    return variable._replace(label=label, value_labels=short)


def _stata_can_label(variable: Variable, value: Value) -> bool:
    if is_text(variable.values):
        return False
    return isinstance(value, str) or (value == round(value) and abs(value) <= _LARGEST_STATA_LONG)


def _cut(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def _frame(variables: list[Variable]) -> pl.DataFrame:
    from interp.formats.frames import frame_of

    return frame_of({variable.name: variable.values for variable in variables}).fill_null("")


def _shared_options(variables: list[Variable], file_label: str) -> dict[str, Any]:
    return {
        "file_label": file_label,
        "column_labels": [variable.label or None for variable in variables],
        "variable_format": {variable.name: variable.dating.format for variable in variables if variable.dating},
    }


def _write_sav(variables: list[Variable], additions: dict[str, Any], path: Path, file_label: str) -> None:
    pyreadstat.write_sav(
        _frame(list(map(_with_codes_as_values, variables))),
        str(path),
        note=spss.document_lines(additions),
        variable_value_labels={each.name: dict(each.value_labels) for each in variables},
        missing_ranges={each.name: [{"lo": low, "hi": high} for low, high in each.missing_codes] for each in variables},
        **_shared_options(variables, file_label),
    )


def _with_codes_as_values(variable: Variable) -> Variable:
    if variable.held_codes is None:
        return variable
    values, holds_code = variable.values.copy(), variable.held_codes != ""
    values[holds_code] = list(map(variable.value_of, variable.held_codes[holds_code]))
    return variable.holding(values)


def _stata_version(variables: int) -> int:
    """Stata 14's files are release 118. Those of version 15 are release 119, which only Stata/MP opens."""
    return 14 if variables <= _MOST_VARIABLES_IN_RELEASE_118 else 15


def _write_dta(variables: list[Variable], additions: dict[str, Any], path: Path, file_label: str) -> None:
    """The library takes a tag as its bare letter, among the numbers of a column of objects."""
    import polars as pl

    def bare(value: Value) -> Value:
        return value.removeprefix(".") if isinstance(value, str) else value

    tagged = []
    for variable in variables:
        if variable.missing_codes:
            pairs = zip(variable.values.tolist(), variable.codes_by_case(), strict=True)
            cells = [bare(code) or (None if np.isnan(number) else number) for number, code in pairs]
            tagged.append(pl.Series(variable.name, cells, pl.Object))
    pyreadstat.write_dta(
        _frame(variables).with_columns(tagged),
        str(path),
        version=_stata_version(len(variables)),
        variable_value_labels={
            each.name: {bare(value): text for value, text in each.value_labels.items()} for each in variables
        },
        missing_user_values={each.name: [bare(tag) for tag, _ in each.missing_codes] for each in variables},
        **_shared_options(variables, file_label),
    )
    if additions:
        stata.add(path, additions)
