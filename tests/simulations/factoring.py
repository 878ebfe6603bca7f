"""Standard errors, intervals and tests of ESTIMATE, CRONBACH and SCREEN, against what repeated samples do.

python -m tests.simulations.factoring [--runs N]
"""

import argparse

import numpy as np

from interp.stats import normality
from interp.stats.matching import alignment
from tests.support import with_data

PATTERN = 0.1 * np.transpose(
    [[8, 7, 6, 5, 0, 0, 1, 2, 0, 0, 3, 0], [0, 1, 0, 3, 8, 6, 7, 5, 0, 1, 0, 0], [0, 0, 2, 0, 0, 1, 0, 0, 8, 6, 5, 7]]
)
PHI = np.array([[1, 0.4, 0.3], [0.4, 1, 0.35], [0.3, 0.35, 1]])
CORRELATION = np.where(np.eye(12), 1, PATTERN @ PHI @ PATTERN.T)
DESIGNS = [
    "METHOD=MLA ROTATE=OBLIMIN SE",
    "METHOD=MLA ROTATE=OBLIMIN NORM=NONE SE",
    "METHOD=MLA ROTATE=VARIMAX SE",
    "METHOD=MLA ROTATE=VARIMAX NORM=NONE SE",
    "METHOD=ULS ROTATE=PROMAX SE",
    "METHOD=GLS ROTATE=GEOMIN SE",
    "METHOD=ALPHA ROTATE=CF KAPPA=.1 SE",
    "METHOD=IMAGE ROTATE=EQUAMAX SE",
    "METHOD=PCA ROTATE=OBLIMIN COV SE",
    "METHOD=MLA SCHMID SE",
    "FIML ROTATE=OBLIMIN SE",
    "METHOD=MLA ROTATE=OBLIMIN BOOT=200",
]


def sample(random, cases, has_gaps=False):
    """With gaps, a tenth are missing at random, and V2 is missing wherever V1 is high."""
    values = random.multivariate_normal(np.zeros(12), CORRELATION, cases)
    if has_gaps:
        values[:, 1:][random.random((cases, 11)) < 0.1] = np.nan
        values[values[:, 0] > 0.8, 1] = np.nan
    return values


def _estimated(values, options):
    results = with_data(values).run(f"ESTIMATE / NUMBER=3 {options}")
    errors = np.asarray(results.table("Standard errors"))
    limits = np.asarray(results.table("95% intervals for the loadings"))
    return np.asarray(results.table("Rotated"))[:, : errors.shape[1]], errors, limits[:, ::2], limits[:, 1::2], results


def _population(options):
    """The solution of a sample whose covariances are exactly the population's."""
    values = np.linalg.qr(np.column_stack([np.ones(50), np.random.default_rng(0).normal(size=(50, 12))]))[0][:, 1:]
    return _estimated(7 * values @ np.linalg.cholesky(CORRELATION).T, options.replace("BOOT=200", "SE"))[0]


def loadings(options, runs, cases=1000):
    """For each loading, the mean standard error over the estimates' spread; and the share of intervals that cover."""
    random, truth, found = np.random.default_rng(1), _population(options), []
    for _ in range(runs):
        pattern, errors, lower, upper, _ = _estimated(sample(random, cases, "FIML" in options), options)
        order = alignment(pattern, truth)
        found.append([pattern @ order, errors @ abs(order), (lower @ order - truth) * (upper @ order - truth) <= 0])
    patterns, errors, covered = np.transpose(found, (1, 0, 2, 3))
    return errors.mean(axis=0) / patterns.std(axis=0, ddof=1), covered.mean()


