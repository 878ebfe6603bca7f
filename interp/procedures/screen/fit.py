"""One group's screening."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError, counted, listing
from interp.limits import require_memory
from interp.model.labels import Display
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.model.results import Result, Table, Text
from interp.procedures.factor.plausibility import code_sentence
from interp.runtime.dataset import Dataset, Group
from interp.runtime.fit import CaseValues, Fit, Section
from interp.stats import normality
from interp.stats.arrays import Flags
from interp.stats.descriptive import Description
from interp.stats.moments import Cases, moments

_DESCRIBED = ("MIN", "MAX", "MEAN", "SD", "SKEWNESS", "KURTOSIS")
_MOST_LISTED = 10
_OUTLYING = 0.001
_NO_CONSTANT = "No variable is constant."
_FEWEST_FOR_MARDIA = 20


class _Joint(NamedTuple):
    """The complete cases, over the variables that vary among them."""

    is_complete: Flags
    n: float
    varying: int
    white: Floats
    distances: Floats
    tails: Floats


@dataclass
class Screening(Fit):
    cases: Cases
    names: Names
    near: float
    data: Dataset
    group: Group
    display: Display

    def sections(self) -> Iterator[Section]:
        yield Section(self._variables())
        yield Section(self._patterns())
        yield Section(self._doubtful_variables())
        yield Section(self._outliers())
        yield Section(self._normality())

    @cached_property
    def _counts(self) -> Floats:
        return np.ones(self.cases.size) if self.cases.frequency is None else self.cases.frequency

    @cached_property
    def _described(self) -> Matrix:
        described = [Description(values, self.cases.frequency) for values in self.cases.variables]
        rows = np.array(
            [
                [each.n, self.cases.total - each.n, *(getattr(each, name.lower()) for name in _DESCRIBED)]
                for each in described
            ]
        )
        return Matrix.of(np.where(np.isinf(rows), np.nan, rows), self.names, ["N", "MISSING", *_DESCRIBED])

    def _variables(self) -> Iterator[Result]:
        total, complete = self.cases.total, float(self._counts @ self.cases.complete())
        gaps = self._described.column(1).sum()
        sentence = (
            f"Cases: {total:,.0f}, of which {complete:,.0f} are complete."
            f" Missing: {counted(gaps, 'value')} ({gaps / (total * len(self.names)):.1%})."
        )
        yield Text(" ".join([sentence, *self.data.settings()]), {"n": total, "complete": complete, "missing": gaps})
        yield Table("Variables", self._described, {"N": 0, "MISSING": 0}, rows_are_variables=True)

    def _patterns(self) -> Iterator[Table]:
        rows = np.flatnonzero(~self.cases.complete())
        if len(rows) == 0:
            return
        packed = np.ascontiguousarray(
            np.packbits([np.isnan(values[rows]) for values in self.cases.variables], axis=0).T
        )
        _, examples, codes = np.unique(
            packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        counts = np.bincount(codes, self._counts[rows])
        commonest = np.lexsort((examples, -counts))[:_MOST_LISTED]
        lacking = [
            listing(self.names.pick(np.flatnonzero(np.unpackbits(packed[examples[each]]))), most=7)
            for each in commonest
        ]
        table = Matrix.of_columns({"Cases": counts[commonest], "Missing": lacking})
        footnote = f"These are the commonest of {len(counts):,}." if len(counts) > len(commonest) else ""
        yield Table("Patterns of gaps", table, {"Cases": 0}, numbered=False, footnote=footnote)

    def _doubtful_variables(self) -> Iterator[Result]:
        present, spread = self._described.column(0), self._described.column(5)
        faults = {
            "No values": self.names.pick(np.flatnonzero(present == 0)),
            "Constant": self.names.pick(np.flatnonzero((present > 0) & ~(spread > 0))),
        }
        sentences = [f"{fault}: {listing(names)}." for fault, names in faults.items() if names]
        codes = [*filter(None, map(code_sentence, self.names, self.cases.variables))][:_MOST_LISTED]
        try:
            require_memory(16 * len(self.names) ** 2, f"Comparing each pair of {len(self.names):,} variables")
        except SycError as refusal:
            yield Text("\n".join([*(sentences + codes or [_NO_CONSTANT]), f"{refusal.message} It was left out."]))
            return
        found = moments(self.cases)
        pairs = np.argwhere(np.tril((np.abs(found.correlation) >= self.near - 1e-12) & (found.counts > 2), -1))
        pairs = pairs[np.argsort(-np.abs(found.correlation[*pairs.T]), kind="stable")]
        apart = np.argwhere(np.tril((found.counts == 0) & np.outer(present > 0, present > 0)))
        if len(apart):
            named = listing(f"{self.names[j]} with {self.names[i]}" for i, j in apart)
            sentences.append(f"Never present together: {named}.")
        sentences = sentences + codes or [_NO_CONSTANT]
        if len(pairs) == 0:
            sentences.append(f"No two variables correlate {self.near:g} or more in size.")
        yield Text("\n".join(sentences))
        if len(pairs):
            shown = pairs[: 3 * _MOST_LISTED]
            names = [f"{self.names[j]} with {self.names[i]}" for i, j in shown]
            table = Matrix.of_columns({"Correlation": found.correlation[*shown.T], "N": found.counts[*shown.T]}, names)
            footnote = f"These are the closest of {len(pairs):,} pairs." if len(pairs) > len(shown) else ""
            yield Table("Near-duplicate variables", table, {"N": 0}, footnote=footnote)

    @cached_property
    def _joint(self) -> _Joint | None:
        """None where the cases are too few for the variables."""
        held = Cases(
            [values for values, n in zip(self.cases.variables, self._described.column(0), strict=True) if n]
            or [self.cases.variables[0]],
            self.cases.frequency,
        )
        is_complete = held.complete()
        complete = held.only(is_complete)
        varying = [values for values in complete.variables if len(values) and np.ptp(values) > 0]
        if not varying or complete.total < len(varying) + 3:
            return None
        require_memory(3 * len(varying) * complete.size, "Mahalanobis distances")
        white = normality.whitened(Cases(varying, complete.frequency))
        distances = np.einsum("ij,ij->j", white, white)
        return _Joint(
            is_complete,
            complete.total,
            len(varying),
            white,
            distances,
            normality.distance_tails(distances, complete.total, len(white)),
        )

    def _outliers(self) -> Iterator[Result]:
        joint = self._joint
        if joint is None:
            yield Text("There are too few complete cases for Mahalanobis distances or Mardia's test.")
            return
        far = np.flatnonzero(joint.tails < _OUTLYING)
        count, expected = float(self._counts[joint.is_complete][far].sum()), _OUTLYING * joint.n
        sentence = (
            f"Outlying at p < {_OUTLYING:g} by Mahalanobis distance: {count:,.0f} of {joint.n:,.0f} complete cases."
            f" Normal data would have {expected:,.1f} on average."
        )
        if len(joint.white) < joint.varying:
            sentence += f" Some variables determine others, so the distances are in {len(joint.white)} dimensions."
        yield Text(sentence, {"outlying": count, "expected": expected})
        if len(far):
            farthest = far[np.argsort(-joint.distances[far], kind="stable")[:_MOST_LISTED]]
            names = self.data.case_names(self.group.case_numbers[joint.is_complete][farthest] - 1, self.display)
            table = Matrix.of_columns(
                {"Squared distance": joint.distances[farthest], "p": joint.tails[farthest]}, names
            )
            footnote = "SAVE / DISTANCES writes them all." if len(far) > len(farthest) else ""
            yield Table("Outlying cases", table, {"p": 5}, corner="Case", footnote=footnote)

    def _normality(self) -> Iterator[Result]:
        joint = self._joint
        if joint is None:
            return
        if joint.n < _FEWEST_FOR_MARDIA:
            yield Text(f"Mardia's test takes at least {_FEWEST_FOR_MARDIA} complete cases.")
            return
        found = normality.mardia(joint.white, self.cases.only(joint.is_complete).frequency)
        test, size = found.skewness_test, len(joint.white)
        rows = [
            [found.skewness, test.statistic, test.df, test.p],
            [found.kurtosis, found.kurtosis_z, np.nan, found.kurtosis_p],
        ]
        table = Matrix.of(rows, ["Skewness", "Kurtosis"], ["Coefficient", "Statistic", "df", "p"])
        footnote = f"The statistics are a chi-square and a z. Normal populations have 0 and {size * (size + 2):,}."
        yield Table(
            "Mardia's test of multivariate normality", table, {"df": 0}, blank_missing=["df"], footnote=footnote
        )

    def saved(self, options: Options) -> Matrix | CaseValues:
        if "DISTANCES" not in options:
            return self._described
        values = np.full((3, self.cases.size), np.nan)
        values[0] = sum(np.isnan(each) for each in self.cases.variables)
        if joint := self._joint:
            values[1:, joint.is_complete] = joint.distances, joint.tails
        return CaseValues(Names(["GAPS", "DISTANCE", "P"]), values)
