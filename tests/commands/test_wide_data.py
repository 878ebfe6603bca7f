"""More variables than cases, against numpy on the whole matrix."""

from importlib import import_module

import numpy as np
import pytest

from interp.stats import bootstrap, rotation
from tests.benchmarks.data import simulated, with_gaps
from tests.support import refusal, saved

CASES, VARIABLES = 12, 230
input_matrix = import_module("interp.procedures.factor.input_matrix")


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


@pytest.mark.parametrize(
    "commands",
    [
        "ESTIMATE / NUMBER=PARALLEL DRAWS=30",
        "ESTIMATE / NUMBER=PARALLEL DRAWS=30 COV",
        "ESTIMATE / NUMBER=MAP",
        "ESTIMATE / NUMBER=MAP COV",
        "ESTIMATE / NUMBER=1..3 DRAWS=30",
        "WORK r / RESID\nESTIMATE / NUMBER=2\nUSE r\nLIST v1 v230",
        "WORK r / RESID\nESTIMATE / NUMBER=2 COV ROTATE=OBLIMIN\nUSE r\nLIST v1 v230",
        "CRONBACH v1..v230 / REVERSE=v2",
    ],
)
@pytest.mark.parametrize("setting", ["", "FREQUENCY f", "WEIGHT f"])
def test_no_square_matrix_is_needed_for(commands, setting, session, monkeypatch):
    values = simulated(30, VARIABLES, 2) * np.linspace(1, 3, VARIABLES)

    def tables():
        session.data = {f"v{place + 1}": each for place, each in enumerate(values.T)} | {"f": np.arange(30) % 3 + 1}
        results = session.run(f"RSEED 1\n{setting}\nFACTOR\nMODEL v1..v{VARIABLES}\n{commands}")
        return [np.asarray(table.matrix) for table in results.tables]

    with monkeypatch.context() as patch:
        patch.setattr(input_matrix, "_FEWEST_WIDE", 1000)
        expected = tables()
    monkeypatch.setattr(input_matrix.InputMatrix, "matrix", None)
    for found, whole in zip(tables(), expected, strict=True):
        assert np.allclose(found, whole, atol=1e-6, equal_nan=True)


def test_random_eigenvalues_are_those_of_random_cases(values, session):
    table = session.run("LET (v1..v60)=v230+ZRN\nESTIMATE / NUMBER=PARALLEL")
    found = np.asarray(table.table("Parallel analysis of components"))[1]
    random = np.random.default_rng(5).normal(size=(300, VARIABLES, CASES))
    brute_force = np.quantile([np.linalg.eigvalsh(np.corrcoef(each))[::-1] for each in random], 0.95, axis=0)
    assert np.allclose(found, brute_force[: len(found)], rtol=0.015)


@pytest.mark.parametrize("matrix", ["CORR", "COV"])
def test_resamples_give_the_errors_that_their_whole_matrices_give(matrix, session, monkeypatch):
    session.data = {f"v{place}": each for place, each in enumerate(simulated(40, VARIABLES, 2).T)}
    estimate = f"RSEED 1\nFACTOR\nESTIMATE / NUMBER=2 ROTATE=VARIMAX BOOT=100 {matrix}"
    monkeypatch.setattr(bootstrap, "_cells_of_a_refit", lambda fit: 20_000)  # The same batches have the same draws.
    with monkeypatch.context() as patch:
        patch.setattr(input_matrix, "_FEWEST_WIDE", 1000)
        expected = np.asarray(session.run(estimate).table("Standard errors"))
    monkeypatch.setattr(input_matrix.InputMatrix, "matrix", None)
    assert np.allclose(np.asarray(session.run(estimate).table("Standard errors")), expected, atol=1e-5)


def test_screen_does_what_it_can_where_the_pairs_would_not_fit_in_memory(session, monkeypatch):
    session.data = {f"v{place}": each for place, each in enumerate(simulated(5, 1100, 2).T)} | {"same": [1] * 5}
    monkeypatch.setattr("interp.limits._room_under_ulimits", lambda: [10**8])
    text = " ".join(str(session.run("SCREEN")).split())
    assert "Constant: same. Comparing each pair of 1,101 variables would need 0.2 GB" in text
    assert "No two variables" not in text


@pytest.mark.parametrize("cases", [20, 60])
def test_random_eigenvalues_are_those_of_weighted_cases(cases, session):
    weights = np.where(np.arange(cases) % 10, 1, 6)
    session.data = {f"v{place}": each for place, each in enumerate(simulated(cases, 40, 1).T)} | {"w": weights}
    table = session.run("WEIGHT w\nFACTOR\nESTIMATE / NUMBER=PARALLEL").table("Parallel analysis of components")
    covariances = [np.cov(each, aweights=weights) for each in np.random.default_rng(5).normal(size=(1000, 40, cases))]
    roots = [np.linalg.eigvalsh(each / np.sqrt(np.outer(*[np.diag(each)] * 2)))[::-1] for each in covariances]
    assert np.allclose(np.asarray(table)[1, :4], np.quantile(roots, 0.95, axis=0)[:4], rtol=0.03)


@pytest.mark.parametrize("share", [0.0002, 0.1])
def test_map_does_not_count_what_smoothing_added(share, session):
    values = with_gaps(simulated(60, 300, 3), share)
    session.data = {f"v{place}": each for place, each in enumerate(values.T)}
    assert "Kept 3 components" in str(session.run("FACTOR\nESTIMATE / PAIRWISE SMOOTH NUMBER=MAP"))


def test_a_rank_below_that_of_the_cases_is_not_blamed_on_their_number(session):
    random = np.random.default_rng(0)
    session.data = {
        f"v{j}": each for j, each in enumerate(random.normal(size=(VARIABLES, 4)) @ random.normal(size=(4, 50)))
    }
    assert "at most 4 components, since some variables or cases" in refusal(session, "FACTOR\nESTIMATE / NUMBER=5")
