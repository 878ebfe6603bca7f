"""Row names and identifiers through APPEND, MERGE, SORT and saved scores."""

import numpy as np
import pytest

from tests.support import close, make, refusal, said


@pytest.fixture(autouse=True)
def files(folder):
    make("named.csv", ",x,y\nohio,3,1\nutah,1,2\niowa,2,4\n")
    make("other.csv", ",z\nmaine,7\ntexas,8\nidaho,9\nalaska,10\n")
    make("plain.csv", "x,z\n5,7\n6,8\n")


@pytest.mark.parametrize(
    ("commands", "names"),
    [
        ("APPEND named plain", ("ohio", "utah", "iowa", "", "")),
        ("APPEND plain plain", None),
        ("MERGE plain plain", None),
        ("MERGE named plain", ("ohio", "utah", "iowa")),
        ("MERGE plain named", ("ohio", "utah", "iowa")),
        ("MERGE named other", ("ohio", "utah", "iowa", "alaska")),
        ("MERGE named named", ("ohio", "utah", "iowa")),
        ("MERGE named plain / x", ("utah", "iowa", "ohio", "", "")),
        ("USE named\nSORT x\nDROP y", ("utah", "iowa", "ohio")),
        ("USE named\nFACTOR\nWORK s\nESTIMATE\nUSE s", ("ohio", "utah", "iowa")),
        ("USE named\nFACTOR\nWORK s / DATA\nESTIMATE\nUSE s", ("ohio", "utah", "iowa")),
    ],
)
def test_row_names_stay_with_their_cases(commands, names, session):
    assert "paired by" not in said(session.run(commands))
    assert session.data.row_names == names


def test_selected_cases_are_listed_by_name(session):
    assert session.run("USE named\nSELECT x<3\nLIST").table("Cases").row_names == ("utah", "iowa")


def test_a_key_may_repeat_in_either_file_and_the_refusal_names_one_that_repeats_in_both(session):
    make("twice.csv", "x,w\n6,1\n5,2\n6,3\n")
    session.run("MERGE twice plain / x")
    close(session.data, [[5, 2, 7], [6, 1, 8], [6, 3, 8]])
    assert "The key 6 repeats" in refusal(session, "MERGE twice twice / x")


def test_a_variable_may_be_empty_in_every_file(session):
    session.run("USE plain\nLET z=.\nDSAVE empty\nAPPEND empty empty")
    close(session.data.to_dict()["z"], [np.nan] * 4)


def test_a_shared_variable_that_does_not_tell_cases_apart_is_no_licence_to_merge(session):
    session.run("USE plain\nLET k=1\nDSAVE a\nSORT x / D\nDSAVE b")
    assert "wrong cases" in refusal(session, "MERGE a b")


def test_nor_are_repeated_row_names(session):
    session.run("MAT m=1\nROWNAME m=p\nMAT m=m//m\nSAVE same / MATRIX=m")
    session.run("USE same\nLET x=CASE\nDSAVE a\nSORT x / D\nDSAVE b")
    assert "wrong cases" in refusal(session, "MERGE a b")


def test_appended_cases_keep_the_order_of_the_first_file(session):
    session.run("USE plain\nSORT x / D\nDSAVE turned\nAPPEND turned named\nDSAVE long")
    assert "wrong cases" in refusal(session, "MERGE plain long")
    assert "5 cases" in said(session.run("MERGE turned long"))


def test_repeated_variables_are_numbered_past_the_names_that_are_taken(session):
    make("taken.csv", "x,x_2\n1,2\n")
    session.run("MERGE taken taken")
    assert session.data.column_names == ("x", "x_2", "x_3", "x_2_2")
