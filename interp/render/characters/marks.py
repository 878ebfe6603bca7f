"""How each mark is drawn in characters. There is no colour, so series differ by their character."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from interp.errors import printable, text_width
from interp.model.matrix import Floats
from interp.model.plots import SYMBOLS, Axis, Layer, Mark, Numbers, Panel
from interp.render.scales import Limits, positions

_DOTS = "braille"
"""plotext's marker of eight dots to a character."""
_DOTS_ACROSS, _DOTS_UP = 2, 4
_SERIES = "•x+o*#^@%&abcdefghjkmn"
_FILLS = "█▒░▓#=%:"
_BY_WEIGHT = {0: "·", 0.1: "•", 0.4: "●"}
_SHADES = " ·░▒▓█"
_SYMBOLS = dict(zip(SYMBOLS, "ox+^v<>#*@*", strict=True))
_MOST_AS_CHARACTERS = 400


class Canvas(NamedTuple):
    """The inside of a panel. Its places are counted in characters, from the bottom left corner."""

    figure: Any
    panel: Panel
    x_limits: Limits
    y_limits: Limits
    columns: int
    rows: int

    def across(self, x: Numbers) -> Floats:
        return _shares(self.panel.x, self.x_limits, x) * self.columns

    def up(self, y: Numbers) -> Floats:
        return _shares(self.panel.y, self.y_limits, y) * self.rows

    def put(self, across: Floats, up: Floats, marker: str) -> None:
        """Each dot or character once, however many places fall on it."""
        inside = (across >= 0) & (across <= self.columns) & (up >= 0) & (up <= self.rows)
        fineness = np.array([_DOTS_ACROSS, _DOTS_UP] if marker == _DOTS else [1, 1])
        last = fineness * (self.columns, self.rows) - 1
        dots = np.minimum((np.column_stack([across, up])[inside] * fineness).astype(int), last)
        if len(dots):
            x, y = ((np.unique(dots, axis=0) + 0.5) / fineness).T.tolist()
            self.figure.draw(self.figure.signal(x, y, marker=marker))

    def fill(self, across: Floats, up: Floats, marker: str) -> None:
        """The characters whose middles lie between two corners, or else the nearest."""
        if not (np.isnan(across).any() or np.isnan(up).any()):
            across, up = np.meshgrid(_middles(across, self.columns), _middles(up, self.rows))
            self.put(across.ravel(), up.ravel(), marker)

    def write(self, across: float, up: float, text: str) -> None:
        if text.strip() and 0 <= across < self.columns and 0 <= up < self.rows:
            self.figure.draw(self.figure.text(int(across) + 0.5, int(up) + 0.5, text, alignment="left"))


def _shares(axis: Axis, limits: Limits, numbers: Numbers) -> Floats:
    first, last = positions(axis, np.array(limits))
    shares: Floats = (positions(axis, np.asarray(numbers, dtype=float)) - first) / (last - first)
    return shares


def _middles(ends: Floats, size: int) -> Floats:
    middles = np.arange(size) + 0.5
    between = middles[(middles > ends.min()) & (middles <= ends.max())]
    return between if len(between) else np.array([ends.mean()])


def key_of(layer: Layer) -> str:
    """What stands for it in a legend."""
    if layer.mark == "areas" or (layer.mark == "bars" and not _is_thin(layer)):
        return _fill(layer)
    if layer.mark in ("points", "cloud", "bars"):
        return _character(layer)
    return _stroke(layer).replace(_DOTS, "⠒⠒") if layer.mark != "rule" else "┄"


def _character(layer: Layer) -> str:
    own = _SYMBOLS.get(layer.symbol, layer.symbol)
    if own.strip() and own.isprintable() and text_width(own) == 1:
        return own
    return "o" if layer.hollow and not layer.series else _SERIES[layer.series % len(_SERIES)]


def _fill(layer: Layer) -> str:
    first = 1 if layer.mark == "areas" else 0  # An area is not solid, so that the lines in it show.
    return _FILLS[(first + layer.series) % len(_FILLS)]


def _stroke(layer: Layer) -> str:
    return "·" if layer.dashes in ("dashed", "dashdot") else _DOTS


def _is_thin(layer: Layer) -> bool:
    """Whether its bars would share a line with their neighbours', so that only their ends can be shown."""
    return layer.horizontal and bool(np.max(layer.thickness, initial=0) < 0.5)


def _points(canvas: Canvas, layer: Layer) -> None:
    if len(layer.values) and not (layer.label or layer.symbol):
        shares, across, up = np.divide(layer.values, np.max(layer.values)), canvas.across(layer.x), canvas.up(layer.y)
        for least, character in _BY_WEIGHT.items():
            canvas.put(across[shares > least], up[shares > least], character)
        return
    is_plain = not (layer.label or layer.series or layer.symbol or canvas.panel.has("line", "arrows"))
    is_crowded = len(layer.x) > min(_MOST_AS_CHARACTERS, canvas.columns * canvas.rows / 2)
    marker = _DOTS if layer.symbol == "." or (is_plain and is_crowded) else _character(layer)
    canvas.put(canvas.across(layer.x), canvas.up(layer.y), marker)


