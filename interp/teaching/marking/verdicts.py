"""Follows one script's session, and says of each step whether it is right so far."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from interp.runtime.state import Runtime
from interp.teaching.checking import fault, state_of
from interp.teaching.lessons import LETTERS, Lesson, Step
from interp.teaching.marking.signs import Models, SignFollower


class Verdict(NamedTuple):
    """It replaces any earlier one on its step."""

    step: int
    fault: str
    """Nothing, if the step is right."""


class Examiner:
    def __init__(self, lesson: Lesson, signs: SignFollower, student: Runtime, send: Callable[[Verdict], None]) -> None:
        self._signs, self._student, self._send = signs, student, send
        self._open = {number: step for number, step in enumerate(lesson.steps, 1) if step.kind != "reading"}
        self._seen: dict[int, list[object]] = {}
        self._chosen: dict[int, str] = {}

    def look(self) -> None:
        """After each top-level command."""
        has_tasks_left = any(step.kind == "task" for step in self._open.values())
        has_new_signs = has_tasks_left and self._signs.follow()
        for number, step in list(self._open.items()):
            if step.kind == "choice":
                self._look_at_choice(number, step)
            elif self._has_news(number, step) or (has_new_signs and not self._faults(number, step)):
                self._judge(number, step)

    def finish(self) -> None:
        """Give a reason for each task of which nothing was seen, since it may be there under another name."""
        for number, step in list(self._open.items()):
            if step.kind == "task" and number not in self._seen:
                self._judge(number, step)

    def _has_news(self, number: int, step: Step) -> bool:
        """Whether a checked name has a new value. One that is gone is no news: its last fault says more."""
        now: list[object] = [state_of(self._student, name) for name in step.check]
        before = self._seen.get(number, [None] * len(now))
        if all(new is None or new is old for new, old in zip(now, before, strict=True)):
            return False
        self._seen[number] = now
        return True

    def _faults(self, number: int, step: Step) -> str:
        def faults_against(models: Models) -> str:
            return " ".join(filter(None, (fault(name, self._student, models[number]) for name in step.check)))

        if any(not faults_against(models) for models in self._signs.former):
            return ""
        return faults_against(self._signs.models)

    def _judge(self, number: int, step: Step) -> None:
        faults = self._faults(number, step)
        self._send(Verdict(number, faults))
        if not faults:
            del self._open[number]

    def _look_at_choice(self, number: int, step: Step) -> None:
        """A question stays open to the end, so that only the last choice counts."""
        chosen = self._student.tokens.get(f"step{number}")
        if chosen is not None and chosen != self._chosen.get(number):
            self._chosen[number] = chosen
            self._send(Verdict(number, _fault_of_choice(step, chosen)))


def _fault_of_choice(step: Step, chosen: str) -> str:
    number = step.choice_meant(chosen)
    if number is None or not 1 <= number <= len(step.choices):
        return f"The choice should be one letter, from a to {LETTERS[len(step.choices) - 1]}."
    if number == step.correct:
        return ""
    return f"Choice {LETTERS[number - 1]} is wrong. {step.why[number - 1] if step.why else ''}".strip()


def not_done(number: int, step: Step) -> str:
    """The reason for a step on which there is no verdict."""
    if step.kind == "choice":
        return f"No choice was made with TOKEN &step{number}=letter."
    return "The script ended before it was done."
