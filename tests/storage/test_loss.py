"""No save loses what cannot be made again."""

import os
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from interp import Session
from tests.formats.test_systat import by_hand
from tests.support import close, make, names_in, opened, refusal, said

TYPED = "INPUT x y\nRUN\n1 2\n2 1\n4 4\n~"


def made_elsewhere(name):
    frame = pd.DataFrame({"x": [1.0, 2, 4], "y": [2.0, 1, 4]})
    if name.endswith(".xlsx"):
        with xlsxwriter.Workbook(name) as book:
            sheet = book.add_worksheet()
            sheet.write_column("A1", ["x", 1, 2])
            sheet.write_formula("A4", "=A3*2", value=4)
    elif name.endswith(".parquet"):
        pl.DataFrame(frame.to_dict("list")).write_parquet(name)
    elif name.endswith(".csv"):
        make(name, "Survey of 2020\n\nItem 1,Item 2\n1,2\n2,1\n4,4\n")
    else:
        getattr(pyreadstat, f"write_{name[-3:]}")(frame, name, column_labels=["Age in years", "Height"])
    return Path(name).read_bytes()


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "sav", "dta", "parquet"])
@pytest.mark.parametrize(
    "commands",
    [
        "USE {0}\nDSAVE {0}\nDSAVE {0}",
        "USE {0}\nWORK w\nRUN\nUSE w\nDSAVE {0}",
        "APPEND {0} {0}\nEXPORT {0}",
        "USE {0} / MATRIX=m\nSAVE {0} / MATRIX=m",
    ],
)
def test_the_datas_own_source_is_kept_once(commands, suffix, session, folder):
    old = made_elsewhere(f"f.{suffix}")
    assert f"The old f.{suffix} is kept as f.bak1.{suffix}" in said(session.run(commands.format(f"f.{suffix}")))
    assert names_in(folder) == [f"f.bak1.{suffix}", f"f.{suffix}"]
    assert Path(f"f.bak1.{suffix}").read_bytes() == old
    session.run(f"USE f.{suffix}\nDSAVE f.{suffix}")
    assert (Path(f"f.bak1.{suffix}").read_bytes(), Path(f"f.bak2.{suffix}").exists()) == (old, True)


@pytest.mark.parametrize("suffix", ["xlsx", "sav", "dta", "parquet"])
@pytest.mark.parametrize("save", ["DSAVE {}", "EXTRACT {}", "SAVE {}\nSTATISTICS", "MAT m=1\nSAVE {} / MATRIX=m"])
def test_another_programs_file_is_kept_and_our_own_is_not(save, suffix, folder):
    old = made_elsewhere(f"f.{suffix}")
    for _ in range(2):
        Session().run("USE usdata\n" + save.format(f"f.{suffix}"))
    assert names_in(folder) == [f"f.bak1.{suffix}", f"f.{suffix}"]
    assert Path(f"f.bak1.{suffix}").read_bytes() == old
    edited = made_elsewhere(f"f.{suffix}")
    Session().run("USE usdata\n" + save.format(f"f.{suffix}"))
    assert Path(f"f.bak2.{suffix}").read_bytes() == edited


def test_a_systat_file_is_kept_only_if_it_was_not_read_whole(session, folder):
    session.run("USE usdata\nDSAVE f\nUSE f\nLET x=1\nDSAVE f")
    assert names_in(folder) == ["f.syd"]
    Path("g.syd").write_bytes(Path("f.syd").read_bytes().replace(b"    WINE", b"    VINO"))
    Path("h.syd").write_bytes(by_hand().replace(b"a remark", bytes(8)))
    assert "kept as g.bak1.syd" in said(session.run("USE g\nDSAVE g"))
    assert "kept as h.bak1.syd" in said(session.run("USE h\nDSAVE h")), "its settings would be lost"


def test_a_refused_save_leaves_no_backup(session, folder):
    old = made_elsewhere("f.xlsx")
    assert "was not written" in refusal(session, "USE f.xlsx\nLET s$=' outer blanks '\nDSAVE f.xlsx")
    assert (names_in(folder), Path("f.xlsx").read_bytes()) == (["f.xlsx"], old)


@pytest.mark.parametrize(
    ("before", "save"),
    [
        (f"SAVE t\n{TYPED}", "CORR\nSAVE t\nPEARSON"),
        (f"SAVE t\n{TYPED}", "SELECT x>1\nEXTRACT t"),
        (f"{TYPED}\nDSAVE t", "FACTOR\nSAVE t\nESTIMATE"),
        (f"{TYPED}\nDSAVE t", "FACTOR\nESTIMATE / NAME=m\nUSE usdata\nSAVE t / MATRIX=m"),
        (f"{TYPED}\nEXTRACT t", "SAVE t\nSTATISTICS"),
        (f"{TYPED}\nDSAVE t\nUSE t\nWORK w\nRUN\nUSE w", "SAVE t\nSTATISTICS"),
        (f"{TYPED}\nDSAVE t\nUSE t\nCORR\nWORK r\nPEARSON\nUSE r", "FACTOR\nSAVE t / LOADINGS\nESTIMATE"),
        (f"{TYPED}\nDSAVE t\nDSAVE u\nUSE u", "SAVE t\nSTATISTICS"),
        (f"{TYPED}\nDSAVE t\nUSE t\nFACTOR\nSAVE l / LOADINGS\nESTIMATE\nNEW", "SAVE t\nMATCH l l"),
        (f"{TYPED}\nDSAVE t\nUSE t / MATRIX=m\nSAVE t / MATRIX=m\nNEW\nUSE t / MATRIX=m", "MAT r=1\nSAVE t / MATRIX=r"),
    ],
)
def test_results_replace_no_file_in_the_descent_of_their_data(before, save, session):
    session.run(before)
    assert "would replace t.syd" in refusal(session, save)
    close(opened("t"), [[1, 2], [2, 1], [4, 4]])


