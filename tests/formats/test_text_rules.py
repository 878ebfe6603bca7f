"""The rules for text files that docs/files.md gives, each with a case on either side of it."""

from pathlib import Path

import numpy as np
import pytest

from interp import Matrix
from tests.support import close, opened, refusal, said, same_table

NAN = np.nan


def use(content, options=""):
    Path("f.txt").write_bytes(content.encode())
    return f"USE f.txt / {options}"


def check(session, content, expected, options="", rows=None):
    notes = said(session.run(use(content, options)))
    same_table(session.data, Matrix.of_columns(expected, rows))
    return notes


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("1|NaN|nan|NAN|.|NA|", "", {"x": [1, *[NAN] * 6]}),
        ("1,5|NaN|.|NA|", "", {"x": [1.5, *[NAN] * 4]}),
        ("red|NaN|.|NA|", "", {"x$": ["red", "NaN", "", "", ""]}),
        ("1 234,5|1'234,5|1\u2019234,5|1\u00a0234,5|,5|+2,5E1", "", {"x": [*[1234.5] * 4, 0.5, 25]}),
        ("\u22121|\u20132|\uff13", "", {"x": [-1, -2, 3]}),
        ("1,234,567|1,234", "", {"x": [1234567, 1234]}),
        ("0,234|1,234", "", {"x": [0.234, 1.234]}),
        ("1234,567|1,234", "", {"x": [1234.567, 1.234]}),
        ("1.234|2.345", "", {"x": [1.234, 2.345]}),
        ("1.234|2.345", "DECIMAL=COMMA", {"x": [1234, 2345]}),
        ("1_000|2_000", "", {"x$": ["1_000", "2_000"]}),
        ("inf|-Inf|2", "", {"x": [NAN, NAN, 2]}),
        ("1|*|#N/A|#NULL!", "", {"x": [1, NAN, NAN, NAN]}),
        ("1|-9|no|9", "MISSING=-9 'no'", {"x": [1, NAN, NAN, 9]}),
        ("9007199254740992|100000000000000000000000|1e300", "", {"x": [2**53, 1e23, 1e300]}),
    ],
    ids=ascii,
)
def test_what_a_column_of_cells_becomes(cells, options, expected, session):
    rows = "".join(f"7\t{cell}\n" for cell in cells.split("|"))
    notes = check(session, "n\tx\n" + rows, {"n": [7] * len(cells.split("|")), **expected}, options)
    assert "Words stand" not in notes


def test_a_dollar_keeps_digits_as_text_and_says_nothing_of_the_decimal_mark(session):
    notes = check(session, "id$\tv$\tx\n007\t1,5\t1.234\n", {"id$": ["007"], "v$": ["1,5"], "x": [1.234]})
    assert "made legal" not in notes


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        ("5% 6% 7%", "x"),
        ("$5 $6 $7", "x"),
        ("€5 €6 €7", "x"),
        ("£5 £6 £7", "x"),
        ("<5 <6 <7", "x"),
        ("(5) (6) (7)", "x"),
        ("5* 6* 7*", "x"),
        ("none 1", "x"),
        ("none none none 1 2", "x"),
        ("none none lost lost 1 2 3", "x"),
        ("red green blue 1 2", "x$"),
        ("red red 1", "x$"),
        ("a a b b c c 1 2 3 4", "x$"),
    ],
    ids=ascii,
)
def test_numbers_with_stray_words_are_told_from_words_with_stray_numbers(cells, name, session):
    notes = said(session.run(use("n,x\n" + "".join(f"7,{cell}\n" for cell in cells.split()))))
    assert ("Words stand among the numbers of x." in notes) == (name == "x")
    session.run(f"LET copy=VAL({name})")
    close(session.data.to_dict()["copy"], [float(cell) if cell.isdigit() else NAN for cell in cells.split()])
    assert session.data.column(1).tolist() == cells.split()


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("1,234\t2,5", [1.234, 2.5]),
        ("1,234\t2.5", [1234, 2.5]),
        ("1.234\t2,5", [1234, 2.5]),
        ("1.234;2.5", [1.234, 2.5]),
        ("1.5;2,5", [1.5, 2.5]),
    ],
)
def test_another_column_shows_the_decimal_mark(row, expected, session):
    session.run(use(("a;b" if ";" in row else "a\tb") + f"\n{row}\n"))
    close(session.data, [expected])


def test_between_semicolons_a_comma_is_decimal_and_a_point_is_in_doubt(session):
    check(session, "a;b\n1,234;1\n2,500;2\n", {"a": [1.234, 2.5], "b": [1, 2]})
    assert "DECIMAL=POINT" in refusal(session, use("a;b\n1.234;1\n2.500;2\n"))


def test_a_file_with_both_marks_cannot_settle_a_third_column(session):
    assert "1,234 in the column c could have" in refusal(session, use("a;b;c\n1.5;2,5;1,234\n"))


XY = {"x": [1, 3], "y": [2, 5]}
NUMBERED = {"COL(1)": [1, 3], "COL(2)": [2, 5]}


