"""Where a session looks for a name and where it writes one, so that two different paths never land on one file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from interp import formats
from interp.errors import SycError
from interp.storage import locating
from interp.storage.descent import KnownFile, KnownFiles
from interp.storage.ledger import Ledger
from interp.storage.locating import SAMPLE_FOLDER, SAMPLES, Location

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

COMMAND_SUFFIXES = (".syc", ".cmd")
_OWN_SUFFIXES = (".syd", ".sys")
_OTHER_SUFFIXES = (*(suffix for suffix in formats.BY_SUFFIX if suffix not in _OWN_SUFFIXES), ".syz")


class Folders:
    def __init__(self, known: KnownFiles, ledger: Ledger, note: Callable[[str], None]) -> None:
        self._known, self._ledger, self._note = known, ledger, note
        self._beside: list[Path] = []
        self._work: TemporaryDirectory[str] | None = None

    @contextmanager
    def beside(self, command_file: Path) -> Iterator[None]:
        """Look beside a command file while it runs."""
        self.mark_as_read(Location(command_file, command_file.name))
        self._beside.append(command_file.parent)
        try:
            yield
        finally:
            self._beside.pop()

    def close(self) -> None:
        if self._work:
            self._work.cleanup()
            self._work = None

    def is_work(self, path: Path) -> bool:
        return self._work is not None and path.parent.resolve() == Path(self._work.name).resolve()

    @property
    def _searched(self) -> list[Path]:
        work = [Path(self._work.name)] if self._work else []
        return [*work, Path(), *self._beside[-1:]]

    def locate(self, name: str) -> Location:
        """The data file that a name stands for."""
        typed = PureWindowsPath(name)
        path = self._find(name)
        if typed.suffix.lower() == ".syz":
            ours = self._find(f"{name[:-4]}.syd")
            if ours and (path is None or self._was_saved(ours)):
                self._note(f"{ours.name} stands in for {typed.name}.")
                path = ours
        is_sample = typed.stem.lower() in SAMPLES and typed.suffix.lower() in ("", ".csv", ".syz", *_OWN_SUFFIXES)
        if path is None and is_sample and (typed.name == name or locating.is_windows_path(name)):
            return Location(SAMPLE_FOLDER / f"{typed.stem.lower()}.csv", typed.name)
        if path is None:
            raise locating.not_found(name, [*self._searched, SAMPLE_FOLDER], _OWN_SUFFIXES + _OTHER_SUFFIXES)
        self._accept(Location(path, name))
        return Location(path.absolute(), name)

    def locate_commands(self, name: str) -> Path:
        path = locating.find(name, self._searched, COMMAND_SUFFIXES)
        if path is None:
            raise locating.not_found(name, self._searched, COMMAND_SUFFIXES)
        self._accept(Location(path, name))
        return path

    def _find(self, name: str) -> Path | None:
        return locating.find(name, self._searched, _OWN_SUFFIXES, _OTHER_SUFFIXES)

    def _was_saved(self, path: Path) -> bool:
        known = self._known.find(path)
        return known is not None and known.content is not None

    def _accept(self, location: Location) -> None:
        """A shortened path may reach a file, unless the file already stands for another."""
        known, entry = self._known.add(location), self._ledger.entry(location.path)
        if known.passed_over_for and not known.was_read and location.asked_name == location.path.stem.casefold():
            newer = known.passed_over_for
            raise SycError(
                f"{location.asked} could be the older {location.path}, or {newer.path}, which this run wrote.",
                hint=f"Write '{newer.asked}' for the new file, or {location.path.name} for the old one.",
            )
        if not location.is_shortened:
            return
        if known.stands_for and not location.may_share_folder_with(known.stands_for):
            raise _two_paths(location, known.stands_for)
        if entry and entry.written_for not in ("", location.folder_digest) and PureWindowsPath(location.asked).anchor:
            message = f"{location.asked} is not here. {location.path} was saved under a path with another folder."
            raise SycError(message, hint=f"If it is the file that you mean, name it as '{location.path}'.")
        known.stands_for = known.stands_for or location
        self._note(f"{location.asked} was taken to mean {location.path}.")

    def destination(self, name: str, suffix: str, temporary: bool = False) -> Location:
        """Where a file goes. `suffix` is for a name without one."""
        typed, in_full = PureWindowsPath(name), name
        if typed.suffix.lower() == ".syz":
            self._note(f"{typed.name} is written as {typed.stem}.syd, since the .syz format is not documented.")
            in_full = f"{name[:-4]}.syd"
        elif not typed.suffix[1:2].isalpha() and typed.name:
            in_full += suffix
        if temporary:
            return Location(locating.place_to_write(str(self._work_folder() / PureWindowsPath(in_full).name)), name)
        place = Location(locating.place_to_write(in_full), name)
        if place.is_shortened:
            return self._place_of_its_own(place)
        known = self._known.find(place.path)
        if known and known.stands_for and not known.was_read:
            raise _two_paths(place, known.stands_for)
        return place

    def _work_folder(self) -> Path:
        from tempfile import TemporaryDirectory

        self._work = self._work or TemporaryDirectory(prefix="sycrun-")
        return Path(self._work.name)

    def _place_of_its_own(self, place: Location) -> Location:
        """The shortened place if it is free or this path's own. Otherwise the whole path, under the working folder."""
        known, entry = self._known.find(place.path), self._ledger.entry(place.path)
        if known and known.stands_for:
            is_own = known.stands_for.folder_digest == place.folder_digest
        else:
            is_own = entry is not None and entry.written_for == place.folder_digest
        if is_own or not place.path.exists():
            self._note(f"{place.asked} was taken to mean {place.path}.")
            return place
        path = locating.mirrored(place.asked).with_name(place.path.name)
        self._note(f"{place.asked} was taken to mean {path}, since {place.path} may be another file.")
        own = self._known.add(place).passed_over_for = Location(path, place.asked)
        return own

    def mark_as_read(self, location: Location) -> KnownFile:
        known = self._known.add(location)
        known.was_read = True
        return known

    def mark_as_written(self, place: Location) -> KnownFile:
        known = self._known.add(Location(place.path.absolute(), place.asked))
        if place.is_shortened and not self.is_work(place.path):
            known.stands_for = place
        if self._work and place.path.suffix.lower() in formats.BY_SUFFIX and place.path.parent.samefile("."):
            # The newer file of a name is the one that USE should find.
            for older in Path(self._work.name).iterdir():
                if older.stem.casefold() == place.path.stem.casefold():
                    older.unlink()
        return known

    def would_hide(self, path: Path, source: Location) -> bool:
        """Whether the name that found a source would find a new file at this path instead."""
        suffix = path.suffix.lower()
        if source.asked_name not in (path.stem.casefold(), path.name.casefold()):
            return False
        if suffix not in formats.BY_SUFFIX or not (path.parent.is_dir() and source.path.exists()):
            return False
        if path.parent.samefile(source.path.parent):
            return suffix == ".syd" or source.path.suffix.lower() not in _OWN_SUFFIXES
        is_bare_name = source.asked_name == source.asked.casefold()
        return is_bare_name and any(path.parent.samefile(folder) for folder in self._searched)


def _two_paths(location: Location, earlier: Location) -> SycError:
    return SycError(
        f"{location.asked} and {earlier.asked} are different paths, and both would be {location.path} here.",
        hint="Make their folders in the working folder, or give the files different names.",
    )
