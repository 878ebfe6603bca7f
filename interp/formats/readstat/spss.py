"""The parts of a .sav file that pyreadstat passes over or leaves to us: its weight, and our lines in its documents."""

from __future__ import annotations

import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

_LAYOUT_AT, _WEIGHT_AT, _VARIABLES_AT = 64, 76, 176
_VARIABLE_RECORD = 2
_MARK = "sycrun|"
_LINE = 72


def document_lines(additions: dict[str, Any]) -> list[str]:
    """Blanks are escaped, since those at the end of a line would be lost."""
    text = json.dumps(additions, separators=(",", ":")).replace(" ", r"\u0020") if additions else ""
    return [_MARK + text[start : start + _LINE] for start in range(0, len(text), _LINE)]


def additions_in(documents: Sequence[str]) -> Any:
    return json.loads("".join(line.removeprefix(_MARK) for line in documents if line.startswith(_MARK)) or "{}")


def weight_place(path: Path) -> int | None:
    """Which of the numeric variables is the weight, from 0."""
    with path.open("rb") as file:
        header = file.read(_VARIABLES_AT)
        order = "<" if header[_LAYOUT_AT] else ">"
        (record,) = struct.unpack_from(f"{order}i", header, _WEIGHT_AT)
        numeric = _numeric_records(file, order) if record else []
    return numeric.index(record) if record in numeric else None


def set_weight(path: Path, place: int) -> None:
    """In a file that the library has just written, in this machine's byte order."""
    with path.open("r+b") as file:
        record = _numeric_records(file, "=")[place]
        file.seek(_WEIGHT_AT)
        file.write(struct.pack("=i", record))


def _numeric_records(file: BinaryIO, order: str) -> list[int]:
    """The header names its weight by the number of its record, from 1. A string has a record for each 8 bytes."""
    file.seek(_VARIABLES_AT)
    widths = []
    while len(record := file.read(32)) == 32:
        kind, width, has_label, missing_count = struct.unpack_from(f"{order}4i", record)
        if kind != _VARIABLE_RECORD:
            break
        widths.append(width)
        if has_label:
            (length,) = struct.unpack(f"{order}I", file.read(4))
            file.seek(length + -length % 4, 1)
        file.seek(8 * abs(missing_count), 1)
    return [number for number, width in enumerate(widths, 1) if width == 0]
