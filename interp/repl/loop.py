"""Reads commands at the prompt and runs them, until QUIT or Ctrl-D. Nothing else ends the session."""

from __future__ import annotations

import asyncio
import io
import sys
import traceback
from contextlib import redirect_stdout, suppress
from importlib import import_module
from threading import Thread

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import has_focus
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output.plain_text import PlainTextOutput
from prompt_toolkit.utils import is_dumb_terminal

from interp.declarations.commands import Command
from interp.errors import SycError
from interp.repl.completion import CommandCompleter
from interp.repl.highlighting import STYLE, CommandLexer
from interp.repl.pager import show_in_pages
from interp.repl.toolbar import toolbar
from interp.repl.tutor import WORDS, Tutor
from interp.runtime.handlers import Quit
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.syntax.blocks import Reader
from interp.syntax.statements import Lines, brackets, without_strings

_GREETING = "sycrun runs SYSTAT's commands. HELP lists them, TUTORIAL teaches, QUIT leaves."
_MENU_LINES = 6
_GRAPHS, _IDLE_SECONDS = "interp.render.characters", 0.3


def converse(runtime: Runtime) -> None:
    """The terminal is that of prompt_toolkit's current app session, which tests can replace."""
    print(_GREETING)
    # Even its plain prompt sends cursor codes, which a dumb terminal would print.
    with create_app_session(output=PlainTextOutput(sys.stdout) if is_dumb_terminal() else None):
        _Conversation(runtime).run()


class _Conversation:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.interpreter = Interpreter(runtime, ask=lambda token: PromptSession[str]().prompt(f"Value for {token}: "))
        self.tutor: Tutor | None = None
        keys = KeyBindings()
        keys.add("enter", filter=has_focus("DEFAULT_BUFFER"))(self._on_enter)
        self.prompt: PromptSession[str] = PromptSession(
            message=lambda: [("class:prompt", f"{runtime.state.module}> ")],
            multiline=True,
            prompt_continuation=lambda width, line, wrapped: " " * width if wrapped else "." * (width - 1) + " ",
            key_bindings=keys,
            history=_history(),
            auto_suggest=AutoSuggestFromHistory(),
            completer=CommandCompleter(runtime),
            lexer=CommandLexer(runtime),
            style=STYLE,
            bottom_toolbar=self._toolbar,
        )
        self.prompt.default_buffer.on_text_changed += self._make_room_for_the_menu

    def _make_room_for_the_menu(self, buffer: Buffer) -> None:
        """Only once something is typed, or it would push the top of a graph off a small screen."""
        self.prompt.reserve_space_for_menu = _MENU_LINES if buffer.text else 0

    def run(self) -> None:
        while True:
            try:
                self._respond(self.prompt.prompt(reserve_space_for_menu=0, pre_run=_load_graphs_when_idle))
            except (EOFError, Quit):
                return
            except KeyboardInterrupt:
                continue
            except SycError as error:
                print(f"{error}\n", file=sys.stderr)
            except BrokenPipeError:
                raise
            except Exception:  # A fault of ours must not cost the user the workspace.
                traceback.print_exc()
                print("This is a fault in sycrun. Your data and matrices are unchanged.\n", file=sys.stderr)

    def _respond(self, typed: str) -> None:
        tutor = self.tutor if self.tutor and self.tutor.active else None
        text = tutor.reply_to(typed) if tutor else typed
        if text is None:
            return
        if self._is_help(text):
            with redirect_stdout(io.StringIO()) as page:
                self.interpreter.run("<prompt>", text)
            show_in_pages(page.getvalue())
            return
        try:
            lessons = self.interpreter.run("<prompt>", text)
        except KeyboardInterrupt:
            print("\nStopped. The data and the matrices are as they were before that command.\n", file=sys.stderr)
            return
        if lessons:
            if tutor:
                tutor.course.close()
            self.tutor = None
            self.tutor = Tutor(self.runtime, lessons[-1].name, print)
        elif tutor:
            tutor.review()

    def _is_help(self, text: str) -> bool:
        statement = None if "\n" in text.strip() else Lines("", text).statement()
        command = statement and self.runtime.catalog.find(statement.word.text, self.runtime.state.module)
        return isinstance(command, Command) and command.subject == "topic"

    def _toolbar(self) -> str:
        in_lesson = self.tutor and self.tutor.active
        idle = f"In a lesson: {WORDS}" if in_lesson else "Tab completes, Ctrl-R searches the history, Ctrl-D leaves"
        return toolbar(self.runtime, self.prompt.default_buffer.document.text_before_cursor, idle)

    def _on_enter(self, event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if self._is_unfinished(buffer.text):
            buffer.newline(copy_margin=False)
        else:
            buffer.validate_and_handle()

    def _is_unfinished(self, text: str) -> bool:
        if text.endswith("\n") and brackets(without_strings(text))[0]:
            return False  # An empty line is the way out of a bracket left open by mistake.
        lines = Lines("", text)
        list(Reader(lines, self.runtime.catalog.role, bool(self.runtime.state.typed_names)))
        return lines.unfinished


def _load_graphs_when_idle() -> None:
    """The library takes longer to load than a graph takes to draw, so it loads while the user thinks."""
    if _GRAPHS not in sys.modules:
        asyncio.get_running_loop().call_later(_IDLE_SECONDS, Thread(target=import_module, args=[_GRAPHS]).start)


def _history() -> History:
    with suppress(OSError):
        path = user_state_path("sycrun", appauthor=False, ensure_exists=True) / "history"
        path.touch(mode=0o600)  # Typed data are in it.
        path.open("ab").close()
        return FileHistory(path)
    return InMemoryHistory()
