"""Where an axis starts and ends, and its ticks. Pictures and characters share these."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from interp.errors import printable, text_width
from interp.model.matrix import Floats
from interp.model.plots import Axis, Panel, span_of
from interp.stats.graphs.steps import is_flat, round_numbers, round_step

Limits = tuple[float, float]
Ticks = tuple[list[float], list[str]]

_MARGIN, _MARGIN_FOR_LABELS = 0.04, 0.1
_DAYS_IN = {"Y": 365.25, "M": 30.44, "D": 1, "h": 1 / 24, "m": 1 / 1440, "s": 1 / 86_400}
_ROUND_COUNTS = (1, 2, 3, 6, 10, 12, 15, 30)


def stretched(panel: Panel) -> Panel:
    """With every layer's numbers in the units of the main axes."""
    layers = [
        layer._replace(x=np.multiply(layer.x, layer.stretch), y=np.multiply(layer.y, layer.stretch), stretch=1)
        for layer in panel.layers
    ]
    return panel._replace(layers=layers)


def limits_of(panel: Panel, letter: Literal["x", "y"]) -> Limits:
    """From the left or from the bottom."""
    axis = panel.x if letter == "x" else panel.y
    if axis.categories:
        ends = 0.5, len(axis.categories) + 0.5
        return ends if letter == "x" else ends[::-1]
    given = [limit for limit in axis.limits if limit is not None]
    numbers = np.clip([*span_of(panel.layers, letter), *axis.reach, *given] or [1.0], *_bounds(axis))
    low, high = positions(axis, np.array([numbers.min(), numbers.max()]))
    margin = (high - low) * (_MARGIN_FOR_LABELS if panel.has("labels") else _MARGIN)
    if is_flat(low, high):
        margin = max(abs(low) * 0.05, 0.5)
    elif panel.has("tiles"):
        margin = 0
    bars_stand_on_it = low == 0 and panel.has("bars")
    ends = (low if bars_stand_on_it else low - margin), high + margin
    first, last = (10**end for end in ends) if axis.scale == "log" else ends
    return first if axis.limits[0] is None else axis.limits[0], last if axis.limits[1] is None else axis.limits[1]


def shape_of(panel: Panel) -> float:
    """How many times as wide as high it must be to keep its angles."""
    return float(np.ptp(limits_of(panel, "x")) / np.ptp(limits_of(panel, "y")))


def _bounds(axis: Axis) -> Limits:
    low, high = axis.limits
    least = 1e-300 if axis.scale == "log" else -math.inf
    return least if low is None else low, math.inf if high is None else high


def positions(axis: Axis, numbers: Floats) -> Floats:
    """Numbers in units that are evenly spaced along the axis."""
    return np.log10(np.where(numbers > 0, numbers, np.nan)) if axis.scale == "log" else numbers


def ticks_of(axis: Axis, limits: Limits, most: int) -> Ticks:
    """Round places for up to about so many ticks, and what to write at each."""
    low, high = sorted(limits)
    if axis.named:
        return [place for place, _ in axis.named], [short(name, 24) for _, name in axis.named]
    if axis.scale == "dates" and max(-low, high) < 2e6:
        return _date_ticks(low, high, most)
    if axis.scale == "log" and high > 10 * low:
        places = _log_ticks(low, high, most)
    else:
        step = round_step((high - low) / max(most - 1, 2))
        places = round_numbers(low, high, max(step, 1) if axis.whole_numbers else step).tolist()
    return places, [f"{place:z.12g}" for place in places]


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for multiples in ((1, 2, 5), (1, 3), (1,)):
        places = [float(f"{multiple}e{power}") for power in powers for multiple in multiples]
        places = [place for place in places if low <= place <= high]
        if len(places) <= most + 1:
            break
    return places[:: math.ceil(len(places) / (most + 1))]


def _date_ticks(low: float, high: float, most: int) -> Ticks:
    unit = next((unit for unit, days in _DAYS_IN.items() if high - low > 2.5 * days), "s")
    first, last = (np.datetime64(int(end * 86_400), "s").astype(f"datetime64[{unit}]") for end in (low, high))
    room = most if unit == "Y" else max(most // 2, 2)
    least = (high - low) / _DAYS_IN[unit] / room
    step = next((step for step in _ROUND_COUNTS if step >= least), math.ceil(least))
    moments = np.arange(first + step - first.astype(int) % step, last + 1, step)
    texts = np.datetime_as_string(moments, "m" if unit == "h" else None).tolist()
    return (moments.astype("datetime64[s]").astype(float) / 86_400).tolist(), [text.replace("T", " ") for text in texts]


def category_ticks(categories: Sequence[str], most: int, longest: int) -> Ticks:
    """Every category, or every second or third where there are too many."""
    step = max(math.ceil(len(categories) / max(most, 1)), 1)
    return list(range(1, len(categories) + 1, step)), [short(name, longest) for name in categories[::step]]


def short(label: str, most: int) -> str:
    """On one line, in so many cells at most."""
    label = printable(label)
    if text_width(label) <= most:
        return label
    dots = "..." if most > 12 else "…"
    label = label[: max(most, 0)]
    while label and text_width(label + dots) > most:
        label = label[:-1]
    return label + dots
