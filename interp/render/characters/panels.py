"""One panel in characters, by plotext."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import plotext

from interp.errors import text_width
from interp.model.matrix import Floats
from interp.model.plots import Axis, Panel
from interp.render.characters.marks import MARKS, Canvas
from interp.render.labelling import Room, labels_in, obstacles_in
from interp.render.scales import Limits, Ticks, category_ticks, limits_of, shape_of, short, stretched, ticks_of

_CELL_SHAPE = 2.1
"""How many times as high as wide a character is."""
_LONGEST_LABEL = 12


class Frame(NamedTuple):
    width: int
    height: int
    categories: range | None = None
    """The places, from 0, of those of the y axis that it shows: one on each line."""
    names: int = 0
    """The room for their names."""
    is_bare: bool = False
    """It has no ticks, and the label of its y axis stands at its side."""


def lines_around(panel: Panel) -> int:
    """Those of the heading, the x axis, its ticks and its label."""
    return 1 + _count_of(_heading(panel), panel.x.has_ticks, panel.x.label)


def _count_of(*parts: object) -> int:
    """How many of some optional lines are there."""
    return len([part for part in parts if part])


def _heading(panel: Panel) -> str:
    return ": ".join(filter(None, [panel.title.replace("\n", ": "), panel.y.label]))


def panel_lines(panel: Panel, frame: Frame) -> list[str]:
    panel = stretched(panel)
    heading = [] if frame.is_bare or not _heading(panel) else [_heading(panel)]
    has_x_ticks = panel.x.has_ticks and not frame.is_bare
    rows = max(frame.height - 1 - _count_of(heading, has_x_ticks, panel.x.label), 1)
    x_limits, y_limits = limits_of(panel, "x"), limits_of(panel, "y")
    if frame.categories:
        y_limits = frame.categories.stop + 0.5, frame.categories.start + 0.5
    y_ticks = _y_ticks(panel.y, y_limits, frame, rows)
    left = max(map(text_width, y_ticks[1]), default=0) + 1
    canvas = Canvas(plotext.figure, panel, x_limits, y_limits, *_inside(panel, max(frame.width - left - 1, 2), rows))
    x_ticks = _x_ticks(panel.x, x_limits, canvas.columns) if has_x_ticks else ([], [])
    drawn = _drawn(canvas, x_ticks, y_ticks, left)
    room = frame.width - 1
    above = [short(" " * (left if frame.categories else 0) + line, room) for line in heading]
    label = short(panel.x.label, room)
    indent = min(max(left + (canvas.columns - text_width(label)) // 2, 0), room - text_width(label))
    return [*above, *drawn, *([" " * indent + label] if label else [])]


def _inside(panel: Panel, columns: int, rows: int) -> tuple[int, int]:
    """As many of the columns and rows as it should use. Only with no ticks to read do angles matter more than room."""
    if panel.x.categories and panel.has("tiles"):
        widest = max(7, *map(text_width, panel.x.categories)) + 2
        return min(columns // len(panel.x.categories), widest) * len(panel.x.categories) or columns, rows
    if panel.keeps_angles and not panel.x.has_ticks:
        shape = _CELL_SHAPE * shape_of(panel)
        return min(columns, round(rows * shape)), max(min(rows, round(columns / shape)), 1)
    return columns, rows


def _y_ticks(axis: Axis, limits: Limits, frame: Frame, rows: int) -> Ticks:
    if frame.is_bare:
        middle = sum(limits) / 2 if axis.scale != "log" else (limits[0] * limits[1]) ** 0.5
        return ([middle], [_right(axis.label, frame.names)]) if frame.names else ([], [])
    if frame.categories:
        shown = frame.categories if frame.names else ()
        return [place + 1 for place in shown], [
            _right(_named(axis.categories[place], frame.names), frame.names) for place in shown
        ]
    return ticks_of(axis, limits, min(rows // 2 + 1, 6)) if axis.has_ticks else ([], [])


def _named(category: str, room: int) -> str:
    """`q1: I feel calm` is `q1` where there is no room for much of its wording."""
    return category.partition(": ")[0] if room < 16 else category


def _right(text: str, width: int) -> str:
    text = short(text, width)
    return " " * (width - text_width(text)) + text


def _x_ticks(axis: Axis, limits: Limits, columns: int) -> Ticks:
    if axis.named:
        room = max(columns // len(axis.named) - 2, 3)
        return [place for place, _ in axis.named], [short(name, room) for _, name in axis.named]
    if axis.categories:
        longest = max(map(text_width, axis.categories))
        room = max(columns // len(axis.categories) - 1, min(longest, 10))
        return category_ticks(axis.categories, columns // (room + 1), room)
    for most in range(min(max(columns // 7, 5), 9), 2, -1):
        places, texts = ticks_of(axis, limits, most)
        if len(texts) * (max(map(len, texts), default=0) + 2) <= columns:
            return places, texts
    return ticks_of(axis, limits, 2)


def _drawn(canvas: Canvas, x_ticks: Ticks, y_ticks: Ticks, left: int) -> list[str]:
    """plotext is given places counted in characters, so that scales and clipping are the same as in pictures."""
    figure, panel = canvas.figure, canvas.panel
    plotext.terminal.limit(False, False)
    figure.clear()
    figure.plot_size(left + canvas.columns, canvas.rows + 1 + _count_of(x_ticks[0]))
    figure.axes(False, side="upper", axis="x")
    figure.axes(False, side="right", axis="y")
    for letter, size, places, texts in (
        ("x", canvas.columns, canvas.across(x_ticks[0]), x_ticks[1]),
        ("y", canvas.rows, canvas.up(y_ticks[0]), y_ticks[1]),
    ):
        ruler = figure.ruler(letter)
        ruler.lim(0, size)
        ruler.alignment(lim="edge")
        ruler.ticks((places.clip(0, size - 1) // 1 + 0.5).tolist(), texts)
    for layer in panel.layers:
        if layer.mark == "tiles" or not panel.has("tiles"):  # Tiles write their own figures.
            MARKS[layer.mark](canvas, layer)
    _write_labels(canvas)
    lines: list[str] = figure.build().string(colorless=True).splitlines()
    figure.clear()
    return [line.rstrip() for line in lines]


def _write_labels(canvas: Canvas) -> None:
    """Each within a character of its anchor, since no line could lead to it."""

    def cells(places: Floats) -> Floats:
        return np.column_stack([canvas.across(places[:, 0]) // 1 + 0.5, canvas.up(places[:, 1]) // 1 + 0.5])

    room = Room(np.array([canvas.columns, canvas.rows], dtype=float), cells(obstacles_in(canvas.panel.layers)))
    for layer, place, words in labels_in(canvas.panel.layers):
        anchor, text = cells(place[None])[0], short(words, _LONGEST_LABEL)
        width = text_width(text)
        centred = 0.5 if width % 2 == 0 else 0
        beside = (width + 1) / 2
        offsets = [(beside, 0), (-beside, 0), (centred, 1), (centred, -1), (beside, 1), (-beside, -1), (beside, -1)]
        centres = anchor + np.array([(centred, 0)] if layer.mark == "tags" else offsets)
        centre = room.take(centres, np.array([width + 0.9, 0.9])) if room.holds(anchor) else None
        if centre is not None:
            canvas.write(centre[0] - width / 2 + 0.5, centre[1], text)
