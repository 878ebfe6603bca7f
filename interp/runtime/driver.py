"""Runs any analysis: once for each BY group, printing as much as PRINT says, and then saving and keeping."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from interp.declarations.commands import Call
from interp.declarations.options import Options
from interp.errors import counted, listing
from interp.limits import require_memory
from interp.model.data import Data, Variable
from interp.model.joining import beside, stacked_by_name
from interp.model.labels import wording_of
from interp.model.matrix import Matrix
from interp.model.names import distinct
from interp.model.results import Heading, Plot, Result, Table, Text
from interp.runtime.dataset import NO_GROUP, Group
from interp.runtime.fit import WITH_DATA, CaseValues, Fit
from interp.runtime.handlers import Analysis
from interp.runtime.saving import use_up_save, waiting_options
from interp.runtime.state import Analysed, Part, Runtime
from interp.storage.store import Saving

MOST_GROUPS_PLOTTED = 100
_MOST_GROUPS_IN_A_REPORT = 12


def analyse(runtime: Runtime, analysis: Analysis, call: Call) -> list[Result]:
    assert analysis.prepare is not None, "an analysis is declared over its handler"
    save_options = waiting_options(runtime, analysis)
    prepared = analysis.prepare(runtime, call)
    if isinstance(prepared, Fit):
        parts, saving = [Part(NO_GROUP, prepared)], _saving_without_cases(runtime, prepared)
    elif not callable(prepared):
        parts, saving = list(prepared), Saving("results", (runtime.data.descent,))
    else:
        parts, saving = [], Saving("results", (runtime.data.descent,))
        for group in groups_in_force(runtime):
            with group.named_in_errors():
                parts.append(Part(group, prepared(group)))
    for group, fit in parts:
        with group.named_in_errors():
            for warning in fit.warnings():
                runtime.warn(group.about(warning), call.span)
    results = list(_shown(runtime, parts))
    runtime.state.last_parts = parts
    if analysis.is_remembered:
        runtime.state.analysed = Analysed(runtime.data, parts)
    if save_options is not None:
        results += _save(runtime, parts, save_options, saving)
    for name in call.options.matrices_made():
        runtime.storage.behind_matrices.update(saving.near)
        _keep(runtime, name, parts)
    return results


def groups_in_force(runtime: Runtime) -> list[Group]:
    groups = runtime.data.groups(runtime.state.value_display)
    if lost := runtime.data.selected_count - sum(group.size for group in groups):
        data = runtime.data
        causes = {"a missing BY value": data.by, "no frequency": data.frequency, "no weight": data.weight}
        in_force = [cause for cause, setting in causes.items() if setting]
        runtime.note(f"Left out {counted(lost, 'case')} with {listing(in_force, 'or')}.")
    return groups


def _saving_without_cases(runtime: Runtime, fit: Fit) -> Saving:
    near = (runtime.storage.descent_from(*fit.files_read()), *filter(None, [runtime.state.descent]))
    return Saving("results", near, tuple(runtime.storage.behind_matrices))


def _shown(runtime: Runtime, parts: Sequence[Part]) -> Iterator[Result]:
    """Plots are kept for GSHOW and GSAVE, even where so many groups or PRINT NONE keep them out of the report."""
    plots: list[Plot] = []
    for group, fit in parts:
        if group.label and runtime.prints("SHORT"):
            yield Heading(f"Results for {group.label}")
        with group.named_in_errors():
            for section in fit.sections():
                if runtime.prints(section.least, section.most):
                    yield from (_worded(runtime, result) for result in section.results)
            made = fit.plots() if len(parts) <= MOST_GROUPS_PLOTTED else ()
            own = [replace(plot, group=group.label) for plot in made]
        plots += own
        if runtime.prints("SHORT") and len(parts) <= _MOST_GROUPS_IN_A_REPORT:
            yield from own
    runtime.state.plots = runtime.state.analysis_plots = tuple(plots)
    if plots and runtime.prints("SHORT"):
        kinds = ", ".join(dict.fromkeys(plot.kind.upper() for plot in plots))
        offer = f"Pictures: {kinds}. GSHOW shows them, or those that you name."
        yield Text(offer, stands_for_plots=len(parts) <= _MOST_GROUPS_IN_A_REPORT)


def _worded(runtime: Runtime, result: Result) -> Result:
    """With the labels of the variables that name a table's rows."""
    if not (isinstance(result, Table) and result.rows_are_variables):
        return result
    variables = filter(None, map(runtime.data.table.find, result.matrix.row_labels))
    return result._replace(row_wording=wording_of(variables, runtime.state.name_display))


