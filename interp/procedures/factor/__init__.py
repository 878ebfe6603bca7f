"""FACTOR: principal components and factor analysis."""

from __future__ import annotations

from collections.abc import Callable

from interp import limits
from interp.commands.arguments import numeric_variables
from interp.declarations.commands import Call
from interp.declarations.options import Bounds, Option, whole
from interp.declarations.procedures import ModuleState, Procedure
from interp.errors import SycError
from interp.model.data import names_of
from interp.model.labels import wording_of
from interp.procedures.correlating import DELETION
from interp.procedures.factor import saves
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.fit import FactorFit
from interp.procedures.factor.input_matrix import input_matrix
from interp.procedures.factor.plausibility import require_plausible_cases
from interp.procedures.factor.recipe import recipe_of
from interp.procedures.factor.retaining import retained
from interp.procedures.factor.solver import Solver
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit
from interp.runtime.handlers import Action, Analysis
from interp.runtime.state import Runtime
from interp.stats.extraction import METHODS
from interp.stats.rotation import ROTATIONS

_OPTIONS = (
    Option(
        "METHOD",
        "Components, iterated principal axes, maximum likelihood or least squares.",
        choices=tuple(f"{name}|{method.alias}" if method.alias else name for name, method in METHODS.items()),
        default="PCA",
        example="METHOD=MLA",
    ),
    Option("CORR", "Factor the correlations. This is the default.", in_full="CORRELATIONS", one_of="matrix"),
    Option("COV", "Factor the covariances.", in_full="COVARIANCES", one_of="matrix"),
    Option(
        "POLYCHORIC",
        "Factor the polychoric correlations.",
        one_of="matrix",
        example="USE holzinger\nLET (visual..capitals)=INT(@/2)\nFACTOR\nMODEL visual..capitals\nESTIMATE / POLYCHORIC",
    ),
    *DELETION,
    Option("NUMBER", "How many factors, or the test that decides it.", number=whole(1), choices=("PARALLEL", "MAP")),
    Option(
        "EIGEN",
        "Keep factors whose eigenvalues are above this. Without it or NUMBER, the mean eigenvalue.",
        in_full="EIGENVALUES",
        number=Bounds(0),
        example="EIGEN=1.5",
    ),
    Option(
        "DRAWS",
        "Random matrices for NUMBER=PARALLEL.",
        number=whole(20, limits.REPETITIONS),
        default=1000,
        example="NUMBER=PARALLEL DRAWS=500",
    ),
    Option("ROTATE", "The rotation.", choices=("NONE", *ROTATIONS), default="NONE", example="ROTATE=VARIMAX"),
    Option(
        "GAMMA",
        "The weight of ORTHOMAX (1 if left out) or OBLIMIN (0).",
        number=Bounds(-1000, 1000),
        example="ROTATE=OBLIMIN GAMMA=-.5",
    ),
    Option("POWER", "The power of PROMAX.", number=Bounds(1, 20), default=4, example="ROTATE=PROMAX POWER=3"),
    Option(
        "DELTA",
        "The constant of GEOMIN (.01 if left out).",
        number=Bounds(1e-6, 1000),
        example="ROTATE=GEOMIN DELTA=.5",
    ),
    Option(
        "TARGET",
        "The variables-by-factors matrix for ROTATE=TARGET. Its missing cells are free.",
        text="matrix",
        example="MAT t=[. 0; . 0; . 0; . 0; 0 .; 0 .; 0 .; 0 .]\nUSE youth\nFACTOR\nESTIMATE / ROTATE=TARGET TARGET=t",
    ),
    Option(
        "NORM",
        "Whether rows are scaled to one length for the rotation.",
        choices=("KAISER", "NONE"),
        default="KAISER",
        example="ROTATE=OBLIMIN NORM=NONE",
    ),
    Option(
        "STARTS",
        "Starting positions for the rotation (20 if left out; 100 for GEOMIN). With 1, the extraction has one too.",
        number=whole(1, limits.STARTS),
        example="ROTATE=GEOMIN STARTS=200",
    ),
    Option(
        "ITER",
        "The most iterations of the extraction.",
        in_full="ITERATIONS",
        number=whole(1, limits.REPETITIONS),
        example="METHOD=IPA ITER=100 CONV=.001",
    ),
    Option(
        "CONV",
        "Stop the extraction when no uniqueness changes by this much.",
        in_full="CONVERGENCE",
        number=Bounds(1e-12, 1),
        example="METHOD=IPA CONV=.001",
    ),
    Option(
        "N",
        "The number of cases behind a matrix.",
        number=whole(2, 1e15),
        example="USE youth\nFACTOR\nESTIMATE / METHOD=MLA N=305",
    ),
    Option(
        "SMOOTH",
        "Repair a matrix that has negative eigenvalues.",
        example="TYPE CORRELATION\nINPUT a b c\nRUN\n1\n.9 1\n.9 .5 1\n~\nFACTOR\nESTIMATE / SMOOTH",
    ),
    Option("ASIS", "Factor the cases as they are, even with values such as -999 that look like codes for missing."),
    Option("SORT", "Print the variables grouped by factor.", example="ROTATE=VARIMAX SORT"),
    Option(
        "BLANK",
        "Print nothing for loadings smaller than this.",
        number=Bounds(0),
        default=0,
        example="ROTATE=VARIMAX BLANK=.3",
    ),
    Option("NAME", "Keep the loadings as this matrix or, under BY, this family.", text="name", example="NAME=loadings"),
)


