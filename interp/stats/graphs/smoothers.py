"""Curves and surfaces through scattered cases. Each curve is a row of SMOOTHERS."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Floats, Indices, batches
from interp.stats.descriptive import Description
from interp.stats.moments import Cases

Curve = tuple[Floats, Floats]
Surface = Callable[[Cases, Floats, float], Floats]
"""From cases and a tension, the last variable's height at some places: a row for each, and a column for each other."""

_STOPS = 101
_MOST_ANCHORS = 500
_MOST_SINGLY = 5000
_ROBUST_ROUNDS = 3
_DISTANCE_A_TENSION = 3


def _mass(cases: Cases) -> Floats:
    mass = cases.with_unit_weights().mass
    return np.ones(cases.size) if mass is None else mass


def _terms(variables: Sequence[Floats], degree: int) -> list[Floats]:
    """Those of a polynomial of degree 1 or 2, the constant first."""
    pairs = combinations_with_replacement(variables, 2) if degree == 2 else []
    return [np.ones_like(variables[0]), *variables, *(first * second for first, second in pairs)]


def _polynomial(degree: int) -> Surface:
    def surface(cases: Cases, at: Floats, tension: float) -> Floats:
        places, response = np.array(cases.variables[:-1]), cases.variables[-1]
        centre, unit = places.mean(axis=1, keepdims=True), np.ptp(places, axis=1, keepdims=True)
        design = np.array(_terms(list((places - centre) / unit), degree))
        weighted = design * _mass(cases)
        coefficients = lapack.lstsq(weighted @ design.T, weighted @ (response - response.mean()))[0]
        fitted: Floats = coefficients @ _terms(list((at.T - centre) / unit), degree) + response.mean()
        return fitted

    return surface


def _along_x(surface: Surface) -> Callable[[Cases, float], Curve]:
    def curve(cases: Cases, tension: float) -> Curve:
        stops = np.linspace(cases.variables[0].min(), cases.variables[0].max(), _STOPS)
        return stops, surface(cases, stops[:, None], tension)

    return curve


def _cells(values: Floats, count: int) -> Indices:
    """Numbers that rise with the values, for cells that are narrow and hold a small share of the cases."""
    cuts = np.union1d(np.quantile(values, np.linspace(0, 1, count)), np.linspace(values.min(), values.max(), count))
    return np.searchsorted(cuts, values, "right")


def _pooled(cells: Indices, mass: Floats, *variables: Floats) -> list[Floats]:
    """The mass of each cell that has any, and then each variable's mean there."""
    totals = np.bincount(cells, mass).astype(float)
    held = totals > 0
    return [totals[held], *(np.bincount(cells, mass * values)[held] / totals[held] for values in variables)]


def lowess(cases: Cases, tension: float) -> Curve:
    """Cleveland's (1979) robust locally weighted lines, each through the share `tension` of the cases."""
    (x, y), mass = cases.variables, _mass(cases)
    cells = _cells(x, 1000) if cases.size > _MOST_SINGLY else np.unique(x, return_inverse=True)[1]
    counts, places = _pooled(cells, np.ones(cases.size) if cases.frequency is None else cases.frequency, x)
    anchors = places
    if len(places) > _MOST_ANCHORS:
        anchors = places[np.linspace(0, len(places) - 1, _MOST_ANCHORS).round().astype(int)]
    radii = _radii(anchors, places, counts, max(int(tension * cases.total + 1e-7), 2))
    fitted = _local_lines(anchors, radii, *_pooled(cells, mass, x, y))
    for _ in range(_ROBUST_ROUNDS):
        misses = np.abs(y - np.interp(x, anchors, fitted))
        limit = 6 * Description(misses, cases.frequency, cases.weight).median
        if limit <= 1e-7 * misses.mean():
            break
        bisquare = np.maximum(1 - (misses / limit) ** 2, 0) ** 2
        refitted = _local_lines(anchors, radii, *_pooled(cells, mass * bisquare, x, y))
        fitted = np.where(np.isnan(refitted), fitted, refitted)
    return anchors, fitted


