import numpy as np
import pytest
from scipy import linalg, optimize, stats

from interp import SycError
from interp.stats import discrepancies, linear
from interp.stats.diagnostics import ChiSquare
from interp.stats.factoring import Recipe, factor
from interp.stats.retention import average_partial_correlations
from interp.stats.rotation import ROTATIONS
from tests.benchmarks.data import simulated
from tests.support import close


def differences(function, at, step=1e-6):
    moves = np.eye(at.size).reshape(-1, *at.shape) * step
    return np.array([(function(at + move) - function(at - move)) / (2 * step) for move in moves])


@pytest.mark.parametrize("name", ROTATIONS)
@pytest.mark.parametrize("setting", [0.01, 0.6])
def test_each_criterions_gradient_matches_finite_differences(name, setting):
    loadings, criterion = np.random.default_rng(1).normal(size=(1, 7, 3)), ROTATIONS[name].criterion
    given = np.where(loadings > 0.5, np.nan, setting) if ROTATIONS[name].takes_target else np.full((1, 1, 1), setting)
    close(
        differences(lambda at: criterion(at, given)[0], loadings).ravel(), criterion(loadings, given)[1].ravel(), 1e-6
    )


@pytest.mark.parametrize(
    "method", [discrepancies.MaximumLikelihood, discrepancies.GeneralisedLeastSquares, discrepancies.LeastSquares]
)
def test_the_discrepancys_derivatives_match_finite_differences(method):
    problem, items = method(np.corrcoef(simulated(60, 7, 2).T)[None], 2), np.array([0])
    at = problem.parameters(problem.start())
    for derivative, function in (
        (discrepancies.gradient(problem, problem.spectrum(items, at)), discrepancies.discrepancy),
        (problem.hessian(problem.spectrum(items, at), np.array([True])), discrepancies.gradient),
    ):
        close(
            differences(lambda x, f=function: f(problem, problem.spectrum(items, x)), at).ravel(),
            derivative.ravel(),
            1e-6,
        )


@pytest.mark.parametrize("method", ["MLA", "ULS"])
@pytest.mark.parametrize(("size", "count"), [(10, 4), (6, 3)])
def test_small_and_overfactored_samples_converge_to_a_minimum(method, size, count):
    matrices = np.array([np.corrcoef(simulated(40, size, 2, seed).T) for seed in range(150)])
    with np.errstate(all="ignore"):
        solution = factor(matrices, count, Recipe(method, "OBLIMIN", starts=5))
    assert solution.converged.all()
    assert solution.rotated.all()
    problem = (discrepancies.MaximumLikelihood if method == "MLA" else discrepancies.LeastSquares)(matrices, count)
    for place in range(0, 150, 15):

        def loss(uniqueness, items=(place,)):
            return discrepancies.discrepancy(
                problem, problem.spectrum(np.array(items), problem.parameters(uniqueness[None]))
            )[0]

        found = solution.uniqueness[place]
        assert optimize.minimize(loss, found, bounds=[(0.005, 1)] * size).fun > loss(found) - 1e-9


def test_of_several_minima_the_best_is_found_whatever_the_order():
    matrices = np.array([np.corrcoef(simulated(200, 15, 3, seed).T) for seed in range(30)])
    order = np.random.default_rng(1).permutation(15)
    with np.errstate(all="ignore"):
        single, best, moved = (
            factor(each, 5, Recipe("MLA", starts=starts))
            for each, starts in ((matrices, 1), (matrices, None), (matrices[:, order][:, :, order], None))
        )

    def deviance(solution):
        model = solution.unrotated @ solution.unrotated.mT + solution.uniqueness[:, None] * np.eye(15)
        return np.linalg.slogdet(model)[1] + np.linalg.trace(np.linalg.solve(model, matrices))

    gains = deviance(single) - deviance(best)
    assert gains.min() > -1e-9
    assert best.has_rivals[gains > 1e-6].tolist() == [True] * max((gains > 1e-6).sum(), 1)
    close(moved.uniqueness, best.uniqueness[:, order], 1e-6)


@pytest.mark.parametrize("df", [1, 2, 3, 10, 277, 1999, 2000, 2001, 40_455, 1_999_000])
def test_the_chi_square_tail_agrees_with_scipy(df):
    for statistic in [*stats.chi2.isf([1 - 1e-9, 0.9, 0.5, 0.01, 1e-12], df), 0, 1e9]:
        assert ChiSquare(statistic, df).p == pytest.approx(stats.chi2.sf(statistic, df), rel=1e-7, abs=1e-300)


@pytest.mark.parametrize(
    ("statistic", "df", "p"),
    [
        (0.2, 0.5, 0.391661154271034),
        (3.7, 2.5, 0.223300850324693),
        (12, 7.3, 0.114488828802215),
        (80, 10.25, 6.60628826047005e-13),
        (2100, 1999.5, 0.0577587375582335),
        (2600, 2500.75, 0.0815614889836308),
    ],
)
def test_the_chi_square_tail_agrees_with_rs_pchisq_for_fractional_df(statistic, df, p):
    assert ChiSquare(statistic, df).p == pytest.approx(p, rel=1e-11, abs=0)


def test_velicers_averages_agree_with_psych(session):
    session.run("USE youth / MATRIX=r")
    values, vectors = linear.eigen(np.asarray(session["r"]))
    close(average_partial_correlations(vectors * np.sqrt(values))[:4], [0.312475, 0.245121, 0.066445, 0.127594], 1e-6)


@pytest.mark.parametrize("size", [4, 8, 10])
def test_an_ill_conditioned_inverse_is_as_exact_as_its_condition_allows(size):
    exact = linalg.invhilbert(size, exact=True).astype(float)
    close(linear.inverse(linalg.hilbert(size)) / exact, np.ones((size, size)), np.linalg.cond(exact) * 1e-15)


@pytest.mark.parametrize("size", [2, 5, 40, 200])
def test_a_matrix_that_is_singular_but_for_rounding_is_refused(size):
    for seed in range(20):
        random = np.random.default_rng(seed)
        matrix = random.normal(size=(size, size - 1)) @ random.normal(size=(size - 1, size))
        with pytest.raises(SycError, match="singular"):
            linear.inverse(matrix)
        with pytest.raises(SycError, match="singular"):
            linear.solve(matrix, matrix[:, :1])


@pytest.mark.parametrize("df", [1, 2, 12, 185, 1999, 5000, 99_000])
@pytest.mark.parametrize("ratio", [0.01, 0.9, 1, 1.03, 1.2, 4, 9.9, 300])
def test_the_noncentrality_is_scipys(df, ratio):
    from scipy.stats import chi2, ncx2

    from interp.stats.tails import noncentrality

    for below in (0.95, 0.05):
        found = noncentrality(ratio * df, df, below)
        if found:
            close(ncx2.cdf(ratio * df, df, found), below, 1e-7)
        else:
            assert chi2.cdf(ratio * df, df) <= below
