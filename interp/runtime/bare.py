"""A line that is only an expression, or the name of a matrix, stands for SHOW."""

from __future__ import annotations

import re
from collections.abc import Callable

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Call, Command
from interp.declarations.foreign import Foreign
from interp.declarations.options import Options
from interp.errors import SycError
from interp.expressions.functions import FUNCTIONS
from interp.syntax.parser import parse
from interp.syntax.statements import Statement

_ASSIGNMENT = re.compile(r"[A-Za-z]\w*\s*(?:\(.*\))?\s*=(?!=)")


def as_show(
    catalog: Catalog,
    statement: Statement,
    meaning: Command | Foreign | None,
    module: str,
    is_matrix: Callable[[str], bool],
) -> Call | None:
    """None where the line is a command, or is more likely a faulty one. A command that works here always wins."""
    word, text = statement.word.text, statement.text
    if "&" in text:
        return None  # Its tokens are filled in first.
    if not (re.match(r"[\w.(\[]", text) or (text.startswith("-") and statement.span.line == 1)):
        return None  # Such as + 13, which has most likely been cut off from the line before.
    is_call = text[len(word) :].startswith("(") and word.upper() in FUNCTIONS
    if isinstance(meaning, Command) and meaning.module in ("", module):
        is_only_the_start = word.upper() not in meaning.names.split("|")  # EXP(1) is not EXPLAIN.
        if not (is_call and (is_only_the_start or not meaning.arguments)):
            return None
    is_value = is_call or not word[:1].isalpha() or is_matrix(word)
    if not is_value or _ASSIGNMENT.match(text):
        return None
    try:
        expression = parse("formula", statement, statement.start, statement.end)
    except SycError:
        if is_call or (meaning is None and word[:1].isalpha()) or text[0] in "([":
            raise
        return None
    show = catalog.find("SHOW", "")
    assert isinstance(show, Command)
    return Call(show, statement, expression, Options(show.options, {}), ())
