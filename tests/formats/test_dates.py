"""Dates and times, as each program counts them. Python's own calendar gives the counts."""

from datetime import date, datetime, time

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from tests.formats.test_dictionary import seen
from tests.support import close, said

DAY, MOMENT, CLOCK = date(2020, 2, 29), datetime(2020, 2, 29, 13, 4, 5), time(13, 4, 5)
DAYS = (DAY - date(1960, 1, 1)).days
SECONDS = 13 * 3600 + 4 * 60 + 5
SPSS_DAY = (DAY - date(1582, 10, 14)).days * 86_400
SAS_MOMENT = DAYS * 86_400 + SECONDS
WRITERS = {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta, "xpt": pyreadstat.write_xport}


def dated(name, display_format, *values, **options):
    frame = pd.DataFrame({"d": np.array(values, float), "n": np.arange(len(values)) + 1.0})
    WRITERS[name[-3:]](frame, name, variable_format={"d": display_format}, **options)


def as_text(session, commands):
    session.run(f"{commands}\nDSAVE out.csv")
    return pd.read_csv("out.csv", dtype=str, keep_default_na=False).iloc[:, 0].tolist()


@pytest.mark.parametrize(
    ("form", "formats", "value", "text"),
    [
        ("sav", "DATE11 ADATE10 EDATE10 JDATE7 SDATE10 MOYR8 QYR8 WKYR10", SPSS_DAY, "2020-02-29"),
        ("sav", "DATETIME20 YMDHMS19 DATE11", SPSS_DAY + SECONDS, "2020-02-29 13:04:05"),
        ("sav", "DATETIME20", SPSS_DAY, "2020-02-29 00:00:00"),
        ("sav", "DATETIME23.2", SPSS_DAY + 0.25, "2020-02-29 00:00:00.250"),
        ("sav", "TIME8 DTIME11 MTIME8", SECONDS, "13:04:05"),
        ("sav", "TIME11.2", -90_061.05, "-25:01:01.050"),
        ("sav", "F8.2", 5, "5"),
        ("sav", "DATE11", 10**13, "10000000000000"),
        ("dta", "%td %d %-td %tdCCYY-NN-DD", DAYS, "2020-02-29"),
        ("dta", "%tc %tcDDmonCCYY_HH:MM", SAS_MOMENT * 1000, "2020-02-29 13:04:05"),
        ("dta", "%tcHH:MM:SS %tcHH:MM", SECONDS * 1000, "13:04:05"),
        ("dta", "%tm %tq %9.0g", 721, "721"),
        ("xpt", "DATE9. MMDDYY10. DDMMYYS10. YYMMDD10. WEEKDATX29. MONYY7.", DAYS, "2020-02-29"),
        ("xpt", "DATETIME20. DATEAMPM22.", SAS_MOMENT, "2020-02-29 13:04:05"),
        ("xpt", "TIME8. HHMM5. TOD8.", SECONDS, "13:04:05"),
    ],
)
def test_a_display_format_says_what_the_number_is(form, formats, value, text, session):
    for display_format in formats.split():
        dated(f"f.{form}", display_format, value)
        assert as_text(session, f"USE f.{form}") == [text], display_format
        close(session.data.column(0), [value])


@pytest.mark.parametrize(
    ("source", "display_format", "value", "target", "expected"),
    [
        ("sav", "TIME8", SECONDS, "dta", CLOCK),
        ("dta", "%tcHH:MM:SS", SECONDS * 1000, "sav", CLOCK),
        ("dta", "%tc", SAS_MOMENT * 1000, "sav", MOMENT),
        ("xpt", "DATETIME20.", SAS_MOMENT, "dta", MOMENT),
    ],
)
def test_a_save_counts_as_the_other_program_does(source, display_format, value, target, expected, session):
    dated(f"f.{source}", display_format, value, np.nan, column_labels=["When", None])
    assert f"counted as .{target} files count them" in said(session.run(f"USE f.{source}\nDSAVE g.{target}"))
    found = seen(f"g.{target}")
    assert (found["values"]["d"], found["labels"]["d"]) == ([expected, None], "When")


def test_a_save_in_the_same_program_keeps_the_display_format(session):
    dated("f.sav", "ADATE10", SPSS_DAY)
    assert "counted as" not in said(session.run("USE f.sav\nDSAVE g.sav"))
    assert pyreadstat.read_sav("g.sav")[1].original_variable_types["d"] == "ADATE10"


