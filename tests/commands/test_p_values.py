"""Where its null hypothesis is true, each p-value falls below .05 one time in twenty, and below .5 one in two."""

import numpy as np
import pytest

from interp import Session
from interp.model.results import Text
from tests.benchmarks.data import with_gaps
from tests.expected import column
from tests.support import with_data

CUTS = {"POLYCHORIC": [-0.8, 0, 0.7], "TETRA": [0.2], "TAUB": [-1, 0, 0.5, 1]}


def check_share(p, level):
    """Within three and a half standard errors."""
    assert np.mean(np.less_equal(p, level)) == pytest.approx(level, abs=3.5 * np.sqrt(level * (1 - level) / len(p)))


def check_uniform(p):
    check_share(p, 0.05)
    check_share(p, 0.5)


def in_groups(values, size, module):
    session = with_data(values, module, g=np.arange(len(values)) // size)
    session.run("BY g")
    return session


@pytest.mark.parametrize("deletion", ["LISTWISE", "PAIRWISE"])
@pytest.mark.parametrize("measure", ["PEARSON", "COVARIANCE", "SSCP", "SPEARMAN", "TAUB", "POLYCHORIC", "TETRA"])
def test_correlations_of_unrelated_variables(measure, deletion):
    values = np.random.default_rng(1).normal(size=(200, 45))
    if measure in CUTS:
        values = np.digitize(values, CUTS[measure]).astype(float)
    if deletion == "PAIRWISE":
        values = with_gaps(values, 0.25)
    table = with_data(values, "CORR").run(f"{measure} / {deletion} PROB").table("Probabilities")
    check_uniform(np.asarray(table)[np.tril_indices(45, -1)])


def test_bonferroni_holds_the_chance_of_any_false_finding():
    session = in_groups(np.random.default_rng(2).normal(size=(600 * 20, 5)), 20, "CORR")
    tables = session.run("PEARSON v1..v5 / BONF").tables
    check_share([np.nanmin(table.matrix) for table in tables if table.title.startswith("Bonferroni")], 0.05)


def test_both_tests_of_sphericity():
    session = in_groups(np.random.default_rng(3).normal(size=(600 * 150, 4)), 150, "FACTOR")
    texts = [each for each in session.run("PRINT LONG\nMODEL v1..v4\nESTIMATE / NUMBER=1") if isinstance(each, Text)]
    for start in ("Chi-Square Test that all", "Bartlett's test"):
        check_uniform([text.figures["p"] for text in texts if text.text.startswith(start)])


def test_the_fit_of_a_true_model():
    random = np.random.default_rng(4)
    values = random.normal(size=(600 * 100, 2)).repeat(4, axis=1) * 0.75 + random.normal(size=(600 * 100, 8)) * 0.66
    tables = in_groups(values, 100, "FACTOR").run("MODEL v1..v8\nESTIMATE / METHOD=MLA NUMBER=2").tables
    check_uniform([column(table.matrix, "p")[0] for table in tables if table.title.startswith("Fit")])


def test_the_total_congruence_of_unrelated_solutions():
    session, random, p = Session(), np.random.default_rng(5), []
    for _ in range(300):
        session["a"], session["b"] = random.uniform(0.1, 0.9, (2, 10, 2))
        p.append(column(session.run("MATCH a b / CHANCE=39").table("Absolute congruence"), "p")[-1])
    check_uniform(p)
