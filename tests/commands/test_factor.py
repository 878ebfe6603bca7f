import json
import re

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interp import Session
from interp.model.results import Text
from tests.benchmarks.data import in_categories, simulated, with_gaps
from tests.support import FIXTURES, close, refusal, said, saved, with_data, with_matrix

METHODS = ["PCA", "IPA", "MLA", "ULS"]
ROTATIONS = [
    "NONE",
    "VARIMAX",
    "QUARTIMAX",
    "EQUAMAX",
    "ORTHOMAX GAMMA=.5",
    "OBLIMIN",
    "OBLIMIN GAMMA=-1 NORM=NONE",
    "PROMAX",
    "GEOMIN",
    "TARGET TARGET=t",
]
TARGET = {f"F{j}": np.where(np.arange(9) % 3 == j, np.nan, 0) for j in range(3)}


def figures(results):
    return {name: value for text in results if isinstance(text, Text) for name, value in text.figures.items()}


@pytest.mark.parametrize("case", json.loads((FIXTURES / "factor.json").read_text()), ids=lambda case: case["options"])
def test_agrees_with_r(case, session, request):
    name = request.getfixturevalue("shared") / "data/bfi.csv" if case["data"] == "bfi.csv" else case["data"]
    session.run(f"USE '{name}'\nFACTOR\nPRINT LONG\nMODEL {' '.join(case['model'])}")
    estimate, tolerance = f"ESTIMATE / {case['options']}", case["tolerance"]
    results = session.run(estimate)
    loadings, phi = np.asarray(saved(session, "LOADINGS", estimate)).T, np.asarray(saved(session, "PHI", estimate))
    close(loadings, case["loadings"], tolerance)
    close(phi, case["phi"], tolerance)
    close(np.diag(loadings @ phi @ loadings.T), case["communalities"], tolerance)
    close(saved(session, "EIGENVALUES", estimate), [case["eigenvalues"]], tolerance)
    if "kmo" in case:
        close(saved(session, "COEF", estimate), np.transpose(case["coefficients"]), tolerance)
        close(figures(results)["kmo"], case["kmo"], tolerance)
    if "chi_square" in case:
        close(np.asarray(results.table("Fit"))[0, :2], [case["chi_square"], case["df"]], tolerance)


def test_fit_indices_and_bartletts_test(session):
    results = session.run("USE harman24\nFACTOR\nPRINT LONG\nESTIMATE / METHOD=ML NUMBER=4")
    # psych gives the two chi-squares, p and BIC. Its RMSEA and TLI are variants, so those follow the textbook here.
    model, null = 226.6838 / 186, 1545.862 / 276
    expected = [0.02239559, np.sqrt((model - 1) / 144), (null - model) / (null - 1), -698.9886]
    close([results.table("Fit").to_dict()[name][0] for name in ("p", "RMSEA", "TLI", "BIC")], expected, 1e-4)
    close(figures(results)["chi_square"], 1545.862, 1e-3)


@pytest.mark.parametrize("rotation", ROTATIONS)
@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=2)
@given(seed=st.integers(0, 999))
def test_properties_of_every_method_and_rotation(method, rotation, seed):
    values, random = simulated(250, 9, 3, seed), np.random.default_rng(seed)
    estimate = f"ESTIMATE / METHOD={method} NUMBER=3 NAME=m ROTATE={rotation}"

    def prepared(data, **more):
        session = with_data(data, **more)
        session["t"] = TARGET
        session.run("ROWNAME t=v1..v9\nMODEL v1..v9")
        return session

    session = prepared(values)
    results = session.run(f"PRINT MEDIUM\n{estimate}")
    pattern, unrotated = (
        np.asarray(session["m"]),
        np.asarray(results.table("Component l" if method == "PCA" else "Factor p"))[:, :3],
    )
    phi, scores = np.asarray(saved(session, "PHI", estimate)), np.asarray(saved(session, "SCORES", f"{estimate} SORT"))
    close(pattern @ phi @ pattern.T, unrotated @ unrotated.T)
    close(saved(session, "STRUCTURE", estimate), (pattern @ phi).T)
    close(saved(session, "LOADINGS", f"{estimate} SORT BLANK=.4"), pattern.T)
    # Regression scores reproduce the structure as their covariances with the variables.
    standard = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    close(standard.T @ scores / 249, pattern @ phi)
    if rotation != "NONE":
        close(np.asarray(results.table("Rotated"))[:, :3], pattern)
        assert ((pattern**3).sum(axis=0) > 0).all()
        assert (np.diff((phi * (pattern.T @ pattern)).sum(axis=0)) < 0).all()

    order = random.permutation(9)
    moved = prepared(values * 10.0 ** random.integers(-6, 7, 9) + random.normal(size=9))
    moved.run(f"MODEL {' '.join(f'v{place + 1}' for place in order)}\n{estimate}")
    close(moved["m"], pattern[order], 1e-5)

    counts = random.integers(0, 4, 250)
    counted, repeated = prepared(values, n=counts), prepared(values.repeat(counts, axis=0))
    counted.run("FREQ n")
    assert figures(counted.run(estimate))["n"] == figures(repeated.run(estimate))["n"] == counts.sum()
    close(counted["m"], repeated["m"], 1e-6)


