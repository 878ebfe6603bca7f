"""The user's record of the files that sycrun wrote, which outlasts a run. It holds digests, and no names.

A file without an entry counts as someone else's, which is the safe side, so the record may be deleted at any time.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

_SAMPLED_BYTES = 1 << 16
_SLOT_DIGITS = 4
"""Keys that start alike share a file, and the newer one has it. That bounds the size of the record."""


class Entry(NamedTuple):
    """What is known of a file while it stays in its place, unchanged."""

    is_data: bool
    """Whether it is a data file, and not a report, a picture or commands."""
    written_for: str
    """The digest of the other machine's folder that it stands in for, if any."""


def digest(content: str | bytes) -> str:
    return sha256(content.encode(errors="replace") if isinstance(content, str) else content).hexdigest()[:32]


def content_digest(path: Path) -> str:
    """From the size and both ends of a file, so that it follows a copy and costs little."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(_SAMPLED_BYTES)
        file.seek(max(size - _SAMPLED_BYTES, 0))
        return digest(b"%d" % size + start + file.read())


class Ledger:
    def __init__(self) -> None:
        self._of_this_run: dict[str, Any] = {}

    def record(self, path: Path, entry: Entry, lasting: bool) -> None:
        self._put(digest(str(path.resolve())), [_version(path), *entry], lasting)

    def entry(self, path: Path) -> Entry | None:
        match self._get(digest(str(path.resolve()))):
            case [version, is_data, written_for] if path.exists() and version == _version(path):
                return Entry(is_data, written_for)
        return None

    def record_order(self, path: Path, marks: Mapping[str, int], lasting: bool) -> None:
        self._put(content_digest(path), dict(marks), lasting)

    def order(self, path: Path) -> Mapping[str, int]:
        """The marks of the `CaseOrder` of a file's cases."""
        key = content_digest(path)
        marks = self._get(key)
        return {**(marks if isinstance(marks, dict) else {}), key: 0}

    def _put(self, key: str, value: Any, lasting: bool) -> None:
        self._of_this_run[key] = value
        if lasting:
            with suppress(OSError):  # The file itself is saved, whether or not its record can be.
                slot = _slot(key)
                slot.parent.mkdir(parents=True, exist_ok=True)
                slot.write_text(json.dumps({key: value}), encoding="ascii")

    def _get(self, key: str) -> Any:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return self._of_this_run.get(key) or json.loads(_slot(key).read_bytes())[key]
        return None


def _version(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _slot(key: str) -> Path:
    from platformdirs import user_state_path

    return user_state_path("sycrun", appauthor=False) / "saved" / key[:_SLOT_DIGITS]
