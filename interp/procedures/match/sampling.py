"""Where each solution's sampling error comes from, and its refits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError
from interp.model.matrix import Floats
from interp.procedures.match.loadings import Loadings
from interp.stats import bootstrap
from interp.stats.bootstrap import Fitted
from interp.stats.matching import alignment

_UNASKED_DRAWS, _FEWEST_UNASKED_DRAWS = 200, 20
_UNASKED_DRAWS_BESIDE_INVARIANCE = 40
"""It has tests of its own, so the refits serve EXPECTED alone."""
_UNASKED_WORK = 6e9
"""In the units of `Fitted.work`: about a second."""
_MOST_CASES_RESAMPLED_UNASKED = 20_000


class Sample(NamedTuple):
    """How one solution could have come out otherwise."""

    fitted: Fitted
    method: str
    """In words."""
    carry: Callable[[Floats], Floats]
    """Turns refits of `fitted` into refits of the solution, as MATCH has lined it up."""


class Sampling(NamedTuple):
    """What was drawn."""

    samples: Sequence[Sample | None]
    """None for a solution that is taken as fixed."""
    is_boot: bool
    asked: int
    used: int
    failed: list[int]
    heywood: list[int]
    distinct_sizes: list[float]
    """The number of cases of each sample. One that solutions share is listed once."""

    @property
    def sizes(self) -> list[float]:
        return [sample.fitted.n if sample else np.nan for sample in self.samples]

    @property
    def fits(self) -> list[Fitted]:
        return [sample.fitted for sample in self.samples if sample]


def samples_of(solutions: Sequence[Loadings], options: Options) -> list[Sample | None]:
    size, structure, is_boot = options["N"], "STRUCTURE" in options, "BOOT" in options
    unknown = [each for each in solutions if not (each.factoring and each.factoring.given.n)]
    options.allow_only_if("N", bool(unknown), "a solution whose number of cases is not known")
    for solution in solutions:
        if solution.factoring and not solution.factoring.solution.converged:
            if not is_boot:
                return [None] * len(solutions)
            raise SycError(
                f"{solution.name} did not converge, so it cannot be refitted.", solution.span, hint="Leave out ITER."
            )
    samples = [_of_own_fit(solution, size, is_boot) for solution in solutions]
    lender = next(((each, sample) for each, sample in zip(solutions, samples, strict=True) if sample), None)
    for place, solution in enumerate(solutions):
        if size and samples[place] is None:
            samples[place] = (
                _borrowed(solution, size, place, *lender) if lender else _implied(solution, size, place, structure)
            )
    if is_boot and not any(samples):
        hint = "N=n says how many there were. Or USE the cases, and keep each solution with ESTIMATE / NAME=."
        raise SycError("BOOT needs the cases behind some solution, or their number.", options.span("BOOT"), hint=hint)
    return samples


def _of_own_fit(solution: Loadings, size: float | None, is_boot: bool) -> Sample | None:
    fitted = solution.factoring.fitted(size) if solution.factoring else None
    if fitted is None:
        return None
    if fitted.cases and fitted.cases.size > _MOST_CASES_RESAMPLED_UNASKED and not is_boot:
        fitted = fitted._replace(kept=None)
    method = "by resampling its cases" if fitted.is_resampled else "by normal theory"
    return Sample(fitted, method, lambda refits: refits[:, solution.rows] * solution.keying)


def _borrowed(table: Loadings, size: float, place: int, lender: Loadings, sample: Sample) -> Sample:
    """A table is given the error that a sample of its size from another solution's population would have."""
    carried = alignment(lender.loadings, table.loadings)

    def carry(refits: Floats) -> Floats:
        return table.loadings + (sample.carry(refits) - lender.loadings) @ carried

    return Sample(
        sample.fitted._replace(n=size, another_sample=place + 1), f"as for a sample like {lender.name}'s", carry
    )


def _implied(table: Loadings, size: float, place: int, structure: bool) -> Sample:
    """With no other guide, the population is the one that the table itself describes."""
    if size <= len(table.loadings):
        raise SycError(f"N={size:.0f} is too few cases for {len(table.loadings)} variables.", table.span)
    is_structure = structure or table.kind == "structure"
    fitted = (
        None if is_structure else bootstrap.implied_by(table.loadings, size, is_orthogonal=table.kind == "orthogonal")
    )
    if fitted is None:
        hint = "It takes standardised pattern loadings of enough variables. Leave out N, or match a kept solution."
        raise SycError(
            f"The sampling error of {table.name} cannot be told from the table alone.", table.span, hint=hint
        )
    own = fitted.solution.pattern
    carried = alignment(own, table.loadings)
    method = "roughly, by normal theory from the table alone"
    return Sample(
        fitted._replace(another_sample=place + 1), method, lambda refits: table.loadings + (refits - own) @ carried
    )


def distinct_sizes(samples: Sequence[Sample | None]) -> list[float]:
    fits = [sample.fitted for sample in samples if sample]
    return list({key: fit.n for key, fit in zip(bootstrap.case_sets(fits), fits, strict=True)}.values())


def unasked_draws(samples: Sequence[Sample | None], options: Options) -> int:
    """How many refits to make without BOOT: enough for EXPECTED, and none where even that would be a long wait."""
    work = sum(sample.fitted.work for sample in samples if sample)
    wanted = _UNASKED_DRAWS_BESIDE_INVARIANCE if "INVARIANCE" in options else _UNASKED_DRAWS
    draws = min(int(_UNASKED_WORK / work), wanted) if work else 0
    return max(draws, _FEWEST_UNASKED_DRAWS) if 5 * draws >= _FEWEST_UNASKED_DRAWS else 0


class Batch(NamedTuple):
    refits: list[Floats]
    """For each solution, a stack of those draws in which every refit succeeded."""
    drawn: int
    failed: list[int]
    heywood: list[int]


def batches(
    solutions: Sequence[Loadings], samples: Sequence[Sample | None], count: int, seed: int, structure: bool
) -> Iterator[Batch]:
    places = [place for place, sample in enumerate(samples) if sample]
    for refits in bootstrap.refits([sample.fitted for sample in samples if sample], count, seed, structure):
        solved = np.all([each.solved for each in refits], axis=0)
        stacks = [np.broadcast_to(each.loadings, (solved.sum(), *each.loadings.shape)) for each in solutions]
        batch = Batch(stacks, len(solved), [0] * len(solutions), [0] * len(solutions))
        for place, sample, refit in zip(places, filter(None, samples), refits, strict=True):
            batch.refits[place] = sample.carry(refit.loadings[solved])
            batch.failed[place], batch.heywood[place] = int((~refit.solved).sum()), int(refit.heywood.sum())
        yield batch
