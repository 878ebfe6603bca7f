"""The options that graphs share."""

from __future__ import annotations

from interp.declarations.options import Bounds, Option, Options
from interp.errors import SycError
from interp.stats.graphs.smoothers import SMOOTHERS

LARGEST = 1e100
"""Beyond it, the squares and sums that a graph needs could overflow."""

_STYLES = """ACOLOR ALTITUDE AXES BTHICK CSIZE DASH FCOLOR FILL FONT HEIGHT LEGEND LLABEL LOC LTITLE ROW SCALE SHORT
    THICK TICK WIDTH XFORMAT XGRID XPIP XTICK YFORMAT YGRID YPIP YTICK ZFORMAT ZGRID ZPIP"""
STYLES = frozenset(_STYLES.split())
"""SYSTAT's options that change only how a graph looks. A command passes over those that it lacks."""

TITLE = Option("TITLE", "The title. An empty one leaves it out.", text="text", example="TITLE='Figure 1'")
COLOR = Option(
    "COLOR",
    "A colour for each series in turn, by name or by SYSTAT's number. Or a variable, whose groups are overlaid.",
    text="styles",
    in_full="COLOUR",
    example="COLOR=red",
)
SYMBOL = Option(
    "SYMBOL",
    "A symbol for each series in turn: a number or a quoted character. Or a variable: of text, its first character.",
    text="styles",
    bare=(),
    example="SYMBOL=4",
)
SIZE = Option("SIZE", "The size of the symbols, 1 if left out. With 0 there are none.", text="styles", example="SIZE=2")
FILL = Option("FILL", "With 0, symbols are hollow.", text="styles", bare=(), example="FILL=0")
STICK = Option(
    "STICK", "Tick marks point outward, as they always do here.", choices=("OUT", "IN", "THROUGH"), bare=True
)
GROUP = Option("GROUP", "A panel for each value of this variable, on one scale.", text="variable", example="GROUP=sex")
OVERLAY = Option("OVERLAY", "One panel for all the groups or, without GROUP, for all the variables.")
LABEL = Option(
    "LABEL",
    "Write this variable beside each case. Alone: IDVAR's, or the case's name or number.",
    text="variable",
    bare=(),
)
ELL = Option(
    "ELL",
    "The ellipse that would hold this share of normal cases.",
    in_full="ELLIPSE",
    number=Bounds(0.001, 0.99999),
    bare=0.6827,
    example="ELL=.95",
)
SMOOTHING = (
    Option("SMOOTH", "Fit a curve, or with CONTOUR a surface.", choices=("LINEAR", "QUAD|QUADRATIC", "LOWESS", "DWLS")),
    Option(
        "TENSION",
        "How stiff LOWESS and DWLS are. For LOWESS it is the share of the cases behind each point.",
        number=Bounds(0.01, 1),
        default=0.5,
        example="SMOOTH=LOWESS TENSION=.8",
    ),
)
TRANSPOSE = Option("TRANSPOSE", "Put the categories down the side.")
COMMON = (TITLE, COLOR, STICK)
SYMBOLS = (SYMBOL, SIZE, FILL)
GROUPING = (GROUP, OVERLAY)
OF_SERIES = (SYMBOL._replace(help="A symbol for each series in turn: a number or a quoted character."), SIZE, FILL)
"""Where a symbol is not one case."""


def label_of(letter: str) -> Option:
    return Option(
        f"{letter}LABEL", f"The label of the {letter.lower()} axis.", text="text", example=f"{letter}LABEL='Score'"
    )


def limits_of(letter: str) -> tuple[Option, Option]:
    axis, any_size = f"the {letter.lower()} axis", Bounds(-LARGEST, LARGEST)
    return (
        Option(f"{letter}MIN", f"Where {axis} starts.", number=any_size, example=f"{letter}MIN=0"),
        Option(f"{letter}MAX", f"Where {axis} ends.", number=any_size, example=f"{letter}MAX=10"),
    )


def of_axis(letter: str) -> tuple[Option, ...]:
    logarithm = Option(
        f"{letter}LOG",
        f"A logarithmic {letter.lower()} axis, on which curves and means are worked out too. Any base draws alike.",
        number=Bounds(1.01),
        bare=True,
    )
    return (label_of(letter), *limits_of(letter), logarithm)


def require_consistent(options: Options) -> None:
    """Once the values are known, since they may be expressions."""
    for letter in "XYZ":
        low, high = (options.get(f"{letter}{end}") for end in ("MIN", "MAX"))
        if low is not None and high is not None and high - low <= 1e-12 * max(abs(low), abs(high)):
            raise SycError(f"{letter}MIN must be less than {letter}MAX.", options.span(f"{letter}MIN"))
        for end, limit in (("MIN", low), ("MAX", high)):
            if f"{letter}LOG" in options and limit is not None and limit <= 0:
                raise SycError("A logarithmic axis has no zero, and nothing below it.", options.span(letter + end))
    smoother = SMOOTHERS.get(options.get("SMOOTH") or "")
    is_tense = smoother.has_tension if smoother else "CONTOUR" in options
    options.allow_only_if("TENSION", is_tense, "SMOOTH=LOWESS or DWLS")
