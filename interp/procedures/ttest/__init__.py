"""TTEST: comparing one mean with a value, or two with each other."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from interp.commands.arguments import cases_in_use, numeric_variables
from interp.declarations.commands import Call
from interp.declarations.options import Bounds, Option, Options
from interp.declarations.procedures import Procedure
from interp.errors import SycError, counted, listing
from interp.expressions.evaluator import Scope
from interp.expressions.terms import crossings
from interp.model.data import Variable
from interp.model.labels import shown_name
from interp.model.matrix import Matrix, missing, spelled
from interp.model.results import Result, Table, Text
from interp.procedures.explaining import verdict
from interp.procedures.grouping import levels_of, used_sentence
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit, Section
from interp.runtime.handlers import Analysis
from interp.runtime.state import Runtime
from interp.stats import t_tests
from interp.stats.descriptive import Description
from interp.stats.t_tests import TTest
from interp.syntax import tree

_FORMS = "Write TEST y * group, TEST a b for pairs, or TEST y = 100."
_MOST_VALUES_NAMED = 10_000


class _Comparison(NamedTuple):
    title: str
    cases: str
    samples: dict[str, Description]
    tests: dict[str, TTest]
    footnote: str


@dataclass
class _Comparisons(Fit):
    each: Sequence[_Comparison]
    confidence: float

    def sections(self) -> Iterator[Section]:
        return (Section(self._results(comparison)) for comparison in self.each)

    def _results(self, comparison: _Comparison) -> Iterator[Result]:
        yield Text(comparison.cases)
        described = [[each.n, each.mean, each.sd] for each in comparison.samples.values()]
        yield Table(comparison.title, Matrix.of(described, comparison.samples, ["N", "Mean", "SD"]), {"N": 0})
        rows = [
            [test.difference, *test.limits(self.confidence), test.t, test.df, test.p, test.d]
            for test in comparison.tests.values()
        ]
        table = Matrix.of(rows, comparison.tests, ["Difference", "Lower", "Upper", "t", "df", "P", "Cohen's d"])
        footnote = f"{comparison.footnote} The interval is of {100 * self.confidence:g}%, and P is two-sided."
        yield Table("t test", table, {"df": 0 if len(rows) == 1 else 1}, footnote=footnote)

    def explanation(self) -> Iterator[str]:
        for comparison in self.each:
            name, test = next(iter(comparison.tests.items()))
            low, high = (limit - test.origin for limit in test.limits(self.confidence))
            means = listing(f"{sample.mean:.3f} ({each})" for each, sample in list(comparison.samples.items())[:2])
            yield (
                f"{comparison.title} ({name.lower()}). In these cases the mean is {means}. The"
                f" difference is {test.difference:.3f}, or {abs(test.d):.2f} standard deviations, and its"
                f" {100 * self.confidence:g}% interval is {low:.3f} to {high:.3f}."
                f" {verdict(test.p, 'there is a difference in the population')}"
            )

    def saved(self, options: Options) -> Matrix:
        tests = [
            (name if len(self.each) == 1 else f"{each.title}: {name}", test)
            for each in self.each
            for name, test in each.tests.items()
        ]
        rows = [[test.t, test.df, test.p, test.difference, *test.limits(self.confidence), test.d] for _, test in tests]
        return Matrix.of(rows, (name for name, _ in tests), ["T", "DF", "P", "DIFFERENCE", "LOWER", "UPPER", "D"])


@Analysis(
    "TEST",
    "y * group | a b | y = value",
    shape="terms",
    subject="variables",
    options=[
        Option(
            "CONFI",
            "The confidence of the interval.",
            in_full="CONFIDENCE",
            number=Bounds(0.5, 0.99999),
            default=0.95,
            example="CONFI=.99",
        )
    ],
    example="USE holzinger\nTTEST\nTEST paragraph * school$",
)
def test(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Compare the means of two groups, of each two variables of the same cases, or of a variable with a value.

    SAVE writes T, DF, P, DIFFERENCE, LOWER, UPPER and D. Of two groups, the row for separate variances is first.
    """
    data, (terms,) = cases_in_use(runtime, call), call.arguments
    assert isinstance(terms, tree.Terms), "that is its shape"
    if data.weight:
        hint = "WEIGHT alone ends it. FREQUENCY counts cases, and ANOVA takes weights as precisions."
        raise SycError("A t test has no meaning under WEIGHT.", hint=hint)
    (term, *others), number_of = terms.left or terms.right, Scope(runtime).number
    if others or len(term.lists) > (1 if terms.left else 2):
        raise SycError("This is not a t test.", terms.span, hint=_FORMS)
    variables = numeric_variables(runtime, term.lists[0])
    confidence = call.options["CONFI"]
    if len(term.lists) == 2:
        pairs = crossings(term, data.table, number_of)
        return lambda group: _Comparisons([_two_groups(runtime, group, *pair) for pair in pairs], confidence)
    if terms.left or len(variables) == 1:
        value = _value(runtime, terms) if terms.left else 0
        return lambda group: _Comparisons(
            [_with_a_value(runtime, group, each, value) for each in variables], confidence
        )
    pairs = list(combinations(variables, 2))
    return lambda group: _Comparisons([_paired(runtime, group, *pair) for pair in pairs], confidence)


