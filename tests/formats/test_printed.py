"""Correlations, covariances and loadings as papers and programs print them."""

import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.support import FIXTURES, close, refusal, said, saved, with_data

EIGENVALUES = [2.45, 2.37, 0.36, 0.32, 0.27, 0.23]
NAMES = ["Self esteem", "Item 2", "N", "Mood", "Drive"]
R = np.array(
    [
        [1, 0.61, -0.3, 0.12, 0.05],
        [0.61, 1, -0.42, 0.08, 0.2],
        [-0.3, -0.42, 1, 0.33, -0.1],
        [0.12, 0.08, 0.33, 1, 0.27],
        [0.05, 0.2, -0.1, 0.27, 1],
    ]
)


@pytest.fixture
def cases(folder):
    shutil.copytree(FIXTURES / "cases", folder, dirs_exist_ok=True)


def write(content, name="t.txt"):
    Path(name).write_text(content, encoding="utf-8")


def eigenvalues(session, use):
    return np.asarray(saved(session, "EIGENVALUES", f"USE {use}\nFACTOR\nESTIMATE")).ravel()


@pytest.mark.parametrize(
    "name", ["rounded", "square-mean-sd", "triangle-mean-sd", "last-column-cut", "upper", "alphas"]
)
def test_correlations_need_no_option(name, cases, session):
    close(eigenvalues(session, f"corr-{name}.csv"), EIGENVALUES, 0.011)


def test_covariances_and_spss_matrix_files(cases, session):
    close(eigenvalues(session, "cov-no-row-names.csv"), [2.44, 2.34, 0.46, 0.35, 0.25, 0.16], 0.005)
    close(eigenvalues(session, "corr-rowtype.sav")[:2], [2.845, 1.369], 0.0005)
    assert "N = 301" in said(session.run("ESTIMATE"))


def test_a_bare_triangle_is_asked_about(cases, session):
    assert "TYPE=CORRELATION" in refusal(session, "USE corr-no-diagonal.txt")
    session.run("USE corr-no-diagonal.txt / TYPE=CORRELATION MATRIX=r\nUSE corr-no-diagonal.txt / TYPE=COV MATRIX=c")
    close(np.asarray(session["r"])[2], [0.68, 0.72, 1, 0.02, 0.05, 0])
    close(np.diag(session["c"]), [0.75, 0.72, 0.02, 0.68, 0.72])


def typeset(half, diagonal, statistics, numbered, separator):
    def cell(i, j):
        if i == j:
            return diagonal
        is_shown = {"lower": i > j, "upper": i < j, "both": True}[half]
        stars = "**" if abs(R[i, j]) > 0.3 else ""
        return f"{R[i, j]:.2f}{stars}".replace("0.", ".").replace("-", "\u2212") if is_shown else ""

    names = [f"{i}. {name}" if numbered else name.replace(" ", "_") for i, name in enumerate(NAMES, 1)]
    rows = [[name, *(cell(i, j) for j in range(5))] for i, name in enumerate(names)]
    head = ["Variable", *(map(str, range(1, 6)) if numbered else names)]
    if statistics in ("before", "after"):
        place = 1 if statistics == "before" else 6
        for row, more in zip([head, *rows], [["M", "SD"], *[["3.25", "0.80"]] * 5], strict=True):
            row[place:place] = more
    elif statistics == "below":
        rows += [["M", *["3.25"] * 5], ["SD", *["0.80"] * 5]]
    lines = [separator.join(row) for row in (head, *rows)]
    if separator == "|":
        lines = [f"|{line}|" for line in (lines[0], "|".join(["---"] * len(head)), *lines[1:])]
    return "\n".join(["Table 2", "", *lines, "", "Note. N = 1,204. ** p < .01", ""])


@pytest.mark.parametrize("separator", [",", "\t", " ", "|"])
@pytest.mark.parametrize("half", ["lower", "upper", "both"])
def test_every_way_to_typeset_one_matrix(half, separator, session):
    forms = itertools.product(["1", "1.00", "\u2014", "(.85)", ""], ["", "before", "after", "below"], [True, False])
    for diagonal, statistics, numbered in forms:
        write(content := typeset(half, diagonal, statistics, numbered, separator))
        notes = said(session.run("USE t.txt"))
        assert "a correlation matrix from 1,204 cases" in notes, content
        assert session.data.column_names == ("Self_esteem", "Item_2", "N", "Mood", "Drive"), content
        assert np.allclose(session.data, R), content
        assert ("Set aside" in notes) == bool(statistics or diagonal == "(.85)"), content


def test_reliabilities_without_brackets_are_asked_about(session):
    for half, asker in (("lower", "USE t.txt"), ("both", "USE t.txt\nFACTOR\nESTIMATE")):
        write(typeset(half, ".85", "", False, ",").replace("*", "").replace("\u2212", "-"))
        assert "TYPE=CORRELATION" in refusal(session, asker)
        session.run("USE t.txt / TYPE=CORRELATION")
        close(session.data, R)


