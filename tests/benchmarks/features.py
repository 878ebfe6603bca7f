"""Times every other feature at a usual size and at ten times it, from Python, from a file and at the prompt.

    python -m tests.benchmarks.features [WORD ...] [--python-only]

Time should grow no faster than the job: about tenfold at most. Only the named commands are timed, not their set-up.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time

import numpy as np
import pexpect

from interp import Session
from tests.benchmarks.data import in_categories, simulated, with_gaps

USE = "USE data.syd"
FITS = f"{USE}\nBY half\nFACTOR\nPRINT NONE\nMODEL v1..v20\nESTIMATE / NUMBER=4 ROTATE=OBLIMIN NAME=m\nMATCH m"
# Each is the usual number of cases or repetitions, the set-up, and the commands. {n} is that number.
FEATURES = {
    **{
        f"{verb} {suffix}": (size, f"{USE}\nDSAVE copy{suffix}" if verb == "read" else USE, f"{command} copy{suffix}")
        for suffix, size in {
            ".syd": 100_000,
            ".csv": 100_000,
            ".parquet": 100_000,
            ".sav": 10_000,
            ".dta": 10_000,
            ".xlsx": 2000,
        }.items()
        for verb, command in (("write", "DSAVE"), ("read", "USE"))
    },
    "LET, 20 variables": (100_000, USE, "LET (v1..v20)=LOG(ABS(@)+1)\nIF v1>1 THEN LET total=AVG(v1..v20)"),
    "SORT": (100_000, USE, "SORT name$ v1"),
    "MERGE": (100_000, USE, "MERGE data.syd data.syd / id"),
    "STATISTICS / ALL": (100_000, USE, "STATISTICS v1..v20 / ALL"),
    "BY, a group for 100 cases": (
        10_000,
        f"{USE}\nBY group\nFACTOR\nMODEL v1..v20",
        "ESTIMATE / NUMBER=4 METHOD=ML ROTATE=VARIMAX",
    ),
    "SPEARMAN": (100_000, f"{USE}\nCORR", "SPEARMAN v1..v20"),
    "SPEARMAN, pairwise": (10_000, f"{USE}\nCORR", "SPEARMAN v1..v20 gaps / PAIRWISE"),
    "TAUB": (10_000, f"{USE}\nCORR", "TAUB v1..v20"),
    "TAUB, 5 categories": (100_000, f"{USE}\nCORR", "TAUB q1..q5"),
    "saved scores": (100_000, f"{USE}\nFACTOR\nMODEL v1..v20", "SAVE scores\nESTIMATE"),
    "LIST": (2000, USE, "LIST / ALL"),
    "HTML report": (2000, USE, "OUTPUT report.html\nLIST / N={n}\nFACTOR\nESTIMATE\nOUTPUT *"),
    "CHANCE": (1000, FITS, "MATCH m / CHANCE={n}"),
    "scalar loop": (10_000, "MAT s=0", "FOR i=1 TO {n}\nMAT s=s+i\nNEXT"),
    "filling a matrix": (10_000, "MAT m=M({n},10,0)", "FOR i=1 TO {n}\nMAT m(i;1)=i\nNEXT"),
}
START, STOP = "NOTE 'start-mark'", "NOTE 'stop-mark'"


def write_data(cases):
    values, number = simulated(cases, 20, 4), np.arange(cases)
    session = Session()
    session.data = {
        **{f"v{j}": column for j, column in enumerate(values.T, 1)},
        **{f"q{j}": column for j, column in enumerate(in_categories(values[:, :5] + values[:, 5:10]).T, 1)},
        "gaps": with_gaps(values[:, 0] * values[:, 1], 0.1),
        "id": np.random.default_rng(1).permutation(cases),
        "group": number // 100,
        "half": number % 2,
        "name": np.array([f"name {n}" for n in range(997)])[number % 997],
    }
    session.run("DSAVE data.syd")


def from_python(setup, commands):
    session = Session()
    session.run(setup)
    began = time.perf_counter()
    str(session.run(commands))
    return time.perf_counter() - began


def from_a_file(setup, commands):
    command = [sys.executable, "-u", "-m", "interp", "-c", "\n".join([setup, START, commands, STOP])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        began, ended = (time.perf_counter() for line in process.stdout if line.endswith(b"-mark\n"))
    return ended - began


def at_the_prompt(setup, commands):
    with pexpect.spawn(sys.executable, ["-m", "interp", "-i", "-c", setup], timeout=600, maxread=65536) as child:
        child.expect_exact(">")
        child.send(f"\x1b[200~{START}\n{commands}\n{STOP}\x1b[201~\r")
        child.expect_exact("start-mark\r\n\r\n")
        began = time.perf_counter()
        child.expect_exact("stop-mark\r\n\r\n")
        return time.perf_counter() - began


def completion(variables):
    from prompt_toolkit.completion import CompleteEvent
    from prompt_toolkit.document import Document

    from interp.repl.completion import CommandCompleter

    session = Session()
    session.data = {f"v{j}": [1, 2] for j in range(variables)}
    began = time.perf_counter()
    list(CommandCompleter(session._runtime).get_completions(Document("LET x=v"), CompleteEvent()))
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="time only the features with one of these in their names"
    )
    parser.add_argument("--python-only", action="store_true")
    arguments = parser.parse_args()
    interfaces = [from_python] if arguments.python_only else [from_python, from_a_file, at_the_prompt]
    print("| Feature | Size | Python | File | Prompt |\n|" + " --- |" * 5)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, (usual, setup, commands) in FEATURES.items():
            if arguments.words and not any(word in name for word in arguments.words):
                continue
            times = []
            for size in (usual, 10 * usual):
                write_data(size)
                times.append([run(setup.format(n=size), commands.format(n=size)) for run in interfaces])
            cells = " | ".join(f"{small:.2f}, {large:.2f}" for small, large in zip(*times, strict=True))
            print(f"| {name} | {usual:,} | {cells} |", flush=True)
    print(f"| completion, by variables | 500 | | | {completion(500):.3f}, {completion(5000):.3f} |")


if __name__ == "__main__":
    main()
