"""GLM: the general linear model."""

from __future__ import annotations

from collections.abc import Callable

from interp.commands.arguments import cases_in_use
from interp.declarations.commands import Call
from interp.declarations.procedures import Procedure
from interp.errors import SycError
from interp.procedures.equations import CONSTANT, require_equation
from interp.procedures.glm import hypotheses
from interp.procedures.glm.fit import SAVE_FORMS, GlmFit
from interp.procedures.glm.fitting import Fitted, is_category
from interp.procedures.glm.model import Statements, statements_in
from interp.procedures.linear import KEEP_COEFFICIENTS, regression_of
from interp.procedures.linear.model import Model
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit
from interp.runtime.handlers import Action, Analysis
from interp.runtime.state import Runtime

_EXAMPLE = (
    "USE holzinger\nLET age=MIN(MAX(INT(age), 12), 15)\nGLM\nCATEGORY sex age\n"
    "MODEL paragraph = CONSTANT + sex + age + sex*age + visual\nESTIMATE"
)


@Action(
    "MODEL",
    "y... = CONSTANT + terms",
    shape="terms",
    subject="variables",
    keywords=(CONSTANT,),
    validate=require_equation,
    example=_EXAMPLE,
)
def model(runtime: Runtime, call: Call) -> None:
    """State the model. `a*b` is an interaction, and `b(a)` is b within a. Text and CATEGORY's variables make groups."""
    stated = statements_in(runtime, call)
    runtime.warn_if_unfinished()
    runtime.state.of_module = stated


@Analysis("ESTIMATE", options=[KEEP_COEFFICIENTS], saves=SAVE_FORMS, is_remembered=True, example=_EXAMPLE)
def estimate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Fit the MODEL to the cases that have all its variables. With no category and one y, the output is REGRESS's."""
    data, stated = cases_in_use(runtime, call), runtime.module_state(Statements)
    if not stated.responses:
        raise SycError("There is no MODEL to estimate.", hint="State one first, as in MODEL y = CONSTANT + a + x.")
    for variable in map(data.table.variable, dict.fromkeys(name for each in stated.effects for name in each.variables)):
        if (
            not is_category(data, variable.name)
            and sum(not variable.is_code(value) for value in variable.value_labels) > 2
        ):
            runtime.note(
                f"{variable.name} has labelled values, but is taken as an amount. CATEGORY would make groups of it."
            )
    is_nested = any(piece.within for effect in stated.effects for piece in effect.pieces)
    if len(stated.responses) > 1 or is_nested or any(is_category(data, name) for name in stated.variables):
        return general_model(runtime, stated)
    predictors = tuple(tuple(piece.name for piece in effect.pieces) for effect in stated.effects)
    as_regression = regression_of(
        runtime, Model(stated.variables, stated.responses[0], stated.has_constant, predictors)
    )
    return general_model(runtime, stated, as_regression)


def general_model(
    runtime: Runtime, stated: Statements, as_regression: Callable[[Group], Fit] | None = None
) -> Callable[[Group], Fit]:
    data, state = runtime.data, runtime.state
    display, decimals = state.value_display, state.style.decimals
    return lambda group: GlmFit(
        lambda: Fitted(stated, data, group, display), decimals, as_regression(group) if as_regression else None
    )


PROCEDURE = Procedure(
    "GLM: the general linear model", [model, estimate, *hypotheses.commands(_EXAMPLE)], state=Statements
)