def test_a_matrix_with_a_figure_left_out_is_not_read_in_part(session):
    write(typeset("upper", "1", "", True, ",").replace(".61**", ""))
    assert "do not form a correlation matrix" in refusal(session, "USE t.txt / TYPE=CORRELATION")
    assert "correlation matrix" not in said(session.run("USE t.txt"))


def test_factor_does_not_take_a_matrix_for_cases():
    session = with_data(np.column_stack([[3, 4, 2, 5, 3.5], R]))
    assert "TYPE=RECTANGULAR" in refusal(session, "ESTIMATE")
    session.run("DSAVE m.parquet\nUSE m.parquet / TYPE=RECTANGULAR")
    assert "5 used" in said(session.run("ESTIMATE / NUMBER=1"))


def test_type_rectangular_makes_cases_of_a_matrix(cases, session):
    assert "6 cases" in said(session.run("USE corr-rounded.csv / TYPE=RECTANGULAR"))


@pytest.mark.parametrize("name", ["items.csv", "table.md", "stars.csv", "h2.csv", "variance-a.csv"])
def test_loadings_need_no_option(name, cases, session):
    pairs = saved(session, "PAIRS", f"MATCH loadings-clean.csv loadings-{name}").to_dict()
    close(pairs["CONGRUENCE"], [0.999, 1], 0.001)


def test_what_is_set_aside_is_said(cases, session):
    assert "Set aside: the column h2." in said(session.run("MATCH loadings-clean.csv loadings-h2.csv"))
    text = said(session.run("MATCH loadings-variance-a.csv loadings-variance-b.csv"))
    assert "Set aside: 2 rows from line 8 on." in text
    assert "The pairing is clear" in text


def test_blanks_count_as_zero_only_when_asked(cases, session):
    assert "/ BLANK" in refusal(session, "MATCH loadings-clean.csv loadings-blanks.csv")
    pairs = saved(session, "PAIRS", "MATCH loadings-clean.csv loadings-blanks.csv / BLANK").to_dict()
    close(pairs["CONGRUENCE"], [0.988, 0.988], 0.01)
    session.run("USE loadings-printed.txt / TYPE=LOADINGS MATRIX=m")
    close(np.nan_to_num(session["m"]), [[0.78, 0], [0.71, 0], [-0.66, 0], [0, 0.74], [0, 0.69], [0, 0.58]])


LOADINGS = {
    "factanal": """Uniquenesses:
 calm  busy alert 
0.380 0.450 0.540 

Loadings:
      Factor1 Factor2
calm   0.780         
busy           0.740 
alert -0.350   0.580 

               Factor1 Factor2
SS loadings      0.731   0.884
Proportion Var   0.244   0.295
""",  # noqa: W291
    "psych": """Factor Analysis using method =  minres
Standardized loadings (pattern matrix) based upon correlation matrix
      item   MR1  MR2   h2   u2 com
calm     1  0.78 0.00 0.61 0.39 1.0
busy     3  0.00 0.74 0.55 0.45 1.0
alert    2 -0.35 0.58 0.46 0.54 1.6

                       MR1  MR2
SS loadings           0.73 0.88
""",
    "pasted": "Table 3.1\nItem Factor 1 Factor 2 h2\n"
    "1. calm .78 .00 .61\n2. busy .00 .74 .55\n3. alert \u2212.35 .58 .46\n",
    "numbered factors": "Item\t1\t2\nMood\ncalm\t**.78**\t\u2014\nDrive\nbusy\t\t.74\nalert\t-.35\t.58\n"
    "Note. Under .30 blank\n",
    "standard errors": "No.;Item;F1;F2\n1;calm;0,78 (0,03);0\n2;busy;0;0,74 (0,04)\n3;alert;-0,35 (0,05);0,58 (0,04)\n",
    "spss": "Rotated Component Matrix,,\n,Component,\n,1,2\ncalm,.78,\nbusy,,.74\nalert,-.35,.58\n"
    "Extraction Method: PCA.,,\n",
}


@pytest.mark.parametrize("form", LOADINGS)
def test_loadings_as_they_are_printed(form, session):
    write(LOADINGS[form])
    session.run("USE t.txt / TYPE=LOADINGS MATRIX=m")
    assert session["m"].row_names == ("calm", "busy", "alert")
    close(np.nan_to_num(session["m"]), [[0.78, 0], [0, 0.74], [-0.35, 0.58]])


def test_loadings_whose_columns_are_lost_are_refused(session):
    write("Item F1 F2\ncalm .78\nbusy .74\nalert -.35 .58\n")
    assert "do not line up" in refusal(session, "USE t.txt / TYPE=LOADINGS")


