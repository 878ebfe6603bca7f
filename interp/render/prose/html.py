"""Prose as HTML. Formulas are MathML and pictures are within the page, so that it needs no network."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape
from xml.etree.ElementTree import tostring

from interp.model.results import Output, Prose
from interp.render.gallery import Gallery
from interp.render.prose import FORMULAS, Entry, Node, Outline, figure, parser, plain, tree
from interp.render.prose.mathml import mathml


class Writer:
    def __init__(self, outputs: Iterable[Output], gallery: Gallery) -> None:
        self.outline = Outline(outputs)
        self._gallery = gallery

    def written(self, prose: Prose) -> str:
        root = tree(prose)
        for node in root.walk():
            if node.type in FORMULAS:
                _replace(node, _formula(node))
            elif node.type == "image":
                _replace(node, self._image(prose, node))
            elif node.type == "heading":
                entry, contents = self.outline.next_heading()
                tag, words = f"h{min(entry.level + 1, 6)}", node.nester_tokens
                assert words, "a heading has an opening and a closing token"
                words.opening.type = words.closing.type = "html_inline"
                words.opening.content = f'{_contents(contents)}<a id="{_slug(entry)}"></a><{tag} id="{entry.anchor}">'
                words.closing.content = f"</{tag}>\n"
        return f'<div class="prose">\n{parser().renderer.render(root.to_tokens(), parser().options, {})}</div>'

    def _image(self, prose: Prose, node: Node) -> str:
        found = figure(prose, node, self._gallery)
        return f'<img alt="{escape(found.description)}" src="{found.address}">' if found else escape(plain(node))


def _slug(heading: Entry) -> str:
    """The address by which Markdown's writers link to a heading, as on GitHub."""
    return re.sub(r"[^\w-]", "", heading.text.lower().replace(" ", "-"))


def _replace(node: Node, html: str) -> None:
    assert node.token, "it is a single token"
    node.token.type, node.token.content = "html_inline", html


def _formula(node: Node) -> str:
    element = mathml(node.content, is_display=node.type != "math_inline")
    return f"<code>{escape(node.content)}</code>" if element is None else tostring(element, encoding="unicode")


def _contents(entries: list[Entry]) -> str:
    if not entries:
        return ""
    items = []
    for entry in entries:
        start = '<li class="inner">' if entry.level > 1 else "<li>"
        items.append(f'{start}<a href="#{entry.anchor}">{escape(entry.text)}</a></li>')
    return f"<nav><strong>Contents</strong><ul>{''.join(items)}</ul></nav>\n"
