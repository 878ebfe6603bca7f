"""Values on their way through an expression, and the one home of the shape rules."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.declarations.options import Bounds
from interp.errors import Label, Span, SycError, counted
from interp.expressions.environment import Environment
from interp.limits import require_memory
from interp.model.data import Variable
from interp.model.matrix import Column, Floats, Matrix, missing, spelled
from interp.model.names import Names


class Operand(NamedTuple):
    """A value and the text that it came from. Each method gives it in one form, or says why it is not that."""

    matrix: Matrix
    span: Span
    variable: Variable | None = None
    """The variable of the data that it is, if it is one."""

    @staticmethod
    def of_variable(variable: Variable, span: Span) -> Operand:
        variable = variable.as_computed()
        cells = variable.values[:, None] if variable.type == "numbers" else (variable.values,)
        return Operand(Matrix(cells, None, Names([variable.name])), span, variable)

    @property
    def has_stray_words(self) -> bool:
        return self.variable is not None and self.variable.type == "numbers and words"

    @property
    def label(self) -> Label:
        return Label(self.span, f"is {self.matrix.dimensions}")

    @property
    def is_text(self) -> bool:
        return 0 < len(self.matrix.text_places) == self.matrix.width

    def numbers(self) -> Floats:
        try:
            if self.variable:
                self.variable.numbers()
            return self.matrix.values
        except SycError as error:
            raise error.locate(self.span) from None

    def strings(self) -> Column:
        if not self.is_text:
            raise SycError("Text is needed here, not numbers.", self.span, hint="STR$(x) turns a number into text.")
        return np.column_stack(self.matrix.columns)

    def number(self, bounds: Bounds | None = None) -> float:
        if self.matrix.shape != (1, 1):
            raise SycError("A single number is needed here.", self.label)
        value, bounds = float(self.numbers()[0, 0]), bounds or Bounds()
        if not bounds.admits(value):
            raise SycError(
                f"This must be {bounds}, not {'missing' if math.isnan(value) else spelled(value)}.", self.span
            )
        return value

    def complete(self) -> Floats:
        values = self.numbers()
        if not values.size:
            raise SycError("This matrix has no cells.", self.label)
        gaps = np.isnan(values)
        if gaps.any():
            row, column = divmod(int(gaps.argmax()), self.matrix.width)
            triangle = self.matrix.height == self.matrix.width and not np.tril(gaps).any()
            raise SycError(
                f"Linear algebra needs every cell, and this has {counted(gaps.sum(), 'missing cell')}.",
                Label(self.span, f"row {row + 1}, column {column + 1} is missing"),
                hint=f"It is a lower triangle: FOLD({self.span.text}) fills in the rest." if triangle else "",
            )
        return values

    def require_square(self) -> None:
        if self.matrix.height != self.matrix.width:
            raise SycError("A square matrix is needed here.", self.label)

    def square(self) -> Floats:
        self.require_square()
        return self.complete()

    def symmetric(self) -> Floats:
        values = self.square()
        gap = np.abs(values - values.T)
        if gap.max() > 1e-10 * np.abs(values).max():
            row, column = (place + 1 for place in divmod(int(gap.argmax()), len(values)))
            label = Label(self.span, f"cell ({row};{column}) differs from cell ({column};{row})")
            raise SycError("A symmetric matrix is needed here.", label)
        return values


class Application(NamedTuple):
    """Where an operator or function is being applied."""

    environment: Environment
    span: Span
    cases: int | None = None
    """How many there are, where it is applied case by case."""
    active: NDArray[np.bool_] | None = None
    """The cases whose results will be used."""

    @property
    def casewise(self) -> bool:
        return self.cases is not None

    def per_case(self, value: Operand) -> Column:
        """A value as one column with a cell for each case."""
        height = 1 if self.cases is None else self.cases
        if value.matrix.shape not in ((1, 1), (height, 1)):
            raise SycError(f"One value for each of {counted(height, 'case')} is needed here.", value.label)
        column = value.matrix.column(0)
        return column if len(column) == height else column.repeat(height)

    def by_element(
        self, compute: Callable[..., Column], operands: Sequence[Operand], cells: Sequence[Column] | None = None
    ) -> Matrix:
        """Apply a function to the operands' cells, which are their numbers unless given."""
        cells = cells or [operand.numbers() for operand in operands]
        rows, columns = conform(operands)
        result = compute(*cells)
        if result.dtype == object:
            return Matrix(tuple(result.T), rows)
        return Matrix(self.defined(result, cells), rows, columns)

    def defined(self, result: Floats, inputs: Sequence[Column] = ()) -> Floats:
        """Make cells that have no finite value missing, and count those whose inputs were there."""
        if math.isfinite(result.item() if result.size == 1 else result.sum()):
            return result
        undefined = ~np.isfinite(result)
        result = np.where(undefined, np.nan, result)
        for cells in inputs:
            undefined &= ~missing(cells)
        if self.active is not None and len(undefined) == len(self.active):
            undefined = undefined[self.active]
        if count := int(undefined.sum()):
            what = counted(count, "case" if self.casewise else "cell")
            self.environment.warn(f"{self.span.text[:60]} has no value for {what}, set to missing.", self.span)
        return result


