"""Completion: first what kind of thing fits here, then which."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from interp import formats
from interp.declarations.options import Option
from interp.expressions.functions import FUNCTIONS
from interp.help import pages
from interp.repl.context import Context, context_at
from interp.runtime.state import Runtime
from interp.storage.locating import SAMPLES

Candidate = tuple[str, str]
"""A word, and a few words about it."""

_MOST_OFFERED = 300


class CommandCompleter(Completer):
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        context = context_at(self.runtime, document.text_before_cursor)
        if not (context.word or complete_event.completion_requested or context.option):
            return
        typed = context.word.lstrip("'\"").casefold()
        fitting = {
            word: about for word, about in self._candidates(context) if word.strip("'").casefold().startswith(typed)
        }
        for word, about in list(fitting.items())[:_MOST_OFFERED]:
            yield Completion(word, -len(context.word), display_meta=_first_sentence(about))

    def _candidates(self, context: Context) -> Iterable[Candidate]:
        catalog, command = self.runtime.catalog, context.command
        if context.at_start:
            return ((name, each.help) for name, each in sorted(catalog.usable(self.runtime.state.module).items()))
        if command is None:
            return ()
        if option := context.option:
            return self._matrices() if option.text == "matrix" else ((word, "") for word in option.words)
        if context.in_options:
            return ((_as_typed(each), each.help) for each in command.options)
        if command.shape in ("assignment", "formula", "loop"):
            variables = self._variables() if command.subject == "variables" else ()
            functions = ((f"{name}(" if each.parameters else name, each.help) for name, each in FUNCTIONS.items())
            return [*variables, *self._matrices(), *functions]
        return self._arguments(context) if command.subject else ((word, "") for word in command.choices)

    def _arguments(self, context: Context) -> Iterable[Candidate]:
        match context.command and context.command.subject:
            case "variables":
                return self._variables()
            case "matrices":
                return self._matrices()
            case "solutions":
                return [*self._matrices(), *_files(context.word, formats.BY_SUFFIX)]
            case "topic":
                return ((topic, "") for topic in pages.topics(self.runtime.catalog))
            case "lesson":
                from interp.teaching import lessons

                return [*((name, "lesson") for name in lessons.names()), *_files(context.word, [".toml"])]
            case "data files" | "new data file":
                return [*_files(context.word, formats.BY_SUFFIX), *((name, "sample") for name in SAMPLES)]
        return _files(context.word, ())

    def _variables(self) -> Iterator[Candidate]:
        data = self.runtime.state.data
        return ((name, "variable") for name in (data.names if data else ()))

    def _matrices(self) -> Iterator[Candidate]:
        workspace = self.runtime.workspace
        return (
            (name, workspace.peek(name).dimensions if name in workspace else "family") for name in workspace.names()
        )


def _first_sentence(text: str) -> str:
    first_line = text.partition("\n")[0]
    return first_line.partition(". ")[0].rstrip(".")


def _as_typed(option: Option) -> str:
    needs_value = option.takes_value and option.bare is None
    return f"{option.name}=" if needs_value else option.name


def _files(word: str, suffixes: Iterable[str]) -> Iterator[Candidate]:
    typed = word.lstrip("'\"")
    folder = typed[: max(typed.rfind("/"), typed.rfind(os.sep)) + 1]
    try:
        entries = sorted(Path(folder).expanduser().iterdir())
    except (OSError, RuntimeError, ValueError):
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        path = folder + entry.name
        quote = "'" if " " in path or "," in path else ""
        if entry.is_dir():
            yield f"{quote}{path}/", "folder"
        elif not suffixes or entry.suffix.lower() in suffixes:
            yield f"{quote}{path}{quote}", "file"
