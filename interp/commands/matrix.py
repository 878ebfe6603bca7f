"""Matrices."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import cast

from interp.declarations.commands import Call
from interp.declarations.options import Option
from interp.errors import SycError, blame, counted, listing
from interp.expressions import subscripts
from interp.expressions.evaluator import Scope, function_called
from interp.expressions.lists import new_names, spelled_names
from interp.model.joining import labelled_stack
from interp.model.matrix import Matrix, is_text
from interp.model.names import Names, with_dollar
from interp.model.results import Result, Table, Text
from interp.runtime.handlers import Action
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime
from interp.syntax import tree
from interp.syntax.tree import Node, new_name

_ANY = (1, float("inf"))


def members(runtime: Runtime, name: str) -> list[tuple[str, Matrix]]:
    """A matrix, or each of a family, with a title."""
    workspace = runtime.workspace
    family = workspace.family(name)
    return [(f"{member}: {label}", workspace[member]) for member, label in family.items()] or [(name, workspace[name])]


def whole_family(runtime: Runtime, name: str) -> Matrix:
    """A matrix, or a family stacked with a column that tells its members apart."""
    family = runtime.workspace.family(name)
    if not family:
        return runtime.workspace[name]
    return labelled_stack("GROUP$", [(label, runtime.workspace[member]) for member, label in family.items()])


def _target_name(scope: Scope, node: Node) -> str:
    if isinstance(node, tree.Name) and "$" not in node.text:
        name = node.text
    elif (
        isinstance(node, tree.Apply) and len(node.arguments) == 1 and node.name.text not in scope.environment.workspace
    ):
        name = spelled_names(node, scope.number)[0]
    elif isinstance(node, tree.Apply):
        raise SycError("A subscript needs a semicolon.", node.span, hint=f"Write {node.name.text}(rows;columns).")
    else:
        name = new_name(node, "matrix")
    if name.casefold() in scope.environment.counters:
        raise SycError(f"{name} counts a running loop, and cannot be changed.", node.span)
    return name


@Action(
    "MAT",
    "m[(rows;columns)]=expression",
    shape="assignment",
    subject="matrices",
    example="MAT a=[1 2; 3 4]\nMAT a(1;2)=0\nMAT b=INV(a)*a\nSHOW a b",
)
def assign(runtime: Runtime, call: Call) -> None:
    """Set a matrix, or part of one. HELP OPERATORS and HELP FUNCTIONS list what an expression may use."""
    scope, (target, formula) = Scope(runtime), call.arguments
    value = scope.evaluate(formula)
    if isinstance(target, tree.Subscript):
        subscripts.assign(scope, runtime.workspace, _target_name(scope, target.target), target, value)
    else:
        runtime.workspace.keep(_target_name(scope, target), value.matrix)


@Action(
    "SHOW",
    "matrices",
    arity=_ANY,
    subject="matrices",
    options=[Option("ALL", "At the prompt, show all of a large matrix.")],
    example="MAT a=[1 2; 3 4]\nSHOW a TRP(a) (a*a)",
)
def show(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Print matrices, the members of a family, or expressions in parentheses."""
    for node in call.arguments:
        if isinstance(node, tree.Name) and node.text.casefold() not in runtime.counters:
            with blame(node.span):
                shown = members(runtime, node.text)
        else:
            value = Scope(runtime).evaluate(node).matrix
            runtime.workspace.release(value)
            shown = [(node.span.text, value)]
        yield from (Table(title, matrix, may_shorten="ALL" not in call.options) for title, matrix in shown)


@Action("CLEAR", "[matrices]", subject="matrices", example="MAT a=1\nCLEAR a")
def clear(runtime: Runtime, call: Call) -> None:
    """Forget some matrices or, with no names, all of them."""
    names = []
    for node in call.arguments:
        with blame(node.span):
            for name in spelled_names(node, Scope(runtime).number):
                members(runtime, name)
                names.append(name)
    for name in names or runtime.workspace.names():
        runtime.workspace.remove(name)


