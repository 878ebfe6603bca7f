"""What MODEL states: a dependent variable and its effects."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from interp.commands.arguments import cases_in_use
from interp.declarations.commands import Call
from interp.declarations.procedures import ModuleState
from interp.errors import SycError
from interp.expressions.evaluator import Scope
from interp.expressions.terms import crossings
from interp.limits import require_memory
from interp.model.data import Data, Variable
from interp.model.names import Names
from interp.procedures.equations import CONSTANT, Effect, Piece, equation_in, refuse_functions, require_equation
from interp.runtime.dataset import Dataset
from interp.runtime.state import Runtime
from interp.syntax import tree


@dataclass(frozen=True)
class Model(ModuleState):
    response: str = ""
    has_constant: bool = False
    predictors: tuple[tuple[str, ...], ...] = ()
    """Each is the names of the variables that it multiplies."""

    @property
    def effects(self) -> Names:
        names = ["*".join(predictor) for predictor in self.predictors]
        return Names([CONSTANT, *names] if self.has_constant else names)

    def columns(self, data: Dataset) -> list[Variable]:
        """The predictors' values, and last those of the dependent variable."""
        for name in self.variables:
            if name in data.categories:
                hint = "The GLM module takes categories. To take it as an amount, give CATEGORY alone first."
                raise SycError(f"{name} is a CATEGORY, and REGRESS takes only amounts.", hint=hint)
        products = sum(len(predictor) > 1 for predictor in self.predictors)
        require_memory(products * data.table.height, "The products in the model")
        return [_product(data.table, names) for names in (*self.predictors, (self.response,))]


def _product(table: Data, names: tuple[str, ...]) -> Variable:
    first, *others = (table.variable(name).numbers() for name in names)
    return Variable("*".join(names), "numbers", math.prod(others, start=first))


def model_in(runtime: Runtime, call: Call) -> Model:
    cases_in_use(runtime, call)
    terms = require_equation(call)
    equation = equation_in(runtime, terms, _products_in)
    if len(equation.responses) > 1:
        raise SycError(
            "A model takes one dependent variable.",
            terms.left[0].span.through(terms.left[-1].span),
            hint="The GLM module takes several.",
        )
    predictors = tuple(tuple(piece.name for piece in effect.pieces) for effect in equation.effects)
    return Model(equation.variables, equation.responses[0], equation.has_constant, predictors)


def _products_in(runtime: Runtime, term: tree.Term) -> Iterator[Effect]:
    table = runtime.data.table
    for entries in term.lists:
        refuse_functions(entries, table)
    for variables in crossings(term, table, Scope(runtime).number):
        for variable in variables:
            variable.numbers()  # Refuses text.
        yield Effect(tuple(Piece(variable.name) for variable in variables))
