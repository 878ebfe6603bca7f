"""What congruence chance gives: the variables are shuffled and the whole matching is repeated."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from interp.stats.arrays import Floats, batches
from interp.stats.consensus import consensus, of_the_others
from interp.stats.matching import aligned, reached


class Chance(NamedTuple):
    """For each factor of one solution, and last for the total."""

    mean: Floats
    upper: Floats
    """The 95th percentile."""
    p: Floats

    def of(self, factors: list[int]) -> Chance:
        return Chance(*(values[[*factors, -1]] for values in self))


def _reached(own: Floats, other: Floats) -> Floats:
    """What each of one's own factors reaches in the best pairing, and then the total."""
    values = reached(own, other)
    return np.concatenate([values, values.sum(axis=-1, keepdims=True)], axis=-1)


def _shuffled(loadings: Floats, count: int, random: np.random.Generator) -> Floats:
    shuffled: Floats = loadings[random.permuted(np.tile(np.arange(len(loadings)), (count, 1)), axis=1)]
    return shuffled


def _summary(observed: Floats, null: Floats) -> Chance:
    p = (1 + (null >= observed - 1e-12).sum(axis=0)) / (len(null) + 1)
    return Chance(null.mean(axis=0), np.quantile(null, 0.95, axis=0), p)


def _counted(draws: int, cells: int, advance: Callable[[int], object]) -> Iterator[int]:
    for batch in batches(draws, cells):
        yield len(batch)
        advance(len(batch))


def chance_of_pair(
    a: Floats, b: Floats, draws: int, random: np.random.Generator, advance: Callable[[int], object]
) -> tuple[Chance, Chance]:
    """From the side of each solution."""
    null_a, null_b = [], []
    for count in _counted(draws, b.size, advance):
        shuffled = _shuffled(b, count, random)
        null_a.append(_reached(a, shuffled))
        null_b.append(_reached(shuffled, a))
    return _summary(_reached(a, b), np.concatenate(null_a)), _summary(_reached(b, a), np.concatenate(null_b))


def chance_of_consensus(
    solutions: Sequence[Floats], draws: int, random: np.random.Generator, advance: Callable[[int], object]
) -> list[Chance]:
    """Every solution is shuffled and the consensus is found again, since each has a say in how the others line up."""
    nulls = []
    for count in _counted(draws, sum(solution.size for solution in solutions), advance):
        nulls.append(_reached_with_the_others([_shuffled(solution, count, random) for solution in solutions]))
    observed = _reached_with_the_others(solutions)
    return [_summary(own, np.concatenate(null)) for own, null in zip(observed, zip(*nulls, strict=True), strict=True)]


def _reached_with_the_others(solutions: Sequence[Floats]) -> list[Floats]:
    middle = consensus(solutions)
    others = of_the_others(np.array([aligned(solution, middle) for solution in solutions]))
    return [_reached(own, rest) for own, rest in zip(solutions, others, strict=True)]
