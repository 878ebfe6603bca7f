"""Combining files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from interp.commands.files import described
from interp.commands.stacking import comparable, stacked
from interp.declarations.commands import Call
from interp.errors import SycError, blame, counted, listing
from interp.expressions.lists import literal_number, variable_places
from interp.formats.tables import Reading, recognised
from interp.limits import require_memory
from interp.model.data import Data, Variable, names_of
from interp.model.matrix import a_matrix_of, is_text, missing, spelled, text_column
from interp.model.names import Names, distinct
from interp.runtime.dataset import combined_codes
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime
from interp.storage.locating import Location
from interp.storage.order import CaseOrder
from interp.syntax.tree import text_of

Rows = NDArray[np.intp]
_ABSENT = -1


def _open(runtime: Runtime, call: Call) -> tuple[list[Data], list[Location]]:
    tables, locations = [], []
    for node in call.arguments:
        with blame(node.span):
            locations.append(runtime.storage.folders.locate(text_of(node)))
            tables.append(runtime.storage.read(locations[-1], Reading(runtime.note)))
            if (kind := recognised(tables[-1]).traits.kind) != "RECTANGULAR":
                raise SycError(
                    f"{call.command.name} joins cases, and {locations[-1].path.name} is {a_matrix_of(kind)}.",
                    hint="USE / MATRIX= loads matrices, which MAT can add, average or join.",
                )
    return tables, locations


def _become_current(runtime: Runtime, table: Data, locations: list[Location], rows: Sequence[Rows]) -> None:
    """`rows` gives, for each file, the place in it of each new case."""
    marks = dict(CaseOrder.of_new_cases().marks)
    for location, taken in reversed(list(zip(locations, rows, strict=True))):
        marks |= runtime.storage.order_in(location).after_taking(taken).marks
    runtime.make_current(table, runtime.storage.descent_from(*locations), CaseOrder(marks))
    runtime.note(f"The data now have {described(table)}.")


@Action(
    "APPEND",
    "file file...",
    shape="files",
    arity=(2, float("inf")),
    subject="data files",
    replaces_data=True,
    example="APPEND usdata usdata",
)
def append(runtime: Runtime, call: Call) -> None:
    """Make the cases of several files the data. Variables go by name; one that a file lacks is missing there."""
    tables, locations = _open(runtime, call)
    by_key = [{_key(variable): variable for variable in table} for table in tables]
    keys = list(dict.fromkeys(key for variables in by_key for key in variables))
    require_memory(len(keys) * sum(table.height for table in tables), "The appended data")
    heights, warn = [table.height for table in tables], partial(runtime.warn, span=call.span)
    variables = [stacked([own.get(key) for own in by_key], heights, warn) for key in keys]
    for own, location in zip(by_key, locations, strict=True):
        if lacking := [variable.name for variable in variables if _key(variable) not in own]:
            runtime.warn(f"{location.path.name} lacks {listing(lacking)}: missing for its cases.", call.span)
    row_names = Names(name for table in tables for name in table.row_names or [""] * table.height)
    ends = np.cumsum(heights)
    rows = [np.arange(end) - (end - table.height) for table, end in zip(tables, ends, strict=True)]
    weights = {table.weight.casefold() for table in tables}
    if len(weights) > 1:
        warn("The files do not all name the same weight, so none is in force.")
    appended = Data(variables, row_names if any(row_names) else None)
    _become_current(runtime, appended.with_weight(tables[0].weight if len(weights) == 1 else ""), locations, rows)


def _key(variable: Variable) -> str:
    return variable.name.casefold().replace("$", "")


@Action(
    "MERGE",
    "file file [/ keys]",
    shape="files",
    arity=(2, 2),
    free_tail=True,
    subject="data files",
    replaces_data=True,
    example="USE usdata\nFACTOR\nSAVE scores\nESTIMATE\nMERGE usdata scores\nLIST / N=3",
)
def merge(runtime: Runtime, call: Call) -> None:
    """Make two files, side by side, the data: matched on keys and sorted by them, by row names, or case by case.

    Every case of both is kept. A key may repeat in one of the files.
    """
    (left, right), locations = _open(runtime, call)
    left_keys, right_keys = (variable_places(call.tail, table.names, literal_number) for table in (left, right))
    parts = [(left[i], right[j]) for i, j in zip(left_keys, right_keys, strict=True)]
    keys = [stacked(pair, (left.height, right.height), partial(runtime.warn, span=call.span)) for pair in parts]
    if keys:
        left_rows, right_rows = _matched_rows(list(map(comparable, keys, parts)), left.height)
    elif _names_pair_cases(left.row_names, right.row_names):
        left_rows, right_rows = _rows_by_name(left, right)
        runtime.note("The cases were paired by their row names.")
    else:
        _require_one_order(runtime, left, right, locations)
        every = np.arange(max(left.height, right.height))
        left_rows, right_rows = (np.where(every < table.height, every, _ABSENT) for table in (left, right))
    for location, other in zip(locations, (right_rows, left_rows), strict=True):
        if alone := int((other == _ABSENT).sum()):
            unpaired = f"{location.path.name} has {counted(alone, 'case')} with no partner in the other file."
            runtime.warn(unpaired, call.span)
    variables = [_merged_key(key, left_rows, right_rows, left.height) for key in keys]
    variables += [*_rest(left, left_keys, left_rows), *_rest(right, right_keys, right_rows)]
    names = distinct(names_of(variables))
    if renamed := [new for old, new in zip(names_of(variables), names, strict=True) if old != new]:
        runtime.note(f"Both files have some variables. Those of the second are now {listing(renamed)}.")
    merged = Data(variables, _row_names(left, left_rows, right, right_rows)).renamed(names)
    if weighted := next((table for table in (left, right) if table.weight), None):
        is_renamed = weighted is right and left.find(right.weight) is not None
        merged = merged.with_weight("" if is_renamed else weighted.weight)
    _become_current(runtime, merged, locations, (left_rows, right_rows))


def _merged_key(key: Variable, left_rows: Rows, right_rows: Rows, left_height: int) -> Variable:
    """Of 7 and 007, the spelling with its zeros."""
    rows = _in_either(left_rows, right_rows, left_height)
    if is_text(key.values):
        lengths = np.fromiter(map(len, key.values), np.intp)
        others = np.where(right_rows == _ABSENT, rows, right_rows + left_height)
        rows = np.where(lengths[others] > lengths[rows], others, rows)
    return key.take_rows(rows)


def _in_either(left_rows: Rows, right_rows: Rows, left_height: int) -> Rows:
    """Where each merged case first stands, among the cases of the first file and then those of the second."""
    return np.where(left_rows == _ABSENT, right_rows + left_height, left_rows)


def _row_names(left: Data, left_rows: Rows, right: Data, right_rows: Rows) -> Names | None:
    if left.row_names is None and right.row_names is None:
        return None
    ours, theirs = (
        Names([*(table.row_names or [""] * table.height), ""]).pick(rows)
        for table, rows in ((left, left_rows), (right, right_rows))
    )
    return Names(first or second for first, second in zip(ours, theirs, strict=True))


def _names_pair_cases(left: Names | None, right: Names | None) -> bool:
    if left is None or right is None or left.keys == right.keys:
        return False
    return not set(left.keys).isdisjoint(filter(None, right.keys))


def _rows_by_name(left: Data, right: Data) -> tuple[Rows, Rows]:
    """The first file's cases in their own order, then any that only the second has."""
    names = Names([*(left.row_names or ()), *(right.row_names or ())])
    left_rows, right_rows = _matched_rows([Variable("", "text", text_column(names.keys))], left.height)
    order = np.argsort(_in_either(left_rows, right_rows, left.height), kind="stable")
    return left_rows[order], right_rows[order]


