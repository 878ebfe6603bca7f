"""The names that SPSS and Stata allow. Earlier releases kept a variable's true name in its label."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from interp.model.names import Names, distinct, is_legal

_ROOM_FOR_A_NUMBER = len("_99999")
_SPSS_RESERVED = re.compile(r"all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", re.IGNORECASE)
# Stata reserves str1, str2 and so on. The library also refuses longer names that start so.
_STATA_RESERVED = re.compile(
    r"alias|byte|double|float|if|in|int|long|strL|str[0-9].*|using|with"
    r"|_(all|b|coef|cons|n|N|pi|pred|rc|se|skip|r_(b|ci|cri|crlb|crub|df|lb|p|se|ub|z|z_abs))"
)
_FIRST_RELEASE_RESERVED = re.compile(
    r"all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with|byte|double|float|if|in|int|long|using|str.*", re.IGNORECASE
)


def _spss_spelling(name: str) -> str:
    """A name starts with a letter, and is reserved in any case: `_x` is `V_x`, `By` is `VBy`."""
    return name if name[0].isalpha() and not _SPSS_RESERVED.fullmatch(name) else f"V{name}"


def _stata_spelling(name: str) -> str:
    """A name has only letters, digits and underscores, and case counts: `long` is `Vlong`, but `Long` stays."""
    name = "".join(each if each.isalpha() or each.isascii() else "_" for each in name)
    return f"V{name}" if _STATA_RESERVED.fullmatch(name) else name


class _Rules(NamedTuple):
    spelling: Callable[[str], str]
    length: Callable[[str], int]
    longest: int

    def shortened(self, name: str) -> str:
        while self.length(name) > self.longest - _ROOM_FOR_A_NUMBER:
            name = name[:-1]
        return name


_RULES = {
    ".sav": _Rules(_spss_spelling, length=lambda name: len(name.encode()), longest=64),
    ".dta": _Rules(_stata_spelling, length=len, longest=32),
}


def stored_names(names: Sequence[str], suffix: str) -> Names:
    """Our names, changed no more than the format demands: `Größe$` is `Größe`, and `FACTOR(1)` is `FACTOR_1`."""
    rules = _RULES[suffix]
    wanted = [rules.spelling(name.replace("$", "").replace("(", "_").removesuffix(")")) for name in names]
    uses = Counter(name.casefold() for name in wanted)
    return distinct(
        name if rules.length(name) <= rules.longest and uses[name.casefold()] == 1 else rules.shortened(name)
        for name in wanted
    )


def _first_release_names(names: Sequence[str]) -> Names:
    """What sycrun 0.1 stored, in both formats. This must never change, or its files would lose their true names."""
    stems = (re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[:26] for name in names)
    return distinct(
        stem if stem[:1].isalpha() and not _FIRST_RELEASE_RESERVED.fullmatch(stem) else f"V{stem}" for stem in stems
    )


def true_names(stored: Sequence[str], labels: Sequence[str], suffix: str) -> Sequence[str] | None:
    """The labels, where sycrun made the stored names from them."""
    if suffix not in _RULES or not all(map(is_legal, labels)):
        return None
    return labels if tuple(stored) in (stored_names(labels, suffix), _first_release_names(labels)) else None