def test_statas_months_are_kept_but_not_converted(session):
    dated("f.dta", "%tm", 721)
    assert "periods in d are saved as plain numbers" in said(session.run("USE f.dta\nDSAVE g.sav\nDSAVE g.dta"))
    assert seen("g.sav")["values"]["d"] == [721]
    assert pyreadstat.read_dta("g.dta")[1].original_variable_types["d"] == "%tm"


@pytest.mark.parametrize(
    ("display_format", "value", "stored"),
    [
        ("DATETIME20", SPSS_DAY + SECONDS, MOMENT),
        ("DATE11", SPSS_DAY + SECONDS, SPSS_DAY + SECONDS),
        ("DATE11", 1e13, 1e13),
        ("TIME8", SECONDS, SECONDS),
    ],
)
def test_parquets_own_types_are_used_only_where_they_are_exact(display_format, value, stored, session):
    dated("f.sav", display_format, value)
    session.run("USE f.sav\nDSAVE g.parquet\nUSE g.parquet")
    assert pl.read_parquet("g.parquet")["d"].to_list() == [stored]
    close(session.data.column(0), [value], 0)


def test_parquets_moments_keep_their_time_of_day(session):
    pl.DataFrame({"d": [MOMENT, None]}).write_parquet("f.parquet")
    session.run("USE f.parquet\nDSAVE g.parquet\nDSAVE g.sav")
    assert pl.read_parquet("g.parquet").to_series().to_list() == seen("g.sav")["values"]["d"] == [MOMENT, None]


@pytest.mark.parametrize("files", ["a.sav b.dta c.parquet", "b.dta c.parquet a.sav", "c.parquet a.sav b.dta"])
def test_append_brings_dates_to_one_count(files, session):
    dated("a.sav", "DATE11", SPSS_DAY)
    dated("b.dta", "%td", DAYS)
    pl.DataFrame({"d": [DAY]}).write_parquet("c.parquet")
    assert as_text(session, f"APPEND {files}") == ["2020-02-29"] * 3


def test_merge_pairs_the_same_day_in_two_counts(session):
    dated("a.sav", "DATE11", SPSS_DAY, SPSS_DAY + 86_400)
    dated("b.dta", "%td", DAYS + 1, DAYS)
    assert as_text(session, "MERGE a.sav b.dta / d") == ["2020-02-29", "2020-03-01"]
    close(session.data.columns[1:], [[1, 2], [2, 1]])


@pytest.mark.parametrize(("display_format", "value"), [("%9.0g", 5), ("%tm", 721)])
def test_a_date_in_only_one_file_is_a_date_no_longer(display_format, value, session):
    dated("a.dta", "%td", DAYS)
    dated("b.dta", display_format, value)
    assert "a date no longer" in said(session.run("APPEND a.dta b.dta"))
    assert as_text(session, "") == [str(DAYS), str(value)]


def test_a_file_with_no_dates_at_all_leaves_the_others_dates(session):
    dated("a.dta", "%9.0g", np.nan)
    dated("b.dta", "%td", DAYS)
    session.run("REPEAT 1\nLET n=1\nDSAVE c")
    assert as_text(session, "APPEND a.dta b.dta c") == ["", "2020-02-29", ""]


@pytest.mark.parametrize(
    ("command", "texts", "is_dropped"),
    [
        ("LET d=d+1", [str(DAYS + 1), "1"], True),
        ("LET d=d+0", ["2020-02-29", "1960-01-01"], False),
        ("IF n=2 THEN LET d=1", ["2020-02-29", "1960-01-02"], False),
        ("RECODE d / 0=.", ["2020-02-29", ""], False),
    ],
)
def test_a_note_says_when_a_date_format_is_dropped(command, texts, is_dropped, session):
    dated("f.dta", "%td", DAYS, 0)
    assert ("Dropped the date formats of d" in said(session.run(f"USE f.dta\n{command}"))) == is_dropped
    assert as_text(session, "") == texts


@pytest.mark.parametrize("command", ["IF n=1 THEN LET d$='soon'", "RECODE d$ / '2020-02-29'='soon'"])
def test_a_word_among_iso_dates_makes_them_text(command, session):
    pl.DataFrame({"d": [DAY, date(2021, 1, 1)], "n": [1, 2]}).write_parquet("f.parquet")
    session.run(f"USE f.parquet\n{command}\nDSAVE g.parquet")
    assert pl.read_parquet("g.parquet").to_series().to_list() == ["soon", "2021-01-01"]
