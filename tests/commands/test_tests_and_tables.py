"""TTEST, TABULATE, TRANSPOSE, CORR's distances, and two spellings of old scripts."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

from interp.stats.contingency import fisher
from tests.expected import agree, from_r, with_pupils
from tests.support import close, make, opened, refusal, said, saved, with_data

R = from_r("models")


@pytest.mark.parametrize(
    ("commands", "name"),
    [
        ("TEST g6 * school$", "groups"),
        ("FREQUENCY count\nTEST g6*school$", "counted"),
        ("TEST g1 g2", "paired"),
        ("TEST g1 = 5 / CONFI=.99", "one"),
    ],
)
def test_t_tests_are_rs(commands, name):
    session = with_pupils()
    printed, rows = session.run(f"TESTING\n{commands}").table("t test"), saved(session, "", commands)
    assert rows.column_names[:3] == ("T", "DF", "P")
    agree(np.asarray(rows)[:, [0, 1, 2, 4, 5]], R["t"][name], 1e-8)
    agree(np.asarray(printed)[:, [3, 4, 5, 1, 2]], R["t"][name], 1e-8)
    if name == "groups":
        agree(rows.to_dict()["D"][1], R["t"]["d"], 1e-8)


def test_cohens_d_by_hand():
    """The groups differ by 10/3, with the variances 1 and 19/3. The differences -2, -3 and -7 have the variance 7."""
    session = with_data(np.c_[[1.0, 2, 3, 3, 5, 8]], "TTEST", g=[1, 1, 1, 2, 2, 2])
    close(saved(session, "", "TEST v1*g").to_dict()["D"], -(10 / 3) / np.sqrt((1 + 19 / 3) / 2))
    session = with_data(np.c_[[1.0, 2, 3], [3, 5, 10]], "TTEST")
    close([saved(session, "", each).to_dict()["D"][0] for each in ("TEST v1 v2", "TEST v1 = -1")], [-4 / 7**0.5, 3])


def test_welchs_test_keeps_its_size_where_the_pooled_one_does_not():
    random, samples = np.random.default_rng(1), 1500
    group = np.tile(np.repeat([1, 2], [6, 18]), samples)
    values = random.normal(size=len(group)) * np.where(group == 1, 3, 1)
    session = with_data(np.c_[values], "TTEST", a=group, g=np.repeat(np.arange(samples), 24))
    found = saved(session, "", "PRINT NONE\nBY g\nTEST v1*a").to_dict()
    close((found["P"][::2] < 0.05).mean(), 0.05, 0.015)
    assert (found["P"][1::2] < 0.05).mean() > 0.15
    assert ((found["P"] < 0.05) == (found["LOWER"] * found["UPPER"] > 0)).all()


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("TEST x1*c1", "C1 has 4: 1, 2, 3 and 4"),
        ("LET g=CASE=1\nTEST x1*g", "The group g = 1 has 1 case"),
        ("LET k=.1\nTEST k = 0", "k does not vary"),
        ("LET k=x1+.1\nTEST k x1", "does not vary"),
        ("TEST x1 = x2", "One number"),
        ("WEIGHT mass\nTEST x1 x2", "no meaning under WEIGHT"),
        ("TABULATE x1*c1", "looks continuous"),
        ("TABULATE c1*c2*c3", "name it in BY"),
        ("WEIGHT mass\nSAVE f\nTABULATE c1*c2", "do not hold under WEIGHT"),
        ("BY c1\nTRANSPOSE", "no meaning under BY"),
    ],
)
def test_refusals(commands, message):
    assert message in refusal(with_pupils(), f"TTEST\n{commands}")


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        *((f"TABULATE {name}", each) for name, each in R["tables"].items()),
        ("FREQUENCY count\nTABLES\nTAB b1*b4", R["counted_table"]),
    ],
)
def test_cross_tables_are_rs(commands, expected):
    session, counts = with_pupils(), np.array(expected["counts"])
    results, row = session.run(f"PRINT MEDIUM\n{commands}"), saved(session, "", commands).to_dict()
    assert list(row)[:3] == ["CHISQ", "DF", "P"]
    agree([row[name] for name in ("CHISQ", "DF", "P", "LR_CHISQ", "FISHER", "V")], expected["figures"], 1e-8)
    for title, cells in {
        "Counts": counts,
        "Row": 100 * counts / counts.sum(axis=1, keepdims=True),
        "Column": 100 * counts / counts.sum(axis=0),
        "Percentages of all": 100 * counts / counts.sum(),
        "Expected": expected["expected"],
    }.items():
        agree(np.asarray(results.table(title))[:-1, :-1], cells, 1e-8, title)
    assert saved(session, "COUNTS", commands).to_dict()["COUNT"].tolist() == counts.ravel().tolist()


@pytest.mark.parametrize(
    "counts", [[[3, 1], [1, 3]], [[0, 5], [7, 1]], [[1, 0], [0, 1]], [[90_000, 91_000], [50_300, 50_000]]]
)
def test_fishers_test(counts):
    close(fisher(np.array(counts, float)), fisher_exact(counts).pvalue)


def test_one_variable_is_counted_with_its_labels_in_any_module():
    session = with_data(np.c_[[2, 1, 2, np.nan, 2]], "CORR", w=[1, 2, 0.5, 1, 0.5])
    results = session.run("LABEL v1 / 1='No' 2='Yes'\nTABULATE v1")
    assert "4 used, 1 dropped" in said(results)
    assert "No 1 25.0 25.0 Yes 3 75.0 100.0 Total 4 100.0" in said(results)
    close(session.run("WEIGHT w\nTABULATE v1").table("Counts").column(1), [50, 50, 100])
    assert "expect fewer than 5" in said(session.run("WEIGHT\nTABULATE v1*w"))


def test_distances_and_gamma():
    session, below = with_pupils(), ([1, 2, 2], [0, 0, 1])
    for name, expected in R["distances"].items():
        found = saved(session, "", f"CORR\n{name} g1..g3 / PAIRWISE")
        agree(np.asarray(found)[below], expected, 1e-8)
        assert found.traits.kind == "DISSIMILARITY"
    commands = ("GAMMA c1 c2", "GAMMA g1 g2", "FREQUENCY count\nGAMMA g1 g2")
    agree([np.asarray(session.run(each).table("Goodman"))[1, 0] for each in commands], R["gamma"], 1e-8)


def test_transposing_twice_gives_the_numbers_back_and_spares_the_file(session):
    make("d.csv", "id,x,y\nann lee,1,2\nbo,3,\ncy,5,6\n")
    results = session.run("USE d\nSELECT x<5\nSAVE t\nTRANSPOSE")
    assert "Dropped, being text: id$" in said(results)
    assert opened("t").column_names == session.data.column_names == ("LABEL$", "COL(1)", "COL(2)")
    session.run("TRANSPOSE")
    close([session.data.to_dict()[name] for name in "xy"], [[1, 3], [2, np.nan]])
    assert "kept as" in said(session.run("DSAVE d.csv"))
    session.run("USE usdata\nIDVAR state$\nTRANSPOSE wine")
    assert "Rhode_Island" in session.data.column_names


def test_the_older_spelling_is_the_same_analysis(session):
    new = session.run("USE holzinger\nFACTOR\nMODEL visual..capitals\nESTIMATE / NUMBER=2 ROTATE=VARIMAX SORT")
    old = session.run("USE holzinger\nFACTOR\nNUMBER=2\nROTATE=VARIMAX\nSORT\nFACTOR visual..capitals")
    assert str(old) == str(new) == str(session.run("FACTOR")) == str(session.run("ESTIMATE"))
    assert "Kept 3" in said(session.run("ESTIMATE / NUMBER=3"))
    assert str(session.run("EXIT\nFACTOR visual..capitals / NUMBER=2 ROTATE=VARIMAX SORT")) == str(new)
    session.run("SORT visual / D")
    assert session.data.to_dict()["VISUAL"][0] == 8.5
    assert not session.run("FACTOR"), "with no such lines before it, it only enters the module"
    assert "which FACTOR at <string>:1:1 stands for" in refusal(session, "FACTOR visual nothing")


def test_a_module_that_is_lacking_costs_one_error_and_saves_nothing(sycrun, folder):
    script = "USE usdata\nCLUSTER\nSAVE c\nJOIN wine\nSAVE d / NUMBER=3\nMODEL a\nESTIMATE\nFACTOR\nESTIMATE\nJOIN"
    done = sycrun("--keep-going", "-c", script)
    assert [line.split(":")[1] for line in done.stderr.splitlines() if ": error:" in line] == ["2", "10"]
    assert ("Component loadings" in done.stdout, list(folder.iterdir())) == (True, [])
