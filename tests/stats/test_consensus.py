"""The consensus of a stack, whose members settle after different numbers of rounds."""

import numpy as np
import pytest

from interp.stats.consensus import consensus


@pytest.mark.parametrize("widths", [(3, 3, 3, 3, 3, 3), (2, 4, 1, 4, 3, 2)])
def test_a_stack_gives_what_its_members_give_alone(widths: tuple[int, ...]) -> None:
    random = np.random.default_rng(1)
    stacks = [random.normal(size=(20, 9, width)) for width in widths]
    alone = [consensus([stack[member] for stack in stacks]) for member in range(20)]
    np.testing.assert_allclose(consensus(stacks), alone, atol=1e-12)
