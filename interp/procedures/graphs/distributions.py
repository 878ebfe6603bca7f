"""HISTOGRAM, BOX and PPLOT: how values are spread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from interp.declarations.options import Bounds, Option, whole
from interp.errors import SycError
from interp.model.matrix import Floats
from interp.model.plots import Axis, Layer, Plot, broken
from interp.procedures.graphs import options
from interp.procedures.graphs.cases import case_names, visible
from interp.procedures.graphs.driver import Drawing, graph
from interp.procedures.graphs.scales import Scale, plain_axis, side_by_side
from interp.procedures.graphs.series import Crossing, Series, by_position, names_in, pooled, shared_axis
from interp.procedures.graphs.sketch import Drawn, Sketch, count_axis, shifts
from interp.runtime.dataset import Group
from interp.stats.descriptive import Description
from interp.stats.graphs import distributions
from interp.stats.graphs.steps import is_flat

_MOST_BINS = 1000
_STOPS_ON_A_CURVE = 201
_MOST_OUTSIDE_A_BOX = 200
_MOST_APART = 12
_LEAST_BANDWIDTH = 0.4
"""In bins. With less, a curve could rise far above the count of the cases under it."""


@graph(
    "HISTOGRAM|DENSITY",
    "x...",
    options=(
        *options.COMMON,
        *options.GROUPING,
        Option("BARS", "How many bins.", number=whole(1, _MOST_BINS), one_of="bins", example="BARS=12"),
        Option("BWIDTH", "The width of a bin.", number=Bounds(1e-100), one_of="bins", example="BWIDTH=.25"),
        Option("NORMAL", "Add the normal curve with the same mean and standard deviation."),
        Option("KERNEL", "Add a kernel estimate of the density."),
        Option("BOX", "Draw what the command BOX does, which has more options."),
        Option("HIST", "Draw the bars, as is always done here.", in_full="HISTOGRAM"),
        *options.of_axis("X"),
        options.label_of("Y"),
        *options.limits_of("Y"),
    ),
    example="USE holzinger\nHISTOGRAM visual / NORMAL",
)
def histogram(sketch: Sketch) -> Drawing:
    """Count the cases in bins. A bin holds its lower edge. With BARS or XMAX, the last holds its upper edge too."""
    if "BOX" in sketch.options:
        for name in ("BARS", "BWIDTH", "NORMAL", "KERNEL", "HIST", "XMIN", "XMAX", "XLOG"):
            sketch.options.allow_only_if(name, False, "bars")
        return _box_plot(sketch)
    crossings = sketch.crossings(most_lists=2)
    if len(crossings[0]) == 2:
        return sketch.not_drawn("A density of two variables")
    every: list[Crossing] = [(sketch.numbers(x, "X"),) for (x,) in crossings]
    curves = [
        text
        for name, text in (("NORMAL", "Dashed: normal."), ("KERNEL", "Solid: kernel density."))
        if name in sketch.options
    ]

    def together(each: list[Series]) -> Drawn:
        are_whole = not any((series.cases.variables[0] % 1).any() for series in each)
        x = shared_axis(each, 0)._replace(whole_numbers=are_whole)
        return Drawn(x, count_axis(sketch), histogram_layers(sketch, each))

    def draw(group: Group) -> Plot:
        panels = sketch.panels(sketch.series(group, every), together)
        return sketch.plot(f"Histogram of {names_in(every, 0)}", panels, *curves)

    return draw


def histogram_layers(sketch: Sketch, each: Sequence[Series]) -> list[list[Layer]]:
    """With the same bins. Series that share a panel share each bin's width."""
    scale, shown = each[0].scales[0], [visible(sketch, series) for series in each]
    values = np.concatenate([scale.evened(series.cases.variables[0]) for series in shown])
    if len(values) == 0:
        raise SycError(f"No case of {scale.name} lies within the limits of the axis.")
    edges = _edges(sketch, scale, values, sum(series.cases.total for series in shown))
    layers = []
    for whole_series, series, (shift, share) in zip(
        each, shown, shifts(sketch, each, 1 if len(each) == 1 or not sketch.is_overlaid else 0.9), strict=True
    ):
        counts, _ = np.histogram(scale.evened(series.cases.variables[0]), edges, weights=series.cases.mass)
        middles, widths = (edges[:-1] + edges[1:]) / 2 + shift * np.diff(edges), share * np.diff(edges)
        left, right = scale.restored(middles - widths / 2), scale.restored(middles + widths / 2)
        bars = sketch.looks.layer("bars", (left + right) / 2, counts.astype(float), series.number, series.name)
        layers.append([bars._replace(thickness=right - left), *_curves(sketch, whole_series, edges)])
    return layers


