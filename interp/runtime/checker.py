"""`sycrun --check`: every mistake that shows without running, in one pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from interp.declarations.binding import bind
from interp.declarations.commands import Call, Command
from interp.declarations.foreign import Foreign
from interp.errors import SycError, counted, listing
from interp.formats.decoding import read_text
from interp.formats.typed import typed_table
from interp.model.names import GrowingNames, Names
from interp.model.results import Text
from interp.runtime.bare import as_show
from interp.runtime.handlers import Action
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime
from interp.runtime.tokens import filled_in, refuse_unset
from interp.syntax.blocks import Branch, Loop, Reader, Step, TypedData
from interp.syntax.statements import Lines, Statement
from interp.syntax.tree import text_of

_DEEPEST_SUBMIT_FOLLOWED = 30


class Checker:
    def __init__(self, runtime: Runtime, on_error: Callable[[SycError], None]) -> None:
        self.runtime = runtime
        self.outline = Outline(runtime)
        self._on_error = on_error
        self._reported: set[tuple[str, str]] = set()
        self._foreign: Counter[Foreign] = Counter()
        self._open_files: list[Path] = []
        self._checked: set[tuple[Path, frozenset[tuple[str, str]]]] = set()

    def run(self, name: str, text: str) -> None:
        self._steps(Reader(Lines(name, text), self.runtime.catalog.role))
        self._summarise(name)

    def run_file(self, path: Path) -> None:
        self._open_files.append(path.resolve())
        try:
            with self.runtime.storage.folders.beside(path):
                self.run(str(path), read_text(path))
        finally:
            self._open_files.pop()

    def _summarise(self, name: str) -> None:
        count = len(self._reported)
        lines = [f"{name}: {counted(count, 'mistake') if count else 'no mistakes'} found."]
        for is_skipped, verb in ((True, "would skip"), (False, "lacks")):
            found = [f"{each.name} ({times})" for each, times in self._foreign.items() if each.is_skipped == is_skipped]
            if found:
                lines.append(f"  sycrun {verb}: {listing(found, most=99)}")
        self.runtime.emit(Text("\n".join(lines), verbatim=True))
        self._reported.clear()
        self._foreign.clear()

    def _submit(self, call: Call) -> None:
        try:
            path = self.runtime.storage.folders.locate_commands(text_of(call.arguments[0]))
        except SycError as error:
            self.runtime.warn(error.message, call.span)
            self.outline.lose_track()
            return
        file = path.resolve()
        key = (file, frozenset(self.runtime.tokens.items()))
        if file in self._open_files:
            self.runtime.warn(f"{path.name} submits itself.", call.span)
        elif key in self._checked or len(self._open_files) > _DEEPEST_SUBMIT_FOLLOWED:
            self.outline.lose_track()
        else:
            self._checked.add(key)
            self._open_files.append(file)
            try:
                with self.runtime.storage.folders.beside(path):
                    self._steps(Reader(Lines(str(path), read_text(path)), self.runtime.catalog.role))
            finally:
                self._open_files.pop()

    def _steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if isinstance(step, Loop | Branch) and step.fault:
                self._report(step.fault)
            match step:
                case Statement():
                    self._statement(step)
                case TypedData():
                    self._typed(step)
                case Loop():
                    self._loop(step)
                case Branch():
                    for arm in step.arms:
                        self._statement(arm.head)
                        self._guarded(arm.body)
                    self._guarded(step.otherwise)
                case SycError():
                    self._report(step)
                    self.outline.lose_track()

    def _guarded(self, steps: tuple[Step, ...]) -> None:
        """Within a loop, the arm of an IF may use what only a later command of an earlier pass has made."""
        if self.runtime.counters:
            self.outline.lose_track()
        self._steps(steps)

    def _loop(self, loop: Loop) -> None:
        head, before = loop.head, self.runtime.counters
        self._statement(head)
        is_for = self.runtime.catalog.role(head.word.text) == "FOR"
        counter = head.after_word.word.text if is_for else ""
        self.runtime.counters = {**before, counter.casefold(): 1.0}
        self._steps(loop.body)
        self.runtime.counters = before

    def _typed(self, typed: TypedData) -> None:
        state = self.runtime.state
        try:
            if state.typed_names:
                self.outline.variables = GrowingNames(state.typed_names)
                typed_table(typed.rows, state.typed_names, state.typed_kind)
        except SycError as error:
            self._report(error.locate(typed.head.span))
        state.typed_names, state.typed_kind = (), "RECTANGULAR"

    def _statement(self, statement: Statement) -> None:
        runtime, module = self.runtime, self.runtime.state.module
        meaning = runtime.catalog.find(statement.word.text, module)
        if self._is_bare(statement, meaning):
            return
        if isinstance(meaning, Foreign):
            self._foreign[meaning] += 1
            if meaning.kind == "module":
                runtime.enter(meaning.name)
        elif runtime.catalog.is_of_a_lacking_module(statement, meaning, module):
            return
        try:
            if isinstance(meaning, Foreign) and meaning.is_skipped:
                runtime.catalog.refuse_if_cut_short(statement, self.outline.variables or Names())
                return
            defines = isinstance(meaning, Command) and meaning.defines_tokens
            self._call(bind(runtime.catalog, filled_in(statement, self._token, refuse_unset, defines), module))
        except SycError as error:
            self._report(error.locate(statement.span))

    def _is_bare(self, statement: Statement, meaning: Command | Foreign | None) -> bool:
        """Whether it is an expression alone, which is then checked."""
        runtime, outline = self.runtime, self.outline
        try:
            call = as_show(
                runtime.catalog,
                statement,
                meaning,
                runtime.state.module,
                lambda name: name.casefold() in outline.matrices,
            )
            if call:
                outline.follow_arguments(call)
        except SycError as error:
            self._report(error.locate(statement.span))
            return True
        return call is not None

    def _call(self, call: Call) -> None:
        command = call.command
        self.outline.follow_options(call)
        if isinstance(command, Action) and command.is_setting:
            command.run(self.runtime, call)
        elif isinstance(command, Action) and command.check:
            command.check(self.outline, call)
        elif command.subject == "command file":
            self._submit(call)
        else:
            self.outline.follow_arguments(call)
        if isinstance(command, Action) and command.replaces_data:
            self.outline.variables = None

    def _token(self, name: str) -> str | None:
        if name in self.runtime.counters:
            self.outline.lose_track()
            return "1"
        return self.runtime.tokens.get(name)

    def _report(self, error: SycError) -> None:
        if (key := (error.message, error.labels[0].span.place)) not in self._reported:
            self._reported.add(key)
            self._on_error(error)
