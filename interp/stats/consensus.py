"""The consensus of three or more solutions, and the Procrustes rotation of one solution towards another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Floats, column_norms, inner
from interp.stats.factoring import arrangement
from interp.stats.matching import aligned, alignment, alignment_from, paired_congruence, unit_columns
from interp.stats.rotation import oblique_procrustes, orthogonal_procrustes

_MOST_SEEDS = 8
_MOST_ROUNDS = 1000


def canonical_order(solutions: Sequence[Floats]) -> list[int]:
    """An order that depends on what the solutions hold, not on how they or their factors were listed."""

    def key(place: int) -> list[list[float]]:
        return sorted(np.abs(np.nan_to_num(unit_columns(solutions[place]))).T.round(9).tolist())

    return sorted(range(len(solutions)), key=key)


def consensus(solutions: Sequence[Floats]) -> Floats:
    """The factors with which the solutions, each paired one to one, have the largest total congruence.

    Pairing and averaging alternate from each of the largest solutions in turn. Each solution may be a stack.
    """
    units = [np.nan_to_num(unit_columns(solution)) for solution in solutions]
    counts = [int(unit.any(axis=-2).sum(axis=-1).max()) for unit in units]
    seeds = [unit for unit, count in zip(units, counts, strict=True) if count == max(counts)][:_MOST_SEEDS]
    groups = _grouped_by_width(units)
    candidates = np.array([_settle(groups, _without_zero_columns(seed)) for seed in seeds])
    totals = column_norms(candidates).sum(axis=-1, keepdims=True).round(9)
    best = np.take_along_axis(candidates, totals.argmax(axis=0, keepdims=True), axis=0)[0]
    # The direction is the solutions' mean direction, and the length their mean length.
    lengths = np.array([column_norms(aligned(solution, best)) for solution in solutions])
    loadings = np.nan_to_num(unit_columns(best)) * lengths.sum(axis=0) / np.maximum((lengths > 0).sum(axis=0), 1)
    order, signs = arrangement(loadings, np.eye(loadings.shape[-1]))
    return np.take_along_axis(loadings * signs, order[..., None, :], axis=-1)


def _without_zero_columns(stack: Floats) -> Floats:
    is_used = stack.reshape(-1, stack.shape[-1]).any(axis=0)
    return stack[..., is_used]


def of_the_others(lined_up: Floats) -> Floats:
    """For each of some solutions, aligned and stacked on the first axis, the consensus of all the others.

    A factor that no other solution has is a column of zeros.
    """
    lengths, units = column_norms(lined_up), np.nan_to_num(unit_columns(lined_up))
    others = (lengths > 0).sum(axis=0) - (lengths > 0)
    directions = np.nan_to_num(unit_columns(units.sum(axis=0) - units))
    return np.where(others > 0, directions * (lengths.sum(axis=0) - lengths) / np.maximum(others, 1), 0)


def lined_up_like_the_first(solutions: Sequence[Floats]) -> list[Floats]:
    """Each solution's `alignment` to their consensus, once that has the first solution's order and signs."""
    middle = consensus([solutions[place] for place in canonical_order(solutions)])
    own = alignment(middle, solutions[0])
    middle = np.hstack([middle @ own, middle[:, ~own.any(axis=1)]])
    return [alignment(solution, middle) for solution in solutions]


def _grouped_by_width(units: Sequence[Floats]) -> list[Floats]:
    """The solutions with the same number of factors in one array: (..., variables, solutions, factors)."""
    widths = sorted({unit.shape[-1] for unit in units})
    return [np.stack([unit for unit in units if unit.shape[-1] == width], axis=-2) for width in widths]


def _settle(groups: Sequence[Floats], seed: Floats) -> Floats:
    """Pair and sum until nothing changes. Each member of a stack is left alone once it has settled."""
    groups = [group.reshape(-1, *group.shape[-3:]) for group in groups]
    totals = seed.reshape(-1, *seed.shape[-2:]).copy()
    moving = np.arange(len(totals))
    for _ in range(_MOST_ROUNDS):
        before = totals[moving]
        after = np.sum([_aligned_sum(group[moving], before) for group in groups], axis=0)
        totals[moving] = after
        moving = moving[np.abs(after - before).max(axis=(1, 2)) >= 1e-12]
        if not len(moving):
            break
    return totals.reshape(seed.shape)


def _aligned_sum(group: Floats, reference: Floats) -> Floats:
    """The sum of a group's solutions, each `aligned` to the reference. Their columns have length one or zero."""
    count, variables, solutions, factors = group.shape
    side_by_side = group.reshape(count, variables, solutions * factors)
    congruences = side_by_side.mT @ np.nan_to_num(unit_columns(reference))
    alignments = alignment_from(congruences.reshape(count, solutions, factors, -1).mT)
    return side_by_side @ alignments.reshape(congruences.shape)


def rotated_towards(loadings: Floats, aim: Floats, oblique: bool) -> Floats:
    """The loadings rotated to the aim's factors, a column for each of those."""
    if oblique:
        fitted: Floats = loadings @ lapack.pinv(oblique_procrustes(loadings, aim)).mT
        return fitted
    return loadings @ orthogonal_procrustes(loadings, aim)


def procrustes_consensus(solutions: Sequence[Floats], start: Floats, oblique: bool) -> Floats:
    """Gower's (1975) generalised Procrustes mean, held in the position of the start."""
    mean = start
    for _ in range(_MOST_ROUNDS):
        before, mean = mean, np.mean([rotated_towards(solution, mean, oblique) for solution in solutions], axis=0)
        mean = rotated_towards(mean, start, oblique)
        if np.abs(mean - before).max() < 1e-10 * np.abs(mean).max():
            break
    return mean


class Agreement(NamedTuple):
    """Congruence by column, by row and over all cells (McCrae and others 1996)."""

    factors: Floats
    variables: Floats
    total: float
    distances: Floats
    """The root mean square difference of each variable's loadings."""


def agreement(a: Floats, b: Floats) -> Agreement:
    total = float(inner(a, b) / np.sqrt(inner(a, a) * inner(b, b)))
    return Agreement(paired_congruence(a, b), paired_congruence(a.T, b.T), total, np.sqrt(((a - b) ** 2).mean(axis=1)))
