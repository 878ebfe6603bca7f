"""The matrix to be factored: from cases or from a stored matrix, and refused where it is improper."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from interp.declarations.options import Option, Options, whole
from interp.errors import SycError, counted, listing
from interp.limits import require_memory
from interp.model.data import Variable, names_of
from interp.model.matrix import Floats, a_matrix_of
from interp.model.names import Names
from interp.procedures.correlating import cases_sentence, perfect_pairs
from interp.runtime.dataset import Dataset, Group
from interp.runtime.state import Runtime
from interp.stats import diagnostics, lapack, wide
from interp.stats.arrays import Flags, standardised
from interp.stats.association import MEASURES, Association, Measure, associate, constants_error, too_large_error, usable
from interp.stats.linear import eigen, graded_eigen
from interp.stats.moments import Cases

if TYPE_CHECKING:
    from interp.procedures.factor.gaps import Gaps

CASES_BEHIND = Option(
    "N",
    "The number of cases behind a matrix.",
    number=whole(2, 1e15),
    example="USE youth\nFACTOR\nESTIMATE / METHOD=MLA N=305",
)
SMOOTH = Option(
    "SMOOTH",
    "Repair a matrix that has negative eigenvalues.",
    example="TYPE CORRELATION\nINPUT a b c\nRUN\n1\n.9 1\n.9 .5 1\n~\nFACTOR\nESTIMATE / SMOOTH",
)
_LEAST_COVERAGE = 0.1
_FEWEST_WIDE = 200
"""Smaller matrices are quick to form, and BY groups' are solved together."""
_COUNTED = "a matrix as the data: cases are counted"

# ESTIMATE's options for the matrix: the measure that each names, and what the report calls it.
_MATRICES = {
    "CORR": ("PEARSON", "correlations"),
    "COV": ("COVARIANCE", "covariances"),
    "POLYCHORIC": ("POLYCHORIC", "polychoric correlations"),
}


class Sample(NamedTuple):
    """The cases behind a matrix."""

    used: Cases
    kept: Flags
    """Which of the group's cases those are."""
    means: Floats
    deviations: Floats
    counts: Floats
    """The number of cases behind each pair. Where all have the same, it may be given once."""

    @property
    def has_gaps(self) -> bool:
        return bool(self.counts.min() < self.used.total)


@dataclass
class InputMatrix:
    names: Names
    measure: str
    noun: str
    square: Floats | None
    """None for wide data, whose matrix is formed only for what cannot do without it."""
    eigenvalues: Floats
    rank: int
    n: float | None
    remarks: list[str]
    doubts: list[str]
    cases: Cases | None
    sample: Sample | None
    is_smoothed: bool = False
    gaps: Gaps | None = None
    """Under FIML."""
    components: Floats | None = None
    """For wide data, the loadings of all their components."""

    @cached_property
    def matrix(self) -> Floats:
        if self.square is not None:
            return self.square
        assert self.components is not None, "it has the one or the other"
        require_memory(10 * len(self.names) ** 2, f"The whole matrix of {len(self.names):,} variables")
        return self.components @ self.components.T

    @cached_property
    def correlation(self) -> Floats:
        return standardised(self.matrix)

    @cached_property
    def standard_components(self) -> Floats:
        """The loadings of all components of the correlations, largest first."""
        if self.components is None:
            values, vectors = eigen(self.correlation)
            loadings: Floats = vectors * np.sqrt(values.clip(0))
            return loadings
        if not self.is_covariance:
            return self.components
        return wide.component_loadings(self.components / np.sqrt(self.variances)[:, None])

    @cached_property
    def variances(self) -> Floats:
        return np.diag(self.matrix) if self.components is None else (self.components**2).sum(axis=1)

    @property
    def has_gaps(self) -> bool:
        return self.sample is not None and self.sample.has_gaps

    def obstacle_to_tests(self) -> str:
        if singularity := self.singularity():
            return singularity
        if not self.n:
            return "N is not known (add N=n)"
        if self.n <= len(self.names):
            return f"N is too small for {len(self.names)} variables"
        return ""

    @property
    def is_covariance(self) -> bool:
        return MEASURES[self.measure].kind == "COVARIANCE"

    @property
    def is_latent(self) -> bool:
        return MEASURES[self.measure].is_latent

    def singularity(self) -> str:
        """Why the matrix has no inverse, or "" where it has one."""
        size = len(self.names)
        if self.rank == size:
            return ""
        if self.components is not None and self.n and self.n > size:
            return f"{counted(self.components.shape[1], 'different case')} are too few for {size} variables"
        if self.cases and self.n and self.n <= size:
            return f"{counted(self.n, 'case')} are too few for {size} variables"
        dependent = self.names.pick(diagnostics.involved(self.correlation, size - self.rank, 1e-4))
        return f"{listing(dependent)} are linearly dependent"


