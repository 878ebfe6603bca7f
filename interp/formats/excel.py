"""Excel workbooks: read with calamine, written with XlsxWriter."""

from __future__ import annotations

import math
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from interp.errors import SycError, did_you_mean, listing
from interp.formats.cells import Cell, is_number, require_plain_text
from interp.formats.layout import table_in
from interp.formats.rows import Row
from interp.formats.tables import Reading, columns_to_write, empty_cases
from interp.model.data import Data

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767


def read(path: Path, reading: Reading, suffix: str) -> Data:
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
            names = workbook.sheet_names if reading.sheet is None else [_named(workbook.sheet_names, reading.sheet)]
            sheets = {name: _rows(workbook, name) for name in names}
    except CalamineError as failure:
        raise SycError(f"it is damaged, locked with a password, or no Excel workbook ({failure}).") from None
    filled = [name for name, rows in sheets.items() if rows]
    tables = [name for name in filled if _is_table(sheets[name])] or filled
    if len(tables) > 1:
        raise SycError(f"it has several sheets: {listing(tables)}.", hint=f"Pick one, as in / SHEET='{tables[0]}'.")
    if len(filled) > 1:
        reading.note(f"The sheet {tables[0]} was read, since no other holds a table of numbers.")
    return table_in(sheets[tables[0]] if tables else [], reading)


def _named(names: list[str], wanted: str) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)} | {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        raise SycError(f"it has no sheet {wanted}.", hint=did_you_mean(wanted, names) or f"It has {listing(names)}.")
    return known[wanted.casefold()]


def _rows(workbook: CalamineWorkbook, name: str) -> list[Row]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    first_line = sheet.start[0] + 1 if sheet.start else 1
    return [Row(line, list(map(_cell, row))) for line, row in enumerate(sheet.to_python(), first_line)]


def _is_table(rows: list[Row]) -> bool:
    return any(is_number(cell) for row in rows[1:] for cell in row.cells)


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        return value
    return float(value) if isinstance(value, int) else str(value).strip()


class _Exact(float):
    """XlsxWriter formats numbers with 16 digits, and some need 17 to read back the same."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


def write(table: Data, path: Path, reading: Reading, suffix: str) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxFileError

    columns = columns_to_write(table, "")
    require_plain_text(columns)
    if table.height > _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise SycError(f"a sheet holds at most {_MOST_ROWS:,} cases and {_MOST_COLUMNS:,} columns.")
    cells = list(columns.values())
    # A row of empty cells would be passed over as blank.
    empty = set(empty_cases(cells).tolist())
    # Zipped in memory: XlsxWriter leaves its ZipFile open if a write fails, and Python then prints a traceback.
    zipped = BytesIO()
    try:
        with TemporaryDirectory() as scratch:
            workbook = Workbook(zipped, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
            sheet = workbook.add_worksheet()
            sheet.freeze_panes(1, 0)
            for place, heading in enumerate(columns):
                sheet.set_column(place, place, max(10, len(heading) + 2))
                if heading:
                    sheet.write_string(0, place, heading)
            for case, row in enumerate(zip(*cells, strict=True)):
                for place, value in enumerate(["NA"] if case in empty else row):
                    _write_cell(sheet, case + 1, place, value)
            workbook.close()
    except XlsxFileError as failure:
        raise SycError(f"{failure}.") from None
    path.write_bytes(zipped.getvalue())


def _write_cell(sheet: Any, row: int, column: int, value: float | str) -> None:
    """A missing value leaves the cell empty."""
    if not isinstance(value, str):
        if not math.isnan(value):
            sheet.write_number(row, column, _Exact(value))
    elif len(value) > _LONGEST_TEXT:
        raise SycError(f"a cell holds at most {_LONGEST_TEXT:,} characters.")
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take this for its own markup.
        sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])
    elif value:
        sheet.write_string(row, column, value)