def _radii(anchors: Floats, places: Floats, counts: Floats, neighbours: int) -> Floats:
    """How far from each anchor one must go to take in so many cases."""
    distances = np.abs(places - anchors[:, None])
    order = np.argsort(distances, axis=1, kind="stable")
    last = (counts[order].cumsum(axis=1) < neighbours).sum(axis=1).clip(max=len(places) - 1)
    rows = np.arange(len(anchors))
    radii: Floats = distances[rows, order[rows, last]]
    return radii


def _local_lines(anchors: Floats, radii: Floats, mass: Floats, x: Floats, y: Floats) -> Floats:
    offsets = x - anchors[:, None]
    reach = np.abs(offsets) / np.maximum(radii, 1e-12 * np.ptp(anchors))[:, None]
    closeness = np.maximum(1 - reach * reach * reach, 0)
    weights = mass * closeness * closeness * closeness
    weights /= weights.sum(axis=1, keepdims=True)
    centre, level = (weights * offsets).sum(axis=1), weights @ y
    offsets -= centre[:, None]
    spread = (weights * offsets**2).sum(axis=1)
    has_slope = spread > (1e-6 * radii) ** 2 + (1e-12 * np.ptp(anchors)) ** 2
    fitted: Floats = level - np.where(has_slope, centre * ((weights * offsets) @ y) / spread, 0)
    return fitted


def distance_weighted(cases: Cases, at: Floats, tension: float) -> Floats:
    """McLain's (1974) least squares: at each row of `at`, a quadratic fitted with more weight on nearer cases.

    The last variable is fitted from the others. A case d standard deviations away weighs (1 + (d / h)^2)^-4, where h
    is three times the tension.
    """
    mass, (*predictors, response) = _mass(cases), cases.variables
    described = [Description(values, cases.frequency, cases.weight) for values in predictors]
    if cases.size > _MOST_SINGLY:
        count = 1000 if len(predictors) == 1 else 40
        cells = sum(_cells(values, count) * (2 * count + 1) ** power for power, values in enumerate(predictors))
        mass, *predictors, response = _pooled(np.asarray(cells), mass, *predictors, response)
    unit = np.array([_DISTANCE_A_TENSION * tension * each.sd for each in described])
    places, fitted = np.column_stack(predictors), np.empty(len(at))
    for batch in batches(len(at), 6 * len(places)):
        offsets = list(((places - at[batch, None]) / unit).transpose(2, 0, 1))
        design = np.stack(_terms(offsets, 2), axis=1)
        closeness = 1 / (1 + sum(offset * offset for offset in offsets)) ** 2
        weighted = design * (mass * closeness * closeness)[:, None]
        # Cases on a few lines do not settle every term, and then the least coefficients are taken.
        inverse = lapack.pinv(weighted @ design.mT, rcond=1e-12, hermitian=True)
        fitted[batch] = (inverse[:, 0] * (weighted @ (response - response.mean()))).sum(axis=1)
    fitted += response.mean()
    return fitted


class Smoother(NamedTuple):
    title: str
    curve: Callable[[Cases, float], Curve]
    """From cases of x and y, and a tension."""
    surface: Surface | None
    fewest_places: int
    """The distinct values of x that it needs."""
    has_tension: bool = False


SMOOTHERS = {
    "LINEAR": Smoother("linear least squares", _along_x(_polynomial(1)), _polynomial(1), 2),
    "QUAD": Smoother("quadratic least squares", _along_x(_polynomial(2)), _polynomial(2), 3),
    "LOWESS": Smoother("LOWESS", lowess, None, 2, has_tension=True),
    "DWLS": Smoother(
        "distance-weighted least squares", _along_x(distance_weighted), distance_weighted, 3, has_tension=True
    ),
}
