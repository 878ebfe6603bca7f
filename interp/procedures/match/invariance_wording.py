"""What the summary says of invariance, and the warnings that go with it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np

from interp.errors import counted, listing
from interp.procedures.explaining import p_words
from interp.procedures.match.invariance import MODELS, Invariance
from interp.stats.invariance.blame import Part
from interp.stats.invariance.models import Level
from interp.stats.matching import FAIR

_CLAIMS = (
    "configural invariance (the same number of factors)",
    "metric invariance (equal loadings)",
    "scalar invariance (equal intercepts too)",
    "strict invariance (equal uniquenesses too)",
)
_RULE = (
    "By convention, a level with p < .05 is rejected if CFI falls by over .01 (configural: if CFI is under .90 or RMSEA"
    " over .08), and is otherwise called approximate; not rejecting a level does not prove it."
)
_FEW_CASES_PER_VARIABLE = 5


def sentences(invariance: Invariance) -> Iterator[str]:
    cases = counted(sum(group.sample.size for group in invariance.groups), "complete case")
    freed = f", with {listing(invariance.freed)} free to differ (partial invariance)" if invariance.freed else ""
    yield f"Multi-group maximum likelihood factor models were fitted to {cases}{freed}."
    for place, verdict in enumerate(invariance.verdicts[: invariance.passed + 1]):
        claim, evidence = _CLAIMS[place].capitalize(), _evidence(invariance.levels[place], is_first=place == 0)
        yield {
            "not rejected": f"{claim} is not rejected: {evidence}.",
            "approximate": f"{claim} holds only approximately: {evidence}.",
            "rejected": f"{claim} is rejected: {evidence}.",
            "improper": f"{claim} cannot be judged, since its solution is improper.",
            "failed": f"{claim} cannot be judged, since its fit did not converge.",
        }[verdict]
    yield _RULE
    yield _means_sentence(invariance)
    yield from _advice(invariance)


def _means_sentence(invariance: Invariance) -> str:
    if not invariance.means_are_comparable:
        return "Scalar invariance is not established, so the groups' factor means should not be compared."
    sentence = "The groups' factor means may be compared"
    if invariance.freed:
        sentence += " through the variables held equal"
    if "approximate" in invariance.verdicts[: MODELS.index("Strict")]:
        return f"{sentence}, but the misfit that remains could account for small differences."
    return f"{sentence}."


def _advice(invariance: Invariance) -> Iterator[str]:
    if invariance.passed > MODELS.index("Scalar"):
        unequal = [*invariance.standing_out("loadings")[:1], *invariance.standing_out("intercept")[:1]]
        if named := listing(f"the {each.part} of {invariance.variables[each.variable]}" for each in unequal):
            yield f"Even so, score tests find a difference in {named} (adjusted p < .05)."
        return
    if invariance.verdicts[invariance.passed] != "rejected":
        return
    if invariance.passed == 0:
        yield "More factors may be needed, in some groups or all."
        return
    part: Part = "loadings" if invariance.passed == MODELS.index("Metric") else "intercept"
    found = invariance.standing_out(part)
    if not found:
        yield f"No variable stands out for its {part}."
    elif invariance.held.sum() > len(invariance.groups[0].solution.factors) + 1:
        worst = invariance.variables[found[0].variable]
        yield (
            f"Most to blame is {worst}, for its {part} (adjusted {p_words(found[0].adjusted_p)}):"
            f" FREE={' '.join([*invariance.freed, worst])} would try partial invariance, as an exploratory step."
        )


def warnings(invariance: Invariance) -> Iterator[str]:
    for name, level in zip(MODELS, invariance.levels, strict=True):
        if not level.estimate.is_proper:
            yield _trouble(invariance, name.lower(), level)
    if invariance.has_loose_factor:
        yield "FREE leaves a factor with hardly a variable held equal, so its means are ill determined. Free fewer."
    least = _FEW_CASES_PER_VARIABLE * len(invariance.held)
    if small := _titles(invariance, [group.sample.size < least for group in invariance.groups]):
        yield f"With under {least} complete cases in {small}, the invariance tests reject too often."
    if invariance.levels.scalar.estimate.is_proper:
        yield from _doubts_about_means(invariance)


def _titles(invariance: Invariance, chosen: Iterable[bool]) -> str:
    return listing((group.solution.title for group in compress(invariance.groups, chosen)), most=4)


def _trouble(invariance: Invariance, name: str, level: Level) -> str:
    estimate, faults = level.estimate, []
    if (negative := estimate.improper_uniqueness).any():
        variables = listing(invariance.variables.pick(np.flatnonzero(negative.any(axis=0))), most=4)
        faults.append(f"a uniqueness is at or below zero ({variables}) in {_titles(invariance, map(any, negative))}")
    if (indefinite := estimate.improper_phi).any():
        faults.append(f"the factors' covariance matrix is not positive definite in {_titles(invariance, indefinite)}")
    state = "is improper, so its figures are not to be trusted" if estimate.converged else "did not converge"
    cause = f": {'; '.join(faults)}" if faults else ""
    remedy = "fewer factors, larger groups or fewer in FREE" if invariance.freed else "fewer factors or larger groups"
    return f"The {name} model {state}{cause}. Try {remedy}."


def _doubts_about_means(invariance: Invariance) -> Iterator[str]:
    first = invariance.groups[0].solution
    if invariance.means is None:
        yield "The scalar model's factors could not be rotated, so no means are given. Try another ROTATE."
    elif unlike := first.factors.pick(np.flatnonzero(invariance.means.congruence < FAIR)):
        yield (
            f"The scalar model has no close counterpart of {listing(unlike)} of {first.title} (congruence under"
            " .85), so the means under that name are those of another factor."
        )


def _evidence(level: Level, is_first: bool) -> str:
    if not is_first:
        test = f"chi-square difference {level.added_chi_square:.2f} on {level.added_df:.0f} df"
        return f"{test}, {p_words(level.added_p)}, CFI change {-level.cfi_drop:z.3f}"
    if not level.df:
        return "with 0 df it cannot be tested"
    test = f"chi-square {level.chi_square:.2f} on {level.df} df, {p_words(level.p)}"
    return f"{test}, CFI {level.cfi:.3f}, RMSEA {level.rmsea:.3f}"
