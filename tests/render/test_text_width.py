import subprocess
import sys

import pytest

from interp.errors import text_width


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("plain", 5),
        ("漢字", 4),
        ("e\u0301", 1),
        ("\U0001f468\u200d\U0001f469\u200d\U0001f467", 2),  # Three people, joined as one family.
        ("é\x1b", 2),  # A control character is shown as a space.
    ],
)
def test_width_is_in_terminal_cells(text, cells):
    assert text_width(text) == cells


def test_ascii_does_not_load_the_library():
    code = "import sys; from interp.errors import text_width; text_width('a'); assert 'wcwidth' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
