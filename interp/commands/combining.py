"""Combining files."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from interp.commands.files import described, make_current, recognised
from interp.errors import SycError, blame, counted, listing
from interp.expressions.lists import literal_number, variable_places
from interp.formats.tables import Reading
from interp.model.joining import beside, stacked
from interp.model.matrix import Column, Matrix, blank_like, is_text, missing, spelled, text_column
from interp.model.names import Names, distinct
from interp.runtime.binding import Call, text_of
from interp.runtime.dataset import combined_codes
from interp.runtime.declarations import command
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime
from interp.storage.locating import Location
from interp.storage.order import CaseOrder

Rows = NDArray[np.intp]
_ABSENT = -1


def _foresee(outline: Outline, call: Call) -> None:
    outline.variables = None
    for node in call.arguments:
        outline.locate(node, text_of(node))


def _open(runtime: Runtime, call: Call) -> tuple[list[Matrix], list[Location]]:
    tables, locations = [], []
    for node in call.arguments:
        with blame(node.span):
            locations.append(runtime.storage.folders.locate(text_of(node)))
            tables.append(runtime.storage.read(locations[-1], Reading(runtime.note)))
            if (kind := recognised(tables[-1]).traits.kind) != "RECTANGULAR":
                raise SycError(
                    f"{call.command.name} joins cases, and {locations[-1].path.name} is a {kind.lower()} matrix.",
                    hint="USE / MATRIX= loads matrices, which MAT can add, average or join.",
                )
    return tables, locations


def _become_current(runtime: Runtime, table: Matrix, locations: list[Location], rows: Sequence[Rows]) -> None:
    """`rows` gives, for each file, the place in it of each new case."""
    marks = dict(CaseOrder.of_new_cases().marks)
    for location, taken in reversed(list(zip(locations, rows, strict=True))):
        marks |= runtime.storage.order_in(location).after_taking(taken).marks
    make_current(runtime, table, runtime.storage.descent_from(*locations), CaseOrder(marks))
    runtime.note(f"The data now have {described(table)}.")


@command(
    "APPEND",
    "file file...",
    shape="files",
    arity=(2, float("inf")),
    subject="data",
    foresee=_foresee,
    example="APPEND usdata usdata",
)
def append(runtime: Runtime, call: Call) -> None:
    """Make the cases of several files the data. Variables go by name; one that a file lacks is missing there."""
    tables, locations = _open(runtime, call)
    kinds: dict[str, tuple[str, Column]] = {}
    for table in tables:
        for name, column in zip(table.variables, table.columns, strict=True):
            first_name, first = kinds.setdefault(name.casefold().replace("$", ""), (name, column))
            if is_text(first) != is_text(column):
                if not missing(column).all() and not missing(first).all():
                    raise SycError(f"{first_name.replace('$', '')} is text in one file and numbers in another.")
                kinds[name.casefold().replace("$", "")] = (name, column) if is_text(column) else (first_name, first)
    names, parts = Names(name for name, _ in kinds.values()), []
    for table, location in zip(tables, locations, strict=True):
        own = {key.replace("$", ""): column for key, column in zip(table.variables.keys, table.columns, strict=True)}
        columns = [
            own[key] if key in own and is_text(own[key]) == is_text(like) else blank_like(like, table.height)
            for key, (_, like) in kinds.items()
        ]
        parts.append(Matrix(tuple(columns), table.row_names, names))
        if lacking := [name for key, (name, _) in kinds.items() if key not in own]:
            runtime.warn(f"{location.path.name} lacks {listing(lacking)}: missing for its cases.", call.span)
    ends = np.cumsum([table.height for table in tables])
    rows = [np.arange(end) - (end - table.height) for table, end in zip(tables, ends, strict=True)]
    _become_current(runtime, stacked(parts), locations, rows)


@command(
    "MERGE",
    "file file [/ keys]",
    shape="files",
    arity=(2, 2),
    free_tail=True,
    subject="data",
    foresee=_foresee,
    example="USE usdata\nFACTOR\nSAVE scores\nESTIMATE\nMERGE usdata scores\nLIST / N=3",
)
def merge(runtime: Runtime, call: Call) -> None:
    """Make two files, side by side, the data: matched on keys and sorted by them, by row names, or case by case.

    Every case of both is kept. A key may repeat in one of the files.
    """
    (left, right), locations = _open(runtime, call)
    keys = [variable_places(call.tail, table.variables, literal_number) for table in (left, right)]
    first = []
    if call.tail:
        key_table = stacked([_keys_of(left, keys[0]), _keys_of(right, keys[1])])
        left_rows, right_rows = _matched_rows(key_table, left.height)
        first.append(key_table.take_rows(np.where(left_rows == _ABSENT, right_rows + left.height, left_rows)))
    elif _names_pair_cases(left.row_names, right.row_names):
        left_rows, right_rows = _rows_by_name(left, right)
        runtime.note("The cases were paired by their row names.")
    else:
        _require_one_order(runtime, left, right, locations)
        every = np.arange(max(left.height, right.height))
        left_rows, right_rows = (np.where(every < table.height, every, _ABSENT) for table in (left, right))
    for location, other in zip(locations, (right_rows, left_rows), strict=True):
        if alone := int((other == _ABSENT).sum()):
            runtime.warn(
                f"{location.path.name} has {counted(alone, 'case')} with no partner in the other file.", call.span
            )
    sides = _rest(left, keys[0], left_rows), _rest(right, keys[1], right_rows)
    merged = beside([*first, *sides])
    if sides[0].row_names and sides[1].row_names:
        either = Names(ours or theirs for ours, theirs in zip(sides[0].row_names, sides[1].row_names, strict=True))
        merged = merged.named(either, merged.column_names)
    names = distinct(merged.variables)
    if renamed := [new for old, new in zip(merged.variables, names, strict=True) if old != new]:
        runtime.note(f"Both files have some variables. Those of the second are now {listing(renamed)}.")
    _become_current(runtime, merged.named(merged.row_names, names), locations, (left_rows, right_rows))


def _names_pair_cases(left: Names | None, right: Names | None) -> bool:
    if left is None or right is None or left.keys == right.keys:
        return False
    return not set(left.keys).isdisjoint(filter(None, right.keys))


def _rows_by_name(left: Matrix, right: Matrix) -> tuple[Rows, Rows]:
    """The first file's cases in their own order, then any that only the second has."""
    names = Names([*(left.row_names or ()), *(right.row_names or ())])
    left_rows, right_rows = _matched_rows(Matrix((text_column(names.keys),)), left.height)
    order = np.argsort(np.where(left_rows == _ABSENT, right_rows + left.height, left_rows), kind="stable")
    return left_rows[order], right_rows[order]


