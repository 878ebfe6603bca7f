"""Every figure that MATCH prints or saves, against tests/expected/match.R and boot.R."""

import re

import numpy as np
import pytest

from interp import Session
from tests.expected import agree, column, from_r, with_pupils
from tests.support import said, saved, with_data, with_matrix

MATCH, BOOT = from_r("match"), from_r("boot")
every_shape = pytest.mark.parametrize("shape", ["three with three", "two with three", "three with two"])


def holding(*solutions):
    session = Session()
    for name, loadings in zip("abc", solutions, strict=False):
        session[name] = loadings
    return session


def titled(results, words):
    return [table for table in results.tables if words in table.title]


def band(size):
    return "high" if size >= 0.95 else "fair" if size >= 0.85 else "low"


def check_pairing(results, expected, place=0):
    congruences, pairs, best = (
        titled(results, words)[place].matrix for words in ("Congruence (rows", "Best one-to-one", "Best assignments")
    )
    agree(congruences, expected["congruences"], 1e-8)
    for name, key in (("Congruence", "values"), ("RMS diff", "rms"), ("Loss", "loss")):
        agree(column(pairs, name), expected[key], 1e-8, name)
    assert list(column(pairs, "Reversed")) == ["yes" if value < 0 else "no" for value in expected["values"]]
    assert list(column(pairs, "Band")) == [band(abs(value)) for value in expected["values"]]
    agree(column(best, "Total"), expected["totals"][:5], 1e-8)
    agree(column(best, "Behind"), expected["behind"][:5], 1e-8)
    listed = [" ".join(f"{i}-{j}" for i, j in enumerate(row, 1) if j) for row in expected["partners"][:5]]
    assert list(column(best, "Pairs")) == listed


def check_procrustes(table, expected):
    agree(table.matrix, expected["table"], 1e-7)
    worst = np.argsort(expected["distances"])[::-1][:3]
    worst = worst[np.array(expected["distances"])[worst] >= 0.1 * np.abs(expected["aim"]).max()]
    assert re.findall(r"(\d) \((\d\.\d+)\)", table.footnote) == [
        (str(row + 1), f"{expected['distances'][row]:.3f}") for row in worst
    ]
    assert f"Total congruence is {expected['table'][-1][-1]:.3f}" in table.footnote


def check_between(found, least, most):
    assert (found >= np.array(least) - 1e-9).all(), (found, least)
    assert (found <= np.array(most) + 1e-9).all(), (found, most)


def check_chance(table, expected, draws):
    """The tolerances are four standard errors of so many draws."""
    agree(column(table, "Observed"), expected["observed"], 1e-8)
    agree(column(table, "Chance mean"), expected["mean"], 4 * 0.15 / draws**0.5)
    check_between(column(table, "Chance 95%"), expected["least"], expected["most"])
    p = np.array(expected["p"])
    error = 4 * np.sqrt(p * (1 - p) / draws)
    check_between(column(table, "p"), p - error, p + error + 1 / draws)


@every_shape
def test_the_pairing(shape):
    expected = MATCH[shape]
    session = holding(expected["a"], expected["b"])
    check_pairing(session.run("MATCH a b / TOP=5"), expected)
    pairs = saved(session, "PAIRS", "MATCH a b")
    for name, key in {
        "FIRST": "first",
        "SECOND": "second",
        "CONGRUENCE": "values",
        "RMS": "rms",
        "LOSS": "loss",
    }.items():
        agree(column(pairs, name), expected[key], 1e-8, name)
    agree(column(pairs, "REVERSED"), np.less(expected["values"], 0), 0)
    agree(saved(session, "ALIGNED", "MATCH a b"), expected["aligned"], 1e-8)
    best = [[total, *partners] for total, partners in zip(expected["totals"], expected["partners"], strict=True)]
    agree(saved(session, "ASSIGNMENTS", "MATCH a b / TOP=2"), best[:2], 1e-8)


@every_shape
def test_tie_is_the_gap_within_which_a_pairing_is_ambiguous(shape):
    expected = MATCH[shape]
    session, gap = holding(expected["a"], expected["b"]), expected["behind"][1]
    totals = "its total is {:.3f} against {:.3f}".format(*expected["totals"])
    assert f"is clear: {totals}" in said(session.run(f"MATCH a b / TIE={gap - 0.001:.4f}"))
    assert f"is ambiguous: {totals}" in said(session.run(f"MATCH a b / TIE={gap + 0.001:.4f}"))


