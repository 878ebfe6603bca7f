"""Changing the data."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.commands.arguments import cases_in_use, numeric_variables, variables_named
from interp.commands.cases import reselected
from interp.declarations.commands import Call
from interp.declarations.options import Option, whole
from interp.errors import SycError, blame, counted
from interp.expressions.evaluator import Scope
from interp.expressions.lists import named_places, spelled_names
from interp.limits import require_memory
from interp.model.data import Data, Variable, names_of
from interp.model.matrix import Column, Floats, blank_like, is_text, missing, number_in, stray_word
from interp.model.names import GrowingNames, is_legal
from interp.runtime.dataset import Dataset, combined_codes, members_by_code
from interp.runtime.handlers import Action
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime
from interp.stats.descriptive import Description
from interp.stats.ranks import dense_codes, midranks
from interp.syntax import tree
from interp.syntax.tree import Node

_ANY = (1, float("inf"))


def _store(runtime: Runtime, changed: Iterable[Variable]) -> None:
    """Replace or add variables."""
    data, variables = runtime.data, list(map(_retyped, changed))
    table = reduce(Data.with_variable, variables, data.table)
    runtime.state.data = reselected(runtime, data._replace(table=table), variables)


def _retyped(variable: Variable) -> Variable:
    """Numbers whose stray words are gone are numbers again."""
    if variable.type != "numbers and words":
        return variable
    if not is_text(variable.values):
        return variable._replace(type="numbers")
    if stray_word(variable.values) is None:
        return variable._replace(type="numbers", values=np.array([number_in(cell) for cell in variable.values]))
    return variable


@Action(
    "LET",
    "variable=expression",
    shape="assignment",
    subject="variables",
    is_casewise=True,
    example="USE usdata\nLET total=spirits+wine+beer\nLET (wine, beer)=LOG(@)\nLIST / N=3",
)
def let(runtime: Runtime, call: Call) -> None:
    """Set a variable, for all cases at once. `LET (a, b)=...` sets several, with @ standing for each."""
    data, formula = runtime.data, call.arguments[1]
    scope, changed = Scope(runtime, data.table, call.cases), []
    for name, node in _target_names(data, tree.targets_of(call.arguments[0]), scope):
        old = scope.each = data.table.find(name)
        if old is None and any(inner.span.text == "@" for inner, _ in tree.walk(formula)):
            with blame(node.span):
                data.table.variable(name)
        require_memory(3 * data.table.height, "Another variable")
        values = scope.per_case(formula)
        target = old or _new_variable(name, len(values))
        if target.type == "text" and formula.span.text == ".":
            values = blank_like(target.values, len(values))
        _require_type(target, values, node, partly=call.cases is not None)
        changed.append(target.holding(values if call.cases is None else np.where(call.cases, values, target.values)))
    _store(runtime, changed)


def _new_variable(name: str, height: int) -> Variable:
    gap = np.array("", dtype=object) if "$" in name else np.array(np.nan)
    return Variable.of(name, np.broadcast_to(gap, height))


def _target_names(data: Dataset, nodes: tuple[Node, ...], scope: Scope) -> Iterator[tuple[str, Node]]:
    number = Scope(scope.environment).number
    for node in nodes:
        if isinstance(node, tree.Range):
            yield from ((data.names[place], node) for place in named_places(node, data.names, number, "variable"))
            continue
        for name in spelled_names(node, number):
            if not is_legal(name):
                raise SycError(f"{name} cannot be the name of a variable.", node.span)
            yield name, node


def _require_type(target: Variable, values: Column, node: Node, partly: bool) -> None:
    name = target.name
    if target.type == "numbers and words" and partly and not is_text(values):
        raise target.not_numbers()
    if target.type == "numbers" and is_text(values):
        hint = f"A string variable's name ends in $, as in {name}$."
        raise SycError(f"{name} is numeric, and the value is text.", node.span, hint=hint)
    if target.type == "text" and not is_text(values):
        hint = "STR$(x) gives text."
        raise SycError(f"{name} is a string variable, and the value is a number.", node.span, hint=hint)


@Action("DELETE", is_casewise=True, example="USE usdata\nIF wine<1 THEN DELETE")
def delete(runtime: Runtime, call: Call) -> None:
    """Remove the cases that an IF picks from the data in memory."""
    data = cases_in_use(runtime, call)
    if call.cases is None:
        raise SycError("DELETE needs a condition.", hint="Write IF condition THEN DELETE. DROP removes variables.")
    runtime.state.data = data.with_rows(np.flatnonzero(~call.cases))
    runtime.note(f"Deleted {counted(call.cases.sum(), 'case')}; {runtime.data.table.height:,} remain.")


class _Rule(NamedTuple):
    low: float | str
    high: float | str
    new: float | str
    node: Node


def _rules(call: Call) -> list[_Rule]:
    def constant(node: Node) -> float | str:
        if not isinstance(node, tree.Number | tree.String):
            raise SycError("A number, a quoted text or . is needed here.", node.span)
        return node.value if isinstance(node, tree.Number) else node.text

    rules: list[_Rule] = []
    olds: list[Node] = []
    nodes = iter(call.tail)
    for node in nodes:
        if not isinstance(node, tree.Symbol):
            olds.append(node)
            continue
        new = next(nodes, node)
        for old in olds or [node]:
            low, high = map(constant, (old.first, old.last) if isinstance(old, tree.Range) else (old, old))
            if any(type(rule.low) is type(low) and _overlap(rule, low, high) for rule in rules):
                raise SycError(f"{old.span.text} is given two new values.", old.span)
            rules.append(_Rule(low, high, constant(new), old))
        olds = []
    if olds or not rules:
        raise SycError("RECODE needs pairs of old=new after a slash.", hint="For example, RECODE q1 / 1=5 2=4 9=.")
    return rules


def _overlap(rule: _Rule, low: float | str, high: float | str) -> bool:
    return bool(np.less_equal(rule.low, high) and np.less_equal(low, rule.high))


@Action(
    "RECODE|CODE",
    "variables / old=new ...",
    arity=_ANY,
    free_tail=True,
    subject="variables",
    validate=_rules,
    is_casewise=True,
    example="USE holzinger\nRECODE age / 11..13=1 14..16=2\nRECODE school / 'Pasteur'='P'\nLIST / N=3",
)
def recode(runtime: Runtime, call: Call) -> None:
    """Replace values, all at once, so that 1=5 5=1 swaps them. An old value may be a range `a..b`."""
    rules = _rules(call)
    _store(runtime, [_recoded(each, rules, call.cases) for each in variables_named(runtime, call.arguments)])


def _recoded(variable: Variable, rules: list[_Rule], cases: NDArray[np.bool_] | None) -> Variable:
    old, new = variable.values, variable.values.copy()
    for rule in rules:
        low, high, value = ("" if is_text(old) and _is_dot(each) else each for each in (rule.low, rule.high, rule.new))
        if any(isinstance(each, str) != is_text(old) for each in (low, high, value)):
            holds = "text" if is_text(old) else "numbers"
            raise SycError(f"{variable.name} holds {holds}, so its old and new values must too.", rule.node.span)
        if low != high and variable.type == "numbers and words":
            raise variable.not_numbers()  # As text, 10 would lie between 1 and 9.
        found = missing(old) if _is_dot(low) else (old >= low) & (old <= high)
        new[found if cases is None else found & cases] = value
    return variable.holding(new)


def _is_dot(value: float | str) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _within_groups(
    runtime: Runtime, call: Call, transform: Callable[[Floats, Floats | None, Floats | None], Floats]
) -> None:
    data = cases_in_use(runtime, call)
    codes = combined_codes(data.by_variables) if data.by else None
    weights, variables = (data.frequencies(), data.weights()), numeric_variables(runtime, call.arguments)
    changed = [variable.holding(np.empty(data.table.height)) for variable in variables]
    for rows in [slice(None)] if codes is None else members_by_code(np.arange(len(codes)), codes):
        frequency, weight = (None if each is None else np.nan_to_num(each[rows]) for each in weights)
        for old, new in zip(variables, changed, strict=True):
            new.values[rows] = transform(old.values[rows], frequency, weight)
            if (np.isfinite(new.values[rows]) == np.isnan(old.values[rows])).any():
                where = " in one of the groups" if data.by else ""
                raise SycError(f"{old.name} does not vary{where}, so it has no standard scores.")
    _store(runtime, changed)
    if data.selection:
        runtime.note(f"{call.command.name} works on all cases, as LET does, and not only on the selected ones.")


@Action(
    "STANDARDIZE",
    "[variables]",
    subject="variables",
    options=[
        Option("SD", "To mean 0 and standard deviation 1. This is the default.", one_of="scale"),
        Option("RANGE", "To a range from 0 to 1.", one_of="scale"),
    ],
    example="USE usdata\nSTANDARDIZE wine beer\nSTATISTICS",
)
def standardize(runtime: Runtime, call: Call) -> None:
    """Replace variables by their standard scores, within any BY groups."""

    def standard_scores(values: Floats, frequency: Floats | None, weight: Floats | None) -> Floats:
        description = Description(values, frequency, weight)
        if "RANGE" in call.options:
            return (values - description.min) / description.range
        return (values - description.mean) / description.sd

    _within_groups(runtime, call, standard_scores)


@Action("RANK", "[variables]", subject="variables", example="USE usdata\nRANK wine\nLIST / N=3")
def rank(runtime: Runtime, call: Call) -> None:
    """Replace variables by their ranks, within any BY groups. Ties get their mean rank."""
    _within_groups(runtime, call, lambda values, frequency, weight: midranks(values, frequency))


def _descending(call: Call) -> list[bool]:
    for node in call.tail:
        if not any(word.startswith(node.span.text.upper()) for word in ("ASCENDING", "DESCENDING")):
            raise SycError(f"{node.span.text} is not a direction.", node.span, hint="Write A or D for each variable.")
    return [node.span.text[0] in "dD" for node in call.tail]


@Action(
    "SORT",
    "variables [/ A|D ...]",
    arity=_ANY,
    free_tail=True,
    subject="variables",
    validate=_descending,
    example="USE usdata\nSORT wine / D\nLIST / N=3",
)
def sort(runtime: Runtime, call: Call) -> None:
    """Sort the cases, each variable ascending (A) or descending (D). One letter serves for all. Missing is least."""
    data, chosen, descending = cases_in_use(runtime, call), variables_named(runtime, call.arguments), _descending(call)
    if len(descending) not in (0, 1, len(chosen)):
        raise SycError(f"There are {len(descending)} directions for {counted(len(chosen), 'variable')}.")
    keys = []
    for variable, down in zip(chosen, cycle(descending or [False])):
        if variable.type == "numbers and words":
            error = variable.not_numbers()
            error.hint += f" To sort them as text, LET text$={variable.name} makes a copy."
            raise error
        key = dense_codes(variable.values) if variable.type == "text" else np.nan_to_num(variable.values, nan=-np.inf)
        keys.append(-key if down else key)
    require_memory(data.table.height * data.table.width, "Sorting")
    runtime.state.data = data.with_rows(np.lexsort(keys[::-1]))


@Action(
    "DROP",
    "variables",
    arity=_ANY,
    subject="variables",
    example="USE usdata\nDROP beer\nNAMES",
)
def drop(runtime: Runtime, call: Call) -> None:
    """Remove variables from the data in memory."""
    data, dropped = cases_in_use(runtime, call), names_of(variables_named(runtime, call.arguments))
    for name in dropped:
        if role := data.roles.get(name):
            raise SycError(f"{name} is in use by {role}.", hint=f"{role} alone ends that.")
    gone = set(dropped)
    runtime.state.data = data._replace(table=data.table.with_variables(v for v in data.table if v.name not in gone))


def _check_repeat(outline: Outline, call: Call) -> None:
    outline.variables = GrowingNames()


@Action(
    "REPEAT",
    "n",
    arity=(1, 1),
    check=_check_repeat,
    example="REPEAT 100\nLET x=ZRN\nSTATISTICS",
)
def repeat(runtime: Runtime, call: Call) -> None:
    """Start new data with n cases and no variables, for LET to fill."""
    count = int(Scope(runtime).evaluate(call.arguments[0]).number(whole(1, 1e18)))
    require_memory(3 * count, counted(count, "case"))
    runtime.make_current(Data((), height=count))
