"""How many factors to keep."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from interp.stats.arrays import Floats, batches, diagonal, in_parallel, outer, standardised
from interp.stats.linear import eigen


def random_root(size: int, cases: int, count: int, random: np.random.Generator) -> Floats:
    """Roots of the cross-products of unrelated normal variables, by Bartlett's decomposition."""
    columns = min(size, cases - 1)
    root = np.zeros((count, size, columns))
    below, places = np.tril_indices(size, -1, columns), np.arange(columns)
    root[:, *below] = random.standard_normal((count, len(below[0])))
    root[:, places, places] = np.sqrt(random.chisquare(cases - 1 - places, (count, columns)))
    return root


def reduced(matrices: Floats) -> Floats:
    """With only the variance that the other variables predict on the diagonal."""
    residual = diagonal(matrices) / diagonal(np.linalg.inv(standardised(matrices)))
    found: Floats = matrices - residual[..., None] * np.eye(matrices.shape[-1])
    return found


def parallel_analysis(
    deviations: Floats,
    cases: int,
    noise: Floats,
    draws: int,
    seed: int,
    advance: Callable[[int], object],
    common: bool = False,
) -> Floats:
    """The 95th percentile of each eigenvalue for unrelated normal variables (Horn 1965; Glorfeld 1995).

    `noise` says how much more each coefficient varies than a Pearson correlation of that many cases would. For
    `common` factors the eigenvalues are those of the `reduced` matrix (Humphreys and Montanelli 1975).
    """
    size = len(deviations)

    def eigenvalues(batch: range) -> Floats:
        root = random_root(size, cases, len(batch), np.random.default_rng([seed, batch.start]))
        matrices = standardised(root @ root.mT) * np.where(np.eye(size), 1, noise) * outer(deviations)
        return np.linalg.eigvalsh(reduced(matrices) if common else matrices)[:, ::-1]

    found = []
    for values in in_parallel(eigenvalues, batches(draws, size * size)):
        found.append(values)
        advance(len(values))
    percentiles: Floats = np.quantile(np.concatenate(found), 0.95, axis=0)
    return percentiles


def average_partial_correlations(correlation: Floats) -> Floats:
    """Velicer's (1976) mean squared partial correlation with 0, 1, 2... components removed."""
    size = len(correlation)
    values, vectors = eigen(correlation)
    rest = correlation.copy()
    averages: list[float] = []
    for removed in range(size - 1):
        # With q dimensions left the average cannot fall below this, so the rest need not be tried.
        least_possible = (size / (size - removed) - 1) / (size - 1)
        if diagonal(rest).min() < 1e-10 or (removed > 9 and least_possible > min(averages)):
            break
        averages.append(((standardised(rest) ** 2).sum() - size) / (size * (size - 1)))
        rest -= values[removed] * outer(vectors[:, removed])
    return np.array(averages)
