"""Writes the file that a command names, at once or when a waiting SAVE gets its results."""

from __future__ import annotations

from interp.declarations.commands import Call, Command
from interp.declarations.options import Options
from interp.declarations.save_forms import for_analysis
from interp.errors import counted
from interp.formats import BY_NAME, SYSTAT, format_to_write
from interp.formats.dictionary import SUFFIXES_WITH_LABELS, without_dictionary
from interp.formats.tables import Reading
from interp.model.data import Data
from interp.runtime.state import Runtime
from interp.storage.locating import Location
from interp.storage.store import Saving
from interp.syntax.tree import text_of


def place_of(runtime: Runtime, call: Call, temporary: bool = False) -> Location:
    suffix = BY_NAME.get(call.options["TYPE"], SYSTAT).suffixes[0]
    return runtime.storage.folders.destination(text_of(call.arguments[0]), suffix, temporary)


def write_file(runtime: Runtime, call: Call, table: Data, saving: Saving, temporary: bool = False) -> None:
    place = place_of(runtime, call, temporary)
    writing = Reading(runtime.note, call.options["TYPE"] or "", verbatim="VERBATIM" in call.options)
    if "COMMENT" in call.options:
        table = table.with_comment(call.options["COMMENT"])
    data = runtime.state.data
    is_weighted = data is not None and table.weight in (data.frequency, data.weight)
    table = table.with_weight(table.weight if is_weighted else "")
    if format_to_write(place.path, writing.type).suffixes[0] not in SUFFIXES_WITH_LABELS:
        table = without_dictionary(table, place.path.suffix, writing)
    runtime.storage.save(table, place, saving, writing)
    if not temporary:
        runtime.note(f"Wrote {place.path}: {counted(table.height, 'row')}, {counted(table.width, 'column')}.")


def waiting_options(runtime: Runtime, user: Command) -> Options | None:
    """The options of a waiting SAVE, which must be among the forms that its user can write."""
    waiting = runtime.state.waiting
    return for_analysis(waiting.call, user) if waiting else None


def use_up_save(runtime: Runtime, table: Data, saving: Saving) -> None:
    if waiting := runtime.state.waiting:
        write_file(runtime, waiting.call, table, saving, waiting.is_temporary)
        runtime.state.waiting = None
