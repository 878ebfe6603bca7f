"""Choosing, grouping and weighting cases."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from interp.commands.arguments import cases_in_use, variables_named
from interp.declarations.commands import Call
from interp.declarations.options import Option
from interp.errors import SycError, counted
from interp.expressions.evaluator import Scope
from interp.model.data import Data, Variable, names_of
from interp.model.matrix import blank_like
from interp.runtime.dataset import Dataset, Selection
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime
from interp.syntax.tree import Node


def _selection(runtime: Runtime, table: Data, condition: Node) -> Selection:
    scope, random_state = Scope(runtime, table), (runtime.state.seed, runtime.state.streams_drawn)
    chosen = scope.truth(condition) == 1
    variables = Data(scope.variables_read.values(), height=table.height)
    return Selection(condition, chosen, variables, np.arange(table.height), scope.constants, random_state)


def reselected(runtime: Runtime, data: Dataset, changed: Iterable[Variable]) -> Dataset:
    """The data with its selection brought up to date, once some variables have changed."""
    old = data.selection
    if old is None:
        return data
    variables = old.variables
    for variable in changed:
        if variables.find(variable.name):
            values = blank_like(variable.values, variables.height)
            values[old.places] = variable.values
            variables = variables.with_variable(variable.holding(values))
    if variables is old.variables:
        return data
    scope = Scope(runtime, variables)
    scope.constants.update(old.constants)
    scope.checks_names = False
    with runtime.drawing_again(*old.random_state):
        chosen = (scope.truth(old.condition) == 1)[old.places]
    if (chosen != old.chosen).any():
        runtime.note(f"That changes the selection: now {chosen.sum():,} of {counted(len(chosen), 'case')}.")
    return data._replace(selection=old._replace(chosen=chosen, variables=variables))


@Action(
    "SELECT",
    "[condition]",
    shape="formula",
    subject="variables",
    example="USE holzinger\nSELECT school$='Pasteur' AND age<14\nSTATISTICS visual",
)
def select(runtime: Runtime, call: Call) -> None:
    """Analyse only the cases where the condition holds. Each SELECT replaces the last; alone, it ends the selection."""
    if not call.arguments:
        if runtime.state.data:
            runtime.state.data = runtime.data._replace(selection=None)
        return
    data = runtime.data
    runtime.state.data = data._replace(selection=_selection(runtime, data.table, call.arguments[0]))
    if count := runtime.data.selected_count:
        runtime.note(f"Selected {count:,} of {counted(data.table.height, 'case')}.")
    else:
        runtime.warn("No case is selected. Text is compared exactly, and a missing value selects nothing.", call.span)


@Action(
    "BY",
    "[variables]",
    subject="variables",
    example="USE holzinger\nBY school$\nSTATISTICS visual",
)
def by(runtime: Runtime, call: Call) -> None:
    """Repeat each analysis for each group. The data need not be sorted. Alone, it ends the grouping."""
    if call.arguments or runtime.state.data:
        runtime.state.data = runtime.data._replace(by=names_of(variables_named(runtime, call.arguments)))


@Action(
    "CATEGORY",
    "[variables]",
    subject="variables",
    options=[
        Option(
            "EFFECT",
            "A model's coefficients set each level against the mean of all. This is the default.",
            in_full="EFFECTS",
            one_of="coding",
        ),
        Option("DUMMY", "They set each level against the last. The tests are the same.", one_of="coding"),
    ],
    states_an_analysis=True,
    example="USE holzinger\nCATEGORY sex",
)
def category(runtime: Runtime, call: Call) -> None:
    """Mark variables whose numbers only name groups, so that no model takes them for amounts. Alone, it ends that."""
    data = runtime.state.data
    if not data:
        return
    named = names_of(variables_named(runtime, call.arguments))
    if not named:
        runtime.state.data = data._replace(categories=(), dummies=())
        return
    dummies = [name for name in data.dummies if name not in named]
    if "DUMMY" in call.options:
        dummies += named
    runtime.state.data = data._replace(categories=(*data.categories, *named), dummies=tuple(dummies))


def _weighting_variable(runtime: Runtime, call: Call) -> str:
    if not call.arguments:
        return ""
    cases_in_use(runtime, call)
    chosen = variables_named(runtime, call.arguments)
    if len(chosen) > 1:
        raise SycError(f"{call.command.name} takes one variable.", call.arguments[0].span)
    return chosen[0].name


def _end_other_use_of_the_files_weight(runtime: Runtime, call: Call) -> None:
    """USE puts a file's weight in force. Naming it again must not make it count twice."""
    data = runtime.data
    if data.table.weight and data.frequency == data.weight == data.table.weight:
        is_weight = call.command is weight
        runtime.state.data = data._replace(frequency="") if is_weight else data._replace(weight="")
        runtime.note(f"That ends {'FREQUENCY' if is_weight else 'WEIGHT'} {data.weight}, which the file had set.")


def _effect_on_n(data: Dataset) -> str:
    counts = data.counted_cases()
    total = data.table.variable(data.frequency).numbers()[counts].sum() if data.frequency else counts.sum()
    sentence = f"N is {total:,.0f} from {counted(data.selected_count, 'case')}"
    if lost := data.selected_count - int(counts.sum()):
        sentence += f", of which {lost:,} with 0 or no value count for nothing"
    return sentence


@Action(
    "FREQUENCY",
    "[variable]",
    arity=(0, 1),
    subject="variables",
    example="INPUT x n\nRUN\n1 30\n2 10\n~\nFREQUENCY n\nSTATISTICS",
)
def frequency(runtime: Runtime, call: Call) -> None:
    """Count each case so many times, which changes N. Alone, it ends that."""
    if call.arguments or runtime.state.data:
        runtime.state.data = runtime.data._replace(frequency=_weighting_variable(runtime, call))
        _end_other_use_of_the_files_weight(runtime, call)
        if name := runtime.data.frequency:
            runtime.note(f"Each case now counts {name} times: {_effect_on_n(runtime.data)}. FREQUENCY alone ends that.")


@Action(
    "WEIGHT",
    "[variable]",
    arity=(0, 1),
    subject="variables",
    example="USE usdata\nWEIGHT beer\nSTATISTICS",
)
def weight(runtime: Runtime, call: Call) -> None:
    """Weight the cases, which does not change N. Alone, it ends that."""
    if call.arguments or runtime.state.data:
        runtime.state.data = runtime.data._replace(weight=_weighting_variable(runtime, call))
        _end_other_use_of_the_files_weight(runtime, call)
        if name := runtime.data.weight:
            runtime.note(f"The cases are weighted by {name}, which adds nothing to N: {_effect_on_n(runtime.data)}.")
