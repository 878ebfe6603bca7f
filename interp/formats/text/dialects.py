"""Cuts text into rows of cells, and works out what parts them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise

from interp.errors import SycError
from interp.formats.cells import Cell, is_number
from interp.formats.rows import SAMPLE_ROWS, Row
from interp.formats.text.headings import has_plain_headings

BLANKS = " "
"""Any run of blanks and tabs."""
ONE_COLUMN = "\x1f"
_CANDIDATES = ("\t", ";", "|", ",", BLANKS)
_DECLARATION = re.compile(r"\"?sep=(.)\"?[ \t]*(?=[\r\n])", re.IGNORECASE)
_FENCE = "```"
_RULE = re.compile(r"^ *(-{5,}(\+-+)*|_{5,}( +_{5,})*) *(?=\r?$)", re.MULTILINE)
"""The lines that Stata and Mplus draw in their tables."""
_BETWEEN_BLANKS = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')


class OpenQuoteError(SycError):
    """The text ends inside quotes. If it is only part of a file, the rest may close them."""


def is_pasted(text: str) -> bool:
    """Whether it has Markdown's fence around it, or a program's rules drawn in it, which are no part of the table."""
    return text.startswith(_FENCE) or _is_ruled(text)


def _is_ruled(text: str) -> bool:
    start = text[:2000]
    return _RULE.search(start) is not None and re.search('["\t;]', start) is None


def without_declaration(text: str) -> tuple[str, str | None]:
    """The text without Excel's `sep=;` line, a final Ctrl-Z, fences or rules, and the separator that the line names."""
    text = text.removesuffix("\x1a")
    if text.startswith(_FENCE):
        text = re.sub(r"(?m)^```\w*", "", text)
    if _is_ruled(text):
        text = _RULE.sub("", text).replace(" |", "  ")
    declared = _DECLARATION.match(text)
    return (text[declared.end() :], declared[1]) if declared else (text, None)


def rows_of(text: str, separator: str, first_line: int = 1, widths: Sequence[int] = ()) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    if widths:
        cuts = list(pairwise([0, *accumulate(widths)]))
        for number, line in enumerate(lines, first_line):
            if len(line.rstrip()) > sum(widths):
                raise SycError(f"line {number} has {len(line.rstrip())} characters, and WIDTHS covers {sum(widths)}.")
            yield Row(number, [line[start:end].strip() for start, end in cuts], line)
        return
    if separator == BLANKS:
        for number, line in enumerate(lines, first_line):
            quoted = (inner.replace('""', '"') or bare for inner, bare in _BETWEEN_BLANKS.findall(line))
            yield Row(number, list(quoted) if '"' in line else list(line.split()), line)
        return
    csv.field_size_limit(1 << 30)
    taken: list[str] = []

    def feed() -> Iterator[str]:
        # One more line tells a quote that is still open at the end, which the reader would pass in silence.
        for line in chain(lines, ["\0"]):
            taken.append(line)
            yield line

    for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
        if taken[-1] == "\0":
            if len(taken) > 1:
                raise OpenQuoteError(f"a quote on line {first_line} is never closed.")
            return
        stripped: list[Cell] = list(map(str.strip, cells))
        if separator == "|" and taken[0].startswith("|"):
            stripped = _markdown_cells(stripped)
        yield Row(first_line, stripped, taken[0])
        first_line += len(taken)
        taken.clear()


def _markdown_cells(cells: list[Cell]) -> list[Cell]:
    """Those between a row's outer bars. The rule under the headings is a blank row."""
    inner = cells[1:-1] if cells[-1] == "" else cells[1:]
    is_rule = all(re.fullmatch(":?-{2,}:?|:-:?|-:", str(cell)) for cell in inner)
    return [""] * len(inner) if is_rule else [str(cell).replace("\\*", "*") for cell in inner]


def separator_of(text: str) -> str:
    """The separator that gives the most regular table; among equals, the one that frees the most numbers."""
    scores = {separator: score for separator in _CANDIDATES if (score := _score(text[:1_000_000], separator))}
    return max(scores, key=scores.__getitem__, default=ONE_COLUMN)


def _score(text: str, separator: str) -> tuple[int, int] | None:
    if separator != BLANKS and separator not in text:
        return None
    rows: list[Row] = []
    try:
        rows.extend(islice((row for row in rows_of(text, separator) if row.filled), SAMPLE_ROWS // 2))
    except OpenQuoteError:
        if not rows:
            return None
    widths = [len(row.cells) for row in rows]
    if not widths or (separator == BLANKS and any(str(row.cells[0]).count('"') == 1 for row in rows)):
        return None
    if separator != BLANKS and len(set(widths)) == 1 and widths[0] > 1 and has_plain_headings(rows):
        return SAMPLE_ROWS, 0
    usual, regular = max(Counter(widths).items(), key=lambda entry: (entry[1], entry[0]))
    steps = sum(after == before + 1 for before, after in pairwise(widths))
    is_triangle = steps >= max(2, len(rows) - 5, regular)
    numbers = sum(is_number(cell) for row in rows[-5:] for cell in row.cells[:200])
    is_printout = separator == BLANKS and any(sum(map(is_number, row.cells[:200])) > 2 for row in rows)
    if (usual == 1 and not is_triangle and not is_printout) or (separator == BLANKS and not numbers):
        return None
    if separator == "," and widths[0] == 1 and _is_one_column_of_numbers(rows[1:]):
        return None
    return (steps + 2 if is_triangle else regular), numbers


def _is_one_column_of_numbers(rows: list[Row]) -> bool:
    """Whether the commas under a single heading are all decimal commas."""
    return all(is_number(",".join(map(str, row.cells))) for row in rows)
