"""Compares a student's workspace with the one that a lesson's answers make, and names the mistake."""

from __future__ import annotations

import numpy as np

from interp.model.data import Data
from interp.model.matrix import Column, Matrix, is_text
from interp.runtime.state import Runtime


def fault(name: str, student: Runtime, model: Runtime) -> str:
    """A sentence that names the mistake, or nothing if the student has what the model has under that name."""
    found = state_of(student, name)
    if found is None:
        return f"There is no `{name}`."
    return _difference(name, found, state_of(model, name))


def state_of(runtime: Runtime, name: str) -> Data | Matrix | tuple[str, ...] | None:
    if name == "DATA":
        return runtime.state.data.table if runtime.state.data else None
    if name == "MODEL":
        return runtime.state.of_module.variables or None
    if name not in runtime.workspace:
        return None
    return runtime.workspace[name]


def _columns_agree(ours: Column, theirs: Column) -> bool:
    """Numbers need agree only as far as the three decimals that are printed."""
    if is_text(ours):
        return np.array_equal(ours, theirs)
    return np.allclose(ours, theirs, rtol=1e-3, atol=6e-4, equal_nan=True)


def _difference(name: str, found: object, wanted: object) -> str:
    found, wanted = (each.as_matrix() if isinstance(each, Data) else each for each in (found, wanted))
    if not isinstance(found, Matrix) or not isinstance(wanted, Matrix):
        return "" if found == wanted else "The MODEL has other variables, or has them in another order."
    what = "The data" if name == "DATA" else name
    if found.shape != wanted.shape:
        return f"{what} should be {wanted.dimensions}, not {found.dimensions}."
    same = found.text_places == wanted.text_places and all(
        _columns_agree(ours, theirs) for ours, theirs in zip(found.columns, wanted.columns, strict=True)
    )
    return "" if same else f"The shape is right, but {what} should hold other numbers."
