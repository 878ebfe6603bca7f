"""What FACTOR takes for a code for missing, with a case on either side."""

import numpy as np
import pytest

from tests.support import refusal, said, with_data


def answers(*odd, high=5):
    """The odd values stand in the first cases of the last variable."""
    values = np.random.default_rng(1).integers(1, high + 1, (80, 3)).astype(float)
    values[: len(odd), 2] = odd
    return with_data(values)


@pytest.mark.parametrize("code", [-9, -8, 77, 97, 99, -99, 888, 998, 9999, 66666, 999999])
def test_a_usual_code_far_from_the_rest_is_refused_beside_gaps(code):
    assert f"V3 has {code} among values from 1 to 5" in refusal(answers(np.nan, code), "ESTIMATE")


def test_all_of_a_variables_codes_are_named():
    assert "MISSING=-9 98 99," in refusal(answers(99, -9, 98), "ESTIMATE")


@pytest.mark.parametrize("odd", [-7, 9, 96, 100])
def test_a_value_within_twice_the_range_or_unlike_a_code_is_real(odd):
    assert "80 used" in said(answers(odd).run("ESTIMATE"))


def test_a_scale_that_reaches_9_keeps_it():
    assert "V3 has 99 among values from 1 to 9" in refusal(answers(99, high=9), "ESTIMATE")
    assert "V3 has 9 among values from 1 to 3" in refusal(answers(9, high=3), "ESTIMATE")


@pytest.mark.parametrize(("commands", "used"), [("SELECT v3<99", 79), ("MODEL v1 v2", 80)])
def test_a_code_that_is_not_analysed_does_no_harm(commands, used):
    assert f"{used} used" in said(answers(99).run(f"{commands}\nESTIMATE"))
