import re

import mpmath
import numpy as np
import pytest

from interp import Session
from interp.model.results import Text
from tests.expected import agree, from_r, with_pupils
from tests.support import FIXTURES, close, opened, refusal, said, saved, with_data

EXPECTED = from_r("regression")
LEGACY = FIXTURES / "legacy"
TERMS = "x2 + g3 + x4 + x2*x4"
SETTINGS = {
    "plain": f"MODEL x1 = CONSTANT + {TERMS}",
    "no_constant": f"MODEL x1 = {TERMS}",
    "counted": f"FREQUENCY count\nMODEL x1 = {TERMS} + CONSTANT",
    "weighted": f"WEIGHT mass\nMODEL x1 = CONSTANT + {TERMS}",
    "both": f"FREQUENCY count\nWEIGHT mass\nMODEL x1 = CONSTANT + {TERMS}",
}


def figures(results):
    return {name: value for text in results if isinstance(text, Text) for name, value in text.figures.items()}


def summary(results):
    names = ("multiple_r", "squared_multiple_r", "adjusted_squared_multiple_r", "standard_error_of_estimate")
    return [figures(results)[name] for name in names]


@pytest.mark.parametrize("setting", SETTINGS)
def test_every_figure_agrees_with_lm(setting):
    session, expected = with_pupils(), EXPECTED[setting]
    results = session.run(f"IF CASE>60 THEN DELETE\nREGRESS\nPRINT LONG\n{SETTINGS[setting]}\nESTIMATE / NAME=b")
    effects, anova = np.asarray(results.table("Regression coef")), np.asarray(results.table("Analysis of Var"))
    found = {
        "n": figures(results)["n"],
        "coefficients": effects[:, [0, 1, 4, 5]],
        "standard": effects[-4:, 2],
        "tolerances": effects[-4:, 3],
        "limits": np.asarray(results.table("95%"))[:, 1:],
        "correlations": results.table("Correlation matrix"),
        "summary": summary(results),
        "regression": anova[0],
        "residual": anova[1, :3],
        "eigenvalues": results.table("Eigenvalues"),
        "proportions": results.table("Variance prop"),
        "durbin": [figures(results)["durbin_watson"], figures(results)["autocorrelation"]],
        "by_case": saved(session, "RESID", "ESTIMATE"),
    }
    assert found.keys() == expected.keys()
    for name, values in found.items():
        agree(values, expected[name], 1e-8, name)
    for table in (session["b"], saved(session, "COEF", "ESTIMATE")):
        agree(table, expected["coefficients"], 1e-8)
        assert (table.column_names, table.row_names[-1]) == (("COEFFICIENT", "SE", "T", "P"), "X2*X4")
    assert ("has no constant" in said(results)) == (setting == "no_constant")
    assert re.search(rf"Cases: {expected['n']} used, [1-9]\d* dropped", said(results))


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        (
            "longley",
            [
                "Dep Var: TOTAL N: 16 Multiple R: 0.997737 Squared multiple R: 0.995479",
                "Adjusted squared multiple R: 0.992465 Standard error of estimate: 304.854074",
                "DEFLATOR 15.061872 84.914926 0.046282 0.007378",
                "TIME 1829.151465 455.478499 2.479664 0.001318",
                " 330.285339 ",
            ],
        ),
        (
            "bodyfat",
            [
                "3.967957 0.020523 0.011512 0.000009",
                "1.000000 13.904816 18.565705 677.372065",
                "CONSTANT 0.000002 0.000372 0.000599 0.999027",
                "Effect Coefficient Std Error Std Coef Tolerance t P(2 Tail) CONSTANT 117.084695 99.782403 0.000000 .",
                "X1 4.334092 -2.058507 10.726691",
                "X2 -0.999001 -0.999107",
                "Source Sum-of-Squares df Mean-Square F-ratio P Regression 396.984612 3 132.328204 21.515712",
            ],
        ),
        (
            "yule",
            [
                "POP -0.311 0.067 -0.570 0.719",
                "Residual 2551.899 28 91.139 Case 15 has large leverage (Leverage = 0.424). Case 30 is an outlier"
                " (Studentized Residual = 3.618). Case 15 has large influence",
                "Durbin-Watson D Statistic: 2.344 First Order Autocorrelation: -0.177",
                "PAUP OUTRATIO PROPOLD POP ESTIMATE RESIDUAL LEVERAGE COOK STUDENT SEPRED",
            ],
        ),
        ("matrix", ["DEFLATOR 0.0462820 GNP -1.0137463 UNEMPLOY -0.5375426"]),
        ("data-step", ["Wrote trials.syd: 2 rows, 4 columns"]),
    ],
)
def test_the_figures_that_systat_printed(script, lines, session):
    printed = said(session.run_file(LEGACY / f"{script}.syc"))
    assert [line for line in lines if line not in printed] == []


