"""Text files: values parted by commas, semicolons, tabs or blanks."""

from __future__ import annotations

from pathlib import Path

from interp.formats.cells import require_plain_text
from interp.formats.decoding import decode
from interp.formats.dialects import rows_of, separator_of, without_declaration
from interp.formats.layout import table_in
from interp.formats.tables import Reading, columns_to_write, empty_cases
from interp.limits import require_memory
from interp.model.matrix import Matrix, is_text

# Below this size, loading polars would take longer than reading the file.
LARGE = 1 << 19


def read(path: Path, reading: Reading, suffix: str) -> Matrix:
    size = path.stat().st_size
    if size >= LARGE:
        from interp.formats.bulk import read_in_bulk

        if table := read_in_bulk(path, reading):
            return table
    require_memory(size * 2, "Reading it")
    text, declared = without_declaration(decode(path.read_bytes()))
    separator = reading.separator or declared or separator_of(text)
    return table_in(list(rows_of(text, separator)), reading, separator)


def write(matrix: Matrix, path: Path, reading: Reading, suffix: str) -> None:
    from interp.formats.frames import frame_of

    columns = columns_to_write(matrix, "")
    require_plain_text(columns)
    if any(cell.startswith("=") for column in columns.values() if is_text(column) for cell in set(column)):
        reading.note("Some text starts with =, which a spreadsheet would run as a formula. In .xlsx it stays text.")
    frame_of(columns, whole_numbers=True).write_csv(
        path,
        separator="," if suffix == ".csv" else "\t",
        quote_style="non_numeric" if matrix.text_places or matrix.row_names else "necessary",
        # A row of empty cells would be passed over as blank.
        null_value="NA" if len(empty_cases(list(columns.values()))) else "",
    )
