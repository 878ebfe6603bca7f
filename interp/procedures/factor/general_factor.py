"""Signs that a general factor is not what it seems. Its rotation finds one whether or not there is any."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from interp.errors import listing
from interp.model.matrix import Floats
from interp.model.names import Names
from interp.stats.factoring import Recipe, Solution, is_general

_SLIGHT = 0.2
_MOST_LEFT_OUT = 0.25
_FEWEST_IN_A_GROUP = 3


def doubts(solution: Solution, matrix: Floats, recipe: Recipe, variables: Names, factors: Names) -> Iterator[str]:
    sizes = np.abs(solution.pattern) / np.sqrt(np.diag(matrix))[:, None]
    general, groups = sizes[:, 0], sizes[:, 1:]
    if (general < _SLIGHT).mean() > _MOST_LEFT_OUT:
        left_out = listing(variables.pick(np.flatnonzero(general < _SLIGHT)))
        yield f"The first factor is hardly general: {left_out} load under {_SLIGHT:g} on it. The omegas are doubtful."
    if recipe.schmid and (taken := factors.pick(1 + np.flatnonzero(is_general(solution)))):
        yield (
            f"Heywood case: the general factor has taken all of factor {listing(taken)}, so it may be no more than that"
            " one. It and the omegas are doubtful."
        )
        return
    if thin := factors.pick(1 + np.flatnonzero((groups >= _SLIGHT).sum(axis=0) < 2)):
        yield f"Fewer than two variables load {_SLIGHT:g} or more on factor {listing(thin)}, so it stands for no group."
    # A group with no factor of its own loads against the others' factors, if at all.
    keyed = groups * np.sign(solution.pattern[:, 1:] * solution.pattern[:, :1])
    is_in_a_group = (keyed * np.sign((keyed**3).sum(axis=0))).max(axis=1) >= _SLIGHT
    groupless = variables.pick(np.flatnonzero(~is_in_a_group & (general >= 2 * _SLIGHT)))
    if len(groupless) >= _FEWEST_IN_A_GROUP and not recipe.schmid:
        yield (
            f"{listing(groupless)} belong to no group factor, so the general one may be their own, and omega"
            " hierarchical too high. That happens with too few factors: compare one more, or SCHMID."
        )
