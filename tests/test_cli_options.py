"""Each option of the command line, called within this process for speed. test_cli.py has the whole processes."""

import gc
import io
import json
import signal
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pytest

from interp.cli import main
from tests.support import make, names_in


@pytest.fixture
def call(capsys, monkeypatch):
    for module, name in ((signal, "signal"), (gc, "freeze"), (gc, "set_threshold")):
        monkeypatch.setattr(module, name, lambda *arguments: None)

    def run(*arguments, stdin="", terminal=()):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode("cp1252")), "ascii"))
        for name in terminal:
            monkeypatch.setattr(getattr(sys, name), "isatty", lambda: True)
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        (["-c", "NOTE 'c'", "b", "a.syc", "-c", "NOTE 'd'"], 0, "b a c d"),
        (["a", "-", "b"], 0, "a pipé b"),
        (["a", "-i", "-c", "NOTE 'c'"], 0, "a c pipé"),
        (["--format", "text"], 0, "pipé"),
        (["-c", "FOR i=1 TO 2", "-c", "NOTE 'c'", "-c", "NEXT"], 0, "c c"),
        (["bad", "a"], 1, ""),
        (["open", "a", "--keep-going"], 1, "a"),
        (["-c", "FACTR\nNOTE 'c'", "--keep-going"], 1, "c"),
        (["quit", "a"], 0, ""),
        (["--set", "&Word='x=y'", "--set", "none=", "-c", "NOTE &word &none"], 0, "x=y"),
        (["--version", "a"], 0, f"sycrun {version('sycrun')}"),
    ],
    ids=ascii,
)
def test_what_runs_and_in_which_order(arguments, status, printed, call):
    for name, text in {"a": "NOTE 'a'", "b": "NOTE 'b'", "bad": "FACTR", "open": "WHILE 1", "quit": "QUIT"}.items():
        make(f"{name}.syc", text)
    Path("a").mkdir()
    done = call(*arguments, stdin="NOTE 'pipé'")
    assert (done.status, done.out.split()) == (status, printed.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "=1"], "--set takes NAME=VALUE"),
        (["--set", "a=1", "--set", "b"], "--set takes NAME=VALUE"),
        (["--check", "-o", "r.txt"], "cannot go with -o or -i"),
        (["--check", "-i"], "cannot go with -o or -i"),
        (["--format", "json"], "at the prompt, --format needs -o"),
        (["--example", "reversed-sing"], "Did you mean reversed-sign?"),
        (["--example", "zzz"], "--example lists them"),
        (["-c", "NEW", "-o", "r.csv"], "not for printed output. Printed output goes to"),
        (["-c", "NEW", "-o", "r.PDF", "--format", "html"], "does not write reports as .pdf"),
        (["-c", "NEW", "-o", "r.odt", "--format", "text"], "does not write reports as .odt"),
        (["-c", "NEW", "-o", "r.md", "--format", "text"], "contradicts the suffix of r.md"),
        (["s.txt", "-o", "s.txt"], "which this run uses"),
    ],
    ids=str,
)
def test_a_wrong_call_says_why(arguments, message, call):
    make("s.txt", "NOTE 'ran'")
    done = call(*arguments, terminal=["stdin"])
    assert (done.status, done.out) == (2, "")
    assert message in done.err


STARTS = {"text": "hello", "json": "[", "markdown": "hello", "html": "<!DOCTYPE html>"}


@pytest.mark.parametrize(
    ("target", "form"),
    [
        *((f"r{suffix}", "text") for suffix in ["", ".1", ".text", ".out", ".lst", ".lis", ".prn", ".asc"]),
        ("r.HTM", "html"),
        ("r.markdown", "markdown"),
        ("r.txt --format json", "json"),
        ("r.new --format html", "html"),
        ("r.md --format markdown", "markdown"),
    ],
)
def test_a_reports_form(target, form, call):
    done = call("-c", "NOTE 'hello'", "-o", *target.split(), terminal=["stdin"])
    assert (done.status, done.out) == (0, "")
    assert Path(target.split()[0]).read_text(encoding="utf-8").startswith(STARTS[form])


