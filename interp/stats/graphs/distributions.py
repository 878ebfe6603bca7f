"""How one variable's values are spread."""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from interp.stats.arrays import Floats
from interp.stats.descriptive import Description
from interp.stats.graphs.steps import is_flat, multiples, round_step

_MOST_WHOLE_BINS = 30
_MOST_CHOSEN_BINS = 100
_MOST_RANKS = 2000
_KERNEL_CELLS = 2048


def bin_edges(values: Floats, low: float, high: float, cases: float) -> Floats:
    """Round edges that cover a range. A few whole numbers get a bin each, centred on them.

    The width is the narrower of Sturges's and of Freedman and Diaconis's, which long tails do not widen.
    """
    if is_flat(low, high):
        half = max(0.5, abs(low) * 1e-9)
        return np.array([low - half, high + half])
    if high - low < _MOST_WHOLE_BINS and (values % 1 == 0).all():
        return np.arange(math.ceil(low), math.floor(high) + 2) - 0.5
    width = (high - low) / (math.log2(cases) + 1)
    if spread := float(np.subtract(*np.percentile(values, [75, 25]))):
        width = min(width, 2 * spread / cases ** (1 / 3))
    return edges_apart(round_step(max(width, (high - low) / _MOST_CHOSEN_BINS)), low, high)


def edges_apart(width: float, low: float, high: float, origin: float = 0) -> Floats:
    first = math.floor((low - origin) / width + 1e-9)
    last = max(math.ceil((high - origin) / width - 1e-9), first + 1)
    edges = multiples(width, first, last, origin)
    edges[0], edges[-1] = min(edges[0], low), max(edges[-1], high)  # Rounding must not leave a case outside.
    return edges


class Box(NamedTuple):
    low: float
    lower_hinge: float
    median: float
    upper_hinge: float
    high: float


def box(described: Description, values: Floats) -> Box:
    """Tukey's (1977). A hinge is the median of a half, and a whisker ends at the last value within 1.5 spreads."""
    depth = math.ceil(described.n / 2) / 2 / described.n
    lower, median, upper = described.quantiles(np.array([depth, 0.5, 1 - depth]))
    step = 1.5 * (upper - lower)
    inside = values[(values >= lower - step) & (values <= upper + step)]
    return Box(inside.min(), lower, median, upper, inside.max())


def normal_scores(described: Description) -> tuple[Floats, Floats]:
    """The sorted values, and what a standard normal variable would have at each rank. Of many, both tails and a part.

    Rank i of n is taken as the share (i - a) / (n + 1 - 2a), with Blom's a of 3/8 up to ten cases, and then 1/2.
    """
    n = float(described.n)
    if n <= _MOST_RANKS:
        ranks = np.arange(1, n + 1)
    else:
        lower = np.unique(np.geomspace(1, n // 2, _MOST_RANKS // 2).round())
        ranks = np.concatenate([lower, n + 1 - lower[::-1]])
    offset = 3 / 8 if n <= 10 else 1 / 2
    shares = (ranks - offset) / (n + 1 - 2 * offset)
    return described.quantiles((ranks - 0.5) / n), np.array(list(map(NormalDist().inv_cdf, shares.tolist())))


def normal_density(at: Floats, mean: float, sd: float) -> Floats:
    density: Floats = np.exp(-(((at - mean) / sd) ** 2) / 2) / (sd * math.sqrt(2 * math.pi))
    return density


def kernel_density(described: Description, values: Floats, mass: Floats | None, at: Floats, least: float) -> Floats:
    """With a normal kernel and the bandwidth of Silverman's (1986) rule of thumb, or the least one if that is wider."""
    lower, upper = described.quantiles(np.array([0.25, 0.75]))
    bandwidth = max(0.9 * min(described.sd, (upper - lower) / 1.34 or math.inf) * described.n**-0.2, least)
    mass = np.ones(len(values)) if mass is None else mass
    if len(values) > _KERNEL_CELLS:
        _, cells = np.unique((values // (bandwidth / 20)), return_inverse=True)
        totals = np.bincount(cells, mass).astype(float)
        values, mass = np.bincount(cells, mass * values) / totals, totals
    return np.array([np.average(normal_density(values, place, bandwidth), weights=mass) for place in at])
