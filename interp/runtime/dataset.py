"""The data in use, with the SELECT, BY, FREQUENCY and WEIGHT that every analysis honours."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.errors import SycError
from interp.model.data import Data, Variable
from interp.model.labels import Display, shown_texts, told_apart
from interp.model.matrix import Floats, Matrix, Places, missing, number_in, spelled
from interp.model.names import NameIndex
from interp.stats.moments import Cases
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
    variables: Data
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

    def cases(self, variables: Sequence[Variable]) -> Cases:
        return Cases([variable.numbers()[self.rows] for variable in variables], self.frequency, self.weight)

    @property
    def case_numbers(self) -> NDArray[np.intp]:
        """Where its cases stand in the data, from 1."""
        return np.arange(1, self.size + 1) if isinstance(self.rows, slice) else self.rows + 1

    def about(self, sentence: str) -> str:
        return f"In the group {self.label}: {sentence}" if self.label else sentence

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except SycError as error:
            error.message = self.about(error.message)
            raise


NO_GROUP = Group("", slice(0), Matrix(()), None, None, 0)
"""For an analysis that uses no cases."""


class Dataset(NamedTuple):
    table: Data
    descent: Descent
    order: CaseOrder
    selection: Selection | None = None
    by: tuple[str, ...] = ()
    frequency: str = ""
    weight: str = ""
    categories: tuple[str, ...] = ()
    """The variables that CATEGORY has named."""
    dummies: tuple[str, ...] = ()
    """Those of them that have dummy coding."""
    identifier: str = ""
    """The variable that IDVAR has named."""

    @property
    def names(self) -> NameIndex:
        return self.table.names

    @property
    def is_matrix(self) -> bool:
        return self.table.traits.kind != "RECTANGULAR"

    @property
    def roles(self) -> dict[str, str]:
        """The command that uses a variable, by the variable's name."""
        single = {self.identifier: "IDVAR", self.frequency: "FREQUENCY", self.weight: "WEIGHT"}
        return dict.fromkeys(self.by, "BY") | single

    @property
    def by_variables(self) -> list[Variable]:
        return [self.table.variable(name) for name in self.by]

    def analysable(self) -> list[Variable]:
        """What is analysed where no variables are named. Numbers with stray words are among them, to be refused."""
        roles = self.roles
        return [variable for variable in self.table if variable.name not in roles and variable.type != "text"]

    def renamed(self, new_names: Mapping[str, str]) -> Dataset:
        """With other names for some text variables, in their roles too."""

        def new(name: str) -> str:
            return new_names.get(name, name)

        return self._replace(
            table=self.table.renamed(map(new, self.names)),
            by=tuple(map(new, self.by)),
            categories=tuple(map(new, self.categories)),
            dummies=tuple(map(new, self.dummies)),
            identifier=new(self.identifier),
        )

    def with_rows(self, rows: NDArray[np.intp]) -> Dataset:
        selection = self.selection and self.selection.after_taking(rows)
        return self._replace(table=self.table.take_rows(rows), selection=selection, order=self.order.after_taking(rows))

    @property
    def selected_count(self) -> int:
        return int(self.selection.chosen.sum()) if self.selection else self.table.height

    def settings(self) -> list[str]:
        """The commands in force that change an analysis's numbers."""
        condition = " ".join(self.selection.condition.span.text.split()) if self.selection else ""
        in_force = {"SELECT": condition, "FREQUENCY": self.frequency, "WEIGHT": self.weight}
        return [f"{name} {value}." for name, value in in_force.items() if value]

    def case_names(self, rows: NDArray[np.intp], display: Display, variable: Variable | None = None) -> list[str]:
        """From a variable, or else from IDVAR's, the names of the rows, or their numbers."""
        if variable := variable or (self.table.variable(self.identifier) if self.identifier else None):
            return ["" if text == "." else text for text in shown_texts(variable.take_rows(rows), display)]
        return list(self.table.row_names.pick(rows)) if self.table.row_names else [str(row + 1) for row in rows]

    def selected_rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.selection.chosen) if self.selection else np.arange(self.table.height)

    def counted_cases(self) -> NDArray[np.bool_]:
        """Those that are selected, and have some frequency and weight."""
        counts = self.selection.chosen if self.selection else np.ones(self.table.height, bool)
        for values in (self.frequencies(), self.weights()):
            if values is not None:
                counts = counts & (values > 0)
        return counts

    def groups(self, display: Display = "LABEL") -> list[Group]:
        """The groups in sorted order, without cases that are unselected, count for nothing or have no group."""
        counts, keys = self.counted_cases(), self.by_variables
        for key in keys:
            counts = counts & ~missing(key.values)
        if not counts.any():
            if self.selection and not self.selection.chosen.any():
                raise SycError("SELECT leaves no cases to work on.")
            raise SycError("There are no cases to work on.")
        rows = np.flatnonzero(counts)
        members: Sequence[Places] = [slice(None) if counts.all() else rows]
        if keys:
            members = members_by_code(rows, combined_codes([key.holding(key.values[rows]) for key in keys]))
        key_table = Data(keys, height=self.table.height).as_matrix()
        frequency, weight = self.frequencies(), self.weights()
        return [_group(key_table, own, _label(keys, own, display), frequency, weight) for own in members]

    def frequencies(self) -> Floats | None:
        if not self.frequency:
            return None
        values = self.table.variable(self.frequency).numbers()
        _refuse_any((values < 0) | (values % 1 > 0), values, "FREQUENCY needs whole numbers", self.frequency)
        return values

    def weights(self) -> Floats | None:
        if not self.weight:
            return None
        values = self.table.variable(self.weight).numbers()
        _refuse_any(values < 0, values, "WEIGHT needs numbers", self.weight)
        return values


def _refuse_any(wrong: NDArray[np.bool_], values: Floats, needs: str, name: str) -> None:
    if wrong.any():
        case = int(wrong.argmax())
        hint = "WEIGHT takes fractions." if values[case] > 0 else ""
        raise SycError(f"{needs} of 0 or more, and case {case + 1} of {name} is {spelled(values[case])}.", hint=hint)


def combined_codes(keys: Sequence[Variable]) -> NDArray[np.intp]:
    """A number from 0 up for each combination of values, in sorted order. Numbers among words sort as numbers."""
    columns = []
    for key in keys:
        if key.type == "numbers and words":
            columns.append(np.array([number_in(cell) for cell in key.values]))
        columns.append(key.as_computed().values)
    codes = dense_codes(columns[0])
    for column in columns[1:]:
        more = dense_codes(column)
        codes = dense_codes(codes * (more.max(initial=0) + 1) + more)
    return codes


def members_by_code(rows: NDArray[np.intp], codes: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    small = codes.astype(np.uint16) if codes.max(initial=0) < 1 << 16 else codes  # numpy sorts those by radix.
    return np.split(rows[np.argsort(small, kind="stable")], np.cumsum(np.bincount(codes))[:-1])


def _label(keys: Sequence[Variable], rows: Places, display: Display) -> str:
    first = slice(1) if isinstance(rows, slice) else rows[:1]
    return ", ".join(f"{key.name} = {told_apart(key.take_rows(first), display)[0]}" for key in keys)


def _group(keys: Matrix, rows: Places, label: str, frequency: Floats | None, weight: Floats | None) -> Group:
    key = keys.take_rows(slice(1) if isinstance(rows, slice) else rows[:1])
    frequency, weight = (None if weights is None else weights[rows] for weights in (frequency, weight))
    return Group(label, rows, key, frequency, weight, keys.height if isinstance(rows, slice) else len(rows))
