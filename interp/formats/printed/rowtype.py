"""SPSS's matrix files, in which the column ROWTYPE_ says what each row holds."""

from __future__ import annotations

import numpy as np

from interp.errors import SycError
from interp.formats.printed.figures import note_set_aside
from interp.formats.tables import Reading
from interp.model.data import Data, names_of
from interp.model.matrix import Kind, Traits
from interp.model.names import Names

_KINDS: dict[str, Kind] = {"CORR": "CORRELATION", "COV": "COVARIANCE"}


def matrix_by_row_type(table: Data, reading: Reading) -> Data | None:
    type_column, name_column = table.find("ROWTYPE_$"), table.find("VARNAME_$")
    if type_column is None or name_column is None:
        return None
    types = np.array([text.strip().upper() for text in type_column.values])
    offered = [word for word, kind in _KINDS.items() if word in types and reading.content in ("", kind)]
    if not offered:
        return None
    rows = np.flatnonzero(types == offered[-1])
    names = Names(text.strip() for text in name_column.values[rows])
    if names.repeated():
        raise SycError("it holds a matrix for each of several groups.", hint="Save each group's in a file of its own.")
    variables = [table.variable(name) for name in names]
    sizes = np.array([variable.numbers()[np.char.startswith(types, "N")] for variable in variables])
    size = float(np.nanmin(sizes)) if (sizes > 0).any() else None
    others = [word for word in dict.fromkeys(types.tolist()) if word != offered[-1] and not word.startswith("N")]
    note_set_aside((f"the rows of {word}" for word in others), reading)
    traits = Traits(_KINDS[offered[-1]], size, is_declared=True)
    return Data((each.holding(each.numbers()[rows]) for each in variables), names_of(variables), traits)
