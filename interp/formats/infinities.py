"""Infinity is no value in sycrun. In every format it is read as missing, with a note."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from interp.errors import counted, listing
from interp.formats.tables import Reading
from interp.model.matrix import Column, is_text


def make_infinities_missing(names: Sequence[str], columns: Sequence[Column], reading: Reading) -> None:
    """The columns are changed in place."""
    count, affected = 0, []
    for name, column in zip(names, columns, strict=True):
        if not is_text(column) and (infinite := np.isinf(column)).any():
            column[infinite] = np.nan
            count += int(infinite.sum())
            affected.append(name)
    if count:
        reading.note(f"Infinity was read as missing: {counted(count, 'value')} of {listing(affected)}.")
