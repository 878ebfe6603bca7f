import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

STAND_INS = Path(__file__).with_name("stand_ins.py")


def test_results_and_notes_go_their_own_ways(sycrun):
    done = sycrun("--echo", "--set", "file=usdata", stdin="USE &file\nLIST wine / N=1\nSAVE unused\nQUIT\nnonsense")
    assert done.returncode == 0
    assert " ".join(done.stdout.split()) == "> USE &file > LIST wine / N=1 Cases WINE 1 1.437 > SAVE unused > QUIT"
    assert "for teaching and not for research" in done.stderr
    assert "<stdin>:3:1: warning: unused was never written" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["--nonsense"],
        ["missing.syc"],
        ["--example", "nothing"],
        ["--set", "x"],
        ["-c", "NEW", "-o", "no/f.txt"],
        ["a.syc", "-o", "a.syc"],
    ],
    ids=" ".join,
)
def test_a_wrong_call_has_status_2(arguments, sycrun):
    Path("a.syc").write_text("NEW")
    done = sycrun(*arguments)
    assert (done.returncode, "Traceback" in done.stderr, Path("a.syc").read_text()) == (2, False, "NEW")


def test_an_old_dos_file_with_an_error_in_a_submitted_loop(sycrun):
    Path("MAIN.SYC").write_bytes(
        "REM Größe\r\nthick=2\r\nNOTE 'Größe'\r\nSUBMIT c:\\old\\sub\r\nNOTE 'after'\r\n\x1a".encode("cp1252")
    )
    Path("SUB.SYC").write_text("FOR i=1 TO 3\n  MAT x=[1](i;)\nNEXT\n")
    stopped, going = sycrun("main"), sycrun("main", "--keep-going")
    assert (stopped.returncode, stopped.stdout.split(), going.returncode, going.stdout.split()) == (
        1,
        ["Größe"],
        1,
        ["Größe", "after"],
    )
    assert "SUB.SYC:2:13: error" in stopped.stderr
    assert "where i=2 in the FOR at SUB.SYC:1:1\n  submitted from MAIN.SYC:4:1" in stopped.stderr


def test_check_finds_every_mistake_and_writes_nothing(sycrun, folder):
    Path("old.syc").write_text(
        """USE usdata
        LET total=wine+beer
        FACTOR
        MODEL sprits total
        SAVE scores
        STIMATE
        ESTIMATE / ROTATE=VARIMX
        ESTIMATE / NAME=m
        MAT x=SQRR(m)
        MAT y=x+nothing
        MAT z=INV(m, 2)
        PIE wine*beer
        CLUSTER
        MODEL y=CONSTANT+x
        USE scores
        LET f=FACTOR(1)
        FOR i=1 TO 2
          MAT m&i=(i
        NEXT
        DSAVE f&i
        WHILE 1
          SHO m / AL"""
    )
    done = sycrun("--check", ".")
    assert [int(line.split(":")[1]) for line in done.stderr.splitlines() if ": error" in line] == [
        4,
        6,
        7,
        9,
        10,
        11,
        13,
        18,
        20,
        21,
        22,
    ]
    assert "would skip: PIE (1)" in done.stdout
    assert "lacks: CLUSTER (1)" in done.stdout
    assert (done.returncode, [path.name for path in folder.iterdir()]) == (1, ["old.syc"])


def test_check_finds_no_fault_in_scripts_that_run(sycrun):
    from interp.api import full_catalog
    from tests.test_white_paper import SCRIPTS

    for command in full_catalog().commands():
        Path(f"{command.name}.syc").write_text(command.example)
    done = sycrun("--check", ".", SCRIPTS)
    assert done.returncode == 0, done.stderr


def test_a_report_is_written_even_where_a_command_fails(sycrun):
    done = sycrun("-c", "MAT a=1\nSHOW a\nSHOW b", "-o", "out.json")
    assert (done.returncode, done.stdout) == (1, "")
    assert [entry["type"] for entry in json.loads(Path("out.json").read_text())] == [
        "command",
        "command",
        "table",
        "command",
        "error",
    ]


