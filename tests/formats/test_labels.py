"""Labels and names in SPSS and Stata files, and the names that tables of other kinds keep."""

import pandas as pd
import pyreadstat
import pytest

from interp import Matrix
from tests.support import make, opened, said


def test_names_shows_another_programs_labels_and_missing_codes(session):
    frame = pd.DataFrame({"q": [1.0, 9], "r": [1.0, 2]})
    pyreadstat.write_sav(frame, "f.sav", column_labels=["Age in years", "r"], missing_ranges={"q": [9]})
    (table,) = session.run("USE f.sav\nNAMES").tables
    cells = {heading.rstrip("$"): list(column) for heading, column in table.matrix.to_dict().items()}
    assert (cells["Label"], cells["Missing codes"]) == (["Age in years", ""], ["9", ""])


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_names_that_would_collide_are_stored_apart(suffix, session):
    names = ["F" * 62 + "(1)", "f" * 62 + "_1"] if suffix == "sav" else ["F" * 30 + "(1)", "f" * 30 + "_1"]
    session.data = {name: [1] for name in names}
    session.run(f"DSAVE f.{suffix}")
    assert opened(f"f.{suffix}").column_names == tuple(names)


def test_a_first_column_of_words_named_rowname_is_row_names():
    make("f.csv", "ROWNAME_,x\n1,1\nnone,2\n3,3\n")
    assert opened("f.csv").row_names == ("1", "none", "3")


def test_loadings_are_no_matrix_of_covariances_whatever_their_names(session):
    session.run("USE youth\nFACTOR\nESTIMATE / NUMBER=8 NAME=m")
    loadings = session["m"]
    session["n"] = Matrix(loadings.values, loadings.row_names, loadings.row_names, loadings.traits)
    assert "covariance" not in said(session.run("SAVE f / MATRIX=n\nUSE f"))


@pytest.mark.parametrize(("last", "is_matrix"), [("b", True), ("c", False)])
def test_a_stray_word_does_not_hide_that_a_table_is_a_matrix(last, is_matrix, session):
    make("f.csv", f",a,b\na,4,n/a\n{last},1,9\n")
    assert ("covariance matrix" in said(session.run("USE f"))) == is_matrix
