"""Looking at the data."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from interp.commands.common import (
    across_groups,
    cases_in_use,
    groups_of,
    heading_of,
    needs_variables,
    numeric_places,
    places,
    use_up_save,
    waiting_save,
)
from interp.declarations.options import Option, whole
from interp.model.matrix import Matrix, is_text, missing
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
    """List the variables, with their types and their numbers of missing values."""
    table = runtime.data.table
    types = [
        "numbers and words" if table.is_spoilt(place) else "text" if is_text(column) else "numbers"
        for place, column in enumerate(table.columns)
    ]
    about = {"Holds": types, "Missing": [missing(column).sum() for column in table.columns]}
    yield Table("Variables", Matrix.of_columns(about, rows=table.variables), {"Missing": 0})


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
    table = data.table.take_columns(np.array(places(runtime, call.arguments))) if call.arguments else data.table
    rows = np.arange(table.height)[data.selected_rows()][: call.options["N"]]
    shown = table.take_rows(rows)
    if table.row_names is None and data.selection:
        shown = shown.named(Names(map(str, (rows + 1).tolist())), shown.column_names)
    yield Table(
        "Cases",
        shown,
        may_shorten=not call.options.given,
        footnote=" ".join(data.settings()[:1]) * bool(data.selection),
    )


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
    chosen, groups = numeric_places(runtime, call.arguments), groups_of(runtime)
    wanted = [name for name in _STATISTICS if name in (call.options.given or _USUAL) or "ALL" in call.options]
    tables = []
    for group in groups:
        described = (Description(data.numbers(place)[group.rows], group.frequency, group.weight) for place in chosen)
        values = np.array([[getattr(each, name.lower()) for name in wanted] for each in described])
        tables.append(Matrix.of(np.where(np.isinf(values), np.nan, values), data.names.pick(chosen), wanted))
    if saving:
        use_up_save(runtime, across_groups(groups, [table.transposed() for table in tables]))
    if runtime.prints("SHORT"):
        yield from map(Text, data.settings())
        for group, table in zip(groups, tables, strict=True):
            yield from heading_of(group)
            yield Table("Statistics", table, {"N": 0})
