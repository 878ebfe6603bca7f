"""The rules of docs/matching.md, with a case on either side, and MATCH's options where they meet."""

import re

import numpy as np
import pytest

from tests.commands.test_match import cosines, holding, pairs
from tests.commands.test_match_conclusions import THREE_FACTORS, in_groups
from tests.support import close, refusal, said, saved, with_data, with_matrix

TWO_FACTORS = np.kron(np.eye(2), [[0.8], [0.7], [0.6], [0.7]])


def one_factor(size, seed=1):
    random = np.random.default_rng(seed)
    return random.normal(size=(size, 1)) + random.normal(size=(size, 5))


def shortfalls(session, command):
    return 1 - pairs(session, command)["EXPECTED"]


@pytest.mark.parametrize(("ratio", "counted"), [(0.79, 1), (0.81, 0.81), (1.24, 1.24), (1.26, 1)])
def test_loadings_over_a_quarter_larger_are_brought_to_the_firsts_size(ratio, counted):
    items = saved(holding(a=TWO_FACTORS, b=ratio * TWO_FACTORS), "ITEMS", "MATCH a b").to_dict()
    close(np.column_stack([items["DIFF(1)"], items["DIFF(2)"]]), (1 - counted) * TWO_FACTORS)


def test_differences_are_numbered_by_the_first_solutions_factors():
    b = -THREE_FACTORS[:, [2, 1]]
    b[0] = [0.1, 0.2]
    items = saved(holding(a=THREE_FACTORS, b=b), "ITEMS", "MATCH a b").to_dict()
    close([items[f"DIFF({j})"][0] for j in (1, 2, 3)], [np.nan, 0.2, 0.1])


@pytest.mark.parametrize("cosine", [-0.69, -0.71])
def test_a_row_looks_keyed_the_other_way_below_minus_7(cosine):
    a = np.kron(np.eye(2), np.full((6, 1), 0.7))
    b = a.copy()
    b[0] = 0.4 * np.array([cosine, np.sqrt(1 - cosine**2)])
    # Both of b's columns keep the length of a's, so that scaling them does not turn the row.
    b[1, 0], b[7, 1] = np.sqrt([0.98 - b[0, 0] ** 2, 0.49 - b[0, 1] ** 2])
    assert ("variable 1 looks keyed the other way" in said(holding(a=a, b=b).run("MATCH a b"))) == (cosine < -0.7)


def test_rekey_reflects_each_solution_in_its_own_variables():
    b, c = TWO_FACTORS.copy(), -TWO_FACTORS[:, ::-1]
    b[1] *= -1
    c[6] *= -1
    session = holding(a=TWO_FACTORS, b=b, c=c)
    text = said(session.run("MATCH a b c / REKEY NAME=m"))
    assert re.findall(r"In (\w), REKEY reflected variable (\d),", text) == [("b", "2"), ("c", "7")]
    close([session["m(2)"], session["m(3)"]], [session["m(1)"]] * 2)


def test_rekey_reflects_the_refits_of_a_solution_whose_variables_are_in_another_order():
    session = with_data(one_factor(150))
    session.run("MODEL v1..v5\nESTIMATE / NUMBER=1 NAME=a\nLET v2=-v2\nMODEL v2..v5 v1\nESTIMATE / NUMBER=1 NAME=b")
    found = pairs(session, "MATCH a b / REKEY BOOT=30")
    close([found["EXPECTED"], found["LOWER"]], [[1], [1]], 1e-6)
    close(found["N"], [150])


@pytest.mark.parametrize(("together", "alone", "splits"), [(0.92, 0.7, 0), (0.94, 0.7, 1), (1, 0.93, 0), (1, 0.91, 1)])
def test_a_split_reaches_93_and_gains_08(together, alone, splits):
    whole = np.sqrt([[alone**2], [together**2 - alone**2], [1 - together**2], [0]])
    assert said(holding(a=whole, b=np.eye(4, 2)).run("MATCH a b")).count("splits into") == splits


@pytest.mark.parametrize(("noise", "is_named"), [(0.13, True), (0.16, False)])
def test_two_tables_differ_only_in_rotation_if_that_removes_95_percent(noise, is_named):
    a = np.eye(6, 2)
    b = a @ [[0.8, -0.6], [0.6, 0.8]] + noise * np.eye(6, 2, -2)
    fitted = b @ np.linalg.lstsq(b, a)[0]
    share = 1 - (1 - np.diag(cosines(a, fitted))).sum() / (1 - np.diag(cosines(a, b))).sum()
    assert (share >= 0.95) == is_named
    text = said(holding(a=a, b=b).run("MATCH a b"))
    assert re.findall(r"removes (\d+%)", text) == [f"{share:.0%}"] * is_named


