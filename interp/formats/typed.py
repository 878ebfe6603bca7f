"""Data typed into a command file, between RUN and `~`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from interp.errors import Source, Span, SycError, counted
from interp.formats.cells import MISSING_WORDS, value_of
from interp.model.data import Data, Variable
from interp.model.matrix import Column, Kind, Traits, text_column
from interp.model.names import Names

_VALUE = re.compile(r"""'(?:[^'\n]|'')*'(?![^\s,])|"(?:[^"\n]|"")*"(?![^\s,])|[^\s,]+|(?<=,)(?=[ \t]*,)""")


def typed_table(source: Source, names: Sequence[str], kind: Kind) -> Data:
    rows = list(_rows(source))
    if not rows:
        raise SycError("No data follow RUN.", hint="Type a case on each line, and end with ~ on a line of its own.")
    return _cases(rows, Names(names)) if kind == "RECTANGULAR" else _matrix(rows, Names(names), kind)


def _rows(source: Source) -> Iterator[list[Span]]:
    start = 0
    for line in source.text.split("\n"):
        if row := [Span(source, start + found.start(), start + found.end()) for found in _VALUE.finditer(line)]:
            yield row
        start += len(line) + 1


def _number(cell: Span) -> float:
    value = value_of(cell.text, ".")
    if math.isnan(value) and cell.text not in MISSING_WORDS:
        hint = "A string variable's name ends in $. Typed data end with ~ on a line of its own."
        raise SycError(f"{cell.text[:40]} is not a number.", cell, hint=hint)
    return value


def _string(cell: Span) -> str:
    text = cell.text
    if len(text) > 1 and text[0] == text[-1] in "'\"":
        return text[1:-1].replace(text[0] * 2, text[0])
    return "" if text == "." else text


def _wrong_count(row: list[Span], needed: str) -> SycError:
    hint = "Write . for a missing value, and put quotes around text with blanks. Typed data end with ~."
    return SycError(f"This line has {counted(len(row), 'value')}, and {needed}.", row[0].through(row[-1]), hint=hint)


def _cases(rows: list[list[Span]], names: Names) -> Data:
    for row in rows:
        if len(row) != len(names):
            raise _wrong_count(row, f"INPUT names {len(names)}")
    columns: list[Column] = [
        text_column(map(_string, cells)) if "$" in name else np.array([_number(cell) for cell in cells])
        for name, cells in zip(names, zip(*rows, strict=True), strict=True)
    ]
    return Data(map(Variable.of, names, columns))


def _matrix(rows: list[list[Span]], names: Names, kind: Kind) -> Data:
    """A full matrix or a lower triangle. A long row may run over several lines."""
    size = len(names)
    if any("$" in name for name in names):
        raise SycError(f"A {kind.lower()} matrix has no string variables.")
    values, waiting = np.full((size, size), np.nan), rows[::-1]
    for place in range(size):
        row: list[Span] = []
        while len(row) <= place and waiting:
            row += waiting.pop()
        if not row:
            raise SycError(f"The matrix has {counted(place, 'row')}, and INPUT names {size} variables.", rows[-1][-1])
        if len(row) not in (place + 1, size):
            raise _wrong_count(row, f"the row of {names[place]} needs {place + 1}, with the diagonal")
        values[place, : len(row)] = [_number(cell) for cell in row]
        if kind == "CORRELATION":
            for cell, value in zip(row, values[place], strict=False):
                if abs(value) > 1:
                    raise SycError(f"{cell.text} cannot be a correlation.", cell)
            if values[place, place] != 1:
                raise SycError("The diagonal of a correlation matrix is 1.", row[place])
    if waiting:
        raise SycError(f"The matrix has all its {size} rows before this.", waiting[-1][0], hint="End it with ~.")
    return Data(map(Variable.of, names, values.T), names, Traits(kind))
