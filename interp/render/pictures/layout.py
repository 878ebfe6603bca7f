"""Lays out a picture: its size, where its panels go, and its title, legend and caption."""

from __future__ import annotations

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from interp.model.plots import Panel, Plot, Size
from interp.render.pictures.panels import LONGEST_Y_NAME, MOST_Y_NAMES, Legend, Place, draw_panel, wrapped
from interp.render.scales import shape_of, short, stretched

Drawn = list[tuple[Axes, Panel]]

_USUAL_Y_NAME, _INCHES_A_CHARACTER = 26, 0.07
_MOST_LEVEL_NAMES, _MOST_LEVEL_CHARACTERS = 14, 90
_LONGEST_IN_A_LEGEND = 40


def laid_out(plot: Plot, size: Size) -> tuple[Figure, Drawn]:
    margin = 0.02 if plot.layout == "matrix" else 0.08
    figure = Figure(layout=ConstrainedLayoutEngine(w_pad=margin, h_pad=margin, compress=plot.layout == "flow"))
    FigureCanvasAgg(figure)
    drawn = _in_rows(figure, plot, size) if plot.layout == "rows" else _in_a_grid(figure, plot, size)
    width = figure.get_figwidth()
    figure.suptitle(wrapped(plot.heading, 0.75 * width), fontweight="bold")
    if plot.caption:
        figure.supxlabel(wrapped(plot.caption, 1.15 * width, lines=5), fontsize=8, color="#424a53")
    return figure, [(axes, stretched(panel)) for axes, panel in drawn]


def _resize(figure: Figure, size: Size, width: float, height: float) -> tuple[float, float]:
    """Gives how much wider and higher than its natural size it is. With one measure given, it keeps its shape."""
    wider = higher = 1.0
    if size.width and size.height:
        wider, higher = size.width / width, size.height / height
    elif size.width:
        wider = higher = size.width / width
    elif size.height:
        wider = higher = size.height / height
    figure.set_size_inches(width * wider, height * higher)
    return wider, higher


def _inches_for_names(panels: Sequence[Panel], usual: int = 0) -> float:
    longest = max((len(name) for panel in panels for name in panel.y.categories), default=0)
    return _INCHES_A_CHARACTER * max(min(longest, LONGEST_Y_NAME) - usual, 0)


def _in_a_grid(figure: Figure, plot: Plot, size: Size) -> Drawn:
    is_matrix = plot.layout == "matrix"
    rows = plot.rows if is_matrix else _flowed(plot)
    columns = max(map(len, rows))
    width, height = _inches_of_a_cell(rows[0][0], columns, is_matrix)
    labels = {layer.label for panel in plot.panels for layer in panel.layers} - {""}
    longest = min(max(map(len, [*labels, plot.legend_title])), _LONGEST_IN_A_LEGEND)
    legend_columns = math.ceil(len(labels) * 0.2 / (len(rows) * height))
    beside = _inches_for_names(rows[0]) + legend_columns * (0.6 + _INCHES_A_CHARACTER * longest)
    wider, higher = _resize(figure, size, columns * width + beside + 0.3, len(rows) * height + 0.7)
    grid, legend, drawn = figure.add_gridspec(len(rows), columns), Legend(), []
    for down, row in enumerate(rows):
        for across, panel in enumerate(row):
            below = rows[down + 1][across : across + 1] if down + 1 < len(rows) else []
            names_x = not below or panel.keeps_angles or (not is_matrix and below[0].x != panel.x)
            names_y = across == 0 or panel.keeps_angles or (not is_matrix and row[across - 1].y != panel.y)
            axes = figure.add_subplot(grid[down, across])
            draw_panel(
                Place(axes, 0.85 * width * wider, 0.9 * height * higher, names_x, names_y, not is_matrix), panel, legend
            )
            if is_matrix:
                axes.spines[:].set(visible=True, color="#8c959f")
            drawn.append((axes, panel))
    _put_legend(figure, legend, plot.legend_title, "outside right center", legend_columns)
    return drawn


def _flowed(plot: Plot) -> list[list[Panel]]:
    """Rows for like panels: near a square, or as their own rows have them if those are short."""
    panels = [panel.turned() if plot.may_turn and _is_crowded(panel) else panel for panel in plot.panels]
    columns = len(panels) if len(panels) <= 3 else math.ceil(math.sqrt(len(panels)))
    if 1 < len(plot.rows[0]) <= min(6, len(panels) - 1):
        columns = len(plot.rows[0])
    return [panels[start : start + columns] for start in range(0, len(panels), columns)]


