"""Whatever is saved reads back the same, or the save is refused."""

import datetime
import gc
import os
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given, note, settings
from hypothesis import strategies as st

from interp import Matrix, Session, SycError, formats
from interp.formats import excel
from interp.formats import text as delimited
from interp.formats.tables import Reading
from interp.model.data import Data
from tests.support import close, opened, refusal, said, same_table

WRITABLE = [suffix for suffix, entry in formats.BY_SUFFIX.items() if entry.writable]
LOSSLESS = (".syd", ".sys", ".parquet")
NAMES = st.sampled_from(
    [
        "a",
        "Größe",
        "性别",
        "возраст",
        "हिंदी",
        "a_rather_long_variable_name_1",
        "a_rather_long_variable_name_2",
        "FACTOR(1)",
        "with",
        "_x",
        "Total",
    ]
)
TEXTS = st.one_of(
    st.text(max_size=30),
    st.sampled_from(
        ["North Carolina", "=1+1", "007", "a,b;c\td", 'say "x"', "東京", "1,5", "Total", "_x0041_", "<r>x</r>"]
    ),
)
NUMBERS = st.one_of(
    st.floats(allow_infinity=False), st.integers(-3, 3).map(float), st.sampled_from([0.1 + 0.2, 1.234, np.nan])
)


@st.composite
def tables(draw):
    height, columns = draw(st.integers(1, 6)), {}
    for name in draw(st.lists(NAMES, min_size=1, max_size=4, unique=True)):
        is_text = "(" not in name and draw(st.booleans())
        columns[name + "$" * is_text] = draw(st.lists(TEXTS if is_text else NUMBERS, min_size=height, max_size=height))
    rows = draw(
        st.none() | st.lists(st.sampled_from(["r1", "row 2", "Total", "1", "ряд"]), min_size=height, max_size=height)
    )
    return Matrix.of_columns(columns, rows)


@pytest.mark.parametrize("suffix", WRITABLE)
@settings(max_examples=int(os.environ.get("FUZZ_ROUNDS", "40")))
@given(table=tables())
def test_a_table_reads_back_the_same_or_is_refused(suffix, table):
    note(f"{table.row_names} {table.to_dict()}")
    session = Session()
    session["m"] = table
    try:
        session.run(f"SAVE f{suffix} / MATRIX=m")
    except SycError as error:
        assert suffix not in LOSSLESS or "-1e36" in error.message
        assert "was not written" in error.message
        return
    session.run(f"USE f{suffix} / MATRIX=back")
    same_table(session["back"], table)


@pytest.mark.parametrize("suffix", [*WRITABLE, "large.csv"])
def test_awkward_but_ordinary_data_are_never_refused(suffix, session, monkeypatch):
    if "large" in suffix:
        monkeypatch.setattr(delimited, "LARGE", 10)
    columns = {
        "Bundesland_名前$": ["Baden-Württemberg, 東京", "", "=A1"],
        "FACTOR(1)": [0.1 + 0.2, np.nan, -1e-300],
        "n": [1, np.nan, 3],
    }
    session.data = table = Matrix.of_columns({name: values * 5 for name, values in columns.items()})
    session.run(f"DSAVE f{suffix}")
    same_table(opened(f"f{suffix}"), table)


@pytest.mark.parametrize("suffix", [".syd", ".sav", ".dta", ".parquet"])
def test_a_matrix_keeps_its_type_and_n(suffix, session):
    assert "a covariance matrix from 50 cases" in said(
        session.run(f"USE usdata\nCORR\nSAVE c{suffix}\nCOVARIANCE\nUSE c{suffix}")
    )


@pytest.mark.parametrize("suffix", [".syd", ".xlsx", ".sav", ".dta", ".parquet"])
def test_a_file_cut_short_is_an_error(suffix, session):
    session.run(f"USE holzinger\nDSAVE f{suffix}")
    whole = Path(f"f{suffix}").read_bytes()
    for share in (0.01, 0.5, 0.9, 0.99):
        Path(f"f{suffix}").write_bytes(whole[: int(len(whole) * share)])
        assert "cannot be read" in refusal(session, f"USE f{suffix}")


