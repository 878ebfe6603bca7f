"""The general linear model, for one dependent variable or several.

Within a cell every column of the model is a multiple of 1 or of a covariate. So each cell's cases are first reduced to
the triangle of their QR decomposition, which has the same sums of squares and products in a few rows.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from interp.limits import require_memory
from interp.stats import lapack
from interp.stats.arrays import Floats, Indices
from interp.stats.designs import Term
from interp.stats.least_squares import mean_of, redundant_columns, triangle_of
from interp.stats.moments import Cases


class Reduced(NamedTuple):
    rows: Floats
    """The columns are 1, the amounts and the dependent variables, all but the first less their `centre`."""
    cell_of: Indices
    centre: Floats
    cells: int


def reduced(cases: Cases, members: Sequence[Indices], has_constant: bool) -> Reduced:
    """`members` has the places of each cell's cases. Centring first keeps the digits that a large offset would take."""
    centre = np.array([0, *(mean_of(values, cases.mass) if has_constant else 0.0 for values in cases.variables)])
    triangles = []
    for places in members:
        own = cases.only(places) if len(members) > 1 else cases
        with_ones = own._replace(variables=[np.broadcast_to(1.0, own.size), *own.variables])
        triangles.append(triangle_of(with_ones, centre)[: own.size])
    return Reduced(
        np.vstack(triangles), np.repeat(np.arange(len(members)), list(map(len, triangles))), centre, len(members)
    )


class FTest(NamedTuple):
    squares: float
    df: float
    error_squares: float
    error_df: float

    @property
    def f(self) -> float:
        return self.squares / self.df / (self.error_squares / self.error_df)

    @property
    def p(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(self.df, self.error_df, self.f))

    @property
    def partial_eta_squared(self) -> float:
        return self.squares / (self.squares + self.error_squares)

    def partial_omega_squared(self, n: float) -> float:
        excess = self.df * max(self.f - 1, 0)
        return excess / (excess + n)


class Products(NamedTuple):
    """Sums of squares and products of the dependent variables."""

    matrix: Floats
    df: float

    def against(self, error: Products, place: int) -> FTest:
        return FTest(self.matrix[place, place], self.df, error.matrix[place, place], error.df)


class LinearModel:
    """The last `responses` columns of the reduced cases on the terms, of which any constant is the first."""

    def __init__(self, data: Reduced, terms: Sequence[Term], responses: int, n: float) -> None:
        self.data, self.terms, self.n = data, terms, n
        ends = np.cumsum([0, *(term.width for term in terms)]).tolist()
        self.columns = [range(first, last) for first, last in pairwise(ends)]
        self.width = ends[-1]
        require_memory(4 * len(data.rows) * self.width, f"A model of {self.width:,} coefficients")
        self._amounts = np.repeat([term.amount for term in terms], [term.width for term in terms])
        self._by_cell = np.hstack([term.by_cell(data.cells) for term in terms])
        uncentred = data.rows + data.rows[:, :1] * data.centre
        design = self._by_cell[data.cell_of] * uncentred[:, self._amounts]
        table = np.hstack([design, data.rows[:, -responses:]])
        self.root = triangle_of(Cases(table.T), np.zeros(table.shape[1]))
        self._sizes = np.linalg.norm(np.hstack([design, uncentred[:, -responses:]]), axis=0)
        self.response_centre = data.centre[-responses:]

    def redundant(self) -> Indices:
        """The columns, of the design and then the dependent variables, that follow from those before them."""
        root = self.root.copy()
        if not self.terms[0].parts and self.terms[0].amount == 0:
            root[0, 1:] = 0  # Spread is about the mean.
        return np.flatnonzero(redundant_columns(root, self._sizes))

    @cached_property
    def _inverse_root(self) -> Floats:
        inverse: Floats = lapack.inv(self.root[: self.width, : self.width])
        return inverse

    @cached_property
    def _centred_coefficients(self) -> Floats:
        return lapack.solve(self.root[: self.width, : self.width], self.root[: self.width, self.width :])

    def estimates(self, rows: Floats) -> Floats:
        """Of some combinations of the coefficients: a row for each, and a column for each dependent variable."""
        found: Floats = rows @ self._centred_coefficients + rows[:, :1] * self.response_centre
        return found

    def spreads(self, rows: Floats) -> Floats:
        """Their standard errors, were the error's variance 1."""
        lengths: Floats = np.linalg.norm(rows @ self._inverse_root, axis=1)
        return lengths

    @cached_property
    def error(self) -> Products:
        left = self.root[self.width :, self.width :]
        return Products(left.T @ left, self.n - self.width)

    def hypothesis(self, rows: Floats) -> Products:
        """That some combinations of the coefficients are all 0."""
        left, sizes, _ = lapack.svd(rows @ self._inverse_root, full_matrices=False)
        kept = sizes > 1e-11 * sizes[0]
        whitened = left[:, kept].T @ self.estimates(rows) / sizes[kept, None]
        return Products(whitened.T @ whitened, int(kept.sum()))

    def without(self, place: int) -> Products:
        """What one term adds to all the others: its sum of squares of Type III."""
        triangle = lapack.qr(self._inverse_root[self.columns[place]].T, mode="r")
        whitened = lapack.solve(np.asarray(triangle).T, self.estimates(np.eye(self.width)[self.columns[place]]))
        return Products(whitened.T @ whitened, len(whitened))

    @property
    def explained(self) -> Floats:
        """Each dependent variable's share of its sum of squares about the mean, where there is a constant."""
        shares: Floats = 1 - np.diag(self.error.matrix) / (self.root[1:, self.width :] ** 2).sum(axis=0)
        return shares

    def at_levels(self, categories: Sequence[int], groups: Indices, amounts: Floats) -> Floats:
        """For each row of levels, the combination that is its least-squares mean (Searle, Speed and Milliken 1980)."""
        return np.hstack([term.averaged(categories, groups) * amounts[term.amount] for term in self.terms])

    def residuals(self, cases: Cases, cell_of: Indices) -> Floats:
        """A row for each dependent variable."""
        count, centre = len(self.response_centre), self.data.centre
        left = np.array(cases.variables[-count:]) - self.response_centre[:, None]
        for amount in range(len(centre) - count):
            own = self._amounts == amount
            slopes = (self._by_cell[:, own] @ self._centred_coefficients[own]).T[:, cell_of]
            left -= slopes * cases.variables[amount - 1] if amount else slopes
        return left

    def design(self, cases: Cases, cell_of: Indices) -> list[Floats]:
        """Every column, for every case."""
        require_memory(self.width * cases.size, "The model's columns")
        return [
            column[cell_of] * cases.variables[amount - 1] if amount else column[cell_of]
            for column, amount in zip(self._by_cell.T, self._amounts.tolist(), strict=True)
        ]
