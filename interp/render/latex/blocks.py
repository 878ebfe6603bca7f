"""Tables, figures and typed lines in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterator

from interp.model.results import Table
from interp.render.gallery import Figure, Gallery
from interp.render.grid import GridColumn, grid_of
from interp.render.latex.characters import escaped, typed
from interp.render.paper import MOST_ROWS_KEPT_TOGETHER, Panel, panels, with_minus


def lines(text: str, environment: str = "typed") -> str:
    """Not LaTeX's verbatim, which the text itself could end, and which does not wrap."""
    body = "\\\\\n".join(rf"\mbox{{}}{typed(line)}" for line in text.rstrip("\n").split("\n"))
    return f"\\begin{{{environment}}}\n{body}\n\\end{{{environment}}}"


def included(figure: Figure, gallery: Gallery) -> str:
    if figure.address not in gallery.files:
        gallery.warning(f"The picture {figure.description} is left out: LaTeX needs it as a file. Use -o FILE.tex.")
        return escaped(figure.description)
    return rf"\includegraphics[max width=\linewidth,max height=0.6\textheight]{{{figure.address}}}"


def row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def ruled(columns: str, head: list[str], rows: list[list[str]]) -> str:
    """A long table runs over pages, with its head on each."""
    if len(rows) <= MOST_ROWS_KEPT_TOGETHER:
        start = [rf"{{\small\begin{{tabular}}{{{columns}}}", r"\toprule", *head, r"\midrule"]
        return "\n".join([*start, *map(row, rows), r"\bottomrule", r"\end{tabular}\par}"])
    # An unprinted row of the widest cells puts the head in line at the first run, and not only at the second.
    widest = " & ".join(max(column, key=len) for column in zip(*rows, strict=True)) + r" \kill"
    start = [rf"{{\small\begin{{longtable}}{{{columns}}}", widest, r"\toprule", *head, r"\midrule\endhead"]
    return "\n".join([*start, *map(row, rows), r"\bottomrule", r"\end{longtable}}"])


def wrapping(width: str) -> str:
    return rf">{{\raggedright\arraybackslash}}p{{{width}}}"


def table(result: Table) -> str:
    grid, parts = grid_of(result), []
    for number, panel in enumerate(panels(grid, result.triangle)):
        title = f"{result.title} (continued)" if number else result.title
        room = len(panel.rows) + 5 if len(panel.rows) <= MOST_ROWS_KEPT_TOGETHER else 8
        cells = list(map(_cells, panel.columns))
        rows = [[column[place] for column in cells] for place in panel.rows]
        parts.append(rf"\tabletitle{{{room}}}{{{escaped(title)}}}")
        parts.append(ruled("".join(_alignments(panel)), list(_head(panel)), rows))
    if grid.footnote:
        parts.append(rf"\nopagebreak\remark{{\textit{{Note.}} {escaped(grid.footnote)}}}")
    return "\n".join(parts)


def _alignments(panel: Panel) -> Iterator[str]:
    for place, column in enumerate(panel.columns):
        if panel.wraps(place):
            yield wrapping(f"{panel.widths[place] / 2}em")
        else:
            yield "l" if column.is_text else "r"


def _head(panel: Panel) -> Iterator[str]:
    if panel.spans:
        cells, reached = [], 0
        for heading, run in panel.spans:
            cells += [""] * (run.start - reached) + [rf"\multicolumn{{{len(run)}}}{{c}}{{{escaped(heading)}}}"]
            reached = run.stop
        yield row(cells)
        yield "".join(rf"\cmidrule(lr){{{run.start + 1}-{run.stop}}}" for _, run in panel.spans)
    yield row([_heading(column.heading) for column in panel.columns])


def _heading(text: str) -> str:
    parts = list(map(escaped, text.split("\n")))
    return parts[0] if len(parts) == 1 else r"\begin{tabular}[b]{@{}r@{}}" + r"\\".join(parts) + r"\end{tabular}"


def _cells(column: GridColumn) -> list[str]:
    if column.is_text:
        # A bracket just after a rule would be taken for its option.
        cells = [re.sub(r"^\(", "{(}", escaped(cell)) for cell in column.cells]
    else:
        cells = [with_minus(cell, "$-$") for cell in column.cells]
    for place in column.emphasised:
        cells[place] = rf"\textbf{{{cells[place]}}}"
    return cells
