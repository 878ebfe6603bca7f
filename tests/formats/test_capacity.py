"""What each format holds, and what it refuses or changes with a note."""

import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import psutil
import pyreadstat
import pytest
import xlsxwriter

from interp import Matrix, limits
from tests.support import close, make, names_in, opened, refusal, said, same_table


@pytest.mark.parametrize(
    ("target", "name", "start"),
    [
        ("f / TYPE=CSV", "f.csv", b"x,y"),
        ("f.txt / TYPE=CSV", "f.txt", b"x,y"),
        ("f.bin / TYPE=TEXT", "f.bin", b"x\ty"),
        ("f.bin / TYPE=SPSS", "f.bin", b"$FL"),
        ("F.XLSX", "F.XLSX", b"PK"),
        ("f.sys", "f.sys", b"K\6"),
        ("f.2020", "f.2020.syd", b"K\6"),
    ],
)
def test_the_suffix_or_type_picks_the_format(target, name, start, session):
    session.data = {"x": [1], "y": [2]}
    assert "comment" not in said(session.run(f"DSAVE {target}"))
    assert Path(name).read_bytes().startswith(start)
    close(opened(name, target.partition("/")[2]), [[1, 2]])


def test_type_outranks_the_suffix_in_reading_and_may_not_belie_it_in_writing(session):
    make("f.sav")
    assert opened("f.sav", "TYPE=CSV").shape == (3, 2)
    assert "TYPE=CSV contradicts the suffix of g.SAV" in refusal(session, "USE usdata\nDSAVE g.SAV / TYPE=CSV")
    assert "It writes .syd, .sys, .csv, .txt, .tsv, .dat, .xlsx, .sav, .dta and .parquet" in refusal(
        session, "DSAVE g.bin"
    )


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("text", [".", "NA", " a", "a ", "a\0b", "a\x1ab"], ids=ascii)
def test_text_that_would_not_read_back_is_refused(text, suffix, session, folder):
    session.data = {"s": ["fine", text]}
    assert f"{text!r} in s$ would not read back" in refusal(session, f"DSAVE f.{suffix}")
    assert names_in(folder) == []


def test_a_row_may_be_named_na_but_not_with_outer_blanks(session):
    session.data = Matrix.of_columns({"x": [1, 2]}, ["NA", "."])
    session.run("DSAVE f.csv")
    assert opened("f.csv").row_names == ("NA", ".")
    session.data = Matrix.of_columns({"x": [1]}, [" a"])
    assert "in the row names" in refusal(session, "DSAVE g.csv")


@pytest.mark.parametrize(("y", "lines"), [([2, 3], ["1,2", ",3"]), ([2, np.nan], ["1,2", "NA,NA"])])
def test_missing_is_na_only_if_some_case_has_no_value(y, lines, session):
    session.data = {"x": [1, np.nan], "y": y}
    session.run("DSAVE f.csv")
    assert Path("f.csv").read_text(encoding="utf-8").split() == ["x,y", *lines]


def test_a_matrixs_columns_get_legal_distinct_names_with_a_note(session):
    session["m"] = Matrix.of([[1, 2, 3, 4]], None, ["a b", "x", "x", ""])
    assert "Columns are saved as a_b and x_2." in said(session.run("SAVE f / MATRIX=m"))
    assert opened("f").column_names == ("a_b", "x", "x_2", "COL(4)")
    assert "saved as" not in said(session.run("USE f / MATRIX=n\nSAVE g / MATRIX=n"))


@pytest.mark.parametrize("suffix", ["sav", "parquet"])
def test_a_numeric_variable_named_like_the_row_names_stays_a_variable(suffix, session):
    session.data = table = Matrix.of_columns({"ROWNAME_": [1], "x": [2]})
    session.run(f"DSAVE f.{suffix}")
    same_table(opened(f"f.{suffix}"), table)


def test_row_names_are_a_column_for_other_programs(session):
    session.data = Matrix.of_columns({"x": [1, 2]}, ["a", "b"])
    session.run("DSAVE f.parquet\nDSAVE f.sav")
    expected = {"ROWNAME_": ["a", "b"], "x": [1, 2]}
    assert pl.read_parquet("f.parquet").to_dict(as_series=False) == expected
    frame, meta = pyreadstat.read_sav("f.sav")
    assert (frame.to_dict("list"), meta.file_label) == (expected, None)


def test_a_cell_of_a_sheet_holds_32767_characters(session):
    texts = ["a" * 32_767, "<r>x</r>", "<r>", ""]
    session.data = {"s": texts}
    session.run("DSAVE f.xlsx")
    assert opened("f.xlsx").column(0).tolist() == texts
    session.data = {"s": ["a" * 32_768]}
    assert "at most 32,767 characters" in refusal(session, "DSAVE g.xlsx")


@pytest.mark.parametrize(
    ("shape", "suffix", "message"),
    [
        ("1048576,1", "xlsx", "1,048,575 cases"),
        ("1,16385", "xlsx", "16,384 columns"),
        ("1,32768", "syd", "32,767 variables"),
    ],
)
def test_a_table_just_too_large_for_its_format(shape, suffix, message, session):
    assert message in refusal(session, f"MAT m=M({shape},1)\nSAVE f.{suffix} / MATRIX=m")


def test_a_sheets_headings_stay_in_view(session):
    session.run("USE youth\nDSAVE f.xlsx")
    with zipfile.ZipFile("f.xlsx") as book:
        assert b'<pane ySplit="1" topLeftCell="A2"' in book.read("xl/worksheets/sheet1.xml")


