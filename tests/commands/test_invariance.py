import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chi2
from threadpoolctl import threadpool_limits

from interp import Session
from interp.stats.factoring import Recipe
from interp.stats.invariance import scoring
from interp.stats.invariance.blame import releases
from interp.stats.invariance.likelihood import Sample
from interp.stats.invariance.means import Orientation, factor_means
from interp.stats.invariance.models import fit_levels
from tests.support import close, refusal, said, saved, with_data

LAVAAN = json.loads((Path(__file__).parents[1] / "expected" / "invariance.json").read_text())
TESTS = ["VISUAL", "CUBES", "LOZENGES", "PARAGRAPH", "SENTENCE", "WORDMEAN", "ADDITION", "COUNTING", "CAPITALS"]
SCHOOLS, BANDS = "BY school$", "LET band=1+(age>12)+(age>13)\nBY band"
OBLIMIN = "METHOD=MLA NUMBER=3 ROTATE=OBLIMIN"
MATCH = "MATCH g / INVARIANCE"
PATTERN = np.kron(np.eye(2), [[0.8], [0.7], [0.7], [0.6]])


def pupils(groups=SCHOOLS, options=OBLIMIN):
    session = Session()
    session.run(f"USE holzinger\n{groups}\nFACTOR\nMODEL visual..capitals\nESTIMATE / {options} NAME=g")
    return session


def models(session, options=""):
    return saved(session, "INVARIANCE", f"{MATCH} {options}").to_dict()


def drawn(random, size, means=0.0, spread=1.0, pattern=PATTERN):
    """Normal cases whose factors correlate .3."""
    count = pattern.shape[1]
    factors = random.normal(size=(size, count)) @ np.linalg.cholesky(0.3 + 0.7 * np.eye(count)).T
    return (means + spread * factors) @ pattern.T + 0.65 * random.normal(size=(size, len(pattern)))


def kept(groups, options="METHOD=MLA NUMBER=2 ROTATE=OBLIMIN", setting="", **more):
    labels = np.repeat(np.arange(len(groups)), [len(each) for each in groups]) + 1.0
    session = with_data(np.vstack(groups), GROUP=labels, **more)
    session.run(f"{setting}\nBY group\nMODEL V1..V{groups[0].shape[1]}\nESTIMATE / {options} NAME=g")
    return session


def two_groups(seed=1):
    random = np.random.default_rng(seed)
    return [drawn(random, 300), drawn(random, 200, means=0.4)]


def levels_of(groups, factors):
    samples = [Sample(len(each), each.mean(axis=0), np.cov(each.T, bias=True)) for each in groups]
    held = np.ones(groups[0].shape[1], bool)
    return fit_levels(samples, factors, held, lambda done: None), held


def means_and_errors(session):
    """Of all groups but the first, with the factors in the order of the variable that loads most on each."""
    table = session.run(MATCH).table("Factor means").values[1:]
    order = np.argsort(np.abs(session[next(iter(session))].values).argmax(axis=0))
    return table[:, 1::2][:, order], table[:, 2::2][:, order]


@pytest.mark.parametrize(
    ("name", "groups", "options", "free"),
    [
        ("school", SCHOOLS, OBLIMIN, ""),
        ("school", SCHOOLS, "NUMBER=3 COV", ""),
        ("band", BANDS, OBLIMIN, ""),
        ("one_factor", SCHOOLS, "METHOD=MLA NUMBER=1", ""),
        ("school_free", SCHOOLS, OBLIMIN, "FREE=lozenges addition"),
    ],
)
def test_the_four_models_agree_with_lavaan(name, groups, options, free):
    found, expected = models(pupils(groups, options), free), LAVAAN[name]
    close(np.transpose([found[each] for each in ("CHISQ", "DF", "CFI", "RMSEA", "P")]), expected["fit"], 1e-4)
    if "p_diff" in expected:
        close(found["P_DIFF"][1:], expected["p_diff"], 1e-5)


@pytest.mark.parametrize(
    ("by", "expected"),
    [("gender", [1707.843, 1887.325, 2111.071, 2156.223]), ("education", [2247.319, 2897.846, 3058.574, 3361.723])],
)
def test_bfi_agrees_with_lavaan(session, shared, by, expected):
    session.run(f"USE '{shared / 'data' / 'bfi.csv'}'\nSELECT {by}>0\nBY {by}\nFACTOR\nMODEL A1..O5")
    session.run("ESTIMATE / METHOD=MLA NUMBER=5 ROTATE=OBLIMIN NAME=g")
    close(models(session)["CHISQ"], expected, 1e-3)


@pytest.mark.parametrize(("name", "by"), [("school_blame", "SCHOOL$"), ("band_blame", "AGE")])
def test_score_tests_agree_with_lavaan(session, name, by):
    session.run("USE holzinger")
    data = session.data.to_dict()
    labels = np.clip(data[by], 12, 14) if by == "AGE" else np.array(data[by])
    values = np.column_stack([data[each] for each in TESTS])
    found = releases(*levels_of([values[labels == each] for each in np.unique(labels)], 3))
    statistics = {(each.part, TESTS[each.variable]): each.chi_square for each in found}
    for part, expected in LAVAAN[name].items():
        close([statistics[part, variable] for variable in expected], list(expected.values()), 1e-3)


