"""Full-information maximum likelihood for normal cases with gaps, by the EM algorithm (Dempster and others 1977).

Each step works out the covariances that the complete cases would be expected to have, and fits the model to those. So
at the end, an ordinary analysis of that matrix gives the full-information solution.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from interp.errors import SycError
from interp.stats import lapack
from interp.stats.arrays import Floats, Indices, batches, outer
from interp.stats.extraction import Search, maximum_likelihood
from interp.stats.moments import Cases

_MOST_STEPS = 5000
_PRECISION = 1e-8


class Normal(NamedTuple):
    means: Floats
    covariance: Floats


class _Gaps(NamedTuple):
    """Some cases that all lack the same number of values."""

    rows: slice
    patterns: Indices
    """A row for each distinct set of missing variables, with their places."""
    pattern_of: Indices
    """For each case."""


class Completed(NamedTuple):
    """What the complete data are expected to be, under some distribution."""

    expected: Normal
    deviance: float
    """Minus twice the log-likelihood of that distribution, less a constant."""


class Incomplete:
    """Cases that each have some value. They are held in standard units, so that no variable's scale matters."""

    def __init__(self, cases: Cases) -> None:
        values = cases.block(slice(None)).T
        self.centre, self.unit = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
        values -= self.centre
        values /= self.unit
        mass = np.ones(cases.size) if cases.mass is None else cases.mass * (cases.total / cases.mass.sum())
        lacking = np.isnan(values).sum(axis=1)
        whole = values[lacking == 0]
        self.total, self._whole_mass = cases.total, mass[lacking == 0].sum()
        self._whole_sums, self._whole_products = mass[lacking == 0] @ whole, (whole.T * mass[lacking == 0]) @ whole
        self.rows = np.argsort(lacking, kind="stable")[len(whole) :]
        """The places of the cases with gaps."""
        self._values, self._mass = values[self.rows], mass[self.rows]
        self._gaps = list(_alike(np.isnan(self._values)))

    @property
    def size(self) -> int:
        return len(self.centre)

    def filled(self, model: Normal) -> tuple[Floats, Floats, float]:
        """The incomplete cases' deviations from the means, with the expected value in each gap.

        Also the sum of the gaps' conditional covariances, and of their log-determinants. With the precision matrix P
        these take only the small inverse of P's block for the gaps.
        """
        precision, size = lapack.inv(model.covariance), self.size
        deviations = np.nan_to_num(self._values - model.means)
        pulls, spread, log_determinants = deviations @ precision, np.zeros(size * size), 0.0
        for rows, patterns, pattern_of in self._gaps:
            conditional = lapack.inv(precision[patterns[:, :, None], patterns[:, None, :]])
            masses, places = np.bincount(pattern_of, self._mass[rows]), patterns[pattern_of]
            guesses = -(conditional[pattern_of] @ np.take_along_axis(pulls[rows], places, axis=1)[..., None])
            np.put_along_axis(deviations[rows], places, guesses[..., 0], axis=1)
            cells = patterns[:, :, None] * size + patterns[:, None, :]
            spread += np.bincount(cells.ravel(), (conditional * masses[:, None, None]).ravel(), size * size)
            log_determinants += masses @ lapack.slogdet(conditional)[1]
        return deviations, spread.reshape(size, size), log_determinants

    def completed(self, model: Normal) -> Completed:
        deviations, spread, log_determinants = self.filled(model)
        means, sums = model.means, self._whole_sums
        products = (
            self._whole_products - np.outer(sums, means) - np.outer(means, sums) + self._whole_mass * outer(means)
        )
        products += (deviations.T * self._mass) @ deviations
        shift = (sums - self._whole_mass * means + self._mass @ deviations) / self.total
        distances = np.trace(lapack.solve(model.covariance, products))
        deviance = self.total * lapack.slogdet(model.covariance)[1] - log_determinants + distances
        return Completed(Normal(means + shift, (products + spread) / self.total - outer(shift)), float(deviance))

    def patterns(self) -> Iterator[tuple[Indices, Floats]]:
        """Batches of distinct sets of missing variables, each with the mass of its cases. The first is of no gaps."""
        yield np.empty((1, 0), np.intp), np.array([self._whole_mass])
        for rows, patterns, pattern_of in self._gaps:
            masses = np.bincount(pattern_of, self._mass[rows]).astype(float)
            yield from ((patterns[batch], masses[batch]) for batch in batches(len(masses), self.size**2, 1 << 20))

    def in_own_units(self, standard: Normal) -> Normal:
        return Normal(self.centre + self.unit * standard.means, standard.covariance * outer(self.unit))