@pytest.mark.parametrize(("figure", "options", "is_refused"), [(3, "", False), (-3.1, "", True), (3.1, "ASIS", False)])
def test_a_figure_over_3_is_no_loading(figure, options, is_refused):
    b = TWO_FACTORS.copy()
    b[4, 0] = figure
    session, command = holding(a=TWO_FACTORS, b=b), f"MATCH a b / {options}"
    if is_refused:
        assert "b has -3.1 in the row 5" in refusal(session, command)
    else:
        close(saved(session, "CONGRUENCE", command), cosines(TWO_FACTORS, b))


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [("VARIMAX", "QUARTIMAX", "orthogonal"), ("OBLIMIN", "VARIMAX", "oblique"), ("VARIMAX", "OBLIMIN", "oblique")],
)
def test_procrustes_is_oblique_if_either_solution_is(first, second, kind, session):
    session.run("USE holzinger\nFACTOR\nMODEL visual..capitals")
    session.run(f"ESTIMATE / NUMBER=3 ROTATE={first} NAME=a\nESTIMATE / NUMBER=3 ROTATE={second} NAME=b")
    assert f"b after {kind} Procrustes" in said(session.run("MATCH a b / PROCRUSTES BOOT=2"))


def test_structures_are_refitted_as_structures():
    random = np.random.default_rng(4)
    factors = random.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 400)
    values = factors @ TWO_FACTORS.T + 0.5 * random.normal(size=(400, 8))
    estimate = "ESTIMATE / NUMBER=2 ROTATE=OBLIMIN"
    session = with_data(values)
    own = np.asarray(saved(session, "STRUCTURE", f"{estimate} NAME=a")).T
    session.run(f"SAVE b / STRUCTURE\n{estimate}\nUSE b / MATRIX=b")
    drawn = with_data(random.choice(values, 400 * 60), g=np.repeat(np.arange(60), 400))
    refits = np.asarray(saved(drawn, "STRUCTURE", f"PRINT NONE\nBY g\n{estimate}").values[:, 1:], float)
    expected = (1 - np.abs(cosines(own, refits.T)).reshape(2, 60, 2).max(axis=2)).mean()
    assert shortfalls(session, "MATCH a b / STRUCTURE BOOT=200").mean() == pytest.approx(expected, rel=0.3)


def test_a_table_borrows_error_factor_by_factor_whatever_its_order_and_signs():
    session = in_groups(THREE_FACTORS * [1.1, 0.9, 0.7])
    session["same"] = np.asarray(session["s(1)"])
    session["moved"] = np.asarray(session["s(1)"])[:, [1, 2, 0]] * [-1, 1, -1]
    same, moved = (shortfalls(session, f"RSEED 1\nMATCH s(1) {name} / N=200 BOOT=40") for name in ("same", "moved"))
    close(moved, same)


def test_two_tables_with_n_are_two_samples():
    session = holding(a=TWO_FACTORS, b=TWO_FACTORS)
    small, large = (pairs(session, f"MATCH a b / N={size} BOOT=200") for size in (500, 2000))
    close(small["N"], [1000, 1000])
    assert (1 - small["EXPECTED"]).mean() / (1 - large["EXPECTED"]).mean() == pytest.approx(4, rel=0.2)
    assert "N=8 is too few cases for 8 variables" in refusal(session, "MATCH a b / N=8")


def test_n_is_for_the_matrix_that_does_not_tell_its_own():
    session = with_matrix(np.corrcoef(one_factor(100).T))
    session.run("ESTIMATE / NUMBER=1 NAME=untold\nESTIMATE / NUMBER=1 N=100 NAME=told")
    session["paper"] = np.asarray(session["told"]).round(2)
    session.data = dict(zip("ABCDE", one_factor(70, 2).T, strict=True))
    session.run("FACTOR\nESTIMATE / NUMBER=1 NAME=cases")
    told, untold = (pairs(session, f"MATCH cases {rest}") for rest in ("told", "untold / N=100"))
    close([untold["EXPECTED"], untold["N"]], [told["EXPECTED"], [170]])
    close(pairs(session, "MATCH cases told paper / N=55")["N"], [70, 100, 55])