@pytest.mark.parametrize("deletion", ["LISTWISE", "PAIRWISE"])
def test_scores_stay_on_their_cases_rows(deletion):
    values, group = with_gaps(simulated(300, 6, 2), 0.02), np.tile([2.0, 1, 2, 1, np.nan], 60)
    session, estimate = with_data(values, g=group), f"ESTIMATE / NUMBER=2 ROTATE=OBLIMIN {deletion}"
    session.run("BY g\nSELECT CASE>20")
    found = saved(session, "SCORES DATA", estimate)
    assert found.column_names == ("V1", "V2", "V3", "V4", "V5", "V6", "g", "FACTOR(1)", "FACTOR(2)")
    expected = np.full((300, 2), np.nan)
    for value in (1, 2):
        rows = (group == value) & (np.arange(300) >= 20)
        expected[rows] = saved(with_data(values[rows]), "SCORES", estimate)
    close(found, np.column_stack([values, group, expected]), 1e-7)
    assert np.isnan(expected[np.isnan(values).any(axis=1)]).all()


def test_the_other_saved_forms():
    values = simulated(200, 6, 2) * np.arange(1, 7)
    session, centred = with_data(values), values - values.mean(axis=0)
    estimate = "ESTIMATE / COV NUMBER=2 ROTATE=VARIMAX NAME=m"
    vectors, roots = np.asarray(saved(session, "VECTORS", estimate)).T, np.linalg.eigvalsh(np.cov(values.T))[:-3:-1]
    close(np.cov(values.T) @ vectors, vectors * roots)
    close(saved(session, "PC", estimate), centred @ vectors)
    close(saved(session, "RESID", estimate), centred - centred @ vectors @ vectors.T)
    bartlett = np.asarray(saved(session, "COEF SCORES=BARTLETT", f"{estimate} METHOD=ML"))
    close(bartlett @ np.asarray(session["m"]), np.eye(2))
    close(saved(session, "SCORES=BARTLETT", f"{estimate} METHOD=ML"), centred @ bartlett.T)
    assert "contradict" in refusal(session, "SAVE f / SCORES LOADINGS")
    assert "cannot save PAIRS" in refusal(session, "SAVE f / PAIRS\nESTIMATE")


@pytest.mark.parametrize("suffix", ["syd", "csv", "xlsx"])
@pytest.mark.parametrize(("measure", "option"), [("PEARSON", "CORR"), ("COVARIANCE", "CORR"), ("COVARIANCE", "COV")])
def test_a_saved_matrix_factors_as_its_cases_do(session, measure, option, suffix):
    estimate = f"FACTOR\nMODEL capitals visual..counting\nESTIMATE / METHOD=ULS NUMBER=3 {option} NAME="
    session.run(f"USE holzinger\n{estimate}a\nCORR\nSAVE r.{suffix}\n{measure}\nUSE r.{suffix}\n{estimate}b")
    close(session["a"], session["b"], 1e-7)


