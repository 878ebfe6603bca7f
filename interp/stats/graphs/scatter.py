"""The shape of a scatter of cases: its ellipse, its outline, and a few points that look like many."""

from __future__ import annotations

import math

import numpy as np

from interp.stats.arrays import Flags, Floats, Indices
from interp.stats.moments import Cases

_SIDES = 24
_MARGIN = 0.04


def ellipse(cases: Cases, share: float) -> tuple[Floats, Floats]:
    """Of the normal distribution with the cases' means and covariances. Its radius is that of 2 F(2, n - 1)."""
    both, mass, df = np.array(cases.variables), cases.with_unit_weights().mass, cases.total - 1
    covariance = np.cov(both, aweights=mass, ddof=0) * cases.total / df
    radius = math.sqrt(df * math.expm1(-2 * math.log1p(-share) / df))
    deviations = np.sqrt(np.diag(covariance))
    phase = math.acos(np.clip(covariance[0, 1] / deviations.prod(), -1, 1))
    angles = np.linspace(0, 2 * math.pi, 121)
    x, y = np.average(both, axis=1, weights=mass)
    return x + radius * deviations[0] * np.cos(angles), y + radius * deviations[1] * np.cos(angles - phase)


def within_outline(x: Floats, y: Floats, at: Floats) -> Flags:
    """Which rows of `at` lie among the cases: within a polygon that hugs their convex hull."""
    unit = np.array([np.ptp(x), np.ptp(y)])
    angles = np.linspace(0, 2 * math.pi, _SIDES, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) / unit
    farthest = np.array([(across * x + up * y).max() for across, up in directions])
    inside: Flags = (at @ directions.T <= farthest + _MARGIN).all(axis=1)
    return inside


def merged(x: Floats, y: Floats, mass: Floats | None, most: int) -> tuple[Floats, Floats, Floats]:
    """The mean place and the mass of the cases in each cell of a fine grid, the lightest first. No outlier is lost."""
    side = math.isqrt(most)
    across, up = (((each - each.min()) / (np.ptp(each) or 1) * (side - 1) + 0.5).astype(np.intp) for each in (x, y))
    cells = across * side + up
    counts = np.bincount(cells)
    totals = np.bincount(cells, mass).astype(float)
    held = np.flatnonzero(counts)
    held = held[np.argsort(totals[held], kind="stable")]
    return np.bincount(cells, x)[held] / counts[held], np.bincount(cells, y)[held] / counts[held], totals[held]


def turning_points(y: Floats, most: int) -> Indices:
    """The places of enough values to draw a long series: its ends, and the lowest and highest of each short run."""
    if len(y) <= most:
        return np.arange(len(y))
    length = math.ceil(2 * len(y) / most)
    runs = np.pad(y, (0, -len(y) % length), mode="edge").reshape(-1, length)
    starts = np.arange(len(runs)) * length
    return np.unique(np.concatenate([[0, len(y) - 1], starts + runs.argmin(axis=1), starts + runs.argmax(axis=1)]))


def most_outlying(x: Floats, y: Floats, most: int) -> Indices:
    """The places of the cases farthest from the centre, the farthest first."""
    distances = sum(((each - each.mean()) / (each.std() or 1)) ** 2 for each in (x, y))
    return np.argsort(-np.asarray(distances), kind="stable")[:most]
