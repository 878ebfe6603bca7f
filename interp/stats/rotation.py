"""Rotation by gradient projection (Jennrich 2001, 2002), over a stack of loadings and their starts at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, Indices, batches, column_norms, diagonal, inner, joined
from interp.stats.criteria import (
    Criterion,
    beside_a_general_factor,
    crawford_ferguson,
    geomin,
    oblimin,
    orthomax,
    target,
)
from interp.stats.threads import in_parallel

_MOST_STEPS = 10_000
_ROUGHLY = 1e-6
_LARGE, _CELLS_AT_ONCE = 8000, 1 << 16
_LEAST_STRENGTH = 1e-3


class Rotation(NamedTuple):
    """A row of `ROTATIONS`, which is at the end of this file."""

    criterion: Criterion
    oblique: bool = False
    """Whether the criterion is minimised over oblique axes."""
    degree: int = 4
    """The power of the loadings that the criterion grows with."""
    option: str = ""
    """The option that gives the criterion's setting."""
    preset: Callable[[int], float] = lambda factors: 0.0
    """The setting otherwise, from the number of factors."""
    takes_target: bool = False
    """Whether the setting is a variables-by-factors matrix, not a number."""
    own_gamma: float | None = None
    """A GAMMA that is accepted and changes nothing, since SYSTAT's dialogs write it out."""
    oblique_step: Callable[[Floats, float], Floats] | None = None
    """A second stage, which gives oblique axes from the rotated loadings and POWER."""
    starts: int = 20
    may_be_orthogonal: bool = False
    """Whether it is oblique, but makes sense over orthogonal axes too."""
    has_general_factor: bool = False
    """Whether the first factor is a general one, and stays first."""


class Descent(NamedTuple):
    axes: Floats
    """The factors' axes as columns. The pattern is `loadings @ inv(axes).T`, and their correlations `axes.T @ axes`."""
    value: Floats
    converged: Flags

    def of(self, items: Indices) -> Descent:
        return Descent(self.axes[items], self.value[items], self.converged[items])

    def store(self, items: Indices, found: Descent) -> None:
        self.axes[items] = found.axes
        self.value[items] = found.value
        self.converged[items] = found.converged


def random_starts(count: int, factors: int, random: np.random.Generator) -> Floats:
    """Orthogonal matrices. The first is the unrotated position, nudged, since it can be a stationary point."""
    draws = random.standard_normal((count, factors, factors))
    draws[0] = np.eye(factors) + 1e-3 * np.sin(np.arange(factors**2).reshape(factors, -1) ** 2)
    q, r = lapack.qr(draws)
    starts: Floats = q * np.sign(diagonal(r))[:, None, :]
    return starts


def best_of_starts(
    loadings: Floats, rotation: Rotation, setting: Floats, starts: Floats, tolerance: float
) -> tuple[Descent, Indices]:
    """The best rotation of each matrix from its starts `(n, starts, k, k)`, and how many of them reached it."""
    count, each = starts.shape[:2]
    flat = starts.reshape(-1, *starts.shape[2:])

    def descend_roughly(batch: range) -> Descent:
        owners = np.array(batch) // each
        return descend(loadings[owners], rotation, setting[owners], flat[batch], max(tolerance, _ROUGHLY))

    # The starts of a large matrix are shared among our threads, since BLAS's own gain little and stall under load.
    cells = loadings[0].size
    at_once = min(_CELLS_AT_ONCE, cells * len(flat) / 4) if cells > _LARGE else _CELLS_AT_ONCE
    rough: Descent = joined(in_parallel(descend_roughly, batches(len(flat), cells, at_once)))
    values = np.where(rough.converged, rough.value, np.inf).reshape(count, each)
    at_best = values <= values.min(axis=1, keepdims=True) + 1e-8 * _size(loadings, rotation)[:, None]
    best = rough.of(np.arange(count) * each + at_best.argmax(axis=1))
    if tolerance < _ROUGHLY and best.converged.all():
        best = descend(loadings, rotation, setting, best.axes, tolerance)._replace(converged=best.converged)
    return best, at_best.sum(axis=1)


def _size(loadings: Floats, rotation: Rotation) -> Floats:
    """The order of magnitude of the criterion, to which tolerances are relative."""
    variables = loadings.shape[1]
    size: Floats = variables * (inner(loadings, loadings) / variables) ** (rotation.degree / 2)
    return size


class _Position(NamedTuple):
    """Some axes of each matrix, with the criterion there."""

    axes: Floats
    value: Floats
    slope: Floats
    direction: Floats
    """In which to step against the slope."""

    def of(self, items: Flags) -> _Position:
        return _Position(*(part[items] for part in self))

    def put_back(self, items: Flags, earlier: _Position) -> None:
        for part, earlier_part in zip(self, earlier, strict=True):
            part[items] = earlier_part[items]


