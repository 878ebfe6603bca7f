"""Weights of any size give the same results, and frequencies too large to count are refused."""

import numpy as np
import pytest

from tests.support import close, refusal, with_data

RANDOM = np.random.default_rng(5)
VALUES = np.digitize(RANDOM.normal(size=(60, 4)) + RANDOM.normal(size=(60, 1)), [-1, 0, 1]).astype(float)
WEIGHTS = RANDOM.integers(1, 5, 60).astype(float)
BOOT = "FACTOR\nESTIMATE / NUMBER=1 NAME=a\nESTIMATE / METHOD=MLA NUMBER=1 NAME=b\nMATCH a b / BOOT=20"
ANALYSES = [
    *(f"CORR\n{measure} v1..v4 / PROB" for measure in ("PEARSON", "SPEARMAN", "TAUB", "POLYCHORIC")),
    "CORR\nCOVARIANCE v1..v4",
    "STATISTICS v1 / MEAN SD MEDIAN SKEWNESS KURTOSIS",
    "STANDARDIZE v1\nLIST v1",
    "RANK v1\nLIST v1",
    "FACTOR\nESTIMATE / NUMBER=PARALLEL",
    BOOT,
]


def weighted(role, scale):
    session = with_data(VALUES, w=WEIGHTS * scale)
    session.run(f"RSEED 1\nMODEL v1..v4\n{role} w")
    return session


@pytest.mark.parametrize("commands", ANALYSES)
@pytest.mark.parametrize("scale", [1e-300, 1e18, 1e307])
def test_the_size_of_the_weights_does_not_matter(commands, scale):
    found, expected = (weighted("WEIGHT", each).run(commands).tables for each in (scale, 1))
    for ours, theirs in zip(found, expected, strict=True):
        for place in set(range(ours.matrix.width)) - set(ours.matrix.text_places):
            close(ours.matrix.column(place), theirs.matrix.column(place), 1e-5)


@pytest.mark.parametrize("commands", ANALYSES)
def test_frequencies_work_up_to_the_limit_and_are_refused_beyond(commands):
    assert weighted("FREQUENCY", 1e15 // WEIGHTS.sum()).run(commands).tables
    for scale in (1e18, 1e307):
        session = with_data(VALUES, w=WEIGHTS * scale)
        assert "add up to more than 1,000,000,000,000,000" in refusal(session, f"MODEL v1..v4\nFREQ w\n{commands}")
