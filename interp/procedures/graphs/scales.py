"""Variables as they are laid along an axis."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError
from interp.model.data import Variable
from interp.model.labels import shown_name, told_apart
from interp.model.matrix import Floats, missing
from interp.model.plots import Axis
from interp.procedures.graphs.options import LARGEST
from interp.runtime.dataset import combined_codes
from interp.runtime.state import Runtime
from interp.stats.arrays import Flags

MOST_CATEGORIES = 100
_DAY = 86_400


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
    if variable.dating and variable.dating.kind in ("date", "datetime"):
        _refuse_scaling(options, letter, f"{variable.name} holds dates")
        return Scale(variable.name, axis._replace(scale="dates"), variable.dating.seconds(variable.values) / _DAY)
    values = variable.numbers()
    if np.nanmax(np.abs(values), initial=0) > LARGEST:
        raise SycError(f"{variable.name} has values beyond {LARGEST:g}, too large to draw.", hint="Divide it first.")
    return Scale(variable.name, axis, values)


def categories_along(runtime: Runtime, variable: Variable, counted: Flags, options: Options, letter: str) -> Scale:
    """Its values among the selected cases, so that every BY group has each at the same place and in the same colour."""
    _refuse_scaling(options, letter, f"{variable.name} gives categories")
    rows = np.flatnonzero(counted & ~missing(variable.values))
    codes = combined_codes([variable.take_rows(rows)])
    count = int(codes.max(initial=-1)) + 1
    if count > MOST_CATEGORIES:
        hint = "HISTOGRAM and PLOT take measurements. RECODE can gather values into a few classes."
        message = f"{variable.name} has {count:,} values, and a graph takes at most {MOST_CATEGORIES} categories."
        raise SycError(message, hint=hint)
    examples = np.empty(count, np.intp)
    examples[codes] = rows
    positions = np.full(len(variable.values), np.nan)
    positions[rows] = codes + 1
    names = told_apart(variable.take_rows(examples), runtime.state.value_display)
    return Scale(variable.name, Axis(shown_name(variable, runtime.state.name_display), categories=names), positions)


def holds_categories(runtime: Runtime, variable: Variable) -> bool:
    if variable.dating:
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