def test_examples_are_listed_and_run(sycrun):
    assert "reversed-sign" in sycrun("--example").stdout
    assert "-0.9899" in sycrun("--example", "reversed-sign").stdout


def test_a_small_analysis_loads_no_heavy_library(sycrun):
    loaded = sycrun("--example", "relationships", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert [
        name
        for name in ("numpy", "scipy", "polars", "matplotlib", "plotext", "prompt_toolkit")
        if f" {name}\n" in loaded
    ] == ["numpy"]


def test_an_ascii_locale(sycrun):
    Path("a.syc").write_text("INPUT größe\nRUN\n1\n~\nDSAVE f.csv\nUSE f\nLIST", encoding="utf-8")
    done = sycrun("a.syc", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert (done.returncode, done.stdout.split()[1]) == (0, "größe")


def started(commands, program=("-m", "interp")):
    command = [sys.executable, "-u", *program, "-c", commands]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    process.stdout.readline()
    return process


def test_a_closed_pipe_ends_quietly():
    with started("MAT m=I(50)\nWHILE 1\nSHOW m\nENDWHILE") as process:
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize(
    "slow",
    [
        "WHILE 1\nENDWHILE",
        "MATCH m m / BOOT=1000000",
        "MATCH m m m / CHANCE=1000000",
        "ESTIMATE / NUMBER=PARALLEL DRAWS=1000000",
    ],
    ids=lambda slow: slow[:20],
)
def test_ctrl_c_ends_quietly(slow, folder, tmp_path_factory):
    commands = f"USE holzinger\nFACTOR\nPRINT NONE\nESTIMATE / NAME=m\nMATCH m m\nSAVE f\nNOTE 'go'\n{slow}"
    pressed = tmp_path_factory.mktemp("keys") / "pressed"
    program = (STAND_INS, "ctrl-c", pressed) if sys.platform == "win32" else ("-m", "interp")
    with started(commands, program) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.3)
        if sys.platform == "win32":
            pressed.touch()
        else:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert (process.returncode, list(folder.iterdir())) == (130, [])


@pytest.mark.parametrize("suffix", ["syd", "csv", "xlsx", "sav", "dta", "parquet"])
def test_a_full_disk_leaves_the_old_file(suffix, sycrun, folder):
    Path(f"f.{suffix}").write_text("old")
    commands = f"REPEAT 30000\nLET x=ZRN\nLET y=ZRN\nDSAVE f.{suffix}"
    if sys.platform == "win32":
        command = [sys.executable, STAND_INS, "full-disk", "100000", "-c", commands]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    else:
        import resource

        done = sycrun("-c", commands, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert (done.returncode, "was not written" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


def test_a_short_write_to_unbuffered_output_fails():
    program = """if True:
        import io, sys
        from interp.cli import main

        class FillingDisk(io.FileIO):
            writes = 0

            def write(self, content):
                self.writes += 1
                if self.writes == 2:
                    raise OSError(28, "No space left on device")
                return min(len(content), 10)

        sys.stdout = io.TextIOWrapper(FillingDisk(1, "w", closefd=False), write_through=True)
        sys.exit(main(["-c", "NOTE 'more than ten bytes'"]))
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, "No space left" in done.stderr) == (1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="It sends a POSIX signal.")
def test_ctrl_c_does_not_wait_for_a_decomposition():
    """This one never returns, and is as deaf to signals as a call into LAPACK is."""
    program = """if True:
        import os, signal, sys, threading, numpy
        def endless(matrix):
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            os.kill(os.getpid(), signal.SIGINT)
            threading.Event().wait()
        numpy.linalg.inv = endless
        from interp.cli import main_then_exit
        main_then_exit()
    """
    command = [sys.executable, "-c", program, "-c", "NOTE 'before'\nMAT a=INV(I(600))"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stdout.strip()) == (130, "before")
