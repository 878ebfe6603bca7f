"""Help and lessons."""

from collections.abc import Iterator

from interp.errors import SycError
from interp.model.results import Result, Text
from interp.runtime.binding import Call, text_of
from interp.runtime.declarations import command
from interp.runtime.state import Runtime


@command("HELP", "[topic [option]]", shape="text", subject="topics", example="HELP ESTIMATE ROTATE")
def show_help(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Explain a command, an option or a function. Alone, list the commands."""
    from interp.help.pages import page

    yield Text(page(runtime.catalog, call.text.replace("/", " ").split()), verbatim=True)


@command("TUTORIAL", "[lesson]", shape="files", arity=(0, 1), subject="lessons", example="TUTORIAL")
def tutorial(runtime: Runtime, call: Call) -> Iterator[Result]:
    """At the prompt, start or resume a lesson, by name, by number or from a .toml file. Alone, list the lessons."""
    from interp.help import lessons

    if not call.arguments:
        yield Text(lessons.overview(), verbatim=True)
        return
    name = text_of(call.arguments[0])
    lessons.find(name)
    if runtime.ask is None:
        raise SycError("A lesson needs the prompt.", hint="Start sycrun with no arguments, and type this there.")
    runtime.state.lesson = name
