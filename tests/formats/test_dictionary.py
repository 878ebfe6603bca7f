"""Labels, missing codes, dates and weights in files. labelled.R in tests/expected made the labelled ones with haven."""

import datetime
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from tests.support import FIXTURES, close, opened, refusal, said

CASES = FIXTURES / "cases"
SAV, DTA = FIXTURES / "labelled.sav", FIXTURES / "labelled.dta"
FORMS = ["syd", "sav", "dta", "parquet"]
BORN = [datetime.date(1990, 1, 1), datetime.date(1959, 12, 31), None, datetime.date(2020, 2, 29)]


def seen(path):
    """What another program finds in a file."""
    reader = pyreadstat.read_sav if str(path).endswith(".sav") else pyreadstat.read_dta
    values, meta = reader(str(path), user_missing=True, output_format="dict")
    return {
        "values": {name: list(column) for name, column in values.items()},
        "labels": meta.column_names_to_labels,
        "value labels": meta.variable_value_labels,
        "codes": meta.missing_ranges or meta.missing_user_values,
    }


@pytest.mark.parametrize("form", ["syd", "sav", "parquet"])
@pytest.mark.parametrize("source", [SAV, DTA, CASES / "tagged.dta"], ids=lambda path: path.name)
def test_a_labelled_file_comes_through_another_format_unchanged(source, form, session):
    session.run(f"USE '{source}'\nLET new=1\nDSAVE by.{form}\nUSE by.{form}\nDROP new\nDSAVE back{source.suffix}")
    assert seen(f"back{source.suffix}") == seen(source)


def test_spss_codes_are_tags_to_stata_and_come_back(session):
    notes = said(session.run(f"USE '{SAV}'\nDSAVE by.dta\nUSE by.dta\nDSAVE back.sav"))
    assert "missing codes of q and pay as .a, .b" in notes
    assert "value labels of town$ are left out" in notes
    stata, back, source = seen("by.dta"), seen("back.sav"), seen(SAV)
    assert (stata["values"]["q"], stata["value labels"]["q"]["a"]) == ([1, "a", 3, "b"], "Refused")
    assert stata["values"]["born"] == BORN
    for part in source:
        for name in ("q", "pay", "born", "seen"):
            assert back[part].get(name) == source[part].get(name)


def test_dates_in_parquet_and_in_text(session):
    notes = said(session.run(f"USE '{SAV}'\nDSAVE f.parquet\nDSAVE f.csv"))
    assert "A .csv file drops the variable labels, value labels and missing codes" in notes
    frame = pl.read_parquet("f.parquet")
    assert (frame["born"].to_list(), frame["q"].to_list()) == (BORN, [1, None, 3, None])
    assert pd.read_csv("f.csv").iloc[0, -2:].tolist() == ["1990-01-01", "2020-01-02 03:04:05"]


def test_parquets_own_dates_stay_dates(session):
    pl.DataFrame({"born": BORN}).write_parquet("f.parquet")
    session.run("USE f.parquet\nDSAVE f.syd\nUSE f.syd\nDSAVE g.parquet\nDSAVE g.sav\nDSAVE g.dta")
    assert pl.read_parquet("g.parquet").to_series().to_list() == BORN
    assert seen("g.sav")["values"]["born"] == seen("g.dta")["values"]["born"] == BORN


def test_a_sas_transport_file(session):
    session.run(f"USE '{FIXTURES / 'haven.xpt'}'\nDSAVE f.sav")
    assert (seen("f.sav")["values"]["born"], seen("f.sav")["labels"]["id"]) == (BORN, "Number")


def test_real_labels_and_true_names_are_both_kept(session):
    session.run(f"USE '{CASES / 'labels.sav'}'\nLET F(1)=1\nVARLAB F(1) / 'First'")
    names = session.data.column_names
    for form in ("sav", "dta"):
        session.run(f"DSAVE f.{form}")
        labels = seen(f"f.{form}")["labels"]
        assert (labels["stress"], labels["Größe"], labels["F_1"]) == ("How stressed are you?", "Height", "First")
        assert opened(f"f.{form}").column_names == names


@pytest.mark.parametrize("form", ["sav", "dta"])
def test_labels_that_look_like_names_stay_labels(form, session):
    session.run(f"REPEAT 1\nLET x_1=1\nVARLAB x_1 / 'x(1)'\nDSAVE f.{form}")
    assert opened(f"f.{form}").column_names == ("x_1",)


def test_a_label_too_long_for_spss_is_cut_between_characters(session):
    assert "are cut" in said(session.run(f"REPEAT 1\nLET x=1\nVARLAB x / '{'ü' * 200}'\nDSAVE f.sav"))
    assert seen("f.sav")["labels"]["x"] == "ü" * 127


