"""The words after a command's slash, and how a word may be cut short."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from interp.errors import Span, SycError, blame, did_you_mean, listing
from interp.model.matrix import spelled
from interp.syntax import tree
from interp.syntax.tree import Node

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
    takes_range: bool = False
    """Its number may be several whole ones, as in `1..6`."""
    choices: tuple[str, ...] = ()
    """Each is a word and its other spellings: `MLA|ML`."""
    text: Literal["name", "matrix", "variable", "variables", "values", "styles", "text", ""] = ""
    """The name for a new matrix, an existing matrix or variable, a list of variables, values or styles, or text."""
    default: Any = None
    bare: Any = None
    """The value where it is named without one. With none, it must have a value."""
    one_of: str = ""
    """Options that have the same word here contradict each other."""
    in_full: str = ""
    """The whole word, where the name is short for one."""
    letter: str = ""
    """One letter that stands for it in old files."""
    is_quoted_text: bool = False
    """Text in quotes that follows no option's name is the value of this one."""
    is_any_other_word: bool = False
    """A word that is no option's name is the value of this one."""
    example: str = ""
    """Where its name and first choice will not do: what follows the slash, or a whole example of several lines."""

    @property
    def names(self) -> str:
        return "|".join(filter(None, [self.name, self.in_full, self.letter]))

    @property
    def in_an_example(self) -> str:
        return self.example or (f"{self.name}={self.words[0]}" if self.choices else self.name)

    @property
    def takes_value(self) -> bool:
        return bool(self.number or self.choices or self.text)

    @property
    def words(self) -> list[str]:
        return [choice.split("|")[0] for choice in self.choices]

    @property
    def usage(self) -> str:
        value = "|".join(
            filter(None, ["n" if self.number else "", "n..m" if self.takes_range else "", *self.words, self.text])
        )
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


def choose(node: Node, choices: tuple[str, ...], owner: str) -> str:
    meanings = spellings(choices)
    typed = node.text if isinstance(node, tree.String) else node.span.text
    with blame(node.span):
        if chosen := expand_abbreviation(typed, meanings):
            return chosen
        takes = f"{owner} takes {listing(dict.fromkeys(meanings.values()), 'or', most=20)}."
        raise SycError(f"{typed} is not a value of {owner}.", hint=f"{did_you_mean(typed, meanings)} {takes}".strip())


class Given(NamedTuple):
    option: Option
    value: Any
    span: Span


class Options:
    """The options of one command. Indexing gives the value, or the declared default."""

    def __init__(self, declared: Sequence[Option], given: dict[str, Given]) -> None:
        self.declared = declared
        self.given = given

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def __getitem__(self, name: str) -> Any:
        if name in self.given:
            return self.given[name].value
        return next(option.default for option in self.declared if option.name == name)

    def get(self, name: str) -> Any:
        """The value if it was given. This serves code that several commands share, not all of which have the option."""
        return self.given[name].value if name in self.given else None

    def span(self, name: str) -> Span:
        return self.given[name].span

    def chosen(self, one_of: str, default: str = "") -> str:
        """The name of the option that was given from those that contradict each other."""
        return next((name for name, given in self.given.items() if given.option.one_of == one_of), default)

    def allow_only_if(self, name: str, allowed: bool, needs: str) -> None:
        if name in self.given and not allowed:
            raise SycError(f"{name} has no meaning without {needs}.", self.span(name))

    def matrices_made(self) -> list[str]:
        """The names that options such as `NAME=` give."""
        return [entry.value for entry in self.given.values() if entry.option.text == "name" and entry.value]

    def expressions(self) -> dict[str, Node]:
        """The values that are known only when the command runs."""
        return {
            name: entry.value
            for name, entry in self.given.items()
            if isinstance(entry.value, tree.Name | tree.Parenthesised)
        }

    def evaluated(self, number_of: Callable[[Node], float], is_value: Callable[[str], bool]) -> Options:
        """The options with numbers in place of loop variables and expressions."""
        given = dict(self.given)
        for option, value, span in given.values():
            typed = re.split(r"[\s=]", span.text)[-1]
            if option.number and isinstance(value, str) and is_value(typed):
                hint = f"Write ({typed}) for the number, or '{value}' for the other."
                raise SycError(f"{typed} could be {value}, or the number of that name.", span, hint=hint)
        for name, node in self.expressions().items():
            given[name] = given[name]._replace(value=in_bounds(given[name].option, number_of(node), node.span))
        return Options(self.declared, given)


def in_bounds(option: Option, value: float, span: Span) -> float:
    if option.number is None or not option.number.admits(value):
        raise SycError(f"{option.name} must be {option.number}, not {spelled(value)}.", span)
    return int(value) if option.number.whole else value
