"""Compares two solutions with each other, or each of several with their consensus."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError
from interp.limits import require_memory
from interp.model.matrix import Floats
from interp.model.names import Names, numbered
from interp.procedures.match.loadings import Loadings
from interp.runtime.state import Runtime
from interp.stats import bootstrap
from interp.stats.chance import Chance, chance_of_consensus, chance_of_pair
from interp.stats.consensus import canonical_order, consensus, procrustes_consensus, rotated_towards
from interp.stats.matching import Assignment, Pairing, best_partners, congruence


class Stability(NamedTuple):
    """What the resamples gave for each pair, and for each of the best assignments."""

    lower: Floats
    upper: Floats
    wins: Floats
    assignment_wins: Floats


@dataclass
class Comparison:
    first: Loadings
    second: Loadings
    congruences: Floats
    assignments: list[Assignment]
    """The best ones: as many as TOP asks for, and at least two where there are two."""
    costs: Floats
    """How much total is lost if each pair is forbidden."""
    rotated: tuple[Floats, Floats] | None = None
    """The aim of the Procrustes rotation, and the second solution rotated to it."""
    chance: Chance | None = None
    stability: Stability | None = None

    @property
    def pairs(self) -> tuple[list[int], list[int]]:
        """The paired factors of the first solution, and their partners."""
        pairs = self.assignments[0].pairs
        return [first for first, _ in pairs], [second for _, second in pairs]

    @property
    def values(self) -> Floats:
        return self.congruences[self.pairs]

    @property
    def signs(self) -> Floats:
        return np.where(self.values < 0, -1.0, 1.0)

    @property
    def oriented(self) -> Floats:
        """The partners' loadings, reflected where they point the other way."""
        return self.second.loadings[:, self.pairs[1]] * self.signs


class Resampling(NamedTuple):
    asked: int
    shared: bool
    used: int
    failed: list[int]
    heywood: list[int]


class Matching(NamedTuple):
    solutions: list[Loadings]
    comparisons: list[Comparison]
    resampling: Resampling | None
    top: int
    seed: int

    @property
    def variables(self) -> Names | None:
        return next((solution.variables for solution in self.solutions if solution.variables), None)


def compare(runtime: Runtime, options: Options, solutions: list[Loadings]) -> Matching:
    fits = [_fit_of(solution) for solution in solutions] if "BOOT" in options else []
    require_memory(8 * max(solution.loadings.shape[1] for solution in solutions) ** 2, "Matching so many factors")
    if len(solutions) == 2:
        first, others = solutions[0], solutions[1:]
    else:
        first, others = _consensus_of(solutions), solutions
    comparisons = [_compared(first, other, max(options["TOP"], 2)) for other in others]
    if "PROCRUSTES" in options:
        _add_rotations(comparisons, oblique=options["PROCRUSTES"] == "OBLIQUE")
    if "CHANCE" in options:
        _add_chance(runtime, comparisons, options["CHANCE"])
    resampling = _add_stability(runtime, options, solutions, fits, comparisons) if fits else None
    return Matching(solutions, comparisons, resampling, options["TOP"], runtime.state.seed)


def _consensus_of(solutions: list[Loadings]) -> Loadings:
    loadings = [solution.loadings for solution in solutions]
    middle = consensus([loadings[place] for place in canonical_order(loadings)])
    variables = next((solution.variables for solution in solutions if solution.variables), None)
    return Loadings("the consensus", middle, variables, numbered("FACTOR", middle.shape[1]), None, solutions[0].span)


def _compared(first: Loadings, second: Loadings, count: int) -> Comparison:
    congruences = congruence(first.loadings, second.loadings)
    pairing = Pairing(congruences)
    assignments = pairing.best(count)
    costs = np.array([assignments[0].total - pairing.best_total_without(*pair) for pair in assignments[0].pairs])
    return Comparison(first, second, congruences, assignments, costs)


