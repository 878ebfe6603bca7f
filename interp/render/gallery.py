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
    content: bytes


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
        self.folder = folder
        self.files: dict[str, bytes] = {}
        self.faults: list[str] = []

    def with_figures(self, outputs: Iterable[Output], as_files: bool = False) -> Iterator[Output | Figure]:
        """The outputs with a figure in place of each plot, and a warning of anything that it lacks."""
        plots = 0
        for output in outputs:
            if isinstance(output, Plot):
                plots += 1
                if plots <= _MOST_IN_A_REPORT:
                    yield from self._figure(output, as_files)
            elif not is_stand_in(output):
                yield output
        if plots > _MOST_IN_A_REPORT:
            yield self.warning(f"Only the first {_MOST_IN_A_REPORT} of {plots:,} plots are drawn.")

    def _figure(self, plot: Plot, as_file: bool) -> Iterator[Figure | Note]:
        if plot not in _IN_REPORTS:
            _IN_REPORTS[plot] = picture(plot, ".png")
        content, faults = _IN_REPORTS[plot]
        yield self.hang(content, f"{plot.kind}.png", plot.heading or plot.kind, as_file)
        yield from map(self.warning, faults)

    def hang(self, content: bytes, name: str, description: str, as_file: bool = False) -> Figure:
        """Give a picture its place. The name ends in .png or .jpeg."""
        if as_file and self.folder:
            address = f"{self.folder}/{len(self.files) + 1}-{name}"
            self.files[address] = content
        else:
            address = f"data:image/{name.rpartition('.')[2]};base64,{b64encode(content).decode()}"
        return Figure(description, address, content)

    def warning(self, text: str) -> Note:
        self.faults.append(text)
        return Note(text, "warning")