@pytest.mark.parametrize("form", FORMS)
def test_files_of_version_2(form, session):
    """Each holds labelled.sav, with F(1)=id, and with a padded number."""
    session.run(f"USE '{FIXTURES / f'version-2.{form}'}'")
    assert session.data.column_names[-2:] == ("F(1)", "code")
    assert session.data.column(-1).tolist() == ["007", "010", "", "123"]
    session.run("DSAVE back.sav")
    for part, source in seen(SAV).items():
        for name in ("sex", "q", "pay", "born", "seen"):
            assert seen("back.sav")[part].get(name) == source.get(name)


def test_only_a_file_that_needs_version_2_has_it(session):
    session.run("USE usdata\nDSAVE plain\nVARLAB wine / 'Wine'\nDSAVE labelled")
    assert b"SYCRUN 1 " in Path("plain.syd").read_bytes()
    assert b"SYCRUN 2 " in Path("labelled.syd").read_bytes()


@pytest.mark.parametrize("form", ["syd", "sav", "parquet"])
def test_a_files_weight_is_in_force_and_is_saved(form, session):
    assert "FREQUENCY w is in force, and N is 151" in said(session.run(f"USE '{CASES / 'weighted.sav'}'"))
    (table,) = session.run(f"DSAVE f.{form}\nUSE f.{form}\nSTATISTICS x / N").tables
    close(table.matrix, [[151]])
    assert "WEIGHT w is in force" in said(session.run(f"LET w=w/2\nDSAVE g.{form}\nUSE g.{form}"))
    assert "in force" not in said(session.run(f"WEIGHT\nDSAVE h.{form}\nUSE h.{form}"))


def test_the_weight_is_found_by_its_record_after_long_strings(session):
    pyreadstat.write_sav(pd.DataFrame({"s": ["a" * 20], "x": [1.0], "w": [7.0]}), "f.sav", column_labels=["Text"] * 3)
    content = bytearray(Path("f.sav").read_bytes())
    content[76] = 5  # Three records for s, and one for x.
    Path("f.sav").write_bytes(content)
    assert "FREQUENCY w" in said(session.run("USE f.sav\nDSAVE g.sav"))
    assert Path("g.sav").read_bytes()[76] == 5


def test_naming_the_files_weight_again_does_not_count_it_twice(session):
    (table,) = session.run(f"USE '{CASES / 'weighted.sav'}'\nWEIGHT w\nSTATISTICS x / N MEAN").tables
    close(table.matrix, [[4, 304 / 151]])


@pytest.mark.parametrize(
    ("name", "options", "shape"),
    [
        ("compressed.zsav", "", (40, 6)),
        ("portable.por", "", (40, 6)),
        ("stray-byte.sav", "ENCODING='cp1252'", (40, 6)),
        ("stray-byte.sav", "ENCODING='latin1'", (40, 6)),
        ("old-label.dta", "", (4, 2)),
    ],
)
def test_other_kinds_of_file(name, options, shape):
    assert opened(CASES / name, options).shape == shape


def test_text_in_another_encoding(session):
    assert "ENCODING=" in refusal(session, f"USE '{CASES / 'stray-byte.sav'}'")
    assert "Don\N{RIGHT SINGLE QUOTATION MARK}t know" in said(session.run(f"USE '{CASES / 'old-label.dta'}'\nNAMES"))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"x,y\n1,2\n", "f.sav", "it is text"),
        (b"<!DOCTYPE html><p>Sign in", "f.dta", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "f.parquet", "Git LFS"),
        (b"\x1c" + bytes(7) + b"ENCRYPTEDSAV" + bytes(200), "f.sav", "password"),
        (DTA.read_bytes(), "f.sav", "TYPE=STATA"),
        (DTA.read_bytes().replace(b">118<", b">121<"), "f.dta", "later release"),
        (SAV.read_bytes()[:300], "f.sav", "cut short"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_refusal_gives_its_cause(content, name, cause, session):
    Path(name).write_bytes(content)
    assert cause in refusal(session, f"USE {name}")


def test_ids_in_parquet(session):
    assert opened(CASES / "index.parquet").row_names == ("1041", "2207", "3310")
    assert opened(CASES / "long-ids.parquet").column(0).tolist() == ["123456789012345678", "123456789012345679", ""]
    index = '{"index_columns": [{"kind": "range", "name": "id", "start": 5, "stop": 9, "step": 2}]}'
    pl.DataFrame({"x": [1.0, np.inf]}).write_parquet("f.parquet", metadata={"pandas": index})
    assert "Infinity was read as missing" in said(session.run("USE f.parquet"))
    close(session.data, [[5, 1], [7, np.nan]])


def test_metadata_that_no_longer_fit_are_left_out(session):
    shutil.copy(FIXTURES / "version-2.parquet", "f.parquet")
    metadata = {"sycrun.dictionary": pl.read_parquet_metadata("f.parquet")["sycrun.dictionary"]}
    pl.read_parquet("f.parquet").head(1).write_parquet("g.parquet", metadata=metadata)
    assert "no longer fit" in said(session.run("USE g.parquet"))
