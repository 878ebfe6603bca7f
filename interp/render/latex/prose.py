"""Prose in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote

from interp.model.results import Output, Prose
from interp.render.gallery import Gallery
from interp.render.latex.blocks import included, lines, row, ruled, wrapping
from interp.render.latex.characters import escaped, typed
from interp.render.prose import FORMULAS, Entry, Node, Outline, figure, is_web_link, plain, tree
from interp.render.prose.mathml import mathml

_SECTIONS = ("section", "subsection", "subsubsection")
_LINE_CHARACTERS = 80
_ON_THE_WEB = {"lt": "<", "gt": ">", "bm": r"\boldsymbol", "mathscr": r"\mathcal"}
_OWN_DISPLAY = re.compile(r"\\begin\{(align|gather|equation|multline)\*?\}")


class Writer:
    def __init__(self, outputs: Iterable[Output], gallery: Gallery) -> None:
        self._outline = Outline(outputs)
        self._gallery = gallery
        self._prose = Prose("")
        self._macros: set[str] = set()

    def definitions(self) -> str:
        """For the preamble. Web pages know macros that LaTeX does not, and any of those would stop it."""
        meanings = {name: _ON_THE_WEB.get(name, rf"\operatorname{{{name}}}") for name in sorted(self._macros)}
        return "".join(rf"\ifdefined\{name}\else\def\{name}{{{text}}}\fi" + "\n" for name, text in meanings.items())

    def written(self, prose: Prose) -> str:
        self._prose = prose
        return self._blocks(tree(prose))

    def _blocks(self, node: Node) -> str:
        return "\n\n".join(map(self._node, node.children))

    def _words(self, node: Node) -> str:
        return "".join(map(self._node, node.children))

    def _node(self, node: Node) -> str:
        if node.type in FORMULAS:
            if mathml(node.content) is None:
                return rf"\texttt{{{typed(node.content)}}}"
            self._macros.update(re.findall(r"\\([A-Za-z]{2,})", node.content.replace("\\\\", " ")))
            return _formula(node)
        match node.type:
            case "text":
                return escaped(node.content)
            case "softbreak":
                return "\n"
            case "hardbreak":
                return "\\leavevmode\\newline\n"
            case "strong":
                return rf"\textbf{{{self._words(node)}}}"
            case "em":
                return rf"\emph{{{self._words(node)}}}"
            case "code_inline":
                return rf"\texttt{{{typed(node.content)}}}"
            case "link" if is_web_link(str(node.attrs["href"])):
                address = re.sub("[%#&]", r"\\\g<0>", quote(str(node.attrs["href"]), safe="%#&/:?=@+,;"))
                return rf"\href{{{address}}}{{{self._words(node)}}}"
            case "image":
                found = figure(self._prose, node, self._gallery, as_file=True)
                return included(found, self._gallery) if found else escaped(plain(node))
            case "heading":
                return self._heading(node)
            case "fence" | "code_block":
                return lines(node.content)
            case "blockquote":
                return f"\\begin{{quote}}\n{self._blocks(node)}\n\\end{{quote}}"
            case "bullet_list" | "ordered_list":
                return self._list(node)
            case "table":
                return self._table(node)
            case "hr":
                return r"\noindent\rule{\linewidth}{0.4pt}"
        return self._words(node)

    def _heading(self, node: Node) -> str:
        entry, contents = self._outline.next_heading()
        if entry.level == 0:
            return rf"{{\LARGE\bfseries\raggedright {self._words(node)}\par}}\medskip"
        section = _SECTIONS[min(entry.level, len(_SECTIONS)) - 1]
        target = rf"\hypertarget{{{entry.anchor}}}{{}}"
        return rf"{_contents(contents)}\{section}*{{{target}{self._words(node)}}}"

    def _list(self, node: Node) -> str:
        items = []
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            label = f"[{number}.]" if node.type == "ordered_list" else ""
            items.append(rf"\item{label} {self._blocks(item)}")
        return "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])

    def _table(self, node: Node) -> str:
        rows = [line.children for part in node.children for line in part.children]
        widths = [max(len(plain(cell)) for cell in column) + 4 for column in zip(*rows, strict=True)]
        if sum(widths) > _LINE_CHARACTERS:
            widths = [min(max(width, 14), 50) for width in widths]
            columns = [wrapping(rf"\dimexpr{width / sum(widths):.3f}\linewidth-2.1\tabcolsep") for width in widths]
        else:
            columns = ["r" if "right" in str(cell.attrs.get("style")) else "l" for cell in rows[0]]
        head, *body = (["{}" + self._words(cell) for cell in cells] for cells in rows)
        return ruled("".join(columns), [row(head)], body)


def _formula(node: Node) -> str:
    formula = re.sub(r"\n\s*\n", "\n", node.content.strip())
    if node.type == "math_inline":
        return f"${formula}$"
    return formula if _OWN_DISPLAY.match(formula) else rf"\[ {formula} \]"


def _contents(entries: list[Entry]) -> str:
    """Written out, since LaTeX's own list is empty until a second run."""
    if not entries:
        return ""
    links = [rf"\hspace*{{{entry.level}em}}\hyperlink{{{entry.anchor}}}{{{escaped(entry.text)}}}" for entry in entries]
    return "\\newline\n".join([r"\textbf{Contents}", *links]) + "\n\n"
