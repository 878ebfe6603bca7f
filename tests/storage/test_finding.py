"""Which file a name stands for."""

import gc
import tempfile
from pathlib import Path

import pytest

from interp import Session, SycError
from tests.support import make, names_in, opened, refusal, said


def save(*names):
    """Each file holds its place among the names, from 1."""
    for number, name in enumerate(names, 1):
        Path(name).parent.mkdir(exist_ok=True)
        Session().run(f"REPEAT 1\nLET x={number}\nDSAVE '{name}'")


@pytest.mark.parametrize(
    ("asked", "files"),
    [
        ("f", ["f.syd", "f.sys", "f.csv"]),
        ("f", ["f.sys", "f.csv", "f.txt"]),
        ("f.CSV", ["f.csv", "f.csv.syd"]),
        ("f.v2", ["f.v2.csv", "f.syd"]),
        ("f.SYZ", ["f.syd"]),
        ("usdata", ["usdata.csv"]),
        (r"Q:\study\wave\f", ["wave/f.syd", "f.syd"]),
        (r"..\wave\f", ["wave/f.syd", "f.syd"]),
        ("Q:f", ["f.syd"]),
        (r"..\f", ["f.syd"]),
    ],
)
def test_the_first_of_these_files_is_found(asked, files):
    save(*files)
    assert opened(asked).values.tolist() == [[1]]


def test_a_folder_is_no_file_and_a_suffix_is_not_added_twice(session):
    save("f.csv", "g.csv.txt")
    Path("f").mkdir()
    assert opened("f").shape == (1, 1)
    assert "There is no file named g.csv." in refusal(session, "USE g.csv")


@pytest.mark.parametrize("name", ["USDATA", "usdata.CSV", "usdata.syd", "usdata.sys", r"Q:\SYSTAT\Data\usdata.syz"])
def test_a_sample_under_the_names_that_old_scripts_use(name):
    assert opened(name).height == 50


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("usdata.xlsx", "no file named usdata.xlsx"),
        ("sub/usdata", "no file named sub/usdata"),
        ("survy", "Did you mean survey?"),
        ("survy.csv", "Did you mean survey.CSV?"),
        ("minutes", "It was looked for in the working folder"),
        (" ", "is not the name of a file"),
        ("Q:\\", "is not the name of a file"),
    ],
)
def test_a_name_that_stands_for_no_file(name, message, session):
    make("survey.CSV")
    make("minutes.doc")
    assert message in refusal(session, f"USE '{name}'")


def test_a_tilde_is_the_home_folder(session, folder, monkeypatch):
    save("home/f.syd")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder / "home"))
    session.run("USE '~/f'\nDSAVE '~/g'")
    assert names_in(folder / "home") == ["f.syd", "g.syd"]


def test_a_real_syz_is_not_passed_over_for_an_older_syd(session):
    save("f.syd")
    make("e.syd")
    make("e.syz", "PK")
    assert "not documented" in refusal(session, "USE e.syz")
    assert "f.syd stands in for f.syz" in said(session.run("USE f.syz"))
    make("f.SYZ", "PK")
    assert "not documented" in refusal(session, "USE f.syz")
    assert "written as g.syd" in said(session.run("DSAVE g.SYZ"))


def test_only_the_running_files_folder_is_searched(session):
    save("outer/a.syd", "inner/b.syd")
    make("outer/main.cmd", "SUBMIT 'inner/step'\nUSE a")
    make("inner/step.syc", "USE b")
    session.run("SUBMIT 'outer/main'")
    assert "no file named a" in refusal(session, "USE a")
    make("inner/step.syc", "USE a")
    assert "no file named a" in refusal(session, "SUBMIT 'outer/main'")


