"""CORR's measures, counts and p-values, against tests/expected/corr.R."""

import numpy as np
import pytest

from tests.expected import agree, from_r, with_pupils
from tests.support import saved

CASES = from_r("corr")


@pytest.mark.parametrize("commands", CASES)
def test_a_measure_and_its_p_values(commands):
    expected, (setting, measure) = CASES[commands], commands.split("; ")
    session = with_pupils()
    session.run(f"SELECT CASE<=90\nCORR\n{setting}")
    results = session.run(f"{measure} PROB")
    agree(results.tables[0].matrix, expected["value"], 1e-6, "printed")
    agree(saved(session, "", measure), expected["value"], 1e-6, "saved")
    np.testing.assert_allclose(results.table("Probabilities"), np.array(expected["p"], dtype=float), rtol=1e-6)
    agree(session.run(f"{measure} BONF").table("Bonferroni"), expected["bonferroni"], 1e-6)
    if "PAIRWISE" in measure:
        agree(results.table("Cases for each pair"), expected["n"], 1e-9)
    (n,) = (each.figures["n"] for each in results if "n" in getattr(each, "figures", {}))
    assert n == np.nanmin(np.array(expected["n"], dtype=float))
