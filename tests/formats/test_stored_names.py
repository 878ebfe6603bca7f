"""What SPSS and Stata find in our files, and what we find in those of earlier releases."""

from pathlib import Path

import numpy as np
import pyreadstat
import pytest

from interp import Matrix
from interp.formats.readstat import writing
from tests.support import FIXTURES, close, opened, said, same_table

# Our name, SPSS's and Stata's.
NAMES = [
    ("stress", "stress", "stress"),
    ("Größe", "Größe", "Größe"),
    ("性别", "性别", "性别"),
    ("FACTOR(1)", "FACTOR_1", "FACTOR_1"),
    ("with", "Vwith", "Vwith"),
    ("All", "VAll", "All"),
    ("long", "long", "Vlong"),
    ("Int", "Int", "Int"),
    ("str5", "str5", "Vstr5"),
    ("str2x", "str2x", "Vstr2x"),
    ("_x", "V_x", "_x"),
    ("_n", "V_n", "V_n"),
    ("x²", "x²", "x_"),
    ("a" * 32, "a" * 32, "a" * 32),
    ("b" * 40 + "1", "b" * 40 + "1", "b" * 26),
    ("b" * 40 + "2", "b" * 40 + "2", "b" * 26 + "_2"),
    ("名" * 22, "名" * 19, "名" * 22),
]


@pytest.mark.parametrize(("form", "place"), [("sav", 1), ("dta", 2)])
def test_a_name_changes_only_where_its_format_demands(form, place, session):
    session["m"] = table = Matrix.of_columns({names[0]: [1] for names in NAMES} | {"Straße$": ["a"]}, ["row"])
    session.run(f"SAVE f.{form} / MATRIX=m\nUSE f.{form} / MATRIX=back")
    _, meta = getattr(pyreadstat, f"read_{form}")(f"f.{form}", output_format="dict")
    assert meta.column_names == ["ROWNAME_", *(names[place] for names in NAMES), "Straße"]
    same_table(session["back"], table)


def test_stata_files_are_release_118_unless_too_wide_for_it(session, monkeypatch):
    assert [writing._stata_version(count) for count in (32_767, 32_768)] == [14, 15]
    session.run("USE usdata\nDSAVE usual.dta")
    monkeypatch.setattr(writing, "_MOST_VARIABLES_IN_RELEASE_118", 2)
    session.run("DSAVE wide.dta")
    assert b"<release>118</release>" in Path("usual.dta").read_bytes()
    assert b"<release>119</release>" in Path("wide.dta").read_bytes()


@pytest.mark.parametrize("form", ["sav", "dta", "parquet"])
def test_files_of_the_first_release_keep_their_names_and_traits(form, session):
    names = ["stress", "Größe", "FACTOR(1)", "with", "_x", "性别", "возраст"]
    names += ["a_rather_long_variable_name_1", "a_rather_long_variable_name_2"]
    columns = {name: [place, place + 0.5] for place, name in enumerate(names)} | {"Straße$": ["a", "東京"]}
    same_table(opened(FIXTURES / f"released-names.{form}"), Matrix.of_columns(columns, ["row 1", "ряд"]))
    notes = said(session.run(f"USE '{FIXTURES / f'released-covariances.{form}'}'"))
    assert "a covariance matrix from 4 cases" in notes
    assert session.data.row_names == session.data.column_names == ("stress", "Größe")
    close(np.tril(session.data), [[14 / 3, 0], [10 / 3, 10 / 3]])