@pytest.mark.parametrize(
    ("name", "groups", "options", "tolerance"),
    [
        ("one_factor", SCHOOLS, "METHOD=MLA NUMBER=1", 1e-4),
        ("raw", SCHOOLS, f"{OBLIMIN} COV NORM=NONE", 1e-4),
        ("school", SCHOOLS, OBLIMIN, 3e-3),
        ("band", BANDS, OBLIMIN, 3e-3),
    ],
)
def test_factor_means_agree_with_lavaan(name, groups, options, tolerance):
    means, errors = means_and_errors(pupils(groups, options))
    close(means, LAVAAN[name]["means"], 1e-4)
    close(errors, LAVAAN[name]["errors"], tolerance)


def test_factor_means_are_on_the_rotation_of_the_first_groups_standardised_loadings():
    """The groups have exactly the model's moments, and varimax is found by trying every angle."""
    pattern = np.array([[0.9, 0.1], [0.8, 0.4], [0.7, 0.3], [0.6, 0.5], [0.1, 0.9], [0.2, 0.7], [0.1, 0.6], [0, 0.5]])
    random, shift = np.random.default_rng(4), np.array([1.0, -0.5])

    def exact(means, variances):
        noise = random.normal(size=(300, 8))
        white = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(300)
        return pattern @ means + white @ np.linalg.cholesky(pattern * variances @ pattern.T + 0.4 * np.eye(8)).T

    groups = [exact(np.zeros(2), [1, 1]), exact(shift, [6, 0.5])]
    angles = np.linspace(-np.pi / 4, np.pi / 4, 50_001)
    turns = np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)
    squares = (pattern / groups[0].std(axis=0)[:, None] @ turns) ** 2
    means, _ = means_and_errors(kept(groups, "METHOD=MLA NUMBER=2 ROTATE=VARIMAX NORM=NONE"))
    close(means[0], shift @ turns[squares.var(axis=1).sum(axis=1).argmax()], 1e-4)


def test_the_tests_keep_their_size_and_the_standard_errors_are_the_spread_of_the_means():
    random, truth = np.random.default_rng(3), np.array([0.5, -0.3])
    orientation = Orientation(Recipe(rotation="OBLIMIN", starts=1), PATTERN, None)
    p_values, z_values = [], []
    with threadpool_limits(1):
        for run in range(300):
            levels, held = levels_of([drawn(random, 400), drawn(random, 250, truth, spread=1.2)], 2)
            least = min(each.adjusted_p for each in releases(levels, held))
            p_values.append([levels.configural.p, *(level.added_p for level in levels[1:]), least])
            if run < 150:
                found = factor_means(levels.scalar.estimate, held, orientation)
                z_values.append((found.means[1] - truth) / found.errors[1])
    close((np.array(p_values) < 0.05).mean(axis=0), 0.05, 0.03)
    close(np.mean(z_values, axis=0), 0, 0.2)
    close(np.std(z_values, axis=0), 1, 0.15)


def test_the_summary_says_what_holds_and_what_to_try():
    text = said(pupils().run(MATCH))
    assert "Metric invariance (equal loadings) is not rejected" in text
    assert "Scalar invariance (equal intercepts too) is rejected" in text
    assert "should not be compared" in text and "not to be compared" in text
    assert "FREE=LOZENGES would" in text and "No variable stands out for its loadings" in text
    text = said(pupils().run(f"{MATCH} FREE=lozenges addition"))
    assert "may be compared through the variables held equal" in text and "not to be compared" not in text


@pytest.mark.parametrize("part", ["loadings", "intercept"])
def test_a_planted_difference_is_blamed_and_freeing_it_mends_the_model(part):
    first, second = two_groups()
    second[:, 2] += 0.8 if part == "intercept" else 0.8 * second[:, 4:].mean(axis=1)
    session = kept([first, second])
    assert f"Most to blame is V3, for its {part}" in said(session.run(MATCH))
    assert "may be compared" in said(session.run(f"{MATCH} FREE=v3"))


def test_units_and_origins_do_not_matter():
    units = 10.0 ** np.array([-8, -4, 0, 0, 2, 4, 6, 8])
    plain, scaled = kept(two_groups()), kept([(each + 1e4) * units for each in two_groups()])
    close(means_and_errors(scaled), means_and_errors(plain), 1e-5)
    close(models(scaled)["CHISQ"], models(plain)["CHISQ"], 1e-6)


