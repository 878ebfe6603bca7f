"""A whole LaTeX document, with booktabs' tables. Its figures are files beside it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from interp.errors import listing
from interp.model.results import Echo, Heading, Note, Output, Prose, Table, Text
from interp.render.commands import gathered
from interp.render.gallery import Figure, Gallery
from interp.render.latex.blocks import included, lines, table
from interp.render.latex.characters import beyond_pdflatex, escaped
from interp.render.latex.prose import Writer

_FONTS = {
    r"\otherscript": ("Times New Roman", "DejaVu Sans"),
    r"\widescript": ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Serif CJK SC"),
}


def report(outputs: Iterable[Output], gallery: Gallery) -> str:
    outputs = list(outputs)
    writer = Writer(outputs, gallery)
    heading = r"\subsubsection*" if any(isinstance(output, Prose) for output in outputs) else r"\section*"
    blocks = []
    for output in gathered(gallery.with_figures(outputs, as_files=True)):
        if isinstance(output, Prose):
            blocks.append(writer.written(output))
        elif isinstance(output, Heading):
            blocks.append(f"{heading}{{{escaped(output.text)}}}")
        else:
            blocks.append(_block(output, gallery))
    body = "\n\n".join(blocks)
    preamble = Path(__file__).with_name("preamble.tex").read_text(encoding="utf-8") + _other_scripts(body, gallery)
    return f"{preamble}{writer.definitions()}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _block(output: Output | Figure, gallery: Gallery) -> str:
    match output:
        case Table():
            return table(output)
        case Figure():
            return included(output, gallery)
        case Echo():
            return lines(output.text, "commands")
        case Text(verbatim=True) | Note(level="error"):
            return lines(output.text)
        case Note():
            return rf"\remark{{\textit{{{output.level.title()}:}} {escaped(output.text)}}}"
    assert isinstance(output, Text), "the rest have been set already"
    return "\\newline\n".join(escaped(line) for line in output.text.split("\n") if line.strip())


def _other_scripts(body: str, gallery: Gallery) -> str:
    """The part of the preamble that lets each engine get past letters that are not Latin."""
    stand_ins = beyond_pdflatex(body)
    if not stand_ins:
        return ""
    if numbered := [letter for letter, stand_in in stand_ins.items() if "U+" in stand_in]:
        gallery.warning(f"pdflatex prints a number in place of {listing(numbered, most=6)}. Use xelatex.")
    declared = [rf"  \DeclareUnicodeCharacter{{{ord(letter):04X}}}{{{text}}}" for letter, text in stand_ins.items()]
    fonts = [rf"  \tryfont{{{script}}}{{{font}}}" for script in _FONTS if script in body for font in _FONTS[script]]
    return "\n".join([r"\ifPDFTeX", *declared, r"\else", *fonts, "\\fi\n"])
