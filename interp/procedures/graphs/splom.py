"""SPLOM: a matrix of scatterplots."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from interp.commands.arguments import cases_in_use, variables_named
from interp.declarations.options import Option
from interp.errors import SycError
from interp.model.data import Variable, names_of
from interp.model.plots import Axis, Panel, Plot, heat_map, span_of
from interp.procedures.graphs import options
from interp.procedures.graphs.cases import CaseLayers
from interp.procedures.graphs.distributions import histogram_layers
from interp.procedures.graphs.driver import Drawing, graph
from interp.procedures.graphs.scales import Scale
from interp.procedures.graphs.series import Series
from interp.procedures.graphs.sketch import Sketch
from interp.runtime.dataset import Group
from interp.stats.association import associate

_MOST_ACROSS = 12
_MOST_CORRELATED = 300
_OF_SINGLE_CASES = ("GROUP", "ELL", "SMOOTH", "SYMBOL", "COLOR")


@graph(
    "SPLOM",
    "y... [* x...]",
    options=(
        *options.COMMON,
        options.GROUP._replace(help="A colour and a symbol for each value of this variable."),
        options.OVERLAY._replace(help="Groups share their panels, as they always do here."),
        *options.SYMBOLS,
        options.ELL,
        *options.SMOOTHING,
        Option("HALF", "Only the lower triangle."),
    ),
    overlays_groups=True,
    example="USE holzinger\nSPLOM visual cubes lozenges",
)
def splom(sketch: Sketch) -> Drawing:
    """Draw each variable against each other, with histograms on the diagonal. Of over 12, draw their correlations."""
    cases_in_use(sketch.runtime, sketch.call)
    if len(sketch.term.lists) > 2:
        raise SycError("SPLOM cannot cross so many variables.", sketch.term.span)
    down, across = (variables_named(sketch.runtime, sketch.term.lists[place]) for place in (0, -1))
    is_square = len(sketch.term.lists) == 1
    if is_square and len(down) < 2:
        raise SycError("SPLOM needs at least two variables.", hint="HISTOGRAM shows one.")
    sketch.options.allow_only_if("HALF", is_square, "one list of variables")
    if max(len(down), len(across)) > _MOST_ACROSS:
        return _correlations(sketch, down, across)
    ys, xs = [sketch.numbers(each, "Y") for each in down], [sketch.numbers(each, "X") for each in across]
    return lambda group: _scatterplots(sketch, group, ys, xs)


def _scatterplots(sketch: Sketch, group: Group, ys: Sequence[Scale], xs: Sequence[Scale]) -> Plot:
    """Each panel has the cases that have its two variables."""
    singles = {scale.name: scale for scale in [*ys, *xs]}
    alone = {each[0].scales[0].name: each for each in sketch.series(group, [(scale,) for scale in singles.values()])}
    if len(alone) < len(singles):
        return sketch.plot("", [])
    told = len(sketch.remarks)
    cells = [(row, x, y) for row, y in enumerate(ys, 1) for x in (xs[:row] if "HALF" in sketch.options else xs)]
    pairs = sketch.series(group, [(x, y) for _, x, y in cells if x.name != y.name])
    del sketch.remarks[told:]  # Each variable's gaps have been counted.
    by_names = {tuple(scale.name for scale in each[0].scales): each for each in pairs}
    layers = CaseLayers(sketch, pairs)
    bars = {name: [layer for own in histogram_layers(sketch, each) for layer in own] for name, each in alone.items()}
    axes = {name: singles[name].axis._replace(reach=span_of(bars[name], "x")) for name in singles}
    panels, shrink = [], min(0.7, 3 / len(xs))
    for row, x, y in cells:
        if x.name == y.name:
            unlabelled = [layer._replace(label="") for layer in bars[x.name]]
            panels.append(Panel(unlabelled, axes[x.name], Axis(y.axis.label, has_ticks=False), row=row))
            continue
        together: list[Series] = by_names.get((x.name, y.name), [])
        shrunk = [layer._replace(size=shrink * layer.size) for series in together for layer in layers.of(series)]
        panels.append(Panel(shrunk, axes[x.name], axes[y.name], row=row))
    return replace(sketch.plot("Scatterplot matrix", panels, layers.caption()), layout="matrix")


def _correlations(sketch: Sketch, down: Sequence[Variable], across: Sequence[Variable]) -> Drawing:
    for name in _OF_SINGLE_CASES:
        sketch.options.allow_only_if(name, False, f"scatterplots, which are drawn for up to {_MOST_ACROSS} variables")
    variables = list({variable.name: variable for variable in [*down, *across]}.values())
    if len(variables) > _MOST_CORRELATED:
        raise SycError(f"SPLOM takes at most {_MOST_CORRELATED} variables, not {len(variables):,}.")
    names = names_of(variables)
    rows, columns = ([names.require(each.name, "variable") for each in side] for side in (down, across))
    sketch.remarks.append(
        f"Scatterplots of over {_MOST_ACROSS} variables would be too small to read, so their correlations are drawn."
    )

    def draw(group: Group) -> Plot:
        cells = associate("PEARSON", group.cases(variables), names, True).matrix[np.ix_(rows, columns)]
        if "HALF" in sketch.options:
            cells = np.where(np.tri(len(rows), dtype=bool), cells, np.nan)
        panel = Panel(heat_map(cells), Axis(categories=names_of(across)), Axis(categories=names_of(down)))
        caption = "Pearson correlations, each of the cases that have both variables."
        return replace(sketch.plot("Correlations", [panel], caption), layout="rows")

    return draw
