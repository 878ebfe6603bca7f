"""TESTAT and CRONBACH: the reliability of a sum of items."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from interp.commands.arguments import modelled_variables, name_the_model, numeric_variables, variables_named
from interp.declarations.commands import Call, SaveForms
from interp.declarations.options import Option
from interp.declarations.procedures import Procedure
from interp.errors import SycError, blame
from interp.model.data import Variable, names_of
from interp.procedures.correlating import DELETION
from interp.procedures.factor.input_matrix import CASES_BEHIND, SMOOTH, input_matrix
from interp.procedures.factor.plausibility import require_plausible_cases
from interp.procedures.testat.fit import Reliability
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit
from interp.runtime.handlers import Action, Analysis
from interp.runtime.state import Runtime

_ITEMS = "paragraph sentence wordmean"
_SAVES = SaveForms(
    [
        Option(
            "SCALE", "One row: ALPHA, STD_ALPHA, LOWER, UPPER, OMEGA, ITEMS and N. This is the default.", one_of="form"
        ),
        Option("ITEMS", "A row for each item: SD, R_REST and ALPHA_WITHOUT.", one_of="form"),
    ]
)


def _options(before: str) -> tuple[Option, ...]:
    """`before` is the example's commands, up to the options."""
    return (
        Option("REVERSE", "These items count the other way.", text="variables", example=f"REVERSE={_ITEMS}"),
        *DELETION,
        CASES_BEHIND._replace(example=f"USE youth\n{before} / N=305"),
        SMOOTH._replace(example=f"USE youth\n{before} / SMOOTH"),
        Option("ASIS", "Take the cases as they are, even with values such as -999 that look like codes for missing."),
        Option("CLASSICAL", "Classical test theory, which is all that sycrun has."),
    )


@Action("MODEL", "[items]", subject="variables", example=f"USE holzinger\nTESTAT\nMODEL {_ITEMS}\nESTIMATE")
def model(runtime: Runtime, call: Call) -> None:
    """Name the items. With none, all numeric variables are used."""
    name_the_model(runtime, call)


@Analysis("ESTIMATE", options=_options("TESTAT\nESTIMATE"), saves=_SAVES, example=model.example)
def estimate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Give alpha, omega, split halves and each item's part in them, for the sum of the MODEL's items."""
    return _prepared(runtime, call, modelled_variables(runtime))


@Analysis(
    "CRONBACH",
    "[items]",
    subject="variables",
    options=_options("CRONBACH"),
    saves=_SAVES,
    example=f"USE holzinger\nCRONBACH {_ITEMS}",
)
def cronbach(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Give alpha, omega, split halves and each item's part in them, for the sum of some items."""
    return _prepared(runtime, call, numeric_variables(runtime, call.arguments))


def _prepared(runtime: Runtime, call: Call, items: Sequence[Variable]) -> Callable[[Group], Fit]:
    options, data, names = call.options, runtime.data, names_of(items)
    if len(items) < 2:
        raise SycError("Reliability needs at least two items.")
    if not data.is_matrix and "ASIS" not in options:
        require_plausible_cases(data, items)
    signs = np.ones(len(items))
    if "REVERSE" in options:
        with blame(options.span("REVERSE")):
            signs[[names.require(each.name, "item") for each in variables_named(runtime, options["REVERSE"])]] = -1
    usual = "CORR" if data.table.traits.kind in ("CORRELATION", "SIMILARITY") else "COV"
    return lambda group: Reliability(input_matrix(runtime, options, items, group, usual), signs)


PROCEDURE = Procedure("TESTAT: reliability", [model, estimate], everywhere=[cronbach])
