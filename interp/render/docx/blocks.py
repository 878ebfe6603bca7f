"""Tables and figures in Word. A table has a journal's three rules, and no others."""

from __future__ import annotations

import io
from copy import deepcopy
from functools import cache
from typing import Any

from docx.document import Document
from docx.image import exceptions
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, Twips
from docx.text.paragraph import Paragraph

from interp.model.results import Table
from interp.render.docx.styles import TEXT_WIDTH, add_text, clean, element
from interp.render.gallery import Figure
from interp.render.grid import GridColumn, grid_of
from interp.render.paper import GAP, MOST_ROWS_KEPT_TOGETHER, Panel, panels, with_minus

_DIGIT = Pt(5).twips
_TEXT = qn("w:t")
_TALLEST_PICTURE = Mm(150)
_MOST_STRETCH = 1.2
"""Spare room goes to the columns, for readers whose font is wider."""
_UNREADABLE = (
    exceptions.UnrecognizedImageError,
    exceptions.UnexpectedEndOfFileError,
    exceptions.InvalidImageStreamError,
)


def add_picture(paragraph: Paragraph, figure: Figure) -> None:
    try:
        shape = paragraph.add_run().add_picture(io.BytesIO(figure.content))
    except _UNREADABLE:
        paragraph.add_run(clean(figure.description))
        return
    scale = min(1, TEXT_WIDTH / shape.width, _TALLEST_PICTURE / shape.height)
    shape.width, shape.height = Emu(int(shape.width * scale)), Emu(int(shape.height * scale))
    shape._inline.docPr.set("descr", clean(figure.description))


def add_table(document: Document, table: Table) -> None:
    grid = grid_of(table)
    for number, panel in enumerate(panels(grid, table.triangle)):
        add_text(document, f"{table.title} (continued)" if number else table.title, "Caption")
        head = [[cell(column.heading, _side(column), is_ruled=True) for column in panel.columns]]
        if panel.spans:
            head.insert(0, _group_headings(panel))
        body = [[_value(column, place) for column in panel.columns] for place in panel.rows]
        add_ruled(document, panel.widths, head, body)
    if grid.footnote:
        note = document.add_paragraph(style="Remark")
        note.add_run("Note. ").italic = True
        note.add_run(clean(grid.footnote))


def add_ruled(document: Document, widths: list[int], head: list[list[Any]], body: list[list[Any]]) -> None:
    """The widths are in digits. The XML is made here, since python-docx is slow to reach the cells of a long table."""
    twips = [(width + GAP) * _DIGIT for width in widths]
    scale = min(_MOST_STRETCH, TEXT_WIDTH.twips / sum(twips))
    twips = [int(width * scale) for width in twips]
    rules = element("w:tblBorders", _rule("w:top", 8), _rule("w:bottom", 8))
    margins = element("w:tblCellMar", *(element(side, w=_DIGIT, type="dxa") for side in ("w:left", "w:right")))
    layout = element("w:tblW", w=sum(twips), type="dxa"), rules, element("w:tblLayout", type="fixed"), margins
    columns = (element("w:gridCol", w=width) for width in twips)
    table = element("w:tbl", element("w:tblPr", *layout), element("w:tblGrid", *columns))
    document.element.body.sectPr.addprevious(table)  # While it is empty, since lxml is slow to move a large tree.
    plain_widths = [element("w:tcW", w=width, type="dxa") for width in twips]
    rows = [*head, *body]
    kept_with_next = len(rows) - 1 if len(body) <= MOST_ROWS_KEPT_TOGETHER else len(head) + 1
    for place, cells in enumerate(rows):
        traits = element("w:trPr", element("w:cantSplit"))
        if place < len(head):
            traits.append(element("w:tblHeader"))
            _set_widths(cells, twips)
        else:
            for each, width in zip(cells, plain_widths, strict=True):
                each.tcPr.insert(0, deepcopy(width))
        if place < kept_with_next:
            for each in cells:
                each.p_lst[0].pPr.keepNext_val = True
        table.append(element("w:tr", traits, *cells))


def _set_widths(cells: list[Any], twips: list[int]) -> None:
    """Of headings, which may span several columns."""
    first = 0
    for each in cells:
        each.width = Twips(sum(twips[first : first + each.grid_span]))
        first += each.grid_span


def cell(text: str, side: str, is_ruled: bool = False, span: int = 1, is_bold: bool = False) -> Any:
    made = deepcopy(_model_cell(side, is_ruled, span, is_bold, has_text=bool(text)))
    if text:
        next(made.iter(_TEXT)).text = clean(text)
    return made


@cache
def _model_cell(side: str, is_ruled: bool, span: int, is_bold: bool, has_text: bool) -> Any:
    """Copying a cell is many times faster than making one."""
    traits = element("w:tcPr")
    if span > 1:
        traits.append(element("w:gridSpan", val=span))
    if is_ruled:
        traits.extend([element("w:tcBorders", _rule("w:bottom", 4)), element("w:vAlign", val="bottom")])
    paragraph = element("w:p", element("w:pPr", element("w:pStyle", val="TableText"), element("w:jc", val=side)))
    if has_text:
        run = element("w:r", element("w:rPr", element("w:b"))) if is_bold else element("w:r")
        run.add_t("").set(qn("xml:space"), "preserve")
        paragraph.append(run)
    return element("w:tc", traits, paragraph)


def _rule(side: str, eighths_of_a_point: int) -> Any:
    return element(side, val="single", sz=eighths_of_a_point, space=0, color="000000")


def _side(column: GridColumn) -> str:
    return "left" if column.is_text else "right"


def _value(column: GridColumn, place: int) -> Any:
    text = column.cells[place] if column.is_text else with_minus(column.cells[place], "\N{MINUS SIGN}")
    return cell(text, _side(column), is_bold=place in column.emphasised)


def _group_headings(panel: Panel) -> list[Any]:
    cells, reached = [], 0
    for heading, run in panel.spans:
        cells += [cell("", "left") for _ in range(reached, run.start)]
        cells.append(cell(heading, "center", is_ruled=True, span=len(run)))
        reached = run.stop
    return cells + [cell("", "left") for _ in range(reached, len(panel.columns))]
