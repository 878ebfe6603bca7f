"""What each format holds of labels and missing codes, on either side of each limit in docs/labels.md."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.formats.test_dictionary import CASES, seen
from tests.support import close, said


def coded(name, values, codes, labels=None):
    options = {"missing_ranges": {"q": codes}, "variable_value_labels": {"q": labels or {}}}
    pyreadstat.write_sav(pd.DataFrame({"q": values}), name, **options)


def listed(session, heading):
    cells = session.run("NAMES").tables[0].matrix.to_dict()
    return {name.rstrip("$"): column for name, column in cells.items()}[heading][0]


@pytest.mark.parametrize(("form", "length", "kept"), [("sav", 255, 255), ("sav", 256, 255), ("dta", 80, 80)])
def test_a_long_variable_label(form, length, kept, session):
    notes = said(session.run(f"REPEAT 1\nLET q=1\nVARLAB q / '{'a' * length}'\nDSAVE f.{form}"))
    assert (seen(f"f.{form}")["labels"]["q"], "are cut" in notes) == ("a" * kept, kept < length)


@pytest.mark.parametrize(("form", "length", "kept"), [("sav", 120, 120), ("sav", 121, 120), ("dta", 400, 400)])
def test_the_longest_value_label(form, length, kept, session):
    notes = said(session.run(f"REPEAT 1\nLET q=1\nLABEL q / 1='{'a' * length}'\nDSAVE f.{form}"))
    assert (seen(f"f.{form}")["value labels"]["q"], "are cut" in notes) == ({1: "a" * kept}, kept < length)


@pytest.mark.parametrize(("value", "is_kept"), [(-2, True), (1.5, False), (2_147_483_620, True), (-3e9, False)])
def test_stata_labels_only_whole_numbers_that_fit_a_long(value, is_kept, session):
    notes = said(session.run(f"REPEAT 1\nLET q=1\nLABEL q / 1='one' {value}='other'\nDSAVE f.dta"))
    assert seen("f.dta")["value labels"]["q"] == {1: "one"} | ({value: "other"} if is_kept else {})
    assert ("are left out" in notes) != is_kept


@pytest.mark.parametrize(
    ("codes", "more", "has_stand_ins"),
    [
        ([7, 8], [9], False),
        ([6, 7, 8], [9], True),
        ([{"lo": 7, "hi": 8}], [9], False),
        ([{"lo": 7, "hi": 8}, 6], [9], True),
        ([{"lo": 7, "hi": 8}], [{"lo": 9, "hi": 10}], True),
    ],
)
def test_spss_holds_three_codes_or_one_and_a_range(codes, more, has_stand_ins, session):
    coded("a.sav", [-1001.0, 7, 8], codes, {8: "Refused"})
    coded("b.sav", [9.0], more)
    session.run("APPEND a.sav b.sav")
    declared = listed(session, "Missing codes")
    assert ("USE restores them" in said(session.run("DSAVE f.sav"))) == has_stand_ins
    close(pyreadstat.read_sav("f.sav")[0]["q"], [-1001, np.nan, np.nan, np.nan])
    found = seen("f.sav")
    values = found["values"]["q"]
    assert (len(set(values)), values == [-1001, 7, 8, 9]) == (4, not has_stand_ins)
    assert found["value labels"]["q"] == {values[2]: "Refused"}
    session.run("USE f.sav")
    assert (listed(session, "Missing codes"), listed(session, "Value labels")) == (declared, "8=Refused")
    session.run("RECODE q / 7=1 8=2 9=3")
    close(session.data.column(0), [-1001, 1, 2, 3])


def test_stand_ins_are_not_undone_once_another_program_declares_other_codes(session):
    coded("a.sav", [1.0, 7], [6, 7, 8])
    coded("b.sav", [9.0], [9])
    session.run("APPEND a.sav b.sav\nDSAVE f.sav")
    frame, meta = pyreadstat.read_sav("f.sav", user_missing=True)
    pyreadstat.write_sav(frame, "g.sav", note=meta.notes, missing_ranges={"q": [1]})
    session.run("USE g.sav")
    assert listed(session, "Missing codes") == "1"
    close(session.data.column(0), [np.nan, *frame["q"][1:]])


@pytest.mark.parametrize("count", [26, 27])
def test_stata_holds_26_codes(count, session):
    codes = [100.0 + number for number in range(count)]
    coded("f.sav", [1, *codes], [{"lo": 100, "hi": 200}])
    assert ("simply missing" in said(session.run("USE f.sav\nDSAVE g.dta"))) == (count > 26)
    assert seen("g.dta")["values"]["q"] == [1, *"abcdefghijklmnopqrstuvwxyz", None][: count + 1]
    session.run("USE g.dta\nDSAVE back.sav")
    assert seen("back.sav")["values"]["q"] == [1, *codes[:26], None][: count + 1]


def test_a_stand_in_is_not_a_tag_that_is_in_use(session):
    coded("a.sav", [1.0, -9], [-9])
    pyreadstat.write_dta(pd.DataFrame({"q": [2.0, "a"]}), "b.dta", missing_user_values={"q": ["a"]})
    session.run("APPEND a.sav b.dta\nLABEL q / .a='Away' -9='Refused'\nDSAVE f.dta")
    found = seen("f.dta")
    assert (found["values"]["q"], found["value labels"]["q"]) == ([1, "b", 2, "a"], {"a": "Away", "b": "Refused"})


def test_spss_holds_three_texts_as_codes_and_stata_none(session):
    coded("a.sav", ["yes", "12345678", "b", "c"], ["12345678", "b", "c"])
    coded("b.sav", ["d"], ["d"])
    assert "simply missing" not in said(session.run("USE a.sav\nDSAVE three.sav"))
    assert seen("three.sav")["values"]["q"] == ["yes", "12345678", "b", "c"]
    assert "simply missing" in said(session.run("DSAVE none.dta"))
    assert seen("none.dta")["values"]["q"] == ["yes", "", "", ""]
    assert "simply missing" in said(session.run("APPEND a.sav b.sav\nDSAVE four.sav"))
    assert seen("four.sav")["values"]["q"] == ["yes", "12345678", "b", "c", ""]


@pytest.mark.parametrize(("code", "is_kept"), [("ungültg", True), ("ungültig", False)], ids=["8 bytes", "9 bytes"])
def test_spss_holds_a_text_code_of_eight_bytes_not_eight_letters(code, is_kept, session):
    """In Windows-1252 either code fits. In UTF-8, which is what is written, the second does not."""
    filler = "x" * len(code)
    coded("f.sav", ["yes", filler], [filler])
    Path("f.sav").write_bytes(Path("f.sav").read_bytes().replace(filler.encode(), code.encode("cp1252")))
    session.run("USE f.sav / ENCODING='cp1252'")
    assert listed(session, "Missing codes") == code
    assert ("simply missing" in said(session.run("DSAVE g.sav"))) != is_kept
    assert seen("g.sav")["values"]["q"] == ["yes", code if is_kept else ""]


@pytest.mark.parametrize("form", ["syd", "parquet", "dta"])
@pytest.mark.parametrize(("low", "high", "values"), [(-np.inf, -1, [-1e9, -1, 0]), (990, np.inf, [1e9, 990, 989])])
def test_a_range_with_an_open_end(form, low, high, values, session):
    coded("f.sav", np.array(values, float), [{"lo": low, "hi": high}])
    session.run(f"USE f.sav\nDSAVE g.{form}\nUSE g.{form}\nDSAVE back.sav")
    close(session.data.column(0), [np.nan, np.nan, values[2]])
    assert seen("back.sav") == seen("f.sav")


@pytest.mark.parametrize(("form", "note"), [("dta", "does not record that w is the weight"), ("csv", "weighting")])
def test_a_note_says_that_the_weight_is_not_saved(form, note, session):
    assert note in said(session.run(f"USE '{CASES / 'weighted.sav'}'\nDSAVE f.{form}"))


@pytest.mark.parametrize("form", ["syd", "sav", "parquet"])
def test_a_weight_that_only_a_command_has_set_is_not_saved(form, session):
    assert "in force" not in said(session.run(f"REPEAT 2\nLET w=CASE\nWEIGHT w\nDSAVE f.{form}\nUSE f.{form}"))


def test_the_weight_is_found_after_labels_and_codes_of_any_length(session):
    frame = pd.DataFrame({"a": [1.0], "b": [2.0], "w": [7.0], "z": [3.0]})
    ranges = {"a": [8, 9], "b": [{"lo": 8, "hi": 9}, 5]}
    pyreadstat.write_sav(frame, "f.sav", column_labels=["Label", "Abc", None, None], missing_ranges=ranges)
    with Path("f.sav").open("r+b") as file:
        file.seek(76)
        file.write(b"\3")
    assert "FREQUENCY w" in said(session.run("USE f.sav"))
