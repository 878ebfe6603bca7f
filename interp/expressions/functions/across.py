"""Functions across variables, which use the values present."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from interp.declarations.functions import Function
from interp.errors import SycError
from interp.expressions.operands import Application, Operand
from interp.model.matrix import Column, Floats, Matrix, missing


def _present(parts: Sequence[Column]) -> Floats:
    return sum(((~missing(part)).astype(float) for part in parts), start=np.zeros((1, 1)))


def _sum(parts: Sequence[Floats]) -> Floats:
    total = sum((np.where(np.isnan(part), 0, part) for part in parts), start=np.zeros((1, 1)))
    return np.where(_present(parts) > 0, total, np.nan)


def _mean(parts: Sequence[Floats]) -> Floats:
    return _sum(parts) / _present(parts)


def _deviation(parts: Sequence[Floats]) -> Floats:
    mean = _mean(parts)
    return np.sqrt(_sum([(part - mean) ** 2 for part in parts]) / (_present(parts) - 1))


def _across(name: str, help: str, compute: Callable[[Sequence[Column]], Floats], summary: str = "") -> Function:
    """`summary` is the name of its kin over a matrix's rows and columns. Without one, it takes text too."""

    def apply(application: Application, *operands: Operand) -> Matrix:
        is_lone_matrix = len(operands) == 1 and operands[0].matrix.shape != (1, 1)
        if summary and is_lone_matrix and not application.casewise:
            hint = f"Within one matrix, use COL{summary} or ROW{summary}."
            raise SycError(f"{name} works across its arguments, cell by cell, and here is only one.", hint=hint)
        cells = [operand.strings() if operand.is_text and not summary else operand.numbers() for operand in operands]
        return application.by_element(lambda *parts: compute(parts), operands, cells)

    return Function(name, "a,b,...", help, f"{name}([1 2], [3 .], 5)", apply)


ACROSS = [
    _across("AVG", "The mean of the values present.", _mean, "MEAN"),
    _across("SUM", "The sum of the values present.", _sum, "SUM"),
    _across("MIN", "The smallest value present.", lambda parts: reduce(np.fmin, parts), "MIN"),
    _across("MAX", "The largest value present.", lambda parts: reduce(np.fmax, parts), "MAX"),
    _across("STD", "The standard deviation of the values present.", _deviation, "STD"),
    _across("MIS", "The number of missing values.", lambda parts: len(parts) - _present(parts)),
    _across("NUM", "The number of values present.", _present),
]
