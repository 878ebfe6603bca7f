"""Polychoric correlations by two steps (Olsson 1979): thresholds from a pair's margins, then maximum likelihood."""

from __future__ import annotations

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri, owens_t

from interp.stats.arrays import Floats, inner
from interp.stats.ranks import Ordered, agreement

_FAR = 9.0
"""A threshold beyond which the normal distribution has nothing, in double precision."""


def polychoric(ordered: Ordered, mass: Floats | None) -> Floats:
    return ordered.by_tables(mass, _estimate)


def reliabilities(ordered: Ordered) -> Floats:
    """How much of the variance of each latent normal variable its categories keep."""
    kept = []
    for codes in ordered.codes:
        present = codes >= 0
        margin = np.bincount(codes[present], None if ordered.mass is None else ordered.mass[present]).astype(float)
        density = np.exp(-(_thresholds(margin[None])[0] ** 2) / 2) / np.sqrt(2 * np.pi)
        kept.append((np.diff(density) ** 2 * margin.sum() / margin).sum())
    return np.array(kept)


def likelihood_ratio_p(tables: Floats) -> Floats:
    """Each table's estimate against a correlation of zero."""
    rho = np.clip(_estimate(tables), -1 + 1e-12, 1 - 1e-12)[:, None, None]
    h, k = _thresholds(tables.sum(axis=2))[:, :, None], _thresholds(tables.sum(axis=1))[:, None, :]
    fitted, null = (np.maximum(_cells(each), 1e-300) for each in (bivariate_normal(h, k, rho), ndtr(h) * ndtr(k)))
    p: Floats = chdtrc(1, np.maximum(2 * inner(tables, np.log(fitted / null)), 0))
    return p


def _cells(corners: Floats) -> Floats:
    return np.diff(np.diff(corners, axis=1), axis=2)


def _thresholds(margins: Floats) -> Floats:
    cumulative = np.pad(margins.cumsum(axis=1), ((0, 0), (1, 0)))
    thresholds = np.clip(ndtri(cumulative / cumulative[:, -1:]), -_FAR, _FAR)
    return np.where(thresholds == 0, 1e-15, thresholds)  # Owen's formula divides by them.


def _estimate(tables: Floats) -> Floats:
    """Newton's method for all tables at once, kept inside a bracket that shrinks around the maximum."""
    concordant, discordant = agreement(tables)
    gamma = (concordant - discordant) / (concordant + discordant)
    # With no discordant pair of cases the likelihood rises all the way to 1; with no pair at all, gamma is NaN.
    active = np.flatnonzero((concordant > 0) & (discordant > 0))
    rho = gamma.copy()
    rho[active] *= 0.95
    h, k = _thresholds(tables.sum(axis=2))[:, :, None], _thresholds(tables.sum(axis=1))[:, None, :]
    low, high = np.full(len(rho), -1.0), np.full(len(rho), 1.0)
    for _ in range(100):
        if not len(active):
            break
        now = rho[active]
        slope, curvature = _derivatives(tables[active], h[active], k[active], now[:, None, None])
        low[active], high[active] = np.where(slope > 0, now, low[active]), np.where(slope < 0, now, high[active])
        proposed = now - slope / curvature
        inside = (curvature < 0) & (proposed >= low[active]) & (proposed <= high[active]) & (np.abs(proposed) < 1)
        rho[active] = np.where(inside, proposed, (low[active] + high[active]) / 2)
        active = active[np.abs(rho[active] - now) > np.where(inside, 1e-6, 1e-11)]
    return rho


def _derivatives(tables: Floats, h: Floats, k: Floats, rho: Floats) -> tuple[Floats, Floats]:
    """The first two derivatives of the log likelihood."""
    rest = 1 - rho**2
    distance = (h * h - 2 * rho * h * k + k * k) / rest
    density = np.exp(-distance / 2) / (2 * np.pi * np.sqrt(rest))
    cumulative = np.minimum(ndtr(h), ndtr(k))
    cumulative[:, 1:-1, 1:-1] = bivariate_normal(h[:, 1:-1], k[:, :, 1:-1], rho)
    probability, first, second = map(_cells, (cumulative, density, density * (rho + h * k - rho * distance) / rest))
    # Far from the diagonal a cell's probability drowns in rounding. It falls off as its derivative does.
    resolved = probability > 1e-13
    tail = np.where(first != 0, second / first, -1e6 * np.sign(rho))
    ratio = np.where(tables > 0, np.where(resolved, first / probability, tail), 0)
    change = np.where(resolved, second / probability - ratio**2, -4 * np.abs(ratio) / rest)
    return inner(tables, ratio), inner(tables, change)


def bivariate_normal(h: Floats, k: Floats, rho: Floats) -> Floats:
    """P(X < h, Y < k) by Owen's (1956) T function."""
    root = np.sqrt(1 - rho**2)
    tails = owens_t(h, (k - rho * h) / (h * root)) + owens_t(k, (h - rho * k) / (k * root))
    probability: Floats = (ndtr(h) + ndtr(k)) / 2 - tails - 0.5 * (h * k < 0)
    return probability