def test_a_file_is_known_by_what_it_is(session):
    make("a.csv")
    os.link("a.csv", "b.csv")
    Path("sub").mkdir()
    for name in ("b.csv", "'sub/../A.CSV'"):
        assert "would replace" in refusal(session, f"USE a.csv\nSAVE {name}\nSTATISTICS")
    assert "would hide a.csv" in refusal(session, "NEW\nUSE a\nWORK w\nRUN\nUSE w\nSAVE a\nSTATISTICS")


def test_data_steps_and_reruns_may_use_a_name_again(session, folder):
    session.run(f"SAVE a\n{TYPED}\nLET z=1\nSAVE a\nRUN\nUSE a\nSAVE b\nRUN\nUSE b\nSAVE a\nRUN")
    session.run("FOR i=1 TO 2\nUSE a\nEXTRACT part\nEXTRACT part\nCORR\nSAVE r\nPEARSON x y\nUSE r\nNEXT")
    assert names_in(folder) == ["a.syd", "b.syd", "part.syd", "r.syd"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", "FACTR\nUSE data.txt", "-o", "data.txt"],
        ["-c", "NOTE 'x'\nFACTR\nUSE data.txt", "-o", "data.txt", "--format", "html"],
        ["-c", "USE data.txt / HEADER=9", "-o", "data.txt"],
        ["-c", "OUTPUT data.txt\nNOTE 'x'\nUSE data.txt / HEADER=9"],
        ["-c", "OUTPUT data.txt\nNOTE 'x'\nUSE nothing\nUSE data.txt"],
    ],
)
def test_a_failed_run_never_puts_its_report_over_data(arguments, sycrun, folder):
    make("data.txt")
    assert sycrun(*arguments).returncode == 1
    assert names_in(folder) == ["data.txt"]
    close(opened("data.txt"), [[1, 2], [2, 1], [4, 4]])


def test_a_report_replaces_a_report_and_keeps_anything_else(sycrun, session, folder):
    session.run("USE usdata\nDSAVE out.txt\nNEW")
    assert "kept as out.bak1.txt" in sycrun("-c", "NOTE 'first'", "-o", "out.txt").stderr
    sycrun("-c", "NOTE 'second'\nFACTR", "-o", "out.txt")
    assert (names_in(folder), Path("out.txt").read_text().strip()) == (["out.bak1.txt", "out.txt"], "second")
    make("mine.syc", "REM Written by hand")
    assert "kept as mine.bak1.syc" in said(session.run("CSAVE mine"))


@pytest.mark.parametrize(
    "name", ["r.pdf", "r.odt", "r.docx --format text", "r.rtf", "r.whatever", "r.html --format json"]
)
def test_a_report_is_what_its_name_says(name, sycrun, folder):
    done = sycrun("-c", "NOTE 'x'", "-o", *name.split())
    assert (done.returncode, names_in(folder)) == (2, [])
    assert "does not write reports as" in done.stderr or "contradicts the suffix" in done.stderr


def test_output_refuses_the_same_forms(session):
    assert "does not write reports as .pdf" in refusal(session, "OUTPUT r.pdf")
    session.run("OUTPUT run.log\nNOTE 'x'")
    assert Path("run.log").read_text().strip() == "x"


def test_a_replaced_file_keeps_its_group_and_mode(session):
    make("f.csv")
    Path("f.csv").chmod(0o660)
    if sys.platform != "win32":
        other_groups = [4242] if os.geteuid() == 0 else os.getgroups()
        os.chown("f.csv", -1, max(other_groups, default=-1))
    before = Path("f.csv").stat()
    session.run("USE usdata\nDSAVE f.csv")
    after = Path("f.csv").stat()
    assert (after.st_gid, after.st_mode, opened("f.csv").height) == (before.st_gid, before.st_mode, 50)


def test_verbatim_text(session):
    session.data = {"a": ["=1+1"]}
    session.run("DSAVE safe.csv\nDSAVE raw.csv / VERBATIM")
    assert [Path(name).read_text().split()[1] for name in ("safe.csv", "raw.csv")] == ['"\'=1+1"', '"=1+1"']
    assert [opened("safe.csv", option).column(0)[0] for option in ("", "VERBATIM")] == ["=1+1", "'=1+1"]


@pytest.mark.parametrize("save", ["DSAVE t", "SAVE t\nRUN"])
def test_results_that_became_the_data_keep_the_cases_that_they_replace(save, session):
    session.run(f"{TYPED}\nDSAVE t\nUSE t\nCORR\nSAVE r\nPEARSON\nUSE r\n{save}")
    close(opened("t.bak1.syd"), [[1, 2], [2, 1], [4, 4]])


def test_a_file_that_the_run_has_read_is_kept_and_a_spent_work_file_is_not(session, folder):
    make("a.csv")
    session.run("USE a\nUSE usdata\nSAVE a.csv\nSTATISTICS")
    session.run("WORK t\nRUN\nUSE t\nWORK u\nRUN\nUSE u\nWORK t\nSTATISTICS")
    assert (names_in(folder), opened("a.bak1.csv").shape) == (["a.bak1.csv", "a.csv"], (3, 2))
