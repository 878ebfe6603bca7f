"""EXPLAIN after ESTIMATE: the solution in a newcomer's words."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from interp.errors import counted, listing
from interp.procedures.explaining import verdict
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.goodness import goodness

_CLOSE_FIT, _POOR_FIT, _MOST_NAMED = 0.05, 0.10, 8


def explanation(factoring: Factoring, salient: float) -> Iterator[str]:
    noun = factoring.noun
    yield from factoring.cautions()
    yield _variance(factoring, noun)
    yield _loadings(factoring, noun)
    yield "\n".join(_markers(factoring, noun, salient))
    yield _communalities(factoring, noun)
    if factoring.is_oblique:
        yield _correlations(factoring, noun)
    if not factoring.is_components and (fit := " ".join(_fit(factoring))):
        yield fit


def _variance(factoring: Factoring, noun: str) -> str:
    first, total, kept = factoring.given.eigenvalues[0], factoring.variances.sum(), factoring.retained
    share = factoring.solution.communalities.sum() / total
    return (
        f"The {len(factoring.given.names)} variables have a total variance of {total:,.3f}. An eigenvalue is the part"
        f" of it that one principal component holds, and the first, {first:,.3f}, is"
        f" {first / factoring.given.eigenvalues.sum():.1%}. This solution kept {counted(kept.number, noun)},"
        f" {kept.reason}, and accounts for {share:.1%}."
    )


def _loadings(factoring: Factoring, noun: str) -> str:
    if factoring.is_oblique:
        meaning = f"A loading is a {noun}'s weight in a variable, with the other {noun}s held constant."
    else:
        meaning = f"A loading is the correlation of a variable with a {noun}."
    if factoring.given.is_covariance:
        meaning += (
            " For covariances that holds only of the table's loading divided by the variable's standard deviation,"
            " so those are the figures below."
        )
    if factoring.is_rotated:
        return f"{meaning} The rotation changed the loadings, and left the fit as it was."
    if factoring.retained.number > 1:
        return f"{meaning} These are not rotated. ROTATE=OBLIMIN or VARIMAX often makes them easier to name."
    return meaning


def _markers(factoring: Factoring, noun: str, salient: float) -> Iterator[str]:
    names, pattern = factoring.given.names, factoring.solution.pattern / np.sqrt(factoring.variances)[:, None]
    yield f"Name each for what its variables share. These load {salient:g} or more in size:"
    for heading, column in zip(factoring.headings, pattern.T, strict=True):
        places = [place for place in np.argsort(-np.abs(column)) if abs(column[place]) >= salient]
        marked = listing((f"{names[place]} ({column[place]:.3f})" for place in places), most=_MOST_NAMED)
        yield f"{noun.title()} {heading}: {marked or 'none'}."


def _communalities(factoring: Factoring, noun: str) -> str:
    shares, names = factoring.solution.communalities / factoring.variances, factoring.given.names
    opening = "A communality is the part of a variable's variance that the solution accounts for."
    if shares.min() > 1 - 1e-8:
        return f"{opening} These {noun}s account for all of every variable."
    best, worst = int(shares.argmax()), int(shares.argmin())
    return f"{opening} It runs from {shares[worst]:.1%} for {names[worst]} to {shares[best]:.1%} for {names[best]}."


def _correlations(factoring: Factoring, noun: str) -> str:
    phi, headings = factoring.solution.phi, factoring.headings
    first, second = max(zip(*np.triu_indices(len(phi), 1), strict=True), key=lambda pair: abs(phi[pair]))
    return (
        f"The {noun}s were free to correlate. The strongest correlation is {phi[first, second]:.3f},"
        f" between {headings[first]} and {headings[second]}."
    )


def _fit(factoring: Factoring) -> Iterator[str]:
    figures = goodness(factoring).figures
    yield f"The solution misses the {factoring.given.noun} by {figures['RMSR']:.3f}, as a root mean square."
    if math.isnan(figures.get("P", math.nan)):
        return
    yield verdict(figures["P"], "the factors fail to fit exactly")
    yield (
        f"RMSEA, the misfit for each degree of freedom, is {figures['RMSEA']:.3f}, with a 90% interval of"
        f" {figures['RMSEA_LOW']:.3f} to {figures['RMSEA_HIGH']:.3f}. By convention {_CLOSE_FIT:.2f} or less is a close"
        f" fit, and above {_POOR_FIT:.2f} a poor one."
    )
