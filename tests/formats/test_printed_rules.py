"""The rules for printed tables and for USE's options that docs/files.md gives, with a case on either side."""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.formats.test_text_rules import use
from tests.support import close, refusal, said

TRIANGLE = ",a,b,c\na,1\nb,.6,1\nc,-.3,.4,1\n"
R = [[1, 0.6, -0.3], [0.6, 1, 0.4], [-0.3, 0.4, 1]]
LOADINGS = ",F1,F2\na,.7,.1\nb,.6,-.2\nc,.1,.8\n"
L = [[0.7, 0.1], [0.6, -0.2], [0.1, 0.8]]
ROWTYPE = "ROWTYPE_,VARNAME_,a,b\nMEAN,,3,4\nN,,50,40\nCORR,a,1,.5\nCORR,b,.5,1\n"


@pytest.mark.parametrize(
    ("title", "note", "size"),
    [
        ("Table 1 (n=200)", "", "200"),
        ("Table 1 (N = 200)", "Note. N = 200.", "200"),
        ("Table 1 (N = 200)", "Note. N = 150 for c.", None),
        ("", "Note. N = 180-200.", None),
        ("", "Note. N = 180 to 200.", None),
        ("", "Note. Mean = 200.", None),
    ],
)
def test_only_one_plain_n_is_the_matrixs(title, note, size, session):
    found = re.search(r"a correlation matrix(?: from (\d+))?", said(session.run(use(f"{title}\n{TRIANGLE}{note}\n"))))
    assert found[1] == size
    close(session.data, R)


@pytest.mark.parametrize("cell", [".4a", ".4 b", ".4ns", ".4 n.s.", ".4+", ".4\u1d43", "**.4**", "_.4_", ".4 [.2 .6]"])
def test_marks_on_a_figure_are_passed_over(cell, session):
    session.run(use(TRIANGLE.replace(".4", cell)))
    close(session.data, R)


def test_a_covariance_is_no_correlation(session):
    content = ",a,b\na,4\nb,1.5,9\n"
    assert "9 cannot be a correlation" in refusal(session, use(content, "TYPE=CORRELATION"))
    assert "a covariance matrix" in said(session.run(use(content, "TYPE=COVARIANCE")))
    close(session.data, [[4, 1.5], [1.5, 9]])


def test_type_covariance_keeps_a_diagonal_that_could_be_reliabilities(session):
    session.run(use(",a,b,c\na,.81\nb,.3,.72\nc,.2,.1,.9\n", "TYPE=COVARIANCE"))
    close(np.diag(session.data), [0.81, 0.72, 0.9])


def test_zeros_in_one_half_are_blanks(session):
    session.run(use(",a,b,c\na,1,0,0\nb,.6*,1,0\nc,-.3,.4,1\n"))
    close(session.data, R)


@pytest.mark.parametrize(("kind", "rows", "expected"), [("CORRELATION", TRIANGLE, R), ("LOADINGS", LOADINGS, L)])
def test_header_and_footer_pass_over_other_rows(kind, rows, expected, session):
    session.run(use(f"z,.5,.5\n{rows}y,.5,.5\n", f"TYPE={kind} HEADER=2 FOOTER=1"))
    assert session.data.row_names == ("a", "b", "c")
    close(session.data, expected)


def test_spss_matrix_files_give_their_least_n_and_set_other_rows_aside(session):
    notes = said(session.run(use(ROWTYPE)))
    assert "a correlation matrix from 40 cases" in notes
    assert "Set aside: the rows of MEAN." in notes
    close(session.data, [[1, 0.5], [0.5, 1]])


@pytest.mark.parametrize(("kind", "first_row"), [("CORRELATION", [1, 0.5]), ("COVARIANCE", [4, 3])])
def test_type_picks_among_the_matrices_of_an_spss_file(kind, first_row, session):
    session.run(use(ROWTYPE + "COV,a,4,3\nCOV,b,3,9\n", f"TYPE={kind}"))
    close(np.asarray(session.data)[0], first_row)


def test_an_spss_matrix_file_with_several_groups_is_refused(session):
    assert "several groups" in refusal(session, use(ROWTYPE + "CORR,a,1,.2\nCORR,b,.2,1\n"))


