"""Makes a table of all the rows of a small text file or a sheet."""

from __future__ import annotations

from collections.abc import Sequence

from interp.errors import SycError, counted
from interp.formats.cells import MISSING_WORDS, RawColumn, is_number, table_of_cells
from interp.formats.footers import refuse_summary, without_footer
from interp.formats.headings import find_layout, has_plain_headings
from interp.formats.rows import Row, columns_of
from interp.formats.tables import Reading
from interp.formats.triangle import triangle_in
from interp.model.data import Data


def table_in(rows: Sequence[Row], reading: Reading, separator: str = "") -> Data:
    filled = [row for row in rows if row.filled]
    if not filled:
        raise SycError("it holds no data.")
    filled = without_footer(filled, reading)
    if (
        reading.header is None
        and not _is_plain(filled)
        and (triangle := triangle_in([row.cells for row in filled], reading))
    ):
        return triangle
    layout = find_layout(filled, reading)
    body = filled[layout.first :]
    refuse_summary(body, layout, reading)
    raw = [RawColumn(*pair) for pair in zip(layout.headings, columns_of(body, layout), strict=True)]
    if body:
        note_skipped(sum(not row.filled and body[0].line < row.line < body[-1].line for row in rows), reading)
    return table_of_cells(raw, reading, separator, layout.headed)


def _is_plain(rows: Sequence[Row]) -> bool:
    """Whether it is a full table as programs write them, and no triangle from a paper."""
    is_full = all(len(row.cells) == len(rows[0].cells) for row in rows)
    first_values = (cell for row in rows[1:3] for cell in row.cells[1:])
    return (
        is_full and has_plain_headings(rows) and all(cell in MISSING_WORDS or is_number(cell) for cell in first_values)
    )


def note_skipped(count: int, reading: Reading) -> None:
    if count:
        reading.note(f"Passed over {counted(count, 'blank row')} among the cases.")
