"""Changing the data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from interp.commands.cases import reselected
from interp.commands.common import cases_in_use, needs_variables, numeric_places, places
from interp.commands.files import make_current
from interp.declarations.options import Option, whole
from interp.errors import SycError, blame, counted
from interp.expressions.evaluator import Scope
from interp.expressions.lists import named_places, spelled_names
from interp.limits import require_memory
from interp.model.matrix import Column, Floats, Matrix, blank_like, is_text, missing, number_in
from interp.model.names import Names, is_legal
from interp.runtime.binding import Call
from interp.runtime.dataset import Dataset, combined_codes, members_by_code
from interp.runtime.declarations import command
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime
from interp.stats.descriptive import Description
from interp.stats.ranks import dense_codes, midranks
from interp.syntax import tree
from interp.syntax.tree import Node

_ANY = (1, float("inf"))


def _store(runtime: Runtime, changed: Mapping[str, Column]) -> None:
    """Replace or add variables. The other columns are shared with the old table."""
    data = runtime.data
    names, columns = list(data.names), list(data.table.columns)
    for name, column in changed.items():
        if is_text(column) and "$" not in name:
            # A column of numbers whose stray words are gone is numeric again.
            numbers = np.array([number_in(cell) for cell in column])
            column = numbers if (np.isnan(numbers) == missing(column)).all() else column
        if (place := data.names.find(name)) is None:
            names.append(name)
            columns.append(column)
        else:
            columns[place] = column
    table = Matrix(
        tuple(columns),
        data.table.row_names,
        data.names if len(names) == data.table.width else Names(names),
        data.table.traits,
    )
    runtime.state.data = reselected(runtime, data._replace(table=table), changed)


def _targets(call: Call) -> tuple[Node, ...]:
    target = call.arguments[0]
    return target.entries if isinstance(target, tree.Targets) else (target,)


def _foresee_let(outline: Outline, call: Call) -> None:
    try:
        outline.need_values(call.arguments[1], casewise=True)
    finally:
        outline.make_variables(_targets(call))


@command(
    "LET",
    "variable=expression",
    shape="assignment",
    subject="variables",
    foresee=_foresee_let,
    example="USE usdata\nLET total=spirits+wine+beer\nLET (wine, beer)=LOG(@)\nLIST / N=3",
)
def let(runtime: Runtime, call: Call) -> None:
    """Set a variable, for all cases at once. `LET (a, b)=...` sets several, with @ standing for each."""
    data, formula = runtime.data, call.arguments[1]
    scope, changed = Scope(runtime, data.table, call.cases), {}
    for name, node in _target_names(data, _targets(call), scope):
        place = data.names.find(name)
        old = None if place is None else data.table.column(place)
        name = name if place is None else data.names[place]
        if place is not None:
            scope.bound["@"] = data.table.take_columns(slice(place, place + 1)).named(None, Names([name]))
        elif any(inner.span.text == "@" for inner, _ in tree.walk(formula)):
            with blame(node.span):
                data.names.require(name, "variable")
        require_memory(3 * data.table.height, "Another variable")
        new = scope.per_case(formula)
        if "$" in name and formula.span.text == ".":
            new = np.full(len(new), "", dtype=object)
        _require_type(data, name, new, old, node, partly=call.cases is not None)
        if call.cases is not None:
            new = np.where(call.cases, new, blank_like(new, len(new)) if old is None else old)
        changed[name] = new
    _store(runtime, changed)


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


def _require_type(data: Dataset, name: str, new: Column, old: Column | None, node: Node, partly: bool) -> None:
    spoilt = old is not None and is_text(old) and "$" not in name
    if spoilt and partly and not is_text(new):
        data.numbers(data.names.require(name, "variable"))
    if is_text(new) and "$" not in name and not spoilt:
        hint = f"A string variable's name ends in $, as in {name}$."
        raise SycError(f"{name} is numeric, and the value is text.", node.span, hint=hint)
    if "$" in name and not is_text(new):
        raise SycError(
            f"{name} is a string variable, and the value is a number.", node.span, hint="STR$(x) gives text."
        )


@command("DELETE", example="USE usdata\nIF wine<1 THEN DELETE")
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


@command(
    "RECODE|CODE",
    "variables / old=new ...",
    arity=_ANY,
    free_tail=True,
    subject="variables",
    validate=_rules,
    foresee=needs_variables,
    example="USE holzinger\nRECODE age / 11..13=1 14..16=2\nRECODE school / 'Pasteur'='P'\nLIST / N=3",
)
def recode(runtime: Runtime, call: Call) -> None:
    """Replace values, all at once, so that 1=5 5=1 swaps them. An old value may be a range `a..b`."""
    data, changed, rules = runtime.data, {}, list(_rules(call))
    for place in places(runtime, call.arguments):
        name, old = data.names[place], data.table.column(place)
        new = changed[name] = old.copy()
        for rule in rules:
            low, high, value = ("" if is_text(old) and each != each else each for each in rule[:3])
            if any(isinstance(each, str) != is_text(old) for each in (low, high, value)):
                holds = "text" if is_text(old) else "numbers"
                raise SycError(f"{name} holds {holds}, so its old and new values must too.", rule.node.span)
            if low != high and data.table.is_spoilt(place):
                data.numbers(place)  # As text, 10 would lie between 1 and 9.
            found = missing(old) if low != low else (old >= low) & (old <= high)
            new[found if call.cases is None else found & call.cases] = value
    _store(runtime, changed)


def _within_groups(
    runtime: Runtime, call: Call, transform: Callable[[Floats, Floats | None, Floats | None], Floats]
) -> None:
    data = cases_in_use(runtime, call)
    codes = combined_codes(data.group_keys) if data.by else None
    weights = data.case_weights(data.frequency, "FREQUENCY"), data.case_weights(data.weight, "WEIGHT")
    changed = {data.names[place]: np.empty(data.table.height) for place in numeric_places(runtime, call.arguments)}
    for rows in [slice(None)] if codes is None else members_by_code(np.arange(len(codes)), codes):
        frequency, weight = (None if each is None else np.nan_to_num(each[rows]) for each in weights)
        for name, new in changed.items():
            values = data.column(name)[rows]
            new[rows] = transform(values, frequency, weight)
            if (np.isfinite(new[rows]) == np.isnan(values)).any():
                raise SycError(
                    f"{name} does not vary{' in one of the groups' * bool(data.by)}, so it has no standard scores."
                )
    _store(runtime, changed)
    if data.selection:
        runtime.note(f"{call.command.name} works on all cases, as LET does, and not only on the selected ones.")


@command(
    "STANDARDIZE",
    "[variables]",
    subject="variables",
    foresee=needs_variables,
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


@command(
    "RANK", "[variables]", subject="variables", foresee=needs_variables, example="USE usdata\nRANK wine\nLIST / N=3"
)
def rank(runtime: Runtime, call: Call) -> None:
    """Replace variables by their ranks, within any BY groups. Ties get their mean rank."""
    _within_groups(runtime, call, lambda values, frequency, weight: midranks(values, frequency))


def _descending(call: Call) -> list[bool]:
    for node in call.tail:
        if not any(word.startswith(node.span.text.upper()) for word in ("ASCENDING", "DESCENDING")):
            raise SycError(f"{node.span.text} is not a direction.", node.span, hint="Write A or D for each variable.")
    return [node.span.text[0] in "dD" for node in call.tail]


@command(
    "SORT",
    "variables [/ A|D ...]",
    arity=_ANY,
    free_tail=True,
    subject="variables",
    validate=_descending,
    foresee=needs_variables,
    example="USE usdata\nSORT wine / D\nLIST / N=3",
)
def sort(runtime: Runtime, call: Call) -> None:
    """Sort the cases, each variable ascending (A) or descending (D). One letter serves for all. Missing is least."""
    data, chosen, descending = cases_in_use(runtime, call), places(runtime, call.arguments), _descending(call)
    if len(descending) not in (0, 1, len(chosen)):
        raise SycError(f"There are {len(descending)} directions for {counted(len(chosen), 'variable')}.")
    keys = []
    for place, down in zip(chosen, (descending or [False]) * len(chosen), strict=False):
        column = data.table.column(place)
        if data.table.is_spoilt(place):
            error = data.table.text_error(place)
            error.hint += f" To sort them as text, LET text$={data.names[place]} makes a copy."
            raise error
        key = dense_codes(column) if is_text(column) else np.nan_to_num(column, nan=-np.inf)
        keys.append(-key if down else key)
    require_memory(data.table.height * data.table.width, "Sorting")
    runtime.state.data = data.with_rows(np.lexsort(keys[::-1]))


@command(
    "DROP",
    "variables",
    arity=_ANY,
    subject="variables",
    foresee=needs_variables,
    example="USE usdata\nDROP beer\nNAMES",
)
def drop(runtime: Runtime, call: Call) -> None:
    """Remove variables from the data in memory."""
    data, dropped = cases_in_use(runtime, call), set(places(runtime, call.arguments))
    for name in data.names.pick(dropped):
        if role := data.roles.get(name):
            raise SycError(f"{name} is in use by {role}.", hint=f"{role} alone ends that.")
    runtime.state.data = data._replace(
        table=data.table.without_columns(dropped).having(data.table.traits.after_editing())
    )


@command(
    "REPEAT",
    "n",
    arity=(1, 1),
    foresee=lambda outline, call: setattr(outline, "variables", Names()),
    example="REPEAT 100\nLET x=ZRN\nSTATISTICS",
)
def repeat(runtime: Runtime, call: Call) -> None:
    """Start new data with n cases and no variables, for LET to fill."""
    count = int(Scope(runtime).evaluate(call.arguments[0]).number(whole(1, 1e18)))
    require_memory(3 * count, counted(count, "case"))
    make_current(runtime, Matrix((), None, Names(), height=count))
