"""What the commands that change values share."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

import numpy as np

from interp.commands.cases import reselected
from interp.errors import listing
from interp.formats.cells import is_padded
from interp.model.data import Data, Variable, written
from interp.model.labels import with_true_codes
from interp.model.matrix import Column, is_text, number_in, stray_word, text_column
from interp.runtime.state import Runtime


def store(runtime: Runtime, changed: Iterable[Variable]) -> None:
    """Replace or add variables, with a note of the labels and codes that they have lost."""
    data, variables = runtime.data, [with_true_codes(_retyped(variable)) for variable in changed]
    pairs = [(old, new) for new in variables if (old := data.table.find(new.name))]
    losses = {
        "value labels": [
            new.name for old, new in pairs if set(old.value_labels.values()) - set(new.value_labels.values())
        ],
        "missing codes": [new.name for old, new in pairs if set(old.missing_codes) - set(new.missing_codes)],
        "date formats": [new.name for old, new in pairs if old.dating and not new.dating],
    }
    for what, names in losses.items():
        if names:
            runtime.note(f"Dropped the {what} of {listing(names)} that no longer hold.")
    table = reduce(Data.with_variable, variables, data.table)
    runtime.state.data = reselected(runtime, data._replace(table=table), variables)


def _retyped(variable: Variable) -> Variable:
    """Numbers whose stray words are gone are numbers again, and so are padded ones whose zeros are gone."""
    if variable.type in ("numbers", "text"):
        return variable
    if is_text(variable.values) and stray_word(variable.values) is not None:
        return variable._replace(type="numbers and words")
    numbers = ((number_in(written(value)), label) for value, label in variable.value_labels.items())
    variable = variable._replace(value_labels={value: label for value, label in numbers if not np.isnan(value)})
    if not is_text(variable.values):
        return variable._replace(type="numbers")
    padded = variable._replace(type="padded numbers")
    return padded if any(map(is_padded, set(variable.values))) else padded.as_computed()


def corrected(variable: Variable, values: Column, touched: Column) -> Variable:
    """With other values on the same scale, in the cases that are touched. Padded numbers stay padded."""
    if variable.type == "padded numbers":
        width = min((len(cell) for cell in set(variable.values) if cell), default=0)
        cells = (cell.zfill(width) if cell.isdigit() else cell for cell in map(written, values.tolist()))
        values = text_column(cells)
    held = None if variable.held_codes is None else np.where(touched, "", variable.held_codes)
    dating = None if is_text(values) else variable.dating
    return variable._replace(values=np.where(touched, values, variable.values), held_codes=held, dating=dating)