@pytest.mark.parametrize(
    ("content", "options", "expected", "note"),
    [
        ("x,y\n1,2\n3,5\n", "", XY, ""),
        ("x,y,,\n1,2\n3,5,,,\n", "", XY, ""),
        ("x,y\n1,2,\n3,5,\n", "", XY, ""),
        ('"SEP=:" \nx:y\n1:2\n3:5\n', "", XY, ""),
        ("sep=;\nx,y\n1,2\n3,5\n", "SEPARATOR=COMMA", XY, ""),
        ("x,y\n1,2\n3,5\n", "HEADER=1", XY, ""),
        ("1,2\n3,5\n", "HEADER=0", NUMBERED, ""),
        ("1,2\n3,5\n", "HEADER=1", {"V1": [3], "V2": [5]}, "'1' is V1 and '2' is V2"),
        ("x,y\na,b\n", "HEADER=0", {"COL$(1)": ["x", "a"], "COL$(2)": ["y", "b"]}, ""),
        ("x,y\n1\n.5,1\n", "HEADER=3", {"V5": [], "V1": []}, "made legal"),
        ("3\t2\n1\t5\n", "", {"COL(1)": [3, 1], "COL(2)": [2, 5]}, "There are no headings"),
        ("Survey\n\nx,y\n1,2\n3,5\n", "", XY, "headings were taken from line 3."),
        (",Survey\n,x\n,1\n,3\n", "HEADER=2", {"x": [1, 3]}, ""),
        ("x,y\n1,2\n\n3,5\n", "", XY, "Passed over 1 blank row among"),
        ("x,y\n1,2\n3,5\n\nTyped by hand\nin May\n", "", XY, "remarks from line 5 on"),
        ("x,y\n1,2\n3,5\nNotes: none\n", "", XY, "remarks from line 4 on"),
        ("x,y\n1,2\n3,5\n* p<.05\n", "", XY, "remarks from line 4 on"),
        ("x,y\n1,2\n3,5\n\nSOURCE: us,2020\n", "", XY, "remarks from line 5 on"),
        ("x,y\n1,2\n\nTyped by hand\n", "", {"x": [1], "y": [2]}, "remarks from line 4 on"),
        ('"a  \n b",y\n1,2\n3,5\n', "", {"a_b": [1, 3], "y": [2, 5]}, "'a b' is a_b"),
    ],
)
def test_what_is_passed_over_gets_a_note_and_nothing_else_does(content, options, expected, note, session):
    notes = check(session, content, expected, options)
    assert note in notes
    assert note or not any(words in notes.lower() for words in ("headings", "passed over"))


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ("Ann,1\nBo,2\nCy Lee,\n", "Cy Lee"),
        ("Ann,1\nBo,2\n\nCy,\n", "Cy"),
        ("Ann,1\nBo,2\n\nCy Lee,3\n", "Cy Lee"),
        ("Ann,1\n\nBo Lee,\nCy,3\n", "Cy"),
        ("Ann,1\nBo,2\nNote: C,3\n", "Note: C"),
        ("Ann,1\nBo,2\nTotally,3\n", "Totally"),
        ("Ann,1\nTotal,1\nBo,2\nTotal,2\n", "Total"),
        ("Ann,1\nTotal,1\n", "Total"),
    ],
)
def test_a_last_case_is_not_taken_for_a_remark_or_a_total(rows, last, session):
    session.run(use("name,x\n" + rows))
    assert session.data.column(0)[-1] == last


@pytest.mark.parametrize("label", ["Total", "TOTALS", "Grand total", "sum", "Mean:", "Average"])
def test_a_last_row_of_totals_is_refused(label, session):
    assert f"line 4, is headed '{label}'" in refusal(session, use(f"name,x\na,1\nb,2\n{label},3\n"))


@pytest.mark.parametrize(("figures", "is_sum"), [("3,4", True), ("3,5", False), ("2,4", False), ("3,", False)])
def test_a_string_variables_total_is_a_case_unless_its_figures_are_sums(figures, is_sum, session):
    command = use(f"name$,x,y\na,1,\nb,2,4\nTotal,{figures}\n")
    assert "FOOTER=1" in refusal(session, command) if is_sum else "3 cases" in said(session.run(command))