def test_refits_that_were_not_asked_for_leave_the_random_numbers_alone():
    session = with_data(one_factor(100), g=np.repeat([1, 2], 50))
    session.run("BY g\nESTIMATE / NUMBER=1 NAME=m")

    def drawn_after(command):
        session.run(f"RSEED 1\n{command}\nLET u=URN")
        return session.data.to_dict()["u"].tolist()

    assert drawn_after("MATCH m") == drawn_after("") != drawn_after("MATCH m / BOOT=5")
    assert "from 200 refits" in said(session.run("MATCH m"))
    assert "from 40 refits" in said(session.run("MATCH m / INVARIANCE"))
    first, second = (shortfalls(session, "MATCH m / BOOT=20") for _ in range(2))
    assert first != second


@pytest.mark.parametrize(
    ("size", "options", "method"),
    [(20_000, "", "resampling its cases"), (20_001, "", "normal theory"), (20_001, "BOOT=2", "resampling its cases")],
)
def test_over_20000_cases_are_resampled_only_under_boot(size, options, method):
    session = with_data(one_factor(size)[:, :3])
    session.run("ESTIMATE / NUMBER=1 NAME=a\nMAT b=[.7; .6; .8]")
    assert f"sampling error by {method}" in said(session.run(f"MATCH a b / {options}"))


def test_solutions_of_the_same_cases_share_resamples_though_each_drops_its_own():
    values = one_factor(200)
    values[0, 0] = values[1, 4] = np.nan
    session = with_data(values)
    session.run("MODEL v1..v4\nESTIMATE / NUMBER=1 NAME=a\nMODEL v2..v5\nESTIMATE / NUMBER=1 NAME=b")
    assert "shared by solutions of the same cases" in said(session.run("MATCH a b / COMMON BOOT=10"))
    close(pairs(session, "MATCH a b / COMMON BOOT=10")["N"], [199])


def test_tables_of_the_same_patterns_with_other_frequencies_are_other_samples():
    values, counts = one_factor(60), np.tile([1, 3], 30)
    session = with_data(np.vstack([values, values]), n=np.r_[counts, counts[::-1]], g=np.repeat([1, 2], 60))
    session.run("FREQUENCY n\nBY g\nESTIMATE / NUMBER=1 NAME=m")
    assert "drawn apart for each" in said(session.run("MATCH m / BOOT=10"))
    close(pairs(session, "MATCH m / BOOT=10")["N"], [240])


def test_the_overview_of_three_groups_counts_the_verdicts_that_are_saved():
    moved = THREE_FACTORS.copy()
    moved[[2, 3]] = [0, 0.7, 0]
    session, command = in_groups(THREE_FACTORS, THREE_FACTORS, moved), "RSEED 1\nMATCH s / BOOT=100 MARGIN=.98"
    found, text = pairs(session, command), said(session.run(command))
    alike, different, unclear = map(list(found["VERDICT$"]).count, ("alike", "different", "unclear"))
    assert len({alike, different, unclear}) == 3
    assert f"{alike} of the 9 comparisons of a factor came out alike, {different} different and {unclear} un" in text
    limits = zip(found["LOWER"], found["UPPER"], strict=True)
    shown = [f"{lower:.3f}-{upper:.3f}".replace("0.", ".") for lower, upper in limits]
    assert re.findall(r"1?\.\d{3}-1?\.\d{3}", text) == shown


def test_the_variable_that_stands_out_is_shown_on_the_factor_where_it_does():
    moved = THREE_FACTORS.copy()
    moved[0, 1] = 0.4
    session = in_groups(THREE_FACTORS, moved, size=1500)
    table = session.run("MATCH s / BOOT=100 NAME=b").table("Variables that stand out").to_dict()
    gaps = (np.asarray(session["s(1)"]) - np.asarray(session["b"]))[0]
    factor = np.abs(gaps).argmax()
    assert table["Factor"][0] == f"FACTOR({factor + 1})"
    close([table["Difference"][0], (table["Lower"][0] + table["Upper"][0]) / 2], [gaps[factor]] * 2)


def test_a_factor_that_no_other_solution_has_is_left_over():
    two = THREE_FACTORS[:, :2]
    text = said(holding(a=two, b=THREE_FACTORS[:, [2, 0, 1]], c=two).run("MATCH a b c"))
    assert "Left over, with no partner among the others: FACTOR(1) of b." in text
    assert "congruences down to 1.000" in text
