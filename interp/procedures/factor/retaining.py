"""How many factors ESTIMATE keeps, and why."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError, blame, counted, listing
from interp.limits import require_memory
from interp.model.matrix import Floats, Matrix
from interp.procedures.factor.input_matrix import InputMatrix
from interp.procedures.factor.naming import require_one_each
from interp.procedures.factor.options import added_factors, is_schmid, method_of
from interp.runtime.state import Runtime
from interp.stats import diagnostics, lapack, retention
from interp.stats.extraction import METHODS
from interp.stats.ranks import Ordered
from interp.stats.rotation import ROTATIONS

_FEWEST_WITH_A_GENERAL = 3
_MOST_CASES_DRAWN_A_VARIABLE = 10
"""Among so few, a heavy case makes an eigenvalue of its own, which mere noise does not imitate."""
_MOST_FOR_A_PICTURE, _DRAWS_FOR_A_PICTURE = 120, 300


class Retained(NamedTuple):
    number: int
    reason: str
    random_eigenvalues: Floats | None = None
    average_partials: Floats | None = None
    reduced_eigenvalues: Floats | None = None
    """What parallel analysis of common factors compared."""


def retained(runtime: Runtime, options: Options, given: InputMatrix) -> Retained:
    values = given.eigenvalues
    kept = _by_number(runtime, options, given)
    if "EIGEN" in options:
        cut = above(values, options["EIGEN"])
        if options["NUMBER"] is None or cut.number < kept.number:
            kept = kept._replace(number=cut.number, reason=cut.reason)
    if kept.number == 0:
        raise SycError(
            f"No factor is kept {kept.reason}. The eigenvalues are {listing(f'{value:.4g}' for value in values)}.",
            hint="The variables may have little in common. NUMBER=k keeps k factors all the same.",
        )
    require_supported(given, kept.number, options)
    require_one_each(options, kept.number + added_factors(options))
    if "TARGET" in options and (width := target_of(runtime, options).width) != kept.number:
        message = f"The target has {counted(width, 'column')} for {counted(kept.number, 'factor')}."
        raise SycError(message, options.span("TARGET"))
    return kept


def _by_number(runtime: Runtime, options: Options, given: InputMatrix) -> Retained:
    """What NUMBER asks for, or what stands in for it."""
    number = options["NUMBER"]
    if number == "PARALLEL":
        return by_parallel_analysis(runtime, options["DRAWS"], given, "COMMON" in options)
    if number == "MAP":
        return by_average_partial(given)
    if number is not None:
        return Retained(number, "as asked")
    if "TARGET" in options and "EIGEN" not in options:
        return Retained(target_of(runtime, options).width, "as in the target")
    if "FACTORS" in options and "EIGEN" not in options:
        return Retained(len(options["FACTORS"]) - added_factors(options), "as named")
    return above(given.eigenvalues, float(given.eigenvalues.mean()))


def target_of(runtime: Runtime, options: Options) -> Matrix:
    """The TARGET with a row for each variable. Saved loadings lie the other way."""
    with blame(options.span("TARGET")):
        target = runtime.workspace[options["TARGET"]]
        return target.transposed() if target.traits.variables_in == "columns" else target


def above(values: Floats, cut: float) -> Retained:
    return Retained(int((values > cut * (1 + 1e-9)).sum()), f"by eigenvalues above {cut:.6g}")


def by_average_partial(given: InputMatrix) -> Retained:
    components = given.standard_components
    averages = retention.average_partial_correlations(components)
    if given.is_smoothed:
        # Near the end of the data's own components, only what smoothing added is left, and that hardly correlates.
        own = min(diagnostics.unsmoothed_rank((components**2).sum(axis=0)), (given.n or math.inf) - 1)
        averages = averages[: int(own) // 2 + 1]
    return Retained(int(averages.argmin()), "by Velicer's minimum average partial", average_partials=averages)


def by_parallel_analysis(runtime: Runtime, draws: int, given: InputMatrix, is_common: bool) -> Retained:
    if is_common and (obstacle := given.obstacle_to_tests()):
        raise SycError(f"Parallel analysis of common factors is not possible, since {obstacle}.")
    if not given.n:
        raise SycError("Parallel analysis needs the number of cases.", hint="Add N=n.")
    require_memory(2 * draws * len(given.names), f"{draws:,} draws")
    with runtime.progress("Parallel analysis", draws) as advance:
        chance = retention.parallel_analysis(
            _unrelated(given, given.n), draws, runtime.random_seed(), advance, is_common
        )
    # The eigenvalues before the first that chance reaches.
    observed = lapack.eigvalsh(retention.reduced(given.matrix))[::-1] if is_common else given.eigenvalues
    count, kind = int(np.cumprod(observed > chance).sum()), "common factors" if is_common else "components"
    reason = f"by parallel analysis of {kind} ({draws:,} draws, seed {runtime.state.seed})"
    return Retained(count, reason, chance, reduced_eigenvalues=observed if is_common else None)


def _unrelated(given: InputMatrix, n: float) -> retention.Unrelated:
    deviations, sample = np.sqrt(given.variances), given.sample
    if sample is None:
        return retention.Unrelated(deviations, int(n), np.array(1.0))
    used, weights = sample.used, None
    noise = np.sqrt((used.total - 1) / (sample.counts - 1))
    if used.weight is not None and used.total <= _MOST_CASES_DRAWN_A_VARIABLE * len(deviations):
        weights = used.weight if used.frequency is None else used.weight.repeat(used.frequency.astype(int))
    elif used.weight is not None and (mass := used.mass) is not None:
        noise *= np.sqrt(used.total * (mass @ used.weight)) / mass.sum()
    if given.is_latent:
        from interp.stats.polychoric import reliabilities

        kept = reliabilities(Ordered(used))
        noise /= np.sqrt(np.outer(kept, kept))
    return retention.Unrelated(deviations, int(used.total), noise, weights)


def chance_for_a_picture(given: InputMatrix, kept: Retained, seed: int) -> Callable[[], Floats] | None:
    """The random eigenvalues that chose the number or, where it is quick, a way to get some when they are wanted."""
    chance = kept.random_eigenvalues
    if chance is not None and kept.reduced_eigenvalues is None:
        return lambda: chance
    if not given.n or given.is_latent or len(given.names) > _MOST_FOR_A_PICTURE:
        return None
    unrelated = _unrelated(given, given.n)
    return partial(retention.parallel_analysis, unrelated, _DRAWS_FOR_A_PICTURE, seed, _show_no_progress)


def _show_no_progress(draws: int) -> None:
    """A picture's few draws need no bar."""


