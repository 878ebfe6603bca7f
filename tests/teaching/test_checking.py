"""What counts as right, and what is said of near misses."""

import pytest

from interp.api import full_catalog
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.teaching.checking import fault
from interp.teaching.lessons import Step


def after(commands):
    runtime = Runtime(full_catalog(), lambda output: None)
    Interpreter(runtime).run("", commands)
    return runtime


@pytest.mark.parametrize(
    ("answer", "attempt", "is_right"),
    [
        ("[.0001 .0002]", "[0 0]", False),
        ("[.0001 .0002]", "[.0001 .000201]", True),
        ("[.5 .0002]", "[.5 0]", True),
        ("[1e-16 0]", "[0 0]", True),
    ],
)
def test_zero_does_not_pass_for_small_numbers(answer, attempt, is_right):
    assert (not fault("s", after(f"MAT s={attempt}"), after(f"MAT s={answer}"))) == is_right


def test_swapped_names_are_not_mended_by_copying():
    assert "swapped" in fault("a", after("MAT a=2\nMAT b=1"), after("MAT a=1\nMAT b=2"))


def test_a_leftover_does_not_hide_the_attempt():
    student, model = after("MAT ful=[1 2]\nMAT full=ful\nMAT fit=[1; 2]"), after("MAT full=[1 2]\nMAT fit=full")
    assert "transposed" in fault("fit", student, model)


@pytest.mark.parametrize(
    ("typed", "number"), [("b", 2), ("(C).", 3), ("1", 1), ("neither", 3), ("0.269", 2), ("a b", None)]
)
def test_ways_to_give_a_choice(typed, number):
    assert Step("", "", [], "", choices=("Both", "0.269", "Neither.")).choice_meant(typed) == number


@pytest.mark.parametrize(
    ("answer", "attempt", "reason"),
    [
        ("LET both=2*(wine+beer)", "LET half=wine+beer\nLET both=2*half", ""),
        ("LET both=2*(wine+beer)", "LET both=2*(wine+beer)\nLET more=1", ""),
        ("LET both=2*(wine+beer)", "LET half=wine+beer\nLET both=half", "The data have the right shape, but other"),
        ("LET both=2*(wine+beer)", "", "The data should be 50 x 5 (cases by variables), not 50 x 4."),
        ("IF wine<1 THEN DELETE", "LET few=wine<1\nIF few THEN DELETE", ""),
        ("DROP beer", "", "The data should be 50 x 3 (cases by variables), not 50 x 4."),
        ("DROP beer", "DROP beer", ""),
    ],
)
def test_the_data_may_have_further_variables_unless_the_lesson_drops_some(answer, attempt, reason):
    found = fault("DATA", after(f"USE usdata\n{attempt}"), after(f"USE usdata\n{answer}"))
    assert found.startswith(reason) if reason else found == ""
