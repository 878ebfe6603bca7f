"""Workbooks of Excel and OpenDocument: read with calamine, written with XlsxWriter."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from interp.errors import SycError, counted, did_you_mean, listing
from interp.formats.cells import Cell, is_number, require_plain_text
from interp.formats.rows import Row
from interp.formats.tables import Reading, columns_to_write, empty_cases
from interp.formats.text.layout import table_in
from interp.model.data import Data
from interp.model.matrix import is_text

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767
_ODF_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SAVE_AGAIN = "Open it in a spreadsheet program and save it again as .xlsx."
_TAKE_OUT = "Take the table out of it, and save that as .xlsx or .csv."


class _Merge(NamedTuple):
    """The rows and columns that a merged cell covers."""

    rows: range
    columns: range


def read(path: Path, reading: Reading, suffix: str) -> Data:
    try:
        with _opened(path) as workbook:
            sheet = _chosen(workbook, reading)
        merges = _merges(sheet, path)
    except (CalamineError, BadZipFile, ElementTree.ParseError) as failure:
        raise _refusal(path, failure) from None
    values: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    _note_errors(values, reading)
    first_line = sheet.start[0] + 1 if sheet.start else 1
    rows = [Row(line, list(map(_cell, row))) for line, row in enumerate(values, first_line)]
    if rows and merges:
        _fill_merged(rows, merges, reading)
    return table_in(rows, reading)


def _opened(path: Path) -> CalamineWorkbook:
    """By its content, since suffixes are often wrong. Only when it goes by the suffix does calamine name a fault."""
    try:
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)
    except CalamineError:
        return CalamineWorkbook.from_path(path)


def _refusal(path: Path, failure: Exception) -> SycError:
    content = path.read_bytes()
    is_zip, is_old_office = content.startswith(b"PK\3\4"), content.startswith(b"\xd0\xcf\x11\xe0")
    start = content[:1000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()
    if isinstance(failure, PasswordError) or (is_old_office and "EncryptedPackage".encode("utf-16-le") in content):
        return SycError("it is locked with a password.", hint="Open it with the password, and save a copy without one.")
    if "header inconsistency" in str(failure):
        what = "time stamps" if "time mismatch" in str(failure) else "headers"
        return SycError(f"the program that made it wrote zip {what} that disagree.", hint=_SAVE_AGAIN)
    if start.startswith((b"<", b"mime-version")):
        return SycError("it is a web page or XML under a workbook's name.", hint=_SAVE_AGAIN)
    if not is_zip and not is_old_office:
        if re.search(rb"^%pdf|[\x01-\x08]", start) or not start:
            return SycError("it is not a workbook.", hint="If it is in another format of data, name that with / TYPE=.")
        return SycError("it is text under a workbook's name.", hint="Add / TYPE=TEXT.")
    if is_zip and is_zipfile(path) and not re.search(rb"xl/workbook|opendocument\.spreadsheet", content):
        return SycError("it is a zip archive or another kind of document, and not a workbook.", hint=_TAKE_OUT)
    if is_old_office and "Stream 'Workbook' not found" in str(failure):
        return SycError("it is another kind of Office document, and not a workbook.", hint=_TAKE_OUT)
    hint = "Get a new copy, or let a spreadsheet program repair it and save it again."
    return SycError(f"it is damaged or cut short ({failure}).", hint=hint)


def _chosen(workbook: CalamineWorkbook, reading: Reading) -> CalamineSheet:
    """The sheet that was asked for, or else the one visible sheet that holds a table."""
    worksheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    hidden = [sheet.name for sheet in worksheets if sheet.name not in visible]
    if reading.sheet is not None:
        name = _named(workbook.sheet_names, reading.sheet)
        if name in hidden:
            reading.note(f"The sheet {name} is a hidden one.")
        elif name not in visible:
            raise SycError(f"the sheet {name} holds a chart or macros.", hint=f"Cells are in {listing(visible)}.")
        return _loaded(workbook, name)
    filled = [sheet for name in visible if _has(sheet := _loaded(workbook, name), lambda cell: cell != "")]
    tables = [sheet for sheet in filled if _has(sheet, is_number, skipped=1)] or filled
    names = [sheet.name for sheet in tables]
    if len(tables) > 1:
        raise SycError(f"it has several sheets: {listing(names)}.", hint=f"Pick one, as in / SHEET='{names[0]}'.")
    if not tables and hidden:
        raise SycError("its visible sheets hold no data.", hint=f"/ SHEET='{hidden[0]}' reads a hidden one.")
    if not tables:
        raise SycError("it holds no data.")
    if len(filled) > 1:
        reading.note(f"The sheet {names[0]} was read, since no other holds a table of numbers.")
    if hidden:
        reading.note(f"Passed over {counted(len(hidden), 'hidden sheet')}: {listing(hidden)}. / SHEET= reads one.")
    return tables[0]


def _named(names: list[str], wanted: str) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)} | {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        raise SycError(f"it has no sheet {wanted}.", hint=did_you_mean(wanted, names) or f"It has {listing(names)}.")
    return known[wanted.casefold()]


def _loaded(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _has(sheet: CalamineSheet, is_wanted: Callable[[Cell], bool], skipped: int = 0) -> bool:
    """Whether it has such a cell, below its first few rows."""
    if sheet.start is None:
        return False
    filled = (row for row in sheet.iter_rows(preserve_errors=True) if any(value != "" for value in row))
    return any(is_wanted(_cell(value)) for row in islice(filled, skipped, None) for value in row)


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        return value
    if isinstance(value, CellError):
        return "NA"
    return float(value) if isinstance(value, int) else str(value).strip()


def _note_errors(values: Sequence[Sequence[object]], reading: Reading) -> None:
    rows = [row for row in values if CellError in map(type, row)]
    errors = [value.value for row in rows for value in row if isinstance(value, CellError)]
    if errors:
        reading.note(f"Took {counted(len(errors), 'error value')} as missing: {listing(dict.fromkeys(errors))}.")
    if count := sum(all(isinstance(value, CellError) or value == "" for value in row) for row in rows):
        reading.note(f"Kept {counted(count, 'row')} of nothing but error values among the cases, all missing.")


def _merges(sheet: CalamineSheet, path: Path) -> list[_Merge]:
    """The merged cells, placed and cut to fit the part of the sheet that is in use."""
    try:
        corners = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        corners = list(_merged_in_ods(path, sheet.name))
    row, column = sheet.start or (0, 0)
    return [
        _Merge(
            range(sheet.height)[top - row : bottom - row + 1], range(sheet.width)[left - column : right - column + 1]
        )
        for (top, left), (bottom, right) in corners
        if 0 <= top - row < sheet.height and 0 <= left - column < sheet.width
    ]


def _merged_in_ods(path: Path, name: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The first and last cell of each, which calamine gives for Excel's formats only."""

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODF_TABLE}number-{what}", 1))

    with ZipFile(path) as archive:
        content = archive.read("content.xml")
    if b"-spanned" not in content:
        return
    tables = ElementTree.fromstring(content).iter(f"{_ODF_TABLE}table")
    top = 0
    for row in next(each for each in tables if each.get(f"{_ODF_TABLE}name") == name).iter(f"{_ODF_TABLE}table-row"):
        left = 0
        for cell in row:
            height, width = count(cell, "rows-spanned"), count(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += count(cell, "columns-repeated")
        top += count(row, "rows-repeated")


def _fill_merged(rows: list[Row], merges: list[_Merge], reading: Reading) -> None:
    """Give the value of each merged cell among the cases to all the cells that it covers."""
    first_case = _first_case(rows, merges, reading)
    among_cases = [merge for merge in merges if merge.rows[0] >= first_case and not _is_caption(rows, merge)]
    count = 0
    for merge in among_cases:
        value = rows[merge.rows[0]].cells[merge.columns[0]]
        if value != "":
            count += 1
            for row, column in product(merge.rows, merge.columns):
                rows[row].cells[column] = value
    if count:
        reading.note(f"Repeated the value of {counted(count, 'merged cell')} in every cell covered.")


def _first_case(rows: list[Row], merges: list[_Merge], reading: Reading) -> int:
    """Past titles and headings that span columns, a row is a case if it has a number, and else the last heading."""
    if reading.header is not None:
        return max(reading.header, default=0) - rows[0].line + 1
    spanning = {(merge.rows[0], merge.columns[0]) for merge in merges if len(merge.columns) > 1}
    covered = Counter(row for merge in merges for row in merge.rows[1:])
    for place, row in enumerate(rows):
        used = [column for column, cell in enumerate(row.cells) if cell != ""]
        single = [row.cells[column] for column in used if (place, column) not in spanning]
        if 2 * (len(used) + covered[place]) > len(row.cells):
            if any(map(is_number, single)):
                return place
            if len(single) == len(used):
                return place + 1
    return len(rows)


def _is_caption(rows: list[Row], merge: _Merge) -> bool:
    """Words that start at the left edge and have a row to themselves, as a note under a table does."""
    used = [cell for cell in rows[merge.rows[0]].cells if cell != ""]
    return merge.columns[:2] == range(2) and len(used) == 1 and not is_number(used[0])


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
    # Before the workbook is begun, since Windows cannot remove the scratch files of one that is still open.
    if any(len(text) > _LONGEST_TEXT for column in cells if is_text(column) for text in column):
        raise SycError(f"a cell holds at most {_LONGEST_TEXT:,} characters.")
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
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take this for its own markup.
        sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])
    elif value:
        sheet.write_string(row, column, value)
