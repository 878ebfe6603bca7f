"""Summaries of columns and rows.

A column is a variable, so its summaries use the cases present. A row is a case, so an incomplete one has none.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from interp.declarations.functions import Function
from interp.errors import SycError, blame
from interp.expressions.operands import Application, Operand
from interp.model.matrix import Floats, Matrix, Traits, missing
from interp.stats.association import MEASURES, associate
from interp.stats.moments import Cases


class Summary(NamedTuple):
    words: str
    compute: Callable[[Floats], Floats]
    """Works down the columns, over the cells present."""
    keeps_shape: bool = False
    """Whether it gives a value for each cell, not one for each column."""


def _count(x: Floats) -> Floats:
    count: Floats = (~np.isnan(x)).sum(axis=0, keepdims=True, dtype=float)
    return count


def _sum(x: Floats) -> Floats:
    total: Floats = x.sum(axis=0, keepdims=True)
    return np.where(_count(x) > 0, np.nansum(x, axis=0, keepdims=True), np.nan) if np.isnan(total).any() else total


def _mean(x: Floats) -> Floats:
    # The second pass makes the mean of a constant that very constant.
    count = _count(x)
    rough = _sum(x) / count
    return rough + _sum(x - rough) / count


def _deviation(x: Floats) -> Floats:
    return np.sqrt(_sum((x - _mean(x)) ** 2) / (_count(x) - 1))


_SUMMARIES = {
    "SUM": Summary("The sum", _sum),
    "MEAN": Summary("The mean", _mean),
    "STD": Summary("The standard deviation, over n-1,", _deviation),
    "MIN": Summary("The smallest value", lambda x: np.fmin.reduce(x, axis=0, keepdims=True, initial=np.nan)),
    "MAX": Summary("The largest value", lambda x: np.fmax.reduce(x, axis=0, keepdims=True, initial=np.nan)),
    "ZSC": Summary("The standard scores", lambda x: (x - _mean(x)) / _deviation(x), keeps_shape=True),
}


def _summarise(summary: Summary, by_row: bool, application: Application, m: Operand) -> Matrix:
    values, source = m.numbers(), m.matrix
    if by_row:
        # 0 for a complete row and missing for any other, so adding it leaves the incomplete rows without a summary.
        completeness = np.where(np.isfinite(values).all(axis=1, keepdims=True), 0.0, np.nan)
        result = application.defined(summary.compute(values.T).T + completeness, [completeness])
        return Matrix(result, source.row_names, source.column_names if summary.keeps_shape else None)
    result = summary.compute(values)
    if summary.keeps_shape:
        return Matrix(application.defined(result, [values]), source.row_names, source.column_names)
    return Matrix(application.defined(result), None, source.column_names)


def _tally(of_missing: bool, by_row: bool, application: Application, m: Operand) -> Matrix:
    source = m.matrix
    gaps = np.column_stack([*map(missing, source.columns)]) if source.text_places else np.isnan(source.values)
    counted = gaps if of_missing else ~gaps
    if by_row:
        return Matrix(counted.sum(axis=1, keepdims=True, dtype=float), source.row_names)
    return Matrix(counted.sum(axis=0, keepdims=True, dtype=float), None, source.column_names)


def _functions(prefix: str, noun: str) -> Iterator[Function]:
    def declared(suffix: str, words: str, apply: Callable[..., Matrix]) -> Function:
        return Function(prefix + suffix, "m", f"{words} of each {noun}.", f"{prefix}{suffix}([1 2; 4 8; 5 .])", apply)

    for suffix, summary in _SUMMARIES.items():
        yield declared(suffix, summary.words, partial(_summarise, summary, noun == "row"))
    yield declared("MIS", "The number of missing cells", partial(_tally, True, noun == "row"))
    yield declared("NUM", "The number of cells present", partial(_tally, False, noun == "row"))


def _association(name: str, help: str, measure: str) -> Function:
    def apply(application: Application, m: Operand) -> Matrix:
        values, names = m.numbers(), m.matrix.column_names
        if not values.size:
            raise SycError("This matrix has no cells.", m.label)
        with blame(m.span):
            found = associate(measure, Cases(values.T), m.matrix.variables, pairwise=False)
        if dropped := len(values) - found.used.size:
            application.environment.warn(
                f"{name} left out {dropped:,} of {len(values):,} rows as incomplete.", application.span
            )
        return Matrix(found.matrix, names, names, Traits(MEASURES[measure].kind, found.fewest))

    return Function(name, "m", f"{help} of the columns, over the complete rows.", f"{name}([1 2; 2 1; 4 5])", apply)


SUMMARIES = [
    *_functions("COL", "column"),
    *_functions("ROW", "row"),
    _association("CORR", "The correlations", "PEARSON"),
    _association("COVA", "The covariances", "COVARIANCE"),
    _association("SSCP", "The sums of squares and cross-products about the means", "SSCP"),
]
