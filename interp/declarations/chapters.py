"""Collects the declarations in Python modules, a chapter for each."""

from __future__ import annotations

from types import ModuleType
from typing import TypeVar

Declared = TypeVar("Declared")


def chapters_of(kind: type[Declared], *modules: ModuleType) -> dict[str, list[Declared]]:
    """A declaration stands in its module alone or in a list. The first line of the docstring heads the chapter."""
    chapters = {}
    for module in modules:
        title = (module.__doc__ or "").partition("\n")[0].rstrip(".")
        values = [value if isinstance(value, list) else [value] for value in vars(module).values()]
        chapters[title] = [entry for entries in values for entry in entries if isinstance(entry, kind)]
    return chapters
