"""What stands under a table and is no case: remarks and totals."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from interp.errors import SycError
from interp.formats.cells import is_number, value_of
from interp.formats.rows import SAMPLE_ROWS, Layout, Row, columns_of
from interp.formats.tables import Reading

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_NOTE = re.compile(r"(notes?|sources?)[.:]|\*", re.IGNORECASE)


def without_footer(rows: Sequence[Row], reading: Reading) -> list[Row]:
    """The rows up to the last case. Blank ones above it stay."""
    kept = _above_footer([row for row in rows if row.filled], reading)
    last_line = kept[-1].line if kept else 0
    return [row for row in rows if row.line <= last_line]


def _above_footer(rows: list[Row], reading: Reading) -> list[Row]:
    """Of filled rows, all but those that FOOTER= names, or but the remarks under the table."""
    if reading.footer is not None:
        if reading.footer and reading.footer >= len(rows):
            raise SycError(f"FOOTER={reading.footer} leaves nothing.")
        return rows[: len(rows) - reading.footer]
    for start in range(max(len(rows) - 10, 2), len(rows)):
        above, row = rows[start - 1], rows[start]
        after_gap, opening = row.line > above.line + 1, str(row.cells[row.used[0]])
        is_note = _NOTE.match(opening) and (after_gap or len(row.cells) != len(above.cells))
        is_aside = after_gap and above.filled > 1 and all(map(_is_remark, rows[start:]))
        if is_aside or (is_note and not any(is_number(later.cells[0]) for later in rows[start:])):
            reading.note(f"The remarks from line {row.line} on were passed over.")
            return rows[:start]
    return rows


def _is_remark(row: Row) -> bool:
    cell = row.cells[row.used[0]]
    return row.filled == 1 and isinstance(cell, str) and " " in cell and not is_number(cell)


def refuse_summary(body: Sequence[Row], layout: Layout, reading: Reading) -> None:
    """A row of totals under a table would pass for a case."""
    if reading.footer is not None or len(body) < 3:
        return
    last, place = body[-1], body[-1].used[0]
    label, heading = str(last.cells[place]), "".join(layout.headings[place : place + 1])
    above = (str(cell) for row in body[-SAMPLE_ROWS:-1] for cell in row.cells[place : place + 1])
    is_row_name = layout.headed and not heading
    if is_row_name or not _SUMMARY.fullmatch(label) or any(map(_SUMMARY.fullmatch, above)):
        return
    # A string variable, as in our own files, is taken at its word unless the figures are sums.
    if "$" not in heading or _ends_in_sums(body, layout):
        raise SycError(
            f"its last row, line {last.line}, is headed '{label}' and may not be a case.",
            hint="Add / FOOTER=1 to leave it out, or / FOOTER=0 to keep it.",
        )


def _ends_in_sums(body: Sequence[Row], layout: Layout) -> bool:
    """Whether the last row has several numbers, and each is the sum of those above it."""
    are_sums = []
    for cells, last in zip(columns_of(body[:-1], layout), body[-1].cells, strict=False):
        if is_number(last):
            total = np.nansum([value_of(cell, ".") for cell in cells])
            are_sums.append(abs(value_of(last, ".") - total) < 1e-6 * abs(total))
    return len(are_sums) > 1 and all(are_sums)
