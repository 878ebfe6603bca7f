"""Changing the data."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from interp.commands.arguments import cases_in_use, numeric_variables, variables_named
from interp.commands.changing import corrected, store
from interp.declarations.commands import Call
from interp.declarations.options import Option, whole
from interp.errors import SycError, blame, counted
from interp.expressions.evaluator import Scope
from interp.expressions.lists import named_places, spelled_names
from interp.limits import require_memory
from interp.model.data import Data, Variable, names_of
from interp.model.labels import transformed
from interp.model.matrix import Column, Floats, blank_like, is_text, missing, number_in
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
        values, copied = scope.per_case(formula), _copied(data.table, formula)
        target = old or _new_variable(name, len(values))
        if target.type == "text" and formula.span.text == ".":
            values = blank_like(target.values, len(values))
        if target.type == "text" and copied and copied.type == "padded numbers":
            values = copied.values
        _require_type(target, values, node, partly=call.cases is not None)
        if copied and call.cases is None and (copied.type == "text") == (target.type == "text"):
            changed.append(copied._replace(name=target.name))
        elif old is None and call.cases is None:
            changed.append(target.holding(values))
        else:
            changed.append(_assigned(target, values, formula, call.cases))
    store(runtime, changed)


def _copied(table: Data, formula: Node) -> Variable | None:
    """The variable that is the whole of a formula."""
    return table.find(formula.text) if isinstance(formula, tree.Name) else None


def _assigned(target: Variable, values: Column, formula: Node, cases: NDArray[np.bool_] | None) -> Variable:
    """The target with its new values, and with only those labels and codes that are still true."""
    if cases is not None and (isinstance(formula, tree.Number | tree.String) or missing(values[cases]).all()):
        return corrected(target, values, cases)
    old = target.as_computed()
    if cases is not None:
        values = np.where(cases, values, old.values)
    elif not _reads(formula, target):
        return Variable(old.name, old.type, values)
    if is_text(values) == is_text(old.values) and (missing(old.values) | (values == old.values)).all():
        return old._replace(values=values, dating=None if is_text(values) else old.dating)
    if old.type == "numbers and words" and _are_its_numbers(values, old):
        return old.holding(values)
    return transformed(old, values, "changed")


def _are_its_numbers(values: Column, worded: Variable) -> bool:
    """As after LET x=VAL(x)."""
    return not is_text(values) and np.array_equal(values, list(map(number_in, worded.values)), equal_nan=True)


def _reads(formula: Node, variable: Variable) -> bool:
    own = {"@", variable.name.replace("$", "").casefold()}
    return any(node.span.text.replace("$", "").casefold() in own for node, _ in tree.walk(formula))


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
    if target.type in ("numbers", "padded numbers") and is_text(values):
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


def _within_groups(
    runtime: Runtime, call: Call, how: str, transform: Callable[[Floats, Floats | None, Floats | None], Floats]
) -> None:
    data = cases_in_use(runtime, call)
    codes = combined_codes(data.by_variables) if data.by else None
    weights, variables = (data.frequencies(), data.weights()), numeric_variables(runtime, call.arguments)
    variables = [variable.as_computed() for variable in variables]
    changed = [variable.holding(np.empty(data.table.height)) for variable in variables]
    for rows in [slice(None)] if codes is None else members_by_code(np.arange(len(codes)), codes):
        frequency, weight = (None if each is None else np.nan_to_num(each[rows]) for each in weights)
        for old, new in zip(variables, changed, strict=True):
            new.values[rows] = transform(old.values[rows], frequency, weight)
            if (~np.isfinite(new.values[rows]) & ~np.isnan(old.values[rows])).any():
                where = " in one of the groups" if data.by else ""
                raise SycError(f"{old.name} does not vary{where}, so it has no standard scores.")
    store(runtime, [transformed(old, new.values, how) for old, new in zip(variables, changed, strict=True)])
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

    _within_groups(runtime, call, "standardized", standard_scores)


@Action("RANK", "[variables]", subject="variables", example="USE usdata\nRANK wine\nLIST / N=3")
def rank(runtime: Runtime, call: Call) -> None:
    """Replace variables by their ranks, within any BY groups. Ties get their mean rank."""
    _within_groups(runtime, call, "ranked", lambda values, frequency, weight: midranks(values, frequency))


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
        if variable.type == "text":
            key = dense_codes(variable.values)
        else:
            key = np.nan_to_num(variable.numbers(), nan=-np.inf)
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
