"""Workbooks as people keep them: hidden sheets, charts, merged cells, error values, and files that are none."""

import shutil
import struct
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import xlsxwriter

from interp.formats import excel
from interp.formats.tables import Reading
from tests.support import FIXTURES, close, opened, refusal, said

CASES = FIXTURES / "cases"
OLD_WORKBOOK = (FIXTURES / "xlwt.xls").read_bytes()


def workbook(rows, merged=(), corner=(0, 0)):
    with xlsxwriter.Workbook("f.xlsx") as book:
        sheet = book.add_worksheet()
        for cells in merged:
            sheet.merge_range(cells, "")
        for line, row in enumerate(rows, corner[0]):
            for place, cell in enumerate(row, corner[1]):
                if cell == "#N/A":
                    sheet.write_formula(line, place, "=NA()", value=cell)
                else:
                    sheet.write(line, place, cell)
    return "f.xlsx"


def zipped(name, parts):
    with ZipFile(name, "w") as archive:
        for part, content in parts.items():
            archive.writestr(part, content)
    return name


def ods(*rows, manifest=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
        "content.xml": content,
    }
    return zipped("f.ods", parts)


def ods_cell(value, more=""):
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return f"<table:table-cell office:value-type={kind} {more}><text:p>{value}</text:p></table:table-cell>"


@pytest.fixture
def cells_of(monkeypatch):
    """The cells of a sheet, before a table is made of them."""
    monkeypatch.setattr(excel, "table_in", lambda rows, reading: [row.cells for row in rows])
    return lambda name, **options: excel.read(Path(name), Reading(print, **options), ".xlsx")


def test_a_workbook_with_macros():
    assert np.shape(opened(CASES / "macros.xlsm")) == (40, 6)


