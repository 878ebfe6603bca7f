"""STATISTICS: descriptions of single variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from interp.commands.arguments import cases_in_use, numeric_variables
from interp.declarations.commands import Call
from interp.declarations.options import Option, Options
from interp.declarations.procedures import Procedure
from interp.model.data import names_of
from interp.model.matrix import Matrix
from interp.model.results import Table, Text
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit, Section
from interp.runtime.handlers import Analysis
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


@dataclass
class _Statistics(Fit):
    table: Matrix
    settings: list[str]

    def sections(self) -> Iterable[Section]:
        return [
            Section([*map(Text, self.settings), Table("Statistics", self.table, {"N": 0}, rows_are_variables=True)])
        ]

    def saved(self, options: Options) -> Matrix:
        return self.table.transposed()


@Analysis(
    "STATISTICS|CSTATISTICS",
    "[variables]",
    subject="variables",
    options=[
        *(Option(name, help, in_full=_IN_FULL.get(name, "")) for name, help in _STATISTICS.items()),
        Option("ALL", "All of them."),
    ],
    example="USE usdata\nSTATISTICS wine beer / MEAN SD MEDIAN",
)
def statistics(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Describe numeric variables. With no option: N, MIN, MAX, MEAN and SD."""
    data, variables = cases_in_use(runtime, call), numeric_variables(runtime, call.arguments)
    variables = [variable.as_computed() for variable in variables]
    asked = _STATISTICS if "ALL" in call.options else call.options.given or _USUAL
    wanted = [name for name in _STATISTICS if name in asked]

    def fit(group: Group) -> Fit:
        described = (Description(each.values[group.rows], group.frequency, group.weight) for each in variables)
        values = np.array([[getattr(each, name.lower()) for name in wanted] for each in described])
        table = Matrix.of(np.where(np.isinf(values), np.nan, values), names_of(variables), wanted)
        return _Statistics(table, data.settings())

    return fit


PROCEDURE = Procedure("STATS: descriptive statistics", everywhere=[statistics])
