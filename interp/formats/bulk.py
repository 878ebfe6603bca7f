"""Reads a large text file with polars. Its first rows settle the layout, just as they do for a small one."""

from __future__ import annotations

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from interp.errors import SycError
from interp.formats.cells import MISSING_WORDS, RawColumn, decimal_marks, table_of_cells
from interp.formats.decoding import decode
from interp.formats.dialects import BLANKS, rows_of, separator_of, without_declaration
from interp.formats.layout import SAMPLE_ROWS, Layout, Row, find_layout, note_skipped, ragged, refuse_summary
from interp.formats.tables import Reading, empty_cases
from interp.limits import require_memory
from interp.model.matrix import Column, Matrix, text_column

_HEAD = 1 << 18
_SILENT = Reading(note=lambda text: None)


def read_in_bulk(path: Path, reading: Reading) -> Matrix | None:
    """The table, or None where the file is too irregular for polars to be trusted with it."""
    require_memory(path.stat().st_size / 8, "Reading it")
    with path.open("rb") as file:
        head = file.read(_HEAD) + b"".join(islice(file, 5))
    if reading.footer:
        return None
    if b"\n" in head and b"\0" not in head and (table := _attempt(path, decode(head), reading)):
        return table
    text, declared = without_declaration(decode(path.read_bytes()))
    separator = reading.separator or declared or separator_of(text)
    if separator == BLANKS and '"' not in text:
        text, separator = "\n".join("\t".join(line.split()) for line in io.StringIO(text, newline="")), "\t"
    elif "\n" not in text[:_HEAD]:
        text = text.replace("\r", "\n")
    head_text = text[: text.find("\n", _HEAD * 4) + 1] or text
    return _attempt(text.encode(), head_text, reading._replace(separator=separator), as_strings=True)


def _attempt(source: Path | bytes, head: str, reading: Reading, as_strings: bool = False) -> Matrix | None:
    head, declared = without_declaration(head)
    separator = reading.separator or declared or separator_of(head)
    notes: list[str] = []
    tentative = reading._replace(note=notes.append)
    try:
        rows = list(islice((row for row in rows_of(head, separator) if row.filled), SAMPLE_ROWS))
        layout = find_layout(rows, tentative) if rows else None
        body = rows[layout.first :] if layout else []
        if not layout or not body or separator == BLANKS or any(len(row.cells) != len(layout.headings) for row in body):
            return None
        raw = _columns(source, layout, body, separator, tentative, as_strings)
    except (pl.exceptions.PolarsError, SycError):
        return None
    if raw is None or (raw := _checked(source, raw, body[0].line, separator, tentative)) is None:
        return None
    table = table_of_cells(raw, tentative, separator, layout.headed)
    for note in notes:
        reading.note(note)
    return table


def _columns(
    source: Path | bytes, layout: Layout, body: list[Row], separator: str, reading: Reading, as_strings: bool
) -> list[RawColumn] | None:
    """Columns that start as plain numbers are read as numbers. The others go through the usual rules for cells."""
    sample = [RawColumn(heading, [row.cells[j] for row in body]) for j, heading in enumerate(layout.headings)]
    marks = decimal_marks(sample, reading._replace(note=_SILENT.note), separator)
    comma = separator != "," and any(mark == "," for mark in marks)
    numeric = [
        (column.heading != "" or not layout.headed)
        and "$" not in column.heading
        and (
            (comma and set(column.marks) - {"?"} == {","}) or (column.plain is not None and not (comma and column.marks))
        )
        and (comma or mark == ".")
        for column, mark in zip(sample, marks, strict=True)
    ]
    frame = pl.read_csv(
        source,
        has_header=False,
        separator=separator,
        skip_lines=body[0].line - 1,
        schema={f"c{j}": pl.Float64 if plain and not as_strings else pl.String for j, plain in enumerate(numeric)},
        null_values=list(MISSING_WORDS),
        decimal_comma=comma,
        glob=False,
    )
    waiting = frame.get_columns()[::-1]
    del frame
    raw = []
    for heading, plain in zip(layout.headings, numeric, strict=True):
        series = waiting.pop()
        numbers = _numbers(series, comma) if plain else None
        if numbers is None and series.dtype != pl.String:
            return None
        raw.append(RawColumn(heading, series.str.strip_chars().fill_null("").to_list() if numbers is None else numbers))
    return raw


def _numbers(series: pl.Series, comma: bool) -> Column | None:
    if series.dtype == pl.String:
        text = series.str.strip_chars().replace(MISSING_WORDS, None)
        if comma and text.str.contains(".", literal=True).any():
            return None
        series = (text.str.replace(",", ".", literal=True) if comma else text).cast(pl.Float64, strict=False)
        if series.null_count() > text.null_count():
            return None
    numbers = series.to_numpy()
    return None if max(np.fmax.reduce(numbers), -np.fmin.reduce(numbers)) >= 2**53 else numbers


def _checked(
    source: Path | bytes, raw: list[RawColumn], first_line: int, separator: str, reading: Reading
) -> list[RawColumn] | None:
    """The columns without blank rows. polars fills up a short row in silence, so any gap at a row's end is looked into."""
    columns = [cells if isinstance(cells := column.cells, np.ndarray) else text_column(cells) for column in raw]  # type: ignore[arg-type]
    height, width = len(columns[0]), len(columns)
    last_rows = [Row(first_line + i, [column[i] for column in columns]) for i in range(max(height - 9, 0), height)]
    if len(empty_cases(columns[-1:])) and not (
        len(empty_cases(columns)) == 0 and _is_full(source, first_line, separator, height * (width - 1))
    ):
        blank = []
        for row in _rows(source, first_line, separator):
            if row.filled and len(row.cells) < width:
                if row.filled == 1:
                    return None
                raise ragged(row.line, len(row.cells), width)
            blank.append(not row.filled)
        if len(blank) != height:
            return None
        kept = np.flatnonzero(np.logical_not(blank))
        note_skipped(int(kept[-1]) + 1 - len(kept), reading)
        columns = [column[kept] for column in columns]
        last_rows = (
            [Row(first_line + int(i), [column[j - 9] for column in columns]) for j, i in enumerate(kept[-9:])]
            if len(kept) >= 9
            else []
        )
    if last_rows and last_rows[-1].filled:
        refuse_summary(last_rows[-1], last_rows[:-1], reading)
    return [
        RawColumn(old.heading, new.tolist() if new.dtype == object else new)
        for old, new in zip(raw, columns, strict=True)
    ]


def _is_full(source: Path | bytes, first_line: int, separator: str, expected: int) -> bool:
    """Whether the file has as many separators as full rows would, and no quotes that could hide any."""
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
        for _ in range(first_line - 1):
            file.readline()
        while block := file.read(1 << 20):
            if b'"' in block:
                return False
            expected -= np.count_nonzero(np.frombuffer(block, np.uint8) == ord(separator))
    return expected == 0


def _rows(source: Path | bytes, first_line: int, separator: str) -> Iterator[Row]:
    data = source.read_bytes() if isinstance(source, Path) else source
    return (row for row in rows_of(data.decode("latin-1"), separator) if row.line >= first_line)
