"""What an expression can call."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from interp.model.matrix import Matrix


class Function(NamedTuple):
    name: str
    parameters: str
    """As HELP shows them: `x[,mean,sd]`, or `a,b,...` for any number."""
    help: str
    example: str
    """An expression that works in MAT."""
    apply: Callable[..., Matrix | tuple[Matrix, ...]]
    """Takes an `Application`, then an `Operand` for each argument."""
    results: int = 0
    """A procedure for CALL assigns its first so many arguments."""

    @property
    def usage(self) -> str:
        return f"{self.name}({self.parameters})" if self.parameters else self.name

    def admits(self, count: int) -> bool:
        if "..." in self.parameters:
            return count >= 1
        required, _, optional = self.parameters.partition("[")
        least = len([name for name in required.split(",") if name])
        return least <= count <= least + len([name for name in optional.split(",") if name])


def function(signature: str, example: str, results: int = 0) -> Callable[[Callable[..., Any]], Function]:
    """Declare a function as `NAME(parameters)`. The docstring is its help."""

    def declare(apply: Callable[..., Any]) -> Function:
        name, _, parameters = signature.removesuffix(")").partition("(")
        return Function(name, parameters, inspect.getdoc(apply) or "", example, apply, results)

    return declare
