"""Lines of equal height on a surface: one fitted to cases, or a formula's."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from interp.declarations.options import Option, whole
from interp.errors import SycError
from interp.model.data import Variable
from interp.model.matrix import Floats
from interp.model.plots import Layer, Plot
from interp.procedures.graphs import options
from interp.procedures.graphs.cases import distinct_values
from interp.procedures.graphs.driver import Drawing
from interp.procedures.graphs.series import Series, names_in, shared_axis
from interp.procedures.graphs.sketch import Drawn, Sketch
from interp.runtime.dataset import Group
from interp.stats.graphs.scatter import within_outline
from interp.stats.graphs.smoothers import SMOOTHERS
from interp.stats.graphs.steps import is_flat, round_numbers, round_step

OPTION_NAMES = ("CONTOUR", "ZMIN", "ZMAX", "ZTICK", "ZLABEL")
_STOPS = 61
_USUAL_LEVELS = 8
_FEWEST_CASES = 6


def options_after(example: str) -> list[Option]:
    """`example` is a command that draws a surface, up to its options."""
    declared = [
        Option("CONTOUR", "Draw z as lines of equal height."),
        Option("ZMIN", "The lowest contour.", number=options.limits_of("Z")[0].number, example="ZMIN=1"),
        Option("ZMAX", "The highest contour.", number=options.limits_of("Z")[1].number, example="ZMAX=4"),
        Option("ZTICK", "The steps from the lowest contour to the highest.", number=whole(1, 100), example="ZTICK=4"),
        Option("ZLABEL", "What the caption calls z.", text="text", example="ZLABEL='Height'"),
    ]
    own = [option.example for option in declared]
    return [
        option._replace(example=f"{example} CONTOUR {text}".strip()) for option, text in zip(declared, own, strict=True)
    ]


def of_cases(sketch: Sketch, crossings: Sequence[tuple[Variable, ...]]) -> Drawing:
    if "CONTOUR" not in sketch.options:
        return sketch.not_drawn("A PLOT in three dimensions, without CONTOUR,")
    for name in ("LINE", "ELL", "LABEL"):
        sketch.options.allow_only_if(name, False, "single cases, which contours do not show")
    smoother = SMOOTHERS[sketch.options["SMOOTH"] or "DWLS"]
    surface = smoother.surface
    if surface is None:
        raise SycError("This smoother fits no surface.", sketch.options.span("SMOOTH"), hint="Use SMOOTH=DWLS.")
    no_limits = ""
    every = [(sketch.numbers(x, "X"), sketch.numbers(y, "Y"), sketch.numbers(z, no_limits)) for x, y, z in crossings]

    def fitted(series: Series) -> tuple[Floats, Floats, Floats]:
        cases = series.evened()
        x, y, _ = cases.variables
        if cases.size < _FEWEST_CASES or min(distinct_values(x), distinct_values(y)) < 2:
            name = f" of {series.name or series.title}" if series.name or series.title else ""
            raise SycError(f"Contours{name} take at least {_FEWEST_CASES} cases, in which both x and y vary.")
        across, up = np.meshgrid(np.linspace(x.min(), x.max(), _STOPS), np.linspace(y.min(), y.max(), _STOPS))
        places, heights = np.column_stack([across.ravel(), up.ravel()]), np.full(across.size, np.nan)
        among = within_outline(x, y, places)
        heights[among] = surface(cases, places[among], sketch.options["TENSION"])
        return series.scales[0].restored(across), series.scales[1].restored(up), heights.reshape(across.shape)

    def together(each: list[Series]) -> Drawn:
        surfaces = [fitted(series) for series in each]
        levels = levels_for(sketch, np.array([heights for _, _, heights in surfaces]))
        layers = [
            contour_layers(sketch, *own, levels, series.number, series.name)
            for series, own in zip(each, surfaces, strict=True)
        ]
        x, y = (np.concatenate([series.cases.variables[place] for series in each]) for place in (0, 1))
        return Drawn(
            shared_axis(each, 0)._replace(reach=(x.min(), x.max())),
            shared_axis(each, 1)._replace(reach=(y.min(), y.max())),
            layers,
        )

    def draw(group: Group) -> Plot:
        by_crossing = sketch.series(group, every)
        if len({z.name for _, _, z in every}) > 1:
            by_crossing = [[_titled(series) for series in each] for each in by_crossing]
        heights = sketch.options["ZLABEL"] or names_in(every, 2)
        tension = f", tension {sketch.options['TENSION']:g}" if smoother.has_tension else ""
        return sketch.plot(
            f"{names_in(every, 2)} over {names_in(every, 1)} and {names_in(every, 0)}",
            sketch.panels(by_crossing, together),
            f"Contours of {heights}, where there are cases. Surface: {smoother.title}{tension}.",
        )

    return draw


def _titled(series: Series) -> Series:
    return series._replace(title=", ".join(filter(None, [series.scales[2].name, series.title])))


def levels_for(sketch: Sketch, heights: Floats) -> Floats:
    """Even steps between the limits if their number is given too, and otherwise round numbers."""
    given = sketch.options["ZMIN"], sketch.options["ZMAX"]
    reached = float(np.nanmin(heights)), float(np.nanmax(heights))
    low, high = (own if limit is None else limit for limit, own in zip(given, reached, strict=True))
    if is_flat(*reached) or is_flat(low, high) or high < reached[0] or low > reached[1]:
        raise SycError(f"There is no contour to draw: the surface runs from {reached[0]:.4g} to {reached[1]:.4g}.")
    steps = sketch.options["ZTICK"]
    if steps and None not in given:
        return np.linspace(low, high, steps + 1)
    return round_numbers(low, high, round_step((high - low) / max(steps or _USUAL_LEVELS, 2)))


def contour_layers(
    sketch: Sketch, x: Floats, y: Floats, heights: Floats, levels: Floats, series: int = 0, name: str = ""
) -> list[Layer]:
    """A line for each level that the surface reaches, and a tag on each, staggered so that neighbours have room."""
    from contourpy import contour_generator

    tracer, layers, tags = contour_generator(x, y, heights, line_type="Separate"), [], {}
    for number, level in enumerate(levels.tolist()):
        pieces = [np.asarray(piece) for piece in tracer.lines(level)]
        if pieces:
            across, up = np.vstack([part for piece in pieces for part in (piece, [[np.nan, np.nan]])]).T
            layers.append(sketch.looks.layer("line", across, up, series, name)._replace(values=[level]))
            longest = max(pieces, key=len)
            tags[level] = longest[int(len(longest) * (0.3, 0.5, 0.7)[number % 3])]
    across, up = np.reshape(list(tags.values()), (-1, 2)).T
    texts = [f"{level:z.6g}" for level in tags]
    return [*layers, sketch.looks.layer("tags", across, up, series)._replace(texts=texts)]
