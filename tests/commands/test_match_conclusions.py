"""What MATCH concludes: on bfi where it is at hand, and always on simulated items with the same outline."""

import re
from itertools import combinations

import numpy as np
import pytest

from interp import Session
from interp.model.plots import Plot
from tests.simulations import matching
from tests.support import close, refusal, said, saved, with_data

ITEMS = [f"{scale}{number}" for scale in "ACENO" for number in range(1, 6)]
KEYED_BACKWARDS = ["A1", "C4", "C5", "E1", "E2", "O2", "O5"]
PLACES = [ITEMS.index(name) for name in KEYED_BACKWARDS]


def simulated_items():
    """Gender changes which factors are strongest, and age moves two items from one factor to another."""
    random = np.random.default_rng(3)
    gender, age = random.integers(1, 3, 2400), random.integers(10, 60, 2400)
    pattern = np.kron(np.eye(5), [[0.7], [0.65], [0.6], [0.5], [0.45]]) + random.normal(0, 0.06, (25, 5))
    pattern[PLACES] *= -1
    factors = random.normal(size=(2400, 5)) * np.where(gender[:, None] == 1, *np.linspace([1.3, 0.8], [0.8, 1.3], 5).T)
    values = factors @ pattern.T + 0.75 * random.normal(size=(2400, 25))
    values[:, [22, 23]] += ((age - 35) / 40 * factors[:, 0])[:, None]
    return dict(zip(ITEMS, np.digitize(values, [-1.2, -0.4, 0.4, 1.2]).T + 1.0, strict=True)), gender, age


@pytest.fixture(params=["simulated", "bfi"])
def survey(request):
    session = Session()
    if request.param == "bfi":
        session.run(f"USE '{request.getfixturevalue('shared') / 'data' / 'bfi.csv'}'")
    else:
        items, gender, age = simulated_items()
        session.data = items | {"gender": gender, "age": age}
    session.run("FACTOR\nMODEL A1..O5")
    return session


def summary(results):
    text = said(results)
    return text[text.index("The factors of") : text.index("Congruence compares")]


def cosines(a, b):
    a, b = np.asarray(a), np.asarray(b)
    return a.T @ b / np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0))


def test_random_groups_from_one_population_are_not_called_unlike(survey):
    texts = []
    for seed in range(1, 7):
        survey.run(f"BY\nRSEED {seed}\nLET small=URN<.1\nBY small\nESTIMATE / NUMBER=5 ROTATE=VARIMAX NAME=g")
        texts.append(summary(survey.run("MATCH g")))
        assert "different" not in saved(survey, "PAIRS", "MATCH g / BOOT=100").to_dict()["VERDICT$"]
    assert not any(re.search("not alike|unlike|are different", text) for text in texts)
    assert sum("lower than sampling error" in text for text in texts) <= 1


def test_the_interval_holds_the_observed_value_and_can_reach_one(survey):
    command = "LET half=MOD(CASE,2)\nBY half\nESTIMATE / NUMBER=5 ROTATE=VARIMAX NAME=g\nMATCH g / BOOT=200"
    pairs = saved(survey, "PAIRS", command).to_dict()
    observed = np.abs(pairs["CONGRUENCE"])
    assert (pairs["LOWER"] <= observed).all()
    assert (observed <= pairs["UPPER"]).all()
    assert (pairs["UPPER"] == 1).sum() >= 4
    assert list(pairs["VERDICT$"]) == ["alike"] * 5


def test_a_group_has_no_part_in_its_own_consensus_and_the_most_distant_pair_is_named(survey):
    survey.run("LET band=1+(age>=20)+(age>=30)+(age>=45)\nBY band\nESTIMATE / NUMBER=5 ROTATE=VARIMAX NAME=g")
    results = survey.run("MATCH g / NAME=lined")
    units = [np.asarray(survey[f"lined({number})"]) for number in range(1, 5)]
    units = [each / np.linalg.norm(each, axis=0) for each in units]
    close(results.table("Congruence with"), [np.diag(cosines(own, sum(units) - own)) for own in units])
    lowest, i, j = min((np.diag(cosines(units[i], units[j])).min(), i, j) for i, j in combinations(range(4), 2))
    assert f"band = {i + 1} and the group band = {j + 1}, whose loadings have congruences down to {lowest:.3f}" in said(
        results
    )
    angles, plot = (result for result in results if isinstance(result, Plot))
    close([panel.layers[-1].x for panel in plot.panels], np.transpose(results.table("Congruence with")))
    close([panel.layers[1].x for panel in angles.panels], np.transpose(results.table("Congruence with")))