def require_supported(given: InputMatrix, count: int, options: Options) -> None:
    rotation = ROTATIONS.get(options["ROTATE"])
    if count < _FEWEST_WITH_A_GENERAL and is_schmid(options):
        raise SycError(
            f"SCHMID needs at least three factors, not {count}: fewer do not identify a general one.",
            hint="Use NUMBER=3 or more.",
        )
    if count < _FEWEST_WITH_A_GENERAL and rotation and rotation.has_general_factor:
        hint = "NUMBER counts the general factor too. Use NUMBER=3 or more."
        raise SycError(
            f"ROTATE={options['ROTATE']} needs a general factor and at least two others, not {count} in all.", hint=hint
        )
    _require_identified(given, count, method_of(options))


def is_beyond(given: InputMatrix, count: int, options: Options) -> bool:
    """Whether the matrix can support neither this number nor any larger one."""
    if METHODS[method_of(options)].is_components:
        return count > given.rank
    return bool(given.singularity()) or count > diagnostics.most_factors(len(given.names))


def _require_identified(given: InputMatrix, count: int, method: str) -> None:
    size = len(given.names)
    if METHODS[method].is_components:
        if count > given.rank:
            cause = f", since {singularity}" if (singularity := given.singularity()) else ""
            if given.cases and given.rank < min(given.cases.size, given.n or 0) - 1 < size:
                cause = ", since some variables or cases determine others"
            raise SycError(
                f"These {size} variables have at most {counted(given.rank, 'component')}{cause}.",
                hint=f"Use NUMBER={given.rank} or less.",
            )
    elif singularity := given.singularity():
        hint = "Leave out a variable that the others determine, or add cases. METHOD=PCA needs no inverse."
        raise SycError(f"METHOD={method} needs the inverse of the matrix, and it has none: {singularity}.", hint=hint)
    elif count > (most := diagnostics.most_factors(size)):
        hint = f"Use NUMBER={most} or less, or METHOD=PCA." if most else "It takes three variables, or METHOD=PCA."
        raise SycError(f"{size} variables identify at most {counted(most, 'common factor')}, not {count}.", hint=hint)
