"""How each form of report shows sentences, commands and notes, and the edges of a table's layout."""

import json
import re

import numpy as np
import pytest

from interp import render
from interp.model.matrix import Matrix
from interp.model.plots import Axis, Layer, Panel, Plot
from interp.model.results import ColumnGroup, Echo, Heading, Note, Style, Table, Text
from interp.render import text

OUTPUTS = [
    Echo("A<\n\nB", wanted=True),
    Note("n<"),
    Echo("C", wanted=False),
    Heading("漢<"),
    Text("t<\nu", {"p": np.nan, "n": np.int64(3), "by": "x"}),
    Text("  v<", verbatim=True),
    Note("w<", "warning"),
    Note("e<```", "error"),
    Echo("D", wanted=False),
]


def test_text_has_no_notes_and_only_the_commands_asked_for():
    assert render.report("text", OUTPUTS) == "> A<\n>\n> B\n漢<\n===\n\nt<\nu\n\n  v<\n\n"


def test_markdown_has_commands_warnings_and_errors():
    blocks = ["```\nA<\n\nB\nC\n```", "## 漢&lt;", "t&lt;  \nu", "```\n  v<\n```", "> **Warning:** w&lt;"]
    assert render.report("markdown", OUTPUTS) == "\n\n".join([*blocks, "````\ne<```\n````", "```\nD\n```\n"])


def test_html_has_everything():
    page = render.report("html", OUTPUTS)
    assert '<meta charset="utf-8">' in page
    assert "@media print" in page
    assert page.partition('<div class="sycrun">\n')[2].partition("\n</div>")[0] == (
        '<pre class="commands">A&lt;\n\nB</pre>\n<p class="note">n&lt;</p>\n<pre class="commands">C</pre>\n'
        '<h2>漢&lt;</h2>\n<p>t&lt;\nu</p>\n<pre>  v&lt;</pre>\n<p class="warning">w&lt;</p>\n'
        '<pre class="error">e&lt;```</pre>\n<pre class="commands">D</pre>'
    )


def test_json_has_everything():
    entries = json.loads(render.report("json", OUTPUTS))
    types = ["command", "note", "command", "heading", "text", "text", "warning", "error", "command"]
    assert [entry["type"] for entry in entries] == types
    assert [entry["text"] for entry in entries] == [output.text for output in OUTPUTS]
    assert entries[4]["figures"] == {"p": None, "n": 3, "by": "x"}


def test_a_json_plot_has_the_keys_in_the_manual():
    panel = Panel([Layer("points", [1], [np.inf], "L")], Axis("X", categories=["a"]), Axis("Y"), "P")
    (entry,) = json.loads(render.report("json", [Plot("k", "T", [panel])]))
    x, y = {"label": "X", "categories": ["a"]}, {"label": "Y", "categories": []}
    plain = {"limits": [None, None], "scale": "linear"}
    assert entry["panels"] == [{"title": "P", "x": x | plain, "y": y | plain}]
    assert entry["layers"] == [{"panel": 0, "mark": "points", "label": "L", "x": [1], "y": [None]}]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (r"\`~#&", r"\\\`\~\#&amp;"),
        ("_a_b_", r"\_a_b\_"),
        ("- a-b", r"\- a-b"),
        (" + a", r"\+ a"),
        ("==", r"\=="),
        ("1. or 2.", r"1\. or 2."),
        ("1) a", r"1\) a"),
        ("a: http://b", r"a: http\://b"),
    ],
)
def test_markdown_escapes_only_what_it_would_obey(typed, written):
    assert render.report("markdown", [Text(typed)]) == f"{written}\n"


@pytest.mark.parametrize(("form", "sign"), [("html", "&lt;x"), ("markdown", "&lt;x"), ("text", "<x")])
def test_every_part_of_a_table_is_made_safe(form, sign):
    odd = "<x\x1b"
    table = Table(odd, Matrix.of_columns({f"{odd}$": [odd]}, [odd]), footnote=odd)
    shown = render.report(form, [table])
    assert shown.count(sign) == 5
    assert form == "html" or "\x1b" not in shown + render.report(form, [Heading(odd), Text(odd)])


