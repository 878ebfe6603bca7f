"""Small differences that decide whether a file may be replaced."""

import os
from pathlib import Path

import pytest

from interp import Session
from tests.support import make, refusal


@pytest.mark.parametrize("part", ["m(;1)", "m(1..2;)"])
def test_a_matrix_cut_either_way_does_not_replace_its_file(part, session):
    make("f.csv")
    old = Path("f.csv").read_bytes()
    assert "would replace f.csv" in refusal(session, f"USE f.csv / MATRIX=m\nMAT m={part}\nSAVE f.csv / MATRIX=m")
    assert Path("f.csv").read_bytes() == old


@pytest.mark.parametrize(("word", "seconds"), [(b"uno", 60), (b"longer", 0)], ids=["same size", "same time"])
def test_our_own_file_is_kept_once_someone_has_edited_it(word, seconds):
    commands, path = "OUTPUT log\nNOTE 'one'\nOUTPUT *", Path("log.txt")
    Session().run(commands)
    before, edited = path.stat(), path.read_bytes().replace(b"one", word)
    path.write_bytes(edited)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + seconds * 10**9))
    Session().run(commands)
    assert Path("log.bak1.txt").read_bytes() == edited
