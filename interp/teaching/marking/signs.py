"""Keeps the lesson's answers in step with the signs of a student's eigenvectors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from interp.model.matrix import Matrix
from interp.runtime.state import Runtime
from interp.teaching.agreement import agree, reversals
from interp.teaching.marking.solution import Reversals

Models = Mapping[int, Runtime]


class SignFollower:
    """`models` is the lesson's session after each step. `solve` makes those anew, with some matrices reversed."""

    def __init__(self, student: Runtime, models: Models, solve: Callable[[Reversals], Models]) -> None:
        self.models = models
        self.former: list[Models] = []
        """For signs that the student had, and then reversed. What was derived from those is still right."""
        self._student, self._solve = student, solve
        self._reversals: dict[int, dict[str, Matrix]] = {}
        self._seen: dict[str, Matrix] = {}

    def follow(self) -> bool:
        """After each command. Gives whether the models have changed."""
        before, workspace = self._seen, self._student.workspace
        self._seen = {name: workspace[name] for name in workspace}
        changed = [name for name, matrix in self._seen.items() if matrix is not before.get(name)]
        turned = {name for number in self.models for name in self._reversed_at(number, changed)}
        if not turned:
            return False
        if all(name in before and self._is_in_the_lesson(name, before[name]) for name in turned):
            self.former.append(self.models)
        # All names now, since the lesson's later matrices may turn where the student's, made earlier, do not.
        for number in list(self.models):
            if found := self._reversed_at(number, self._seen):
                self._reversals.setdefault(number, {}).update(found)
                self.models = self._solve(self._reversals)
        return True

    def _reversed_at(self, number: int, names: Iterable[str]) -> dict[str, Matrix]:
        found = reversals(self._student, self.models[number], names)
        return {name: matrix for name, matrix in found.items() if not self._is_in_the_lesson(name, matrix)}

    def _is_in_the_lesson(self, name: str, matrix: Matrix) -> bool:
        """Whether some step gives the name these very signs. A reversal that the lesson asks for is none."""
        return any(name in model.workspace and agree(matrix, model.workspace[name]) for model in self.models.values())
