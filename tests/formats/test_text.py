"""Text files as people really save them."""

import csv

import numpy as np
import pytest

from interp import Matrix
from interp.formats import text as delimited
from interp.formats.text import large
from tests.support import close, opened, refusal, said, same_table

HEAD = ["NAME", "AGE", "SCORE"]
ROWS = [["Müller", "31", "1.5"], ["Ann Lee", "", "-0.25"], ["Bo", "7", "1200.125"]]


def lines(separator, head=HEAD, rows=ROWS, cell=str):
    return [separator.join(map(cell, row)) for row in (head, *rows)]


def text(separator=",", end="\n", **parts):
    return end.join(lines(separator, **parts)) + end


def forms(rows):
    plain = text(rows=rows)
    words = [[f'"{name}"', age or ".", score] for name, age, score in rows]
    return {
        "semicolons and decimal commas": text(";", rows=rows, cell=lambda cell: cell.replace(".", ",")),
        "thousands": text(";", rows=rows, cell=lambda cell: cell.replace(".", ",").replace("1200", "1.200")),
        "quoted thousands": plain.replace("1200.125", '"1,200.125"'),
        "tabs": text("\t", rows=rows),
        "tabs and blanks": text(" \t  ", rows=words),
        "bars": text("|", rows=rows),
        "byte order mark": plain.encode("utf-8-sig"),
        "utf-16": text("\t", "\r\n", rows=rows).encode("utf-16"),
        "windows-1252": plain.encode("cp1252"),
        "dos": text(end="\r\n", rows=rows) + "\x1a",
        "old mac": text(end="\r", rows=rows),
        "no last line end": plain.rstrip(),
        "title": "Survey; wave 1, 2019\n\n" + plain,
        "title as a sheet saves it": "Survey,,\n,,\n" + plain,
        "declared separator": "sep=;\n" + text(";", rows=rows),
        "empty rows": plain.replace("\nBo", "\n,,\n\nBo") + ",,\n\n",
        "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in plain.splitlines()),
        "blanks": text(" , ", rows=rows),
        "all quoted": text(rows=rows, cell='"{}"'.format),
        "missing words": plain.replace(",,", ",NA,"),
        "typeset minus": plain.replace("-", "\u2212"),
        "remark": plain + "\nSource: made up\n",
    }


@pytest.fixture(params=[1, 400], ids=["small", "in blocks"])
def copies(request, monkeypatch):
    """With many copies of the rows and small limits, a file takes the path of a large one."""
    if request.param > 1:
        for module, name, value in (
            (delimited, "LARGE", 1000),
            (delimited, "BLOCK", 3000),
            (large, "_FEW_CELLS", 0),
            (delimited, "_LEAST_TAIL", 300),
        ):
            monkeypatch.setattr(module, name, value)
    return request.param


