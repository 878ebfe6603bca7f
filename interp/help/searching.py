"""Finds what HELP has on some words, wherever they stand in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from interp.declarations.catalog import Catalog
from interp.declarations.save_forms import in_full
from interp.expressions.functions import FUNCTIONS
from interp.help.glossary import CONCEPTS
from interp.help.operators import OPERATORS

_SHORTEST_STEM = 4
_ENDING = "(?:(?:ic)?ations?|ions?|ings?|ate[sd]?|ies|e[sd]?|s|y)"


class Entry(NamedTuple):
    topic: str
    """What follows HELP to show it."""
    text: str

    @property
    def summary(self) -> str:
        return re.split(r"(?<=[a-z0-9)]\.)\s", " ".join(self.text.replace("`", "").split()))[0]


def _entries(catalog: Catalog) -> Iterator[Entry]:
    commands = [in_full(catalog, command) for command in catalog.commands()]
    yield from (Entry(operator.sign, operator.help) for operator in OPERATORS)
    yield from (Entry(function.name, function.help) for function in FUNCTIONS.values())
    yield from (Entry(command.name, command.description) for command in commands)
    yield from (Entry(concept.name, concept.meaning) for concept in CONCEPTS)
    for command in commands:
        yield from (Entry(f"{command.name} {option.name}", option.help) for option in command.options)


def _pattern(word: str) -> re.Pattern[str]:
    """`inverse`, `inverses` and `inversion` find each other, but `scree` is not in `screen`."""
    stem = re.sub(rf"(?<=\w{{{_SHORTEST_STEM}}}){_ENDING}$", "", word.casefold())
    return re.compile(rf"(?<![\w-]){re.escape(stem)}{_ENDING}?\b", re.IGNORECASE)


def search(catalog: Catalog, words: list[str]) -> list[Entry]:
    """Those that have all the words: first where their opening sentence does. A text that is shared comes once."""
    patterns = list(map(_pattern, words))

    def has_all(text: str) -> bool:
        return all(pattern.search(text) for pattern in patterns)

    found: dict[str, Entry] = {}
    for entry in _entries(catalog):
        if has_all(f"{entry.topic} {entry.text}"):
            found.setdefault(entry.summary, entry)
    return sorted(found.values(), key=lambda entry: not has_all(f"{entry.topic} {entry.summary}"))
