"""Markdown, with GitHub's tables. Users' text is escaped."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote

from interp.errors import printable
from interp.model.results import Echo, Heading, Note, Output, Prose, Table, Text
from interp.render.commands import gathered
from interp.render.gallery import Figure, Gallery
from interp.render.grid import GridColumn, grid_of

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# A $ matters only in pairs, and an underscore only at the edge of a word.
_MARKUP = re.compile(r"[\\`*\[\]|~<>&#]|\$(?=.*\$)|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)]|:(?=//)")


def report(outputs: Iterable[Output], gallery: Gallery) -> str:
    shown = (output for output in outputs if not (isinstance(output, Note) and output.level == "note"))
    blocks = map(_block, gathered(gallery.with_figures(shown, as_files=True)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), printable(text).strip())


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _block(output: Output | Figure) -> str:
    match output:
        case Table():
            return _table(output)
        case Figure():
            return f"![{escaped(output.description)}]({quote(output.address, safe='/:;,+=')})"
        case Heading():
            return f"## {escaped(output.text)}"
        case Prose():
            return output.text
        case Echo() | Text(verbatim=True) | Note(level="error"):
            return fenced(output.text)
        case Text():
            return "  \n".join(map(escaped, output.text.split("\n")))
        case Note(level="warning"):
            return f"> **Warning:** {escaped(output.text)}"
    return ""


def _table(table: Table) -> str:
    grid = grid_of(table)
    columns = [_column(column) for column in grid.columns]
    if any(grid.row_labels):
        columns.insert(0, [escaped(grid.corner), ":--", *map(escaped, grid.row_labels)])
    rows = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    parts = [f"**{escaped(table.title)}**", rows, escaped(grid.footnote)]
    return "\n\n".join(part for part in parts if part)


def _column(column: GridColumn) -> list[str]:
    """The heading, the sign of its alignment, and the cells."""
    heading = escaped(column.heading)
    if column.group:  # Markdown has one row of headings, and no cell that spans columns.
        heading = f"{escaped(column.group.heading)}: {heading}"
    if column.is_text:
        alignment, cells = ":--", list(map(escaped, column.cells))
    else:
        alignment, cells = "--:", list(column.cells)
    for row in column.emphasised:
        cells[row] = f"**{cells[row]}**"
    return [heading, alignment, *cells]
