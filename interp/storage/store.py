"""A session's dealings with files: it reads them, and writes them so that nothing is lost. See docs/files.md."""

from __future__ import annotations

import glob
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from interp import formats, render
from interp.errors import SycError
from interp.formats.tables import Reading
from interp.model.data import Data
from interp.model.matrix import Matrix
from interp.model.results import Output
from interp.render.gallery import Gallery
from interp.storage.atomic import whole_file
from interp.storage.descent import Content, Descent, KnownFile, KnownFiles, Relation, lineage
from interp.storage.folders import COMMAND_SUFFIXES, Folders
from interp.storage.ledger import Entry, Ledger
from interp.storage.locating import Location
from interp.storage.order import CaseOrder

_NOT_IN_A_LATEX_PATH = re.compile(r"[^\w.-]")
_LINK_THEIR_FIGURES = ("latex", "markdown")
_MAY_NOT_REPLACE: Mapping[Content, tuple[Relation, ...]] = {
    "data": (),
    "step": ("source",),
    "extract": ("source", "ancestor", "copy"),
    "results": ("source", "ancestor", "copy", "extract"),
}


class Saving(NamedTuple):
    """What is being saved, and what lies behind it."""

    content: Content
    near: tuple[Descent, ...] = ()
    """The data that it was made from."""
    far: tuple[Descent, ...] = ()
    """Data that it may have been made from, by way of matrices."""
    order: CaseOrder | None = None
    """That of its rows, if they are cases."""


class _Loaded(NamedTuple):
    descent: Descent
    shape: tuple[int, ...]


