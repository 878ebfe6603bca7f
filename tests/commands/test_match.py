import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interp import Session
from tests.benchmarks.data import in_categories, simulated, with_gaps
from tests.support import FIXTURES, close, refusal, said, saved, with_data

SCHOOLS = "USE holzinger\nBY school$\nFACTOR\nMODEL visual..capitals\n"
SCHOOLS += "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=OBLIMIN NAME=school"
NAMES = [f"item {letter}" for letter in "abcdefghijkl"]


def holding(**matrices):
    session = Session()
    for name, value in matrices.items():
        session[name] = value
    return session


def pairs(session, command):
    return saved(session, "PAIRS", command).to_dict()


def cosines(a, b):
    return a.T @ b / np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0))


def test_the_two_schools_agree_with_r(session):
    (expected,) = json.loads((FIXTURES / "match.json").read_text())
    session.run(SCHOOLS)
    close(saved(session, "CONGRUENCE", "MATCH school"), expected["congruence"], 1e-5)
    found = pairs(session, "MATCH school / PROCRUSTES=ORTHOGONAL BOOT=300 NAME=b")
    close(found["SECOND"], expected["partner"])
    close(found["PROCRUSTES"], expected["procrustes_congruence"], 1e-5)
    close(session["b"], np.array(expected["b"])[:, [0, 2, 1]], 1e-5)
    assert (found["WINS"] > 0.97).all()


@given(st.integers(0, 9999), st.integers(1, 5), st.integers(1, 5), st.booleans())
def test_the_best_assignments_equal_brute_force(seed, left, right, tied):
    random = np.random.default_rng(seed)
    a, b = (
        random.choice([-1.0, 1.0], (7, count)) if tied else random.normal(size=(7, count)) for count in (left, right)
    )
    sizes, count = np.abs(cosines(a, b)), min(left, right)
    every = {
        frozenset(zip(rows, columns, strict=True)): sizes[rows, columns].sum()
        for rows in itertools.combinations(range(left), count)
        for columns in itertools.permutations(range(right), count)
    }
    session = holding(a=a, b=b)
    table = np.asarray(saved(session, "ASSIGNMENTS", "MATCH a b / TOP=25"))
    close(table[:, 0], sorted(every.values(), reverse=True)[:25])
    listed = [frozenset((i, int(j) - 1) for i, j in enumerate(row[1:]) if j == j) for row in table]
    assert len(set(listed)) == len(listed)
    close([every[each] for each in listed], table[:, 0])
    without = [
        max((total for each, total in every.items() if pair not in each), default=np.nan) for pair in sorted(listed[0])
    ]
    close(pairs(session, "MATCH a b")["LOSS"], table[0, 0] - np.array(without))


@given(st.integers(0, 9999))
def test_order_sign_and_scale_change_only_what_they_should(seed):
    random = np.random.default_rng(seed)
    a = random.normal(size=(12, 4))
    b, rows, columns = a + random.normal(size=(12, 4)), random.permutation(12), random.permutation(4)
    scale = random.choice([-1, 1], 4) * random.uniform(0.1, 10, 4)
    frames = {
        name: pd.DataFrame(values, index=NAMES)
        for name, values in {"a": a, "b": b, "c": (b * scale)[:, columns]}.items()
    }
    session = holding(a=frames["a"], b=frames["b"], c=frames["c"].iloc[rows], d=frames["a"].iloc[rows])
    plain, moved, back = (pairs(session, f"RSEED 1\nMATCH {names} / CHANCE=50") for names in ("a b", "d c", "b a"))
    partners = plain["SECOND"].astype(int) - 1
    close(columns[moved["SECOND"].astype(int) - 1], partners)
    close(moved["CONGRUENCE"], plain["CONGRUENCE"] * np.sign(scale)[partners])
    close([moved["LOSS"], moved["P"]], [plain["LOSS"], plain["P"]])
    close([back["SECOND"][partners], back["CONGRUENCE"][partners]], [plain["FIRST"], plain["CONGRUENCE"]])