def written(folder, content, name="data.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.mark.parametrize("form", forms(ROWS))
def test_a_file_as_people_save_it_reads_as_the_clean_one(form, copies, folder):
    columns = {"NAME$": ["Müller", "Ann Lee", "Bo"], "AGE": [31, np.nan, 7], "SCORE": [1.5, -0.25, 1200.125]}
    expected = Matrix.of_columns({name: values * copies for name, values in columns.items()})
    same_table(opened(written(folder, forms(ROWS * copies)[form])), expected)


@pytest.mark.parametrize(
    ("fault", "message"),
    [("1,2", "has 2 values, and the table has 3"), ("1,2,3,4", "has 4 values"), ('1,2,"3', "is never closed")],
)
def test_a_damaged_row_is_an_error_with_its_line(fault, message, copies, folder, session):
    error = refusal(
        session, "USE " + written(folder, "a,b,c\n" + "1,2,\n" * 3 * copies + f"{fault}\n" + "4,5,6\n" * 3 * copies)
    )
    assert f"line {3 * copies + 2} " in error
    assert message in error


def test_a_late_fraction_or_word_is_not_lost(copies, folder, session):
    session.run(
        "USE " + written(folder, "a,b,c\n" + "1,2,3\n2,1,5\n" * 2 * copies + "1.5,n/a,4\n" + "4,5,6\n" * copies)
    )
    assert session.data.to_dict()["a"][4 * copies] == 1.5
    for command in ("STATISTICS", "FACTOR\nESTIMATE", "LET d=b+1", "SELECT b>1"):
        assert f"b holds numbers, but case {4 * copies + 1} is 'n/a'" in refusal(session, command)
    session.run("LET b=VAL(b)")
    close(session.data.to_dict()["b"], [2, 1] * 2 * copies + [np.nan] + [5] * copies)


def test_quotes_line_breaks_and_codes(copies, folder):
    rows = '1,"two\nlines, ""quoted""",12345678901234567891\n2,5\'10" tall,2\nNA,NA,NA\n'
    table = opened(written(folder, "id,note,code\n" + rows * copies)).to_dict()
    assert table["note$"].tolist() == ['two\nlines, "quoted"', "5'10\" tall", ""] * copies
    assert table["code$"].tolist() == ["12345678901234567891", "2", ""] * copies


def test_headings_are_made_legal_with_a_note(folder, session):
    notes = said(session.run("USE " + written(folder, "Item 1,Größe (cm),x,X,2019,\n1,2,3,4,5,6\n")))
    assert session.data.column_names == ("Item_1", "Größe_cm", "x", "X_2", "V2019", "COL(6)")
    assert "'Item 1' is Item_1" in notes


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("1 2 3\n4 5 6\n", "", {"COL(1)": [1, 4], "COL(2)": [2, 5], "COL(3)": [3, 6]}),
        ("x\n1,5\n2,25\n", "", {"x": [1.5, 2.25]}),
        ("Total score\n1\n2\n", "", {"Total_score": [1, 2]}),
        ("name\nJo Smith\nAl Bo\n", "", {"name$": ["Jo Smith", "Al Bo"]}),
        ("id,2019,2020\n7,1,2\n", "", {"id": [7], "V2019": [1], "V2020": [2]}),
        ("id,likes\n1,a;b\n2,c;d\n", "", {"id": [1, 2], "likes$": ["a;b", "c;d"]}),
        ("a\tb\n1,234\t2\n", "DECIMAL=COMMA", {"a": [1.234], "b": [2]}),
        ("a\tb\n1,234\t2\n", "DECIMAL=POINT", {"a": [1234], "b": [2]}),
        ("x,y\na,b\n1,2\n", "HEADER=2", {"a": [1], "b": [2]}),
        ("n,v\na,1\nb,2\nc,3\nTotal,6\n", "FOOTER=1", {"n$": ["a", "b", "c"], "v": [1, 2, 3]}),
        ("name,1,2,3\nAnn,5,4,4\n", "HEADER=1", {"name$": ["Ann"], "V1": [5], "V2": [4], "V3": [4]}),
        ("1,2,3\n1.5,4,4\n", "", {"COL(1)": [1, 1.5], "COL(2)": [2, 4], "COL(3)": [3, 4]}),
        ("state,1990,2000\nOhio,5,4\n", "", {"state$": ["Ohio"], "V1990": [5], "V2000": [4]}),
        ("Ann,5,4\nBo,1,2\n", "", {"COL$(1)": ["Ann", "Bo"], "COL(2)": [5, 1], "COL(3)": [4, 2]}),
        ("A title\n\nscore\n1\n2\n", "", {"score": [1, 2]}),
        ("a;b\n", "", {"a": [], "b": []}),
    ],
)
def test_layouts(content, options, expected, folder):
    same_table(opened(written(folder, content), options), Matrix.of_columns(expected))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\n1,234\t2\n", "DECIMAL=COMMA"),
        ("a;b\n1.234;2\n950;3\n", "DECIMAL=COMMA"),
        ("n,v\na,1\nb,2\nc,3\nTotal,6\n", "FOOTER=1"),
        ("id,x\n1,5,7\n2,6,8\n", "line 2 has 3 values"),
        ("", "is empty"),
        (" \n\n", "holds no data"),
        (b"PK\3\4\0\0\x81\x9d", "not text"),
    ],
)
def test_an_ambiguous_or_foreign_file_says_why(content, message, folder, session):
    assert message in refusal(session, "USE " + written(folder, content))


@pytest.mark.parametrize(
    "content",
    [
        ",a,b,c\na,1,,\nb,.6,1,\nc,-.3,.4,1\n",
        '"a" "b" "c"\n"a" 1 .6 -.3\n"b" .6 1 .4\n"c" -.3 .4 1\n',
        "Variable,a,b,c\na,1,.6,-.3\nb,,1,.4\nc,,,1\n",
        "a,b,c\n1,.6,-.3\n.6,1,.4\n-.3,.4,1\n",
        "   a    b   c\na  1\nb  .6   1\nc  -.3  .4  1\n",
        "a b c\n1\n.6 1\n-.3 .4 1\n",
        "a 1.00\nb .60 1.00\nc -.30 .40 1.00\n",
        "Table 2\nVariable 1 2 3\n1. a \u2014\n2. b .60** \u2014\n3. c \u2212.30* .40** \u2014\n",
        "\t1\t2\n1. a\n2. b\t.60\n3. c\t-.30\t.40\n\nNote. N = 200.\n",
        ";a;b;c\na;1\nb;0,6;1\nc;-0,3;0,4;1\n",
    ],
)
def test_a_matrix_copied_from_a_paper(content, folder, session):
    table = session.run(f"USE {written(folder, content, 'r.txt')}\nFACTOR\nPRINT MEDIUM\nESTIMATE").table(
        "Matrix to be"
    )
    assert table.row_names == ("a", "b", "c")
    close(np.nan_to_num(table), [[1, 0, 0], [0.6, 1, 0], [-0.3, 0.4, 1]])


