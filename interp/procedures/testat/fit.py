"""One group's reliability: its tables, and what it saves."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError, listing
from interp.model.matrix import Floats, Matrix
from interp.model.results import Result, Table, Text
from interp.procedures.factor.input_matrix import InputMatrix
from interp.runtime.fit import Fit, Section
from interp.stats import reliability
from interp.stats.arrays import outer
from interp.stats.discrepancies import is_heywood
from interp.stats.factoring import Recipe, factor
from interp.stats.linear import majority_signs

_LEAST_CORRELATION, _STANDARD_ERRORS = 0.1, 2.5
"""With the rest. Nearer to zero, an item is more likely unrelated than reversed."""


class Reliability(Fit):
    def __init__(self, given: InputMatrix, signs: Floats) -> None:
        """`signs` has -1 for each item that is to count the other way."""
        self._given, self._signs = given, signs
        self._standard = given.standard_components * signs[:, None]
        self._root = self._standard * np.sqrt(given.variances)[:, None]
        if min(reliability.variance_of_sum(each) / (each**2).sum() for each in (self._root, self._standard)) < 1e-10:
            raise SycError("The sum of these items is the same for every case, so it has no reliability.")
        self._alpha = reliability.alpha(self._root)

    @property
    def _is_weighted(self) -> bool:
        return self._given.cases is not None and self._given.cases.weight is not None

    @property
    def _eigenvalue_by_chance(self) -> float:
        """A little above the largest that unrelated items would give (Marchenko and Pastur 1967)."""
        return 1.05 * (1 + math.sqrt(len(self._signs) / (self._given.n or math.inf))) ** 2

    def warnings(self) -> Iterator[str]:
        first, second = (self._standard[:, :2] ** 2).sum(axis=0)
        if second > max(self._eigenvalue_by_chance, first / 2):
            yield f"The items may not be one scale: their first two eigenvalues are {first:.2f} and {second:.2f}."
        if self._keying:
            yield self._keying
        elif self._alpha < 0:
            yield "Alpha is negative, since the items correlate negatively on the whole. They are not one scale."

    @cached_property
    def _keying(self) -> str:
        loadings = self._standard[:, 0] * majority_signs(self._standard[:, :1])[0]
        with_the_rest, _ = reliability.against_the_rest(self._standard * np.where(loadings < 0, -1, 1)[:, None])
        by_chance = _STANDARD_ERRORS / math.sqrt(self._given.n or math.inf)
        is_backwards = (loadings < 0) & (with_the_rest > max(by_chance, _LEAST_CORRELATION))
        if loadings @ loadings < self._eigenvalue_by_chance or not is_backwards.any():
            return ""
        names, mended = self._given.names, np.where(is_backwards, -1.0, 1.0)
        reverse = " ".join(names.pick(np.flatnonzero(mended * self._signs < 0)))
        mend = f"With REVERSE={reverse}" if reverse else "Without REVERSE"
        verb = "looks" if is_backwards.sum() == 1 else "look"
        return (
            f"{listing(names.pick(np.flatnonzero(is_backwards)))} {verb} keyed the other way from the rest."
            f" {mend}, alpha is {reliability.alpha(self._root * mended[:, None]):.3f}."
        )

    @cached_property
    def _omega(self) -> tuple[float, str]:
        """With a footnote."""
        if len(self._signs) < 3 or self._given.singularity():
            return math.nan, "Omega takes three or more items, none of which the others determine."
        found = factor((self._given.matrix * outer(self._signs))[None], 1, Recipe("MLA")).at(0)
        if not found.converged:
            return math.nan, "There is no omega, since its factor did not converge."
        bounded = listing(self._given.names.pick(np.flatnonzero(is_heywood(found.uniqueness))))
        value = reliability.omega(found.unrotated, found.uniqueness * self._given.variances)
        return value, f"Omega is doubtful: its factor has a Heywood case in {bounded}." if bounded else ""

    @cached_property
    def _scale(self) -> dict[str, float]:
        given, count = self._given, len(self._signs)
        limits = (
            reliability.alpha_limits(self._alpha, count, given.n)
            if given.n and not self._is_weighted
            else (math.nan, math.nan)
        )
        return {
            "ALPHA": self._alpha,
            "STD_ALPHA": reliability.alpha(self._standard),
            "LOWER": limits[0],
            "UPPER": limits[1],
            "OMEGA": self._omega[0],
            "ITEMS": count,
            "N": given.n or math.nan,
        }

    def explanation(self) -> Iterator[str]:
        yield from self.warnings()
        if self._alpha <= 0:
            yield f"Alpha is {self._alpha:.3f}, which is no reliability: as they stand, the items do not go together."
        else:
            yield (
                f"Alpha is {self._alpha:.3f}. If the {len(self._signs)} items measure one thing equally well, with"
                f" unrelated errors, about {self._alpha:.0%} of the variance of their sum is that thing, and the rest"
                " is error. More items raise alpha, and a high value does not show that they measure one thing."
            )

    def sections(self) -> Iterator[Section]:
        yield Section(self._results())

    def _results(self) -> Iterator[Result]:
        given, scale = self._given, self._scale
        backwards = listing(given.names.pick(np.flatnonzero(self._signs < 0)))
        summed = "items" if given.is_covariance else "standardised items"
        subject = f"Reliability of the sum of {len(given.names)} {summed}" + (
            f", with {backwards} reversed." if backwards else "."
        )
        yield Text("\n".join([subject, *given.remarks]), {"n": scale["N"]})
        shown = {
            "Alpha": "ALPHA",
            "Lower": "LOWER",
            "Upper": "UPPER",
            "Standardised alpha": "STD_ALPHA",
            "Omega": "OMEGA",
        }
        interval = "is Lower to Upper" if given.n else "needs N=n"
        interval = "does not hold under WEIGHT" if self._is_weighted else interval
        footnote = f"Alpha's 95% interval {interval}. {self._omega[1]}".strip()
        yield Table(
            "Reliability",
            Matrix.of([scale[name] for name in shown.values()], columns=shown),
            numbered=False,
            footnote=footnote,
        )
        places = np.arange(len(given.names))
        halves = {"Odd and even items": places % 2 == 0, "First and last half": places < len(places) / 2}
        splits = [reliability.split(self._root, half) for half in halves.values()]
        yield Table("Split halves", Matrix.of(splits, halves, ["Correlation", "Spearman-Brown", "Guttman"]))
        items = Matrix.of(self._items, given.names, ["SD", "Correlation with the rest", "Alpha without it"])
        yield Table("Items", items, footnote=self._keying, rows_are_variables=True)

    @property
    def _items(self) -> Floats:
        return np.column_stack([np.sqrt(self._given.variances), *reliability.against_the_rest(self._root)])

    def saved(self, options: Options) -> Matrix:
        if "ITEMS" in options:
            return Matrix.of(self._items, self._given.names, ["SD", "R_REST", "ALPHA_WITHOUT"])
        return Matrix.of(list(self._scale.values()), columns=self._scale)
