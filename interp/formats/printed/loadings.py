"""Loadings as papers and programs print them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from interp.errors import SycError, counted
from interp.formats.cells import Cell, as_text
from interp.formats.printed.figures import (
    STATISTIC,
    figure,
    has_decimals,
    is_blank,
    is_remark,
    name_in,
    note_set_aside,
    refuse_accountants_minus,
)
from interp.formats.rows import Row
from interp.formats.tables import Reading, table_of, typed_variables
from interp.model.data import Data
from interp.model.matrix import Traits
from interp.model.names import Names

FACTOR_NAME = re.compile(r"(factor|component|comp)[ _.(]?\d+\)?", re.IGNORECASE)
SHORT_FACTOR_NAME = re.compile(r"(f|pc|rc|tc|ml|mr|pa|wls|uls|dim)[ _.]?\d+", re.IGNORECASE)
"""What R's packages call factors. Variables may have such names too."""

_NO_FACTOR = re.compile(
    r"[hu]\^?[2²]|com|communalit\w+|uniqueness\w*|complexity|msa|extraction|item|no\.?|#"
    r"|item.total.*|r_?it|.* if .*deleted",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"eigen|ss loadings|sums? of squ|%|percent|proportion|cumulative|(total |explained )?variance\b|(inter)?factor corr"
    r"|correlations? (among|between|with)|(cronbach.?s? )?(alpha|α)\b|(extraction|rotation) method"  # noqa: RUF001
    r"|(composite )?reliability|omega\b|ω|(ave|cr|mean|sd)( [-.0-9]|$)|average variance",
    re.IGNORECASE,
)
_START = re.compile(r"loadings:$|standardized loadings \(pattern", re.IGNORECASE)
_GROUP = re.compile(r"(factor|component) ?\w+ ?[:.-] ", re.IGNORECASE)
_CORNER = re.compile(r"(items?|variables?|scales?|tests?|factors?|components?)?", re.IGNORECASE)


def loadings_in(rows: Sequence[Row], reading: Reading, is_packed: bool) -> Data:
    start = max((place for place, row in enumerate(rows) if _START.match(_words(row))), default=-1)
    heading, body, set_aside = _parts([row for row in rows[start + 1 :] if not is_remark(row)], reading)
    headings, grid = _unpacked(heading, body) if is_packed else _in_columns(heading, body)
    columns = list(zip_longest(headings, zip_longest(*grid, fillvalue=""), fillvalue=""))
    columns = [(name, cells) for name, cells in columns if not all(map(is_blank, cells)) or name]
    leading = _count_naming(columns)
    row_names = _row_names([cells for _, cells in columns[:leading]])
    # Where the rows are the factors, a column called M or N is a variable.
    are_factors = row_names is not None and all(map(FACTOR_NAME.fullmatch, row_names))
    factors = []
    figures: list[Cell] = []
    for place, (name, cells) in enumerate(columns[leading:], leading + 1):
        if not are_factors and _is_no_factor(name, cells, [name for name, _ in columns[leading:]]):
            set_aside.append(f"the column {name or place}")
        else:
            figures += cells
            factors.append((name, np.array([_loading(cell, row) for cell, row in zip(cells, body, strict=True)])))
    if not factors:
        raise SycError("it holds no loadings.")
    refuse_accountants_minus(figures)
    note_set_aside(set_aside, reading)
    variables = typed_variables(*zip(*factors, strict=True))
    return table_of(variables, reading.quiet(), row_names, Traits(is_declared=True))


def _words(row: Row) -> str:
    return name_in(row.cells)


def _figures(row: Row) -> list[float]:
    return [value for cell in row.cells if (value := figure(cell)) is not None]


def _is_heading(row: Row) -> bool:
    """Words, or factors' numbers, as in `Item 1 2 3` and `Factor 1 Factor 2`."""
    values = _figures(row)
    if not values:
        return True
    counts_up = values in (list(range(len(values))), list(range(1, len(values) + 1)))
    # A lone 1, or 0 and 1, may be a target's loadings.
    return counts_up and (values[-1] > 1 or _has_corner(row))


