"""Finds the table in the rows of a text file or a sheet: past titles, blank rows and notes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from interp.errors import SycError, counted
from interp.formats.cells import MISSING_WORDS, Cell, RawColumn, as_text, is_number, table_of_cells, value_of
from interp.formats.tables import Reading
from interp.formats.triangle import triangle_in
from interp.model.matrix import Matrix

SAMPLE_ROWS = 100
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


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
    if reading.header is None and (triangle := triangle_in([row.cells for row in filled], reading)):
        return triangle
    layout = find_layout(filled, reading)
    body = filled[layout.first :]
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


def find_layout(rows: Sequence[Row], reading: Reading) -> Layout:
    """Where the headings are, among rows that are not blank."""
    if reading.header:
        place = next((place for place, row in enumerate(rows) if row.line == reading.header), None)
        if place is None:
            raise SycError(f"line {reading.header} has no headings.")
        return _headed(rows, place)
    sample = rows[:SAMPLE_ROWS]
    used = sorted({place for row in sample for place in _used(row)})
    numeric = [place for place in used if _mostly_numbers([row.cells[place:][:1] for row in sample[1:] or sample])]
    first_case = next((place for place, row in enumerate(sample) if _is_case(row, numeric, len(used))), len(sample))
    if reading.header == 0:
        return _unheaded(sample, 0)

    def fullness(place: int) -> int:
        row = sample[place]
        corner_is_empty = row.cells[used[0] : used[0] + 1] == [""] or len(row.cells) == used[-1]
        return min(row.filled + (corner_is_empty and not _is_title(row, sample[place + 1 :])), len(used))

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


def _is_title(row: Row, below: Sequence[Row]) -> bool:
    """A lone cell is a heading only over a column with row names beside it, which leaves no row of words below."""
    return row.filled == 1 and bool(below) and not any(map(is_number, below[0].cells))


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
    """The rows without those that FOOTER= names, or without lone remarks that a blank row parts from the table."""
    if reading.footer is not None:
        if reading.footer >= len(rows):
            raise SycError(f"FOOTER={reading.footer} leaves nothing.")
        return rows[: len(rows) - reading.footer]
    end = len(rows)
    while (
        end > 1 and rows[end - 1].filled == 1 and _is_remark(next(cell for cell in rows[end - 1].cells if cell != ""))
    ):
        end -= 1
    for start in range(end, len(rows)):
        if end > 1 and rows[end - 1].filled > 1 and rows[start].line > rows[start - 1].line + 1:
            reading.note(f"The remarks from line {rows[start].line} on were passed over.")
            rows = rows[:start]
            break
    _refuse_summary(rows[-1], rows[-SAMPLE_ROWS:-1])
    return rows


def _refuse_summary(last: Row, others: Sequence[Row]) -> None:
    """A row of totals under a table would pass for a case."""
    place = _used(last)[0]
    label = str(last.cells[place])
    above = (str(row.cells[place]) for row in others if place < len(row.cells))
    # Under an empty corner the first column is row names, such as those of saved statistics.
    if (
        len(others) > 2
        and _SUMMARY.fullmatch(label)
        and others[0].cells[0] != ""
        and not any(map(_SUMMARY.fullmatch, above))
    ):
        raise SycError(
            f"its last row, line {last.line}, is headed '{label}' and may not be a case.",
            hint="Add / FOOTER=1 to leave it out, or / FOOTER=0 to keep it.",
        )


def _is_remark(cell: Cell) -> bool:
    return isinstance(cell, str) and " " in cell and not is_number(cell)