@Action("DIRECTORY", example="MAT a=I(3)\nDIRECTORY")
def directory(runtime: Runtime, call: Call) -> Iterator[Result]:
    """List the matrices and their sizes."""
    shapes = {name: runtime.workspace.peek(name).shape for name in runtime.workspace}
    if shapes:
        yield Table(
            "Matrices", Matrix.of(list(shapes.values()), shapes, ["Rows", "Columns"]), {"Rows": 0, "Columns": 0}
        )
    else:
        yield Text("There are no matrices.")


def _validate_naming(call: Call) -> None:
    if not isinstance(call.arguments[1], tree.Symbol):
        raise SycError("An = is needed here.", call.arguments[1].span, hint=f"It is written {call.command.usage}.")


def _rename(of_rows: bool, runtime: Runtime, call: Call) -> None:
    scope = Scope(runtime)
    name = _target_name(scope, call.arguments[0])
    with blame(call.arguments[0].span):
        matrix = runtime.workspace[name]
    names = Names(new_names(call.arguments[2:], scope.number))
    source = matrix.variables.find(names[0]) if of_rows and len(names) == 1 else None
    if source is not None and is_text(matrix.column(source)):
        names = Names(matrix.column(source))
        matrix = matrix.without_columns([source])
    count, noun = (matrix.height, "row") if of_rows else (matrix.width, "column")
    if names and len(names) != count:
        raise SycError(f"{name} has {counted(count, noun)}, and the list has {counted(len(names), 'name')}.")
    if not of_rows:
        texts = matrix.text_places
        names = Names(
            with_dollar(each) if place in texts else each.replace("$", "") for place, each in enumerate(names)
        )
    if names.repeated():
        raise SycError(f"Each {noun} needs its own name, and {listing(names.repeated())} is given twice.")
    rows, columns = (names or None, matrix.column_names) if of_rows else (matrix.row_names, names or None)
    runtime.workspace.keep(name, matrix.named(rows, columns))


NAMING = [
    Action(
        f"{prefix}NAME",
        "m=names",
        arity=(2, float("inf")),
        subject="matrices",
        validate=_validate_naming,
        help=help,
        check=lambda outline, call: outline.need_matrix(call.arguments[0]),
        example=f"MAT a=[1 2; 3 4]\n{prefix}NAME a=first second\nSHOW a",
    )(partial(_rename, prefix == "ROW"))
    for prefix, help in (
        ("ROW", "Name the rows of a matrix. `ROWNAME m=name$` turns that string column into the row names."),
        ("COL", "Name the columns of a matrix. `q1..q20` and `X(1..20)` stand for 20 names."),
    )
]


def _procedure_call(call: Call) -> tree.Apply:
    node = call.arguments[0]
    if not isinstance(node, tree.Apply):
        raise SycError("CALL takes EIGEN(...), SVD(...) or QRD(...).", node.span)
    return node


def _check_call(outline: Outline, call: Call) -> None:
    node = _procedure_call(call)
    for target in node.arguments[:-1]:
        outline.make_matrix(target.span.text)
    function_called(node, by_call=True)
    outline.need_values(node.arguments[-1])


@Action(
    "CALL",
    "procedure(results..., m)",
    shape="formula",
    arity=(1, 1),
    subject="matrices",
    validate=_procedure_call,
    check=_check_call,
    example="CALL EIGEN(values, vectors, [2 1; 1 2])\nSHOW values vectors",
)
def call_procedure(runtime: Runtime, call: Call) -> None:
    """Decompose a matrix with EIGEN, SVD or QRD, and keep the parts under the names given."""
    scope, node = Scope(runtime), _procedure_call(call)
    function = function_called(node, by_call=True)
    names = Names(_target_name(scope, target) for target in node.arguments[: function.results])
    if names.repeated():
        raise SycError(f"Each result needs its own name, and {names.repeated()[0]} is given twice.", node.span)
    results = function.apply(scope.application(node.span), *map(scope.evaluate, node.arguments[function.results :]))
    for name, result in zip(names, cast(tuple[Matrix, ...], results), strict=True):
        runtime.workspace.keep(name, result)
