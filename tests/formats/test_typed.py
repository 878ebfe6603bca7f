"""Data typed between RUN and ~."""

import numpy as np
import pytest

from interp import Matrix
from tests.support import close, refusal, same_table


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("'it''s'", "it's"),
        ('"a ""b"", c"', 'a "b", c'),
        ("''", ""),
        ("'.'", "."),
        ("NA", "NA"),
        ("O'Neil", "O'Neil"),
        ("'tis", "'tis"),
        ("anna", "anna"),
        ("'", "'"),
    ],
)
def test_a_string(typed, text, session):
    session.run(f"INPUT x s$\nRUN\n1 {typed}\n~")
    assert session.data.column(1).tolist() == [text]


def test_a_missing_number_is_a_point_na_or_nothing_between_commas(session):
    session.run("INPUT a b c\nRUN\n1,,3\n\n. , , NA\n~")
    same_table(session.data, Matrix.of_columns({"a": [1, np.nan], "b": [np.nan] * 2, "c": [3, np.nan]}))


@pytest.mark.parametrize("rows", ["1\n-1 1\n.2 .3 1", "1\n-1\n1\n.2 .3\n1", "1 -1 .2\n-1 1 .3\n.2 .3 1"])
def test_a_matrix_is_full_or_a_triangle_and_a_row_may_run_on(rows, session):
    session.run(f"TYPE CORRELATION\nINPUT a b c\nRUN\n{rows}\n~")
    assert session.data.row_names == ("a", "b", "c")
    close(np.tril(session.data), [[1, 0, 0], [-1, 1, 0], [0.2, 0.3, 1]])


@pytest.mark.parametrize(
    ("kind", "names", "rows", "place", "message"),
    [
        ("RECTANGULAR", "a b", "", "", "No data follow RUN"),
        ("RECTANGULAR", "a b", "1 2\n3 x", "5:3", "x is not a number"),
        ("RECTANGULAR", "a b", "1 2\n3", "5:1", "has 1 value, and INPUT names 2"),
        ("RECTANGULAR", "a b", "1 2 3", "4:1", "has 3 values, and INPUT names 2"),
        ("COVARIANCE", "a b$", "1\n2 3", "", "A covariance matrix has no string variables"),
        ("COVARIANCE", "a b c", "1\n2 3", "5:3", "has 2 rows, and INPUT names 3 variables"),
        ("COVARIANCE", "a b c d", "1\n2 3 4", "5:1", "has 3 values, and the row of b needs 2,"),
        ("COVARIANCE", "a b", "1\n2 3\n4 5\n6", "6:1", "has all its 2 rows before this"),
        ("CORRELATION", "a b", "1\n-1.01 1", "5:1", "-1.01 cannot be a correlation"),
        ("CORRELATION", "a b", "1\n.5 .9", "5:4", "The diagonal of a correlation matrix is 1"),
    ],
)
def test_a_mistake_is_named_at_its_place(kind, names, rows, place, message, session):
    error = refusal(session, f"TYPE {kind}\nINPUT {names}\nRUN\n{rows}\n~")
    assert message in error
    assert f"{place}: error" in error
