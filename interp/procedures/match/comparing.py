"""Compares two solutions with each other, or each of several with the consensus of the others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError
from interp.limits import require_memory
from interp.model.matrix import Floats
from interp.model.names import Names, numbered
from interp.procedures.match import sampling
from interp.procedures.match.comparison import Comparison
from interp.procedures.match.loadings import Loadings
from interp.procedures.match.sampling import Sampling
from interp.runtime.state import Runtime
from interp.stats import lapack
from interp.stats.chance import chance_of_consensus, chance_of_pair
from interp.stats.consensus import canonical_order, consensus, of_the_others, procrustes_consensus, rotated_towards
from interp.stats.differences import fitted_to
from interp.stats.matching import alignment


class Matching(NamedTuple):
    solutions: list[Loadings]
    consensus: Loadings | None
    """That of all solutions, if there are three or more."""
    comparisons: list[Comparison]
    sampling: Sampling | None
    procrustes_is_oblique: bool | None
    """None without PROCRUSTES."""
    options: Options
    seed: int

    @property
    def variables(self) -> Names | None:
        return _variables(self.solutions)

    @property
    def variable_labels(self) -> list[str]:
        count = len(self.solutions[0].loadings)
        return list(self.variables or (f"variable {number}" for number in range(1, count + 1)))

    @property
    def is_boot(self) -> bool:
        return self.sampling is not None and self.sampling.is_boot


def _variables(solutions: Sequence[Loadings]) -> Names | None:
    return next((solution.variables for solution in solutions if solution.variables), None)


def compare(runtime: Runtime, options: Options, solutions: list[Loadings]) -> Matching:
    samples = sampling.samples_of(solutions, options)
    require_memory(8 * max(solution.loadings.shape[1] for solution in solutions) ** 2, "Matching so many factors")
    sides = _Sides(solutions)
    comparisons = [Comparison.of(first, second, max(options["TOP"], 2)) for first, second in sides.of_solutions()]
    oblique = None
    if "PROCRUSTES" in options:
        oblique = _add_rotations(comparisons, sides.consensus or solutions[0], options["PROCRUSTES"])
    if "CHANCE" in options:
        _add_chance(runtime, comparisons, options["CHANCE"])
    sampled = _add_refits(runtime, options, sides, samples, comparisons)
    return Matching(solutions, sides.consensus, comparisons, sampled, oblique, options, runtime.state.seed)


class _Sides:
    """What stands on each side of each comparison, for the solutions and for their refits alike."""

    def __init__(self, solutions: list[Loadings]) -> None:
        self.solutions, self.consensus = solutions, None
        if len(solutions) > 2:
            loadings = [solution.loadings for solution in solutions]
            middle = consensus([loadings[place] for place in canonical_order(loadings)])
            factors = numbered("FACTOR", middle.shape[1])
            self.consensus = Loadings("the consensus", middle, _variables(solutions), factors, None, solutions[0].span)
            self._alignments = [alignment(each, middle) for each in loadings]

    def of(self, loadings: Sequence[Floats]) -> list[tuple[Floats, Floats]]:
        if self.consensus is None:
            return [(loadings[0], loadings[1])]
        lined_up = np.array([each @ order for each, order in zip(loadings, self._alignments, strict=True)])
        return list(zip(of_the_others(lined_up), loadings, strict=True))

    def of_solutions(self) -> list[tuple[Loadings, Loadings]]:
        if self.consensus is None:
            return [(self.solutions[0], self.solutions[1])]
        sides = self.of([solution.loadings for solution in self.solutions])
        return [
            (self.consensus._replace(name="the consensus of the others", loadings=others), solution)
            for (others, _), solution in zip(sides, self.solutions, strict=True)
        ]


def _add_rotations(comparisons: list[Comparison], aim: Loadings, kind: str | bool) -> bool:
    """Gives whether they are oblique. Unless PROCRUSTES says, they are so for oblique solutions."""
    target, seconds = aim.loadings, [each.second for each in comparisons]
    too_few = [each for each in seconds if lapack.matrix_rank(lapack.pinv(each.loadings) @ target) < target.shape[1]]
    if kind == "OBLIQUE" and too_few:
        raise SycError(
            f"{too_few[0].name} cannot be rotated obliquely to {target.shape[1]} distinct factors.",
            hint="Name the solution with fewer factors first, or use PROCRUSTES=ORTHOGONAL.",
        )
    by_default = kind is True and not too_few and any(each.is_oblique for each in (aim, *seconds))
    oblique = kind == "OBLIQUE" or by_default
    if len(comparisons) > 1:
        target = procrustes_consensus([each.loadings for each in seconds], target, oblique)
    for each in comparisons:
        # Only from orthogonal loadings can the rotated factors be given unit variance.
        if oblique and each.second.is_oblique:
            each.rotated = target, fitted_to(target, each.second.loadings, oblique=True)
        else:
            each.rotated = target, rotated_towards(each.second.loadings, target, oblique)
    return oblique


def _add_chance(runtime: Runtime, comparisons: list[Comparison], draws: int) -> None:
    first = comparisons[0].first
    # In the order of their names, the same variables get the same shuffles however they were listed.
    rows = np.argsort(first.keys) if first.variables else np.arange(len(first.loadings))
    loadings = [each.second.loadings[rows] for each in comparisons]
    require_memory(4 * draws * sum(each.shape[1] + 1 for each in loadings), f"{draws:,} shuffles")
    with runtime.progress("Shuffling", draws) as advance:
        if len(comparisons) == 1:
            only = comparisons[0]
            firsts, seconds = only.pairs
            from_first, from_second = chance_of_pair(
                first.loadings[rows], loadings[0], draws, runtime.random(), advance
            )
            # Every factor of the smaller solution has a partner in every shuffle.
            first_is_smaller = len(firsts) == first.loadings.any(axis=0).sum()
            only.chance = from_first.of(firsts) if first_is_smaller else from_second.of(seconds)
        else:
            order = canonical_order(loadings)
            nulls = chance_of_consensus([loadings[place] for place in order], draws, runtime.random(), advance)
            for place, null in zip(order, nulls, strict=True):
                comparisons[place].chance = null.of(comparisons[place].pairs[1])


def _add_refits(
    runtime: Runtime,
    options: Options,
    sides: _Sides,
    samples: list[sampling.Sample | None],
    comparisons: list[Comparison],
) -> Sampling | None:
    if not any(samples):
        return None
    is_boot = "BOOT" in options
    if is_boot:
        count, seed = options["BOOT"], runtime.random_seed()
    else:
        # What was not asked for leaves the stream of random numbers alone.
        count, seed = sampling.unasked_draws(samples, options), runtime.state.seed
    require_memory(4 * count * sum(len(each.values) for each in comparisons), f"{count:,} resamples")
    failed, heywood = np.zeros(len(samples), int), np.zeros(len(samples), int)
    with runtime.progress("Resampling", count) as advance:
        for batch in sampling.batches(sides.solutions, samples, count, seed, "STRUCTURE" in options):
            failed, heywood = failed + batch.failed, heywood + batch.heywood
            if len(batch.refits[0]):
                for comparison, refits in zip(comparisons, sides.of(batch.refits), strict=True):
                    comparison.add_refits(*refits)
            advance(batch.drawn)
    used = comparisons[0].draws.count
    if is_boot and not used:
        worst = sides.solutions[int(failed.argmax())]
        hint = f"{worst.name} failed most often. It may have too few cases, or too many factors."
        raise SycError(f"None of the {count:,} resamples gave a solution.", hint=hint)
    return Sampling(samples, is_boot, count, used, failed.tolist(), heywood.tolist(), sampling.distinct_sizes(samples))
