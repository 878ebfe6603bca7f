"""The words after a command's slash, and how a word may be cut short."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from interp.errors import SycError, listing

SHORTEST_PREFIX = 3


class Bounds(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False

    def admits(self, value: float) -> bool:
        return self.low <= value <= self.high and (not self.whole or value == int(value))

    def __str__(self) -> str:
        noun = "a whole number" if self.whole else "a number"
        low, high = (f"{bound:,.12g}" for bound in (self.low, self.high))
        if self.high < math.inf:
            return f"{noun} from {low} to {high}"
        return f"{noun}, {low} or more" if self.low > -math.inf else noun


def whole(low: float, high: float = math.inf) -> Bounds:
    return Bounds(low, high, whole=True)


class Option(NamedTuple):
    """A word after the `/`. It is a flag unless it takes a `number`, one of some `choices`, or `text`."""

    name: str
    help: str
    number: Bounds | None = None
    choices: tuple[str, ...] = ()
    """Each is a word and its other spellings: `MLA|ML`."""
    text: Literal["name", "matrix", "text", ""] = ""
    default: Any = None
    bare: Any = None
    """The value where it is named without one. With none, it must have a value."""
    one_of: str = ""
    """Options that have the same word here contradict each other."""
    in_full: str = ""
    """The whole word, where the name is short for one."""
    example: str = ""
    """Where its name and first choice will not do: what follows the slash, or a whole example of several lines."""

    @property
    def takes_value(self) -> bool:
        return bool(self.number or self.choices or self.text)

    @property
    def words(self) -> list[str]:
        return [choice.split("|")[0] for choice in self.choices]

    @property
    def usage(self) -> str:
        value = "|".join(["n"] * bool(self.number) + self.words + [self.text] * bool(self.text))
        if not value:
            return self.name
        return f"{self.name}={value}" if self.bare is None else f"{self.name}[={value}]"


def expand_abbreviation(word: str, meanings: Mapping[str, str]) -> str | None:
    """What a word means, where it is one of the spellings or an unambiguous start of one."""
    word = word.upper()
    if word in meanings or len(word) < SHORTEST_PREFIX:
        return meanings.get(word)
    candidates = sorted({meaning for spelling, meaning in meanings.items() if spelling.startswith(word)})
    if len(candidates) > 1:
        raise SycError(f"{word} could be {listing(candidates, 'or')}.", hint="Type more of the name.")
    return candidates[0] if candidates else None


def spellings(choices: Iterable[str]) -> dict[str, str]:
    return {spelling: choice.split("|")[0] for choice in choices for spelling in choice.split("|")}
