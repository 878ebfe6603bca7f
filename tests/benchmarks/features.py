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
from pathlib import Path

import pexpect

from interp import Session
from tests.benchmarks.catalogue import SHAPES

START, STOP = "NOTE 'start-mark'", "NOTE 'stop-mark'"


def from_python(setup, commands):
    """The better of two runs, so that libraries have been loaded."""

    def once():
        session = Session()
        session.run(setup)
        began = time.perf_counter()
        str(session.run(commands))
        return time.perf_counter() - began

    return min(once(), once())


def from_a_file(setup, commands):
    Path("job.syc").write_text("\n".join([setup, START, commands, STOP]))
    command = [sys.executable, "-u", "-m", "interp", "job.syc"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        began, ended = (time.perf_counter() for line in process.stdout if line.endswith(b"-mark\n"))
    return ended - began


def at_the_prompt(setup, commands):
    arguments = ["-m", "interp", "-i", "-c", setup]
    with pexpect.spawn(sys.executable, arguments, timeout=600, maxread=65536, dimensions=(40, 120)) as child:
        child.expect_exact("\x1b[?2004h")  # The prompt is ready for a paste.
        child.send(f"\x1b[200~{START}\n{commands}\n{STOP}\x1b[201~\r")
        child.expect_exact("start-mark\r\n\r\n")
        began = time.perf_counter()
        child.expect_exact("stop-mark\r\n\r\n")
        return time.perf_counter() - began


def times_of(feature, shape, size, folder, interfaces):
    """Features of one shape and size share their data."""
    own = Path(folder, f"{shape.__name__}-{size}")
    is_new = not own.exists()
    own.mkdir(exist_ok=True)
    commands = feature.commands(size) if callable(feature.commands) else feature.commands.format(n=size)
    with contextlib.chdir(own):
        if is_new:
            shape(size)
        return [run(feature.setup.format(n=size), commands) for run in interfaces]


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
        "words", nargs="*", metavar="WORD", help="time only the features with one of these in their shape or name"
    )
    parser.add_argument("--python-only", action="store_true")
    arguments = parser.parse_args()
    interfaces = [from_python] if arguments.python_only else [from_python, from_a_file, at_the_prompt]
    print("| Data | Feature | Size | Python | File | Prompt | Growth |\n|" + " --- |" * 7)
    with tempfile.TemporaryDirectory() as folder:
        for shape, feature in ((shape, feature) for shape, features in SHAPES.items() for feature in features):
            title = f"{shape.__name__} | {feature.name}"
            if arguments.words and not any(word in title for word in arguments.words):
                continue
            usual, large = (times_of(feature, shape, feature.size * n, folder, interfaces) for n in (1, 10))
            cells = " | ".join(f"{first:.2f}, {second:.2f}" for first, second in zip(usual, large, strict=True))
            print(f"| {title} | {feature.size:,} | {cells} | {large[0] / usual[0]:.1f} |", flush=True)
    usual, large = (min(completion(variables) for _ in range(2)) for variables in (500, 5000))
    print(f"| wide | completion | 500 | | | {usual:.3f}, {large:.3f} | |")


if __name__ == "__main__":
    main()
