"""How each form of report draws what a table may ask for."""

import json

import numpy as np

from interp import render
from interp.model.matrix import Matrix
from interp.model.results import Table
from interp.render import text


def lines(table, **options):
    return text.piece(table, **options).splitlines()[1:-1]


def shown(form, table):
    return render.report(form, [table])


def test_missing_cells_are_blank_only_in_the_columns_named():
    table = Table("t", Matrix.of([[1, 2], [np.nan, np.nan]], ["a", "b"], ["SS", "F"]), blank_missing=["F"])
    assert lines(table)[1:] == ["a    1.000    2.000", "b        ."]
    assert "<td>.</td><td></td>" in shown("html", table)
    assert "| b | . |  |" in shown("markdown", table)
    assert json.loads(shown("json", table))[0]["values"][1] == [None, None]


def test_huge_numbers_take_an_exponent_and_tiny_ones_lose_their_sign():
    table = Table("t", Matrix.of([-1.5e200, 1e15, 1e14, -1e-200]), numbered=False)
    assert lines(table)[1].split() == ["-1.500e+200", "1.000e+15", "100000000000000.000", "0.000"]
