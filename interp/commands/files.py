"""Opening and saving files."""

from __future__ import annotations

from functools import partial
from pathlib import PureWindowsPath

from interp.commands import reading
from interp.commands.matrix import whole_family
from interp.declarations.commands import Call
from interp.declarations.options import Option
from interp.errors import blame, counted, listing
from interp.formats import format_to_write
from interp.model.data import Data
from interp.model.matrix import a_matrix_of
from interp.model.names import legalised
from interp.runtime.handlers import Action
from interp.runtime.outline import Outline
from interp.runtime.saving import place_of, write_file
from interp.runtime.state import Runtime, Waiting
from interp.storage.store import Saving
from interp.syntax.tree import text_of

_TYPE = Option(
    "TYPE",
    "The format, where the suffix does not tell it.",
    choices=reading.FORMAT_NAMES,
    example="USE usdata\nDSAVE drinks / TYPE=CSV\nUSE drinks / TYPE=CSV",
)
_AS_MATRIX = Option("MATRIX", "Load it as a matrix of this name.", text="name", bare="", example="MATRIX=drinks")
_WRITING = (
    _TYPE,
    reading.VERBATIM,
    Option("DOUBLE", "For old files, also as D. Numbers are always saved at double precision.", letter="D"),
    Option("SINGLE", "For old files, also as S. Numbers are saved at double precision all the same.", letter="S"),
    Option(
        "COMMENT",
        "A remark to keep in a .syd file, which NAMES shows. The quoted text alone will do.",
        text="text",
        is_quoted_text=True,
        example="COMMENT='Wave 1'",
    ),
)
_SAVING = (
    Option(
        "MATRIX", "Write this matrix, at once.", text="matrix", one_of="form", example="MAT a=I(3)\nSAVE a / MATRIX=a"
    ),
    *_WRITING,
)


def _matrix_name(runtime: Runtime, call: Call) -> str:
    """The name under which USE loads a matrix, or "" where it opens data."""
    if "MATRIX" not in call.options and runtime.state.module != "MATRIX":
        return ""
    return call.options["MATRIX"] or legalised(PureWindowsPath(text_of(call.arguments[0])).stem).rstrip("$") or "data"


def _check_use(outline: Outline, call: Call) -> None:
    location = outline.locate(call.arguments[0], text_of(call.arguments[0]))
    if name := _matrix_name(outline.runtime, call):
        outline.make_matrix(name)
        return
    outline.variables = None
    if location and location.path.stat().st_size < 50_000_000:
        quietly = reading.reading_of(call.options, outline.runtime.note).quiet()
        outline.variables = outline.runtime.storage.read(location, quietly).names


def described(table: Data) -> str:
    variables = f"{counted(table.width, 'variable')}: {listing(table.names, most=20)}"
    if table.traits.kind == "RECTANGULAR":
        return f"{counted(table.height, 'case')}, {variables}"
    cases = f" from {counted(table.traits.cases, 'case')}" if table.traits.cases else ""
    return f"{a_matrix_of(table.traits.kind)}{cases}, {variables}"


@Action(
    "USE|IMPORT",
    "file",
    shape="files",
    arity=(1, 1),
    options=(_AS_MATRIX, *reading.OPTIONS),
    subject="data files",
    role="drops names",
    check=_check_use,
    example="USE usdata",
)
def use(runtime: Runtime, call: Call) -> None:
    """Open a file as the data, or load it as a matrix. In the MATRIX module it loads a matrix named for the file.

    The built-in samples are usdata, holzinger, youth and harman24.
    """
    with blame(call.arguments[0].span):
        location = runtime.storage.folders.locate(text_of(call.arguments[0]))
        table = runtime.storage.read(location, reading.reading_of(call.options, runtime.note))
    sample = location.sample
    what = f"The sample {location.path.stem}" if sample else location.path.name
    if name := _matrix_name(runtime, call):
        matrix = table.as_matrix().as_block()
        runtime.workspace.keep(name, matrix)
        runtime.storage.note_loaded(name, location, matrix.shape)
        summary = f"{what} is the {matrix.dimensions} matrix {name}."
    else:
        runtime.make_current(table, runtime.storage.descent_from(location), runtime.storage.order_in(location))
        summary = f"{what} has {described(runtime.data.table)}."
    runtime.note(f"{summary} {sample.about}" if sample else summary)


def _validate_saving(call: Call) -> None:
    for node in call.arguments:
        name = PureWindowsPath(text_of(node))
        if name.suffix[1:2].isalpha() and name.suffix.lower() != ".syz":
            with blame(node.span):
                format_to_write(name, call.options["TYPE"] or "")


def _save(temporary: bool, runtime: Runtime, call: Call) -> None:
    place, name = place_of(runtime, call, temporary), call.options["MATRIX"]
    if not name:  # The place was found all the same, so that a missing folder shows before the analysis.
        runtime.drop_waiting_save()
        runtime.state.waiting = Waiting(call, temporary)
        return
    with blame(call.options.span("MATRIX")):
        matrix = whole_family(runtime, name)
    saving = runtime.storage.saving_of_matrix(name, matrix, place, runtime.state.descent)
    write_file(runtime, call, Data.of(matrix), saving, temporary)


SAVERS = [
    Action(
        names,
        "file",
        shape="files",
        arity=(1, 1),
        options=_SAVING,
        takes_save_forms=True,
        subject="new data file",
        validate=_validate_saving,
        help=help,
        example=f"USE usdata\nFACTOR\n{names} result / LOADINGS\nESTIMATE\nUSE result\nLIST",
    )(partial(_save, names == "WORK"))
    for names, help in (
        (
            "SAVE",
            "Name a file for the next results: those of an analysis, such as ESTIMATE, or the data at RUN.\n\n"
            "The suffix picks the format; with none it is .syd. Results never replace the data that they came from.",
        ),
        ("WORK", "SAVE to a temporary file, which USE finds until the run ends."),
    )
]


@Action(
    "DSAVE|ESAVE|EXPORT",
    "file",
    shape="files",
    arity=(1, 1),
    options=_WRITING,
    subject="new data file",
    validate=_validate_saving,
    example="USE usdata\nLET total=spirits+wine+beer\nDSAVE drinks.xlsx",
)
def save_data(runtime: Runtime, call: Call) -> None:
    """Write all cases of the data now. If that replaces their own file, it is kept under a numbered name."""
    data = runtime.data
    write_file(runtime, call, data.table, Saving("data", (data.descent,), order=data.order))


@Action(
    "EXTRACT",
    "file",
    shape="files",
    arity=(1, 1),
    options=(_TYPE, reading.VERBATIM),
    subject="new data file",
    validate=_validate_saving,
    example="USE usdata\nSELECT wine>3\nEXTRACT wine_states.csv",
)
def extract(runtime: Runtime, call: Call) -> None:
    """Write the selected cases now, to another file than their own."""
    data = runtime.data
    part = data.with_rows(data.selected_rows()) if data.selection else data
    write_file(runtime, call, part.table, Saving("extract", (data.descent,), order=part.order))
