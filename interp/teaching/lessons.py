"""Lessons are TOML files. A step is done when the student's workspace agrees with what the step's answer makes."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import sycrun_scripts
from platformdirs import user_state_path

from interp.errors import SycError, did_you_mean
from interp.formats.decoding import read_text
from interp.model.data import Data
from interp.model.matrix import Column, Matrix, is_text
from interp.runtime.handlers import Quit
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.storage.atomic import whole_file


class Step(NamedTuple):
    say: str
    answer: str
    check: list[str]
    """Names of matrices, or DATA for the data in use, or MODEL for the variables to factor."""
    hint: str
    then: str = ""
    """What to say once it is done."""


class Lesson(NamedTuple):
    path: Path
    title: str
    steps: list[Step]

    @property
    def key(self) -> str:
        return self.path.stem if self.path in _shipped() else str(self.path.resolve())


def _shipped() -> list[Path]:
    return sorted(Path(sycrun_scripts.__file__).with_name("lessons").glob("*.toml"))


def names() -> list[str]:
    return [path.stem.partition("-")[2] for path in _shipped()]


def find(name: str) -> Lesson:
    for path in _shipped():
        if name.lower() in path.stem.split("-", 1):
            return _load(path)
    for path in (Path(name), Path(f"{name}.toml")):
        if path.is_file():
            return _load(path)
    raise SycError(
        f"There is no lesson named {name}.", hint=did_you_mean(name, names()) or "TUTORIAL alone lists them."
    )


def _load(path: Path) -> Lesson:
    try:
        content = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as failure:
        raise SycError(f"{path} is not valid TOML: {failure}.") from None
    entries, steps = content.get("step"), []
    if not isinstance(content.get("title"), str) or not isinstance(entries, list) or not entries:
        raise SycError(f"{path} needs a title and at least one [[step]].")
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"say": str(say), "answer": str(answer), "check": [str(), *_] as check, "hint": str(hint)}:
                steps.append(
                    Step(say.strip(), answer.strip(), list(map(str, check)), hint, str(entry.get("then", "")).strip())
                )
            case _:
                raise SycError(
                    f"Step {number} of {path} needs say, answer and hint as text, and check as a list of names."
                )
    return Lesson(path, content["title"], steps)


def overview() -> str:
    lines, progress = ["Lessons", ""], _progress()
    for number, (name, lesson) in enumerate(zip(names(), map(_load, _shipped()), strict=True), 1):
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
        f"To write your own, copy one from {_shipped()[0].parent}.",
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
        self._seen = {name: _state_of(self.student, name) for name in self.step.check}
        for name in self.step.check:
            if _state_of(self._model, name) is None:
                raise SycError(self._ended(self.done, f"checks {name}, which its answer does not make"))

    def run_answer(self) -> None:
        """Do the step for the student."""
        with self._ending_on_failure():
            self._run(self.student, self.done)

    def review(self) -> list[str] | None:
        """None if the step is done. Otherwise what is wrong with anything that has changed since the last look."""
        faults, solved = [], True
        for name in self.step.check:
            found = _state_of(self.student, name)
            fault = _difference(name, found, _state_of(self._model, name))
            if fault:
                solved = False
                has_changed = found is not None and found is not self._seen[name]
                if has_changed:
                    faults.append(fault)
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


def _state_of(runtime: Runtime, name: str) -> Data | Matrix | tuple[str, ...] | None:
    if name == "DATA":
        return runtime.state.data.table if runtime.state.data else None
    if name == "MODEL":
        return runtime.state.of_module.variables or None
    if name not in runtime.workspace:
        return None
    return runtime.workspace[name]


def _columns_agree(ours: Column, theirs: Column) -> bool:
    """Numbers need agree only as far as the three decimals that are printed."""
    if is_text(ours):
        return np.array_equal(ours, theirs)
    return np.allclose(ours, theirs, rtol=1e-3, atol=6e-4, equal_nan=True)


def _difference(name: str, found: object, wanted: object) -> str:
    found, wanted = (each.as_matrix() if isinstance(each, Data) else each for each in (found, wanted))
    if not isinstance(found, Matrix) or not isinstance(wanted, Matrix):
        return "" if found == wanted else "The MODEL has other variables, or has them in another order."
    what = "The data" if name == "DATA" else name
    if found.shape != wanted.shape:
        return f"{what} should be {wanted.dimensions}, not {found.dimensions}."
    same = found.text_places == wanted.text_places and all(
        _columns_agree(ours, theirs) for ours, theirs in zip(found.columns, wanted.columns, strict=True)
    )
    return "" if same else f"The shape is right, but {what} should hold other numbers."
