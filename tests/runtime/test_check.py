"""What `--check` can tell without running, and that it finds no fault where it cannot be sure."""

import re

import pytest

from tests.support import make

# A line that is wrong ends in `!`, and one that deserves a warning in `?`.
SCRIPTS = {
    "variables": """USE usdata
        LIST wine..beer
        LIST gin !
        LET (a, b)=wine
        LET (wine..beer)=@+CASE
        LET x(1)=a
        LET c=x(1)+b+gin !
        SELECT c>0
        SELECT gin>0 !
        IF gin>0 THEN LET d=1 !
        IF c>0 THEN LET d=1 ELSE LET e=gin !
        LET d=SQRR(wine) !
        LIST a..e
        REPEAT 5
        LET y=wine !
        APPEND usdata holzinger
        LIST anything""",
    "matrices": """MAT a=nothing !
        MAT B=a(row; column)
        MAT c=b(SQRR(1,2);) !
        MAT c=nothing(1;) !
        MAT absent(1;1)=0 !
        MAT f(1)=1
        SHOW a b f(1) f
        SHOW nothing !
        ROWNAME a=x y
        COLNAME nothing=x y !
        CALL EIGEN(values, vectors, a)
        SHOW values vectors
        CALL EIGEN(p, q, nothing) !
        CALL INV(a) !
        USE usdata / MATRIX=m
        MATRIX
        USE youth
        SHOW m youth
        NEW
        SHOW a !
        USE usdata
        SHOW usdata !
        NEW
        LIST anything""",
    "options": """USE usdata
        FACTOR
        ESTIMATE / NUMBER=k !
        FOR k=1 TO 2
          ESTIMATE / NUMBER=k NAME=fit
        NEXT
        ESTIMATE / NUMBER=(k+1) !
        MATCH fit(1) fit(2)
        MATCH fit elsewhere ?
        PEARSON !
        PRINT BRIEF !
        SORT wine / UP !
        RECODE wine / 1 !
        MODE wine !""",
    "loops": """USE usdata
        FOR i=1 TO n !
          LIST x(i)
          LIST gin !
          LET x(i)=i
          LET y=x(i)+anything
        NEXT
        WHILE nothing !
          SHOW nothing !
        ENDWHILE
        FOR i=1 TO 2
          IF i=2 THEN SHOW later
          MAT later=1
        NEXT""",
    "tokens": """TOKEN &file=usdata
        USE &file
        LIST gin !
        LIST &unset !
        FOR i=1 TO 2
          MAT m&i=i
        NEXT
        SHOW m2
        MATCH m1 m2
        MAT x=f(2)
        LET y=x2""",
    "files": """USE elsewhere ?
        LIST anything
        LET y=x(1)
        LET y=SQRR(z) !
        DSAVE Made.csv
        USE made
        MERGE made elsewhere ?
        SHOW nothing !
        SUBMIT elsewhere ?
        SHOW anything""",
    "typed": """TYPE CORRELATION
        INPUT a b
        RUN
        1
        2 1 !
        ~
        INPUT c
        RUN
        5
        ~
        LIST c
        LIST a !""",
    "submit": """SUBMIT parts/first
        SHOW made
        SHOW nothing !
        SUBMIT submit ?""",
    "lacking": """CLUSTER !
        JOIN a b
        ESTIMATE / ANYTHING
        SHOW nothing !
        EXIT
        JOIN a b !
        PIE a
        PIE b
        NEXT !
        SHOW anything""",
}


@pytest.fixture
def checked(sycrun):
    make("parts/first.syc", "SUBMIT second")
    make("parts/second.syc", "MAT made=1")
    for name, script in SCRIPTS.items():
        make(f"{name}.syc", re.sub(r" [!?]$", "", script, flags=re.MULTILINE))
    return sycrun("--check", *(f"{name}.syc" for name in SCRIPTS))


def test_exactly_the_marked_lines_are_reported(checked):
    expected = [
        (name, str(number), "error" if line.endswith("!") else "warning")
        for name, script in SCRIPTS.items()
        for number, line in enumerate(script.split("\n"), 1)
        if line.endswith(("!", "?"))
    ]
    assert re.findall(r"(\w+)\.syc:(\d+):\d+: (error|warning)", checked.stderr) == expected
    assert "lacking.syc: 4 mistakes found.\n  sycrun would skip: PIE (2)\n  sycrun lacks: CLUSTER (1)" in checked.stdout
    assert "submit.syc: 1 mistake found." in checked.stdout


def test_a_mistake_in_a_file_that_is_submitted_twice_counts_once(sycrun):
    make("part.syc", "STIMATE\nUSE &file\nLIST wine")
    make("main.syc", "TOKEN &file=usdata\nSUBMIT part\nSUBMIT part\nTOKEN &file=youth\nSUBMIT part")
    make("sound.syc", "MAT a=1")
    lines = sycrun("--check", "main.syc", "sound.syc").stdout.split()
    assert " ".join(lines) == "main.syc: 2 mistakes found. sound.syc: no mistakes found."