def _has_corner(row: Row) -> bool:
    return _CORNER.fullmatch(as_text(row.cells[0])) is not None


def _parts(rows: Sequence[Row], reading: Reading) -> tuple[Row | None, list[Row], list[str]]:
    """The headings, the rows of loadings, and what else there is."""
    first = next((place for place, row in enumerate(rows) if any(map(has_decimals, row.cells))), len(rows))
    if reading.header is not None:
        first = len(reading.header)
    elif first == len(rows):
        first = next((place for place, row in enumerate(rows) if not _is_heading(row)), len(rows))
    while reading.header is None and 0 < first < len(rows) and _is_whole_loadings(rows[first - 1], rows[first]):
        first -= 1
    end = next((place for place in range(first + 1, len(rows)) if _is_summary(rows[place])), len(rows))
    body = [row for row in rows[first:end] if _has_loadings(row)]
    if not body:
        raise SycError("it holds no loadings.")
    set_aside = [f"line {row.line}, {_words(row)[:40]}" for row in rows[first:end] if not _has_loadings(row)]
    if end < len(rows):
        set_aside.append(f"{counted(len(rows) - end, 'row')} from line {rows[end].line} on")
    # The name of a first group of items may stand between the headings and the loadings.
    above = [row for row in rows[:first] if row.used != [0] and not _is_rule(row) and not _GROUP.match(_words(row))]
    above = above or list(rows[:first])
    return (above[-1] if above else None), body, set_aside


def _is_rule(row: Row) -> bool:
    """Nothing but dashes."""
    return len(_figures(row)) == row.filled and bool(np.isnan(_figures(row)).all())


def _is_summary(row: Row) -> bool:
    is_total = re.match(r"(?i)(total|sum)\b", _words(row)) and any(abs(value) > 1 for value in _figures(row))
    return bool(is_total or _SUMMARY.match(_words(row)))


def _is_whole_loadings(row: Row, below: Row) -> bool:
    """Such as a target's `1 0`."""
    if _is_heading(row) or np.isnan(_figures(row)).all():
        return False
    return len(row.cells) == len(below.cells) and len(_figures(row)) == len(_figures(below))


def _has_loadings(row: Row) -> bool:
    """Not so the name of a group of items, such as `Factor 2: Drive`, nor headings that are repeated."""
    last = row.cells[row.used[-1]]
    return any(map(has_decimals, row.cells)) or (figure(last) is not None and not FACTOR_NAME.search(_words(row)[-12:]))


def _in_columns(heading: Row | None, body: Sequence[Row]) -> tuple[list[str], list[list[Cell]]]:
    headings = [as_text(cell).replace("*", "") for cell in heading.cells] if heading else []
    if headings and len(headings) + 1 == max(len(row.cells) for row in body):
        headings.insert(0, "")  # R gives row names no heading.
    return headings, [row.cells for row in body]


def _unpacked(heading: Row | None, body: Sequence[Row]) -> tuple[list[str], list[list[Cell]]]:
    """Cells that blanks part, as a name and figures. Where some are left out, their places in the line must tell."""
    tails = [_trailing_figures(row) for row in body]
    names = _leading_words(body, tails)
    # Whole numbers before the loadings count the items, unless they are loadings of 0 and 1.
    firsts = [figure(tail[0]) or 0 for tail in tails if tail and not has_decimals(tail[0])]
    if any(has_decimals(cell) for tail in tails for cell in tail) and max(firsts, default=0) > 1:
        tails = [tail[1:] if tail and not has_decimals(tail[0]) else tail for tail in tails]
        if len(set(names)) < len(names):  # As in `Item 1`.
            names = _leading_words(body, tails)
    words = re.findall(r"(?i)(?:factor|component) \d+|\S+", " ".join(map(as_text, heading.cells))) if heading else []
    is_factor = [
        bool(FACTOR_NAME.fullmatch(each) or SHORT_FACTOR_NAME.fullmatch(each) or each.isdecimal()) for each in words
    ]
    least = len(words) - is_factor.index(True) if any(is_factor) else 0
    placed = _by_position(body, tails)
    if len(set(map(len, tails))) > 1 or len(tails[0]) < sum(is_factor):
        if placed is None or len(placed[0]) < sum(is_factor):
            raise SycError(
                "some loadings are left out, and the rest do not line up in columns, so their factors cannot be told.",
                hint="Write a dot for each loading that is left out.",
            )
        tails = placed
    elif placed and len(placed[0]) in (least, len(words), len(words) - 1):  # Each row may show just one loading.
        tails = placed
    width = len(tails[0])
    headings = words[-width:] if len(words) >= width else [""] * width
    return ["", *headings], [[name, *tail] for name, tail in zip(names, tails, strict=True)]


