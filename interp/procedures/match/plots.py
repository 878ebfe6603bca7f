"""MATCH's pictures, as layers of marks."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from interp.model.matrix import Floats, Matrix
from interp.model.plots import Axis, Layer, Panel, Plot, arc, bar_axis, broken, heat_map

Pairs = tuple[list[int], list[int]]
"""The places of the paired factors in the first solution, and in the second."""

_MOST_PANELS = 8
_BAR_THICKNESS = 0.38


def pair_title(first: int, second: int, congruence: float) -> str:
    return f"{first + 1} with {second + 1}\n{abs(congruence):.3f}" + (", reversed" if congruence < 0 else "")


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
        title = pair_title(rows[pair], columns[pair], paired[pair])
        layers = [
            _bars(first.column(pair), -_BAR_THICKNESS / 2, names[0], 0),
            _bars(second[:, pair], _BAR_THICKNESS / 2, names[1], 1),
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
            ends = broken(limits[0][:, factor], limits[1][:, factor])
            layers.append(Layer("line", ends, np.repeat(places, 3), "95% interval"))
        if not np.isnan(expected).all():
            layers.append(Layer("points", expected[:, factor], places, "Expected if identical", "orange", hollow=True))
        layers.append(Layer("points", observed.column(factor), places, "Observed"))
        panels.append(Panel(layers, scale, Axis(categories=observed.row_labels), name, row=factor // _MOST_PANELS + 1))
    return Plot("matching", "Congruence with the consensus of the others", panels)


def angles_plot(base: str, others: Sequence[str], titles: Sequence[str], congruences: Floats) -> Plot:
    """A panel for each factor, or the least congruent of many. `congruences` has a row for each other solution."""
    angles = np.degrees(np.arccos(np.minimum(np.abs(congruences), 1)))
    shown = np.sort(np.argsort(-np.fmax.reduce(angles), kind="stable")[:_MOST_PANELS])
    bare = Axis(limits=(-0.05, 1.45), has_ticks=False)
    widest = np.nanmax(angles, initial=30)
    up = Axis(limits=(-0.18, math.sin(math.radians(widest)) + 0.15), has_ticks=False)
    panels = [
        Panel(_fan(base, others, angles[:, factor]), bare, up, titles[factor], keeps_angles=True) for factor in shown
    ]
    caption = "The cosine of the angle between two factors is their congruence."
    if len(shown) < len(titles):
        caption += f" These are the {len(shown)} least congruent."
    return Plot("angles", "Factors as arrows", panels, caption=caption, layout="flow")


def _fan(base: str, others: Sequence[str], angles: Floats) -> list[Layer]:
    x, y = np.cos(np.radians(angles)), np.sin(np.radians(angles))
    widest = float(np.nanmax(angles, initial=0))
    if len(others) == 1:
        return [
            arc(0.6, widest),
            Layer("arrows", [1], [0], base, size=1.5),
            Layer("arrows", x, y, others[0], series=1, size=1.5),
            Layer(
                "labels",
                [math.cos(math.radians(widest / 2))],
                y / 2,
                colour="black",
                texts=[f"{widest:.1f}°"],
                size=1.3,
            ),
        ]
    texts = [f"{name}: {angle:.0f}°" for name, angle in zip(others, angles, strict=True)]
    first = np.argsort(-angles)
    return [
        Layer("arrows", [1], [0], base, colour="black", size=1.5),
        Layer("arrows", x, y),
        Layer("labels", x[first], y[first], texts=[texts[place] for place in first]),
    ]


def _bars(loadings: Floats, offset: float, name: str, series: int) -> Layer:
    positions = np.arange(1, len(loadings) + 1) + offset
    return Layer("bars", loadings, positions, name, series=series, horizontal=True, thickness=_BAR_THICKNESS)


def _congruence_panel(names: tuple[str, str], congruences: Matrix, pairs: Pairs) -> Panel:
    rows, columns = pairs
    return Panel(
        [*heat_map(congruences.values), Layer("boxes", np.add(columns, 1.0), np.add(rows, 1.0), colour="orange")],
        x=Axis(names[1], categories=congruences.column_labels),
        y=Axis(names[0], categories=congruences.row_labels),
        title="Congruence, with the chosen pairs boxed",
    )