def _require_one_order(runtime: Runtime, left: Data, right: Data, locations: list[Location]) -> None:
    ours, theirs = map(runtime.storage.order_in, locations)
    if ours.conflicts_with(theirs) and not _agree_on_an_identifier(left, right):
        raise SycError(
            f"{listing(each.path.name for each in locations)} come from the same cases, but some were sorted or left"
            " out for one of them. Side by side, values could go to the wrong cases.",
            hint="SAVE / DATA keeps the variables with their scores. Or name a key, as in MERGE a b / id.",
        )


def _agree_on_an_identifier(left: Data, right: Data) -> bool:
    """Whether the row names, or a variable that tells all cases apart, are the same in both."""
    if left.row_names and left.row_names == right.row_names and not left.row_names.repeated():
        return True
    shared = ((ours.values, theirs.values) for ours in left if (theirs := right.find(ours.name)))
    return any(np.array_equal(ours, theirs) and len(set(ours)) == len(ours) for ours, theirs in shared)


def _rest(table: Data, keys: list[int], rows: Rows) -> Iterator[Variable]:
    """The other variables for these rows. A row that is absent takes the gap that is put last."""
    for place, variable in enumerate(table):
        if place not in keys:
            yield variable.with_blank_case().take_rows(rows)


def _matched_rows(keys: Sequence[Variable], left_height: int) -> tuple[Rows, Rows]:
    """For each merged case, its row in each file. `keys` has those of the first file, then those of the second."""
    codes = combined_codes(keys)
    unknown = np.flatnonzero(np.any([missing(key.values) for key in keys], axis=0))
    codes[unknown] = codes.max(initial=0) + 1 + np.arange(len(unknown))  # A missing key matches nothing.
    sides = codes[:left_height], codes[left_height:]
    counts = [np.bincount(side, minlength=codes.max(initial=0) + 1) for side in sides]
    in_both = (counts[0] > 1) & (counts[1] > 1)
    if in_both.any():
        cells = [each.values[np.argmax(codes == in_both.argmax())] for each in keys]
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