@Action(
    "MODEL",
    "[variables]",
    subject="variables",
    example="USE usdata\nFACTOR\nMODEL spirits wine beer\nESTIMATE",
)
def model(runtime: Runtime, call: Call) -> None:
    """Name the variables to factor, until the next MODEL, USE or FACTOR. With none, all numeric ones are used."""
    variables = numeric_variables(runtime, call.arguments) if call.arguments else ()
    runtime.state.of_module = ModuleState(names_of(variables))


def _validate(call: Call) -> None:
    options, rotation = call.options, call.options["ROTATE"]
    chosen = ROTATIONS.get(rotation)
    for option in dict.fromkeys(row.option for row in ROTATIONS.values() if row.option):
        users = [name for name, row in ROTATIONS.items() if row.option == option]
        is_own_gamma = option == "GAMMA" and chosen is not None and options[option] == chosen.own_gamma
        options.allow_only_if(option, rotation in users or is_own_gamma, "ROTATE=" + " or ".join(users))
    users = [name for name, row in ROTATIONS.items() if row.oblique_step]
    options.allow_only_if("POWER", rotation in users, "ROTATE=" + " or ".join(users))
    options.allow_only_if("STARTS", rotation != "NONE" or options["STARTS"] == 1, "ROTATE")
    options.allow_only_if("DRAWS", options["NUMBER"] == "PARALLEL", "NUMBER=PARALLEL")
    if chosen and chosen.takes_target and "TARGET" not in options:
        raise SycError(f"ROTATE={rotation} needs a target.", options.span("ROTATE"), hint="Add TARGET=m.")


@Analysis(
    "ESTIMATE",
    options=_OPTIONS,
    saves=saves.FORMS,
    validate=_validate,
    is_remembered=True,
    example="USE holzinger\nFACTOR\nMODEL visual..capitals\n"
    "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=OBLIMIN SORT BLANK=.3",
)
def estimate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Extract and rotate factors, from cases or from a correlation, covariance or SSCP matrix."""
    options, modelled = call.options, runtime.module_state(ModuleState).variables
    variables = [runtime.data.table.variable(name) for name in modelled] or numeric_variables(runtime, ())
    if len(variables) < 2:
        raise SycError("Factoring needs at least two variables.")
    if not runtime.data.is_matrix and "ASIS" not in options:
        require_plausible_cases(runtime.data, variables)
    solver = Solver(recipe_of(runtime, options, names_of(variables)))
    wording = wording_of(variables, runtime.state.name_display)

    def fit(group: Group) -> Fit:
        given = input_matrix(runtime, options, variables, group)
        kept = retained(runtime, options, given)
        ticket = solver.add(given.matrix, kept.number)
        return FactorFit(Factoring(given, kept, "SMOOTH" in options, solver, ticket), options, wording)

    return fit


PROCEDURE = Procedure("FACTOR: principal components and factor analysis", [model, estimate])
