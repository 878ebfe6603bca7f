"""Reads a large text file in blocks of lines.

Its first rows settle the layout, as for a small file. polars then takes each block that is plainly regular, and the
rules for small files take the rest, so the size of a file never changes how it is read.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import polars as pl

from interp.formats.cells import MISSING_WORDS, Cell, RawColumn, decimal_marks, parse_column, table_of_cells
from interp.formats.decoding import decode
from interp.formats.dialects import BLANKS, OpenQuoteError, rows_of, separator_of, without_declaration
from interp.formats.footers import refuse_summary, without_footer
from interp.formats.headings import find_layout
from interp.formats.layout import note_skipped
from interp.formats.rows import SAMPLE_ROWS, Layout, Row, columns_of
from interp.formats.tables import Reading
from interp.limits import require_memory
from interp.model.data import Data
from interp.model.matrix import Floats, is_text
from interp.stats.arrays import in_parallel

_BLOCK = 1 << 22
_TAIL = 1 << 15
_HEAD_LINES = 3 * SAMPLE_ROWS
_LONE_RETURN = re.compile(rb"\r[^\n]")

Piece = Floats | list[Cell]


class _Block(NamedTuple):
    text: bytes
    """In UTF-8."""
    pieces: list[Piece] | None
    """Its part of each column, where polars could be trusted with it."""

    @property
    def lines(self) -> int:
        return len(self.pieces[0]) if self.pieces and b'"' not in self.text else self.text.count(b"\n")


def read_in_bulk(path: Path, reading: Reading) -> Data | None:
    """The table, or None where it cannot be cut into blocks of regular rows."""
    require_memory(path.stat().st_size / 8, "Reading it")
    with path.open("rb") as file, suppress(OpenQuoteError):
        start = file.peek(1 << 16)
        if b"\0" not in start and not _LONE_RETURN.search(start):
            return _read(file, reading)
        return _read(io.BytesIO(io.StringIO(decode(file.read()), newline=None).read().encode()), reading)
    return None


def _read(file: BinaryIO, reading: Reading) -> Data | None:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    lines = list(islice(file, _HEAD_LINES))
    head, declared = without_declaration(decode(b"".join(lines)))
    separator = reading.separator or declared or separator_of(head)
    rows = list(islice((row for row in rows_of(head, separator) if row.filled), SAMPLE_ROWS))
    is_triangle = len({len(row.cells) for row in rows}) > 10
    if (
        len(rows) < 10
        or is_triangle
        or max(reading.header or [0]) > rows[-2].line
        or (reading.footer or 0) > SAMPLE_ROWS
    ):
        return None
    found = find_layout(rows, reading)
    body = rows[min(found.first, len(rows) - 1) :]
    file.seek(sum(map(len, lines[: body[0].line - 1])))
    columns = _Columns(found, body, separator, reading, expected=size * len(lines) // sum(map(len, lines)))
    line, blank_rows = body[0].line, 0
    for block in in_parallel(columns.parsed, _blocks(file, size)):
        if block.pieces is None:
            blank_rows += columns.add_rows(block.text.decode(), line)
        else:
            columns.add(block.pieces)
        line += block.lines
    blank_rows += columns.add_rows(decode(file.read()).removesuffix("\x1a"), line, is_last=True)
    note_skipped(blank_rows, reading)
    return table_of_cells(columns.raw(), reading, separator, found.headed)


def _blocks(file: BinaryIO, size: int) -> Iterator[bytes]:
    """Runs of whole rows. The last rows are left, since remarks and totals stand there."""
    tail = max(_TAIL, size // 500)
    while (room := size - file.tell() - tail) > 0:
        start = file.tell()
        file.seek(start + min(_BLOCK, room))
        length = file.tell() + len(file.readline()) - start
        file.seek(start)
        parts = [file.read(length)]
        quotes = parts[0].count(b'"') if b'"' in parts[0] else 0
        while quotes % 2:
            if file.tell() >= size - tail:
                raise OpenQuoteError("a quote is never closed.")
            parts.append(file.readline())
            quotes += parts[-1].count(b'"')
        yield b"".join(parts)


class _Columns:
    """The columns so far. Each is an array of numbers until some other cell comes, and then a list of cells."""

    def __init__(self, found: Layout, body: list[Row], separator: str, reading: Reading, expected: int) -> None:
        self.layout, self.separator, self.reading = found, separator, reading
        few = body[: max(10, 3000 // len(found.headings))]
        sample = [RawColumn(*pair) for pair in zip(found.headings, columns_of(few, found), strict=True)]
        self.marks = decimal_marks(sample, reading.quiet(), separator)
        self.comma = "," in self.marks
        numeric = [self._starts_numeric(place, column) for place, column in enumerate(sample)]
        room = iter(np.empty((sum(numeric), expected + expected // 8)))
        self.columns: list[Piece] = [next(room) if flag else [] for flag in numeric]
        self.height = 0
        self.has_missing_words = False

    def _starts_numeric(self, place: int, column: RawColumn) -> bool:
        if "$" in column.heading or (self.layout.headed and not column.heading):
            return False
        if self.comma and self.marks[place] == "." and column.marks:
            return False
        return self._numbers(column) is not None

    def _numbers(self, column: RawColumn) -> Floats | None:
        if not self.comma:
            return column.plain
        numbers = parse_column(column, ",").column
        return None if is_text(numbers) else numbers

    def parsed(self, text: bytes) -> _Block:
        text = text if text.isascii() else decode(text).encode()
        if self.separator != BLANKS:
            return _Block(text, self._pieces(text, self.separator))
        tabbed = b"\n".join([b"\t".join(line.split()) for line in text.splitlines()]) + b"\n"
        return _Block(text, None if b'"' in text else self._pieces(tabbed, "\t"))

    def _frame(self, text: bytes, separator: str, numeric: list[bool]) -> pl.DataFrame | None:
        # Looking out for NA slows polars by a fifth, so that starts only once a block has needed it.
        for has_words in dict.fromkeys([self.has_missing_words, True]):
            with suppress(pl.exceptions.PolarsError):
                frame = pl.read_csv(
                    text,
                    has_header=False,
                    separator=separator,
                    schema={f"c{place}": pl.Float64 if flag else pl.String for place, flag in enumerate(numeric)},
                    null_values=list(MISSING_WORDS[1:]) if has_words else None,
                    decimal_comma=self.comma,
                    quote_char='"' if b'"' in text else None,
                )
                self.has_missing_words |= has_words
                return frame
        return None

    def _pieces(self, text: bytes, separator: str) -> list[Piece] | None:
        numeric = [isinstance(column, np.ndarray) for column in self.columns]
        frame = self._frame(text, separator, numeric)
        if frame is None:
            return None
        numbers, strings = (
            frame.select(pl.col(pl.Float64)).to_numpy(),
            frame.select(pl.col(pl.String).str.strip_chars()),
        )
        if numbers.size and max(np.fmax.reduce(numbers, None), -np.fmin.reduce(numbers, None)) >= 2**53:
            return None
        # With decimal commas, polars would still take the point of 1.234 for a decimal one.
        if self.comma and text.count(b".") != sum(
            series.str.count_matches(".", literal=True).sum() for series in strings
        ):
            return None
        ends_in_gap = frame[:, -1].null_count() or (not numeric[-1] and (strings[:, -1] == "").any())
        if strings.width and _LONE_RETURN.search(text):
            return None
        if (ends_in_gap or b'"' in text) and not _is_regular(text, separator, *frame.shape):
            return None
        sources = {True: iter(numbers.T), False: (series.fill_null("").to_list() for series in strings)}
        return [next(sources[flag]) for flag in numeric]

    def add(self, pieces: list[Piece]) -> None:
        start, end = self.height, self.height + len(pieces[0])
        for place, (column, piece) in enumerate(zip(self.columns, pieces, strict=True)):
            if isinstance(column, np.ndarray):
                numbers = piece if isinstance(piece, np.ndarray) else self._numbers(RawColumn("", piece))
                if numbers is not None:
                    if end > len(column):
                        require_memory(end, "Reading it")
                        column = self.columns[place] = np.concatenate([column[:start], np.empty(end)])
                    column[start:end] = numbers
                    continue
                column = self.columns[place] = _cells(column[:start])
            column += _cells(piece)
        self.height = end

    def add_rows(self, text: str, first_line: int, is_last: bool = False) -> int:
        """Add a block by the rules for small files. Gives the number of blank rows passed over."""
        rows = list(rows_of(text, self.separator, first_line))
        body = [row for row in rows if row.filled]
        if is_last and body:
            body = without_footer(body, self.reading)
            refuse_summary(body, self.layout, self.reading)
            rows = [row for row in rows if row.line <= body[-1].line]
        self.add([list(cells) for cells in columns_of(body, self.layout)])
        return len(rows) - len(body) if body or not is_last else 0

    def raw(self) -> list[RawColumn]:
        return [
            RawColumn(heading, column[: self.height])
            for heading, column in zip(self.layout.headings, self.columns, strict=True)
        ]


def _is_regular(text: bytes, separator: str, height: int, width: int) -> bool:
    """Whether quotes are around whole values, and no row is short or blank: polars fills those up in silence."""
    codes = np.frombuffer(b"\n" + text, np.uint8)
    is_separator = codes == ord(separator)
    if b'"' in text:
        is_quote = codes == ord('"')
        openings = np.flatnonzero(is_quote)[::2]
        if not np.isin(codes[openings - 1], list(f'{separator}\n"'.encode())).all():
            return False
        is_separator &= ~np.logical_xor.accumulate(is_quote)
    blank_row = re.compile(rf'\n[{re.escape(separator)} \t\r"]*\n'.encode())
    return np.count_nonzero(is_separator) == height * (width - 1) and not blank_row.search(codes.data)


def _cells(piece: Piece) -> list[Cell]:
    return piece if isinstance(piece, list) else [value if value == value else "" for value in piece.tolist()]
