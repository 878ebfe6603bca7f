"""Means, covariances and product-moment correlations, with weights and with gaps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interp.stats.arrays import Flags, Floats, Indices, batches, diagonal, outer
from interp.stats.threads import in_parallel


class Cases(NamedTuple):
    """Values with NaN for gaps. `frequency` counts cases and `weight` does not; a stack of frequencies is resamples."""

    variables: Sequence[Floats] | Floats
    frequency: Floats | None = None
    weight: Floats | None = None

    @property
    def size(self) -> int:
        return len(self.variables[0])

    @property
    def mass(self) -> Floats | None:
        if self.frequency is None:
            return self.weight
        if self.weight is None:
            return self.frequency
        return self.frequency * self.weight

    @property
    def total(self) -> float:
        return float(self.size if self.frequency is None else self.frequency.sum())

    def complete(self) -> Flags:
        if isinstance(self.variables, np.ndarray):
            return np.asarray(~np.isnan(self.variables).any(axis=0))
        found = np.ones(self.size, bool)
        for values in self.variables:
            if np.isnan(values.min()):
                found &= ~np.isnan(values)
        return found

    def only(self, rows: Flags | Indices) -> Cases:
        if rows.dtype == bool and rows.all():
            return self
        frequency, weight = (None if each is None else each[..., rows] for each in (self.frequency, self.weight))
        if isinstance(self.variables, np.ndarray):
            return Cases(self.variables[:, rows], frequency, weight)
        return Cases([values[rows] for values in self.variables], frequency, weight)

    def with_unit_weights(self) -> Cases:
        """Only the ratios of weights matter. With the largest at 1, their products neither overflow nor vanish."""
        if self.weight is None or not self.weight.any():
            return self
        return self._replace(weight=self.weight / self.weight.max())

    def block(self, rows: slice) -> Floats:
        """A fresh array with a row for each variable."""
        if isinstance(self.variables, np.ndarray):
            return self.variables[:, rows].copy()
        return np.array([values[rows] for values in self.variables])


class Moments(NamedTuple):
    """Each pair's figures come from the cases that have both. What is undefined is NaN."""

    counts: Floats
    means: Floats
    deviations: Floats
    covariance: Floats
    correlation: Floats


def _totals(cases: Cases, centre: Floats, scale: Floats) -> list[Floats]:
    """For each pair, over the cases that have both: cross-products, sums, sums of squares, masses and counts."""
    size, mass = len(centre), cases.mass

    def block_totals(batch: range) -> tuple[Floats, ...]:
        rows = slice(batch.start, batch.stop)
        x = cases.block(rows)
        x -= centre
        x *= 1 / scale
        weights, frequency = (None if each is None else each[..., rows] for each in (mass, cases.frequency))
        present = np.ones((1, len(batch)))
        if has_gaps := np.isnan(x.sum()):
            gaps = np.isnan(x)
            np.putmask(x, gaps, 0)
            present = (~gaps).astype(float)
        products, masses = _cross(x, x, weights), _cross(present, present, weights)
        squares = _cross(x * x, present, weights) if has_gaps else diagonal(products)[..., None]
        counts = masses if cases.weight is None else _cross(present, present, frequency)
        return products, _cross(x, present, weights), squares, masses, counts

    resamples = () if mass is None else mass.shape[:-1]
    totals: list[Floats] = [np.zeros((*resamples, size, size)) for _ in range(5)]
    blocks = batches(cases.size, min(size, 128))
    # For many variables, BLAS shares out each product well enough by itself.
    each_block = in_parallel(block_totals, blocks) if size <= 200 else map(block_totals, blocks)
    for parts in each_block:
        for total, part in zip(totals, parts, strict=True):
            total += part
    return totals


def moments(cases: Cases) -> Moments:
    """One pass of matrix products over blocks of cases, centred and scaled first so that no digits cancel."""
    centre, scale = _rough_location(cases)
    products, sums, squares, masses, counts = _totals(cases, centre, scale)
    means = sums / masses
    spread = squares - sums * means
    spread = np.where(spread > 1e-13 * squares, spread, 0)
    varies = (spread > 0) & (spread.mT > 0)
    cross = np.where(varies, products - sums * means.mT, 0)
    cross = (cross + cross.mT) / 2
    correlation = np.clip(cross / np.sqrt(np.where(varies, spread * spread.mT, np.nan)), -1, 1)
    correlation[..., np.eye(len(centre), dtype=bool)] = np.where(diagonal(varies), 1, np.nan)
    covariance = cross / masses * counts / np.where(counts > 1, counts - 1, np.nan)
    centre, scale = centre[:, 0], scale[:, 0]
    deviations = np.sqrt(diagonal(covariance)) * scale
    return Moments(counts, centre + diagonal(means) * scale, deviations, covariance * outer(scale), correlation)


def _cross(left: Floats, right: Floats, weights: Floats | None) -> Floats:
    if weights is None:
        return left @ right.T
    if weights.ndim == 1:
        return (left * weights) @ right.T
    if len(right) == 1:
        return (weights @ (left * right).T)[..., None]
    return np.array([(left * row) @ right.T for row in weights])


def _rough_location(cases: Cases) -> tuple[Floats, Floats]:
    """A value near each mean, and a power of two near each spread, from a thousand cases or so."""
    sample = cases.block(slice(None, None, cases.size // 1024 + 1))
    for place in np.flatnonzero(np.isnan(sample).all(axis=1)).tolist():
        sample[place] = np.nan_to_num(np.fmax.reduce(cases.variables[place]))
    first = np.fmax.reduce(sample, axis=1, keepdims=True)
    offsets = sample - first
    centre = first + np.nansum(offsets, axis=1, keepdims=True) / (~np.isnan(sample)).sum(axis=1, keepdims=True)
    spread = -np.fmin.reduce(offsets, axis=1, keepdims=True)
    return centre, np.ldexp(0.5, np.frexp(np.where(spread > 0, spread, centre))[1].clip(-1000))
