"""GLM, ANOVA and their hypotheses, against lm, car and emmeans."""

import numpy as np
import pytest

from interp.cli import main
from interp.model.results import Text
from tests.expected import agree, from_r, with_pupils
from tests.support import close, refusal, said, saved, with_data

R = from_r("models")
ANCOVA = "ANOVA\nDEPEND g6\nCATEGORY a s$\nCOVAR x5\nESTIMATE"
DESIGNS = {
    "balanced": ("SELECT CASE<=300\nANOVA\nDEPEND x6\nCATEGORY e f\nESTIMATE", "e*f"),
    "unbalanced": ("MODEL x6 = CONSTANT + a + s$ + a*s$\nESTIMATE", "a"),
    "three_way": ("ANOVA\nDEPEND x6\nCATEGORY b2 b4 s$\nESTIMATE", "B2*s$"),
    "covariance": (ANCOVA, "s$"),
    "slopes": ("MODEL x6 = CONSTANT + a + x5 + a*x5\nESTIMATE", "a"),
    "own_slopes": ("MODEL x6 = CONSTANT + a + x5(a)\nESTIMATE", "a"),
    "nested": ("MODEL x6 = CONSTANT + s$ + a(s$)\nESTIMATE", "s$"),
    "counted": (f"FREQUENCY count\n{ANCOVA}", "a"),
    "weighted": ("WEIGHT mass\nMODEL x6 = CONSTANT + a + s$ + s$*a\nESTIMATE", "a"),
}


@pytest.fixture
def pupils():
    session = with_pupils()
    session.run("LET a=c1\nLET s$=school$\nLET e=MOD(CASE,3)\nLET f=MOD(INT(CASE/3),2)\nGLM\nCATEGORY a")
    return session


@pytest.mark.parametrize("design", DESIGNS)
def test_sums_of_squares_and_means(design, pupils):
    (commands, term), expected = DESIGNS[design], R[design]
    results, rows = pupils.run(commands), saved(pupils, "ANOVA", "ESTIMATE")
    assert (rows.column_names[:4], rows.row_names[-1]) == (("SS", "DF", "F", "P"), "Error")
    agree(np.asarray(rows)[:, :4], expected["anova"], 1e-8)
    agree(np.asarray(results.table("Analysis of Variance"))[:, [0, 1, 3, 4]], expected["anova"], 1e-8)
    agree(np.asarray(results.table(f"Least-squares means for {term}"))[:, :4], expected["means"], 1e-8)
    figures = {name: value for each in results if isinstance(each, Text) for name, value in each.figures.items()}
    agree(figures["squared_multiple_r"], expected["r2"], 1e-8)
    (squares, df, *_), (error, error_df, *_) = expected["anova"][0], expected["anova"][-1]
    omega = (squares - df * error / error_df) / (squares + (figures["n"] - df) * error / error_df)
    agree(np.asarray(rows)[0, -2:], [squares / (squares + error), max(omega, 0)], 1e-8)
    assert "Type III" in said(results)


def test_nested_levels_may_have_numbers_of_their_own(pupils):
    command = "LET unit=a+10*(s$='Pasteur')\nCATEGORY unit\nMODEL x6 = CONSTANT + s$ + unit(s$)\nESTIMATE"
    agree(np.asarray(saved(pupils, "ANOVA", command))[:, :4], R["nested"]["anova"], 1e-8)
    agree(saved(pupils, "", "HYPOTHESIS\nEFFECT=s$\nERROR unit(s$)\nTEST").to_dict()["P"][0], R["against_nested"], 1e-8)


def test_coefficients_residuals_and_levene(pupils):
    command = DESIGNS["unbalanced"][0]
    agree(saved(pupils, "COEF", command), R["coefficients"], 1e-8)
    agree(np.asarray(pupils.run(command).table("Levene"))[:, [0, 3]], R["levene"], 1e-8)
    by_case = np.asarray(saved(pupils, "RESID", ANCOVA))
    agree(by_case[~np.isnan(by_case[:, 0])][:20, :3], R["by_case"], 1e-8)
    agree(saved(pupils, "COEF", "GLM\nCATEGORY a / DUMMY\nMODEL x6 = CONSTANT + a + x5\nESTIMATE"), R["dummy"], 1e-8)
    agree(np.asarray(saved(pupils, "ANOVA", command))[:, :4], R["unbalanced"]["anova"], 1e-8, "DUMMY changes no test")


