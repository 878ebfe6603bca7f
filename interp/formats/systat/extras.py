"""What the SYSTAT layout cannot hold, kept in its comment records. docs/syd.md gives the format."""

from __future__ import annotations

import json
import re
import zlib
from typing import Any

from interp.errors import SycError
from interp.formats.dictionary import UNFIT, entry_of, with_entry
from interp.formats.systat.records import damaged
from interp.formats.tables import restored_traits, stored_traits
from interp.model.data import Data, Variable
from interp.model.matrix import is_text, text_column
from interp.model.names import Names, is_legal

VERSION = 2
LINE = 72
MARKS = (b"SYCRUN ", b"|")
"""How the comment records that hold our additions start."""
_STAMP = re.compile(rb"SYCRUN (\d+) CASES=(\d+) DATA=([0-9A-F]{8}) EXTRAS=([0-9A-F]{8}) *")


def content(table: Data, cut_columns: list[int]) -> tuple[int, bytes]:
    """The version that the extras need, and their comment lines. `cut_columns` have strings that the layout changes."""
    extras: dict[str, Any] = {
        "columns": list(table.names),
        "rows": table.row_names,
        "traits": stored_traits(table.traits),
        "strings": {place: table[place].values.tolist() for place in cut_columns},
    }
    described = {place: entry for place, entry in enumerate(map(entry_of, table)) if entry}
    version = 1
    if described or table.weight:
        version, extras = VERSION, extras | {"variables": described, "weight": table.weight}
    text = json.dumps(extras, separators=(",", ":")).encode("ascii")
    parts = (text[start : start + LINE - 1] for start in range(0, len(text), LINE - 1))
    return version, b"".join(b"|" + part.ljust(LINE - 1) for part in parts)


def stamp(version: int, cases: int, checksum: int, lines: bytes) -> bytes:
    """The first comment line, which ties the extras to the data."""
    return f"SYCRUN {version} CASES={cases} DATA={checksum:08X} EXTRAS={zlib.crc32(lines):08X}".encode().ljust(LINE)


def restored(table: Data, comments: list[bytes], checksum: int, ended: bool) -> Data | None:
    """The table with its extras, or None where they no longer belong to the data."""
    start = next((place for place, line in enumerate(comments) if line.startswith(b"SYCRUN ")), None)
    if start is None:
        return table
    version = comments[start].split()[1:2]
    if version and version[0].isdigit() and int(version[0]) > VERSION:
        raise SycError("a later sycrun wrote it.", hint="Upgrade sycrun.")
    lines = [line for line in comments[start + 1 :] if line.startswith(b"|")]
    found = _STAMP.fullmatch(comments[start])
    if not found or int(found[4], 16) != zlib.crc32(b"".join(lines)):
        raise damaged("the long names and strings in its comments fail their check")
    if not ended and int(found[2]) != table.height:
        raise damaged(f"it should have {int(found[2]):,} cases, and it ends after {table.height:,}")
    if int(found[3], 16) != checksum or int(found[2]) != table.height:
        return None
    try:
        return _applied(table, json.loads(b"".join(line[1:] for line in lines)))
    except UNFIT:
        raise damaged("the long names and strings in its comments do not fit its data") from None


def _applied(table: Data, extras: Any) -> Data:
    def strings(values: Any, count: int) -> list[str]:
        if not isinstance(values, list) or len(values) != count:
            raise ValueError
        "".join(values).encode()  # Fails on anything but proper text.
        return values

    columns = list(table.columns)
    for place, values in extras["strings"].items():
        if not is_text(columns[int(place)]):
            raise ValueError
        columns[int(place)] = text_column(strings(values, table.height))
    names = Names(strings(extras["columns"], table.width))
    if names.repeated() or not all(map(is_legal, names)):
        raise ValueError
    rows = extras["rows"] and Names(strings(extras["rows"], table.height))
    variables = list(map(Variable.of, names, columns))
    for place, entry in extras.get("variables", {}).items():
        variables[int(place)] = with_entry(variables[int(place)], entry)
    return Data(variables, rows or None, restored_traits(extras["traits"])).with_weight(extras.get("weight", ""))
