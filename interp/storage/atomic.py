"""Writes a file whole or not at all."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from interp.errors import SycError

_PREFIX = ".sycrun-unfinished-"
_SECONDS_TO_WAIT, _SECONDS_BETWEEN_TRIES = 2.0, 0.01


@contextmanager
def whole_file(path: Path, on_backup: Callable[[Path], None] | None = None) -> Iterator[Path]:
    """Gives a temporary path to write to, which takes the file's place once it is safely on disk.

    With `on_backup`, the old file stays under a numbered name, which is passed to it.
    """
    path = path.resolve()
    temporary = path.with_name(f"{_PREFIX}{os.getpid()}-{os.urandom(4).hex()}")
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise SycError("it is read-only." if path.is_file() else "that name belongs to a folder or a device.")
        _sweep(path.parent)
        temporary.touch()
        if path.exists():
            _copy_access(path, temporary)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        if on_backup:
            on_backup(_replace_and_keep(path, temporary))
        else:
            _move(temporary, path)
    except OSError as failure:
        raise SycError(f"{failure.strerror or failure}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_access(old: Path, new: Path) -> None:
    """Whoever could use the old file can use the new one."""
    if sys.platform != "win32":
        before = old.stat()
        with suppress(OSError):  # Only root may give a file away.
            os.chown(new, before.st_uid, -1)
        if new.stat().st_gid != before.st_gid:
            try:
                os.chown(new, -1, before.st_gid)
            except PermissionError:
                raise SycError("you are not in its group, which would lose the use of it.") from None
    shutil.copystat(old, new)  # This takes access lists along, and the old time too.
    new.touch()


def _move(source: Path, target: Path) -> None:
    """Windows refuses while either file is open, as it is for a moment in another run or a virus scanner."""
    deadline = time.monotonic() + _SECONDS_TO_WAIT
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
        time.sleep(_SECONDS_BETWEEN_TRIES)


def _replace_and_keep(path: Path, new: Path) -> Path:
    backup = _reserved_backup(path)
    try:
        _move(path, backup)
    except OSError:
        backup.unlink()
        raise
    try:
        _move(new, path)
    finally:
        if not path.exists():
            _move(backup, path)
    return backup


def _reserved_backup(path: Path) -> Path:
    """`survey.bak1.sav` or the next free number. It is made at once, so that no other run can take it."""
    numbers = count(1)
    while True:
        backup = path.with_stem(f"{path.stem}.bak{next(numbers)}")
        with suppress(FileExistsError):
            backup.touch(exist_ok=False)
            return backup


def _sweep(folder: Path) -> None:
    """Remove what a killed run could not."""
    for leftover in folder.glob(f"{_PREFIX}*"):
        import psutil

        process = leftover.name.removeprefix(_PREFIX).partition("-")[0]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            with suppress(OSError):
                leftover.unlink()
