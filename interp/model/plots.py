"""A plot is panels, and a panel is layers of marks with their numbers. Renderers decide how it looks."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from interp.model.matrix import Floats

Numbers = Floats | Sequence[float]
"""NaN is missing, and is not drawn."""
Mark = Literal["points", "line", "bars", "rule", "tiles", "text", "boxes"]
Colour = Literal["blue", "orange", "grey", "black", "white"]


class Axis(NamedTuple):
    label: str = ""
    limits: tuple[float | None, float | None] = (None, None)
    """An end that is None follows the numbers."""
    categories: Sequence[str] = ()
    """Names for the positions 1, 2, 3..., which run from the left or from the top. They settle the limits."""
    whole_numbers: bool = False
    """Put ticks at whole numbers only."""


class Layer(NamedTuple):
    """One mark, drawn at each pair of `x` and `y`.

    points  a dot
    line    a line through the pairs, in order
    bars    a bar from zero up to y or, if `horizontal`, from zero along to x
    rule    a line across the panel at each x and at each y; either may be empty
    tiles   a cell, at whole x and y, shaded by its one of `values`
    text    its one of `texts`, centred
    boxes   the outline of a cell
    """

    mark: Mark
    x: Numbers = ()
    y: Numbers = ()
    label: str = ""
    """Its entry in the legend, if it is to have one."""
    colour: Colour = "blue"
    hollow: bool = False
    """Of points."""
    dashes: Literal["solid", "dashed", "dotted"] = "solid"
    """Of a line or a rule."""
    horizontal: bool = False
    """Of bars."""
    thickness: float = 0.7
    """Of bars, in the units of the axis on which they stand."""
    negative_colour: Colour | None = None
    """Of bars below zero, where they differ."""
    values: Numbers = ()
    """Of tiles. The shades run from -1 to 1, or further if the values do."""
    texts: Sequence[str] = ()


class Panel(NamedTuple):
    layers: Sequence[Layer]
    """Later ones are drawn over earlier ones."""
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    row: int = 1
    """Panels with the same row stand side by side, and share a legend."""


class Plot(NamedTuple):
    """The numbers of a picture. It is drawn only when something shows it."""

    kind: str
    """The word by which GSAVE and readers of JSON pick it out. It has no effect on the drawing."""
    title: str
    panels: Sequence[Panel]
    legend_title: str = ""

    @property
    def rows(self) -> list[list[Panel]]:
        """The panels, a row at a time from the top."""
        numbers = sorted({panel.row for panel in self.panels})
        return [[panel for panel in self.panels if panel.row == number] for number in numbers]


def tiles(cells: Floats) -> Layer:
    """A heat map of a block of numbers: x is the column and y the row."""
    rows, columns = np.indices(cells.shape) + 1.0
    return Layer("tiles", columns.ravel(), rows.ravel(), values=cells.ravel())


def bar_axis(lengths: Floats) -> Axis:
    """One scale for bars in several panels. It reaches 1 if they look like correlations."""
    reach = float(np.abs(lengths).max())
    if reach == 0 or 0.3 < reach <= 1:
        reach = 1.0
    lowest = min(float(lengths.min()), 0)
    return Axis(limits=(lowest - 0.08 * reach, 1.05 * reach))
