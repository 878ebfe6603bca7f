"""Runs text in a session. The file runner, the REPL and the Python API all come through here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from interp import limits
from interp.declarations.binding import bind
from interp.declarations.commands import Call, Command
from interp.declarations.foreign import Foreign, not_drawn
from interp.errors import Source, Span, SycError, blame
from interp.expressions.evaluator import Scope
from interp.formats.decoding import read_text
from interp.model.matrix import spelled
from interp.model.names import Names
from interp.model.results import Echo, Result, Table
from interp.runtime.bare import as_show
from interp.runtime.driver import analyse
from interp.runtime.handlers import Action, Analysis, Instead, Quit, Request, StartLesson, Submit
from interp.runtime.state import Runtime
from interp.runtime.tokens import filled_in, refuse_unset
from interp.syntax import tree
from interp.syntax.blocks import Branch, Loop, Reader, Step, TypedData, structural_fault
from interp.syntax.statements import Lines, Statement
from interp.syntax.tree import text_of


class _RunawayError(SycError):
    """Ends every enclosing file and loop, even under --keep-going."""


class Interpreter:
    """With `on_error`, a failed command is passed to it and the run goes on. Without, its error is raised.

    `ask` gets the value of an unset token from the user. There is one only at the prompt.
    """

    def __init__(
        self,
        runtime: Runtime,
        on_error: Callable[[SycError], None] | None = None,
        ask: Callable[[str], str] | None = None,
    ) -> None:
        self.runtime = runtime
        self.on_error = on_error
        self._ask = ask
        self._frames: list[Callable[[], str]] = []
        self._calls: dict[tuple[Statement, str], Call] = {}
        self._for_the_prompt: list[StartLesson] = []
        self._has_skipped = False
        self._has_failed = False
        self._misstated: tuple[str, Statement] | None = None
        """Under --keep-going, a failed line that was to state the next analysis, and its module."""

    def run(self, name: str, text: str, first_line: int = 1) -> list[StartLesson]:
        """Gives what the commands asked of the prompt."""
        runtime, failed = self.runtime, True
        self._for_the_prompt = []
        try:
            with np.errstate(all="ignore"):
                for step, written in self._echoed(Lines(name, text, first_line)):
                    runtime.reported.clear()
                    self._calls.clear()
                    command = self._command_of(step)
                    if self._steps([step]) and (command is None or command.is_journaled):
                        runtime.journal.append(written)
            failed = self._has_failed
        except Quit:
            failed = self._has_failed
            raise
        finally:
            runtime.write_transcript(failed)
        return self._for_the_prompt

    def run_file(self, path: Path) -> None:
        with self.runtime.storage.folders.beside(path):
            self.run(str(path), read_text(path))

    def _command_of(self, step: Step) -> Command | None:
        meaning = self._meaning(step) if isinstance(step, Statement) else None
        return meaning if isinstance(meaning, Command) else None

    def _meaning(self, statement: Statement) -> Command | Foreign | None:
        return self.runtime.catalog.find(statement.word.text, self.runtime.state.module)

    def _echoed(self, lines: Lines) -> Iterator[tuple[Step, str]]:
        """Each step with its lines as they were written, and the comments before them."""
        runtime, start = self.runtime, 0
        for step in Reader(lines, runtime.catalog.role, awaiting_data=bool(runtime.state.typed_names)):
            written, start = "\n".join(lines.lines[start : lines.next]).strip(), lines.next
            runtime.emit(Echo(written, runtime.state.echo))
            yield structural_fault(step) or step, written

    def _submit(self, request: Submit, span: Span) -> None:
        state, path = self.runtime.state, request.path
        steps = (step for step, _ in self._echoed(Lines(str(path), read_text(path))))
        starts_echo = request.echo and not state.echo
        state.echo |= request.echo
        try:
            with self.runtime.storage.folders.beside(path), self._inside(span, lambda: f"submitted from {span.place}"):
                self._steps(steps)
        finally:
            if starts_echo:
                state.echo = False

    def _run_whole(self, text: str, name: str, line: int) -> None:
        """The commands that one stands for, so that none runs after a failure."""
        on_error, self.on_error = self.on_error, None
        try:
            self._steps(Reader(Lines(name, text, line), self.runtime.catalog.role))
        finally:
            self.on_error = on_error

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
                        self._execute(step.head, typed=step.rows)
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
                if isinstance(step, Statement) and self._states_an_analysis(step):
                    self._misstated = self.runtime.state.module, step
        return succeeded

    def _states_an_analysis(self, statement: Statement) -> bool:
        command = self._command_of(statement)
        return isinstance(command, Action) and (command.module != "" or command.states_an_analysis)

    def _require_stated(self, command: Command) -> None:
        """An analysis that ran without a failed MODEL or CONTRAST would answer another question than the script's."""
        if self._misstated is None:
            return
        module, failed = self._misstated
        is_due = isinstance(command, Analysis) and command.module == module
        if is_due or module != self.runtime.state.module or command == self._command_of(failed):
            self._misstated = None
        if is_due:
            raise SycError(f"{command.name} was not run, since {failed.word.text} failed at {failed.span.place}.")

    def _call(self, statement: Statement) -> Call | None:
        """The bound command, made once however often a loop runs it. None for a command that is skipped."""
        runtime, module = self.runtime, self.runtime.state.module
        if call := self._calls.get((statement, module)):
            return call
        meaning = self._meaning(statement)
        if call := as_show(runtime.catalog, statement, meaning, module, runtime.workspace.__contains__):
            return call
        if meaning is None and runtime.has_variable(name := statement.text):
            raise SycError(f"{name} is a variable, not a command.", statement.span, hint=f"LIST {name} shows it.")
        if isinstance(meaning, Foreign) and meaning.is_skipped:
            self._skip(meaning, statement)
            return None
        if meaning is not None or self.on_error:
            self._forget_results(meaning)
        if self.on_error and isinstance(meaning, Foreign) and meaning.kind == "module":
            runtime.enter(meaning.name)  # After its error, the run goes on within it.
        elif runtime.catalog.is_of_a_lacking_module(statement, meaning, module):
            runtime.drop_waiting_save()  # Or the next analysis would write its own results there.
            return None
        defines = isinstance(meaning, Command) and meaning.defines_tokens
        with blame(statement.span):
            filled = filled_in(statement, self._token, self._unset_token, defines)
        if filled is statement:
            call = self._calls[statement, module] = bind(runtime.catalog, statement, module)
            return call
        has_name_from_token = meaning is None and "&" not in filled.text
        return self._call(filled) if has_name_from_token else bind(runtime.catalog, filled, module)

    def _skip(self, skipped: Foreign, statement: Statement) -> None:
        runtime = self.runtime
        runtime.catalog.refuse_if_cut_short(statement, runtime.state.data.names if runtime.state.data else Names())
        if skipped.kind == "graph":
            runtime.warn(not_drawn(skipped.name), statement.word)
            runtime.state.plots = None
        elif not self._has_skipped:
            others = "as are SYSTAT's other commands for styles and windows"
            runtime.warn(f"{skipped.name} is skipped, {others}. No number changes.", statement.word)
            self._has_skipped = True

    def _forget_results(self, meaning: Command | Foreign | None) -> None:
        """Even after an analysis or a graph that cannot run, later commands must not take an earlier one for it."""
        state = self.runtime.state
        if isinstance(meaning, Analysis | Foreign | None):
            state.plots = state.analysis_plots = ()
        elif isinstance(meaning, Action) and meaning.draws:
            state.plots = ()
        if isinstance(meaning, Analysis):
            state.last_parts = ()
        if isinstance(meaning, Analysis) and meaning.is_remembered:
            state.analysed = None

    def _token(self, name: str) -> str | None:
        counters = self.runtime.counters
        if name in counters and name in self.runtime.tokens:
            raise SycError(f"&{name} could be the token or the loop variable.", hint="Give one of them another name.")
        return spelled(counters[name]) if name in counters else self.runtime.tokens.get(name)

    def _unset_token(self, span: Span) -> str:
        if self._ask is None:
            return refuse_unset(span)
        value = self.runtime.tokens[span.text[1:].casefold()] = self._ask(span.text)
        self.runtime.journal.append(f'TOKEN {span.text}="{value}"')
        return value

    def _execute(
        self, statement: Statement, cases: NDArray[np.bool_] | None = None, typed: Source | None = None
    ) -> None:
        call = self._call(statement)
        if call is None:
            return
        if typed is not None or cases is not None:
            call = call._replace(typed=typed, cases=cases)
        try:
            match self._carry_out(call):
                case Submit() as request:
                    self._submit(request, call.span)
                case Instead(text):
                    with self._inside(call.span, lambda: f"which {call.command.name} at {call.span.place} stands for"):
                        self._run_whole(text, call.span.source.name, call.span.line)
                case StartLesson() as request:
                    if self._ask is None:
                        hint = "Start sycrun with no arguments, and type this there."
                        raise SycError("A lesson needs the prompt.", hint=hint)
                    self._for_the_prompt.append(request)
                case results:
                    self._show(results)
        except BaseException as failure:
            raise _for_the_user(failure, call.span) from None

    def _carry_out(self, call: Call) -> list[Result] | Request:
        """Run a command, or leave the state as it was."""
        runtime, command = self.runtime, call.command
        self._forget_results(command)
        self._require_stated(command)
        before = vars(runtime.state).copy()
        try:
            if call.options.given:
                scope = Scope(runtime)
                call = call._replace(options=call.options.evaluated(scope.number, scope.knows))
            if isinstance(command, Analysis):
                return analyse(runtime, command, call)
            if not isinstance(command, Action):
                raise SycError(f"{command.name} must be written out: it cannot come from a token.")
            outcome = command.run(runtime, call)
            return outcome if isinstance(outcome, Request) else list(outcome or ())
        except BaseException:
            vars(runtime.state).update(before)
            raise

    def _show(self, results: list[Result]) -> None:
        runtime, state = self.runtime, self.runtime.state
        for result in results:
            runtime.emit(result._replace(style=state.style) if isinstance(result, Table) else result)

    def _head(self, statement: Statement) -> Call:
        call = self._call(statement)
        assert call is not None, "FOR, WHILE and IF are never skipped"
        return call

    def _condition(self, head: Statement) -> tree.Node:
        return self._head(head).arguments[0]

    def _loop(self, loop: Loop) -> None:
        call = self._head(loop.head)
        if call.command.shape == "loop":
            self._count(call, loop.body)
            return
        passes, on_error = 0, self.on_error
        # Going on after a failure could leave the condition true for ever.
        self.on_error = None
        try:
            with self._inside(call.span, lambda: f"in pass {passes} of the WHILE at {call.span.place}"):
                while self._decide(self._condition(loop.head)) == 1:
                    passes += 1
                    self._steps(loop.body)
        finally:
            self.on_error = on_error

    def _count(self, call: Call, body: tuple[Step, ...]) -> None:
        counters, name = self.runtime.counters, text_of(call.arguments[0])
        key = name.casefold()
        first, last, *given_step = map(Scope(self.runtime).number, call.arguments[1:])
        step = given_step[0] if given_step else 1.0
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
        """1 if it holds, 0 if it does not, and NaN if it is missing."""
        value = Scope(self.runtime).evaluate(condition)
        if value.matrix.shape != (1, 1):
            raise SycError("A condition must be one number here.", value.label)
        return float(abs(np.sign(value.numbers()[0, 0])))

    def _branch(self, branch: Branch) -> None:
        data = self.runtime.state.data
        if data and self._is_casewise(branch):
            self._branch_by_case(branch, data.table.height)
            return
        steps = self._chosen_steps(branch)
        with self._inside(branch.arms[0].head.span, lambda: ""):  # An IF adds nothing to an error's trail.
            self._steps(steps)

    def _chosen_steps(self, branch: Branch) -> tuple[Step, ...]:
        for arm in branch.arms:
            verdict = self._decide(self._condition(arm.head))
            if verdict != 0:
                return arm.body if verdict == 1 else ()
        return branch.otherwise

    def _is_casewise(self, step: Step) -> bool:
        if isinstance(step, Branch):
            return all(map(self._is_casewise, step.steps))
        command = self._command_of(step)
        return command is not None and command.is_casewise

    def _branch_by_case(self, branch: Branch, height: int) -> None:
        """Run all of it, or leave the state as it was."""
        from interp.runtime.casewise import CasewiseIf

        state = self.runtime.state
        before = vars(state).copy()
        try:
            CasewiseIf(self.runtime, self._condition, self._execute).run(branch, np.ones(height, bool))
        except BaseException as failure:
            vars(state).update(before)
            raise _for_the_user(failure, branch.arms[0].head.span) from None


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
