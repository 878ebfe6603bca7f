"""The `sycrun` command: its arguments and its exit status."""

from __future__ import annotations

import argparse
import gc
import io
import math
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import sycrun_scripts

from interp.errors import SycError, did_you_mean
from interp.render import FORMS

_INTERRUPTED, _PIPE_CLOSED = 130, 141
_SECONDS, _MEGABYTES = 5, 1000


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sycrun",
        description="Run SYSTAT's command language, and MATCH. With no arguments, start the prompt.",
        epilog="Exit status: 0; 1 if a command failed; 2 for a wrong call. sycrun -c HELP lists the commands.",
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="command, Markdown or lesson files, run in order; - is standard input")
    add("-c", dest="texts", action="append", default=[], metavar="TEXT", help="commands to run, after any files")
    add("-i", dest="interactive", action="store_true", help="then stay at the prompt")
    add("--example", nargs="?", const="", metavar="NAME", help="run a shipped script, or list them")
    add("--check", action="store_true", help="report every mistake that shows without running; write nothing")
    add("--keep-going", action="store_true", help="go on after a failed command")
    add("--echo", action="store_true", help="show each command before its output")
    add("--set", dest="tokens", action="append", default=[], metavar="NAME=VALUE", help="set the token &NAME")
    add("--format", choices=FORMS, help="the output's form")
    add("-o", dest="output", metavar="FILE", help="write the output here; the suffix implies the form")
    add("--answers", action="store_true", help="a lesson's handout with its answers")
    add("--version", action="store_true", help="show the version")
    add = parser.add_argument_group("marking", "sycrun --grade LESSON FOLDER -o marks.csv").add_argument
    add("--grade", metavar="LESSON", help="mark each script in a folder against a lesson")
    add("--seconds", type=_positive, metavar="N", help=f"the processor time for each script (default {_SECONDS})")
    add("--megabytes", type=_positive, metavar="N", help=f"the memory for each script (default {_MEGABYTES})")
    return parser


def _positive(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text} is not a number above 0")


def _examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(sycrun_scripts.__file__).parent.glob("*.syc"))}


def _list_examples() -> None:
    for name, path in _examples().items():
        summary = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("REM ")
        print(f"{name:<22}{summary}")
    print("\nRun one with: sycrun --example NAME")


def main_then_exit() -> NoReturn:
    status, threads = main(), sys.modules.get("interp.stats.threads")
    if threads and threads.are_at_work():  # Python would wait for what Ctrl-C has abandoned.
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        os._exit(status)
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    original = sys.stdout  # It is not detached, since the terminal's size is asked of it.
    if isinstance(original, io.TextIOWrapper) and isinstance(original.buffer, io.RawIOBase):
        # Python's unbuffered output passes over a write that falls short, as on a full disk. A buffer reports it.
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(original.buffer), original.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    # Being told to stop unwinds like Ctrl-C, so that no unfinished file stays behind.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # Loading the libraries makes objects by the hundred thousand and no garbage, so looking for any can wait.
    gc.set_threshold(200_000)
    try:
        status = _run(argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as failure:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python would fail to flush it again.
        if isinstance(failure, BrokenPipeError):
            return _PIPE_CLOSED
        print(f"error: the output cannot be written: {failure.strerror}.", file=sys.stderr)
        return 1
    gc.freeze()  # Nor need it be looked for on the way out.
    return status


def _run(argv: Sequence[str] | None) -> int:
    parser = _parser()
    arguments = parser.parse_intermixed_args(argv)
    if arguments.version:
        from importlib.metadata import version

        print(f"sycrun {version('sycrun')}")
        return 0
    if arguments.grade is not None:
        return _grade(parser, arguments)
    if arguments.seconds or arguments.megabytes:
        parser.error("--seconds and --megabytes go only with --grade")
    if arguments.example == "":
        _list_examples()
        return 0
    paths = _paths(parser, arguments)
    tokens = [setting.removeprefix("&").partition("=") for setting in arguments.tokens]
    if not all(name and equals for name, equals, _ in tokens):
        parser.error("--set takes NAME=VALUE")
    arguments.interactive |= not (paths or arguments.texts or arguments.check)
    if arguments.check and not (paths or arguments.texts):
        paths = [Path("-")]
    if arguments.check and (arguments.output or arguments.interactive):
        parser.error("--check runs nothing, so it cannot go with -o or -i")
    if arguments.interactive and arguments.format not in (None, "text") and not arguments.output and sys.stdin.isatty():
        parser.error("at the prompt, --format needs -o FILE")

    from interp.runner import Job, run

    try:
        return run(
            Job(
                paths=paths,
                texts=arguments.texts,
                tokens={name.casefold(): value for name, _, value in tokens},
                form=arguments.format or "",
                output=arguments.output,
                echo=arguments.echo,
                keep_going=arguments.keep_going,
                check=arguments.check,
                interactive=arguments.interactive,
                answers=arguments.answers,
            )
        )
    except SycError as error:
        parser.error(f"{error.message} {error.hint}".strip())


def _grade(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> int:
    if len(arguments.files) != 1:
        parser.error("--grade takes a lesson and one folder of scripts, as in --grade lesson.toml folder")
    others = vars(arguments).keys() - {"grade", "files", "output", "seconds", "megabytes"}
    if any(getattr(arguments, name) != parser.get_default(name) for name in others):
        parser.error("--grade goes only with -o, --seconds and --megabytes")

    from interp.api import full_catalog
    from interp.teaching.marking.grading import grade
    from interp.teaching.marking.processes import Limits

    limits = Limits(arguments.seconds or _SECONDS, arguments.megabytes or _MEGABYTES)
    try:
        return grade(arguments.grade, Path(arguments.files[0]), arguments.output, limits, full_catalog)
    except SycError as error:
        parser.error(f"{error.message} {error.hint}".strip())


def _paths(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> list[Path]:
    paths = [Path(name) for name in arguments.files]
    if arguments.example:
        examples, name = _examples(), arguments.example.lower().removesuffix(".syc")
        if name not in examples:
            parser.error(
                f"there is no example {name}. {did_you_mean(name, examples) or 'sycrun --example lists them.'}"
            )
        paths.insert(0, examples[name])
    return paths
