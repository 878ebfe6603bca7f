"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from interp.errors import SycError

_PREFIX = ".sycrun-unfinished-"


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a temporary path to write to, which takes the file's place once it is safely on disk."""
    path = path.resolve()
    temporary = path.with_name(f"{_PREFIX}{os.getpid()}-{os.urandom(4).hex()}")
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise SycError("it is read-only." if path.is_file() else "that name belongs to a folder or a device.")
        _sweep(path.parent)
        temporary.touch()
        if path.exists():
            shutil.copymode(path, temporary)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as failure:
        raise SycError(f"{failure.strerror or failure}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _sweep(folder: Path) -> None:
    """Remove what a killed run could not."""
    for leftover in folder.glob(f"{_PREFIX}*"):
        import psutil

        process = leftover.name.removeprefix(_PREFIX).partition("-")[0]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            with suppress(OSError):
                leftover.unlink()
