"""MATCH: whether solutions have the same factors."""

from __future__ import annotations

from interp import limits
from interp.declarations.commands import Call
from interp.declarations.options import Bounds, Option, Options, whole
from interp.declarations.procedures import Procedure
from interp.errors import SycError
from interp.expressions.evaluator import Scope
from interp.expressions.lists import variable_places
from interp.model.names import Names
from interp.procedures.match import saves
from interp.procedures.match.comparing import compare
from interp.procedures.match.finding import load
from interp.procedures.match.fit import MatchFit
from interp.procedures.match.invariance import Invariance, invariance_of
from interp.procedures.match.loadings import Loadings
from interp.procedures.match.rekeying import rekeyed
from interp.runtime.fit import Fit
from interp.runtime.handlers import Analysis
from interp.runtime.state import Runtime

_OPTIONS = (
    Option("ROWS", "What the rows are, in matrices that FACTOR did not make.", choices=("VARIABLES", "FACTORS")),
    Option("COMMON", "Use the variables that all solutions have."),
    Option("POSITION", "Pair the variables by their order, whatever their names."),
    Option("BLANK", "Count loadings that a table leaves blank as 0."),
    Option("ASIS", "Take all figures as loadings, even a few that are far larger than the rest."),
    Option("STRUCTURE", "Compare the structures of kept solutions, not their patterns."),
    Option(
        "TOP",
        "How many of the best assignments to show.",
        number=whole(1, limits.ASSIGNMENTS),
        default=3,
        example="TOP=6",
    ),
    Option(
        "TIE",
        "The pairing is ambiguous if another's total is this close.",
        number=Bounds(0),
        default=0.1,
        example="TIE=.05",
    ),
    Option(
        "PROCRUSTES",
        "Also rotate the second solution towards the first. Alone, it is oblique if either solution is.",
        choices=("ORTHOGONAL", "OBLIQUE"),
        bare=True,
    ),
    Option(
        "CHANCE",
        "Shuffle the variables so many times, for what chance gives.",
        number=whole(1, limits.REPETITIONS),
        bare=1000,
    ),
    Option(
        "BOOT",
        "Refit so many resamples, for intervals, tests and a verdict.",
        number=whole(1, limits.REPETITIONS),
        bare=1000,
        example="BOOT=200",
    ),
    Option(
        "MARGIN",
        "The congruence in the population from which BOOT calls factors alike.",
        number=Bounds(0, 1),
        default=0.95,
        example="BOOT=200 MARGIN=.9",
    ),
    Option(
        "N",
        "The number of cases behind each solution that does not tell it, such as a published table.",
        number=whole(3, limits.TOTAL_FREQUENCY),
        example="USE youth\nFACTOR\nESTIMATE / ROTATE=VARIMAX NAME=ours\n"
        "MAT paper=[.9 .3; .9 .2; .9 .2; .9 .2; .3 .9; .2 .8; .1 .8; .2 .7]\nMATCH ours paper / N=120",
    ),
    Option("REKEY", "First reflect the variables that look keyed the other way than in the first solution."),
    Option("INVARIANCE", "Also fit the configural, metric, scalar and strict models to groups kept from cases."),
    Option(
        "FREE",
        "For partial invariance: the variables that may differ between the groups.",
        text="variables",
        example="INVARIANCE FREE=lozenges addition",
    ),
    Option(
        "NAME",
        "Keep the second solution, reordered and oriented to the first. Of three or more, keep all as a family.",
        text="name",
        example="NAME=aligned",
    ),
)


def _validate(call: Call) -> None:
    call.options.allow_only_if("MARGIN", "BOOT" in call.options, "BOOT")
    call.options.allow_only_if("FREE", "INVARIANCE" in call.options, "INVARIANCE")
    if "INVARIANCE" in call.options and "REKEY" in call.options:
        hint = "Check the questionnaire, reverse the variables in the data with LET, and ESTIMATE again."
        raise SycError(
            "INVARIANCE needs the variables' means, which REKEY cannot reflect.", call.options.span("REKEY"), hint=hint
        )


@Analysis(
    "MATCH",
    "a b [c ...]",
    shape="files",
    arity=(1, float("inf")),
    options=_OPTIONS,
    subject="solutions",
    saves=saves.FORMS,
    validate=_validate,
    example="USE holzinger\nBY school$\nFACTOR\nMODEL visual..capitals\n"
    "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=OBLIMIN NAME=school\nMATCH school / BOOT=200",
)
def match(runtime: Runtime, call: Call) -> Fit:
    """Pair the factors of solutions by Tucker's congruence. Each is a matrix, a BY family or a file of loadings.

    Three or more are each matched to the consensus of the others.
    """
    solutions, remark = load(runtime, call), ""
    if "REKEY" in call.options:
        solutions, remark = rekeyed(solutions)
    models = _invariance(runtime, solutions, call.options) if "INVARIANCE" in call.options else None
    return MatchFit(compare(runtime, call.options, solutions), remark, models)


def _invariance(runtime: Runtime, solutions: list[Loadings], options: Options) -> Invariance:
    free, variables = Names(), solutions[0].variables
    if variables and "FREE" in options:
        free = variables.pick(variable_places(options["FREE"], variables, Scope(runtime).number))
    with runtime.progress("Fitting the models", 4) as advance:
        return invariance_of(solutions, free, advance)


PROCEDURE = Procedure("MATCH: whether solutions have the same factors", everywhere=[match])
