"""MathML as Word's own equations: ECMA-376, part 1, section 22.1."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element

from interp.render.docx.styles import clean, element

_LAYOUTS = {  # Word's name for each, and for its parts in MathML's order.
    "mfrac": ("f", "num", "den"),
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munderover": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0305", "―": "\u0305", "\u02d9": "\u0307", "→": "\u20d7"}
_LARGE_OPERATORS = ("∑", "∏", "∫")
_RELATIONS = ("=", "<", ">", "≤", "≥", "≈", "≠")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}


def equation(math: Element) -> Any:
    made = _part("oMath", math)
    return element("m:oMathPara", made) if math.get("display") == "block" else made


def _part(name: str, nodes: Iterable[Element]) -> Any:
    made = _row(list(nodes))
    if made and "".join(made[0].itertext()) in _RELATIONS:  # LibreOffice wants something on each side of one.
        made.insert(0, _run("\N{ZERO WIDTH SPACE}", is_text=True))
    return element(f"m:{name}", *made)


def _row(nodes: list[Element]) -> list[Any]:
    made = []
    while nodes:
        node = nodes.pop(0)
        if node.tag in ("msub", "msubsup", "munder", "munderover") and node[0].text in _LARGE_OPERATORS:
            made.append(_large_operator(node, nodes[:1]))
            del nodes[:1]
        elif closing := _closing(node, nodes):
            ends = element("m:begChr", val=node.text), element("m:endChr", val=nodes[closing].text)
            made.append(element("m:d", element("m:dPr", *ends), _part("e", nodes[:closing])))
            del nodes[: closing + 1]
        else:
            made += _converted(node)
    return made


def _closing(opening: Element, rest: list[Element]) -> int:
    """The place of the bracket that closes this one, so that both can grow with what they hold. 0 if there is none."""
    depth = 1
    if opening.text in _BRACKETS:
        for place, node in enumerate(rest):
            if node.text == opening.text:
                depth += 1
            elif node.text == _BRACKETS[opening.text]:
                depth -= 1
            if depth == 0:
                return place
    return 0


def _large_operator(node: Element, operand: list[Element]) -> Any:
    traits = element("m:naryPr", element("m:chr", val=node[0].text), element("m:supHide", val=int(len(node) < 3)))
    return element("m:nary", traits, _part("sub", node[1:2]), _part("sup", node[2:3]), _part("e", operand))


def _converted(node: Element) -> list[Any]:
    if node.tag == "mover" and node[1].text in _ACCENTS:
        traits = element("m:accPr", element("m:chr", val=_ACCENTS[node[1].text]))
        return [element("m:acc", traits, _part("e", node[:1]))]
    if node.tag in _LAYOUTS:
        name, *parts = _LAYOUTS[node.tag]
        return [element(f"m:{name}", *(_part(part, [child]) for part, child in zip(parts, node, strict=False)))]
    match node.tag:
        case "msqrt":
            return [
                element("m:rad", element("m:radPr", element("m:degHide", val=1)), _part("deg", []), _part("e", node))
            ]
        case "mroot":
            return [element("m:rad", _part("deg", node[1:]), _part("e", node[:1]))]
        case "mtable":
            return [element("m:m", *(element("m:mr", *(_part("e", cell) for cell in row)) for row in node))]
        case "mspace":
            return [_run(" ", is_text=True)]
    if node.text:
        is_word = node.text.isalpha() and len(node.text) > 1
        is_lone_sign = node.text in "()[]{}|*"  # LibreOffice takes it for a mistake unless it is text.
        return [_run(node.text, is_text=node.tag == "mtext" or is_word or is_lone_sign)]
    return _row(list(node))


def _run(text: str, is_text: bool) -> Any:
    letters = element("m:t")
    letters.text = clean(text)
    letters.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return element("m:r", element("m:rPr", element("m:nor")), letters) if is_text else element("m:r", letters)
