"""Every measure of association behind one door, and the reasons why one may be undefined."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interp.errors import SycError, counted, listing
from interp.limits import CATEGORIES, require_countable, require_memory
from interp.stats import ranks
from interp.stats.arrays import Flags, Floats, diagonal
from interp.stats.moments import Cases, Moments, moments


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


def associate(measure: str, cases: Cases, names: Sequence[str], pairwise: bool) -> Association:
    """The measure for every pair of variables, or an error that says why some pair has none."""
    require_memory(16 * len(names) ** 2, f"A matrix of {len(names):,} variables")
    kept = cases.complete()
    if pairwise and not kept.all():
        for values in cases.variables:
            kept |= ~np.isnan(values)
    if cases.only(np.flatnonzero(kept)[:2]).total < 2:
        raise _too_few(cases, names, pairwise)
    used = cases.only(kept).with_unit_weights()
    require_countable(used.total)
    found = moments(used)
    _require_defined(found, names, needs_spread=measure not in ("COVARIANCE", "SSCP"))
    if measure in ("POLYCHORIC", "TETRA"):
        _require_categories(used, names, 2 if measure == "TETRA" else CATEGORIES)
    matrix = measured(measure, used, found)
    if not np.isfinite(matrix).all():
        raise SycError("The values are too large for their squares to be computed.", hint="Rescale them with LET.")
    return Association(matrix, found, used, kept)


def measured(measure: str, cases: Cases, found: Moments) -> Floats:
    """The matrix, or a stack of them for a stack of frequencies."""
    match measure:
        case "PEARSON":
            return found.correlation
        case "COVARIANCE":
            return found.covariance
        case "SSCP":
            return found.covariance * (found.counts - 1)
        case "SPEARMAN":
            return ranks.spearman(cases)
        case "TAUB":
            return ranks.tau_b(cases)
    from interp.stats.polychoric import polychoric

    ordered, mass = ranks.Ordered(cases), cases.mass
    if mass is None or mass.ndim == 1:
        return polychoric(ordered, mass)
    return np.array([polychoric(ordered, each) for each in mass])


def _too_few(cases: Cases, names: Sequence[str], pairwise: bool) -> SycError:
    gaps = sorted(
        zip((int(np.isnan(values).sum()) for values in cases.variables), names, strict=True), key=lambda g: -g[0]
    )
    if not gaps[0][0]:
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
        verb = "is" if len(constant) == 1 else "are"
        message = f"{listing(constant)} {verb} constant over the {counted(found.counts.max(), 'case')} used."
        raise SycError(message, hint="A constant has no correlations. Leave it out.")
    for i, j in np.argwhere(np.isnan(found.correlation) if needs_spread else found.counts < 2)[:1]:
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
    from scipy.special import betainc

    if measure in ("TAUB", "POLYCHORIC", "TETRA"):
        from interp.stats.polychoric import likelihood_ratio_p

        ordered, mass, counts = ranks.Ordered(found.used), found.used.mass, found.moments.counts
        if measure == "TAUB":
            p = ordered.by_pairs(mass, ranks.tau_p, counts)
        else:
            p = ordered.by_tables(mass, likelihood_ratio_p, counts)
    else:
        correlation = found.matrix if measure == "SPEARMAN" else found.moments.correlation
        p = betainc((found.moments.counts - 2) / 2, 0.5, 1 - correlation**2)
    return np.where((found.moments.counts > 2) & ~np.eye(len(p), dtype=bool), p, np.nan)
