"""Draws one panel: its layers, and its two axes."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.ticker import MaxNLocator, NullLocator

from interp.errors import printable
from interp.model.plots import Axis, Panel
from interp.render.pictures.marks import MARKS
from interp.render.scales import Limits, category_ticks, limits_of, short, stretched, ticks_of

Legend = dict[str, list[Artist]]

MOST_Y_NAMES, LONGEST_Y_NAME = 80, 72
_ROUND_STEPS = [1, 2, 5, 10]
_CHARACTERS_AN_INCH = 13
_LINES_AN_INCH = 7.5


class Place(NamedTuple):
    """Where a panel goes."""

    axes: Axes
    width: float
    """About so many inches."""
    height: float
    names_x: bool = True
    """False where the panel below it has the same axis, or the one to its left."""
    names_y: bool = True
    numbers_inside: bool = True
    """Whether an axis that is not named still has its numbers."""


def draw_panel(place: Place, panel: Panel, legend: Legend) -> None:
    axes = place.axes
    axes.set_autoscale_on(False)
    axes.set(xscale=_scale(panel.x), yscale=_scale(panel.y))
    _draw_layers(axes, stretched(panel), legend)
    axes.set_title("\n".join(wrapped(line, place.width) for line in panel.title.split("\n")), fontsize=9)
    _draw_x_axis(place, panel.x, limits_of(panel, "x"))
    _draw_y_axis(place, panel.y, limits_of(panel, "y"))
    if panel.y.categories and len(panel.y.categories) <= MOST_Y_NAMES and not panel.has("tiles"):
        # Faint lines lead the eye from each name to its marks.
        axes.hlines(range(1, len(panel.y.categories) + 1), *axes.get_xlim(), color="#eaeef2", linewidth=0.6, zorder=0)
    if panel.keeps_angles:
        axes.set_aspect("equal")
    if not (panel.x.has_ticks or panel.y.has_ticks):
        axes.spines[:].set_visible(False)
    if stretch := next((layer.stretch for layer in panel.layers if layer.stretch != 1), None):
        both_ways = (lambda number: number / stretch, lambda number: number * stretch)
        for second in (axes.secondary_xaxis("top", both_ways), axes.secondary_yaxis("right", both_ways)):
            second.tick_params(labelsize=8)
            second.locator_params(steps=_ROUND_STEPS, nbins=6)


def wrapped(label: str, inches: float, lines: int = 2) -> str:
    """In a few lines of about that length."""
    width = max(int(inches * _CHARACTERS_AN_INCH), 8)
    parts = textwrap.wrap(printable(label), width, break_on_hyphens=False)
    if len(parts) > lines:
        parts[lines - 1 :] = [short(" ".join(parts[lines - 1 :]), width)]
    return "\n".join(parts)


def _scale(axis: Axis) -> str:
    return "log" if axis.scale == "log" else "linear"


def _draw_layers(axes: Axes, panel: Panel, legend: Legend) -> None:
    """Layers of one label share their entry in the legend, as a symbol on a line."""
    own: Legend = {}
    for number, layer in enumerate(panel.layers, 1):
        before = set(axes.get_children())
        artist = MARKS[layer.mark](axes, layer)
        for drawn in set(axes.get_children()) - before:
            drawn.set_zorder(1 + number / len(panel.layers))  # matplotlib would stack them by type.
        if layer.label and artist is not None:
            own.setdefault(layer.label, []).append(artist)
    legend.update({label: artists for label, artists in own.items() if label not in legend})


def _draw_x_axis(place: Place, axis: Axis, limits: Limits) -> None:
    axes = place.axes
    axes.set_xlim(limits)
    if place.names_x:
        axes.set_xlabel(wrapped(axis.label, place.width))
    if not axis.categories:
        _put_ticks(axes.xaxis, axis, limits, int(1.7 * place.width), place.names_x or place.numbers_inside)
        return
    positions, names = category_ticks(axis.categories, int(place.width * _LINES_AN_INCH), longest=28)
    each = place.width / len(names)
    words = [word for name in names for word in name.split()]
    is_crowded = max(map(len, words), default=0) + 1 > each * _CHARACTERS_AN_INCH
    if not is_crowded:
        names = [wrapped(name, each - 0.1, lines=3) for name in names]
    axes.set_xticks(positions, names, rotation=90 if is_crowded else 0)
    axes.tick_params(axis="x", length=0)


def _draw_y_axis(place: Place, axis: Axis, limits: Limits) -> None:
    axes = place.axes
    axes.set_ylim(limits)
    if place.names_y:
        axes.set_ylabel(wrapped(axis.label, place.height))
    if not axis.categories:
        _put_ticks(axes.yaxis, axis, limits, int(2.4 * place.height), place.names_y or place.numbers_inside)
        return
    names = axis.categories if place.names_y else ()
    axes.set_yticks(*category_ticks(names, int(place.height * _LINES_AN_INCH), LONGEST_Y_NAME))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _put_ticks(ruler: Ruler, axis: Axis, limits: Limits, most: int, is_numbered: bool) -> None:
    most = min(max(most, 3), 10)
    ruler.set_minor_locator(NullLocator())
    if not (axis.has_ticks and is_numbered):
        ruler.set_major_locator(NullLocator())
    elif axis.named:
        places, names = ticks_of(axis, limits, most)
        inches = most / 1.7 / len(names) if ruler is ruler.axes.xaxis else 1.2
        ruler.set_ticks(places, [wrapped(name, inches, lines=3) for name in names], fontsize=8)
    elif axis.scale == "linear":
        is_long = ruler is ruler.axes.xaxis and max(map(len, ticks_of(axis, limits, most)[1]), default=0) > 5
        bins = max(most * 2 // 3, 2) if is_long else most
        ruler.set_major_locator(MaxNLocator(bins, steps=_ROUND_STEPS, integer=axis.whole_numbers))
    else:
        ruler.set_ticks(*ticks_of(axis, limits, most))
