"""Labels for variables, values and cases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple, cast

import numpy as np

from interp.commands.arguments import variables_named
from interp.declarations.commands import Call
from interp.errors import SycError, counted
from interp.model.data import Data, Value, Variable
from interp.model.labels import Display
from interp.model.matrix import missing, number_in
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime
from interp.syntax.parser import parse
from interp.syntax.statements import without_strings

_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*\""""
_NUMBER = r"[-+]?(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_RANGE = rf"(?:{_NUMBER}\s*)?\.\.(?:\s*{_NUMBER})?"
_VALUE = rf"(?>{_QUOTED}|{_RANGE}|[^\s,='\"]+)"
# A label without quotes runs to a comma, or to the value of the next pair. It is slow to compile, so that waits.
_PAIR = (
    rf"[\s,]*(?P<values>(?:(?:{_VALUE})[\s,]+)*?(?:{_VALUE}))\s*=\s*"
    rf"(?P<label>{_QUOTED}|[^,'\"\s][^,]*?(?=\s*(?:,|\Z)|\s+(?:{_VALUE})\s*=))"
)


class _Pair(NamedTuple):
    value: str
    """As it was typed."""
    label: str


def _parts(call: Call) -> tuple[int, str | None]:
    """Where the variables end, and what follows their slash. These commands take words that no other does."""
    statement = call.statement
    slash = without_strings(statement.code).find("/", statement.word.end, statement.end)
    return (statement.end, None) if slash < 0 else (slash, statement.code[slash + 1 : statement.end].strip())


def _skip(runtime: Runtime, call: Call, why: str) -> None:
    """Labels change no number, so one that cannot be set does not stop an old file."""
    runtime.warn(f"{call.command.name} is skipped. {why}".strip(), call.span)


def _variables(runtime: Runtime, call: Call) -> list[Variable] | None:
    """None where the command is to be skipped."""
    try:
        start = call.statement.word.end
        nodes = parse("words", call.statement, start, _parts(call)[0])
        return variables_named(runtime, [node for node in nodes if node.span.text != "="])
    except SycError as error:
        _skip(runtime, call, f"{error.message} {error.hint}")
        return None


def _store(runtime: Runtime, variables: list[Variable]) -> None:
    runtime.state.data = runtime.data._replace(table=reduce(Data.with_variable, variables, runtime.data.table))


def _unquoted(text: str) -> str:
    return text[1:-1].replace(text[0] * 2, text[0]) if re.fullmatch(_QUOTED, text) else " ".join(text.split())


def _pairs(text: str) -> list[_Pair]:
    pairs, start = [], 0
    while text[start:].strip(", \t\n"):
        found = re.compile(_PAIR).match(text, start)
        if found is None:
            raise SycError(f"{text[start:].strip()[:40]} is no pair of a value and a label, as in 1='Male'.")
        pairs += [_Pair(value, _unquoted(found["label"])) for value in re.findall(_VALUE, found["values"])]
        start = found.end()
    return pairs


def _values_meant(typed: str, variable: Variable) -> Iterator[Value]:
    """A range means those of its values that the cases have."""
    text = _unquoted(typed)
    if variable.type in ("text", "numbers and words"):
        yield text
    elif re.fullmatch(_RANGE, typed):
        low, high = (end.strip() for end in typed.split(".."))
        numbers = np.unique(variable.numbers()[~missing(variable.values)])
        yield from numbers[(numbers >= float(low or "-inf")) & (numbers <= float(high or "inf"))].tolist()
    elif not np.isnan(number := number_in(text)):
        yield number
    elif variable.is_code(text):
        yield text
    elif text != ".":
        raise SycError(f"{variable.name} holds numbers, and {typed} is none.")


def _labelled(variable: Variable, pairs: list[_Pair]) -> Variable:
    labels = dict(variable.value_labels) if pairs else {}
    labels |= {value: pair.label for pair in pairs for value in _values_meant(pair.value, variable)}
    return variable._replace(value_labels={value: text for value, text in labels.items() if text})


@Action(
    "LABEL",
    "variables / value='text' ...",
    shape="text",
    subject="variables",
    example="USE holzinger\nLABEL sex / 1='Male' 2='Female'\nBY sex\nSTATISTICS visual",
)
def label(runtime: Runtime, call: Call) -> None:
    """Add labels to values. With no pairs, it removes the variables' value labels; alone, those of all variables."""
    variables, text = _variables(runtime, call), _parts(call)[1]
    if variables is None:
        return
    if not variables and text:
        _skip(runtime, call, "It names no variable.")
    elif variables:
        try:
            pairs = _pairs(text or "")
            _store(runtime, [_labelled(variable, pairs) for variable in variables])
        except SycError as error:
            _skip(runtime, call, error.message)
    elif labelled := [_labelled(variable, []) for variable in runtime.data.table if variable.value_labels]:
        _store(runtime, labelled)
        runtime.note(f"Removed the value labels of {counted(len(labelled), 'variable')}.")


@Action(
    "VARLAB",
    "variables / 'text'",
    shape="text",
    subject="variables",
    example="USE usdata\nVARLAB wine / 'Wine, gallons a person'\nSTATISTICS wine beer",
)
def variable_label(runtime: Runtime, call: Call) -> None:
    """Give variables a label, such as the wording of an item. With no text, it removes theirs."""
    variables, text = _variables(runtime, call), _unquoted(_parts(call)[1] or "")
    if variables:
        _store(runtime, [variable._replace(label=text) for variable in variables])
    elif variables is not None:
        _skip(runtime, call, "It names no variable.")


@Action(
    "LDISPLAY",
    choices=("LABEL|LABELS", "DATA", "BOTH"),
    is_setting=True,
    example="USE holzinger\nLABEL sex / 1='Male' 2='Female'\nLDISPLAY BOTH\nLIST sex / N=3",
)
def value_display(runtime: Runtime, call: Call) -> None:
    """Show a labelled value as its label, as at first, as itself, or as both."""
    runtime.state.value_display = cast(Display, call.choice)


@Action(
    "VDISPLAY",
    choices=("LABEL|LABELS", "NAME|NAMES|DATA", "BOTH"),
    is_setting=True,
    example="USE usdata\nVARLAB wine / 'Wine, gallons a person'\nVDISPLAY LABEL\nSTATISTICS wine beer",
)
def name_display(runtime: Runtime, call: Call) -> None:
    """Show a labelled variable as its label, as its name, or, as at first, as both."""
    runtime.state.name_display = cast(Display, call.choice)


@Action("IDVAR", "[variable]", shape="text", subject="variables", example="USE usdata\nIDVAR state\nLIST / N=3")
def identifier(runtime: Runtime, call: Call) -> None:
    """Name the cases by a variable, in listings and in saved scores and residuals. Alone, it ends that."""
    if not call.text and not runtime.state.data:
        return
    variables = _variables(runtime, call)
    if variables is not None and len(variables) > 1:
        _skip(runtime, call, "It takes one variable.")
    elif variables is not None:
        runtime.state.data = runtime.data._replace(identifier=variables[0].name if variables else "")
