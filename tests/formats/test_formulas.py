"""Text in a text file stays text in a spreadsheet, and reads back as it was."""

import csv
from pathlib import Path

import numpy as np
import pytest

from interp import Matrix
from interp.formats import text as delimited
from tests.support import opened, refusal, same_table

FORMULAS = [
    "=1+1",
    "=",
    '=HYPERLINK("http://example.org")',
    "@SUM(A1:A2)",
    "+LOG10 (5)",
    "-2+3+cmd|' /C calc'!A0",
    "+[book.xlsx]Sheet1!A1",
    "-'file:///a.ods'#$Sheet1.A1",
    "\uff1d1+1",
    "'=1+1",
    "''@SUM(1)",
]
ORDINARY = ["-5", "+44 20", "+44 (0)20", "@name", "'tis", "'", "'-5", "-", "- great!", "a=b", "f(x)", "a|b"]


def cells_in(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="," if name.endswith(".csv") else "\t"))[1:]


@pytest.mark.parametrize("name", ["f.csv", "f.tsv"])
@pytest.mark.parametrize("copies", [1, 40], ids=["small", "in blocks"])
def test_formulas_are_marked_and_read_back_unmarked(name, copies, session, monkeypatch):
    if copies > 1:
        for module, limit, value in (
            (delimited, "LARGE", 1000),
            (delimited, "BLOCK", 3000),
            (delimited, "_LEAST_TAIL", 300),
        ):
            monkeypatch.setattr(module, limit, value)
        monkeypatch.setattr(delimited, "table_in", None)
    texts = (FORMULAS + ORDINARY) * copies
    session["m"] = table = Matrix.of_columns({"text$": texts, "x": [-1] * len(texts)}, texts)
    notes = session.run(f"SAVE {name} / MATRIX=m\nUSE {name} / MATRIX=back").notes
    expected = [f"'{text}" for text in FORMULAS] + ORDINARY
    assert cells_in(name) == [[text, text, "-1"] for text in expected] * copies
    assert not any("spreadsheet" in note.text for note in notes)
    same_table(session["back"], table)


def test_verbatim_neither_marks_nor_unmarks(session):
    session.data = table = Matrix.of_columns({"text$": FORMULAS})
    session.run("DSAVE f.csv / VERBATIM")
    assert cells_in("f.csv") == [[text] for text in FORMULAS]
    same_table(opened("f.csv", "VERBATIM"), table)


@pytest.mark.parametrize("start", ["\t", "\r", "\n", " "])
def test_a_formula_behind_white_space_is_not_written(start, session):
    session.data = {"text": [f"{start}=1+1"]}
    assert "would not read back" in refusal(session, "DSAVE f.csv")


def test_a_workbook_needs_no_mark(session):
    session.data = {"text": ["'=1+1", "=1+1"]}
    session.run("DSAVE f.xlsx")
    assert opened("f.xlsx").column(0).tolist() == ["'=1+1", "=1+1"]


@pytest.mark.parametrize("copies", [1, 20_000])
def test_numbers_are_spelled_one_way_at_any_size(copies, session):
    session.data = {"x": [3, 0.1 + 0.2, np.nan] * copies, "n": [10, 200, -3] * copies, "s": ['"', "", "1.0"] * copies}
    session.run("DSAVE f.csv")
    assert Path("f.csv").read_bytes() == b"x,n,s$\n" + b'3,10,""""\n0.30000000000000004,200,\n,-3,"1.0"\n' * copies
