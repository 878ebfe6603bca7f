"""TABULATE: counts of one variable's values, or of two together."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from interp.commands.arguments import cases_in_use
from interp.declarations.commands import Call, SaveForms
from interp.declarations.options import Option
from interp.declarations.procedures import Procedure
from interp.errors import SycError, listing
from interp.expressions.evaluator import Scope
from interp.expressions.terms import crossings
from interp.model.data import Variable
from interp.model.labels import shown_name
from interp.model.matrix import missing
from interp.procedures.grouping import levels_of, used_sentence
from interp.procedures.xtab.fit import DERIVED, Counts, Tabulation
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit
from interp.runtime.handlers import Analysis
from interp.runtime.state import Runtime
from interp.syntax import tree

_MOST_LEVELS = 1000


@Analysis(
    "TABULATE|TAB",
    "a... [* b...]",
    shape="terms",
    subject="variables",
    options=[Option(name, f"Of two variables: show the {title.lower()}.") for name, (title, _) in DERIVED.items()],
    saves=SaveForms(
        [
            Option(
                "TESTS",
                "Of two variables, and then the default: CHISQ, DF, P, LR_CHISQ, LR_P, FISHER, V and N.",
                one_of="form",
            ),
            Option("COUNTS", "A row for each value or cell, with COUNT and PERCENT.", one_of="form"),
        ]
    ),
    example="USE holzinger\nTABULATE school$ * sex",
)
def tabulate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
    """Count the cases with each value of a. With b, cross them, a down the side, and test whether they are related.

    With no option a cross table has its row percentages, and under PRINT MEDIUM all the others too.
    """
    data, (terms,) = cases_in_use(runtime, call), call.arguments
    if not isinstance(terms, tree.Terms) or terms.left or len(terms.right) > 1 or len(terms.right[0].lists) > 2:
        raise SycError("TABULATE takes a, or a * b.", terms.span, hint="For a third variable, name it in BY.")
    every = crossings(terms.right[0], data.table, Scope(runtime).number)
    for name in DERIVED:
        call.options.allow_only_if(name, len(every[0]) == 2, "two variables, as in a * b")
    return lambda group: Tabulation(
        [_counted(runtime, group, each) for each in every], list(call.options.given), bool(data.weight)
    )


def _counted(runtime: Runtime, group: Group, variables: tuple[Variable, ...]) -> Counts:
    own = [variable.take_rows(group.rows) for variable in variables]
    rows = np.flatnonzero(~np.any([missing(each.values) for each in own], axis=0))
    if len(rows) == 0:
        raise SycError(f"No case has a value of {listing(each.name for each in own)}.")
    levels = [levels_of(each.take_rows(rows), runtime.state.value_display, _MOST_LEVELS, len(own) == 1) for each in own]
    shape, cases = [len(each.names) for each in levels], group.cases([])
    cells = np.ravel_multi_index([each.codes for each in levels], shape)
    counts = np.bincount(cells, None if cases.mass is None else cases.mass[rows], np.prod(shape)).reshape(shape)
    used = len(rows) if group.frequency is None else group.frequency[rows].sum()
    title = " by ".join(shown_name(each, runtime.state.name_display) for each in own)
    return Counts(
        title,
        used_sentence(runtime.data, group, used),
        [(each.variable, each.names) for each in levels],
        counts.astype(float),
    )


PROCEDURE = Procedure("XTAB: tables of counts", everywhere=[tabulate])
