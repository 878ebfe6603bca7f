"""Gathers the columns of a large text file, block by block.

polars or numpy cuts a regular block into cells, and gives a column as numbers only if all are plain. Any other column
is kept as it was written, for the rule in `cells.py`, so the size of a file does not change how it is read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from interp.formats.cells import NO_NUMBER, Cell, Coded, Notation
from interp.formats.rows import Layout, Row, columns_of
from interp.formats.tables import Reading
from interp.formats.text.blocks import Block, parts_of
from interp.formats.text.dialects import BLANKS, rows_of
from interp.formats.text.footers import refuse_summary, without_footer
from interp.formats.text.formulas import unmarked
from interp.formats.text.layout import Cells, note_blank_rows
from interp.formats.text.pieces import Piece, Wanted, are_inexact, has_leading_zero, piece_of
from interp.limits import require_memory
from interp.model.matrix import Floats
from interp.stats.threads import in_parallel

if TYPE_CHECKING:
    from interp.formats.text.tall import TallReader

_FEW_ROWS = 100
"""polars pays for each column of each block, which fewer rows than this do not repay."""
_FEW_CELLS = 1_200_000
"""numpy reads so many plain numbers in the time that polars takes to load."""


class Columns:
    def __init__(
        self, first: Sequence[Row], expected: int, layout: Layout, notation: Notation, reading: Reading, separator: str
    ) -> None:
        """`first` holds the first few cases, and `expected` is about how many there are."""
        self.layout, self.notation, self.reading, self.separator = layout, notation, reading, separator
        self.first_line, self.expected, self.width = first[0].line, expected, len(layout.headings)
        sample = piece_of(columns_of(first, layout), Wanted(list(range(self.width)), []), notation)
        may_be_numeric = ["$" not in heading and bool(heading or not layout.headed) for heading in layout.headings]
        is_numeric = ~sample.is_odd & np.array(may_be_numeric)
        self.wanted = Wanted(np.flatnonzero(is_numeric).tolist(), np.flatnonzero(~is_numeric).tolist())
        cells = (cell for row in first for cell in row.cells)
        self._gap = next((str(cell) for cell in cells if cell and cell in notation.missing), "NA")
        has_fractions = (sample.numbers % 1 > 0).any(axis=1)
        # Only a column of whole numbers keeps leading zeros, so without one they need not be looked for.
        self._may_be_padded = bool((~sample.is_odd & ~has_fractions).any())

    def read(self, blocks: Callable[[Reading], Iterator[Block]]) -> list[Cells]:
        numbers: Floats = np.empty((len(self.wanted.numbers), self.expected + self.expected // 8))
        is_odd = np.zeros(len(numbers), bool)
        texts: dict[int, list[Iterable[Cell]]] = {place: [] for place in self.wanted.texts}
        height = 0
        for piece in self._pieces(blocks, self.wanted, self.reading):
            end = height + piece.height
            numbers = _with_room(numbers, height, end)
            numbers[:, height:end] = piece.numbers
            is_odd |= piece.is_odd
            for place, cells in piece.texts.items():
                texts[place].append(cells)
            height = end
        # These began as numbers, and so have lost their spelling.
        if again := [self.wanted.numbers[row] for row in np.flatnonzero(is_odd)]:
            for piece in self._pieces(blocks, Wanted([], again), self.reading.quiet()):
                for place, cells in piece.texts.items():
                    texts.setdefault(place, []).append(cells)
        columns: dict[int, Cells] = dict(zip(self.wanted.numbers, numbers[:, :height], strict=True))
        places = list(texts)
        columns.update(zip(places, in_parallel(self._joined, map(texts.pop, places)), strict=True))
        return [columns[place] for place in range(self.width)]

    def _joined(self, parts: list[Iterable[Cell]]) -> Coded:
        if all(isinstance(part, tuple) for part in parts):  # All were read row by row, so polars need not load.
            column = Coded.of([cell for part in parts for cell in part])
        else:
            from interp.formats.text.tall import coded

            column = coded(parts)
        return column if self.reading.verbatim else Coded(unmarked(column.distinct), column.codes)

    def _pieces(
        self, blocks: Callable[[Reading], Iterator[Block]], wanted: Wanted, reading: Reading
    ) -> Iterator[Piece]:
        line, blank_rows = self.first_line, 0
        tried = in_parallel(lambda block: self._whole_or_in_parts(block, wanted), blocks(reading))
        for block, piece in chain.from_iterable(tried):
            if piece:
                yield piece
                line += block.text.count(b"\n") if b'"' in block.text else piece.height
                continue
            text = block.text.decode()
            rows = list(rows_of(text.removesuffix("\x1a"), self.separator, line, reading.widths))
            if block.is_last:
                rows = without_footer(rows, reading)
            body = [row for row in rows if row.filled]
            if block.is_last:
                refuse_summary(body, self.layout, reading)
            blank_rows += len(rows) - len(body)
            yield piece_of(columns_of(body, self.layout), wanted, self.notation)
            line += len(block.text.splitlines())
        note_blank_rows(blank_rows, reading)

    def _whole_or_in_parts(self, block: Block, wanted: Wanted) -> list[tuple[Block, Piece | None]]:
        """A blank or short row leaves only a small part of its block to be read row by row."""
        piece = self._at_once(block, wanted)
        if piece is None and block.has_regular_quotes and not self._is_wide(block):
            parts, open_quote = parts_of(block.text, self.separator)
            if not open_quote:
                return [(part, self._at_once(part, wanted)) for part in parts]
        return [(block, piece)]

    def _is_wide(self, block: Block) -> bool:
        return self.width > _FEW_ROWS and block.text.count(b"\n") < _FEW_ROWS

    def _at_once(self, block: Block, wanted: Wanted) -> Piece | None:
        """None for a block that must be read row by row."""
        if not block.has_regular_quotes or self.reading.widths or not self.separator.isascii():
            return None
        is_wide = self._is_wide(block)
        suits_numpy = (is_wide or self.expected * self.width < _FEW_CELLS) and len(wanted.numbers) == self.width
        if suits_numpy and (piece := self._by_numpy(block.text)):
            return piece
        if is_wide:
            return None
        return self._tall_reader.piece(block.text, wanted)

    @cached_property
    def _tall_reader(self) -> TallReader:
        from interp.formats.text.tall import TallReader

        return TallReader(self.width, self.separator, self.notation, self._may_be_padded, self._gap)

    def _by_numpy(self, text: bytes) -> Piece | None:
        """None unless every row is full of plain numbers."""
        if self.notation.mark != "." or self.notation.missing != NO_NUMBER or not text.isascii():
            return None
        if self._may_be_padded and has_leading_zero(text, self.separator):
            return None
        lines = [line.decode() for line in text.splitlines()]
        if not lines or not all(line.strip() for line in lines):
            return None
        try:
            cases = np.loadtxt(
                lines, delimiter=None if self.separator == BLANKS else self.separator, comments=None, ndmin=2
            )
        except ValueError:
            return None
        return Piece(cases.T, are_inexact(cases.T), {}) if cases.shape[1] == self.width else None


def _with_room(numbers: Floats, filled: int, needed: int) -> Floats:
    if needed <= numbers.shape[1]:
        return numbers
    require_memory(len(numbers) * needed, "Reading it")
    larger = np.empty((len(numbers), filled + needed))
    larger[:, :filled] = numbers[:, :filled]
    return larger
