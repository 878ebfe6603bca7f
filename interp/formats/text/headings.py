"""Finds the rows of headings, past any titles, or decides that there are none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from interp.errors import SycError
from interp.formats.cells import NO_NUMBER, Cell, as_text, is_amount, is_number
from interp.formats.rows import SAMPLE_ROWS, Layout, Row
from interp.formats.tables import Reading
from interp.model.names import is_legal

_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b|\d{1,2}:\d\d\b")
_NO_ANSWER = re.compile(
    r"n[./]?[ad]\.?|none|null|nil|missing|unknown|refused|absent|skipped|declined|no (answer|response|data)|not \w+"
    r"|(prefer|rather) not.*|don.t know|dk|[-?\u2013\u2014]+",
    re.IGNORECASE,
)
_QUALTRICS_IDS = re.compile(r"""\{["']ImportId""")
_YEAR = re.compile(r"(18|19|20)[0-9][0-9]")
_MOST_HEADING_ROWS = 5


def has_plain_headings(rows: Sequence[Row]) -> bool:
    """Whether the first row is legal names, right above a row as wide, as programs write them."""
    first, following = rows[0], rows[1:2]
    names = first.cells[1:] if first.cells[0] == "" else first.cells
    fits = all(row.line == first.line + 1 and len(row.cells) == len(first.cells) for row in following)
    # In a sheet, a one-word title may stand in the second column.
    is_title = len(first.cells) == 2 and all(row.cells[0] == "" for row in rows[:3])
    is_all_missing = len(names) > 1 and NO_NUMBER.issuperset(names)
    return (
        fits and not is_title and not is_all_missing and all(isinstance(name, str) and is_legal(name) for name in names)
    )


def find_layout(all_rows: Sequence[Row], reading: Reading) -> Layout:
    rows = [row for row in all_rows if row.filled]
    if reading.header:
        place = next((place for place, row in enumerate(all_rows) if row.line == reading.header[0]), None)
        if place is None or not all_rows[place].filled:
            raise SycError(f"line {reading.header[0]} has no headings.")
        return _headed([row for row in all_rows[place : place + len(reading.header)] if row.filled], rows)
    rows = rows[:SAMPLE_ROWS]
    if reading.header is not None:
        return _unheaded(rows)
    place = 0 if has_plain_headings(rows) else _heading_row(rows)
    if place is None:
        reading.note("There are no headings, so the columns are numbered. / HEADER=1 takes line 1 as headings.")
        return _unheaded(rows[_first_case(rows) % len(rows) :])
    if place and _fills_gaps(rows[place - 1], rows[place]) and rows[place - 1].line + 1 == rows[place].line:
        place -= 1
    if place:
        reading.note(f"The headings were taken from line {rows[place].line}. What stands above them was passed over.")
    below = range(place + 1, min(place + _MOST_HEADING_ROWS, len(rows)))
    more = [rows[each] for each in takewhile(lambda each: _is_more_headings(rows[place], rows[each:]), below)]
    if more:
        reading.note(
            f"The first {len(more) + 1} rows are headings, and gave the variables' labels."
            f" / HEADER={rows[place].line} takes only the first as such."
        )
    return _headed([rows[place], *more], rows)


def _is_value(cell: Cell) -> bool:
    """Such as a case has where numbers go, and a heading has not."""
    text = str(cell)
    return text in NO_NUMBER or is_amount(cell) or bool(_DATE.match(text) or _NO_ANSWER.fullmatch(text))


def _is_all_words(row: Row) -> bool:
    return not any(cell != "" and _is_value(cell) for cell in row.cells)


def _columns_used(rows: Sequence[Row]) -> list[int]:
    return sorted({place for row in rows for place in row.used})


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Those in which at least half of the cells are numbers or dates."""

    def is_numeric(cells: tuple[Cell, ...]) -> bool:
        present = [cell for cell in cells if cell not in NO_NUMBER]
        return 2 * sum(is_number(cell) or bool(_DATE.match(str(cell))) for cell in present) >= max(len(present), 1)

    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return [place for place, cells in enumerate(columns) if is_numeric(cells)]


def _first_case(rows: Sequence[Row]) -> int:
    """The place of the first row that is mostly filled, and has values where numbers go."""
    width, numeric = len(_columns_used(rows)), _numeric_columns(rows[1:][-20:] or rows)
    # A title may hold a year, so no case comes before the first full row if that row is all words.
    full = next((place for place, row in enumerate(rows[:10]) if row.filled == width), 0)
    for place in range(full if _is_all_words(rows[full]) else 0, len(rows)):
        row = rows[place]
        cells = [row.cells[column] for column in numeric if column < len(row.cells) and row.cells[column] != ""]
        if cells and 2 * row.filled > width and all(map(_is_value, cells)):
            return place
    return len(rows)


def _heading_row(rows: Sequence[Row]) -> int | None:
    """The fullest row above the first case, or else numbers as in `,0,1,2` and `country,2019,2020`."""
    used, first_case = _columns_used(rows), _first_case(rows)
    corner, above = used[0], range(first_case)
    if len(used) == 1 and first_case < len(rows):
        # In a single column every row is full, so only a blank row tells a title from the heading.
        after_gaps = (place for place in above[1:] if rows[place].line > rows[place - 1].line + 1)
        above = above[max(after_gaps, default=0) :]

    def fullness(place: int) -> int:
        """The number of cells, with one for the empty corner above row names."""
        row, is_last = rows[place], first_case == place + 1
        if row.cells[corner : corner + 1] == [""]:
            over_row_names = is_last or row.filled > 1 or "$" in str(row.cells[-1])
        else:
            over_row_names = is_last and len(row.cells) == used[-1]
        return min(row.filled + over_row_names, len(used))

    best = max(above, key=fullness, default=None)
    if best is not None and 2 * fullness(best) > len(used):
        return best
    return first_case if first_case < len(rows) and _are_numbers_headings(rows[first_case:], corner) else None


def _are_numbers_headings(rows: Sequence[Row], corner: int) -> bool:
    first = rows[0]
    years = [as_text(cell) for cell in first.cells[corner + 1 :]]
    if len(years) > 1 and all(map(_YEAR.fullmatch, years)) and years == sorted(set(years)):
        return not is_number(first.cells[corner])
    is_distinct = len({first.cells[place] for place in first.used}) == first.filled
    return is_distinct and corner not in first.used and all(corner in row.used for row in rows[1:])


def _fills_gaps(row: Row, other: Row) -> bool:
    """Whether it is several words, some over columns that the other row leaves without a heading."""
    return row.filled > 1 and _is_all_words(row) and bool(set(row.used) - {0} - set(other.used))


def _is_more_headings(top: Row, rows: Sequence[Row]) -> bool:
    """Whether the first of these rows holds questions or units: words, in columns that hold numbers below."""
    row = rows[0]
    if any(_QUALTRICS_IDS.match(str(each.cells[0])) for each in rows[:2]):
        return True
    if not _is_all_words(row):
        return False
    numeric = _numeric_columns([each for each in rows[1:21] if not _is_all_words(each)])
    words = sum(place in numeric and "$" not in str(top.cells[place : place + 1]) for place in row.used)
    # One word, in a row that is otherwise like a case, may be a stray.
    return words > 1 or words == row.filled < top.filled or (bool(numeric) and _fills_gaps(row, top))


def _headed(heading_rows: Sequence[Row], rows: Sequence[Row]) -> Layout:
    last_line = heading_rows[-1].line
    body = [row for row in rows if row.line > last_line][:SAMPLE_ROWS]
    worded = [row for row in heading_rows if not _QUALTRICS_IDS.match(str(row.cells[0]))] or heading_rows
    top, *lower = ([" ".join(as_text(cell).split()) for cell in row.cells] for row in worded)
    if top[0] == "#" and all(len(row.cells) == len(top) - 1 for row in body):  # As numpy writes them.
        return Layout(top[1:], [""] * len(top[1:]), last_line, True, len(top) - 1)
    if _has_unheaded_row_names(body, len(top)):
        top, lower = ["", *top], [["", *cells] for cells in lower]
    under = [", ".join(filter(None, cells)) for cells in zip_longest(*lower, fillvalue="")]
    headings, labels = _joined(top, under)
    return Layout(headings, labels, last_line, True, max(row.extent for row in [*heading_rows, *body]))


def _has_unheaded_row_names(body: Sequence[Row], headings: int) -> bool:
    """As R's write.table gives them. A bare number there may be data under a lost heading."""
    return (
        all(len(row.cells) == headings + 1 for row in body)
        and all(row.text.startswith('"') or not is_number(row.cells[0]) for row in body)
        and any(row.cells[-1] != "" for row in body)
        and len({row.cells[0] for row in body}) > 1
    )


def _joined(top: Sequence[str], under: Sequence[str]) -> tuple[list[str], list[str]]:
    """The headings and the labels. Where one heading spans several columns, those under it name them."""
    pairs, headings, labels, spanning = list(zip_longest(top, under, fillvalue="")), [], [], ""
    for (upper, lower), (next_upper, next_lower) in zip(pairs, [*pairs[1:], ("", "")], strict=True):
        spanning = upper or spanning
        is_spanned = lower and (not upper or (next_lower and not next_upper))
        headings.append(lower if is_spanned else upper)
        has_own_words = is_spanned or (" " in upper and lower)
        labels.append(" - ".join(filter(None, [spanning, lower])) if has_own_words else lower)
    return headings, labels


def _unheaded(rows: Sequence[Row]) -> Layout:
    needed = max(row.extent for row in rows)
    return Layout([""] * needed, [""] * needed, rows[0].line - 1, False, needed)
