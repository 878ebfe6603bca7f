"""A plot in characters, which fits a terminal of 80 by 24 with the prompt below it."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from itertools import accumulate, zip_longest

from interp.errors import counted, printable, text_width
from interp.model.plots import Panel, Plot
from interp.render.characters.marks import key_of
from interp.render.characters.panels import Frame, lines_around, panel_lines
from interp.render.scales import short

_WIDTH, _HEIGHT = 79, 20
_NARROWEST, _NARROWEST_BESIDE_NAMES, _NARROWEST_FOLD = 25, 11, 19
_LOWEST, _LOWEST_WITH_LABELS, _LOWEST_IN_A_MATRIX = 8, 13, 4
_MOST_FIGURES = 12

Row = list[tuple[Panel, Frame]]


def lines(plot: Plot, width: int) -> list[str]:
    """What does not fit is left out, and the last line says so."""
    width = min(width, _WIDTH)
    above = [short(plot.heading, width)] if plot.heading else []
    below = [*_legend(plot, width), *_key_to_shades(plot, width), *_wrapped(plot.caption, width)]
    rows = _rows(plot, width, _HEIGHT - len(above) - len(below))
    if _left_out(plot, rows):
        rows = _rows(plot, width, _HEIGHT - len(above) - len(below) - 1)
        below.append(short(f"Only {_left_out(plot, rows)} fit here. GSAVE writes the whole picture.", width))
    return [*above, *(line for row in rows for line in _side_by_side(row)), *below]


def _wrapped(text: str, width: int, most: int = 2) -> list[str]:
    parts = textwrap.wrap(printable(text), width, max_lines=most, placeholder=" ...")
    return [short(part, width) for part in parts]


def _legend(plot: Plot, width: int) -> list[str]:
    keys: dict[str, str] = {}
    for layer in (layer for panel in plot.panels for layer in panel.layers if layer.label):
        if layer.label not in keys or layer.mark == "points":
            keys[layer.label] = key_of(layer)
    title = f"{plot.legend_title}:  " if plot.legend_title and keys else ""
    # The spaces within an entry must not break it.
    entries = (f"{key} {short(label, 36)}".replace(" ", "\0") for label, key in keys.items())
    parts = textwrap.wrap(printable(title) + "   ".join(entries), width, max_lines=2, break_on_hyphens=False)
    return [short(part.replace("\0", " "), width) for part in parts]


def _key_to_shades(plot: Plot, width: int) -> list[str]:
    """For a heat map too large for figures."""
    maps = [panel for panel in plot.panels if panel.has("tiles")]
    if any(len(panel.x.categories) > _MOST_FIGURES or len(panel.y.categories) > _HEIGHT - 4 for panel in maps):
        return [short("Without figures: ·░▒▓█ from small to large, and - for negative.", width)]
    return []


def _rows(plot: Plot, width: int, height: int) -> list[Row]:
    if plot.layout == "matrix":
        return _matrix(plot.rows, width, height)
    rows = plot.rows if plot.layout == "rows" else _flowed(plot, width, height)
    if len(plot.panels) == 1 and rows[0][0].y.categories:
        return [_folded(rows[0][0], width, height)]
    needs = [_lines_needed(row[0]) for row in rows]
    count = max(len([total for total in accumulate(needs) if total <= height]), 1)
    spare = (height - sum(needs[:count])) // count
    across = max(map(len, rows)) if plot.layout == "flow" else 0
    return [
        _row(row, width * len(row) // (across or len(row)), need + spare)
        for row, need in zip(rows[:count], needs, strict=False)
    ]


def _flowed(plot: Plot, width: int, height: int) -> list[list[Panel]]:
    panels = list(plot.panels)
    is_square = len(panels) == 4 or panels[0].has("labels")
    columns = min(len(panels), 2 if is_square and panels[0].x.has_ticks else 3, max(width // _NARROWEST, 1))
    names = panels[0].x.categories
    is_crowded = len(names) * (max(map(text_width, names), default=0) + 1) > width / columns - 6
    has_one_series = not any(layer.label for layer in panels[0].layers)
    if (
        plot.may_turn
        and has_one_series
        and is_crowded
        and len(panels) == columns
        and len(names) + lines_around(panels[0]) <= height
    ):
        panels = [panel.turned() for panel in panels]
    return [panels[start : start + columns] for start in range(0, len(panels), columns)]


def _lines_needed(panel: Panel) -> int:
    if panel.y.categories:
        return len(panel.y.categories) + lines_around(panel)
    return _LOWEST_WITH_LABELS if panel.has("labels") and panel.x.has_ticks else _LOWEST


def _row(panels: Sequence[Panel], width: int, height: int) -> Row:
    first = panels[0]
    if not first.y.categories:
        panels = panels[: max(width // _NARROWEST, 1)]
        return [(panel, Frame(width // len(panels), height)) for panel in panels]
    shown = range(min(len(first.y.categories), height - lines_around(first)))
    names = min(max(map(text_width, first.y.categories)), width // 2 if len(panels) == 1 else width // 5)
    panels = panels[: (width - names) // _NARROWEST_BESIDE_NAMES]
    each, height = (width - names) // len(panels), len(shown) + lines_around(first)
    return [
        (first, Frame(each + names, height, shown, names)),
        *((panel, Frame(each, height, shown)) for panel in panels[1:]),
    ]


def _folded(panel: Panel, width: int, height: int) -> Row:
    """A long list of categories goes on in a second column, and a third."""
    count, room = len(panel.y.categories), height - lines_around(panel)
    narrowest = max(len(panel.x.categories) + 8, _NARROWEST_FOLD)
    folds = min(math.ceil(count / room), max(width // narrowest, 1))
    length, each = min(math.ceil(count / folds), room), width // folds
    for_cells = min(5 * len(panel.x.categories) or each // 2, each - 8)
    names = min(max(map(text_width, panel.y.categories)), each - for_cells - 2)
    parts = [range(start, min(start + length, count)) for start in range(0, folds * length, length) if start < count]
    return [(panel, Frame(each, len(part) + lines_around(panel), part, names)) for part in parts]


def _matrix(rows: Sequence[Sequence[Panel]], width: int, height: int) -> list[Row]:
    """Its top left corner, with names along the left and the bottom, and no numbers."""
    rows = [row[:4] for row in rows[: (height - 1) // _LOWEST_IN_A_MATRIX]]
    names = min(max(text_width(row[0].y.label) for row in rows), 12)
    each, high = (width - names) // max(map(len, rows)), (height - 1) // len(rows)
    framed: list[Row] = []
    for down, row in enumerate(rows, 1):
        is_last = down == len(rows)
        frame = Frame(each, high + 1 if is_last else high, is_bare=True)
        first, *others = row if is_last else [panel._replace(x=panel.x._replace(label="")) for panel in row]
        framed.append([(first, frame._replace(width=each + names, names=names)), *((panel, frame) for panel in others)])
    return framed


def _left_out(plot: Plot, rows: Sequence[Row]) -> str:
    """What is shown, where that is not all."""
    shown = [pair for row in rows for pair in row]
    panels = len({id(panel) for panel, _ in shown})
    parts = [f"{panels} of {counted(len(plot.panels), 'panel')}"] if panels < len(plot.panels) else []
    panel, frame = shown[-1]
    if frame.categories and frame.categories.stop < len(panel.y.categories):
        parts.append(f"{frame.categories.stop} of {counted(len(panel.y.categories), 'row')}")
    return " and ".join(parts)


def _side_by_side(row: Row) -> list[str]:
    widths = [frame.width for _, frame in row]
    blocks = (panel_lines(panel, frame) for panel, frame in row)
    return [
        "".join(part + " " * (width - text_width(part)) for part, width in zip(parts, widths, strict=True)).rstrip()
        for parts in zip_longest(*blocks, fillvalue="")
    ]
