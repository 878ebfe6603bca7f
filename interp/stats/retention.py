"""How many factors to keep."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from interp.limits import require_memory
from interp.stats import lapack
from interp.stats.arrays import Floats, batches, diagonal, outer, standardised
from interp.stats.threads import in_parallel
from interp.stats.wide import sum_of_squared_products


def random_root(size: int, cases: int, count: int, random: np.random.Generator) -> Floats:
    """Roots of the cross-products of unrelated normal variables, by Bartlett's decomposition."""
    columns = min(size, cases - 1)
    root = np.zeros((count, size, columns))
    below, places = np.tril_indices(columns, -1), np.arange(columns)
    draws = random.standard_normal((count, len(below[0]) + (size - columns) * columns))
    root[:, *below] = draws[:, : len(below[0])]
    root[:, columns:] = draws[:, len(below[0]) :].reshape(count, size - columns, columns)
    root[:, places, places] = np.sqrt(random.chisquare(cases - 1 - places, (count, columns)))
    return root


def reduced(matrices: Floats) -> Floats:
    """With only the variance that the other variables predict on the diagonal."""
    residual = diagonal(matrices) / diagonal(lapack.inv(standardised(matrices)))
    found: Floats = matrices - residual[..., None] * np.eye(matrices.shape[-1])
    return found


class Unrelated(NamedTuple):
    """The sample of unrelated normal variables that parallel analysis imitates."""

    deviations: Floats
    cases: int
    noise: Floats
    """How much more each coefficient varies than a Pearson correlation of those cases would."""
    weights: Floats | None = None
    """Those of the cases, if they are to be drawn one by one."""

    def roots(self, count: int, random: np.random.Generator) -> Floats:
        """Of so many matrices, before any noise."""
        if self.weights is None:
            roots = random_root(len(self.deviations), self.cases, count, random)
        else:
            roots = random.standard_normal((count, len(self.deviations), self.cases))
            roots -= (roots @ self.weights / self.weights.sum())[..., None]
            roots *= np.sqrt(self.weights)
        roots *= (self.deviations / np.linalg.norm(roots, axis=2))[..., None]
        return roots


def parallel_analysis(
    unrelated: Unrelated, draws: int, seed: int, advance: Callable[[int], object], common: bool = False
) -> Floats:
    """The 95th percentile of each eigenvalue for unrelated normal variables (Horn 1965; Glorfeld 1995).

    For `common` factors the eigenvalues are those of the `reduced` matrix (Humphreys and Montanelli 1975).
    """
    size = len(unrelated.deviations)
    is_wide = size >= unrelated.cases and bool((unrelated.noise == 1).all())
    if not is_wide:
        require_memory(4 * size**2, f"Parallel analysis of {size:,} variables")

    def eigenvalues(batch: range) -> Floats:
        roots = unrelated.roots(len(batch), np.random.default_rng([seed, batch.start]))
        if is_wide:
            return lapack.eigvalsh(roots.mT @ roots)[:, ::-1]
        matrices = roots @ roots.mT * np.where(np.eye(size), 1, unrelated.noise)
        return lapack.eigvalsh(reduced(matrices) if common else matrices)[:, ::-1]

    found = []
    for values in in_parallel(eigenvalues, batches(draws, size * size)):
        found.append(values)
        advance(len(values))
    percentiles: Floats = np.quantile(np.concatenate(found), 0.95, axis=0)
    return np.pad(percentiles, (0, size - len(percentiles)))


def average_partial_correlations(components: Floats) -> Floats:
    """Velicer's (1976) mean squared partial correlation with 0, 1, 2... components removed, from all their loadings."""
    size = len(components)
    variances_left = np.cumsum(components[:, ::-1] ** 2, axis=1)[:, ::-1]
    # With few components it is quicker never to form the matrix.
    rest = components @ components.T if components.shape[1] == size else None
    averages: list[float] = []
    for removed, variances in enumerate(variances_left.T[: size - 1]):
        # With q dimensions left the average cannot fall below this, so the rest need not be tried.
        least_possible = (size / (components.shape[1] - removed) - 1) / (size - 1)
        if variances.min() < 1e-10 or (removed > 9 and least_possible > min(averages)):
            break
        if rest is None:
            total = sum_of_squared_products(components[:, removed:] / np.sqrt(variances)[:, None])
        else:
            total = (standardised(rest) ** 2).sum() - size
            rest -= outer(components[:, removed])
        averages.append(total / (size * (size - 1)))
    return np.array(averages)
