"""Our characteristics in a .dta file of release 118 or 119, which pyreadstat neither reads nor writes.

Stata's `help dta` gives the layout: a map of 14 offsets, of which the ninth is that of the characteristics.
"""

from __future__ import annotations

import json
import re
import struct
from pathlib import Path
from typing import Any

_HEADER = re.compile(rb"<stata_dta><header><release>11[89]</release><byteorder>([LM])SF.*?</header><map>", re.DOTALL)
_LONGEST_HEADER = 1024
_CHARACTERISTICS = 8
_OPENING = b"<characteristics>"
_NAME_BYTES = 129
_OURS = b"sycrun"


def declares_encoding(path: Path) -> bool:
    """Before release 118, text was in whatever encoding its writer's machine had."""
    return _map_of(path) is not None


def _map_of(path: Path) -> tuple[str, int, list[int]] | None:
    """The byte order, where the map is, and its offsets."""
    with path.open("rb") as file:
        start = file.read(_LONGEST_HEADER)
    found = _HEADER.match(start)
    if not found or len(start) < found.end() + 14 * 8:
        return None
    order = "<" if found[1] == b"L" else ">"
    return order, found.end(), list(struct.unpack_from(f"{order}14Q", start, found.end()))


def additions_in(path: Path) -> dict[str, Any]:
    found, additions = _map_of(path), {}
    if found is None:
        return {}
    order, _, offsets = found
    size = path.stat().st_size
    with path.open("rb") as file:
        file.seek(min(offsets[_CHARACTERISTICS] + len(_OPENING), size))
        while (start := file.read(8)).startswith(b"<ch>") and len(start) == 8:
            body = file.read(min(struct.unpack(f"{order}I", start[4:])[0], size))
            parts = body[:_NAME_BYTES], body[_NAME_BYTES : 2 * _NAME_BYTES], body[2 * _NAME_BYTES :]
            variable, name, text = (part.partition(b"\0")[0] for part in parts)
            if name == _OURS:
                additions[variable.decode()] = json.loads(text)
            file.seek(len(b"</ch>"), 1)
    return additions


def add(path: Path, additions: dict[str, Any]) -> None:
    """Give each of these variables the characteristic `sycrun`, in a file that the library has just written."""
    found = _map_of(path)
    assert found is not None, "we write releases 118 and 119"
    order, map_at, offsets = found
    records = []
    for variable, entry in additions.items():
        names = variable.encode().ljust(_NAME_BYTES, b"\0") + _OURS.ljust(_NAME_BYTES, b"\0")
        body = names + json.dumps(entry).encode() + b"\0"
        records.append(b"<ch>" + struct.pack(f"{order}I", len(body)) + body + b"</ch>")
    added, at = b"".join(records), offsets[_CHARACTERISTICS] + len(_OPENING)
    with path.open("r+b") as file:
        file.seek(at)
        rest = file.read()
        file.seek(at)
        file.writelines([added, rest])
        file.seek(map_at)
        file.write(struct.pack(f"{order}14Q", *(each + len(added) if each > at else each for each in offsets)))
