"""Any text as LaTeX prints it, with nothing in it taken for a command."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby

from interp.errors import printable

_SYMBOLS = {
    "\N{MINUS SIGN}": "-",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "≈": r"\approx",
    "∞": r"\infty",
    "→": r"\rightarrow",
    "√": r"\surd",
    "\N{PRIME}": "'",
}
_SPECIAL = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # After the end of a row they would be its options.
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    **{sign: rf"\ensuremath{{{symbol}}}" for sign, symbol in _SYMBOLS.items()},
}
_LIGATURE = re.compile(r"([-<>,'])(?=\1)")
_LATIN = re.compile(
    "[ -\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    "\u2013\u2014\u2018-\u201a\u201c-\u201e\u2020-\u2022\u2026€]"
)
"""What pdflatex has in its usual fonts."""


def escaped(text: str) -> str:
    parts = []
    for font, run in groupby(unicodedata.normalize("NFC", printable(text)), key=_font):
        letters = "".join(_SPECIAL.get(letter, letter) for letter in run)
        parts.append(f"{{{font} {letters}}}" if font else letters)
    return _LIGATURE.sub(r"\1{}", "".join(parts))


def typed(text: str) -> str:
    """For a typewriter's font, with each space and straight quote kept."""
    return r"\ ".join(escaped(word).replace("'", r"\textquotesingle{}") for word in text.expandtabs(4).split(" "))


def _font(letter: str) -> str:
    if _LATIN.match(letter) or letter in _SPECIAL:
        return ""
    return r"\widescript" if unicodedata.east_asian_width(letter) in "WF" else r"\otherscript"


def beyond_pdflatex(text: str) -> dict[str, str]:
    """For each letter of a text that pdflatex would stop at, a Greek symbol or else its number."""
    stand_ins = {}
    for letter in sorted(filter(_font, set(text) - {"\n"})):
        greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
        name = greek[2].lower().replace("lamda", "lambda") if greek else ""
        if greek and greek[1] == "SMALL" and name != "omicron":
            stand_ins[letter] = rf"\ensuremath{{\{name}}}"
        elif letter in "ΓΔΘΛΞΠΣΦΨΩ":
            stand_ins[letter] = rf"\ensuremath{{\{name.title()}}}"
        else:
            stand_ins[letter] = f"{{[U+{ord(letter):04X}]}}"
    return stand_ins
