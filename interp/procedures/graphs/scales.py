"""Variables as they are laid along an axis."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError
from interp.model.data import Variable
from interp.model.dates import Dating
from interp.model.labels import shown_name, told_apart
from interp.model.matrix import Floats, missing
from interp.model.plots import Axis
from interp.procedures.graphs.options import LARGEST
from interp.procedures.grouping import levels_of
from interp.runtime.state import Runtime
from interp.stats.arrays import Flags

_MOST_CATEGORIES = 100
_MOST_NAMED = 9
_DAY = 86_400
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:.]+)?$")


class Scale(NamedTuple):
    name: str
    axis: Axis
    values: Floats
    """For every case of the data: its number, or the position of its category."""

    def evened(self, numbers: Floats) -> Floats:
        """In the units in which curves and means are worked out: those that the picture spaces evenly."""
        return np.log10(numbers) if self.axis.scale == "log" else numbers

    def restored(self, evened: Floats) -> Floats:
        return 10 ** np.clip(evened, -200, 200) if self.axis.scale == "log" else evened


def plain_axis(label: str, options: Options, letter: str) -> Axis:
    limits = options.get(f"{letter}MIN"), options.get(f"{letter}MAX")
    return Axis(label, limits, scale="log" if f"{letter}LOG" in options else "linear")


def numbers_along(runtime: Runtime, variable: Variable, options: Options, letter: str) -> Scale:
    axis = plain_axis(shown_name(variable, runtime.state.name_display), options, letter)
    if (days := _days(variable)) is not None:
        _refuse_scaling(options, letter, f"{variable.name} holds dates")
        return Scale(variable.name, axis._replace(scale="dates"), days)
    values = variable.numbers()
    if np.nanmax(np.abs(values), initial=0) > LARGEST:
        raise SycError(f"{variable.name} has values beyond {LARGEST:g}, too large to draw.", hint="Divide it first.")
    return Scale(variable.name, axis._replace(named=_value_labels(runtime, variable, axis)), values)


def _days(variable: Variable) -> Floats | None:
    """Of dates, and of text such as 2020-02-29."""
    dating = variable.dating
    if dating is None and variable.type == "text" and _ISO_DATE.match(next(filter(None, variable.values), "")):
        dating = Dating("date", "iso")
    with suppress(ValueError):
        if dating and dating.kind in ("date", "datetime"):
            return dating.seconds(variable.values) / _DAY
    return None


def _value_labels(runtime: Runtime, variable: Variable, axis: Axis) -> list[tuple[float, str]]:
    """Where a few of them cover every value, as with the answers to an item."""
    labelled = sorted(
        value for value in variable.value_labels if not (isinstance(value, str) or variable.is_code(value))
    )
    is_plain = axis.scale == "linear" and axis.limits == (None, None) and runtime.state.value_display != "DATA"
    if not (is_plain and 0 < len(labelled) <= _MOST_NAMED):
        return []
    values = variable.numbers()
    present = np.array(labelled)[np.isin(labelled, values)]
    if not (np.isin(values, present) | np.isnan(values)).all():
        return []
    names = told_apart(variable.as_computed().holding(present), runtime.state.value_display)
    return list(zip(present.tolist(), names, strict=True))


def categories_along(runtime: Runtime, variable: Variable, counted: Flags, options: Options, letter: str) -> Scale:
    """Its values among the selected cases, so that every BY group has each at the same place and in the same colour."""
    _refuse_scaling(options, letter, f"{variable.name} gives categories")
    rows = np.flatnonzero(counted & ~missing(variable.values))
    _, names, codes = levels_of(variable.take_rows(rows), runtime.state.value_display, _MOST_CATEGORIES, True)
    positions = np.full(len(variable.values), np.nan)
    positions[rows] = codes + 1
    return Scale(variable.name, Axis(shown_name(variable, runtime.state.name_display), categories=names), positions)


def holds_categories(runtime: Runtime, variable: Variable) -> bool:
    if variable.dating or _days(variable) is not None:
        return False
    has_labels = any(not variable.is_code(value) for value in variable.value_labels)
    return variable.type == "text" or has_labels or variable.name in runtime.data.categories


def side_by_side(scales: list[Scale]) -> list[tuple[Scale, Scale]]:
    """Each with an x that is its own place among them."""
    places = Axis(categories=[scale.axis.label for scale in scales])
    return [
        (Scale("", places, np.broadcast_to(float(place), len(scale.values))), scale)
        for place, scale in enumerate(scales, 1)
    ]


def _refuse_scaling(options: Options, letter: str, reason: str) -> None:
    for name in (f"{letter}MIN", f"{letter}MAX", f"{letter}LOG"):
        if name in options:
            raise SycError(f"{name} does not apply, since {reason}.", options.span(name), hint="SELECT picks cases.")
