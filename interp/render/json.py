"""JSON, at full precision. docs/running.md gives the layout."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from interp.model.matrix import Matrix, missing
from interp.model.plots import Axis, Layer, Numbers
from interp.model.results import Echo, Heading, Note, Output, Plot, Prose, Table, Text, is_stand_in
from interp.render.commands import without_note
from interp.render.gallery import Gallery


def report(outputs: Iterable[Output], gallery: Gallery) -> str:
    entries = (json.dumps(_entry(output), allow_nan=False, default=float) for output in _shown(outputs))
    return "[\n" + ",\n".join(entries) + "\n]\n"


def _shown(outputs: Iterable[Output]) -> Iterator[Output]:
    for output in outputs:
        if isinstance(output, Echo):
            if commands := without_note(output.text):
                yield output._replace(text=commands)
        elif not is_stand_in(output):
            yield output


def _entry(output: Output) -> dict[str, Any]:
    match output:
        case Table():
            return _table(output)
        case Text():
            figures = {name: _figure(value) for name, value in output.figures.items()}
            return {"type": "text", "text": output.text, "figures": figures}
        case Plot():
            return {
                "type": "plot",
                "kind": output.kind,
                "title": output.heading,
                "caption": output.caption,
                **_panels_and_layers(output),
            }
        case Heading():
            return {"type": "heading", "text": output.text}
        case Prose():
            return {"type": "prose", "text": output.text}
        case Echo():
            return {"type": "command", "text": output.text}
        case Note():
            return {"type": output.level, "text": output.text}


def _table(table: Table) -> dict[str, Any]:
    entry = {"type": "table", "title": table.title, **_cells(table.matrix), "footnote": table.footnote}
    if table.row_wording:
        entry["row_wording"] = dict(table.row_wording)
    if table.cell_labels:
        entry["cell_labels"] = {heading: labels.tolist() for heading, labels in table.cell_labels.items()}
    if table.groups:
        entry["groups"] = [{"heading": group.heading, "columns": list(group.places)} for group in table.groups]
    if table.emphasis is not None:
        entry["emphasis"] = np.argwhere(table.emphasis).tolist()
    return entry


def _figure(value: float | str) -> float | str | None:
    if isinstance(value, str) or not math.isnan(value):
        return value
    return None


def _cells(matrix: Matrix) -> dict[str, Any]:
    columns = (np.where(missing(column), None, column.astype(object)).tolist() for column in matrix.columns)  # type: ignore[call-overload]
    return {"rows": matrix.row_labels, "columns": matrix.column_labels, "values": list(zip(*columns, strict=True))}


def _panels_and_layers(plot: Plot) -> dict[str, Any]:
    panels, layers = [], []
    for place, panel in enumerate(plot.panels):
        panels.append({"title": panel.title, "x": _axis(panel.x), "y": _axis(panel.y)})
        layers += [_layer(layer, place) for layer in panel.layers]
    return {"panels": panels, "layers": layers}


def _axis(axis: Axis) -> dict[str, Any]:
    return {"label": axis.label, "categories": list(axis.categories), "limits": axis.limits, "scale": axis.scale}


def _layer(layer: Layer, panel: int) -> dict[str, Any]:
    entry: dict[str, Any] = {"panel": panel, "mark": layer.mark, "label": layer.label}
    entry["x"], entry["y"] = _numbers(layer.x), _numbers(layer.y)
    if layer.colour:
        entry["colour"] = layer.colour
    if len(layer.values):
        entry["values"] = _numbers(layer.values)
    if len(layer.texts):
        entry["texts"] = list(layer.texts)
    if layer.mark == "bars":
        entry["widths"] = _numbers(np.broadcast_to(layer.thickness, len(layer.x)))
    if layer.stretch != 1:
        entry["stretch"] = layer.stretch
    return entry


def _numbers(numbers: Numbers) -> list[float | None]:
    return [number if math.isfinite(number) else None for number in np.asarray(numbers, dtype=float).tolist()]
