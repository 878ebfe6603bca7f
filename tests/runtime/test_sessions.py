"""What a run remembers: its commands, its output, and its state after a failure."""

from pathlib import Path

import pytest

from tests.support import close, make, refusal, said


def test_csave_writes_what_succeeded_with_its_comments(session):
    session.run("REM first\nMAT a=1\nFOR i=1 TO 2\n  MAT a=a+i\nNEXT\nCSAVE early")
    refusal(session, "MAT b=nothing")
    assert "Wrote" in said(session.run("NEW\nCSAVE late"))
    assert Path("late.syc").read_text(encoding="utf-8") == "REM first\nMAT a=1\nFOR i=1 TO 2\n  MAT a=a+i\nNEXT\nNEW\n"


def test_output_and_echo_outlast_new(session):
    text = said(
        session.run("OUTPUT log\nECHO ON\nNEW\nMAT one=1\nECHO OFF\nMAT b=2\nNOTE 'two'\nOUTPUT *\nNOTE 'three'")
    )
    assert "MAT one=1" in text
    assert "MAT b=2" not in text
    log = Path("log.txt").read_text(encoding="utf-8")
    assert "two" in log
    assert "three" not in log


def test_submit_leaves_echo_on_if_it_was(session):
    make("part.syc", "MAT a=1")
    assert "MAT b=2" in said(session.run("ECHO ON\nSUBMIT part / ECHO\nMAT b=2"))


def test_quit_ends_the_run(session):
    session.run("MAT a=1\nFOR i=1 TO 2\nQUIT\nNEXT\nMAT a=2")
    close(session["a"], [[1]])


def test_a_loop_warns_once_and_the_next_command_warns_again(session):
    assert len(session.run("FOR i=1 TO 3\nMAT x=1/0\nNEXT").notes) == 1
    session.run("USE usdata")
    assert len(session.run("SELECT wine>3\nSELECT wine>3").notes) == 2


def test_going_on_after_failures(sycrun):
    make(
        "main.syc",
        "MAT n=0\nFOR i=1 TO 3\nMAT x=nothing\nMAT n=n+1\nNEXT\n"
        "WHILE n<9\nMAT n=n+1\nMAT x=absent\nENDWHILE\n"
        "FOR i=1 TO 1\nMAT x=lost\nMAT n=n*10\nNEXT\nSHOW n\n"
        "USE usdata\nFACTOR\nESTIMATE\nSTIMATE\nGSAVE stale\n"
        "INPUT a a\nRUN\n1 2\n~\nCSAVE good",
    )
    done = sycrun("--keep-going", "main.syc")
    assert "40.000" in done.stdout
    assert done.stderr.count("no matrix named nothing") == 1
    assert "no such plot" in done.stderr
    assert "since INPUT failed" in done.stderr
    assert "STIMATE" not in Path("good.syc").read_text(encoding="utf-8").split()


@pytest.mark.parametrize(("opener", "closer"), [("IF 1 THEN\n", "ENDIF\n"), ("WHILE 0\n", "ENDWHILE\n")])
def test_blocks_nest_forty_deep(opener, closer, session):
    session.run(opener * 40 + closer * 40)
    assert "more than 40 deep" in refusal(session, opener * 41 + closer * 41)


def test_submit_counts_towards_that_depth(session):
    for depth in (39, 40):
        make(f"deep{depth}.syc", "IF 1 THEN\n" * depth + "MAT a=1\n" + "ENDIF\n" * depth)
    session.run("SUBMIT deep39")
    assert "Blocks and SUBMIT are nested more than 40 deep" in refusal(session, "SUBMIT deep40")


def test_a_token_holds_a_million_characters(session):
    session.run(f"TOKEN &a={'x' * 999}\nTOKEN &b={'&a.' * 1000}")
    assert "at most 1,000,000 characters" in refusal(session, "TOKEN &c=&b.")


