"""Gathers the columns of a large text file, block by block.

polars cuts a regular block into cells, and gives a column as numbers only if all are plain. Any other column is kept as
it was written, for the rule in `cells.py`, so the size of a file does not change how it is read.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np
import polars as pl

from interp.formats.cells import LARGEST_EXACT, Cell, Notation
from interp.formats.rows import Layout, Row, columns_of
from interp.formats.tables import Reading
from interp.formats.text.blocks import Block
from interp.formats.text.dialects import BLANKS, rows_of
from interp.formats.text.footers import refuse_summary, without_footer
from interp.formats.text.layout import Cells, note_blank_rows
from interp.limits import require_memory
from interp.model.matrix import Floats
from interp.stats.arrays import in_parallel

Pieces = dict[int, Cells]
"""One block's part of some columns, by their places."""

_LONE_RETURN = re.compile(rb"\r[^\n]")


class Columns:
    def __init__(
        self, first: Sequence[Row], layout: Layout, notation: Notation, reading: Reading, separator: str
    ) -> None:
        """`first` holds the first few cases."""
        self.layout, self.notation, self.reading, self.separator = layout, notation, reading, separator
        self.first_line = first[0].line
        samples = [notation.plain_numbers(cells) for cells in columns_of(first, layout)]
        self.is_numeric = {
            place: numbers is not None and "$" not in heading and bool(heading or not layout.headed)
            for place, (heading, numbers) in enumerate(zip(layout.headings, samples, strict=True))
        }
        self._may_be_padded = any(numbers is not None and not (numbers % 1 > 0).any() for numbers in samples)
        self._has_been_plain = notation.mark == "."

    def read(self, blocks: Callable[[Reading], Iterator[Block]], expected: int) -> list[Cells]:
        room = iter(np.empty((sum(self.is_numeric.values()), expected + expected // 8)))
        numbers: dict[int, Floats] = {place: next(room) for place, is_numeric in self.is_numeric.items() if is_numeric}
        texts: dict[int, list[Cell]] = {place: [] for place in self.is_numeric if place not in numbers}
        height = 0
        for pieces in self._pieces(blocks, self.is_numeric, self.reading):
            end = height + len(pieces[0])
            for place, piece in pieces.items():
                if place in texts:
                    texts[place].extend(piece)
                elif place in numbers and isinstance(piece, np.ndarray):
                    numbers[place] = _with_room(numbers[place], height, end)
                    numbers[place][height:end] = piece
                else:
                    numbers.pop(place, None)
            height = end
        # These began as numbers, and so have lost their spelling.
        if again := {place: False for place in self.is_numeric if place not in numbers and place not in texts}:
            for pieces in self._pieces(blocks, again, self.reading.quiet()):
                for place in again:
                    texts.setdefault(place, []).extend(pieces[place])
        return [numbers[place][:height] if place in numbers else texts[place] for place in self.is_numeric]

    def _pieces(
        self, blocks: Callable[[Reading], Iterator[Block]], wanted: Mapping[int, bool], reading: Reading
    ) -> Iterator[Pieces]:
        """`wanted` says, of each column to be read, whether to try it as numbers."""
        line, blank_rows = self.first_line, 0
        for block, pieces in in_parallel(lambda block: (block, self._by_polars(block, wanted)), blocks(reading)):
            if pieces:
                yield pieces
                line += block.text.count(b"\n") if b'"' in block.text else len(next(iter(pieces.values())))
                continue
            text = block.text.decode()
            rows = list(rows_of(text.removesuffix("\x1a"), self.separator, line, reading.widths))
            body = [row for row in rows if row.filled]
            if block.is_last:
                body = without_footer(body, reading)
                refuse_summary(body, self.layout, reading)
                rows = [row for row in rows if body and row.line <= body[-1].line]
            blank_rows += len(rows) - len(body)
            columns = columns_of(body, self.layout)
            yield {
                place: self._as_numbers(columns[place]) if flag else columns[place] for place, flag in wanted.items()
            }
            line += len(block.text.splitlines())
        note_blank_rows(blank_rows, reading)

    def _as_numbers(self, cells: Sequence[Cell]) -> Cells:
        numbers = self.notation.plain_numbers(cells)
        return cells if numbers is None else numbers

    def _by_polars(self, block: Block, wanted: Mapping[int, bool]) -> Pieces | None:
        """None for a block with anything irregular in it, since polars would mend that in silence."""
        text, separator, width = block.text, self.separator, len(self.layout.headings)
        if not block.has_regular_quotes or self.reading.widths or not separator.isascii():
            return None
        if separator == BLANKS:
            text, separator = b"\n".join([b"\t".join(line.split()) for line in text.splitlines()]) + b"\n", "\t"
        numeric = [f"c{place}" for place, flag in wanted.items() if flag]
        frame = None
        if self._has_been_plain and not (self._may_be_padded and _has_leading_zero(text, separator)):
            frame = _frame(text, separator, width, wanted, numeric)
            self._has_been_plain = frame is not None
        if frame is None:
            frame = _frame(text, separator, width, wanted, as_numbers=[])
        if frame is None:
            return None
        frame = frame.with_columns(pl.col(pl.String).str.strip_chars().fill_null(""))
        ends = frame[:, -1]
        is_doubtful = b'"' in text or ends.has_nulls() or (ends.dtype == pl.String and (ends == "").any())
        if (is_doubtful and not _is_rectangle(text, separator, frame.height, width)) or _has_lone_return(text):
            return None
        return self._plain_or_as_written(frame, wanted, numeric)

    def _plain_or_as_written(self, frame: pl.DataFrame, wanted: Mapping[int, bool], numeric: list[str]) -> Pieces:
        """A column that is not plain after all has an empty piece, and is read again."""
        numbers, mark = frame.select(numeric), self.notation.mark
        is_odd = np.zeros(len(numeric), bool)
        if numeric and numbers.dtypes[0] == pl.String:
            cells = pl.all()
            parsed = (cells.str.replace(",", ".") if mark == "," else cells).cast(pl.Float64, strict=False)
            is_missing = cells.is_in(self.notation.missing)
            is_unlike = parsed.is_null() | cells.str.contains(r"^0[0-9]+$|\." if mark == "," else r"^0[0-9]+$")
            is_odd = numbers.select((is_unlike & ~is_missing).any()).to_numpy()[0]
            numbers = numbers.select(pl.when(~is_missing).then(parsed))
        values = numbers.to_numpy().T
        if numeric:
            is_odd = is_odd | (
                np.fmax(np.fmax.reduce(values, axis=1), -np.fmin.reduce(values, axis=1)) >= LARGEST_EXACT
            )
        found = iter([[""] * frame.height if odd else column for column, odd in zip(values, is_odd, strict=True)])
        return {place: next(found) if flag else frame[f"c{place}"].to_list() for place, flag in wanted.items()}


def _frame(
    text: bytes, separator: str, width: int, wanted: Mapping[int, bool], as_numbers: list[str]
) -> pl.DataFrame | None:
    """The wanted columns, and the last, which shows whether rows are short."""
    with suppress(pl.exceptions.PolarsError):
        return pl.read_csv(
            text,
            has_header=False,
            separator=separator,
            schema={f"c{place}": pl.String for place in range(width)} | dict.fromkeys(as_numbers, pl.Float64),
            columns=None if len(wanted) == width else sorted({*wanted, width - 1}),
            # Looking out for NA slows polars by a fifth.
            null_values="NA" if as_numbers and b"N" in text else None,
            quote_char='"' if b'"' in text else None,
        )
    return None


def _with_room(column: Floats, filled: int, needed: int) -> Floats:
    if needed <= len(column):
        return column
    require_memory(needed, "Reading it")
    return np.concatenate([column[:filled], np.empty(needed)])


def _has_leading_zero(text: bytes, separator: str) -> bool:
    codes = np.frombuffer(b"\n" + text, np.uint8)
    zeros_before_digits = np.flatnonzero((codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10))
    return bool(np.isin(codes[zeros_before_digits], list(f'{separator}\n" \t'.encode())).any())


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