def _value(runtime: Runtime, terms: tree.Terms) -> float:
    entries = [entry for term in terms.right for each in term.lists for entry in each]
    if len(entries) > 1 or runtime.has_variable(entries[0].span.text):
        raise SycError("One number must follow the equals sign.", entries[0].span, hint=_FORMS)
    value = Scope(runtime).number(entries[0])
    if np.isnan(value):
        raise SycError("A mean cannot be compared with a missing value.", entries[0].span)
    return value


def _require_two_cases(sample: Description, name: str) -> None:
    if sample.n < 2:
        raise SycError(f"{name} has {counted(sample.n, 'case')}, and a t test takes at least two.")


def _require_spread(spread: float, size: float, name: str) -> None:
    if not spread > 1e-14 * size:
        raise SycError(f"{name} does not vary, so there is no error against which to test it.")


def _with_a_value(runtime: Runtime, group: Group, variable: Variable, value: float) -> _Comparison:
    sample = Description(variable.numbers()[group.rows], group.frequency)
    name = shown_name(variable, runtime.state.name_display)
    _require_two_cases(sample, variable.name)
    _require_spread(sample.sd, abs(sample.mean), variable.name)
    return _Comparison(
        f"{name} against {spelled(value)}",
        used_sentence(runtime.data, group, sample.n),
        {variable.name: sample},
        {"One sample": t_tests.one_sample(sample, value)},
        f"The difference is the mean less {spelled(value)}, and Lower and Upper are for the mean itself.",
    )


def _paired(runtime: Runtime, group: Group, first: Variable, second: Variable) -> _Comparison:
    cases = group.cases([first, second])
    cases = cases.only(cases.complete())
    differences = Description(cases.variables[0] - cases.variables[1], cases.frequency)
    name = f"{first.name} less {second.name}"
    _require_two_cases(differences, name)
    _require_spread(differences.sd, np.abs(cases.variables).max(), name)
    samples = {
        each.name: Description(values, cases.frequency)
        for each, values in zip((first, second), cases.variables, strict=True)
    }
    return _Comparison(
        " paired with ".join(shown_name(each, runtime.state.name_display) for each in (first, second)),
        used_sentence(runtime.data, group, differences.n),
        samples | {"Difference": differences},
        {"Paired": t_tests.one_sample(differences, 0)},
        f"The difference is {name}, and d is in the differences' own SD.",
    )


def _two_groups(runtime: Runtime, group: Group, variable: Variable, grouping: Variable) -> _Comparison:
    cases, key = group.cases([variable]), grouping.take_rows(group.rows)
    is_complete = cases.complete() & ~missing(key.values)
    cases, key = cases.only(is_complete), key.take_rows(np.flatnonzero(is_complete))
    levels = levels_of(key, runtime.state.value_display, _MOST_VALUES_NAMED)
    if len(levels.names) != 2:
        found = f": {listing(levels.names, most=6)}" if levels.names else ""
        hint = "SELECT two of them, or use ANOVA." if len(levels.names) > 2 else ""
        raise SycError(
            f"A t test compares two groups, and among the cases used {key.name} has {len(levels.names)}{found}.",
            hint=hint,
        )
    own = (cases.only(levels.codes == code) for code in (0, 1))
    first, second = (Description(each.variables[0], each.frequency) for each in own)
    for sample, name in zip((first, second), levels.names, strict=True):
        _require_two_cases(sample, f"The group {key.name} = {name}")
    _require_spread(max(first.sd, second.sd), abs(first.mean) + abs(second.mean), f"Within its groups, {variable.name}")
    return _Comparison(
        " by ".join(shown_name(each, runtime.state.name_display) for each in (variable, grouping)),
        used_sentence(runtime.data, group, first.n + second.n),
        dict(zip(levels.names, (first, second), strict=True)),
        {"Separate variances": t_tests.separate(first, second), "Pooled variance": t_tests.pooled(first, second)},
        f"The difference is {levels.names[0]} less {levels.names[1]}.",
    )


PROCEDURE = Procedure("TTEST: comparing means", [test])
