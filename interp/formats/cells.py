"""Turns the cells of a text file or a sheet into columns of numbers or strings."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from interp.errors import SycError, listing
from interp.formats.tables import Reading, table_of
from interp.model.data import Data, Type, Variable
from interp.model.matrix import Column, Floats, is_text, number_in, spelled, text_column
from interp.model.names import Names

Cell = str | float
MISSING_WORDS = ("", ".", "NA")
_NOT_A_NUMBER = ("NaN", "nan", "NAN")
_TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})
_NUMBER_WITH = {
    mark: re.compile(
        rf"[-+]?([1-9][0-9]{{0,2}}([{other} '][0-9]{{3}})+|[0-9]+|(?=[{mark}][0-9]))([{mark}][0-9]*)?([eE][-+]?[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}
_DECORATION = "$€£%*<>() "


def value_of(cell: Cell, mark: str) -> float:
    """The number in a cell, given the decimal mark, or NaN."""
    if not isinstance(cell, str):
        return cell
    if mark == "." and cell.isascii() and (plain := number_in(cell)) == plain:
        return plain
    text = cell if cell.isascii() else normalize("NFKC", cell).translate(_TYPOGRAPHY)
    if not _NUMBER_WITH[mark].fullmatch(text):
        return np.nan
    return number_in(re.sub(f"[^-+eE0-9{mark}]", "", text).replace(",", "."))


def is_number(cell: Cell) -> bool:
    return not (math.isnan(value_of(cell, ".")) and math.isnan(value_of(cell, ",")))


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else spelled(cell) if float(spelled(cell)) == cell else repr(cell)


class RawColumn:
    """A column as it was written. Each distinct cell is looked at once."""

    def __init__(self, heading: str, cells: Sequence[Cell] | Floats) -> None:
        self.heading = heading
        self.cells = cells

    @cached_property
    def plain(self) -> Floats | None:
        """The numbers, where every cell is missing or a number as programs write them."""
        if isinstance(self.cells, np.ndarray):
            return self.cells
        if "$" in self.heading:
            return None
        try:
            numbers = np.array([np.nan if cell in MISSING_WORDS else cell for cell in self.cells], dtype=float)
        except ValueError:
            return None
        # Python reads 1_000 and inf, and whole numbers this large may be codes whose last digits would be lost.
        odd = (np.abs(numbers) >= 2**53).any() or "_" in "".join(map(str, self.cells))
        return None if odd else numbers

    @cached_property
    def distinct(self) -> list[Cell]:
        return [cell for cell in dict.fromkeys(self.cells) if cell not in MISSING_WORDS + _NOT_A_NUMBER]

    @cached_property
    def marks(self) -> dict[str, str]:
        """A cell that shows a decimal mark, by that mark; under "?", a cell such as 1,234 that could have either."""
        found: dict[str, str] = {}
        if "$" in self.heading or isinstance(self.cells, np.ndarray):
            return found
        for cell in self.distinct if self.plain is None else self.cells[:1000]:
            if isinstance(cell, str) and ("." in cell or "," in cell):
                fits = [mark for mark in ".," if not np.isnan(value_of(cell, mark))]
                if fits:
                    found.setdefault(fits[0] if len(fits) == 1 else "?", cell)
                if self.plain is not None and "." in found:
                    break
        return found


class Parsed(NamedTuple):
    column: Column
    type: Type


def parse_columns(raw: Sequence[RawColumn], reading: Reading, separator: str = "") -> list[Parsed]:
    return [
        parse_column(column, mark) for column, mark in zip(raw, decimal_marks(raw, reading, separator), strict=True)
    ]


def decimal_marks(raw: Sequence[RawColumn], reading: Reading, separator: str) -> list[str]:
    """Each column's decimal mark: the one asked for, its own, or that of the rest of the file."""
    if reading.decimal:
        return [reading.decimal] * len(raw)
    shown = {mark for column in raw for mark in column.marks} - {"?"}
    marks = []
    for column in raw:
        own = [mark for mark in column.marks if mark != "?"]
        doubt = column.marks.get("?")
        if own or not doubt:
            marks.append(own[0] if own else ".")
        elif "." in doubt and (separator != ";" or shown == {"."}) and shown != {","}:
            marks.append(".")
        elif len(shown) == 1:
            marks.append(next(iter(shown)))
        elif separator == ";" and not shown and _all_have_three_decimals(column):
            marks.append("." if "." in doubt else ",")
            reading.note(f"{doubt} was read as having three decimals. If it is in thousands, add / DECIMAL=.")
        else:
            raise SycError(
                f"{doubt} in the column {column.heading} could have three decimals or be in thousands.",
                hint="Say which mark is the decimal one: / DECIMAL=POINT or / DECIMAL=COMMA.",
            )
    return marks


