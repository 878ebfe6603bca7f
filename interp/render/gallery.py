"""Pictures of plots, for a file of their own or for a report."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from interp.errors import SycError, listing
from interp.model.plots import Picture, Size
from interp.model.results import Note, Output, Plot, is_stand_in
from interp.render import PICTURE_SUFFIXES

_MOST_IN_A_REPORT = 60


class Figure(NamedTuple):
    """A picture's place in a report."""

    description: str
    address: str


_IN_REPORTS: WeakKeyDictionary[Plot, Picture] = WeakKeyDictionary()
"""At the prompt, OUTPUT writes its whole report again after each command."""


def picture(plot: Plot, suffix: str, size: Size = Size()) -> Picture:  # noqa: B008
    if suffix.lower() not in PICTURE_SUFFIXES:
        raise SycError(f"A plot cannot be saved as {suffix}.", hint=f"It can be {listing(PICTURE_SUFFIXES, 'or')}.")
    from interp.render.pictures import draw

    return draw(plot, suffix.lower()[1:], size)


class Gallery:
    """The pictures of one report. They are files in a folder beside it or, if it has none, within its text."""

    def __init__(self, folder: str = "") -> None:
        self._folder = folder
        self.files: dict[str, bytes] = {}
        self.faults: list[str] = []

    def with_figures(self, outputs: Iterable[Output], as_files: bool = False) -> Iterator[Output | Figure]:
        """The outputs with a figure in place of each plot, and a warning of anything that it lacks."""
        plots = 0
        for output in outputs:
            if isinstance(output, Plot):
                plots += 1
                if plots <= _MOST_IN_A_REPORT:
                    yield from self._figure(output, as_files and bool(self._folder))
            elif not is_stand_in(output):
                yield output
        if plots > _MOST_IN_A_REPORT:
            yield self._warning(f"Only the first {_MOST_IN_A_REPORT} of {plots:,} plots are drawn.")

    def _figure(self, plot: Plot, as_file: bool) -> Iterator[Figure | Note]:
        if plot not in _IN_REPORTS:
            _IN_REPORTS[plot] = picture(plot, ".png")
        content, faults = _IN_REPORTS[plot]
        if as_file:
            address = f"{self._folder}/{len(self.files) + 1}-{plot.kind}.png"
            self.files[address] = content
        else:
            address = f"data:image/png;base64,{b64encode(content).decode()}"
        yield Figure(plot.heading or plot.kind, address)
        yield from map(self._warning, faults)

    def _warning(self, text: str) -> Note:
        self.faults.append(text)
        return Note(text, "warning")
