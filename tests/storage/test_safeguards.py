"""The edges of "What a save may replace" in docs/files.md: what is refused, what is kept, and what is neither."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from interp import Session
from tests.support import make, names_in, opened, refusal, said

DATA = "INPUT x y\nRUN\n3 2\n1 1\n2 4\n~"


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("USE f\nSAVE f\nRUN", "would replace f.syd"),
        ("USE f\nWORK w\nRUN\nUSE w\nEXTRACT f", "would replace f.syd"),
        ("USE f\nWORK w\nRUN\nUSE w\nSAVE v\nRUN\nUSE v\nSAVE f\nSTATISTICS", "would replace f.syd"),
        ("USE f\nWORK w\nRUN\nUSE w\nWORK w\nSTATISTICS", "would replace w.syd"),
        ("USE f\nCORR\nSAVE r\nPEARSON\nUSE r\nFACTOR\nSAVE r / LOADINGS\nESTIMATE", "would replace r.syd"),
        ("USE f\nUSE f / MATRIX=m\nSAVE f / MATRIX=m", "would replace f.syd"),
        ("USE f\nMAT m=1\nSAVE f / MATRIX=m", "would replace f.syd"),
        ("USE f / MATRIX=m\nUSE g / MATRIX=n\nSAVE f / MATRIX=n", "would replace f.syd"),
        ("USE f\nWORK F\nSTATISTICS", "would hide f.syd"),
        ("USE F\nWORK f\nSTATISTICS", "would hide f.syd"),
        ("USE g.csv\nWORK G.CSV\nSTATISTICS", "would hide g.csv"),
        ("USE g.csv\nWORK g.csv\nSTATISTICS", "would hide g.csv"),
        ("USE g\nSAVE G.SYD\nSTATISTICS", "would hide g.csv"),
        ("USE h\nSAVE h\nSTATISTICS", "would hide h.SYS"),
        ("USE f\nDSAVE d.txt\nNEW\nOUTPUT d.txt", "which this run uses"),
        ("OUTPUT r.SYC", "a name for data or commands"),
        ("OUTPUT r.cmd", "a name for data or commands"),
        ("CSAVE r.txt", "cannot go to r.txt"),
        ("SUBMIT s\nCSAVE s", "cannot go to s.syc"),
        ("USE f\nDSAVE sub.csv", "belongs to a folder"),
    ],
)
def test_these_are_refused(commands, message, session):
    with_files()
    assert message in refusal(session, commands)


@pytest.mark.parametrize(
    "commands",
    [
        "USE f\nSAVE f.csv\nSTATISTICS",
        "USE h\nSAVE h.csv\nSTATISTICS",
        "USE g.csv\nSAVE g\nSTATISTICS",
        "USE g\nSAVE 'sub.csv/g'\nSTATISTICS",
        "USE 'sub.csv/k'\nSAVE k\nSTATISTICS",
        "USE g\nOUTPUT g.md\nNOTE 'x'",
        "USE f\nOUTPUT r.dat\nNOTE 'x'",
        "USE f\nDSAVE g.csv",
        "OUTPUT r\nNOTE 'x'\nOUTPUT *\nOUTPUT r\nNOTE 'y'",
        "USE f\nSAVE 'sub.csv/F'\nSTATISTICS",
        "USE f\nDSAVE d\nDSAVE d\nUSE d\nSAVE e\nRUN\nUSE e\nDSAVE f",
        "USE f\nDSAVE d.csv\nUSE d.csv\nUSE f\nDSAVE d.csv",
        "USE f\nDSAVE empty.xlsx",
        "USE f\nDSAVE d.csv\nDSAVE d.csv",
        "USE f / MATRIX=Big\nMAT big=M(4,3,1)\nSAVE f / MATRIX=BIG",
        "USE f\nCORR\nSAVE r\nPEARSON\nUSE r / MATRIX=m\nMAT m=1\nSAVE r / MATRIX=m",
        "USE f\nWORK w.csv\nRUN\nUSE w.csv\nCORR\nSAVE r\nPEARSON\nUSE r\nWORK w.csv\nRUN",
        "OUTPUT page.html\nNOTE 'x'",
        "OUTPUT notes.txt",
        "NEW\nCSAVE c.SYC\nCSAVE c.SYC",
    ],
)
def test_these_lose_nothing_so_they_go_through_with_no_backup(commands, session, folder):
    with_files()
    assert "is kept as" not in said(session.run(f"{commands}\nOUTPUT *"))
    assert Path("notes.txt").read_text(encoding="utf-8") == "By hand"
    assert not list(folder.glob("*.bak*"))


def with_files():
    Session().run(f"{DATA}\nDSAVE f\nDSAVE h.SYS")
    for name in ("g.csv", "sub.csv/k.csv"):
        make(name)
    for name, text in {"s.syc": "NEW", "empty.xlsx": "", "notes.txt": "By hand", "page.html": "<p>"}.items():
        make(name, text)


@pytest.mark.parametrize(
    ("commands", "backup"),
    [
        ("USE f\nCORR\nSAVE r\nPEARSON\nUSE r\nWORK w\nRUN\nUSE w\nDSAVE f", "f.bak1.syd"),
        ("USE f\nDSAVE d\nCORR\nSAVE r\nPEARSON\nUSE r\nDSAVE d", "d.bak1.syd"),
        ("OUTPUT notes.txt\nNOTE 'x'\nOUTPUT *", "notes.bak1.txt"),
    ],
)
def test_these_keep_the_old_file(commands, backup, session):
    with_files()
    session.run(commands)
    assert Path(backup).read_bytes() in (b"By hand", Path("h.SYS").read_bytes())


def test_a_workbook_is_ours_only_in_its_place_and_while_its_record_stands(folder):
    Session().run(f"{DATA}\nDSAVE f.xlsx\nDSAVE g.xlsx")
    shutil.copy2("f.xlsx", "copy.xlsx")
    Session().run(f"{DATA}\nDSAVE f.xlsx\nDSAVE copy.xlsx")
    records = list(Path(os.environ["XDG_STATE_HOME"]).glob("sycrun/saved/*"))
    for record in records:
        assert b"xlsx" not in record.read_bytes()
        record.write_bytes(b"{")
    Session().run(f"{DATA}\nDSAVE g.xlsx")
    assert [name for name in names_in(folder) if "bak" in name] == ["copy.bak1.xlsx", "g.bak1.xlsx"]


def test_a_save_needs_no_state_folder(session, folder):
    make(Path(os.environ["XDG_STATE_HOME"], "sycrun"), "A file is in the way")
    session.run(f"{DATA}\nDSAVE f.xlsx\nNEW\n{DATA}\nDSAVE f.xlsx")
    assert names_in(folder) == ["f.xlsx"]


@pytest.mark.parametrize(
    ("first", "second", "is_refused"),
    [
        ("", "SORT x", True),
        ("SORT x", "SORT y", True),
        ("", "IF CASE=1 THEN DELETE", True),
        ("SORT x", "SORT x", False),
        ("SORT x", "SORT y\nSORT x", False),
        ("", "SORT x\nSORT z", False),
        ("", "SORT z", False),
    ],
)
def test_the_order_of_cases_follows_a_copy_into_a_later_run(first, second, is_refused, session):
    make("f.csv", "x,y,z\n3,2,1\n1,1,2\n2,4,3\n")
    for name, change in (("a", first), ("b", second)):
        Session().run(f"USE f\n{change}\nLET {name}=x\nDROP x y z\nDSAVE {name}")
    shutil.copy("b.syd", "c.syd")
    if is_refused:
        assert "were sorted or left out" in refusal(session, "MERGE a c")
    else:
        session.run("MERGE a c")
        assert session.data.column(0).tolist() == session.data.column(1).tolist()


def test_only_a_dead_runs_unfinished_file_is_removed(session, folder):
    make(f".sycrun-unfinished-{2**30}-0")
    names = [f".sycrun-unfinished-{os.getpid()}-0", ".sycrun-unfinished-notes"]
    for name in names:
        make(name)
    session.run(f"{DATA}\nDSAVE f")
    assert names_in(folder) == [*names, "f.syd"]


def test_a_replaced_file_has_the_time_of_the_save_and_its_old_owner(session):
    make("f.csv")
    os.utime("f.csv", (1e9, 1e9))
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown("f.csv", 4242, -1)
    owner = Path("f.csv").stat().st_uid
    session.run("MAT m=1\nSAVE f.csv / MATRIX=m\nSAVE f / MATRIX=m")
    assert Path("f.csv").stat().st_uid == owner
    assert Path("f.csv").stat().st_mtime > 1.5e9


def test_a_read_only_file_is_not_replaced(session, monkeypatch):
    make("f.csv")
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # Root may write to any real file.
    assert "f.csv was not written: it is read-only" in refusal(session, f"{DATA}\nDSAVE f.csv")


@pytest.mark.parametrize("failing", ["f.csv", ".sycrun-unfinished-"])
def test_a_move_that_fails_leaves_the_old_file_in_its_place(failing, session, folder, monkeypatch):
    make("f.csv")
    replace = Path.replace

    def move(source, target):
        if source.name.startswith(failing):
            raise OSError(5, "Input/output error")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", move)
    assert "was not written: Input/output error." in refusal(session, "USE f\nLET z=1\nDSAVE f.csv")
    assert (names_in(folder), opened("f.csv").width) == (["f.csv"], 2)


def test_a_matrix_loaded_from_results_goes_back_as_results(session):
    session.run(f"{DATA}\nDSAVE f\nCORR\nSAVE r\nPEARSON\nUSE r / MATRIX=m\nSAVE r / MATRIX=m")
    assert "kept as f.bak1.syd" in said(session.run("USE r\nDSAVE f"))


def test_csave_and_output_write_their_files_even_with_nothing_to_say(session, folder):
    session.run("CSAVE c\nOUTPUT r\nOUTPUT *")
    assert names_in(folder) == ["c.syc", "r.txt"]


@pytest.mark.parametrize(
    "rows", ["{}\n{}\n" + "5.00000001\n" * 7000, "5.00000001\n" * 7000 + "{}\n{}\n"], ids=["top", "foot"]
)
def test_long_files_that_differ_at_one_end_only_are_not_confused(rows, session):
    low, high = (1, 2) if rows.startswith("{") else (8, 9)
    make("f.csv", "x\n" + rows.format(high, low))
    session.run("USE f\nDSAVE a.csv\nSORT x\nDSAVE b.csv")
    assert "were sorted" in refusal(session, "MERGE a b")


def test_files_stay_known_when_the_working_folder_changes(session, monkeypatch):
    make("sub/other.csv")
    session.run(f"{DATA}\nDSAVE f")
    monkeypatch.chdir("sub")
    assert "would replace f.syd" in refusal(session, "SAVE '../f'\nSTATISTICS")


def test_data_that_an_earlier_run_saved_are_kept_under_a_report(session):
    Session().run(f"{DATA}\nDSAVE d.txt")
    assert "kept as d.bak1.txt" in said(session.run("OUTPUT d.txt\nNOTE 'x'\nOUTPUT *"))


@pytest.mark.parametrize("name", ["f.syd", "g.csv"])
def test_a_file_that_has_been_deleted_is_no_longer_protected(name, session):
    with_files()
    session.run(f"USE {name[0]}")
    Path(name).unlink()
    assert "Wrote" in said(session.run(f"SAVE {name[0]}\nSTATISTICS"))


def test_results_appended_to_cases_still_count_as_results(session):
    session.run(f"{DATA}\nDSAVE f\nFACTOR\nSAVE s / DATA\nESTIMATE\nUSE s\nDSAVE t")
    session.data = opened("s")
    assert "kept as f.bak1.syd" in said(session.run("DSAVE u\nAPPEND s u\nDSAVE f"))
