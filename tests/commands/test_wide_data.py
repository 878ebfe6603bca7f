"""More variables than cases, against numpy on the whole matrix."""

import numpy as np
import pytest

from interp.stats import rotation
from tests.benchmarks.data import simulated
from tests.support import refusal, saved

CASES, VARIABLES = 12, 230


@pytest.fixture
def values(session):
    random = np.random.default_rng(3)
    values = random.normal(size=(CASES, VARIABLES)) * random.uniform(1, 5, VARIABLES) + 1e6
    columns = {f"v{place + 1}": column for place, column in enumerate(values.T)}
    session.data = columns | {"f": np.arange(CASES) % 3 + 1}
    session.run(f"FACTOR\nMODEL v1..v{VARIABLES}")
    return values


@pytest.mark.parametrize("matrix", ["CORR", "COV"])
@pytest.mark.parametrize("setting", ["", "FREQUENCY f", "IF CASE=1 THEN LET v7=."])
def test_loadings_eigenvalues_and_scores(matrix, setting, values, session):
    session.run(setting)
    rows = np.repeat(np.arange(CASES), np.arange(CASES) % 3 + 1) if "FREQ" in setting else np.arange(CASES)
    rows = rows[1:] if "LET" in setting else rows
    centred = values[rows] - values[rows].mean(axis=0)
    used = centred / centred.std(axis=0, ddof=1) if matrix == "CORR" else centred
    roots, vectors = (each[..., ::-1] for each in np.linalg.eigh(np.cov(used.T)))
    estimate = f"ESTIMATE / NUMBER=3 {matrix}"
    assert np.allclose(np.asarray(saved(session, "EIGENVALUES", estimate))[0], roots, atol=1e-6)
    loadings = np.asarray(saved(session, "LOADINGS", estimate)).T
    vectors = vectors[:, :3] * np.sign((loadings * vectors[:, :3]).sum(axis=0))
    assert np.allclose(loadings, vectors * np.sqrt(roots[:3]), atol=1e-6)
    assert np.allclose(
        np.asarray(saved(session, "SCORES", estimate))[rows], used @ vectors / np.sqrt(roots[:3]), atol=1e-6
    )


def test_rotation_is_that_of_the_whole_matrix(values, session):
    session.run("ESTIMATE / NUMBER=3 ROTATE=OBLIMIN NAME=wide\nEXPLAIN\nCORR\nWORK r\nPEARSON v1..v230\nUSE r")
    session.run("FACTOR\nESTIMATE / NUMBER=3 ROTATE=OBLIMIN NAME=square")
    assert np.allclose(np.asarray(session["wide"]), np.asarray(session["square"]), atol=1e-6)


def test_the_matrix_is_formed_for_what_needs_it(values, session):
    results = session.run("PRINT LONG\nESTIMATE / NUMBER=2")
    assert np.allclose(np.asarray(results.table("Matrix to be factored"))[-1], np.corrcoef(values.T)[-1])
    assert session.run("PRINT SHORT\nESTIMATE / NUMBER=1..2 DRAWS=20").table("What each rule").height == 3


def test_refusals(values, session):
    assert "12 cases are too few for 230 variables" in refusal(session, "ESTIMATE / METHOD=MLA NUMBER=2")
    assert "at most 11 components" in refusal(session, "ESTIMATE / NUMBER=12")
    assert "v9 is constant over the 12 cases" in refusal(session, "LET v9=.1\nESTIMATE")


def test_a_variable_on_a_huge_scale_leaves_the_other_eigenvalues_their_digits(values, session):
    session.run("LET v1=(v1-1000000)*1e8")
    values[:, 0] = (values[:, 0] - 1e6) * 1e8
    roots = np.linalg.svd(values - values.mean(axis=0), compute_uv=False) ** 2 / (CASES - 1)
    assert np.allclose(np.asarray(saved(session, "EIGENVALUES", "ESTIMATE / NUMBER=2 COV"))[0, :11], roots[:11])


@pytest.mark.parametrize(("options", "starts"), [("NUMBER=41", "4 starts"), ("NUMBER=41 STARTS=3", "3 starts")])
def test_very_many_factors_take_few_starts(options, starts, session):
    session.data = {f"v{place}": each for place, each in enumerate(np.random.default_rng(0).normal(size=(45, 60)))}
    assert f"of {starts} reached" in str(session.run(f"FACTOR\nESTIMATE / {options} ROTATE=VARIMAX"))


def test_varimax_of_69_components_takes_few_steps_and_is_as_good_as_rs(session, monkeypatch):
    monkeypatch.setattr(rotation, "_MOST_STEPS", 400)
    session.data = {f"v{place}": each for place, each in enumerate(simulated(100, 300, 5).T)}
    session.run("FACTOR\nESTIMATE / ROTATE=VARIMAX NAME=a")
    squares = np.asarray(session["a"]) ** 2
    assert (squares / squares.sum(axis=1, keepdims=True)).var(axis=0).sum() >= 0.2253876  # From R's varimax.
