"""Keeps a spreadsheet from running the text in a text file, by a leading apostrophe that reading takes off again.

A formula that already stands behind apostrophes gets one more, so reading always takes off exactly what writing put on.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import cast

from interp.formats.cells import Cell
from interp.model.data import Data
from interp.model.matrix import Column, text_column
from interp.model.names import Names

# Spreadsheets in East Asia also take the full-width forms of these signs.
_EQUALS = ("=", "\uff1d")
_SIGNS = ("+", "-", "@", "\uff0b", "\uff0d", "\uff20")
_CALL_OR_LINK = re.compile(
    r"""
      [^\W\d] [\d.]* \s* [(\uff08]   # a function: SUM(, LOG10(
    | \|                             # another program, through DDE: cmd|'/c calc'!A0
    | ! [$\w]                        # another sheet or workbook: [book.xlsx]Sheet1!A1
    | :// | \\\\                     # an address on a network
    """,
    re.VERBOSE,
)


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run it: `=A1` and `@SUM(A1)`, but not `-5`, `+44 20` or `@name`."""
    if text.startswith(_SIGNS):
        return _CALL_OR_LINK.search(text) is not None
    return text.startswith(_EQUALS)


def marked(table: Data) -> Data:
    """The table with the mark on its strings and its row names."""

    def marked_column(column: Column) -> Column:
        changes = {text: new for text in set(column.tolist()) if (new := _mark(text)) != text}
        return text_column(changes.get(text, text) for text in column) if changes else column

    if not table.row_names and all(each.type == "numbers" for each in table):
        return table
    variables = (each if each.type == "numbers" else each.holding(marked_column(each.values)) for each in table)
    row_names = Names(map(_mark, table.row_names)) if table.row_names else None
    return table.with_variables(variables).with_row_names(row_names)


def unmarked(cells: Sequence[Cell]) -> list[Cell]:
    """Of a text file's cells, all of which are strings."""
    texts = cast(Sequence[str], cells)
    return list(map(_unmark, texts)) if "'" in "".join(texts) else list(cells)


def _mark(text: str) -> str:
    return f"'{text}" if is_formula(text.lstrip("'")) else text


def _unmark(text: str) -> str:
    return text[1:] if text.startswith("'") and is_formula(text.lstrip("'")) else text
