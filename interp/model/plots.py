"""A plot is panels, and a panel is layers of marks with their numbers. Renderers decide how it looks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.model.matrix import Floats

Numbers = Floats | Sequence[float]
"""NaN is missing, and is not drawn."""
Mark = Literal["points", "cloud", "line", "areas", "bars", "arrows", "rule", "tiles", "boxes", "text", "labels", "tags"]
Colour = Literal[
    "red", "blue", "green", "yellow", "orange", "brown", "violet", "grey", "white", "black", "cyan", "magenta"
]
"""In the order of SYSTAT's numbers for them."""
SYMBOLS = ("circle", "cross", "plus", "up", "down", "left", "right", "square", "diamond", "pentagon", "star")
"""Likewise."""
Dashes = Literal["solid", "dashed", "dotted", "dashdot"]

_MOST_FIGURES_ACROSS, _MOST_FIGURES_DOWN = 14, 80
_DARK_FROM = 0.6


class Axis(NamedTuple):
    label: str = ""
    limits: tuple[float | None, float | None] = (None, None)
    """An end that is None follows the numbers."""
    categories: Sequence[str] = ()
    """Names for the positions 1, 2, 3..., which run from the left or from the top. They settle the limits."""
    whole_numbers: bool = False
    """Put ticks at whole numbers only."""
    reach: tuple[float, ...] = ()
    """Numbers that it must hold besides those of its panel. So panels share a scale."""
    scale: Literal["linear", "log", "dates"] = "linear"
    """Dates are days from the start of 1970."""
    has_ticks: bool = True
    named: Sequence[tuple[float, str]] = ()
    """The only ticks of a numeric axis, with their value labels."""


class Layer(NamedTuple):
    """One mark, drawn at each pair of `x` and `y`.

    points  a symbol, with an area in proportion to its one of `values`, if there are any
    cloud   a dot that stands for the cases near it, shaded by their number in `values`
    line    a line through the pairs, in order, which a missing one breaks
    areas   upright rectangles, each given by two opposite corners in turn
    bars    a bar from zero up to y or, if `horizontal`, from zero along to x
    arrows  an arrow from the origin
    rule    a line across the panel at each x and at each y; either may be empty
    tiles   a cell, at whole x and y, shaded by its one of `values`
    boxes   the outline of a cell
    text    its one of `texts`, centred
    labels  its one of `texts`, wherever there is room near by. The first have the first choice
    tags    its one of `texts`, centred, if there is room
    """

    mark: Mark
    x: Numbers = ()
    y: Numbers = ()
    label: str = ""
    """Its entry in the legend, if it is to have one."""
    colour: Colour | None = None
    series: int = 0
    """Picks the colour, symbol and dashes that are not given. Series differ in all three, and so in grey print too."""
    symbol: str = ""
    """Of points: one of SYMBOLS, or a character."""
    size: float = 1
    """Of points and lines, against the usual."""
    hollow: bool = False
    """Of points."""
    dashes: Dashes | None = None
    """Of a line, arrows or a rule."""
    horizontal: bool = False
    """Of bars."""
    thickness: float | Floats = 0.7
    """Of bars, in the units of the axis on which they stand."""
    negative_colour: Colour | None = None
    """Of bars below zero, where they differ."""
    values: Numbers = ()
    """Of tiles, the shades run from -1 to 1, or further if the values do."""
    texts: Sequence[str] = ()
    stretch: float = 1
    """It is drawn this many times as far from the origin, and read on a second pair of axes."""

    def known_pairs(self) -> tuple[Floats, Floats]:
        x, y = np.asarray(self.x, dtype=float), np.asarray(self.y, dtype=float)
        known = np.isfinite(x) & np.isfinite(y)
        return x[known], y[known]


class Panel(NamedTuple):
    layers: Sequence[Layer]
    """Later ones are drawn over earlier ones."""
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    row: int = 1
    """Panels with the same row stand side by side."""
    keeps_angles: bool = False
    """A unit is as long on one axis as on the other."""

    def has(self, *marks: Mark) -> bool:
        return any(layer.mark in marks for layer in self.layers)

    def turned(self) -> Panel:
        """With x and y exchanged."""
        layers = [layer._replace(x=layer.y, y=layer.x, horizontal=not layer.horizontal) for layer in self.layers]
        return self._replace(layers=layers, x=self.y, y=self.x)


