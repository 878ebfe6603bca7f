"""FACTOR: principal components and factor analysis."""

from __future__ import annotations

from collections.abc import Iterator

from interp import limits
from interp.commands.common import DELETION, needs_variables, numeric_variables, use_up_save, waiting_save
from interp.commands.factor import saves
from interp.commands.factor.analysis import analyse
from interp.commands.factor.report import plots, report
from interp.declarations.options import Bounds, Option, whole
from interp.errors import SycError
from interp.model.data import names_of
from interp.model.results import Result
from interp.runtime.binding import Call
from interp.runtime.declarations import command
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime
from interp.stats.criteria import ROTATIONS
from interp.storage.store import Saving

SAVE_FORMS = saves.FORMS
_MOST_GROUPS_PLOTTED = 12

_OPTIONS = (
    Option(
        "METHOD",
        "Components, iterated principal axes, maximum likelihood or least squares.",
        choices=("PCA", "IPA", "MLA|ML", "ULS|MINRES"),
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


@command(
    "MODEL",
    "[variables]",
    module="FACTOR",
    subject="variables",
    foresee=needs_variables,
    example="USE usdata\nFACTOR\nMODEL spirits wine beer\nESTIMATE",
)
def model(runtime: Runtime, call: Call) -> None:
    """Name the variables to factor, until the next MODEL, USE or FACTOR. With none, all numeric ones are used."""
    runtime.state.model = names_of(numeric_variables(runtime, call.arguments)) if call.arguments else ()


def _validate(call: Call) -> None:
    options, rotation = call.options, call.options["ROTATE"]
    for name in ("GAMMA", "DELTA", "TARGET"):
        users = [each for each, entry in ROTATIONS.items() if entry.option == name]
        # SYSTAT's dialogs write out a named rotation's own weight.
        preset = {"VARIMAX": 1, "QUARTIMAX": 0}.get(rotation) if name == "GAMMA" else None
        options.allow_only_if(name, rotation in users or options[name] == preset, "ROTATE=" + " or ".join(users))
    options.allow_only_if("POWER", rotation == "PROMAX", "ROTATE=PROMAX")
    options.allow_only_if("STARTS", rotation != "NONE" or options["STARTS"] == 1, "ROTATE")
    options.allow_only_if("DRAWS", options["NUMBER"] == "PARALLEL", "NUMBER=PARALLEL")
    if rotation == "TARGET" and "TARGET" not in options:
        raise SycError("ROTATE=TARGET needs a target.", options.span("ROTATE"), hint="Add TARGET=m.")


def _foresee(outline: Outline, call: Call) -> None:
    if "NAME" in call.options:
        outline.make_matrix(call.options["NAME"])


@command(
    "ESTIMATE",
    options=_OPTIONS,
    module="FACTOR",
    is_analysis=True,
    validate=_validate,
    foresee=_foresee,
    example="USE holzinger\nFACTOR\nMODEL visual..capitals\n"
    "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=OBLIMIN SORT BLANK=.3",
)
def estimate(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Extract and rotate factors, from cases or from a correlation, covariance or SSCP matrix."""
    saving = waiting_save(runtime, call, SAVE_FORMS)
    analyses = analyse(runtime, call)
    for analysis in analyses:
        if runtime.prints("SHORT"):
            yield from report(runtime, call.options, analysis)
        if len(analyses) <= _MOST_GROUPS_PLOTTED:
            yield from plots(call.options, analysis)
    if saving:
        order = runtime.data.order if saves.is_by_case(saving) else None
        use_up_save(
            runtime, saves.saved(runtime, saving, analyses), Saving("results", (runtime.data.descent,), order=order)
        )
    if name := call.options["NAME"]:
        runtime.storage.behind_matrices.add(runtime.data.descent)
        if runtime.data.by:
            runtime.workspace.keep_family(name, [(each.source.group.label, each.kept()) for each in analyses])
        else:
            runtime.workspace.keep(name, analyses[0].kept())