@given(st.integers(0, 9999), st.sampled_from(["", "PROCRUSTES", "CHANCE=20"]))
def test_a_consensus_does_not_depend_on_the_order(seed, option):
    random = np.random.default_rng(seed)
    truth = random.normal(size=(10, 3))
    session = holding(
        **{
            name: (truth + random.normal(size=(10, 3)))[:, random.permutation(3)[:count]]
            for name, count in zip("abcd", (3, 3, 2, 3), strict=True)
        }
    )
    first, second = (
        pd.DataFrame(pairs(session, f"RSEED 1\nMATCH {order} / {option}")) for order in ("a b c d", "c d b a")
    )
    pd.testing.assert_frame_equal(first, second.sort_values(["SOLUTION$", "FIRST"], ignore_index=True), atol=1e-6)


def test_a_consensus_of_copies_is_the_original():
    a = np.array([[0.9, 0.1], [0.8, 0], [0.7, 0.2], [0, 0.6], [0.1, 0.5]])
    session = holding(a=a, b=-a[:, ::-1], c=a * [1, -1])
    close(session.run("PRINT MEDIUM\nMATCH b c a / NAME=m").table("Consensus"), a)
    close([session["m(1)"], session["m(2)"]], [a, a])


def test_procrustes_undoes_a_rotation():
    a = np.random.default_rng(1).normal(size=(8, 2))
    session = holding(a=a, turned=a @ [[0.6, -0.8], [0.8, 0.6]], sheared=a @ [[1, 0.5], [0.2, 1]], one=a[:, :1])
    close(pairs(session, "MATCH a turned / PROCRUSTES")["PROCRUSTES"], [1, 1])
    close(pairs(session, "MATCH one turned / PROCRUSTES=OBLIQUE")["PROCRUSTES"], [1])
    close(pairs(session, "MATCH a sheared / PROCRUSTES=OBLIQUE")["PROCRUSTES"], [1, 1])
    assert "differ most are 3 " in said(session.run("MAT turned(3;)=-turned(3;)\nMATCH a turned / PROCRUSTES"))
    assert "fewer factors first" in refusal(session, "MATCH a one / PROCRUSTES=OBLIQUE")


def test_left_over_and_zero_columns():
    session = holding(a=[[1, 0], [0, 1], [0, 0], [0, 0]], b=[[0, 0, 0, -1], [0, 1, 0, 0], [0, 0.1, 1, 0], [0, 0, 0, 0]])
    text = said(session.run("MATCH a b / NAME=m ROWS=VARIABLES CHANCE=20 PROCRUSTES"))
    assert "Left over in b, with no partner: FACTOR(3)." in text
    assert "undefined: FACTOR(1)." in text
    assert session["m"].column_names == ("FACTOR(1)", "FACTOR(2)", "EXTRA(1)", "EXTRA(3)")
    close(np.asarray(session["m"])[:2, :2], np.eye(2))


@pytest.mark.parametrize("suffix", ["syd", "csv", "xlsx", "sav", "parquet"])
def test_what_factor_made_knows_which_way_it_lies(session, suffix):
    session.run(
        f"USE usdata\nFACTOR\nSAVE f.{suffix} / LOADINGS\nESTIMATE / NUMBER=3 NAME=m\nUSE f.{suffix} / MATRIX=u"
    )
    session.run("MAT t=TRP(u)")
    for name in (f"f.{suffix}", "u", "t"):
        close(pairs(session, f"MATCH m {name}")["CONGRUENCE"], [1, 1, 1])


@pytest.mark.parametrize("columns", [None, ["ML2", "ML1"], ["Factor1", "Factor2"], ["verbal", "speed"]])
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("index", [None, NAMES[:5]])
def test_loadings_that_pandas_wrote(columns, turned, index):
    a = pd.DataFrame(np.random.default_rng(1).normal(size=(5, 2)), index=index, columns=columns)
    b = a.iloc[::-1] if index else a
    (b.T if turned else b).to_csv("b.csv")
    close(pairs(holding(a=a), "MATCH a b.csv")["CONGRUENCE"], [1, 1])


