"""SYSTAT's own .syd and .sys files: PC and Macintosh are read, PC is written."""

from __future__ import annotations

import re
import struct
import textwrap
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, get_args

import numpy as np

from interp.errors import SycError
from interp.formats.infinities import make_infinities_missing
from interp.formats.systat import extras
from interp.formats.systat.records import (
    END,
    START,
    Bytes,
    damaged,
    frame,
    frame_all,
    framed_length,
    read_record,
    unframe,
)
from interp.formats.tables import Reading, table_of, typed_variables
from interp.limits import require_memory
from interp.model.data import Data
from interp.model.matrix import Column, Floats, Kind, Traits, text_column
from interp.model.names import Names

_MISSING = -1e36
_FIELD = 12
_TERMINATOR = b"$" * extras.LINE
_KINDS = get_args(Kind)
_BYTES_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class _Header:
    comments: list[bytes]
    names: list[bytes]
    kind: int
    precision: int
    is_mac: bool = False

    @property
    def number_type(self) -> np.dtype[np.floating]:
        return np.dtype(f"{'>' if self.is_mac else '<'}f{4 * self.precision}")

    @cached_property
    def string_count(self) -> int:
        return sum(b"$" in name for name in self.names)

    @property
    def number_bytes(self) -> int:
        return (len(self.names) - self.string_count) * 4 * self.precision

    @property
    def record_length(self) -> int:
        return self.number_bytes + self.string_count * _FIELD


def read(path: Path, reading: Reading, suffix: str) -> Data:
    with path.open("rb") as file:
        header = _header(file)
        room = path.stat().st_size - file.tell()
        require_memory(room / 4 / header.precision, "Reading it")
        numbers, strings, checksum, ended = _cases(file, header, room)
    encoding = "mac_roman" if header.is_mac else "cp1252"
    numeric, textual = iter(numbers), iter(strings.T)
    columns = [_decoded(next(textual), encoding) if b"$" in name else next(numeric) for name in header.names]
    names = [name.decode(encoding, "replace").replace(" ", "") for name in header.names]
    make_infinities_missing(names, columns, reading)
    table = table_of(typed_variables(names, columns), reading, traits=Traits(_KINDS[header.kind - 1]))
    if header.kind > 1 and len(numbers) == table.height:
        table = table.with_row_names(Names(variable.name for variable in table if variable.type == "numbers"))
    whole = extras.restored(table, header.comments, checksum, ended)
    if whole is None:
        reading.note(
            f"{path.name} has been changed or damaged since sycrun wrote it. What sycrun added (long names and strings,"
            " row names, N) no longer belongs to the data, and was left out."
        )
    elif not ended and whole is table:
        reading.note(
            f"{path.name} has no end mark. If it should have more than {table.height:,} cases, it was cut short."
        )
    return (whole or table).with_comment(_comment(header, encoding))


def has_property_block(path: Path) -> bool:
    """Whether SYSTAT has put its binary settings in the comment records, which reading passes over."""
    with path.open("rb") as file:
        return _is_property_block(_header(file).comments)


def _is_property_block(comments: list[bytes]) -> bool:
    return bool(comments) and comments[0].startswith(bytes(4))


def _comment(header: _Header, encoding: str) -> str:
    if _is_property_block(header.comments):
        return ""
    lines = [line for line in header.comments if line != _TERMINATOR and not line.startswith(extras.MARKS)]
    return "\n".join(line.decode(encoding, "replace").strip(" \0") for line in lines).strip()


def _comment_lines(comment: str, reading: Reading) -> bytes:
    """A blank goes before a line that would pass for the end of the comments, or for one of our additions."""
    if comment.encode("cp1252", "replace").decode("cp1252") != comment:
        reading.note("The comment has characters that a .syd file lacks, which are saved as question marks.")
    parts = (part for line in comment.splitlines() for part in textwrap.wrap(line, extras.LINE - 1))
    lines = (part.encode("cp1252", "replace") for part in parts)
    return b"".join(
        (b" " + line if line.startswith((b"$", b"\0", *extras.MARKS)) else line).ljust(extras.LINE) for line in lines
    )


