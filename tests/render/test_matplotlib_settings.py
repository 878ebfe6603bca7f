"""Our pictures and the user's matplotlib settings leave each other alone."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from interp import Session

COMMANDS = "USE usdata\nFACTOR\nESTIMATE\nGSAVE plot.png"
SETTINGS = b"""
text.usetex: True
font.family: No Such Font
savefig.bbox: tight
savefig.transparent: True
axes.facecolor: red
backend: nonsense
no.such.key: 1
lines.linewidth: wide
garbage
"""


def pictures():
    found = {path.name: path.read_bytes() for path in Path().glob("*.png")}
    for name in found:
        Path(name).unlink()
    assert found
    return found


@pytest.mark.parametrize("settings", [SETTINGS, b"\xff\xfe\x00"], ids=["settings", "not text"])
def test_the_users_settings_neither_break_nor_change_a_picture(settings, sycrun):
    Session().run(COMMANDS)
    expected = pictures()
    Path("matplotlibrc").write_bytes(settings)
    done = sycrun("-c", COMMANDS, env={"MPLBACKEND": "not_installed_here"})
    assert done.returncode == 0, done.stderr
    assert "matplotlib" not in done.stderr
    assert "font" not in done.stderr
    assert pictures() == expected


def test_a_program_keeps_its_own_settings_even_if_we_load_matplotlib_first():
    Path("matplotlibrc").write_text("font.size: 20")
    program = f"""
import os, interp
session = interp.Session()
session.run({COMMANDS!r})
import matplotlib
matplotlib.rcParams["axes.facecolor"] = "red"
before = dict(matplotlib.rcParams)
session.run("GSAVE again.png")
assert dict(matplotlib.rcParams) == before
print(before["font.size"], before["backend"], os.environ["MPLBACKEND"])
"""
    environment = {**os.environ, "MPLBACKEND": "svg"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["20.0", "svg", "svg"], done.stderr
