"""Why two solutions differ, where a cause can be named, and in which variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from interp.errors import listing
from interp.model.matrix import Floats
from interp.procedures.match.comparing import Matching
from interp.procedures.match.comparison import Comparison
from interp.stats import differences

LEVEL = 0.05
ENOUGH_DRAWS_FOR_A_TEST = 100
_NOTICEABLE = 0.1
"""A difference in loadings, as a share of the largest, that is worth naming in two tables."""
_VARIABLES_NAMED = 3


def diagnoses_of(matching: Matching) -> list[Diagnosis]:
    family: list[Diagnosis] = []
    family += [Diagnosis(matching, comparison, family) for comparison in matching.comparisons]
    return family


class Diagnosis:
    def __init__(self, matching: Matching, comparison: Comparison, family: Sequence[Diagnosis]) -> None:
        """The tests of variables allow for all comparisons in the `family`."""
        self.matching, self.comparison, self._family = matching, comparison, family

    @property
    def can_test(self) -> bool:
        return self.comparison.draws.count >= ENOUGH_DRAWS_FOR_A_TEST

    @property
    def can_test_variables(self) -> bool:
        """Whether there are enough refits for any p to fall below the level."""
        return 1 / (1 + self.comparison.draws.kept) < LEVEL

    @cached_property
    def keyed_otherwise(self) -> list[str]:
        """Than in the first solution, to whose keying REKEY turns the others."""
        if "REKEY" in self.matching.options:
            return []
        found = differences.reversed_variables(self.matching.solutions[0].loadings, self.comparison.second.loadings)
        return [self.matching.variable_labels[place] for place in np.flatnonzero(found)]

    @property
    def _may_turn_obliquely(self) -> bool:
        return not all(solution.kind == "orthogonal" for solution in self.matching.solutions)

    @cached_property
    def share_from_rotation(self) -> float:
        """How much of the difference turning the second solution removes, if it is all that can be told from error."""
        comparison, oblique = self.comparison, self._may_turn_obliquely
        variables, factors = comparison.second.loadings.shape
        if (
            factors < 2
            or factors != len(comparison.first.factors)
            or variables <= factors
            or np.abs(comparison.values).min() > 0.9995
        ):
            return 0
        aim, paired = comparison.paired(comparison.first.loadings, comparison.second.loadings)
        share = 1 - differences.share_left(aim, paired, differences.fitted_to(aim, comparison.second.loadings, oblique))
        if share > 1 - 1e-6:
            return 1
        # With few variables for each factor, rotation can fit almost anything.
        if variables < 2 * factors or np.abs(comparison.values).min() >= self.matching.options["MARGIN"]:
            return 0
        if not self.can_test:
            return share if share >= 0.95 and not comparison.estimates else 0
        is_real = comparison.estimates[-1].p_same < LEVEL
        scores = comparison.scores(oblique)
        is_gone = scores.tested([scores]).p.min() >= LEVEL
        return share if share >= 0.75 and is_real and is_gone else 0

    @property
    def _rotation(self) -> bool | None:
        """Variables are compared after PROCRUSTES if it was asked for, or if rotation is the whole difference."""
        if self.matching.procrustes_is_oblique is None and self.share_from_rotation:
            return self._may_turn_obliquely
        return self.matching.procrustes_is_oblique

    @property
    def is_after_rotation(self) -> bool:
        return self._rotation is not None

    @cached_property
    def scores(self) -> differences.Scores:
        return self.comparison.scores(self._rotation)

    @cached_property
    def items(self) -> differences.Items:
        if self.comparison.draws.count:
            return self.scores.tested([each.scores for each in self._family])
        observed = self.comparison.differences(self._rotation)
        return differences.Items(observed, np.full(observed.shape, np.nan), np.full(len(observed), np.nan))

    @property
    def standing_out(self) -> list[int]:
        """The variables that differ by more than sampling error explains, the clearest first."""
        order = np.lexsort((-np.abs(self.items.differences).max(axis=1), self.items.p))
        return [place for place in order.tolist() if self.items.p[place] < LEVEL]

    def largest_differences(self, distances: Floats) -> str:
        """A sentence on each variable's RMS difference after rotation."""
        largest = np.abs(self.comparison.first.loadings).max()
        chosen = [place for place in np.argsort(-distances, kind="stable") if distances[place] >= _NOTICEABLE * largest]
        if self.can_test_variables:
            chosen = [place for place in chosen if self.items.p[place] < LEVEL]
        if not chosen:
            return "No variable stands out."
        labels = self.matching.variables or [str(number) for number in range(1, len(distances) + 1)]
        named = listing(f"{labels[place]} ({distances[place]:.3f})" for place in chosen[:_VARIABLES_NAMED])
        return f"By RMS difference, the variables that differ most are {named}."

    def causes(self) -> Iterator[str]:
        first, second = self.comparison.first, self.comparison.second
        if self.keyed_otherwise:
            verb = "looks" if len(self.keyed_otherwise) == 1 else "look"
            remedy = "reverse them in the data" if "INVARIANCE" in self.matching.options else "add REKEY"
            yield (
                f"{listing(self.keyed_otherwise, most=40)} {verb} keyed the other way in {second.title} than in"
                f" {self.matching.solutions[0].title}, which lowers congruence whatever the factors are. Reversing a"
                f" factor's other variables would look the same, so check the questionnaire, and {remedy} before"
                " concluding anything."
            )
        elif self.share_from_rotation == 1:
            yield f"Procrustes rotation makes {second.title} coincide with {first.title}: they differ only in rotation."
        elif self.share_from_rotation:
            yield (
                f"The difference of {second.title} from {first.title} seems to be only one of rotation: Procrustes"
                f" rotation removes {self.share_from_rotation:.0%} of it, in sums of squares."
            )
        else:
            for whole, parts, together in differences.splits(first.loadings, second.loadings):
                yield (
                    f"{first.factors[whole]} of {first.title} splits into {listing(second.factors.pick(parts))} of"
                    f" {second.title}, which together reach {together:.3f} with it."
                )
            for whole, parts, together in differences.splits(second.loadings, first.loadings):
                yield (
                    f"{listing(first.factors.pick(parts))} of {first.title} merge into {second.factors[whole]} of"
                    f" {second.title}, with which together they reach {together:.3f}."
                )
