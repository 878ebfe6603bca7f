"""Choosing, grouping and weighting cases."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from interp.commands.common import cases_in_use, needs_variables, places
from interp.errors import SycError, counted
from interp.model.matrix import Matrix
from interp.runtime.binding import Call
from interp.runtime.dataset import Dataset, Selection
from interp.runtime.declarations import command
from interp.runtime.evaluator import Scope
from interp.runtime.outline import Outline
from interp.runtime.session import Session
from interp.syntax.tree import Node


def _selection(session: Session, table: Matrix, condition: Node, constants: Mapping[str, Matrix]) -> Selection:
    scope = Scope(session, table)
    scope.bound.update(constants)
    chosen = scope.truth(condition) == 1
    return Selection(condition, chosen, frozenset(scope.columns_read), scope.bound)


def reselected(session: Session, data: Dataset, changed: Iterable[str]) -> Dataset:
    """The data with its selection brought up to date, once some variables have changed."""
    old = data.selection
    if old is None or old.variables.isdisjoint(name.casefold() for name in changed):
        return data
    return data._replace(selection=_selection(session, data.table, old.condition, old.constants))


def _foresee_select(outline: Outline, call: Call) -> None:
    for condition in call.arguments:
        outline.need_values(condition, casewise=True)


@command(
    "SELECT",
    "[condition]",
    shape="formula",
    subject="variables",
    foresee=_foresee_select,
    example="USE holzinger\nSELECT school$='Pasteur' AND age<14\nSTATISTICS visual",
)
def select(session: Session, call: Call) -> None:
    """Analyse only the cases where the condition holds. Each SELECT replaces the last; alone, it ends the selection."""
    if not call.arguments:
        session.state.data = session.state.data and session.data._replace(selection=None)
        return
    data = session.data
    session.state.data = data._replace(selection=_selection(session, data.table, call.arguments[0], {}))
    if count := session.data.selected_count:
        session.note(f"Selected {count:,} of {counted(data.table.height, 'case')}.")
    else:
        session.warn("No case is selected. Text is compared exactly, and a missing value selects nothing.", call.span)


@command(
    "BY",
    "[variables]",
    subject="variables",
    foresee=needs_variables,
    example="USE holzinger\nBY school$\nSTATISTICS visual",
)
def by(session: Session, call: Call) -> None:
    """Repeat each analysis for each group. The data need not be sorted. Alone, it ends the grouping."""
    if call.arguments or session.state.data:
        session.state.data = session.data._replace(by=session.data.names.pick(places(session, call.arguments)))


def _weighting_variable(session: Session, call: Call) -> str:
    if not call.arguments:
        return ""
    data, chosen = cases_in_use(session, call), places(session, call.arguments)
    if len(chosen) > 1:
        raise SycError(f"{call.command.name} takes one variable.", call.arguments[0].span)
    data.case_weights(data.names[chosen[0]], call.command.name)
    return data.names[chosen[0]]


@command(
    "FREQUENCY",
    "[variable]",
    arity=(0, 1),
    subject="variables",
    foresee=needs_variables,
    example="INPUT x n\nRUN\n1 30\n2 10\n~\nFREQUENCY n\nSTATISTICS",
)
def frequency(session: Session, call: Call) -> None:
    """Count each case so many times, which changes N. Alone, it ends that."""
    if call.arguments or session.state.data:
        session.state.data = session.data._replace(frequency=_weighting_variable(session, call))


@command(
    "WEIGHT",
    "[variable]",
    arity=(0, 1),
    subject="variables",
    foresee=needs_variables,
    example="USE usdata\nWEIGHT beer\nSTATISTICS",
)
def weight(session: Session, call: Call) -> None:
    """Weight the cases, which does not change N. Alone, it ends that."""
    if call.arguments or session.state.data:
        session.state.data = session.data._replace(weight=_weighting_variable(session, call))