@pytest.mark.parametrize(
    ("later", "found"),
    [("DSAVE F.CSV", 2), ("DSAVE f", 2), ("DSAVE 'sub/f'", 1), ("DSAVE g", 1), ("CSAVE f", 1)],
)
def test_a_work_file_gives_way_only_to_newer_data_of_its_name(later, found, session):
    Path("sub").mkdir()
    session.run(f"MAT m=1\nWORK F / MATRIX=m\nREPEAT 1\nLET x=2\n{later}\nUSE f")
    assert session.data.values.tolist() == [[found]]


def test_work_files_leave_nothing_behind(folder, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
    session = Session()
    session.run("USE usdata\n" + r"WORK Q:\temp\w" + "\nRUN\nUSE w")
    assert len(names_in(folder)) == 1
    del session
    gc.collect()
    assert names_in(folder) == []


def test_an_absolute_path_is_written_to_its_folder_if_that_is_here(session, folder):
    Path("study").mkdir()
    notes = said(session.run("USE usdata\n" + r"DSAVE Q:\old\study\f"))
    assert rf"Q:\old\study\f was taken to mean {Path('study/f.syd')}." in notes
    assert names_in(folder / "study") == ["f.syd"]


def test_only_a_shortened_path_gets_a_note(session):
    save("f.syd", "Sub/g.syd")
    assert r"Q:\a\f was taken to mean f.syd." in said(session.run(r"USE Q:\a\f"))
    assert "taken to mean" not in said(session.run("USE f\n" + r"USE SUB\g" + "\n" + r"USE .\f"))


@pytest.mark.parametrize("paths", [(r"Q:\a\b\f", r"b\f"), (r"b\f", r"Q:\a\b\f"), (r"Q:\b\f", r"q:\a\..\B\f")])
def test_two_spellings_of_one_path_share_a_file(paths, session):
    save("f.syd")
    assert said(session.run("USE {}\nUSE {}".format(*paths))).count("taken to mean f.syd") == 2


def test_a_file_stands_for_the_first_path_that_reached_it(session):
    save("f.syd")
    assert "different paths" in refusal(session, "USE Q:\\a\\b\\f\nUSE b\\f\nUSE Q:\\c\\b\\f")


def test_a_file_remembers_its_path_through_a_save_by_its_bare_name(session):
    Session().run("MAT m=1\n" + r"SAVE Q:\a\f / MATRIX=m")
    Session().run("USE f\nDSAVE f")
    assert "another folder" in refusal(session, r"USE R:\b\f")
    assert opened(r"b\f").height == 1, "a relative path names no other folder"


def test_a_file_that_was_read_by_a_path_may_be_saved_by_its_bare_name(session):
    save("f.syd")
    session.run("USE Q:\\a\\f\nLET y=1\nDSAVE f")
    assert opened("f").width == 2


def test_a_file_is_no_folder_to_write_in(session):
    make("sub")
    assert "There is no folder named sub." in refusal(session, "USE usdata\nDSAVE 'sub/f'")


def test_command_files_are_held_to_the_same_rule(session):
    make("s.syc", "NEW")
    assert "different paths" in refusal(session, "SUBMIT Q:\\a\\s\nSUBMIT Q:\\b\\s")


def test_the_older_file_is_reached_by_its_whole_name_or_once_it_has_been_read(session):
    save("F.syd")
    session.run("USE usdata\n" + r"DSAVE Q:\a\f")
    assert "could be the older F.syd" in refusal(session, "USE f")
    for name in ("f.syd", "f"):
        session.run(f"USE {name}")
        assert session.data.height == 1


def test_a_command_file_that_cannot_be_read(session):
    Path("s.syc").write_bytes(b"PK\3\4\0\0\x81\x9d")
    assert "There is no file named none." in refusal(session, "SUBMIT none")
    error = refusal(session, "SUBMIT s")
    assert "s.syc cannot be read: it is not text" in error
    assert "Save it again as UTF-8" in error
    with pytest.raises(SycError, match=r"none\.syc cannot be read: No such file"):
        session.run_file("none.syc")
