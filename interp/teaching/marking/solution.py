"""Runs a lesson's own answers, to learn what each step should make and which data a script needs."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from copy import copy
from pathlib import Path
from typing import NamedTuple

from interp.declarations.catalog import Catalog
from interp.errors import SycError
from interp.expressions.workspace import Workspace
from interp.formats.tables import Reading
from interp.model.data import Data
from interp.model.matrix import Matrix
from interp.runtime.handlers import Quit
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.storage.locating import Location
from interp.storage.store import Storage
from interp.teaching.checking import state_of
from interp.teaching.lessons import Lesson

Reversals = Mapping[int, Mapping[str, Matrix]]
"""By a step's number, the student's reversed matrices that take the place of the lesson's once that step has run."""


class Solution(NamedTuple):
    after: dict[int, Runtime]
    """The model's session as each step left it, by the step's number."""
    data: list[Path]
    """The files that the answers read, other than samples and those that they saved themselves."""


class _ListingStorage(Storage):
    def __init__(self, note: Callable[[str], None]) -> None:
        super().__init__(note)
        self.data: set[Path] = set()

    def read(self, location: Location, reading: Reading) -> Data:
        path = Path(os.path.normpath(location.path))
        if not location.sample and not path.resolve().is_relative_to(Path.cwd()):
            self.data.add(path)
        return super().read(location, reading)


def solve(lesson: Lesson, home: Path, catalog: Catalog, reversals: Reversals) -> Solution:
    """The answers find their data in `home`, and save in the working folder."""
    model = Runtime(catalog, lambda output: None)
    model.storage = storage = _ListingStorage(model.note)
    after = {}
    with storage.folders.beside(home / lesson.path.name):
        for number, step in enumerate(lesson.steps, 1):
            place = f"Step {number} of {lesson.path.name}"
            try:
                Interpreter(model).run(f"<step {number}>", f"{step.show}\n{step.answer}")
            except Quit:
                raise SycError(f"{place} has QUIT in its commands.") from None
            except SycError as error:
                raise SycError(f"{place} has a command that fails. {error.message}") from None
            for name in step.check:
                if state_of(model, name) is None:
                    raise SycError(f"{place} checks {name}, which its answer does not make.")
            for name, matrix in reversals.get(number, {}).items():
                model.workspace.keep(name, matrix)
            after[number] = _as_it_is(model)
    storage.folders.close()
    return Solution(after, sorted(storage.data))


def _as_it_is(runtime: Runtime) -> Runtime:
    """A copy that later commands do not change. It shares the matrices and the data, which are immutable."""
    kept = copy(runtime)
    kept.state, kept.journal, kept.workspace = copy(runtime.state), runtime.journal.copy(), Workspace()
    for name in runtime.workspace:
        kept.workspace.keep(name, runtime.workspace[name])
    return kept
