"""What several commands need: variable lists, the waiting SAVE, and tables that span BY groups."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from interp.declarations.options import Option
from interp.errors import SycError, counted, listing
from interp.expressions.evaluator import Scope
from interp.expressions.lists import variable_places
from interp.formats import BY_NAME, SYSTAT
from interp.formats.tables import Reading
from interp.model.data import Data, Variable
from interp.model.joining import beside, stacked
from interp.model.matrix import Matrix
from interp.model.results import Heading
from interp.runtime.binding import Call, Options, text_of
from interp.runtime.dataset import Dataset, Group
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime
from interp.stats.association import Association
from interp.stats.moments import Cases
from interp.storage.locating import Location
from interp.storage.store import Saving
from interp.syntax.tree import Node

DELETION = (
    Option("LISTWISE", "Use only the complete cases. This is the default.", one_of="deletion"),
    Option("PAIRWISE", "For each pair of variables, use the cases that have both.", one_of="deletion"),
)


def variables_named(runtime: Runtime, nodes: Sequence[Node]) -> list[Variable]:
    table = runtime.data.table
    return [table[place] for place in variable_places(nodes, table.names, Scope(runtime).number)]


def numeric_variables(runtime: Runtime, nodes: Sequence[Node]) -> list[Variable]:
    """The numeric variables that a list names or, with no list, all that are fit to analyse."""
    chosen = variables_named(runtime, nodes) if nodes else runtime.data.analysable()
    if not chosen:
        raise SycError("The data have no numeric variables to work on.")
    for variable in chosen:
        variable.numbers()
    return chosen


def needs_variables(outline: Outline, call: Call) -> None:
    outline.need_variables(call.arguments)


def same_as_running(outline: Outline, call: Call) -> None:
    """For a command that only changes a setting."""
    call.command.run(outline.runtime, call)


def cases_in_use(runtime: Runtime, call: Call) -> Dataset:
    data = runtime.data
    if data.is_matrix:
        kind = data.table.traits.kind.lower()
        raise SycError(f"{call.command.name} needs cases, and the data in use are a {kind} matrix.")
    return data


def groups_of(runtime: Runtime) -> list[Group]:
    data = runtime.data
    groups = data.groups()
    if (data.by or data.frequency or data.weight) and (lost := data.selected_count - sum(g.size for g in groups)):
        runtime.note(f"Left out {counted(lost, 'case')} with a missing BY value, or no frequency or weight.")
    return groups


def heading_of(group: Group) -> Iterator[Heading]:
    if group.label:
        yield Heading(f"Results for {group.label}")


def cases_sentence(data: Dataset, given: Cases, found: Association, pairwise: bool) -> str:
    """The cases used and dropped, and each setting that picked or weighted them."""
    used, dropped = found.used.total, given.total - found.used.total
    deletion = "pairwise" if pairwise else "listwise"
    sentence = f"Cases: {used:,.0f} used, {dropped:,.0f} dropped for missing values ({deletion})."
    if found.fewest < used:
        sentence += f" The fewest for a pair is {found.fewest:,.0f}, which is taken as N."
    return " ".join([sentence, *data.settings()])


def across_groups(groups: Sequence[Group], parts: Sequence[Matrix]) -> Matrix:
    """The groups' tables stacked, each row with its values of the BY variables."""
    if not groups[0].label:
        return parts[0]
    keyed = (
        beside([group.key.take_rows(np.zeros(part.height, np.intp)), part])
        for group, part in zip(groups, parts, strict=True)
    )
    cases = {part.traits.cases for part in parts}
    traits = parts[0].traits._replace(
        cases=cases.pop() if len(cases) == 1 else None, converged=all(part.traits.converged for part in parts)
    )
    return stacked(list(keyed)).having(traits)


def place_of(runtime: Runtime, call: Call) -> Location:
    """Where the file that a command such as SAVE names will go."""
    suffix = BY_NAME.get(call.options["TYPE"], SYSTAT).suffixes[0]
    return runtime.storage.folders.destination(text_of(call.arguments[0]), suffix, call.command.name == "WORK")


def write_file(runtime: Runtime, call: Call, matrix: Matrix | Data, saving: Saving) -> None:
    matrix = Data.of(matrix) if isinstance(matrix, Matrix) else matrix
    place = place_of(runtime, call)
    writing = Reading(runtime.note, call.options["TYPE"] or "", verbatim="VERBATIM" in call.options)
    runtime.storage.save(matrix, place, saving, writing)
    if call.command.name != "WORK":
        runtime.note(f"Wrote {place.path}: {counted(matrix.height, 'row')}, {counted(matrix.width, 'column')}.")


def waiting_save(runtime: Runtime, call: Call, forms: Iterable[Option] = ()) -> Options | None:
    """The options of a waiting SAVE, which must be among the forms that this command can write."""
    waiting = runtime.state.waiting
    if waiting is None:
        return None
    names = [option.name for option in forms]
    for name in waiting.options.given:
        if name not in ("TYPE", "DOUBLE", "SINGLE", "VERBATIM", *names):
            hint = f"{call.command.name} saves {listing(names, 'or')}." if names else "Give that SAVE no option."
            raise SycError(f"{call.command.name} cannot save {name}, which {waiting.span.text} waits for.", hint=hint)
    return waiting.options


def use_up_save(runtime: Runtime, matrix: Matrix | Data, saving: Saving | None = None) -> None:
    """Write to the waiting SAVE. Unless `saving` says otherwise, these are results of the data in use."""
    if waiting := runtime.state.waiting:
        write_file(runtime, waiting, matrix, saving or Saving("results", (runtime.data.descent,)))
        runtime.state.waiting = None
