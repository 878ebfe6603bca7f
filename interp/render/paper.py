"""A table cut into panels that fit the width of a page, for Word and LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from interp.errors import text_width
from interp.render.grid import Grid, GridColumn, widened, width_of

GAP = 3
MOST_ROWS_KEPT_TOGETHER = 25
_PAGE_CHARACTERS = 92
_WIDEST_COLUMN = 34
_CAPITAL = 1.5
"""The width of a capital letter, in digits."""


class Panel(NamedTuple):
    columns: list[GridColumn]
    """The rows' labels, if there are any, are the first."""
    widths: list[int]
    """In digits. Longer text wraps."""
    spans: list[tuple[str, range]]
    """The headings over groups of columns. Empty where there are none."""
    rows: range

    def wraps(self, place: int) -> bool:
        return self.widths[place] >= _WIDEST_COLUMN


def panels(grid: Grid, is_triangle: bool) -> Iterator[Panel]:
    labels = [GridColumn(grid.corner, grid.row_labels, is_text=True)] if any(grid.row_labels) else []
    label_widths = list(map(_width, labels))
    page = _PAGE_CHARACTERS - sum(label_widths) + grid.label_width
    if len(list(grid.panels(list(map(_width, grid.columns)), page, GAP))) > 1:
        grid = grid._replace(columns=[each._replace(heading=_in_two_lines(each.heading)) for each in grid.columns])
    widths = list(map(_width, grid.columns))
    for places in grid.panels(widths, page, GAP):
        columns = [*labels, *grid.columns[places.start : places.stop]]
        own_widths = [*label_widths, *widths[places.start : places.stop]]
        shift = len(labels) - places.start
        spans = [
            (heading, range(run.start + shift, run.stop + shift)) for heading, run in grid.spans(places) if heading
        ]
        for heading, run in spans:
            own_widths = widened(own_widths, run, min(text_width(heading), _WIDEST_COLUMN), GAP)
        first_row = places.start if is_triangle else 0  # Those above are empty.
        yield Panel(columns, own_widths, spans, range(first_row, len(grid.row_labels)))


def with_minus(number: str, sign: str) -> str:
    """In print, a hyphen is too short to stand for a minus."""
    return sign + number[1:] if number.startswith("-") else number


def _in_two_lines(heading: str) -> str:
    """Cut after the blank or hyphen that is nearest its middle."""
    cuts = [found.end() for found in re.finditer(r"(?<=\w\w)[ -](?=\w)", heading)]
    if not cuts:
        return heading
    cut = min(cuts, key=lambda cut: abs(cut - len(heading) / 2))
    return f"{heading[:cut].rstrip()}\n{heading[cut:]}"


def _width(column: GridColumn) -> int:
    words = [*column.heading.split("\n"), *(column.cells if column.is_text else ())]
    widest = max(
        text_width(word) + (_CAPITAL - 1) * sum(letter.isupper() or letter in "mw" for letter in word) for word in words
    )
    return min(max(round(widest), width_of(column.cells)), _WIDEST_COLUMN)
