"""How matplotlib draws each mark. A function returns the artist that stands for its layer in a legend."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch, Rectangle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from interp.model.matrix import Floats
from interp.model.plots import SYMBOLS, Colour, Dashes, Layer, Mark

# The first six are Okabe and Ito's, which the colour-blind can tell apart. The first two differ most in grey.
_COLOURS: dict[Colour, str] = {
    "blue": "#0072b2",
    "orange": "#e69f00",
    "green": "#009e73",
    "magenta": "#cc79a7",
    "cyan": "#56b4e9",
    "black": "black",
    "red": "#d62b00",
    "violet": "#6a3d9a",
    "brown": "#8c510a",
    "grey": "#8c959f",
    "yellow": "#d8c800",
    "white": "white",
}
_SERIES_COLOURS = list(_COLOURS.values())[:9]
_MARKERS = dict(zip(SYMBOLS, "oxP^v<>sDp*", strict=True))
_SERIES_MARKERS = "o^sDvPX*<>p"
_SERIES_DASHES: tuple[Dashes, ...] = ("solid", "dashed", "dashdot", "dotted")
_SERIES_HATCHES = ("", "", "////", "....", "\\\\\\\\", "xxxx", "----")
_MOST_AS_VECTORS = 5000


def colour_of(layer: Layer) -> str:
    return _COLOURS[layer.colour] if layer.colour else _SERIES_COLOURS[layer.series % len(_SERIES_COLOURS)]


def ink_of(layer: Layer) -> tuple[float, ...]:
    """Darker than its colour, so that small text can be read."""
    return tuple(0.7 * part for part in to_rgb(colour_of(layer)))


def _dashes(layer: Layer) -> Dashes:
    return layer.dashes or _SERIES_DASHES[layer.series % len(_SERIES_DASHES)]


def _marker(layer: Layer) -> str | Path:
    if not layer.symbol:
        return _SERIES_MARKERS[layer.series % len(_SERIES_MARKERS)]
    if layer.symbol in _MARKERS:
        return _MARKERS[layer.symbol]
    if layer.symbol in ".-":
        return layer.symbol.replace("-", "_")
    outline = TextPath((0, 0), layer.symbol.replace("$", r"\$"))
    if len(outline.vertices) == 0:
        return "o"
    box = outline.get_extents()
    return outline.transformed(Affine2D().translate(-(box.x0 + box.x1) / 2, -(box.y0 + box.y1) / 2))


def _points(axes: Axes, layer: Layer) -> Artist:
    """Many points are smaller, and let those below show through."""
    colour, marker, count = colour_of(layer), _marker(layer), len(layer.x)
    crowding = float(np.interp(np.log10(max(count, 1)), [1.7, 4], [0, 1]))
    width = (5.2 - 3.2 * crowding) * (1.25 if isinstance(marker, Path) else layer.size**0.5)
    is_stroke = marker in ("x", "_")
    edge = 1 if is_stroke or layer.hollow else 0
    face = colour
    if layer.hollow:
        face = "none" if crowding or len(layer.values) else "white"
    alpha = 1 - 0.6 * crowding
    if len(layer.values):
        x, y, values = np.unique([layer.x, layer.y, layer.values], axis=1)
        areas = 200 * layer.size**2 * values / values.max()
        axes.scatter(x, y, areas.clip(2), face, marker=marker, edgecolors=colour, linewidths=edge, alpha=0.7)
    else:
        (points,) = axes.plot(layer.x, layer.y, linestyle="", marker=marker, color=colour, markersize=width)
        points.set(markerfacecolor=face, markeredgewidth=edge, alpha=alpha, rasterized=count > _MOST_AS_VECTORS)
    return Line2D([], [], linestyle="", marker=marker, color=colour, markerfacecolor=face, markeredgewidth=edge)


def _cloud(axes: Axes, layer: Layer) -> Artist:
    """From a tint of its colour to a dark shade, by the logarithm of the count. Like counts look alike."""
    logs = np.log(np.asarray(layer.values, dtype=float))
    depths = 1 + (logs - logs.max()) / max(np.ptp(logs), np.log(20)) if len(logs) else logs
    shades = [
        np.interp(depths, [0, 0.75, 1], [0.6 + 0.4 * part, part, 0.7 * part]) for part in to_rgb(colour_of(layer))
    ]
    area = np.interp(len(logs), [50, 500], [30, 7]) * layer.size
    marker = _marker(layer)
    axes.scatter(layer.x, layer.y, area, np.column_stack(shades), marker=marker, linewidths=0, rasterized=True)
    return Line2D([], [], linestyle="", marker=marker, color=colour_of(layer))


def _line(axes: Axes, layer: Layer) -> Artist:
    (line,) = axes.plot(layer.x, layer.y, color=colour_of(layer), linestyle=_dashes(layer), linewidth=1.2 * layer.size)
    line.set_solid_capstyle("butt")
    return line


def _arrows(axes: Axes, layer: Layer) -> Artist:
    colour, width = colour_of(layer), 1.1 * layer.size
    for tip in zip(*layer.known_pairs(), strict=True):
        arrow = FancyArrowPatch((0, 0), tip, arrowstyle="-|>", mutation_scale=9, shrinkA=0, shrinkB=0, color=colour)
        arrow.set(linewidth=width, in_layout=False)
        axes.add_artist(arrow)
    return Line2D([], [], color=colour, linewidth=width)


def _rule(axes: Axes, layer: Layer) -> Artist:
    colour, dashes = colour_of(layer), layer.dashes or "solid"
    width = 0.6 if dashes == "solid" else 1.5
    for x in layer.x:
        axes.axvline(x, color=colour, linestyle=dashes, linewidth=width)
    for y in layer.y:
        axes.axhline(y, color=colour, linestyle=dashes, linewidth=width)
    return Line2D([], [], color=colour, linestyle=dashes, linewidth=width)


def _rectangles(left: Floats, right: Floats, bottom: Floats, top: Floats) -> Floats:
    return np.dstack([np.column_stack([left, left, right, right]), np.column_stack([bottom, top, top, bottom])])


def _hatch(layer: Layer) -> str:
    return _SERIES_HATCHES[layer.series % len(_SERIES_HATCHES)]


def _areas(axes: Axes, layer: Layer) -> Artist:
    x, y = (np.asarray(numbers, dtype=float)[: len(numbers) // 2 * 2] for numbers in (layer.x, layer.y))
    colour = colour_of(layer)
    tint = tuple(0.55 + 0.45 * part for part in to_rgb(colour))
    look = {"facecolor": tint, "edgecolor": colour, "hatch": _hatch(layer), "linewidth": 0.9}
    axes.add_collection(PolyCollection(_rectangles(x[::2], x[1::2], y[::2], y[1::2]), **look))  # type: ignore[arg-type]
    return Patch(**look)  # type: ignore[arg-type]


def _bars(axes: Axes, layer: Layer) -> Artist:
    """All the bars as one collection, which draws far faster than a patch for each."""
    middles, lengths = np.asarray([layer.y, layer.x] if layer.horizontal else [layer.x, layer.y], dtype=float)
    half = layer.thickness / 2
    corners = _rectangles(middles - half, middles + half, np.zeros(len(middles)), lengths)
    if layer.horizontal:
        corners = corners[..., ::-1]
    colour = colour_of(layer)
    negative_colour = _COLOURS[layer.negative_colour] if layer.negative_colour else colour
    look = {"edgecolor": "white", "hatch": _hatch(layer), "linewidth": 0.4 if len(middles) <= 100 else 0}
    for chosen, fill in ((lengths >= 0, colour), (lengths < 0, negative_colour)):
        axes.add_collection(PolyCollection(corners[chosen], facecolor=fill, **look))  # type: ignore[arg-type]
    return Patch(facecolor=colour, **look)  # type: ignore[arg-type]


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
    is_tall = len(cells) > 30
    axes.figure.colorbar(image, ax=axes, shrink=0.4 if is_tall else 0.8, aspect=30)
    axes.spines[:].set_visible(False)


def _text(axes: Axes, layer: Layer) -> None:
    for x, y, text in zip(layer.x, layer.y, layer.texts, strict=True):
        if np.isfinite(x) and np.isfinite(y):
            axes.text(x, y, text, ha="center", va="center", color=colour_of(layer), fontsize=8, in_layout=False)


def _boxes(axes: Axes, layer: Layer) -> Artist:
    colour = colour_of(layer)
    for x, y in zip(*layer.known_pairs(), strict=True):
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, edgecolor=colour, linewidth=2, clip_on=False))
    return Patch(fill=False, edgecolor=colour, linewidth=2)


def _once_laid_out(axes: Axes, layer: Layer) -> None:
    """labels.py writes these."""


MARKS: dict[Mark, Callable[[Axes, Layer], Artist | None]] = {
    "points": _points,
    "cloud": _cloud,
    "line": _line,
    "areas": _areas,
    "bars": _bars,
    "arrows": _arrows,
    "rule": _rule,
    "tiles": _tiles,
    "boxes": _boxes,
    "text": _text,
    "labels": _once_laid_out,
    "tags": _once_laid_out,
}
