"""The uniquenesses at which a discrepancy is least, for a stack `(n, p, p)` of matrices, by Newton's method."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, Indices, batches, diagonal, joined, outer, standardised
from interp.stats.linear import eigen
from interp.stats.threads import in_parallel

LEAST_UNIQUENESS = 0.005
"""As a share of the variable's variance."""
_MANY_STEPS = 8


class Extraction(NamedTuple):
    loadings: Floats
    uniqueness: Floats
    """As a share of each variable's variance."""
    converged: Flags
    iterations: Indices
    discrepancy: Floats
    has_rivals: Flags
    """Whether other starts led to other minima."""

    def adopt(self, items: Indices, other: Extraction, other_items: Indices) -> None:
        """Take another extraction's minima in place of some of these."""
        self.loadings[items] = other.loadings[other_items]
        self.uniqueness[items] = other.uniqueness[other_items]
        self.converged[items] = other.converged[other_items]
        self.iterations[items] = other.iterations[other_items]
        self.discrepancy[items] = other.discrepancy[other_items]


class Stopping(NamedTuple):
    """Iteration ends when no uniqueness would change by more than `change`."""

    iterations: int = 500
    change: float = 1e-8


class Spectrum(NamedTuple):
    """The eigenvalues and vectors of the matrix that a method reduces, for some uniquenesses."""

    values: Floats
    vectors: Floats
    left_out: Flags
    """The eigenvalues that the factors do not account for. The discrepancy is a sum over them."""

    def of(self, items: Indices | Flags) -> Spectrum:
        return Spectrum(self.values[items], self.vectors[items], self.left_out[items])

    def store(self, items: Indices, found: Spectrum) -> None:
        self.values[items] = found.values
        self.vectors[items] = found.vectors
        self.left_out[items] = found.left_out


