"""ESTIMATE's options as a recipe for the numerical core."""

from __future__ import annotations

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError, blame, counted, listing
from interp.expressions.operands import Operand
from interp.model.matrix import Floats
from interp.model.names import Names
from interp.procedures.factor.options import is_schmid, method_of, rotation_of
from interp.procedures.factor.retaining import target_of
from interp.runtime.state import Runtime
from interp.stats.factoring import Recipe
from interp.stats.rotation import ROTATIONS


def recipe_of(runtime: Runtime, options: Options, names: Names) -> Recipe:
    return Recipe(
        method=method_of(options),
        rotation=rotation_of(options),
        setting=_setting(runtime, options, names),
        power=options["POWER"],
        kaiser=options["NORM"] == "KAISER",
        starts=options["STARTS"],
        iterations=options["ITER"],
        change=options["CONV"],
        seed=runtime.state.seed,
        orthogonal="ORTHOGONAL" in options,
        schmid=is_schmid(options),
    )


def _setting(runtime: Runtime, options: Options, names: Names) -> float | Floats | None:
    """What the options give the rotation's criterion, if anything."""
    rotation = ROTATIONS.get(rotation_of(options))
    if rotation is None or not rotation.option:
        return None
    if rotation.takes_target:
        return _target(runtime, options, names)
    setting: float | None = options[rotation.option]
    return setting


def _target(runtime: Runtime, options: Options, names: Names) -> Floats:
    span = options.span("TARGET")
    with blame(span):
        target = target_of(runtime, options)
        values = Operand(target, span).numbers()
        if target.row_names:
            values = values[[target.row_names.require(name, "row of the target") for name in names]]
        if len(values) != len(names):
            raise SycError(
                f"The target needs a row for each of the {len(names)} variables, and it is {target.dimensions}."
            )
        given, count = np.sort((~np.isnan(values)).sum(axis=0)), values.shape[1]
        if "ORTHOGONAL" in options and (given < np.arange(count)).any():
            raise SycError(f"The target's columns need at least {listing(range(count))} values, in some order.")
        if "ORTHOGONAL" not in options and given[0] < count - 1:
            raise SycError(
                f"Each column of the target needs at least {counted(values.shape[1] - 1, 'value')} to fix its factor."
            )
    return values
