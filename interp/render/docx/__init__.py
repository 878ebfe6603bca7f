"""A Word document, whose tables are Word's own and whose figures are within it."""

from __future__ import annotations

import io
from collections.abc import Iterable

from docx.document import Document

from interp.model.results import Echo, Heading, Note, Output, Prose, Table, Text
from interp.render.commands import gathered
from interp.render.docx.blocks import add_picture, add_table
from interp.render.docx.prose import Writer
from interp.render.docx.styles import add_text, new_document
from interp.render.gallery import Figure, Gallery


def report(outputs: Iterable[Output], gallery: Gallery) -> bytes:
    outputs, document = list(outputs), new_document()
    writer = Writer(document, outputs, gallery)
    heading = "Heading 3" if any(isinstance(output, Prose) for output in outputs) else "Heading 1"
    for output in gathered(gallery.with_figures(outputs)):
        if isinstance(output, Prose):
            writer.write(output)
        elif isinstance(output, Heading):
            add_text(document, output.text, heading)
        else:
            _add(document, output)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _add(document: Document, output: Output | Figure) -> None:
    match output:
        case Table():
            add_table(document, output)
        case Figure():
            add_picture(document.add_paragraph(style="Figure"), output)
        case Echo():
            add_text(document, output.text, "Commands")
        case Text(verbatim=True) | Note(level="error"):
            add_text(document, output.text, "Typed")
        case Note():
            add_text(document, f"{output.level.title()}: {output.text}", "Remark")
        case Text():
            add_text(document, output.text, "Normal")
