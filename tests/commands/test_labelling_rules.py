"""The rules that docs/labels.md gives for commands, each with a case on either side of it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.commands.test_labelling import AGREEMENT, after
from tests.formats.test_dictionary import CASES, SAV, seen
from tests.support import close, make, said

WEIGHTED = CASES / "weighted.sav"
LABELS = AGREEMENT | {-9: "Refused"}


@pytest.mark.parametrize(
    ("commands", "values", "label", "labels", "codes"),
    [
        ("RECODE q / .=0", [1, 0, 3, 0], "I feel calm", LABELS, [-9, -8]),
        ("RECODE q / -8=5 .=0", [1, 0, 3, 5], "I feel calm", LABELS, [-9, -8]),
        ("RECODE q / -9=.", [1, None, 3, -8], "I feel calm", AGREEMENT, [-9, -8]),
        ("RECODE q / 3=.", [1, -9, None, -8], "I feel calm", {1: "Disagree", 2: "Neutral", -9: "Refused"}, [-9, -8]),
        ("RECODE q / 1=-9", [-9, None, 3, -8], "I feel calm", {2: "Neutral", 3: "Agree"}, [-8]),
        ("IF id=4 THEN LET q=-1", [-1, -9, 3, -8], "I feel calm", LABELS, [-9, -8]),
        ("IF id=4 THEN LET q=-9", [-9, None, 3, -8], "I feel calm", AGREEMENT, [-8]),
        ("IF id>2 THEN LET q=id", [4, 3, 3, -8], "I feel calm (changed)", {-9: "Refused"}, [-9, -8]),
        ("LET (q)=@*2", [2, -9, 6, -8], "I feel calm (changed)", {-9: "Refused"}, [-9, -8]),
        ("LET q=Q*2\nLET q=q*2", [4, -9, 12, -8], "I feel calm (changed)", {-9: "Refused"}, [-9, -8]),
        ("LET q=id+1", [5, 4, 3, 2], None, {}, []),
        ("VARLAB q", [1, -9, 3, -8], None, LABELS, [-9, -8]),
        ("VARLAB id q / 'It''s a/b'", [1, -9, 3, -8], "It's a/b", LABELS, [-9, -8]),
        ("LABEL sex", [1, -9, 3, -8], "I feel calm", LABELS, [-9, -8]),
        ("LABEL / 1='a'", [1, -9, 3, -8], "I feel calm", LABELS, [-9, -8]),
        ("LABEL id q / 1='No'", [1, -9, 3, -8], "I feel calm", LABELS | {1: "No"}, [-9, -8]),
    ],
)
def test_what_a_command_leaves(commands, values, label, labels, codes, session):
    assert after(session, commands) == (values, label, labels, codes)


@pytest.mark.parametrize(
    ("command", "dropped"),
    [
        ("LET q=id", ["value labels", "missing codes"]),
        ("LET q=4-q", ["value labels"]),
        ("IF id=4 THEN LET q=-8", ["missing codes"]),
        ("RECODE q / 1=3 3=1", []),
        ("LET copy=q", []),
    ],
)
def test_a_note_says_what_is_dropped(command, dropped, session):
    notes = said(session.run(f"USE '{SAV}'\n{command}"))
    assert [what for what in ("value labels", "missing codes") if f"Dropped the {what} of q" in notes] == dropped


@pytest.mark.parametrize(
    ("pairs", "labels"), [("1,2='low'", {1: "low"}), ("1='low'", {}), ("1='low' 2='high'", {})], ids=str
)
def test_a_label_survives_a_meeting_only_with_its_like(pairs, labels, session):
    assert after(session, f"LABEL id / {pairs}\nRECODE id / 2=1", "id")[2] == labels


@pytest.mark.parametrize(("length", "is_whole"), [(60, True), (61, False)])
def test_a_label_of_over_60_characters_loses_its_middle(length, is_whole, session):
    label = "Start" + "x" * (length - 8) + "End"
    words = said(session.run(f"REPEAT 2\nLET q=CASE\nVARLAB q / '{label}'\nSTATISTICS q / N")).split()
    (shown,) = {word for word in words if word.startswith("Start")}
    assert (shown == label, len(shown), shown[-3:]) == (is_whole, 60, "End")


@pytest.mark.parametrize(("display", "text"), [("LABEL", "Female"), ("BOTH", "2) Female"), ("DATA", "2")])
def test_idvar_names_the_selected_cases_by_their_labels(display, text, session):
    results = session.run(f"USE '{SAV}'\nLDISPLAY {display}\nIDVAR sex\nSELECT id=3\nLIST id")
    assert results.tables[0].matrix.row_names == (text,)
    assert session.run("IDVAR\nLIST id").tables[0].matrix.row_names == ("2",)


def test_words_that_share_a_number_and_words_that_differ_only_in_case(session):
    session.data = {"s$": ["a", "A", "don\N{RIGHT SINGLE QUOTATION MARK}t  know", "m", "", "9"]}
    session.run("LABEL s / m='Male'\nRECODE s / 'a'=1 'A'=2 'Don''t know'=2 'm'=3 .=0 8..9=7\nDSAVE f.sav")
    found = seen("f.sav")
    assert found["values"]["s"] == [1, 2, 2, 3, 0, 7]
    assert found["value labels"]["s"] == {1: "a", 2: "A / Don't know", 3: "Male"}


def test_recode_picks_the_cases_that_hold_a_text_as_their_code(session):
    pyreadstat.write_sav(pd.DataFrame({"s": ["a", "dk", "no", ""]}), "f.sav", missing_ranges={"s": ["dk", "no"]})
    session.run("USE f.sav\nRECODE s / 'dk'='b'\nDSAVE g.sav")
    assert seen("g.sav")["values"]["s"] == ["a", "b", "no", ""]


@pytest.mark.parametrize("command", ["LET x=VAL(x)", "RECODE x / 'x'=.", "IF CASE=3 THEN LET x=''"])
def test_mending_stray_words_keeps_the_variables_label(command, session):
    make("f.csv", "x,y\n1,1\n2,1\nx,1\n")
    session.run(f"USE f.csv\nVARLAB x / 'Age'\n{command}\nDSAVE f.sav")
    assert (seen("f.sav")["values"]["x"], seen("f.sav")["labels"]["x"]) == ([1, 2, None], "Age")


def test_append_takes_the_first_label_and_the_codes_of_all_files(session):
    for name, label, code in (("a", None, 7), ("b", "Second", 8), ("c", "Third", 9)):
        frame, labels = pd.DataFrame({"q": [1.0, code]}), {"q": {code: name}}
        options = {"column_labels": [label], "missing_ranges": {"q": [code]}, "variable_value_labels": labels}
        pyreadstat.write_sav(frame, f"{name}.sav", **options)
    found = after(session, "APPEND a.sav b.sav c.sav")
    assert found == ([1, 7, 1, 8, 1, 9], "Second", {7: "a", 8: "b", 9: "c"}, [7, 8, 9])


def test_numbers_appended_to_digits_take_their_labels_and_codes_along(session):
    session.data = {"q$": ["12"]}
    session.run("DSAVE digits")
    found = after(session, f"APPEND digits '{SAV}'")
    assert (found[0], found[3]) == (["12", "1", "-9", "3", "-8"], ["-8", "-9"])
    assert found[2] == {str(value): text for value, text in LABELS.items()}


@pytest.mark.parametrize(
    ("command", "is_in_force"),
    [
        ("APPEND w.sav w.sav", True),
        ("APPEND w.sav same", False),
        ("MERGE w.sav other", True),
        ("MERGE other w.sav", True),
        ("MERGE w.sav same", True),
        ("MERGE same w.sav", False),
    ],
)
def test_the_weight_of_combined_files(command, is_in_force, session):
    Path("w.sav").write_bytes(WEIGHTED.read_bytes())
    session.run("REPEAT 4\nLET y=1\nDSAVE other\nLET w=1\nDSAVE same")
    assert ("FREQUENCY w is in force" in said(session.run(command))) == is_in_force


def test_keys_that_are_both_text_pair_only_where_they_are_the_same(session):
    for name, keys in (("a", ["007", "8"]), ("b", ["7", "8"])):
        session.data = {"id$": keys, name: [1, 2]}
        session.run(f"DSAVE {name}")
    session.run("MERGE a b / id")
    assert session.data.column(0).tolist() == ["007", "7", "8"]
    close(session.data.columns[1:], [[1, np.nan, 2], [np.nan, 1, 2]])


def test_text_that_is_all_digits_pairs_with_numbers(session):
    session.data = {"id$": ["000", "-3", "070"], "a": [1, 2, 3]}
    session.run("DSAVE a")
    session.data = {"id": [70, 0, -3, 7], "b": [3, 1, 2, 9]}
    session.run("DSAVE b\nMERGE a b / id\nSORT b")
    assert session.data.column(0).tolist() == ["000", "-3", "070", "7"]
    close(session.data.column(1), [1, 2, 3, np.nan])


def test_a_string_copy_of_padded_numbers_keeps_the_zeros(session):
    make("f.csv", "id,x\n007,1\n010,2\n")
    session.run("USE f.csv\nLET s$=id\nLET copy=id")
    assert session.data.column(2).tolist() == session.data.column(3).tolist() == ["007", "010"]
