"""Solves the matrices of all groups as stacks, which is many times faster than one by one."""

from __future__ import annotations

import numpy as np

from interp.limits import require_memory
from interp.stats.arrays import Floats, batches
from interp.stats.factoring import Recipe, Solution, factor, from_components


class Solver:
    """Collects problems, and solves all that are waiting when the first solution is asked for."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self._waiting: dict[int, tuple[Floats, int]] = {}
        self._solved: dict[int, Solution] = {}

    def add(self, matrix: Floats, factors: int) -> int:
        """Gives the ticket with which to ask for its solution."""
        ticket = self._next_ticket(factors)
        self._waiting[ticket] = matrix, factors
        return ticket

    def add_components(self, loadings: Floats, variances: Floats) -> int:
        """For those that have been extracted already."""
        ticket = self._next_ticket(loadings.shape[1])
        self._solved[ticket] = from_components(loadings[None], variances[None], self.recipe).at(0)
        return ticket

    def _next_ticket(self, factors: int) -> int:
        if self.recipe.rotates:
            starts = self.recipe.start_count(factors)
            require_memory(4 * starts * factors**2, f"Rotating from {starts:,} starts")
        return len(self._waiting) + len(self._solved)

    def solution(self, ticket: int) -> Solution:
        if self._waiting:
            for factors in {factors for _, factors in self._waiting.values()}:
                self._solve(factors)
            self._waiting.clear()
        return self._solved[ticket]

    def _solve(self, factors: int) -> None:
        alike = [(ticket, matrix) for ticket, (matrix, count) in self._waiting.items() if count == factors]
        for batch in batches(len(alike), alike[0][1].size):
            tickets, matrices = zip(*alike[batch.start : batch.stop], strict=True)
            stack = factor(np.array(matrices), factors, self.recipe)
            self._solved.update((ticket, stack.at(place)) for place, ticket in enumerate(tickets))