def workbook(**sheets):
    with xlsxwriter.Workbook("f.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return "USE f.xlsx"


def test_a_sheets_lines_are_counted_from_its_top_and_its_text_is_trimmed(session):
    command = workbook(Data=[[], [], ["s$", "x"], [" a ", 1], [0.1 + 0.7, 2], [12, 3]], Empty=[])
    assert "no other holds" not in said(session.run(f"{command} / HEADER=3"))
    same_table(session.data, Matrix.of_columns({"s$": ["a", "0.7999999999999999", "12"], "x": [1, 2, 3]}))


def test_which_sheet_is_read(session):
    command = workbook(About=[["Wave", 2020], ["By us"]], Scores=[["x"], [1]])
    assert "The sheet Scores was read" in said(session.run(command))
    close(opened("f.xlsx", "SHEET=SCORES"), [[1]])
    assert "Did you mean Scores?" in refusal(session, f"{command} / SHEET=Scors")
    assert "It has About and Scores." in refusal(session, f"{command} / SHEET=3")
    assert "1 case" in said(session.run(workbook(Empty=[], Words=[["name"], ["Ann"]])))
    assert "SHEET='One'" in refusal(session, workbook(One=[["a"]], Two=[["b"]]))
    assert "holds no data" in refusal(session, workbook(Empty=[]))


def test_an_error_value_is_missing_and_a_formula_is_its_stored_result():
    with xlsxwriter.Workbook("f.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["n", 1, 2])
        sheet.write("B1", "x")
        sheet.write_formula("B2", "=1/0", value="#DIV/0!")
        sheet.write_formula("B3", "=A3*4", value=8)
    close(opened("f.xlsx"), [[1, np.nan], [2, 8]])


def test_a_range_of_missing_codes_takes_in_both_its_ends():
    frame = pd.DataFrame({"q": [6.0, 7, 8, 9, 10]})
    pyreadstat.write_sav(frame, "f.sav", missing_ranges={"q": [{"lo": 7, "hi": 9}]})
    close(opened("f.sav").column(0), [6, np.nan, np.nan, np.nan, 10])


@pytest.mark.parametrize(("suffix", "days"), [("sav", 137_775 * 86_400), ("dta", 0)])
def test_dates_stay_numbers(suffix, days):
    """SPSS counts seconds from 14 October 1582, and Stata days from 1960."""
    getattr(pyreadstat, f"write_{suffix}")(pd.DataFrame({"d": [pd.Timestamp("1960-01-01").date()]}), f"f.{suffix}")
    close(opened(f"f.{suffix}"), [[days]])


@pytest.mark.parametrize(("suffix", "value", "why"), [("dta", 1e308, "range"), ("sav", "a ", "hold the values of x$")])
def test_a_value_that_the_library_would_change_is_refused(suffix, value, why, session):
    session.data = {"x": [value]}
    assert why in refusal(session, f"DSAVE f.{suffix}")


def test_parquets_largest_exact_whole_number_and_its_infinity(session):
    pl.DataFrame({"x": [2**53, -(2**53)], "y": [1e20, 0]}).write_parquet("f.parquet")
    same_table(opened("f.parquet"), Matrix.of_columns({"x": [2.0**53, -(2.0**53)], "y": [1e20, 0]}))
    pl.DataFrame({"x": [1.0, 2.0, -np.inf]}).write_parquet("f.parquet")
    assert "Infinity was read as missing: 1 value of x" in said(session.run("USE f.parquet"))


def labelled(label):
    pl.DataFrame({"a": [4.0, 1], "b": [1.0, 9]}).write_parquet("f.parquet", metadata={"sycrun": label})
    return "f.parquet"


@pytest.mark.parametrize(
    ("place", "wrong"), [(0, "SQUARE"), (1, 0), (1, 1e18), (1, "9"), (2, "oblique"), (3, "both"), (4, 1)]
)
def test_damaged_traits_are_refused(place, wrong, session):
    traits = ["COVARIANCE", 1, "structure", "rows", False]
    assert list(opened(labelled(f"sycrun1{json.dumps(traits)}")).traits[:5]) == traits
    traits[place] = wrong
    assert "recorded about it is damaged" in refusal(session, "USE " + labelled(f"sycrun1{json.dumps(traits)}"))


@pytest.mark.parametrize("label", ["Survey of 2020", "[1]", 'sycrun1["COVAR', "sycrun12"])
def test_any_other_label_is_passed_over(label):
    assert opened(labelled(label)).traits.kind == "RECTANGULAR"


def test_a_long_negative_code_in_parquet_is_text():
    pl.DataFrame({"x": [-(2**53) - 1, 5]}).write_parquet("f.parquet")
    assert opened("f.parquet").column(0).tolist() == ["-9007199254740993", "5"]


def test_a_parquet_files_name_is_no_pattern():
    pl.DataFrame({"x": [1]}).write_parquet("f1.parquet")
    Path("f1.parquet").rename("f[1].parquet")
    close(opened("f[1].parquet"), [[1]])


@pytest.mark.parametrize("suffix", ["syd", "csv", "parquet"])
def test_a_file_too_large_for_the_memory_is_refused_before_it_is_read(suffix, session, monkeypatch):
    session.run(f"MAT m=M(100,10,1)\nSAVE f.{suffix} / MATRIX=m")
    monkeypatch.setattr(limits, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=4000))
    assert "Reading it" in refusal(session, f"USE f.{suffix}")