@pytest.mark.parametrize(("cosine", "name"), [(0.849, "low"), (0.851, "fair"), (0.949, "fair"), (0.951, "high")])
def test_the_bands_of_lorenzo_seva_and_ten_berge(cosine, name):
    session = holding([[1], [0], [0]], [[cosine], [np.sqrt(1 - cosine**2)], [0]])
    assert list(column(session.run("MATCH a b").table("Best one-to-one"), "Band")) == [name]


@pytest.mark.parametrize("cosine", [0.949, 0.951])
def test_near_duplicates_have_a_congruence_of_95(cosine):
    session = holding([[1, cosine], [0, np.sqrt(1 - cosine**2)], [0, 0]], [[1], [2], [3]])
    assert (f"({cosine}) are near-duplicates" in said(session.run("MATCH a b"))) == (cosine > 0.95)


@every_shape
def test_procrustes(shape):
    case = MATCH[shape]
    session = holding(case["a"], case["b"])
    for kind, expected in case["procrustes"].items():
        command = f"MATCH a b / PROCRUSTES={kind}"
        check_procrustes(*titled(session.run(command), "Procrustes"), expected)
        by_factor = [expected["table"][-1][first - 1] for first in case["first"]]
        agree(column(saved(session, "PAIRS", command), "PROCRUSTES"), by_factor, 1e-8)


@every_shape
def test_chance_against_all_720_shuffles(shape):
    expected = MATCH[shape]
    session = holding(expected["a"], expected["b"])
    table = session.run("WORK pairs\nMATCH a b / CHANCE=20000\nUSE pairs / MATRIX=pairs").table("Absolute congruence")
    check_chance(table, expected["chance"], 20000)
    for written, printed in (("CHANCE_MEAN", "Chance mean"), ("CHANCE", "Chance 95%"), ("P", "p")):
        agree(column(session["pairs"], written), column(table, printed)[:-1], 0)


@pytest.mark.parametrize("draws", [24, 99])
def test_the_least_p_counts_the_observed_order_among_the_shuffles(draws):
    a = np.random.default_rng(1).normal(size=(30, 2))
    table = holding(a, a).run(f"MATCH a b / CHANCE={draws}").table("Absolute congruence")
    agree(column(table, "p"), [1 / (draws + 1)] * 3, 1e-12)


def test_the_consensus_is_the_best_of_all_pairings():
    expected = MATCH["consensus"]
    results = holding(*expected["solutions"]).run("PRINT MEDIUM\nMATCH a b c / TOP=5")
    agree(results.table("Consensus loadings"), expected["loadings"], 1e-8)
    agree(results.table("Congruence with"), np.abs([each["values"] for each in expected["comparisons"]]), 1e-8)
    for place, comparison in enumerate(expected["comparisons"]):
        check_pairing(results, comparison, place)


@pytest.mark.parametrize("kind", ["ORTHOGONAL", "OBLIQUE"])
def test_generalised_procrustes(kind):
    case = MATCH["consensus"]
    results = holding(*case["solutions"]).run(f"MATCH a b c / PROCRUSTES={kind}")
    for table, expected in zip(titled(results, "Procrustes"), case["procrustes"][kind], strict=True):
        check_procrustes(table, expected)


def test_the_chance_of_a_consensus_against_all_14400_shuffles():
    case = MATCH["chance of a consensus"]
    results = holding(*case["solutions"]).run("MATCH a b c / CHANCE=10000")
    for table, expected in zip(titled(results, "against chance"), case["chance"], strict=True):
        check_chance(table.matrix, expected, 10000)


def in_groups_of_40(count, model):
    session = with_pupils()
    session.run(f"LET class=INT((CASE-1)/40)\nSELECT class<{count}\nBY class\nFACTOR\nMODEL {model}")
    return session


def check_stability(results, expected, place=0):
    table, best = (titled(results, words)[place].matrix for words in ("Bootstrap", "Best assignments"))
    agree(column(table, "Oriented"), expected["oriented"], 1e-5)
    check_between(column(table, "Lower"), *expected["lower"])
    check_between(column(table, "Upper"), *expected["upper"])
    agree(column(table, "Expected"), expected["expected"], 0.01)
    agree(column(table, "P same"), expected["p_same"], 0.03)
    agree(column(table, "Wins"), [*expected["wins"], expected["assignment_wins"][0]], 0.025)
    agree(column(best, "Wins"), expected["assignment_wins"][:3], 0.025)


