"""The real prompt, in a real terminal."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import pyte
import pytest

from interp.teaching import lessons

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")


class Terminal:
    def __init__(self, *arguments, size=(400, 110), **environment):
        self.screen = pyte.Screen(*size[::-1])
        self.screen.write_process_input = lambda answer: self.child.send(answer)
        self.stream = pyte.Stream(self.screen)
        environment = {**os.environ, "TERM": "xterm", **environment}
        self.child = pexpect.spawn(
            sys.executable, ["-m", "interp", *arguments], env=environment, dimensions=size, encoding="utf-8"
        )
        self.child.delaybeforesend = None
        self.raw = ""
        self.shows("QUIT leaves. >")

    @property
    def text(self):
        rows = ("".join(row[x].data for x in sorted(row)) for _, row in sorted(self.screen.buffer.items()))
        return " ".join(" ".join(rows).replace("| ", " ").split())

    def shows(self, text):
        deadline = time.monotonic() + 30
        while text not in self.text:
            assert time.monotonic() < deadline, self.text
            with suppress(pexpect.TIMEOUT):
                self.raw += (piece := self.child.read_nonblocking(65536, 0.05))
                self.stream.feed(piece)

    def type(self, keys, expected):
        self.child.send(keys.replace("\n", "\r"))
        self.shows(expected)

    def leave(self):
        self.child.send("QUIT\r")
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus


def test_completion_a_block_an_error_and_ctrl_c():
    terminal = Terminal()
    terminal.type("USE holz", "holzinger sample")
    terminal.type("\t", "USE holzinger")
    terminal.type("\nFACTOR\nBY sch", "SCHOOL$ variable")
    terminal.type("\t", "BY SCHOOL$")
    terminal.type("\nSAVE f\n", "holzinger: 301 cases, 12 variables BY SCHOOL$ waiting: SAVE f")
    terminal.type("ESTIMATE / ROTATE=OBL", "OBL OBLIMIN")
    terminal.type("\t", "FACTOR> ESTIMATE / ROTATE=OBLIMIN")
    terminal.type("\x03", "Tab completes")
    terminal.type("MAT s=0\nFOR i=1 TO 4\nMAT s=s+i\n", "....... MAT s=s+i")
    terminal.type("NEXT\nSHOW s\n", "1 10.000")
    terminal.type("STIMATE\n", "Did you mean ESTIMATE?")
    terminal.type("\x1b[200~NOTE 'lo' 'op'\nWHILE 1\nENDWHILE\x1b[201~\n", "lo op")
    terminal.type("\x03", "Stopped.")
    terminal.type("INPUT a\nRUN\n5\n~\nMAT big=M(100,100,&v)\n", "Value for &v:")
    terminal.type("7\n", "Data: 1 case")
    terminal.type("SHOW big\n", "This is part of 100 x 100")
    terminal.type("CSAVE kept\n", "Wrote kept.syc")
    assert terminal.leave() == 0
    kept = Path("kept.syc").read_text()
    assert "STIMATE" not in kept
    assert "WHILE" not in kept
    assert "NEXT\nSHOW s\n" in kept
    assert 'INPUT a\nRUN\n5\n~\nTOKEN &v="7"\nMAT big' in kept
    later = Terminal()
    later.type("\x12M(100", "MAT big=M(100,100,&v)")


@pytest.mark.parametrize("environment", [{"NO_COLOR": "1"}, {"TERM": "dumb"}], ids=str)
def test_plain_terminals(environment):
    terminal = Terminal("-i", "-c", "MAT s=1", **environment)
    terminal.type("FOR i=1 TO 2\nMAT s=s*3\nNEXT\nSHOW s\n", "1 9.000")
    assert not any(f";{code}" in terminal.raw for code in ("32", "34", "38;5"))
    assert "\x1b" not in terminal.raw or "NO_COLOR" in environment


@pytest.mark.parametrize("name", lessons.names()[:4])
def test_each_lesson_can_be_finished_with_wrong_answers_on_the_way(name):
    steps, terminal = lessons.find(name).steps, Terminal()
    terminal.type(f"TUTORIAL {name}\n", "Step 1 of")
    for number, step in enumerate(steps, 1):
        if number == 2:
            terminal.type("leave\n", "Your place is kept")
            terminal.leave()
            terminal = Terminal()
            terminal.type(f"TUTORIAL {name}\n", "Step 2 of")
        terminal.screen.reset()
        if not step.check[0].isupper():
            terminal.type(f"MAT {step.check[0]}=99\n", "Not yet.")
        terminal.type("hint\n", step.hint[:25])
        terminal.type(
            step.answer.lower().replace("\n", "\n  ") + "\n",
            f"Step {number + 1} of" if number < len(steps) else "end of the lesson",
        )
        assert "Right." in terminal.text
    terminal.type("TUTORIAL\n", "(finished)")


def test_a_graph_is_whole_on_a_small_screen_once_the_prompt_is_back():
    terminal = Terminal(size=(24, 80))
    terminal.type("USE holzinger\nPLOT visual*cubes / ELL\n", "distribution. > holzinger: 301 cases")
    assert "VISUAL against CUBES" in terminal.text
    assert terminal.leave() == 0


def test_long_help_comes_a_screen_at_a_time():
    terminal = Terminal(size=(24, 80))
    terminal.type("? match\n", "Space shows more")
    assert "> ? match MATCH" in terminal.text
    assert "Example" not in terminal.raw
    terminal.type("q", "Tab completes")
    terminal.type("? plot\n", "Space shows more")
    terminal.type("6*7\n", "42.000")
    assert terminal.leave() == 0
