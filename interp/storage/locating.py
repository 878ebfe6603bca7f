"""Finds files as Windows would: in any case, without a suffix, and from paths of another machine."""

from __future__ import annotations

import ntpath
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from interp.errors import SycError, did_you_mean, listing
from interp.storage.ledger import digest

SAMPLE_FOLDER = Path(__file__).with_name("samples")


class Sample(NamedTuple):
    about: str
    cases: int | None = None


SAMPLES = {
    "usdata": Sample("It is a reconstruction of the white paper's sample, for teaching and not for research."),
    "youth": Sample("These are physical measures of girls (Harman 1976, table 2.3).", 305),
    "harman24": Sample("These are tests of children (Harman 1976, table 7.4).", 145),
    "holzinger": Sample("These are tests of pupils in two schools (Holzinger and Swineford 1939)."),
}


class Location(NamedTuple):
    path: Path
    asked: str
    """The name as it was typed."""

    @property
    def sample(self) -> Sample | None:
        return SAMPLES[self.path.stem] if self.path.parent == SAMPLE_FOLDER else None

    @property
    def asked_name(self) -> str:
        return PureWindowsPath(self.asked).name.casefold()

    @property
    def _asked_folders(self) -> list[str]:
        return _parts(ntpath.normpath(self.asked).casefold())[:-1]

    @property
    def is_shortened(self) -> bool:
        """Whether it was asked for by a Windows path, and the file is not in all of that path's folders."""
        if not is_windows_path(self.asked):
            return False
        return not _ends_with(_parts(str(self.path).casefold())[:-1], self._asked_folders)

    @property
    def folder_digest(self) -> str:
        return digest("/".join(self._asked_folders)) if self.is_shortened else ""

    def may_share_folder_with(self, other: Location) -> bool:
        ours, theirs = self._asked_folders, other._asked_folders
        return _ends_with(ours, theirs) or _ends_with(theirs, ours)


class _Fence(NamedTuple):
    folder: Path
    holds_reading: bool


_fence: _Fence | None = None


def confine(folder: Path, *, reading: bool) -> None:
    """Work in a folder, and from now on write nowhere else. With `reading`, find no file elsewhere either.

    Like the working folder, this holds for the whole process. The samples are not found by a path, so they stay open.
    """
    global _fence
    _fence = _Fence(folder.resolve(), reading)
    os.chdir(_fence.folder)


def _is_within(way: Path, folder: Path) -> bool:
    """By its spelling first, since following a path to another machine would already be a visit."""
    spelled = Path(os.path.abspath(way))  # noqa: PTH100
    return ".." not in way.parts and folder in spelled.parents and folder in way.resolve().parents


def _fenced(way: Path, is_read: bool) -> Path:
    """Of a path that leaves the fence, the file's name alone, so that a script from another machine still runs."""
    if _fence is None or (is_read and not _fence.holds_reading):
        return way
    for candidate in (way, Path(way.name)):
        if _is_within(candidate, _fence.folder):
            return candidate
    raise SycError(f"{way} is outside the folder that this script may use.")


def _parts(name: str) -> list[str]:
    """The drive's letter or the server, the folders, and the file's name."""
    return [part for part in re.split(r"[\\/:]", name) if part not in ("", ".", "..")]


def _ends_with(whole: list[str], end: list[str]) -> bool:
    return not end or whole[-len(end) :] == end


def is_windows_path(name: str) -> bool:
    return "\\" in name or name[1:2] == ":"


def mirrored(name: str) -> Path:
    r"""An absolute Windows path under the working folder: `C:\study\data` is `C/study/data`."""
    return Path(*_parts(ntpath.normpath(name)))


def _ways(name: str, shorten_relative: bool) -> Iterator[Path]:
    """A path as given and, if it comes from Windows, as this machine would spell it and by its trailing parts."""
    if not name.strip() or "\0" in name or not PureWindowsPath(name).name:
        raise SycError(f"{name!r} is not the name of a file.")
    # ~draft is a file's name, though Windows would take it for another user's home.
    yield Path(name).expanduser() if Path(name).parts[0] == "~" else Path(name)
    if is_windows_path(name):
        windows = PureWindowsPath(name)
        parts = mirrored(name).parts if windows.anchor else windows.parts
        starts = range(len(parts)) if windows.anchor or shorten_relative else [0]
        yield from (Path(*parts[start:]) for start in starts)


def in_any_case(path: Path) -> Path | None:
    """The existing file or folder that a path names."""
    if path.exists():
        return _with_own_name(path)
    folder = in_any_case(path.parent) if path.parent != path else None
    return _only(_entries(folder, path.name), path.name) if folder else None


def _with_own_name(path: Path) -> Path:
    """On a disk that ignores case, `SURVEY.CSV` exists although the file's own name is `survey.csv`."""
    other_case = path.parent / path.name.swapcase()
    if other_case.name != path.name and other_case.exists():
        with suppress(PermissionError):  # A folder may be open to use but not to listing.
            matches = _entries(path.parent, path.name)
            if len(matches) == 1:
                return matches[0]
    return path


def find(name: str, folders: Sequence[Path], preferred: Sequence[str], others: Sequence[str] = ()) -> Path | None:
    """The first file of that name. Without a suffix, it takes the `preferred` ones in turn, then the only other."""
    for way in _ways(name, shorten_relative=True):
        way = _fenced(way, is_read=True)
        for folder in folders:
            parent = in_any_case((folder / way).parent)
            if parent and (found := _in_folder(parent, way.name, preferred, others)):
                return found
    return None


def not_found(name: str, folders: Sequence[Path], suffixes: Sequence[str]) -> SycError:
    wanted = PureWindowsPath(name)
    nearby = [
        entry.name if wanted.suffix else entry.stem
        for folder in folders
        if folder.is_dir()
        for entry in folder.iterdir()
        if entry.suffix.lower() in suffixes
    ]
    hint = did_you_mean(wanted.name, nearby) or "It was looked for in the working folder and beside the command file."
    return SycError(f"There is no file named {name}.", hint=hint)


def place_to_write(name: str) -> Path:
    """The path for a new file, which is that of any file it replaces."""
    for way in _ways(name, shorten_relative=False):
        if is_windows_path(way.name):
            continue
        way = _fenced(way, is_read=False)
        folder = in_any_case(way.parent)
        if folder and folder.is_dir():
            return in_any_case(folder / way.name) or folder / way.name
    hint = "Make the folder first."
    if name.count("/") == 1:
        hint += " If an option was meant, put a blank before the /."
    raise SycError(f"There is no folder named {ntpath.dirname(name)}.", hint=hint)


def _in_folder(folder: Path, name: str, preferred: Sequence[str], others: Sequence[str]) -> Path | None:
    has_suffix = Path(name).suffix.lower() in (*preferred, *others)
    for suffix in [""] if has_suffix else [*preferred, ""]:
        found = in_any_case(folder / f"{name}{suffix}")
        if found and found.is_file():
            return found
    return None if has_suffix else _only(_entries(folder, *(name + suffix for suffix in others)), name)


def _entries(folder: Path, *names: str) -> list[Path]:
    wanted = {name.casefold() for name in names}
    return sorted(entry for entry in folder.iterdir() if entry.name.casefold() in wanted) if folder.is_dir() else []


def _only(matches: list[Path], name: str) -> Path | None:
    if len(matches) > 1:
        raise SycError(
            f"{name} could be {listing((path.name for path in matches), 'or')}.", hint="Give the exact name."
        )
    return matches[0] if matches else None