def test_several_dependent_variables(pupils):
    results = pupils.run("MODEL x4 x5, x6 = CONSTANT + a + s$ + x1\nESTIMATE")
    agree(np.asarray(results.table("Multivariate"))[:, :4], R["multivariate"], 1e-8)
    assert saved(pupils, "ANOVA", "ESTIMATE").to_dict()["DEPENDENT$"].tolist() == [
        *["X4"] * 4,
        *["X5"] * 4,
        *["X6"] * 4,
    ]
    residuals = saved(pupils, "RESID", "ESTIMATE").to_dict()["RESIDUAL(3)"]
    close(residuals, saved(pupils, "RESID", "MODEL x6 = CONSTANT + a + s$ + x1\nESTIMATE").to_dict()["RESIDUAL"])


@pytest.mark.parametrize("adjustment", R["post"])
def test_pairs_of_means(adjustment, pupils):
    agree(saved(pupils, "", f"{ANCOVA}\nHYPOTHESIS\nPOST a / {adjustment}\nTEST"), R["post"][adjustment], 1e-6)


def test_tukeys_p_for_many_pairs_is_read_off_a_curve():
    from scipy.stats import studentized_range

    from interp.stats.comparisons import ADJUSTMENTS

    t = np.linspace(0, 6, 190)
    close(ADJUSTMENTS["TUKEY"][1](t, 20, 60)[0][::19], studentized_range.sf(t[::19] * 2**0.5, 20, 60), 1e-5)


def test_contrasts(pupils):
    results = pupils.run(f"{ANCOVA}\nHYPOTHESIS\nEFFECT a\nCONTRAST [1 1 -1 -1; 0 1 0 -1]\nTEST")
    agree(results.table("Contrasts"), R["contrast"], 1e-8)
    agree(np.asarray(results.table("Test of the"))[0, [1, 3]], R["joint"], 1e-3)
    agree(saved(pupils, "", "CONTRAST / POLYNOMIAL\nTEST"), R["polynomial"], 1e-8)
    agree(saved(pupils, "", "CONTRAST / POLY ORDER=2\nTEST"), R["polynomial"][1], 1e-8)
    results = pupils.run("CONTRAST / DIFFERENCE\nTEST")
    agree(np.asarray(results.table("Contrasts"))[0], R["post"]["LSD"][0], 1e-8)
    agree(np.asarray(results.table("Test of the"))[0, 0], R["covariance"]["anova"][0][0], 1e-8)


def test_by_gives_each_group_its_model_and_its_hypothesis(pupils):
    both = saved(pupils, "", "BY s$\nMODEL x6 = CONSTANT + a\nESTIMATE\nPOST a / LSD\nTEST").to_dict()
    alone = saved(pupils, "", "BY\nSELECT s$='Pasteur'\nESTIMATE\nTEST").to_dict()
    close(both["P"][both["s$"] == "Pasteur"], alone["P"])


def test_a_regression_is_shown_as_one_and_can_be_questioned(pupils):
    results = pupils.run("MODEL x6 = CONSTANT + x4 + x5\nESTIMATE\nEFFECT x5\nTEST")
    close(np.asarray(results.table("Test of the"))[0, 3], results.table("Regression coef").to_dict()["t"][2] ** 2)


@pytest.mark.parametrize(("offset", "digits"), [(1, 14), (1e6, 9), (1e12, 3.9)])
@pytest.mark.parametrize(("pairs", "certified"), [(10, [1.68, 1.8, 21]), (1000, [160.08, 180, 2001])])
def test_nists_cases_keep_all_the_digits_that_their_binary_values_have(offset, digits, pairs, certified):
    """SmLs01 to SmLs09 of the Statistical Reference Datasets."""
    centres = [0.4, *[0.3, 0.5] * 4]
    y = [float(f"{offset + value:.1f}") for each in centres for value in (each, *[each - 0.1, each + 0.1] * pairs)]
    session = with_data(np.c_[y], "ANOVA", g=np.repeat(np.arange(9), 2 * pairs + 1))
    found = saved(session, "ANOVA", "DEPEND v1\nCATEGORY g\nESTIMATE").to_dict()
    close(np.divide([*found["SS"], found["F"][0]], certified), 1, 10**-digits)