def correlations(runs, cases=500):
    """The share of intervals that cover the largest correlation of the factors."""
    random, covered = np.random.default_rng(2), []
    values = np.linalg.qr(np.column_stack([np.ones(50), random.normal(size=(50, 12))]))[0][:, 1:]
    options, title = DESIGNS[0], "95% intervals for the factors"
    truth, *_, results = _estimated(values @ np.linalg.cholesky(CORRELATION).T, options)
    true = np.asarray(results.table(title))[0, 0]
    for _ in range(runs):
        pattern, *_, results = _estimated(sample(random, cases), options)
        first, second = sorted(abs(alignment(pattern, truth)).argmax(axis=0)[:2])
        _, _, lower, upper = np.asarray(results.table(title))[first + second - 1]
        covered.append(lower <= true <= upper)
    return np.mean(covered)


def tests_of_fit(options, runs, cases=500):
    """How often the true model is rejected at .05."""
    random = np.random.default_rng(3)
    fits = (
        with_data(sample(random, cases, "FIML" in options)).run(f"ESTIMATE / NUMBER=3 {options}") for _ in range(runs)
    )
    return np.mean([results.table("Fit").to_dict()["p"][0] < 0.05 for results in fits])


def rmsea_coverage(runs, factors, cases=500):
    """Where two pairs of variables correlate .1 more than the three factors explain."""
    from scipy.optimize import minimize

    population = CORRELATION.copy()
    population[[1, 5, 3, 9], [5, 1, 9, 3]] += 0.1

    def discrepancy(logs):
        roots = np.linalg.eigvalsh(population / np.exp((logs + logs[:, None]) / 2))[:-factors]
        return (roots - np.log(roots) - 1).sum()

    random, true = (
        np.random.default_rng(4),
        np.sqrt(minimize(discrepancy, np.full(12, -0.5)).fun / {2: 43, 3: 33}[factors]),
    )
    fits = (
        with_data(random.multivariate_normal(np.zeros(12), population, cases))
        .run(f"ESTIMATE / METHOD=MLA NUMBER={factors}")
        .table("Fit")
        .to_dict()
        for _ in range(runs)
    )
    return np.mean([fit["Lower"][0] <= true <= fit["Upper"][0] for fit in fits])


def alpha_coverage(runs, cases=100):
    random, true = np.random.default_rng(5), 4 / 3 * (1 - 4 / CORRELATION[:4, :4].sum())
    found = (
        with_data(sample(random, cases)).run("CRONBACH v1..v4").table("Reliability").to_dict() for _ in range(runs)
    )
    return np.mean([each["Lower"][0] <= true <= each["Upper"][0] for each in found])


def screening(runs, cases=200):
    """How often Mardia's two tests reject at .05, and the share of cases outlying at .01."""
    random, found = np.random.default_rng(6), []
    for _ in range(runs):
        white = normality.whitened(normality.Cases(sample(random, cases).T))
        tests, tails = normality.mardia(white, None), normality.distance_tails((white**2).sum(axis=0), cases, 12)
        found.append([tests.skewness_test.p < 0.05, tests.kurtosis_p < 0.05, (tails < 0.01).mean()])
    return np.mean(found, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    print(
        "| `ESTIMATE /` | Error over spread: mean | Range over the loadings | Intervals that cover |\n|" + " --- |" * 4
    )
    for options in DESIGNS:
        ratios, covered = loadings(options, runs // 4 if "BOOT" in options else runs)
        print(
            f"| `{options}` | {ratios.mean():.2f} | {ratios.min():.2f} to {ratios.max():.2f} | {covered:.1%} |",
            flush=True,
        )
    print(f"Intervals cover: a factor correlation {correlations(runs):.1%},  alpha {alpha_coverage(runs):.1%}.")
    print(f"RMSEA's 90% interval: {rmsea_coverage(runs, 3):.1%}, and a factor short {rmsea_coverage(runs, 2):.1%}.")
    print("Rejected at .05:", ", ".join(f"{each} {tests_of_fit(each, runs):.1%}" for each in ("FIML", "METHOD=GLS")))
    print("Mardia's skewness and kurtosis at .05, outlying cases at .01:", screening(4 * runs).round(4))


if __name__ == "__main__":
    main()
