"""Text files: values parted by commas, semicolons, tabs or blanks."""

from __future__ import annotations

from pathlib import Path

from interp.formats.cells import require_plain_text
from interp.formats.decoding import decode
from interp.formats.dialects import rows_of, separator_of, without_declaration
from interp.formats.formulas import marked, unmarked
from interp.formats.layout import table_in
from interp.formats.tables import Reading, columns_to_write, empty_cases
from interp.limits import require_memory
from interp.model.data import Data

# Below this size, loading polars would take longer than reading the file.
LARGE = 1 << 19


def read(path: Path, reading: Reading, suffix: str) -> Data:
    table = _table(path, reading)
    return table if reading.verbatim else unmarked(table)


def _table(path: Path, reading: Reading) -> Data:
    size = path.stat().st_size
    if size >= LARGE:
        from interp.formats.bulk import read_in_bulk

        if table := read_in_bulk(path, reading):
            return table
    require_memory(size * 2, "Reading it")
    text, declared = without_declaration(decode(path.read_bytes()))
    separator = reading.separator or declared or separator_of(text)
    return table_in(list(rows_of(text, separator)), reading, separator)


def write(table: Data, path: Path, reading: Reading, suffix: str) -> None:
    from interp.formats.frames import write_delimited

    columns = columns_to_write(table if reading.verbatim else marked(table), "")
    require_plain_text(columns)
    # A row of empty cells would be passed over as blank.
    gap = "NA" if len(empty_cases(list(columns.values()))) else ""
    with path.open("wb") as file:
        write_delimited(columns, file, "," if suffix == ".csv" else "\t", gap)