def _edges(sketch: Sketch, scale: Scale, values: Floats, cases: float) -> Floats:
    given = [None if limit is None else float(scale.evened(np.array(limit))) for limit in scale.axis.limits]
    low, high = (
        own if limit is None else limit for limit, own in zip(given, (values.min(), values.max()), strict=True)
    )
    count, width = sketch.options.get("BARS"), sketch.options.get("BWIDTH")
    if width and (high - low) / width > _MOST_BINS:
        raise SycError(f"That width makes more than {_MOST_BINS:,} bins.", sketch.options.span("BWIDTH"))
    if count and not is_flat(low, low + (high - low) / count):
        return distributions.edges_apart((high - low) / count, low, high, low)
    if width and not is_flat(low, low + width):
        edges = distributions.edges_apart(width, low, high, given[0] or 0)
    else:
        edges = distributions.bin_edges(values, low, high, cases)
    # Rounded values on the last edge would make one bin hold two of them.
    return np.append(edges, 2 * edges[-1] - edges[-2]) if given[1] is None and edges[-1] == high else edges


def _curves(sketch: Sketch, series: Series, edges: Floats) -> Iterator[Layer]:
    """Densities, in cases to a bin."""
    if "NORMAL" not in sketch.options and "KERNEL" not in sketch.options:
        return
    scale, described, mass = series.scales[0], series.described(0), series.cases.mass
    width = edges[1] - edges[0]
    if not described.sd > width / 10:
        sketch.remarks.append(
            f"There is no curve for {series.name or series.title or scale.name}, which hardly varies."
        )
        return
    at = np.linspace(edges[0], edges[-1], _STOPS_ON_A_CURVE)
    area = (series.cases.size if mass is None else mass.sum()) * width
    line = sketch.looks.layer("line", scale.restored(at), (), series.number)._replace(size=1.3)
    line = line if series.name else line._replace(colour="black")
    if "NORMAL" in sketch.options:
        yield line._replace(y=area * distributions.normal_density(at, described.mean, described.sd), dashes="dashed")
    if "KERNEL" in sketch.options:
        density = distributions.kernel_density(
            described, scale.evened(series.cases.variables[0]), mass, at, _LEAST_BANDWIDTH * width
        )
        yield line._replace(y=area * density, dashes="solid")


@graph(
    "BOX|BOXPLOT",
    "y... [* group]",
    options=(
        *options.COMMON,
        *options.GROUPING,
        options.LABEL._replace(help="Write this variable beside each case beyond the whiskers. Alone: as in PLOT."),
        options.TRANSPOSE,
        options.label_of("X"),
        *options.of_axis("Y"),
    ),
    example="USE holzinger\nBOX visual*school$",
)
def box_plot(sketch: Sketch) -> Drawing:
    """Draw medians, hinges, whiskers and outlying cases: of each group, or of several variables side by side."""
    return _box_plot(sketch)


def _box_plot(sketch: Sketch) -> Drawing:
    crossings = sketch.crossings(most_lists=2)
    ys = [sketch.numbers(variables[-1], "Y") for variables in crossings]
    has_groups = len(crossings[0]) == 2
    are_together = not has_groups and ("OVERLAY" in sketch.options or _fit_one_axis(ys))
    every: Sequence[Crossing]
    if has_groups:
        every = [(sketch.categories(x, "X"), y) for (x, _), y in zip(crossings, ys, strict=True)]
    else:
        every = side_by_side(ys) if are_together else [side_by_side([y])[0] for y in ys]

    def together(each: list[Series]) -> Drawn:
        layers = [_boxes(sketch, series, *own) for series, own in zip(each, shifts(sketch, each, 0.7), strict=True)]
        y = shared_axis(each, 1)
        return Drawn(shared_axis(each, 0), y if has_groups else y._replace(label=""), layers)

    def draw(group: Group) -> Plot:
        by_crossing = sketch.series(group, every)
        panels = sketch.panels(pooled(by_crossing) if are_together else by_crossing, together)
        title = f"{names_in(every, 1)} by {names_in(every, 0)}" if has_groups else f"Box plot of {names_in(every, 1)}"
        caption = "Boxes: median and hinges. Whiskers: the last case within 1.5 times the box."
        return sketch.plot(title, panels, caption, may_turn=True)

    return draw


