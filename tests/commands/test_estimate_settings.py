"""ESTIMATE's numeric options away from their defaults, against tests/expected/rotations.R and extraction.R."""

import numpy as np
import pytest

from tests.expected import agree, column, from_r, with_pupils
from tests.support import said, saved, with_matrix

ROTATIONS, EXTRACTION = from_r("rotations"), from_r("extraction")


@pytest.mark.parametrize("options", [name for name in ROTATIONS if name.startswith("ROTATE")])
def test_a_rotations_setting(options):
    session = with_pupils()
    session["t"] = np.array(ROTATIONS["target"], dtype=float)
    phi = saved(session, "PHI", f"FACTOR\nMODEL x1..x9\nESTIMATE / METHOD=MLA NUMBER=3 {options} NAME=m")
    agree(session["m"], ROTATIONS[options]["pattern"], 2e-5)
    agree(phi, ROTATIONS[options]["phi"], 2e-5)


@pytest.mark.parametrize("starts", ROTATIONS["starts"])
def test_one_start_finds_the_nearest_rotation_and_many_find_the_best(session, starts):
    results = session.run(f"USE harman24\nFACTOR\nESTIMATE / NUMBER=4 ROTATE=GEOMIN STARTS={starts} NAME=m")
    agree(session["m"], ROTATIONS["starts"][starts], 2e-5)
    assert f" of {starts} start" in said(results)


@pytest.mark.parametrize(("option", "optimum"), [("STARTS=1", "usual"), ("", "best")])
def test_one_start_finds_factanals_optimum_and_many_find_the_best(session, option, optimum):
    fit = session.run(f"USE harman24\nFACTOR\nESTIMATE / METHOD=MLA NUMBER=9 {option}").table("Fit")
    agree(column(fit, "Chi-square"), EXTRACTION["optima"][optimum], 1e-5)


@pytest.mark.parametrize(("options", "expected"), EXTRACTION["stops"].items(), ids=list(EXTRACTION["stops"]))
def test_where_iter_and_conv_stop(session, options, expected):
    results = session.run(f"USE youth\nFACTOR\nESTIMATE / NUMBER=2 {options} NAME=m")
    agree(session["m"], expected["loadings"], 1e-8)
    assert f" {expected['iterations']} iteration" in said(results)
    assert ("NOT CONVERGED" in said(results)) == ("CONV" not in options)


@pytest.mark.parametrize("matrix", ["CORR", "COV"])
def test_eigen_keeps_the_roots_above_it(matrix):
    session, roots = with_pupils(), np.array(EXTRACTION["roots"][matrix])
    session.run("FACTOR\nMODEL x1..x9")
    for option, cut in [("", roots.mean())] + [(f"EIGEN={cut}", cut) for cut in (0, 0.45, 0.6, 1.5, 3)]:
        session.run(f"ESTIMATE / {matrix} {option} NAME=m")
        assert session["m"].shape == (9, (roots > cut).sum())


def test_the_minimum_average_partial(session):
    table = session.run("USE harman24\nFACTOR\nESTIMATE / NUMBER=MAP").table("Mean squared partial")
    agree(table, EXTRACTION["map"][:8], 1e-8)
    assert list(table.column_names) == list("01234567")


@pytest.mark.parametrize("commands", EXTRACTION["parallel"], ids=["N", "COV", "WEIGHT"])
def test_parallel_analysis_gives_the_percentiles_of_random_cases(commands):
    results = with_pupils().run(f"FACTOR\n{commands} NUMBER=PARALLEL DRAWS=20000")
    own, by_chance = np.asarray(results.table("Parallel"))
    agree(own, np.asarray(results.table("Latent"))[0, : len(own)], 0)
    agree(by_chance, EXTRACTION["parallel"][commands][: len(own)], 0.006)


def test_few_draws_scatter_as_few_draws_should(session):
    session.run("USE youth\nFACTOR")
    tables = [session.run("ESTIMATE / N=40 NUMBER=PARALLEL DRAWS=20").table("Parallel") for _ in range(100)]
    firsts, expected = [np.asarray(table)[1, 0] for table in tables], EXTRACTION["few_draws"]
    assert np.mean(firsts) == pytest.approx(expected["mean"], abs=0.35 * expected["sd"])
    assert np.std(firsts) == pytest.approx(expected["sd"], rel=0.3)


def test_smooth():
    expected = EXTRACTION["smooth"]
    results = with_matrix(expected["given"]).run("PRINT MEDIUM\nESTIMATE / SMOOTH")
    agree(results.table("Matrix to be factored"), expected["smoothed"], 1e-8)
    assert f"least eigenvalue was {expected['least']:.4g}." in said(results)
    assert f"largest change in a correlation is {expected['change']:.4g}." in said(results)


def test_parallel_analysis_stops_at_the_first_root_that_chance_reaches():
    """The roots are 2.4, 1, 1, 1, 0.3 and 0.3. The fourth root of 20 random cases is below 1, unlike the second."""
    matrix = np.eye(6)
    matrix[:3, :3] += 0.7 * (1 - np.eye(3))
    results = with_matrix(matrix).run("ESTIMATE / N=20 NUMBER=PARALLEL")
    own, by_chance = np.asarray(results.table("Parallel"))
    assert list(own > by_chance) == [True, False, False, True]
    assert "Kept 1 component," in said(results)
