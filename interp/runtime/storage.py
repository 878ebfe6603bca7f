"""A session's dealings with files: where it looks, where it writes, and what it must never replace."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, NamedTuple

from interp import formats, render
from interp.errors import SycError
from interp.formats import locating
from interp.formats.atomic import whole_file
from interp.formats.locating import SAMPLE_FOLDER, SAMPLES, Location
from interp.formats.tables import Reading
from interp.model.matrix import Matrix
from interp.model.results import Output

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

_OWN_SUFFIXES = (".syd", ".sys")
_OTHER_SUFFIXES = (*(suffix for suffix in formats.BY_SUFFIX if suffix not in _OWN_SUFFIXES), ".syz")
_COMMAND_SUFFIXES = (".syc", ".cmd")


class _Loaded(NamedTuple):
    location: Location
    name: str
    """The matrix that holds the whole file, if one still does."""
    shape: tuple[int, ...]


class Storage:
    def __init__(self, note: Callable[[str], None]) -> None:
        self.note = note
        self.written: set[Path] = set()
        self.results: set[Path] = set()
        """Those of the written files that hold results or matrices, which the run could make again."""
        self.read_paths: set[Path] = set()
        self._behind_matrices: dict[Path, _Loaded] = {}
        self._beside: list[Path] = []
        self._work: TemporaryDirectory[str] | None = None

    @contextmanager
    def beside(self, command_file: Path) -> Iterator[None]:
        """Look beside a command file while it runs."""
        self.read_paths.add(command_file.resolve())
        self._beside.append(command_file.parent)
        try:
            yield
        finally:
            self._beside.pop()

    def close(self) -> None:
        if self._work:
            self._work.cleanup()
            self._work = None

    @property
    def _folders(self) -> list[Path]:
        work = [Path(self._work.name)] if self._work else []
        return [*work, Path(), *self._beside[-1:]]

    def locate(self, name: str) -> Location:
        typed = PureWindowsPath(name)
        path = self._find(name)
        if typed.suffix.lower() == ".syz":
            ours = self._find(f"{name[:-4]}.syd")
            if ours and (path is None or ours.resolve() in self.written):
                self.note(f"{ours.name} stands in for {typed.name}.")
                path = ours
        is_sample = typed.stem.lower() in SAMPLES and typed.suffix.lower() in ("", ".csv", ".syz", *_OWN_SUFFIXES)
        if path is None and is_sample and (typed.name == name or locating.is_windows_path(name)):
            path = SAMPLE_FOLDER / f"{typed.stem.lower()}.csv"
        if path is None:
            raise locating.not_found(name, [*self._folders, SAMPLE_FOLDER], _OWN_SUFFIXES + _OTHER_SUFFIXES)
        if path.parent != SAMPLE_FOLDER:
            self._note_detour(name, path)
        return Location(path.absolute(), name)

    def _find(self, name: str) -> Path | None:
        return locating.find(name, self._folders, _OWN_SUFFIXES, _OTHER_SUFFIXES)

    def locate_commands(self, name: str) -> Path:
        path = locating.find(name, self._folders, _COMMAND_SUFFIXES)
        if path is None:
            raise locating.not_found(name, self._folders, _COMMAND_SUFFIXES)
        self._note_detour(name, path)
        return path

    def _note_detour(self, name: str, path: Path) -> None:
        if locating.is_windows_path(name) and PureWindowsPath(name).parent != PureWindowsPath(path).parent:
            self.note(f"{name} was taken to mean {path}.")

    def read(self, location: Location, reading: Reading) -> Matrix:
        matrix = formats.read(location.path, reading)
        self.read_paths.add(location.path.resolve())
        sample = location.sample
        return matrix.having(matrix.traits._replace(cases=sample.cases)) if sample else matrix

    def destination(self, name: str, suffix: str, temporary: bool = False) -> Path:
        """Where a file goes. `suffix` is for a name without one."""
        typed = PureWindowsPath(name)
        if typed.suffix.lower() == ".syz":
            self.note(f"{typed.name} is written as {typed.stem}.syd, since the .syz format is not documented.")
            name = f"{name[:-4]}.syd"
        elif not typed.suffix[1:2].isalpha() and typed.name:
            name += suffix
        if temporary:
            from tempfile import TemporaryDirectory

            self._work = self._work or TemporaryDirectory(prefix="sycrun-")
            return locating.place_to_write(str(Path(self._work.name, PureWindowsPath(name).name)))
        path = locating.place_to_write(name)
        self._note_detour(name, path)
        return path

    def write(self, matrix: Matrix, path: Path, type_name: str = "") -> None:
        formats.write(matrix, path, Reading(self.note, type_name))
        self.written.add(path.resolve())
        if self._work and path.parent != Path(self._work.name):
            # The newer file of a name is the one that USE should find.
            for older in Path(self._work.name).iterdir():
                if older.stem.casefold() == path.stem.casefold() and path.parent.samefile("."):
                    older.unlink()

    def note_source(self, location: Location, name: str = "", shape: tuple[int, ...] = ()) -> None:
        """Remember that some matrix comes from a file, which was loaded whole if there is a name."""
        loaded, key = self._behind_matrices, name.casefold()
        loaded.update({path: entry._replace(name="") for path, entry in loaded.items() if entry.name == key})
        loaded[location.path.resolve()] = _Loaded(location, key, shape)

    def sources_of_matrices(self, saving: str = "", shape: tuple[int, ...] = ()) -> list[Location]:
        """The files that matrices may come from, but for this run's results, and one being saved back uncut."""
        return [
            entry.location
            for path, entry in self._behind_matrices.items()
            if path not in self.results
            and not (saving and entry.name == saving.casefold() and all(map(operator.ge, shape, entry.shape)))
        ]

    def protect(self, source: Location, path: Path) -> None:
        """Refuse to write where that would replace a source of data, or make its name find another file."""
        hint = "Choose another name. To replace the data with the changed data, use DSAVE."
        if path.exists() and source.path.exists() and path.samefile(source.path):
            raise SycError(f"That would replace {path.name}, the data file that the results come from.", hint=hint)
        asked = PureWindowsPath(source.asked)
        if asked.name.casefold() not in (path.stem.casefold(), path.name.casefold()):
            return
        searched_first = asked.name == source.asked and any(path.parent.samefile(folder) for folder in self._folders)
        alongside = source.path.parent.is_dir() and path.parent.samefile(source.path.parent)
        outranked = alongside and source.path.suffix.lower() in _OWN_SUFFIXES and path.suffix.lower() != ".syd"
        if (searched_first or alongside) and not outranked and path.suffix.lower() in formats.BY_SUFFIX:
            what = f"the sample {source.path.stem}" if source.sample else source.path.name
            raise SycError(f"{path.name} would hide {what}: USE {source.asked} would no longer find it.", hint=hint)

    def require_fit_for_report(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if path.resolve() in self.read_paths | self.written:
            raise SycError(f"The output would replace {path.name}, which this run uses.", hint="Choose another name.")
        if suffix in (*formats.BY_SUFFIX, *_COMMAND_SUFFIXES) and suffix not in (".txt", ".dat"):
            hint = "Printed output goes to .txt, .md, .html or .json. SAVE writes results as data."
            raise SycError(f"{path.name} is a name for data or commands, not for printed output.", hint=hint)

    def write_report(self, path: Path, outputs: Iterable[Output], form: str = "") -> None:
        self.require_fit_for_report(path)
        self.write_bytes(path, render.report(form or render.form_of(path), outputs).encode(errors="replace"))

    def write_bytes(self, path: Path, content: bytes) -> None:
        try:
            with whole_file(path) as temporary:
                temporary.write_bytes(content)
        except SycError as error:
            raise SycError(f"{path.name} was not written: {error.message}") from None
