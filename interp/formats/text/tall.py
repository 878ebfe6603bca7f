"""Cuts a regular block of many rows into cells, with polars."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from interp.formats.cells import PADDED, Cell, Coded, Notation, is_number
from interp.formats.text.dialects import BLANKS
from interp.formats.text.pieces import Piece, Wanted, are_inexact, has_leading_zero

_LONE_RETURN = re.compile(rb"\r[^\n]")


class TallReader:
    def __init__(self, width: int, separator: str, notation: Notation, may_be_padded: bool, gap: str) -> None:
        """`gap` is the word for missing that the file seems to use. A block with another is read more slowly."""
        self.width, self.separator, self.notation, self.may_be_padded = width, separator, notation, may_be_padded
        self._gap = gap
        # polars would take the 999 of MISSING='999' for a number.
        self._can_parse = not any(map(is_number, notation.missing))

    def piece(self, text: bytes, wanted: Wanted) -> Piece | None:
        """None for a block with anything irregular in it, since polars would mend that in silence."""
        separator, width = self.separator, self.width
        if separator == BLANKS:
            text, separator = b"\n".join([b"\t".join(line.split()) for line in text.splitlines()]) + b"\n", "\t"
        numeric = [f"c{place}" for place in wanted.numbers]
        frame = None
        if self._can_parse and not (self.may_be_padded and has_leading_zero(text, separator)):
            frame = self._frame(text, separator, wanted, as_numbers=numeric)
        if frame is None:
            frame = self._frame(text, separator, wanted, as_numbers=[])
        if frame is None:
            return None
        frame = frame.with_columns(pl.col(pl.String).str.strip_chars().fill_null(""))
        ends = frame[:, -1]
        is_doubtful = b'"' in text or ends.has_nulls() or (ends.dtype == pl.String and (ends == "").any())
        if (is_doubtful and not _is_rectangle(text, separator, frame.height, width)) or _has_lone_return(text):
            return None
        return self._plain_or_as_written(frame, wanted, numeric)

    def _frame(self, text: bytes, separator: str, wanted: Wanted, as_numbers: list[str]) -> pl.DataFrame | None:
        """The wanted columns, and the last, which shows whether rows are short."""
        places = {*wanted.numbers, *wanted.texts, self.width - 1}
        schema = {f"c{place}": pl.String for place in range(self.width)} | dict.fromkeys(as_numbers, pl.Float64)
        decimal_comma = bool(as_numbers) and self.notation.mark == ","
        may_have_gaps = self._gap[0].encode() in text  # Looking out for them slows polars by a fifth.
        try:
            frame = pl.read_csv(
                text,
                has_header=False,
                separator=separator,
                schema=schema,
                columns=None if len(places) == self.width else sorted(places),
                null_values=dict.fromkeys(as_numbers, self._gap) if as_numbers and may_have_gaps else None,
                quote_char='"' if b'"' in text else None,
                decimal_comma=decimal_comma,
            )
        except pl.exceptions.PolarsError:
            return None
        return None if decimal_comma and _has_point_among_numbers(text, frame) else frame

    def _plain_or_as_written(self, frame: pl.DataFrame, wanted: Wanted, numeric: list[str]) -> Piece:
        texts = {place: frame[f"c{place}"] for place in wanted.texts}
        numbers, mark = frame.select(numeric), self.notation.mark
        is_odd = np.zeros(len(numeric), bool)
        if not numeric:
            return Piece(np.empty((0, frame.height)), is_odd, texts)
        if numbers.dtypes[0] == pl.String:
            cells = pl.all()
            parsed = (cells.str.replace(",", ".") if mark == "," else cells).cast(pl.Float64, strict=False)
            is_missing = cells.is_in(self.notation.missing)
            is_unlike = parsed.is_null() | cells.str.contains(f"^{PADDED}$")
            if mark == ",":
                is_unlike |= cells.str.contains(".", literal=True)
            is_odd = numbers.select((is_unlike & ~is_missing).any()).to_numpy()[0]
            numbers = numbers.select(pl.when(~is_missing).then(parsed))
        values = numbers.to_numpy().T
        return Piece(values, is_odd | are_inexact(values), texts)


def coded(parts: Iterable[Iterable[Cell]]) -> Coded:
    """The parts of a column as one. Only its distinct cells become Python's strings."""
    cells = pl.concat([pl.Series("cells", part, pl.String) for part in parts])
    distinct = cells.unique(maintain_order=True)
    return Coded(distinct.to_list(), cells.cast(pl.Enum(distinct)).to_physical().to_numpy())


def _has_point_among_numbers(text: bytes, frame: pl.DataFrame) -> bool:
    """Where the decimal mark is a comma, 1.234 is in thousands, and yet polars takes it for a fraction."""
    if b"." not in text:
        return False
    in_texts = sum(column.str.count_matches(".", literal=True).sum() for column in frame.select(pl.col(pl.String)))
    return text.count(b".") != in_texts


def _has_lone_return(text: bytes) -> bool:
    return b"\r" in text and _LONE_RETURN.search(text) is not None


def _is_rectangle(text: bytes, separator: str, height: int, width: int) -> bool:
    """Whether no row is short or blank."""
    codes = np.frombuffer(b"\n" + text, np.uint8)
    is_separator = codes == ord(separator)
    if b'"' in text:
        is_separator &= ~np.logical_xor.accumulate(codes == ord('"'))
    blank_row = re.compile(rf'\n[{re.escape(separator)} \t\r"]*\n'.encode())
    return np.count_nonzero(is_separator) == height * (width - 1) and not blank_row.search(codes.data)
