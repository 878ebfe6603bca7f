"""Evaluates expressions, over the workspace or case by case over a table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

import numpy as np
from numpy.typing import NDArray

from interp.declarations.functions import Function
from interp.errors import Span, SycError, blame, counted, did_you_mean
from interp.expressions import subscripts
from interp.expressions.environment import Environment
from interp.expressions.functions import FUNCTIONS
from interp.expressions.lists import ambiguous, counting, named_places, spelled_names
from interp.expressions.operands import Application, Operand
from interp.expressions.operators import BINARY, UNARY
from interp.model.data import Data, Variable
from interp.model.joining import beside, stacked
from interp.model.matrix import Column, Floats, Matrix, is_text
from interp.syntax import tree
from interp.syntax.tree import Node

# What other languages call our functions.
_ELSEWHERE = {"MEAN": "AVG", "SD": "STD", "LN": "LOG", "LOG10": "L10", "T": "TRP", "TRANSPOSE": "TRP", "COV": "COVA"}


class Scope:
    """What names mean in one expression: the variables, if it is over cases, loop variables and matrices."""

    def __init__(
        self, environment: Environment, data: Data | None = None, active: NDArray[np.bool_] | None = None
    ) -> None:
        self.environment = environment
        self.data = data
        self.active = active
        """The cases whose results will be used."""
        self.each: Variable | None = None
        """What `@` stands for."""
        self.constants: dict[str, Matrix] = {}
        """Over cases: each loop variable and matrix so far used."""
        self.variables_read: dict[str, Variable] = {}
        self.checks_names = True
        """Off for a condition that is read again, whose names were settled the first time."""

    def rows_where(self, condition: Node, matrix: Matrix) -> NDArray[np.intp]:
        return np.flatnonzero(Scope(self.environment, Data.of(matrix)).truth(condition) == 1)

    def evaluate(self, node: Node) -> Operand:
        try:
            match node:
                case tree.Name():
                    return self._name(node.text, node.span)
                case tree.Number():
                    matrix = Matrix.scalar(node.value)
                case tree.Chain():
                    left = self.evaluate(node.first)
                    for operator, operand in node.rest:
                        span = node.first.span.through(operand.span)
                        left = Operand(
                            BINARY[operator.text](self.application(span), left, self.evaluate(operand)), span
                        )
                    return left
                case tree.Parenthesised():
                    return self.evaluate(node.inner)._replace(span=node.span)
                case tree.Apply():
                    return self._apply(node)
                case tree.Subscript():
                    matrix = subscripts.read(self, node)
                case tree.Unary():
                    matrix = self.application(node.span).by_element(
                        UNARY[node.operator.text], [self.evaluate(node.operand)]
                    )
                case tree.String():
                    matrix = Matrix.scalar(node.text)
                case tree.Literal():
                    matrix = self._literal(node)
                case _:
                    raise SycError("A value is needed here, not a list.")
        except SycError as error:
            raise error.locate(node.span) from None
        return Operand(matrix, node.span)

    def number(self, node: Node) -> float:
        return self.evaluate(node).number()

    def per_case(self, node: Node) -> Column:
        return self.application(node.span).per_case(self.evaluate(node))

    def truth(self, node: Node) -> Floats:
        """For each case, 1 where a condition holds, 0 where it does not, and missing where that is unknown."""
        value = self.evaluate(node)
        value.numbers()  # Refuses text.
        return np.abs(np.sign(self.application(node.span).per_case(value)))

    def knows(self, name: str) -> bool:
        """Whether a name is a loop variable or a matrix."""
        return name.casefold() in self.environment.counters or name in self.environment.workspace

    def application(self, span: Span) -> Application:
        return Application(self.environment, span, self.data.height if self.data else None, self.active)

    def _has_stem(self, stem: str) -> bool:
        return self.data is not None and self.data.names.has_stem(stem)

    def value_named(self, name: str) -> Matrix:
        """A loop variable or a matrix."""
        counter, workspace = self.environment.counters.get(name.casefold()), self.environment.workspace
        if counter is None:
            return workspace[name] if self.data else workspace.peek(name)
        if name in workspace:
            raise ambiguous(name, "the loop variable", "the matrix")
        return Matrix.scalar(counter)

    def kind_of(self, name: str) -> str:
        return "the loop variable" if name.casefold() in self.environment.counters else "the matrix"

    def _variable(self, variable: Variable, span: Span) -> Operand:
        self.variables_read[variable.name] = variable
        return Operand.of_variable(variable, span)

    def _require_unrivalled(self, variable: Variable, name: str) -> None:
        """Refuse the name if a loop variable or a matrix with other values could stand here too."""
        if self.checks_names and self.knows(name):
            rival = self.value_named(name)
            if rival.shape in ((1, 1), (len(variable.values), 1)) and not _same(rival.column(0), variable.values):
                raise ambiguous(name, "the variable", self.kind_of(name))

    def _name(self, name: str, span: Span) -> Operand:
        key = name.casefold()
        if self.data and (variable := self.data.find(name)):
            self._require_unrivalled(variable, name)
            return self._variable(variable, span)
        if name == "@" and self.each:
            return Operand.of_variable(self.each, span)
        if key in self.constants:
            return Operand(self.constants[key], span)
        if self.knows(name):
            value = self.value_named(name)
            if self.data:
                self.constants[key] = value
            return Operand(value, span)
        function = FUNCTIONS.get(name.upper())
        if function and function.admits(0):
            return Operand(cast(Matrix, function.apply(self.application(span))), span)
        raise self._unknown(name)

    def _unknown(self, name: str) -> SycError:
        if name == "@":
            return SycError("@ stands for each variable only in LET (a, b) = ...")
        if self.data:
            hint = did_you_mean(name, self.data.names) or f"NAMES lists the variables. Text needs quotes: '{name}'."
            return SycError(f"There is no variable named {name}.", hint=hint)
        if self.environment.has_variable(name):
            hint = "LET works on variables. For the data as a matrix, write USE file / MATRIX=m."
            return SycError(f"There is no matrix named {name}; that is a variable of the data.", hint=hint)
        return self.environment.workspace.no_matrix(name)

    def _apply(self, node: tree.Apply) -> Operand:
        stem, environment = node.name.text, self.environment
        if len(node.arguments) == 1 and (self._has_stem(stem) or self._is_numbered_matrix(node)):
            names = spelled_names(node, self.number)
            if len(names) == 1:
                return self._name(names[0], node.span)
        if stem in environment.workspace and not _fits(FUNCTIONS.get(stem.upper()), node):
            raise SycError("A subscript needs a semicolon.", hint=f"Write {stem}(rows;columns). Either may be empty.")
        function = function_called(node)
        result = function.apply(self.application(node.span), *self._arguments(function, node))
        return Operand(cast(Matrix, result), node.span)

    def _is_numbered_matrix(self, node: tree.Apply) -> bool:
        stem, workspace = node.name.text, self.environment.workspace
        if workspace.family(stem) or node.span.text in workspace:
            return True
        unknown = stem.upper() not in FUNCTIONS
        return unknown and any(name.casefold().startswith(f"{stem.casefold()}(") for name in workspace)

    def _arguments(self, function: Function, node: tree.Apply) -> Iterator[Operand]:
        for argument in node.arguments:
            if self.data and "..." in function.parameters and self._lists_variables(argument):
                for place in named_places(argument, self.data.names, self.number, "variable"):
                    yield self._variable(self.data[place], argument.span)
            else:
                yield self.evaluate(argument)

    def _lists_variables(self, node: Node) -> bool:
        """As `first..last` and `X(1..5)` do."""
        if isinstance(node, tree.Apply):
            return self._has_stem(node.name.text)
        return isinstance(node, tree.Range)

    def _literal(self, node: tree.Literal) -> Matrix:
        rows: list[Matrix] = []
        for entries in node.rows:
            span = entries[0].span.through(entries[-1].span)
            with blame(span):
                rows.append(self._literal_row(entries))
            if rows[-1].width != rows[0].width:
                raise SycError(
                    f"This row has {counted(rows[-1].width, 'cell')}, and the first has {rows[0].width}.", span
                )
        if not rows:
            raise SycError("A matrix needs at least one cell.")
        return stacked(rows)

    def _literal_row(self, entries: tuple[Node, ...]) -> Matrix:
        numbers = [entry.value for entry in entries if isinstance(entry, tree.Number)]
        if len(numbers) == len(entries):
            return Matrix.of(numbers)
        parts = []
        for entry in entries:
            if isinstance(entry, tree.Range):
                parts.append(Matrix.of(counting(entry.first, entry.last, self.number)))
                continue
            part = self.evaluate(entry)
            if part.matrix.shape != (1, 1):
                raise SycError("Each item of a literal is one cell.", part.label, hint="|| and // join matrices.")
            parts.append(part.matrix.named(None, None))
        return beside(parts)


def _same(ours: Column, theirs: Column) -> bool:
    return ours.dtype == theirs.dtype and np.array_equal(ours, theirs, equal_nan=not is_text(ours))


def _fits(function: Function | None, node: tree.Apply) -> bool:
    return function is not None and function.admits(len(node.arguments))


def function_called(node: tree.Apply, by_call: bool = False) -> Function:
    """The function that a node calls, given the right number of arguments."""
    name = node.name.text.upper()
    function = FUNCTIONS.get(name) or FUNCTIONS.get(f"{name}$")
    if function is None:
        hint = did_you_mean(_ELSEWHERE.get(name, name), FUNCTIONS)
        raise SycError(f"There is no function named {node.name.text}.", node.name.span, hint=hint)
    if bool(function.results) != by_call:
        hint = f"Write CALL {function.usage}." if function.results else f"Write MAT m={function.usage}."
        verb = "is not" if by_call else "is"
        raise SycError(f"{name} {verb} a procedure for CALL.", node.name.span, hint=hint)
    if not _fits(function, node):
        message = f"{name} cannot take {counted(len(node.arguments), 'argument')}."
        raise SycError(message, node.span, hint=f"It is written {function.usage}.")
    return function