@pytest.mark.parametrize("plots", [60, 61])
def test_html_draws_the_first_60_plots(plots, monkeypatch):
    monkeypatch.setattr(
        "interp.render.gallery.picture", lambda plot, suffix: (b"", ())
    )  # Drawing them all would take seconds.
    page = render.report("html", [Plot("k", f'"{number}', []) for number in range(plots)])
    assert re.findall(r'alt="&quot;(\d+)"', page) == [str(number) for number in range(60)]
    assert re.findall("Only the first.*drawn", page) == ["Only the first 60 of 61 plots are drawn"] * (plots - 60)


def lines(table, **options):
    return text.piece(table, **options).splitlines()[1:-1]


def test_text_wraps_between_words_only():
    assert text.piece(Text("aa well-known\nunbreakable"), width=10) == "aa\nwell-known\nunbreakable\n\n"
    assert text.piece(Heading("abcd"), width=3) == "abcd\n===\n\n"


def test_rows_without_labels_have_no_column_for_them():
    table = Table("t", Matrix.of_columns({"s$": ["a"], "x": [1]}), numbered=False)
    assert render.report("markdown", [table]) == "**t**\n\n| s$ | x |\n| :-- | --: |\n| a | 1.000 |\n"
    assert (
        '<h3>t</h3><table><thead><tr><th class="text" scope="col">s$</th><th scope="col">x</th></tr></thead><tbody>\n'
        '<tr><td class="text">a</td><td>1.000</td></tr>\n</tbody></table></section>'
    ) in render.report("html", [table])


@pytest.mark.parametrize(("numbered", "label"), [(True, "2"), (False, "")])
def test_a_row_without_a_name_among_named_ones(numbered, label):
    table = Table("t", Matrix.of([[1], [2]], ["a", ""], ["x"]), numbered=numbered)
    assert f"| a | 1.000 |\n| {label} | 2.000 |" in render.report("markdown", [table])
    page = render.report("html", [table])
    assert '<tr><td></td><th scope="col">x</th>' in page
    assert f'<th scope="row">{label}</th>' in page


def test_decimals_widths_and_blanks_go_by_column():
    matrix = Matrix.of([[3, -0.3], [4, 0.29]], None, ["N", "F"])
    table = Table("t", matrix, decimals={"N": 0}, blank_below={"F": 0.3}, style=Style(decimals=1, width=12))
    assert lines(table) == [f" {'N':>12}{'F':>12}", f"1{'3':>12}{'-0.3':>12}", f"2{'4':>12}"]


def test_a_panel_takes_a_column_that_just_fits_and_a_triangles_empty_rows_are_dropped():
    table = Table("t", Matrix.of(np.ones((3, 3))), triangle=True)
    first = ["         1        2", "1    1.000", "2    1.000    1.000", "3    1.000    1.000"]
    assert lines(table, width=19) == [*first, "", "         3", "3    1.000"]
    assert lines(table, width=18).count("") == lines(table, width=5).count("") == 2
    page = render.report("html", [Table("t", Matrix.of(np.ones((14, 14))), triangle=True)])
    assert [part.count('scope="row"') for part in page.split("<table>")[1:]] == [14, 2]


def test_a_shortened_table_has_dots_between_its_corners():
    groups = [ColumnGroup("A", range(4)), ColumnGroup("B", range(4, 25))]
    emphasis = np.zeros((61, 25), bool)
    emphasis[51, 0] = True
    table = Table("t", Matrix.of(np.ones((61, 25))), footnote="F.", may_shorten=True, groups=groups, emphasis=emphasis)
    _, rules, headings, *rows, footnote = lines(table, shorten=True)
    assert headings.split() == ["1", "2", "3", "4", "...", "22", "23", "24", "25"]
    assert rules[headings.index("...")] == " "
    assert [row.split()[0] for row in rows] == [*map(str, range(1, 11)), "...", *map(str, range(52, 62))]
    assert (rows[10].split(), rows[11].split()[1]) == (["..."] * 10, "1.000*")
    assert footnote.startswith("F. This is part of")
    assert "61 x 25" in footnote
