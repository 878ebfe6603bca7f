"""Every lesson reaches its end at the real prompt, whatever is typed on the way."""

import sys

import pytest

from interp.teaching import lessons
from tests.repl.test_terminal import Terminal

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")

ODD = ["USE holzinger\nSELECT age>13", "NEW", "REGRESS\nSAVE stray", "what now?", "MAT x=[1 2]*[3 4]"]


def answer_wrongly(terminal, step):
    if step.kind == "choice":
        terminal.type(f"{step.correct % len(step.choices) + 1}\n", "Not yet.")
        terminal.type("z\n", "There is no choice z.")
    elif step.kind == "task" and step.check[0].isidentifier() and step.check[0].islower():
        terminal.type(f"MAT {step.check[0]}=99\n", "Not yet.")


def right_answer(step):
    if step.kind == "choice":
        return lessons.LETTERS[step.correct - 1]
    return step.answer.lower()


@pytest.mark.parametrize("name", lessons.names())
def test_wrong_odd_and_skipped_answers(name):
    steps, terminal = lessons.find(name).steps, Terminal(size=(150, 110))
    terminal.type(f"TUTORIAL {name}\n", "Step 1 of")
    terminal.type("skip\n", "Step 2 of")
    terminal.screen.reset()
    terminal.type("back\n", "Step 1 of")
    for number, step in enumerate(steps, 1):
        terminal.screen.reset()
        following = f"Step {number + 1} of" if number < len(steps) else "end of the lesson"
        answer_wrongly(terminal, step)
        terminal.type(f"{ODD[number % len(ODD)]}\nquestion\n", f"Step {number} of")
        if number % 2:
            terminal.type(f"answer\n{right_answer(step)}\n", following)
        else:
            terminal.type("skip\n", following)
        assert "Traceback" not in terminal.raw
    terminal.type("TUTORIAL\n", "(finished)")
    assert terminal.leave() == 0
