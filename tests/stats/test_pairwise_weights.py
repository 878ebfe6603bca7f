"""Under PAIRWISE, a pair's test is the one that its own cases would give."""

import numpy as np
import pytest

from interp.stats.association import associate, probabilities
from interp.stats.moments import Cases
from interp.stats.polychoric import reliabilities
from interp.stats.ranks import Ordered
from tests.support import FIXTURES, close, said


def test_kendalls_p(session):
    printed = said(session.run(f"USE '{FIXTURES / 'weights.csv'}'\nWEIGHT w\nCORR\nTAUB x y / PROB PAIRWISE"))
    assert "0.060" in printed


@pytest.mark.parametrize("measure", ["PEARSON", "COVARIANCE", "SSCP", "SPEARMAN", "TAUB", "POLYCHORIC", "TETRA"])
@pytest.mark.parametrize("has_frequencies", [False, True])
def test_cases_that_lack_a_pair_do_not_change_it(measure, has_frequencies):
    random = np.random.default_rng(3)
    values = np.digitize(
        random.normal(size=(3, 90)) + random.normal(size=90) / 2, [0] if measure == "TETRA" else [-1, 1]
    )
    values = values.astype(float)
    values[0, :20] = values[1, 20:35] = np.nan
    weight = np.r_[np.full(20, 0.1), np.full(15, 30), random.uniform(1, 3, 55)]
    cases = Cases(values, random.integers(1, 4, 90).astype(float) if has_frequencies else None, weight)
    together = associate(measure, cases, "abc", pairwise=True)
    for pair in ((0, 1), (0, 2), (1, 2)):
        alone = associate(measure, cases._replace(variables=values[list(pair)]), "ab", pairwise=False)
        close(together.matrix[pair], alone.matrix[0, 1])
        close(probabilities(measure, together)[pair], probabilities(measure, alone)[0, 1])


def test_the_categories_behind_parallel_analysis_are_counted_with_their_frequencies():
    """Two equal halves of a normal variable keep 2/pi of its variance."""
    cases = Cases([np.array([0.0, 0, 0, 1, np.nan])], np.array([1.0, 1, 1, 3, 9]))
    close(reliabilities(Ordered(cases)), [2 / np.pi])
