"""What kind of thing fits at the cursor. Completion, highlighting and the toolbar all ask here."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from interp.declarations.options import Option
from interp.errors import Source, SycError
from interp.runtime.binding import options_slash
from interp.runtime.catalog import Catalog
from interp.runtime.declarations import Command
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


def context_at(catalog: Catalog, before_cursor: str) -> Context:
    *earlier, text = before_cursor.split("\n")
    while earlier and earlier[-1].rstrip().endswith(","):
        text = f"{earlier.pop()} {text}"
    lead = _AFTER_KEYWORD.match(without_strings(text))
    text = text[lead.end() if lead else 0 :]
    statement = Statement(Source("", text), text, 0, len(text))
    if statement.word.end == len(text):
        return Context(text, at_start=True, command=catalog.commands.get(catalog.full_name(text)))
    command = catalog.commands.get(catalog.full_name(statement.word.text))
    in_options = command is not None and _is_past_slash(command, statement)
    is_path = command is not None and command.shape == "files" and not in_options
    found = re.search(r"""('[^']*|"[^"]*|[^\s,]*)$""" if is_path else r"[\w$]*$", without_strings(text))
    start = found.start() if found else len(text)
    context = Context(text[start:], False, command, in_options, None, text[:start])
    if command and in_options and (named := re.search(r"(\w+)\s*=\s*$", context.before)):
        with suppress(SycError):
            return context._replace(option=command.option(named[1]))
    return context


def _is_past_slash(command: Command, statement: Statement) -> bool:
    if command.shape == "files" and re.fullmatch(r"\w+\s+([^\s/]*/)+[^\s/=]*", statement.text):
        return False  # Half a path.
    try:
        return options_slash(command, statement) < statement.end
    except SycError:
        return False