def test_a_saved_matrix_knows_its_type_and_n_and_its_groups(session):
    estimate = "BY school$\nFACTOR\nESTIMATE / COV NUMBER=2 NAME="
    session.run(f"USE holzinger\nDROP sex age\nSELECT CASE>11\n{estimate}a\nCORR\nSAVE s\nSSCP\nUSE s\n{estimate}b")
    close(session["a(2)"], session["b(2)"])
    assert "has 18 rows for 9 variables" in refusal(session, "BY\nESTIMATE")


def test_components_of_badly_scaled_covariances_match_high_precision():
    values = simulated(300, 28, 2) * 10.0 ** np.random.default_rng(1).uniform(-5, 5, 28)
    session, estimate = with_data(values), "ESTIMATE / COV NUMBER=28"
    with mpmath.workdps(50):
        exact = sorted(map(float, mpmath.eigsy(mpmath.matrix(np.cov(values.T)), eigvals_only=True)), reverse=True)
    close(np.asarray(saved(session, "EIGENVALUES", estimate)) / exact, np.ones((1, 28)), 1e-10)
    close(np.cov(np.asarray(saved(session, "SCORES", estimate)).T), np.eye(28), 1e-5)


def test_weights_change_the_matrix_and_not_n():
    values, weights = simulated(80, 4, 1), np.random.default_rng(1).uniform(0.1, 3, 80)
    results = with_data(values, w=weights).run("WEIGHT w\nPRINT MEDIUM\nESTIMATE")
    covariance = np.cov(values.T, aweights=weights)
    close(
        np.nan_to_num(results.table("Matrix to be")),
        np.tril(covariance / np.sqrt(np.outer(*[np.diag(covariance)] * 2))),
    )
    assert figures(results)["n"] == 80


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ("", 5),
        ("EIGEN=1.6", 3),
        ("NUMBER=7", 7),
        ("NUMBER=7 EIGEN=1.6", 3),
        ("NUMBER=2 EIGEN=1", 2),
        ("NUMBER=MAP", 4),
        ("NUMBER=PARALLEL", 3),
    ],
)
def test_the_number_of_factors(session, options, count):
    assert figures(session.run(f"USE harman24\nFACTOR\nESTIMATE / {options}"))["factors"] == count


@pytest.mark.parametrize("option", ["CORR", "POLYCHORIC", "PAIRWISE"])
def test_parallel_analysis_gives_the_percentile_of_brute_force(option):
    random = np.random.default_rng(3)

    def prepared(values):
        values = (values > 0.5) * 1.0 if option == "POLYCHORIC" else values
        return with_data(with_gaps(values, 0.25) if option == "PAIRWISE" else values)

    table = prepared(simulated(400, 6, 1)).run(f"ESTIMATE / NUMBER=PARALLEL {option}").table("Parallel")
    firsts = [
        np.asarray(prepared(random.normal(size=(400, 6))).run(f"ESTIMATE / {option}").table("Latent"))[0, 0]
        for _ in range(200)
    ]
    close(np.asarray(table)[1, 0], np.quantile(firsts, 0.95), 0.04)


def test_a_target_is_recovered_exactly_and_its_columns_are_named():
    pattern = np.array([[0.4, 0.1], [0.5, 0], [0.45, 0.2], [0, 0.8], [0.1, 0.7], [-0.2, 0.9]])
    matrix = pattern @ np.array([[1, 0.4], [0.4, 1]]) @ pattern.T
    session = with_matrix(np.where(np.eye(6), 1, (matrix + matrix.T) / 2))
    session["t"] = pattern
    assert "the target's columns 2, 1" in said(session.run("ESTIMATE / METHOD=ML ROTATE=TARGET TARGET=t NAME=m"))
    close(session["m"], pattern[:, ::-1], 1e-6)


def test_saved_loadings_as_a_target_give_the_number_of_factors(session):
    session.run("USE youth\nFACTOR\nSAVE l / LOADINGS\nESTIMATE / NUMBER=3 ROTATE=OBLIMIN\nUSE l / MATRIX=t")
    session.run("ESTIMATE / ROTATE=TARGET TARGET=t NAME=m")
    close(session["m"], np.asarray(session["t"]).T, 1e-6)