def _add_rotations(comparisons: list[Comparison], oblique: bool) -> None:
    aim = comparisons[0].first.loadings
    if oblique:
        for each in comparisons:
            if np.linalg.matrix_rank(np.linalg.pinv(each.second.loadings) @ aim) < aim.shape[1]:
                raise SycError(
                    f"{each.second.name} cannot be rotated obliquely to {aim.shape[1]} distinct factors.",
                    hint="Name the solution with fewer factors first, or use PROCRUSTES=ORTHOGONAL.",
                )
    if len(comparisons) > 1:
        aim = procrustes_consensus([each.second.loadings for each in comparisons], aim, oblique)
    for each in comparisons:
        each.rotated = aim, rotated_towards(each.second.loadings, aim, oblique)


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


def _fit_of(solution: Loadings) -> bootstrap.Fitted:
    fit = solution.factoring.fitted() if solution.factoring else None
    if fit is None:
        cause = "was factored from a matrix" if solution.factoring else "is only a table of loadings"
        hint = "USE the cases, keep each solution with ESTIMATE / NAME=, and match those. CHANCE needs no cases."
        raise SycError(f"BOOT resamples cases, and {solution.name} {cause}.", solution.span, hint=hint)
    if not fit.solution.converged:
        raise SycError(
            f"{solution.name} did not converge, so it cannot be refitted.", solution.span, hint="Leave out ITER."
        )
    return fit


def _add_stability(
    runtime: Runtime,
    options: Options,
    solutions: list[Loadings],
    fits: list[bootstrap.Fitted],
    comparisons: list[Comparison],
) -> Resampling:
    count = options["BOOT"]
    require_memory(3 * count * sum(len(each.values) for each in comparisons), f"{count:,} resamples")
    failed, heywood = np.zeros(len(fits), int), np.zeros(len(fits), int)
    tallies = [_Tally(each) for each in comparisons]
    with runtime.progress("Resampling", count) as advance:
        for refits in bootstrap.refits(fits, count, runtime.random_seed(), "STRUCTURE" in options):
            failed += [(~each.solved).sum() for each in refits]
            heywood += [each.heywood.sum() for each in refits]
            solved = np.all([each.solved for each in refits], axis=0)
            if solved.any():
                pairs = zip(refits, solutions, strict=True)
                _tally_batch(tallies, [each.loadings[solved][:, solution.rows] for each, solution in pairs])
            advance(len(solved))
    if not tallies[0].values:
        raise SycError(
            f"None of the {count:,} resamples gave a solution.", hint="There may be too few cases or too many factors."
        )
    for tally in tallies:
        tally.comparison.stability = tally.stability()
    shared = len(set(bootstrap.case_sets(fits))) < len(fits)
    return Resampling(count, shared, sum(map(len, tallies[0].values)), failed.tolist(), heywood.tolist())


def _tally_batch(tallies: list[_Tally], loadings: list[Floats]) -> None:
    """Compare each solution's stack of refits as the solutions themselves were compared."""
    if len(loadings) == 2:
        first, others = loadings[0], loadings[1:]
    else:
        first, others = consensus(loadings, near=tallies[0].comparison.first.loadings), loadings
    for tally, other in zip(tallies, others, strict=True):
        tally.add(np.nan_to_num(congruence(first, other)))


class _Tally:
    """Keeps one number for each pair and resample, and counts of the rest."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.values: list[Floats] = []
        self.pair_wins = np.zeros(len(comparison.values))
        self.assignment_wins = np.zeros(len(comparison.assignments))

    def add(self, congruences: Floats) -> None:
        comparison = self.comparison
        (firsts, seconds), partners = comparison.pairs, best_partners(congruences)
        self.values.append(congruences[:, firsts, seconds] * comparison.signs)
        self.pair_wins += (partners[:, firsts] == seconds).sum(axis=0)
        self.assignment_wins += [(partners == each.partners).all(axis=1).sum() for each in comparison.assignments]

    def stability(self) -> Stability:
        values = np.concatenate(self.values)
        lower, upper = np.quantile(values, [0.025, 0.975], axis=0)
        return Stability(lower, upper, self.pair_wins / len(values), self.assignment_wins / len(values))
