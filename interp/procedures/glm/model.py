"""What MODEL, or DEPEND, CATEGORY and COVAR, state, and what a hypothesis is to test."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from interp.commands.arguments import cases_in_use
from interp.declarations.commands import Call
from interp.declarations.procedures import ModuleState
from interp.errors import SycError, blame
from interp.expressions.evaluator import Scope
from interp.expressions.lists import variable_places
from interp.expressions.terms import crossings, is_keyword, is_nesting
from interp.model.data import Data
from interp.model.matrix import Floats
from interp.procedures.linear.model import CONSTANT, refuse_functions, require_equation, require_no_rival
from interp.runtime.state import Runtime
from interp.syntax import tree


class Piece(NamedTuple):
    """`b`, or `b(a)`."""

    name: str
    within: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({'*'.join(self.within)})" if self.within else self.name


class Effect(NamedTuple):
    """A term of the model: the product of its pieces."""

    pieces: tuple[Piece, ...]

    def __str__(self) -> str:
        return "*".join(map(str, self.pieces))

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for piece in self.pieces for name in (*piece.within, piece.name)))

    @property
    def key(self) -> tuple[Piece, ...]:
        """The same for `a*b` and `b*a`."""
        return tuple(sorted(Piece(piece.name, tuple(sorted(piece.within))) for piece in self.pieces))


class Question(NamedTuple):
    """What the commands since HYPOTHESIS ask."""

    effect: Effect | None = None
    adjustment: str = ""
    """That of POST."""
    contrast: Floats | str = ""
    """Weights, or the name of a set of them."""
    order: int | None = None
    error: Effect | None = None
    is_tested: bool = False


@dataclass(frozen=True)
class Statements(ModuleState):
    responses: tuple[str, ...] = ()
    has_constant: bool = True
    effects: tuple[Effect, ...] = ()
    categories: tuple[str, ...] = ()
    """Those of ANOVA's own last CATEGORY."""
    covariates: tuple[str, ...] = ()
    question: Question = Question()  # noqa: RUF009


def statements_in(runtime: Runtime, call: Call) -> Statements:
    table, terms = cases_in_use(runtime, call).table, require_equation(call)
    responses = [
        each for term in terms.left for crossed in crossings(term, table, Scope(runtime).number) for each in crossed
    ]
    for term in terms.left:
        if len(term.lists) > 1:
            raise SycError("Dependent variables are parted by blanks or commas.", term.span)
    with blame(terms.left[0].span):
        for response in responses:
            response.numbers()
    names, effects, has_constant = tuple(each.name for each in responses), dict[object, Effect](), False
    for term in terms.right:
        with blame(term.span):
            if is_keyword(term, CONSTANT):
                require_no_rival(table)
                has_constant = True
                continue
            for effect in effects_in(runtime, term):
                if both := set(effect.variables) & set(names):
                    raise SycError(f"{both.pop()} is the dependent variable, so it cannot be a predictor too.")
                if effects.setdefault(effect.key, effect) is not effect:
                    raise SycError(f"{effect} is in the model twice.")
    used = dict.fromkeys([*names, *(name for effect in effects.values() for name in effect.variables)])
    return Statements(tuple(used), names, has_constant, tuple(effects.values()))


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
