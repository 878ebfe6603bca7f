"""The cases of a graph, split into series, and a count of those that are left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from interp.errors import SycError, counted, listing
from interp.model.matrix import Floats
from interp.model.plots import Axis
from interp.procedures.graphs.scales import Scale
from interp.runtime.dataset import Group, members_by_code
from interp.stats.arrays import Flags, Indices
from interp.stats.descriptive import Description
from interp.stats.moments import Cases

_MOST_NAMED = 3

Crossing = tuple[Scale, ...]
"""The variables of one graph: x, then y, then z."""


class Series(NamedTuple):
    """The cases that are drawn alike: those of one crossing, or of one group of it."""

    scales: Crossing
    cases: Cases
    rows: Indices
    """Where they stand in the data."""
    name: str
    """Its entry in the legend. Empty unless it shares its panel."""
    number: int
    """Picks its colour and symbol."""
    title: str = ""
    """That of a panel of its own."""

    def evened(self) -> Cases:
        pairs = zip(self.scales, self.cases.variables, strict=True)
        return self.cases._replace(variables=[scale.evened(values) for scale, values in pairs])

    def described(self, place: int) -> Description:
        return Description(self.scales[place].evened(self.cases.variables[place]), *self.cases[1:])


def named_for_legend(each: list[Series]) -> list[Series]:
    """The series of overlaid crossings, each named for the variables in which it differs from the others."""
    differing = [
        place for place in range(len(each[0].scales)) if len({series.scales[place].name for series in each}) > 1
    ]
    return [
        series._replace(
            name=" against ".join(series.scales[place].axis.label for place in differing[::-1]), number=number
        )
        for number, series in enumerate(each)
    ]


def shared_axis(together: Sequence[Series], place: int) -> Axis:
    axes = list({series.scales[place].name: series.scales[place].axis for series in together}.values())
    if len({(axis.scale, tuple(axis.categories)) for axis in axes}) > 1:
        raise SycError(
            "These variables cannot share an axis, since they are of different kinds.", hint="Leave out OVERLAY."
        )
    return axes[0] if len(axes) == 1 else axes[0]._replace(label="", named=())


def pooled(by_crossing: list[list[Series]]) -> list[list[Series]]:
    """Variables that stand side by side along x, as one crossing whose cases are those of them all."""
    by_group: dict[tuple[int, str], list[Series]] = {}
    for series in (series for together in by_crossing for series in together):
        by_group.setdefault((series.number, series.title), []).append(series)
    return [[_joined(parts) for parts in by_group.values()]] if by_group else []


def _joined(parts: list[Series]) -> Series:
    first = parts[0]
    x, y = (np.concatenate([part.cases.variables[place] for part in parts]) for place in (0, 1))
    frequency, weight = (
        None if masses[0] is None else np.concatenate(masses)
        for masses in zip(*(part.cases[1:] for part in parts), strict=True)
    )
    scales = first.scales[0], first.scales[1]._replace(axis=shared_axis(parts, 1))
    return first._replace(
        scales=scales, cases=Cases([x, y], frequency, weight), rows=np.concatenate([part.rows for part in parts])
    )


def names_in(every: Sequence[Crossing], place: int) -> str:
    """For a title: `a and b`, or `9 variables`."""
    names = dict.fromkeys(scales[place].name for scales in every)
    return listing(names) if len(names) <= _MOST_NAMED else counted(len(names), "variable")


class Tally:
    """Counts the cases of a group that each crossing loses, by cause."""

    _CAUSES = ("with a missing value", "with zero or less on a logarithmic axis")

    def __init__(self, group: Group) -> None:
        self._group = group
        self._lost: dict[str, dict[str, float]] = {cause: {} for cause in self._CAUSES}

    def usable(self, scales: Crossing, cases: Cases, codes: Floats | None) -> Flags:
        present = cases.complete() if codes is None else cases.complete() & ~np.isnan(codes)
        usable = present
        for scale, values in zip(scales, cases.variables, strict=True):
            if scale.axis.scale == "log":
                usable = usable & (values > 0)
        name = "*".join(scale.name for scale in scales[::-1] if scale.name)
        for cause, lost in zip(self._CAUSES, (~present, present & ~usable), strict=True):
            if lost.any():
                self._lost[cause][name] = count_of(cases, lost)
        return usable

    def remarks(self, crossings: int) -> Iterator[str]:
        for cause, counts in self._lost.items():
            if counts and crossings == 1:
                yield self._group.about(f"Left out {counted(sum(counts.values()), 'case')} {cause}.")
            elif counts:
                each = listing((f"{count:,.0f} of {name}" for name, count in counts.items()), most=6)
                yield self._group.about(f"Left out cases {cause}: {each}.")


def count_of(cases: Cases, chosen: Flags) -> float:
    return float(chosen.sum() if cases.frequency is None else cases.frequency[chosen].sum())


def within(limits: tuple[float | None, float | None], values: Floats) -> Flags:
    low, high = limits
    return (values >= (-np.inf if low is None else low)) & (values <= (np.inf if high is None else high))


def by_position(positions: Floats) -> Iterator[tuple[int, Indices]]:
    """Each category that has cases, with their places."""
    for position, members in enumerate(members_by_code(np.arange(len(positions)), positions.astype(np.intp))):
        if len(members):
            yield position, members
