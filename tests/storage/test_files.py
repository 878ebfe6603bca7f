"""Where files are looked for, and what may never happen to them."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from interp.formats import systat
from tests.support import close, make, names_in, opened, refusal, said


@pytest.mark.parametrize(
    "typed",
    [
        "data/wave1.csv",
        "DATA/WAVE1",
        "'data/Wave1.CSV'",
        r"d:\study\data\wave1.csv",
        r"data\wave1",
        "data/wave1.csv/MATRIX=m",
    ],
)
def test_a_file_is_found_as_windows_would_find_it(typed, session):
    make("Data/Wave1.csv")
    assert "wave1.csv" in said(session.run(f"USE {typed}")).lower()


def test_the_order_of_places_and_suffixes(session):
    make("study/run.syc", "USE a")
    make("study/a.csv", "beside\n1\n")
    assert "beside" in said(session.run("SUBMIT study/run"))
    make("a.csv", "here\n1\n")
    assert "here" in said(session.run_file("study/run.syc"))
    make("a.txt")
    assert "a could be a.csv or a.txt" in refusal(session, "USE a")
    assert "WINE" in said(session.run("USE usdata\nDSAVE a\nUSE a"))
    assert "Did you mean usdata?" in refusal(session, "USE usdta")


def test_a_slash_before_an_option_or_within_a_path(session, folder):
    session.run("USE usdata\nFACTOR\nSAVE f/LOADINGS\nESTIMATE")
    Path("out").mkdir()
    assert "Use quotes" in refusal(session, "SAVE out/scores")
    session.run(
        f"SAVE 'out/scores'\nESTIMATE\nSAVE {folder}/out/data.csv/ LOADINGS\nESTIMATE\nMATCH f {folder}/out/data.csv"
    )
    assert names_in(folder / "out") == ["data.csv", "scores.syd"]
    assert "no folder named nowhere" in refusal(session, "SAVE nowhere/f")


def test_syz_names(session, folder):
    assert "written as fig5.syd" in said(session.run("USE usdata.syz\n" + r"ESAVE D:\work\fig5.syz"))
    assert "fig5.syd has 50 cases" in said(session.run(r"use D:\work\fig5.syz"))
    make("real.syz", "PK")
    assert "save the file as .syd or as text" in refusal(session, "USE real.syz")
    assert "real.syd has" in said(session.run("ESAVE real.syz\nUSE real.syz"))
    assert names_in(folder) == ["fig5.syd", "real.syd", "real.syz"]


def test_the_newest_file_of_a_name_is_found_and_case_makes_no_second_one(session, folder):
    session.run(
        "MAT a=1\nMAT b=2\nSAVE F / MATRIX=a\nWORK f / MATRIX=b\nUSE f / MATRIX=w\nSAVE f / MATRIX=a\nUSE f / MATRIX=s"
    )
    close([session["w"], session["s"]], [[[2]], [[1]]])
    assert names_in(folder) == ["F.syd"]


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("USE survey\nFACTOR\nSAVE survey.csv\nESTIMATE", "would replace survey.csv"),
        ("USE survey\nCORR\nSAVE ./SURVEY.CSV\nPEARSON", "would replace survey.csv"),
        ("USE survey\nFACTOR\nSAVE survey\nESTIMATE", "would hide survey.csv"),
        ("USE survey\nSAVE survey.xlsx\nSTATISTICS", "would hide survey.csv"),
        ("USE survey\nSELECT x>1\nEXTRACT survey.csv", "would replace"),
        ("MATRIX\nUSE survey\nMAT r=CORR(survey)\nSAVE survey.csv / MATRIX=r", "would replace"),
        ("MATRIX\nUSE survey\nMAT survey=CORR(survey)\nSAVE survey.csv / MATRIX=survey", "would replace"),
        ("USE usdata\nFACTOR\nSAVE usdata\nESTIMATE", "would hide the sample usdata"),
        ("USE survey\nFACTOR\nESTIMATE / NAME=m\nUSE youth\nSAVE survey.csv / MATRIX=m", "would replace"),
        ("USE survey / MATRIX=m\nUSE usdata / MATRIX=m\nSAVE survey.csv / MATRIX=m", "would replace"),
        ("USE survey / MATRIX=m\nSAVE survey.csv\nMATCH m m", "would replace"),
        ("OUTPUT survey.csv", "not for printed output"),
        ("USE survey\nOUTPUT survey", "would hide"),
        ("USE survey\nDSAVE survey.xls", "cannot write .xls"),
    ],
)
def test_results_never_replace_or_hide_their_data(commands, message, session, folder):
    make("survey.csv")
    assert message in refusal(session, commands)
    assert names_in(folder) == ["survey.csv"]
    close(opened("survey"), [[1, 2], [2, 1], [4, 4]])


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt(), MemoryError()])
def test_a_failed_save_leaves_the_old_file_and_the_session(failure, session, folder, monkeypatch):
    session.run("USE holzinger\nDSAVE f\nUSE usdata\nFACTOR\nSAVE f")
    before = Path("f.syd").read_bytes()

    def fail(columns):
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(systat, "_number_bytes", fail)
        with pytest.raises((Exception, KeyboardInterrupt), match=r"^$|No space left|not enough memory"):
            session.run("ESTIMATE / NAME=m")
    assert (names_in(folder), Path("f.syd").read_bytes(), list(session)) == (["f.syd"], before, [])
    assert "Wrote f.syd" in said(session.run("ESTIMATE"))


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_a_run_stopped_during_a_save_leaves_the_old_file(stop, session, folder):
    session.run("USE usdata\nDSAVE f.xlsx")
    before = Path("f.xlsx").read_bytes()
    command = [sys.executable, "-m", "interp", "-c", "MAT m=M(500000,20,1)\nSAVE f.xlsx / MATRIX=m"]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(folder.parent)}) as process:
        while len(names_in(folder)) < 2 and process.poll() is None:
            pass
        getattr(process, stop)()
    assert Path("f.xlsx").read_bytes() == before
    session.run("DSAVE other")
    assert names_in(folder) == ["f.xlsx", "other.syd"]


def test_a_save_waits_for_a_file_that_is_open_for_a_moment(session, folder):
    session.run("MAT m=1\nSAVE f / MATRIX=m")
    with Path("f.syd").open("rb") as file:
        threading.Timer(0.3, file.close).start()
        session.run("MAT m=2\nSAVE f / MATRIX=m")
    assert (names_in(folder), opened("f").values.tolist()) == (["f.syd"], [[2]])


def test_two_runs_in_one_folder(folder):
    script = "MAT m=M(2000,5,{})\nFOR i=1 TO 20\nWORK w / MATRIX=m\nUSE w / MATRIX=m\n"
    script += "SAVE f / MATRIX=m\nNEXT\nSHOW COLMEAN(m)"
    runs = [
        subprocess.Popen(
            [sys.executable, "-m", "interp", "-c", script.format(n)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        for n in (1, 2)
    ]
    assert [run.communicate()[0].split()[-1] for run in runs] == [b"1.000", b"2.000"]
    assert (names_in(folder), opened("f").shape) == (["f.syd"], (2000, 5))


def test_a_matrix_is_saved_while_input_waits_for_its_data(session):
    session.run("USE usdata\nMAT a=[1 2]\nINPUT x y\nSAVE a / MATRIX=a\nRUN\n3 4\n~\nUSE a / MATRIX=b")
    assert session["b"].values.tolist() == [[1, 2]]
