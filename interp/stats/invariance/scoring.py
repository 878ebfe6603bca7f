"""Fisher scoring for groups that share some parameters.

Each group's own parameters are eliminated before the shared ones are solved for, so the work grows only in proportion
to the number of groups. Nothing fixes the factors' rotation, scale or origin: the likelihood is flat in those
directions, and a small ridge on the information keeps the steps out of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, Indices
from interp.stats.invariance.likelihood import Layout, Parameters, Sample, chi_square, score_and_information

LEAST_RIDGE = 1e-10
"""As a share of the diagonal of the information."""
_MOST_RIDGE = 0.1
_MOST_STEPS = 500
_SHORTEST_STEP = 1e-6
_GAIN_PER_CASE = 1e-12
"""Iteration ends when a step would lower the chi-square by less than this."""


class Model(NamedTuple):
    """Places in a group's vector that are in neither `shared` nor `own` keep their starting values."""

    samples: Sequence[Sample]
    layout: Layout
    shared: Indices
    own: Indices

    def chi_square(self, vectors: Floats) -> float:
        pairs = zip(self.samples, vectors, strict=True)
        return sum(chi_square(sample, self.layout.unpacked(vector)) for sample, vector in pairs)


class Estimate(NamedTuple):
    model: Model
    vectors: Floats
    """A row for each group."""
    chi_square: float
    converged: bool

    @property
    def parameters(self) -> Parameters:
        return self.model.layout.unpacked(self.vectors)

    @property
    def improper_uniqueness(self) -> Flags:
        """Groups by variables."""
        return self.parameters.uniqueness <= 0

    @property
    def improper_phi(self) -> Flags:
        """The groups whose factor covariance matrix is not positive definite."""
        values = lapack.eigvalsh(self.parameters.phi)
        found: Flags = values[:, 0] <= 1e-8 * np.abs(values[:, -1])
        return found

    @property
    def is_proper(self) -> bool:
        return self.converged and not self.improper_uniqueness.any() and not self.improper_phi.any()


class Profile(NamedTuple):
    """A group's part in the equations for the shared parameters, once its own are eliminated."""

    score: Floats
    information: Floats
    own_score: Floats
    own_covariance: Floats
    """The inverse of the own parameters' information."""
    response: Floats
    """How the best own parameters move with the shared ones."""


def with_ridge(information: Floats, ridge: float) -> Floats:
    """The floor is for parameters that have no information, as the variance of a factor without loadings."""
    return information + np.diag(ridge * np.maximum(np.diag(information), 1e-6))


def profiles(model: Model, vectors: Floats, ridge: float = LEAST_RIDGE) -> list[Profile]:
    found = []
    for sample, vector in zip(model.samples, vectors, strict=True):
        score, information = score_and_information(sample, model.layout, vector)
        own_rows = information[model.own]
        own_covariance = lapack.inv(with_ridge(own_rows[:, model.own], ridge))
        mixed = own_rows[:, model.shared]
        response = -own_covariance @ mixed
        shared_score = score[model.shared] + response.T @ score[model.own]
        shared_information = information[model.shared][:, model.shared] + mixed.T @ response
        found.append(Profile(shared_score, shared_information, score[model.own], own_covariance, response))
    return found


def total_information(parts: Sequence[Profile]) -> Floats:
    total = np.zeros_like(parts[0].information)
    for part in parts:
        total += part.information
    return total


def _scoring_step(model: Model, vectors: Floats, ridge: float) -> tuple[Floats, float]:
    """The step for each group, and how far it is expected to lower the chi-square."""
    parts = profiles(model, vectors, ridge)
    score = np.sum([part.score for part in parts], axis=0)
    shared_step = lapack.solve(with_ridge(total_information(parts), ridge), score)
    steps, gain = np.zeros_like(vectors), score @ shared_step
    for step, part in zip(steps, parts, strict=True):
        alone = part.own_covariance @ part.own_score
        step[model.shared] = shared_step
        step[model.own] = alone + part.response @ shared_step
        gain += part.own_score @ alone
    return steps, float(gain)


def fit(model: Model, start: Floats) -> Estimate:
    """A step that gains too little is halved, and the ridge is then raised for the next, as Marquardt (1963) does."""
    vectors, value, ridge = start, model.chi_square(start), 1e-6
    enough = _GAIN_PER_CASE * sum(sample.size for sample in model.samples)
    for _ in range(_MOST_STEPS):
        try:
            steps, gain = _scoring_step(model, vectors, ridge)
        except np.linalg.LinAlgError:
            break
        if abs(gain) < enough:
            return Estimate(model, vectors, max(value, 0), converged=True)
        length, reached = 1.0, model.chi_square(vectors + steps)
        while length > _SHORTEST_STEP and not value - reached >= length * abs(gain) / 4:
            length /= 2
            reached = model.chi_square(vectors + length * steps)
        if reached < value:
            vectors, value = vectors + length * steps, reached
        elif ridge == _MOST_RIDGE:
            break
        ridge = max(ridge / 10, LEAST_RIDGE) if length == 1 else min(ridge * 10, _MOST_RIDGE)
    return Estimate(model, vectors, value, converged=False)