class Storage:
    def __init__(self, note: Callable[[str], None]) -> None:
        self.note = note
        self._known, self._ledger = KnownFiles(), Ledger()
        self.folders = Folders(self._known, self._ledger, note)
        self.behind_matrices: set[Descent] = set()
        """All data that any matrix may come from."""
        self._loaded: dict[str, _Loaded] = {}

    def read(self, location: Location, reading: Reading) -> Data:
        known = self.folders.mark_as_read(location)
        notes: list[str] = []
        try:
            table = formats.read(location.path, reading._replace(note=notes.append))
        finally:
            for text in notes:
                reading.note(text)
        known.has_more = bool(notes) or formats.may_hold_more(location.path)
        sample = location.sample
        return table.having(table.traits._replace(cases=sample.cases)) if sample else table

    def descent_from(self, *locations: Location) -> Descent:
        files = [self._known.add(location) for location in locations]
        earlier = frozenset(each for known in files for each in known.made_from)
        are_results = any(known.content == "results" for known in files) or any(each.are_results for each in earlier)
        descent = Descent(locations, earlier, are_results)
        for known in files:
            known.opened_by.add(descent)
        return descent

    def order_in(self, location: Location) -> CaseOrder:
        return CaseOrder(self._ledger.order(location.path))

    def note_loaded(self, name: str, location: Location, shape: tuple[int, ...]) -> None:
        """Remember that a matrix holds a whole file."""
        loaded = self._loaded[name.casefold()] = _Loaded(self.descent_from(location), shape)
        self.behind_matrices.add(loaded.descent)

    def saving_of_matrix(self, name: str, matrix: Matrix, place: Location, in_use: Descent | None) -> Saving:
        """A matrix counts as results, unless it goes back uncut to the file that it was loaded from."""
        loaded, known = self._loaded.get(name.casefold()), self._known.find(place.path)
        if loaded and known and loaded.descent in known.opened_by and in_use not in known.opened_by:
            height, width = loaded.shape
            if matrix.height >= height and matrix.width >= width and known.content != "results":
                return Saving("data", (loaded.descent,))
        return Saving("results", far=(*self.behind_matrices, *filter(None, [in_use])))

    def save(self, table: Data, place: Location, saving: Saving, writing: Reading) -> None:
        chosen = formats.format_to_write(place.path, writing.type)
        behind = lineage([*saving.near, *saving.far])
        self._refuse_loss(place, saving, behind)
        with self._replacing(place, self._needs_backup(place.path, chosen, saving, behind), is_data=True) as temporary:
            formats.write(table, temporary, chosen, writing)
        if saving.order:
            self._ledger.record_order(place.path, saving.order.marks, lasting=not self.folders.is_work(place.path))
        known = self.folders.mark_as_written(place)
        known.content, known.made_from, known.has_more = saving.content, behind, False
        known.copy_of = None if saving.content == "results" else saving.near[0]

    def _needs_backup(self, path: Path, chosen: formats.Format, saving: Saving, behind: frozenset[Descent]) -> bool:
        known = self._known.find(path)
        relation = known.relation_to(saving.near, behind) if known else None
        if relation in ("ancestor", "copy") and any(descent.are_results for descent in saving.near):
            return True
        if known and relation in ("source", "ancestor"):
            return known.has_more
        is_valued = chosen.holds_more or (known is not None and known.was_read)
        return is_valued and self._is_foreign(path, is_data=True)

    def _refuse_loss(self, place: Location, saving: Saving, behind: frozenset[Descent]) -> None:
        """Refuse to replace a file of the data, or to make its name find another file."""

        def is_protected(known: KnownFile | None) -> bool:
            relation = known.relation_to(saving.near, behind) if known else None
            is_spent = known is not None and relation == "ancestor" and self.folders.is_work(known.path)
            return relation in _MAY_NOT_REPLACE[saving.content] and not is_spent

        path, hint = place.path, "Choose another name. To replace the data with the changed data, use DSAVE."
        target = self._known.find(path)
        if path.exists() and is_protected(target):
            raise SycError(f"That would replace {path.name}, which holds the data behind it.", hint=hint)
        for known in filter(is_protected, self._known.asked_for_as(path.stem, path.name) - {target}):
            for source in known.names:
                if self.folders.would_hide(path, source):
                    what = f"the sample {source.path.stem}" if source.sample else source.path.name
                    message = f"{path.name} would hide {what}: USE {source.asked} would no longer find it."
                    raise SycError(message, hint=hint)

    def require_fit_for_report(self, place: Location, form: str = "", in_use: Descent | None = None) -> None:
        path, known = place.path, self._known.find(place.path)
        if known and (known.was_read or known.content):
            raise SycError(f"The output would replace {path.name}, which this run uses.", hint="Choose another name.")
        if path.suffix.lower() in {*formats.BY_SUFFIX, *COMMAND_SUFFIXES} - {".txt", ".dat"}:
            hint = "Printed output goes to .txt, .md, .html, .docx, .tex or .json. SAVE writes results as data."
            raise SycError(f"{path.name} is a name for data or commands, not for printed output.", hint=hint)
        render.form_of(path, form)
        if in_use:
            self._refuse_loss(place, Saving("results", (in_use,)), lineage([in_use]))

    def write_report(self, place: Location, outputs: Iterable[Output], form: str = "", failed: bool = False) -> None:
        """A text file that is no report of ours may be data, which a run that `failed` never got to read."""
        self.require_fit_for_report(place, form)
        path = place.path
        form = render.form_of(path, form)
        stem = _NOT_IN_A_LATEX_PATH.sub("_", path.stem) if form == "latex" else path.stem
        gallery = Gallery(f"{stem}-figures")
        report = render.content(form, outputs, gallery)
        for name, content in gallery.files.items():
            self.write_bytes(Location(path.parent / name, name), content)
        for fault in gallery.faults:
            self.note(fault)
        may_be_data = render.is_plain_text(path) and self._is_foreign(path, is_data=False)
        if may_be_data and failed:
            self.note(f"{path.name} was left as it is, since the run failed and that file is not an earlier report.")
        elif report or not may_be_data:
            may_be_a_paper = form in ("docx", "latex", "markdown") and self._is_foreign(path, is_data=False)
            self.write_bytes(place, report, keeps_old=may_be_data or may_be_a_paper)
            if form in _LINK_THEIR_FIGURES:
                self._remove_old_figures(path, gallery)

    def _remove_old_figures(self, report: Path, gallery: Gallery) -> None:
        """Those of an answer key must not stay beside its handout. What was edited, or may be in use, stays."""
        suffixes = [suffix for form in _LINK_THEIR_FIGURES for suffix in render.FORMS[form]]
        namesakes = report.parent.glob(f"{glob.escape(report.stem)}.*")  # Backups are among them.
        if any(path.suffix.lower() in suffixes and path.name != report.name for path in namesakes):
            return
        for path in (report.parent / gallery.folder).glob("[0-9]*-*"):
            if f"{gallery.folder}/{path.name}" not in gallery.files and self._ledger.entry(path):
                path.unlink()

    def write_commands(self, place: Location, text: str) -> None:
        known = self._known.find(place.path)
        if place.path.suffix.lower() != ".syc" or (known and known.was_read):
            hint = "Name a .syc file that this run has not read."
            raise SycError(f"The commands cannot go to {place.path.name}.", hint=hint)
        self.write_bytes(place, text.encode(errors="replace"), keeps_old=self._is_foreign(place.path, is_data=False))

    def write_bytes(self, place: Location, content: bytes, keeps_old: bool = False) -> None:
        with self._replacing(place, keeps_old, is_data=False) as temporary:
            temporary.write_bytes(content)
        self.folders.mark_as_written(place)

    def _is_foreign(self, path: Path, is_data: bool) -> bool:
        """Whether there is something in the file that sycrun did not write, or wrote as another kind of thing."""
        if not path.is_file() or path.stat().st_size == 0:
            return False
        entry = self._ledger.entry(path)
        return entry is None or entry.is_data != is_data

    @contextmanager
    def _replacing(self, place: Location, keeps_old: bool, is_data: bool) -> Iterator[Path]:
        path, is_lasting, before = place.path, not self.folders.is_work(place.path), self._ledger.entry(place.path)
        written_for = place.folder_digest or (before.written_for if before else "")

        def say_kept(backup: Path) -> None:
            self.note(f"The old {path.name} is kept as {backup.name}.")

        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(path, say_kept if keeps_old and is_lasting else None) as temporary:
                yield temporary
        except SycError as error:
            error.message = f"{path.name} was not written: {error.message}"
            raise
        self._ledger.record(path, Entry(is_data, written_for), is_lasting)
