"""ESTIMATE's options, and which of them go together."""

from __future__ import annotations

from interp import limits
from interp.declarations.options import Bounds, Option, Options, whole
from interp.errors import SycError
from interp.procedures.correlating import DELETION
from interp.procedures.factor.input_matrix import CASES_BEHIND, SMOOTH
from interp.procedures.factor.naming import names_given
from interp.stats.extraction import METHODS
from interp.stats.rotation import ROTATIONS

OPTIONS = (
    Option(
        "METHOD",
        "Components, principal axes, maximum likelihood, plain or generalised least squares, alpha or image.",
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
    Option(
        "FIML",
        "Full-information maximum likelihood, from every value present. It makes MLA the default.",
        one_of="deletion",
    ),
    Option(
        "NUMBER",
        "How many factors, or the test that decides it. A range compares the fit of each number.",
        number=whole(1),
        takes_range=True,
        choices=("PARALLEL", "MAP"),
    ),
    Option("COMMON", "Parallel analysis is of common factors, not of components.", example="NUMBER=PARALLEL COMMON"),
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
    Option("ROTATE", "The rotation.", choices=("NONE", *ROTATIONS, "SCHMID"), default="NONE", example="ROTATE=VARIMAX"),
    Option("ORTHOGONAL", "Keep the factors of GEOMIN, TARGET or CF uncorrelated.", example="ROTATE=GEOMIN ORTHOGONAL"),
    Option(
        "SCHMID",
        "Schmid-Leiman: turn correlated factors into a general one and the rest of each.",
        example="METHOD=MLA NUMBER=3 SCHMID",
    ),
    Option(
        "KAPPA",
        "The weight of CF, the Crawford-Ferguson family (0 if left out). Its varimax is at 1/variables.",
        number=Bounds(0, 1),
        example="ROTATE=CF KAPPA=(1/9)",
    ),
    Option(
        "GAMMA",
        "The weight of ORTHOMAX (1 if left out) or OBLIMIN (0).",
        number=Bounds(-1000, 1000),
        example="ROTATE=OBLIMIN GAMMA=-.5",
    ),
    Option("POWER", "The power of PROMAX.", number=Bounds(1, 20), default=4, example="ROTATE=PROMAX POWER=3"),
    Option(
        "DELTA",
        "The constant of GEOMIN and BIGEOMIN (.01 if left out).",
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
        "Starts for the rotation: 20 if left out, 100 for GEOMIN and bifactors, and 4 for over 40 factors."
        " With 1, the extraction has one too.",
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
    CASES_BEHIND,
    SMOOTH,
    Option("ASIS", "Factor the cases as they are, even with values such as -999 that look like codes for missing."),
    Option("SE", "Standard errors and 95% intervals of the loadings and factor correlations, by normal theory."),
    Option(
        "BOOT",
        "The same, from so many resamples.",
        in_full="BOOTSTRAP",
        number=whole(20, limits.REPETITIONS),
        bare=1000,
        example="BOOT=100",
    ),
    Option(
        "FACTORS",
        "Names for the factors, in the order of the table.",
        text="values",
        example="METHOD=MLA ROTATE=VARIMAX FACTORS='Verbal' 'Spatial' 'Speed'",
    ),
    Option(
        "SALIENT",
        "Mark the rotated loadings of this size or more.",
        number=Bounds(0),
        default=0.4,
        example="ROTATE=VARIMAX SALIENT=.3",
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


def method_of(options: Options) -> str:
    return "MLA" if "FIML" in options and "METHOD" not in options else str(options["METHOD"])


def is_schmid(options: Options) -> bool:
    return "SCHMID" in options or options["ROTATE"] == "SCHMID"


def added_factors(options: Options) -> int:
    """SCHMID gives a general factor besides those that NUMBER counts."""
    return 1 if is_schmid(options) else 0


def rotation_of(options: Options) -> str:
    """SCHMID starts from OBLIMIN, unless ROTATE names another."""
    is_left_open = options["ROTATE"] == "SCHMID" or ("SCHMID" in options and "ROTATE" not in options)
    return "OBLIMIN" if is_left_open else str(options["ROTATE"])


def validate(options: Options) -> None:
    rotation = rotation_of(options)
    chosen = ROTATIONS.get(rotation)

    def allow_only_with(option: str, rotations: list[str]) -> None:
        options.allow_only_if(option, rotation in rotations, "ROTATE=" + " or ".join(rotations))

    for option in dict.fromkeys(row.option for row in ROTATIONS.values() if row.option):
        is_own_gamma = option == "GAMMA" and chosen is not None and options[option] == chosen.own_gamma
        if not is_own_gamma:
            allow_only_with(option, [name for name, row in ROTATIONS.items() if row.option == option])
    allow_only_with("POWER", [name for name, row in ROTATIONS.items() if row.oblique_step])
    options.allow_only_if("STARTS", rotation != "NONE" or options["STARTS"] == 1, "ROTATE")
    allow_only_with("ORTHOGONAL", [name for name, row in ROTATIONS.items() if row.may_be_orthogonal])
    is_oblique = chosen is not None and (chosen.oblique or chosen.oblique_step) and "ORTHOGONAL" not in options
    if is_schmid(options) and not is_oblique:
        raise SycError(
            "SCHMID needs correlated factors to start from.", hint="Leave out ROTATE, or name an oblique one."
        )
    options.allow_only_if("SALIENT", rotation != "NONE", "ROTATE")
    is_range = isinstance(options["NUMBER"], range)
    options.allow_only_if("DRAWS", is_range or options["NUMBER"] == "PARALLEL", "NUMBER=PARALLEL")
    options.allow_only_if("COMMON", options["NUMBER"] == "PARALLEL", "NUMBER=PARALLEL")
    for name in ("EIGEN", "TARGET", "FACTORS", "SE", "BOOT"):
        options.allow_only_if(name, not is_range, "a single NUMBER")
    for name in ("POLYCHORIC", "ITER", "CONV"):
        if "FIML" in options and name in options:
            raise SycError(f"FIML and {name} contradict each other.", options.span("FIML"), options.span(name))
    names_given(options)  # Refuses names that will not do.
    if chosen and chosen.takes_target and "TARGET" not in options:
        raise SycError(f"ROTATE={rotation} needs a target.", options.span("ROTATE"), hint="Add TARGET=m.")
