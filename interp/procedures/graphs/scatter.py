"""PLOT: cases on two axes, or a surface through them."""

from __future__ import annotations

import numpy as np

from interp.declarations.options import Option
from interp.errors import SycError
from interp.model.plots import Axis, Plot
from interp.procedures.graphs import contours, options
from interp.procedures.graphs.cases import CaseLayers
from interp.procedures.graphs.driver import Drawing, graph
from interp.procedures.graphs.scales import Scale, plain_axis
from interp.procedures.graphs.series import Crossing, Series, names_in, shared_axis
from interp.procedures.graphs.sketch import Drawn, Sketch
from interp.runtime.dataset import Group

_OPTIONS = (
    *options.COMMON,
    *options.GROUPING,
    *options.SYMBOLS,
    options.LABEL,
    Option("LINE", "Join the cases in the order of the data."),
    options.ELL,
    *options.SMOOTHING,
    *options.of_axis("X"),
    *options.of_axis("Y"),
    *contours.options_after("USE holzinger\nPLOT wordmean*sentence*paragraph /"),
)


@graph("PLOT", "[z *] y... * x...", options=_OPTIONS, example="USE holzinger\nPLOT visual*cubes / SMOOTH=LINEAR")
def plot(sketch: Sketch) -> Drawing:
    """Draw each y against each x, or against the case's number if there is no x. With z, draw contours."""
    crossings = sketch.crossings(most_lists=3)
    if len(crossings[0]) == 3:
        return contours.of_cases(sketch, crossings)
    for name in contours.OPTION_NAMES:
        if name in sketch.options:
            raise SycError(f"{name} needs three variables: z*y*x.", sketch.options.span(name))
    every: list[Crossing] = [
        (
            sketch.numbers(variables[0], "X") if len(variables) > 1 else _case_numbers(sketch),
            sketch.numbers(variables[-1], "Y"),
        )
        for variables in crossings
    ]

    def draw(group: Group) -> Plot:
        by_crossing = sketch.series(group, every)
        layers = CaseLayers(sketch, by_crossing)

        def together(each: list[Series]) -> Drawn:
            return Drawn(shared_axis(each, 0), shared_axis(each, 1), [layers.of(series) for series in each])

        title = f"{names_in(every, 1)} against {names_in(every, 0)}"
        return sketch.plot(title, sketch.panels(by_crossing, together), layers.caption())

    return draw


def _case_numbers(sketch: Sketch) -> Scale:
    axis: Axis = plain_axis("Case", sketch.options, "X")._replace(whole_numbers=True)
    return Scale("case number", axis, np.arange(1.0, sketch.runtime.data.table.height + 1))
