"""Functions of numbers, cell by cell."""

from collections.abc import Callable

import numpy as np

from interp.declarations.functions import Function, function
from interp.declarations.options import whole
from interp.errors import SycError
from interp.expressions.operands import Application, Operand
from interp.model.matrix import Floats, Matrix, blank_like


def _cellwise(signature: str, help: str, compute: Callable[..., Floats]) -> Function:
    name, _, parameters = signature[:-1].partition("(")
    example = f"{name}([.25 .5], 2)" if "," in parameters else f"{name}([.25 .5])"
    return Function(
        name, parameters, help, example, lambda application, *operands: application.by_element(compute, operands)
    )


def _round_half_away(x: Floats) -> Floats:
    whole_part = np.trunc(x)
    return whole_part + np.trunc(2 * (x - whole_part))


CELLWISE = [
    _cellwise("SQR(x)", "The square root.", np.sqrt),
    _cellwise("SQRT(x)", "The square root.", np.sqrt),
    _cellwise("LOG(x)", "The natural logarithm.", np.log),
    _cellwise("L10(x)", "The logarithm to base 10.", np.log10),
    _cellwise("EXP(x)", "e to the power x.", np.exp),
    _cellwise("ABS(x)", "The absolute value.", np.abs),
    _cellwise("INT(x)", "The whole part, cut towards zero.", np.trunc),
    _cellwise("ROUND(x)", "The nearest whole number. Halves go away from zero.", _round_half_away),
    _cellwise("SGN(x)", "The sign: -1, 0 or 1.", np.sign),
    _cellwise("MOD(x,y)", "The remainder of x/y, with the sign of x.", np.fmod),
    _cellwise("SIN(x)", "The sine of x radians.", np.sin),
    _cellwise("COS(x)", "The cosine of x radians.", np.cos),
    _cellwise("TAN(x)", "The tangent of x radians.", np.tan),
    _cellwise("ASN(x)", "The arc sine.", np.arcsin),
    _cellwise("ACS(x)", "The arc cosine.", np.arccos),
    _cellwise("ATN(x)", "The arc tangent.", np.arctan),
    _cellwise("AT2(y,x)", "The angle of the point (x, y).", np.arctan2),
    _cellwise("TNH(x)", "The hyperbolic tangent.", np.tanh),
    _cellwise("ATH(x)", "The inverse hyperbolic tangent: Fisher's z.", np.arctanh),
]


@function("LAG(x[,n])", "LAG([1; 2; 3])")
def lag(application: Application, x: Operand, steps: Operand | None = None) -> Matrix:
    """The value n cases or rows earlier; one, if n is left out."""
    source = Matrix((application.per_case(x),)) if application.casewise else x.matrix
    count = min(int(steps.number(whole(0))) if steps else 1, source.height)
    shifted = (
        np.concatenate([blank_like(column, count), column[: source.height - count]]) for column in source.columns
    )
    return Matrix(tuple(shifted), source.row_names, source.column_names)


@function("CASE", "[5; 6; 7](CASE>1;)")
def case(application: Application) -> Matrix:
    """The number of each case, in LET, SELECT and conditions on rows."""
    if application.cases is None:
        raise SycError("CASE has a meaning only in LET, SELECT and a condition on rows.")
    return Matrix(np.arange(1.0, application.cases + 1)[:, None])
