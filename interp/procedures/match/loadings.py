"""One solution, as MATCH compares it."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.errors import Span
from interp.model.matrix import Floats, LoadingKind
from interp.model.names import Names, legalised
from interp.procedures.factor.factoring import Factoring
from interp.storage.locating import Location

_DEFAULT_NAME = re.compile(r"(?:V|COL\()?(\d+)\)?")


class Loadings(NamedTuple):
    name: str
    loadings: Floats
    """A row for each variable."""
    variables: Names | None
    factors: Names
    kind: LoadingKind | None
    span: Span
    label: str = ""
    reading: str = ""
    """Which way it was taken to lie, and why."""
    factoring: Factoring | None = None
    rows: NDArray[np.intp] | slice = slice(None)
    """Where the rows are in the analysis."""
    location: Location | None = None
    keying: Floats | float = 1.0
    """A column with -1 for each variable that REKEY has reflected."""

    @property
    def is_oblique(self) -> bool:
        return self.kind in ("pattern", "structure")

    @property
    def title(self) -> str:
        """Its name in a sentence: that of its group, if it has one."""
        return f"the group {self.label.replace('$ = ', ' = ')}" if " = " in self.label else self.name

    @property
    def keys(self) -> Names:
        """The variables' names as they are compared: `Item 1` in a row is the heading `Item_1`."""
        return Names(
            (name if name.isdecimal() else legalised(name) or name).casefold() for name in self.variables or ()
        )


def meaningful(names: Names | None) -> Names | None:
    """The names, unless they only count the places, as R's and pandas' defaults do."""
    if not names or not all(names):
        return None
    matches = [_DEFAULT_NAME.fullmatch(name) for name in names]
    numbers = [int(found[1]) for found in matches if found]
    from_zero, from_one = list(range(len(names))), list(range(1, len(names) + 1))
    return None if numbers in (from_zero, from_one) else names