class _Formed(NamedTuple):
    """A matrix as the data give it, before it is known to be proper."""

    matrix: Floats
    n: float | None
    remark: str
    doubts: Sequence[str] = ()
    cases: Cases | None = None
    sample: Sample | None = None
    gaps: Gaps | None = None


def input_matrix(
    runtime: Runtime, options: Options, chosen: Sequence[Variable], group: Group, usual: str = "CORR"
) -> InputMatrix:
    measure_name, noun = _MATRICES[options.chosen("matrix", usual)]
    deletion = options.chosen("deletion", "LISTWISE")
    data, measure, names = runtime.data, MEASURES[measure_name], names_of(chosen)
    if len(names) > max(group.size, _FEWEST_WIDE) and not (data.is_matrix or measure.is_latent or deletion == "FIML"):
        cases = group.cases(chosen)
        cases = cases._replace(variables=cases.block(slice(None)))
        if deletion == "LISTWISE" or cases.complete().all():
            options.allow_only_if("N", False, _COUNTED)
            return _of_wide_data(data, names, cases, measure_name, noun, deletion)
    require_memory(20 * len(names) ** 2, f"Factoring {len(names):,} variables")
    if data.is_matrix:
        options.allow_only_if("FIML", False, "cases as the data")
        formed = _from_a_matrix(data, chosen, group, measure, options["N"] or data.table.traits.cases)
    else:
        options.allow_only_if("N", False, _COUNTED)
        formed = _from_cases(data, names, group.cases(chosen), measure_name, deletion)
    return _with_eigenvalues(formed, names, measure_name, noun, may_smooth="SMOOTH" in options)


def _from_a_matrix(
    data: Dataset, chosen: Sequence[Variable], group: Group, measure: Measure, n: float | None
) -> _Formed:
    from interp.procedures.factor.stored_matrix import stored_matrix

    size = f", N = {n:,.0f}" if n else "; N is not known"
    remark = f"Input: {a_matrix_of(data.table.traits.kind)}{size}."
    return _Formed(stored_matrix(data, chosen, group, measure, n), n, remark)


def _from_cases(data: Dataset, names: Names, cases: Cases, measure: str, deletion: str) -> _Formed:
    found = associate(measure, cases, names, pairwise=deletion != "LISTWISE")
    sample = Sample(found.used, found.kept, found.moments.means, found.moments.deviations, found.moments.counts)
    remark = cases_sentence(data, cases, found.used, found.fewest, deletion)
    if constant := names.pick(np.flatnonzero(np.diag(found.matrix) <= 0)):
        raise SycError(f"{listing(constant)} is constant over the cases used.", hint="Leave it out.")
    if deletion != "FIML":
        doubts = list(perfect_pairs(found.matrix, names)) if MEASURES[measure].is_latent else []
        return _Formed(found.matrix, found.fewest, remark, doubts, cases, sample)
    from interp.procedures.factor.gaps import Gaps

    require_memory(5 * len(names) * cases.size, "FIML")
    gaps = Gaps(found.used, MEASURES[measure].kind == "COVARIANCE")
    doubts = list(_thinly_covered(found, names))
    return _Formed(gaps.matrix_of(gaps.saturated), found.used.total, remark, doubts, cases, sample, gaps)


