"""ESTIMATE's further methods, rotations, scores and indices of fit, against R's."""

import numpy as np
import pytest

from interp import Session
from interp.stats.matching import aligned, alignment
from tests.expected import agree, from_r, with_pupils
from tests.support import close, refusal, said, saved, with_data, with_matrix

R = from_r("publication")


@pytest.fixture
def pupils():
    session = with_pupils()
    session.run("FACTOR\nMODEL x1..x9\nMAT t=[. 0 0; . 0 0; . 0 0; 0 . 0; 0 . 0; 0 . 0; 0 0 .; 0 0 .; 0 0 .]")
    return session


def loadings(session, options):
    session.run(f"ESTIMATE / {options} NAME=found")
    return np.asarray(session["found"])


def test_generalised_least_squares_is_lavaans(pupils):
    found = loadings(pupils, "METHOD=GLS NUMBER=3 COV")
    agree(found @ found.T, R["GLS"]["raw"], 2e-5)
    fit = pupils.run("ESTIMATE / METHOD=GLS NUMBER=3").table("Fit").to_dict()
    agree(fit["Chi-square"], R["GLS"]["chisq"] * (300 - 23 / 6 - 2) / 300, 1e-6, "with Bartlett's multiplier")
    assert "CFI" not in fit


@pytest.mark.parametrize("method", ["ALPHA", "IMAGE"])
def test_alpha_and_image_factors(method, pupils):
    found = loadings(pupils, f"METHOD={method} NUMBER=3")
    agree(found @ found.T, R[method], 1e-6)
    deviations = np.array([pupils.data.to_dict()[f"X{number}"].std(ddof=1) for number in range(1, 10)])
    close(loadings(pupils, f"METHOD={method} NUMBER=3 COV"), found * deviations[:, None], 1e-6)
    if method == "ALPHA":
        agree(found @ found.T, R["psych_alpha"], 5e-3, "psych stops early")


@pytest.mark.parametrize("options", R["rotations"])
def test_rotations_are_gparotations(options, pupils):
    found, expected = loadings(pupils, f"METHOD=MLA {options}"), np.array(R["rotations"][options])
    agree(found, aligned(expected, found), 2e-5)
    if "BI" in options:
        agree(abs(found[:, 0]), abs(expected[:, 0]), 2e-5, "the general factor is first")


@pytest.mark.parametrize(
    ("data", "options", "expected"),
    [
        ("", "METHOD=ULS NUMBER=3 SCHMID", R["schmid"]["ULS"]),
        ("", "METHOD=MLA NUMBER=3 ROTATE=SCHMID", R["schmid"]["MLA"]),
        ("USE harman24", "METHOD=MLA NUMBER=4 ROTATE=OBLIMIN SCHMID", R["harman"]),
    ],
)
def test_schmid_leiman_and_the_omegas_are_psychs(data, options, expected, pupils):
    results = pupils.run(f"{data}\nESTIMATE / {options} NORM=NONE NAME=found")
    found = abs(np.asarray(pupils["found"]))
    agree(found, aligned(np.array(expected["loadings"]), found), 3e-4)
    agree(results.table("The general factor"), expected["figures"], 3e-4)


def test_the_omegas_do_not_depend_on_an_items_keying(pupils):
    command = "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=BIFACTOR"
    before, after = pupils.run(command), pupils.run(f"LET x5=-x5\n{command}")
    close(after.table("The general"), before.table("The general"), 1e-6)
    assert "with X5 reversed" in said(after)


@pytest.mark.parametrize("method", ["ANDERSON", "TENBERGE"])
def test_scores_and_their_determinacy(method, pupils):
    options = "METHOD=MLA NUMBER=3 ROTATE=OBLIMIN NORM=NONE"
    order = alignment(np.array(R["scores"]["pattern"]), loadings(pupils, options))
    scores = np.asarray(saved(pupils, f"SCORES={method}", f"ESTIMATE / {options}"))
    agree(scores[:10], R["scores"][method] @ order, 2e-5)
    (figures,) = (
        each.figures for each in pupils.run(f"ESTIMATE / {options}") if "Determinacy" in getattr(each, "text", "")
    )
    agree(sorted(figures.values()), sorted(R["scores"]["determinacy"]), 1e-4)


def test_a_range_gives_each_numbers_fit(pupils):
    found, expected = saved(pupils, "FIT", "ESTIMATE / METHOD=MLA NUMBER=1..4").to_dict(), np.transpose(R["fits"])
    assert list(found)[:10] == "FACTORS CHISQ DF P RMSEA RMSEA_LOW RMSEA_HIGH CFI TLI BIC".split()  # noqa: SIM905
    agree(
        [found[name] for name in ("FACTORS", "CHISQ", "DF", "P", "RMSEA_LOW", "RMSEA_HIGH", "CFI", "BIC")],
        expected[:8],
        1e-4,
    )
    agree([found[name] for name in ("RMSEA", "RMSEA_LOW", "RMSEA_HIGH", "TLI")], expected[8:], 4e-3, "psych's own")
    close(saved(pupils, "FIT", "ESTIMATE / METHOD=MLA NUMBER=2"), [[values[1] for values in found.values()]])


def test_a_range_says_what_it_cannot_fit_and_keeps_the_rest(pupils):
    results = pupils.run("ESTIMATE / METHOD=MLA NUMBER=2..900 NAME=m")
    assert results.table("Fit by").row_labels == ["2", "3", "4", "5"]
    assert said(results).count("There is no solution") == 1
    assert np.asarray(results.table("What each rule")).ravel().tolist() == [3, 3, 3, 2, 3]
    assert pupils["m(2)"].shape == (9, 3)
    assert "only their FIT" in refusal(pupils, "SAVE f / LOADINGS\nESTIMATE / NUMBER=1..2")