def _header(file: BinaryIO) -> _Header:
    start = file.read(12)
    if start[:2] == bytes([START, 6]):
        file.seek(1)
        header = _pc_header(file)
    elif start[:3] == bytes(3) and start[4:] == bytes(8):
        header = _mac_header(file)
    else:
        hint = "It looks like an SPSS/PC+ file, which PSPP can convert to .sav." if start[:4] == b"\2\0\0\0" else ""
        raise SycError("it is not a SYSTAT data file.", hint=hint or "If it is another kind, name that with / TYPE=.")
    if not header.names or not 1 <= header.kind <= len(_KINDS) or header.precision not in (1, 2):
        raise damaged("its header makes no sense")
    return header


def _pc_header(file: BinaryIO) -> _Header:
    def record(*lengths: int) -> bytes:
        found = read_record(file)
        if found is None or len(found) not in lengths:
            raise damaged("its header is incomplete")
        return found

    shape, after_first, comments = record(6), file.tell(), []
    following = record(_FIELD, extras.LINE)
    if len(following) == _FIELD:  # Release 2 has no version and no comments.
        file.seek(after_first)
    else:
        while len(following) == extras.LINE:
            comments.append(following)
            following = record(6, extras.LINE)
        shape = following
    count, kind, precision = struct.unpack("<3h", shape)
    return _Header(comments, _pc_names(file, max(count, 0)), kind, precision)


def _pc_names(file: BinaryIO, count: int) -> list[bytes]:
    size = framed_length(_FIELD)
    frames = file.read(count * size)
    if len(frames) == count * size:
        names, sound = unframe(np.frombuffer(frames, np.uint8).reshape(count, size), _FIELD)
        if sound == count:
            return list(map(bytes, names))
    raise damaged("its header is incomplete")


def _mac_header(file: BinaryIO) -> _Header:
    def take(length: int) -> bytes:
        if len(found := file.read(length)) < length:
            raise damaged("its header is incomplete")
        return found

    comments = list(iter(lambda: take(extras.LINE), _TERMINATOR))
    count, kind, precision = struct.unpack(">3i", take(12))
    return _Header(comments, [take(_FIELD) for _ in range(count)], kind, precision, is_mac=True)


