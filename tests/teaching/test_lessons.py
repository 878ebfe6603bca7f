"""What the tutor says to right, wrong and skipped answers."""

import json
import re
from pathlib import Path

import pytest
from platformdirs import user_state_path

from interp import render
from interp.api import full_catalog
from interp.errors import SycError
from interp.render.gallery import Gallery
from interp.repl.tutor import Tutor
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.teaching import lessons


class Student:
    """Takes a lesson as the prompt does, from some step on."""

    def __init__(self, name, step=1):
        self.said, self.outputs = [], []
        self.runtime = Runtime(full_catalog(), self.outputs.append)
        self.tutor = Tutor(self.runtime, name, self.said.append)
        self.types(*["SKIP"] * (step - 1))

    def types(self, *lines):
        """Gives the reply to the last line."""
        for line in lines:
            self.said.clear()
            if (commands := self.tutor.reply_to(line)) is not None:
                Interpreter(self.runtime).run("<prompt>", commands)
                self.tutor.review()
        return self.heard

    @property
    def heard(self):
        return " ".join(re.sub(r"(?m)^\| ", "", "\n".join(self.said)).split())

    @property
    def printed(self):
        return render.report("text", self.outputs, Gallery("figures"))


def write_lesson(*steps):
    tables = ("[[step]]\n" + "".join(f"{key}={json.dumps(value)}\n" for key, value in step.items()) for step in steps)
    Path("own.toml").write_text('title="Mine"\n' + "".join(tables))
    return "own"


def task(answer, *names):
    return {"say": "Do it.", "answer": answer, "check": names, "hint": "Think."}


@pytest.mark.parametrize(
    ("lesson", "step", "typed", "reply"),
    [
        ("1", 1, "USE holzinger", "should be 50 x 4 (cases by variables), not 301 x 12"),
        ("1", 2, "FACTOR\nMODEL spirits wine", "The `MODEL` lacks `BEER`"),
        ("1", 2, "FACTOR\nMODEL wine spirits beer", "in another order"),
        ("1", 4, "WORK scores\nESTIMATE / NUMBER=3\nUSE scores", "Add `/ MATRIX=scores` to `USE`"),
        ("1", 5, "MAT sum=COLSUM(scores##2)", "`sum` has the right numbers, but the name must be `total`"),
        ("1", 5, "MAT total=ROWSUM(scores##2)", "computed along the rows, and the columns are wanted"),
        ("1", 6, "MAT roots=TRP(COLSUM(loadings##2))", "`roots` is transposed"),
        ("1", 6, "MAT roots=COLSUM(loadings^2)", "`##` raises each cell"),
        ("1", 6, "MAT roots=COLSUM(loadings)", "without squaring"),
        ("1", 6, "MAT roots=-COLSUM(loadings##2)", "here the sign matters"),
        ("1", 7, "MAT weights=INV(loadings)", "`weights` is transposed"),
        ("1", 8, "MAT again=COLSUM(weights##2)", "before dividing 1"),
        ("1", 8, "MAT again='text'", "`again` should be 1 x 3, not 1 x 1"),
        ("1", 9, "MAT rebuilt=loadings#[1; -1; 1]", "here the sign matters"),
        ("3", 2, "MAT phi=.99", "here the sign matters"),
        ("3", 4, "MAT turned=b", "here the sign matters"),
        ("4", 4, "MAT ordered=b", "the right columns in another order"),
        ("6", 2, "CALL EIGEN(values, vectors, full)\nMAT values=-values", "`values` has numbers of the right size"),
        ("6", 5, "MAT fitted=full#[1 -1 1]", "here the sign matters"),
        ("7", 4, "MAT shared=COLSUM(plain##2)", "computed down the columns, and the rows are wanted"),
    ],
)
def test_the_mistake_is_named(lesson, step, typed, reply):
    heard = Student(lesson, step).types(typed)
    assert heard.startswith("Not yet.")
    assert reply in heard


def test_looking_around_draws_no_remark():
    student = Student("1", 8)
    assert student.types("SHOW roots") == ""
    assert "`mine` has the right numbers" in student.types("MAT mine=roots")
    assert student.types("SHOW mine") == ""


def test_the_students_own_result_is_shown():
    student = Student("1", 6)
    student.types("MAT roots=COLSUM(loadings)")
    assert student.printed.split()[-3:] == ["2.584", "-0.045", "0.034"]
    student.types("MAT roots=COLSUM(loadings##2)")
    assert student.printed.split()[-3:] == ["2.232", "0.527", "0.241"]


def test_a_reversed_eigenvector_is_right():
    heard = Student("1", 9).types("MAT rebuilt=loadings#[1 -1 -1]")
    assert heard.startswith("Right. Some signs in `rebuilt` are the reverse of ours")


def test_later_steps_build_on_the_students_signs():
    student = Student("2")
    assert "Right." in student.types(lessons.find("2").steps[0].answer + "\nMAT coef=-coef")
    for step in lessons.find("2").steps[1:]:
        assert "Right." in student.types(step.answer)
    assert student.runtime.workspace["score"].values[0, 0] == pytest.approx(-0.488, abs=5e-4)


