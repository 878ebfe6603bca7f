"""Setting and showing labels, and what the data commands do with labels, missing codes and padded numbers."""

import json

import numpy as np
import pytest

from interp import Matrix, render
from interp.model.plots import Plot
from tests.formats.test_dictionary import CASES, FORMS, SAV, seen
from tests.support import close, make, refusal, said

AGREEMENT = {1: "Disagree", 2: "Neutral", 3: "Agree"}


def after(session, commands, name="q"):
    """A variable's values, label, value labels and codes, as SPSS would find them."""
    session.run(f"USE '{SAV}'\n{commands}\nDSAVE out.sav")
    found = seen("out.sav")
    codes = [each["lo"] for each in found["codes"].get(name, [])]
    return found["values"][name], found["labels"][name], found["value labels"].get(name, {}), codes


@pytest.mark.parametrize(
    ("commands", "values"),
    [
        ("SORT id", [-8, 3, -9, 1]),
        ("IF id=4 THEN DELETE", [-9, 3, -8]),
        ("SELECT id<4\nEXTRACT part\nUSE part", [-9, 3, -8]),
        (f"APPEND '{SAV}' '{SAV}'", [1, -9, 3, -8] * 2),
        (f"REPEAT 2\nLET id=CASE*3\nDSAVE more\nMERGE more '{SAV}' / id", [-8, 3, -9, 1, None]),
        ("IF id=3 THEN LET q=2", [1, 2, 3, -8]),
        ("IF id=3 THEN LET q=.", [1, None, 3, -8]),
        ("LET old=q\nDROP q\nLET q=old", [1, -9, 3, -8]),
        ("LET q=q+0", [1, -9, 3, -8]),
    ],
)
def test_each_case_keeps_its_code(commands, values, session):
    assert after(session, commands) == (values, "I feel calm", AGREEMENT | {-9: "Refused"}, [-9, -8])


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("LET q=id", ([4, 3, 2, 1], None, {}, [])),
        ("LET q=4-q", ([3, -9, 1, -8], "I feel calm (changed)", {-9: "Refused"}, [-9, -8])),
        ("LET q=q-10", ([-9, None, -7, -8], "I feel calm (changed)", {}, [-8])),
        ("RANK q", ([1, -9, 2, -8], "I feel calm (ranked)", {-9: "Refused"}, [-9, -8])),
        ("STANDARDIZE q / RANGE", ([0, -9, 1, -8], "I feel calm (standardized)", {-9: "Refused"}, [-9, -8])),
        (
            "RECODE q / 1=3 3=1",
            ([3, -9, 1, -8], "I feel calm", {3: "Disagree", 2: "Neutral", 1: "Agree", -9: "Refused"}, [-9, -8]),
        ),
        ("RECODE q / 1..2=0 -9=7", ([0, 7, 3, -8], "I feel calm", {3: "Agree", 7: "Refused"}, [-9, -8])),
        ("IF id=4 THEN RECODE q / 1=3 3=1", ([3, -9, 3, -8], "I feel calm", {2: "Neutral", -9: "Refused"}, [-9, -8])),
    ],
)
def test_labels_and_codes_move_or_go(commands, expected, session):
    assert after(session, commands) == expected


def test_files_that_disagree_about_a_label_or_a_code(session):
    session.run("REPEAT 1\nLET q=-9\nLABEL q / 1='Agree' 2='Neutral'\nDSAVE other")
    warnings = said(session.run(f"APPEND '{SAV}' other"))
    assert "different labels" in warnings
    assert "is a value in another" in warnings
    values, _, labels, codes = after(session, f"APPEND '{SAV}' other")
    assert (values, labels, codes) == ([1, None, 3, -8, -9], {2: "Neutral", 3: "Agree"}, [-8])


@pytest.mark.parametrize(
    ("pairs", "labels"),
    [
        ("1='Male' 2=\"It's, a=b\"", {1: "Male", 2: "It's, a=b"}),
        ("1=first, 2=2nd,\n 3 = very good 4=<5", {1: "first", 2: "2nd", 3: "very good", 4: "<5"}),
        ("-1='No' .5='Half' .='Missing'", {-1: "No", 0.5: "Half"}),
        ("1,2='low' 3..='high'", {1: "low", 2: "low", 3: "high", 4: "high"}),
        ("..1='a' 2..3='b'\nLABEL id / 2=''", {1: "a", 3: "b"}),
        ("1='a'\nLABEL id", {}),
        ("1='a'\nLABEL", {}),
    ],
)
def test_the_forms_of_label(pairs, labels, session):
    assert after(session, f"LABEL id / {pairs}", "id")[2] == labels


@pytest.mark.parametrize(
    "command", ["LABEL no / 1=a", "LABEL id / NTAB", "LABEL id / a=b", "VARLAB no / a", "IDVAR no"]
)
def test_a_label_that_cannot_be_set_is_a_warning(command, session):
    assert "is skipped" in said(session.run(command))
    assert "is skipped" in said(session.run(f"USE '{SAV}'\n{command}"))


def test_listings_and_groups_show_labels_and_dates(session):
    results = session.run(f"USE '{SAV}'\nLIST sex town born")
    assert "1 Male Bern 1990-01-01 2 Female 1959-12-31" in said(results)
    close(results.tables[0].matrix.column(0), [1, 2, 2, 1])
    assert json.loads(render.report("json", results.tables))[0]["cell_labels"]["sex"][0] == "Male"
    for display, text in (("LABEL", "Female"), ("BOTH", "2) Female"), ("DATA", "2")):
        assert f"Results for sex = {text} =" in said(session.run(f"LDISPLAY {display}\nBY sex\nSTATISTICS id"))