@pytest.mark.parametrize("options", ["", "BOOT=100"])
def test_five_groups_fit_in_two_screens(survey, options):
    survey.run("LET fifth=MOD(CASE,5)\nBY fifth\nESTIMATE / NUMBER=5 ROTATE=VARIMAX NAME=g")
    assert len(str(survey.run(f"MATCH g / {options}")).splitlines()) <= 48


@pytest.mark.parametrize("options", ["PROCRUSTES", "PROCRUSTES BOOT=100", "BOOT=100"])
def test_two_rotations_of_one_fit_have_no_variable_to_name(survey, options):
    survey.run("ESTIMATE / NUMBER=5 ROTATE=VARIMAX NAME=a\nESTIMATE / NUMBER=5 ROTATE=OBLIMIN NAME=b")
    text = said(survey.run(f"MATCH a b / {options}"))
    assert "differ only in rotation" in text
    assert "No variable stands out" in text
    assert "differ most" not in text


def test_a_table_keyed_the_other_way_is_noticed_and_rekeyed(survey):
    survey.run("BY gender\nESTIMATE / NUMBER=5 ROTATE=VARIMAX NAME=g")
    table = np.asarray(survey["g(2)"]).round(2)
    expected = np.abs(cosines(survey["g(1)"], table)).max(axis=1)
    table[PLACES] *= -1
    survey["paper"] = table
    text = summary(survey.run("MATCH g(1) paper"))
    assert "A1, C4, C5, E1, E2, O2 and O5 look keyed the other way in paper" in text
    assert "reversed" not in text
    close(np.abs(saved(survey, "PAIRS", "MATCH g(1) paper / REKEY").to_dict()["CONGRUENCE"]), expected)
    assert "REKEY found no variable" in said(survey.run("MATCH g / REKEY"))


def test_a_column_of_scores_means_the_same_in_every_group(survey):
    results = survey.run("BY gender\nWORK scores / SCORES DATA\nESTIMATE / NUMBER=5 ROTATE=VARIMAX NAME=g\nUSE scores")
    assert "Each group's scores have mean 0" in said(results)
    assert np.diag(cosines(survey["g(1)"], survey["g(2)"])).min() < 0.5
    data = survey.data.to_dict()
    cells = np.column_stack([data[name] for name in [*ITEMS, *(f"FACTOR({j})" for j in range(1, 6))]])
    complete = ~np.isnan(cells).any(axis=1)
    # A component's correlations with the items are its loadings.
    first, second = (np.corrcoef(cells[complete & (data["gender"] == value)].T)[:25, 25:] for value in (1, 2))
    close(first, survey["g(1)"], 1e-6)
    assert np.diag(cosines(first, second)).min() > 0.9


def test_a_group_has_no_scores_on_a_factor_that_it_lacks():
    random, group = np.random.default_rng(1), np.repeat([1, 2], 300)
    values = random.normal(size=(600, 2)).repeat([4, 3], axis=1) + 0.5 * random.normal(size=(600, 7))
    values[:300, :4] = random.normal(size=(300, 4))
    session = with_data(values, g=group)
    notes = said(session.run("PRINT NONE\nBY g\nWORK s\nESTIMATE / EIGEN=1.5 ROTATE=VARIMAX\nUSE s"))
    assert "For g = 2, the columns hold its factors -2 and 1 (a minus" in notes
    scores = np.asarray(session.data)
    assert np.corrcoef(scores[:, 0], values[:, 4:].sum(axis=1))[0, 1] < -0.98
    assert np.isnan(scores[:, 1]).tolist() == (group == 1).tolist()


def test_scores_that_cannot_be_aligned_get_a_warning():
    random = np.random.default_rng(1)
    values = random.normal(size=(400, 1)) + 0.5 * random.normal(size=(400, 4))
    values[200:, :2] *= -1
    text = said(with_data(values, g=np.repeat([1, 2], 200)).run("BY g\nWORK s\nESTIMATE / NUMBER=1"))
    assert "may not measure what the other groups' do" in text


