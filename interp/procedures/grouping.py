"""What the procedures that compare groups share."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from interp.errors import SycError
from interp.model.data import Variable
from interp.model.labels import Display, told_apart
from interp.runtime.dataset import Dataset, Group, combined_codes
from interp.stats.arrays import Indices

_MOST_FRACTIONAL_LEVELS = 20


class Levels(NamedTuple):
    variable: str
    names: list[str]
    """In the order of the values."""
    codes: Indices
    """For each case, the place of its level."""


def levels_of(variable: Variable, display: Display, most: int, may_be_continuous: bool = False) -> Levels:
    """Of a variable that has no missing values."""
    codes = combined_codes([variable])
    count = int(codes.max(initial=-1)) + 1
    examples = np.empty(count, np.intp)
    examples[codes] = np.arange(len(codes))
    distinct = variable.take_rows(examples)
    has_fractions = variable.type == "numbers" and bool((distinct.values % 1).any())
    if count > most or (has_fractions and count > _MOST_FRACTIONAL_LEVELS and not may_be_continuous):
        reason = f"more than the {most:,} that a category may have here" if count > most else "so it looks continuous"
        hint = "If it is a measurement, use it as one. RECODE can gather its values into a few classes."
        raise SycError(f"{variable.name} has {count:,} different values, {reason}.", hint=hint)
    return Levels(variable.name, told_apart(distinct, display), codes)


def used_sentence(data: Dataset, group: Group, used: float) -> str:
    given = group.size if group.frequency is None else group.frequency.sum()
    return " ".join([f"Cases: {used:,.0f} used, {given - used:,.0f} dropped for missing values.", *data.settings()])
