"""MATCH's pictures, as layers of marks."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from interp.model.matrix import Floats, Matrix
from interp.model.plots import Axis, Colour, Layer, Panel, Plot, bar_axis, tiles

Pairs = tuple[list[int], list[int]]
"""The places of the paired factors in the first solution, and in the second."""

_MOST_PANELS = 8
_MOST_FACTORS_WITH_FIGURES = 14
_DARK_FROM = 0.6
_BAR_THICKNESS = 0.38


def matching_plot(names: tuple[str, str], congruences: Matrix, pairs: Pairs, first: Matrix, second: Floats) -> Plot:
    """A heat map of congruences, above the loadings of the pairs: the least congruent ones, if there are many.

    `first` and `second` have a column for each pair, and the second's are reversed where the congruence is negative.
    """
    rows, columns = pairs
    paired = congruences.values[rows, columns]
    shown = np.sort(np.argsort(np.abs(paired))[:_MOST_PANELS])
    scale, variables = bar_axis(np.hstack([first.values, second])), Axis(categories=first.row_labels)
    panels = [_congruence_panel(names, congruences, pairs)]
    for pair in shown:
        title = f"{rows[pair] + 1} with {columns[pair] + 1}\n{abs(paired[pair]):.3f}"
        if paired[pair] < 0:
            title += ", reversed"
        layers = [
            _bars(first.column(pair), -_BAR_THICKNESS / 2, names[0], "blue"),
            _bars(second[:, pair], _BAR_THICKNESS / 2, names[1], "orange"),
            Layer("rule", x=[0], colour="black"),
        ]
        panels.append(Panel(layers, scale, variables, title, row=2))
    legend_title = "Matched loadings"
    if len(shown) < len(paired):
        legend_title += f" of the {len(shown)} least congruent pairs"
    return Plot("matching", f"{names[0]} against {names[1]}", panels, legend_title)


def groups_plot(observed: Matrix, expected: Floats, limits: tuple[Floats, Floats], margin: float) -> Plot:
    """A panel for each factor, and in it a row for each solution. What is not known is NaN, and is not drawn."""
    places = np.arange(1.0, len(observed.row_labels) + 1)
    lowest = float(np.nanmin([observed.values, expected, limits[0]], initial=margin))
    padding = 0.08 * (1 - lowest) + 0.001
    scale = Axis("Congruence", limits=(lowest - padding, 1 + padding))
    panels = []
    for factor, name in enumerate(observed.column_labels):
        layers = [Layer("rule", x=[margin], label=f"Margin, {margin:g}", colour="grey", dashes="dashed")]
        if not np.isnan(limits[0]).all():
            # A missing value between two intervals breaks the line.
            ends = np.column_stack([limits[0][:, factor], limits[1][:, factor], np.full(len(places), np.nan)])
            layers.append(Layer("line", ends.ravel(), np.repeat(places, 3), "95% interval"))
        if not np.isnan(expected).all():
            layers.append(Layer("points", expected[:, factor], places, "Expected if identical", "orange", hollow=True))
        layers.append(Layer("points", observed.column(factor), places, "Observed"))
        panels.append(Panel(layers, scale, Axis(categories=observed.row_labels), name, row=factor // _MOST_PANELS + 1))
    return Plot("matching", "Congruence with the consensus of the others", panels)


def _bars(loadings: Floats, offset: float, name: str, colour: Colour) -> Layer:
    positions = np.arange(1, len(loadings) + 1) + offset
    return Layer("bars", loadings, positions, name, colour, horizontal=True, thickness=_BAR_THICKNESS)


def _congruence_panel(names: tuple[str, str], congruences: Matrix, pairs: Pairs) -> Panel:
    cells = tiles(congruences.values)
    rows, columns = pairs
    layers = [cells, Layer("boxes", np.add(columns, 1.0), np.add(rows, 1.0), colour="orange")]
    if max(congruences.shape) <= _MOST_FACTORS_WITH_FIGURES:
        is_dark = np.abs(cells.values) > _DARK_FROM
        layers += [_figures(cells, is_dark, "white"), _figures(cells, ~is_dark, "black")]
    return Panel(
        layers,
        x=Axis(names[1], categories=congruences.column_labels),
        y=Axis(names[0], categories=congruences.row_labels),
        title="Congruence, with the chosen pairs boxed",
    )


def _figures(cells: Layer, chosen: NDArray[np.bool_], colour: Colour) -> Layer:
    """The values of some tiles, written on them."""
    x, y, values = (np.asarray(numbers)[chosen] for numbers in (cells.x, cells.y, cells.values))
    texts = ["." if math.isnan(value) else f"{value:z.2f}" for value in values]
    return Layer("text", x, y, colour=colour, texts=texts)
