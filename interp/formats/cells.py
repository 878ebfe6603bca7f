"""What the cells of a text file or a sheet mean, and so what each column is."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from interp.errors import SycError
from interp.formats.tables import Reading
from interp.model.data import Type, Variable
from interp.model.matrix import Column, Floats, is_text, number_in, spelled, text_column

Cell = str | float
MISSING_WORDS = ("", ".", "NA")
_ERROR_VALUES = ("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?")
NO_NUMBER = frozenset({*MISSING_WORDS, "NaN", "nan", "NAN", "*", *_ERROR_VALUES})
"""These mean missing among numbers."""
LARGEST_EXACT = 2**53
PADDED = "0[0-9]+"
"""A whole number with leading zeros, such as 007, as a pattern for both Python and polars."""

_TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})
_NUMBER_WITH = {
    mark: re.compile(
        rf"[-+]?([1-9][0-9]{{0,2}}([{other} '][0-9]{{3}})+|[0-9]+|(?=[{mark}][0-9]))([{mark}][0-9]*)?([eE][-+]?[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
_PADDED_CELL = re.compile(PADDED)
_PADDED_LINE = re.compile(rf"\n{PADDED}\n")
_ORDINARY = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_WORD = re.compile(r"(?![-+]?(?i:inf(inity)?)\Z)(.*[A-Za-z])?[A-Za-z]")
"""What starts with a letter, or has two together, is no number and no amount, infinity apart."""
_ONLY_WITH_A_POINT = re.compile(r"-?[0-9]{1,15}\.(?![0-9]{3}\Z)[0-9]+")
_DECORATION = "$€£%*<>() "


@dataclass(frozen=True)
class Coded:
    """A column as its distinct cells, in the order in which they first come, and each case's place among those."""

    distinct: Sequence[Cell]
    codes: NDArray[np.integer]

    @staticmethod
    def of(cells: Sequence[Cell]) -> Coded:
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        return Coded(list(places), np.fromiter(map(places.__getitem__, cells), np.intp, len(cells)))

    def __iter__(self) -> Iterator[Cell]:
        return map(self.distinct.__getitem__, self.codes.tolist())

    def counts(self, without: Iterable[Cell]) -> dict[Cell, int]:
        counts = dict(zip(self.distinct, np.bincount(self.codes).tolist(), strict=True))
        for cell in without:
            counts.pop(cell, None)
        return counts

    def strings(self, changes: Mapping[str, str]) -> Column:
        """Equal cells become one string, which spares memory where a few categories repeat."""
        texts = [changes.get(cell, cell) if isinstance(cell, str) else as_text(cell) for cell in self.distinct]
        return text_column(texts).take(self.codes)


def value_of(cell: Cell, mark: str) -> float:
    """The number in a cell, given the decimal mark, or NaN."""
    if not isinstance(cell, str):
        return cell
    if mark == "." and cell.isascii() and not math.isnan(plain := number_in(cell)):
        return plain
    text = cell if cell.isascii() else normalize("NFKC", cell).translate(_TYPOGRAPHY)
    if not _NUMBER_WITH[mark].fullmatch(text):
        return np.nan
    return number_in(re.sub(f"[^-+eE0-9{mark}]", "", text).replace(",", "."))


def is_number(cell: Cell) -> bool:
    return not (math.isnan(value_of(cell, ".")) and math.isnan(value_of(cell, ",")))


def is_amount(cell: Cell) -> bool:
    """A number, or one with a sign such as % or $."""
    return is_number(str(cell).strip(_DECORATION))


def is_padded(cell: str) -> bool:
    return _PADDED_CELL.fullmatch(cell) is not None


def as_text(cell: Cell) -> str:
    """A number has 15 digits at most, unless it needs more to read back the same."""
    if isinstance(cell, str):
        return cell
    text = spelled(cell)
    return text if float(text) == cell else repr(cell)


def _marks_shown(cells: Iterable[Cell]) -> dict[str, str]:
    """A cell that shows a decimal mark, by that mark; under "?", a cell such as 1,234 that could have either."""
    found: dict[str, str] = {}
    for cell in cells:
        if isinstance(cell, str) and _ONLY_WITH_A_POINT.fullmatch(cell):
            found.setdefault(".", cell)
        elif isinstance(cell, str) and ("." in cell or "," in cell):
            fits = [mark for mark in ".," if not math.isnan(value_of(cell, mark))]
            if fits:
                found.setdefault(fits[0] if len(fits) == 1 else "?", cell)
    return found