def _cloud(canvas: Canvas, layer: Layer) -> None:
    if layer.label or len(layer.x) < canvas.columns:
        _points(canvas, layer)
        return
    bins = [np.arange(canvas.columns + 1), np.arange(canvas.rows + 1)]
    counts, _, _ = np.histogram2d(canvas.across(layer.x), canvas.up(layer.y), bins, weights=layer.values)
    depths = np.ceil((counts / (counts.max() or 1)) ** 0.35 * (len(_SHADES) - 1))
    for depth, shade in enumerate(_SHADES[1:], 1):
        across, up = np.nonzero(depths == depth)
        canvas.put(across + 0.5, up + 0.5, shade)


def _trace(canvas: Canvas, across: Floats, up: Floats, marker: str) -> None:
    """A line, as places close enough together to leave no dot out. So it can be cut off at the panel's edge."""
    corners = np.column_stack([across, up]).clip(-1000, 1000)
    pieces = [corners]
    for start, end in pairwise(corners):
        length = _DOTS_UP * np.abs(end - start).max()
        if length > 1:
            pieces.append(np.linspace(start, end, int(length) + 2))
    across, up = np.vstack(pieces).T
    canvas.put(across, up, marker)


def _line(canvas: Canvas, layer: Layer) -> None:
    marker = _stroke(layer)
    if canvas.panel.has("areas"):  # A box's whiskers and its median, which is the thicker.
        is_median = layer.size > 1
        median, whisker = ("┃", "─") if canvas.panel.y.categories else ("━", "│")
        marker = median if is_median else whisker
    _trace(canvas, canvas.across(layer.x), canvas.up(layer.y), marker)


def _arrows(canvas: Canvas, layer: Layer) -> None:
    for x, y in zip(*layer.known_pairs(), strict=True):
        _trace(canvas, canvas.across([0, x]), canvas.up([0, y]), _DOTS)


def _rule(canvas: Canvas, layer: Layer) -> None:
    level, upright = "─│" if layer.dashes in (None, "solid") else "┄┆"
    for across in canvas.across(layer.x):
        canvas.put(np.full(canvas.rows, across), np.arange(canvas.rows) + 0.5, upright)
    for up in canvas.up(layer.y):
        canvas.put(np.arange(canvas.columns) + 0.5, np.full(canvas.columns, up), level)


def _areas(canvas: Canvas, layer: Layer) -> None:
    across, up = canvas.across(layer.x), canvas.up(layer.y)
    for first in range(0, len(across) - 1, 2):
        canvas.fill(across[first : first + 2], up[first : first + 2], _fill(layer))


def _bars(canvas: Canvas, layer: Layer) -> None:
    if _is_thin(layer):
        canvas.put(canvas.across(layer.x), canvas.up(layer.y), _character(layer))
        return
    halves = np.broadcast_to(layer.thickness / 2, len(layer.x))
    for x, y, half in zip(layer.x, layer.y, halves, strict=True):
        across = canvas.across([0, x] if layer.horizontal else [x - half, x + half])
        up = canvas.up([y - half, y + half] if layer.horizontal else [0, y])
        length = np.ptp(across if layer.horizontal else up)
        if length >= 0.5:
            # To the character on which its end falls, where a tick of that value would be.
            along = across if layer.horizontal else up
            along[:] = np.sort(along // 1) + np.array([0, 1])
            canvas.fill(across, up, _fill(layer))
        elif length > 0 and not layer.horizontal:  # A rare value must not look like none.
            canvas.fill(across, up, "▁")


def _tiles(canvas: Canvas, layer: Layer) -> None:
    """Figures where there is room, with any boxed one in brackets. Otherwise shades, and a minus if negative."""
    width = float(np.ptp(canvas.across([0, 1])))
    across, up, values = canvas.across(layer.x), canvas.up(layer.y), np.asarray(layer.values, dtype=float)
    shades = values / np.nanmax(np.abs(values), initial=1)
    if width < 4 or np.nanmax(np.abs(values), initial=0) >= 10:
        depths = np.ceil((shades.clip(0.1) - 0.1) / 0.9 * (len(_SHADES) - 1))
        for offset in np.arange(max(int(width), 1)) - (max(int(width), 1) - 1) / 2:
            for depth, shade in enumerate(_SHADES[1:], 1):
                canvas.put(across[depths == depth] + offset, up[depths == depth], shade)
            canvas.put(across[shades < -0.2] + offset, up[shades < -0.2], "-")
        return
    boxed = {pair for each in canvas.panel.layers if each.mark == "boxes" for pair in zip(each.x, each.y, strict=True)}
    for place in np.flatnonzero(~np.isnan(values) & (up > 0) & (up < canvas.rows)).tolist():
        figure = f"{values[place]:z.2f}".replace("0.", ".").rjust(4)
        if (layer.x[place], layer.y[place]) in boxed:
            canvas.write(max(across[place] - 3, 0), up[place], f"[{figure}]")
        else:
            canvas.write(across[place] - 2 + 1e-6, up[place], figure)


def _text(canvas: Canvas, layer: Layer) -> None:
    for across, up, text in zip(canvas.across(layer.x), canvas.up(layer.y), layer.texts, strict=True):
        canvas.write(across - text_width(text) / 2 + 0.5, up, printable(text))


def _elsewhere(canvas: Canvas, layer: Layer) -> None:
    """Tiles show their own boxes, and labels are written last."""


MARKS: dict[Mark, Callable[[Canvas, Layer], None]] = {
    "points": _points,
    "cloud": _cloud,
    "line": _line,
    "areas": _areas,
    "bars": _bars,
    "arrows": _arrows,
    "rule": _rule,
    "tiles": _tiles,
    "boxes": _elsewhere,
    "text": _text,
    "labels": _elsewhere,
    "tags": _elsewhere,
}