def digits_of(found, certified):
    return -np.log10(max(np.abs(found / certified - 1).max(), 1e-15))


def correct_digits(session, model, certified):
    return digits_of(np.asarray(saved(session, "COEF", f"REGRESS\nMODEL {model}\nESTIMATE"))[:, 0], certified)


def test_nists_certified_values_are_reached_to_as_many_digits_as_by_lm(session):
    session.run(f"USE '{LEGACY / 'longley.csv'}'")
    longley = [-3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683, -1.03322686717359]
    longley += [-0.0511041056535807, 1829.15146461355]
    assert correct_digits(session, "total = CONSTANT + deflator..time", longley) >= EXPECTED["digits"]["longley"]
    x, powers = np.arange(21.0), " + ".join("*".join("x" * power) for power in range(1, 6))
    for name, certified in (("wampler1", np.ones(6)), ("wampler2", 10.0 ** -np.arange(6))):
        session.data = {"x": x, "y": np.polyval(certified[::-1], x).round(5)}
        # Wampler's second y is not exact in binary. Beyond what the exact solution reaches, lm's digits are luck.
        with mpmath.workdps(50):
            exact = mpmath.qr_solve(mpmath.matrix(np.vander(x, 6, True)), mpmath.matrix(session.data.column(1)))[0]
        attainable = digits_of(np.array(exact.tolist(), float).ravel(), certified)
        found = correct_digits(session, f"y = CONSTANT + {powers}", certified)
        assert found >= min(EXPECTED["digits"][name], attainable)
        results = session.run("ESTIMATE")
        assert ("The fit is exact" in said(results), "is an outlier" in said(results)) == (True, False)
        close(results.table("Regression coef").to_dict()["Std Error"], np.zeros(6), 0)


def test_many_cases_with_a_large_offset():
    random = np.random.default_rng(1)
    values = np.round(random.normal(size=(90_000, 3)) @ random.normal(size=(3, 3)) * 1024) / 1024
    design = np.column_stack([np.ones(len(values)), values[:, 1:]])
    slopes, squares = np.linalg.lstsq(design, values[:, 0])[:2]
    results = with_data(values + 2.0**33, "REGRESS").run("MODEL v1 = CONSTANT + v2 + v3\nESTIMATE")
    close(results.table("Regression coef").column(0)[1:], slopes[1:], 1e-9)
    close(results.table("Analysis").column(0)[1] / squares, [1], 1e-9)


def test_select_and_by_keep_each_case_in_its_row():
    values, group = np.random.default_rng(2).normal(size=(60, 2)), np.tile([2.0, 1, np.nan], 20)
    values[10, 1], values[30, 0] = np.nan, 40
    session = with_data(values, "REGRESS", g=group)
    assert "Case 31 is an outlier" in said(session.run("SELECT CASE>6\nBY g\nMODEL v1 = CONSTANT + v2\nESTIMATE"))
    expected, coefficients = np.full(60, np.nan), []
    for value in (1, 2):
        rows = (group == value) & (np.arange(60) >= 6) & ~np.isnan(values[:, 1])
        line = np.polyfit(values[rows, 1], values[rows, 0], 1)
        expected[rows] = values[rows, 0] - np.polyval(line, values[rows, 1])
        coefficients += [[value, line[1]], [value, line[0]]]
    close(np.asarray(saved(session, "COEF", "ESTIMATE"))[:, :2], coefficients)
    session.run("SAVE f / DATA\nESTIMATE")
    close(opened("f").to_dict()["RESIDUAL"], expected)