def test_a_formula_stays_text_in_a_workbook(session):
    session.data = {"a": ["=1+1", "http://example.org"]}
    session.run("DSAVE f.xlsx")
    sheet = zipfile.ZipFile("f.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=1+1</t>" in sheet
    assert "<f>" not in sheet
    assert "hyperlink" not in sheet


def test_a_workbook_as_people_make_it(session):
    with xlsxwriter.Workbook("book.xlsx") as book:
        book.add_worksheet("Read me").write(0, 0, "About the study")
        sheet = book.add_worksheet("Wave 1")
        sheet.write("B1", "A survey")
        for line, row in enumerate([["id", "ok", "when", "score"], [1, True, None, "2.5"], [], [2, False, None, 3]], 3):
            sheet.write_row(f"B{line}", row)
        sheet.write_datetime("D4", datetime.date(2020, 5, 17), book.add_format({"num_format": "yyyy-mm-dd"}))
        book.add_worksheet("Empty")
    assert "The sheet Wave 1 was read" in said(session.run("USE book"))
    with xlsxwriter.Workbook("two.xlsx") as book:
        for name in "ab":
            book.add_worksheet(name).write_column(0, 0, ["x", 1])
    assert "several sheets: a and b" in refusal(session, "USE two")
    expected = Matrix.of_columns({"id": [1, 2], "ok": [1, 0], "when$": ["2020-05-17", ""], "score": [2.5, 3]})
    for choice in ("'wave 1'", "2"):
        same_table(opened("book", f"SHEET={choice}"), expected)


def test_spss_user_missing_codes_are_missing():
    frame = pd.DataFrame({"q": [1.0, 9.0], "s": ["x", "?"]})
    pyreadstat.write_sav(
        frame,
        "f.sav",
        missing_ranges={"q": [9], "s": ["?"]},
        variable_value_labels={"q": {1: "yes"}},
        column_labels=["Age", "Sex"],
    )
    same_table(opened("f.sav"), Matrix.of_columns({"q": [1, np.nan], "s$": ["x", ""]}))


def test_parquet_types():
    frame = pl.DataFrame(
        {"i": [1, None], "b": [True, False], "d": [datetime.date(2020, 1, 2), None], "id": [2**60 + 1, 5]}
    )
    frame.with_columns(c=pl.Series(["u", "v"], dtype=pl.Categorical)).write_parquet("f.parquet")
    table = opened("f.parquet").to_dict()
    close([table["i"], table["b"]], [[1, np.nan], [1, 0]])
    assert [table[name][0] for name in ("d$", "id$", "c$")] == ["2020-01-02", str(2**60 + 1), "u"]


@pytest.mark.parametrize(
    ("index", "names"), [(["ohio", "utah"], ("ohio", "utah")), ([7, 3], ("7", "3")), ([0, 1], None)]
)
def test_the_index_of_a_pandas_file_is_row_names_or_nothing(index, names):
    pl.DataFrame({"x": [1.0, 2.0], "__index_level_0__": index}).write_parquet("f.parquet")
    table = opened("f.parquet")
    assert (table.row_names, table.column_names) == (names, ("x",))


@pytest.mark.parametrize("suffix", [".syd", ".sav", ".dta", ".parquet"])
@pytest.mark.parametrize("limit", ["ITER=1", ""])
def test_saved_loadings_remember_that_they_did_not_converge(limit, suffix, session):
    session.run(f"USE youth\nFACTOR\nSAVE f{suffix} / LOADINGS\nESTIMATE / METHOD=IPA NUMBER=2 {limit}")
    assert ("converge" in said(Session().run(f"MATCH f{suffix} f{suffix}")).lower()) == bool(limit)


def test_a_workbook_that_cannot_be_written_fails_without_a_stray_traceback(monkeypatch):
    strays = []
    path, cause = ("/dev/full", "No space left") if sys.platform == "linux" else ("nowhere/f.xlsx", "No such file")
    monkeypatch.setattr(sys, "unraisablehook", strays.append)
    with pytest.raises((OSError, SycError), match=cause):
        excel.write(Data.of(Matrix.of([1, 2], columns=["a", "b"])), Path(path), Reading(print), ".xlsx")
    gc.collect()
    assert strays == []
