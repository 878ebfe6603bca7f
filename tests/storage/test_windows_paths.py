"""Old scripts name folders of another machine. Two different paths never land on one file."""

from pathlib import Path

import pytest

from interp import Session
from tests.support import make, names_in, opened, refusal, said


@pytest.mark.parametrize("command", ["DSAVE", "EXTRACT", "SAVE", "OUTPUT", "CSAVE"])
def test_a_relative_path_is_never_shortened_for_writing(command, session, folder):
    make("data.csv")
    assert "no folder named cleaned" in refusal(session, f"USE usdata\n{command} 'cleaned\\data.csv'")
    assert (names_in(folder), opened("data.csv").height) == (["data.csv"], 3)


def test_a_relative_path_finds_its_folder(session):
    Path("Cleaned").mkdir()
    session.run("USE usdata\n" + r"DSAVE 'cleaned\data.csv'")
    assert opened("Cleaned/data.csv").height == 50


@pytest.mark.parametrize("in_one_run", [True, False])
def test_each_absolute_path_has_its_own_file_run_after_run(in_one_run, session, folder):
    paths = [r"Q:\a\f", r"Q:\b\f", r"R:\b\f"]
    for more in (0, 10):
        for count, path in enumerate(paths, more + 1):
            (session if in_one_run else Session()).run(f"REPEAT {count}\nLET x=1\nDSAVE {path}")
        assert [opened(path).height for path in paths] == [more + 1, more + 2, more + 3]
    assert names_in(folder) == ["Q", "R", "f.syd"]


@pytest.mark.parametrize("use", ["data.csv", r"Q:\raw\data.csv", "usdata"])
def test_an_absolute_path_does_not_land_on_another_file(use, session):
    make("data.csv")
    assert "may be another file" in said(session.run(f"USE {use}\nLET z=1\n" + r"DSAVE Q:\clean\data.csv"))
    assert opened("data.csv").width == 2
    assert "z" in opened(r"Q:\clean\data.csv").column_names


def test_the_path_that_read_a_file_writes_it(session, folder):
    make("data.csv")
    session.run(r"USE Q:\raw\data.csv" + "\nLET z=1\n" + r"DSAVE q:\RAW\data.csv")
    assert (names_in(folder), opened("data.csv").width) == (["data.bak1.csv", "data.csv"], 3)


@pytest.mark.parametrize(
    "commands",
    [r"APPEND Q:\wave1\data Q:\wave2\data", r"DSAVE Q:\a\f ;; USE Q:\b\f", r"DSAVE Q:\a\f ;; DSAVE f"],
)
def test_one_file_never_stands_for_two_paths(commands, session):
    make("data.csv")
    assert "are different paths" in refusal(session, "USE usdata\n" + commands.replace(" ;; ", "\n"))


def test_nor_in_a_later_run(session):
    Session().run("USE usdata\n" + r"DSAVE Q:\wave1\f")
    assert "saved under a path with another folder" in refusal(session, r"USE Q:\wave2\f")


def test_a_rerun_never_reads_the_last_runs_file_by_its_bare_name(session):
    script = "REPEAT 1\nLET x=1\nDSAVE Q:\\study\\f\nUSE f\nLET x=x+1\nDSAVE f"
    for _ in range(2):
        Session().run(script)
        assert opened("f").column(0) == [2]
    Path("g.syd").write_bytes(Path("f.syd").read_bytes())
    assert "could be the older g.syd" in refusal(session, script.replace("f\n", "g\n"))
