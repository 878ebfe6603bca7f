"""Runs text in a session. The file runner, the REPL and the Python API all come through here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from interp import limits
from interp.errors import Source, Span, SycError, blame
from interp.expressions.evaluator import Scope
from interp.formats.decoding import read_text
from interp.model.matrix import spelled
from interp.model.names import Names
from interp.model.results import Echo, Plot, Result, Table
from interp.runtime.binding import Call, bind, text_of
from interp.runtime.catalog import DRAWING, LACKING, SKIPPED
from interp.runtime.state import Runtime
from interp.runtime.tokens import filled_in, refuse_unset
from interp.syntax import tree
from interp.syntax.blocks import Branch, Loop, Reader, Step, TypedData, structural_fault
from interp.syntax.statements import Lines, Statement

_CASEWISE_COMMANDS = {"LET", "DELETE", "RECODE"}
_NOT_WORK = {"HELP", "TUTORIAL", "CSAVE"}


class Quit(Exception):  # noqa: N818
    """QUIT ends the run."""


class _RunawayError(SycError):
    """Ends every enclosing file and loop, even under --keep-going."""


class Interpreter:
    """With `on_error`, a failed command is passed to it and the run goes on. Without, its error is raised."""

    def __init__(self, runtime: Runtime, on_error: Callable[[SycError], None] | None = None) -> None:
        self.runtime = runtime
        self.on_error = on_error
        self._frames: list[Callable[[], str]] = []
        self._calls: dict[Statement, Call] = {}
        self._has_skipped = False
        self._has_failed = False

    def run(self, name: str, text: str) -> None:
        runtime = self.runtime
        runtime.submit, failed = self._submit, True
        try:
            with np.errstate(all="ignore"):
                for step, written in self._echoed(Lines(name, text)):
                    runtime.reported.clear()
                    self._calls.clear()
                    word = runtime.catalog.full_name(step.word.text) if isinstance(step, Statement) else ""
                    if self._steps([step]) and word not in _NOT_WORK:
                        runtime.journal.append(written)
            failed = self._has_failed
        except Quit:
            failed = self._has_failed
            raise
        finally:
            runtime.write_transcript(failed)

    def run_file(self, path: Path) -> None:
        with self.runtime.storage.folders.beside(path):
            self.run(str(path), read_text(path))

    def _echoed(self, lines: Lines) -> Iterator[tuple[Step, str]]:
        """Each step with its lines as they were written, and the comments before them."""
        runtime, start = self.runtime, 0
        for step in Reader(lines, runtime.catalog.full_name, awaiting_data=bool(runtime.state.typed_names)):
            written, start = "\n".join(lines.lines[start : lines.next]).strip(), lines.next
            runtime.emit(Echo(written, runtime.state.echo))
            yield structural_fault(step) or step, written

    def _submit(self, path: Path, span: Span) -> None:
        steps = (step for step, _ in self._echoed(Lines(str(path), read_text(path))))
        with self.runtime.storage.folders.beside(path), self._inside(span, lambda: f"submitted from {span.place}"):
            self._steps(steps)

    @contextmanager
    def _inside(self, span: Span, describe: Callable[[], str]) -> Iterator[None]:
        if len(self._frames) >= limits.NESTING_DEPTH:
            message = f"Blocks and SUBMIT are nested more than {limits.NESTING_DEPTH} deep."
            raise _RunawayError(message, span, hint="Does a file submit itself?")
        self._frames.append(describe)
        try:
            yield
        finally:
            self._frames.pop()

    def _steps(self, steps: Iterable[Step]) -> bool:
        """Whether all succeeded."""
        succeeded = True
        for step in steps:
            try:
                match step:
                    case Statement():
                        self._execute(step)
                    case Loop():
                        self._loop(step)
                    case Branch():
                        self._branch(step)
                    case TypedData():
                        self._execute(step.head, step.rows)
                    case SycError():
                        raise step
            except SycError as error:
                error.trail = error.trail or [text for frame in reversed(self._frames) if (text := frame())]
                if self.on_error is None or (isinstance(error, _RunawayError) and self._frames):
                    raise
                if (key := (error.message, *error.labels)) not in self.runtime.reported:
                    self.runtime.reported.add(key)
                    self.on_error(error)
                succeeded, self._has_failed = False, True
        return succeeded

    def _call(self, statement: Statement) -> Call | None:
        """The bound command, made once however often a loop runs it. None for a command that is skipped."""
        if call := self._calls.get(statement):
            return call
        runtime = self.runtime
        name = runtime.catalog.full_name(statement.word.text)
        if name in SKIPPED:
            self._skip(name, statement)
            return None
        with blame(statement.span):
            filled = filled_in(statement, self._token, self._unset_token, defines=name == "TOKEN")
        if filled is not statement:
            return self._call(filled) if not name and "&" not in filled.text else bind(runtime.catalog, filled)
        call = self._calls[statement] = bind(runtime.catalog, statement)
        return call

    def _skip(self, name: str, statement: Statement) -> None:
        data = self.runtime.state.data
        self.runtime.catalog.refuse_if_cut_short(statement, data.names if data else Names())
        if not self._has_skipped:
            text = f"{name} is skipped, as are SYSTAT's other graphics, window and label commands. No number changes."
            self.runtime.warn(text, statement.word)
        self._has_skipped = True
        if name in DRAWING:
            self.runtime.state.plots = None

    def _token(self, name: str) -> str | None:
        counters = self.runtime.counters
        if name in counters and name in self.runtime.tokens:
            raise SycError(f"&{name} could be the token or the loop variable.", hint="Give one of them another name.")
        return spelled(counters[name]) if name in counters else self.runtime.tokens.get(name)

    def _unset_token(self, span: Span) -> str:
        if self.runtime.ask is None:
            return refuse_unset(span)
        value = self.runtime.tokens[span.text[1:].casefold()] = self.runtime.ask(span.text)
        self.runtime.journal.append(f'TOKEN {span.text}="{value}"')
        return value

    def _execute(
        self, statement: Statement, typed: Source | None = None, cases: NDArray[np.bool_] | None = None
    ) -> None:
        runtime, state = self.runtime, self.runtime.state
        if statement not in self._calls or self._calls[statement].command.is_analysis:
            self._forget_plots_before(statement)
        call = self._call(statement)
        if call is None:
            return
        command, before = call.command, vars(state).copy()
        try:
            require_module(runtime, call)
            if call.options.given:
                call = call._replace(options=call.options.evaluated(Scope(runtime).number, Scope(runtime).knows))
            if typed is not None or cases is not None:
                call = call._replace(typed=typed, cases=cases)
            if results := list(command.run(runtime, call) or ()):
                before = {}  # It has taken effect, whatever befalls the printing.
                self._show(results)
        except BaseException as failure:
            if command.name != "SUBMIT":
                vars(state).update(before)
            raise _for_the_user(failure, call.span) from None

    def _forget_plots_before(self, statement: Statement) -> None:
        """After an analysis, even one that failed or that sycrun lacks, GSAVE must not write an earlier one's plot."""
        catalog = self.runtime.catalog
        name = catalog.full_name(statement.word.text)
        is_analysis = name in catalog.commands and catalog.commands[name].is_analysis
        if is_analysis or name in LACKING or (not name and self.on_error):
            self.runtime.state.plots = ()

    def _show(self, results: list[Result]) -> None:
        runtime, state = self.runtime, self.runtime.state
        state.plots = tuple(result for result in results if isinstance(result, Plot)) or state.plots
        for result in results:
            if runtime.prints("SHORT") or not isinstance(result, Plot):
                runtime.emit(result._replace(style=state.style) if isinstance(result, Table) else result)

    def _head(self, statement: Statement) -> Call:
        call = self._call(statement)
        assert call is not None, "FOR, WHILE and IF are never skipped"
        return call

    def _loop(self, loop: Loop) -> None:
        call = self._head(loop.head)
        if call.command.name == "FOR":
            self._count(call, loop.body)
            return
        passes, on_error = 0, self.on_error
        # Going on after a failure could leave the condition true for ever.
        self.on_error = None
        try:
            with self._inside(call.span, lambda: f"in pass {passes} of the WHILE at {call.span.place}"):
                while self._decide(self._head(loop.head).arguments[0]) == 1:
                    passes += 1
                    self._steps(loop.body)
        finally:
            self.on_error = on_error

    def _count(self, call: Call, body: tuple[Step, ...]) -> None:
        counters, name = self.runtime.counters, text_of(call.arguments[0])
        key = name.casefold()
        first, last, step = [*map(Scope(self.runtime).number, call.arguments[1:]), 1.0][:3]
        if key in counters:
            raise SycError(f"{name} already counts an enclosing loop.", call.arguments[0].span)
        if step == 0 or not np.isfinite((last - first) / step):
            raise SycError("With this STEP the loop would never end.", call.arguments[-1].span)
        try:
            with self._inside(
                call.span, lambda: f"where {name}={spelled(counters[key])} in the FOR at {call.span.place}"
            ):
                for passes in range(int(np.floor((last - first) / step + 1e-9)) + 1):
                    value = first + passes * step
                    counters[key] = value if value.is_integer() else float(spelled(value))
                    self._steps(body)
        finally:
            counters.pop(key, None)

    def _decide(self, condition: tree.Node) -> float:
        value = Scope(self.runtime).evaluate(condition)
        if value.matrix.shape != (1, 1):
            raise SycError("A condition must be one number here.", value.label)
        return float(abs(np.sign(value.numbers()[0, 0])))

    def _branch(self, branch: Branch) -> None:
        state = self.runtime.state
        if state.data and self._is_casewise(branch):
            before = vars(state).copy()
            try:
                self._branch_by_case(branch, np.ones(state.data.table.height, bool))
            except BaseException as failure:
                vars(state).update(before)
                raise _for_the_user(failure, branch.arms[0].head.span) from None
            return
        steps = self._chosen_steps(branch)
        with self._inside(branch.arms[0].head.span, str):
            self._steps(steps)

    def _chosen_steps(self, branch: Branch) -> tuple[Step, ...]:
        for arm in branch.arms:
            verdict = self._decide(self._head(arm.head).arguments[0])
            if verdict != 0:
                return arm.body if verdict == 1 else ()
        return branch.otherwise

    def _is_casewise(self, step: Step) -> bool:
        if isinstance(step, Branch):
            return all(map(self._is_casewise, step.steps))
        return isinstance(step, Statement) and self.runtime.catalog.full_name(step.word.text) in _CASEWISE_COMMANDS

    def _branch_by_case(self, branch: Branch, cases: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Run each arm on the cases that it applies to. Gives the cases that no DELETE has removed."""
        left, undecided = np.ones(len(cases), bool), cases
        for arm in branch.arms:
            condition, verdict = self._head(arm.head).arguments[0], np.full(len(cases), np.nan)
            with blame(condition.span):
                scope = Scope(self.runtime, self.runtime.data.table, undecided[left])
                verdict[left] = scope.truth(condition)
            chosen, undecided = undecided & (verdict == 1), undecided & (verdict == 0)
            # A condition on variables runs even for no case, so that the same variables are made from any data.
            if chosen.any() or scope.variables_read:
                self._steps_by_case(arm.body, chosen, left)
            if not (undecided.any() or scope.variables_read):
                return left
        self._steps_by_case(branch.otherwise, undecided, left)
        return left

    def _steps_by_case(self, steps: tuple[Step, ...], cases: NDArray[np.bool_], left: NDArray[np.bool_]) -> None:
        """Cases that are deleted are struck from `left`."""
        for step in steps:
            if isinstance(step, Branch):
                left[left] = self._branch_by_case(step, cases[left])
            elif isinstance(step, Statement):
                self._execute(step, cases=cases[left])
                if self.runtime.data.table.height < left.sum():
                    left &= ~cases


def require_module(runtime: Runtime, call: Call) -> None:
    module = call.command.module
    if module and module != runtime.state.module:
        hint = f"Put the command {module} before it."
        raise SycError(f"{call.command.name} belongs to the {module} module.", call.statement.word, hint=hint)


def _for_the_user(failure: BaseException, span: Span) -> BaseException:
    """The failure as the user should see it: a SycError with a place, where the data or the machine is at fault."""
    if isinstance(failure, MemoryError):
        failure = SycError("There is not enough memory for this.")
    elif isinstance(failure, np.linalg.LinAlgError):
        failure = SycError("The calculation broke down: the numbers are too large, too small or too nearly dependent.")
    elif isinstance(failure, UnicodeError):
        failure = SycError("Some of the text is not valid Unicode, or cannot be a file's name on this system.")
    elif isinstance(failure, OSError) and not isinstance(failure, BrokenPipeError):
        failure = SycError(f"{failure.filename or 'A file'} cannot be used: {failure.strerror or failure}.")
    return failure.locate(span) if isinstance(failure, SycError) else failure