def test_limits_tests_and_flags_err_as_often_as_they_say():
    random, samples = np.random.default_rng(3), 1500
    session = with_data(random.normal(size=(12 * samples, 3)), "REGRESS", g=np.repeat(np.arange(samples), 12))
    results = session.run("BY g\nPRINT LONG\nMODEL v1 = CONSTANT + v2 + v3\nESTIMATE")

    def cells(title):
        return np.array([np.asarray(table.matrix) for table in results.tables if table.title.startswith(title)])

    misses = (cells("95%")[:, :, 1] * cells("95%")[:, :, 2] > 0).mean()
    close(
        [misses, (cells("Regression")[:, :, 5] < 0.05).mean(), (cells("Analysis")[:, 0, 4] < 0.05).mean()],
        [0.05] * 3,
        0.015,
    )
    texts = [each.text for each in results if isinstance(each, Text)]
    for finding in ("has large leverage", "is an outlier"):
        close(sum(finding in text for text in texts) / samples, 0.1, 0.025)


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("ESTIMATE", "There is no MODEL"),
        ("MODEL wine = beer\nUSE usdata\nESTIMATE", "There is no MODEL"),
        ("MODEL wine beer", "needs a dependent variable"),
        ("MODEL wine beer = spirits", "takes one dependent variable"),
        ("MODEL wine = CONSTANT + spirits,\nbeer*beer", "joined with +"),
        ("MODEL wine = CONSTANT beer", "joined with +"),
        ("MODEL wine = CONSTANT + LOG(beer)", "LET z=LOG(beer)"),
        ("LET beer=beer*1e-158\nMODEL wine = CONSTANT + beer\nESTIMATE", "too small"),
        ("SAVE f/RESDI", "put a blank before the /"),
        ("MODEL wine = CONSTANT + state$", "STATE$ is text"),
        ("MODEL wine = CONSTANT + spirits..beer", "WINE is the dependent variable"),
        ("MODEL wine = beer*spirits + spirits*beer", "is in the model twice"),
        ("LET constant=2\nMODEL wine = CONSTANT + beer", "could be the constant of the model"),
        ("CATEGORY beer\nMODEL wine = CONSTANT + beer\nESTIMATE", "BEER is a CATEGORY"),
        ("CATEGORY beer\nCATEGORY spirits\nMODEL wine = CONSTANT + beer\nESTIMATE", "BEER is a CATEGORY"),
        ("LET k=.1\nMODEL wine = CONSTANT + beer + k\nESTIMATE", "k is constant"),
        ("LET k=.1\nMODEL k = CONSTANT + beer\nESTIMATE", "nothing to explain"),
        (
            "LET n=CASE\nLET t=3+beer/7-n\nMODEL wine = CONSTANT + beer + spirits + n + t\nESTIMATE",
            "BEER, n and t are collinear",
        ),
        ("SELECT CASE<3\nMODEL wine = CONSTANT + beer\nESTIMATE", "2 coefficients of CONSTANT and BEER"),
        ("LET beer=.\nMODEL wine = CONSTANT + beer\nESTIMATE", "0 complete cases"),
        ("USE youth\nMODEL height = CONSTANT", "needs cases"),
        ("SAVE f / COEF DATA\nMODEL wine = beer\nESTIMATE", "DATA has no meaning without"),
    ],
)
def test_what_cannot_be_fitted_is_named(commands, message):
    assert message in refusal(Session(), f"USE usdata\nREGRESS\n{commands}")


def test_a_constant_alone_is_the_mean(session):
    session.data = {"y": [1, 2, 6]}
    close(saved(session, "COEF", "REGRESS\nMODEL y = CONSTANT\nESTIMATE").values[0, :2], [3, np.sqrt(7 / 3)])


def test_a_case_off_an_otherwise_exact_line_has_no_studentized_residual(session):
    session.data = {"x": [1, 2, 3, 4, 5], "y": [2, 4, 6, 8, 11]}
    text = said(session.run("REGRESS\nMODEL y = CONSTANT + x\nWORK e\nESTIMATE\nUSE e"))
    assert "Case 5 is an outlier (the other cases fit exactly)" in text
    assert np.isnan(session.data.to_dict()["STUDENT"]).tolist() == [False] * 4 + [True]


def test_an_outlier_keeps_its_case_number_after_incomplete_cases():
    values = np.random.default_rng(2).normal(size=(30, 2))
    values[[2, 5], 1], values[20, 0] = np.nan, 40
    assert "Case 21 is an outlier" in said(with_data(values, "REGRESS").run("MODEL v1 = CONSTANT + v2\nESTIMATE"))


@pytest.mark.parametrize("apart", [1, 1e-5])
def test_very_many_cases_keep_their_digits_however_collinear(apart):
    values = np.random.default_rng(1).normal(size=(400_000, 3))
    values[:, 2] = values[:, 1] + apart * values[:, 2]
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(values)), values[:, 1:]]), values[:, 0])[0]
    found = saved(with_data(values, "REGRESS"), "COEF", "MODEL v1 = CONSTANT + v2 + v3\nESTIMATE").column(0)
    close(found / expected, 1, 1e-7)


def test_an_exact_fit_is_explained_without_a_test(session):
    session.data = {"x": [1.0, 2, 3, 5], "y": [3.0, 5, 7, 11]}
    session.run("REGRESS\nMODEL y = CONSTANT + x\nESTIMATE")
    assert "goes with 2 more of y. The fit is exact" in " ".join(str(session.run("EXPLAIN")).split())
