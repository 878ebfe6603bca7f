"""The short cuts for wide files and for columns of words give what the general path gives."""

import re
from pathlib import Path

import pytest

from interp import formats
from interp.errors import SycError
from interp.formats import cells, text
from interp.formats.tables import Reading
from interp.formats.text import large

WIDTH = 130
ODD_CELLS = ["2", "", "NA", "nan", "-inf", "007", "1_0", "0x1", "word", " 3 ", '"4"', "1e400", "9007199254740993", "#5"]


def outcome(path, **options):
    notes = []
    try:
        table = formats.read(path, Reading(notes.append, **options))
    except SycError as error:
        return error.message
    return [(each.name, each.type, list(map(str, each.values))) for each in table], notes


def wide_rows():
    cases = [
        [str(row * column % 7 + column % 2 / 4).removesuffix(".0") for column in range(WIDTH)] for row in range(60)
    ]
    return [[f"v{column}" for column in range(WIDTH)], *cases]


def check_in_blocks(rows, folder, monkeypatch, separator=",", end="\n", **options):
    path = Path(folder, "wide.txt")
    path.write_bytes("".join(separator.join(row) + end for row in rows).encode())
    whole = outcome(path, **options)
    monkeypatch.setattr(text, "LARGE", 1000)
    monkeypatch.setattr(text, "_LEAST_TAIL", 200)
    monkeypatch.setattr(text, "table_in", None)
    assert outcome(path, **options) == whole


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("line", [2, 30, 60])
@pytest.mark.parametrize("cell", ODD_CELLS)
def test_a_cell_of_a_wide_file(cell, line, separator, tmp_path, monkeypatch):
    rows = wide_rows()
    rows[line][110] = cell
    check_in_blocks(rows, tmp_path, monkeypatch, separator)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("length", [0, WIDTH - 1, WIDTH, WIDTH + 1])
def test_a_row_of_a_wide_file(length, end, tmp_path, monkeypatch):
    rows = wide_rows()
    rows[30] = ["1"] * length
    check_in_blocks(rows, tmp_path, monkeypatch, end=end)


def test_a_missing_code_in_a_wide_file(tmp_path, monkeypatch):
    check_in_blocks(wide_rows(), tmp_path, monkeypatch, missing=("3",))


@pytest.mark.parametrize("others", [["1", "2", "3"], ["inf", "Infinity", "INF"], ["$1", "2%", "NA"]])
@pytest.mark.parametrize("words", [[], ["a"], ["a"] * 5, ["e5", "info", "b"], ["a", "b", "c", "d"]])
def test_a_column_with_words(words, others, tmp_path, monkeypatch):
    path = tmp_path / "words.txt"
    path.write_text("x\ty\n" + "".join(f"1\t{cell}\n" for cell in [*others, *words]))
    found = outcome(path)
    monkeypatch.setattr(cells, "_WORD", re.compile("(?!)"))
    assert outcome(path) == found