@pytest.mark.parametrize(("variables", "factors", "groups"), [(60, 6, 2), (12, 3, 40)])
def test_many_variables_or_groups(variables, factors, groups):
    random, pattern = np.random.default_rng(2), np.kron(np.eye(factors), np.full((variables // factors, 1), 0.7))
    with threadpool_limits(1):
        levels, _ = levels_of([drawn(random, 600, pattern=pattern) for _ in range(groups)], factors)
    assert all(level.estimate.is_proper for level in levels)
    close([level.chi_square / level.df for level in levels], 1, 0.15)


def test_frequencies_count_cases_and_incomplete_cases_are_dropped():
    groups, counts = two_groups(), np.arange(500) % 3 + 1
    groups[0][:3, 1] = np.nan
    session = kept(groups, "NUMBER=2 PAIRWISE", "FREQUENCY count", COUNT=counts * 1.0)
    text = said(session.run(MATCH))
    assert "Dropped for missing values: 6 cases" in text and "common factors all the same" in text
    repeated = [np.repeat(groups[0][3:], counts[3:300], axis=0), np.repeat(groups[1], counts[300:], axis=0)]
    close(models(session)["CHISQ"], models(kept(repeated))["CHISQ"], 1e-6)


def test_common_uses_the_shared_variables_in_any_order():
    first, second = two_groups()
    session = with_data(np.vstack([first, second]), GROUP=np.repeat([1.0, 2.0], [300, 200]))
    session.run("SELECT group=1\nMODEL V1..V8\nESTIMATE / NUMBER=2 ROTATE=VARIMAX NAME=a")
    session.run("SELECT group=2\nMODEL V8 V7 V6 V5 V4 V3 V2\nESTIMATE / NUMBER=2 ROTATE=VARIMAX NAME=b")
    found = saved(session, "INVARIANCE", "MATCH a b / COMMON INVARIANCE").to_dict()
    close(found["CHISQ"], models(kept([first[:, 1:], second[:, 1:]]))["CHISQ"], 1e-6)


def test_an_improper_fit_is_marked():
    session = pupils(BANDS)
    text = said(session.run(MATCH))
    assert "a uniqueness is at or below zero (COUNTING)" in text and "should not be compared" in text
    assert list(models(session)["VERDICT$"]) == ["improper", "not judged", "not judged", "not judged"]


def test_a_fit_that_does_not_converge_has_no_figures(monkeypatch):
    monkeypatch.setattr(scoring, "_MOST_STEPS", 2)
    session = pupils()
    text = said(session.run(MATCH))
    assert "The metric model did not converge" in text and "Factor means in" not in text
    found = models(session)
    assert np.isnan([found[name][1:] for name in ("CHISQ", "CFI", "RMSEA", "P_DIFF")]).all()


def test_freeing_all_of_a_factors_variables_is_warned_of():
    assert "hardly a variable held equal" in said(pupils().run(f"{MATCH} FREE=paragraph sentence wordmean"))


def test_what_cannot_be_fitted_is_refused():
    session = pupils()
    assert "Free at most 5" in refusal(session, f"{MATCH} FREE={' '.join(TESTS[:6])}")
    session.run("MAT a=[.8 0; .7 .1; .1 .6; 0 .7]\nMAT b=a*2")
    assert "needs each group's cases" in refusal(session, "MATCH a b / INVARIANCE")
    session.run("BY\nESTIMATE / NUMBER=3 NAME=c\nESTIMATE / NUMBER=3 METHOD=MLA NAME=d\nESTIMATE / NUMBER=2 NAME=e")
    assert "the same cases" in refusal(session, "MATCH c d / INVARIANCE")
    assert "same number of factors" in refusal(session, "MATCH c e / INVARIANCE")
    assert "NUMBER=5" in refusal(pupils(options="NUMBER=6"), MATCH)
    assert "use FREQUENCY" in refusal(pupils(f"WEIGHT age\n{SCHOOLS}"), MATCH)
    rounded = [each.round().clip(-1, 1) for each in two_groups()]
    assert "without POLYCHORIC" in refusal(kept(rounded, "NUMBER=2 POLYCHORIC"), MATCH)


def test_a_group_that_is_too_small_or_degenerate_is_refused():
    first, second = two_groups()
    assert "more complete cases than the 8 variables" in refusal(kept([first, second[:8]], "NUMBER=2"), MATCH)
    second[:, 0] = second[:, 1] + second[:, 2]
    assert "V1, V2 and V3: linearly dependent" in refusal(kept([first, second], "NUMBER=2"), MATCH)
    first, second = two_groups()
    second[20:, 0] = 1
    second[:10, 6] = second[10:20, 7] = np.nan
    assert "V1: constant" in refusal(kept([first, second], "NUMBER=2 PAIRWISE SMOOTH"), MATCH)


def test_blame_is_adjusted_for_the_tests_of_held_variables_only():
    table = pupils().run(f"{MATCH} FREE=lozenges").table("Most to blame").to_dict()
    assert table["Adjusted p"] == pytest.approx(chi2.sf(table["Chi-sq"], table["df"]) * 2 * (len(TESTS) - 1))