def test_a_percentage_is_not_taken_for_a_loading(session):
    session.run("MAT a=[.8 0; .7 .1; .1 .6; 0 .7; 28 23.1]")
    assert "has 28 in the row 5" in refusal(session, "MATCH a a")
    close(saved(session, "PAIRS", "MATCH a a / ASIS").to_dict()["CONGRUENCE"], [1, 1])


def test_a_survey_is_matched_with_a_paper_by_wording_or_by_position(cases, session):
    paper = "Item F1 F2\nAlert .05 .7\nCalm .8 .1\nRested .7 0\nContent .7 .1\nDriven 0 .8\nBusy .1 .7\n"
    write(paper)
    session.run("USE qualtrics.csv\nFACTOR\nESTIMATE / NUMBER=2 ROTATE=VARIMAX NAME=ours")
    assert "by their labels" in said(session.run("MATCH ours t.txt / NAME=theirs"))
    assert session["theirs"].row_names[0] == "Q1_1"
    close(np.sort(np.abs(session["theirs"])[0]), [0.1, 0.8])
    write(paper.replace("\n", "\nx").removesuffix("x"))
    assert "/ POSITION" in refusal(session, "MATCH ours t.txt")
    session.run("MATCH ours t.txt / POSITION NAME=theirs")
    close(np.sort(np.abs(session["theirs"])[0]), [0.05, 0.7])


@pytest.mark.parametrize("content", [",F1\na,.7\nb,(.3)\nc,.5\n", "a 1\nb (.3) 1\nc .2 .4 1\n"])
def test_brackets_that_may_stand_for_a_minus_are_asked_about(content, session):
    write(content)
    assert "(.3) could be negative" in refusal(session, "USE t.txt" + (" / TYPE=LOADINGS" if "F1" in content else ""))


def test_rules_totals_and_fences_are_no_loadings(session):
    write("```csv\n,F1,F2\n,-,-\na,.7,.1\ntotal,.6,.2\nb,.1,.9\nTotal,1.4,1.2\n```\n")
    session.run("USE t.txt / TYPE=LOADINGS")
    assert (session.data.row_names, session.data.column_names) == (("a", "total", "b"), ("F1", "F2"))


PRINTOUTS = {
    "wrapped": "      a     b\na  1.00  0.60\nb  0.60  1.00\nc -0.30  0.40\n      c\na -0.30\nb  0.40\nc  1.00\n",
    "wrapped triangle": "Correlations\n  a  b\n ______ ______\n a 1.000\n b 0.600 1.000\n c -0.300 0.400\n\n"
    "Correlations\n  c\n ______\n c 1.000\n",
    "stata": "  |  a  b  c\n------+------\n a | 1.00\n   |\n b | 0.60* 1.00\n   | 0.01\n"
    " c | -0.30 0.40 1.00\n   | 0.20 0.10\n",
    "spss": ",,a,b,c\na,Pearson Correlation,1,.600**,-.300\n,Sig. (2-tailed),,.000,.100\n,N,30,30,30\n"
    "b,Pearson Correlation,.600**,1,.400\n,Sig. (2-tailed),.000,,.020\n,N,30,30,30\n"
    "c,Pearson Correlation,-.300,.400,1\n,Sig. (2-tailed),.100,.020,\n,N,30,30,30\n",
    "tests after": ",,a,b,c\nCorrelation,a,1,.6,-.3\n,b,.6,1,.4\n,c,-.3,.4,1\n"
    "Sig. (1-tailed),a,,.001,.05\n,b,.001,,.01\n,c,.05,.01,\n",
    "no first column": "Variable,2,3,M\n1. a,.60,-.30,3.1\n2. b,--,.40,2.2\n3. c,,--,1.5\n",
    "escaped stars": "| | a | b | c |\n|---|---|---|---|\n| a | 1 | | |\n| b | .6\\*\\* | 1 | |\n"
    "| c | -.3 | .4\\* | 1 |\n",
}


@pytest.mark.parametrize("form", PRINTOUTS)
def test_what_programs_print(form, session):
    write(PRINTOUTS[form])
    assert "a correlation matrix" in said(session.run("USE t.txt"))
    assert session.data.column_names == ("a", "b", "c")
    close(session.data, [[1, 0.6, -0.3], [0.6, 1, 0.4], [-0.3, 0.4, 1]])


@pytest.mark.parametrize("names", ["MR1  MR2", "one  two"])
def test_rows_that_each_show_one_loading_keep_their_factors(names, session):
    write(f"       {names}   h2\ntalk  0.77      0.65\nparty 0.74      0.58\ncalm       0.75 0.63\nAVE   0.57 0.56\n")
    session.run("USE t.txt / TYPE=LOADINGS")
    close(session.data, [[0.77, np.nan], [0.74, np.nan], [np.nan, 0.75]])


def test_correlations_under_covariances_are_not_factored(session):
    write(",a,b,c\na,1.4,.69,.71\nb,.52,1.24,.55\nc,.56,.46,1.16\n")
    assert "empty one" in refusal(session, "USE t.txt\nFACTOR\nESTIMATE")