def test_boot_of_two_groups():
    session = in_groups_of_40(2, "x1..x9")
    session.run("ESTIMATE / NUMBER=3 ROTATE=VARIMAX NAME=m")
    results = session.run("WORK pairs\nMATCH m / BOOT=4000\nUSE pairs / MATRIX=pairs")
    check_stability(results, BOOT["apart"])
    assert "from 4,000 of 4,000 resamples" in said(results)
    for name in ("Lower", "Upper", "Wins", "Expected", "P same"):
        printed = column(results.table("Bootstrap"), name)[:-1]
        agree(column(session["pairs"], name.upper().replace(" ", "_")), printed, 0)
    printed = session.run("WORK best / ASSIGNMENTS\nMATCH m / BOOT=50\nUSE best / MATRIX=best").table("Best assign")
    agree(column(session["best"], "WINS"), column(printed, "Wins"), 0)


def test_boot_of_two_solutions_of_the_same_cases():
    session = in_groups_of_40(1, "x1..x9")
    session.run("BY\nESTIMATE / NUMBER=3 ROTATE=VARIMAX NAME=a\nESTIMATE / NUMBER=3 NAME=b")
    check_stability(session.run("MATCH a b / BOOT=4000"), BOOT["shared"])


def test_boot_of_three_groups():
    session = in_groups_of_40(3, "x1..x6")
    results = session.run("ESTIMATE / NUMBER=2 ROTATE=VARIMAX NAME=m\nPRINT MEDIUM\nMATCH m / BOOT=4000")
    for place, expected in enumerate(BOOT["three"]):
        check_stability(results, expected, place)


def test_boot_counts_as_many_heywood_refits_as_factanal_meets():
    results = in_groups_of_40(2, "x3..x6").run("ESTIMATE / METHOD=MLA NUMBER=1 NAME=m\nMATCH m / BOOT=2000")
    counts = [int(count.replace(",", "")) for count in re.findall(r"([\d,]+) Heywood refits", said(results))]
    agree(np.array(counts) / 2000, BOOT["heywood"], 0.035)


def test_a_consensus_factor_is_as_long_as_the_mean_of_the_solutions_that_have_it():
    a, b = [[0.9, 0], [0.9, 0], [0, 0.3], [0, 0.4]], [[0, 0.6], [0, 0.6], [0.6, 0], [0.8, 0]]
    results = holding(a, b, [[-0.9], [-0.9], [0], [0]]).run("PRINT MEDIUM\nMATCH a b c")
    agree(results.table("Consensus loadings"), [[0.8, 0], [0.8, 0], [0, 0.45], [0, 0.6]], 1e-9)
    agree(results.table("Congruence with"), [[1, 1], [1, 1], [1, np.nan]], 1e-9)


def first_component(values, weights, matrix):
    covariances = np.cov(values.T, aweights=weights)
    scale = np.sqrt(np.diag(covariances)) if matrix == "CORR" else np.ones(len(covariances))
    return np.linalg.eigh(covariances / np.outer(scale, scale))[1][:, -1]


@pytest.mark.parametrize(("setting", "matrix"), [("FREQUENCY", "CORR"), ("FREQUENCY", "COV"), ("WEIGHT", "CORR")])
def test_boot_draws_as_many_cases_as_the_frequencies_count_and_keeps_their_weights(setting, matrix):
    random, session = np.random.default_rng(5), Session()
    values = (random.normal(size=(80, 1)) + random.normal(size=(80, 4))) * [1, 1.5, 2, 1]
    counts, groups = random.integers(1, 4, 80) ** 2, np.arange(80) // 40
    session.data = dict(zip("abcd", values.T, strict=True)) | {"n": counts, "g": groups}
    session.run(f"{setting} n\nBY g\nFACTOR\nESTIMATE / {matrix} NUMBER=1 NAME=m")
    table = session.run("MATCH m / BOOT=4000").table("Bootstrap")

    def errors(group):
        rows = np.flatnonzero(groups == group)
        rows = np.repeat(rows, counts[rows]) if setting == "FREQUENCY" else rows
        weights = counts if setting == "WEIGHT" else np.ones(80)
        own = first_component(values[rows], weights[rows], matrix)
        draws = random.choice(rows, (2000, len(rows)))
        refits = np.array([first_component(values[drawn], weights[drawn], matrix) for drawn in draws])
        return refits * np.sign(refits @ own)[:, None] * np.sign(own.sum()) - own * np.sign(own.sum())

    squared = ((errors(0) - errors(1)) ** 2).sum(axis=1)
    assert 1 - column(table, "Expected")[0] == pytest.approx(squared.mean() / 2, rel=0.12)