def test_a_binary_workbook():
    def record(kind, content=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(content)]) + content

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def row(line, kind, value):
        return record(0, struct.pack("<I", line) + bytes(21)) + record(kind, bytes(8) + value)

    cells = row(0, 6, text("x")) + row(1, 5, struct.pack("<d", 1.5)) + row(2, 3, b"\x2a")
    sheet = [record(129), record(148, struct.pack("<4I", 0, 2, 0, 0)), record(145), cells, record(146), record(130)]
    book = [record(131), record(143), record(156, bytes(8) + text("rId1") + text("Data")), record(144), record(132)]
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts = {
        "_rels/.rels": link.format(f"{kinds}/officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": b"".join(book),
        "xl/_rels/workbook.bin.rels": link.format(f"{kinds}/worksheet", "worksheets/sheet1.bin"),
        "xl/worksheets/sheet1.bin": b"".join(sheet),
    }
    close(opened(zipped("f.xlsb", parts)), [[1.5], [np.nan]])


def test_an_opendocument_sheet_with_a_merged_cell(session):
    name = ods(
        "<table:table-cell/>",
        ods_cell("x") + ods_cell("y") + ods_cell("dose"),
        ods_cell(1, 'table:number-columns-repeated="2"') + ods_cell(10, 'table:number-rows-spanned="2"'),
        ods_cell(2) + ods_cell(5) + "<table:covered-table-cell/>",
    )
    assert "1 merged cell" in said(session.run(f"USE {name}"))
    close(session.data, [[1, 1, 10], [2, 5, 10]])


def test_a_row_of_errors_as_libreoffice_saves_it():
    error = (
        '<table:table-cell table:formula="of:=NA()" office:value-type="string" office:string-value=""'
        ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
        ' calcext:value-type="error"><text:p>#N/A</text:p></table:table-cell>'
    )
    close(opened(ods(ods_cell("x"), ods_cell(1), error)), [[1], [np.nan]])


def test_a_workbook_under_another_workbooks_suffix():
    shutil.copy(CASES / "macros.xlsm", "f.xls")
    assert np.shape(opened("f.xls")) == (40, 6)


@pytest.mark.parametrize(("name", "hidden"), [("hidden-first.xlsx", "Old"), ("hidden-second.xlsx", "Lookup")])
def test_a_hidden_sheet_is_read_only_when_named(session, name, hidden):
    assert f"1 hidden sheet: {hidden}" in said(session.run(f"USE '{CASES / name}'"))
    close(session.data.column(0), [1, 2, 3, 4, 5])
    assert "is a hidden one" in said(session.run(f"USE '{CASES / name}' / SHEET={hidden}"))
    close(session.data.column(0), [100, 200, 300, 400, 500])


def test_data_only_in_a_hidden_sheet(session):
    with xlsxwriter.Workbook("f.xlsx") as book:
        book.add_worksheet()
        sheet = book.add_worksheet("Raw")
        sheet.write_column("A1", ["x", 1])
        sheet.hide()
    assert "SHEET='Raw'" in refusal(session, "USE f.xlsx")


@pytest.mark.parametrize("between", ["", "LET z=x+y"])
def test_a_chart_sheet_is_no_obstacle_and_outlives_a_save(session, between):
    shutil.copy(CASES / "chart-sheet.xlsx", "f.xlsx")
    assert "holds a chart" in refusal(session, "USE f.xlsx / SHEET=Figure")
    assert "kept as f.bak1.xlsx" in said(session.run(f"USE f.xlsx\n{between}\nDSAVE f.xlsx"))
    assert Path("f.bak1.xlsx").read_bytes() == (CASES / "chart-sheet.xlsx").read_bytes()


def test_rows_of_error_values_are_cases(session):
    notes = said(session.run(f"USE '{CASES / 'error-rows.xlsx'}'"))
    assert "4 error values as missing: #N/A and #DIV/0!" in notes
    assert "Kept 2 rows" in notes
    close(session.data, [[1, 2], [np.nan] * 2, [3, 5], [4, 1], [np.nan] * 2])


@pytest.mark.parametrize("headings", [[["x", "y"]], []])
def test_the_first_case_may_be_error_values(headings):
    name = workbook([*headings, ["#N/A", "#N/A"], [1, 2], [4, 3], ["#N/A", ""]])
    close(opened(name), [[np.nan] * 2, [1, 2], [4, 3], [np.nan] * 2])


def test_merged_cells_give_their_value_to_each_case(session):
    assert "2 merged cells" in said(session.run(f"USE '{CASES / 'merged.xlsx'}'"))
    close(session.data.column(0), [10, 10, 10, 20, 20, 20])


@pytest.mark.parametrize("values", [[1, 2, 3], ["Agree", "Agree", "Disagree"]])
@pytest.mark.parametrize("header", [None, range(3, 5)])
def test_titles_headings_and_notes_stay_in_their_first_cell(cells_of, values, header):
    a, b, c = values
    above, note = [[2020, "", ""], ["group", "Mood", ""], ["", "calm", "alert"]], ["Note. Made up.", "", ""]
    merged = ["B2:D2", "B3:B4", "C3:D3", "B5:B6", "C6:D6", "B7:D7"]
    name = workbook([*above, ["A", a, b], ["", c, ""], note], merged, corner=(1, 1))
    assert cells_of(name, header=header) == [*above, ["A", a, b], ["A", c, c], note]


def test_a_merged_cell_adds_no_cases_and_an_empty_one_no_values(cells_of):
    name = workbook([["x", "y"], [1, ""], [2, ""], [3, 7]], ["B2:B3", "B4:B900", "F1:G2"])
    assert cells_of(name) == [["x", "y"], [1, ""], [2, ""], [3, 7]]


def test_text_cells_keep_their_zeros(cells_of):
    assert cells_of(workbook([["id"], ["007"], [7]])) == [["id"], ["007"], [7]]


def test_odd_time_stamps_are_no_damage(session):
    message = refusal(session, f"USE '{CASES / 'zip-times.xlsx'}'")
    assert "time stamps" in message
    assert "save it again" in message
    assert "damaged" not in message


def with_stream(name):
    return OLD_WORKBOOK.replace(
        "Workbook".ljust(20, "\0").encode("utf-16-le"), name.ljust(20, "\0").encode("utf-16-le")
    )


REFUSED = {
    "page.xls": (b"\xef\xbb\xbf\n<html><table><tr><td>1</td></tr></table></html>", "a web page"),
    "tabs.xls": (b"x\ty\n1\t2\n", "TYPE=TEXT"),
    "wide.xls": ("x\ty\n1\t2\n".encode("utf-16"), "TYPE=TEXT"),
    "paper.xlsx": (b"%PDF-1.7\n", "not a workbook"),
    "letter.xls": (with_stream("WordDocument"), "not a workbook"),
    "locked.xlsx": (with_stream("EncryptedPackage"), "password"),
    "locked.xls": (OLD_WORKBOOK.replace(b"\xe1\0\2\0\xb0\4", b"\x2f\0\2\0\1\0"), "password"),
    "cut.xlsx": ((CASES / "merged.xlsx").read_bytes()[:2000], "cut short"),
    "cut.xls": (OLD_WORKBOOK[:1500], "cut short"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_gives_the_real_cause(session, name):
    content, cause = REFUSED[name]
    Path(name).write_bytes(content)
    message = refusal(session, f"USE {name}")
    assert cause in message
    assert ("damaged" in message) == name.startswith("cut")


def test_archives_that_cannot_be_read(session):
    assert "not a workbook" in refusal(session, f"USE {zipped('f.xlsx', {'word/document.xml': '<w/>'})}")
    locked = ods(
        manifest="<manifest:file-entry><manifest:encryption-data></manifest:encryption-data></manifest:file-entry>"
    )
    assert "password" in refusal(session, f"USE {locked}")


def test_text_under_a_workbooks_name_opens_as_advised():
    Path("f.xls").write_text("x\ty\n1\t2\n")
    close(opened("f.xls", "TYPE=TEXT"), [[1, 2]])
