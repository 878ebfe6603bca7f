"""What commands show. Renderers decide how it looks."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.errors import Span
from interp.model.matrix import Column, Matrix
from interp.model.plots import Plot as Plot


class Style(NamedTuple):
    """The FORMAT in force."""

    decimals: int = 3
    width: int = 0


class ColumnGroup(NamedTuple):
    """A heading over some neighbouring columns."""

    heading: str
    places: range
    """Of its columns, from 0."""


class Table(NamedTuple):
    title: str
    matrix: Matrix
    decimals: Mapping[str, int] = MappingProxyType({})
    """Columns that have their own number of decimals, such as counts."""
    triangle: bool = False
    """Print the lower triangle only."""
    blank_below: Mapping[str, float] = MappingProxyType({})
    """Columns in which nothing is printed for cells smaller than some size."""
    blank_missing: Collection[str] = ()
    """Columns in which nothing is printed for missing cells, such as the F of an analysis of variance."""
    numbered: bool = True
    """Number the rows where they have no names."""
    corner: str = ""
    """The heading over the rows' names."""
    footnote: str = ""
    may_shorten: bool = False
    """At the prompt, show only the corners of a large one."""
    style: Style = Style()
    groups: Sequence[ColumnGroup] = ()
    """They do not overlap, and need not cover every column."""
    emphasis: NDArray[np.bool_] | None = None
    """True for each cell that is to stand out, in the shape of the matrix. The footnote should say why they do."""
    rows_are_variables: bool = False
    """Its rows are named for variables of the data in use, so the driver fills in `row_wording`."""
    row_wording: Mapping[str, str] = MappingProxyType({})
    """What is printed for some of the rows' names."""
    cell_labels: Mapping[str, Column] = MappingProxyType({})
    """For some columns, what is printed for each cell, or "" where that is the cell itself."""


class Heading(NamedTuple):
    text: str


class Text(NamedTuple):
    """Sentences among the results. `figures` are the numbers in them, at full precision."""

    text: str
    figures: Mapping[str, float | str] = MappingProxyType({})
    verbatim: bool = False
    """Keep the lines as they are, as in a HELP page."""
    stands_for_plots: bool = False
    """It only says which pictures there are, so a report that has them leaves it out."""


class Prose(NamedTuple):
    """The Markdown that stands between the commands of a document."""

    text: str
    folder: Path = Path()
    """Where its pictures are looked for."""
    links: Mapping[str, Mapping[str, str]] = MappingProxyType({})
    """The links that are defined by name anywhere in the document."""


class Echo(NamedTuple):
    """A command about to run. Reports always show it; plain text shows it where it is `wanted`."""

    text: str
    wanted: bool


class Note(NamedTuple):
    """A remark about the run, which is no part of its results."""

    text: str
    level: Literal["note", "warning", "error"] = "note"
    span: Span | None = None

    def __str__(self) -> str:
        if self.level == "error":
            return self.text
        place = f"{self.span.place}: " if self.span and self.level == "warning" else ""
        return f"{place}{self.level}: {self.text}"


Result = Table | Heading | Text | Plot
Output = Result | Echo | Note | Prose


def is_stand_in(output: Output) -> bool:
    return isinstance(output, Text) and output.stands_for_plots
