"""Typed data, and the classic data step."""

from typing import cast

from interp.commands.files import described
from interp.declarations.commands import Call
from interp.errors import SycError, listing
from interp.expressions.lists import literal_number, new_names
from interp.formats.typed import typed_table
from interp.model.matrix import Kind
from interp.model.names import Names, is_legal
from interp.runtime.handlers import Action
from interp.runtime.saving import use_up_save, waiting_options
from interp.runtime.state import Runtime
from interp.storage.store import Saving

_TYPED = "TYPE CORRELATION\nINPUT a b c\nRUN\n1\n.6 1\n.3 .4 1\n~\nFACTOR\nESTIMATE / N=100"


@Action("TYPE", choices=("RECTANGULAR", "CORRELATION", "COVARIANCE", "SSCP"), is_setting=True, example=_TYPED)
def data_type(runtime: Runtime, call: Call) -> None:
    """Say what the next typed data are: cases, as at first, or a matrix, full or its lower triangle."""
    runtime.state.typed_kind = cast(Kind, call.choice)


@Action(
    "INPUT",
    "names",
    arity=(1, float("inf")),
    is_setting=True,
    role="names rows",
    example="INPUT name$ age\nRUN\n'Ann Lee' 31\nBo .\n~\nLIST",
)
def input_names(runtime: Runtime, call: Call) -> None:
    """Name the variables of the data that are typed after RUN. A string variable's name ends in $."""
    names = Names(new_names(call.arguments, literal_number))
    if wrong := [name for name in names if not is_legal(name)]:
        raise SycError(f"{wrong[0]} cannot be the name of a variable.")
    if names.repeated():
        raise SycError(f"{listing(names.repeated())} is in the list twice.")
    runtime.state.typed_names = names


@Action("RUN", role="takes rows", example="USE usdata\nSAVE drinks\nLET total=spirits+wine+beer\nRUN")
def run(runtime: Runtime, call: Call) -> None:
    """After INPUT, read the lines up to `~` as the data. Then write the data to any waiting SAVE."""
    state = runtime.state
    if call.typed is not None:
        if not state.typed_names:
            raise SycError("These data have no names, since INPUT failed.")
        runtime.make_current(typed_table(call.typed, state.typed_names, state.typed_kind))
        runtime.note(f"Read {described(runtime.data.table)}.")
    if waiting_options(runtime, call.command) is not None:
        data = runtime.data
        use_up_save(runtime, data.table, Saving("step", (data.descent,), order=data.order))
