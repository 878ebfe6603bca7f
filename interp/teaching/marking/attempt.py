"""One script's process: the lesson's answers run, then the script, and verdicts are sent as they come."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Call
from interp.errors import SycError
from interp.formats.decoding import read_text
from interp.model.results import Result
from interp.runtime.handlers import Quit, Request
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.syntax import blocks
from interp.teaching.commands import tutorial
from interp.teaching.lessons import Lesson
from interp.teaching.marking import scratch
from interp.teaching.marking.processes import Clock
from interp.teaching.marking.signs import SignFollower
from interp.teaching.marking.solution import Reversals, Solution, solve
from interp.teaching.marking.verdicts import Examiner, Verdict


class Failure(NamedTuple):
    text: str


class DataFile(NamedTuple):
    path: Path


Message = Verdict | Failure | DataFile | Clock


class Attempt(NamedTuple):
    """All paths are absolute."""

    lesson: Lesson
    home: Path
    """Where the lesson's data are."""
    make_catalog: Callable[[], Catalog]
    script: Path | None = None
    """None to try the lesson alone."""

    def run(self, folder: Path, send: Callable[[Message], None]) -> None:
        try:
            self._run(folder, send)
        except SycError as error:
            send(Failure(f"{error.message} {error.hint}".strip()))
        except OSError as failure:
            send(Failure(f"{failure.filename or 'A file'} cannot be used: {failure.strerror or failure}."))

    def _run(self, folder: Path, send: Callable[[Message], None]) -> None:
        catalog, text = self.make_catalog(), _text_of(self.script) if self.script else ""

        def solved(reversals: Reversals) -> Solution:
            """In a folder and on a clock of its own, so that the script neither finds its files nor pays for it."""
            send(Clock.ASIDE)
            scratch.enter(folder / "model", may_read_elsewhere=True)
            try:
                return solve(self.lesson, self.home, catalog, reversals)
            finally:
                scratch.enter(folder / "script", may_read_elsewhere=False)
                shutil.rmtree(folder / "model", ignore_errors=True)
                send(Clock.RESUME)

        # A session cannot be sent between processes, so each script has the answers run anew.
        solution = solved({})
        scratch.copy_data(solution.data, self.home)
        for path in solution.data:
            send(DataFile(path))
        send(Clock.RESTART)
        student = Runtime(catalog, lambda output: None)
        signs = SignFollower(student, solution.after, lambda reversals: solved(reversals).after)
        examiner = Examiner(self.lesson, signs, student, send)
        with suppress(Quit):
            _Watched(student, examiner, send).run(self.script.name if self.script else "", text)
        examiner.finish()


def _text_of(script: Path) -> str:
    if script.is_symlink() or not script.is_file():
        raise SycError("It was not run, since it is a link or a device and not a file.")
    return read_text(script)


class _Watched(Interpreter):
    """Goes on after any failure, and shows the session to the examiner after each top-level command."""

    def __init__(self, runtime: Runtime, examiner: Examiner, send: Callable[[Failure], None]) -> None:
        super().__init__(runtime, self._report)
        self._examiner, self._send = examiner, send
        self._is_within_command = self._has_reported = False

    def _report(self, error: SycError) -> None:
        """The first alone, since later ones often follow from it."""
        if not self._has_reported:
            self._has_reported = True
            line = f", at line {error.labels[0].span.line}" if error.labels else ""
            self._send(Failure(f"First error{line}: {error.message}"))

    def _steps(self, steps: Iterable[blocks.Step]) -> bool:
        if self._is_within_command:
            return super()._steps(steps)
        self._is_within_command = True
        try:
            return super()._steps(steps)
        except Quit:
            raise
        except Exception as failure:  # A fault of ours should not cost a student the later steps.
            self._report(SycError(f"sycrun itself failed, with {type(failure).__name__}."))
            return False
        finally:
            self._is_within_command = False
            self._examiner.look()

    def _carry_out(self, call: Call) -> list[Result] | Request:
        if call.command is tutorial:
            raise SycError("TUTORIAL cannot be used in a script that is being marked.")
        return super()._carry_out(call)
