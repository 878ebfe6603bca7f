"""Writes labels once the layout is settled, since only then is it known how much room there is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from interp.model.plots import Panel
from interp.render.labelling import Room, labels_in, obstacles_in
from interp.render.pictures.marks import ink_of
from interp.render.scales import short

_GAPS = np.array([3.5, 9, 16, 25, 36, 50])
"""In points. A label beyond the first has a line to its anchor."""
_PADDING = 1.5


def write_labels(figure: Figure, panels: Sequence[tuple[Axes, Panel]]) -> int:
    """Gives the number that found no room."""
    labelled = [(axes, panel) for axes, panel in panels if panel.has("labels", "tags")]
    if not labelled:
        return 0
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")
    return sum(_write(axes, panel, figure.dpi / 72) for axes, panel in labelled)


def _write(axes: Axes, panel: Panel, point: float) -> int:
    axes.apply_aspect()
    corner, to_pixels, to_data = axes.bbox.min, axes.transData.transform, axes.transData.inverted().transform
    whole = np.array(axes.bbox.size)
    room, unplaced = Room(whole, to_pixels(obstacles_in(panel.layers)) - corner, _PADDING * point), 0
    origin = to_pixels((0, 0)) - corner if panel.keeps_angles else whole / 2
    for layer, place, words in labels_in(panel.layers):
        anchor = to_pixels(place) - corner
        if not room.holds(anchor):
            continue
        text = axes.text(0, 0, short(words, 32), ha="center", va="center", color=ink_of(layer), zorder=4)
        text.set(fontsize=7.5 * layer.size, in_layout=False)
        size = np.array(text.get_window_extent().size) + _PADDING * point
        if layer.mark == "tags":
            centre = room.take(anchor[None], size)
        else:
            centre = room.beside(anchor, size, _GAPS * point, origin)
        if centre is None:
            text.remove()
            if layer.mark == "labels":
                unplaced += 1
            continue
        text.set_position(tuple(to_data(centre + corner)))
        text.set_bbox({"facecolor": "white", "alpha": 1 if layer.mark == "tags" else 0.6, "linewidth": 0, "pad": 0.4})
        nearest = np.clip(anchor, centre - size / 2, centre + size / 2)
        if np.hypot(*(nearest - anchor)) > 1.6 * _GAPS[0] * point:
            axes.add_line(Line2D(*to_data(np.array([anchor, nearest]) + corner).T, color="#8c959f", linewidth=0.4))
    return unplaced
