"""SYSTAT's older spelling: options on lines of their own, and then `FACTOR variables`."""

from __future__ import annotations

from dataclasses import replace

from interp.commands import transforming
from interp.declarations.commands import Call
from interp.declarations.options import Options
from interp.declarations.reading_options import read_options
from interp.expressions.evaluator import Scope
from interp.procedures.factor.options import OPTIONS, validate
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime
from interp.syntax.parser import parse

_EXAMPLE = "USE youth\nFACTOR\nMETHOD=ULS\nITER=200\nNUMBER=2\nEIGEN=0\nROTATE=VARIMAX\nSORT\nFACTOR height..weight"
_OF_ESTIMATE = Action("ESTIMATE", options=OPTIONS, example="")


def _set(runtime: Runtime, call: Call) -> None:
    statement, state = call.statement, runtime.state
    given = read_options(_OF_ESTIMATE, parse("words", statement, statement.start, statement.end)).given
    state.of_module = replace(state.of_module, settings={**state.of_module.settings, **given})


def _sort(runtime: Runtime, call: Call) -> None:
    """Alone, the older spelling of ESTIMATE's option SORT. With variables, it sorts the cases as it does anywhere."""
    (transforming.sort.run if call.arguments else _set)(runtime, call)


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
]


def with_settings(runtime: Runtime, call: Call) -> Options:
    """ESTIMATE's own options, over any that were set on lines of their own."""
    settings = runtime.state.of_module.settings
    if not settings:
        return call.options
    scope = Scope(runtime)
    options = Options(OPTIONS, dict(settings)).evaluated(scope.number, scope.knows)
    options.given.update(call.options.given)
    validate(options)
    return options
