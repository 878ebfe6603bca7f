"""Text files: values parted by commas, semicolons, tabs or blanks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from interp.formats.cells import require_plain_text
from interp.formats.rows import SAMPLE_ROWS, Row
from interp.formats.tables import Reading, columns_to_write, empty_cases
from interp.formats.text.blocks import BLOCK, Block, after_lines, blocks_of, chunks_of
from interp.formats.text.dialects import (
    ONE_COLUMN,
    OpenQuoteError,
    is_pasted,
    rows_of,
    separator_of,
    without_declaration,
)
from interp.formats.text.formulas import marked, unmarked
from interp.formats.text.headings import find_layout
from interp.formats.text.layout import cases_of, notation_of, table_in
from interp.limits import require_memory
from interp.model.data import Data

# Below this size, loading polars would take longer than reading the file.
LARGE = 1 << 19
_LEAST_TAIL = 1 << 15
_FEWEST_ROWS = 12
"""To judge the layout of a large file by."""
_MOST_CHUNKS_JUDGED = 8


def read(path: Path, reading: Reading, suffix: str) -> Data:
    is_printed = reading.content not in ("", "RECTANGULAR")
    table = _in_blocks(path, reading) if path.stat().st_size >= LARGE and not is_printed else None
    if table is not None:
        return table
    require_memory(2 * path.stat().st_size, "Reading it")
    text, separator = _with_separator(b"".join(chunks_of(path, reading)).decode(), reading)
    rows = rows_of(text, separator, widths=reading.widths)
    if "'" in text and not reading.verbatim:
        rows = (row._replace(cells=unmarked(row.cells)) for row in rows)
    return table_in(list(rows), reading, separator)


def _with_separator(text: str, reading: Reading) -> tuple[str, str]:
    text, declared = without_declaration(text)
    return text, ONE_COLUMN if reading.widths else reading.separator or declared or separator_of(text)


def _in_blocks(path: Path, reading: Reading) -> Data | None:
    """None for a file that must be seen whole: a few long rows, a triangle, or a pasted table."""
    from interp.formats.text.large import Columns

    size, heading_lines = path.stat().st_size, max(reading.header or [0])
    require_memory(size / 8, "Reading it")
    lines = _first_lines(path, reading, heading_lines)
    start = b"\n".join(lines).decode()
    if is_pasted(start):
        return None
    text, separator = _with_separator(start, reading)
    rows: list[Row] = []
    with suppress(OpenQuoteError):
        rows.extend(rows_of(text, separator, widths=reading.widths))
    is_triangle = len({len(row.cells) for row in rows}) > 10
    if is_triangle or sum(row.filled > 0 for row in rows[heading_lines:]) < _FEWEST_ROWS:
        return None
    layout = find_layout(rows, reading)
    body = [row for row in rows if row.filled and row.line > layout.last_line]
    line_length = sum(map(len, lines)) / len(lines) + 1
    # The last rows are read one by one, since remarks and totals stand there.
    tail = max(_LEAST_TAIL, int(4 * line_length * ((reading.footer or 0) + 3)))

    def blocks(reading: Reading) -> Iterator[Block]:
        # Even a middling file has enough blocks to share among threads.
        chunks = chunks_of(path, reading, min(BLOCK, size // 16), tail)
        return blocks_of(after_lines(chunks, body[0].line - 1), separator)

    notation = notation_of(body, layout, reading, separator)
    first = body[: max(10, 3000 // len(layout.headings))]
    columns = Columns(first, int(size / line_length), layout, notation, reading, separator)
    return cases_of(columns.read(blocks), layout, notation, reading)


def _first_lines(path: Path, reading: Reading, heading_lines: int) -> list[bytes]:
    """Those in the first chunk, or in the first few if the lines are very long."""
    start = b""
    for chunk in islice(chunks_of(path, reading.quiet()), _MOST_CHUNKS_JUDGED):
        start += chunk
        if start.count(b"\n") >= heading_lines + _FEWEST_ROWS:
            break
    return start.split(b"\n", heading_lines + 3 * SAMPLE_ROWS)[:-1]


def write(table: Data, path: Path, reading: Reading, suffix: str) -> None:
    from interp.formats.frames import write_delimited

    columns = columns_to_write(table if reading.verbatim else marked(table), "")
    require_plain_text(columns)
    # A row of empty cells would be passed over as blank.
    gap = "NA" if len(empty_cases(list(columns.values()))) else ""
    with path.open("wb") as file:
        write_delimited(columns, file, "," if suffix == ".csv" else "\t", gap)
