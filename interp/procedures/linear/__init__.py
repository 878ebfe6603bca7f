"""REGRESS: linear regression."""

from __future__ import annotations

from collections.abc import Callable

from interp.commands.arguments import cases_in_use
from interp.declarations.commands import Call
from interp.declarations.options import Option
from interp.declarations.procedures import Procedure
from interp.errors import SycError
from interp.procedures.equations import CONSTANT, require_equation
from interp.procedures.linear.fit import SAVE_FORMS, RegressionFit
from interp.procedures.linear.model import Model, model_in
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit
from interp.runtime.handlers import Action, Analysis
from interp.runtime.state import Runtime
from interp.stats.regression import regress

_EXAMPLE = "USE usdata\nREGRESS\nMODEL spirits = CONSTANT + wine + beer\nESTIMATE"
KEEP_COEFFICIENTS = Option(
    "NAME", "Keep the coefficients as this matrix or, under BY, family.", text="name", example="NAME=b"
)


@Action(
    "MODEL",
    "y = [CONSTANT +] terms",
    shape="terms",
    subject="variables",
    keywords=(CONSTANT,),
    validate=require_equation,
    example=_EXAMPLE,
)
def model(runtime: Runtime, call: Call) -> None:
    """State the model, until the next MODEL, USE or REGRESS. `x1..x5` is five terms, and `a*b` is a product."""
    runtime.state.of_module = model_in(runtime, call)


@Analysis(
    "ESTIMATE",
    options=[KEEP_COEFFICIENTS],
    saves=SAVE_FORMS,
    example=_EXAMPLE,
)
def estimate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Fit the MODEL by least squares, over the cases that have all its variables."""
    cases_in_use(runtime, call)
    stated = runtime.module_state(Model)
    if not stated.response:
        raise SycError("There is no MODEL to estimate.", hint="State one first, as in MODEL y = CONSTANT + x1 + x2.")
    return regression_of(runtime, stated)


def regression_of(runtime: Runtime, stated: Model) -> Callable[[Group], Fit]:
    data = runtime.data
    variables = stated.columns(data)

    def fit(group: Group) -> Fit:
        cases = group.cases(variables)
        complete = cases.complete()
        found = regress(cases.only(complete), [variable.name for variable in variables], stated.has_constant)
        return RegressionFit(stated, found, group, complete, data, runtime.state.style.decimals)

    return fit


PROCEDURE = Procedure("REGRESS: linear regression", [model, estimate], state=Model)
