"""Values stay with their cases through SORT, BY and MERGE."""

import shutil

import numpy as np
import pytest

from interp import Session
from tests.support import close, make, opened, refusal, said

SCORES = "FACTOR\nMODEL spirits wine beer\nSAVE {}\nESTIMATE / NUMBER=1"


@pytest.mark.parametrize("name", ["sc", "sc.csv"])
@pytest.mark.parametrize("change", ["SORT wine", "IF CASE=2 THEN DELETE", "SORT wine\nWORK w\nRUN\nUSE w"])
def test_scores_of_moved_cases_are_not_merged_by_place(change, name, session):
    session.run(f"USE usdata\nDSAVE u\nUSE u\n{change}\n{SCORES.format(name)}")
    for merging in (session, Session()):
        assert "SAVE / DATA" in refusal(merging, f"MERGE u {name}")
        assert "wrong cases" in refusal(merging, f"MERGE {name} usdata")


def test_nor_are_those_of_a_keyed_merge_or_an_extract(session):
    make("a.csv", "id,spirits,wine\n3,1,2\n1,2,1\n2,4,4\n4,3,7\n")
    make("b.csv", "id,beer\n1,5\n2,3\n3,9\n4,1\n")
    assert "wrong cases" in refusal(session, f"MERGE a b / id\n{SCORES.format('sc')}\nMERGE a sc")
    assert "4 cases" in said(session.run("MERGE b sc"))
    assert "wrong cases" in refusal(session, "USE a\nSELECT id<3\nEXTRACT part\nMERGE a part")


@pytest.mark.parametrize(
    "commands",
    [
        "SORT wine\nDSAVE u\n{}",
        "SORT wine\n{}\nDSAVE u",
        "LET n=CASE\nDSAVE u\nSORT wine\nSORT n\n{}",
        "LET n=CASE\nDSAVE u\nSORT wine\n{0} SORT\nSAVE both / DATA\nESTIMATE / NUMBER=1\nUSE both\nSORT n\nDSAVE sc",
    ],
)
def test_files_in_one_order_are_merged(commands, session):
    session.run(f"USE usdata\n{commands.format(SCORES.format('sc'))}\nMERGE u sc")
    merged = session.data.to_dict()
    values = np.column_stack([merged[name] for name in ("SPIRITS", "WINE", "BEER")])
    roots, vectors = np.linalg.eigh(np.corrcoef(values.T))
    standard = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    close(merged["FACTOR(1)"], standard @ np.abs(vectors[:, -1]) / np.sqrt(roots[-1]))


def test_row_names_pair_the_cases(session):
    make("a.csv", ",x\nohio,1\nutah,2\niowa,3\n")
    make("b.csv", ",y\nIowa,30\nmaine,40\nohio,10\n")
    assert "paired by their row names" in said(session.run("MERGE a b"))
    assert session.data.row_names == ("ohio", "utah", "iowa", "maine")
    close(session.data, [[1, 10], [2, np.nan], [3, 30], [np.nan, 40]])


def test_numbers_with_a_stray_word_are_never_ordered_as_text(session):
    make("f.csv", "x,y\n10,1\n9,2\nn/a,3\n100,4\n")
    session.run("USE f")
    for command in ("SORT x", "SELECT x>'5'", "RECODE x / '1'..'9'='0'"):
        assert "case 3 is 'n/a'" in refusal(session, command)
    session.run("BY x\nSAVE s\nSTATISTICS y / MEAN")
    assert opened("s").column(0).tolist() == ["9", "10", "100", "n/a"]


@pytest.mark.parametrize("form", ["ELSEIF {} THEN\n{}", "ELSE IF {} THEN\n{}", "ELSE IF {} THEN {}"])
def test_arms_are_not_nesting(form, session):
    is_block = "\n" in form
    for condition, command in (("k={}", "MAT found={}"), ("CASE={}", "LET found={}")):
        arms = [form.format(condition.format(n), command.format(-n)) for n in range(1, 1201)]
        text = "\n".join(arms).removeprefix("ELSE").strip() + ("\nENDIF" if is_block else "")
        session.run(f"REPEAT 1200\nMAT k=1199\n{text}")
    close(session["found"], [[-1199]])
    close(session.data, -np.arange(1, 1201)[:, None])


def test_the_order_follows_copies(session):
    make("a.csv", "spirits,wine,beer\n1,2,5\n2,1,3\n4,4,9\n3,7,1\n")
    Session().run(f"USE a\nSORT wine\n{SCORES.format('sc')}")
    shutil.copytree(".", "copy")
    assert "wrong cases" in refusal(session, "MERGE copy/a copy/sc")
