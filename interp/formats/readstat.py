"""SPSS, Stata and SAS files, through pyreadstat."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyreadstat

from interp.errors import SycError
from interp.formats.tables import ROW_NAMES, Reading, columns_to_write, labelled_traits, table_of, traits_label
from interp.model.matrix import Column, Matrix, is_text, text_column
from interp.model.names import distinct, is_legal

_FAILURES = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError)
_RESERVED = re.compile(
    r"all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with|byte|double|float|if|in|int|long|using|str.*", re.IGNORECASE
)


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
    names, labels = list(meta.column_names), [label or "" for label in meta.column_labels]
    # Our own files keep each true name in the variable's label.
    if all(map(is_legal, labels)) and list(_portable(labels)) == names:
        names = labels
    return table_of(names, columns, reading, traits=labelled_traits(meta.file_label))


def _column(values: Iterable[object], text: bool) -> Column:
    if text:
        return text_column(value if isinstance(value, str) else "" for value in values)
    numbers = np.array(values, dtype=float)
    return np.where(np.isinf(numbers), np.nan, numbers)


def _portable(names: Iterable[str]) -> Iterable[str]:
    """Names that both SPSS and Stata allow."""
    stems = (re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[:26] for name in names)
    return distinct(stem if stem[:1].isalpha() and not _RESERVED.fullmatch(stem) else f"V{stem}" for stem in stems)


def before_replacing(path: Path, reading: Reading, suffix: str) -> None:
    with suppress(*_FAILURES):
        reader = getattr(pyreadstat, f"read_{suffix[1:]}")
        _, meta = reader(str(path), output_format="dict", metadataonly=True, user_missing=True)
        if meta.variable_value_labels or meta.missing_ranges:
            hint = "sycrun does not keep those. Save under another name."
            raise SycError("its value labels and missing-value codes would be lost.", hint=hint)


def write(matrix: Matrix, path: Path, reading: Reading, suffix: str) -> None:
    from interp.formats.frames import frame_of

    columns = columns_to_write(matrix, ROW_NAMES)
    frame = frame_of(dict(zip(_portable(columns), columns.values(), strict=True))).fill_null("")
    try:
        writer = getattr(pyreadstat, f"write_{suffix[1:]}")
        writer(frame, str(path), file_label=traits_label(matrix.traits), column_labels=list(columns))
    except _FAILURES as failure:
        raise SycError(f"{failure}.") from None
    # The library cuts or changes in silence what the format cannot hold.
    copy = columns_to_write(read(path, reading.quiet(), suffix), ROW_NAMES)
    for (name, column), (name_read, column_read) in zip(columns.items(), copy.items(), strict=False):
        same = is_text(column) == is_text(column_read) and np.array_equal(column, column_read, not is_text(column))
        if not same or name.replace("$", "") != name_read.replace("$", ""):
            hint = "A .syd or .parquet file can."
            raise SycError(f"a {suffix} file cannot hold the {'name' if same else 'values of'} {name}.", hint=hint)
