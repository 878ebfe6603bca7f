"""Carries out one call of `sycrun --grade`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

from interp import formats
from interp.declarations.catalog import Catalog
from interp.errors import SycError, counted, listing
from interp.formats.tables import Reading
from interp.render import text
from interp.storage.folders import COMMAND_SUFFIXES
from interp.storage.locating import Location
from interp.storage.store import Saving, Storage
from interp.teaching import lessons
from interp.teaching.marking import sheet
from interp.teaching.marking.attempt import Attempt, DataFile, Failure
from interp.teaching.marking.processes import Limits, run_all


def grade(name: str, folder: Path, output: str | None, limits: Limits, make_catalog: Callable[[], Catalog]) -> int:
    """The exit status. A SycError from here means that the call itself was wrong."""
    lesson = lessons.find(name)
    if all(step.kind == "reading" for step in lesson.steps):
        raise SycError(f"{lesson.path.name} has no task and no question, so there is nothing to mark.")
    scripts, storage = _scripts_in(folder), Storage(_note)
    place = storage.folders.destination(output, ".csv") if output else None
    if place:
        formats.format_to_write(place.path)
    attempt, data = _rehearsed(lesson, folder, limits, make_catalog)
    if place and place.path.exists() and any(map(place.path.samefile, data)):
        raise SycError(f"The marks would replace {place.path.name}, the lesson's data.", hint="Choose another name.")
    outcomes = run_all([attempt._replace(script=script.absolute()).run for script in scripts], limits)
    rows = [
        sheet.row_of(script.relative_to(folder).as_posix(), lesson, outcome)
        for script, outcome in zip(scripts, outcomes, strict=True)
    ]
    if place:
        return _save(rows, place, storage)
    sys.stdout.write(text.report(sheet.report_of(lesson.title, rows)))
    return 0


def _note(remark: str) -> None:
    print(f"note: {remark}", file=sys.stderr)


def _scripts_in(folder: Path) -> list[Path]:
    """Those in its folders too. Hidden files are passed over, such as the `._ann.syc` in a Macintosh's archive."""
    if not folder.is_dir():
        raise SycError(f"There is no folder named {folder}.", hint="--grade takes a lesson and a folder of scripts.")
    scripts = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in COMMAND_SUFFIXES
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not scripts:
        raise SycError(f"{folder} holds no scripts.", hint="A script's name ends in .syc or .cmd.")
    if disguised := [path.name for path in sorted(folder.rglob("*.syc.*")) if path not in scripts]:
        _note(f"These are not marked, since a script's name ends in .syc or .cmd: {listing(disguised)}.")
    return scripts


def _rehearsed(
    lesson: lessons.Lesson, folder: Path, limits: Limits, make_catalog: Callable[[], Catalog]
) -> tuple[Attempt, list[Path]]:
    """An attempt in which the lesson's own answers work, and the data that they read."""
    faults = []
    for home in dict.fromkeys(each.resolve() for each in (lesson.path.parent, Path(), folder)):
        attempt = Attempt(lesson, home, make_catalog)
        (outcome,) = run_all([attempt.run], limits)
        if outcome.stopped:
            message = f"The lesson's own answers did not finish. {outcome.stopped}"
            raise SycError(message, hint="--seconds and --megabytes set the limits.")
        failures = [message.text for message in outcome.messages if isinstance(message, Failure)]
        if not failures:
            return attempt, [message.path for message in outcome.messages if isinstance(message, DataFile)]
        faults += failures
    raise SycError(" ".join(dict.fromkeys(faults)))


def _save(rows: list[sheet.Row], place: Location, storage: Storage) -> int:
    try:
        storage.save(sheet.table_of(rows), place, Saving("results"), Reading(_note))
    except SycError as error:
        print(error, file=sys.stderr)
        return 1
    _note(f"The marks of {counted(len(rows), 'script')} are in {place.path}.")
    return 0