def test_bad_input_says_what_to_do(session):
    session.run(f"{SCHOOLS}\nBY\nMAT a=school(1)\nMAT fewer=a(1..7;)\nMAT gap=a\nMAT gap(2;1)=.\nMAT twice=a//a")
    session.run("SAVE s / STRUCTURE\nESTIMATE / NUMBER=3 ROTATE=OBLIMIN\nUSE youth\nESTIMATE / NAME=y")
    for command, mend in {
        "a": "at least two",
        "a nothing": "no matrix or file named nothing",
        "a fewer": "Not in all: COUNTING and CAPITALS (in a)",
        "a gap": "no loading for CUBES on FACTOR(1)",
        "a twice": "more than one variable named VISUAL",
        "a usdata": "The solutions have different variables",
        "a s": "a has pattern and s has structure",
        "fewer fewer / BOOT": "N=n says how many there were",
        "school / N=100": "a solution whose number of cases is not known",
        "school / FREE=visual": "INVARIANCE",
        "a fewer / COMMON STRUCTURE": "factor correlations of fewer",
    }.items():
        assert mend in refusal(session, f"MATCH {command}")
    close(pairs(session, "MATCH a fewer / COMMON")["CONGRUENCE"], [1, 1, 1])
    assert "would replace s.syd" in refusal(session, "SAVE s\nMATCH a s / STRUCTURE")


def test_structure_compares_pattern_times_phi(session):
    structure = saved(session, "STRUCTURE", SCHOOLS).to_dict()
    both = np.array([values for name, values in structure.items() if name != "SCHOOL$"])
    close(saved(session, "CONGRUENCE", "MATCH school / STRUCTURE BOOT=5"), cosines(both[:, :3], both[:, 3:]))


@pytest.mark.parametrize(("names", "trials"), [("a b", 300), ("a b c", 80)])
def test_chance_rejects_about_one_in_twenty_unrelated_solutions(session, names, trials):
    random, p = np.random.default_rng(5), []
    for _ in range(trials):
        for name in names.split():
            session[name] = random.uniform(0.1, 0.9, (12, 3))
        p += [
            np.asarray(table.matrix)[:3, 3]
            for table in session.run(f"MATCH {names} / CHANCE=59").tables
            if "chance" in table.title
        ]
    assert 0.03 < np.mean(np.array(p) <= 0.05) < 0.07


def test_boot_finds_a_clean_structure_stable_and_near_duplicates_unstable():
    def least_wins(correlation, seed):
        random = np.random.default_rng(seed)
        factors = random.multivariate_normal(np.zeros(3), [[1, 0, 0], [0, 1, correlation], [0, correlation, 1]], 400)
        session = with_data(
            0.75 * factors.repeat(4, axis=1) + 0.66 * random.normal(size=(400, 12)), g=np.repeat([1, 2], 200)
        )
        return pairs(session, "BY g\nESTIMATE / METHOD=ML NUMBER=3 ROTATE=OBLIMIN NAME=m\nMATCH m / BOOT=100")[
            "WINS"
        ].min()

    assert min(least_wins(0.3, seed) for seed in range(5)) > 0.98
    assert np.median([least_wins(0.98, seed) for seed in range(5)]) < 0.9


@pytest.mark.parametrize(
    "options", ["METHOD=ULS ROTATE=PROMAX PAIRWISE", "COV ROTATE=GEOMIN", "POLYCHORIC ROTATE=VARIMAX"]
)
def test_solutions_of_the_same_cases_share_their_resamples(options):
    values = with_gaps(in_categories(simulated(300, 6, 2)), 0.02)
    session = with_data(values, n=np.tile([1, 2, 3], 100))
    session.run(f"FREQ n\nESTIMATE / NUMBER=2 {options} NAME=a\nMODEL v6 v1..v5\nESTIMATE / NUMBER=2 {options} NAME=b")
    close(pairs(session, "MATCH a b / BOOT=30")["LOWER"], [1, 1], 1e-6)
    close(pairs(session, "MATCH a b a / BOOT=10")["LOWER"], [1] * 6, 1e-6)


def test_failed_and_heywood_refits_are_counted():
    rare = np.tile(np.r_[1, np.zeros(39)], 2)
    session = with_data(simulated(80, 4, 1), rare=rare, g=np.repeat([1, 2], 40))
    text = said(session.run("BY g\nESTIMATE / METHOD=ML NUMBER=1 NAME=m\nMATCH m / BOOT=400"))
    # A resample misses the one case that varies with probability (39/40)^40.
    failed = int(text.partition("m(1): ")[2].split()[0])
    assert failed == pytest.approx(400 * (39 / 40) ** 40, abs=30)
    assert "Heywood refits, kept" in text
