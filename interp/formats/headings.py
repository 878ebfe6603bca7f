"""Finds the row of headings, past any titles, or decides that there is none."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from interp.errors import SycError
from interp.formats.cells import MISSING_WORDS, Cell, as_text, is_number, value_of
from interp.formats.rows import SAMPLE_ROWS, Layout, Row
from interp.formats.tables import Reading
from interp.model.names import is_legal


def has_plain_headings(rows: Sequence[Row]) -> bool:
    """Whether the first row is legal names, right above a row as wide, as programs write them."""
    first, following = rows[0], rows[1:2]
    names = first.cells[first.cells[0] == "" :]
    fits = all(row.line == first.line + 1 and len(row.cells) == len(first.cells) for row in following)
    # In a sheet, a one-word title may stand in the second column.
    is_title = len(first.cells) == 2 and all(row.cells[0] == "" for row in rows[:3])
    return fits and not is_title and all(isinstance(name, str) and is_legal(name) for name in names)


def find_layout(rows: Sequence[Row], reading: Reading) -> Layout:
    """The layout of rows that are not blank."""
    if reading.header == range(0):
        return _unheaded(rows, 0)
    if reading.header:
        place = next((place for place, row in enumerate(rows) if row.line == reading.header[0]), None)
        if place is None:
            raise SycError(f"line {reading.header[0]} has no headings.")
        return _headed(rows, place)
    sample = _Sample(rows)
    place = 0 if has_plain_headings(rows) else sample.heading_row()
    if place is None:
        reading.note("There are no headings, so the columns are numbered. / HEADER=1 takes line 1 as headings.")
        return _unheaded(rows, sample.first_case % len(sample.rows))
    if place:
        reading.note(f"The headings were taken from line {rows[place].line}. What stands above them was passed over.")
    return _headed(rows, place)


def _headed(rows: Sequence[Row], place: int) -> Layout:
    headings = [" ".join(as_text(cell).split()) for cell in rows[place].cells]
    body = rows[place + 1 : place + 1 + SAMPLE_ROWS]
    # R's write.table gives the row names no heading at all. A bare number there may be data under a lost heading.
    if (
        all(len(row.cells) == len(headings) + 1 for row in body)
        and all(row.starts_with_quote or not is_number(row.cells[0]) for row in body)
        and any(row.cells[-1] != "" for row in body)
        and len({row.cells[0] for row in body}) == len(body)
    ):
        headings.insert(0, "")
    return Layout(headings, place + 1, True, max(row.used[-1] + 1 for row in [rows[place], *body]))


def _unheaded(rows: Sequence[Row], first: int) -> Layout:
    needed = max(row.used[-1] + 1 for row in rows[first : first + SAMPLE_ROWS])
    return Layout([""] * needed, first, False, needed)


class _Sample:
    """The first rows. The headings are the fullest row above the first case, which has numbers where numbers go."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows[:SAMPLE_ROWS]

    @cached_property
    def used(self) -> list[int]:
        return sorted({place for row in self.rows for place in row.used})

    @cached_property
    def numeric(self) -> list[int]:
        def mostly_numbers(place: int) -> bool:
            cells = (cell for row in self.rows[1:][-20:] or self.rows for cell in row.cells[place : place + 1])
            present = [cell for cell in cells if cell not in MISSING_WORDS]
            return 2 * sum(map(is_number, present)) >= max(len(present), 1)

        return list(filter(mostly_numbers, self.used))

    @cached_property
    def first_case(self) -> int:
        # A title may hold a year, so no case comes before the first full row if that row is all words.
        full = next((place for place, row in enumerate(self.rows[:10]) if row.filled == len(self.used)), 0)
        start = 0 if any(cell != "" and _is_value(cell) for cell in self.rows[full].cells) else full
        return next(
            (place for place in range(start, len(self.rows)) if self._is_case(self.rows[place])), len(self.rows)
        )

    def heading_row(self) -> int | None:
        above = range(self.first_case)
        if len(self.used) == 1 and self.numeric:
            # In a single column every row is full, so only a blank row tells a title from the heading.
            after_gaps = (place for place in above[1:] if self.rows[place].line > self.rows[place - 1].line + 1)
            above = above[max(after_gaps, default=0) :]
        best = max(above, key=self._fullness, default=None)
        if best is not None and 2 * self._fullness(best) > len(self.used):
            return best
        return self.first_case if self.first_case < len(self.rows) and self._has_numbers_as_headings() else None

    def _is_case(self, row: Row) -> bool:
        cells = [row.cells[place] for place in self.numeric if place < len(row.cells) and row.cells[place] != ""]
        return bool(cells) and 2 * row.filled > len(self.used) and all(map(_is_value, cells))

    def _fullness(self, place: int) -> int:
        """The number of cells, with one for the empty corner above row names."""
        row, corner, is_last = self.rows[place], self.used[0], self.first_case == place + 1
        if row.cells[corner : corner + 1] == [""]:
            over_row_names = is_last or row.filled > 1 or "$" in str(row.cells[-1])
        else:
            over_row_names = is_last and len(row.cells) == self.used[-1]
        return min(row.filled + over_row_names, len(self.used))

    def _has_numbers_as_headings(self) -> bool:
        """Whether what looks like the first case is headings, such as years, item numbers or pandas' 0, 1, 2."""
        (first, *rest), corner = (row.cells for row in self.rows[self.first_case :]), self.used[0]
        has_corner = first[corner] == ""
        if has_corner and all(cells[corner] != "" and not is_number(cells[corner]) for cells in rest):
            return True
        words = [str(cell) for cell in first if not _is_value(cell)]
        if any("$" in word and is_legal(word) for word in words):
            return True
        numbers = [value_of(cell, ".") for cell in first if is_number(cell)]
        steps = {after - before for before, after in pairwise(numbers)}
        if not numbers or any(number % 1 for number in numbers) or min(steps, default=1) <= 0:
            return False
        below = [value_of(cell, ".") for cells in rest for cell in cells if is_number(cell)]
        stands_out = numbers[0] > 1800 or any(value % 1 > 0 for value in below) or numbers[-1] > max(below, default=0)
        if steps <= {1}:
            return has_corner or (len(numbers) > 1 and (stands_out or (len(numbers) > 2 and bool(words))))
        return bool(words) and numbers[0] > 1800


def _is_value(cell: Cell) -> bool:
    return cell in MISSING_WORDS or is_number(cell)