def test_a_reversed_matrix_without_names_does_not_break_a_later_answer():
    vectors = "CALL EIGEN(roots, v, [1 .6; .6 1])\nROWNAME v = top bottom"
    student = Student(write_lesson(task(vectors, "v"), task("MAT first=v(top;1)", "first")))
    assert "Right." in student.types("CALL EIGEN(roots, w, [1 .6; .6 1])", "MAT v=-w")
    assert "Right." in student.types("MAT first=v(1;1)")


MISCHIEF = [
    "WORK scores\nESTIMATE / NUMBER=3\nUSE scores",
    "SELECT wine>2\nREGRESS\nSAVE mine",
    "NEW",
    "USE holzinger\nFACTOR\nBY school$\nESTIMATE / NAME=scores",
]


@pytest.mark.parametrize("mischief", MISCHIEF)
@pytest.mark.parametrize("word", ["SKIP", "ANSWER"])
def test_skip_and_answer_start_from_the_steps_own_state(mischief, word):
    student = Student("1", 4)
    student.types(mischief, word)
    if word == "ANSWER":
        student.types(lessons.find("1").steps[3].answer)
    assert "Step 5 of 9" in student.heard
    assert student.runtime.workspace["scores"].shape == (50, 3)
    assert not Path("mine.syd").exists()


def test_skip_goes_on_when_a_file_of_the_students_hides_the_sample():
    student = Student("1", 4)
    assert "Step 5 of 9" in student.types("USE holzinger\nFACTOR\nWORK usdata\nESTIMATE", "SKIP")
    assert "Right." in student.types("MAT total=COLSUM(scores##2)")


def test_back_restart_and_question():
    student = Student("1", 6)
    student.types("MAT mine=7")
    assert "Step 5 of 9" in student.types("back")
    assert student.types("SHOW scores") == ""
    assert "Step 5 of 9" in student.types("question")
    assert Student("1").tutor.course.done == 4
    assert "Step 1 of 9" in student.types("RESTART", "BACK")
    assert student.types("SHOW mine") == ""
    assert "Step 2 of 9" in student.types("USE usdata")


def test_saved_progress_is_taken_up():
    folder = user_state_path("sycrun", appauthor=False, ensure_exists=True)
    (folder / "lessons.json").write_text('{"1-loadings": 7}')
    assert "Right." in Student("loadings").types("MAT again=1/COLSUM(weights##2)")


@pytest.mark.parametrize("reply", ["b", "B)", "(b)", " 2 "])
def test_reading_and_choosing(reply):
    question = {"say": "Which?", "choices": ["This", "That"], "correct": 2, "why": ["Too near.", "Far enough."]}
    student = Student(write_lesson({"say": "Read."}, question))
    assert student.types("MAT x=1") == ""
    assert student.types("") == "Step 2 of 2. Which? (a) This (b) That Type a letter from a to b."
    assert student.types("a") == "Not yet. Too near. Try another."
    assert student.types("0") == "There is no choice 0. Type a letter from a to b."
    assert student.types(reply).startswith("Right. Far enough. That is the end")


def test_what_a_step_shows_can_be_used_and_seen_again():
    student = Student(write_lesson({**task("MAT b=a*2", "b"), "show": "MAT a=21\nSHOW a"}))
    student.types("QUESTION")
    assert student.printed.count("21.000") == 2
    assert "Right." in student.types("MAT b=a+a")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"hint": "Think."}, "needs say as text"),
        ({"say": "Do it.", "answer": "MAT b=1"}, "check as a list of names"),
        ({"say": "Which?", "choices": ["One"], "correct": 1}, "a list of 2 to 26"),
        ({"say": "Which?", "choices": ["One", "Two"], "correct": 3}, "a number from 1 to 2"),
        ({"say": "Which?", "choices": ["One", "Two"], "correct": 1, "why": ["So."]}, "each of its 2 choices"),
        ({"say": "Look.", "show": "SHOW nothing"}, "has a show that fails"),
        ({"say": "Do it.", "answers": "MAT b=1", "checks": ["b"]}, "has answers, which is no key of a step"),
        ({**task("MAT b=1", "b"), "shows": "MAT a=1"}, "has shows, which is no key of a step"),
        ({"say": "Which?", "choices": ["One", "Two"], "correct": 1, "than": "So."}, "has than, which is no key"),
    ],
)
def test_a_faulty_step_is_refused(step, message):
    with pytest.raises(SycError, match=message):
        Student(write_lesson(step))


@pytest.mark.parametrize("name", lessons.names())
def test_each_number_with_three_decimals_is_one_that_was_printed(name):
    student = Student(name)
    for step in lessons.find(name).steps:
        student.types("SKIP")
        text = " ".join([step.say, step.hint, step.then, *step.choices, *step.why])
        for number in re.findall(r"\d+\.\d{3}\b", text):
            is_foretold = (name, number) == ("components", "0.269")
            assert number in student.printed or is_foretold
