"""Help."""

from collections.abc import Iterator

from interp.declarations.commands import Call
from interp.model.results import Result, Text
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime


@Action("HELP", "[topic [option]]", shape="text", subject="topic", is_journaled=False, example="HELP ESTIMATE ROTATE")
def show_help(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Explain a command, an option or a function. Alone, list the commands."""
    from interp.help.pages import page

    yield Text(page(runtime.catalog, runtime.state.module, call.text.replace("/", " ").split()), verbatim=True)
