"""Finds the table in the rows of a text file or a sheet: past titles, blank rows and notes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interp.errors import SycError, counted
from interp.formats.cells import MISSING_WORDS, Cell, RawColumn, as_text, is_number, table_of_cells, value_of
from interp.formats.tables import Reading
from interp.formats.triangle import triangle_in
from interp.model.matrix import Matrix
from interp.model.names import is_legal

SAMPLE_ROWS = 100
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_NOTE = re.compile(r"(notes?|sources?)[.:]|\*", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[Cell]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


class Layout(NamedTuple):
    headings: list[str]
    first: int
    """The place, among the rows that are not blank, of the first case."""
    headed: bool
    needed: int
    """How many cells a row must have. Empty columns at the right may be left off."""


def table_in(rows: Sequence[Row], reading: Reading, separator: str = "") -> Matrix:
    filled = [row for row in rows if row.filled]
    if not filled:
        raise SycError("it holds no data.")
    filled = without_footer(filled, reading)
    is_plain = has_plain_headings(filled) and all(len(row.cells) == len(filled[0].cells) for row in filled)
    is_plain = is_plain and all(
        cell in MISSING_WORDS or is_number(cell) for row in filled[1:3] for cell in row.cells[1:]
    )
    if reading.header is None and not is_plain and (triangle := triangle_in([row.cells for row in filled], reading)):
        return triangle
    layout = find_layout(filled, reading)
    body = filled[layout.first :]
    refuse_summary(body, layout, reading)
    raw = [RawColumn(*pair) for pair in zip(layout.headings, columns_of(body, layout), strict=True)]
    if body:
        note_skipped(sum(not row.filled and body[0].line < row.line < body[-1].line for row in rows), reading)
    return table_of_cells(raw, reading, separator, layout.headed)


def columns_of(rows: Sequence[Row], layout: Layout) -> list[tuple[Cell, ...]]:
    width, even = len(layout.headings), []
    for line, cells in rows:
        if len(cells) != width:
            if len(cells) < layout.needed or any(cell != "" for cell in cells[width:]):
                raise SycError(
                    f"line {line} has {counted(len(cells), 'value')}, and the table has {counted(width, 'column')}.",
                    hint="Mend that line. If the table was misjudged, / SEPARATOR=, HEADER= and FOOTER= settle it.",
                )
            cells = cells[:width] + [""] * (width - len(cells))
        even.append(cells)
    return list(zip(*even, strict=True)) or [()] * width


def note_skipped(count: int, reading: Reading) -> None:
    if count:
        reading.note(f"Passed over {counted(count, 'blank row')} among the cases.")


def has_plain_headings(rows: Sequence[Row]) -> bool:
    """Whether the first row is legal names, right above a row as wide, as programs write them."""
    first, following = rows[0], rows[1:2]
    names = first.cells[first.cells[0] == "" :]
    fits = all(row.line == first.line + 1 and len(row.cells) == len(first.cells) for row in following)
    # In a sheet, a one-word title may stand in the second column.
    is_title = len(first.cells) == 2 and all(row.cells[0] == "" for row in rows[:3])
    return fits and not is_title and all(isinstance(name, str) and is_legal(name) for name in names)


def find_layout(rows: Sequence[Row], reading: Reading) -> Layout:
    """Where the headings are, among rows that are not blank."""
    if reading.header:
        place = next((place for place, row in enumerate(rows) if row.line == reading.header), None)
        if place is None:
            raise SycError(f"line {reading.header} has no headings.")
        return _headed(rows, place)
    if reading.header is None and has_plain_headings(rows):
        return _headed(rows, 0)
    sample = rows[:SAMPLE_ROWS]
    used = sorted({place for row in sample for place in _used(row)})
    numeric = [place for place in used if _mostly_numbers([row.cells[place:][:1] for row in sample[1:] or sample])]
    # A title may hold a year, so no case comes before the first full row if that row is all words.
    full = next((place for place, row in enumerate(sample[:10]) if row.filled == len(used)), 0)
    start = 0 if any(is_number(cell) or cell in MISSING_WORDS[1:] for cell in sample[full].cells) else full
    cases = (place for place in range(start, len(sample)) if _is_case(sample[place], numeric, len(used)))
    first_case = next(cases, len(sample))
    if reading.header == 0:
        return _unheaded(sample, 0)

    def fullness(place: int) -> int:
        row = sample[place]
        if row.cells[used[0] : used[0] + 1] == [""]:
            over_row_names = row.filled > 1 or "$" in str(row.cells[-1]) or first_case == place + 1
        else:
            over_row_names = len(row.cells) == used[-1] and first_case == place + 1
        return min(row.filled + over_row_names, len(used))

    best = max(range(first_case), key=fullness, default=None)
    if best is None or 2 * fullness(best) <= len(used):
        if first_case == len(sample) or not _has_counting_headings(sample[first_case:], used[0]):
            reading.note("There are no headings, so the columns are numbered. / HEADER=1 takes line 1 as headings.")
            return _unheaded(sample, first_case % len(sample))
        best = first_case
    elif len(used) == 1 and numeric:
        best = max(
            place for place in range(first_case) if place == 0 or sample[place].cells[used[0]] not in MISSING_WORDS
        )
    if best:
        reading.note(f"The headings were taken from line {rows[best].line}. What stands above them was passed over.")
    return _headed(rows, best)


def _headed(rows: Sequence[Row], place: int) -> Layout:
    headings = [" ".join(as_text(cell).split()) for cell in rows[place].cells]
    body = rows[place + 1 : place + 1 + SAMPLE_ROWS]
    one_short = body and all(len(row.cells) == len(headings) + 1 for row in body)
    if one_short and any(row.cells[-1] != "" for row in body) and len({row.cells[0] for row in body}) == len(body):
        headings.insert(0, "")  # R's write.table gives the row names no heading at all.
    return Layout(headings, place + 1, True, max(_used(row)[-1] + 1 for row in [rows[place], *body]))


def _unheaded(sample: Sequence[Row], first: int) -> Layout:
    needed = max(_used(row)[-1] + 1 for row in sample[first:])
    return Layout([""] * needed, first, False, needed)


def _used(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row.cells) if cell != ""]


def _mostly_numbers(cells: list[list[Cell]]) -> bool:
    present = [cell[0] for cell in cells[-20:] if cell and cell[0] not in MISSING_WORDS]
    return 2 * sum(map(is_number, present)) >= max(len(present), 1)


def _is_case(row: Row, numeric: list[int], width: int) -> bool:
    cells = [row.cells[place] for place in numeric if place < len(row.cells) and row.cells[place] != ""]
    return bool(cells) and 2 * row.filled > width and all(cell in MISSING_WORDS or is_number(cell) for cell in cells)


def _has_counting_headings(rows: Sequence[Row], corner: int) -> bool:
    """Whether a first row of numbers is headings, such as years or the 0, 1, 2 of pandas."""
    first = rows[0].cells
    if first[corner] == "" and all(row.cells[corner] != "" and not is_number(row.cells[corner]) for row in rows[1:]):
        return True
    numbers = [value_of(cell, ".") for cell in first if is_number(cell)]
    if any("$" in str(cell) and not is_number(str(cell).strip("$")) for cell in first):
        return True
    if not numbers or any(number != numbers[0] + place or number % 1 for place, number in enumerate(numbers)):
        return False
    fractions = any(value_of(cell, ".") % 1 > 0 for row in rows[1:] for cell in row.cells)
    return first[corner] == "" or (len(numbers) > 1 and (fractions or numbers[0] > 1800))


def without_footer(rows: list[Row], reading: Reading) -> list[Row]:
    """The rows without those that FOOTER= names, or without the remarks under the table."""
    if reading.footer is not None:
        if reading.footer >= len(rows):
            raise SycError(f"FOOTER={reading.footer} leaves nothing.")
        return rows[: len(rows) - reading.footer]
    for start in range(max(len(rows) - 10, 2), len(rows)):
        above, row = rows[start - 1], rows[start]
        after_gap, opening = row.line > above.line + 1, str(row.cells[_used(row)[0]])
        is_note = _NOTE.match(opening) and (after_gap or len(row.cells) != len(above.cells))
        is_aside = after_gap and above.filled > 1 and all(map(_is_remark, rows[start:]))
        if is_aside or (is_note and not any(is_number(later.cells[0]) for later in rows[start:])):
            reading.note(f"The remarks from line {row.line} on were passed over.")
            return rows[:start]
    return rows


def _is_remark(row: Row) -> bool:
    cell = row.cells[_used(row)[0]]
    return row.filled == 1 and isinstance(cell, str) and " " in cell and not is_number(cell)


def refuse_summary(body: Sequence[Row], layout: Layout, reading: Reading) -> None:
    """A row of totals under a table would pass for a case."""
    if reading.footer is not None or len(body) < 3:
        return
    last, place = body[-1], _used(body[-1])[0]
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
