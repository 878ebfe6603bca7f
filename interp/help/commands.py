"""Help."""

from collections.abc import Iterator

from interp.declarations.commands import Call
from interp.errors import SycError
from interp.model.results import Heading, Result, Text
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime


@Action("HELP", "[topic [option]]", shape="text", subject="topic", is_journaled=False, example="HELP ESTIMATE ROTATE")
def show_help(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Explain a command, option, function, operator, sample or concept, or search for words. `?` is the same.

    Alone, it lists the commands.
    """
    from interp.help.pages import page

    yield Text(page(runtime.catalog, runtime.state.module, call.text.strip()), verbatim=True)


@Action("EXPLAIN", example="USE usdata\nFACTOR\nESTIMATE\nEXPLAIN")
def explain(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Read the last analysis in plain words, with its own numbers."""
    if not runtime.state.last_parts:
        hint = "It follows a command such as ESTIMATE or MATCH. HELP explains a word, as in HELP eigenvalue."
        raise SycError("There is no analysis to explain.", hint=hint)
    for group, fit in runtime.state.last_parts:
        with group.named_in_errors():
            paragraphs = list(fit.explanation())
        if not paragraphs:
            raise SycError("EXPLAIN has no words for that analysis.", hint="HELP with its name describes it.")
        if group.label:
            yield Heading(group.label)
        yield from map(Text, paragraphs)