def errors_of_the_first_component(values, samples, matrix):
    own = first_component(values, None, matrix)
    refits = np.array([first_component(sample, None, matrix) for sample in samples])
    return (refits * np.sign(refits @ own)[:, None] - own) * np.sign(own.sum())


def test_the_n_of_a_table_counts_complete_cases_however_many_the_other_solution_dropped():
    random = np.random.default_rng(5)
    values = random.normal(size=(300, 1)) + random.normal(size=(300, 4))
    session = with_data(np.vstack([values, np.tile([1, 1, 1, np.nan], (300, 1))]))
    session.run("ESTIMATE / NUMBER=1 NAME=a")
    session["b"] = np.asarray(session["a"]).round(2)
    table = session.run("MATCH a b / BOOT=3000 N=100").table("Bootstrap")
    own, other = (errors_of_the_first_component(values, random.choice(values, (1500, n)), "CORR") for n in (300, 100))
    assert 1 - column(table, "Expected")[0] == pytest.approx(((own - other) ** 2).sum(axis=1).mean() / 2, rel=0.15)


def test_boot_of_a_covariance_matrix_draws_normal_samples_in_its_units():
    random = np.random.default_rng(5)
    values = (random.normal(size=(200, 1)) + random.normal(size=(200, 4))) * [1, 1.5, 2, 3]
    session = with_matrix(np.cov(values.T), "COVARIANCE")
    session.run("ESTIMATE / COV N=200 NUMBER=1 NAME=a")
    session["b"] = np.asarray(session["a"]).round(2)
    table = session.run("MATCH a b / BOOT=3000").table("Bootstrap")
    samples = random.multivariate_normal(np.zeros(4), np.cov(values.T), (1500, 200))
    squared = (errors_of_the_first_component(values, samples, "COV") ** 2).sum(axis=1)
    assert 1 - column(table, "Expected")[0] == pytest.approx(squared.mean() / 2, rel=0.12)


def test_boot_refits_a_rekeyed_solution_as_rekeyed():
    random = np.random.default_rng(5)
    first, second = random.normal(size=(2, 200, 1)) + random.normal(size=(2, 200, 6))
    session = with_data(np.vstack([first, second * [1, 1, 1, 1, 1, -1]]), g=np.repeat([1, 2], 200))
    results = session.run("BY g\nESTIMATE / NUMBER=1 NAME=m\nMATCH m / REKEY BOOT=3000")
    assert "REKEY reflected V6" in said(results)
    own, other = (
        errors_of_the_first_component(each, random.choice(each, (1500, 200)), "CORR") for each in (first, second)
    )
    shortfall = ((own - other) ** 2).sum(axis=1).mean() / 2
    assert 1 - column(results.table("Bootstrap"), "Expected")[0] == pytest.approx(shortfall, rel=0.12)


def test_the_least_p_of_a_variable_does_not_grow_with_the_number_of_solutions():
    random = np.random.default_rng(5)
    values = random.normal(size=(1500, 1)) + random.normal(size=(1500, 6))
    values[:500, 0] = random.normal(size=500)
    session = with_data(values, g=np.repeat([1, 2, 3], 500))
    items = saved(session, "ITEMS", "BY g\nESTIMATE / NUMBER=1 NAME=m\nMATCH m / BOOT=199")
    agree(column(items, "P")[0], 1 / (199 + 1), 1e-12)


def test_among_eight_like_groups_some_variable_stands_out_about_once_in_twenty():
    random, alarms = np.random.default_rng(6), 0
    for _ in range(50):
        values = random.normal(size=(2400, 1)) + random.normal(size=(2400, 5))
        session = with_data(values, g=np.repeat(np.arange(8), 300))
        items = saved(session, "ITEMS", "PRINT NONE\nBY g\nESTIMATE / NUMBER=1 NAME=m\nMATCH m / BOOT=99")
        alarms += (column(items, "P") < 0.05).any()
    assert alarms <= 6
