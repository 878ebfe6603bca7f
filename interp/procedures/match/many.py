"""The overview of three or more solutions: one table of solutions by factors, and a summary."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from interp.errors import counted, listing
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.model.plots import Plot
from interp.model.results import Table, Text
from interp.procedures.match import wording
from interp.procedures.match.comparing import Matching
from interp.procedures.match.comparison import Comparison
from interp.procedures.match.diagnoses import Diagnosis
from interp.procedures.match.plots import angles_plot, groups_plot
from interp.stats.congruence_error import Estimate
from interp.stats.matching import lowest_and_mean_congruence

_MOST_NAMED = 5


def _row_names(matching: Matching) -> list[str]:
    labels = [solution.label or solution.name for solution in matching.solutions]
    return labels if len(set(labels)) == len(labels) else [solution.name for solution in matching.solutions]


def _factors(matching: Matching) -> Names:
    return matching.comparisons[0].first.factors


def congruences(matching: Matching) -> Matrix:
    return Matrix.of(_by_factor(matching, lambda each: np.abs(each.values)), _row_names(matching), _factors(matching))


def _by_factor(matching: Matching, values_of: Callable[[Comparison], Floats | Sequence[float]]) -> Floats:
    values = np.full((len(matching.comparisons), len(_factors(matching))), np.nan)
    for row, comparison in zip(values, matching.comparisons, strict=True):
        row[comparison.pairs[0]] = values_of(comparison)
    return values


def _estimated(matching: Matching, figure: Callable[[Estimate], float]) -> Floats:
    return _by_factor(matching, lambda each: [figure(estimate) for estimate in each.estimates[:-1]] or [np.nan])


def _limits(matching: Matching) -> tuple[Floats, Floats]:
    def limit(end: int) -> Floats:
        return _estimated(matching, lambda estimate: estimate.interval()[end] if matching.is_boot else np.nan)

    return limit(0), limit(1)


def _expected(matching: Matching) -> Floats:
    return _estimated(matching, lambda estimate: estimate.expected)


def tables(matching: Matching) -> Iterator[Table]:
    margin = matching.options["MARGIN"]
    different = _limits(matching)[1] < margin
    footnote = f"Marked values are different: their 95% interval lies below {margin:g}." if different.any() else ""
    title = "Congruence with the consensus of the others"
    yield Table(title, congruences(matching), emphasis=different if footnote else None, footnote=footnote)
    if matching.is_boot:
        yield _intervals(matching)
    elif matching.comparisons[0].estimates:
        cells = np.column_stack([_expected(matching), _sizes(matching)])
        table = Matrix.of(cells, _row_names(matching), [*_factors(matching), "N"])
        yield Table("Expected if the factors were identical", table, {"N": 0})


def plots(matching: Matching) -> Iterator[Plot]:
    observed = congruences(matching)
    yield angles_plot("Consensus of the others", observed.row_labels, observed.column_labels, observed.values)
    yield groups_plot(observed, _expected(matching), _limits(matching), matching.options["MARGIN"])


def _sizes(matching: Matching) -> list[float]:
    return [wording.size_of(matching, solution) for solution in matching.solutions]


def _intervals(matching: Matching) -> Table:
    columns = {name: [""] * len(matching.comparisons) for name in _factors(matching)}
    for row, comparison in enumerate(matching.comparisons):
        for factor, estimate in zip(comparison.pairs[0], comparison.estimates, strict=False):
            lower, upper = (f"{limit:.3f}".removeprefix("0") for limit in estimate.interval())
            columns[_factors(matching)[factor]][row] = f"{lower}-{upper}"
    table = Matrix.of_columns(columns | {"N": _sizes(matching)}, _row_names(matching))
    return Table("95% intervals for the congruence in the population", table, {"N": 0})


def summary(matching: Matching, diagnoses: Sequence[Diagnosis]) -> Text:
    sentences = [f"Each of {len(matching.solutions)} solutions was compared with the consensus of the others."]
    keyed = [diagnosis for diagnosis in diagnoses if diagnosis.keyed_otherwise]
    sentences += [sentence for diagnosis in (keyed or diagnoses)[:_MOST_NAMED] for sentence in diagnosis.causes()]
    farthest, figures = _most_distant(matching)
    if not keyed:
        sentences += [*_conclusions(matching), farthest, *_variables(matching, diagnoses)]
    sentences += _left_over(matching)
    return Text(" ".join(filter(None, sentences)), figures)


def _named_estimates(matching: Matching) -> list[tuple[str, Estimate]]:
    """The lowest first."""
    named = [
        (f"{comparison.first.factors[factor]} in {comparison.second.title}", estimate)
        for comparison in matching.comparisons
        for factor, estimate in zip(comparison.pairs[0], comparison.estimates, strict=False)
    ]
    return sorted(named, key=lambda pair: pair[1].observed)


def _conclusions(matching: Matching) -> Iterator[str]:
    named, margin = _named_estimates(matching), matching.options["MARGIN"]
    if not named:
        yield wording.only_tables(matching)
    elif not matching.is_boot:
        name, lowest = named[0]
        yield (
            f"The lowest congruence is {lowest.observed:.3f}, for {name}, where identical factors would give about"
            f" {lowest.expected:.3f}. BOOT gives intervals and a verdict."
        )
    else:
        verdicts: list[str] = [estimate.verdict(margin) for _, estimate in named]
        alike, different, unclear = map(verdicts.count, ("alike", "different", "unclear"))
        yield (
            f"By their 95% intervals against a margin of {margin:g}, {alike} of the {counted(len(named), 'comparison')}"
            f" of a factor came out alike, {different} different and {unclear} unclear, with no adjustment for"
            " their number."
        )
        if different:
            chosen = (
                wording.with_interval(*pair) for pair, each in zip(named, verdicts, strict=True) if each == "different"
            )
            yield f"Different: {listing(chosen, most=_MOST_NAMED)}."
        if different > 1:
            yield "A solution that stands apart also shifts the consensus for the rest, so look first at the lowest."
        if unclear:
            yield wording.to_settle(
                [pair[1] for pair, each in zip(named, verdicts, strict=True) if each == "unclear"], matching
            )


def _variables(matching: Matching, diagnoses: Sequence[Diagnosis]) -> Iterator[str]:
    if matching.is_boot and not diagnoses[0].can_test_variables:
        yield wording.VARIABLES_UNTESTED
    elif matching.is_boot:
        found = [each for each in diagnoses if each.standing_out]
        if not found:
            yield "No variable stands out."
            return
        worst = max(found, key=lambda each: each.scores.observed.max())
        yield from wording.sizes(worst.comparison)
        others = f" Some also stand out in {counted(len(found) - 1, 'other solution')}." if len(found) > 1 else ""
        yield (
            f"Allowing for the number of variables and solutions, the loadings in {worst.comparison.second.title}"
            f" differ for {wording.variables_standing_out(worst, _MOST_NAMED)}.{others}"
        )


def _most_distant(matching: Matching) -> tuple[str, dict[str, float | str]]:
    """The two solutions with the least congruent pair of factors. A consensus lies between them, and flatters both."""
    solutions, candidates = matching.solutions, []
    widths = np.array([len(solution.factors) for solution in solutions])
    for width in np.unique(widths):
        places = np.flatnonzero(widths == width)
        stack = np.array([solutions[place].loadings for place in places])
        for place, solution in enumerate(solutions[: places[-1]]):
            is_later = places > place
            lows, means = lowest_and_mean_congruence(solution.loadings, stack[is_later])
            least = np.lexsort((means, lows))[0]
            if not np.isnan(lows[least]):
                candidates.append((float(lows[least]), float(means[least]), place, int(places[is_later][least])))
    if not candidates:
        return "", {}
    lowest, mean, one, other = min(candidates)
    first, second = solutions[one], solutions[other]
    sentence = (
        "Solutions can each be near the consensus and yet far from one another. The most distant pair is"
        f" {first.title} and {second.title}, whose loadings have congruences down to"
        f" {lowest:.3f} (mean {mean:.3f}) before any allowance for sampling error; MATCH {first.name} {second.name}"
        " compares just those."
    )
    return sentence, {"most_distant_first": first.name, "most_distant_second": second.name, "lowest": lowest}


def _left_over(matching: Matching) -> Iterator[str]:
    alone = [
        f"{name} of {comparison.second.title}"
        for comparison in matching.comparisons
        for place, name in enumerate(comparison.second.factors)
        if place not in comparison.pairs[1]
    ]
    if alone:
        yield f"Left over, with no partner among the others: {listing(alone)}."
