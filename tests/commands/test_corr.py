import itertools
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from tests.benchmarks.data import in_categories, simulated, with_gaps
from tests.support import close, refusal, said, saved, with_data

PEERS = {
    "PEARSON": stats.pearsonr,
    "SPEARMAN": stats.spearmanr,
    "TAUB": lambda x, y: stats.kendalltau(x, y, method="asymptotic"),
    "COVARIANCE": lambda x, y: (np.cov(x, y)[0, 1], stats.pearsonr(x, y)[1]),
    "SSCP": lambda x, y: ((x - x.mean()) @ (y - y.mean()), stats.pearsonr(x, y)[1]),
}


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize("deletion", ["LISTWISE", "PAIRWISE"])
@pytest.mark.parametrize("measure", PEERS)
def test_agrees_with_scipy_and_frequencies_are_repeated_rows(measure, deletion, coarse):
    values, counts = simulated(60, 4, 3).round(1), np.random.default_rng(1).integers(0, 4, 60)
    values = with_gaps(in_categories(values) if coarse else values, 0.08)
    repeated = values.repeat(counts, axis=0)
    used = repeated if deletion == "PAIRWISE" else repeated[~np.isnan(repeated).any(axis=1)]
    for session, setting in ((with_data(repeated, "CORR"), ""), (with_data(values, "CORR", n=counts), "FREQ n")):
        found, p = (
            np.asarray(each.matrix)
            for each in session.run(f"{setting}\n{measure} / {deletion} PROB").tables
            if "Cases" not in each.title
        )
        for j, i in itertools.combinations(range(4), 2):
            pair = used[:, [i, j]]
            close([found[i, j], p[i, j], found[j, i]], [*PEERS[measure](*pair[~np.isnan(pair).any(axis=1)].T), np.nan])


def test_bonferroni_multiplies_by_the_number_of_pairs():
    session = with_data(simulated(30, 4, 4), "CORR")
    close(
        session.run("PEARSON / BONF").table("Bonf"),
        np.minimum(np.asarray(session.run("PEARSON / PROB").table("Prob")) * 6, 1),
    )


def likeliest(x, y):
    """The polychoric correlation and its likelihood-ratio p, by scipy's bivariate normal and a plain search."""
    table = stats.contingency.crosstab(x, y).count
    h, k = (np.r_[-9, stats.norm.ppf(table.sum(axis=axis).cumsum()[:-1] / len(x)), 9] for axis in (1, 0))

    def loss(rho):
        corners = stats.multivariate_normal(cov=[[1, rho], [rho, 1]], seed=1).cdf(
            np.stack(np.meshgrid(h, k, indexing="ij"), -1)
        )
        return -(table * np.log(np.maximum(np.diff(np.diff(corners, axis=0), axis=1), 1e-300))).sum()

    best = optimize.minimize_scalar(loss, bounds=(-0.999, 0.999), options={"xatol": 1e-8})
    return best.x, stats.chi2.sf(2 * (loss(0) - best.fun), 1)


@pytest.mark.parametrize("rho", [-0.9, -0.2, 0.1, 0.6, 0.97])
def test_polychoric_is_the_likeliest_value(rho):
    latent = np.random.default_rng(4).multivariate_normal([0, 0], [[1, rho], [rho, 1]], 400)
    x, y = np.digitize(latent[:, 0], [-1, 0, 0.3, 1.5]), np.digitize(latent[:, 1], [-0.5, 0.8])
    tables = with_data(np.column_stack([x, y]), "CORR").run("POLYCHORIC / PROB").tables
    close([np.asarray(table.matrix)[1, 0] for table in tables], likeliest(x, y), 1e-4)


def test_tetrachoric_of_an_even_split_has_a_closed_form():
    session = with_data(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), "CORR", n=np.array([40, 10, 10, 40]))
    close(np.asarray(saved(session, "", "FREQ n\nTETRA"))[1, 0], np.cos(np.pi * 0.2))
    assert "put the estimate at 1" in said(session.run("SELECT CASE<>2\nTETRA"))
    assert "V1 has 5 different values" in refusal(with_data(in_categories(simulated(99, 2, 1)), "CORR"), "TETRA")
    assert "PEARSON suits" in refusal(with_data(simulated(99, 2, 1), "CORR"), "POLYCHORIC")


def test_badly_scaled_covariances_match_exact_arithmetic():
    values = simulated(3000, 3, 1) * [1e-8, 1, 1e7] + [1, -1e12, 1e18]
    values[0, 1] += 1e6
    exact = [[Fraction(value) for value in column] for column in values.T]
    centred = [[value - mean for value in column] for column in exact for mean in [sum(column) / 3000]]
    found = np.asarray(saved(with_data(values, "CORR"), "", "COVARIANCE"))
    for j, i in itertools.combinations_with_replacement(range(3), 2):
        expected = float(sum(a * b for a, b in zip(centred[i], centred[j], strict=True)) / 2999)
        assert found[i, j] == pytest.approx(expected, rel=1e-11)
