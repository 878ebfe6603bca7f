"""Turning the data on their side."""

from __future__ import annotations

import numpy as np

from interp.commands.arguments import cases_in_use, numeric_variables
from interp.commands.files import described
from interp.declarations.commands import Call
from interp.errors import SycError, listing
from interp.limits import require_memory
from interp.model.data import Data, Variable, names_of
from interp.model.matrix import text_column
from interp.model.names import distinct, legalised
from interp.runtime.handlers import Action
from interp.runtime.saving import use_up_save, waiting_options
from interp.runtime.state import Runtime
from interp.storage.descent import Descent, lineage
from interp.storage.store import Saving

_LABEL = "LABEL$"


@Action(
    "TRANSPOSE",
    "[variables]",
    subject="variables",
    replaces_data=True,
    example="USE usdata\nIDVAR state$\nTRANSPOSE\nLIST label$ texas",
)
def transpose(runtime: Runtime, call: Call) -> None:
    """Make each selected case a variable, and each numeric variable a case, with its name in LABEL$. Text is dropped.

    The new variables take their names from IDVAR or LABEL$, or else are COL(1), COL(2)... A waiting SAVE gets them.
    """
    data = cases_in_use(runtime, call)
    settings = {"BY": data.by, "FREQUENCY": data.frequency, "WEIGHT": data.weight}
    in_force = [name for name, setting in settings.items() if setting]
    if in_force:
        raise SycError(f"TRANSPOSE has no meaning under {listing(in_force)}.", hint=f"{in_force[0]} alone ends it.")
    variables, rows, label = numeric_variables(runtime, call.arguments), data.selected_rows(), data.table.find(_LABEL)
    if len(rows) == 0:
        raise SycError("There are no cases to transpose.")
    require_memory(len(rows) * (2 * len(variables) + 100), "Transposing")
    naming = data.table.find(data.identifier) if data.identifier else label
    given = data.case_names(rows, "LABEL", naming) if naming or data.table.row_names else [""] * len(rows)
    names = distinct(
        [_LABEL, *(legalised(name.replace("$", "")) or f"COL({place})" for place, name in enumerate(given, 1))]
    )
    values = np.column_stack([variable.numbers()[rows] for variable in variables])
    table = Data(map(Variable.of, names, [text_column(names_of(variables)), *values]))
    if waiting_options(runtime, call.command) is not None:
        use_up_save(runtime, table, Saving("results", (data.descent,)))
    runtime.make_current(table, Descent((), lineage([data.descent]), are_results=True))
    dropped = [each.name for each in data.table if each.type == "text" and each is not naming]
    remark = f" Dropped, being text: {listing(dropped)}." if dropped else ""
    runtime.note(f"The data now have {described(table)}.{remark}")
