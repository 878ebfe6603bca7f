"""Layers that show single cases, and the curves and ellipses that sum them up. PLOT, SPLOM and BIPLOT share them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from interp.errors import counted
from interp.model.plots import Layer
from interp.procedures.graphs.series import Series, count_of, within
from interp.procedures.graphs.sketch import Sketch
from interp.stats.arrays import Flags, Indices
from interp.stats.graphs.scatter import ellipse, merged, most_outlying, turning_points
from interp.stats.graphs.smoothers import SMOOTHERS
from interp.stats.moments import Cases

_MOST_POINTS = 20_000
"""In one picture. More could not be told apart, and would only make its file large."""
_FEWEST_MERGED = 400
_MOST_LABELS = 300
_CASES_A_PLACE = 4


class CaseLayers:
    """For one picture, whose series share out the points and labels that it can hold."""

    def __init__(self, sketch: Sketch, by_crossing: Sequence[Sequence[Series]]) -> None:
        self._sketch, self._options, self._looks = sketch, sketch.options, sketch.looks
        every = [series for together in by_crossing for series in together]
        self._is_merged = sum(series.cases.size for series in every) > max(_MOST_POINTS, _FEWEST_MERGED * len(every))
        self._most_points = max(_MOST_POINTS // max(len(every), 1), _FEWEST_MERGED)
        self._most_labels = max(_MOST_LABELS // max(len(every), 1), 10)
        self._has_mass = any(series.cases.mass is not None for series in every)
        self._has_ties = not self._is_merged and any(_is_heavily_tied(series.cases) for series in every)
        self._has_curve = self._has_ellipse = False

    def caption(self) -> str:
        """Of the layers that have been made."""
        parts = []
        if self._is_merged and self._looks.has_symbols:
            parts.append("A dot stands for the cases near it, and is darker for more.")
        elif self._has_ties and self._looks.has_symbols:
            parts.append("A symbol's area shows how many of its series' cases lie there.")
        elif self._has_mass and self._looks.has_symbols:
            parts.append("A symbol's area shows how much its case counts.")
        if self._has_curve:
            smoother = SMOOTHERS[self._options["SMOOTH"]]
            tension = f", tension {self._options['TENSION']:g}" if smoother.has_tension else ""
            parts.append(f"Curve: {smoother.title}{tension}.")
        if self._has_ellipse:
            parts.append(f"Ellipse: {100 * self._options['ELL']:.4g}% of a normal distribution.")
        return " ".join(parts)

    def of(self, series: Series) -> list[Layer]:
        """Curves and ellipses are of all its cases, even those beyond the limits of the axes."""
        shown = visible(self._sketch, series)
        return [
            *self._line(series),
            *self._points(shown),
            *self._curve(series),
            *self._ellipse(series),
            *self._labels(shown),
        ]

    def _line(self, series: Series) -> Iterator[Layer]:
        if "LINE" in self._options:
            x, y = series.cases.variables
            kept = turning_points(y, self._most_points // 2 if self._is_merged else len(y))
            yield self._looks.layer("line", x[kept], y[kept], series.number, series.name)

    def _points(self, series: Series) -> Iterator[Layer]:
        if not self._looks.has_symbols or series.cases.size == 0:
            return
        for symbol, own in self._by_symbol(series):
            cases = series.cases.only(own)
            (x, y), (across, up) = cases.variables, series.scales
            if self._is_merged:
                most = max(self._most_points * cases.size // series.cases.size, _FEWEST_MERGED)
                x, y, masses = merged(across.evened(x), up.evened(y), cases.mass, most)
                layer = self._looks.layer("cloud", across.restored(x), up.restored(y), series.number, series.name)
                layer = layer._replace(values=masses)
            else:
                layer = self._looks.layer("points", x, y, series.number, series.name)
                if self._has_ties:
                    places = _places(cases)
                    layer = layer._replace(
                        values=np.bincount(places, cases.mass)[places].astype(float), hollow=bool(series.name)
                    )
                elif cases.mass is not None:
                    layer = layer._replace(values=cases.mass)
            yield layer._replace(symbol=symbol or layer.symbol)

    def _by_symbol(self, series: Series) -> Iterator[tuple[str, Flags]]:
        variable = self._looks.symbols_by
        if variable is None or variable.type != "text":
            yield "", np.ones(series.cases.size, bool)
            return
        characters = variable.values[series.rows].astype("U1")
        for character in np.unique(characters).tolist():
            yield character.strip() or ".", characters == character

    def _curve(self, series: Series) -> Iterator[Layer]:
        smoother = SMOOTHERS.get(self._options.get("SMOOTH") or "")
        if smoother is None:
            return
        cases = series.evened()
        if distinct_values(cases.variables[0]) < smoother.fewest_places:
            self._lacks(series, "curve", f"it takes {smoother.fewest_places} different values along the bottom")
            return
        self._has_curve = True
        yield self._summary(series, *smoother.curve(cases, self._options["TENSION"]))._replace(size=1.5)

    def _ellipse(self, series: Series) -> Iterator[Layer]:
        if "ELL" not in self._options:
            return
        cases = series.evened()
        if cases.total < 3 or min(map(distinct_values, cases.variables)) < 2:
            self._lacks(series, "ellipse", "it takes three cases, and both variables must vary")
            return
        self._has_ellipse = True
        yield self._summary(series, *ellipse(cases, self._options["ELL"]))

    def _summary(self, series: Series, x: np.ndarray, y: np.ndarray) -> Layer:
        """In black, unless it needs the colour of its series to be told from others."""
        across, up = series.scales
        layer = self._looks.layer("line", across.restored(x), up.restored(y), series.number, series.name)
        return layer if series.name or layer.colour else layer._replace(colour="black")

    def _lacks(self, series: Series, what: str, reason: str) -> None:
        name = series.name or series.title or "*".join(scale.name for scale in series.scales[::-1])
        self._sketch.remarks.append(f"There is no {what} for {name}: {reason}.")

    def _labels(self, series: Series) -> Iterator[Layer]:
        if "LABEL" not in self._options or series.cases.size == 0:
            return
        if series.cases.size > self._most_labels:
            self._sketch.remarks.append(
                f"Of each series, only the {self._most_labels} most outlying cases are labelled."
            )
        (x, y), (across, up) = series.cases.variables, series.scales
        chosen = most_outlying(across.evened(x), up.evened(y), self._most_labels)
        layer = self._looks.layer("labels", x[chosen], y[chosen], series.number)
        yield layer._replace(texts=case_names(self._sketch, series.rows[chosen]))


def _places(cases: Cases) -> Indices:
    """A number for each distinct pair of x and y."""
    x, y = cases.variables
    return np.unique(x + 1j * y, return_inverse=True)[1]


def _is_heavily_tied(cases: Cases) -> bool:
    """As the answers to two items are. Like dots would then hide where the cases lie."""
    return cases.size > _CASES_A_PLACE * (int(_places(cases).max()) + 1)


def visible(sketch: Sketch, series: Series) -> Series:
    """Its cases within the limits of the axes. The others are remarked on."""
    inside = np.ones(series.cases.size, bool)
    for scale, values in zip(series.scales, series.cases.variables, strict=True):
        if scale.axis.limits != (None, None):
            inside &= within(scale.axis.limits, values)
    if inside.all():
        return series
    name = series.name or series.title or "*".join(scale.name for scale in series.scales[::-1] if scale.name)
    sketch.remarks.append(
        f"Beyond the limits of the axes: {counted(count_of(series.cases, ~inside), 'case')} of {name}."
    )
    cases: Cases = series.cases.only(inside)
    return series._replace(cases=cases, rows=series.rows[inside])


def case_names(sketch: Sketch, rows: Indices) -> list[str]:
    return sketch.runtime.data.case_names(rows, sketch.runtime.state.value_display, sketch.variable_of("LABEL"))


def distinct_values(values: np.ndarray) -> int:
    """1, 2, or 3 for any more."""
    low, high = values.min(), values.max()
    if low == high:
        return 1
    return 3 if ((values > low) & (values < high)).any() else 2
