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


def without_footer(rows: list[Row], reading: Reading) -> list[Row]:
    """The rows without those that FOOTER= names, or without the remarks under the table."""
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
    if (layout.headed and not heading) or not _SUMMARY.fullmatch(label) or any(map(_SUMMARY.fullmatch, above)):
        return
    # A string variable, as in our own files, is taken at its word unless the figures are sums.
    sums = (sum(np.nan_to_num([value_of(cell, ".") for cell in cells])) for cells in columns_of(body[:-1], layout))
    pairs = [(total, value_of(cell, ".")) for total, cell in zip(sums, last.cells, strict=False) if is_number(cell)]
    if "$" not in heading or (len(pairs) > 1 and all(abs(a) > 0 and abs(b / a - 1) < 1e-6 for a, b in pairs)):
        raise SycError(
            f"its last row, line {last.line}, is headed '{label}' and may not be a case.",
            hint="Add / FOOTER=1 to leave it out, or / FOOTER=0 to keep it.",
        )
