"""What MODEL, or DEPEND, CATEGORY and COVAR, state, and what a hypothesis is to test."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from interp.commands.arguments import cases_in_use
from interp.declarations.commands import Call
from interp.declarations.procedures import ModuleState
from interp.errors import Span, SycError, blame
from interp.expressions.evaluator import Scope
from interp.expressions.lists import variable_places
from interp.expressions.terms import is_nesting
from interp.model.data import Data
from interp.model.matrix import Floats
from interp.model.results import Note
from interp.procedures.equations import CONSTANT, Effect, Piece, equation_in, refuse_functions, require_equation
from interp.runtime.state import Runtime
from interp.syntax import tree


class Question(NamedTuple):
    """What the commands since HYPOTHESIS ask."""

    effect: Effect | None = None
    adjustment: str = ""
    """That of POST."""
    contrast: Floats | str = ""
    """Weights, or the name of a set of them."""
    order: int | None = None
    error: Effect | None = None
    untested: Span | None = None
    """The command that last stated it, until TEST."""


@dataclass(frozen=True)
class Statements(ModuleState):
    responses: tuple[str, ...] = ()
    has_constant: bool = True
    effects: tuple[Effect, ...] = ()
    categories: tuple[str, ...] = ()
    """Those of ANOVA's own last CATEGORY."""
    covariates: tuple[str, ...] = ()
    question: Question = Question()  # noqa: RUF009

    @property
    def term_names(self) -> list[str]:
        names = [str(effect) for effect in self.effects]
        return [CONSTANT, *names] if self.has_constant else names

    def unfinished(self) -> Note | None:
        question = self.question
        if question.untested is None:
            return None
        return Note(
            f"The hypothesis on {question.effect} was not tested. Put TEST after it.", "warning", question.untested
        )


def statements_in(runtime: Runtime, call: Call) -> Statements:
    cases_in_use(runtime, call)
    equation = equation_in(runtime, require_equation(call), effects_in)
    return Statements(equation.variables, equation.responses, equation.has_constant, equation.effects)


def effects_in(runtime: Runtime, term: tree.Term) -> Iterator[Effect]:
    table, choices = runtime.data.table, []
    for entries in term.lists:
        if len(entries) == 1 and is_nesting(entries[0], table.names):
            name, *within = _names_in(entries[0], table)
            choices.append([Piece(name, tuple(within))])
        else:
            refuse_functions(entries, table)
            choices.append(
                [Piece(table[place].name) for place in variable_places(entries, table.names, Scope(runtime).number)]
            )
    return map(Effect, product(*choices))


def _names_in(node: tree.Node, table: Data) -> list[str]:
    """Of `c(a*b)` or `c(b(a))`: c, and then those that it lies within."""
    with blame(node.span):
        match node:
            case tree.Name():
                return [table.variable(node.text).name]
            case tree.Apply() if is_nesting(node, table.names):
                return [name for each in (node.name, *node.arguments) for name in _names_in(each, table)]
            case tree.Chain() if all(operator.text == "*" for operator, _ in node.rest):
                return [name for each in tree.children(node) for name in _names_in(each, table)]
        raise SycError("A term is nested in categories, as in b(a) or c(a*b).")