def _is_crowded(panel: Panel) -> bool:
    names = panel.x.categories
    return len(names) > _MOST_LEVEL_NAMES or sum(map(len, names)) > _MOST_LEVEL_CHARACTERS


def _inches_of_a_cell(panel: Panel, columns: int, is_matrix: bool) -> tuple[float, float]:
    if is_matrix:
        side = min(max(7.5 / columns, 0.9), 1.9)
        return side, side
    width = {1: 5.4, 2: 3.7, 3: 3.0}.get(columns, max(9.5 / columns, 1.7))
    if panel.y.categories:
        return 0.85 * width, 0.7 + 0.16 * min(max(len(panel.y.categories), 8), MOST_Y_NAMES)
    labels = sum(len(layer.texts) for layer in panel.layers if layer.mark == "labels")
    if labels > 30:
        width = max(width * 1.25, 4.6)
    if panel.keeps_angles:
        return width, width / max(shape_of(panel), 0.8) + 0.3 * panel.title.count("\n")
    return width, width * (0.68 if columns == 1 else 0.85)


def _in_rows(figure: Figure, plot: Plot, size: Size) -> Drawn:
    rows = plot.rows
    width = max(map(_inches_wide, rows))
    if len(rows) > 1:
        width = max(width, 8.5)
    for_names = _inches_for_names(list(plot.panels))
    width += _inches_for_names(list(plot.panels), _USUAL_Y_NAME)
    heights = [_inches_high(row) for row in rows]
    wider, higher = _resize(figure, size, width, sum(heights))
    strips: Sequence[Figure | SubFigure] = [figure]
    if len(rows) > 1:
        strips = list(figure.subfigures(len(rows), 1, height_ratios=heights, squeeze=False)[:, 0])
    drawn = []
    for strip, row, height in zip(strips, rows, heights, strict=True):
        if len(rows) > 1 and len(row) == 1 and row[0].x.categories:
            places = [_narrowed(strip, len(row[0].x.categories))]
        else:
            places = list(strip.subplots(1, len(row), squeeze=False)[0])
        legend, each = Legend(), (width * wider - for_names - 0.8) / len(row)
        for number, (axes, panel) in enumerate(zip(places, row, strict=True)):
            names_y = number == 0 or panel.y != row[number - 1].y
            draw_panel(Place(axes, each, height * higher - 0.8, names_y=names_y), panel, legend)
            drawn.append((axes, panel))
        if len(row) == 1 and not row[0].y.categories:
            _put_legend(places[0], legend, plot.legend_title, "best", 1)
        else:
            _put_legend(strip, legend, plot.legend_title, "outside lower center", min(len(legend), 4))
    return drawn


def _inches_wide(row: Sequence[Panel]) -> float:
    if not any(panel.y.categories for panel in row):
        return min(3 + 3 * len(row), 9)
    columns = sum(0.4 * len(panel.x.categories) + 0.6 if panel.x.categories else 1 for panel in row)
    return min(2.6 + 1.4 * columns, max(9, 2.5 + 0.15 * min(len(row[0].x.categories), MOST_Y_NAMES)))


def _inches_high(row: Sequence[Panel]) -> float:
    categories = max(len(panel.y.categories) for panel in row)
    if categories == 0:
        return 3.4
    if any(panel.has("boxes") for panel in row):
        return min(1.5 + 0.3 * categories, 7)
    height = 1.3 + 0.17 * min(max(categories, 5), MOST_Y_NAMES)
    if any(layer.label for panel in row for layer in panel.layers):
        height += 0.4  # For the legend.
    return height


def _narrowed(strip: Figure | SubFigure, columns: int) -> Axes:
    """Axes with room on each side, so that a few columns are not stretched to the width of the other rows."""
    margin = max((8 - columns) / 9, 0.001)
    return strip.add_subplot(strip.add_gridspec(1, 3, width_ratios=[margin / 2, 1, margin])[1])


def _put_legend(holder: Figure | SubFigure | Axes, legend: Legend, title: str, where: str, columns: int) -> None:
    if legend:
        labels = [short(label, _LONGEST_IN_A_LEGEND) for label in legend]
        artists = [tuple(each) for each in legend.values()]
        title = short(title, _LONGEST_IN_A_LEGEND)
        holder.legend(artists, labels, loc=where, ncols=columns, frameon=False, title=title)  # type: ignore[call-overload]
