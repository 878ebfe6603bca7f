"""One student's way through a lesson, and the record of how far each lesson has got."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from interp.errors import SycError
from interp.runtime.handlers import Quit
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.storage.atomic import whole_file
from interp.teaching.checking import fault, state_of
from interp.teaching.lessons import Lesson, Step, load, names, shipped


def overview() -> str:
    lines, progress = ["Lessons", ""], _progress()
    for number, (name, lesson) in enumerate(zip(names(), map(load, shipped()), strict=True), 1):
        done, steps = progress.get(lesson.key, 0), len(lesson.steps)
        state = ""
        if done >= steps:
            state = "  (finished)"
        elif done:
            state = f"  (at step {done + 1} of {steps})"
        lines.append(f"  {number}  {name:<12}{lesson.title}{state}")
    closing = [
        "",
        "At the prompt, TUTORIAL 1 starts or resumes a lesson.",
        f"To write your own, copy one from {shipped()[0].parent}.",
    ]
    return "\n".join(lines + closing)


def _progress_path() -> Path:
    return user_state_path("sycrun", appauthor=False) / "lessons.json"


def _progress() -> dict[str, int]:
    with suppress(OSError, ValueError, AttributeError):
        return {key: done for key, done in json.loads(_progress_path().read_bytes()).items() if isinstance(done, int)}
    return {}


class Course:
    """One student's way through a lesson, beside a session that runs the answers.

    Any error from it ends the lesson.
    """

    def __init__(self, lesson: Lesson, student: Runtime) -> None:
        self.lesson, self.student = lesson, student
        self._model = Runtime(student.catalog, lambda output: None)
        self.active = True
        self.done = _progress().get(lesson.key, 0) % len(lesson.steps)
        with self._ending_on_failure():
            for place in range(self.done):
                self._run_silently(self._model, place)
                self._run_silently(student, place)
            self._begin_step()

    @property
    def finished(self) -> bool:
        return self.done == len(self.lesson.steps)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.done]

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def _run(self, runtime: Runtime, place: int) -> None:
        """Run the answer to the step at that place."""
        try:
            with runtime.storage.folders.beside(self.lesson.path):
                Interpreter(runtime).run(f"<answer {place + 1}>", self.lesson.steps[place].answer)
        except Quit:
            raise SycError(self._ended(place, "has QUIT in its answer")) from None
        except SycError as error:
            error.message = f"{self._ended(place, 'has an answer that fails')} {error.message}"
            raise

    def _ended(self, place: int, fault: str) -> str:
        return f"The lesson has ended, since step {place + 1} of {self.lesson.path.name} {fault}."

    def _run_silently(self, runtime: Runtime, place: int) -> None:
        with runtime.silenced():
            self._run(runtime, place)

    def _begin_step(self) -> None:
        self._run_silently(self._model, self.done)
        self._seen = {name: state_of(self.student, name) for name in self.step.check}
        for name in self.step.check:
            if state_of(self._model, name) is None:
                raise SycError(self._ended(self.done, f"checks {name}, which its answer does not make"))

    def run_answer(self) -> None:
        """Do the step for the student."""
        with self._ending_on_failure():
            self._run(self.student, self.done)

    def review(self) -> list[str] | None:
        """None if the step is done. Otherwise what is wrong with anything that has changed since the last look."""
        faults, solved = [], True
        for name in self.step.check:
            found = state_of(self.student, name)
            mistake = fault(name, self.student, self._model)
            if mistake:
                solved = False
                has_changed = found is not None and found is not self._seen[name]
                if has_changed:
                    faults.append(mistake)
            self._seen[name] = found
        return None if solved else faults

    def advance(self) -> None:
        self.done += 1
        with suppress(OSError, SycError):  # A lesson is worth having even where its place cannot be kept.
            _progress_path().parent.mkdir(parents=True, exist_ok=True)
            with whole_file(_progress_path()) as temporary:
                temporary.write_text(json.dumps(_progress() | {self.lesson.key: self.done}), encoding="utf-8")
        if self.finished:
            self.close()
        else:
            with self._ending_on_failure():
                self._begin_step()

    def close(self) -> None:
        self.active = False
        self._model.storage.folders.close()
