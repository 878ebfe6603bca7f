"""A formula in LaTeX's notation, as MathML."""

from __future__ import annotations

import re
from html import unescape
from xml.etree.ElementTree import Element

_NOT_MATHEMATICS = re.compile(r"\^\^|(?<!\\)[%#$]|\\(?:href|url|style|class|def|newcommand|renewcommand)\b")


def mathml(formula: str, is_display: bool = False) -> Element | None:
    """None for what is not known to be mathematics, which LaTeX might stop at or obey."""
    from latex2mathml.converter import convert_to_element

    bare = re.sub(r"\\[\\{}]", "", formula)
    if _NOT_MATHEMATICS.search(formula) or bare.count("{") != bare.count("}"):
        return None
    formula = re.sub(r"\{(?:aligned|align)\}", "{align*}", formula.strip())  # It lacks the one, and numbers the other.
    try:
        root = convert_to_element(formula, display="block" if is_display else "inline")
    except Exception:  # Its errors have no base class of their own.
        return None
    for element in root.iter():
        if re.search(r"\\[A-Za-z]|^&$", element.text or ""):  # What it does not know, it passes on as a name.
            return None
        element.text = element.text and unescape(element.text)
    return root
