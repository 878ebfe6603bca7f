"""The options that settle how USE reads a file."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Sequence
from typing import cast, get_args

from interp.declarations.options import Option, Options, whole
from interp.errors import SycError
from interp.formats import FORMATS
from interp.formats.tables import Content, Reading
from interp.syntax import tree
from interp.syntax.tree import Node

_SEPARATORS = {"COMMA": ",", "SEMICOLON": ";", "TAB": "\t", "BLANK": " ", "BAR": "|"}
_DECIMALS = {"POINT": ".", "COMMA": ","}
_CONTENTS = tuple(filter(None, get_args(Content)))
_MOST_LINES = 1_000_000_000

FORMAT_NAMES = tuple(entry.names for entry in FORMATS)
VERBATIM = Option(
    "VERBATIM", "In a text file, no apostrophe is put before, or taken from, text that a spreadsheet would run."
)
OPTIONS = (
    Option(
        "TYPE",
        "What the table is, or the file's format, where that cannot be told.",
        choices=(*_CONTENTS, *FORMAT_NAMES),
        example="TYPE=RECTANGULAR",
    ),
    Option(
        "SHEET",
        "The sheet of a workbook, by name or number.",
        text="text",
        example="USE usdata\nDSAVE drinks.xlsx\nUSE drinks.xlsx / SHEET=1",
    ),
    Option("ENCODING", "That of a text, SPSS, Stata or SAS file.", text="text", example="ENCODING='cp1252'"),
    Option(
        "SEPARATOR",
        "What parts the values of a text file.",
        choices=("COMMA|,", "SEMICOLON|;", "TAB", "BLANK|SPACE| ", "BAR"),
    ),
    Option(
        "WIDTHS",
        "The width of each column of a text file that has no separator.",
        text="values",
        example="OUTPUT packed.dat\nNOTE '10143'\nOUTPUT *\nUSE packed.dat / WIDTHS=3 1 1\nLIST",
    ),
    Option("DECIMAL", "The decimal mark.", choices=("POINT|.", "COMMA|,")),
    Option(
        "HEADER", "The line of the headings, a range such as 1..3, or 0 for none.", text="values", example="HEADER=1"
    ),
    Option("FOOTER", "How many rows at the end are not cases.", number=whole(0), example="FOOTER=1"),
    Option("MISSING", "Numbers or quoted words that mean missing.", text="values", example="MISSING=-999 'n/a'"),
    VERBATIM,
)


def reading_of(options: Options, note: Callable[[str], None]) -> Reading:
    kind = options["TYPE"] or ""
    return Reading(
        note,
        type="" if kind in _CONTENTS else kind,
        content=cast(Content, kind if kind in _CONTENTS else ""),
        sheet=options["SHEET"],
        encoding=_encoding(options),
        separator=_SEPARATORS.get(options["SEPARATOR"]),
        widths=tuple(_whole_number(node, "WIDTHS", least=1) for node in options["WIDTHS"] or ()),
        decimal=_DECIMALS.get(options["DECIMAL"]),
        header=_lines(options["HEADER"]) if "HEADER" in options else None,
        footer=options["FOOTER"],
        missing=tuple(map(_missing_value, options["MISSING"] or ())),
        verbatim="VERBATIM" in options,
    )


def _encoding(options: Options) -> str | None:
    if "ENCODING" not in options:
        return None
    try:
        "".encode(options["ENCODING"])
    except (LookupError, ValueError):
        hint = "Usual ones are 'utf-8', 'cp1252' (Western), 'cp1250' (Central European) and 'cp1251' (Cyrillic)."
        raise SycError(
            f"There is no encoding named {options['ENCODING']}.", options.span("ENCODING"), hint=hint
        ) from None
    return codecs.lookup(options["ENCODING"]).name


def _whole_number(node: Node, option: str, least: int) -> int:
    bounds = whole(least, _MOST_LINES)
    if not isinstance(node, tree.Number) or not bounds.admits(node.value):
        raise SycError(f"{option} must be {bounds}.", node.span)
    return int(node.value)


def _lines(nodes: Sequence[Node]) -> range:
    if len(nodes) > 1:
        raise SycError("HEADER takes one line, or a range such as 1..3.", nodes[1].span)
    if isinstance(nodes[0], tree.Range):
        first = _whole_number(nodes[0].first, "HEADER", least=1)
        return range(first, _whole_number(nodes[0].last, "The last line of HEADER", least=first) + 1)
    line = _whole_number(nodes[0], "HEADER", least=0)
    return range(line, line + 1) if line else range(0)


def _missing_value(node: Node) -> float | str:
    if isinstance(node, tree.Number):
        return node.value
    if isinstance(node, tree.String | tree.Name):
        return node.text
    raise SycError("MISSING takes numbers and quoted words.", node.span, hint="RECODE takes ranges, as in 97..99=.")
