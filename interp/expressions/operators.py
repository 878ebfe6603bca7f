"""The operators, as a table."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from interp.errors import Label, SycError, blame
from interp.expressions.operands import Application, Operand, require_same_order
from interp.limits import require_memory
from interp.model.joining import beside, stacked
from interp.model.matrix import Column, Floats, Matrix, missing
from interp.stats import lapack, linear

Binary = Callable[[Application, Operand, Operand], Matrix]


def _cellwise(compute: Callable[[Floats, Floats], Floats]) -> Binary:
    return lambda application, left, right: application.by_element(compute, (left, right))


def _cell_power(base: Floats, exponent: Floats) -> Floats:
    # IEEE makes 1 of a missing value to the power 0.
    return np.where(np.isnan(base + exponent), np.nan, base**exponent)


def _product(application: Application, left: Operand, right: Operand) -> Matrix:
    a, b = left.matrix, right.matrix
    if application.casewise or (1, 1) in (a.shape, b.shape):
        return application.by_element(np.multiply, (left, right))
    if a.width != b.height:
        raise _no_product(left, right)
    require_same_order(left, a.column_names, right, b.row_names, "rows")
    require_memory(a.height * b.width, f"The {a.height} x {b.width} product")
    return Matrix(application.defined(lapack.matmul(left.complete(), right.complete())), a.row_names, b.column_names)


def _no_product(left: Operand, right: Operand) -> SycError:
    a, b = left.matrix, right.matrix
    hints = []
    if a.height == b.height:
        hints.append(f"TRP({left.span.text})*{right.span.text} would fit.")
    if a.width == b.width:
        hints.append(f"{left.span.text}*TRP({right.span.text}) would fit.")
    right_repeats = b.shape in (a.shape, (a.height, 1), (1, a.width))
    left_repeats = a.shape == (1, b.width)
    if right_repeats or left_repeats:
        hints.append("To multiply cell by cell, use #.")
    return SycError(
        f"A matrix product needs as many columns on the left ({a.width}) as rows on the right ({b.height}).",
        left.label,
        right.label,
        hint=" ".join(hints),
    )


def _power(application: Application, left: Operand, right: Operand) -> Matrix:
    base = left.matrix
    if application.casewise or base.shape == right.matrix.shape == (1, 1):
        return application.by_element(_cell_power, (left, right))
    if base.height != base.width or right.matrix.shape != (1, 1):
        message = "A matrix power needs a square matrix and a single number."
        raise SycError(message, left.label, right.label, hint="To raise each cell to a power, use ##.")
    exponent = right.number()
    with blame(left.span):
        if exponent != int(exponent):
            result = linear.fractional_power(left.symmetric(), exponent)
        else:
            factor = linear.inverse(left.complete()) if exponent < 0 else left.complete()
            result = lapack.matrix_power(factor, abs(int(exponent)))
    rows, columns = (base.column_names, base.row_names) if exponent < 0 else (base.row_names, base.column_names)
    return Matrix(application.defined(result), rows, columns)


def _require_matrices(application: Application) -> None:
    if application.casewise:
        raise SycError(
            "|| and // join matrices, not cases.", application.span, hint="Use OR for either, or CAT$ to join text."
        )


def _beside(application: Application, left: Operand, right: Operand) -> Matrix:
    _require_matrices(application)
    a, b = left.matrix, right.matrix
    if a.height != b.height:
        hint = f"TRP({right.span.text}) would fit." if a.height == b.width else ""
        message = "To be put side by side, matrices need the same number of rows."
        raise SycError(message, left.label, right.label, hint=hint)
    require_same_order(left, a.row_names, right, b.row_names, "rows")
    with blame(application.span):
        return beside([a, b])


def _stacked(application: Application, left: Operand, right: Operand) -> Matrix:
    _require_matrices(application)
    a, b = left.matrix, right.matrix
    if a.width != b.width:
        hint = f"TRP({right.span.text}) would fit." if a.width == b.height else ""
        message = "To be stacked, matrices need the same number of columns."
        raise SycError(message, left.label, right.label, hint=hint)
    require_same_order(left, a.column_names, right, b.column_names, "columns")
    with blame(application.span):
        return stacked([a, b])


def _compare(test: np.ufunc, application: Application, left: Operand, right: Operand) -> Matrix:
    operands = (left, right)
    if _is_literal_missing(left) or _is_literal_missing(right):
        # Against a literal missing value, what is missing counts as less than all that is present.
        presence = [_presence(left), _presence(right)]
        return application.by_element(lambda a, b: test(a, b).astype(float), operands, presence)
    # A stray word may be picked out by equality. In an order of texts, 10 would come before 9.
    is_text_equality = left.is_text == right.is_text and test in (np.equal, np.not_equal)
    for operand in operands:
        if operand.has_stray_words and not is_text_equality:
            operand.numbers()  # Refuses it, and names the word.
    if left.is_text != right.is_text:
        labels = (Label(operand.span, "is text" if operand.is_text else "is numeric") for operand in operands)
        raise SycError("Text cannot be compared with a number.", *labels)
    cells = [operand.strings() if operand.is_text else operand.numbers() for operand in operands]

    def compare(a: Column, b: Column) -> Floats:
        return np.where(missing(a) | missing(b), np.nan, test(a, b))

    return application.by_element(compare, operands, cells)


def _presence(operand: Operand) -> Floats:
    """1 for each cell that has a value, and 0 for the others."""
    cells = operand.strings() if operand.is_text else operand.numbers()
    if _is_blank_string(operand):
        return np.zeros(cells.shape)
    return (~missing(cells)).astype(float)


def _is_literal_missing(operand: Operand) -> bool:
    return operand.span.text.strip("() ") == "." or _is_blank_string(operand)


def _is_blank_string(operand: Operand) -> bool:
    text = operand.span.text
    return text[0] in "'\"" and not text[1:-1].strip()


def _logic(decisive: float) -> Binary:
    """Three-valued logic: one decisive operand settles it, even beside a missing one."""

    def combine(a: Floats, b: Floats) -> Floats:
        a, b = np.abs(np.sign(a)), np.abs(np.sign(b))
        return np.where((a == decisive) | (b == decisive), decisive, (a + b) / 2)

    return _cellwise(combine)


BINARY: Mapping[str, Binary] = {
    "##": _cellwise(_cell_power),
    "^": _power,
    "**": _power,
    "*": _product,
    "#": _cellwise(np.multiply),
    "/": _cellwise(np.divide),
    "+": _cellwise(np.add),
    "-": _cellwise(np.subtract),
    "||": _beside,
    "//": _stacked,
    "=": partial(_compare, np.equal),
    "==": partial(_compare, np.equal),
    "<>": partial(_compare, np.not_equal),
    "><": partial(_compare, np.not_equal),
    "<": partial(_compare, np.less),
    "<=": partial(_compare, np.less_equal),
    ">": partial(_compare, np.greater),
    ">=": partial(_compare, np.greater_equal),
    "AND": _logic(decisive=0.0),
    "OR": _logic(decisive=1.0),
}

UNARY: Mapping[str, Callable[[Floats], Floats]] = {
    "-": np.negative,
    "+": np.positive,
    "NOT": lambda cells: 1 - np.abs(np.sign(cells)),
}