def _cases(file: BinaryIO, header: _Header, room: int) -> tuple[Floats, Column, int, bool]:
    """The numbers (a row a variable), the strings (a row a case), their checksum, and whether the end was marked."""
    length, split = header.record_length, header.number_bytes
    most = room // length
    if header.kind > 1:  # The rows of a triangle are shorter.
        most = max(most, min(len(header.names), room // 6))
    elif not header.is_mac:
        most = room // framed_length(length)
    require_memory(most * length / 4 / header.precision, "Reading it")
    numbers = np.empty((split // header.number_type.itemsize, most))
    strings = np.empty((most, header.string_count), f"S{_FIELD}")
    count, checksum = 0, zlib.crc32(b"".join(header.names))
    for records in _records(file, header):
        cases = slice(count, count + len(records))
        count += len(records)
        if count > most:
            raise damaged("its matrix has too many rows")
        checksum = zlib.crc32(records.data, checksum)
        block = np.ascontiguousarray(records[:, :split]).view(header.number_type).astype(float, copy=False)
        if block.size and not block.min() > -1e35:
            block = np.where(_reads_as_missing(block), np.nan, block)
        numbers[:, cases] = block.T
        strings[cases] = np.ascontiguousarray(records[:, split:]).view(strings.dtype)
    return numbers[:, :count], strings[:count], checksum, _ends_well(file, header, count)


def _reads_as_missing(values: Floats) -> Column:
    return (values < _MISSING * (1 - 1e-6)) & (values > _MISSING * (1 + 1e-6))


def _records(file: BinaryIO, header: _Header) -> Iterator[Bytes]:
    """Runs of sound records. The file is left at the first byte that is none."""
    length = header.record_length
    size = length if header.is_mac else framed_length(length)
    if header.kind > 1 and not header.is_mac and not header.string_count:
        # A row of a triangle may stop at the diagonal.
        filler = np.full(len(header.names), _MISSING, header.number_type).tobytes()
        while (position := file.tell()) and (record := read_record(file)) is not None:
            if len(record) > length or len(record) % header.number_type.itemsize:
                raise damaged("a row of its matrix has the wrong length")
            yield np.frombuffer(record + filler[len(record) :], np.uint8)[None]
        file.seek(position)
        return
    while len(data := file.read(size * max(_BYTES_AT_ONCE // size, 1))):
        frames = np.frombuffer(data, np.uint8, len(data) // size * size).reshape(-1, size)
        records, sound = (frames, len(frames)) if header.is_mac else unframe(frames, length)
        yield records[:sound]
        if sound * size < len(data):
            file.seek(sound * size - len(data), 1)
            return


def _ends_well(file: BinaryIO, header: _Header, count: int) -> bool:
    size = framed_length(header.record_length)
    rest = file.read(size + 512)
    if not rest:
        return header.is_mac
    # Padding may follow the end mark, but not the rest of a record, which would mean that the mark is a damaged byte.
    ends_as_a_record = len(rest) >= size and rest[size - 1] == (header.record_length - 1) % 128 + 1
    if header.is_mac or rest[0] != END or ends_as_a_record:
        raise damaged(f"case {count + 1:,} is cut short or garbled")
    return True


def _decoded(column: Column, encoding: str) -> Column:
    fields = column.tolist()
    texts = {field: field.decode(encoding, "replace").rstrip(" \0") for field in set(fields)}
    return text_column(map(texts.__getitem__, fields))


def write(table: Data, path: Path, reading: Reading, suffix: str) -> None:
    if table.width > 32767:
        raise SycError("a .syd file holds at most 32,767 variables.", hint="Save it as .parquet or .csv.")
    encoded = {place: _encoded(each.values) for place, each in enumerate(table) if each.type != "numbers"}
    version, lines = extras.content(table, [place for place, (_, exact) in encoded.items() if not exact])
    names = b"".join(_short_names(table))
    numeric = [column for place, column in enumerate(table.columns) if place not in encoded]
    step = max(_BYTES_AT_ONCE * 4 // (8 * table.width), 64)
    with path.open("wb") as file:
        file.write(bytes([START]) + frame_all(struct.pack("<3h", 30, 0, 0), 6))
        if table.comment:
            file.write(frame_all(_comment_lines(table.comment, reading), extras.LINE))
        stamp_at, checksum = file.tell(), zlib.crc32(names)
        file.write(frame_all(bytes(extras.LINE) + lines + _TERMINATOR, extras.LINE))
        file.write(frame_all(struct.pack("<3h", table.width, _KINDS.index(table.traits.kind) + 1, 2), 6))
        file.write(frame_all(names, _FIELD))
        for start in range(0, table.height, step):
            cases = slice(start, start + step)
            parts = [_number_bytes([column[cases] for column in numeric])] if numeric else []
            parts += [column[cases].view(np.uint8).reshape(-1, _FIELD) for column, _ in encoded.values()]
            records = np.concatenate(parts, axis=1) if encoded else parts[0]
            checksum = zlib.crc32(records.data, checksum)
            file.write(frame(records).data)
        file.write(bytes([END]))
        file.seek(stamp_at)
        file.write(frame_all(extras.stamp(version, table.height, checksum, lines), extras.LINE))


def _number_bytes(columns: list[Floats]) -> Bytes:
    block = np.ascontiguousarray(np.array(columns, "<f8").T)
    if not block.min() > -1e35:
        if _reads_as_missing(block).any():
            raise SycError("a .syd file cannot hold -1e36, which is its code for missing.", hint="Save it as .parquet.")
        block[np.isnan(block)] = _MISSING
    return block.view(np.uint8)


def _encoded(column: Column) -> tuple[Column, bool]:
    """The strings as the layout holds them, and whether it holds them all exactly."""
    fields = {text: text.encode("cp1252", "replace")[:_FIELD].ljust(_FIELD) for text in set(column)}
    exact = all(field.decode("cp1252").rstrip(" \0") == text for text, field in fields.items())
    return np.frombuffer(b"".join(map(fields.__getitem__, column)), f"S{_FIELD}"), exact


def _short_names(table: Data) -> Iterator[bytes]:
    """Distinct upper-case names of 12 bytes, aligned as SYSTAT aligns them."""
    taken: set[str] = set()
    for place, variable in enumerate(table):
        stem, _, subscript = variable.name.upper().replace("$", "").partition("(")
        stem = re.sub(r"^(?![A-Z_])", "V", re.sub("[^A-Z0-9_]", "", stem))
        dollar = "" if variable.type == "numbers" else "$"
        suffix = f"{dollar}({subscript}" if 0 < len(subscript) < 7 else dollar
        stem = stem[: min(8 if dollar else _FIELD, _FIELD - len(suffix))]
        number = place
        while stem + suffix in taken:
            number += 1
            stem, suffix = f"{stem[:2]}_{number}", dollar
        taken.add(stem + suffix)
        yield ((stem.rjust(8) if len(suffix) <= 4 else stem) + suffix).ljust(_FIELD).encode()
