"""The user's record of the files that sycrun wrote, which outlasts a run.

An entry holds only while its file is unchanged. A file without one counts as someone else's, which is the safe side,
so the record may be deleted at any time. It holds digests, and no names.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple


class Entry(NamedTuple):
    is_data: bool
    """Whether it is a data file, and not a report, a picture or commands."""
    written_for: str
    """The digest of the other machine's folder that its path named, if it named one."""
    order: Mapping[str, int]
    """The marks of its `CaseOrder`."""


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


def path_digest(path: Path) -> str:
    return digest(str(path.resolve()))


class Ledger:
    def __init__(self) -> None:
        self._of_this_run: dict[str, str] = {}

    def record(self, path: Path, entry: Entry, lasting: bool = True) -> None:
        key = path_digest(path)
        text = self._of_this_run[key] = json.dumps([_version(path), *entry])
        if lasting:
            with suppress(OSError):  # The file itself is saved, whether or not its record can be.
                _folder().mkdir(parents=True, exist_ok=True)
                (_folder() / key).write_text(text, encoding="ascii")

    def entry(self, path: Path) -> Entry | None:
        key = path_digest(path)
        with suppress(OSError, ValueError, TypeError):
            version, *fields = json.loads(self._of_this_run.get(key) or (_folder() / key).read_text(encoding="ascii"))
            if version == _version(path):
                return Entry(*fields)
        return None


def _version(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("sycrun", appauthor=False) / "saved"
