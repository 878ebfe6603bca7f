"""Markdown, with GitHub's tables. Users' text is escaped."""

from __future__ import annotations

import re
from collections.abc import Iterable

from interp.errors import printable
from interp.model.results import Echo, Heading, Note, Output, Table, Text
from interp.render.grid import grid_of

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# A $ matters only in pairs, and an underscore only at the edge of a word.
_MARKUP = re.compile(r"[\\`*\[\]|~<>&#]|\$(?=.*\$)|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)]|:(?=//)")


def report(outputs: Iterable[Output]) -> str:
    blocks: list[str] = []
    commands: list[str] = []
    for output in outputs:
        if isinstance(output, Echo):
            commands.append(output.text)
        elif block := _block(output):
            blocks += [fenced("\n".join(commands))] * bool(commands) + [block]
            commands = []
    return "\n\n".join(blocks + [fenced("\n".join(commands))] * bool(commands)) + "\n"


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), printable(text).strip())


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _block(output: Output) -> str:
    match output:
        case Table():
            return _table(output)
        case Heading():
            return f"## {escaped(output.text)}"
        case Text(verbatim=True) | Note(level="error"):
            return fenced(output.text)
        case Text():
            return "  \n".join(map(escaped, output.text.split("\n")))
        case Note(level="warning"):
            return f"> **Warning:** {escaped(output.text)}"
    return ""


def _table(table: Table) -> str:
    grid = grid_of(table)
    columns = [
        ["", ":--", *map(escaped, grid.row_labels)],
        *(
            [escaped(heading), ":--" if is_text else "--:", *(map(escaped, cells) if is_text else cells)]
            for heading, cells, is_text in zip(grid.headings, grid.columns, grid.is_text, strict=True)
        ),
    ]
    rows = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns[not any(grid.row_labels) :], strict=True))
    return "\n\n".join(filter(None, [f"**{escaped(table.title)}**", rows, escaped(grid.footnote)]))
