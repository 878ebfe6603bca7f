"""Where two solutions differ: in single variables, in their keying, in a split factor, or only in rotation."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, inner
from interp.stats.matching import (
    FAIR,
    UNMATCHED,
    best_partners,
    congruence,
    paired_congruence,
    reached,
    unit_columns,
)
from interp.stats.rotation import orthogonal_procrustes

_NO_DIFFERENCE = 1e-4
"""As a share of the largest loading. Refits are no more precise than this."""

_MOST_FACTORS_TRIED_BOTH_WAYS = 10
_COST_OF_A_REVERSAL = 0.05
"""As a share of a variable's mean sum of squared loadings."""
_HARMLESS_FALL = 0.03
_LEFT_ONCE_MENDED = 0.6
"""The share of its factor's shortfall from 1 that may remain once a variable is reflected."""
_REVERSED, _CLOSE = -0.7, 0.93


class Items(NamedTuple):
    """The first solution's loadings less the second's, with limits that hold for all cells at once."""

    differences: Floats
    margins: Floats
    """Half the width of each cell's 95% interval."""
    p: Floats
    """For each variable, the chance that some variable would stand out as far, were none to differ."""


class Scores(NamedTuple):
    """How far each variable stands out, in one loading or in its whole row. Neither finds all that the other does."""

    differences: Floats
    reach: Floats
    """For each loading, the difference that would score 1."""
    observed: Floats
    largest: Floats
    """The largest score of any variable, in each resample."""

    @staticmethod
    def of(differences: Floats, refits: Floats, largest_loading: float) -> Scores:
        precision, errors = _NO_DIFFERENCE * largest_loading, refits - differences
        spread = np.maximum(np.sqrt((errors**2).mean(axis=0)), precision)
        # The observed differences come first. One that is within rounding never stands out.
        both = np.concatenate([np.where(np.abs(differences) > precision, differences, 0)[None], errors])
        by_loading, by_row = (np.abs(both) / spread).max(axis=2), _row_distances(both, precision)
        loading_limit, row_limit = (max(np.quantile(each[1:].max(axis=1), 0.95), 1) for each in (by_loading, by_row))
        scores = np.maximum(by_loading / loading_limit, by_row / row_limit)
        return Scores(differences, spread * loading_limit, scores[0], scores[1:].max(axis=1))

    def tested(self, family: Sequence[Scores]) -> Items:
        """Against the largest score in each resample of all comparisons in the family (Westfall and Young 1993)."""
        largest = np.sort(np.max([each.largest for each in family], axis=0))
        as_far = len(largest) - np.searchsorted(largest, self.observed)
        margins = self.reach * max(np.quantile(largest, 0.95, method="higher"), 1)
        return Items(self.differences, margins, (1 + as_far) / (1 + len(largest)))


def _row_distances(stack: Floats, precision: float) -> Floats:
    """Mahalanobis's, of each variable's row from zero. All rows share in the covariances, so that none is favoured."""
    rows = stack.transpose(1, 0, 2)
    covariances = rows.mT @ rows / len(stack) + precision**2 * np.eye(stack.shape[2])
    distances: Floats = np.sqrt(((rows @ lapack.inv(covariances)) * rows).sum(axis=2)).T
    return distances


def fitted_to(aim: Floats, loadings: Floats, oblique: bool) -> Floats:
    """The loadings turned as near to the aim as they go. Obliquely, the factors' lengths are free too."""
    turned: Floats = loadings @ (lapack.pinv(loadings) @ aim if oblique else orthogonal_procrustes(loadings, aim))
    return turned


def share_left(aim: Floats, before: Floats, after: Floats) -> float:
    """Of the squared distance from the aim's columns, whatever the lengths of the columns."""
    gaps_before, gaps_after = (np.nan_to_num(unit_columns(aim) - unit_columns(each)) for each in (before, after))
    return float(inner(gaps_after, gaps_after) / inner(gaps_before, gaps_before))


def reversed_variables(first: Floats, second: Floats) -> Flags:
    """The variables that the second solution seems to have keyed the other way.

    Factors are paired by the sizes of their loadings, which keying leaves alone. Their signs are then chosen for the
    best agreement, given that any variable may be reversed at a small cost.
    """
    partners = best_partners(np.nan_to_num(congruence(np.abs(first), np.abs(second))))
    paired = np.flatnonzero(partners != UNMATCHED)
    ours, theirs = (np.nan_to_num(unit_columns(each)) for each in (first[:, paired], second[:, partners[paired]]))
    theirs = theirs * _best_signs(ours * theirs)
    lengths = np.minimum(np.linalg.norm(ours, axis=1), np.linalg.norm(theirs, axis=1))
    has_loadings = lengths > 0.4 * np.sqrt(len(paired) / len(ours))
    found: Flags = has_loadings & (np.nan_to_num(paired_congruence(ours.T, theirs.T)) < _REVERSED)
    if not found.any():
        return found
    before, after = reached(first, second), reached(first, np.where(found[:, None], -second, second))
    pairs = min(first.any(axis=0).sum(), second.any(axis=0).sum())
    # Reversing a whole scale can hide a change in its cross-loadings, but only at some other factor's expense.
    is_better = after.sum() > before.sum() + 0.01 * pairs and (after > before - _HARMLESS_FALL)[after > 0].all()
    is_mended = 1 - after <= _LEFT_ONCE_MENDED * (1 - before)
    found &= is_mended[paired[np.abs(ours).argmax(axis=1)]]
    if is_better and after.sum() >= FAIR * pairs:
        return found
    return np.zeros_like(found)


def _best_signs(products: Floats) -> Floats:
    variables, factors = products.shape
    cost = _COST_OF_A_REVERSAL * factors / variables

    def worth(signs: Floats) -> Floats:
        agreement = signs @ products.T
        total: Floats = np.maximum(agreement, -agreement - cost).sum(axis=-1)
        return total

    if factors <= _MOST_FACTORS_TRIED_BOTH_WAYS:
        choices = np.array(list(product((1.0, -1.0), repeat=factors)))
        best: Floats = choices[worth(choices).argmax()]
        return best
    signs = np.where(products.sum(axis=0) < 0, -1.0, 1.0)
    while True:
        neighbours = signs * (1 - 2 * np.eye(factors))
        if worth(neighbours).max() <= worth(signs) + 1e-12:
            return signs
        signs = neighbours[worth(neighbours).argmax()]


class Split(NamedTuple):
    whole: int
    parts: tuple[int, int]
    congruence: float
    """That of the whole with the best combination of its parts."""


def splits(wholes: Floats, parts: Floats) -> list[Split]:
    """Factors of one solution that two factors of the other reproduce together, and neither alone."""
    sizes, found = np.abs(np.nan_to_num(congruence(wholes, parts))), []
    for whole, own in enumerate(sizes):
        # A part must be clearly nearer to this factor than to any other.
        candidates = np.flatnonzero(own > 1.5 * np.delete(sizes, whole, axis=0).max(axis=0, initial=0))
        if len(candidates) < 2:
            continue
        one, other = np.sort(candidates[np.argsort(-own[candidates])[:2]]).tolist()
        aim = wholes[:, [whole]]
        together = float(paired_congruence(aim, fitted_to(aim, parts[:, [one, other]], oblique=True))[0])
        if together >= _CLOSE and together - own.max() >= 0.08:
            found.append(Split(whole, (one, other), together))
    return found
