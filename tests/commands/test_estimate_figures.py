"""Every figure that ESTIMATE prints or saves, against tests/expected/estimate.R."""

import numpy as np
import pytest

from interp.model.results import Text
from tests.expected import agree, column, from_r, with_pupils
from tests.support import saved

CASES = from_r("estimate")
TOLERANCE = 2e-5
every_case = pytest.mark.parametrize("case", CASES.values(), ids=list(CASES))


def prepared(case):
    session = with_pupils()
    session.run(f"FACTOR\n{case['before']}")
    return session


def check_the_matrix(results, case):
    agree(results.table("Matrix to be factored"), case["matrix"], 1e-6, "matrix")
    agree(results.table("Latent Roots"), case["saved"]["EIGENVALUES"], 1e-6, "roots")
    agree(results.table("Anti-image"), case["anti_image"], 1e-6, "anti-image")
    sentences = [text for text in results if isinstance(text, Text)]
    figures = {name: value for text in sentences for name, value in text.figures.items()}
    for name in ("n", "bound", "kmo"):
        agree(figures[name], case[name], 1e-6, name)
    assert f"first Eigenvalue = {case['bound']:.4f}" in str(results)
    assert f"(KMO) = {case['kmo']:.4f}" in str(results)


def check_sphericity(results, case):
    sentences = [text for text in results if isinstance(text, Text)]
    for start, name in (("Chi-Square Test that all", "equal_roots"), ("Bartlett's test", "bartlett")):
        (sentence,) = (text for text in sentences if text.text.startswith(start))
        for figure, expected in case[name].items():
            assert sentence.figures[figure] == pytest.approx(expected, rel=1e-5, abs=1e-300), (name, figure)
        assert f"= {sentence.figures['chi_square']:.4f}" in sentence.text
        assert f"= {sentence.figures['p']:.4f}" in sentence.text


def check_the_loadings(results, case):
    count = len(case["saved"]["PHI"])
    first = results.table("Component loadings" if case["method"] == "PCA" else "Factor pattern")
    agree(np.asarray(first)[:, :count], case["unrotated"], TOLERANCE, "unrotated")
    if case["method"] != "PCA":
        agree(column(first, "Communality"), case["communalities"], TOLERANCE, "communalities")
        agree(column(first, "Uniqueness"), case["uniquenesses"], TOLERANCE, "uniquenesses")
    for start, name in (("Variance Explained", "variances"), ("Percent of Total", "percentages")):
        found = [np.asarray(table.matrix)[0] for table in results.tables if table.title.startswith(start)]
        agree(found, case[name], TOLERANCE, name)
    agree(results.table("Factor Score Coefficients"), np.transpose(case["saved"]["COEF"]), TOLERANCE, "coefficients")


def check_the_rotation(results, case):
    pattern, structure = (np.transpose(case["saved"][form]) for form in ("LOADINGS", "STRUCTURE"))
    count, rotated = pattern.shape[1], results.table("Rotated")
    agree(np.asarray(rotated)[:, :count], pattern, TOLERANCE, "pattern")
    if case["method"] != "PCA":
        agree(column(rotated, "Communality"), case["communalities"], TOLERANCE, "rotated communalities")
        agree(column(rotated, "Uniqueness"), case["uniquenesses"], TOLERANCE, "rotated uniquenesses")
    if case["rotation"] in ("OBLIMIN", "PROMAX", "GEOMIN"):
        agree(np.tril(results.table("Correlations among")), np.tril(case["saved"]["PHI"]), TOLERANCE, "phi")
        agree(results.table("Rotated Structure"), structure, TOLERANCE, "structure")


def check_the_fit(results, case):
    agree(results.table("Differences"), case["residuals"], TOLERANCE, "residuals")
    if case["method"] != "PCA":
        fit = {name: values[0] for name, values in results.table("Fit").to_dict().items()}
        fit = {name: value for name, value in fit.items() if name not in ("Lower", "Upper", "CFI")}  # In publication.R.
        assert fit == pytest.approx(case["fit"], rel=TOLERANCE, abs=1e-300)


@every_case
def test_what_is_printed(case):
    results = prepared(case).run(f"PRINT LONG\nESTIMATE / {case['options']}")
    check_the_matrix(results, case)
    check_the_loadings(results, case)
    check_the_fit(results, case)
    if "POLYCHORIC" not in case["options"]:
        check_sphericity(results, case)
    if case["rotation"] != "NONE":
        check_the_rotation(results, case)


@every_case
def test_what_is_saved(case):
    session = prepared(case)
    for form, expected in case["saved"].items():
        found = np.asarray(saved(session, form, f"ESTIMATE / {case['options']}"))
        if form.startswith(("SCORES", "RESID", "PC")):
            found = found[: len(expected)]
        agree(found, expected, TOLERANCE, form)


@pytest.mark.parametrize("least", [0.1, 0.45])
def test_blank_hides_exactly_the_smaller_loadings(least):
    case = CASES["oblique components"]
    text = str(prepared(case).run(f"ESTIMATE / {case['options']} BLANK={least}"))
    rows = [line.split() for line in text.partition("Rotated Pattern")[2].splitlines() if line.startswith("G")]
    for row, loadings in zip(rows[:9], np.transpose(case["saved"]["LOADINGS"]), strict=True):
        assert row[1:-2] == [
            f"{value:.3f}" + "*" * (abs(value) >= 0.4).item() for value in loadings if abs(value) >= least
        ]
