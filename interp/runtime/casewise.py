"""An IF that works case by case, as one does that holds only LET, RECODE and DELETE."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from interp.errors import blame
from interp.expressions.evaluator import Scope
from interp.runtime.state import Runtime
from interp.stats.arrays import Flags
from interp.syntax.blocks import Branch, Step
from interp.syntax.statements import Statement
from interp.syntax.tree import Node


class CasewiseIf:
    """`condition_of` reads the head of an arm, and `execute` runs a statement on some of the cases.

    A DELETE shortens the data on the way. So flags are for the cases as they stood when their IF began, and
    `remaining` picks out those that are still there.
    """

    def __init__(
        self, runtime: Runtime, condition_of: Callable[[Statement], Node], execute: Callable[[Statement, Flags], None]
    ) -> None:
        self._runtime = runtime
        self._condition_of = condition_of
        self._execute = execute

    def run(self, branch: Branch, cases: Flags) -> Flags:
        """Run each arm on those of the cases that it applies to. Gives the cases that no DELETE has removed."""
        remaining, undecided = np.ones(len(cases), bool), cases
        for arm in branch.arms:
            condition, verdict = self._condition_of(arm.head), np.full(len(cases), np.nan)
            with blame(condition.span):
                scope = Scope(self._runtime, self._runtime.data.table, undecided[remaining])
                verdict[remaining] = scope.truth(condition)
            chosen, undecided = undecided & (verdict == 1), undecided & (verdict == 0)
            # A condition on variables runs even for no case, so that the same variables are made from any data.
            if chosen.any() or scope.variables_read:
                self._steps(arm.body, chosen, remaining)
            if not (undecided.any() or scope.variables_read):
                return remaining
        self._steps(branch.otherwise, undecided, remaining)
        return remaining

    def _steps(self, steps: tuple[Step, ...], cases: Flags, remaining: Flags) -> None:
        """Cases that are deleted are struck from `remaining`."""
        for step in steps:
            if isinstance(step, Branch):
                remaining[remaining] = self.run(step, cases[remaining])
            elif isinstance(step, Statement):
                self._execute(step, cases[remaining])
                if self._runtime.data.table.height < remaining.sum():
                    remaining &= ~cases
