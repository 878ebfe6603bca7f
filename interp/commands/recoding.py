"""Replacing values, and turning words into labelled numbers."""

from __future__ import annotations

import math
from bisect import bisect_right, insort
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.commands.arguments import variables_named
from interp.commands.changing import corrected, store
from interp.declarations.commands import Call
from interp.errors import SycError, listing
from interp.formats.cells import Coded
from interp.model.data import Value, Variable, written
from interp.model.labels import agreed_labels
from interp.model.matrix import Column, is_text, missing, number_in
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime
from interp.syntax import tree
from interp.syntax.tree import Node


class _Rule(NamedTuple):
    low: Value
    high: Value
    new: Value
    node: Node

    @property
    def numbers_a_word(self) -> bool:
        return isinstance(self.low, str) and not isinstance(self.new, str) and not _is_dot(self.new)

    def overlaps(self, low: Value, high: Value) -> bool:
        if isinstance(self.low, str) != isinstance(low, str):
            return False
        return self.low <= high and low <= self.high  # type: ignore[operator]


class _Rules:
    """Rules in the order written, which can be looked up by an old value without trying each."""

    def __init__(self, rules: Iterable[_Rule] = ()) -> None:
        self.listed: list[_Rule] = []
        # These hold places in that list. Ranges that are apart are kept sorted, to be searched by bisection.
        self._sorted: list[int] = []
        self._others: list[int] = []
        for rule in rules:
            self.add(rule)

    def add(self, rule: _Rule) -> None:
        place = len(self.listed)
        self.listed.append(rule)
        is_range = rule.overlaps(rule.low, rule.high)  # A dot is not, nor is 5..1.
        if is_range and not self.overlapping(rule.low, rule.high):
            insort(self._sorted, place, key=self._start)
        else:
            self._others.append(place)

    def overlapping(self, low: Value, high: Value) -> list[_Rule]:
        """In the order written. Of the sorted ranges, only the last that overlaps is given."""
        after = bisect_right(self._sorted, _sort_key(high), key=self._start)
        places = sorted([*self._sorted[max(after - 1, 0) : after], *self._others])
        return [self.listed[place] for place in places if self.listed[place].overlaps(low, high)]

    def covering(self, value: Value) -> list[_Rule]:
        return self.overlapping(value, value)

    def _start(self, place: int) -> tuple[bool, Value]:
        return _sort_key(self.listed[place].low)


def _sort_key(value: Value) -> tuple[bool, Value]:
    """Numbers come before texts."""
    return isinstance(value, str), value


def _rules(call: Call) -> list[_Rule]:
    def constant(node: Node) -> Value:
        if not isinstance(node, tree.Number | tree.String):
            raise SycError("A number, a quoted text or . is needed here.", node.span)
        return node.value if isinstance(node, tree.Number) else node.text

    rules = _Rules()
    olds: list[Node] = []
    nodes = iter(call.tail)
    for node in nodes:
        if not isinstance(node, tree.Symbol):
            olds.append(node)
            continue
        new = next(nodes, node)
        for old in olds or [node]:
            low, high = map(constant, (old.first, old.last) if isinstance(old, tree.Range) else (old, old))
            if isinstance(low, str) != isinstance(high, str):
                raise SycError("A range runs between two numbers or two texts.", old.span)
            if rules.overlapping(low, high):
                raise SycError(f"{old.span.text} is given two new values.", old.span)
            rules.add(_Rule(low, high, constant(new), old))
        olds = []
    if olds or not rules.listed:
        raise SycError("RECODE needs pairs of old=new after a slash.", hint="For example, RECODE q1 / 1=5 2=4 9=.")
    return rules.listed


def _is_dot(value: Value) -> bool:
    return isinstance(value, float) and math.isnan(value)


@Action(
    "RECODE|CODE",
    "variables / old=new ...",
    arity=(1, math.inf),
    free_tail=True,
    subject="variables",
    validate=_rules,
    is_casewise=True,
    example="USE holzinger\nRECODE age / 11..13=1 14..16=2\nRECODE school / 'Pasteur'=1 'Grant-White'=2\nLIST / N=3",
)
def recode(runtime: Runtime, call: Call) -> None:
    """Replace values, all at once, so that 1=5 5=1 swaps them. An old value may be a range `a..b`.

    Words that are given numbers, as in 'Agree'=4, become their labels, and the variable becomes numeric.
    """
    rules, variables = _rules(call), variables_named(runtime, call.arguments)
    if not any(rule.numbers_a_word for rule in rules):
        store(runtime, [_recoded(variable, rules, call.cases) for variable in variables])
        return
    if call.cases is not None:
        raise SycError("Words become numbers for all cases at once, and not under IF.")
    numbered = [_numbered(variable, rules) for variable in variables]
    _rename(runtime, {old.name: new.name for old, new in zip(variables, numbered, strict=True) if old.name != new.name})
    store(runtime, numbered)


