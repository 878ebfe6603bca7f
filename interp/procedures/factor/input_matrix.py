"""The matrix to be factored: from cases or from a file of correlations, and refused where it is improper."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from interp.declarations.options import Option, Options, whole
from interp.errors import SycError, counted, listing
from interp.formats import squares
from interp.limits import require_memory
from interp.model.data import Variable, names_of
from interp.model.matrix import Floats, a_matrix_of
from interp.model.names import Names, legalised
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


def input_matrix(
    runtime: Runtime, options: Options, chosen: Sequence[Variable], group: Group, usual: str = "CORR"
) -> InputMatrix:
    measure_name, noun = _MATRICES[options.chosen("matrix", usual)]
    deletion, gaps, is_smoothed = options.chosen("deletion", "LISTWISE"), None, False
    data, measure = runtime.data, MEASURES[measure_name]
    names, cases, sample, doubts = names_of(chosen), None, None, []
    if len(names) > max(group.size, _FEWEST_WIDE) and not (data.is_matrix or measure.is_latent or deletion == "FIML"):
        cases = group.cases(chosen)
        cases = cases._replace(variables=cases.block(slice(None)))
        if deletion == "LISTWISE" or cases.complete().all():
            options.allow_only_if("N", False, _COUNTED)
            return _of_wide_data(data, names, cases, measure_name, noun, deletion)
    require_memory(20 * len(names) ** 2, f"Factoring {len(names):,} variables")
    if data.is_matrix:
        options.allow_only_if("FIML", False, "cases as the data")
        n = options["N"] or data.table.traits.cases
        matrix = _rescaled(data, _stored_matrix(data, chosen, group), measure, n)
        remarks = [f"Input: {a_matrix_of(data.table.traits.kind)}" + (f", N = {n:,.0f}." if n else "; N is not known.")]
    else:
        options.allow_only_if("N", False, _COUNTED)
        cases = group.cases(chosen)
        found = associate(measure_name, cases, names, pairwise=deletion != "LISTWISE")
        matrix, n, moments = found.matrix, found.fewest, found.moments
        sample = Sample(found.used, found.kept, moments.means, moments.deviations, moments.counts)
        remarks = [cases_sentence(data, cases, found.used, n, deletion)]
        if constant := names.pick(np.flatnonzero(np.diag(matrix) <= 0)):
            raise SycError(f"{listing(constant)} is constant over the cases used.", hint="Leave it out.")
        if measure.is_latent:
            doubts = list(perfect_pairs(matrix, names))
        if deletion == "FIML":
            from interp.procedures.factor.gaps import Gaps

            require_memory(5 * len(names) * cases.size, "FIML")
            gaps, doubts = Gaps(found.used, measure.kind == "COVARIANCE"), list(_thinly_covered(found, names))
            matrix, n = gaps.matrix_of(gaps.saturated), found.used.total
    correlation = standardised(matrix)
    values = lapack.eigvalsh(correlation)
    if diagnostics.is_indefinite(values):
        if "SMOOTH" not in options:
            raise _indefinite(correlation, values[0], names, measure, is_stored=data.is_matrix)
        matrix, rough, is_smoothed = diagnostics.smoothed(matrix), correlation, True
        correlation = standardised(matrix)
        change = np.abs(correlation - rough).max()
        remarks.append(
            f"Smoothed: the least eigenvalue was {values[0]:.4g}. The largest change in a correlation is {change:.4g}."
        )
        values = lapack.eigvalsh(correlation)
    rank = int(diagnostics.rank(values))
    eigenvalues = graded_eigen(matrix)[0] if measure.kind == "COVARIANCE" else values[::-1]
    eigenvalues = np.where(np.arange(len(names)) < rank, np.maximum(eigenvalues, 0), 0)
    return InputMatrix(
        names,
        measure_name,
        noun,
        matrix,
        eigenvalues,
        rank,
        n,
        remarks,
        doubts,
        cases,
        sample,
        is_smoothed,
        gaps,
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


def _stored_rows(data: Dataset, chosen: Sequence[Variable], group: Group) -> list[int]:
    """The group's row for each variable: by the rows' labels, or else in the order of the columns."""
    table, names = data.table.take_rows(group.rows), names_of(chosen)
    labels = table.row_names or next((each.values for each in table if each.type != "numbers"), ())
    by_name, variables = Names(map(legalised, labels)), names_of(data.analysable())
    if set(names.keys) <= set(by_name.keys) and not by_name.repeated():
        return [by_name.require(name, "row") for name in names]
    if table.height == len(variables) and set(names) <= set(variables):
        return [variables.require(name, "variable") for name in names]
    hint = "If the file holds a matrix for each group, name its grouping variables in BY."
    raise SycError(
        f"The matrix has {counted(table.height, 'row')} for {counted(len(variables), 'variable')}.", hint=hint
    )


def _stored_matrix(data: Dataset, chosen: Sequence[Variable], group: Group) -> Floats:
    """The full matrix of the chosen variables, from either triangle or both."""
    rows, names = _stored_rows(data, chosen, group), names_of(chosen)
    is_correlation = data.table.traits.kind == "CORRELATION"
    values = np.column_stack([variable.numbers()[group.rows][rows] for variable in chosen])
    if is_correlation:
        np.fill_diagonal(values, np.nan_to_num(np.diag(values), nan=1))
    values = squares.completed(values)
    full: Floats = (values + values.T) / 2
    faults = {
        "is missing": np.isnan(full),
        "differs above and below the diagonal": squares.disagreements(values),
        "is not a positive variance": np.diag(np.diag(full) <= 0),
    }
    if is_correlation:
        faults["is on the diagonal, and should be 1"] = np.diag(np.abs(np.diag(full) - 1) > 1e-6)
    for fault, cells in faults.items():
        if cells.any():
            i, j = np.argwhere(cells)[0]
            hint = (
                "Mend a slip in the file. If the halves hold different things, empty one." if "differs" in fault else ""
            )
            raise SycError(f"The matrix's value for {names[i]} and {names[j]} {fault}.", hint=hint)
    return full


def _rescaled(data: Dataset, matrix: Floats, measure: Measure, n: float | None) -> Floats:
    kind = data.table.traits.kind
    if kind == "DISSIMILARITY":
        raise SycError("Dissimilarities cannot be factored.")
    if measure.kind == "CORRELATION" and not measure.is_latent:
        return standardised(matrix)
    if measure.is_latent or kind == "CORRELATION":
        needs = "cases" if measure.is_latent else "cases or covariances"
        raise SycError(f"That needs {needs}, and the data are {a_matrix_of(kind)}.", hint="CORR factors it as it is.")
    if kind == "SSCP":
        if not n:
            raise SycError("Covariances come from sums of squares only with the number of cases.", hint="Add N=n.")
        return matrix / (n - 1)
    return matrix
