"""JSON, at full precision. docs/running.md gives the layout."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from interp.model.matrix import Matrix, missing
from interp.model.results import Echo, Heading, Note, Output, Plot, Table, Text


def report(outputs: Iterable[Output]) -> str:
    entries = (json.dumps(_entry(output), allow_nan=False, default=float) for output in outputs)
    return "[\n" + ",\n".join(entries) + "\n]\n"


def _entry(output: Output) -> dict[str, Any]:
    match output:
        case Table():
            return {"type": "table", "title": output.title, **_cells(output.matrix), "footnote": output.footnote}
        case Text():
            figures = {name: value if value == value else None for name, value in output.figures.items()}
            return {"type": "text", "text": output.text, "figures": figures}
        case Plot():
            return {"type": "plot", "kind": output.kind, "title": output.title}
        case Heading():
            return {"type": "heading", "text": output.text}
        case Echo():
            return {"type": "command", "text": output.text}
        case Note():
            return {"type": output.level, "text": output.text}


def _cells(matrix: Matrix) -> dict[str, Any]:
    columns = (np.where(missing(column), None, column.astype(object)).tolist() for column in matrix.columns)  # type: ignore[call-overload]
    return {"rows": matrix.row_labels, "columns": matrix.column_labels, "values": list(zip(*columns, strict=True))}
