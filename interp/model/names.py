"""Names of variables, rows and columns: what is legal, and how one is looked up."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property

from rpds import HashTrieMap, HashTrieSet

from interp.errors import SycError, did_you_mean, listing

# The two ranges are vowel signs and accents, which \w leaves out. grammar/commands.lark has the same rule.
NAME_CHARACTER = r"\w\u0300-\u036f\u0900-\u0e7f"
NAME = rf"[^\W\d][{NAME_CHARACTER}]*"
_LEGAL = re.compile(rf"{NAME}\$?(\([0-9]+\))?")
_ILLEGAL_RUN = re.compile(rf"[^{NAME_CHARACTER}]+")


class NameIndex(Sequence[str]):
    """Names in order, found without regard to case."""

    @abstractmethod
    def _places_of(self, key: str) -> Sequence[int]: ...

    @abstractmethod
    def has_stem(self, stem: str) -> bool:
        """Whether there are names such as `stem(1)`."""

    def find(self, name: str) -> int | None:
        """The place of a name. The `$` of a string variable may be left off."""
        key = name.casefold()
        places = self._places_of(key) or self._places_of(with_dollar(key))
        if len(places) > 1:
            raise SycError(
                f"The name {name} stands at more than one place: {listing(place + 1 for place in places)}.",
                hint="Use a number instead, or rename one of them.",
            )
        return places[0] if places else None

    def require(self, name: str, noun: str) -> int:
        place = self.find(name)
        if place is None:
            known = f"There are {listing(filter(None, self))}." if any(self) else ""
            raise SycError(f"There is no {noun} named {name}.", hint=did_you_mean(name, self) or known)
        return place

    def pick(self, places: Iterable[int]) -> Names:
        return Names(self[place] for place in places)


class Names(tuple[str, ...], NameIndex):
    """The names of rows or columns. An empty one marks an unnamed place."""

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(name.casefold() for name in self)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, key in enumerate(self.keys):
            places.setdefault(key, []).append(place)
        return places

    def _places_of(self, key: str) -> Sequence[int]:
        return self._places.get(key, ())

    @cached_property
    def _stems(self) -> set[str]:
        return {_stem(name) for name in self if "(" in name}

    def has_stem(self, stem: str) -> bool:
        return _stem(stem) in self._stems

    def repeated(self) -> list[str]:
        return [self[places[0]] for key, places in self._places.items() if key and len(places) > 1]

    def reorders(self, other: Names) -> bool:
        """Whether these are the other's names in another order."""
        return self is not other and self.keys != other.keys and all(self) and sorted(self.keys) == sorted(other.keys)


class GrowingNames(NameIndex):
    """The names of variables. Adding one makes a copy that shares the rest, and so costs the same for any number."""

    def __init__(self, first: Iterable[str] = ()) -> None:
        self._first = Names(first)
        self._added: HashTrieMap[int, str] = HashTrieMap()
        self._added_places: HashTrieMap[str, int] = HashTrieMap()
        self._added_stems: HashTrieSet[str] = HashTrieSet()

    def plus(self, name: str) -> GrowingNames:
        grown = copy(self)
        grown._added = self._added.insert(len(self), name)
        grown._added_places = self._added_places.insert(name.casefold(), len(self))
        if "(" in name:
            grown._added_stems = self._added_stems.insert(_stem(name))
        return grown

    def __len__(self) -> int:
        return len(self._first) + len(self._added)

    def __getitem__(self, place: int) -> str:  # type: ignore[override]
        return self._added[place] if place in self._added else self._first[place]

    def _places_of(self, key: str) -> Sequence[int]:
        return [self._added_places[key]] if key in self._added_places else self._first._places_of(key)

    def has_stem(self, stem: str) -> bool:
        return self._first.has_stem(stem) or _stem(stem) in self._added_stems


def _stem(name: str) -> str:
    return name.casefold().partition("(")[0].rstrip("$")


def numbered(stem: str, count: int) -> Names:
    return Names(f"{stem}({number})" for number in range(1, count + 1))


def with_dollar(name: str) -> str:
    """The name as a string variable has it: `A$`, `A$(1)`."""
    stem, bracket, subscript = name.partition("(")
    return name if "$" in name else f"{stem}${bracket}{subscript}"


def is_legal(name: str) -> bool:
    return _LEGAL.fullmatch(name) is not None


def legalised(heading: str) -> str:
    """The nearest legal name: `Item 1 (rev.)` becomes `Item_1_rev`. Empty where nothing is left."""
    heading = heading.strip()
    if is_legal(heading):
        return heading
    stem = _ILLEGAL_RUN.sub("_", heading).strip("_")
    if stem and not is_legal(stem):
        stem = f"V{stem}"
    return stem + "$" if stem and heading.endswith("$") else stem


def distinct(names: Iterable[str]) -> Names:
    """The names, with `_2`, `_3` and so on added to repeats."""
    wanted = list(names)
    taken = {name.casefold() for name in wanted}
    last_number: dict[str, int] = {}
    for place, name in enumerate(wanted):
        key = name.casefold()
        if key not in last_number:
            last_number[key] = 1
            continue
        stem = re.split(r"[$(]", name)[0]
        while wanted[place].casefold() in taken:
            last_number[key] += 1
            wanted[place] = f"{stem}_{last_number[key]}{name[len(stem) :]}"
        taken.add(wanted[place].casefold())
    return Names(wanted)
