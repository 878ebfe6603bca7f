"""FACTOR: principal components and factor analysis."""

from __future__ import annotations

from collections.abc import Callable

from interp.commands.arguments import modelled_variables, name_the_model
from interp.declarations.commands import Call
from interp.declarations.procedures import Procedure
from interp.errors import SycError
from interp.model.data import names_of
from interp.model.labels import wording_of
from interp.procedures.factor import older, saves
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.fit import FactorFit
from interp.procedures.factor.input_matrix import InputMatrix, input_matrix
from interp.procedures.factor.naming import names_given
from interp.procedures.factor.options import OPTIONS, validate
from interp.procedures.factor.plausibility import require_plausible_cases
from interp.procedures.factor.recipe import recipe_of
from interp.procedures.factor.retaining import Retained, retained
from interp.procedures.factor.solver import Solver
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit
from interp.runtime.handlers import Action, Analysis
from interp.runtime.state import Runtime


@Action(
    "MODEL",
    "[variables]",
    subject="variables",
    example="USE usdata\nFACTOR\nMODEL spirits wine beer\nESTIMATE",
)
def model(runtime: Runtime, call: Call) -> None:
    """Name the variables to factor, until the next MODEL, USE or FACTOR. With none, all numeric ones are used."""
    name_the_model(runtime, call)


def _validate(call: Call) -> None:
    validate(call.options)


@Analysis(
    "ESTIMATE",
    options=OPTIONS,
    saves=saves.FORMS,
    validate=_validate,
    is_remembered=True,
    example="USE holzinger\nFACTOR\nMODEL visual..capitals\n"
    "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=OBLIMIN SORT BLANK=.3",
)
def estimate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Extract and rotate factors, from cases or from a correlation, covariance or SSCP matrix."""
    options, variables = older.with_settings(runtime, call), modelled_variables(runtime)
    if len(variables) < 2:
        raise SycError("Factoring needs at least two variables.")
    if not runtime.data.is_matrix and "ASIS" not in options:
        require_plausible_cases(runtime.data, variables)
    solver = Solver(recipe_of(runtime, options, names_of(variables)))
    wording, names = wording_of(variables, runtime.state.name_display), names_given(options)

    def one_solution(given: InputMatrix, kept: Retained) -> FactorFit:
        completion = given.gaps.under(kept.number, solver.recipe) if given.gaps else None
        if given.components is not None:  # No other method can factor a singular matrix.
            ticket = solver.add_components(given.components[:, : kept.number], given.variances)
        else:
            ticket = solver.add(completion.matrix if completion else given.matrix, kept.number)
        factoring = Factoring(given, kept, "SMOOTH" in options, solver, ticket, completion, names)
        if "SE" not in options and "BOOT" not in options:
            return FactorFit(factoring, options, wording)
        from interp.procedures.factor.uncertainty import uncertainty

        return FactorFit(factoring, options, wording, uncertainty(runtime, options, factoring))

    def fit(group: Group) -> Fit:
        given = input_matrix(runtime, options, variables, group)
        if not isinstance(options["NUMBER"], range):
            return one_solution(given, retained(runtime, options, given))
        from interp.procedures.factor.several import SeveralFits

        return SeveralFits(runtime, options, given, lambda kept: one_solution(given, kept))

    return fit


PROCEDURE = Procedure("FACTOR: principal components and factor analysis", [model, estimate, *older.COMMANDS])