def _recoded(variable: Variable, rules: list[_Rule], cases: NDArray[np.bool_] | None) -> Variable:
    old = variable.as_computed().values
    new, touched = old.copy(), np.zeros(len(old), bool)
    rules = [_fitted(rule, variable, is_text(old)) for rule in rules]
    # A rule that names a missing code comes after one for all that are missing, and so prevails.
    for rule in sorted(rules, key=lambda rule: not (_is_dot(rule.low) or rule.low == "")):
        found = missing(old) if _is_dot(rule.low) else (old >= rule.low) & (old <= rule.high)
        if rule.low == rule.high != "" and variable.is_code(rule.low):
            found |= variable.codes_by_case() == written(rule.low)
        if cases is not None:
            found &= cases
        new[found] = rule.new
        touched |= found
    labels = _moved_labels(variable, rules, old, partly=cases is not None)
    return corrected(variable, new, touched)._replace(value_labels=labels)


def _fitted(rule: _Rule, variable: Variable, holds_text: bool) -> _Rule:
    low, high, new = ("" if holds_text and _is_dot(each) else each for each in (rule.low, rule.high, rule.new))
    if any(isinstance(each, str) != holds_text for each in (low, high, new)):
        holds = "text" if holds_text else "numbers"
        raise SycError(f"{variable.name} holds {holds}, so its old and new values must too.", rule.node.span)
    if low != high and variable.type == "numbers and words":
        raise variable.not_numbers()  # As text, 10 would lie between 1 and 9.
    return _Rule(low, high, new, rule.node)


def _moved_labels(variable: Variable, rules: list[_Rule], old: Column, partly: bool) -> Mapping[Value, str]:
    """A label goes with its value. Where values that were labelled differently come together, they have none."""
    if not variable.value_labels:
        return {}
    pairs, lookup = [], _Rules(rules)
    for value in dict.fromkeys([*variable.value_labels, *set(old[~missing(old)].tolist())]):
        label, is_code = variable.value_labels.get(value, ""), variable.is_code(value)
        rule = next((each for each in lookup.covering(value) if each.low == each.high or not is_code), None)
        if rule is None or partly:
            pairs.append((value, label))
        if rule and rule.new != "" and not _is_dot(rule.new):
            pairs.append((rule.new, label))
    return agreed_labels(pairs)


def _folded(word: str) -> str:
    return " ".join(word.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").casefold().split())


def _numbered(variable: Variable, rules: list[_Rule]) -> Variable:
    """Cells that are numbers already stay so, unless a rule names them."""
    if variable.type in ("numbers", "padded numbers") and not missing(variable.values).all():
        raise SycError(f"{variable.name} holds numbers, so its old and new values must too.", rules[0].node.span)
    for rule in rules:
        if isinstance(rule.new, str):
            raise SycError("Once a word is given a number, all new values must be numbers.", rule.node.span)
    lookup = _Rules(rules)
    column = Coded.of(_with_named_codes(variable, lookup).tolist())
    cells = list(map(written, column.distinct))
    numbers = _numbers_for(cells, lookup)
    if left := [cell for cell, number in numbers.items() if number is None]:
        first_case = np.argmax(column.codes == cells.index(left[0])) + 1
        quoted = ["'" + cell[:60].replace("'", "''") + "'" for cell in left]
        raise SycError(
            f"{variable.name} has no number for {listing(quoted, most=8)}, first in case {first_case}.",
            hint=f"Give each word a number, or make it missing with {quoted[0]}=.",
        )
    words: dict[Value, dict[str, str]] = {}
    for rule in rules:
        if rule.numbers_a_word and rule.low == rule.high and (word := str(rule.low).strip()):
            words.setdefault(rule.new, {}).setdefault(_folded(word), variable.value_labels.get(word, word))
    labels = {number: " / ".join(spellings.values()) for number, spellings in words.items()}
    values = np.array([numbers[cell] for cell in cells], float)[column.codes]
    return Variable(variable.name.replace("$", ""), "numbers", values, variable.label, labels)


def _with_named_codes(variable: Variable, rules: _Rules) -> Column:
    """The values, with each missing code that a rule names put back in the cases that hold it."""
    held = variable.held_codes
    if held is None:
        return variable.values
    named = [code for code in set(held) if code and rules.covering(code)]
    return np.where(np.isin(held, named), held, variable.values)


def _numbers_for(cells: Iterable[str], rules: _Rules) -> dict[str, float | None]:
    """A rule that spells the word exactly comes before one that differs in case or blanks."""
    by_word: dict[str, list[_Rule]] = {}
    for rule in rules.listed:
        if rule.low == rule.high:
            by_word.setdefault(_folded(written(rule.low)), []).append(rule)
    dots = [rule for rule in rules.listed if _is_dot(rule.low)]

    def number_for(cell: str) -> float | None:
        word, number = _folded(cell), number_in(cell)
        fitting = rules.covering(cell) or by_word.get(word) or (rules.covering(number) if word else dots)
        if fitting:
            return float(fitting[0].new)
        return None if word and math.isnan(number) else number

    return {cell: number_for(cell) for cell in cells}


def _rename(runtime: Runtime, names: dict[str, str]) -> None:
    data = runtime.data
    for old, new in names.items():
        if data.table.variable(new).name != old:
            raise SycError(f"{old} would become {new}, and there is a variable of that name.", hint="DROP it first.")
        if data.selection and old in data.selection.variables.names:
            raise SycError(f"{old} is in use by SELECT, as text.", hint="SELECT alone ends that.")
    runtime.state.data = data.renamed(names)