def test_parallel_analysis_of_common_factors(pupils):
    results = pupils.run("ESTIMATE / METHOD=ULS NUMBER=PARALLEL COMMON DRAWS=4000")
    data, chance = np.asarray(results.table("Parallel analysis of common factors"))
    agree(data, R["reduced"]["data"][:6], 1e-8)
    agree(chance, R["reduced"]["chance"][:6], 0.01)
    assert "Kept 3 factors, by parallel analysis of common factors" in said(results)


def test_a_saved_phi_is_factored_with_its_n(pupils):
    results = pupils.run(
        "SAVE phi / PHI\nESTIMATE / METHOD=MLA NUMBER=3 ROTATE=OBLIMIN\nUSE phi\nESTIMATE / METHOD=MLA NUMBER=1"
    )
    assert "a correlation matrix, N = 301" in said(results)


def test_names_follow_the_factors_everywhere(pupils):
    command = "ESTIMATE / METHOD=MLA ROTATE=OBLIMIN FACTORS='Word use' Space 'Speed'"
    results = pupils.run(f"{command} NAME=a")
    assert (
        results.table("Rotated").column_labels[:3]
        == results.table("Correlations").row_labels
        == ["Word use", "Space", "Speed"]
    )
    assert saved(pupils, "SCORES", command).column_names == ("Word_use", "Space", "Speed")
    assert "Word use (" in str(pupils.run("BIPLOT"))
    assert "Word_use" in str(pupils.run("MATCH a a"))


def test_under_by_each_factor_has_the_name_of_its_match(pupils):
    pupils.run("BY school$\nESTIMATE / METHOD=MLA ROTATE=OBLIMIN FACTORS=verbal speed space NAME=s")
    for member in ("s(1)", "s(2)"):
        assert {name: abs(values).argmax() // 3 for name, values in pupils[member].to_dict().items()} == {
            "verbal": 1,
            "speed": 2,
            "space": 0,
        }


def test_the_rotated_table_is_a_papers_and_the_short_report_is_short():
    from tests.benchmarks.data import simulated

    session = with_data(simulated(500, 25, 5))
    results = session.run("ESTIMATE / METHOD=MLA NUMBER=5 ROTATE=OBLIMIN SORT BLANK=.3 SALIENT=.6")
    assert len(str(results).splitlines()) <= 70
    (table,) = (each for each in results.tables if each.title.startswith("Rotated"))
    cells = np.asarray(table.matrix)
    assert table.matrix.column_labels[5:] == ["Communality", "Uniqueness"]
    assert table.emphasis.tolist() == ((abs(cells) >= 0.6) & (np.arange(7) < 5)).tolist()
    assert abs(cells[:, :5]).argmax(axis=1).tolist() == sorted(list(range(5)) * 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("NUMBER=2 ROTATE=BIFACTOR", "at least two others"),
        ("NUMBER=2 SCHMID", "at least three factors"),
        ("SCHMID ROTATE=VARIMAX", "needs correlated factors"),
        ("ROTATE=OBLIMIN ORTHOGONAL", "ORTHOGONAL has no meaning"),
        ("NUMBER=1..3 SE", "a single NUMBER"),
        ("NUMBER=3..1", "the lower first"),
        ("NUMBER=3 FACTORS=a b", "2 names for 3 factors"),
        ("FACTORS='a b' a_b", "cannot both be named"),
        ("FACTORS='?' b", "cannot be the name"),
        ("FIML POLYCHORIC", "contradict"),
        ("FIML PAIRWISE", "contradict"),
    ],
)
def test_refusals(options, message, pupils):
    assert message in refusal(pupils, f"ESTIMATE / {options}")


def test_a_general_factor_that_is_only_one_of_the_others_is_named():
    pattern, phi = np.kron(np.eye(3), np.full((3, 1), 0.7)), np.array([[1, 0.6, 0.6], [0.6, 1, 0.2], [0.6, 0.2, 1]])
    session = with_matrix(np.where(np.eye(9), 1, pattern @ phi @ pattern.T))
    assert "the general factor has taken all of factor 4" in said(session.run("ESTIMATE / METHOD=ULS NUMBER=3 SCHMID"))
    assert "at a bound" in refusal(session, "ESTIMATE / METHOD=ULS NUMBER=3 SCHMID SE N=500")
    assert "no omega for components" in said(Session().run("USE harman24\nFACTOR\nESTIMATE / NUMBER=4 SCHMID"))


@pytest.mark.parametrize(
    ("correlation", "options", "doubt"),
    [
        (0, "ROTATE=BIFACTOR", "hardly general"),
        (0.02, "SCHMID", "hardly general"),
        (0.4, "ROTATE=BIGEOMIN", "belong to no group factor"),
        (0.4, "ROTATE=BIFACTOR", "belong to no group factor"),
    ],
)
def test_a_general_factor_that_is_not_one_gets_a_warning(correlation, options, doubt):
    pattern = np.kron(np.eye(3), [[0.8], [0.7], [0.6]]) * [1, 0.95, 0.9]
    matrix = np.where(np.eye(9), 1, pattern @ np.where(np.eye(3), 1, correlation) @ pattern.T)
    assert doubt in " ".join(
        note.text for note in with_matrix(matrix).run(f"ESTIMATE / METHOD=MLA NUMBER=3 {options}").notes
    )


def test_the_solutions_of_a_range_can_be_resampled(pupils):
    assert "by resampling its cases" in said(
        pupils.run("ESTIMATE / NUMBER=2..3 ROTATE=VARIMAX NAME=m\nMATCH m / BOOT=100")
    )