def _alike(is_missing: Floats) -> Iterator[_Gaps]:
    """From cases in the order of how many values they lack."""
    start = 0
    for lacking, count in enumerate(np.bincount(is_missing.sum(axis=1)).tolist()):
        for batch in batches(count, lacking**2, 1 << 22):
            rows = slice(start + batch.start, start + batch.stop)
            places = np.nonzero(is_missing[rows])[1].reshape(-1, lacking)
            patterns, pattern_of = np.unique(places, axis=0, return_inverse=True)
            yield _Gaps(rows, patterns, pattern_of.ravel())
        start += count


class Estimate(NamedTuple):
    """In the standard units of its `Incomplete`."""

    model: Normal
    expected: Normal
    deviance: float


def _estimate(cases: Incomplete, start: Normal, fit: Callable[[Floats], Floats], precision: float) -> Estimate:
    model = start
    for _ in range(_MOST_STEPS):
        expected, deviance = cases.completed(model)
        if lapack.eigvalsh(expected.covariance)[0] < 1e-9:
            hint = "Some variables determine another, or too few cases have certain ones together. Leave one out."
            raise SycError("FIML has no solution: the covariances that fit best are singular.", hint=hint)
        better = Normal(expected.means, fit(expected.covariance))
        if max(np.abs(new - old).max() for new, old in zip(better, model, strict=True)) < precision:
            return Estimate(model, expected, deviance)
        model = better
    hint = "Too little is known of some variables. SCREEN shows the gaps."
    raise SycError(f"FIML did not converge in {_MOST_STEPS:,} steps.", hint=hint)


def saturated(cases: Incomplete, precision: float = _PRECISION) -> Estimate:
    """With any covariances."""
    return _estimate(cases, Normal(np.zeros(cases.size), np.eye(cases.size)), lambda expected: expected, precision)


def independent(cases: Incomplete) -> Estimate:
    return _estimate(
        cases, Normal(np.zeros(cases.size), np.eye(cases.size)), lambda own: np.diag(np.diag(own)), _PRECISION
    )


def factored(cases: Incomplete, start: Normal, count: int, search: Search, precision: float = _PRECISION) -> Estimate:
    """With so many common factors. Only the first step looks for rival optima."""

    def fit(expected: Floats) -> Floats:
        nonlocal search
        found = maximum_likelihood(expected[None], count, search)
        search = Search(None, precision, True, search.seed, found.uniqueness[0])
        implied: Floats = found.loadings[0] @ found.loadings[0].T + np.diag(found.uniqueness[0] * np.diag(expected))
        return implied

    return _estimate(cases, start, fit, precision)


def information(cases: Incomplete, loadings: Floats, uniqueness: Floats) -> Floats:
    """Fisher's, summed over the patterns of gaps: for the loadings, row by row, and then the uniquenesses."""
    size, count = loadings.shape
    precision = lapack.inv(loadings @ loadings.T + np.diag(uniqueness))
    both, mixed, unique = np.zeros((size, count, size, count)), np.zeros((size, count, size)), np.zeros((size, size))
    for patterns, masses in cases.patterns():
        # The inverse of the covariances of the variables present, with zeros for the others.
        rows = precision[patterns]
        blocks = precision[patterns[:, :, None], patterns[:, None, :]]
        inverses = precision - rows.mT @ lapack.solve(blocks, rows)
        pulls = inverses @ loadings
        weighted = inverses * masses[:, None, None]
        both += np.tensordot(weighted, loadings.T @ pulls, (0, 0)).transpose(0, 2, 1, 3)
        both += np.tensordot(pulls * masses[:, None, None], pulls, (0, 0)).transpose(0, 3, 2, 1)
        mixed += (weighted.transpose(2, 1, 0) @ pulls.transpose(1, 0, 2)).transpose(1, 2, 0)
        unique += np.einsum("gij,gij->ij", weighted, inverses) / 2
    beside = mixed.reshape(size * count, size)
    return np.block([[both.reshape(size * count, -1), beside], [beside.T, unique]])
