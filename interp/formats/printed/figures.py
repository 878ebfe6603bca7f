"""The cells of a printed table: figures with their stars and brackets, dashes, and the names of rows."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from interp.errors import SycError, listing
from interp.formats.cells import Cell, as_text, value_of
from interp.formats.rows import Row
from interp.formats.tables import Reading

STATISTIC = re.compile(
    r"(m|means?|mdn|median|s\.?d\.?|std\.? ?dev\w*\.?|standard deviations?|s\.?e\.?|n|min\w*\.?|max\w*\.?|range|skew\w*"
    r"|kurt\w*|(cronbach.?s? )?(α|alphas?)|ω|omega|reliabilit\w+|cr|ave|items)( \(.*\))?:?",  # noqa: RUF001
    re.IGNORECASE,
)
"""The heading of a row or column that describes each variable."""
_REMARK = re.compile(r"[*_]*(table|tab\.|notes?\b|sources?\b|n ?=)|[*†]+\.? ?(p\b|correl|sig)", re.IGNORECASE)
_NAME_LIKE_A_REMARK = re.compile(r"(table|notes?|sources?)( [a-z]{2,}| -?[01]?[.,][0-9]| 1 )", re.IGNORECASE)

_DASH = re.compile("[-\u2012-\u2015\u2212]+")
_MARKS = re.compile(r"[*†‡ᵃᵇᶜ+]+$|(?<=[0-9]) ?([a-d]|n\.?s\.?)$|^[*_]+|_+$")
_BRACKETED = re.compile(r"[(\[](.*)[)\]]")
_WITH_ERROR = re.compile(r"(\S*[0-9*]) ?[(\[][^a-z]*[)\]]")
_NUMBERING = re.compile(r"^\(?[0-9]+([.)]\s*(?=[^\W\d])|[.)]?\s+)")


# Every way to read a table goes over all its cells, so the cache has room for those of any small file.
@lru_cache(1 << 17)
def figure(cell: Cell) -> float | None:
    """NaN for a dash, and None for a word."""
    if not isinstance(cell, str):
        return cell
    if _DASH.fullmatch(cell):
        return math.nan
    text = _MARKS.sub("", cell).strip()
    if inner := _BRACKETED.fullmatch(text) or _WITH_ERROR.fullmatch(text):
        text = _MARKS.sub("", inner[1])
    value = value_of(text.replace(" ", ""), "," if "," in text and "." not in text else ".")
    return None if math.isnan(value) else value


def is_blank(cell: Cell) -> bool:
    return cell in ("", ".", "NA", "NaN", "*", "**", "***")


def is_set_off(cell: Cell) -> bool:
    """In brackets, or in Markdown's bold or italics."""
    return isinstance(cell, str) and cell.startswith(("(", "[", "*", "_"))


def has_decimals(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return cell % 1 > 0
    return figure(cell) is not None and re.search("[.,][0-9]|[0-9][eE]-", cell) is not None


def is_remark(row: Row) -> bool:
    """A title or a note. An item may be called `Note taking` too, but then its row ends in a loading."""
    cells = [row.cells[place] for place in row.used]
    start = " ".join(map(as_text, cells[:3]))
    is_item = has_decimals(cells[-1]) and _NAME_LIKE_A_REMARK.match(start)
    return _REMARK.match(start) is not None and not is_item


def name_in(cells: Iterable[Cell]) -> str:
    """A row's name, without any numbering or emphasis."""
    return _NUMBERING.sub("", " ".join(as_text(cell) for cell in cells if cell != "").strip("*")).strip("*")


def note_set_aside(things: Iterable[str], reading: Reading) -> None:
    if named := listing(things, most=12):
        reading.note(f"Set aside: {named}.")


def refuse_accountants_minus(cells: Iterable[Cell]) -> None:
    """Brackets may set a figure off, or make it negative. A minus sign elsewhere settles which."""
    present = [cell for cell in cells if figure(cell) is not None]
    bracketed = [cell for cell in present if isinstance(cell, str) and cell.startswith("(")]
    if bracketed and not any((figure(cell) or 0) < 0 for cell in present):
        hint = "Write a minus sign for the brackets, or take them off."
        raise SycError(f"{bracketed[0]} could be negative, or only set off.", hint=hint)
