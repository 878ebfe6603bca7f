"""One student's way through a lesson."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from interp.errors import SycError
from interp.model.results import Output
from interp.runtime.handlers import Quit
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import DEFAULT_SEED, Runtime
from interp.teaching import progress
from interp.teaching.agreement import adopt_signs
from interp.teaching.checking import fault, misplaced, state_of
from interp.teaching.lessons import Lesson, Step


class Course:
    """The student's session, beside a model session that runs the answers and is always one answer ahead.

    A failure in the model is the lesson's fault, and ends the lesson. A failure in the student's session never does.
    """

    def __init__(self, lesson: Lesson, student: Runtime) -> None:
        self.lesson, self.student = lesson, student
        self.active = True
        self.done = progress.steps_done(lesson) % len(lesson.steps)
        self.shown: list[Output] = []
        """What this step's `show` gave."""
        self._outputs: list[Output] = []
        self._model = Runtime(student.catalog, self._outputs.append)
        if self.done:
            self.restore()
        else:
            self._begin_step()

    @property
    def finished(self) -> bool:
        return self.done == len(self.lesson.steps)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.done]

    def restore(self) -> None:
        """Put both sessions as the earlier steps leave them. The student's other matrices stay."""
        self._model.storage.folders.close()
        self._model = Runtime(self.student.catalog, self._outputs.append)
        earlier = [(place, key) for place in range(self.done) for key in ("show", "answer")]
        with self._ending_on_failure():
            for place, key in earlier:
                self._run(self._model, place, key)
            self._prepare_model()
        self._drop_what_waits()
        for place, key in [*earlier, (self.done, "show")]:
            with self.student.silenced(), suppress(SycError):
                self._run(self.student, place, key)
        self._look()

    def run_answer(self) -> None:
        """Do the step for the student."""
        self.restore()
        with suppress(SycError):
            self._run(self.student, self.done, "answer")
        # A file of the student's own may have hidden one of the lesson's.
        for name in self.step.check:
            if name in self._model.workspace and fault(name, self.student, self._model):
                self.student.workspace.keep(name, self._model.workspace[name])

    def review(self) -> dict[str, str] | None:
        """None if the task is done. Otherwise the mistake in each thing that has changed since the last look."""
        faults = {name: fault(name, self.student, self._model) for name in self.step.check}
        if not any(faults.values()):
            return None
        seen, seen_elsewhere = self._seen, self._seen_elsewhere
        self._look()
        news = {}
        for name, mistake in faults.items():
            has_changed = self._seen[name] is not None and self._seen[name] is not seen[name]
            is_newly_misplaced = self._seen_elsewhere[name] not in ("", seen_elsewhere[name])
            if mistake and (has_changed or is_newly_misplaced):
                news[name] = mistake
        return news

    def accept_signs(self) -> list[str]:
        """Go on with the student's signs. Gives the matrices of this step in which some are reversed."""
        adopted = {name.casefold() for name in adopt_signs(self.student, self._model)}
        return [name for name in self.step.check if name.casefold() in adopted]

    def advance(self) -> None:
        self.done += 1
        progress.record(self.lesson, self.done)
        if self.finished:
            self.close()
        else:
            self._begin_step()

    def go_back(self, place: int) -> None:
        """Return to an earlier step, and remove the results from there on, or they would count as answers."""
        for step in self.lesson.steps[place : self.done + 1]:
            for name in step.check:
                if name == "DATA":
                    self.student.state.data = None
                elif name != "MODEL":
                    self.student.workspace.remove(name)
        self.done = place
        progress.record(self.lesson, place)
        self.restore()

    def close(self) -> None:
        self.active = False
        self._model.storage.folders.close()

    def _begin_step(self) -> None:
        if self.step.show:
            self.restore()  # Its commands need the lesson's data, whatever the student has opened since.
            return
        with self._ending_on_failure():
            self._prepare_model()
        self._look()

    def _drop_what_waits(self) -> None:
        """A SAVE, an INPUT, a BEGIN, a MODEL or a seed of the student's would change what the answers do."""
        state = self.student.state
        state.waiting, state.overlay, state.typed_names = None, None, ()
        state.seed, state.streams_drawn = DEFAULT_SEED, 0
        self.student.enter("")

    def _prepare_model(self) -> None:
        self._outputs.clear()
        self._run(self._model, self.done, "show")
        self.shown = self._outputs.copy()
        self._run(self._model, self.done, "answer")
        for name in self.step.check:
            if state_of(self._model, name) is None:
                raise SycError(self._ended(self.done, f"checks {name}, which its answer does not make"))

    def _look(self) -> None:
        self._seen = {name: state_of(self.student, name) for name in self.step.check}
        self._seen_elsewhere = {name: misplaced(name, self.student, self._model) for name in self.step.check}

    def _run(self, runtime: Runtime, place: int, key: str) -> None:
        """Run a step's `show` or its `answer`."""
        step = self.lesson.steps[place]
        commands, article = (step.answer, "an") if key == "answer" else (step.show, "a")
        if not commands:
            return
        try:
            with runtime.storage.folders.beside(self.lesson.path):
                Interpreter(runtime).run(f"<{key} {place + 1}>", commands)
        except Quit:
            raise SycError(self._ended(place, f"has QUIT in its {key}")) from None
        except SycError as error:
            error.message = f"{self._ended(place, f'has {article} {key} that fails')} {error.message}"
            raise

    def _ended(self, place: int, reason: str) -> str:
        return f"The lesson has ended, since step {place + 1} of {self.lesson.path.name} {reason}."

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise
