"""The current data, with the SELECT, BY, FREQ and WEIGHT that every analysis honours."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.errors import SycError
from interp.model.matrix import Column, Floats, Matrix, Places, is_text, missing, number_in, spelled
from interp.model.names import Names
from interp.stats.ranks import dense_codes
from interp.storage.descent import Descent
from interp.storage.order import CaseOrder
from interp.syntax.tree import Node


class Selection(NamedTuple):
    """The chosen cases stay chosen through SORT. They are chosen anew when a variable of the condition changes.

    The condition is then read over the cases as they stood at SELECT, with the same random numbers, so that CASE,
    LAG and ZRN mean what they meant.
    """

    condition: Node
    chosen: NDArray[np.bool_]
    variables: Matrix
    """Those of the condition, in the order that the cases had at SELECT."""
    places: NDArray[np.intp]
    """Where each case stood then."""
    constants: Mapping[str, Matrix]
    random_state: tuple[int, int]

    def after_taking(self, rows: NDArray[np.intp]) -> Selection:
        return self._replace(chosen=self.chosen[rows], places=self.places[rows])


class Group(NamedTuple):
    """The cases of one analysis: all that count, or those of one BY group."""

    label: str
    rows: Places
    key: Matrix
    """One row with the values of the BY variables."""
    frequency: Floats | None
    weight: Floats | None
    size: int

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except SycError as error:
            if self.label:
                error.message = f"In the group {self.label}: {error.message}"
            raise


class Dataset(NamedTuple):
    table: Matrix
    descent: Descent
    order: CaseOrder
    selection: Selection | None = None
    by: tuple[str, ...] = ()
    frequency: str = ""
    weight: str = ""

    @property
    def names(self) -> Names:
        return self.table.variables

    @property
    def is_matrix(self) -> bool:
        return self.table.traits.kind != "RECTANGULAR"

    @property
    def roles(self) -> dict[str, str]:
        """The command that uses a variable, by the variable's name."""
        return {**dict.fromkeys(self.by, "BY"), self.frequency: "FREQUENCY", self.weight: "WEIGHT"}

    @property
    def group_keys(self) -> Matrix:
        keys = self.table.take_columns(np.array([self.names.require(name, "variable") for name in self.by], int))
        return keys.named(None, keys.column_names)

    def column(self, name: str) -> Column:
        return self.table.column(self.names.require(name, "variable"))

    def numbers(self, place: int) -> Floats:
        column = self.table.column(place)
        if is_text(column):
            raise self.table.take_columns(slice(place, place + 1)).text_error(0)
        return column

    def analysable(self) -> list[int]:
        """What is analysed where no variables are named. A spoilt column is among them, to be refused by name."""
        texts, roles = set(self.table.text_places), self.roles
        return [
            place
            for place, name in enumerate(self.names)
            if name not in roles and (place not in texts or self.table.is_spoilt(place))
        ]

    def with_rows(self, rows: NDArray[np.intp]) -> Dataset:
        table = self.table.take_rows(rows).having(self.table.traits.after_editing())
        selection = self.selection and self.selection.after_taking(rows)
        return self._replace(table=table, selection=selection, order=self.order.after_taking(rows))

    @property
    def selected_count(self) -> int:
        return int(self.selection.chosen.sum()) if self.selection else self.table.height

    def settings(self) -> list[str]:
        """The commands in force that change an analysis's numbers."""
        condition = " ".join(self.selection.condition.span.text.split()) if self.selection else ""
        in_force = {"SELECT": condition, "FREQUENCY": self.frequency, "WEIGHT": self.weight}
        return [f"{name} {value}." for name, value in in_force.items() if value]

    def selected_rows(self) -> Places:
        return np.flatnonzero(self.selection.chosen) if self.selection else slice(None)

    def counted_cases(self) -> NDArray[np.bool_]:
        """Those that are selected, and have some frequency and weight."""
        counts = self.selection.chosen if self.selection else np.ones(self.table.height, bool)
        for name in filter(None, (self.frequency, self.weight)):
            counts = counts & (self.column(name) > 0)
        return counts

    def groups(self) -> list[Group]:
        """The groups in sorted order, without cases that are unselected, count for nothing or have no group."""
        frequency, weight = self.case_weights(self.frequency, "FREQUENCY"), self.case_weights(self.weight, "WEIGHT")
        counts = self.counted_cases()
        keys = self.group_keys
        for column in keys.columns:
            counts = counts & ~missing(column)
        if not counts.any():
            cause = "SELECT leaves no cases" if self.selection and not self.selection.chosen.any() else ""
            raise SycError(f"{cause or 'There are no cases'} to work on.")
        members: Sequence[Places] = [slice(None) if counts.all() else np.flatnonzero(counts)]
        if self.by:
            rows = np.flatnonzero(counts)
            members = members_by_code(rows, combined_codes(keys.take_rows(rows)))
        return [_group(keys, rows, frequency, weight) for rows in members]

    def case_weights(self, name: str, role: str) -> Floats | None:
        if not name:
            return None
        values = self.numbers(self.names.require(name, "variable"))
        wrong = (values < 0) | ((values % 1 > 0) if role == "FREQUENCY" else False)
        if wrong.any():
            case = int(wrong.argmax())
            needs = "whole numbers" if role == "FREQUENCY" else "numbers"
            hint = "WEIGHT takes fractions." if values[case] > 0 else ""
            message = f"{role} needs {needs} of 0 or more, and case {case + 1} of {name} is {spelled(values[case])}."
            raise SycError(message, hint=hint)
        return values


def combined_codes(keys: Matrix) -> NDArray[np.intp]:
    """A number from 0 up for each distinct row, in sorted order. Numbers among stray words sort as numbers."""
    columns = []
    for place, column in enumerate(keys.columns):
        if keys.is_spoilt(place):
            columns.append(np.array([number_in(cell) for cell in column]))
        columns.append(column)
    codes = dense_codes(columns[0])
    for column in columns[1:]:
        more = dense_codes(column)
        codes = dense_codes(codes * (more.max(initial=0) + 1) + more)
    return codes


def members_by_code(rows: NDArray[np.intp], codes: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    return np.split(rows[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])


def _group(keys: Matrix, rows: Places, frequency: Floats | None, weight: Floats | None) -> Group:
    key = keys.take_rows(slice(1) if isinstance(rows, slice) else rows[:1])
    values = (column[0] if is_text(column) else spelled(column[0]) for column in key.columns)
    label = ", ".join(f"{name} = {value}" for name, value in zip(key.variables, values, strict=True))
    frequency, weight = (None if weights is None else weights[rows] for weights in (frequency, weight))
    return Group(label, rows, key, frequency, weight, keys.height if isinstance(rows, slice) else len(rows))