def conform(operands: Sequence[Operand]) -> tuple[Names | None, Names | None]:
    """Check that the operands fit cell by cell, and give the row and column names that hold for the result."""
    largest = operands[0]
    if len(operands) == 2 and largest.matrix.is_bare_number and operands[1].matrix.is_bare_number:
        return None, None  # Loops do little else.
    for operand in operands[1:]:
        if _repeats_over(largest.matrix.shape, operand.matrix.shape):
            largest = operand
        elif not _repeats_over(operand.matrix.shape, largest.matrix.shape):
            raise _misfit(largest, operand)
    height, width = largest.matrix.shape
    require_memory(2 * height * width, "This result")
    return _shared_names(operands, "rows", height), _shared_names(operands, "columns", width)


def _repeats_over(part: tuple[int, ...], full: tuple[int, ...]) -> bool:
    """Whether one shape is the other, or a cell, a row or a column of it."""
    return part[0] in (1, full[0]) and part[1] in (1, full[1])


def _misfit(left: Operand, right: Operand) -> SycError:
    a, b = left.matrix, right.matrix
    hints = []
    transposed = (b.width, b.height)
    if _repeats_over(a.shape, transposed) or _repeats_over(transposed, a.shape):
        hints.append(f"TRP({right.span.text}) would fit.")
    if a.width == b.height:
        hints.append("For the matrix product, use *.")
    return SycError(
        f"A {a.dimensions} and a {b.dimensions} matrix do not fit cell by cell.",
        left.label,
        right.label,
        hint=" ".join(hints) or "They need one shape, or one must be a number, a row or a column of the other.",
    )


def _shared_names(operands: Sequence[Operand], noun: str, length: int) -> Names | None:
    shared: Names | None = None
    owner, agreed = operands[0], True
    for operand in operands:
        names = operand.matrix.column_names if noun == "columns" else operand.matrix.row_names
        if names is None or names is shared or len(names) != length:
            continue
        if shared is None:
            shared, owner = names, operand
        elif names.keys != shared.keys:
            require_same_order(owner, shared, operand, names, noun)
            agreed = False
    return shared if agreed else None


def require_same_order(left: Operand, ours: Names | None, right: Operand, theirs: Names | None, noun: str) -> None:
    if ours and theirs and ours.reorders(theirs):
        wanted = " ".join(ours[:6])
        if len(ours) > 6:
            wanted += " ..."
        subscript = f"(;{wanted})" if noun == "columns" else f"({wanted};)"
        raise SycError(
            "These have the same names in another order, so the result would pair the wrong cells.",
            Label(left.span, "has " + " ".join(ours[:6])),
            Label(right.span, "has " + " ".join(theirs[:6])),
            hint=f"Put the {noun} in one order: {right.span.text}{subscript}.",
        )
