"""FPLOT: the curve or the contours of a formula."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from interp.declarations.commands import Call
from interp.errors import SycError, listing
from interp.expressions.evaluator import Scope
from interp.expressions.functions import FUNCTIONS
from interp.model.data import Data, Variable
from interp.model.matrix import Floats, is_text
from interp.model.plots import Axis, Panel, span_of
from interp.procedures.graphs import contours, options
from interp.procedures.graphs.driver import Drawing, graph
from interp.procedures.graphs.scales import plain_axis
from interp.procedures.graphs.sketch import Sketch
from interp.runtime.outline import Outline
from interp.syntax import tree

_STOPS_ON_A_CURVE, _STOPS_ON_A_SURFACE = 501, 101
_USUAL_RANGE = {"linear": (-10.0, 10.0), "log": (0.01, 100.0)}
_LONGEST_TITLE = 80


def _check(outline: Outline, call: Call) -> None:
    outline.need_values(call.arguments[1], in_list=True)


@graph(
    "FPLOT",
    "y = formula",
    shape="assignment",
    subject="",
    arity=(2, 2),
    check=_check,
    options_mark=";",
    options=(
        *options.COMMON,
        *options.of_axis("X"),
        *options.of_axis("Y"),
        *contours.options_after("MAT a=2\nFPLOT z=a*x*y;"),
    ),
    example="FPLOT y=ZDF(x-3); XMIN=0 XMAX=6",
)
def plot_formula(sketch: Sketch) -> Drawing:
    """Draw a formula of one unknown, such as x, or the contours of one of two. Its options follow a semicolon."""
    target, formula = sketch.call.arguments
    unknowns = _unknowns(sketch, formula)
    if len(unknowns) == 2 and "CONTOUR" not in sketch.options:
        return sketch.not_drawn(f"A surface over {listing(unknowns)}, without CONTOUR,")
    if len(unknowns) == 2:
        panel = _contours(sketch, unknowns)
    else:
        for name in contours.OPTION_NAMES:
            sketch.options.allow_only_if(name, False, "a formula of two unknowns")
        panel = _curve(sketch, unknowns[0] if unknowns else "x", target.span.text)
    title = f"{target.span.text} = {' '.join(formula.span.text.split())}"
    panel = panel._replace(x=sketch.labelled(panel.x, "X"), y=sketch.labelled(panel.y, "Y"))
    return [sketch.plot(title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 3]}...", [panel])]


def _unknowns(sketch: Sketch, formula: tree.Node) -> list[str]:
    """The names that have no value, in the order of the alphabet. x is unknown even if a matrix has that name."""
    names = {node.text.casefold(): node.text for node, _ in tree.walk(formula) if isinstance(node, tree.Name)}
    scope = Scope(sketch.runtime)
    constants = {name for name in names if name.upper() in FUNCTIONS and FUNCTIONS[name.upper()].admits(0)}
    unknowns = [names[key] for key in sorted(names.keys() - constants) if key == "x" or not scope.knows(key)]
    if len(unknowns) > 2:
        hint = "Give the others their values with MAT."
        raise SycError(f"A formula can have two unknowns at most, not {listing(unknowns)}.", formula.span, hint=hint)
    return unknowns


def _stops(sketch: Sketch, axis: Axis, name: str, letter: str, count: int) -> Floats:
    """Between its limits. Those that are not given come from graphs since BEGIN, or a variable of that name."""
    usual = _USUAL_RANGE[axis.scale]
    low, high = axis.limits
    first, last = _range_at_hand(sketch, name, letter) or usual
    if axis.scale == "log" and first <= 0:
        first, last = usual
    first, last = first if low is None else low, last if high is None else high
    if first >= last:
        raise SycError(f"The range of {name} is not known.", hint=f"Give both {letter}MIN and {letter}MAX.")
    return np.geomspace(first, last, count) if axis.scale == "log" else np.linspace(first, last, count)


def _range_at_hand(sketch: Sketch, name: str, letter: str) -> Sequence[float]:
    state = sketch.runtime.state
    panels = [panel for _, plots in state.overlay or () for plot in plots for panel in plot.panels]
    if ends := span_of((layer for panel in panels for layer in panel.layers), "x" if letter == "X" else "y"):
        return ends
    variable = state.data.table.find(name) if state.data else None
    if variable is None or variable.type != "numbers" or np.isnan(variable.values).all():
        return ()
    return np.nanmin(variable.values), np.nanmax(variable.values)


def _values(sketch: Sketch, places: dict[str, Floats]) -> Floats:
    """Missing where the formula has no value, which is no fault in a graph."""
    data, formula = Data(Variable.of(name, values) for name, values in places.items()), sketch.call.arguments[1]
    scope = Scope(sketch.runtime, data, active=np.zeros(data.height, bool))
    scope.checks_names = False
    values = scope.per_case(formula)
    if is_text(values):
        raise SycError("This formula gives text, and numbers are needed here.", formula.span)
    values = np.where(np.abs(values) > options.LARGEST, np.nan, values)
    if np.isnan(values).all():
        raise SycError("This formula has no value anywhere in the range.", formula.span, hint="Set XMIN and XMAX.")
    return values


def _curve(sketch: Sketch, name: str, result: str) -> Panel:
    across, up = plain_axis(name, sketch.options, "X"), plain_axis(result, sketch.options, "Y")
    x = _stops(sketch, across, name, "X", _STOPS_ON_A_CURVE)
    y = _values(sketch, {name: x})
    if up.scale == "log":
        y = np.where(y > 0, y, np.nan)
    if gaps := int(np.isnan(y).sum()):
        sketch.remarks.append(f"The formula has no value to draw at {gaps} of the {len(x)} places where it was tried.")
    poles = _poles(y) + 1
    layer = sketch.looks.layer("line", np.insert(x, poles, np.nan), np.insert(y, poles, np.nan))
    return Panel([layer._replace(size=1.3)], across, up)


def _poles(y: Floats) -> np.ndarray:
    """The steps across which a curve such as TAN's leaps from one infinity to the other, against its slope."""
    steps = np.diff(y)
    before, leap, after = steps[:-2], steps[1:-1], steps[2:]
    is_against = (before * leap < 0) & (after * leap < 0) & (np.abs(leap) > np.maximum(np.abs(before), np.abs(after)))
    return np.flatnonzero(is_against & (y[1:-2] * y[2:-1] < 0)) + 1


def _contours(sketch: Sketch, names: list[str]) -> Panel:
    across, up = (plain_axis(name, sketch.options, letter) for name, letter in zip(names, "XY", strict=True))
    x, y = np.meshgrid(
        _stops(sketch, across, names[0], "X", _STOPS_ON_A_SURFACE),
        _stops(sketch, up, names[1], "Y", _STOPS_ON_A_SURFACE),
    )
    heights = _values(sketch, {names[0]: x.ravel(), names[1]: y.ravel()}).reshape(x.shape)
    layers = contours.contour_layers(sketch, x, y, heights, contours.levels_for(sketch, heights))
    return Panel(layers, across._replace(limits=(x.min(), x.max())), up._replace(limits=(y.min(), y.max())))
