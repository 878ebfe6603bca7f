"""Makes a table of rows: those of a sheet, or of a text file."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import numpy as np

from interp.errors import SycError, counted, listing
from interp.formats.cells import Cell, Coded, Notation, as_text, variable_of
from interp.formats.infinities import make_infinities_missing
from interp.formats.printed import printed_table
from interp.formats.rows import SAMPLE_ROWS, Layout, Row, columns_of
from interp.formats.tables import Reading, table_of
from interp.formats.text.footers import refuse_summary, without_footer
from interp.formats.text.headings import find_layout
from interp.model.data import Data, Variable
from interp.model.matrix import Floats
from interp.model.names import Names

Cells = Sequence[Cell] | Coded | Floats
"""A column as it was written or, where every cell is a plain number, already as numbers."""

_MOST_CELLS_JUDGED = 5000


def table_in(rows: Sequence[Row], reading: Reading, separator: str = "") -> Data:
    if not any(row.filled for row in rows):
        raise SycError("it holds no data.")
    if table := printed_table(rows, reading, separator):
        return table
    rows = without_footer(rows, reading)
    layout = find_layout(rows, reading)
    body = [row for row in rows if row.filled and row.line > layout.last_line]
    refuse_summary(body, layout, reading)
    note_blank_rows(sum(not row.filled and row.line > body[0].line for row in rows) if body else 0, reading)
    return cases_of(columns_of(body, layout), layout, notation_of(body, layout, reading, separator), reading)


def notation_of(body: Sequence[Row], layout: Layout, reading: Reading, separator: str) -> Notation:
    cells = (
        cell
        for row in body[:SAMPLE_ROWS]
        for heading, cell in zip(layout.headings, row.cells, strict=False)
        if "$" not in heading
    )
    return Notation.of(islice(cells, _MOST_CELLS_JUDGED), reading, separator)


def note_blank_rows(count: int, reading: Reading) -> None:
    if count:
        reading.note(f"Passed over {counted(count, 'blank row')} among the cases.")


def cases_of(columns: Sequence[Cells], layout: Layout, notation: Notation, reading: Reading) -> Data:
    """The table, without columns that have neither a heading nor a value."""
    described = zip(layout.headings, layout.labels, columns, strict=True)
    kept = [(heading, label, cells) for heading, label, cells in described if heading or _has_values(cells)]
    row_names = None
    if layout.headed and len(kept) > 1 and not kept[0][0]:
        row_names = Names(map(as_text, kept.pop(0)[2]))
    variables, unparsed = [], []
    for heading, label, cells in kept:
        if isinstance(cells, np.ndarray):
            variable = Variable(heading, "numbers", cells)
        else:
            variable = variable_of(heading, cells, notation)
            unparsed.append(variable)
        variables.append(variable._replace(label=label) if label else variable)
    make_infinities_missing([each.name for each in unparsed], [each.values for each in unparsed], reading)
    table = table_of(variables, reading, row_names)
    if mixed := [variable.name for variable in table if variable.type == "numbers and words"]:
        reading.note(f"Words stand among the numbers of {listing(mixed)}.")
    return table


def _has_values(cells: Cells) -> bool:
    return not np.isnan(cells).all() if isinstance(cells, np.ndarray) else any(cell != "" for cell in cells)
