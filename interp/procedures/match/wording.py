"""MATCH's findings in plain sentences: what matched, what was reversed, what is in doubt and what is left over."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from interp.errors import listing
from interp.model.results import Text
from interp.procedures.match.comparing import Comparison, Matching
from interp.procedures.match.loadings import Loadings
from interp.stats.matching import congruence

_HIGH, _FAIR = 0.95, 0.85
# Two factors this alike can trade partners for less than the default TIE.
_NEAR_DUPLICATE = 0.95
_STABLE = 0.9
_VAGUE = 0.5


def band(value: float) -> str:
    size = abs(value) + 1e-12
    if size >= _HIGH:
        return "high"
    return "fair" if size >= _FAIR else "low"


def findings(comparison: Comparison, tie: float) -> Text:
    best, *rivals = comparison.assignments
    is_ambiguous = bool(rivals) and best.total - rivals[0].total <= tie + 1e-9
    sentences = [
        *_similarity(comparison),
        *_verdict(comparison, is_ambiguous, tie),
        *_doubts(comparison),
        *_left_over(comparison),
    ]
    return Text(" ".join(sentences), {"verdict": "ambiguous" if is_ambiguous else "clear", "total": best.total})


def _pairs_where(comparison: Comparison, chosen: np.ndarray, values: np.ndarray | None = None) -> str:
    first, second, pairs = comparison.first.factors, comparison.second.factors, comparison.assignments[0].pairs
    figures = [""] * len(pairs) if values is None else [f" ({value:.3f})" for value in values]
    return listing(
        f"{first[i]} with {second[j]}{figure}"
        for (i, j), figure, keep in zip(pairs, figures, chosen, strict=True)
        if keep
    )


def _similarity(comparison: Comparison) -> Iterator[str]:
    first, second, sizes = comparison.first, comparison.second, np.abs(comparison.values)
    yield f"The factors of {first.title} were paired with those of {second.title}."
    bands = np.array([band(value) for value in sizes])
    for name, ending in (("high", "."), ("fair", "."), ("low", ": these factors are paired, but they are not alike.")):
        if (bands == name).any():
            yield f"Congruence is {name} for {_pairs_where(comparison, bands == name, sizes)}{ending}"
    if flipped := second.factors.pick(np.array(comparison.pairs[1])[comparison.signs < 0]):
        verb = "was" if len(flipped) == 1 else "were"
        yield f"{listing(flipped)} of {second.title} {verb} reversed; the sign of a factor is arbitrary."
    else:
        yield "No sign had to be changed."


def _verdict(comparison: Comparison, is_ambiguous: bool, tie: float) -> Iterator[str]:
    best, *rivals = comparison.assignments
    if not rivals:
        yield "The pairing is clear, since no other is possible."
        return
    totals = f"its total is {best.total:.3f} against {rivals[0].total:.3f} for the next best"
    if not is_ambiguous:
        yield f"The pairing is clear: {totals}."
        return
    yield f"The pairing is ambiguous: {totals}, which is within {tie:g}."
    changed = set(best.pairs) ^ set(rivals[0].pairs)
    ours = listing(comparison.first.factors.pick(sorted({i for i, _ in changed})))
    theirs = listing(comparison.second.factors.pick(sorted({j for _, j in changed})))
    first, second = comparison.first.title, comparison.second.title
    yield f"The factors that trade places are {ours} of {first}, and {theirs} of {second}."


def _near_duplicates(solution: Loadings) -> Iterator[str]:
    own, names = congruence(solution.loadings, solution.loadings), solution.factors
    alike = np.argwhere(np.triu(np.abs(own) >= _NEAR_DUPLICATE, 1))
    if pairs := listing((f"{names[i]} and {names[j]} ({own[i, j]:.3f})" for i, j in alike), last="and also"):
        yield f"Within {solution.title}, {pairs} are near-duplicates."


def _doubts(comparison: Comparison) -> Iterator[str]:
    for solution in (comparison.first, comparison.second):
        yield from _near_duplicates(solution)
    if chance := comparison.chance:
        doubtful = _pairs_where(comparison, chance.p[:-1] > 0.05)
        yield (
            f"Chance could give as much (p > .05) for {doubtful}."
            if doubtful
            else "Every pair exceeds chance (p <= .05)."
        )
    if stability := comparison.stability:
        if unstable := _pairs_where(comparison, stability.wins < _STABLE, stability.wins):
            yield f"Resampling leaves some pairs unstable, with under {_STABLE:.0%} of wins: {unstable}."
        else:
            least = int(stability.wins.min() * 100 + 1e-9)
            yield f"Every pair was chosen again in {'all' if least == 100 else f'at least {least}%'} of the resamples."
        if vague := _pairs_where(comparison, stability.lower < _VAGUE):
            yield f"The interval reaches below {_VAGUE} for {vague}: the data determine these factors poorly."


def _left_over(comparison: Comparison) -> Iterator[str]:
    for solution, paired in zip((comparison.first, comparison.second), comparison.pairs, strict=True):
        real = np.abs(solution.loadings).max(axis=0) > 0
        if left := [name for place, name in enumerate(solution.factors) if real[place] and place not in paired]:
            yield f"Left over in {solution.title}, with no partner: {listing(left)}."
        if zero := solution.factors.pick(np.flatnonzero(~real)):
            yield f"Unmatched in {solution.title}, since a zero column's congruence is undefined: {listing(zero)}."


def cautions(matching: Matching) -> str:
    sentences = [
        "The bands (.85 fair, .95 high) are a convention (Lorenzo-Seva and ten Berge 2006).",
        "Congruence compares the directions of loadings, not their sizes,",
        "and a high value does not show that two factors mean the same.",
    ]
    if any(solution.kind is None for solution in matching.solutions):
        sentences.append("Loadings of unknown kind were taken to be all pattern or all structure.")
    if len(matching.comparisons) > 1:
        sentences.append("Each solution is part of the consensus, which raises its congruence with it.")
    if matching.comparisons[0].rotated:
        sentences.append("Procrustes rotation raises congruence even between unrelated solutions.")
    if matching.resampling:
        sentences.append("Resampling noise pulls congruence down, so the intervals lie low.")
    return " ".join(sentences)
