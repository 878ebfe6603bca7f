"""The summary of one comparison: what matched, what may be concluded, what is in doubt and what is left over."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from interp.errors import counted, listing
from interp.model.results import Text
from interp.procedures.match.comparing import Matching
from interp.procedures.match.comparison import Comparison
from interp.procedures.match.diagnoses import LEVEL, Diagnosis
from interp.procedures.match.loadings import Loadings
from interp.stats.congruence_error import Estimate
from interp.stats.matching import FAIR, HIGH, congruence

# Two factors this alike can trade partners for less than the default TIE.
_NEAR_DUPLICATE = 0.95
_STABLE = 0.9
_ENOUGH_RESAMPLES = 200
_MANY_FAILURES = 0.1
VARIABLES_UNTESTED = "There are too few resamples to test the variables."


def band(value: float) -> str:
    size = abs(value) + 1e-12
    if size >= HIGH:
        return "high"
    return "fair" if size >= FAIR else "low"


def findings(diagnosis: Diagnosis) -> Text:
    matching, comparison = diagnosis.matching, diagnosis.comparison
    best, *rivals = comparison.assignments
    is_ambiguous = bool(rivals) and best.total - rivals[0].total <= matching.options["TIE"] + 1e-9
    first, second = _sized(matching, comparison.first), _sized(matching, comparison.second)
    sentences = [f"The factors of {first} were paired with those of {second}."]
    sentences += diagnosis.causes()
    if not diagnosis.keyed_otherwise:
        sentences += [*_conclusions(diagnosis), *sizes(comparison), *_variables(diagnosis), _reversals(comparison)]
        sentences += [*_pairing(comparison, is_ambiguous, matching.options["TIE"]), *_doubts(matching, comparison)]
    sentences += _left_over(comparison)
    return Text(" ".join(sentences), {"verdict": "ambiguous" if is_ambiguous else "clear", "total": best.total})


def size_of(matching: Matching, solution: Loadings) -> float:
    """Its number of cases, or NaN."""
    sizes = matching.sampling.sizes if matching.sampling else []
    return next((size for each, size in zip(matching.solutions, sizes, strict=False) if each is solution), math.nan)


def _sized(matching: Matching, solution: Loadings) -> str:
    size = size_of(matching, solution)
    return solution.title if math.isnan(size) else f"{solution.title} (N = {size:,.0f})"


def _conclusions(diagnosis: Diagnosis) -> Iterator[str]:
    matching, comparison = diagnosis.matching, diagnosis.comparison
    named = list(zip(comparison.pair_names, comparison.estimates, strict=False))
    if matching.is_boot and diagnosis.share_from_rotation < 1:
        yield from _verdicts(named, matching)
    elif named and diagnosis.share_from_rotation < 1:
        yield from _against_expectation(named, diagnosis.can_test)
    else:
        for name in ("high", "fair", "low"):
            pairs = zip(comparison.pair_names, np.abs(comparison.values), strict=True)
            if chosen := [f"{pair} ({value:.3f})" for pair, value in pairs if band(value) == name]:
                yield f"Congruence is {name} for {listing(chosen)}."
        if diagnosis.share_from_rotation < 1:
            yield only_tables(matching)


def only_tables(matching: Matching) -> str:
    remedy = "BOOT would estimate it" if matching.sampling else "N= gives their number of cases"
    return f"This describes these tables of loadings only, and makes no allowance for sampling error ({remedy})."


def _against_expectation(named: list[tuple[str, Estimate]], can_test: bool) -> Iterator[str]:
    described = {f"{name} ({each.observed:.3f}, expected {each.expected:.3f})": each for name, each in named}
    if can_test:
        # Among several pairs, one may fall below the usual level by chance.
        strict = max(LEVEL / len(named), 1 / (1 + len(named[0][1].squared)))
        leads = {
            (LEVEL, 1): "Congruence is within sampling error of that of identical factors for",
            (strict, LEVEL): "Congruence is rather low for identical factors, though it could still be chance, for",
            (0, strict): "Congruence is lower than sampling error alone would give for",
        }
        for (above, up_to), lead in leads.items():
            if chosen := [text for text, each in described.items() if above < each.p_same <= up_to]:
                yield f"{lead} {listing(chosen)}."
    else:
        yield f"The congruences, beside what identical factors would give, are {listing(described)}."
    yield "BOOT gives intervals and a verdict."


def p_is(p: float, draws: int) -> str:
    """The least p that so many draws can give is only a bound."""
    return f"p = {p:.3f}" if p > max(1.5 / (1 + draws), 0.001) else f"p < {math.floor(1000 * p + 1) / 1000:.3f}"


def with_interval(name: str, estimate: Estimate) -> str:
    lower, upper = estimate.interval()
    return f"{name} ({estimate.observed:.3f}, 95% interval {lower:.3f} to {upper:.3f})"


def _verdicts(named: list[tuple[str, Estimate]], matching: Matching) -> Iterator[str]:
    margin = matching.options["MARGIN"]
    by_verdict: dict[str, list[tuple[str, Estimate]]] = {"alike": [], "different": [], "unclear": []}
    for name, estimate in named:
        by_verdict[estimate.verdict(margin)].append((name, estimate))
    leads = {
        "alike": f"The factors are alike, with a congruence in the population of at least {margin:g}, for",
        "different": f"The factors are different, with a congruence in the population below {margin:g}, for",
        "unclear": f"It is unclear whether the congruence in the population reaches {margin:g} for",
    }
    for verdict, chosen in by_verdict.items():
        if chosen:
            yield f"{leads[verdict]} {listing(with_interval(*pair) for pair in chosen)}."
    if by_verdict["unclear"]:
        yield to_settle([each for _, each in by_verdict["unclear"]], matching)
    if detected := [
        f"{name} ({p_is(each.p_same, len(each.squared))})" for name, each in by_verdict["alike"] if each.p_same < LEVEL
    ]:
        yield f"Alike is not identical: a small difference shows for {listing(detected)}."


def cases_needed(estimate: Estimate, matching: Matching) -> float:
    """In all samples together, to two digits. NaN if 100 times as many would not do, or there is no telling."""
    if estimate.expected < FAIR:
        return math.nan
    return float(f"{estimate.multiple_to_settle(matching.options['MARGIN']) * total_cases(matching):.2g}")


def to_settle(unclear: list[Estimate], matching: Matching) -> str:
    needed = [cases_needed(each, matching) for each in unclear]
    known = sorted({count for count in needed if not math.isnan(count)})
    if not known:
        return "These samples cannot tell how many cases would settle it."
    amount = f"{known[0]:,.0f}" if len(known) == 1 else f"{known[0]:,.0f} to {known[-1]:,.0f}"
    what = "some of these" if any(map(math.isnan, needed)) else "it"
    sizes = [fit.n for fit in matching.sampling.fits] if matching.sampling else []
    shortcut = "; fewer would do if they went to the smallest sample" if max(sizes) > 2 * min(sizes) else ""
    return (
        f"If the estimates hold and all samples grow alike, about {amount} cases in all, against"
        f" {total_cases(matching):,.0f} now, would settle {what}{shortcut}."
    )


def total_cases(matching: Matching) -> float:
    """Cases that solutions share count once."""
    return sum(matching.sampling.distinct_sizes) if matching.sampling else 0


def shares_cases(matching: Matching) -> bool:
    sampling = matching.sampling
    return sampling is not None and len(sampling.distinct_sizes) < len(sampling.fits)


def _variables(diagnosis: Diagnosis) -> Iterator[str]:
    if diagnosis.matching.is_boot and not diagnosis.can_test_variables:
        yield VARIABLES_UNTESTED
    elif diagnosis.matching.is_boot:
        after = " after rotation" if diagnosis.is_after_rotation else ""
        if names := variables_standing_out(diagnosis):
            yield f"Allowing for the number of variables, the loadings{after} differ for {names}."
        else:
            yield f"No variable stands out{after}."


def variables_standing_out(diagnosis: Diagnosis, most: int = 8) -> str:
    labels, p, draws = diagnosis.matching.variable_labels, diagnosis.items.p, diagnosis.comparison.draws.kept
    return listing((f"{labels[place]} ({p_is(p[place], draws)})" for place in diagnosis.standing_out), most=most)


def sizes(comparison: Comparison) -> Iterator[str]:
    if comparison.size_ratio != 1:
        yield (
            f"The loadings of {comparison.second.title} are {comparison.size_ratio:.3g} times as large as those of"
            f" {comparison.first.title}, which neither congruence nor the comparison of variables counts."
        )


def _reversals(comparison: Comparison) -> str:
    flipped = comparison.second.factors.pick(np.array(comparison.pairs[1])[comparison.signs < 0])
    if not flipped:
        return "No factor had to be reversed."
    verb = "was" if len(flipped) == 1 else "were"
    return f"{listing(flipped)} of {comparison.second.title} {verb} reversed; the sign of a factor is arbitrary."


def _pairing(comparison: Comparison, is_ambiguous: bool, tie: float) -> Iterator[str]:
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


def _doubts(matching: Matching, comparison: Comparison) -> Iterator[str]:
    for solution in (comparison.first, comparison.second):
        yield from _near_duplicates(solution)
    named = zip(comparison.pair_names, comparison.estimates, strict=False)
    if vague := listing(name for name, estimate in named if estimate.expected < FAIR):
        yield f"The samples barely determine {vague}, where even identical factors would be expected below {FAIR}."
    if matching.is_boot:
        wins = zip(comparison.pair_names, comparison.wins, strict=True)
        if unstable := listing(f"{name} ({share:.3f})" for name, share in wins if share < _STABLE):
            yield f"Resampling leaves some pairs unstable, with under {_STABLE:.0%} of wins: {unstable}."


def reservations(matching: Matching) -> Iterator[str]:
    """What weakens every conclusion."""
    improper = [each.title for each in matching.solutions if each.factoring and each.factoring.heywood_sentence()]
    if improper:
        yield f"The solution for {listing(improper)} is improper (a Heywood case): try fewer factors, or more cases."
    sampling = matching.sampling
    if sampling and sampling.asked - sampling.used > _MANY_FAILURES * sampling.asked:
        worst = matching.solutions[int(np.argmax(sampling.failed))].title
        yield (
            f"{sampling.asked - sampling.used:,} of {counted(sampling.asked, 'refit')} failed, most for {worst},"
            " so sampling error is understated: try fewer factors, or more cases."
        )
    elif sampling and sampling.is_boot and sampling.used < _ENOUGH_RESAMPLES:
        yield f"With under {_ENOUGH_RESAMPLES} resamples, the intervals and p-values are rough."


def _left_over(comparison: Comparison) -> Iterator[str]:
    for solution, paired in zip((comparison.first, comparison.second), comparison.pairs, strict=True):
        real = np.abs(solution.loadings).max(axis=0) > 0
        if left := [name for place, name in enumerate(solution.factors) if real[place] and place not in paired]:
            yield f"Left over in {solution.title}, with no partner: {listing(left)}."
        if zero := solution.factors.pick(np.flatnonzero(~real)):
            yield f"Unmatched in {solution.title}, since a zero column's congruence is undefined: {listing(zero)}."


def cautions(matching: Matching) -> str:
    sentences = [
        "Congruence compares the directions of loadings, not their sizes,",
        "and a high value does not show that two factors mean the same.",
        "The marks .85 (fair) and .95 (high) are a convention (Lorenzo-Seva and ten Berge 2006).",
    ]
    if "BLANK" in matching.options:
        sentences.append("Blank loadings were counted as 0, which changes congruence, and most often lowers it.")
    if shares_cases(matching):
        sentences.append("Solutions of the same cases differ by method or variables, not as populations do.")
    if any(solution.kind is None for solution in matching.solutions):
        sentences.append("Loadings of unknown kind were taken to be all pattern or all structure.")
    if matching.comparisons[0].rotated:
        sentences.append("Procrustes rotation raises congruence even between unrelated solutions.")
    return " ".join(sentences)
