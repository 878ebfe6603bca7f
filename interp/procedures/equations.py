"""The equation of a MODEL, as REGRESS and GLM both read it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from interp.declarations.commands import Call
from interp.errors import SycError, blame
from interp.expressions.evaluator import Scope
from interp.expressions.functions import FUNCTIONS
from interp.expressions.terms import crossings, is_keyword
from interp.model.data import Data
from interp.runtime.state import Runtime
from interp.syntax import tree

CONSTANT = "CONSTANT"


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


class Equation(NamedTuple):
    responses: tuple[str, ...]
    has_constant: bool
    effects: tuple[Effect, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        predictors = [name for effect in self.effects for name in effect.variables]
        return tuple(dict.fromkeys([*self.responses, *predictors]))


def require_equation(call: Call) -> tree.Terms:
    (terms,) = call.arguments
    if not isinstance(terms, tree.Terms) or not terms.left:
        hint = "Write it as MODEL y = CONSTANT + x1 + x2."
        raise SycError("A model needs a dependent variable and an equals sign.", terms.span, hint=hint)
    # In a graph `a b*c` is a*c and b*c. In a model it is far more likely a slip for a + b*c.
    if lists := [entries for term in terms.right for entries in term.lists if len(entries) > 1]:
        raise SycError("The terms of a model are joined with +.", lists[0][0].span.through(lists[0][1].span))
    return terms


def equation_in(
    runtime: Runtime, terms: tree.Terms, effects_in: Callable[[Runtime, tree.Term], Iterable[Effect]]
) -> Equation:
    """`effects_in` reads one term on the right, since REGRESS takes fewer kinds than GLM."""
    responses, has_constant = _responses(runtime, terms), False
    effects: dict[tuple[Piece, ...], Effect] = {}
    for term in terms.right:
        with blame(term.span):
            if is_keyword(term, CONSTANT):
                _require_no_rival(runtime.data.table)
                has_constant = True
                continue
            for effect in effects_in(runtime, term):
                for name in effect.variables:
                    if name in responses:
                        raise SycError(f"{name} is the dependent variable, so it cannot be a predictor too.")
                if effect.key in effects:
                    raise SycError(f"{effect} is in the model twice.")
                effects[effect.key] = effect
    return Equation(responses, has_constant, tuple(effects.values()))


def _responses(runtime: Runtime, terms: tree.Terms) -> tuple[str, ...]:
    names = []
    for term in terms.left:
        if len(term.lists) > 1:
            raise SycError("Dependent variables are parted by blanks or commas.", term.span)
        for (variable,) in crossings(term, runtime.data.table, Scope(runtime).number):
            with blame(term.span):
                variable.numbers()  # Refuses text.
            names.append(variable.name)
    return tuple(names)


def refuse_functions(entries: Sequence[tree.Node], table: Data) -> None:
    for entry in entries:
        if (
            isinstance(entry, tree.Apply)
            and not table.names.has_stem(entry.name.text)
            and entry.name.text.upper() in FUNCTIONS
        ):
            hint = f"Make it a variable first, as in LET z={entry.span.text}."
            raise SycError("A model's terms are variables and their products.", entry.span, hint=hint)


def _require_no_rival(table: Data) -> None:
    rival = table.find(CONSTANT)
    if rival and rival.type == "numbers" and not np.all(rival.values == 1):
        hint = "Copy the variable under another name with LET, and DROP it."
        raise SycError(f"{CONSTANT} could be the constant of the model, or the variable of that name.", hint=hint)
