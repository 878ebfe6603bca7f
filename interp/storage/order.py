"""Whether two files hold the same cases in different orders, which would make pairing them by place wrong."""

from __future__ import annotations

import os
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class CaseOrder(NamedTuple):
    as_opened: Mapping[str, int]
    """For each set of cases that the data descend from, a mark of the order that they had when they were opened."""
    rows: NDArray[np.intp] | None = None
    """Where each case stood then, once SORT or DELETE has moved any."""

    @staticmethod
    def of_new_cases() -> CaseOrder:
        return CaseOrder({os.urandom(16).hex(): 0})

    def after_taking(self, rows: NDArray[np.intp]) -> CaseOrder:
        return self._replace(rows=rows if self.rows is None else self.rows[rows])

    @property
    def marks(self) -> Mapping[str, int]:
        """The marks of the order as it is now."""
        if self.rows is None or np.array_equal(self.rows, np.arange(len(self.rows))):
            return self.as_opened
        moves = np.ascontiguousarray(self.rows, np.int64).data
        return {cases: zlib.crc32(moves, mark) for cases, mark in self.as_opened.items()}

    def conflicts_with(self, other: CaseOrder) -> bool:
        ours, theirs = self.marks, other.marks
        return any(ours[cases] != theirs[cases] for cases in ours.keys() & theirs.keys())
