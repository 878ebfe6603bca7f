"""Carries out one call of `sycrun`: runs its files, sends each output to its place, and counts the failures."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from interp import render
from interp.api import full_catalog
from interp.errors import SycError
from interp.formats.decoding import decode
from interp.model.results import Echo, Note, Output
from interp.render import text
from interp.render.gallery import Gallery
from interp.runtime.checker import Checker
from interp.runtime.handlers import Quit
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.storage.locating import Location

_STANDARD_INPUT = Path("-")
_LESSON_SUFFIX = ".toml"
_DOCUMENT_SUFFIXES = (*render.FORMS["markdown"], _LESSON_SUFFIX)


class Job(NamedTuple):
    paths: Sequence[Path]
    texts: Sequence[str]
    tokens: Mapping[str, str]
    form: str
    output: str | None
    echo: bool
    keep_going: bool
    check: bool
    interactive: bool
    answers: bool = False


class _Outlet:
    """Plain text goes to standard output as it comes. Other forms are collected, to be written whole at the end."""

    def __init__(self, streams: bool) -> None:
        self.streams = streams
        self.collected: list[Output] = []
        self.failed = False
        self.at_prompt = False
        self.in_document = False

    def deliver(self, output: Output) -> None:
        if self.in_document and isinstance(output, Echo):
            output = output._replace(wanted=True)
        if not self.streams:
            self.collected.append(output)
        if isinstance(output, Note):
            sys.stdout.flush()
            lines = (
                [output.text] if output.level == "error" else text.wrapped(str(output), _width(sys.stderr) or 10_000)
            )
            print("\n".join(lines), file=sys.stderr)
        elif self.streams or self.at_prompt:
            sys.stdout.write(text.piece(output, _width(sys.stdout) or text.WIDTH, shorten=self.at_prompt))

    def report(self, error: SycError) -> None:
        self.failed = True
        self.deliver(Note(str(error), "error"))


def _width(stream: TextIO) -> int | None:
    return min(max(shutil.get_terminal_size().columns - 1, 40), 160) if stream.isatty() else None


def run(job: Job) -> int:
    """The exit status. A SycError from here means that the call itself was wrong."""
    streams = job.form in ("", "text") and not job.output
    if job.form in render.BINARY_FORMS and not job.output:
        raise SycError(f"The form {job.form} is not text, so it needs a file.", hint=f"Add -o report.{job.form}.")
    outlet = _Outlet(streams)
    runtime = _runtime(job, outlet)
    paths = [path for given in job.paths for path in _command_files(runtime, given, job.check)]
    for path in paths:
        runtime.storage.folders.mark_as_read(Location(path, path.name))
    output = runtime.storage.folders.destination(job.output, "") if job.output else None
    if output:
        runtime.storage.require_fit_for_report(output, job.form)
    if job.check:
        _check(job, paths, outlet)
    else:
        _execute(job, paths, runtime, outlet)
    if output:
        try:
            runtime.storage.write_report(output, outlet.collected, job.form, outlet.failed)
        except SycError as error:
            outlet.report(error)
    elif not streams:
        gallery = Gallery()
        sys.stdout.write(render.report(job.form, outlet.collected, gallery))
        for fault in gallery.faults:
            runtime.note(fault)
    return int(outlet.failed)


def _runtime(job: Job, outlet: _Outlet) -> Runtime:
    runtime = Runtime(full_catalog(), outlet.deliver)
    runtime.tokens.update(job.tokens)
    runtime.state.echo = job.echo
    return runtime


def _command_files(runtime: Runtime, path: Path, check: bool) -> list[Path]:
    if check and path.is_dir():
        return sorted(entry for entry in path.rglob("*") if entry.suffix.lower() == ".syc")
    exists = path == _STANDARD_INPUT or (path.exists() and not path.is_dir())
    return [path if exists else runtime.storage.folders.locate_commands(str(path))]


def _tasks(job: Job, paths: Sequence[Path], outlet: _Outlet) -> Iterator[Callable[[Interpreter | Checker], object]]:
    def run_path(path: Path, driver: Interpreter | Checker) -> None:
        if path == _STANDARD_INPUT:
            driver.run("<stdin>", decode(sys.stdin.buffer.read()))
        elif path.suffix.lower() in _DOCUMENT_SUFFIXES:
            _run_document(path, driver, job.answers or job.check, outlet)
        else:
            driver.run_file(path)

    yield from (partial(run_path, path) for path in paths)
    if job.texts:
        yield lambda driver: driver.run("<command line>", "\n".join(job.texts))
    if job.interactive and not sys.stdin.isatty():
        yield partial(run_path, _STANDARD_INPUT)


def _run_document(path: Path, driver: Interpreter | Checker, with_answers: bool, outlet: _Outlet) -> None:
    from interp.teaching import documents, handouts

    parts = handouts.read(path, with_answers) if path.suffix.lower() == _LESSON_SUFFIX else documents.read(path)
    if isinstance(driver, Checker):
        documents.check(path, parts, driver)
        return
    outlet.in_document = True
    try:
        documents.run(path, parts, driver)
    finally:
        outlet.in_document = False


def _check(job: Job, paths: Sequence[Path], outlet: _Outlet) -> None:
    """Each file by itself, since a folder of old scripts is not one run."""
    for task in _tasks(job, paths, outlet):
        try:
            task(Checker(_runtime(job, outlet), outlet.report))
        except SycError as error:
            outlet.report(error)


def _execute(job: Job, paths: Sequence[Path], runtime: Runtime, outlet: _Outlet) -> None:
    interpreter = Interpreter(runtime, outlet.report if job.keep_going else None)
    try:
        with suppress(Quit):
            for task in _tasks(job, paths, outlet):
                try:
                    task(interpreter)
                except SycError as error:
                    outlet.report(error)
                    if not job.keep_going:
                        break
            if job.interactive and sys.stdin.isatty():
                from interp.repl import converse

                outlet.at_prompt = True
                converse(runtime)
        if not outlet.failed or job.keep_going:
            runtime.drop_what_waits()
    finally:
        runtime.storage.folders.close()
