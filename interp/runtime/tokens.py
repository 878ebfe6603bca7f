"""Fills in `&name` before a statement is parsed."""

from __future__ import annotations

import re
from collections.abc import Callable

from interp.errors import Span, SycError
from interp.syntax.statements import Statement, without_strings

_TOKEN = re.compile(r"&([^\W\d]\w*\$?)")


def filled_in(
    statement: Statement, known: Callable[[str], str | None], unset: Callable[[Span], str], defines: bool
) -> Statement:
    """Inside quotes only tokens that are set count, so `'R&D'` is plain text.

    A statement that `defines` tokens keeps those that stand before an equals sign.
    """
    bare = without_strings(statement.text)

    def value(found: re.Match[str]) -> str:
        is_in_a_value = re.search(r"=\s*\S*$", bare[: found.start()])
        if defines and re.match(r"\s*(=|/|$)", bare[found.end() :]) and not is_in_a_value:
            return found[0]
        name = found[1].casefold()
        if (text := known(name)) is not None:
            return text
        if name.endswith("$") and (text := known(name[:-1])) is not None:
            return f"{text}$"
        if bare[found.start()] != "&":
            return found[0]
        return unset(Span(statement.source, statement.start + found.start(), statement.start + found.end()))

    text = _TOKEN.sub(value, statement.text)
    return statement if text == statement.text else statement.rewritten(text)


def refuse_unset(token: Span) -> str:
    name = token.text[1:]
    hint = f"Set it with TOKEN &{name}=value, or on the command line with --set {name}=value."
    raise SycError(f"The token &{name} has no value.", token, hint=hint)
