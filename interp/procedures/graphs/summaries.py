"""BAR, DOT and LINE: a count or a mean for each value of x. They differ only in their marks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from interp.declarations.options import Option
from interp.errors import SycError
from interp.model.data import Variable
from interp.model.matrix import Floats
from interp.model.plots import Layer, Mark, Plot, broken
from interp.procedures.graphs import options
from interp.procedures.graphs.driver import Drawing, graph
from interp.procedures.graphs.scales import Scale, holds_categories, side_by_side
from interp.procedures.graphs.series import Crossing, Series, names_in, pooled, shared_axis, within
from interp.procedures.graphs.sketch import Drawn, Sketch, count_axis, shifts
from interp.runtime.dataset import Group
from interp.runtime.handlers import Action
from interp.stats.descriptive import means_by_code
from interp.stats.graphs.scatter import turning_points

_MOST_STOPS = 5000
_MOST_SYMBOLS_ON_A_LINE = 60


def _summary(marks: Sequence[Mark], sketch: Sketch) -> Drawing:
    crossings = sketch.crossings(most_lists=2)
    is_repeated = "REPEAT" in sketch.options
    has_means = is_repeated or len(crossings[0]) == 2
    sketch.options.allow_only_if("REPEAT", len(crossings[0]) == 1, "a plain list of variables")
    for name in ("SERROR", "YLOG"):
        sketch.options.allow_only_if(name, has_means, "means: y*x, or REPEAT")
    every: Sequence[Crossing]
    if is_repeated:
        every = side_by_side([sketch.numbers(y, "Y") for (y,) in crossings])
    else:
        every = [(_along(sketch, x, "bars" in marks), *(sketch.numbers(y, "Y") for y in ys)) for x, *ys in crossings]

    def together(each: list[Series]) -> Drawn:
        x = shared_axis(each, 0)
        room = 0.0
        if "bars" in marks:
            room = 0.75
        elif x.categories and "SERROR" in sketch.options:
            room = 0.3  # So that the series' error bars do not hide one another.
        layers = [
            _layers(sketch, marks, series, *own) for series, own in zip(each, shifts(sketch, each, room), strict=True)
        ]
        if not has_means:
            return Drawn(x, count_axis(sketch), layers)
        y = shared_axis(each, 1)
        return Drawn(x, y._replace(label=f"Mean of {y.label}" if y.label else "Mean"), layers)

    def draw(group: Group) -> Plot:
        by_crossing = sketch.series(group, every)
        panels = sketch.panels(pooled(by_crossing) if is_repeated else by_crossing, together)
        title = f"Means of {names_in(every, 1)}" if has_means else f"Counts of {names_in(every, 0)}"
        if has_means and not is_repeated:
            title += f" by {names_in(every, 0)}"
        errors = "Error bars: one standard error each way." if "SERROR" in sketch.options else ""
        logarithms = "The means are geometric." if "YLOG" in sketch.options else ""
        return sketch.plot(title, panels, errors, logarithms, may_turn="line" not in marks)

    return draw


def _along(sketch: Sketch, variable: Variable, as_categories: bool) -> Scale:
    """Dots and lines keep plain numbers at their true distances, unless they are to lie on bars."""
    held = [panel for _, plots in sketch.runtime.state.overlay or () for plot in plots for panel in plot.panels]
    if as_categories or any(panel.x.categories for panel in held) or holds_categories(sketch.runtime, variable):
        return sketch.categories(variable, "X")
    scale = sketch.numbers(variable, "X")
    return scale._replace(axis=scale.axis._replace(whole_numbers=not (scale.values % 1 > 0).any()))


def _layers(sketch: Sketch, marks: Sequence[Mark], series: Series, shift: float, width: float) -> list[Layer]:
    cases, layers = series.cases, []
    x, codes = np.unique(cases.variables[0], return_inverse=True)
    y: Floats
    errors: Floats
    if len(series.scales) == 1:
        y, errors = np.bincount(codes, cases.mass).astype(float), np.zeros(len(x))
        restored = np.asarray
    else:
        y, errors = means_by_code(codes, series.scales[1].evened(cases.variables[1]), cases.frequency, cases.weight)
        restored = series.scales[1].restored  # type: ignore[assignment]
    if "line" not in marks and len(x) > _MOST_STOPS:
        raise SycError(f"{series.scales[0].name} has {len(x):,} values, too many for a dot each.", hint="Use PLOT.")
    kept = turning_points(y, _MOST_STOPS)
    x, y, errors = x[kept] + shift, y[kept], errors[kept]
    _remark_on_limits(sketch, series, x, restored(y))
    for mark in marks:
        if mark == "points" and "line" in marks and len(x) > _MOST_SYMBOLS_ON_A_LINE:
            continue
        layers.append(sketch.looks.layer(mark, x, restored(y), series.number, series.name)._replace(thickness=width))
    if "SERROR" in sketch.options:
        bars = sketch.looks.layer(
            "line", broken(x, x), broken(restored(y - errors), restored(y + errors)), series.number
        )
        bars = bars._replace(dashes="solid")
        return [*layers, bars._replace(colour="black")] if "bars" in marks else [bars, *layers]
    return layers


def _remark_on_limits(sketch: Sketch, series: Series, x: Floats, y: Floats) -> None:
    inside = within(series.scales[0].axis.limits, x) & within((sketch.options["YMIN"], sketch.options["YMAX"]), y)
    if not inside.all():
        name = series.name or series.title or series.scales[-1].name
        sketch.remarks.append(f"Beyond the limits of the axes: {(~inside).sum():,} of the {len(x):,} values of {name}.")


def _command(name: str, marks: Sequence[Mark], does: str) -> Action:
    of_marks = [options.label_of("X"), options.label_of("Y"), *options.limits_of("Y")]
    if "bars" not in marks:
        of_marks = [*options.OF_SERIES, *options.of_axis("X"), *options.of_axis("Y")]
    return graph(
        name,
        "[y... *] x...",
        help=f"{does} at the mean of y for each value of x or, with no y, at the count of its cases.",
        options=(
            *options.COMMON,
            *options.GROUPING,
            Option("SERROR", "Add a line one standard error above and below each mean."),
            Option(
                "REPEAT",
                "The means of the listed variables, side by side.",
                example=f"USE holzinger\n{name} visual..capitals / REPEAT",
            ),
            options.TRANSPOSE,
            *of_marks,
        ),
        example=f"USE holzinger\n{name} visual*sex / SERROR",
    )(partial(_summary, marks))


COMMANDS = [
    _command("BAR", ["bars"], "Draw a bar that ends"),
    _command("DOT", ["points"], "Draw a dot"),
    _command("LINE", ["line", "points"], "Draw a line that passes"),
]
