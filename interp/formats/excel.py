"""Excel workbooks: read with calamine, written with XlsxWriter."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from python_calamine import CalamineError, CalamineWorkbook

from interp.errors import SycError, did_you_mean, listing
from interp.formats.cells import Cell, require_plain_text
from interp.formats.layout import Row, table_in
from interp.formats.tables import Reading, columns_to_write, empty_cases
from interp.model.matrix import Matrix

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767


def read(path: Path, reading: Reading, suffix: str) -> Matrix:
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
            sheet = workbook.get_sheet_by_name(_sheet_name(workbook, reading.sheet))
            cells = sheet.to_python()
    except CalamineError as failure:
        raise SycError(f"it is damaged, locked with a password, or no Excel workbook ({failure}).") from None
    first_line = sheet.start[0] + 1 if sheet.start else 1
    return table_in([Row(line, list(map(_cell, row))) for line, row in enumerate(cells, first_line)], reading)


def _sheet_name(workbook: CalamineWorkbook, wanted: str | None) -> str:
    names = workbook.sheet_names
    if wanted is None:
        filled = [name for name in names if len(names) > 1 and workbook.get_sheet_by_name(name).height] or names[:1]
        if len(filled) > 1:
            raise SycError(f"it has several sheets: {listing(filled)}.", hint=f"Pick one, as in / SHEET='{filled[0]}'.")
        return filled[0]
    known = {str(number): name for number, name in enumerate(names, 1)} | {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        raise SycError(f"it has no sheet {wanted}.", hint=did_you_mean(wanted, names) or f"It has {listing(names)}.")
    return known[wanted.casefold()]


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        return value
    return float(value) if isinstance(value, int) else str(value).strip()


class _Exact(float):
    """XlsxWriter formats numbers with 16 digits, and some need 17 to read back the same."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


def write(matrix: Matrix, path: Path, reading: Reading, suffix: str) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxFileError

    columns = columns_to_write(matrix, "")
    require_plain_text(columns)
    if matrix.height > _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise SycError(f"a sheet holds at most {_MOST_ROWS:,} cases and {_MOST_COLUMNS:,} columns.")
    cells = list(columns.values())
    # A row of empty cells would be passed over as blank.
    empty = set(empty_cases(cells).tolist())
    try:
        with TemporaryDirectory() as scratch:
            workbook = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
            sheet = workbook.add_worksheet()
            sheet.freeze_panes(1, 0)
            for place, heading in enumerate(columns):
                sheet.set_column(place, place, max(10, len(heading) + 2))
                if heading:
                    sheet.write_string(0, place, heading)
            for case, row in enumerate(zip(*cells, strict=True)):
                for place, value in enumerate(["NA"] if case in empty else row):
                    if not isinstance(value, str):
                        if value == value:
                            sheet.write_number(case + 1, place, _Exact(value))
                    elif len(value) > _LONGEST_TEXT:
                        raise SycError(f"a cell holds at most {_LONGEST_TEXT:,} characters.")
                    elif value.startswith("<r>") and value.endswith("</r>"):
                        # XlsxWriter would take this for its own markup.
                        sheet.write_rich_string(case + 1, place, value[:1], value[1:2], value[2:])
                    elif value:
                        sheet.write_string(case + 1, place, value)
            workbook.close()
    except XlsxFileError as failure:
        raise SycError(f"{failure}.") from None
