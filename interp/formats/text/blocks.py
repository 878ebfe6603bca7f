"""Cuts a text file into blocks of whole rows, in UTF-8."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from interp.errors import SycError
from interp.formats.decoding import encoding_of
from interp.formats.tables import Reading
from interp.formats.text.dialects import BLANKS, OpenQuoteError, rows_of

BLOCK = 1 << 22
_LONGEST_QUOTATION = 4 * BLOCK
_PARTS_OF_A_BLOCK = 64


def chunks_of(path: Path, reading: Reading, length: int = BLOCK, tail: int = 0) -> Iterator[bytes]:
    """Pieces of the file that end anywhere. The last holds its last `tail` bytes."""
    encoding, decoder, ends_in_returns = reading.encoding, None, None
    with path.open("rb") as file:
        size = path.stat().st_size
        while chunk := file.read(min(length, size - tail - file.tell()) if file.tell() < size - tail else -1):
            if decoder is None and (encoding or not chunk.isascii()):
                encoding = encoding or encoding_of(chunk.removesuffix(b"\x1a"))
                decoder = codecs.getincrementaldecoder("utf-8-sig" if encoding == "utf-8" else encoding)()
                if not reading.encoding and not encoding.startswith("utf"):
                    reading.note(f"The text was taken to be in {encoding}. If letters look wrong, give / ENCODING=.")
            try:
                text = decoder.decode(chunk, final=file.tell() >= size).encode() if decoder else chunk
            except UnicodeError:
                raise _not_text(encoding) from None
            if b"\0" in text:
                raise _not_text(encoding)
            if ends_in_returns is None:
                ends_in_returns = b"\r" in text[:-1] and b"\n" not in text
            yield text.replace(b"\r", b"\n") if ends_in_returns else text


def after_lines(chunks: Iterator[bytes], count: int) -> Iterator[bytes]:
    for chunk in chunks:
        if count:
            *passed, chunk = chunk.split(b"\n", count)
            count -= len(passed)
        if not count:
            yield chunk


def _not_text(encoding: str | None) -> SycError:
    hint = "Name its encoding with / ENCODING=, or its format with / TYPE=."
    return SycError(f"it is not text in {encoding or 'ASCII'}.", hint=hint)


class Block(NamedTuple):
    text: bytes
    has_regular_quotes: bool
    """Whether quotes, if any, are all around whole values."""
    is_last: bool = False


def blocks_of(chunks: Iterator[bytes], separator: str) -> Iterator[Block]:
    """Rows with a stray quote get a small block of their own, since they must be read one by one."""
    rest, chunk = b"", next(chunks, b"")
    for following in chunks:
        end = chunk.rfind(b"\n") + 1
        text = rest + memoryview(chunk)[:end]
        if not end:
            rest += chunk
        elif _has_regular_quotes(text, separator):
            yield Block(text, True)
            rest = chunk[end:]
        else:
            parts, open_quote = parts_of(text, separator)
            for is_regular, alike in groupby(parts, lambda part: part.has_regular_quotes):
                yield Block(b"".join(part.text for part in alike), is_regular)
            rest = open_quote + chunk[end:]
        chunk = following
    yield Block(rest + chunk, False, is_last=True)


def parts_of(text: bytes, separator: str) -> tuple[list[Block], bytes]:
    """Whole lines as small blocks, and what is left over because it ends inside quotes."""
    parts, start, end = [], 0, 0
    while end < len(text):
        # A part that ends inside quotes is doubled, so that a long quotation is not gone through many times.
        step = max(len(text) // _PARTS_OF_A_BLOCK, end - start)
        end = text.find(b"\n", end + step) + 1 or len(text)
        part = text[start:end]
        is_regular = _has_regular_quotes(part, separator)
        if is_regular or len(part) > BLOCK + _LONGEST_QUOTATION or not _ends_in_quotes(part, separator):
            parts.append(Block(part, is_regular))
            start = end
    return parts, text[start:]


def _has_regular_quotes(text: bytes, separator: str) -> bool:
    if b'"' not in text:
        return True
    codes = np.frombuffer(b"\n" + text, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    before_openings = codes[quotes[::2] - 1]
    is_at_start = np.isin(before_openings, list(f'{separator}\n"'.encode()))
    return separator != BLANKS and len(quotes) % 2 == 0 and bool(is_at_start.all())


def _ends_in_quotes(text: bytes, separator: str) -> bool:
    quoted_lines = "\n".join(line for line in text.decode().split("\n") if '"' in line)
    try:
        list(rows_of(quoted_lines, separator))
    except OpenQuoteError:
        return True
    return False