@pytest.mark.parametrize(
    ("content", "expected", "rows"),
    [
        (",x,y\na,1,2\nb,3,5\n", XY, ["a", "b"]),
        (",x\na,1\nb,3\n", {"x": [1, 3]}, ["a", "b"]),
        ("x y\na 1 2\nb 3 5\n", XY, ["a", "b"]),
        ('"x" "y"\n"1" 1 2\n"2" 3 5\n', XY, ["1", "2"]),
        ('"x","y"\n"1",1,2\n"2",3,5\n', XY, ["1", "2"]),
        (",0,1\n0,1,2\n1,3,5\n2,0,0\n", {"V0": [1, 3, 0], "V1": [2, 5, 0]}, ["0", "1", "2"]),
        (",20,10\na,1,2\nb,3,5\n", {"V20": [1, 3], "V10": [2, 5]}, ["a", "b"]),
        (",x\na,1\nb,2\nTotal,3\n", {"x": [1, 2, 3]}, ["a", "b", "Total"]),
    ],
)
def test_a_first_column_with_no_heading_is_row_names(content, expected, rows, session):
    check(session, content, expected, rows=rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\na,1,2\na,3,5\n", "line 2 has 3 values, and the table has 2 columns"),
        ("x,y\n1,2\n3,5,,7\n4,4\n", "line 3 has 4 values"),
        ('x,y\n"a\nb",2\n3\n4,4\n', "line 4 has 1 value,"),
        ("x y\n1 2\n3\n4 4\n", "line 3 has 1 value,"),
    ],
)
def test_a_row_of_the_wrong_length(content, message, session):
    assert message in refusal(session, use(content))


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (",a,b\na,4,1\nb,1,9\n", "covariance"),
        (",a,b\na,1,.5\nb,.5,1.001\n", "covariance"),
        (",a,b\na,1,.5\nb,.5,.9\n", ""),
        (",0,1\n0,1,2\n1,3,5\n", ""),
        (",a,b\nA,1,0\nB,0,1\n", "correlation"),
        ("name,A,B\na,4,1\nb,1,9\n", "covariance"),
        (",a 1,b 2\na 1,4,1\nb 2,1,9\n", "covariance"),
        ("a,b\n1,-.5\n-.5,1\n", "correlation"),
        ("a,b\n1,0\n0,1\n", ""),
        ("a,b\n1,.5\n.501,1\n", "correlation"),
        ("a,b\n1,.502\n.5,1\n", ""),
        ("a,b\n1,-1.5\n-1.5,1\n", ""),
        ("a,b\n1,.5\n.5,.9\n", ""),
        (",a,b\na,4,1\nc,1,9\n", ""),
        (",a\na,1\n", ""),
        ("a b c\n4\n1 9\n2 3 16\n", "covariance"),
        ("a 4\nb 1 9\nc 2 3 16\n", "covariance"),
        ("a 1\nb .5 1\nc .2 .3 .4\n", "covariance"),
        ("a 1\nb -2 1\nc .2 .3 1\n", "covariance"),
        ("a b\na 4\nb 1 9\n", "covariance"),
        ("a 1\nb .5 1\n", "correlation"),
    ],
)
def test_a_matrix_is_told_from_cases(content, kind, session):
    notes = said(session.run(use(content)))
    assert [each for each in ("correlation", "covariance") if f"a {each} matrix" in notes] == [kind] * bool(kind)


@pytest.mark.parametrize(
    "content",
    [
        *(f"a\t{dash}\nb\t.6†\t{dash}\nc\t-.3\t.4\t{dash}\n" for dash in ("-", "--", "---", "\u2013")),
        "(1) a\t1\n(2) b\t.6\t1\n(3) c\t-.3\t.4\t1\n",
        "1\ta\t1\n2\tb\t.6\t1\n3\tc\t-.3\t.4\t1\n",
        "a\t1\t.\tNA\nb\t.6*\t1\t.\nc\t-.3\t.4\t1\n",
    ],
    ids=ascii,
)
def test_a_triangle_with_numbering_stars_or_dashes(content, session):
    session.run(use(content, "MATRIX=r"))
    assert session["r"].row_names == session["r"].column_names == ("a", "b", "c")
    close(np.tril(session["r"]), [[1, 0, 0], [0.6, 1, 0], [-0.3, 0.4, 1]])


def test_row_names_change_with_the_headings_only_where_they_repeat_them(session):
    for rows, expected in ((("a 1", "b 2"), ("a_1", "b_2")), (("a 1", "c 3"), ("a 1", "c 3"))):
        session.run(use(",a 1,b 2\n{},4,1\n{},1,9\n".format(*rows)))
        assert session.data.row_names == expected


LATE_CELLS = {
    "a word": ("1,none", ",", "y", "none"),
    "a long code": ("1,9007199254740993", ",", "y$", "9007199254740993"),
    "thousands": ("1,5;1.234", ";", "y", 1234),
    "a missing word": ("1,NA", ",", "y", NAN),
    "blanks": ("1   7", " ", "y", 7),
}


@pytest.mark.parametrize("late", LATE_CELLS)
def test_one_odd_cell_in_the_middle_of_a_large_file(late):
    row, separator, name, value = LATE_CELLS[late]
    usual = f"1000000000000{separator}{'2,5' if separator == ';' else 2}\n" * 20_000
    use(f"x{separator}y\n{usual}{row}\n{usual}")
    column = opened("f.txt").to_dict()[name]
    np.testing.assert_equal((len(column), column[20_000]), (40_001, value))
    assert column[0] == column[-1] in (2, "2", 2.5)


def test_a_large_file_whose_rows_get_shorter_and_end_in_totals(session):
    command = use("name,x\n" + f"{'a' * 500},1\n" * 300 + "b,2\n" * 100_000 + "Total,200300\n")
    assert "line 100302, is headed 'Total'" in refusal(session, command)
    for footer in (1, 101):
        close(opened("f.txt", f"FOOTER={footer}").column(1), [1] * 300 + [2] * (100_001 - footer))