def _leading_words(body: Sequence[Row], tails: Sequence[list[Cell]]) -> list[Cell]:
    starts = (row.cells[: len(row.cells) - len(tail)] for row, tail in zip(body, tails, strict=True))
    return [" ".join(map(as_text, cells)) for cells in starts]


def _trailing_figures(row: Row) -> list[Cell]:
    is_word = [figure(cell) is None and not is_blank(cell) for cell in row.cells]
    return row.cells[max((place + 1 for place, flag in enumerate(is_word) if flag), default=0) :]


def _by_position(body: Sequence[Row], tails: list[list[Cell]]) -> list[list[Cell]] | None:
    """A column is a run of places in the line at which some row has a figure. None if they do not line up."""
    spans = [
        [found.span() for found in re.finditer(r"\S+", row.text.expandtabs())][len(row.cells) - len(tail) :]
        for row, tail in zip(body, tails, strict=True)
    ]
    covered = {place for own in spans for span in own for place in range(*span)}
    starts = sorted(place for place in covered if place - 1 not in covered)
    placed = [
        {int(np.searchsorted(starts, start, "right")) - 1: cell for (start, _), cell in zip(own, tail, strict=False)}
        for own, tail in zip(spans, tails, strict=True)
    ]
    is_collapsed = not any("  " in row.text.strip() or "\t" in row.text for row in body)
    if is_collapsed or list(map(len, placed)) != list(map(len, tails)):
        return None
    return [[own.get(column, "") for column in range(len(starts))] for own in placed]


def _count_naming(columns: Sequence[tuple[str, Sequence[Cell]]]) -> int:
    """How many of the first columns name or number the rows."""
    has_fractions = any(has_decimals(cell) for _, cells in columns for cell in cells)
    has_headings = any(name for name, _ in columns)
    for place, (name, cells) in enumerate(columns):
        values = [figure(cell) for cell in cells if not is_blank(cell)]
        is_numbering = (
            has_fractions and not any(map(has_decimals, cells)) and any(abs(each or 0) > 1 for each in values)
        )
        is_corner = place == 0 and has_headings and not name and not any(map(has_decimals, cells))
        if not (2 * values.count(None) > len(values) or is_numbering or is_corner):
            return place
    return len(columns)


def _row_names(columns: Sequence[Sequence[Cell]]) -> Names | None:
    """From the first column of words that tells all rows apart, or else the last that names them at all."""
    candidates = [Names(name_in([cell]) for cell in cells) for cells in columns]
    worded = (names for names in candidates if all(names) and not names.repeated() and figure(names[-1]) is None)
    return next(worded, candidates[-1] if candidates else None)


def _is_no_factor(name: str, cells: Sequence[Cell], names: Sequence[str]) -> bool:
    present = [cell for cell in cells if not is_blank(cell)]
    are_errors = bool(present) and all(str(cell).startswith(("(", "[")) for cell in present)
    are_words = 2 * sum(figure(cell) is None for cell in present) > len(present)
    # Among factors called N, E, O, A and C, N is no count.
    is_factor_letter = name in ("M", "N") and all(abs(figure(cell) or 0) <= 1 for cell in present) and "SD" not in names
    is_statistic = bool(STATISTIC.fullmatch(name) or _NO_FACTOR.fullmatch(name)) and not is_factor_letter
    return are_errors or are_words or is_statistic


def _loading(cell: Cell, row: Row) -> float:
    value = np.nan if is_blank(cell) else figure(cell)
    if value is None:
        raise SycError(f"line {row.line} has '{as_text(cell)[:40]}' among its loadings.")
    return value
