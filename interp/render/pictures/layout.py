"""Lays out a plot's panels, axes and legends, by matplotlib. No window and no global figure is involved."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Sequence

import interp.render.matplotlib_loader  # noqa: F401

# isort: split
from matplotlib import rc_context, rcParamsDefault
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from interp.model.plots import Axis, Mark, Panel, Plot
from interp.render.marks import MARKS

# Every setting is given, so that none of the user's reaches our pictures. rc_context would not restore a backend.
_STYLE = {
    **{key: rcParamsDefault[key] for key in rcParamsDefault if key != "backend"},
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A $ in a name is no formula.
    "svg.hashsalt": "sycrun",
}
_MOST_Y_LABELS = 80
_LONGEST_Y_LABEL, _USUAL_Y_LABEL, _INCHES_A_CHARACTER = 72, 26, 0.07
_MOST_X_LABELS = 30
_MOST_LEVEL_CHARACTERS = 45
"""Labels along the x axis that are longer than this in all are turned upright."""
_ROUND_STEPS = [1, 2, 5, 10]

Legend = list[tuple[str, Artist]]


def draw(plot: Plot, form: str) -> bytes:
    buffer = io.BytesIO()
    with rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        _figure(plot).savefig(buffer, format=form, dpi=144)
    return buffer.getvalue()


def _figure(plot: Plot) -> Figure:
    rows = plot.rows
    width = max(map(_inches_wide, rows))
    if len(rows) > 1:
        width = max(width, 8.5)
    longest = max((len(name) for panel in plot.panels for name in panel.y.categories), default=0)
    width += _INCHES_A_CHARACTER * max(min(longest, _LONGEST_Y_LABEL) - _USUAL_Y_LABEL, 0)
    heights = [_inches_high(row) for row in rows]
    figure = Figure(figsize=(width, sum(heights)), layout="constrained")
    figure.suptitle(_short(plot.title, 90), fontweight="bold")
    if len(rows) == 1:
        _draw_row(figure, rows[0], _side_by_side(figure, rows[0]), plot.legend_title)
        return figure
    strips = figure.subfigures(len(rows), 1, height_ratios=heights, squeeze=False)[:, 0]
    for strip, row in zip(strips, rows, strict=True):
        if len(row) == 1 and row[0].x.categories:
            places = [_narrowed(strip, len(row[0].x.categories))]
        else:
            places = _side_by_side(strip, row)
        _draw_row(strip, row, places, plot.legend_title)
    return figure


def _has(panel: Panel, mark: Mark) -> bool:
    return any(layer.mark == mark for layer in panel.layers)


def _inches_wide(row: Sequence[Panel]) -> float:
    if not any(panel.y.categories for panel in row):
        return min(3 + 3 * len(row), 9)
    columns = sum(len(panel.x.categories) or 1 for panel in row)
    return min(2.6 + 1.4 * columns, 9)


def _inches_high(row: Sequence[Panel]) -> float:
    categories = max(len(panel.y.categories) for panel in row)
    if categories == 0:
        return 3.4
    if any(_has(panel, "text") or _has(panel, "boxes") for panel in row):
        return min(1.5 + 0.3 * categories, 7)
    height = 1.3 + 0.17 * min(max(categories, 5), _MOST_Y_LABELS)
    if any(layer.label for panel in row for layer in panel.layers):
        height += 0.4  # For the legend.
    return height


def _side_by_side(strip: Figure | SubFigure, row: Sequence[Panel]) -> list[Axes]:
    return list(strip.subplots(1, len(row), squeeze=False)[0])


def _narrowed(strip: SubFigure, columns: int) -> Axes:
    """Axes with room on each side, so that a few columns are not stretched to the width of the other rows."""
    margin = max((8 - columns) / 9, 0.001)
    return strip.add_subplot(strip.add_gridspec(1, 3, width_ratios=[margin / 2, 1, margin])[1])


def _draw_row(strip: Figure | SubFigure, row: Sequence[Panel], places: Sequence[Axes], legend_title: str) -> None:
    legend: Legend = []
    for number, (axes, panel) in enumerate(zip(places, row, strict=True)):
        entries = _draw_layers(axes, panel)
        known = {label for label, _ in legend}
        legend += [(label, artist) for label, artist in entries if label not in known]
        axes.set_title(panel.title, fontsize=9)
        _draw_x_axis(axes, panel.x, is_narrow=len(row) > 1 or bool(panel.y.categories))
        _draw_y_axis(axes, panel.y, repeats=number > 0 and panel.y == row[number - 1].y)
        if panel.y.categories and not _has(panel, "tiles"):
            _draw_guides(axes, len(panel.y.categories))
    if not legend:
        return
    labels, artists = [_short(label, 40) for label, _ in legend], [artist for _, artist in legend]
    if len(row) == 1 and not row[0].y.categories:
        places[0].legend(artists, labels, frameon=False, title=legend_title)
    else:
        columns = min(len(labels), 4)
        strip.legend(artists, labels, loc="outside lower center", ncols=columns, frameon=False, title=legend_title)


def _draw_layers(axes: Axes, panel: Panel) -> Legend:
    legend = []
    for number, layer in enumerate(panel.layers, 1):
        before = set(axes.get_children())
        artist = MARKS[layer.mark](axes, layer)
        for drawn in set(axes.get_children()) - before:
            drawn.set_zorder(1 + number / len(panel.layers))  # matplotlib would stack them by type.
        if layer.label and artist is not None:
            legend.append((layer.label, artist))
    return legend


def _draw_x_axis(axes: Axes, axis: Axis, is_narrow: bool) -> None:
    axes.set_xlabel(_short(axis.label, 40))
    if axis.categories:
        positions, labels = _ticks(axis.categories, _MOST_X_LABELS, longest=14)
        is_crowded = sum(map(len, labels)) > _MOST_LEVEL_CHARACTERS
        axes.set_xticks(positions, labels, rotation=90 if is_crowded else 0)
        axes.set_xlim(0.5, len(axis.categories) + 0.5)
        axes.tick_params(axis="x", length=0)
        return
    axes.set_xlim(*axis.limits)
    axes.xaxis.set_major_locator(MaxNLocator(3 if is_narrow else 10, steps=_ROUND_STEPS, integer=axis.whole_numbers))


def _draw_y_axis(axes: Axes, axis: Axis, repeats: bool) -> None:
    """An axis that repeats the one to its left goes without its label and the names of its categories."""
    if not repeats:
        axes.set_ylabel(_short(axis.label, 40))
    if axis.categories:
        named = () if repeats else axis.categories
        axes.set_yticks(*_ticks(named, _MOST_Y_LABELS, _LONGEST_Y_LABEL))
        axes.set_ylim(len(axis.categories) + 0.5, 0.5)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        return
    axes.set_ylim(*axis.limits)
    if axis.whole_numbers:
        axes.yaxis.set_major_locator(MaxNLocator(steps=_ROUND_STEPS, integer=True))


def _draw_guides(axes: Axes, categories: int) -> None:
    """Faint lines that lead the eye from each name to its marks."""
    if categories <= _MOST_Y_LABELS:
        axes.hlines(range(1, categories + 1), *axes.get_xlim(), color="#eaeef2", linewidth=0.6, zorder=0)


def _ticks(categories: Sequence[str], most: int, longest: int) -> tuple[range, list[str]]:
    """The positions and names of every category, or of every second or third where there are too many."""
    step = max(math.ceil(len(categories) / most), 1)
    return range(1, len(categories) + 1, step), [_short(name, longest) for name in categories[::step]]


def _short(label: str, most: int) -> str:
    return label if len(label) <= most else f"{label[: most - 3]}..."
