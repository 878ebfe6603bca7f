"""A lesson whose answer fails ends with an error, and the prompt goes on."""

from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from interp.api import full_catalog
from interp.repl import converse
from interp.runtime.state import Runtime

FAULTS = {
    "MAT b=nothing": "has an answer that fails. There is no matrix named nothing",
    "QUIT": "has QUIT in its answer",
}


def write_lesson(*answers, path="own.toml"):
    steps = (f'[[step]]\nsay="Do it."\nanswer="{answer}"\ncheck=["b"]\nhint="Think."\n' for answer in answers)
    Path(path).write_text('title="Mine"\n' + "".join(steps))


@pytest.fixture
def typing(capsys):
    """Types lines at the prompt, which must then still work. Gives what was printed, and the errors."""

    def type_lines(*lines):
        session = Runtime(full_catalog(), lambda output: None)
        with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
            keys.send_text("".join(f"{line}\r" for line in (*lines, "MAT alive=1", "QUIT")))
            converse(session)
        printed, errors = capsys.readouterr()
        assert "alive" in session.workspace
        assert "Traceback" not in errors
        return printed, errors

    return type_lines


@pytest.fixture(autouse=True)
def capable_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


@pytest.mark.parametrize("answer", FAULTS)
def test_at_the_start(answer, typing):
    write_lesson(answer)
    printed, errors = typing("TUTORIAL own", "HINT")
    assert f"The lesson has ended, since step 1 of own.toml {FAULTS[answer]}" in errors
    assert "Think." not in printed


@pytest.mark.parametrize("answer", FAULTS)
@pytest.mark.parametrize("reply", ["MAT b=1", "SKIP"])
def test_on_advancing_and_again_on_resuming(answer, reply, typing):
    write_lesson("MAT b=1", answer)
    printed, errors = typing("TUTORIAL own", reply, "HINT", "TUTORIAL own", "HINT")
    assert errors.count(f"step 2 of own.toml {FAULTS[answer]}") == 2
    assert "Think." not in printed


@pytest.mark.parametrize("answer", FAULTS)
def test_on_replaying_an_earlier_step(answer, typing):
    write_lesson("MAT b=1", "MAT b=2")
    typing("TUTORIAL own", "SKIP")
    write_lesson(answer, "MAT b=2")
    assert f"step 1 of own.toml {FAULTS[answer]}" in typing("TUTORIAL own")[1]


def test_on_skipping_with_a_workspace_that_the_student_has_spoiled(typing):
    write_lesson("MAT b=1", "MAT b=b+1")
    printed, errors = typing("TUTORIAL own", "SKIP", "MAT b='text'", "SKIP")
    assert not errors
    assert "end of the lesson" in printed


def test_a_skipped_answer_finds_the_files_beside_its_lesson(typing):
    Path("course").mkdir()
    Path("course/beside.csv").write_text("x\n1\n")
    write_lesson("USE beside / MATRIX=b", path="course/own.toml")
    printed, errors = typing("TUTORIAL course/own", "SKIP")
    assert not errors
    assert "end of the lesson" in printed
