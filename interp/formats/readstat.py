"""SPSS, Stata and SAS files, through pyreadstat."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyreadstat

from interp.errors import SycError
from interp.formats.infinities import make_infinities_missing
from interp.formats.readstat_names import stored_names, true_names
from interp.formats.tables import ROW_NAMES, Reading, columns_to_write, labelled_traits, table_of, traits_label
from interp.model.matrix import Column, Matrix, is_text, text_column

_FAILURES = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError)
_MOST_VARIABLES_IN_RELEASE_118 = 32_767


def read(path: Path, reading: Reading, suffix: str) -> Matrix:
    try:
        reader = getattr(pyreadstat, f"read_{suffix[1:]}")
        values, meta = reader(str(path), output_format="dict", disable_datetime_conversion=True)
    except _FAILURES as failure:
        raise SycError(f"it is damaged, or no {suffix} file ({failure}).") from None
    types = meta.readstat_variable_types
    columns = [_column(values.pop(name), types[name] == "string") for name in meta.column_names]
    if columns and meta.number_rows not in (None, len(columns[0])):
        raise SycError(f"it should have {meta.number_rows} cases, and has {len(columns[0])}.")
    names = true_names(meta.column_names, [label or "" for label in meta.column_labels], suffix)
    make_infinities_missing(names, columns, reading)
    return table_of(names, columns, reading, traits=labelled_traits(meta.file_label))


def _column(values: Iterable[object], text: bool) -> Column:
    if text:
        return text_column(value if isinstance(value, str) else "" for value in values)
    return np.array(values, dtype=float)


def _stata_version(variables: int) -> int:
    """Stata 14's files are release 118. Those of version 15 are release 119, which only Stata/MP opens."""
    return 14 if variables <= _MOST_VARIABLES_IN_RELEASE_118 else 15


def write(matrix: Matrix, path: Path, reading: Reading, suffix: str) -> None:
    from interp.formats.frames import frame_of

    columns = columns_to_write(matrix, ROW_NAMES)
    frame = frame_of(dict(zip(stored_names(list(columns), suffix), columns.values(), strict=True))).fill_null("")
    options = {"version": _stata_version(len(columns))} if suffix == ".dta" else {}
    try:
        writer = getattr(pyreadstat, f"write_{suffix[1:]}")
        writer(frame, str(path), file_label=traits_label(matrix.traits), column_labels=list(columns), **options)
    except _FAILURES as failure:
        raise SycError(f"{failure}.") from None
    # The library cuts or changes in silence what the format cannot hold.
    copy = columns_to_write(read(path, reading.quiet(), suffix), ROW_NAMES)
    for (name, column), (name_read, column_read) in zip(columns.items(), copy.items(), strict=False):
        same = is_text(column) == is_text(column_read) and np.array_equal(column, column_read, not is_text(column))
        if not same or name.replace("$", "") != name_read.replace("$", ""):
            hint = "A .syd or .parquet file can."
            raise SycError(f"a {suffix} file cannot hold the {'name' if same else 'values of'} {name}.", hint=hint)
