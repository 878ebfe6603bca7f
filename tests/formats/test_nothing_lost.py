"""Values, codes and rows that must not go in silence."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat

from tests.support import close, opened, said


def test_an_item_may_be_named_like_a_note():
    Path("t.txt").write_text(",F1,F2\na,.7,.1\nTable manners,.6,\nNote taking,,.5\nSource,.4,\nNote. Over .30\n")
    assert opened("t.txt", "TYPE=LOADINGS").row_names == ("a", "Table manners", "Note taking", "Source")


def test_missing_finds_a_number_however_it_is_written_among_words(session):
    Path("t.txt").write_text("x,y\n1,1\n-99.0,2\nfoo,3\n4,4\n")
    session.run("USE t.txt / MISSING=-99\nLET x=VAL(x)")
    close(session.data.column(0), [1, np.nan, np.nan, 4])


def test_missing_leaves_a_files_own_codes(session):
    pyreadstat.write_sav(pd.DataFrame({"q": [1.0, -9, 99]}), "a.sav", missing_ranges={"q": [-9]})
    session.run("USE a.sav / MISSING=99\nDSAVE b.sav")
    close(pyreadstat.read_sav("b.sav", user_missing=True)[0]["q"], [1, -9, np.nan])


def test_a_word_that_is_a_missing_code_can_be_given_a_number(session):
    pyreadstat.write_sav(pd.DataFrame({"s": ["a", "dk"]}), "a.sav", missing_ranges={"s": ["dk"]})
    session.run("USE a.sav\nRECODE s / 'a'=1 'dk'=9")
    close(session.data.column(0), [1, 9])


def test_dates_appended_to_times_of_day_keep_those(session):
    moment = datetime.datetime(2020, 1, 2, 13, 4, 5)
    pl.DataFrame({"d": [datetime.date(2020, 1, 1)]}).write_parquet("a.parquet")
    pl.DataFrame({"d": [moment]}).write_parquet("b.parquet")
    session.run("APPEND a.parquet b.parquet\nDSAVE c.parquet")
    assert pl.read_parquet("c.parquet").to_series().to_list() == [datetime.datetime(2020, 1, 1), moment]


def test_months_are_not_appended_to_quarters_as_dates(session):
    for name, period in (("a", "%tm"), ("b", "%tq")):
        pyreadstat.write_dta(pd.DataFrame({"d": [200.0]}), f"{name}.dta", variable_format={"d": period})
    assert "is a date no longer" in said(session.run("APPEND a.dta b.dta"))


def test_a_long_label_is_cut_for_stata(session):
    notes = said(session.run(f"REPEAT 1\nLET q=1\nVARLAB q / '{'é' * 100}'\nDSAVE f.dta"))
    assert "cut" in notes.lower()
    assert pyreadstat.read_dta("f.dta")[1].column_labels == ["é" * 40]
