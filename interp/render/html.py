"""One self-contained, printable page. Users' text is escaped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from interp.errors import printable
from interp.model.results import Echo, Heading, Note, Output, Plot, Prose, Table, Text
from interp.render.commands import gathered
from interp.render.gallery import Figure, Gallery
from interp.render.grid import GridColumn, grid_of

_PANEL_CHARACTERS = 105


def report(outputs: Iterable[Output], gallery: Gallery) -> str:
    outputs = list(outputs)
    if any(isinstance(output, Prose) for output in outputs):
        from interp.render.prose.html import Writer

        writer = Writer(outputs, gallery)
        parts = [
            writer.written(output) if isinstance(output, Prose) else _element(output, shorten=False)
            for output in gathered(gallery.with_figures(outputs))
        ]
        title, body = writer.outline.title, _styled(parts, "sycrun document")
    else:
        title, body = "", fragment(outputs, gallery)
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title or 'sycrun report')}</title>\n</head>\n<body>\n{body}</body>\n</html>\n"
    )


def fragment(outputs: Iterable[Output], gallery: Gallery, shorten: bool = False) -> str:
    """The part that can also stand in a notebook."""
    return _styled([_element(output, shorten) for output in gathered(gallery.with_figures(outputs))], "sycrun")


def _styled(parts: list[str], classes: str) -> str:
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    return f'<style>\n{style}</style>\n<div class="{classes}">\n' + "\n".join(parts) + "\n</div>\n"


def _element(output: Output | Figure, shorten: bool) -> str:
    match output:
        case Table():
            return "".join(_table(output, shorten))
        case Echo():
            return f'<pre class="commands">{escape(output.text)}</pre>'
        case Heading():
            return f"<h2>{escape(output.text)}</h2>"
        case Figure():
            return f'<figure><img alt="{escape(printable(output.description))}" src="{output.address}"></figure>'
        case Note(level="error"):
            return f'<pre class="error">{escape(output.text)}</pre>'
        case Note():
            return f'<p class="{output.level}">{escape(output.text)}</p>'
        case Text(verbatim=False):
            return f"<p>{escape(output.text)}</p>"
    assert not isinstance(output, Plot), "the gallery has made a figure of it"
    return f"<pre>{escape(output.text)}</pre>"


def _table(table: Table, shorten: bool) -> Iterator[str]:
    """A wide table is cut into panels, so that it prints whole."""
    grid = grid_of(table, shorten)
    yield f"<section><h3>{escape(table.title)}</h3>"
    if any(grid.row_labels):
        corner = "<td></td>"
        row_starts = [f'<tr><th scope="row">{escape(label)}</th>' for label in grid.row_labels]
    else:
        corner = ""
        row_starts = ["<tr>"] * len(grid.row_labels)
    for panel in grid.panels(grid.column_widths(), _PANEL_CHARACTERS, gap=3):
        columns = grid.columns[panel.start : panel.stop]
        yield "<table><thead>"
        if any(column.group for column in columns):
            groups = "".join(_group_heading(heading, len(run)) for heading, run in grid.spans(panel))
            yield f"<tr>{corner}{groups}</tr>"
        over_labels = f'<th class="text" scope="col">{escape(grid.corner)}</th>' if grid.corner else corner
        yield f"<tr>{over_labels}{''.join(map(_heading, columns))}</tr></thead><tbody>\n"
        rows = ["".join(row) + "</tr>\n" for row in zip(row_starts, *map(_cells, columns), strict=True)]
        if table.triangle:
            rows = rows[panel.start :]  # Those above are empty.
        yield "".join(rows) + "</tbody></table>"
    if grid.footnote:
        yield f'<p class="footnote">{escape(grid.footnote)}</p>'
    yield "</section>"


def _group_heading(heading: str, columns: int) -> str:
    if not heading:
        return f'<td colspan="{columns}"></td>'
    return f'<th class="group" colspan="{columns}" scope="col">{escape(heading)}</th>'


def _heading(column: GridColumn) -> str:
    return f'<th{_class(column)} scope="col">{escape(column.heading)}</th>'


def _cells(column: GridColumn) -> list[str]:
    start = f"<td{_class(column)}>"
    contents = list(map(escape, column.cells))
    for row in column.emphasised:
        contents[row] = f"<strong>{contents[row]}</strong>"
    return [f"{start}{content}</td>" for content in contents]


def _class(column: GridColumn) -> str:
    return ' class="text"' if column.is_text else ""