def test_a_column_of_words_needs_no_decimal_mark(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("x\ty\n1\tnone\n2\t1,234\n3\tsome\n4\tmany\n")
    assert outcome(path)[0][1] == ("y$", "text", ["none", "1,234", "some", "many"])


@pytest.mark.parametrize("few_cells", [0, 1e9], ids=["polars", "numpy"])
@pytest.mark.parametrize("cell", ODD_CELLS)
def test_a_cell_of_a_tall_file(cell, few_cells, tmp_path, monkeypatch):
    monkeypatch.setattr(large, "_FEW_CELLS", few_cells)
    rows = [["x", "y"], *([str(row), str(row / 8)] for row in range(4000))]
    rows[2000][1] = cell
    check_in_blocks(rows, tmp_path, monkeypatch)


@pytest.mark.parametrize("others", [["b", "", "é", "NA", "a"], ["1", "2.5", ""], ["007", "12"], ["1,234", "5,678"]])
def test_a_long_column_kept_as_written(others, tmp_path, monkeypatch):
    rows = [["x", "y", "z$"], ["1", "a", "a"], *(["1", cell, cell] for cell in others * 200)]
    check_in_blocks(rows, tmp_path, monkeypatch, "\t")


@pytest.mark.parametrize("odd_row", [['5"', "1", "a"], [], ["1", "2", '"two\nlines"'], ["1", "2", '"a" and "b"']])
def test_only_the_rows_near_an_irregular_one_are_read_one_by_one(odd_row, tmp_path, monkeypatch):
    rows = [["x", "y", "z$"], *([str(row), str(row / 8), '"a, b"'] for row in range(20_000))]
    rows[9000] = odd_row
    counts, columns_of = [], large.columns_of
    monkeypatch.setattr(large, "columns_of", lambda rows, layout: counts.append(len(rows)) or columns_of(rows, layout))
    check_in_blocks(rows, tmp_path, monkeypatch)
    assert max(counts[1:]) < 50  # The first are the sample.


@pytest.mark.parametrize("last_row", [["1", "a"], ["1", "a", "b"], ["1", '"open']])
def test_quotations_of_many_lines_among_stray_quotes(last_row, tmp_path, monkeypatch):
    notes = ["plain", '5"', '"a\n""b"",\n\nc"', '"' + "1,long\n" * 300 + '"']
    rows = [["x", "note$"], *[["1", "a"]] * 300, *([str(row), notes[row * row % 7 % 4]] for row in range(200))]
    check_in_blocks([*rows, ["1", notes[3]], last_row, *[["1", "a"]] * 300], tmp_path, monkeypatch)


@pytest.mark.parametrize("separator", [";", ","])
@pytest.mark.parametrize("date", ["1 May", "01.05.2024"])
@pytest.mark.parametrize("cell", [*ODD_CELLS, "1.234", "1.5", ".", '"1.234,5"', '"1,2,3"', '",5"', '"-1,5e3"', '"5,"'])
def test_a_cell_among_decimal_commas(cell, date, separator, tmp_path, monkeypatch):
    quote = '"' if separator == "," else ""
    rows = [["x", "y", "day"], *([str(row), f"{quote}{row},25{quote}", date] for row in range(600))]
    rows[400][1] = cell.strip('"') if separator == ";" else cell
    check_in_blocks(rows, tmp_path, monkeypatch, separator)


def test_a_file_whose_first_chunk_has_few_rows_is_read_in_blocks(tmp_path, monkeypatch):
    chunks_of = text.chunks_of
    monkeypatch.setattr(text, "chunks_of", lambda path, reading, *more: chunks_of(path, reading, *more or [2000]))
    check_in_blocks(wide_rows(), tmp_path, monkeypatch)


def test_a_row_may_be_named_as_missing_is_written(tmp_path, monkeypatch):
    rows = [["", "x"], *([f"r{row}", "1.5"] for row in range(4000))]
    rows[2001] = ["NA", "NA"]
    check_in_blocks(rows, tmp_path, monkeypatch)
    assert formats.read(tmp_path / "wide.txt", Reading(print)).row_names[2000] == "NA"


def test_a_quoted_number_may_mean_missing_in_a_tall_file(tmp_path, monkeypatch):
    rows = [["x", "y"], *([str(row), "999"] if row % 50 == 40 else ["1", "2.5"] for row in range(4000))]
    check_in_blocks(rows, tmp_path, monkeypatch, missing=("999",))


@pytest.mark.parametrize("gap", [".", "#N/A", "NaN"])
@pytest.mark.parametrize("cell", ["NA", ".", "word", "1"])
def test_a_tall_file_with_its_own_word_for_missing(gap, cell, tmp_path, monkeypatch):
    rows = [["x", "y", "z$"], *([str(row), "2.5" if row % 3 else gap, gap] for row in range(2000))]
    rows[1000][1] = cell
    check_in_blocks(rows, tmp_path, monkeypatch)


@pytest.mark.parametrize(("top", "bottom"), [("```csv\nx,y", "```"), ("x,y\n-------", "-------")])
def test_a_large_pasted_table(top, bottom, tmp_path, monkeypatch):
    path = tmp_path / "pasted.txt"
    path.write_text("\n".join([top, *["1,2"] * 20_000, bottom]))
    monkeypatch.setattr(text, "LARGE", 1000)
    assert outcome(path)[0] == [("x", "numbers", ["1.0"] * 20_000), ("y", "numbers", ["2.0"] * 20_000)]
