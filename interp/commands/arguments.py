"""The variables and the cases that a command works on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from interp.declarations.commands import Call
from interp.declarations.procedures import ModuleState
from interp.errors import SycError
from interp.expressions.evaluator import Scope
from interp.expressions.lists import variable_places
from interp.model.data import Variable, names_of
from interp.runtime.dataset import Dataset
from interp.runtime.state import Runtime
from interp.syntax.tree import Node


def variables_named(runtime: Runtime, nodes: Sequence[Node]) -> list[Variable]:
    table = runtime.data.table
    return [table[place] for place in variable_places(nodes, table.names, Scope(runtime).number)]


def numeric_variables(runtime: Runtime, nodes: Sequence[Node]) -> list[Variable]:
    """The numeric variables that a list names or, with no list, all that are fit to analyse."""
    chosen = variables_named(runtime, nodes) if nodes else runtime.data.analysable()
    if not chosen:
        raise SycError("The data have no numeric variables to work on.")
    for variable in chosen:
        variable.numbers()
    return chosen


def name_the_model(runtime: Runtime, call: Call) -> None:
    """For a MODEL that is a plain list."""
    variables = numeric_variables(runtime, call.arguments) if call.arguments else ()
    runtime.state.of_module = replace(runtime.state.of_module, variables=names_of(variables))


def modelled_variables(runtime: Runtime) -> list[Variable]:
    names = runtime.module_state(ModuleState).variables
    return [runtime.data.table.variable(name) for name in names] or numeric_variables(runtime, ())


def cases_in_use(runtime: Runtime, call: Call) -> Dataset:
    data = runtime.data
    if data.is_matrix:
        kind = data.table.traits.kind.lower()
        raise SycError(f"{call.command.name} needs cases, and the data in use are a {kind} matrix.")
    return data
