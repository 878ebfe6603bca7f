"""The tables that both a model's fit and a test of a hypothesis show."""

from __future__ import annotations

import math
from collections.abc import Mapping

from interp.model.matrix import Matrix
from interp.model.results import Table
from interp.stats.comparisons import multivariate
from interp.stats.linear_model import Products

_OF_EFFECTS = ("F-ratio", "P", "Partial eta²", "Partial omega²")


def variance_rows(effects: Mapping[str, Products], error: Products, place: int, n: float) -> Matrix:
    """For one dependent variable: a row for each effect, and then one for the error."""
    rows = []
    for products in effects.values():
        test = products.against(error, place)
        sizes = test.partial_eta_squared, test.partial_omega_squared(n)
        rows.append([test.squares, test.df, test.squares / test.df, test.f, test.p, *sizes])
    squares = error.matrix[place, place]
    rows.append([squares, error.df, squares / error.df, *[math.nan] * len(_OF_EFFECTS)])
    return Matrix.of(rows, [*effects, "Error"], ["Sum-of-Squares", "df", "Mean-Square", *_OF_EFFECTS])


def variance_table(title: str, rows: Matrix, footnote: str) -> Table:
    return Table(title, rows, {"df": 0}, blank_missing=_OF_EFFECTS, corner="Source", footnote=footnote)


def as_saved(rows: Matrix) -> Matrix:
    columns = dict(zip(("SS", "DF", "MS", "F", "P", "PARTIAL_ETA2", "PARTIAL_OMEGA2"), rows.columns, strict=False))
    return Matrix.of_columns({name: columns[name] for name in ("SS", "DF", "F", "P")} | columns, rows.row_names)


def multivariate_table(effects: Mapping[str, Products], error: Products) -> Table:
    tests = {
        f"{effect}: {name}": test
        for effect, products in effects.items()
        for name, test in multivariate(products, error).items()
    }
    table = Matrix.of([[*test, test.p] for test in tests.values()], tests, ["Value", "F-ratio", "df", "Error df", "P"])
    return Table("Multivariate tests", table, {"df": 0, "Error df": 1})
