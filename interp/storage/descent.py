"""Which files some data come from, and which have been made from them, as far as this run has seen."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from interp.storage.locating import Location

Relation = Literal["source", "ancestor", "copy", "extract"]
"""What a file is to some data: opened for them, further back in their descent, or saved from all or some of them."""

Content = Literal["data", "step", "extract", "results"]
"""What a save writes: the data by DSAVE, by RUN or by EXTRACT, or something computed."""


@dataclass(frozen=True, eq=False)
class Descent:
    """One arrival of data in the session: from files, typed, or from Python."""

    opened: tuple[Location, ...] = ()
    earlier: frozenset[Descent] = frozenset()
    """The data from which this run made those files, and so on back."""
    are_results: bool = False
    """Whether an analysis lies along that way, so that these data are no longer the cases that it began with."""


def lineage(descents: Iterable[Descent]) -> frozenset[Descent]:
    return frozenset(each for descent in descents for each in (descent, *descent.earlier))


@dataclass(eq=False)
class KnownFile:
    """A file that this run has read, tried to read, or written."""

    path: Path
    names: set[Location] = field(default_factory=set)
    """The names by which the run has asked for it."""
    was_read: bool = False
    opened_by: set[Descent] = field(default_factory=set)
    has_more: bool = False
    """Whether it may hold more than reading it kept."""
    content: Content | None = None
    """What this run last saved in it."""
    made_from: frozenset[Descent] = frozenset()
    copy_of: Descent | None = None
    stands_for: Location | None = None
    """The path of another machine that was shortened to reach it."""
    passed_over_for: Location | None = None
    """Where a save went instead, since this file was already here."""

    def relation_to(self, near: Iterable[Descent], whole_lineage: frozenset[Descent]) -> Relation | None:
        if not self.opened_by.isdisjoint(near):
            return "source"
        if self.content == "results":
            return None  # The run can make those again.
        if not self.opened_by.isdisjoint(whole_lineage):
            return "ancestor"
        if self.copy_of in whole_lineage:
            return "extract" if self.content == "extract" else "copy"
        return None


class KnownFiles:
    """Files by what they are, however their paths are spelled or linked."""

    def __init__(self) -> None:
        self._by_path: dict[Path, KnownFile] = {}
        self._by_number: dict[tuple[int, int], KnownFile] = {}
        self._by_name: dict[str, set[KnownFile]] = {}

    def find(self, path: Path) -> KnownFile | None:
        # Saving gives a file a new number and frees the old one, so the number alone is not enough.
        known = self._by_path.get(path.resolve())
        if known is None and path.exists():
            known = self._by_number.get(_number(path))
            if known and not (known.path.exists() and known.path.samefile(path)):
                return None
        return known

    def add(self, location: Location) -> KnownFile:
        path = location.path.resolve()
        known = self._by_path[path] = self.find(path) or KnownFile(path)
        if path.exists():
            self._by_number[_number(path)] = known
        known.names.add(location)
        self._by_name.setdefault(location.asked_name, set()).add(known)
        return known

    def asked_for_as(self, *names: str) -> set[KnownFile]:
        return {known for name in names for known in self._by_name.get(name.casefold(), ())}


def _number(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