class MaximumLikelihood:
    """Jöreskog's (1967) discrepancy, as a function of the logarithms of the uniquenesses."""

    longest_step = 1.0

    def __init__(self, matrices: Floats, count: int) -> None:
        self.matrices, self.count = standardised(matrices), count
        self.deviations = np.sqrt(diagonal(matrices))

    def start(self) -> Floats:
        uniqueness: Floats = (1 - 0.5 * self.count / self.matrices.shape[1]) / diagonal(lapack.inv(self.matrices))
        return uniqueness

    def parameters(self, uniqueness: Floats) -> Floats:
        return np.log(uniqueness)

    def uniqueness(self, parameters: Floats) -> Floats:
        return np.exp(parameters)

    def spectrum(self, items: Indices, parameters: Floats) -> Spectrum:
        values, vectors = eigen(self.matrices[items] * outer(np.exp(-parameters / 2)))
        return Spectrum(values, vectors, (values <= 1) | (np.arange(values.shape[1]) >= self.count))

    def terms(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """For each eigenvalue: its part of the discrepancy, its weight in the gradient, and in the Hessian."""
        return values - np.log(values) - 1, 1 - values, values

    def coupling(self, left_out: Floats, kept: Floats) -> Floats:
        """The Hessian's weight for an eigenvalue left out together with one kept (Jennrich and Robinson 1969)."""
        return (left_out - 1) * (left_out + kept) / np.minimum(left_out - kept, -1e-10)

    def hessian(self, spectrum: Spectrum, exact: Flags) -> Floats:
        return hessian(self, spectrum, exact)

    def units(self, items: Indices) -> Floats:
        """How much the reduced matrix's own parameter changes with ours."""
        units: Floats = np.ones_like(self.deviations[items])
        return units

    def loadings(self, parameters: Floats, spectrum: Spectrum) -> Floats:
        sizes = np.sqrt(np.maximum(spectrum.values[:, None, : self.count] - 1, 0))
        loadings: Floats = (
            (self.deviations * np.exp(parameters / 2))[..., None] * spectrum.vectors[..., : self.count] * sizes
        )
        return loadings


class GeneralisedLeastSquares(MaximumLikelihood):
    """Jöreskog and Goldberger's (1972). It has the same loadings, and is a function of the inverse eigenvalues."""

    def terms(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        inverses = 1 / values
        return (inverses - 1) ** 2 / 2, inverses * (inverses - 1), inverses

    def hessian(self, spectrum: Spectrum, exact: Flags) -> Floats:
        values, vectors, left_out = spectrum
        _, slopes, inverses = self.terms(values)

        def weighted(weights: Floats) -> Floats:
            return (vectors * (weights * left_out)[:, None, :]) @ vectors.mT

        further = np.eye(values.shape[1]) * gradient(self, spectrum)[:, None, :]
        for factor in range(self.count):
            own, is_kept = inverses[:, factor, None], ~left_out[:, factor, None]
            further += outer(vectors[..., factor]) * weighted(
                2 * slopes * own * is_kept / np.maximum(inverses - own, 1e-10)
            )
        total: Floats = weighted(inverses) ** 2 + further * exact[:, None, None]
        return total


class LeastSquares:
    """Half the sum of squared residuals, as a function of the uniquenesses."""

    longest_step = 0.2

    def __init__(self, matrices: Floats, count: int) -> None:
        self.unit = diagonal(matrices).mean(axis=1)[:, None, None]
        self.matrices, self.count = matrices / self.unit, count

    def start(self) -> Floats:
        """One minus the squared multiple correlations."""
        uniqueness: Floats = 1 / diagonal(lapack.inv(standardised(self.matrices)))
        return uniqueness

    def parameters(self, uniqueness: Floats) -> Floats:
        return uniqueness

    def uniqueness(self, parameters: Floats) -> Floats:
        return parameters

    def spectrum(self, items: Indices, parameters: Floats) -> Spectrum:
        values, vectors = eigen(self.matrices[items] * (1 - parameters[..., None] * np.eye(parameters.shape[1])))
        return Spectrum(values, vectors, (values <= 0) | (np.arange(values.shape[1]) >= self.count))

    def terms(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        return values**2 / 2, -values, np.ones_like(values)

    def coupling(self, left_out: Floats, kept: Floats) -> Floats:
        return 2 * left_out / np.minimum(left_out - kept, -1e-10)

    def hessian(self, spectrum: Spectrum, exact: Flags) -> Floats:
        return hessian(self, spectrum, exact)

    def units(self, items: Indices) -> Floats:
        return diagonal(self.matrices)[items]

    def loadings(self, parameters: Floats, spectrum: Spectrum) -> Floats:
        loadings = spectrum.vectors[..., : self.count] * np.sqrt(np.maximum(spectrum.values[:, None, : self.count], 0))
        communality = (loadings**2).sum(axis=2) / diagonal(self.matrices)
        shrunk = np.sqrt((1 - LEAST_UNIQUENESS) / np.maximum(communality, 1 - LEAST_UNIQUENESS))
        bounded: Floats = loadings * shrunk[..., None] * np.sqrt(self.unit)
        return bounded


Problem = MaximumLikelihood | LeastSquares
Step = Callable[[Problem, Indices, Floats, Spectrum], Floats]


def discrepancy(problem: Problem, spectrum: Spectrum) -> Floats:
    total: Floats = (problem.terms(spectrum.values)[0] * spectrum.left_out).sum(axis=1)
    return total


def gradient(problem: Problem, spectrum: Spectrum) -> Floats:
    weights = problem.terms(spectrum.values)[1] * spectrum.left_out
    return (spectrum.vectors**2 @ weights[..., None])[..., 0]


def hessian(problem: Problem, spectrum: Spectrum, exact: Flags) -> Floats:
    """The second derivatives where `exact`. Elsewhere their expectation, which is safer far from the minimum."""
    values, vectors, left_out = spectrum
    vectors = np.ascontiguousarray(vectors)
    exactly = exact[:, None]

    def weighted(weights: Floats) -> Floats:
        return (vectors * (weights * left_out)[:, None, :]) @ vectors.mT

    kept = vectors[..., : problem.count] * ~left_out[:, None, : problem.count]
    projection = np.eye(values.shape[1]) - kept @ kept.mT
    if not exact.any():
        return projection**2
    total = projection * weighted(np.where(exactly, problem.terms(values)[2], 1))
    for factor in range(problem.count):
        total += outer(kept[..., factor]) * weighted(problem.coupling(values, values[:, factor, None]) * exactly)
    return total


def newton_step(problem: Problem, items: Indices, parameters: Floats, spectrum: Spectrum) -> Floats:
    """Newton's step for the uniquenesses that are free. One that presses on a bound goes to it."""
    low, high = problem.parameters(np.array([LEAST_UNIQUENESS, 1.0]))
    slope, units = gradient(problem, spectrum), problem.units(items)
    near = np.minimum(np.abs(slope), 1e-4)
    at_low, at_high = (parameters <= low + near) & (slope > 0), (parameters >= high - near) & (slope < 0)
    free = ~(at_low | at_high)
    slope = np.where(free & (np.abs(slope) > 1e-13), slope, 0)
    steepness = np.abs(slope).max(axis=1)
    exact = steepness < 0.05
    # The expected Hessian can be singular, so a ridge that grows with the slope steadies it.
    ridge = np.where(exact, 1e-12, np.minimum(steepness, 0.5) / 10)
    curvature = problem.hessian(spectrum, exact) * outer(free)
    curvature += np.eye(free.shape[1]) * np.where(free, ridge[:, None], 1)[:, None]
    try:
        lapack.cholesky(curvature)
        step = -lapack.solve(curvature, slope[..., None])[..., 0]
    except np.linalg.LinAlgError:
        # Near a saddle, go downhill along every direction.
        values, vectors = lapack.eigh(curvature)
        step = -(vectors @ (vectors.mT @ slope[..., None] / np.maximum(np.abs(values), 1e-10)[..., None]))[..., 0]
    step = step / units
    step /= np.maximum(np.abs(step).max(axis=1, keepdims=True) / problem.longest_step, 1)
    return np.where(at_low, low - parameters, np.where(at_high, high - parameters, step))


def principal_axis_step(problem: Problem, items: Indices, parameters: Floats, spectrum: Spectrum) -> Floats:
    """The textbook iteration, which puts the new communalities on the diagonal, is a plain step down the gradient."""
    return -gradient(problem, spectrum) / problem.units(items)


def minimise(problem: Problem, step_of: Step, stopping: Stopping, start: Floats | None = None) -> Extraction:
    """Step each matrix's uniquenesses downhill, within their bounds, until they stop changing."""
    low, high = problem.parameters(np.array([LEAST_UNIQUENESS, 1.0]))
    parameters = np.clip(problem.parameters(problem.start() if start is None else start), low, high)
    active = np.arange(len(parameters))
    spectrum = problem.spectrum(active, parameters)
    value, iterations = discrepancy(problem, spectrum), np.ones(len(active), np.intp)
    converged = np.zeros(len(active), bool)
    while len(active):
        here = parameters[active]
        step = step_of(problem, active, here, spectrum.of(active))
        converged[active] = np.abs(np.clip(here + step, low, high) - here).max(axis=1) < stopping.change
        going = ~converged[active] & (iterations[active] < stopping.iterations)
        trying = active = active[going]
        step = step[going]
        iterations[active] += 1
        while len(trying):
            trial = np.clip(parameters[trying] + step, low, high)
            found = problem.spectrum(trying, trial)
            reached = discrepancy(problem, found)
            # What a very short step gains is lost in the rounding of the discrepancy, so it is taken on trust.
            is_short = ~(np.abs(step).max(axis=1) > 1e-5)
            better = (reached <= value[trying]) | is_short
            accepted = trying[better]
            parameters[accepted], value[accepted] = trial[better], reached[better]
            spectrum.store(accepted, found.of(better))
            trying, step = trying[~better], step[~better] / 3
    loadings, uniqueness = problem.loadings(parameters, spectrum), problem.uniqueness(parameters)
    return Extraction(loadings, uniqueness, converged, iterations, value, np.zeros_like(converged))


def best_minimum(
    method: Callable[[Floats, int], Problem], matrices: Floats, count: int, random: np.random.Generator
) -> Extraction:
    """From the usual start and, where that ends on a bound or takes long, from others too.

    Both are signs of more factors than the data support, and the discrepancy then has several minima.
    """
    best = minimise(method(matrices, count), newton_step, Stopping())
    doubtful = np.flatnonzero((best.iterations >= _MANY_STEPS) | is_heywood(best.uniqueness).any(axis=1))
    if not len(doubtful):
        return best
    size = matrices.shape[1]
    usual = method(matrices[doubtful], count).start()
    # Dealt out by rank, so that the order of the variables does not matter.
    ranks = usual.argsort(axis=1).argsort(axis=1)
    shares = random.uniform(0.05, 1.2, (8 if size <= 100 else 2, size))

    def from_other_starts(batch: range) -> Extraction:
        starts = (shares[batch][:, ranks] * usual).reshape(-1, size)
        return minimise(method(np.tile(matrices[doubtful], (len(batch), 1, 1)), count), newton_step, Stopping(), starts)

    others = joined(in_parallel(from_other_starts, batches(len(shares), len(doubtful) * size**2, 1 << 16)))
    for tried in np.arange(len(others.converged)).reshape(-1, len(doubtful)):
        gain = np.where(others.converged[tried], best.discrepancy[doubtful] - others.discrepancy[tried], 0)
        differs = np.abs(gain) > 1e-7 * best.discrepancy[doubtful] + 1e-10
        best.has_rivals[doubtful] |= differs
        lower = differs & (gain > 0)
        best.adopt(doubtful[lower], others, tried[lower])
    return best


def is_heywood(uniqueness: Floats) -> Flags:
    return uniqueness <= LEAST_UNIQUENESS * (1 + 1e-6)
