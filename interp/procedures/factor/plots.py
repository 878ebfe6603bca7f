"""ESTIMATE's pictures, as layers of marks."""

from __future__ import annotations

import numpy as np

from interp.model.matrix import Floats, Matrix
from interp.model.plots import Axis, Layer, Panel, Plot, bar_axis, tiles

_EIGENVALUES_SHOWN = 60
_MOST_PANELS = 8


def scree_plot(title: str, eigenvalues: Floats, kept: int, random_eigenvalues: Floats | None = None) -> Plot:
    """The leading eigenvalues, against those of parallel analysis or else against their own mean."""
    shown = eigenvalues[: max(_EIGENVALUES_SHOWN, 2 * kept)]
    numbers = np.arange(1.0, len(shown) + 1)
    if random_eigenvalues is None:
        reference = Layer(
            "rule", y=[float(eigenvalues.mean())], label="Mean eigenvalue", colour="grey", dashes="dotted"
        )
    else:
        label = "Parallel analysis, 95th percentile"
        reference = Layer("line", numbers, random_eigenvalues[: len(shown)], label, colour="orange", dashes="dashed")
    layers = [
        Layer("line", numbers, shown),
        Layer("points", numbers[:kept], shown[:kept], "Kept"),
        Layer("points", numbers[kept:], shown[kept:], "Not kept", hollow=True),
        reference,
    ]
    panel = Panel(layers, Axis("Component", whole_numbers=True), Axis("Eigenvalue", limits=(0, None)))
    return Plot("scree", title, [panel])


def loadings_plot(title: str, loadings: Matrix) -> Plot:
    """A panel of bars for each factor, or one heat map where there are many."""
    values = loadings.values
    variables = Axis(categories=loadings.row_labels)
    if loadings.width > _MOST_PANELS:
        return Plot("loadings", title, [Panel([tiles(values)], Axis(categories=loadings.column_labels), variables)])
    scale, positions = bar_axis(values), np.arange(1.0, loadings.height + 1)
    panels = []
    for factor, column in zip(loadings.column_labels, values.T, strict=True):
        bars = Layer("bars", column, positions, horizontal=True, negative_colour="orange")
        panels.append(Panel([bars, Layer("rule", x=[0], colour="black")], scale, variables, f"Factor {factor}"))
    return Plot("loadings", title, panels)
