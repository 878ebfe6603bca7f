"""Puts scores that were found group by group into columns that mean the same in every group."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from interp.errors import listing
from interp.model.matrix import Floats
from interp.model.names import Names
from interp.runtime.dataset import Group
from interp.runtime.fit import CaseValues
from interp.stats.consensus import lined_up_like_the_first, of_the_others
from interp.stats.matching import FAIR, paired_congruence

_MOST_GROUPS_NAMED = 5


class LinedUp(NamedTuple):
    parts: list[tuple[Group, CaseValues]]
    remark: str
    warning: str


def lined_up(parts: Sequence[tuple[Group, CaseValues]]) -> LinedUp:
    """The first group keeps its order and signs. A group has no scores on a factor that it lacks."""
    groups, loadings = [group for group, _ in parts], [part.loadings for _, part in parts if part.loadings is not None]
    if len(loadings) < 2:
        return LinedUp(list(parts), "", "")
    names = max((part.names for _, part in parts), key=len)
    orders = lined_up_like_the_first(loadings)
    moved = [(group, _moved(part, order, names)) for (group, part), order in zip(parts, orders, strict=True)]
    sentences = [
        f"In the saved file the groups' factors are aligned, with the order and signs of {groups[0].label}.",
        *_sources(groups, orders),
        "Each group's scores have mean 0, so they cannot show differences between the groups' means.",
    ]
    stack = np.array([each @ order for each, order in zip(loadings, orders, strict=True)])
    return LinedUp(moved, " ".join(sentences), _warning(groups, paired_congruence(stack, of_the_others(stack)), names))


def _moved(part: CaseValues, order: Floats, names: Names) -> CaseValues:
    sources, places = np.nonzero(order)
    values = np.full((len(names), part.values.shape[1]), np.nan)
    values[places] = part.values[sources] * order[sources, places][:, None]
    return CaseValues(names, values)


def _sources(groups: Sequence[Group], orders: Sequence[Floats]) -> Iterator[str]:
    changed = [pair for pair in zip(groups, orders, strict=True) if (pair[1] != np.eye(*pair[1].shape)).any()]
    for group, order in changed[:_MOST_GROUPS_NAMED]:
        numbers = np.arange(1, len(order) + 1) @ order
        sources = listing((f"{number:.0f}" if number else "none" for number in numbers), most=len(numbers))
        sign = " (a minus marks one that is reversed)" if numbers.min() < 0 else ""
        yield f"For {group.label}, the columns hold its factors {sources}{sign}."
    if len(changed) > _MOST_GROUPS_NAMED:
        yield f"{len(changed)} groups in all were reordered or reversed."


def _warning(groups: Sequence[Group], congruences: Floats, names: Names) -> str:
    poor = np.argwhere(np.abs(congruences) < FAIR)
    named = listing(f"{names[j]} for {groups[i].label} ({abs(congruences[i, j]):.3f})" for i, j in poor)
    if not named:
        return ""
    return f"Some saved scores may not measure what the other groups' do. Congruence is below {FAIR} in {named}."