def _save(runtime: Runtime, parts: Sequence[Part], options: Options, saving: Saving) -> list[Result]:
    """Gives what there is to say of the file."""
    tables: list[tuple[Group, Matrix]] = []
    by_case: list[tuple[Group, CaseValues]] = []
    for group, fit in parts:
        with group.named_in_errors():
            saved = fit.saved(options)
        if isinstance(saved, Matrix):
            tables.append((group, saved))
        else:
            by_case.append((group, saved))
            if saved.remark:
                runtime.note(group.about(saved.remark))
    if tables:
        table = Data.of(_across_groups(tables))
        keys = runtime.data.by_variables if tables[0][0].label else []
        labelled = [key.holding(own.values) for key, own in zip(keys, table, strict=False)]
        use_up_save(runtime, table.with_variables([*labelled, *list(table)[len(keys) :]]), saving)
        return []
    from interp.runtime.lining_up import lined_up  # It loads the whole of factor analysis.

    by_case, remark, warning = lined_up(by_case)
    table = _for_all_cases(runtime.data.table, by_case)
    if WITH_DATA.name in options:
        table = _after_the_data(runtime, runtime.data.table, table)
    elif name := runtime.data.identifier:
        data = runtime.data.table
        table = _after_the_data(runtime, data.with_variables([data.variable(name)]).with_weight(""), table)
    use_up_save(runtime, table, saving._replace(order=runtime.data.order))
    if warning:
        runtime.warn(warning)
    if remark and runtime.prints("SHORT"):
        return [Text(remark)]
    if remark:
        runtime.note(remark)
    return []


def _across_groups(tables: Sequence[tuple[Group, Matrix]]) -> Matrix:
    """The groups' tables stacked, each row with its values of the BY variables."""
    first_group, first = tables[0]
    if not first_group.label:
        return first
    keys = stacked_by_name([group.key.take_rows(np.zeros(table.height, np.intp)) for group, table in tables])
    cases = {table.traits.cases for _, table in tables}
    traits = first.traits._replace(
        cases=cases.pop() if len(cases) == 1 else None, converged=all(table.traits.converged for _, table in tables)
    )
    return beside([keys, stacked_by_name([table for _, table in tables])]).having(traits)


def _for_all_cases(data: Data, parts: Sequence[tuple[Group, CaseValues]]) -> Data:
    """A row for each case of the data, missing for those that were left out."""
    names = list(dict.fromkeys(name for _, part in parts for name in part.names))
    require_memory(len(names) * data.height, "The saved variables")
    columns = {name: np.full(data.height, np.nan) for name in names}
    for group, part in parts:
        for name, values in zip(part.names, part.values, strict=True):
            columns[name][group.rows] = values
    return Data((Variable(name, "numbers", values) for name, values in columns.items()), data.row_names)


def _after_the_data(runtime: Runtime, data: Data, new: Data) -> Data:
    """The new variables keep their usual names, and older ones of those names make way."""
    own = distinct([*new.names, *data.names])[new.width :]
    if renamed := [f"{old} as {name}" for old, name in zip(data.names, own, strict=True) if old != name]:
        runtime.note(f"The file's own variables are saved under new names: {listing(renamed)}.")
    data = data.renamed(own)
    return Data([*data, *new], data.row_names, weight=data.weight)


def _keep(runtime: Runtime, name: str, parts: Sequence[Part]) -> None:
    members = [
        (group.label or label, runtime.traceable(matrix, fit.behind(place)))
        for group, fit in parts
        for place, (label, matrix) in enumerate(fit.kept())
    ]
    if len(members) > 1 or parts[0].group.label:
        runtime.workspace.keep_family(name, members)
    else:
        runtime.workspace.keep(name, members[0][1])
