"""Survey exports, fixed columns, codes and encodings; and that the size of a file changes nothing."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from interp import Session, SycError
from interp.formats import text
from tests.support import FIXTURES, close, opened, refusal, said, with_data

CASES = FIXTURES / "cases"
ITEMS = np.loadtxt(CASES / "hash-heading.txt")


def use(session, name, options=""):
    return said(session.run(f"USE '{CASES / name}' / {options}"))


def labels(session):
    return session.run("NAMES").table("Variables").to_dict()["Label"].tolist()


def items_from(session, place):
    return np.column_stack(session.data.columns[place : place + 6])


def test_qualtrics(session):
    assert "The first 3 rows are headings" in use(session, "qualtrics.csv")
    assert session.data.column_names[2] == "Q1_1"
    assert labels(session)[2] == "How do you feel? - calm"
    expected = np.loadtxt(CASES / "qualtrics.csv", delimiter=",", skiprows=3, usecols=range(2, 8))
    close(items_from(session, 2), expected)
    use(session, "qualtrics.csv", "HEADER=1..3")
    close(items_from(session, 2), expected)
    assert "42 cases" in use(session, "qualtrics.csv", "HEADER=1")


def test_surveymonkey(session):
    use(session, "surveymonkey.csv")
    names = "How_old_are_you calm rested content driven busy alert Overall"
    assert session.data.column_names[3:] == tuple(names.split())
    assert labels(session)[5] == "Rate each - rested"
    close(
        items_from(session, 4), np.loadtxt(CASES / "surveymonkey.csv", delimiter=",", skiprows=2, usecols=range(4, 10))
    )


@pytest.mark.parametrize(
    ("second", "is_case"),
    [
        (",cm,kg", False),
        ("Name,Height,Weight", False),
        (",,kg", False),
        ("Ann,n/a,n/a", True),
        ("n/a,n/a,n/a", True),
        ("Ann,Prefer not to say,Prefer not to say", True),
        ("Ann,,", True),
        ("Ann,tall,", True),
        ("Ann,<150,?", True),
    ],
)
def test_the_second_row_is_headings_or_a_case(second, is_case):
    Path("f.csv").write_text(f"name,height,weight\n{second}\nBo,180,80\nCy,170,70\n")
    assert opened("f.csv").height == 2 + is_case


def test_a_long_heading_gives_a_short_name_and_a_full_label(session):
    headings = ["How much do you agree with this? [I am calm]", "In the last two weeks, how often were you tired?"]
    Path("f.csv").write_text("\t".join(headings) + "\n1\t2\n")
    session.run("USE f.csv")
    assert session.data.column_names == ("I_am_calm", "In_the_last_two_weeks_how_often")
    assert labels(session) == headings


@pytest.mark.parametrize(
    ("name", "options", "first", "gaps"),
    [
        ("hash-heading.txt", "", 0, 0),
        ("mplus-star.dat", "", 0, None),
        ("mplus-999.dat", "MISSING=-999", 0, None),
        ("error-text.csv", "", 0, 2),
        ("fixed-packed.dat", "WIDTHS=3 1 1 1 1 1 1", 1, 0),
        ("fixed-gap.dat", "WIDTHS=3 2 2 2 2 2 2", 1, 1),
    ],
)
def test_the_same_six_items(name, options, first, gaps, session):
    use(session, name, options)
    found = items_from(session, first)
    close(np.where(np.isnan(found), ITEMS, found), ITEMS)
    assert np.isnan(found).sum() == gaps or (gaps is None and 0 < np.isnan(found).sum() < 20)


def test_fixed_columns_that_are_misjudged_are_an_error(session):
    assert "WIDTHS=" in refusal(session, f"USE '{CASES / 'fixed-gap.dat'}'")
    assert "WIDTHS covers 8" in refusal(session, f"USE '{CASES / 'fixed-packed.dat'}' / WIDTHS=3 1 1 1 1 1")


def test_factor_stops_at_a_code_for_missing(session):
    use(session, "mplus-999.dat")
    assert "MISSING=-999" in refusal(session, "FACTOR\nESTIMATE")
    assert "40 used" in said(session.run("ESTIMATE / ASIS"))


@pytest.mark.parametrize(
    ("values", "codes"),
    [([1, 5, 99, 98], "98 99"), ([1, 5, -9], "-9"), ([1, 7, 999], "999"), ([1, 5, 9], ""), ([0, 60, 99], "")],
)
def test_which_values_look_like_codes(values, codes):
    session = with_data(np.random.default_rng(1).choice(values, (40, 3)))
    assert f"MISSING={codes}," in refusal(session, "ESTIMATE") if codes else "40 used" in said(session.run("ESTIMATE"))


def test_leading_zeros_are_kept_and_the_values_are_still_numbers(session):
    rows = "".join(f"{case:03}," + ",".join(f"{value:02.0f}" for value in row) + "\n" for case, row in enumerate(ITEMS))
    Path("f.csv").write_text("id,a,b,c,d,e,f\n" + rows)
    results = session.run("USE f.csv\nDSAVE g.csv\nDSAVE g.xlsx\nLET next=id+1\nFACTOR\nMODEL a..f\nESTIMATE")
    close(results.table("Latent").values.ravel(), np.linalg.eigvalsh(np.corrcoef(ITEMS.T))[::-1])
    close(session.data.to_dict()["next"], np.arange(1, 41))
    assert opened("g.csv").to_dict()["id"][7] == opened("g.xlsx").to_dict()["id"][7] == "007"


def test_an_encoding_that_is_not_unicode_is_named(session):
    assert "cp1251" in use(session, "cyrillic.csv")
    assert [name.rstrip("$") for name in session.data.column_names] == ["пол", "возраст", "балл"]
    Path("f.csv").write_bytes("płeć,x\n1,2\n".encode("cp1250"))
    assert opened("f.csv", "ENCODING='windows-1250'").column_names[0] == "płeć"
    assert "ENCODING=" in refusal(session, "USE f.csv / ENCODING='utf-8'")
    assert "no encoding named" in refusal(session, "USE f.csv / ENCODING='klingon'")


WESTERN = "crème Søren niño âge Größe £5 €6 25°C élève año à naïve São ½ cœur Città"


@pytest.mark.parametrize("word", WESTERN.split())
def test_a_short_western_file_is_not_taken_for_another(word):
    Path("f.csv").write_bytes(f"name$,x\n{word},1\nBo,2\n".encode("cp1252"))
    assert opened("f.csv").column(0)[0] == word


def test_a_large_file_with_old_line_ends_and_long_headings():
    headings = ",".join(f"a_rather_long_name_{number}" for number in range(300))
    Path("f.csv").write_bytes((headings + "\r" + (",".join(["1.5"] * 300) + "\r") * 600).encode())
    assert opened("f.csv").shape == (600, 300)


CELLS = [
    "1",
    "2",
    "2.50",
    "-0",
    "1e3",
    "007",
    "02134",
    "",
    "NA",
    ".",
    "*",
    "#N/A",
    "n/a",
    "inf",
    "Zoë",
    "5'10\"",
    "1,5",
]
CELLS += ['"a\nb"', '"x""y"', " 4 ", "12345678901234567891", "2024-03-01", "1_0", "+3", "1.234"]


def reading_of(content):
    Path("f.txt").write_bytes(content.encode())
    session = Session()
    try:
        session.run("USE f.txt")
    except SycError as error:
        return error.message
    return {name: list(map(str, values)) for name, values in session.data.to_dict().items()}


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=2), min_size=1, max_size=4), st.sampled_from("\t;")
)
def test_repeating_the_rows_never_changes_how_they_are_read(monkeypatch, cells, separator):
    monkeypatch.setattr(text, "LARGE", 3000)
    monkeypatch.setattr(text, "_LEAST_TAIL", 200)
    monkeypatch.setattr(text, "BLOCK", 2500)
    head, rows = separator.join("abc") + "\n", "".join(separator.join(["7", *row]) + "\n" for row in cells)
    once, often = reading_of(head + rows), reading_of(head + rows * 1000)
    assert often == (once if isinstance(once, str) else {name: values * 1000 for name, values in once.items()})


@pytest.mark.parametrize("cell", [cell for cell in CELLS if cell != "1,5"], ids=ascii)
def test_a_late_cell_means_what_it_does_in_a_small_file(cell, monkeypatch):
    usual = "7\t10\t2.50\n7\t11\t3.25\n" * 400
    content = f"a\tb\tc\n{usual}7\t{cell}\t{cell}\n{usual}"
    whole = reading_of(content)
    monkeypatch.setattr(text, "LARGE", 3000)
    monkeypatch.setattr(text, "_LEAST_TAIL", 200)
    monkeypatch.setattr(text, "BLOCK", 2500)
    assert reading_of(content) == whole
    monkeypatch.setattr("interp.formats.text.large._FEW_CELLS", 0)
    assert reading_of(content) == whole