def test_tests_and_intervals_err_as_often_as_they_say():
    random, samples, size = np.random.default_rng(1), 600, 22
    levels = np.tile(np.repeat([1, 2, 3], [4, 7, 11]), samples)
    session = with_data(random.normal(size=(size * samples, 3)), "GLM", a=levels, g=np.repeat(np.arange(samples), size))
    results = session.run("BY g\nCATEGORY a\nMODEL v1 v2 = CONSTANT + a + v3\nESTIMATE\nPOST a / BONF\nTEST")

    def cells(title):
        return np.array([np.asarray(table.matrix) for table in results.tables if table.title.startswith(title)])

    rates = [
        (cells("Analysis")[:, 0, 4] < 0.05).mean(),
        *(cells("Multivariate")[:, :3, 4] < 0.05).mean(axis=0),
        (cells("Least")[:, :, 2] * cells("Least")[:, :, 3] > 0).mean(),
        (cells("Pairs")[:, :, 3] < 0.05).any(axis=1).mean(),
    ]
    close(rates, 0.05, 0.022)
    assert 0.01 < (cells("Levene")[:, 1, 3] < 0.05).mean() < 0.07


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("SELECT a<>2 OR s$='Pasteur'\nMODEL x6 = CONSTANT + a + s$ + a*s$", "no case has a = 2, s$ = Grant-White"),
        ("CATEGORY x1\nMODEL x6 = CONSTANT + x1", "so it looks continuous"),
        ("IF CASE=1 THEN LET a=9\nMODEL x6 = CONSTANT + a", "a has a group of one case: 9"),
        ("LET twin=a>2\nMODEL x6 = CONSTANT + a + twin", "twin cannot be estimated: it cannot be told apart from"),
        ("LET k=3\nMODEL x6 = CONSTANT + a + k", "k cannot be estimated"),
        ("SELECT a=1\nMODEL x6 = CONSTANT + a", "a has only the value 1"),
        ("LET y=a/3\nMODEL y = CONSTANT + a", "fits y exactly"),
        ("LET y=x4+x5\nMODEL x4 x5 y = CONSTANT + a", "with X4 and X5, fits y exactly"),
        ("MODEL x6 = a", "needs CONSTANT"),
        ("MODEL x6 = CONSTANT + a(x5)", "X5 must be a category"),
        ("MODEL x6 = CONSTANT + a*a", "twice"),
        ("LET t$=s$\nMODEL x6 = CONSTANT + s$ + t$(s$)", "only one level in each group"),
        ("MODEL a = CONSTANT + s$", "cannot be a dependent variable"),
        ("ANOVA\nCATEGORY a", "needs DEPEND"),
        ("ANOVA\nDEPEND x6\nCATEGORY e\nCOVAR a", "cannot be a covariate"),
        ("SELECT CASE<=6\nANOVA\nDEPEND x6\nCATEGORY e f", "nothing for the error"),
    ],
)
def test_what_cannot_be_estimated_is_named(commands, message, pupils):
    assert message in refusal(pupils, f"{commands}\nESTIMATE")


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("TEST", "no hypothesis"),
        ("POST e", "not a term of the model"),
        ("POST x5\nTEST", "no means to compare"),
        ("CONTRAST [1 -1]", "must follow EFFECT"),
        ("EFFECT a\nCONTRAST [1 -1]\nTEST", "has 4 means"),
        ("EFFECT a\nCONTRAST [1 1 1 -1]\nTEST", "add up to 0"),
        ("POST a\nBY e\nTEST", "BY has changed"),
        ("SELECT e=1\nPOST a\nTEST", "SELECT, FREQUENCY or WEIGHT has changed"),
        ("POST a\nERROR x5\nTEST", "cannot be the error"),
        ("EFFECT a*s$\nERROR a\nTEST", "cannot be tested against a"),
        ("USE holzinger\nHYPOTHESIS", "must follow an ESTIMATE"),
        ("EXIT\nHYPOTHESIS", "belongs to the GLM or ANOVA module"),
    ],
)
def test_faulty_hypotheses(commands, message, pupils):
    assert message in refusal(pupils, f"{ANCOVA}\n{commands}")


