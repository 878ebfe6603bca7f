"""Full-information maximum likelihood, against lavaan's."""

import numpy as np
import pytest

from interp.stats import fiml
from interp.stats.matching import alignment
from interp.stats.moments import Cases
from tests.expected import agree, from_r, with_pupils
from tests.support import close, refusal, said, saved, with_data

R = from_r("publication")["fiml"]
COMMAND = "ESTIMATE / FIML NUMBER=3 ROTATE=OBLIMIN NORM=NONE"


@pytest.fixture
def pupils():
    session = with_pupils()
    session.run("FACTOR\nMODEL g1..g9")
    return session


def test_the_fit_and_the_eigenvalues(pupils):
    results = pupils.run(COMMAND)
    agree(np.asarray(results.table("Fit"))[0, :8], R["fit"], 1e-5)
    agree(results.table("Latent"), R["eigenvalues"], 1e-4)
    close(pupils.run("ESTIMATE / FIML METHOD=PCA").table("Latent"), results.table("Latent"))


def test_bfi(shared, session):
    fit = session.run(f"USE '{shared / 'data/bfi.csv'}'\nFACTOR\nMODEL A1..O5\nESTIMATE / FIML NUMBER=5").table("Fit")
    close(np.asarray(fit)[0, :2], [1748.106, 185], 5e-4)


@pytest.mark.parametrize("method", ["REGRESSION", "BARTLETT"])
def test_incomplete_cases_have_scores(method, pupils):
    order = alignment(np.array(R["loadings"]), np.asarray(pupils.run(COMMAND).table("Rotated"))[:, :3])
    scores = np.asarray(saved(pupils, f"SCORES={method}", COMMAND))
    agree(scores[:40], R[method] @ order, 2e-4)
    assert not np.isnan(scores).any()


def test_a_frequency_repeats_its_case_and_the_scale_does_not_matter(pupils):
    data = pupils.data.to_dict()
    repeated = np.repeat([data[f"G{number}"] for number in range(1, 10)], data["COUNT"].astype(int), axis=1).T
    expected = with_data(repeated * np.logspace(-4, 4, 9) + 1000).run(f"{COMMAND} SE")
    found = pupils.run(f"FREQUENCY count\n{COMMAND} SE")
    for title in ("Fit", "Rotated", "Standard errors"):
        close(found.table(title), expected.table(title), 1e-4)


def test_variables_that_are_never_or_seldom_together_are_named(pupils):
    pupils.run("IF CASE>20 AND CASE<150 THEN LET g1=.\nIF CASE>=150 THEN LET g4=.")
    assert "G1 and G4 are present together in only" in said(pupils.run(COMMAND))
    assert "G1 and G4 have 0 cases in common" in refusal(pupils, f"IF CASE<150 THEN LET g1=.\n{COMMAND}")


def test_a_case_with_no_values_is_dropped_and_has_no_scores(pupils):
    pupils.run("IF CASE=2 THEN LET (g1..g9)=.")
    assert "300 used, 1 dropped" in said(pupils.run(COMMAND))
    assert np.flatnonzero(np.isnan(saved(pupils, "SCORES", COMMAND)).any(axis=1)).tolist() == [1]
    gaps = np.isnan([pupils.data.to_dict()[f"G{number}"] for number in range(1, 10)]).T
    assert (np.isnan(saved(pupils, "RESID", COMMAND)) == gaps).all()


def test_match_refits_such_solutions(pupils):
    assert "95% interval" in said(pupils.run(f"BY school$\n{COMMAND} NAME=s\nMATCH s / BOOT=100"))


def test_the_information_is_the_sum_of_each_cases():
    random = np.random.default_rng(1)
    values, parameters = random.normal(size=(30, 5)), random.uniform(0.3, 0.8, 15)
    values[:, 1:][random.random((30, 4)) < 0.3] = np.nan

    def covariance(at):
        return at[:10].reshape(5, 2) @ at[:10].reshape(5, 2).T + np.diag(at[10:])

    slopes = np.array([(covariance(parameters + step) - covariance(parameters - step)) / 2 for step in np.eye(15)])
    expected = 0
    for present in ~np.isnan(values):
        scaled = np.linalg.solve(covariance(parameters)[present][:, present], slopes[:, present][:, :, present])
        expected += np.einsum("aij,bji->ab", scaled, scaled) / 2
    close(fiml.information(fiml.Incomplete(Cases(values.T)), parameters[:10].reshape(5, 2), parameters[10:]), expected)


@pytest.mark.parametrize("options", ["ROTATE=OBLIMIN", "COV"])
def test_with_a_single_gap_the_errors_are_nearly_those_of_complete_cases(options, pupils):
    command = f"MODEL x1..x9\nESTIMATE / METHOD=MLA NUMBER=3 SE {options}"
    complete, incomplete = pupils.run(command), pupils.run(f"IF CASE=7 THEN LET x2=.\n{command} FIML")
    close(np.asarray(incomplete.table("Standard errors")) / complete.table("Standard errors"), 1, 0.02)


def test_a_case_has_no_bartlett_score_on_a_factor_that_it_hardly_measures(pupils):
    results = pupils.run(f"IF CASE=1 THEN LET (g4..g6)=.\nSAVE f / SCORES=BARTLETT\n{COMMAND}\nUSE f")
    assert np.isnan(pupils.data)[0].tolist() == [True, False, False]
    assert "Some scores are missing for" in said(results)


def test_cases_whose_gaps_begin_like_a_triangle_are_not_taken_for_a_matrix():
    values = np.random.default_rng(1).normal(size=(90, 3))
    values[:3] = [[1, np.nan, np.nan], [0.2, 1.5, np.nan], [0.3, 0.1, 1.2]]
    assert "90 used" in said(with_data(values).run("ESTIMATE / FIML METHOD=PCA"))
