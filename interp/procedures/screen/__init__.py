"""SCREEN: what to see before factoring."""

from __future__ import annotations

from collections.abc import Callable

from interp.commands.arguments import cases_in_use, numeric_variables
from interp.declarations.commands import Call, SaveForms
from interp.declarations.options import Bounds, Option
from interp.declarations.procedures import Procedure
from interp.model.data import names_of
from interp.procedures.screen.fit import Screening
from interp.runtime.dataset import Group
from interp.runtime.fit import WITH_DATA, Fit
from interp.runtime.handlers import Analysis
from interp.runtime.state import Runtime

_SAVES = SaveForms(
    [
        Option(
            "VARIABLES",
            "A row for each: N, MISSING, MIN, MAX, MEAN, SD, SKEWNESS and KURTOSIS. This is the default.",
            one_of="form",
        ),
        Option("DISTANCES", "For each case: GAPS, the squared Mahalanobis DISTANCE, and its P.", one_of="form"),
        WITH_DATA._replace(help="With DISTANCES: the file's variables too.", example="DISTANCES DATA"),
    ],
    validate=lambda options: options.allow_only_if("DATA", "DISTANCES" in options, "DISTANCES"),
)


@Analysis(
    "SCREEN",
    "[variables]",
    subject="variables",
    options=[
        Option(
            "NEAR",
            "Pairs that correlate so much are near-duplicates.",
            number=Bounds(0, 1),
            default=0.9,
            example="NEAR=.7",
        )
    ],
    saves=_SAVES,
    example="USE holzinger\nSCREEN visual..capitals",
)
def screen(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Show gaps, skew, constant and near-duplicate variables, outlying cases, and Mardia's test of normality."""
    data, variables = cases_in_use(runtime, call), numeric_variables(runtime, call.arguments)
    if data.weight:
        runtime.note("SCREEN is of the cases as they are, so WEIGHT only leaves out those that have none.")
    display = runtime.state.value_display
    return lambda group: Screening(
        group.cases(variables)._replace(weight=None), names_of(variables), call.options["NEAR"], data, group, display
    )


PROCEDURE = Procedure("SCREEN: looking at the data first", everywhere=[screen])
