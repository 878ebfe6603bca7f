"""The page and the named styles of a Word document, by which a reader can change the look of all of it."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from interp.errors import printable

TEXT_WIDTH = Mm(166)
TYPEWRITER = "Courier New"
_SERIF = "Times New Roman"
_STYLES = {  # The font, its size, and the space before and after, in points.
    "Normal": (_SERIF, 11, 4, 6),
    "Title": (_SERIF, 20, 0, 10),
    "Heading 1": (_SERIF, 15, 16, 4),
    "Heading 2": (_SERIF, 13, 12, 4),
    "Heading 3": (_SERIF, 11, 10, 4),
    "Caption": (_SERIF, 10, 10, 4),
    "Table Text": (_SERIF, 9, 1, 1),
    "Figure": (_SERIF, 11, 14, 6),
    "Contents": (_SERIF, 11, 0, 1),
    "Remark": (_SERIF, 9, 3, 8),
    "Typed": (TYPEWRITER, 9, 6, 6),
    "Commands": (TYPEWRITER, 9, 8, 6),
}


def new_document() -> Document:
    document = docx.Document()
    page, about = document.sections[0], document.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(22)
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    for name, (font, size, before, after) in _STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style = document.styles[name]
        style.element.get_or_add_rPr().clear()  # The template's fonts and colours would win over ours.
        style.element.get_or_add_pPr().remove_all("w:pBdr")
        is_heading = name.startswith(("Title", "Heading", "Caption"))
        style.font.name, style.font.size, style.font.bold = font, Pt(size), is_heading
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1
        layout.keep_with_next = is_heading
    document.styles["Commands"].font.color.rgb = RGBColor(0x12, 0x3A, 0x70)
    document.styles["Commands"].paragraph_format.left_indent = Pt(10)
    return document


def clean(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return re.sub("[\ufffe\uffff]", " ", "\n".join(map(printable, text.expandtabs(4).split("\n"))))


def add_text(document: Document, text: str, style: str) -> Paragraph:
    return document.add_paragraph(clean(text), style)


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """For what python-docx has no method for. The attributes are in the tag's own namespace."""
    prefix = tag.partition(":")[0]
    made = OxmlElement(tag, {qn(f"{prefix}:{name}"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made