def _with_eigenvalues(formed: _Formed, names: Names, measure: str, noun: str, may_smooth: bool) -> InputMatrix:
    """A matrix that has a negative one is smoothed or refused."""
    matrix, remarks = formed.matrix, [formed.remark]
    correlation = standardised(matrix)
    values = lapack.eigvalsh(correlation)
    is_indefinite = bool(diagnostics.is_indefinite(values))
    if is_indefinite:
        if not may_smooth:
            raise _indefinite(correlation, values[0], names, MEASURES[measure], is_stored=formed.cases is None)
        matrix = diagnostics.smoothed(matrix)
        smoothed = standardised(matrix)
        change = np.abs(smoothed - correlation).max()
        remarks.append(
            f"Smoothed: the least eigenvalue was {values[0]:.4g}. The largest change in a correlation is {change:.4g}."
        )
        values = lapack.eigvalsh(smoothed)
    rank = int(diagnostics.rank(values))
    eigenvalues = graded_eigen(matrix)[0] if MEASURES[measure].kind == "COVARIANCE" else values[::-1]
    return InputMatrix(
        names=names,
        measure=measure,
        noun=noun,
        square=matrix,
        eigenvalues=np.where(np.arange(len(names)) < rank, np.maximum(eigenvalues, 0), 0),
        rank=rank,
        n=formed.n,
        remarks=remarks,
        doubts=list(formed.doubts),
        cases=formed.cases,
        sample=formed.sample,
        is_smoothed=is_indefinite,
        gaps=formed.gaps,
    )


def _of_wide_data(data: Dataset, names: Names, cases: Cases, measure: str, noun: str, deletion: str) -> InputMatrix:
    used, kept = usable(cases, names, pairwise=False)
    require_memory(4 * len(names) * used.size, f"Factoring {len(names):,} variables")
    means, deviations, root = wide.centred(used)
    if constant := names.pick(np.flatnonzero(deviations == 0)):
        raise constants_error(constant, used.total)
    loadings = wide.component_loadings(root)
    rank = int(diagnostics.rank((loadings**2).sum(axis=0)))
    if MEASURES[measure].kind == "COVARIANCE":
        if not np.isfinite((deviations**2).sum()):
            raise too_large_error()
        loadings = wide.component_loadings(root * deviations[:, None])
    eigenvalues = np.pad((loadings[:, :rank] ** 2).sum(axis=0), (0, len(names) - rank))
    sample = Sample(used, kept, means, deviations, np.array(used.total))
    remarks = [cases_sentence(data, cases, used, used.total, deletion)]
    return InputMatrix(
        names, measure, noun, None, eigenvalues, rank, used.total, remarks, [], cases, sample, components=loadings
    )


def _thinly_covered(found: Association, names: Names) -> Iterator[str]:
    if found.fewest < _LEAST_COVERAGE * found.used.total:
        i, j = np.argwhere(found.moments.counts == found.fewest)[0]
        thin = f"{names[i]} is present" if i == j else f"{names[i]} and {names[j]} are present together"
        yield f"{thin} in only {counted(found.fewest, 'case')} of {found.used.total:,.0f}, so FIML has little to go on."


def _indefinite(correlation: Floats, least: float, names: Names, measure: Measure, is_stored: bool) -> SycError:
    if is_stored:
        cause = "A mistyped or wrongly signed value is the usual cause; rounding and pairwise deletion are others."
    elif measure.is_latent:
        cause = "Polychoric correlations are estimated pair by pair, and sparse tables can make them disagree."
    else:
        cause = "Pairwise deletion is the cause: each correlation comes from other cases. LISTWISE avoids it."
    return SycError(
        f"The matrix has a negative eigenvalue, {least:.4g}, so no complete data could give it."
        f" It involves {listing(names.pick(diagnostics.involved(correlation, 1, 0.5)))}.",
        hint=f"{cause} SMOOTH repairs the matrix, and says by how much.",
    )
