"""Undoes what programs do to a matrix when they print it: wrapping it, and putting p-values among its rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from interp.formats.cells import Cell, as_text
from interp.formats.printed.figures import figure, has_decimals
from interp.formats.rows import Row

_COEFFICIENT = re.compile(r"pearson|(pearson )?correlation( coefficient)?", re.IGNORECASE)
_TESTS = re.compile(r"sig\.|probability values|sample size|p.values?\b", re.IGNORECASE)


class Printout(NamedTuple):
    rows: list[Row]
    set_aside: list[str]
    is_changed: bool


def undone(rows: Sequence[Row]) -> Printout:
    if len(rows) > 1 and rows[-1].cells[0] == "[1]":  # R prints a last block of one cell so.
        rows = rows[:-1]
    kept = _without_tests(rows)
    joined = _unwrapped(kept)
    return Printout(joined, ["the rows of tests"] if len(kept) < len(rows) else [], len(joined) < len(rows))


def _has_figures(row: Row) -> bool:
    return figure(row.cells[row.used[-1]]) is not None


def _leading_words(row: Row) -> list[Cell]:
    return list(takewhile(lambda cell: figure(cell) is None, (row.cells[place] for place in row.used)))


def _starts_tests(row: Row) -> bool:
    return _TESTS.match(" ".join(map(as_text, _leading_words(row)))) is not None


def _without_tests(rows: Sequence[Row]) -> list[Row]:
    """They may stand under each row of correlations, with or without a name, or after them all."""
    first = next((place for place, row in enumerate(rows) if any(map(has_decimals, row.cells))), len(rows))
    if first == len(rows) or not _leading_words(rows[first]):
        return list(rows)
    above, body = rows[:first], rows[first:]
    if sum(map(_starts_tests, body)) > 2:
        body = [row for row in body if not _starts_tests(row) and _leading_words(row) != ["N"]]
    body = list(takewhile(lambda row: not _starts_tests(row), body))
    named = [row for row in body if _leading_words(row)]
    if len(body) - len(named) in (len(named) - 1, len(named)):
        body = named
    return [*above, *map(_without_coefficient, body)] if first + len(body) < len(rows) else list(rows)


def _without_coefficient(row: Row) -> Row:
    """SPSS writes `Pearson Correlation` beside each name."""
    return row._replace(cells=["" if _COEFFICIENT.fullmatch(str(cell)) else cell for cell in row.cells])


def _unwrapped(rows: Sequence[Row]) -> list[Row]:
    """A later block of columns has other headings, and repeats the names of some or all rows."""
    runs = [list(run) for _, run in groupby(rows, _has_figures)]
    blocks = [(words[-1], lines) for words, lines in pairwise(runs) if _has_figures(lines[0])]
    if len(blocks) < 2 or _has_figures(rows[0]):
        return list(rows)
    headings, lines = blocks[0]
    by_name = {tuple(_leading_words(row)): row for row in lines}
    for more_headings, more_lines in blocks[1:]:
        if more_headings.cells == blocks[0][0].cells or len(by_name) < len(lines):
            return list(rows)
        headings = _extended(headings, more_headings.cells)
        for row in more_lines:
            if (name := tuple(_leading_words(row))) not in by_name:
                return list(rows)
            by_name[name] = _extended(by_name[name], [row.cells[place] for place in row.used[len(name) :]])
    return [headings, *by_name.values()]


def _extended(row: Row, cells: Sequence[Cell]) -> Row:
    return row._replace(cells=[*row.cells, *cells])
