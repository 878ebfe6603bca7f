"""FIML: what is known of one group's cases when all their values are used."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from interp.stats import fiml
from interp.stats.arrays import Floats, standardised
from interp.stats.diagnostics import ChiSquare, degrees_of_freedom
from interp.stats.factoring import Recipe
from interp.stats.fit_indices import FitIndices
from interp.stats.moments import Cases


class Gaps:
    def __init__(self, cases: Cases, is_covariance: bool) -> None:
        self.cases, self.is_covariance = fiml.Incomplete(cases), is_covariance
        self.saturated = fiml.saturated(self.cases)

    @cached_property
    def _independent(self) -> fiml.Estimate:
        return fiml.independent(self.cases)

    def matrix_of(self, estimate: fiml.Estimate) -> Floats:
        covariance = self.cases.in_own_units(estimate.expected).covariance
        return covariance if self.is_covariance else standardised(covariance)

    def under(self, count: int, recipe: Recipe) -> Completion:
        """Only maximum likelihood is fitted to the cases. Other methods factor the matrix that assumes no factors."""
        if not recipe.is_likelihood:
            return Completion(self, self.saturated, self.matrix_of(self.saturated), None)
        found, size = fiml.factored(self.cases, self.saturated.model, count, recipe.search()), self.cases.size
        test = ChiSquare(max(found.deviance - self.saturated.deviance, 0), degrees_of_freedom(size, count))
        null = ChiSquare(self._independent.deviance - self.saturated.deviance, size * (size - 1) / 2)
        return Completion(
            self, found, self.matrix_of(found), FitIndices(test, null, self.cases.total, self.cases.total)
        )


class Completion(NamedTuple):
    """The gaps as one solution fills them."""

    gaps: Gaps
    estimate: fiml.Estimate
    matrix: Floats
    """The one to factor."""
    fit: FitIndices | None

    def standard_values(self, used: Cases, filled: bool) -> Floats:
        """A row for each case: its deviations from the estimated means, in the units of the matrix."""
        cases = self.gaps.cases
        means, covariance = cases.in_own_units(self.estimate.model)
        values: Floats = used.block(slice(None)).T - means
        if filled:
            values[cases.rows] = cases.filled(self.estimate.model)[0] * cases.unit
        return values if self.gaps.is_covariance else values / covariance.diagonal() ** 0.5
