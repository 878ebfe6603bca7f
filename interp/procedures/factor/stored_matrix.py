"""Reads a matrix from data that hold correlations, covariances or sums of squares, and no cases."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from interp.errors import SycError, counted
from interp.formats import squares
from interp.model.data import Variable, names_of
from interp.model.matrix import Floats, a_matrix_of
from interp.model.names import Names, legalised
from interp.runtime.dataset import Dataset, Group
from interp.stats.arrays import Flags, standardised
from interp.stats.association import Measure


def stored_matrix(data: Dataset, chosen: Sequence[Variable], group: Group, measure: Measure, n: float | None) -> Floats:
    """One group's matrix of the chosen variables, as correlations or covariances according to the measure."""
    return _rescaled(data, _full_matrix(data, chosen, group), measure, n)


def _rows(data: Dataset, chosen: Sequence[Variable], group: Group) -> list[int]:
    """The group's row for each variable: by the rows' labels, or else in the order of the columns."""
    table, names = data.table.take_rows(group.rows), names_of(chosen)
    labels = table.row_names or next((each.values for each in table if each.type != "numbers"), ())
    by_name, variables = Names(map(legalised, labels)), names_of(data.analysable())
    if set(names.keys) <= set(by_name.keys) and not by_name.repeated():
        return [by_name.require(name, "row") for name in names]
    if table.height == len(variables) and set(names) <= set(variables):
        return [variables.require(name, "variable") for name in names]
    hint = "If the file holds a matrix for each group, name its grouping variables in BY."
    raise SycError(
        f"The matrix has {counted(table.height, 'row')} for {counted(len(variables), 'variable')}.", hint=hint
    )


def _full_matrix(data: Dataset, chosen: Sequence[Variable], group: Group) -> Floats:
    """The full matrix of the chosen variables, from either triangle or both."""
    rows, names = _rows(data, chosen, group), names_of(chosen)
    is_correlation = data.table.traits.kind == "CORRELATION"
    values = np.column_stack([variable.numbers()[group.rows][rows] for variable in chosen])
    if is_correlation:
        np.fill_diagonal(values, np.nan_to_num(np.diag(values), nan=1))
    values = squares.completed(values)
    full: Floats = (values + values.T) / 2

    def refuse(cells: Flags, fault: str, hint: str = "") -> None:
        if cells.any():
            i, j = np.argwhere(cells)[0]
            raise SycError(f"The matrix's value for {names[i]} and {names[j]} {fault}.", hint=hint)

    refuse(np.isnan(full), "is missing")
    refuse(
        squares.disagreements(values),
        "differs above and below the diagonal",
        hint="Mend a slip in the file. If the halves hold different things, empty one.",
    )
    refuse(np.diag(np.diag(full) <= 0), "is not a positive variance")
    if is_correlation:
        refuse(np.diag(np.abs(np.diag(full) - 1) > 1e-6), "is on the diagonal, and should be 1")
    return full


def _rescaled(data: Dataset, matrix: Floats, measure: Measure, n: float | None) -> Floats:
    kind = data.table.traits.kind
    if kind == "DISSIMILARITY":
        raise SycError("Dissimilarities cannot be factored.")
    if measure.kind == "CORRELATION" and not measure.is_latent:
        return standardised(matrix)
    if measure.is_latent or kind == "CORRELATION":
        needs = "cases" if measure.is_latent else "cases or covariances"
        raise SycError(f"That needs {needs}, and the data are {a_matrix_of(kind)}.", hint="CORR factors it as it is.")
    if kind == "SSCP":
        if not n:
            raise SycError("Covariances come from sums of squares only with the number of cases.", hint="Add N=n.")
        return matrix / (n - 1)
    return matrix
