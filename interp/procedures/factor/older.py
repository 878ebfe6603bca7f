"""SYSTAT's older spelling: options on lines of their own, and then `FACTOR variables`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from interp.commands import transforming, typed
from interp.declarations.commands import Call
from interp.declarations.options import Given, Options
from interp.declarations.reading_options import read_options
from interp.errors import Source
from interp.expressions.evaluator import Scope
from interp.procedures.factor.options import OPTIONS, validate
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime
from interp.syntax.parser import parse
from interp.syntax.statements import Statement

_EXAMPLE = "USE youth\nFACTOR\nMETHOD=ULS\nITER=200\nNUMBER=2\nEIGEN=0\nROTATE=VARIMAX\nSORT\nFACTOR height..weight"
_OF_ESTIMATE = Action("ESTIMATE", options=OPTIONS, example="")


def _set(runtime: Runtime, call: Call) -> None:
    _remember(runtime, call.statement)


def _type(runtime: Runtime, call: Call) -> None:
    """Say what the next typed data are. With none to come, it is the older spelling of ESTIMATE's CORR or COV."""
    typed.data_type.run(runtime, call)
    if text := {"CORRELATION": "CORR", "COVARIANCE": "COV"}.get(call.choice):
        _remember(runtime, Statement(Source(call.span.source.name, text, call.span.line), text, 0, len(text)))


def _remember(runtime: Runtime, statement: Statement) -> None:
    state = runtime.state
    given = read_options(_OF_ESTIMATE, parse("words", statement, statement.start, statement.end)).given
    state.of_module = replace(state.of_module, settings=_over(state.of_module.settings, given))


def _over(earlier: Mapping[str, Given], later: Mapping[str, Given]) -> dict[str, Given]:
    """An option displaces its rivals too, as COV does CORR."""
    choices = {option.one_of for option in OPTIONS if option.one_of and option.name in later}
    rivals = {option.name for option in OPTIONS if option.one_of in choices}
    return {**{name: given for name, given in earlier.items() if name not in rivals}, **later}


def _sort(runtime: Runtime, call: Call) -> None:
    """Alone, the older spelling of ESTIMATE's option SORT. With variables, it sorts the cases as it does anywhere."""
    if call.arguments:
        transforming.sort.run(runtime, call)
    else:
        _set(runtime, call)


COMMANDS = [
    *(
        Action(
            name,
            "= value",
            shape="text",
            is_setting=True,
            run=_set,
            example=_EXAMPLE,
            help=f"ESTIMATE's {name.partition('|')[0]} in the older spelling. It lasts until the next USE or module.",
        )
        for name in ("NUMBER", "EIGEN", "ROTATE", "METHOD", "ITER|ITERATIONS")
    ),
    replace(transforming.sort, arity=(0, float("inf")), arguments="[variables]", help="", example=_EXAMPLE)(_sort),
    replace(typed.data_type, help="", example="USE usdata\nFACTOR\nTYPE=COVARIANCE\nFACTOR wine beer")(_type),
]


def with_settings(runtime: Runtime, call: Call) -> Options:
    """ESTIMATE's own options, over any that were set on lines of their own."""
    settings = runtime.state.of_module.settings
    if not settings:
        return call.options
    scope = Scope(runtime)
    options = Options(OPTIONS, dict(settings)).evaluated(scope.number, scope.knows)
    options = Options(OPTIONS, _over(options.given, call.options.given))
    validate(options)
    return options
