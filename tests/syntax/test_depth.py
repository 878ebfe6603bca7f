"""Every kind of nesting works as deep as the manual says, and is refused beyond."""

from pathlib import Path

import pytest

from tests.support import refusal

# What stands before and after an expression worth 1 to nest it, and how many levels that adds.
NESTINGS = [
    ("(", ")", 1),
    ("ABS(", ")", 1),
    ("SUM(", ")", 1),
    ("m(", ";1)", 1),
    ("m(1;", ")", 1),
    ("m(1..", ";1)", 2),
    ("m(1=", ";1)", 2),
    ("[(", ")]", 2),
    ("[1..(", ")]", 3),
    ("(", ")(1;1)", 2),
    ("1^", "", 1),
    ("+", "", 1),
    ("NOT NOT ", "", 2),
    ("0+(", ")", 2),
]


def nested(before, after, count):
    return f"{before * count}m{after * count}"


def test_the_deepest_expressions_run_and_check_inside_the_deepest_blocks(sycrun):
    lines = [f"FOR i{number}=1 TO 1" for number in range(40)]
    for before, after, levels in NESTINGS:
        lines.append(f"MAT deepest={nested(before, after, 199 // levels)}")
        lines.append("MAT total=total+deepest")
    lines.append(f"LET x={nested('MAX(0,', ')', 199)}")
    lines += ["NEXT"] * 40
    Path("deep.syc").write_text("USE usdata\nMAT m=1\nMAT total=0\n" + "\n".join(lines) + "\nSHOW total\n")
    checked, ran = sycrun("--check", "deep.syc"), sycrun("deep.syc")
    assert checked.returncode == 0, checked.stderr[-500:]
    assert ran.returncode == 0, ran.stderr[-500:]
    assert f"{len(NESTINGS)}.000" in ran.stdout


@pytest.mark.parametrize(("before", "after", "levels"), NESTINGS)
def test_deeper_expressions_are_refused(before, after, levels, session):
    for count in (199 // levels + 1, 3000):
        assert "nested more than 200 deep" in refusal(session, f"MAT x={nested(before, after, count)}")
