"""What an expression needs from whoever evaluates it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from interp.errors import Span
from interp.expressions.workspace import Workspace


class Environment(Protocol):
    @property
    def workspace(self) -> Workspace: ...

    @property
    def counters(self) -> Mapping[str, float]:
        """The variables of the FOR loops that are running."""

    def has_variable(self, name: str) -> bool:
        """Whether the data in use have it, which only a hint needs to know."""

    def random(self) -> np.random.Generator: ...

    def warn(self, text: str, span: Span | None = None) -> None: ...
