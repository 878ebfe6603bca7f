"""Correlations or covariances as papers print them."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from interp.errors import SycError
from interp.formats import squares
from interp.formats.cells import Cell, as_text, is_number
from interp.formats.printed.figures import (
    has_decimals,
    is_remark,
    is_set_off,
    note_set_aside,
    refuse_accountants_minus,
)
from interp.formats.printed.printouts import undone
from interp.formats.printed.shapes import Attempt, arranged, attempts, values_of
from interp.formats.rows import Row
from interp.formats.tables import Reading, table_of, typed_variables
from interp.model.data import Data
from interp.model.matrix import Floats, Kind, Traits
from interp.model.names import Names

_MOST_ROWS_BESIDES = 30
_SAMPLE_SIZE = re.compile(
    r"\b(?:N|obs) ?= ?([1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)\b(?!\s*(?:[-\u2013]|to))", re.IGNORECASE
)


def matrix_in(rows: Sequence[Row], reading: Reading, is_packed: bool) -> Data | None:
    """`is_packed` tells that blanks part the cells, so that empty ones leave no trace."""
    printout = undone([row for row in rows if not is_remark(row)])
    if not printout.rows or len(printout.rows) > max(len(row.cells) for row in printout.rows) + _MOST_ROWS_BESIDES:
        return None
    for attempt in attempts(printout.rows, is_packed):
        cells = arranged(attempt)
        if cells and (reading.content or _is_plainly_printed(attempt, cells, printout.is_changed)):
            table = _table(attempt._replace(set_aside=[*attempt.set_aside, *printout.set_aside]), cells, reading)
            return table.having(table.traits._replace(cases=_sample_size(rows)))
    return None


def _has_marked_diagonal(cells: Sequence[Sequence[Cell]]) -> bool:
    """Ones, dashes, blanks or reliabilities in brackets."""
    diagonal = np.diag(values_of(cells))
    is_one_or_none = np.isnan(diagonal) | (np.abs(diagonal - 1) <= 1e-6)
    return all(is_one_or_none[place] or is_set_off(row[place]) for place, row in enumerate(cells))


def _is_plainly_printed(attempt: Attempt, cells: list[list[Cell]], is_printout: bool) -> bool:
    """Whether it can be nothing but a matrix. A plain square is left to be read as any table is."""
    values, figures = values_of(cells), [cell for line in attempt.lines for cell in line.figures]
    has_fractions = any(map(has_decimals, figures))
    are_correlations = has_fractions and _has_marked_diagonal(cells) and not (np.abs(values) > 1).any()
    is_labelled = attempt.is_named_twice or (attempt.has_numbered_headings and all(attempt.names))
    if not attempt.is_square:
        # Cases with ever more gaps make a triangle too.
        if has_fractions and attempt.headings and attempt.name_without_figures:
            return True
        if len(values) == 2:
            return attempt.is_named_twice or (are_correlations and (attempt.is_ragged or is_labelled))
        return attempt.is_ragged or is_labelled or are_correlations
    if len(figures) < values.size and not is_labelled:
        return False
    is_plain = not is_printout and len(figures) == values.size and all(map(is_number, figures))
    if is_plain and not attempt.set_aside and not attempt.has_numbered_headings and not attempt.is_ragged:
        return False
    halves_agree = not squares.disagreements(squares.completed(values)).any()
    return has_fractions and sum([is_labelled, halves_agree, are_correlations]) >= 2


def _missing_name(attempt: Attempt, values: Floats, reading: Reading) -> str | None:
    """That of one more variable, if a triangle has no diagonal. None if it has one."""
    size = len(values)
    if attempt.is_square or (np.abs(values) > 1).any() or reading.content == "COVARIANCE":
        return None
    if (name := attempt.name_without_figures) is not None:
        return name
    is_named, edge = any(attempt.names), np.diag(values)
    if (edge > 0).all():
        if len(attempt.headings) == size or (is_named and not attempt.is_named_twice):
            return None
        if not reading.content:
            raise SycError(
                f"it could be the correlations of {size + 1} variables with no diagonal, or a matrix of {size}.",
                hint="Say what it holds, with / TYPE=CORRELATION or / TYPE=COVARIANCE.",
            )
        if is_named and squares.may_hold_reliabilities(values):
            return None
    return attempt.headings[-size - 1] if attempt.is_lower and is_named and len(attempt.headings) > size else ""


def _table(attempt: Attempt, cells: list[list[Cell]], reading: Reading) -> Data:
    values, names, set_aside = values_of(cells), attempt.names, attempt.set_aside
    kind: Kind = "CORRELATION"
    refuse_accountants_minus(cell for i, row in enumerate(cells) for j, cell in enumerate(row) if i != j)
    is_marked = _has_marked_diagonal(cells)
    if not is_marked and (another := _missing_name(attempt, values, reading)) is not None:
        if attempt.is_lower:
            padding, names = ((1, 0), (0, 1)), [another, *names]
        else:
            padding, names = ((0, 1), (1, 0)), [*names, another]
        values = np.pad(values, padding, constant_values=np.nan)
    elif not is_marked or reading.content or (np.abs(values) > 1 + 1e-6).any():
        kind = _kind(values, reading)
    if kind == "CORRELATION":
        if not squares.has_unit_diagonal(values):
            set_aside = [*set_aside, "the reliabilities on the diagonal"]
        np.fill_diagonal(values, 1)
    headings = attempt.headings[-len(names) :]
    if all(not name or name.isdecimal() for name in names) and len(headings) == len(names):
        names = headings
    note_set_aside(set_aside, reading)
    table = table_of(
        typed_variables(names, squares.completed(values).T), reading, traits=Traits(kind, is_declared=True)
    )
    return table.with_row_names(Names(table.names))


def _kind(values: Floats, reading: Reading) -> Kind:
    if reading.content == "CORRELATION" and (np.abs(values) > 1 + 1e-6).any():
        raise SycError(f"{np.nanmax(np.abs(values)):g} cannot be a correlation.", hint="Try / TYPE=COVARIANCE.")
    if not reading.content and squares.may_hold_reliabilities(values):
        raise SycError(
            "its diagonal could hold reliabilities or variances.",
            hint="Say which, with / TYPE=CORRELATION or / TYPE=COVARIANCE.",
        )
    return "CORRELATION" if reading.content == "CORRELATION" else "COVARIANCE"


def _sample_size(rows: Sequence[Row]) -> float | None:
    """From a title or a note, if they give just one."""
    remarks = (
        row.text or " ".join(map(as_text, row.cells)) for row in rows if not any(map(has_decimals, row.cells[1:2]))
    )
    sizes = {float(found.replace(",", "")) for text in remarks for found in _SAMPLE_SIZE.findall(text)}
    return sizes.pop() if len(sizes) == 1 and min(sizes) > 2 else None
