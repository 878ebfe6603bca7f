"""General commands."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import cast

from interp import limits
from interp.declarations.commands import Call
from interp.declarations.options import Option, whole
from interp.errors import SycError, blame
from interp.expressions.evaluator import Scope
from interp.model.results import Result, Style, Text
from interp.runtime.fit import Detail
from interp.runtime.handlers import Action, Quit, Submit, module_entry
from interp.runtime.outline import Outline
from interp.runtime.state import DETAILS, Runtime, State, Transcript
from interp.syntax import tree
from interp.syntax.tree import text_of

_TOKEN_SETTING = re.compile(
    r"""\s* &? (?P<name> [^\W\d]\w*\$? )
        (?: \s*=\s* (?P<value> '[^']*' | "[^"]*" | .*? ) )?
        (?: [\s,]+ (?= &\w+\$?\s*= )           # the next setting
          | \s* /\s* (?:TYPE|PROMPT|IMM) .* $   # SYSTAT's options for asking, which change no value
          | $ )""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


MODULE_COMMANDS = [
    module_entry("MATRIX", "Enter the matrix module, where USE loads a file as a matrix."),
    module_entry("BASIC|DATA", "Enter the module for data steps."),
]


@Action("EXIT", is_setting=True, example="EXIT")
def leave_module(runtime: Runtime, call: Call) -> None:
    """Leave the module. The data, the matrices and the settings stay."""
    if not runtime.state.module:
        runtime.note("EXIT leaves a module, and none is open. QUIT leaves sycrun.")
    runtime.enter("")


@Action("PRINT|PLENGTH", choices=DETAILS, example="PRINT LONG")
def print_length(runtime: Runtime, call: Call) -> None:
    """Set how much the analyses print. It is SHORT at first."""
    runtime.state.detail = cast(Detail, call.choice)


@Action("FORMAT", "[[width,] decimals]", arity=(0, 2), example="FORMAT 5")
def number_format(runtime: Runtime, call: Call) -> None:
    """Set the decimals that tables show, and their columns' least width. Alone, it goes back to 3 decimals."""
    values = [Scope(runtime).evaluate(node) for node in call.arguments]
    if not values:
        runtime.state.style = Style()
        return
    decimals = int(values[-1].number(whole(0, 17)))
    if len(values) == 1:
        runtime.state.style = Style(decimals)
    else:
        runtime.state.style = Style(decimals, int(values[0].number(whole(0, 60))))


@Action("ECHO", choices=("ON", "OFF"), example="ECHO ON")
def echo(runtime: Runtime, call: Call) -> None:
    """Show each command before its output, or stop doing so."""
    runtime.state.echo = call.choice == "ON"


@Action("NOTE", "'text'...", arity=(1, 1000), example="NOTE 'Wave 1'")
def note(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Put a line of text among the results, one for each quoted text."""
    for node in call.arguments:
        if not isinstance(node, tree.String):
            raise SycError("NOTE takes text in quotes.", node.span)
        yield Text(node.text)


@Action(
    "OUTPUT", "file | *", shape="files", arity=(0, 1), subject="file", example="OUTPUT log.txt\nNOTE 'Kept'\nOUTPUT *"
)
def output(runtime: Runtime, call: Call) -> None:
    """Copy the results from here on to a file, until OUTPUT *.

    Its suffix picks the form: .txt, .md, .html, .docx, .tex or .json.
    """
    name, transcript = text_of(call.arguments[0]) if call.arguments else "*", None
    if name not in ("*", "@"):
        place = runtime.storage.folders.destination(name, ".txt")
        runtime.storage.require_fit_for_report(place, in_use=runtime.state.descent)
        transcript = Transcript(place, [])
    runtime.write_transcript()
    runtime.state.transcript = transcript


@Action(
    "SUBMIT",
    "file",
    shape="files",
    arity=(1, 1),
    subject="command file",
    options=[Option("ECHO", "Show each of its commands before its output.")],
    example="OUTPUT steps.txt\nNOTE 'MAT a=[1 2]'\nOUTPUT *\nSUBMIT steps.txt\nSHOW a",
)
def submit(runtime: Runtime, call: Call) -> Submit:
    """Run a command file. `.syc` may be left off."""
    with blame(call.arguments[0].span):
        path = runtime.storage.folders.locate_commands(text_of(call.arguments[0]))
    return Submit(path, "ECHO" in call.options)


def _token_settings(call: Call) -> dict[str, str | None]:
    settings, text = {}, call.text
    while text:
        found = _TOKEN_SETTING.match(text)
        if not found:
            raise SycError("A token is set with TOKEN &name=value.")
        value = found["value"]
        if len(value or "") > limits.TEXT_LENGTH:
            raise SycError(f"A token holds at most {limits.TEXT_LENGTH:,} characters.")
        is_quoted = value and len(value) > 1 and value[0] in "'\"" and value[-1] == value[0]
        settings[found["name"].casefold()] = value[1:-1] if is_quoted else value
        text = text[found.end() :]
    return settings


@Action(
    "TOKEN",
    "[&name=value...]",
    shape="text",
    validate=_token_settings,
    is_setting=True,
    defines_tokens=True,
    example="TOKEN &file=usdata\nUSE &file",
)
def token(runtime: Runtime, call: Call) -> None:
    """Set the text that `&name` stands for in later commands. Alone, it forgets all tokens."""
    settings = _token_settings(call)
    if not settings:
        runtime.tokens.clear()
    runtime.tokens.update({name: value for name, value in settings.items() if value is not None})


@Action("RSEED", "n", arity=(1, 1), example="RSEED 42")
def seed(runtime: Runtime, call: Call) -> None:
    """Seed everything random. Without it the seed is fixed, so every run repeats."""
    runtime.state.seed = int(Scope(runtime).evaluate(call.arguments[0]).number(whole(0, 1e15)))
    runtime.state.streams_drawn = 0


def _check_new(outline: Outline, call: Call) -> None:
    outline.variables = None
    outline.runtime.enter("")
    outline.matrices.clear()


@Action("NEW", example="NEW", role="drops names", check=_check_new)
def new(runtime: Runtime, call: Call) -> None:
    """Clear the data, the matrices, the module and the settings. Tokens, ECHO, OUTPUT and the random stream go on."""
    runtime.drop_what_waits()
    state = runtime.state
    fresh = State(echo=state.echo, seed=state.seed, streams_drawn=state.streams_drawn, transcript=state.transcript)
    vars(state).update(vars(fresh))
    for name in runtime.workspace.names():
        runtime.workspace.remove(name)


@Action("QUIT", example="QUIT")
def quit_run(runtime: Runtime, call: Call) -> None:
    """End the run."""
    raise Quit


@Action(
    "CSAVE", "file", shape="files", arity=(1, 1), subject="file", is_journaled=False, example="MAT a=I(2)\nCSAVE today"
)
def save_commands(runtime: Runtime, call: Call) -> None:
    """Write the commands that have succeeded so far as a command file."""
    place = runtime.storage.folders.destination(text_of(call.arguments[0]), ".syc")
    runtime.storage.write_commands(place, "".join(f"{text}\n" for text in runtime.journal))
    runtime.note(f"Wrote {place.path}.")