def test_a_slash_parts_folders_or_starts_options(session):
    make("data/s.csv")
    make("data/matrix.csv")
    assert "3 cases" in said(session.run("USE data/s.csv"))
    assert "matrix m" in said(session.run("USE data/s.csv/MATRIX=m"))
    assert "could be a file in the folder data" in refusal(session, "USE data/matrix")
    session.run("DSAVE data/d\nDSAVE flat/d")
    assert Path("data/d.syd").exists()
    assert Path("flat.syd").exists()


def test_a_matrix_is_named_for_its_file(session):
    make("wave 1.csv")
    session.run("MATRIX\nUSE 'wave 1.csv'")
    assert list(session) == ["wave_1"]


def test_numbers_with_a_stray_word(session):
    make("f.csv", "x,y\n10,1\n9,2\nabsent,3\n2,4\n9,5\n1,6\n1,7\n1,8\n1,9\n1,10\n1,11\n")
    session.run("USE f")
    assert "case 3 is 'absent'" in refusal(session, "STATISTICS")
    assert "case 3 is 'absent'" in refusal(session, "IF y=3 THEN LET x=0")
    assert "Row 3 is 'absent'" in refusal(session, "USE f / MATRIX=m\nMAT m=m+1")
    assert "line 4 has 'absent'" in refusal(session, "MATCH f f")
    session.run("BY x\nWORK s\nSTATISTICS y / SUM\nUSE s / MATRIX=s")
    close(session["s"].columns[1], [51, 4, 7, 1, 3])
    for mend in ("LET x=VAL(x)", "RECODE x / '2'='3'\nRECODE x / 'absent'=."):
        session.run(f"USE f\n{mend}\nLET z=x+1")
        close(session.data.to_dict()["z"][:3], [11, 10, float("nan")])


def test_a_matrix_that_python_holds_or_that_was_shown_does_not_change(session):
    session.run("MAT a=[1 2]\nMAT a(1;1)=3")
    held = session["a"]
    results = session.run("MAT a(1;1)=4\nSHOW (a)\nMAT a(1;1)=5\nMAT b=a||'text'\nMAT a(1;1)=6")
    close(held, [[3, 2]])
    close(results.tables[0].matrix, [[4, 2]])
    close(session["b"].columns[0], [5])


def test_a_failed_command_changes_no_setting(session):
    session.run("USE usdata")
    refusal(session, "FREQUENCY wine")
    assert "WINE 50" in said(session.run("STATISTICS wine / N"))


def test_output_alone_ends_the_copy_and_never_replaces_the_data(session):
    session.run("OUTPUT log\nOUTPUT\nNOTE 'later'")
    assert "later" not in Path("log.txt").read_text(encoding="utf-8")
    make("cases.txt")
    assert "cases.txt" in refusal(session, "USE cases.txt\nOUTPUT cases.txt")
    assert Path("cases.txt").read_text(encoding="utf-8").startswith("x,y")


def test_a_warning_has_its_place_and_a_note_has_none(session):
    note, warning = map(str, session.run("USE usdata\nMAT x=1/0").notes)
    assert note.startswith("note: ")
    assert warning.startswith("<string>:2:7: warning: ")


@pytest.mark.parametrize(
    ("commands", "misplaced"),
    [
        ("MAT x=INV([1 .; . 1])", "FOLD"),
        ("MAT x=GINV([1 2 .])", "FOLD"),
        ("MAT x=[1 2]//[1 2 3]", "TRP"),
        ("MAT x=CONGRU([1; 2], [1; 2; 3])", "TRP"),
        ("MAT x=[1 2](1;1.5)", "count from 1"),
        ("MAT x='open", "transpose"),
        ("REPEAT 1\nLET f=-1\nFREQUENCY f", "WEIGHT"),
    ],
)
def test_a_hint_is_given_only_where_it_would_help(commands, misplaced, session):
    assert misplaced not in refusal(session, commands)
