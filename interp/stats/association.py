"""Every measure of association behind one door, and the reasons why one may be undefined."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from interp.errors import SycError, counted, listing
from interp.limits import CATEGORIES, require_countable, require_memory
from interp.stats import ranks
from interp.stats.arrays import Flags, Floats, batches, diagonal
from interp.stats.moments import Cases, Moments, moments
from interp.stats.threads import in_parallel


class Association(NamedTuple):
    matrix: Floats
    moments: Moments
    used: Cases
    kept: Flags
    """Which of the given cases were used."""

    @property
    def fewest(self) -> float:
        """The number of cases behind the pair that has fewest."""
        return float(self.moments.counts.min())


class Measure(NamedTuple):
    """A row of `MEASURES`."""

    title: str
    description: str
    matrix: Callable[[Cases, Moments], Floats]
    """Gives the matrix, or a stack of them for a stack of frequencies."""
    p_values: Callable[[Association], Floats] | None
    kind: Literal["CORRELATION", "COVARIANCE", "SSCP", "DISSIMILARITY"] = "CORRELATION"
    most_categories: int | None = None
    """For a correlation of the latent variables behind categories: how many a variable may have."""
    alias: str = ""

    @property
    def is_latent(self) -> bool:
        return self.most_categories is not None


def _pearson(cases: Cases, found: Moments) -> Floats:
    return found.correlation


def _covariance(cases: Cases, found: Moments) -> Floats:
    return found.covariance


def _cross_products(cases: Cases, found: Moments) -> Floats:
    return found.covariance * (found.counts - 1)


def _spearman(cases: Cases, found: Moments) -> Floats:
    return ranks.spearman(cases)


def _tau_b(cases: Cases, found: Moments) -> Floats:
    return ranks.tau_b(cases)


def _gamma(cases: Cases, found: Moments) -> Floats:
    return ranks.gamma(cases)


def _distances(power: int) -> Callable[[Cases, Moments], Floats]:
    """Between variables, as a mean over the cases that have both, so that pairs with gaps can be compared."""

    def matrix(cases: Cases, found: Moments) -> Floats:
        size, mass = len(cases.variables), np.ones(cases.size) if cases.mass is None else cases.mass

        def totals(batch: range) -> Floats:
            rows = slice(batch.start, batch.stop)
            block, sums = cases.block(rows), np.zeros((2, size, size))
            for row in range(1, size):
                gaps = np.abs(block[:row] - block[row]) ** power
                is_known = ~np.isnan(gaps)
                sums[:, row, :row] = np.where(is_known, gaps, 0) @ mass[rows], is_known @ mass[rows]
            return sums

        sums, masses = sum(in_parallel(totals, batches(cases.size, min(size, 128))), np.zeros((2, size, size)))
        distances: Floats = ((sums + sums.T) / (masses + masses.T + np.eye(size))) ** (1 / power)
        return distances

    return matrix


def _polychoric(cases: Cases, found: Moments) -> Floats:
    from interp.stats.polychoric import polychoric

    ordered, mass = ranks.Ordered(cases), cases.mass
    if mass is None or mass.ndim == 1:
        return polychoric(ordered, mass)
    return np.array([polychoric(ordered, each) for each in mass])


def _t_test(correlation: Floats, counts: Floats) -> Floats:
    from scipy.special import betainc

    p: Floats = betainc((counts - 2) / 2, 0.5, 1 - correlation**2)
    return p


def _pearson_p(found: Association) -> Floats:
    return _t_test(found.moments.correlation, found.moments.counts)


def _spearman_p(found: Association) -> Floats:
    return _t_test(found.matrix, found.moments.counts)


def _tau_b_p(found: Association) -> Floats:
    return ranks.Ordered(found.used).by_pairs(found.used.mass, ranks.tau_p, found.moments.counts)


def _polychoric_p(found: Association) -> Floats:
    from interp.stats.polychoric import likelihood_ratio_p

    return ranks.Ordered(found.used).by_tables(found.used.mass, likelihood_ratio_p, found.moments.counts)


MEASURES: Mapping[str, Measure] = {
    "PEARSON": Measure("Pearson correlation matrix", "Product-moment correlations.", _pearson, _pearson_p),
    "COVARIANCE": Measure("Covariance matrix", "Covariances, over n-1.", _covariance, _pearson_p, kind="COVARIANCE"),
    "SSCP": Measure(
        "Sums of squares and cross-products",
        "Sums of squares and cross-products about the means.",
        _cross_products,
        _pearson_p,
        kind="SSCP",
    ),
    "SPEARMAN": Measure("Spearman correlation matrix", "Correlations of ranks.", _spearman, _spearman_p),
    "TAUB": Measure("Kendall tau-b coefficients", "Kendall's tau-b.", _tau_b, _tau_b_p),
    "GAMMA": Measure("Goodman-Kruskal gamma coefficients", "Goodman and Kruskal's gamma.", _gamma, _tau_b_p),
    "EUCLIDEAN": Measure(
        "Euclidean distances, as root mean squares",
        "Root mean squared differences between variables.",
        _distances(2),
        None,
        kind="DISSIMILARITY",
    ),
    "CITY": Measure(
        "City-block distances, as means",
        "Mean absolute differences between variables.",
        _distances(1),
        None,
        kind="DISSIMILARITY",
    ),
    "TETRA": Measure(
        "Tetrachoric correlations",
        "Latent correlations of variables with two values.",
        _polychoric,
        _polychoric_p,
        most_categories=2,
        alias="TETRACHORIC",
    ),
    "POLYCHORIC": Measure(
        "Polychoric correlations",
        "Latent correlations of ordered categories, by two steps and with no corrections.",
        _polychoric,
        _polychoric_p,
        most_categories=CATEGORIES,
    ),
}


def associate(measure: str, cases: Cases, names: Sequence[str], pairwise: bool) -> Association:
    """The measure for every pair of variables, or an error that says why some pair has none."""
    row = MEASURES[measure]
    require_memory(16 * len(names) ** 2, f"A matrix of {len(names):,} variables")
    used, kept = usable(cases, names, pairwise)
    found = moments(used)
    _require_defined(found, names, needs_spread=row.kind == "CORRELATION")
    if row.most_categories is not None:
        _require_categories(used, names, row.most_categories)
    matrix = row.matrix(used, found)
    if not np.isfinite(matrix).all():
        raise too_large_error()
    return Association(matrix, found, used, kept)


def usable(cases: Cases, names: Sequence[str], pairwise: bool) -> tuple[Cases, Flags]:
    """The cases that deletion leaves, and which they are."""
    kept = cases.complete()
    if pairwise and not kept.all():
        for values in cases.variables:
            kept |= ~np.isnan(values)
    if cases.only(np.flatnonzero(kept)[:2]).total < 2:
        raise _too_few(cases, names, pairwise)
    used = cases.only(kept).with_unit_weights()
    require_countable(used.total)
    return used, kept


def constants_error(names: Sequence[str], count: float) -> SycError:
    message = f"{listing(names)} {'is' if len(names) == 1 else 'are'} constant over the {counted(count, 'case')} used."
    return SycError(message, hint="A constant has no correlations. Leave it out.")


def too_large_error() -> SycError:
    return SycError("The values are too large for their squares to be computed.", hint="Rescale them with LET.")


def _too_few(cases: Cases, names: Sequence[str], pairwise: bool) -> SycError:
    gaps = [(int(np.isnan(values).sum()), name) for values, name in zip(cases.variables, names, strict=True)]
    gaps.sort(key=lambda gap: gap[0], reverse=True)
    if not any(count for count, _ in gaps):
        return SycError("There is only one case, and at least two are needed.")
    each = listing((f"{name} {count}" for count, name in gaps), most=60)
    complete = "Only one case is" if cases.complete().any() else "No case is"
    return SycError(
        f"{complete} complete. Of {counted(cases.size, 'case')}, the number missing is: {each}.",
        hint="Leave out the variables with most gaps" + ("." if pairwise else ", or use PAIRWISE."),
    )


def _require_defined(found: Moments, names: Sequence[str], needs_spread: bool) -> None:
    if empty := [name for name, count in zip(names, diagonal(found.counts), strict=True) if count < 2]:
        raise SycError(f"There are fewer than two values of {listing(empty)}.", hint="Leave such variables out.")
    constant = [name for name, own in zip(names, diagonal(found.correlation), strict=True) if np.isnan(own)]
    if constant and needs_spread:
        raise constants_error(constant, found.counts.max())
    undefined = np.isnan(found.correlation) if needs_spread else found.counts < 2
    if undefined.any():
        i, j = np.argwhere(undefined)[0]
        shared = counted(found.counts[i, j], "case")
        cause = "" if found.counts[i, j] < 2 else ", over which one of them is constant"
        raise SycError(f"{names[i]} and {names[j]} have {shared} in common{cause}.", hint="Leave one of them out.")


def _require_categories(cases: Cases, names: Sequence[str], most: int) -> None:
    for name, values in zip(names, cases.variables, strict=True):
        count = int((~np.isnan(np.unique(values))).sum())
        if count > most:
            hint = "POLYCHORIC takes more than two." if count <= CATEGORIES else "PEARSON suits continuous variables."
            raise SycError(f"{name} has {count:,} different values, and this measure takes at most {most}.", hint=hint)


def probabilities(measure: str, found: Association) -> Floats:
    """For each pair, the two-sided p of no association."""
    test = MEASURES[measure].p_values
    assert test is not None, "a distance has no PROB"
    p = test(found)
    return np.where((found.moments.counts > 2) & ~np.eye(len(p), dtype=bool), p, np.nan)