class Notation(NamedTuple):
    """How a file writes its numbers. Its first rows settle that."""

    mark: str
    is_certain: bool
    """Otherwise the mark is only the usual one, and does not settle what 1,234 means."""
    is_stated: bool
    missing: frozenset[str]

    @staticmethod
    def of(sample: Iterable[Cell], reading: Reading, separator: str) -> Notation:
        missing = NO_NUMBER | {word for word in reading.missing if isinstance(word, str)}
        shown = [reading.decimal] if reading.decimal else [mark for mark in _marks_shown(sample) if mark != "?"]
        if len(shown) == 1:
            return Notation(shown[0], True, reading.decimal is not None, missing)
        return Notation("," if separator == ";" and not shown else ".", False, False, missing)

    def plain_numbers(self, cells: Sequence[Cell]) -> Floats | None:
        """The numbers, where every cell is missing or a number as programs write them."""
        numbers = cells
        if not self.missing.isdisjoint(cells):
            numbers = [np.nan if cell in self.missing else cell for cell in cells]
        text = "\n".join(["", *[cell for cell in numbers if isinstance(cell, str)], ""])
        # Python reads 1_000 as a number.
        if "_" in text or _PADDED_LINE.search(text) or (self.mark == "," and "." in text):
            return None
        if self.mark == ",":
            numbers = [cell.replace(",", ".") if isinstance(cell, str) else cell for cell in numbers]
        try:
            values = np.array(numbers, dtype=float)
        except ValueError:
            return None
        # These may be infinite, or codes whose last digits would be lost.
        return None if (np.abs(values) >= LARGEST_EXACT).any() else values

    def mark_in(self, cells: Iterable[Cell], heading: str) -> str:
        """That of one column, which may differ from the file's."""
        shown = {} if self.is_stated else _marks_shown(cells)
        doubt = shown.pop("?", "")
        if doubt and not shown and not self.is_certain and self.mark not in doubt:
            raise SycError(
                f"{doubt} in the column {heading} could have three decimals or be in thousands.",
                hint="Say which mark is the decimal one: / DECIMAL=POINT or / DECIMAL=COMMA.",
            )
        return self.mark if not shown or self.mark in shown else next(iter(shown))


def variable_of(heading: str, cells: Sequence[Cell] | Coded, notation: Notation) -> Variable:
    """The one rule for what a column is, whatever the size or the format of its file."""
    blanks = dict.fromkeys([*MISSING_WORDS, *(notation.missing - NO_NUMBER)], "")
    if "$" not in heading and (numbers := _plain_column(cells, notation)) is not None:
        return Variable(heading, "numbers", numbers)
    coded = cells if isinstance(cells, Coded) else Coded.of(cells)
    if "$" in heading:
        return Variable(heading, "text", coded.strings(blanks))
    present = coded.counts(without=notation.missing)
    spelled_out = [cell for cell in present if isinstance(cell, str)]
    if not _are_few(list(filter(_WORD.match, spelled_out)), present):
        return Variable(heading, "text", coded.strings(blanks))
    odd = list(filterfalse(_ORDINARY.fullmatch, spelled_out))
    mark = notation.mark_in(odd if notation.mark == "." else present, heading)
    if mark == ",":
        odd = spelled_out
    values = {cell: np.inf if _INFINITY.fullmatch(cell) else value_of(cell, mark) for cell in odd}
    words = [cell for cell, value in values.items() if math.isnan(value)]
    kind = _type_of(values, words, present)
    if kind == "text":
        return Variable(heading, kind, coded.strings(blanks))
    gaps = dict.fromkeys(notation.missing, "")
    if kind == "numbers":
        known = dict.fromkeys(gaps, np.nan) | values
        numbers = np.array([known.get(cell, cell) for cell in coded.distinct], dtype=float)  # type: ignore[arg-type]
        return Variable(heading, kind, numbers[coded.codes])
    respelled = {
        cell: as_text(value) for cell, value in values.items() if math.isfinite(value) and not cell.isdecimal()
    }
    return Variable(heading, kind, coded.strings(gaps | respelled))


def _plain_column(cells: Sequence[Cell] | Coded, notation: Notation) -> Floats | None:
    if not isinstance(cells, Coded):
        return notation.plain_numbers(cells)
    if notation.plain_numbers(cells.distinct[:10]) is None:  # Most columns of text show themselves at once.
        return None
    numbers = notation.plain_numbers(cells.distinct)
    return None if numbers is None else numbers[cells.codes]


def _type_of(odd_values: Mapping[str, float], words: Sequence[str], counts: Mapping[Cell, int]) -> Type:
    if any(_loses_digits(cell, value) for cell, value in odd_values.items()):
        return "text"
    if not words:
        are_codes = any(map(is_padded, odd_values)) and all(as_text(cell).isdecimal() for cell in counts)
        return "padded numbers" if are_codes else "numbers"
    return "numbers and words" if _are_few([cell for cell in words if not is_amount(cell)], counts) else "text"


def _are_few(strays: Sequence[str], counts: Mapping[Cell, int]) -> bool:
    """Whether a column with these words in it may still be one of numbers."""
    are_outnumbered = 2 * sum(map(counts.__getitem__, strays)) <= sum(counts.values())
    are_a_few_codes = len(strays) <= 2 and 2 * len(strays) < len(counts)
    return are_outnumbered or are_a_few_codes


def _loses_digits(cell: str, value: float) -> bool:
    return cell.isdecimal() and len(cell.rstrip("0")) > 15 and math.isfinite(value) and int(cell) != int(value)


def require_plain_text(columns: dict[str, Column]) -> None:
    """Refuse strings that a text file or a sheet would give back as something else."""
    for name, column in columns.items():
        for cell in dict.fromkeys(column) if is_text(column) else ():
            if cell != cell.strip() or "\0" in cell or "\x1a" in cell or (cell and name and cell in MISSING_WORDS):
                raise SycError(
                    f"the text {cell[:40]!r} in {name or 'the row names'} would not read back from this format.",
                    hint="Outer blanks are dropped, and . and NA mean missing. A .syd or .parquet file keeps them.",
                )
