"""Reads the Markdown of a document. Each module beside this writes it in one form, or converts its formulas."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from interp.errors import printable
from interp.model.results import Output, Prose
from interp.render.gallery import Figure, Gallery
from interp.render.prose.mathml import mathml

__all__ = [
    "FORMULAS",
    "Entry",
    "Node",
    "Outline",
    "faults",
    "figure",
    "is_web_link",
    "parser",
    "plain",
    "tokens",
    "tree",
]

FORMULAS = ("math_inline", "math_inline_double", "math_block")
_SIGNATURES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg"}
_END_OF_NAME = re.compile(r"(?<=[A-Za-z0-9])\$(?![$^_\\])|\$(?=[^$]*`)")
_LEAST_IN_CONTENTS = 3


@cache
def parser(front_matter: bool = False) -> MarkdownIt:
    """HTML stays text, and so do the dollars of `$5 and $10`."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    markdown.inline.ruler.before("math_inline", "end_of_name", _end_of_name)
    return markdown.use(front_matter_plugin) if front_matter else markdown


def _end_of_name(state: StateInline, silent: bool) -> bool:
    """The dollars of `STATE$, SCHOOL$` open no formula, though that of `R$^2$` does. Nor does one run into code."""
    if not _END_OF_NAME.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True


def tokens(prose: Prose) -> list[Token]:
    text = "\n".join(map(printable, prose.text.expandtabs(4).split("\n")))
    return parser().parse(text + "\n", {"references": dict(prose.links)})


def tree(prose: Prose) -> Node:
    return Node(tokens(prose))


def plain(node: Node) -> str:
    """The words, without their markup."""
    if node.children:
        return "".join(map(plain, node.children))
    return " " if node.type in ("softbreak", "hardbreak") else node.content


def is_web_link(address: str) -> bool:
    return re.match("https?://|mailto:", address) is not None


def figure(prose: Prose, image: Node, gallery: Gallery, as_file: bool = False) -> Figure | None:
    """None unless the image is a PNG or JPEG file on this machine."""
    try:
        path = prose.folder / unquote(str(image.attrs["src"]))
        content = path.read_bytes() if path.is_file() else b""
    except (OSError, ValueError):
        return None
    for signature, kind in _SIGNATURES.items():
        if content.startswith(signature):
            return gallery.hang(content, f"picture.{kind}", plain(image), as_file)
    return None


def faults(prose: Prose) -> Iterator[str]:
    """What cannot be set as it was meant."""
    for node in tree(prose).walk():
        if node.type in FORMULAS and mathml(node.content) is None:
            yield f"The formula {' '.join(node.content.split())} is not understood, so it is shown as typed."
        elif node.type == "image" and figure(prose, node, Gallery(), as_file=False) is None:
            yield f"The picture {unquote(str(node.attrs['src']))} is left out: it is not a PNG or JPEG file here."


class Entry(NamedTuple):
    """A heading."""

    level: int
    """From 1 for the chief sections. The title has 0."""
    text: str
    anchor: str


class Outline:
    """A document's headings. The first is its title if no other is as high."""

    def __init__(self, outputs: Iterable[Output]) -> None:
        nodes = [node for output in outputs if isinstance(output, Prose) for node in tree(output).walk()]
        headings = [(int(node.tag[1]), plain(node)) for node in nodes if node.type == "heading"]
        ranks = [rank for rank, _ in headings]
        has_title = ranks[:1] == [1] and ranks.count(1) == 1
        highest = min(ranks[1:] if has_title else ranks, default=1)
        entries = [Entry(rank - highest + 1, text, f"part{place}") for place, (rank, text) in enumerate(headings)]
        self.title = entries[0].text if has_title else ""
        if has_title:
            entries[0] = entries[0]._replace(level=0)
        listed = [entry for entry in entries if entry.level in (1, 2)]
        self._contents = listed if len(listed) >= _LEAST_IN_CONTENTS else []
        self._coming = iter(entries)

    def next_heading(self) -> tuple[Entry, list[Entry]]:
        """The heading that a writer has come to, and the list of contents if that goes just before it."""
        entry = next(self._coming)
        return entry, self._contents if self._contents[:1] == [entry] else []