def test_iterated_principal_axes_stop_where_the_textbook_does(session):
    session.run("USE youth / MATRIX=r\nUSE youth\nFACTOR")
    results, reduced = session.run("ESTIMATE / METHOD=IPA NUMBER=2 ITER=3 NAME=m"), np.asarray(session["r"])
    np.fill_diagonal(reduced, 1 - 1 / np.diag(np.linalg.inv(reduced)))
    for _ in range(3):
        values, vectors = np.linalg.eigh(reduced)
        np.fill_diagonal(reduced, vectors[:, -2:] ** 2 @ values[-2:])
    close((np.asarray(session["m"]) ** 2).sum(axis=1), np.diag(reduced))
    assert "communalities (NOT CONVERGED)" in str(results)
    assert "did not converge" in said(session.run("SAVE m / MATRIX=m\nMATCH m.syd m.syd"))
    session.run("ESTIMATE / METHOD=IPA NUMBER=2 CONV=1e-10 NAME=slow\nESTIMATE / METHOD=IPA NUMBER=2 NAME=fast")
    close(session["slow"], session["fast"], 1e-7)


def test_one_factor_is_kept_as_it_is_printed_whatever_the_rotation():
    loadings = np.array([0.2, 0.3, 0.3, -0.9, -0.8])
    session = with_matrix(np.where(np.eye(5), 1, np.outer(loadings, loadings)))
    results = session.run("ESTIMATE / METHOD=ML NUMBER=1 ROTATE=OBLIMIN NAME=m")
    close([results.table("Factor pattern").column(0), session["m"].column(0)], [loadings] * 2, 1e-6)


def test_sort_and_blank_change_the_print(session):
    text = said(session.run("USE holzinger\nFACTOR\nMODEL visual..capitals\nESTIMATE / ROTATE=VARIMAX SORT BLANK=.5"))
    assert re.search(
        r"SENTENCE 0.903\* \S+ \S+ PARAGRAPH 0.889\* \S+ \S+ WORDMEAN 0.869\* \S+ \S+ LOZENGES 0.779", text
    )


