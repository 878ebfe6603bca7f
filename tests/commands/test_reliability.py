"""CRONBACH, TESTAT and SCREEN, against psych's figures."""

import numpy as np
import pytest

from interp.stats import normality
from tests.expected import agree, from_r, with_pupils
from tests.support import close, refusal, said, saved, with_data, with_matrix

R = from_r("publication")
ITEMS = "x1 x4..x6 x9"


@pytest.mark.parametrize("command", [f"CRONBACH {ITEMS}", f"TESTAT\nMODEL {ITEMS}\nESTIMATE"])
def test_alpha_and_its_company(command):
    session, expected = with_pupils(), R["reliability"]
    results, row = session.run(command), saved(session, "", command).to_dict()
    agree([row[name] for name in ("ALPHA", "STD_ALPHA", "LOWER", "UPPER", "OMEGA")], expected["scale"], 1e-6)
    agree(np.asarray(results.table("Reliability"))[0, [0, 3, 1, 2, 4]], expected["scale"], 1e-6)
    agree(results.table("Split"), expected["halves"], 1e-8)
    agree(results.table("Items"), expected["items"], 1e-8)
    agree(saved(session, "ITEMS", command), expected["items"], 1e-8)
    agree(saved(session, "", "CRONBACH g4..g6 / PAIRWISE").to_dict()["ALPHA"], expected["pairwise"], 1e-8)


def test_an_item_keyed_the_other_way_is_named_with_the_mend():
    session, alpha = with_pupils(), R["reliability"]["scale"][0]
    warning = said(session.run(f"LET x5=7-x5\nCRONBACH {ITEMS}"))
    assert f"X5 looks keyed the other way from the rest. With REVERSE=X5, alpha is {alpha:.3f}." in warning
    results = session.run(f"CRONBACH {ITEMS} / REVERSE=x5")
    agree(results.table("Items"), R["reliability"]["items"], 1e-8)
    assert not results.notes


def test_from_correlations_and_at_the_edges():
    results = with_matrix([[1], [0.5, 1]]).run("CRONBACH")
    close(results.table("Reliability"), [[2 / 3, np.nan, np.nan, 2 / 3, np.nan]])
    assert "Omega takes three" in said(results)
    assert "same for every case" in refusal(with_pupils(), "LET y=-x1\nCRONBACH x1 y")
    assert "at least two items" in refusal(with_pupils(), "CRONBACH x1")


def test_screening_figures():
    session, expected = with_pupils(), R["screen"]
    results = session.run("SCREEN x1..x9")
    agree(np.asarray(results.table("Mardia"))[:, 0], expected["mardia"], 1e-8)
    agree(saved(session, "DISTANCES", "SCREEN x1..x9").to_dict()["DISTANCE"], expected["distances"], 1e-8)
    assert results.table("Outlying").row_labels[0] == str(np.argmax(expected["distances"]) + 1)
    agree(np.asarray(session.run("SCREEN g1..g9").table("Variables"))[:, -2:], expected["skew"], 1e-8)


@pytest.mark.parametrize("shape", [(4, 60), (15, 40)])
def test_both_ways_to_mardias_skewness_give_its_definition(shape):
    random = np.random.default_rng(1)
    white, counts = random.exponential(size=shape), random.integers(1, 4, shape[1])
    repeated = np.repeat(white, counts, axis=1)
    close(normality.mardia(white, counts * 1.0).skewness / ((repeated.T @ repeated) ** 3).mean(), 1)


def test_screening_names_what_would_stop_a_factor_analysis():
    values = np.random.default_rng(1).normal(size=(40, 3))
    values[:3, 0], values[2:4, 1], values[9, 2] = np.nan, np.nan, -999
    session = with_data(values, twin=2 * values[:, 1], flat=np.ones(40), none=np.full(40, np.nan))
    results = session.run("SCREEN")
    for text in ("No values: none.", "Constant: flat.", "V3 has -999", "V2 with twin 1.000 38", "in 3 dimensions"):
        assert text in said(results)
    patterns = session.run("SCREEN v1..v3").table("Patterns").to_dict()
    assert dict(zip(patterns["Missing"], patterns["Cases"], strict=True)) == {"V1": 2, "V1 and V2": 1, "V2": 1}
    assert "too few complete cases" in said(session.run("SELECT CASE<6\nSCREEN"))


def test_what_the_items_do_not_show_is_not_claimed():
    noise = [with_data(np.random.default_rng(seed).normal(size=(300, 9))).run("CRONBACH") for seed in range(40)]
    assert sum("keyed" in said(results) for results in noise) <= 6
    assert "may not be one scale" in said(with_pupils().run("CRONBACH x1..x9"))
    assert np.isnan(saved(with_pupils(), "", f"WEIGHT mass\nCRONBACH {ITEMS}").to_dict()["LOWER"])
