"""Prose in Word."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from interp.model.results import Output, Prose
from interp.render.docx.blocks import add_picture, add_ruled, cell
from interp.render.docx.formulas import equation
from interp.render.docx.styles import TYPEWRITER, add_text, clean, element
from interp.render.gallery import Gallery
from interp.render.prose import FORMULAS, Entry, Node, Outline, figure, is_web_link, plain, tree
from interp.render.prose.mathml import mathml

_INDENT = 20
"""In points, for each list or quotation."""


class Writer:
    def __init__(self, document: Document, outputs: Iterable[Output], gallery: Gallery) -> None:
        self._document, self._gallery = document, gallery
        self._outline = Outline(outputs)
        self._prose = Prose("")
        document.core_properties.title = clean(self._outline.title)[:255]

    def write(self, prose: Prose) -> None:
        self._prose = prose
        self._blocks(tree(prose).children, depth=0)

    def _blocks(self, nodes: list[Node], depth: int) -> None:
        for node in nodes:
            match node.type:
                case "heading":
                    self._heading(node)
                case "bullet_list" | "ordered_list":
                    self._list(node, depth + 1)
                case "blockquote":
                    self._blocks(node.children, depth + 1)
                case "table":
                    self._table(node)
                case "fence" | "code_block":
                    self._paragraph(depth, "Typed").add_run(clean(node.content.rstrip("\n")))
                case _:
                    self._words(self._paragraph(depth), node)

    def _paragraph(self, depth: int, style: str = "Normal") -> Paragraph:
        paragraph = self._document.add_paragraph(style=style)
        if depth:
            paragraph.paragraph_format.left_indent = Pt(_INDENT * depth)
        return paragraph

    def _words(self, paragraph: Paragraph, node: Node, within: tuple[str, ...] = ()) -> None:
        is_formula = node.type in FORMULAS
        if is_formula and (math := mathml(node.content, is_display=node.type != "math_inline")) is not None:
            paragraph._p.append(equation(math))
        elif node.type == "image" and (found := figure(self._prose, node, self._gallery)):
            add_picture(paragraph, found)
        elif node.type == "link" and is_web_link(address := str(node.attrs["href"])):
            target = self._document.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            _add_link(paragraph, plain(node), {qn("r:id"): target})
        elif node.children:
            for child in node.children:
                self._words(paragraph, child, (*within, node.type))
        else:
            run = paragraph.add_run("\n" if node.type == "hardbreak" else clean(plain(node)))
            run.bold, run.italic = "strong" in within or None, "em" in within or None
            if is_formula or node.type == "code_inline":
                run.font.name = TYPEWRITER

    def _heading(self, node: Node) -> None:
        entry, contents = self._outline.next_heading()
        self._contents(contents)
        paragraph = self._paragraph(0, f"Heading {min(entry.level, 3)}" if entry.level else "Title")
        number = entry.anchor.removeprefix("part")
        paragraph._p.append(element("w:bookmarkStart", id=number, name=entry.anchor))
        self._words(paragraph, node)
        paragraph._p.append(element("w:bookmarkEnd", id=number))

    def _contents(self, entries: list[Entry]) -> None:
        """Written out, since Word's own list is empty until the reader updates it."""
        if entries:
            add_text(self._document, "Contents", "Caption")
        for entry in entries:
            _add_link(self._paragraph(entry.level, "Contents"), entry.text, {qn("w:anchor"): entry.anchor})

    def _list(self, node: Node, depth: int) -> None:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            paragraph, rest = self._paragraph(depth), item.children
            paragraph.paragraph_format.first_line_indent = Pt(-_INDENT)
            paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(2)
            paragraph.add_run(f"{number}.\t" if node.type == "ordered_list" else "•\t")
            if rest and rest[0].type == "paragraph":
                self._words(paragraph, rest[0])
                rest = rest[1:]
            self._blocks(rest, depth)

    def _table(self, node: Node) -> None:
        rows = [line.children for part in node.children for line in part.children]
        widths = [min(max(len(plain(each)) for each in column) + 3, 50) for column in zip(*rows, strict=True)]
        head, *body = ([self._cell(each) for each in cells] for cells in rows)
        add_ruled(self._document, widths, [head], body)
        self._paragraph(0, "Table Text")  # Word would join the table to one that came straight after it.

    def _cell(self, node: Node) -> Any:
        side = str(node.attrs.get("style", "left")).removeprefix("text-align:")
        made = cell("", side, is_ruled=node.type == "th")
        self._words(Paragraph(made.p_lst[0], self._document), node)
        return made


def _add_link(paragraph: Paragraph, text: str, target: dict[str, str]) -> None:
    run = paragraph.add_run(clean(text))
    run.underline = qn("r:id") in target
    link = element("w:hyperlink", run._r)
    link.attrib.update(target)
    paragraph._p.append(link)
