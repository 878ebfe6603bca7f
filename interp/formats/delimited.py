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

# Below this size, loading polars would take longer than reading or writing the file.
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
    columns = columns_to_write(matrix, "")
    require_plain_text(columns)
    if any(cell.startswith("=") for column in columns.values() if is_text(column) for cell in set(column)):
        reading.note("Some text starts with =, which a spreadsheet would run as a formula. In .xlsx it stays text.")
    separator = "," if suffix == ".csv" else "\t"
    # A row of empty cells would be passed over as blank.
    gap = "NA" if len(empty_cases(list(columns.values()))) else ""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(separator.join(columns) + "\n")
        if matrix.height * matrix.width * 10 < LARGE:
            fields = ([_field(cell) or gap for cell in column.tolist()] for column in columns.values())
            file.writelines(separator.join(row) + "\n" for row in zip(*fields, strict=True))
            return
    from interp.formats.frames import frame_of

    with path.open("ab") as binary:
        frame = frame_of(columns, whole_numbers=True)
        frame.write_csv(binary, include_header=False, separator=separator, quote_style="non_numeric", null_value=gap)


def _field(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell and '"' + cell.replace('"', '""') + '"'
    return repr(cell).removesuffix(".0") if cell == cell else ""