def _require_one_order(runtime: Runtime, left: Matrix, right: Matrix, locations: list[Location]) -> None:
    ours, theirs = map(runtime.storage.order_in, locations)
    if ours.conflicts_with(theirs) and not _agree_on_an_identifier(left, right):
        raise SycError(
            f"{listing(each.path.name for each in locations)} come from the same cases, but some were sorted or left"
            " out for one of them. Side by side, values could go to the wrong cases.",
            hint="SAVE / DATA keeps the variables with their scores. Or name a key, as in MERGE a b / id.",
        )


def _agree_on_an_identifier(left: Matrix, right: Matrix) -> bool:
    """Whether the row names, or a variable that tells all cases apart, are the same in both."""
    if left.row_names and left.row_names == right.row_names and not left.row_names.repeated():
        return True
    theirs = dict(zip(right.variables.keys, right.columns, strict=True))
    return any(
        np.array_equal(column, theirs[key]) and len(set(column)) == len(column)
        for key, column in zip(left.variables.keys, left.columns, strict=True)
        if key in theirs
    )


def _keys_of(table: Matrix, places: list[int]) -> Matrix:
    return table.named(None, table.column_names).take_columns(np.array(places))


def _rest(table: Matrix, keys: list[int], rows: Rows) -> Matrix:
    """The other variables for these rows, missing where a row is absent."""
    rest = table.without_columns(keys)
    absent = np.flatnonzero(rows == _ABSENT)
    columns = tuple(column.take(rows) if len(column) else blank_like(column, len(rows)) for column in rest.columns)
    for column in columns:
        column[absent] = blank_like(column, 1)
    names = table.row_names and Names((*table.row_names, "")).pick(rows)
    return Matrix(columns, names, rest.column_names, height=len(rows))


def _matched_rows(keys: Matrix, left_height: int) -> tuple[Rows, Rows]:
    """For each merged case, its row in each file. `keys` has those of the first file, then those of the second."""
    codes = combined_codes(keys)
    unknown = np.flatnonzero(np.any([missing(column) for column in keys.columns], axis=0))
    codes[unknown] = codes.max(initial=0) + 1 + np.arange(len(unknown))  # A missing key matches nothing.
    sides = codes[:left_height], codes[left_height:]
    counts = [np.bincount(side, minlength=codes.max(initial=0) + 1) for side in sides]
    in_both = (counts[0] > 1) & (counts[1] > 1)
    if in_both.any():
        cells = [column[np.argmax(codes == in_both.argmax())] for column in keys.columns]
        key = ", ".join(cell if isinstance(cell, str) else spelled(cell) for cell in cells)
        raise SycError(f"The key {key} repeats in both files, so its cases cannot be paired.", hint="Add another key.")
    repeats = np.maximum(*counts)
    merged = np.repeat(np.arange(len(repeats)), repeats)
    within = np.arange(len(merged)) - (repeats.cumsum() - repeats)[merged]
    rows = []
    for side, count in zip(sides, counts, strict=True):
        ordered = np.append(np.argsort(side, kind="stable"), _ABSENT)
        place = (count.cumsum() - count)[merged] + np.minimum(within, count[merged] - 1)
        rows.append(ordered[np.where(count[merged] > 0, place, _ABSENT)])
    return rows[0], rows[1]
