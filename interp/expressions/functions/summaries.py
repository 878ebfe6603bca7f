"""Summaries of columns and rows.

A column is a variable, so its summaries use the cases present. A row is a case, so an incomplete one has none.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from interp.declarations.functions import Function
from interp.errors import SycError, blame
from interp.expressions.operands import Application, Operand
from interp.model.matrix import Floats, Matrix, Traits, missing
from interp.stats.association import associate
from interp.stats.moments import Cases

Summary = Callable[[Floats], Floats]
"""Works down the columns, over the cells present."""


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


_SUMMARIES: dict[str, tuple[str, Summary]] = {
    "SUM": ("The sum", _sum),
    "MEAN": ("The mean", _mean),
    "STD": ("The standard deviation, over n-1,", _deviation),
    "MIN": ("The smallest value", lambda x: np.fmin.reduce(x, axis=0, keepdims=True, initial=np.nan)),
    "MAX": ("The largest value", lambda x: np.fmax.reduce(x, axis=0, keepdims=True, initial=np.nan)),
    "ZSC": ("The standard scores", lambda x: (x - _mean(x)) / _deviation(x)),
}


def _summarise(summary: Summary, by_row: bool, application: Application, m: Operand) -> Matrix:
    values, source = m.numbers(), m.matrix
    if by_row:
        # One gap makes a row's sum missing, so it can mark the rows that have no summary.
        completeness = (values * 0).sum(axis=1, keepdims=True)
        result = application.defined(summary(values.T).T + completeness, [completeness])
        return Matrix(result, source.row_names, source.column_names if summary is _SUMMARIES["ZSC"][1] else None)
    result = summary(values)
    if summary is _SUMMARIES["ZSC"][1]:
        return Matrix(application.defined(result, [values]), source.row_names, source.column_names)
    return Matrix(application.defined(result), None, source.column_names)


def _tally(of_missing: bool, by_row: bool, application: Application, m: Operand) -> Matrix:
    source = m.matrix
    gaps = np.column_stack([*map(missing, source.columns)]) if source.text_places else np.isnan(source.values)
    counts = (gaps == of_missing).sum(axis=int(by_row), keepdims=True, dtype=float)
    return Matrix(counts, source.row_names) if by_row else Matrix(counts, None, source.column_names)


def _functions(prefix: str, noun: str) -> Iterator[Function]:
    def declared(suffix: str, words: str, apply: Callable[..., Matrix]) -> Function:
        return Function(prefix + suffix, "m", f"{words} of each {noun}.", f"{prefix}{suffix}([1 2; 4 8; 5 .])", apply)

    for suffix, (words, summary) in _SUMMARIES.items():
        yield declared(suffix, words, partial(_summarise, summary, noun == "row"))
    yield declared("MIS", "The number of missing cells", partial(_tally, True, noun == "row"))
    yield declared("NUM", "The number of cells present", partial(_tally, False, noun == "row"))


def _association(name: str, help: str, measure: str, traits: Traits) -> Function:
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
        return Matrix(found.matrix, names, names, traits._replace(cases=found.fewest))

    return Function(name, "m", f"{help} of the columns, over the complete rows.", f"{name}([1 2; 2 1; 4 5])", apply)


SUMMARIES = [
    *_functions("COL", "column"),
    *_functions("ROW", "row"),
    _association("CORR", "The correlations", "PEARSON", Traits("CORRELATION")),
    _association("COVA", "The covariances", "COVARIANCE", Traits("COVARIANCE")),
    _association("SSCP", "The sums of squares and cross-products about the means", "SSCP", Traits("SSCP")),
]
