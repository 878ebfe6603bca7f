"""How each form of report draws what a table may ask for."""

import json

import numpy as np
import pytest

from interp import render
from interp.model.matrix import Matrix
from interp.model.results import ColumnGroup, Table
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


def intervals(heading="95% CI"):
    matrix = Matrix.of([[1, 0.5, 1.5]], ["x"], ["B", "Lower", "Upper"])
    return Table("t", matrix, groups=[ColumnGroup(heading, range(1, 3))])


def test_a_heading_spans_its_columns_in_text():
    assert lines(intervals()) == [
        "                 95% CI",
        "            ----------------",
        "         B    Lower    Upper",
        "x    1.000    0.500    1.500",
    ]


def test_a_long_heading_widens_its_columns_by_its_width_on_screen():
    assert lines(intervals("漢" * 10)) == [
        "            " + "漢" * 10,
        "            --------------------",
        "         B      Lower      Upper",
        "x    1.000      0.500      1.500",
    ]


def test_a_group_moves_whole_to_the_next_panel_if_it_fits_there():
    assert lines(intervals(), width=20) == [
        "         B",
        "x    1.000",
        "",
        "        95% CI",
        "   ----------------",
        "     Lower    Upper",
        "x    0.500    1.500",
    ]


@pytest.mark.parametrize("ends", [["Lower", "Upper"], ["LOWER", "UPPER"]])
def test_the_ends_of_an_interval_stay_in_one_panel_if_they_can(ends):
    table = Table("t", Matrix.of([[1, 0.5, 1.5, 9]], ["x"], ["B", *ends, "N"]))

    def headings(width):
        return [line.split() for line in lines(table, width=width)[::3]]

    assert headings(20) == [["B"], ends, ["N"]]
    assert headings(30) == [["B", *ends], ["N"]]
    assert headings(12) == [["B"], ends[:1], ends[1:], ["N"]]


def test_a_group_that_must_be_split_is_headed_in_each_panel():
    table = Table("t", Matrix.of(np.ones(30)), groups=[ColumnGroup("All of them", range(30))])
    found = lines(table, width=40)
    assert [line.strip() for line in found].count("All of them") == 8
    assert max(map(len, found)) <= 40
    assert shown("html", table).count("All of them") == shown("html", table).count("<table>") > 1


def test_groups_keep_to_their_columns_in_a_shortened_table():
    groups = [ColumnGroup("A", range(2, 28)), ColumnGroup("B", range(28, 30))]
    table = Table("t", Matrix.of(np.ones(30)), may_shorten=True, groups=groups)
    _, rules, headings, *_ = lines(table, shorten=True)
    first, second = rules.split()
    assert headings[rules.index("-") :][: len(first)].split() == ["3", "4", "...", "27", "28"]
    assert headings[-len(second) :].split() == ["29", "30"]


def test_groups_in_the_other_forms_stay_text():
    table = intervals("<b>|\x1b")
    assert '<td colspan="1"></td><th class="group" colspan="2" scope="col">&lt;b&gt;| </th>' in shown("html", table)
    assert r"| B | &lt;b&gt;\|: Lower | &lt;b&gt;\|: Upper |" in shown("markdown", table)
    assert json.loads(shown("json", table))[0]["groups"] == [{"heading": "<b>|\x1b", "columns": [1, 2]}]
    assert "\x1b" not in shown("text", table)


def salient():
    matrix = Matrix.of_columns({"F": [-0.75, 0.25, 0.01], "Item$": ["b", "<i>*", ""]})
    emphasis = np.array([[True, False], [False, True], [True, True]])
    return Table("t", matrix, blank_below={"F": 0.1}, emphasis=emphasis)


def test_emphasis_in_text_keeps_decimals_in_line_and_passes_over_blanks():
    assert lines(salient()) == [
        "        F   Item$",
        "1  -0.750*  b",
        "2   0.250   <i>**",
        "3",
    ]


def test_emphasis_in_the_other_forms():
    page = shown("html", salient())
    assert "<td><strong>-0.750</strong></td>" in page
    assert "<strong>&lt;i&gt;*</strong>" in page
    assert page.count("<strong>") == 2
    assert "| 1 | **-0.750** | b |\n| 2 | 0.250 | **&lt;i&gt;\\*** |\n| 3 |  |  |" in shown("markdown", salient())
    assert json.loads(shown("json", salient()))[0]["emphasis"] == [[0, 0], [1, 1], [2, 0], [2, 1]]


def test_emphasis_keeps_to_its_cells_in_a_shortened_table():
    values = np.arange(100.0)[:, None]
    table = Table("t", Matrix.of(values), may_shorten=True, emphasis=np.isin(values, [9, 50, 90]))
    assert [line.split()[1] for line in lines(table, shorten=True) if "*" in line] == ["9.000*", "90.000*"]