def _fit_one_axis(scales: Sequence[Scale]) -> bool:
    """Unless a few variables are so unlike that most of their boxes would be flattened."""
    if len(scales) > _MOST_APART:
        return True
    ends = np.array([[np.fmin.reduce(each.values), np.fmax.reduce(each.values)] for each in scales])
    if np.isnan(ends).any():
        return True
    return bool(np.ptp(ends) <= 10 * np.median(np.ptp(ends, axis=1)))


def _boxes(sketch: Sketch, series: Series, shift: float, width: float) -> list[Layer]:
    visible(sketch, series)  # For its remark on the cases beyond the limits.
    up, cases = series.scales[1], series.evened()
    places, boxes, outside = [], [], []
    for place, members in by_position(cases.variables[0]):
        own = cases.only(members)
        values = own.variables[1]
        box = distributions.box(Description(values, own.frequency, own.weight), values)
        beyond = members[(values < box.low) | (values > box.high)]
        beyond = beyond[np.argsort(cases.variables[1][beyond], kind="stable")]
        # Of very many, which would lie on one another, some from end to end.
        outside.append(
            beyond[np.linspace(0, len(beyond) - 1, min(len(beyond), _MOST_OUTSIDE_A_BOX)).round().astype(int)]
        )
        places.append(place + shift)
        boxes.append(box)
    low, lower, median, upper, high = up.restored(np.array(boxes).T)
    x, beyond, layer = np.array(places), np.concatenate(outside), sketch.looks.layer
    half = 0.45 * width * min(len(series.scales[0].axis.categories) / 3 + 0.2, 1)
    whiskers = layer(
        "line",
        broken(np.tile(x, 2), np.tile(x, 2)),
        broken(np.append(low, upper), np.append(lower, high)),
        series.number,
    )
    outlying = series.cases.variables[0][beyond] + shift, series.cases.variables[1][beyond]
    layers = [
        whiskers._replace(dashes="solid", size=0.8),
        layer(
            "areas",
            np.column_stack([x - half, x + half]).ravel(),
            np.column_stack([lower, upper]).ravel(),
            series.number,
            series.name,
        ),
        Layer("line", broken(x - half, x + half), broken(median, median), colour="black", size=1.6),
        layer("points", *outlying, series.number)._replace(hollow=True, size=0.7),
    ]
    if "LABEL" in sketch.options:
        layers.append(layer("labels", *outlying, series.number)._replace(texts=case_names(sketch, series.rows[beyond])))
    return layers


@graph(
    "PPLOT",
    "x...",
    options=(
        *options.COMMON,
        *options.GROUPING,
        *options.OF_SERIES,
        Option("NORMAL", "Compare with the normal distribution, as is always done here."),
        *options.of_axis("X"),
        options.label_of("Y"),
        *options.limits_of("Y"),
    ),
    example="USE holzinger\nPPLOT visual",
)
def probability_plot(sketch: Sketch) -> Drawing:
    """Draw the sorted values against those expected of a normal variable. Normal data lie along the line."""
    every: list[Crossing] = [(sketch.numbers(x, "X"),) for (x,) in sketch.crossings(most_lists=1)]
    expected: Axis = plain_axis("Expected normal score", sketch.options, "Y")

    def layers(series: Series) -> list[Layer]:
        visible(sketch, series)  # For its remark on the cases beyond the limits.
        scale, described = series.scales[0], series.described(0)
        values, scores = distributions.normal_scores(described)
        ends = scores[[0, -1]]
        line = sketch.looks.layer("line", scale.restored(described.mean + described.sd * ends), ends, series.number)
        points = sketch.looks.layer("points", scale.restored(values), scores, series.number, series.name)
        return [line if series.name else line._replace(colour="black"), points]

    def draw(group: Group) -> Plot:
        panels = sketch.panels(
            sketch.series(group, every), lambda each: Drawn(shared_axis(each, 0), expected, list(map(layers, each)))
        )
        caption = "Line: the normal distribution with the same mean and standard deviation."
        return sketch.plot(f"Normal probability plot of {names_in(every, 0)}", panels, caption)

    return draw
