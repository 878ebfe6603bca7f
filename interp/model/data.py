"""The data: a table of variables, each of which knows more than its values."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np
from rpds import HashTrieMap

from interp.errors import SycError
from interp.model.dates import Dating
from interp.model.matrix import (
    PLAIN,
    Column,
    Floats,
    Matrix,
    Places,
    Traits,
    blank_like,
    is_text,
    number_in,
    picked_names,
    stray_word,
)
from interp.model.names import GrowingNames, Names

Type = Literal["numbers", "text", "numbers and words", "padded numbers"]
"""Numbers with stray words among them are kept as they were written, until someone says what the words mean. Numbers
with leading zeros, such as 007, are kept as written too, and are numbers to whatever computes with them."""

Value = float | str
"""Of a numeric variable, text is one of Stata's tags for missing: `.a` to `.z`."""


def written(value: Value) -> str:
    """A value as text that loses no digit: `3`, not `3.0`. Missing is empty."""
    if isinstance(value, str):
        return value
    return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")


class Variable(NamedTuple):
    name: str
    """That of a text variable ends in `$`."""
    type: Type
    values: Column
    label: str = ""
    value_labels: Mapping[Value, str] = MappingProxyType({})
    missing_codes: tuple[tuple[Value, Value], ...] = ()
    """The ranges of values that its file declared to mean missing. In `values` they are missing already."""
    held_codes: Column | None = None
    """The missing code that each case holds, as it is `written`, or "". None where no case holds one."""
    dating: Dating | None = None

    @staticmethod
    def of(name: str, values: Column) -> Variable:
        """From a bare column, such as a matrix has. Text under a numeric name is numbers as they were written."""
        if not is_text(values):
            return Variable(name, "numbers", values)
        if "$" in name:
            return Variable(name, "text", values)
        return Variable(name, "padded numbers" if stray_word(values) is None else "numbers and words", values)

    def holding(self, values: Column) -> Variable:
        """With other values, in which no case holds a missing code."""
        return self._replace(values=values, held_codes=None)

    def take_rows(self, rows: Places) -> Variable:
        held = None if self.held_codes is None else self.held_codes[rows]
        return self._replace(values=self.values[rows], held_codes=held)

    def with_blank_case(self) -> Variable:
        """With one more case at the end, which is missing."""
        held = None if self.held_codes is None else np.append(self.held_codes, blank_like(self.held_codes, 1))
        return self._replace(values=np.append(self.values, blank_like(self.values, 1)), held_codes=held)

    def codes_by_case(self) -> Column:
        return np.full(len(self.values), "", object) if self.held_codes is None else self.held_codes

    def value_of(self, text: str) -> Value:
        """The value, or the missing code, that is `written` so."""
        number = math.nan if self.type in ("text", "numbers and words") else number_in(text)
        return text if math.isnan(number) else number

    def is_code(self, value: Value) -> bool:
        ranges = (ends for ends in self.missing_codes if isinstance(ends[0], str) == isinstance(value, str))
        return any(low <= value <= high for low, high in ranges)  # type: ignore[operator]

    def numbers(self) -> Floats:
        if self.type == "padded numbers":
            known = {cell: number_in(cell) for cell in set(self.values)}
            return np.fromiter(map(known.__getitem__, self.values), float, len(self.values))
        if self.type != "numbers":
            raise self.not_numbers()
        return self.values

    def as_computed(self) -> Variable:
        """As expressions and the commands that change values see it: without any leading zeros."""
        return self._replace(type="numbers", values=self.numbers()) if self.type == "padded numbers" else self

    def not_numbers(self) -> SycError:
        """Why it cannot be used as numbers."""
        case = stray_word(self.values) if self.type == "numbers and words" else None
        if case is None:
            word = next((cell for cell in self.values if cell), "Agree")[:40].replace("'", "''")
            hint = f"RECODE turns words into labelled numbers, as in RECODE {self.name} / '{word}'=1 ..."
            return SycError(f"{self.name} is text, and numbers are needed here.", hint=hint)
        return SycError(
            f"{self.name} holds numbers, but case {case + 1} is '{self.values[case][:40]}'.",
            hint=f"Mend the file, or make such cells missing with LET {self.name}=VAL({self.name})."
            " RECODE gives words their numbers.",
        )


def names_of(variables: Iterable[Variable]) -> Names:
    return Names(variable.name for variable in variables)


class Data:
    """Immutable. A changed copy shares all that is unchanged, so one variable costs the same at any width."""

    def __init__(
        self,
        variables: Iterable[Variable],
        row_names: Names | None = None,
        traits: Traits = PLAIN,
        height: int = 0,
        comment: str = "",
        weight: str = "",
    ) -> None:
        """`height` counts the cases of data without variables, as REPEAT makes.

        `weight` names the variable that a file declares to be its weight.
        """
        listed = list(variables)
        self._variables = HashTrieMap(enumerate(listed))
        self.names = GrowingNames(variable.name for variable in listed)
        self.height = len(listed[0].values) if listed else height
        self.row_names = row_names
        self.traits = traits
        self.comment = comment
        self.weight = weight

    @staticmethod
    def of(matrix: Matrix) -> Data:
        variables = map(Variable.of, matrix.variables, matrix.columns)
        return Data(variables, matrix.row_names, matrix.traits, matrix.height)

    def as_matrix(self) -> Matrix:
        return Matrix(self.columns, self.row_names, Names(self.names), self.traits, self.height)

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(variable.values for variable in self)

    def __iter__(self) -> Iterator[Variable]:
        return map(self._variables.__getitem__, range(self.width))

    def __getitem__(self, place: int) -> Variable:
        return self._variables[place]

    def find(self, name: str) -> Variable | None:
        place = self.names.find(name)
        return None if place is None else self[place]

    def variable(self, name: str) -> Variable:
        return self[self.names.require(name, "variable")]

    def with_variable(self, variable: Variable) -> Data:
        """In the place of the variable of its name, or after the last."""
        changed, place = copy(self), self.names.find(variable.name)
        if place is None:
            changed.names, place = self.names.plus(variable.name), self.width
        changed._variables = self._variables.insert(place, variable)
        return changed

    def with_variables(self, variables: Iterable[Variable]) -> Data:
        """The same cases with these variables, and no others."""
        return Data(variables, self.row_names, self.traits, self.height, self.comment, self.weight)

    def with_row_names(self, row_names: Names | None) -> Data:
        changed = copy(self)
        changed.row_names = row_names
        return changed

    def with_comment(self, comment: str) -> Data:
        changed = copy(self)
        changed.comment = comment
        return changed

    def with_weight(self, name: str) -> Data:
        """The name of anything but a variable of plain numbers leaves the data with no weight."""
        changed, variable = copy(self), self.find(name) if name else None
        changed.weight = variable.name if variable and variable.type == "numbers" else ""
        return changed

    def having(self, traits: Traits) -> Data:
        changed = copy(self)
        changed.traits = traits
        return changed

    def renamed(self, names: Iterable[str]) -> Data:
        pairs = list(zip(self, names, strict=True))
        weight = next((name for variable, name in pairs if self.weight and variable.name == self.weight), "")
        return self.with_variables(variable._replace(name=name) for variable, name in pairs).with_weight(weight)

    def take_rows(self, rows: Places) -> Data:
        height = len(range(self.height)[rows] if isinstance(rows, slice) else rows)
        variables = (variable.take_rows(rows) for variable in self)
        return Data(variables, picked_names(self.row_names, rows), self.traits, height, self.comment, self.weight)
