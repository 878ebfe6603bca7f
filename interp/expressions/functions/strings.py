"""Functions of text."""

import math
from collections.abc import Callable

import numpy as np

from interp.declarations.functions import Function
from interp.errors import SycError
from interp.expressions.operands import Application, Operand
from interp.limits import TEXT_LENGTH
from interp.model.matrix import Column, Matrix, number_in, spelled


def _textual(example: str, parameters: str, help: str, compute: Callable[..., str | float]) -> Function:
    """A name with `$`, of the function or of a parameter, stands for text."""
    name, wanted = example.partition("(")[0], parameters.split(",")

    def apply(application: Application, *operands: Operand) -> Matrix:
        def each_cell(*cells: Column) -> Column:
            result: Column = np.frompyfunc(compute, len(cells), 1)(*cells)
            return result if "$" in name else result.astype(float)

        named = [wanted[0]] * len(operands) if "..." in parameters else wanted
        takes_text = ["$" in parameter for parameter in named]
        cells = [each.strings() if text else each.numbers() for each, text in zip(operands, takes_text, strict=True)]
        return application.by_element(each_cell, operands, cells)

    return Function(name, parameters, help, example, apply)


def _middle(text: str, start: float, length: float) -> str:
    if start < 1 or length < 0:
        raise SycError("A position in text counts from 1, and a length from 0.")
    return "" if np.isnan(start + length) else text[int(start) - 1 : int(start + length) - 1]


def _joined(*parts: str) -> str:
    _require_short(sum(map(len, parts)))
    return "".join(parts)


def _replaced(text: str, old: str, new: str) -> str:
    _require_short(len(text) + text.count(old) * len(new))
    return text.replace(old, new) if old else text


def _require_short(length: int) -> None:
    if length > TEXT_LENGTH:
        raise SycError(f"The text would be longer than {TEXT_LENGTH:,} characters.")


TEXTUAL = [
    _textual("UPR$('abc')", "a$", "In upper case.", str.upper),
    _textual("LOW$('ABC')", "a$", "In lower case.", str.lower),
    _textual("CAP$('ohio')", "a$", "With a capital first letter.", str.capitalize),
    _textual("TRM$(' a b ')", "a$", "Without blanks at either end.", str.strip),
    _textual("SQZ$('a b c')", "a$", "Without any blanks.", lambda text: text.replace(" ", "")),
    _textual("CAT$('a', 'b')", "a$,b$,...", "The texts joined.", _joined),
    _textual("MID$('factor', 2, 3)", "a$,start,length", "Part of a text.", _middle),
    _textual("SUB$('a-b', '-', '+')", "a$,old$,new$", "With each old$ replaced.", _replaced),
    _textual("STR$(2.5)", "x", "A number as text.", lambda number: "" if math.isnan(number) else spelled(number)),
    _textual("VAL('2.5')", "a$", "The number that a text spells, or missing.", number_in),
    _textual("LEN('abc')", "a$", "The number of characters.", len),
    _textual("IND('abc', 'c')", "a$,part$", "Where part$ first stands, or 0.", lambda text, part: text.find(part) + 1),
]
