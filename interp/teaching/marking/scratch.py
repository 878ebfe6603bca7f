"""The folders in which the model's answers and a student's script run."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from interp.errors import SycError
from interp.storage import locating


def enter(folder: Path, *, may_read_elsewhere: bool) -> None:
    """Keep this process in a folder, which is made if need be, with its WORK files and its record of what it saved."""
    folder.mkdir(exist_ok=True)
    locating.confine(folder, reading=not may_read_elsewhere)
    tempfile.tempdir = str(folder.resolve())
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        os.environ[name] = f"{folder}-state"
    if sys.platform == "darwin":
        # An older platformdirs heeds only HOME here. Without its cache, matplotlib would list the fonts for each job.
        os.environ.setdefault("MPLCONFIGDIR", str(Path.home() / ".matplotlib"))
        os.environ["HOME"] = f"{folder}-state"


def copy_data(files: Iterable[Path], home: Path) -> None:
    """Into the working folder. Files under `home` keep their folders, and others go by their names alone."""
    for file in files:
        copy = file.relative_to(home) if file.is_relative_to(home) else Path(file.name)
        if copy.exists():
            raise SycError(f"The lesson reads two files named {copy}.", hint="Keep its data in or under its folder.")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