def test_loadings_show_wording_and_keep_their_names(session):
    session.run("USE usdata\nVARLAB wine / 'Wine a head'\nFACTOR")
    results = session.run("SAVE f / LOADINGS\nESTIMATE / NAME=m")
    assert "WINE: Wine a head" in said(results)
    assert "WINE: Wine a head" in [each for each in results if isinstance(each, Plot)][-1].panels[0].y.categories
    assert session["m"].row_names == ("SPIRITS", "WINE", "BEER")
    assert "Wine a head" not in said(session.run("VDISPLAY NAME\nESTIMATE"))
    assert "WINE: " not in said(session.run("VDISPLAY LABEL\nESTIMATE"))


def test_idvar_names_cases_and_goes_into_scores(session):
    assert "STATE$ WINE Alabama" in said(session.run("USE usdata\nIDVAR state\nLIST state wine / N=1"))
    session.run("FACTOR\nSAVE scores\nESTIMATE / NUMBER=1\nUSE scores")
    assert session.data.column_names == ("STATE$", "FACTOR(1)")


def test_words_become_labelled_numbers(session):
    session.data = {"q1$": ["Agree", " agree ", "", "N/A"], "q2$": ["DISAGREE", "Agree", "3", "Agree"]}
    session.run("VARLAB q1 / 'Calm'\nBY q2")
    assert "RECODE q1$ / 'Agree'=1" in refusal(session, "STATISTICS q1")
    assert "no number for 'N/A', first in case 4" in refusal(session, "RECODE q1..q2 / 'Agree'=4 'Disagree'=2")
    results = session.run("RECODE q1..q2 / 'Agree'=4 'Disagree'=2 'n/a'=.\nDSAVE f.sav\nSTATISTICS")
    assert "q2 = Disagree" in said(results)
    found = seen("f.sav")
    assert found["values"] == {"q1": [4, 4, None, None], "q2": [2, 4, 3, 4]}
    assert (found["labels"]["q1"], found["value labels"]["q1"]) == ("Calm", {4: "Agree", 2: "Disagree"})


def test_one_recode_serves_a_survey(session):
    session.run(f"USE '{CASES / 'likert-words.csv'}'")
    first, last = session.data.column_names[1], session.data.column_names[-1]
    scale = "'Strongly disagree'=1 'Disagree'=2 'Neutral'=3 'Agree'=4 'Strongly agree'=5"
    assert "Cases: 40 used" in said(session.run(f"RECODE {first}..{last} / {scale}\nFACTOR\nESTIMATE"))


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("IF x=1 THEN RECODE s / 'a'=1", "not under IF"),
        ("RECODE s / 'a'=1 'b'='c'", "must be numbers"),
        ("SELECT s='a'\nRECODE s / 'a'=1", "in use by SELECT"),
        ("RECODE x$ / 'a'=1", "a variable of that name"),
    ],
)
def test_words_that_cannot_become_numbers(commands, message, session):
    make("f.csv", "x,s$,x$\n1,a,a\n")
    assert message in refusal(session, f"USE f.csv\n{commands}")


@pytest.fixture
def padded(session):
    session["m"] = Matrix.of_columns({"id": ["010", "007", "100"], "x": [1, 2, 3]})
    session.run("SAVE padded / MATRIX=m\nUSE padded")
    return session


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("LET id=id+1", [11, 8, 101]),
        ("RANK id", [2, 1, 3]),
        ("STANDARDIZE id / RANGE", [3 / 93, 0, 1]),
        ("SORT id / D", ["100", "010", "007"]),
        ("RECODE id / 8..10=9", ["009", "007", "100"]),
        ("IF id=7 THEN LET id=.", ["010", "", "100"]),
        ("IF id=7 THEN LET id=x", [10, 2, 100]),
    ],
)
def test_padded_numbers_are_numbers(command, expected, padded):
    padded.run(command)
    assert padded.data.column(0).tolist() == expected


@pytest.mark.parametrize("form", FORMS)
def test_padded_numbers_survive(form, padded):
    results = padded.run(f"LABEL id / 7='Bond'\nDSAVE f.{form}\nUSE f.{form}\nSTATISTICS id / SUM\nLIST")
    close(results.tables[0].matrix, [[117]])
    assert padded.data.to_dict()["id"].tolist() == ["010", "007", "100"]
    assert ("Bond" in said(results)) == (form != "dta")


def test_padded_keys_pair_with_plain_ones(padded):
    padded.data = {"id": [7, 200], "y": [5, 6]}
    padded.run("DSAVE plain")
    for files in ("plain padded", "padded plain"):
        padded.run(f"MERGE {files} / id")
        merged = padded.data.to_dict()
        assert merged["id"].tolist() == ["007", "010", "100", "200"]
        close([merged["x"], merged["y"]], [[2, 1, 3, np.nan], [5, np.nan, np.nan, 6]])
    assert "id = 007" in said(padded.run("APPEND padded plain\nBY id\nSTATISTICS x / N"))
    assert padded.data.column(0).tolist() == ["010", "007", "100", "7", "200"]


def test_long_keys_pair_with_short_ones(session):
    session.data = {"id$": ["123456789012345678", "123456789012345679", "12"], "x": [1, 2, 3]}
    session.run("DSAVE long\nREPEAT 1\nLET id=12\nLET y=9\nDSAVE short\nMERGE short long / id")
    merged = session.data.to_dict()
    assert merged["id$"].tolist() == ["12", "123456789012345678", "123456789012345679"]
    close([merged["x"], merged["y"]], [[3, 1, 2], [9, np.nan, np.nan]])