class Deferred:
    """Panels that are worked out only if something looks at them. Most runs show none of an analysis's plots."""

    def __init__(self, make: Callable[[], Iterable[Panel]]) -> None:
        self._make = make

    @cached_property
    def _panels(self) -> list[Panel]:
        with np.errstate(all="ignore"):
            return list(self._make())

    def __iter__(self) -> Iterator[Panel]:
        return iter(self._panels)

    def __len__(self) -> int:
        return len(self._panels)

    def __getitem__(self, place: int) -> Panel:
        return self._panels[place]


@dataclass(frozen=True, eq=False)
class Plot:
    """The numbers of a picture. It is drawn only when something shows it."""

    kind: str
    """The word by which GSHOW, GSAVE and readers of JSON pick it out. It has no effect on the drawing."""
    title: str
    panels: Sequence[Panel] | Deferred
    legend_title: str = ""
    caption: str = ""
    """Under it: what a reader needs to know of its marks."""
    layout: Literal["rows", "flow", "matrix"] = "rows"
    """Each of the panels' rows fills the width; or like panels flow into a grid; or the rows line up, edge to edge."""
    may_turn: bool = False
    """Its categories may go down the side, where their names would be crowded along the bottom."""
    group: str = ""
    """The BY group that it is of."""
    is_asked_for: bool = False
    """By a command of its own, so that plain text shows it too."""

    @property
    def rows(self) -> list[list[Panel]]:
        """The panels, a row at a time from the top."""
        numbers = sorted({panel.row for panel in self.panels})
        return [[panel for panel in self.panels if panel.row == number] for number in numbers]

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.group})" if self.title and self.group else self.title or self.group


class Size(NamedTuple):
    """Of a picture, in inches. What is not given follows from the plot."""

    width: float | None = None
    height: float | None = None
    dpi: int = 144


class Picture(NamedTuple):
    content: bytes
    faults: tuple[str, ...]
    """What it could not show."""


def heat_map(cells: Floats) -> list[Layer]:
    """Of a block of numbers: x is the column and y the row. Figures, or else minus signs, keep its sense in grey."""
    rows, columns = np.indices(cells.shape) + 1.0
    x, y, values = columns.ravel(), rows.ravel(), cells.ravel()
    layers = [Layer("tiles", x, y, values=values)]
    shades = values / np.nanmax(np.abs(values), initial=1)
    if cells.shape[0] > _MOST_FIGURES_DOWN or cells.shape[1] > _MOST_FIGURES_ACROSS:
        is_negative = shades < -0.1
        return [*layers, Layer("points", x[is_negative], y[is_negative], colour="black", symbol="-", size=0.6)]
    is_dark = np.abs(shades) > _DARK_FROM
    inks: dict[Colour, NDArray[np.bool_]] = {"white": is_dark, "black": ~is_dark}
    for colour, chosen in inks.items():
        texts = ["." if math.isnan(value) else f"{value:z.2f}" for value in values[chosen]]
        layers.append(Layer("text", x[chosen], y[chosen], colour=colour, texts=texts))
    return layers


def arc(radius: float, degrees: float = 360) -> Layer:
    """Part of a circle about the origin, anticlockwise from the x axis."""
    angles = np.radians(np.linspace(0, degrees, 61))
    return Layer("line", radius * np.cos(angles), radius * np.sin(angles), colour="grey")


def broken(*stops: Floats) -> Floats:
    """For a line of many pieces: the first piece goes through the first number of each of the stops, and so on."""
    return np.column_stack([*stops, np.full(len(stops[0]), np.nan)]).ravel()


def bar_axis(lengths: Floats) -> Axis:
    """One scale for bars in several panels. It reaches 1 if they look like correlations."""
    reach = float(np.abs(lengths).max())
    if reach == 0 or 0.3 < reach <= 1:
        reach = 1.0
    lowest = min(float(lengths.min()), 0)
    return Axis(limits=(lowest - 0.08 * reach, 1.05 * reach))


def span_of(layers: Iterable[Layer], letter: Literal["x", "y"]) -> tuple[float, ...]:
    """The least and the greatest number that some layers reach along an axis. Empty if they have none."""
    ends: list[float] = []
    for layer in layers:
        numbers = np.asarray(layer.x if letter == "x" else layer.y, dtype=float) * layer.stretch
        if layer.mark == "arrows" or (layer.mark == "bars" and layer.horizontal == (letter == "x")):
            ends.append(0)
        elif layer.mark in ("bars", "tiles", "boxes"):
            half = layer.thickness / 2 if layer.mark == "bars" else 0.5
            numbers = np.concatenate([numbers - half, numbers + half])
        numbers = numbers[np.isfinite(numbers)]
        if len(numbers):
            ends += [float(numbers.min()), float(numbers.max())]
    return (min(ends), max(ends)) if ends else ()