def test_labels_dropped_cases_and_the_picture(pupils):
    results = pupils.run(f"LABEL a / 1='Low' 4='High'\n{ANCOVA}\nGSHOW MEANS\nPOST a / BONF\nTEST")
    assert results.table("Pairs").row_labels[2] == "Low less High"
    assert "dropped for missing values" in said(results)
    (panel, *_) = next(each for each in results if getattr(each, "kind", "") == "means").panels
    close(panel.layers[-1].y, results.table("Least-squares means for a").column(0))


@pytest.mark.parametrize(
    ("commands", "warning"),
    [
        ("MODEL x6 = CONSTANT + a + a*s$\nESTIMATE", "a*s$ without s$"),
        ("MODEL x6 = CONSTANT + a + a*x5\nESTIMATE", "a*X5 without X5"),
        (f"{ANCOVA}\nEFFECT a\nCONTRAST [1 -1 0 0]\nCONTRAST [0 1 -1 0]", "rows of one matrix"),
        (f"{ANCOVA}\nPOST a\nEFFECT s$", "on a that was not tested"),
        ("MODEL x6 = CONSTANT + a\nESTIMATE\nPOST a\nMODEL x5 = CONSTANT + a", "on a was not tested"),
        (f"{ANCOVA}\nEFFECT a\nCONTRAST [1 -1 0 0]\nTEST\nCONTRAST [0 1 -1 0]\nTEST\nPOST a", None),
    ],
)
def test_warnings_of_what_is_left_out(commands, warning, pupils):
    warnings = [each.text for each in pupils.run(commands).notes if each.level == "warning"]
    assert warning in warnings[0] if warning else not warnings


@pytest.mark.parametrize("failing", ["DEPEND nope", "CATEGORY sex=2", "COVAR (age"])
def test_keeping_going_does_not_answer_another_question(failing, capsys):
    main(["--keep-going", "-c", f"USE holzinger\nANOVA\nDEPEND visual\nCATEGORY sex\n{failing}\nESTIMATE"])
    printed = capsys.readouterr()
    assert "ESTIMATE was not run" in printed.err
    assert "Analysis of Variance" not in printed.out


def test_type_in_the_older_spelling_asks_for_covariances(pupils):
    older = pupils.run("USE usdata\nFACTOR\nTYPE=COVARIANCE\nFACTOR spirits wine beer")
    close(
        older.table("Latent").column(0)[:1],
        pupils.run("FACTOR\nMODEL spirits wine beer\nESTIMATE / COV").table("Latent").column(0)[:1],
    )


def test_least_squares_means_of_a_full_design_are_the_means_of_its_cells_means():
    random = np.random.default_rng(4)
    cells = np.repeat(np.arange(64), random.integers(2, 5, 64))
    y = random.normal(size=len(cells))
    codes = dict(zip("ABCDEF", np.array(np.unravel_index(cells, [2] * 6), float), strict=True))
    results = with_data(y[:, None], "ANOVA", **codes).run("DEPEND v1\nCATEGORY a..f\nESTIMATE")
    cell_means = (np.bincount(cells, y) / np.bincount(cells)).reshape([2] * 6)
    close(np.asarray(results.table("Least-squares means for B*E"))[:, 0], cell_means.mean(axis=(0, 2, 3, 5)).ravel())


@pytest.mark.parametrize(("ending", "warnings"), [("", 1), ("EXIT", 1), ("USE usdata", 1), ("NEW", 1), ("TEST", 0)])
def test_a_post_that_is_never_tested_gets_a_warning(ending, warnings, sycrun, folder):
    script = f"USE holzinger\nANOVA\nDEPEND visual\nCATEGORY sex\nESTIMATE\nPOST sex\n{ending}\n"
    (folder / "post.syc").write_text(script)
    assert sycrun("post.syc").stderr.count("on SEX was not tested") == warnings