@pytest.mark.parametrize("code", [2**53 + 1, 10**17 + 1])
def test_a_code_just_too_long_for_a_number_keeps_its_digits(code, copies, folder):
    table = opened(written(folder, "id,x\n" + f"{code},1\n7,2\n" * 2 * copies)).to_dict()
    assert table["id$"].tolist() == [str(code), "7"] * 2 * copies


@pytest.mark.parametrize("separator", [" ", ",", "\t", ";"])
def test_a_doubled_quote_is_one_quote(separator, copies, folder):
    rows = [['"say ""hi"" now"', "1"], ['""', "2"], ["bare", "3"]] * copies
    table = opened(written(folder, text(separator, head=["note", "x"], rows=rows))).to_dict()
    assert table["note$"].tolist() == ['say "hi" now', "", "bare"] * copies


@pytest.mark.parametrize("footer", [3, 4, 5])
def test_a_footer_cannot_take_the_whole_file(footer, folder, session):
    name = written(folder, "x,y\n1,2\n3,4\n")
    assert f"FOOTER={footer} leaves nothing" in refusal(session, f"USE {name} / FOOTER={footer}")


@pytest.mark.parametrize(("footer", "kept"), [(0, [1, 2, 3, 6]), (2, [1, 2])])
def test_footer_counts_rows_from_the_end(footer, kept, folder):
    close(opened(written(folder, "n,v\na,1\nb,2\nc,3\nTotal,6\n"), f"FOOTER={footer}").to_dict()["v"], kept)


@pytest.mark.parametrize(("suffix", "separator"), [("csv", ","), ("tsv", "\t"), ("txt", "\t"), ("dat", "\t")])
def test_the_suffix_picks_the_separator_that_is_written(suffix, separator, folder, session):
    session.data = {"x": [1.5, 2.5], "name": ["a", "b"]}
    session.run(f"DSAVE f.{suffix}")
    rows = list(csv.reader((folder / f"f.{suffix}").read_text(encoding="utf-8-sig").splitlines(), delimiter=separator))
    assert rows == [["x", "name$"], ["1.5", "a"], ["2.5", "b"]]


@pytest.mark.parametrize(
    ("word", "separator"), [("COMMA", ","), ("SEMICOLON", ";"), ("TAB", "\t"), ("BLANK", " "), ("BAR", "|")]
)
def test_each_separator_can_be_named(word, separator, folder):
    table = opened(written(folder, "a,b\n1,2\n3,4\n".replace(",", separator)), f"SEPARATOR={word}")
    same_table(table, Matrix.of_columns({"a": [1, 3], "b": [2, 4]}))


def test_header_counts_blank_lines_too(copies, folder, session):
    name = written(folder, "Survey,2020\n\na,b\n" + "1,2\n3,4\n" * copies)
    same_table(opened(name, "HEADER=3"), Matrix.of_columns({"a": [1, 3] * copies, "b": [2, 4] * copies}))
    assert "line 2 has no headings" in refusal(session, f"USE {name} / HEADER=2")


def test_only_blank_rows_among_the_cases_are_counted(copies, folder, session):
    rows = "1,2\n3,4\n" * copies
    notes = said(session.run("USE " + written(folder, f"\na,b\n\n{rows}\n,\n{rows}\n\n\n")))
    assert "Passed over 2 blank rows among" in notes


def test_blanks_around_text_are_dropped(copies, folder):
    table = opened(written(folder, "name,x\n" + "Ann  ,1\n  Bo,2\n Cy Lee ,3\n" * copies)).to_dict()
    assert table["name$"].tolist() == ["Ann", "Bo", "Cy Lee"] * copies


def test_windows_1252_is_not_taken_for_another_code_page(copies, folder):
    words = ["Søren", "crème", "niño", "£5 or €6", "cœur"]
    content = "name,x\n" + "".join(f"{word},1\n" for word in words) * copies
    assert opened(written(folder, content.encode("cp1252"))).to_dict()["name$"].tolist() == words * copies
