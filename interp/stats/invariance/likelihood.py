"""One group's factor model with means: Σ = Λ Φ Λ' + Ψ and μ = τ + Λ κ (Sörbom 1974)."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Floats, Indices


class Sample(NamedTuple):
    size: float
    means: Floats
    covariance: Floats
    """With the divisor n."""


class Parameters(NamedTuple):
    """Those of one group, or a stack of them."""

    loadings: Floats
    intercepts: Floats
    uniqueness: Floats
    phi: Floats
    factor_means: Floats

    @property
    def covariance(self) -> Floats:
        return self.loadings @ self.phi @ self.loadings.T + np.diag(self.uniqueness)

    @property
    def means(self) -> Floats:
        return self.intercepts + self.loadings @ self.factor_means


class Layout:
    """Where each parameter lies in a group's vector. The two triangles of `phi` have the same places."""

    def __init__(self, variables: int, factors: int) -> None:
        self.variables, self.factors, self.size = variables, factors, 0
        self.loadings = self._next(variables * factors).reshape(variables, factors)
        self.intercepts = self._next(variables)
        self.uniqueness = self._next(variables)
        rows, columns = np.tril_indices(factors)
        self.phi = np.zeros((factors, factors), np.intp)
        self.phi[rows, columns] = self.phi[columns, rows] = self._next(len(rows))
        self.factor_means = self._next(factors)

    def _next(self, count: int) -> Indices:
        self.size += count
        return np.arange(self.size - count, self.size)

    def unpacked(self, vector: Floats) -> Parameters:
        return Parameters(
            vector[..., self.loadings],
            vector[..., self.intercepts],
            vector[..., self.uniqueness],
            vector[..., self.phi],
            vector[..., self.factor_means],
        )

    def start(self, loadings: Floats, intercepts: Floats, uniqueness: Floats) -> Floats:
        """The vector with uncorrelated factors of mean 0 and variance 1."""
        vector = np.zeros(self.size)
        vector[self.loadings] = loadings
        vector[self.intercepts] = intercepts
        vector[self.uniqueness] = uniqueness
        vector[self.phi] = np.eye(self.factors)
        return vector


def chi_square(sample: Sample, parameters: Parameters) -> float:
    """Twice the log likelihood ratio against the saturated model. It is infinite where Σ is no covariance matrix."""
    try:
        root = lapack.cholesky(parameters.covariance)
    except np.linalg.LinAlgError:
        return math.inf
    whitening = lapack.inv(root)
    ratio = whitening @ sample.covariance @ whitening.T
    gap = whitening @ (sample.means - parameters.means)
    return float(sample.size * (np.trace(ratio) - lapack.slogdet(ratio)[1] - len(gap) + gap @ gap))


def score_and_information(sample: Sample, layout: Layout, vector: Floats) -> tuple[Floats, Floats]:
    """The gradient of the log likelihood, and its expected information.

    With W the inverse of Σ, the information of parameters a and b is tr(W Σa W Σb) / 2 + μa' W μb for each case, where
    Σa and μa are derivatives. Every Σa has the form u v' + v u', which turns the trace into products of vectors.
    """
    parameters = layout.unpacked(vector)
    u, v, mean_slopes = _derivatives(layout, parameters)
    covariance = parameters.covariance
    weight = lapack.inv(covariance)
    gap = sample.means - parameters.means
    residual = weight @ (sample.covariance + np.outer(gap, gap) - covariance) @ weight
    score = (u @ residual * v).sum(axis=1) + mean_slopes @ weight @ gap
    mixed = u @ weight @ v.T
    information = (u @ weight @ u.T) * (v @ weight @ v.T) + mixed * mixed.T + mean_slopes @ weight @ mean_slopes.T
    return sample.size * score, sample.size * information


def _derivatives(layout: Layout, parameters: Parameters) -> tuple[Floats, Floats, Floats]:
    """A row for each parameter: u and v, such that Σ changes by u v' + v u', and the change in μ."""
    u, v, mean_slopes = np.zeros((3, layout.size, layout.variables))
    loadings, unit = parameters.loadings, np.eye(layout.variables)
    structure = loadings @ parameters.phi
    for j in range(layout.factors):
        u[layout.loadings[:, j]] = unit
        v[layout.loadings[:, j]] = structure[:, j]
        mean_slopes[layout.loadings[:, j]] = unit * parameters.factor_means[j]
        u[layout.phi[j, : j + 1]] = loadings[:, j]
        v[layout.phi[j, :j]] = loadings[:, :j].T
        v[layout.phi[j, j]] = loadings[:, j] / 2
    u[layout.uniqueness] = unit
    v[layout.uniqueness] = unit / 2
    mean_slopes[layout.intercepts] = unit
    mean_slopes[layout.factor_means] = loadings.T
    return u, v, mean_slopes
