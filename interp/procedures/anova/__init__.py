"""ANOVA: the general linear model with every interaction of its categories."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

from interp.commands import cases
from interp.commands.arguments import cases_in_use, numeric_variables, variables_named
from interp.declarations.commands import Call
from interp.declarations.procedures import Procedure
from interp.errors import SycError
from interp.model.data import names_of
from interp.procedures.equations import Effect, Piece
from interp.procedures.glm import general_model, hypotheses
from interp.procedures.glm.fit import SAVE_FORMS
from interp.procedures.glm.model import Statements
from interp.procedures.linear import KEEP_COEFFICIENTS
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit
from interp.runtime.handlers import Action, Analysis
from interp.runtime.state import Runtime

_EXAMPLE = (
    "USE holzinger\nLET age=MIN(MAX(INT(age), 12), 15)\n"
    "ANOVA\nDEPEND paragraph\nCATEGORY sex age\nCOVAR visual\nESTIMATE"
)
_MOST_CATEGORIES = 10


@Action("DEPEND|DEPENDENT", "variables", subject="variables", arity=(1, float("inf")), example=_EXAMPLE)
def depend(runtime: Runtime, call: Call) -> None:
    """Name the dependent variables."""
    names = names_of(numeric_variables(runtime, call.arguments))
    runtime.state.of_module = replace(runtime.module_state(Statements), responses=names)


@Action("CATEGORY", "[variables]", subject="variables", options=cases.category.options, example=_EXAMPLE)
def category(runtime: Runtime, call: Call) -> None:
    """Name the variables that make the groups, in place of any that the last CATEGORY named."""
    cases.category.run(runtime, call)
    names = names_of(variables_named(runtime, call.arguments))
    runtime.state.of_module = replace(runtime.module_state(Statements), categories=names)


@Action("COVAR|COVARIATE", "[variables]", subject="variables", example=_EXAMPLE)
def covariates(runtime: Runtime, call: Call) -> None:
    """Name the covariates, each of which has one slope in all the groups. Alone, it ends them."""
    names = names_of(numeric_variables(runtime, call.arguments)) if call.arguments else ()
    runtime.state.of_module = replace(runtime.module_state(Statements), covariates=names)


@Analysis("ESTIMATE", options=[KEEP_COEFFICIENTS], saves=SAVE_FORMS, is_remembered=True, example=_EXAMPLE)
def estimate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Fit each category, all their interactions, and then the covariates."""
    data, stated = cases_in_use(runtime, call), runtime.module_state(Statements)
    categories = stated.categories or tuple(dict.fromkeys(data.categories))
    if not (stated.responses and categories):
        lacking = "CATEGORY" if stated.responses else "DEPEND"
        raise SycError(f"ANOVA needs {lacking} before ESTIMATE.", hint="Write DEPEND y, and then CATEGORY a b.")
    if len(categories) > _MOST_CATEGORIES:
        raise SycError(
            f"ANOVA crosses at most {_MOST_CATEGORIES} categories.", hint="GLM takes the terms that you name."
        )
    named = [*stated.responses, *categories, *stated.covariates]
    if twice := next((name for name in named if named.count(name) > 1), None):
        raise SycError(f"{twice} can be only one of DEPEND, CATEGORY and COVAR.")
    if marked := next((name for name in stated.covariates if name in data.categories), None):
        raise SycError(f"{marked} is a CATEGORY, so it cannot be a covariate.", hint="CATEGORY alone ends that.")
    crossed = [names for count in range(1, len(categories) + 1) for names in combinations(categories, count)]
    slopes = [(name,) for name in stated.covariates]
    effects = tuple(Effect(tuple(map(Piece, names))) for names in crossed + slopes)
    return general_model(runtime, replace(stated, effects=effects))


PROCEDURE = Procedure(
    "ANOVA: analysis of variance",
    [depend, category, covariates, estimate, *hypotheses.commands(_EXAMPLE)],
    state=Statements,
)
