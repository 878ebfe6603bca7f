"""What kind of thing fits at the cursor. Completion, highlighting and the toolbar all ask here."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from interp.declarations.binding import options_slash
from interp.declarations.commands import Command
from interp.declarations.options import Option
from interp.declarations.save_forms import in_full
from interp.errors import Source, SycError
from interp.runtime.state import Runtime
from interp.syntax.statements import Statement, without_strings

_AFTER_KEYWORD = re.compile(r"(?:.*\bTHEN\s+(?:.*\bELSE\s+)?|\s*ELSE\s+)?\s*", re.IGNORECASE | re.DOTALL)


class Context(NamedTuple):
    word: str
    """What has been typed of the thing at the cursor."""
    at_start: bool = False
    command: Command | None = None
    in_options: bool = False
    option: Option | None = None
    """The option whose value is being typed."""
    before: str = ""
    """The command's text up to the word."""


def context_at(runtime: Runtime, before_cursor: str) -> Context:
    text = _command_text(before_cursor)
    statement = Statement(Source("", text), text, 0, len(text))
    meaning = runtime.catalog.find(statement.word.text, runtime.state.module) if statement.word.text else None
    command = in_full(runtime.catalog, meaning) if isinstance(meaning, Command) else None
    if statement.word.end == len(text):
        return Context(text, at_start=True, command=command)
    in_options = command is not None and _is_past_slash(runtime, command, statement)
    is_path = command is not None and command.shape == "files" and not in_options
    found = re.search(r"""('[^']*|"[^"]*|[^\s,]*)$""" if is_path else r"[\w$]*$", without_strings(text))
    start = found.start() if found else len(text)
    context = Context(text[start:], False, command, in_options, None, text[:start])
    if command and in_options and (named := re.search(r"(\w+)\s*=\s*$", context.before)):
        with suppress(SycError):
            return context._replace(option=command.option(named[1]))
    return context


def _command_text(before_cursor: str) -> str:
    """The command being typed: with the lines that it continues, and without any `IF ... THEN` or `ELSE` before it."""
    *earlier, text = before_cursor.split("\n")
    while earlier and earlier[-1].rstrip().endswith(","):
        text = f"{earlier.pop()} {text}"
    lead = _AFTER_KEYWORD.match(without_strings(text))
    return text[lead.end() :] if lead else text


def _is_past_slash(runtime: Runtime, command: Command, statement: Statement) -> bool:
    if command.shape == "files" and re.fullmatch(r"\w+\s+([^\s/]*/)+[^\s/=]*", statement.text):
        return False  # Half a path.
    try:
        return options_slash(runtime.catalog, command, statement, runtime.state.module) < statement.end
    except SycError:
        return False
