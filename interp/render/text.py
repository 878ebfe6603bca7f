"""Plain text, for the terminal and for files. Wide tables wrap in panels."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

from interp.errors import printable, text_width
from interp.model.results import Echo, Heading, Output, Plot, Prose, Table, Text
from interp.render.commands import without_note
from interp.render.gallery import Gallery
from interp.render.grid import GridColumn, grid_of, span_width, widened

WIDTH = 100
_GAP = 2
_LEAST_COLUMN = 7


def report(outputs: Iterable[Output], gallery: Gallery | None = None) -> str:
    return "".join(map(piece, outputs))


def piece(output: Output, width: int = WIDTH, shorten: bool = False) -> str:
    """One output with the blank line after it. Notes have no place in plain text, nor plots that nobody asked for."""
    match output:
        case Table():
            lines = list(_table(output, width, shorten))
        case Heading():
            lines = [printable(output.text), "=" * min(text_width(output.text), width)]
        case Text(verbatim=True):
            lines = output.text.split("\n")
        case Text():
            lines = wrapped(output.text, width)
        case Prose():
            lines = ["", *wrapped(output.text.expandtabs(4), width)]  # A command before it ends with no blank line.
        case Plot(is_asked_for=True):
            from interp.render import characters

            lines = characters.lines(output, width)
        case Echo(wanted=True) if commands := without_note(output.text):
            return "".join(f"> {printable(line)}".rstrip() + "\n" for line in commands.split("\n"))
        case _:
            return ""
    return "\n".join(lines) + "\n\n"


def wrapped(text: str, width: int) -> list[str]:
    lines = []
    for line in map(printable, text.split("\n")):
        if len(line) <= width:
            lines.append(line)
        else:
            lines += textwrap.wrap(line, width, break_on_hyphens=False, break_long_words=False)
    return lines


def _aligned(cells: list[str], width: int, left: bool) -> list[str]:
    if "".join(cells).isascii():
        return [cell.ljust(width) if left else cell.rjust(width) for cell in cells]
    if left:
        return [cell + " " * (width - text_width(cell)) for cell in cells]
    return [" " * (width - text_width(cell)) + cell for cell in cells]


def _line(cells: Iterable[str]) -> str:
    return (" " * _GAP).join(cells).rstrip()


def _table(table: Table, width: int, shorten: bool) -> Iterator[str]:
    grid = grid_of(table, shorten)
    grid = grid._replace(columns=[_starred(column) for column in grid.columns])
    widths = grid.column_widths(least=max(table.style.width - _GAP, _LEAST_COLUMN))
    yield printable(table.title)
    labels = _aligned([grid.corner, *grid.row_labels], grid.label_width, left=True)
    for panel in grid.panels(widths, width, _GAP):
        if panel.start > 0:
            yield ""
        spans = list(grid.spans(panel))
        if any(heading for heading, _ in spans):
            for heading, run in spans:
                widths = widened(widths, run, text_width(heading), _GAP)
            yield from _group_headings(spans, widths, corner=" " * grid.label_width)
        aligned = []
        for place in panel:
            column = grid.columns[place]
            aligned.append(_aligned([column.heading, *column.cells], widths[place], left=column.is_text))
        headings, *rows = map(_line, zip(labels, *aligned, strict=True))
        if table.triangle:
            rows = rows[panel.start :]  # Those above are empty.
        yield headings
        yield from rows
    if grid.footnote:
        yield from wrapped(grid.footnote, width)


def _starred(column: GridColumn) -> GridColumn:
    """A star after each emphasised cell, and a space after the rest, which keeps the decimal points in line."""
    if not column.emphasised:
        return column
    cells = [cell + ("*" if row in column.emphasised else " ") for row, cell in enumerate(column.cells)]
    return column._replace(heading=column.heading + " ", cells=cells)


def _group_headings(spans: list[tuple[str, range]], widths: list[int], corner: str) -> list[str]:
    """Two lines: each heading centred over its columns, and a rule that shows how far it reaches."""
    headings, rules = [corner], [corner]
    for heading, run in spans:
        width = span_width(widths, run, _GAP)
        spare = width - text_width(heading)
        headings.append(" " * (spare // 2) + heading + " " * (spare - spare // 2))
        rules.append(("-" if heading else " ") * width)
    return [_line(headings), _line(rules)]
