"""Which variables a model's equalities fit worst: Rao's score tests for letting one variable differ among groups."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, Indices
from interp.stats.invariance.models import Levels
from interp.stats.invariance.scoring import LEAST_RIDGE, Estimate, profiles, total_information, with_ridge
from interp.stats.tails import chi_square_tail

Part = Literal["loadings", "intercept"]


class Release(NamedTuple):
    """The test of one variable's loadings or intercept. Its chi-square is about what freeing them would gain."""

    variable: int
    part: Part
    chi_square: float
    df: int
    adjusted_p: float
    """By Bonferroni's rule, for all the tests of loadings and intercepts."""


def releases(levels: Levels, held: Flags) -> list[Release]:
    """Loadings are tested in the metric model and intercepts in the scalar, if proper. The worst of each come first."""
    layout, variables = levels.metric.estimate.model.layout, np.flatnonzero(held)
    families: list[tuple[Part, Estimate, Indices]] = [
        ("loadings", levels.metric.estimate, layout.loadings[variables]),
        ("intercept", levels.scalar.estimate, layout.intercepts[variables, None]),
    ]
    found = []
    for part, estimate, places in families:
        if not estimate.is_proper:
            continue
        df = places.shape[1] * (len(estimate.vectors) - 1)
        statistics = _score_statistics(estimate, places)
        adjusted = 0.0
        for place in np.argsort(-statistics):
            if adjusted < 1:  # Tails are slow, and once one p reaches 1 the rest do.
                adjusted = min(chi_square_tail(statistics[place], df) * len(families) * len(variables), 1)
            found.append(Release(int(variables[place]), part, float(statistics[place]), df, adjusted))
    return found


def _score_statistics(estimate: Estimate, releasing: Indices) -> Floats:
    """For each row of places: s' V⁻¹ s, where s is their scores in all groups but the first.

    V is the information of those scores, less what estimating the shared parameters takes from it.
    """
    parts = profiles(estimate.model, estimate.vectors)
    covariance = lapack.inv(with_ridge(total_information(parts), 100 * LEAST_RIDGE))
    statistics = []
    for rows in np.searchsorted(estimate.model.shared, releasing):
        scores = np.concatenate([part.score[rows] for part in parts[1:]])
        mixed = np.concatenate([part.information[rows] for part in parts[1:]])
        variance = -mixed @ covariance @ mixed.T
        for group, part in enumerate(parts[1:]):
            block = slice(group * len(rows), (group + 1) * len(rows))
            variance[block, block] += part.information[np.ix_(rows, rows)]
        statistics.append(scores @ lapack.pinv(variance, rcond=1e-9, hermitian=True) @ scores)
    return np.array(statistics)
