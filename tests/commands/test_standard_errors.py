"""SE and BOOT in ESTIMATE."""

import numpy as np
import pytest
from scipy.stats import wishart

from interp.stats.factoring import Recipe, factor
from interp.stats.matching import alignment
from tests.expected import agree, from_r, with_pupils
from tests.simulations import factoring
from tests.support import close, refusal, said, saved, with_data, with_matrix

R = from_r("publication")
TARGET = np.where(factoring.PATTERN > 0.25, np.nan, 0)


def spread(recipe, n, scale, draws=4000):
    """Of the solutions of many samples. They are a hundred times as large, as the theory supposes, and scaled back."""
    random = np.random.default_rng(1)
    population = factoring.CORRELATION * np.outer(scale, scale)
    matrices = wishart(100 * n, population / (100 * n)).rvs(draws, random)
    if (scale == 1).all():
        deviations = np.sqrt(np.diagonal(matrices, axis1=1, axis2=2))
        matrices /= deviations[:, :, None] * deviations[:, None, :]
    truth = factor(population[None], 3, recipe).at(0)
    found = factor(
        matrices, 3, recipe, near=truth._replace(starts_at_best=recipe.start_count(3) if recipe.rotates else 0)
    )
    order = alignment(found.pattern, truth.pattern)
    return 10 * (found.pattern @ order).std(axis=0), 10 * (order.mT @ found.phi @ order).std(axis=0)


@pytest.mark.parametrize(
    ("options", "recipe"),
    [
        ("METHOD=MLA ROTATE=OBLIMIN", Recipe("MLA", "OBLIMIN")),
        ("METHOD=MLA ROTATE=VARIMAX NORM=NONE", Recipe("MLA", "VARIMAX", kaiser=False)),
        ("METHOD=MLA COV", Recipe("MLA")),
        ("METHOD=ULS ROTATE=PROMAX COV", Recipe("ULS", "PROMAX")),
        ("METHOD=ULS SCHMID", Recipe("ULS", "OBLIMIN", schmid=True)),
        ("METHOD=GLS ROTATE=TARGET TARGET=t", Recipe("GLS", "TARGET", TARGET)),
        ("METHOD=ALPHA", Recipe("ALPHA")),
        ("METHOD=IMAGE ROTATE=GEOMIN ORTHOGONAL", Recipe("IMAGE", "GEOMIN", orthogonal=True)),
        ("", Recipe()),
        ("ROTATE=BIFACTOR", Recipe("PCA", "BIFACTOR")),
    ],
)
def test_errors_are_within_5_percent_of_the_spread_of_samples(options, recipe):
    scale = np.linspace(1, 2, 12) if "COV" in options else np.ones(12)
    session = with_matrix(factoring.CORRELATION * np.outer(scale, scale), "COVARIANCE")
    session["t"] = TARGET
    results = session.run(f"ESTIMATE / NUMBER=3 N=401 SE {options}")
    pattern, phi = spread(recipe, 400, scale)
    close(np.asarray(results.table("Standard errors")) / pattern, 1, 0.05)
    if recipe.is_oblique:
        close(results.table("95% intervals for the factors").to_dict()["SE"] / phi[np.triu_indices(3, 1)], 1, 0.05)


@pytest.mark.parametrize(
    ("model", "options", "expected"), [("x1..x9", "METHOD=MLA", R["errors"]), ("g1..g9", "FIML", R["fiml"])]
)
def test_they_are_roughly_lavaans(model, options, expected):
    """lavaan's own differ from the spread of simulated samples by up to a fifth, so this is only a rough check."""
    results = with_pupils().run(f"FACTOR\nMODEL {model}\nESTIMATE / {options} NUMBER=3 ROTATE=OBLIMIN NORM=NONE SE")
    pattern, errors = np.asarray(results.table("Rotated"))[:, :3], np.asarray(results.table("Standard errors"))
    order = alignment(np.array(expected["loadings"]), pattern)
    agree(pattern, expected["loadings"] @ order, 1e-4)
    close(errors / (expected["errors"] @ abs(order)), 1, 0.2)
    close(np.sort(results.table("95% intervals for the factors").to_dict()["SE"]) / expected["phi"], 1, 0.2)
    close(np.asarray(results.table("95% intervals for the loadings"))[:, 1::2], pattern + 1.959964 * errors, 1e-6)


@pytest.mark.parametrize("options", ["METHOD=MLA ROTATE=OBLIMIN", "FIML ROTATE=VARIMAX", "METHOD=ULS SCHMID"])
def test_resampling_normal_cases_agrees_with_normal_theory(options):
    session = with_data(factoring.sample(np.random.default_rng(1), 1500, has_gaps="FIML" in options))
    theory, resampled = (
        np.asarray(saved(session, "SE", f"ESTIMATE / NUMBER=3 {options} {each}")) for each in ("SE", "BOOT=100")
    )
    assert theory.shape == (4 if "SCHMID" in options else 3, 12)
    close((resampled / theory).mean(), 1, 0.06)
    close(resampled / theory, 1, 0.35)


def test_boot_takes_polychoric_correlations_and_gives_percentiles():
    session = with_data(np.digitize(factoring.sample(np.random.default_rng(2), 600)[:, :4], [-0.6, 0.5]))
    results = session.run("ESTIMATE / POLYCHORIC METHOD=ULS NUMBER=1 BOOT=60")
    lower, upper = np.asarray(results.table("95% intervals")).T
    close((upper - lower) / 3.92 / np.asarray(results.table("Standard errors"))[:, 0], 1, 0.3)
    assert "Use BOOT" in refusal(session, "ESTIMATE / POLYCHORIC SE")


def test_a_short_run_of_the_simulation():
    ratios, covered = factoring.loadings(factoring.DESIGNS[0], 60)
    close([ratios.mean(), covered], [1, 0.95], 0.06)
    close(factoring.screening(400), [0.05, 0.05, 0.01], 0.025)


def test_at_a_bound_there_is_a_warning_and_no_figure():
    session = with_matrix([[1], [0.8, 1], [0.8, 0.5, 1], [0.5, 0.3, 0.3, 1]])
    results = session.run("ESTIMATE / METHOD=MLA NUMBER=1 N=200 SE")
    assert np.isnan(np.asarray(results.table("Standard errors"))[:, 0]).tolist() == [True, False, False, False]
    assert "A has no standard errors" in said(results)
    assert "resamples had a Heywood case" in said(session.run("ESTIMATE / METHOD=MLA NUMBER=1 N=200 BOOT=50"))
    assert "needs the number of cases" in refusal(session, "ESTIMATE / SE")
    assert "were not asked for" in refusal(session, "SAVE f / SE\nESTIMATE")


def test_a_factor_of_two_variables_has_no_standard_errors():
    pattern = np.array([[0.8, 0], [0.7, 0], [0.6, 0], [0.5, 0], [0, 0.7], [0, 0.6]])
    session = with_matrix(np.where(np.eye(6), 1, pattern @ pattern.T))
    assert "would fit exactly as well" in refusal(session, "ESTIMATE / METHOD=ULS NUMBER=2 N=300 SE")