def _all_have_three_decimals(column: RawColumn) -> bool:
    return all(isinstance(cell, str) and cell[-4:-3] in (".", ",") for cell in column.distinct)


def parse_column(raw: RawColumn, mark: str) -> Parsed:
    if raw.plain is not None and (mark == "." or not raw.marks):
        return Parsed(raw.plain, "numbers")
    if "$" in raw.heading:
        return Parsed(_strings(raw.cells), "text")
    values = {cell: value_of(cell, mark) for cell in raw.distinct}
    words = {cell for cell, value in values.items() if value != value}
    if any(_loses_digits(cell, value) for cell, value in values.items()):
        return Parsed(_strings(raw.cells), "text")
    if not words:
        return Parsed(np.array([values.get(cell, np.nan) for cell in raw.cells]), "numbers")
    strays = {cell for cell in words if not is_number(str(cell).strip(_DECORATION))}
    stray_count = sum(cell in strays for cell in raw.cells)
    number_count = sum(cell in values for cell in raw.cells) - stray_count
    if number_count >= stray_count or (len(strays) <= 2 and len(values) - len(strays) > len(strays)):
        return Parsed(
            _strings(cell if cell in words else values.get(cell, "") for cell in raw.cells), "numbers and words"
        )
    return Parsed(_strings(raw.cells), "text")


def _loses_digits(cell: Cell, value: float) -> bool:
    digits = cell.rstrip("0") if isinstance(cell, str) and cell.isdecimal() else ""
    return len(digits) > 15 and value == value and int(cell) != int(value)


def _strings(cells: Iterable[Cell]) -> Column:
    """Equal cells become one string, which spares memory where a few categories repeat."""
    listed = list(cells)
    texts = {cell: "" if cell in MISSING_WORDS else as_text(cell) for cell in set(listed)}
    return text_column(map(texts.__getitem__, listed))


def table_of_cells(raw: Sequence[RawColumn], reading: Reading, separator: str = "", headed: bool = True) -> Data:
    """The table, without columns that have neither a heading nor a value."""
    raw = [column for column in raw if column.heading or _has_values(column)]
    row_names = None
    if headed and len(raw) > 1 and not raw[0].heading:
        row_names, raw = Names(map(as_text, raw[0].cells)), raw[1:]
    parsed = parse_columns(raw, reading, separator)
    variables = [Variable(column.heading, each.type, each.column) for column, each in zip(raw, parsed, strict=True)]
    table = table_of(variables, reading, row_names)
    if mixed := [variable.name for variable in table if variable.type == "numbers and words"]:
        reading.note(f"Words stand among the numbers of {listing(mixed)}.")
    return table


def _has_values(column: RawColumn) -> bool:
    cells = column.cells
    return not np.isnan(cells).all() if isinstance(cells, np.ndarray) else any(cell != "" for cell in cells)


def require_plain_text(columns: dict[str, Column]) -> None:
    """Refuse strings that a text file or a sheet would give back as something else."""
    for name, column in columns.items():
        for cell in dict.fromkeys(column) if is_text(column) else ():
            if cell != cell.strip() or "\0" in cell or "\x1a" in cell or (cell and name and cell in MISSING_WORDS):
                raise SycError(
                    f"the text {cell[:40]!r} in {name or 'the row names'} would not read back from this format.",
                    hint="Outer blanks are dropped, and . and NA mean missing. A .syd or .parquet file keeps them.",
                )
