"""What an analysis gives the driver: a fit, from which tables, plots and things to save are derived."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from interp.declarations.options import Option, Options
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.model.results import Plot, Result
from interp.storage.locating import Location

Detail = Literal["NONE", "SHORT", "MEDIUM", "LONG"]

WITH_DATA = Option("DATA", "With a row for each case: the file's variables too.")
"""An analysis that saves `CaseValues` lists this among its SAVE forms, and the driver does the rest."""


class Section(NamedTuple):
    """Results that are shown from one length of PRINT up to another. From a generator, they are made only if shown."""

    results: Iterable[Result]
    least: Detail = "SHORT"
    most: Detail = "LONG"


class CaseValues(NamedTuple):
    """New variables for the cases of the fit's group."""

    names: Names
    values: Floats
    """A row for each variable, and a column for each case."""
    loadings: Floats | None = None
    """For scores on factors, whose order and signs are arbitrary: a column for each, by which BY groups are aligned."""
    remark: str = ""


class Fit(ABC):
    def warnings(self) -> Iterable[str]:
        """What is doubtful in it. This raises an error if it cannot be trusted at all."""
        return ()

    @abstractmethod
    def sections(self) -> Iterable[Section]: ...

    def plots(self) -> Iterable[Plot]:
        return ()

    def explanation(self) -> Iterable[str]:
        """Paragraphs that read it to a newcomer, for EXPLAIN."""
        return ()

    @abstractmethod
    def saved(self, options: Options) -> Matrix | CaseValues:
        """What a waiting SAVE with these options gets."""

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        """What `NAME=` keeps: one matrix, or a family with a label for each."""
        return ()

    def behind(self, place: int) -> Fit:
        """The fit that one of the kept matrices is of."""
        return self

    def files_read(self) -> Sequence[Location]:
        """Those that it opened itself, which its results may not replace."""
        return ()
