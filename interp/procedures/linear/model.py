"""What MODEL states: a dependent variable and its effects."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from interp.commands.arguments import cases_in_use
from interp.declarations.commands import Call
from interp.declarations.procedures import ModuleState
from interp.errors import SycError, blame
from interp.expressions.evaluator import Scope
from interp.expressions.functions import FUNCTIONS
from interp.expressions.terms import crossings, is_keyword
from interp.limits import require_memory
from interp.model.data import Data, Variable, names_of
from interp.model.names import Names
from interp.runtime.dataset import Dataset
from interp.runtime.state import Runtime
from interp.syntax import tree

CONSTANT = "CONSTANT"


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


def require_equation(call: Call) -> tree.Terms:
    (terms,) = call.arguments
    if not isinstance(terms, tree.Terms) or not terms.left:
        hint = "Write it as MODEL y = CONSTANT + x1 + x2."
        raise SycError("A model needs a dependent variable and an equals sign.", terms.span, hint=hint)
    # In a graph `a b*c` is a*c and b*c. In a model it is far more likely a slip for a + b*c.
    if lists := [entries for term in terms.right for entries in term.lists if len(entries) > 1]:
        raise SycError("The terms of a model are joined with +.", lists[0][0].span.through(lists[0][1].span))
    return terms


def model_in(runtime: Runtime, call: Call) -> Model:
    table, terms, number_of = cases_in_use(runtime, call).table, require_equation(call), Scope(runtime).number
    responses = [variable for term in terms.left for each in crossings(term, table, number_of) for variable in each]
    if len(responses) > 1:
        raise SycError(
            "A model takes one dependent variable.",
            terms.left[0].span.through(terms.left[-1].span),
            hint="The GLM module takes several.",
        )
    with blame(terms.left[0].span):
        responses[0].numbers()
    response, has_constant = responses[0].name, False
    predictors: dict[tuple[str, ...], tuple[str, ...]] = {}
    for term in terms.right:
        with blame(term.span):
            if is_keyword(term, CONSTANT):
                require_no_rival(table)
                has_constant = True
                continue
            for entries in term.lists:
                refuse_functions(entries, table)
            for variables in crossings(term, table, number_of):
                names = _names_of_predictor(variables, response)
                if tuple(sorted(names)) in predictors:
                    raise SycError(f"{'*'.join(names)} is in the model twice.")
                predictors[tuple(sorted(names))] = names
    named = dict.fromkeys([response, *(name for names in predictors.values() for name in names)])
    return Model(tuple(named), response, has_constant, tuple(predictors.values()))


def refuse_functions(entries: Sequence[tree.Node], table: Data) -> None:
    for entry in entries:
        if (
            isinstance(entry, tree.Apply)
            and not table.names.has_stem(entry.name.text)
            and entry.name.text.upper() in FUNCTIONS
        ):
            hint = f"Make it a variable first, as in LET z={entry.span.text}."
            raise SycError("A model's terms are variables and their products.", entry.span, hint=hint)


def _names_of_predictor(variables: tuple[Variable, ...], response: str) -> Names:
    for variable in variables:
        variable.numbers()
        if variable.name == response:
            raise SycError(f"{response} is the dependent variable, so it cannot be a predictor too.")
    return names_of(variables)


def require_no_rival(table: Data) -> None:
    rival = table.find(CONSTANT)
    if rival and rival.type == "numbers" and not np.all(rival.values == 1):
        hint = "Copy the variable under another name with LET, and DROP it."
        raise SycError(f"{CONSTANT} could be the constant of the model, or the variable of that name.", hint=hint)
