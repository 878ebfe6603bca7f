"""The rules of docs/invariance.md, on samples whose means and covariances are exactly those stated."""

import numpy as np
import pytest

from tests.commands.test_invariance import MATCH, PATTERN, kept, means_and_errors, models, two_groups
from tests.support import close, said, saved, with_data

COVARIANCES = PATTERN @ [[1, 0.3], [0.3, 1]] @ PATTERN.T + 0.4 * np.eye(8)
ONE = np.eye(8)


def exactly(size, seed, means=0.0, covariances=COVARIANCES):
    values = np.random.default_rng(seed).normal(size=(size, len(covariances)))
    white = np.linalg.qr(values - values.mean(axis=0))[0] * size**0.5
    return means + white @ np.linalg.cholesky(covariances).T


def shifted(size, shift):
    """The intercept of V3 differs."""
    return kept([exactly(size, 1), exactly(size, 2, shift * ONE[2])])


def doublets(size, covariance, uniqueness):
    """In both groups, V1 and V5, V2 and V6... have more in common than the factors explain."""
    covariances = COVARIANCES + (uniqueness - 0.4) * ONE
    covariances += covariance * np.roll(ONE, 4, axis=0)
    return kept([exactly(size, seed, covariances=covariances) for seed in (1, 2)])


@pytest.mark.parametrize(
    ("shift", "p", "verdicts"),
    [(0.1624, 0.055, ["not rejected", "not rejected"]), (0.166, 0.045, ["approximate", "not rejected"])],
)
def test_a_level_is_not_rejected_down_to_a_p_of_05(shift, p, verdicts):
    found = models(shifted(500, shift))
    close(found["P_DIFF"][2], p, 0.003)
    assert list(found["VERDICT$"][2:]) == verdicts


@pytest.mark.parametrize(
    ("shift", "fall", "verdicts"),
    [(0.3907, 0.009, ["approximate", "not rejected"]), (0.4068, 0.011, ["rejected", "not judged"])],
)
def test_a_level_is_approximate_while_cfi_falls_by_at_most_01(shift, fall, verdicts):
    session = shifted(500, shift)
    found, text = models(session), said(session.run(MATCH))
    close(found["CFI"][1] - found["CFI"][2], fall, 0.0004)
    assert list(found["VERDICT$"][2:]) == verdicts
    assert f"on 6 df, p < 0.001, CFI change -{fall}" in text
    assert ("the misfit that remains" in text) == (fall < 0.01)
    assert ("score tests find a difference in the intercept of V3" in text) == (fall < 0.01)
    assert ("should not be compared" in text) == (fall > 0.01)


@pytest.mark.parametrize(
    ("covariance", "uniqueness", "figure", "value", "verdict"),
    [
        (0.0696, 0.4, "RMSEA", 0.078, "approximate"),
        (0.0726, 0.4, "RMSEA", 0.082, "rejected"),
        (0.2746, 2, "CFI", 0.905, "approximate"),
        (0.2871, 2, "CFI", 0.895, "rejected"),
    ],
)
def test_either_index_can_reject_the_configural_model(covariance, uniqueness, figure, value, verdict):
    session = doublets(1000, covariance, uniqueness)
    found = models(session)
    close(found[figure][0], value, 0.001)
    assert found["CFI"][0] > 0.9 if figure == "RMSEA" else found["RMSEA"][0] < 0.08
    assert found["VERDICT$"][0] == verdict
    assert ("More factors may be needed" in said(session.run(MATCH))) == (verdict == "rejected")


def test_unequal_uniquenesses_leave_the_means_comparable():
    session = kept([exactly(500, 1), exactly(500, 2, PATTERN @ [0.5, -0.2], COVARIANCES + 0.5 * ONE)])
    assert list(models(session)["VERDICT$"]) == ["not rejected"] * 3 + ["rejected"]
    text = said(session.run(MATCH))
    assert "The groups' factor means may be compared." in text
    assert "Most to blame" not in text
    close(means_and_errors(session)[0], [[0.5, -0.2]], 1e-4)


def test_a_freed_intercept_has_no_part_in_the_means():
    session = kept([exactly(300, 1), exactly(200, 2, PATTERN @ [0.5, 0.5] + ONE[2])])
    table = session.run(f"{MATCH} FREE=v3").table("Factor means").values
    close(table[:, 0], [300, 200])
    close(table[1, 1::2], [0.5, 0.5], 1e-4)


def test_the_advice_keeps_what_is_free_already():
    session = kept([exactly(500, 1), exactly(500, 2, ONE[2] + ONE[5])])
    assert "FREE=V3 V6 would try" in said(session.run(f"{MATCH} FREE=v3"))


@pytest.mark.parametrize("size", [39, 40])
def test_under_five_cases_a_variable_are_warned_of(size):
    text = said(kept([exactly(300, 1), exactly(size, 2)]).run(MATCH))
    assert ("With under 40 complete cases in the group GROUP = 2," in text) == (size < 40)


def test_a_gap_in_a_variable_that_common_leaves_out_drops_no_case():
    first, second = two_groups()
    first[:50, 0] = np.nan
    session = with_data(np.vstack([first, second]), GROUP=np.repeat([1.0, 2.0], [300, 200]))
    session.run("SELECT group=1\nMODEL V1..V8\nESTIMATE / NUMBER=2 ROTATE=VARIMAX NAME=a")
    session.run("SELECT group=2\nMODEL V8 V7 V6 V5 V4 V3 V2\nESTIMATE / NUMBER=2 ROTATE=VARIMAX NAME=b")
    without = kept([first[:, 1:], second[:, 1:]], "NUMBER=2 ROTATE=VARIMAX")
    found = saved(session, "INVARIANCE", "MATCH a b / COMMON INVARIANCE FREE=v3").to_dict()
    close(found["CHISQ"], models(without, "FREE=v2")["CHISQ"], 1e-6)


def test_independent_groups_may_give_all_the_same_patterns_of_answers():
    random = np.random.default_rng(1)
    groups = [1.0 * (random.normal(size=(400, 1)) + random.normal(size=(400, 4)) > 0) for _ in range(2)]
    assert [len(np.unique(each, axis=0)) for each in groups] == [16, 16]
    assert "fitted to 800 complete cases" in said(kept(groups, "NUMBER=1").run(MATCH))
