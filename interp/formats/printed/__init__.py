"""Tables as papers and programs print them: correlations, covariances and loadings.

The readers load only where they may be needed, since plain cases should not wait for them.
"""

from __future__ import annotations

from collections.abc import Sequence

from interp.errors import SycError
from interp.formats.cells import Cell, is_number
from interp.formats.rows import Row
from interp.formats.tables import Reading
from interp.model.data import Data
from interp.model.matrix import a_matrix_of

_ROWTYPE = "ROWTYPE_"
_MOST_TITLES, _MOST_STATISTICS, _MOST_ROWS_UNASKED = 10, 30, 2000


def printed_table(rows: Sequence[Row], reading: Reading, separator: str = "") -> Data | None:
    """What TYPE= says that the rows hold or, without it, a matrix if they plainly hold one."""
    rows = [row for row in rows if row.filled and row.line >= min(reading.header or [0])]
    rows = rows[: len(rows) - (reading.footer or 0)]
    if reading.content == "RECTANGULAR" or not rows or _ROWTYPE in (str(cell).upper() for cell in rows[0].cells):
        return None
    if reading.content == "LOADINGS":
        from interp.formats.printed.loadings import loadings_in

        return loadings_in(rows, reading, is_packed=separator == " ")
    if not reading.content and (reading.header is not None or _is_plainly_cases(rows)):
        return None
    from interp.formats.printed.matrices import matrix_in

    table = matrix_in(rows, reading, is_packed=separator == " ")
    if table is None and reading.content:
        raise SycError(
            f"its figures do not form {a_matrix_of(reading.content)}: a square, or a triangle with no cell left out.",
            hint="Look for a row with a figure too many or too few. / HEADER= and FOOTER= pass over other rows.",
        )
    return table


def _is_plainly_cases(rows: Sequence[Row]) -> bool:
    """Far more figures in a row than there are rows. Or far more rows, without a wrapped matrix's later headings."""
    room = len(rows) + _MOST_STATISTICS
    if sum(map(is_number, rows[len(rows) // 2].cells[: 2 * room])) > room:
        return True
    if len(rows) <= 4 * max(len(row.cells) for row in rows) + _MOST_TITLES:
        return False
    return len(rows) > _MOST_ROWS_UNASKED or all(any(map(is_number, row.cells)) for row in rows[_MOST_TITLES:])


def as_declared(table: Data, reading: Reading) -> Data:
    """A table of any format, as what TYPE=, or SPSS's column ROWTYPE_, says that it is."""
    if reading.content == "RECTANGULAR":
        return table.having(table.traits._replace(kind="RECTANGULAR", is_declared=True))
    if table.find(f"{_ROWTYPE}$"):
        from interp.formats.printed.rowtype import matrix_by_row_type

        if found := matrix_by_row_type(table, reading):
            return found
    is_known = table.traits.kind == reading.content or (reading.content == "LOADINGS" and table.traits.variables_in)
    if not reading.content or table.traits.is_declared or is_known:
        return table
    found = printed_table(_rows_of(table), reading._replace(header=None, footer=None)) or table
    return found.having(found.traits._replace(cases=table.traits.cases, loadings=table.traits.loadings))


def _rows_of(table: Data) -> list[Row]:
    columns: list[list[Cell]] = [["", *table.row_names]] if table.row_names else []
    for variable in table:
        cells = variable.values.tolist()
        columns.append([variable.name.replace("$", ""), *("" if str(cell) == "nan" else cell for cell in cells)])
    return [Row(line, list(cells)) for line, cells in enumerate(zip(*columns, strict=True), 1)]