class TestHardCases:
    @pytest.mark.parametrize("starts", ["", "STARTS=1"])
    def test_two_blocks_whose_unrotated_position_is_stationary(self, starts):
        session = with_matrix(np.where(np.eye(6), 1, np.kron([[0.6, 0.3], [0.3, 0.6]], np.ones((3, 3)))))
        session.run(f"ESTIMATE / NUMBER=2 ROTATE=VARIMAX {starts} NAME=v")
        close(session["v"], [[0.837, 0.179]] * 3 + [[0.179, 0.837]] * 3, 1e-3)
        close(
            saved(session, "PHI", f"ESTIMATE / NUMBER=2 ROTATE=OBLIMIN {starts} NAME=o"), [[1, 0.409], [0.409, 1]], 1e-3
        )
        close(session["o"], [[0.856, 0]] * 3 + [[0, 0.856]] * 3, 1e-3)

    @pytest.mark.parametrize("method", ["IPA", "IPA CONV=1e-9", "MLA", "ULS"])
    def test_a_heywood_case_is_marked_and_bounded(self, method):
        session = with_matrix([[1], [0.8, 1], [0.7, 0.5, 1]])
        assert "Heywood case: the uniqueness of A is" in str(session.run(f"ESTIMATE / METHOD={method} NUMBER=1 NAME=m"))
        close(np.asarray(session["m"])[0] ** 2, [0.995], 1e-4)

    @pytest.mark.parametrize("method", METHODS)
    def test_an_impossible_matrix_is_refused_or_smoothed(self, method):
        session = with_matrix([[1], [0.9, 1], [0.9, -0.9, 1]])
        assert "negative eigenvalue, -0.8," in refusal(session, f"ESTIMATE / METHOD={method} NUMBER=1")
        assert "largest change in a correlation is 0.4" in said(
            session.run(f"ESTIMATE / METHOD={method} NUMBER=1 SMOOTH")
        )

    def test_a_dependent_variable(self):
        values = simulated(100, 5, 1)
        session = with_data(values, total=values[:, 0] + values[:, 2])
        text = said(session.run("PRINT LONG\nWORK s\nESTIMATE / NUMBER=5 ROTATE=VARIMAX\nUSE s / MATRIX=s"))
        close(np.cov(np.asarray(session["s"]).T), np.eye(5))
        assert "it has none: V1, V3 and total are linearly dependent" in text
        assert "at most 5 components" in refusal(session, "ESTIMATE / NUMBER=6")
        for method in METHODS[1:]:
            assert "V1, V3 and total are linearly" in refusal(session, f"ESTIMATE / METHOD={method} NUMBER=1")

    def test_fewer_cases_than_variables(self):
        session = with_data(simulated(4, 7, 1))
        assert figures(session.run("ESTIMATE / NUMBER=3"))["factors"] == 3
        assert "at most 3 components" in refusal(session, "ESTIMATE / NUMBER=4")
        assert "4 cases are too few for 7 variables" in refusal(session, "ESTIMATE / METHOD=ML NUMBER=1")

    @pytest.mark.parametrize("option", ["CORR", "COV", "PAIRWISE", "POLYCHORIC"])
    def test_a_constant(self, option):
        session = with_data(in_categories(simulated(50, 3, 1)), flat=np.full(50, 0.1))
        assert "flat is constant" in refusal(session, f"ESTIMATE / {option}")

    def test_no_complete_case(self):
        session = with_data(np.array([[1, np.nan, 1], [2, np.nan, 3], [np.nan, 1, 2], [np.nan, 5, 7], [4, np.nan, 1]]))
        assert "No case is complete. Of 5 cases, the number missing is: V2 3, V1 2 and V3 0" in refusal(
            session, "ESTIMATE"
        )
        assert "V1 and V2 have 0 cases in common" in refusal(session, "ESTIMATE / PAIRWISE")

    @pytest.mark.parametrize("rotation", ["VARIMAX", "OBLIMIN", "PROMAX", "GEOMIN"])
    @pytest.mark.parametrize("method", METHODS)
    def test_an_uncorrelated_variable_keeps_its_zero_row(self, method, rotation):
        matrix = np.eye(7)
        matrix[:6, :6] = np.where(np.eye(6), 1, np.kron([[0.6, 0.2], [0.2, 0.5]], np.ones((3, 3))))
        session = with_matrix(matrix)
        session.run(f"ESTIMATE / METHOD={method} NUMBER=2 ROTATE={rotation} NAME=m")
        close(np.asarray(session["m"])[6], [0, 0])
        assert (np.abs(np.asarray(session["m"])[:6]).max(axis=1) > 0.6).all()

    def test_nothing_to_keep_and_too_much_asked(self):
        assert "The eigenvalues are 1, 1 and 1" in refusal(with_matrix(np.eye(3)), "ESTIMATE")
        assert "5 variables identify at most 2 common" in refusal(
            with_data(simulated(99, 5, 1)), "ESTIMATE / METHOD=ML NUMBER=3"
        )
        assert "hold only 0 common" in refusal(with_matrix(np.eye(4)), "ESTIMATE / METHOD=ULS NUMBER=1")

    @pytest.mark.parametrize("deletion", ["LISTWISE", "PAIRWISE"])
    @pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (1e15, 1), (0, 1e-200), (0, 1e200)])
    def test_the_units_do_not_matter(self, deletion, offset, scale):
        values = with_gaps(in_categories(simulated(200, 4, 1)), 0.03)
        plain, moved = (
            saved(with_data(each), "LOADINGS", f"ESTIMATE / {deletion}") for each in (values, values * scale + offset)
        )
        close(moved, plain, 1e-12)

    def test_a_failure_in_one_group_names_it_and_keeps_nothing(self, folder):
        session = with_data(simulated(41, 3, 1), g=np.array(["a"] * 40 + ["b"]))
        assert "In the group g$ = b: There is only one case" in refusal(session, "BY g\nSAVE f\nESTIMATE / NAME=m")
        assert (list(session), list(folder.iterdir())) == ([], [])

    def test_a_matrix_with_a_slip_is_not_taken_for_cases(self, folder):
        (folder / "r.csv").write_text(",a,b,c\na,1,.5,.3\nb,.5,1,.4\nc,.3,.04,1\n")
        assert "b and c differs above and below" in refusal(Session(), "USE r\nFACTOR\nESTIMATE")