def test_a_split_and_a_merger_are_named():
    session = Session()
    session["three"] = np.kron(np.eye(3), [[0.7], [0.6], [0.7]])
    session["two"] = np.asarray(session["three"]) @ [[1, 0], [0, 0.8], [0, 0.8]]
    assert "FACTOR(2) of two splits into FACTOR(2) and FACTOR(3) of three" in said(session.run("MATCH two three"))
    assert "FACTOR(2) and FACTOR(3) of three merge into FACTOR(2) of two" in said(session.run("MATCH three two"))


def test_without_a_number_of_cases_only_the_tables_are_spoken_of(session):
    session["a"], session["b"] = matching.BASE, matching.SECOND_POPULATIONS["apart"]
    text = summary(session.run("MATCH a b"))
    assert "these tables of loadings only" in text
    assert "population" not in text
    assert "N=n says how many" in refusal(session, "MATCH a b / BOOT")
    verdicts = {
        size: set(saved(session, "PAIRS", f"MATCH a b / BOOT=200 N={size}").to_dict()["VERDICT$"])
        for size in (40, 5000)
    }
    assert verdicts == {40: {"unclear"}, 5000: {"different"}}


@pytest.mark.parametrize("source", ["cases", "matrices", "table"])
def test_expected_is_what_fresh_samples_of_one_population_reach(source):
    design, random = matching.Design("normal", "PCA", "VARIMAX", (400, 200), source), np.random.default_rng(2)

    def pairs(options):
        session = matching.holding_solutions(design, "identical", design.sizes, random)
        return saved(session, "PAIRS", f"MATCH a b / {options}").to_dict()

    found = [pairs("N=200" if source == "table" else "") for _ in range(25)]
    shortfall, expected = (1 - np.abs([each[name] for each in found]).mean() for name in ("CONGRUENCE", "EXPECTED"))
    assert expected == pytest.approx(shortfall, rel=0.2)
    close(found[0]["N"], [600] * 3)


def test_the_verdict_sets_the_interval_against_the_margin():
    design = matching.Design("normal", "PCA", "VARIMAX", (400, 400))
    session = matching.holding_solutions(design, "apart", design.sizes, np.random.default_rng(1))

    def pairs(margin):
        return saved(session, "PAIRS", f"RSEED 1\nMATCH a b / BOOT=200 MARGIN={margin:.5f}").to_dict()

    lower, upper = (pairs(0.95)[name][0] for name in ("LOWER", "UPPER"))
    margins = [lower - 1e-4, lower + 1e-4, upper - 1e-4, upper + 1e-4]
    assert [pairs(margin)["VERDICT$"][0] for margin in margins] == ["alike", "unclear", "unclear", "different"]
    assert [pairs(margin)["N_NEEDED"][0] for margin in margins[:2]] == pytest.approx([np.nan, 1200], nan_ok=True)


def test_a_short_run_of_the_simulation():
    design = matching.Design("normal", "MLA", "OBLIMIN", (500, 500))
    same, planted = (matching.shares(design, population, 10) for population in ("identical", "planted"))
    assert min(same.covered.mean(), planted.covered.mean()) >= 0.9
    assert same.rejected.mean() <= 0.12
    assert same.variables_found.any(axis=1).sum() <= 2
    assert planted.variables_found[:, matching.PLANTED_VARIABLE].mean() >= 0.8


def test_items_gives_differences_with_limits_that_agree_with_p():
    design = matching.Design("normal", "PCA", "VARIMAX", (1500, 1500))
    session = matching.holding_solutions(design, "planted", design.sizes, np.random.default_rng(1))
    items = saved(session, "ITEMS", "MATCH a b / BOOT=500 NAME=lined").to_dict()
    gaps, lower, upper = (
        np.column_stack([items[f"{stem}({j})"] for j in (1, 2, 3)]) for stem in ("DIFF", "LOWER", "UPPER")
    )
    close(gaps, np.asarray(session["a"]) - np.asarray(session["lined"]))
    assert np.flatnonzero(items["P"] < 0.05).tolist() == np.flatnonzero((lower * upper > 0).any(axis=1)).tolist() == [2]
    assert "the loadings differ for V3 (p < 0.002)" in said(session.run("PRINT SHORT\nMATCH a b / BOOT=500"))