@pytest.mark.parametrize("heading", ["M", "SD", "u2", "h\u00b2", "Communality", "Uniqueness", "MSA", "Item-total r"])
def test_columns_that_are_no_factors_are_set_aside(heading, session):
    content = f",F1,F2,{heading}\na,.7,.1,1.5\nb,.6,-.2,.4\nc,.1,.8,.6\n"
    assert f"Set aside: the column {heading}." in said(session.run(use(content, "TYPE=LOADINGS")))
    close(session.data, L)


@pytest.mark.parametrize(("second", "names"), [("E", ("O", "M", "E")), ("SD", ("O",))])
def test_a_factor_may_be_called_m(second, names, session):
    session.run(use(f",O,M,{second}\na,.7,.1,.2\nb,.6,.2,.3\n", "TYPE=LOADINGS"))
    assert session.data.column_names == names


@pytest.mark.parametrize(
    "name", ["Eigenvalue", "% of variance", "Cumulative", "Variance", "Cronbach's alpha", "Factor correlations"]
)
def test_all_from_a_row_of_eigenvalues_or_variances_on_is_set_aside(name, session):
    content = f",F1,F2\na,.7,.1\nb,.6,-.2\nc,.1,.8\n{name},.9,.7\nF1,1,.3\n"
    assert "Set aside: 2 rows from line 5 on." in said(session.run(use(content, "TYPE=LOADINGS")))
    close(session.data, L)


def test_a_word_among_loadings_is_refused(session):
    content = ",F1,F2\na,.7,.1\nb,.6,low\nc,.1,.8\n"
    assert "line 3 has 'low'" in refusal(session, use(content, "TYPE=LOADINGS"))


def test_a_bracketed_loading_is_only_set_off_where_others_have_a_minus(session):
    session.run(use(",F1,F2\na,(.7),.1\nb,.6,-.2\nc,.1,.8\n", "TYPE=LOADINGS"))
    close(session.data, L)


@pytest.mark.parametrize("form", ["syd", "sav", "dta", "parquet", "xlsx"])
def test_type_and_missing_serve_any_format(form, session):
    session.data = {"item$": ["a", "b", "c"], "F1": [0.7, 0.6, 0.1], "F2": [0.1, -0.2, 0.8], "h2": [0.5, 0.4, 9]}
    session.run(f"DSAVE f.{form}\nUSE f.{form} / TYPE=LOADINGS")
    assert session.data.row_names == ("a", "b", "c")
    close(session.data, L)
    session.run(f"USE f.{form} / MISSING=9 'b'")
    assert session.data.column(0).tolist() == ["a", "", "c"]
    close(session.data.column(3), [0.5, 0.4, np.nan])


def test_missing_finds_padded_numbers_and_counts_what_it_found(session):
    assert "made 3 values missing" in said(session.run(use("id,x\n007,9\n009,9\n010,1\n", "MISSING=9")))
    assert session.data.column(0).tolist() == ["007", "", "010"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("HEADER=1 2", "HEADER takes one line"),
        ("HEADER=2..1", "The last line of HEADER must be"),
        ("HEADER=0..1", "HEADER must be"),
        ("HEADER=1.5", "HEADER must be"),
        ("WIDTHS=0 3", "WIDTHS must be"),
        ("MISSING=97..99", "RECODE takes ranges"),
    ],
)
def test_an_option_that_makes_no_sense(options, message, session):
    assert message in refusal(session, use("x,y\n1,2\n", options))


@pytest.mark.parametrize(("last", "name"), [("efg", "efg"), ("efgh", "")])
def test_only_a_heading_of_over_32_characters_is_cut(last, name, session):
    start = "a" * 14 + " " + "b" * 13
    session.run(use(f"{start} {last},y\n1,2\n"))
    assert session.data.column_names[0] == f"{start} {name}".strip().replace(" ", "_")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "Příliš žluťoučký kůň úpěl ďábelské ódy"),
        ("gb18030", "我觉得今天的天气很好我们一起去学校"),
        ("cp932", "わたしは毎日学校へ行きます"),
    ],
    ids=["cp1250", "gb18030", "cp932"],
)
def test_each_older_encoding_is_found_and_named(encoding, words, session):
    Path("f.csv").write_bytes(f"text,x\n{words},1\n{words},2\n".encode(encoding))
    assert encoding in said(session.run("USE f.csv")).lower()
    assert session.data.column(0).tolist() == [words] * 2
