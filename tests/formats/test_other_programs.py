"""Files that R's haven and xlwt wrote. Their makers are other_programs.R and make_xls.py in tests/expected."""

from pathlib import Path

import numpy as np
import pytest

from interp import Matrix
from tests.support import FIXTURES, opened, refusal, same_table

CASES = Matrix.of_columns(
    {
        "id": [1, 2, 3, 4],
        "score": [0.1, np.nan, -2.5e10, 1 / 3],
        "town$": ["Zürich", "", "two words", "007x"],
        "a_rather_long_name": [5, 6, np.nan, 8],
    }
)
WORKBOOK = FIXTURES / "xlwt.xls"


@pytest.mark.parametrize("name", ["haven.sas7bdat", "haven.sav", "haven.dta"])
def test_a_file_from_haven(name):
    same_table(opened(FIXTURES / name), CASES)


@pytest.mark.parametrize("sheet", ["1", "cases"])
def test_a_sheet_of_an_old_workbook(sheet):
    same_table(opened(WORKBOOK, f"SHEET={sheet}"), CASES)


def test_a_title_dates_and_truth_values_in_an_old_workbook():
    visits = Matrix.of_columns({"day$": ["2020-02-29", "2020-03-01"], "paid": [1, 0], "fee": [12.5, 7]})
    same_table(opened(WORKBOOK, "SHEET=2"), visits)


def test_an_old_workbook_with_two_tables_asks_which(session):
    assert "Cases and Visits" in refusal(session, f"USE '{WORKBOOK}'")


@pytest.mark.parametrize(("name", "options"), [("haven.sas7bdat", "TYPE=SAS"), ("xlwt.xls", "TYPE=XLS SHEET=1")])
def test_type_names_the_format_of_a_file_with_another_suffix(name, options):
    Path("export.bin").write_bytes((FIXTURES / name).read_bytes())
    same_table(opened("export.bin", options), CASES)


@pytest.mark.parametrize("name", ["haven.sas7bdat", "xlwt.xls"])
def test_a_file_cut_short_is_refused(session, name):
    Path(name).write_bytes((FIXTURES / name).read_bytes()[:700])
    assert "damaged" in refusal(session, f"USE '{name}'")


@pytest.mark.parametrize("name", ["f.sas7bdat", "f.xls"])
def test_these_formats_are_not_written(session, folder, name):
    refusal(session, f"USE usdata\nDSAVE '{name}'")
    assert list(folder.iterdir()) == []
