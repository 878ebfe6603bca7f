"""Reading and assigning `m(rows;columns)`."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from interp.errors import Label, SycError, blame, counted, did_you_mean
from interp.expressions.lists import ambiguous, named_places
from interp.expressions.operands import Operand, conform
from interp.expressions.workspace import Workspace
from interp.limits import require_memory
from interp.model.matrix import Matrix, Places, is_text, spelled
from interp.model.names import Names
from interp.syntax import tree
from interp.syntax.tree import Node

_ALL = slice(None)


class Evaluator(Protocol):
    """What gives the values of the expressions within a subscript."""

    def evaluate(self, node: Node) -> Operand: ...
    def number(self, node: Node) -> float: ...
    def rows_where(self, condition: Node, matrix: Matrix) -> NDArray[np.intp]: ...
    def knows(self, name: str) -> bool: ...
    def value_named(self, name: str) -> Matrix: ...
    def kind_of(self, name: str) -> str: ...


def read(scope: Evaluator, node: tree.Subscript) -> Matrix:
    matrix = scope.evaluate(node.target).matrix
    part = _part(matrix, *_locate(scope, matrix, node))
    return part.having(matrix.traits.after_editing())


def assign(scope: Evaluator, workspace: Workspace, name: str, node: tree.Subscript, value: Operand) -> None:
    with blame(node.target.span):
        matrix = workspace.peek(name)
    rows, columns = _locate(scope, matrix, node)
    part = Operand(_part(matrix, rows, columns), node.span)
    conform([part, value])
    if any(given not in (1, room) for given, room in zip(value.matrix.shape, part.matrix.shape, strict=True)):
        raise SycError("The value is larger than the part that it should fill.", part.label, value.label)
    if not matrix.text_places:
        cells = value.numbers()
        crossed: Any = (rows, columns) if _ALL is rows or _ALL is columns else (np.asarray(rows)[:, None], columns)
        workspace.writable(name)[crossed] = cells
        return
    changed = list(matrix.columns)
    for source, place in enumerate(np.arange(matrix.width)[columns]):
        cells = value.matrix.column(source if value.matrix.width > 1 else 0)
        if is_text(cells) != is_text(changed[place]):
            wanted = "text" if is_text(changed[place]) else "numbers"
            raise SycError(f"Column {matrix.column_labels[place]} holds {wanted}, and this does not.", value.span)
        changed[place] = changed[place].copy()
        changed[place][rows] = cells
    workspace.keep(name, Matrix(tuple(changed), matrix.row_names, matrix.column_names, matrix.traits.after_editing()))


def _part(matrix: Matrix, rows: Places, columns: Places) -> Matrix:
    height = matrix.height if isinstance(rows, slice) else len(rows)
    width = matrix.width if isinstance(columns, slice) else len(columns)
    require_memory(height * width, "This part")
    # The shorter way round, so that one cell of a large matrix costs little.
    if height * matrix.width < matrix.height * width:
        return matrix.take_rows(rows).take_columns(columns)
    return matrix.take_columns(columns).take_rows(rows)


def _locate(scope: Evaluator, matrix: Matrix, node: tree.Subscript) -> tuple[Places, Places]:
    if len(node.rows) == 1 and tree.is_condition(node.rows[0]):
        rows: Places = scope.rows_where(node.rows[0], matrix)
    else:
        rows = _Axis(scope, matrix.row_names, matrix.height, "row").places(node.rows)
    return rows, _Axis(scope, matrix.column_names, matrix.width, "column").places(node.columns)


class _Axis:
    """Turns list items into places. A name is a row's or a column's, a loop variable or a matrix."""

    def __init__(self, scope: Evaluator, names: Names | None, length: int, noun: str) -> None:
        self.scope, self.names, self.length, self.noun = scope, names or Names(), length, noun

    def places(self, nodes: tuple[Node, ...]) -> Places:
        if not nodes:
            return _ALL
        return self._item(nodes[0]) if len(nodes) == 1 else np.concatenate([self._item(node) for node in nodes])

    def _item(self, node: Node) -> NDArray[np.intp]:
        if isinstance(node, tree.Range):
            first, last = self._item(node.first), self._item(node.last)
            if len(first) != 1 or len(last) != 1 or last[0] < first[0]:
                raise SycError(f"A range must run forwards from one {self.noun} to another.", node.span)
            return np.arange(first[0], last[0] + 1)
        if self._is_own_name(node):
            places = np.array(list(named_places(node, self.names, self.scope.number, self.noun)))
            if isinstance(node, tree.Name) and self._picks_others(node, places):
                error = ambiguous(node.text, f"the {self.noun}", self.scope.kind_of(node.text))
                error.hint = f"Write '{node.text}' for the {self.noun}, or ({node.text}) for the number."
                raise error.locate(node.span)
            return places
        if isinstance(node, tree.Name) and not self.scope.knows(node.text):
            hint = did_you_mean(node.text, self.names) if self.names else f"The {self.noun}s have no names."
            raise SycError(f"There is no {self.noun} named {node.text}.", node.span, hint=hint)
        operand = self.scope.evaluate(node)
        numbers = operand.numbers().ravel()
        for number in numbers.tolist():
            if not (1 <= number <= self.length and number == int(number)):
                message = (
                    f"There is no {self.noun} {spelled(number)}: the matrix has {counted(self.length, self.noun)}."
                )
                raise SycError(message, Label(node.span), hint="They count from 1." if number < 1 else "")
        return numbers.astype(np.intp) - 1

    def _picks_others(self, node: tree.Name, places: NDArray[np.intp]) -> bool:
        """Whether a loop variable or a matrix of the same name would do as a subscript, and pick other places."""
        if not self.scope.knows(node.text):
            return False
        rival = self.scope.value_named(node.text)
        if rival.text_places:
            return False
        numbers = rival.values.ravel()
        return bool(np.isin(numbers, np.arange(1, self.length + 1)).all()) and not np.array_equal(numbers, places + 1)

    def _is_own_name(self, node: Node) -> bool:
        if isinstance(node, tree.Apply):
            return self.names.has_stem(node.name.text)
        if isinstance(node, tree.Name) and self.names:
            with blame(node.span):
                return self.names.find(node.text) is not None
        return isinstance(node, tree.String)