def descend(loadings: Floats, rotation: Rotation, setting: Floats, start: Floats, tolerance: float) -> Descent:
    """Barzilai-Borwein steps. A step must improve on a running mean of past values (Zhang and Hager 2004)."""
    position_at, move = (_oblique_at, _oblique_move) if rotation.oblique else (_orthogonal_at, _orthogonal_move)
    size, here = _size(loadings, rotation), position_at(loadings, rotation, setting, start)
    result = Descent(start.copy(), here.value.copy(), np.zeros(len(start), bool))
    items: Indices = np.arange(len(start))
    length, ceiling = 1 / size, here.value
    for steps in range(_MOST_STEPS + 1):
        flat = inner(here.slope, here.slope) <= (tolerance * size) ** 2
        stalled = ~(length * size > 1e-12)  # Also where the length is NaN.
        done = flat | stalled | (steps == _MOST_STEPS)
        if done.any():
            result.store(items[done], Descent(here.axes[done], here.value[done], flat[done]))
            if done.all():
                break
            going = ~done
            items, loadings, setting, size = items[going], loadings[going], setting[going], size[going]
            here, length, ceiling = here.of(going), length[going], ceiling[going]
        length = np.minimum(length, 0.5 / np.sqrt(inner(here.direction, here.direction)))
        there = position_at(loadings, rotation, setting, move(here.axes, here.direction * length[:, None, None]))
        expected_fall = length * inner(here.slope, here.direction)
        better = there.value <= ceiling - 1e-4 * expected_fall + 1e-14 * size
        slope_change = there.slope - here.slope
        overlap = -length * inner(here.direction, slope_change)
        # Barzilai and Borwein's long and short steps take turns.
        if steps % 2:
            estimate = length * expected_fall / overlap
        else:
            estimate = overlap / np.abs(inner(slope_change, there.direction - here.direction))
        length = np.where(better, np.where(overlap > 0, estimate, length * 4), length / 4)
        if not better.all():
            there.put_back(~better, here)
        here = there
        ceiling = 0.8 * ceiling + 0.2 * here.value
    # Oblique factors that have fallen together are no solution.
    distinct = lapack.eigvalsh(result.axes.mT @ result.axes)[:, 0] > 1e-7
    return result._replace(converged=result.converged & distinct)


def _by_columns(loadings: Floats, transformation: Floats) -> Floats:
    """Their product, stored a factor after another, so that numpy's inner loops run over the many variables."""
    return (transformation.mT @ loadings.mT).mT


def _orthogonal_at(loadings: Floats, rotation: Rotation, setting: Floats, axes: Floats) -> _Position:
    """The slope is by the angle in the plane of each two factors.

    The criterion bends less in the plane of two weak factors, so the direction turns those further. Where factors
    differ much in strength, that spares four steps in five.
    """
    rotated = _by_columns(loadings, axes)
    value, gradient = rotation.criterion(rotated, setting)
    product = rotated.mT @ gradient
    slope = (product - product.mT) / 2
    powers = rotated ** (rotation.degree // 2)
    strength = np.einsum("nij,nij->nj", powers, powers)
    strength = strength / strength.mean(axis=1, keepdims=True) + _LEAST_STRENGTH
    return _Position(axes, value, slope, slope * 2 / (strength[:, :, None] + strength[:, None, :]))


def _orthogonal_move(axes: Floats, angles: Floats) -> Floats:
    """Cayley's transform keeps the axes at right angles."""
    identity = np.eye(axes.shape[-1])
    moved: Floats = axes @ lapack.solve(identity + angles / 2, identity - angles / 2)
    return moved


def _oblique_at(loadings: Floats, rotation: Rotation, setting: Floats, axes: Floats) -> _Position:
    inverse = lapack.inv(axes.mT)
    rotated = _by_columns(loadings, inverse)
    value, gradient = rotation.criterion(rotated, setting)
    slope = -inverse @ (gradient.mT @ rotated)
    slope -= axes * np.einsum("nij,nij->nj", axes, slope)[:, None, :]
    return _Position(axes, value, slope, slope)


def _oblique_move(axes: Floats, step: Floats) -> Floats:
    moved = axes - step
    return moved / column_norms(moved)


def oblique_procrustes(loadings: Floats, aim: Floats) -> Floats:
    """The axes whose pattern is nearest to the aim by least squares, scaled to factors of unit variance."""
    axes: Floats = lapack.pinv(lapack.pinv(loadings) @ aim).mT
    return axes / column_norms(axes)


def orthogonal_procrustes(loadings: Floats, aim: Floats) -> Floats:
    """The orthogonal axes whose loadings are nearest to the aim (Schönemann 1966)."""
    left, _, right = lapack.svd(loadings.mT @ aim, full_matrices=False)
    axes: Floats = left @ right
    return axes


def promax(varimax: Floats, power: float) -> Floats:
    """Hendrickson and White (1964): the axes that best fit the varimax loadings raised to a power."""
    scaled = varimax / np.abs(varimax).max(axis=-2, keepdims=True)
    return oblique_procrustes(varimax, scaled * np.abs(scaled) ** (power - 1))


ROTATIONS: Mapping[str, Rotation] = {
    "VARIMAX": Rotation(orthomax, preset=lambda factors: 1.0, own_gamma=1),
    "QUARTIMAX": Rotation(orthomax, own_gamma=0),
    "EQUAMAX": Rotation(orthomax, preset=lambda factors: factors / 2),
    "ORTHOMAX": Rotation(orthomax, option="GAMMA", preset=lambda factors: 1.0),
    "OBLIMIN": Rotation(oblimin, oblique=True, option="GAMMA"),
    "PROMAX": Rotation(orthomax, preset=lambda factors: 1.0, oblique_step=promax),
    "GEOMIN": Rotation(
        geomin, oblique=True, degree=2, option="DELTA", preset=lambda factors: 0.01, starts=100, may_be_orthogonal=True
    ),
    "TARGET": Rotation(target, oblique=True, degree=2, option="TARGET", takes_target=True, may_be_orthogonal=True),
    "CF": Rotation(crawford_ferguson, oblique=True, option="KAPPA", may_be_orthogonal=True),
    "BIFACTOR": Rotation(beside_a_general_factor(oblimin), starts=100, has_general_factor=True),
    "BIGEOMIN": Rotation(
        beside_a_general_factor(geomin),
        degree=2,
        option="DELTA",
        preset=lambda factors: 0.01,
        starts=100,
        has_general_factor=True,
    ),
}