@pytest.mark.parametrize("form", STARTS)
def test_each_form_goes_once_to_standard_output(form, call):
    for done in (
        call("--format", form, stdin="NOTE 'hello'"),
        call("--format", form, "-c", "NOTE 'hello'", terminal=["stdin"]),
    ):
        assert done.out.startswith(STARTS[form])
        assert done.out.count("hello") == 1


def test_a_report_never_replaces_data_that_the_run_turned_out_to_read(call):
    make("d.txt")
    done = call("-c", "USE d.txt\nLIST", "-o", "d.txt")
    assert (done.status, "which this run uses" in done.err) == (1, True)
    assert "d.txt was left as it is" in call("-c", "FACTR", "-o", "d.txt").err
    make("D.HTML")
    call("-c", "FACTR", "-o", "D.HTML")
    assert Path("D.HTML").read_text(encoding="utf-8").startswith("<!DOCTYPE")
    assert Path("d.txt").read_text(encoding="utf-8").startswith("x,y")


def test_an_example_runs_before_the_files(call):
    make("a.syc", "NOTE 'last'")
    printed = call("a", "--example", "Reversed-Sign.SYC").out
    assert ("-0.9899" in printed, printed.split()[-1]) == (True, "last")
    done = call("--example")
    listed = done.out.splitlines()
    assert (done.status, "reversed-sign" in done.out) == (0, True)
    assert listed[:-2] == sorted(listed[:-2])
    assert listed[-1] == "Run one with: sycrun --example NAME"
    assert all(len(line.split()) > 1 and "REM" not in line for line in listed[:-2])


def test_check_takes_each_file_of_a_folder_by_itself(call):
    for name, text in {"a.syc": "TOKEN &n=1", "b.SYC": "MAT m=&n", "deep/c.syc": "FACTR", "d.txt": "FACTR"}.items():
        make(f"old/{name}", text)
    Path("old/a0.syc").write_bytes(b"\0\0\x81")
    done = call("--check", "old", stdin="FACTR")
    errors = [line for line in done.err.splitlines() if "error" in line]
    assert done.status == 1
    assert all(name in line for name, line in zip(["a0.syc", "b.SYC", "c.syc"], errors, strict=True))


def test_check_reads_standard_input_only_if_it_has_nothing_else(call):
    assert "<stdin>:1:1: error" in call("--check", stdin="FACTR").err
    make("a.syc", "NEW")
    assert call("--check", "a", stdin="FACTR").status == 0
    assert call("--check", "--set", "n=1", "-c", "MAT m=&n", stdin="FACTR").status == 0


@pytest.mark.parametrize(("options", "warns"), [([], False), (["--keep-going"], True)])
def test_a_waiting_save_is_reported_only_if_the_run_reached_its_end(options, warns, call):
    assert ("never written" in call("-c", "SAVE f\nFACTR", *options).err) == warns


def test_a_failed_run_removes_its_work_files(call, folder, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert (call("-c", "MAT m=1\nWORK w / MATRIX=m\nFACTR").status, names_in(folder)) == (1, [])


@pytest.mark.parametrize(("columns", "width"), [(None, 100), (20, 40), (71, 70), (500, 160)])
def test_text_is_as_wide_as_the_terminal_within_bounds(columns, width, call, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns or 50))
    fits = "a" * (width - 2) + " b"
    done = call("-c", f"NOTE '{fits}'\nNOTE 'a{fits}'", terminal=["stdout"] if columns else [])
    assert [len(line) for line in done.out.splitlines() if line] == [width, width - 1, 1]


def test_notes_are_wrapped_for_a_terminal_and_errors_never(call, monkeypatch):
    monkeypatch.setenv("COLUMNS", "41")
    assert "white paper's sample, for teaching and not for research" in call("-c", "USE usdata").err
    assert max(map(len, call("-c", "USE usdata", terminal=["stderr"]).err.splitlines())) <= 40
    assert "error: There is no file named nothing." in call("-c", "USE nothing", terminal=["stderr"]).err


def test_a_file_run_shows_all_of_a_long_table_and_json_keeps_its_notes(call):
    assert call("-c", "MAT m=M(61,1,.5)\nSHOW m").out.count("0.500") == 61
    assert "note" in [entry["type"] for entry in json.loads(call("--format", "json", "-c", "USE usdata").out)]
