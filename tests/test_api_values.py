"""What a Python program may hand to a session, and what it gets back."""

import numpy as np
import pandas as pd
import pytest
from IPython.lib.pretty import pretty

from interp import Matrix, SycError
from tests.support import close, said, same_table

NAN = np.nan


@pytest.mark.parametrize(
    ("value", "cells", "rows", "columns"),
    [
        (2, [[2]], None, None),
        ([1, None], [[1], [NAN]], None, None),
        (np.ma.array([1, 2], mask=[True, False]), [[NAN], [2]], None, None),
        (pd.Series([1, 2], index=["a", "b"]), [[1], [2]], ("a", "b"), None),
        (pd.DataFrame({"x": [1, 2]}, index=["a", "b"]), [[1], [2]], ("a", "b"), ("x",)),
        (pd.DataFrame([[1], [2]], index=["a", 7]), [[1], [2]], None, None),
        (pd.DataFrame({"x": pd.array([True, None], dtype="boolean")}), [[1], [NAN]], None, ("x",)),
        ({"x": [np.int8(1), np.True_, 0.5, None]}, [[1], [1], [0.5], [NAN]], None, ("x",)),
    ],
)
def test_numbers_come_with_their_names(value, cells, rows, columns, session):
    session["m"] = value
    assert (session["m"].shape, session["m"].row_names, session["m"].column_names) == (np.shape(cells), rows, columns)
    close(session["m"], cells)


def test_every_librarys_missing_value_is_empty_text_but_their_spellings_are_not(session):
    session["m"] = {"s": ["None", "nan", 1, None, NAN, pd.NA, pd.NaT]}
    same_table(session["m"], Matrix.of_columns({"s$": ["None", "nan", "1", "", "", "", ""]}))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("a b", 1, "cannot be the name"),
        ("m$", 1, "cannot be the name"),
        ("m", pd.DataFrame([[1, 2]], columns=["x", "x"]), "the same name"),
        ("m", {}, "needs columns"),
        ("m", {"x": [[1, 2]]}, "needs columns"),
        ("m", {"x": [1, np.inf]}, "infinite"),
        ("m", ["1"], "needs numbers"),
        ("m", [b"1"], "needs numbers"),
        ("m", np.array([1], "datetime64[D]"), "needs numbers"),
        ("m", np.array([1], "timedelta64[D]"), "needs numbers"),
    ],
)
def test_what_cannot_be_a_matrix(name, value, message, session):
    with pytest.raises(SycError, match=message):
        session[name] = value


def test_a_session_is_a_mapping_of_its_matrices(session):
    session.run("MAT a=1\nMAT b=2\nQUIT\nMAT c=3")
    assert ("A" in session, "c" in session) == (True, False)
    for name in session:
        del session[name]
    assert list(session) == []
    with pytest.raises(SycError, match="no matrix named a"):
        del session["a"]


def test_data_keep_their_row_names_and_their_kind(session):
    session.run("USE youth / MATRIX=r")
    session.data = session["r"]
    assert (session.data.row_names, session.data.traits[:2]) == (session["r"].row_names, ("CORRELATION", 305))


def test_results_are_those_of_one_call(session):
    first = session.run("USE usdata\nMAT ab=1\nMAT ac=2\nSHOW ab\nSHOW ac")
    assert session.run("MAT d=1") == []
    assert [first.table(title).values[0, 0] for title in ("A", "aC")] == [1, 2]
    assert "for teaching" in said(first)
    assert "> MAT e=1" in str(session.run("ECHO ON\nMAT e=1"))
    with pytest.raises(SycError, match="no table titled b"):
        first.table("b")


@pytest.mark.parametrize(
    ("shape", "cells"), [((60, 24), 60 * 24), ((61, 24), 20 * 24), ((60, 25), 60 * 8), ((61, 25), 20 * 8)]
)
def test_a_notebook_shows_the_corners_of_a_table_of_over_60_rows_or_24_columns(shape, cells, session):
    session["m"] = np.full(shape, 0.5)
    results = session.run("SHOW m")
    for shown in (pretty(results), results._repr_html_()):
        assert shown.count("0.500") == cells
        assert ("Add / ALL" in shown) == (shape != (60, 24))
    for whole in (str(results), pretty(session.run("SHOW m / ALL"))):
        assert whole.count("0.500") == np.prod(shape)
