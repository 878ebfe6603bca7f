"""How matplotlib draws each mark. A function returns the artist that stands for its layer in a legend."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

import interp.render.matplotlib_loader  # noqa: F401

# isort: split
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from interp.model.matrix import Floats
from interp.model.plots import Colour, Layer, Mark

_COLOURS: dict[Colour, str] = {
    "blue": "#2a6fb0",
    "orange": "#e08a1e",
    "grey": "#8c959f",
    "black": "black",
    "white": "white",
}


def _known_pairs(layer: Layer) -> tuple[Floats, Floats]:
    x, y = np.asarray(layer.x, dtype=float), np.asarray(layer.y, dtype=float)
    known = np.isfinite(x) & np.isfinite(y)
    return x[known], y[known]


def _points(axes: Axes, layer: Layer) -> Artist:
    (points,) = axes.plot(layer.x, layer.y, "o", color=_COLOURS[layer.colour], markersize=5.5)
    if layer.hollow:
        points.set(markerfacecolor="white", markersize=4.5)
    return points


def _line(axes: Axes, layer: Layer) -> Artist:
    (line,) = axes.plot(layer.x, layer.y, color=_COLOURS[layer.colour], linestyle=layer.dashes, linewidth=1.2)
    return line


def _rule(axes: Axes, layer: Layer) -> Artist:
    colour = _COLOURS[layer.colour]
    width = 0.6 if layer.dashes == "solid" else 1.5
    for x in layer.x:
        axes.axvline(x, color=colour, linestyle=layer.dashes, linewidth=width)
    for y in layer.y:
        axes.axhline(y, color=colour, linestyle=layer.dashes, linewidth=width)
    return Line2D([], [], color=colour, linestyle=layer.dashes, linewidth=width)


def _bars(axes: Axes, layer: Layer) -> Artist:
    """All the bars as one collection, which draws far faster than a patch for each."""
    middles, lengths = _known_pairs(layer)
    if layer.horizontal:
        middles, lengths = lengths, middles
    near, far, zeros = middles - layer.thickness / 2, middles + layer.thickness / 2, np.zeros(len(middles))
    across = np.column_stack([near, near, far, far])
    along = np.column_stack([zeros, lengths, lengths, zeros])
    corners = np.dstack([along, across] if layer.horizontal else [across, along])
    colour = _COLOURS[layer.colour]
    negative_colour = _COLOURS[layer.negative_colour or layer.colour]
    for chosen, fill in ((lengths >= 0, colour), (lengths < 0, negative_colour)):
        bars = PolyCollection(corners[chosen], facecolors=fill, linewidths=0)  # type: ignore[arg-type]
        base = bars.sticky_edges.x if layer.horizontal else bars.sticky_edges.y
        base.append(0)  # No margin between the bars and their axis.
        axes.add_collection(bars)
    axes.autoscale_view()
    return Patch(color=colour, linewidth=0)


def _tiles(axes: Axes, layer: Layer) -> None:
    columns, rows = np.asarray(layer.x, dtype=int), np.asarray(layer.y, dtype=int)
    if len(columns) == 0:
        return
    left, right, first, last = columns.min(), columns.max(), rows.min(), rows.max()
    cells = np.full((last - first + 1, right - left + 1), np.nan)
    cells[rows - first, columns - left] = layer.values
    reach = np.abs(cells[np.isfinite(cells)]).max(initial=1)
    image = axes.imshow(
        cells,
        cmap="RdBu",
        vmin=-reach,
        vmax=reach,
        aspect="auto",
        interpolation="nearest",
        origin="lower",
        extent=(left - 0.5, right + 0.5, first - 0.5, last + 0.5),
    )
    axes.figure.colorbar(image, ax=axes, shrink=0.8, aspect=30)
    axes.spines[:].set_visible(False)


def _text(axes: Axes, layer: Layer) -> None:
    for x, y, text in zip(layer.x, layer.y, layer.texts, strict=True):
        if np.isfinite(x) and np.isfinite(y):
            axes.text(x, y, text, ha="center", va="center", color=_COLOURS[layer.colour], in_layout=False)
    axes.update_datalim(np.column_stack(_known_pairs(layer)))
    axes.autoscale_view()


def _boxes(axes: Axes, layer: Layer) -> Artist:
    colour = _COLOURS[layer.colour]
    for x, y in zip(*_known_pairs(layer), strict=True):
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, edgecolor=colour, linewidth=2, clip_on=False))
    axes.autoscale_view()
    return Patch(fill=False, edgecolor=colour, linewidth=2)


MARKS: dict[Mark, Callable[[Axes, Layer], Artist | None]] = {
    "points": _points,
    "line": _line,
    "bars": _bars,
    "rule": _rule,
    "tiles": _tiles,
    "text": _text,
    "boxes": _boxes,
}
