"""SPSS, Stata and SAS files, through pyreadstat."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pyreadstat

from interp.errors import SycError
from interp.formats.infinities import make_infinities_missing
from interp.formats.readstat.names import stored_names, true_names
from interp.formats.tables import (
    ROW_NAMES,
    Reading,
    columns_to_write,
    labelled_traits,
    table_of,
    traits_label,
    typed_variables,
)
from interp.model.data import Data, Variable
from interp.model.matrix import Column, blank_like, is_text, text_column

_FAILURES = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError)
_MOST_VARIABLES_IN_RELEASE_118 = 32_767


def read(path: Path, reading: Reading, suffix: str) -> Data:
    # Only if it is asked to leave SPSS's missing codes in does the library say what they are.
    options = {"user_missing": True} if suffix == ".sav" else {}
    try:
        reader = getattr(pyreadstat, f"read_{suffix[1:]}")
        values, meta = reader(str(path), output_format="dict", disable_datetime_conversion=True, **options)
    except _FAILURES as failure:
        raise SycError(f"it is damaged, or no {suffix} file ({failure}).") from None
    types = meta.readstat_variable_types
    columns = [_column(values.pop(name), types[name] == "string") for name in meta.column_names]
    if columns and meta.number_rows not in (None, len(columns[0])):
        raise SycError(f"it should have {meta.number_rows} cases, and has {len(columns[0])}.")
    labels = [label or "" for label in meta.column_labels]
    names = true_names(meta.column_names, labels, suffix)
    make_infinities_missing(names, columns, reading)
    variables = [
        _described(variable, label, meta.variable_value_labels.get(stored, {}), meta.missing_ranges.get(stored, []))
        for variable, stored, label in zip(typed_variables(names, columns), meta.column_names, labels, strict=True)
    ]
    return table_of(variables, reading, traits=labelled_traits(meta.file_label))


def _described(
    variable: Variable, label: str, value_labels: Mapping[float | str, str], ranges: list[dict[str, float | str]]
) -> Variable:
    codes, values = tuple((each["lo"], each["hi"]) for each in ranges), variable.values
    for low, high in codes:
        values[(values >= low) & (values <= high)] = blank_like(values, 1)
    own_label = "" if label == variable.name else label
    return variable._replace(label=own_label, value_labels=value_labels, missing_codes=codes)


def _column(values: Iterable[object], text: bool) -> Column:
    if text:
        return text_column(value if isinstance(value, str) else "" for value in values)
    return np.array(values, dtype=float)


def _stata_version(variables: int) -> int:
    """Stata 14's files are release 118. Those of version 15 are release 119, which only Stata/MP opens."""
    return 14 if variables <= _MOST_VARIABLES_IN_RELEASE_118 else 15


def write(table: Data, path: Path, reading: Reading, suffix: str) -> None:
    from interp.formats.frames import frame_of

    columns = columns_to_write(table, ROW_NAMES)
    frame = frame_of(dict(zip(stored_names(list(columns), suffix), columns.values(), strict=True))).fill_null("")
    options = {"version": _stata_version(len(columns))} if suffix == ".dta" else {}
    try:
        writer = getattr(pyreadstat, f"write_{suffix[1:]}")
        writer(frame, str(path), file_label=traits_label(table.traits), column_labels=list(columns), **options)
    except _FAILURES as failure:
        raise SycError(f"{failure}.") from None
    # The library cuts or changes in silence what the format cannot hold.
    copy = columns_to_write(read(path, reading.quiet(), suffix), ROW_NAMES)
    for (name, column), (name_read, column_read) in zip(columns.items(), copy.items(), strict=False):
        same = is_text(column) == is_text(column_read) and np.array_equal(column, column_read, not is_text(column))
        if not same or name.replace("$", "") != name_read.replace("$", ""):
            hint = "A .syd or .parquet file can."
            raise SycError(f"a {suffix} file cannot hold the {'name' if same else 'values of'} {name}.", hint=hint)
