"""Looking at the data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interp.commands.arguments import variables_named
from interp.declarations.commands import Call
from interp.declarations.options import Option, whole
from interp.errors import listing
from interp.model.data import Variable
from interp.model.labels import plain, shown_texts, shown_values
from interp.model.matrix import Matrix, missing
from interp.model.names import Names
from interp.model.results import Result, Table
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime


@Action("NAMES", example="USE holzinger\nNAMES")
def names(runtime: Runtime, call: Call) -> Iterator[Result]:
    """List the variables, with their types, their numbers of missing values, and any labels and missing codes."""
    table = runtime.data.table
    about: dict[str, list[Any]] = {
        "Holds": [f"{each.dating.kind}s" if each.dating else each.type for each in table],
        "Missing": [missing(variable.values).sum() for variable in table],
    }
    declared = {
        "Label": ["" if variable.label == variable.name else variable.label for variable in table],
        "Value labels": [_value_labels(variable) for variable in table],
        "Missing codes": [_missing_codes(variable) for variable in table],
    }
    about |= {heading: texts for heading, texts in declared.items() if any(texts)}
    yield Table("Variables", Matrix.of_columns(about, rows=table.names), {"Missing": 0}, footnote=table.comment)


def _value_labels(variable: Variable) -> str:
    return listing((f"{plain(value)}={text}" for value, text in variable.value_labels.items()), most=7)


def _missing_codes(variable: Variable) -> str:
    ranges = ((plain(low), plain(high)) for low, high in variable.missing_codes)
    return listing(low if low == high else f"{low}..{high}" for low, high in ranges)


@Action(
    "LIST",
    "[variables]",
    subject="variables",
    example="USE usdata\nLIST state wine / N=5",
    options=[
        Option("N", "List only the first so many.", number=whole(1), example="N=5"),
        Option("ALL", "At the prompt, list all of a large table."),
    ],
)
def list_cases(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Print the selected cases."""
    data = runtime.data
    table = data.table.with_variables(variables_named(runtime, call.arguments)) if call.arguments else data.table
    rows = data.selected_rows()[: call.options["N"]]
    shown, footnote, display = table.take_rows(rows), "", runtime.state.value_display
    if data.selection:
        shown = shown.with_row_names(shown.row_names or Names(map(str, (rows + 1).tolist())))
        footnote = data.settings()[0]
    if data.identifier:
        identifier = data.table.variable(data.identifier).take_rows(rows)
        others = [variable for variable in shown if variable.name != identifier.name]
        shown = shown.with_variables(others or shown).with_row_names(Names(shown_texts(identifier, display)))
    labels = {each.name: shown_values(each, display) for each in shown if each.value_labels or each.dating}
    yield Table(
        "Cases",
        shown.as_matrix(),
        may_shorten=not call.options.given,
        footnote=footnote,
        corner=data.identifier,
        cell_labels={name: texts for name, texts in labels.items() if (texts != "").any()},
    )
