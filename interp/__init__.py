"""sycrun: an interpreter for SYSTAT's command language. docs/python.md shows how to drive it from Python."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from interp.api import Results, Session
    from interp.errors import SycError
    from interp.magic import load_ipython_extension
    from interp.model.matrix import Matrix

__all__ = ["Matrix", "Results", "Session", "SycError", "load_ipython_extension"]

_HOMES = {"Matrix": "model.matrix", "SycError": "errors", "load_ipython_extension": "magic"}


def __getattr__(name: str) -> Any:
    # Loading late lets `sycrun --help` appear before numpy has.
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
