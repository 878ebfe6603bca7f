"""Runs sycrun and its peers side by side, as whole processes, and checks that their answers agree.

    python -m tests.benchmarks.peers [JOB ...] [--runs N] [--skip PEER]

A peer whose program is not installed is left out. R needs psych, GPArotation, lavaan, data.table and clue.
"""

import argparse
import csv
import importlib.util
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from interp import Session
from tests.benchmarks.jobs import JOBS

PROGRAMS = {
    "sycrun": [str(Path(sys.executable).with_name("sycrun"))],
    "R": ["Rscript"],
    "Python": [sys.executable],
    "PSPP": ["pspp", "-o", "pspp.csv"],
}
# A child's peak memory starts at its parent's size, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measured(command, folder):
    """Seconds, and peak megabytes."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run(
        [sys.executable, "-c", _METER, *command], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return tuple(map(float, done.stdout.split()))


def answer_of(language, folder):
    if language == "PSPP":
        rotated = (folder / "pspp.csv").read_text().partition("Rotated Component Matrix")[2]
        return np.array([row[1:] for row in csv.reader(rotated.splitlines()) if row and row[0][:1] == "V"], dtype=float)
    path, session = next(folder.glob("answer.*")), Session()
    session.run(f"USE '{path}' / MATRIX=m" + " HEADER=1" * (path.suffix == ".csv"))
    path.unlink()
    columns = session["m"].to_dict()
    return np.column_stack([values for name, values in columns.items() if not name.endswith("$")])


def disagreement(job, ours, theirs):
    ours = job.picked(ours)
    if job.is_loadings:
        products = ours @ theirs
        partners = np.abs(products).argmax(axis=1)
        ours, theirs = ours.T, theirs[:, partners] * np.sign(products[np.arange(len(ours)), partners])
    return np.nanmax(np.abs(ours - theirs))


def is_installed(language):
    return importlib.util.find_spec("sklearn") if language == "Python" else shutil.which(PROGRAMS[language][0])


def compare(job, folder, runs, skipped):
    job.make(folder / "data.csv")
    entries = {"sycrun": ("sycrun", job.commands)}
    entries |= {name: peer for name, peer in job.peers.items() if name not in skipped and is_installed(peer[0])}
    figures, answers = {name: [] for name in entries}, {}
    for _ in range(runs):
        for name, (language, program) in entries.items():
            if sum(seconds for seconds, _ in figures[name]) < 40:
                (folder / "program").write_text(program)
                figures[name].append(measured([*PROGRAMS[language], "program"], folder))
                answers[name] = answer_of(language, folder)
    (seconds, memory), *peers = (
        [statistics.median(column) for column in zip(*each, strict=True)] for each in figures.values()
    )
    for name, (their_seconds, their_memory) in zip(list(entries)[1:], peers, strict=True):
        gap = disagreement(job, answers["sycrun"], answers[name])
        if not gap <= job.tolerance:
            sys.exit(f"{job.title}: {name} differs from sycrun by {gap:g}.")
        print(
            f"| {job.title} | {seconds:.2f} s, {memory:.0f} MB | {name} | {their_seconds:.2f} s, {their_memory:.0f} MB"
            f" | {their_seconds / seconds:.2f}x | {gap:.0e} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}")
    parser.add_argument("--runs", type=int, default=5, help="the median of so many is shown; fewer once 40 s are spent")
    parser.add_argument("--skip", action="append", default=[], metavar="PEER")
    arguments = parser.parse_args()
    print("| Job | sycrun | Peer | Its time, memory | Ratio | Largest difference |\n|" + " --- |" * 6)
    for name in arguments.jobs or JOBS:
        with tempfile.TemporaryDirectory() as folder:
            compare(JOBS[name], Path(folder), arguments.runs, arguments.skip)


if __name__ == "__main__":
    main()