THREE_FACTORS = np.kron(np.eye(3), [[0.8], [0.7], [0.6], [0.7]])


def in_groups(*populations, size=400, options="NUMBER=3 ROTATE=VARIMAX"):
    random, samples = np.random.default_rng(5), []
    for loadings in populations:
        correlations = np.where(np.eye(12), 1, loadings @ loadings.T)
        samples.append(random.multivariate_normal(np.zeros(12), correlations, size))
    session = with_data(np.vstack(samples), g=np.repeat(np.arange(len(samples)) + 1, size))
    session.run(f"BY g\nESTIMATE / {options} NAME=s")
    return session


def test_another_scale_is_not_taken_for_a_rotation(session):
    session.run("MAT a=[.8 0;.7 0;.6 0;0 .8;0 .7;0 .6]\nMAT b=[80 0;0 70;60 0;70 0;0 70;0 60]")
    text = summary(session.run("MATCH a b"))
    assert "rotation" not in text
    assert f"are {np.linalg.norm(session['b']) / np.linalg.norm(session['a']):.3g} times as large" in text


def test_smaller_loadings_throughout_single_out_no_variable():
    session = in_groups(THREE_FACTORS, 0.6 * THREE_FACTORS, size=1000, options="NUMBER=3 METHOD=MLA ROTATE=VARIMAX")
    assert re.search(
        r"are 0\.[56]\d* times as large.* No variable stands out", summary(session.run("MATCH s / BOOT=200"))
    )


def test_a_variable_is_found_among_more_groups_than_bonferroni_would_allow():
    moved = THREE_FACTORS.copy()
    moved[3] = [0, 0.7, 0]
    text = said(in_groups(moved, *[THREE_FACTORS] * 5).run("MATCH s / BOOT=100"))
    assert "the loadings in the group g = 1 differ for V4 (p < 0.010)" in text


def test_a_merger_in_one_group_is_not_taken_for_keying_in_another():
    merged = THREE_FACTORS @ [[1, 0], [1, 0], [0, 1]]
    assert "keyed" not in said(in_groups(THREE_FACTORS, merged, THREE_FACTORS).run("MATCH s"))


def test_factors_that_the_samples_do_not_determine_are_said_to_be_so():
    text = summary(in_groups(THREE_FACTORS, THREE_FACTORS, options="NUMBER=3").run("MATCH s / BOOT=200"))
    assert "The samples barely determine" in text
    assert "cannot tell how many cases" in text


def test_invariance_draws_no_conclusion_from_a_reversed_key_or_from_shared_cases():
    session = in_groups(THREE_FACTORS, THREE_FACTORS * np.where(np.arange(12) == 1, -1, 1)[:, None])
    text = summary(session.run("MATCH s / INVARIANCE"))
    assert "V2 looks keyed the other way" in text
    assert "rejected" not in text
    assert "have the same cases" in refusal(
        session, "BY\nMODEL v1..v12\nESTIMATE / NUMBER=3 NAME=all\nMATCH s(1) all / INVARIANCE"
    )


def test_the_most_distant_pair_among_solutions_of_different_sizes(session):
    session.run("MAT a=[1 0;0 1;0 0;0 0]\nMAT b=[1;0;0;.75]\nMAT c=[1 0;0 1;0 .1;0 0]\nMAT d=[1 0;0 1;0 0;-.75 0]")
    # The first columns of b and d have the cosine (1 - .5625) / 1.5625.
    assert "pair is b and d, whose loadings have congruences down to 0.280" in said(session.run("MATCH a b c d"))


@pytest.mark.parametrize("others", [1, 2])
def test_too_few_resamples_do_not_clear_the_variables(others):
    moved = THREE_FACTORS.copy()
    moved[3] = [0, 0.7, 0]
    text = said(in_groups(moved, *[THREE_FACTORS] * others).run("MATCH s / BOOT=19 PROCRUSTES"))
    assert "too few resamples to test the variables" in text
    assert "differ most are V4" in text
    assert "No variable stands out" not in text
