"""Writes ../fixtures/xlwt.xls, a workbook of Excel 97. It needs xlwt, which the tests do not."""

import datetime
from pathlib import Path

import xlwt

SHEETS = {
    "Cases": [
        ["id", "score", "town", "a_rather_long_name"],
        [1, 0.1, "Zürich", 5],
        [2, None, None, 6],
        [3, -2.5e10, "two words", None],
        [4, 1 / 3, "007x", 8],
    ],
    "Visits": [
        ["Visits in spring"],
        [],
        ["day", "paid", "fee"],
        [datetime.date(2020, 2, 29), True, 12.5],
        [datetime.date(2020, 3, 1), False, 7],
    ],
}

workbook = xlwt.Workbook(encoding="utf-8")
for name, rows in SHEETS.items():
    sheet = workbook.add_sheet(name)
    for row, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            if isinstance(cell, datetime.date):
                sheet.write(row, place, cell, xlwt.easyxf(num_format_str="YYYY-MM-DD"))
            elif cell is not None:
                sheet.write(row, place, cell)
workbook.save(str(Path(__file__).parents[1] / "fixtures" / "xlwt.xls"))
