"""Two solutions side by side: their pairing, and what sampling error leaves of their differences."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from interp.model.matrix import Floats
from interp.procedures.match.loadings import Loadings
from interp.stats.arrays import joined
from interp.stats.chance import Chance
from interp.stats.congruence_error import Errors, Estimate, errors_of, estimates
from interp.stats.differences import Scores, fitted_to
from interp.stats.matching import Assignment, Pairing, best_partners, congruence

_MOST_REFITS_KEPT, _MOST_CELLS_KEPT = 2000, 1 << 21
_ANOTHER_SIZE = 1.25


class Draws:
    """What is kept of the refits: two numbers for each pair and draw, the wins, and the first refits whole."""

    def __init__(self, pairs: int, assignments: int) -> None:
        self.errors: list[Errors] = []
        self.pair_wins, self.assignment_wins = np.zeros(pairs), np.zeros(assignments)
        self.firsts: list[Floats] = []
        self.seconds: list[Floats] = []
        self.count = self.kept = 0


@dataclass
class Comparison:
    first: Loadings
    second: Loadings
    congruences: Floats
    assignments: list[Assignment]
    """The best ones: as many as TOP asks for, and at least two where there are two."""
    costs: Floats
    """How much total is lost if each pair is forbidden."""
    draws: Draws = field(init=False)
    rotated: tuple[Floats, Floats] | None = None
    """The aim of the Procrustes rotation, and the second solution rotated to it."""
    chance: Chance | None = None

    def __post_init__(self) -> None:
        self.draws = Draws(len(self.costs), len(self.assignments))

    @staticmethod
    def of(first: Loadings, second: Loadings, assignments: int) -> Comparison:
        congruences = congruence(first.loadings, second.loadings)
        pairing = Pairing(congruences)
        best = pairing.best(assignments)
        costs = np.array([best[0].total - pairing.best_total_without(*pair) for pair in best[0].pairs])
        return Comparison(first, second, congruences, best, costs)

    @cached_property
    def pairs(self) -> tuple[list[int], list[int]]:
        """The paired factors of the first solution, and their partners."""
        pairs = self.assignments[0].pairs
        return [first for first, _ in pairs], [second for _, second in pairs]

    @property
    def pair_names(self) -> list[str]:
        return [f"{self.first.factors[i]} with {self.second.factors[j]}" for i, j in self.assignments[0].pairs]

    @property
    def values(self) -> Floats:
        return self.congruences[self.pairs]

    @property
    def signs(self) -> Floats:
        return np.where(self.values < 0, -1.0, 1.0)

    @property
    def oriented(self) -> Floats:
        """The partners' loadings, reflected where they point the other way."""
        return self.paired(self.first.loadings, self.second.loadings)[1]

    def paired(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """Loadings of the two solutions, or stacks of their refits, pair by pair and oriented."""
        return first[..., self.pairs[0]], second[..., self.pairs[1]] * self.signs

    def add_refits(self, first: Floats, second: Floats) -> None:
        draws, (firsts, seconds) = self.draws, self.pairs
        draws.count += len(first)
        draws.errors.append(
            errors_of(*self.paired(self.first.loadings, self.second.loadings), *self.paired(first, second))
        )
        partners = best_partners(np.nan_to_num(congruence(first, second)))
        draws.pair_wins += (partners[:, firsts] == seconds).sum(axis=0)
        has_partner = np.array(self.assignments[0].partners) >= 0
        draws.assignment_wins += [
            (partners == each.partners)[:, has_partner].all(axis=1).sum() for each in self.assignments
        ]
        if draws.kept < _MOST_REFITS_KEPT and draws.kept * first[0].size < _MOST_CELLS_KEPT:
            draws.firsts.append(first)
            draws.seconds.append(second)
            draws.kept += len(first)

    @cached_property
    def estimates(self) -> list[Estimate]:
        """One for each pair, and last one for their mean. None at all if nothing is known of sampling error."""
        return estimates(np.abs(self.values), joined(self.draws.errors)) if self.draws.count else []

    @property
    def wins(self) -> Floats:
        return self.draws.pair_wins / self.draws.count

    @property
    def assignment_wins(self) -> Floats:
        return self.draws.assignment_wins / self.draws.count

    @cached_property
    def size_ratio(self) -> float:
        """How many times as large as the first's the second's loadings are, or 1 if they are about as large."""
        ours, theirs = self.paired(self.first.loadings, self.second.loadings)
        ratio = float(np.hypot.reduce(theirs, axis=None) / np.hypot.reduce(ours, axis=None))
        return 1 if 1 / _ANOTHER_SIZE < ratio < _ANOTHER_SIZE else ratio

    def differences(self, oblique: bool | None) -> Floats:
        """The first's loadings less the second's: as paired or, unless `oblique` is None, after Procrustes rotation."""
        return self._differences(self.first.loadings, self.second.loadings, oblique)

    def scores(self, oblique: bool | None) -> Scores:
        refits = self._differences(np.concatenate(self.draws.firsts), np.concatenate(self.draws.seconds), oblique)
        return Scores.of(self.differences(oblique), refits, float(np.abs(self.first.loadings).max()))

    def _differences(self, first: Floats, second: Floats, oblique: bool | None) -> Floats:
        ours, theirs = self.paired(first, second / self.size_ratio)
        return ours - (theirs if oblique is None else fitted_to(ours, second / self.size_ratio, oblique))
