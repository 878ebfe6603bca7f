"""Looking at the data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from interp.commands.common import (
    across_groups,
    cases_in_use,
    groups_of,
    heading_of,
    needs_variables,
    numeric_variables,
    use_up_save,
    variables_named,
    waiting_save,
)
from interp.declarations.options import Option, whole
from interp.errors import listing
from interp.model.data import Variable, names_of
from interp.model.matrix import Matrix, missing, spelled
from interp.model.names import Names
from interp.model.results import Result, Table, Text
from interp.runtime.binding import Call
from interp.runtime.declarations import command
from interp.runtime.state import Runtime
from interp.stats.descriptive import Description

_STATISTICS = {
    "N": "The number of cases with a value.",
    "MIN": "The smallest value.",
    "MAX": "The largest value.",
    "RANGE": "The largest less the smallest.",
    "SUM": "The sum.",
    "MEDIAN": "The median.",
    "MEAN": "The mean.",
    "SEM": "The standard error of the mean.",
    "SD": "The standard deviation, over n-1.",
    "VARIANCE": "The variance, over n-1.",
    "CV": "The standard deviation over the mean.",
    "SKEWNESS": "The skewness, G1.",
    "KURTOSIS": "The excess kurtosis, G2.",
}
_IN_FULL = {"MIN": "MINIMUM", "MAX": "MAXIMUM"}
_USUAL = ("N", "MIN", "MAX", "MEAN", "SD")


@command("NAMES", example="USE holzinger\nNAMES")
def names(runtime: Runtime, call: Call) -> Iterator[Result]:
    """List the variables, with their types, their numbers of missing values, and any labels and missing codes."""
    table = runtime.data.table
    about: dict[str, list[Any]] = {
        "Holds": [variable.type for variable in table],
        "Missing": [missing(variable.values).sum() for variable in table],
    }
    declared = {
        "Label": [variable.label for variable in table],
        "Value labels": [_value_labels(variable) for variable in table],
        "Missing codes": [_missing_codes(variable) for variable in table],
    }
    about |= {heading: texts for heading, texts in declared.items() if any(texts)}
    yield Table("Variables", Matrix.of_columns(about, rows=table.names), {"Missing": 0}, footnote=table.comment)


def _written(value: float | str) -> str:
    return value if isinstance(value, str) else spelled(value)


def _value_labels(variable: Variable) -> str:
    return listing((f"{_written(value)}={text}" for value, text in variable.value_labels.items()), most=7)


def _missing_codes(variable: Variable) -> str:
    ranges = ((_written(low), _written(high)) for low, high in variable.missing_codes)
    return listing(low if low == high else f"{low}..{high}" for low, high in ranges)


@command(
    "LIST",
    "[variables]",
    subject="variables",
    foresee=needs_variables,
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
    shown, footnote = table.take_rows(rows), ""
    if data.selection:
        shown = shown.with_row_names(shown.row_names or Names(map(str, (rows + 1).tolist())))
        footnote = data.settings()[0]
    yield Table("Cases", shown.as_matrix(), may_shorten=not call.options.given, footnote=footnote)


@command(
    "STATISTICS|CSTATISTICS",
    "[variables]",
    is_analysis=True,
    subject="variables",
    foresee=needs_variables,
    options=[
        *(Option(name, help, in_full=_IN_FULL.get(name, "")) for name, help in _STATISTICS.items()),
        Option("ALL", "All of them."),
    ],
    example="USE usdata\nSTATISTICS wine beer / MEAN SD MEDIAN",
)
def statistics(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Describe numeric variables. With no option: N, MIN, MAX, MEAN and SD."""
    data, saving = cases_in_use(runtime, call), waiting_save(runtime, call)
    chosen, groups = numeric_variables(runtime, call.arguments), groups_of(runtime)
    wanted = [name for name in _STATISTICS if name in (call.options.given or _USUAL) or "ALL" in call.options]
    tables = []
    for group in groups:
        described = (Description(each.values[group.rows], group.frequency, group.weight) for each in chosen)
        values = np.array([[getattr(each, name.lower()) for name in wanted] for each in described])
        tables.append(Matrix.of(np.where(np.isinf(values), np.nan, values), names_of(chosen), wanted))
    if saving:
        use_up_save(runtime, across_groups(groups, [table.transposed() for table in tables]))
    if runtime.prints("SHORT"):
        yield from map(Text, data.settings())
        for group, table in zip(groups, tables, strict=True):
            yield from heading_of(group)
            yield Table("Statistics", table, {"N": 0})
