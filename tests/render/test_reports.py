import json
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from interp import Matrix, render
from interp.model.results import Table
from tests.support import refusal

HOSTILE = "<script>alert(1)</script> | *x* [a](b) $1 $2 \x1b[31m"


@pytest.fixture
def results(session):
    session.data = {"name": [HOSTILE] * 3 + ["b"] * 3, "x": [1, 2, 4, 1, 2, 3], "y": [2, 1, 5, 1, 3, 2]}
    return session.run(f"NOTE '{HOSTILE}'\nLIST\nBY name\nFACTOR\nESTIMATE / NUMBER=2 NAME=m\nMATCH m")


def test_html_is_self_contained_and_users_text_stays_text(results):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = (
        lambda tag, attributes: tags.append((tag, dict(attributes))),
        texts.append,
    )
    parser.feed(render.report("html", results))
    assert not {"script", "link", "a"} & {tag for tag, _ in tags}
    assert [attributes["src"][:22] for tag, attributes in tags if tag == "img"] == ["data:image/png;base64,"] * 10
    assert HOSTILE in texts


def test_markdown_and_text_escape_what_would_be_obeyed(results):
    assert r"| 1 | &lt;script&gt;alert(1)&lt;/script&gt; \| \*x\* \[a\](b) \$1 $2" in render.report("markdown", results)
    assert "\x1b" not in render.report("text", results)


def test_json_has_full_precision_and_null_for_missing(session):
    (table,) = json.loads(render.report("json", session.run("MAT a=[(1/3) .]\nSHOW a")))
    assert (table["title"], table["columns"], table["values"]) == ("a", ["1", "2"], [[1 / 3, None]])


def test_a_wide_table_wraps_in_panels_and_loses_no_cell(session):
    session["m"] = values = np.arange(120.0).reshape(2, 60) * 1001
    text = str(session.run("SHOW m"))
    assert max(map(len, text.splitlines())) <= 100
    assert sorted(map(float, re.findall(r"\d+\.\d+", text))) == sorted(values.ravel())


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_gsave_writes_the_last_plot(suffix, start, session):
    assert "no such plot" in refusal(session, "GSAVE p")
    session.run(f"USE youth\nFACTOR\nPRINT NONE\nESTIMATE / NUMBER=PARALLEL\nGSAVE p.{suffix} / SCREE\nPIE x\nGSAVE q")
    assert [path.read_bytes()[: len(start)] for path in Path().iterdir()] == [start]


def test_output_copies_results_to_a_file(session):
    session.run("NOTE 'one'\nOUTPUT log\nNOTE 'two'\nOUTPUT *\nNOTE 'three'")
    assert Path("log.txt").read_text().split() == ["two"]


def report_of(sycrun, suffix, commands):
    done = sycrun("-c", commands, "-o", f"report.{suffix}")
    assert done.returncode == 0, done.stderr
    return Path(f"report.{suffix}").read_text(encoding="utf-8")


SELECTED = "INPUT name$ x\nRUN\nAnn 1\nBo 22\nCy 3\n~\nSELECT x>2\nLIST"


def test_a_markdown_table_has_text_on_the_left_and_numbers_on_the_right(sycrun):
    table = "|  | name$ | x |\n| :-- | :-- | --: |\n| 2 | Bo | 22.000 |\n| 3 | Cy | 3.000 |"
    assert f"**Cases**\n\n{table}\n\nSELECT x&gt;2.\n" in report_of(sycrun, "md", SELECTED)


def test_a_json_table_has_its_labels_and_its_footnote(sycrun):
    (table,) = (entry for entry in json.loads(report_of(sycrun, "json", SELECTED)) if entry["type"] == "table")
    assert table == {
        "type": "table",
        "title": "Cases",
        "rows": ["2", "3"],
        "columns": ["name$", "x"],
        "values": [["Bo", 22], ["Cy", 3]],
        "footnote": "SELECT x>2.",
    }


def test_an_html_table_has_its_labels_and_its_footnote(sycrun):
    page = report_of(sycrun, "html", SELECTED)
    assert '<tr><th scope="row">2</th><td class="text">Bo</td><td>22.000</td></tr>' in page
    assert '<p class="footnote">SELECT x&gt;2.</p>' in page


def test_a_plain_table_has_text_on_the_left_and_numbers_on_the_right(session):
    lines = str(session.run(SELECTED)).splitlines()
    assert [line.split() for line in lines[1:5]] == [
        ["name$", "x"],
        ["2", "Bo", "22.000"],
        ["3", "Cy", "3.000"],
        ["SELECT", "x>2."],
    ]
    assert lines[1].index("name$") == lines[2].index("Bo")
    assert len({len(line) for line in lines[1:4]}) == 1


@pytest.mark.parametrize(("command", "cells"), [("LIST", 3 * 30), ("CORR\nPEARSON", 30 * 31 // 2)])
def test_the_panels_of_a_wide_html_table_lose_no_cell(command, cells, session):
    session.data = {f"x{j}": column for j, column in enumerate(np.random.default_rng(0).normal(size=(30, 3)))}
    session.run(f"FORMAT 6\nOUTPUT report.html\n{command}\nOUTPUT *")
    page = Path("report.html").read_text(encoding="utf-8")
    assert page.count("<table>") > 1
    assert len(re.findall(r"<td>-?\d+\.\d+</td>", page)) == cells


@pytest.mark.parametrize("kept", [1, 3])
def test_the_scree_plot_fills_in_the_roots_that_are_kept(kept, session):
    session.run(f"USE youth\nFACTOR\nESTIMATE / NUMBER={kept}\nGSAVE p.svg / SCREE")
    fills = re.findall(r'<use [^>]*style="fill: (#\w+)', Path("p.svg").read_text(encoding="utf-8"))
    assert fills.count("#0072b2") == kept + 1, "the legend has one more"


@pytest.mark.parametrize(
    ("form", "shown"),
    [("text", "Source x a 1.000"), ("markdown", "| Source | x |"), ("html", 'scope="col">Source</th>')],
)
def test_the_row_names_may_have_a_heading(form, shown):
    table = Table("T", Matrix.of(1, ["a"], ["x"]), corner="Source")
    assert shown in " ".join(render.report(form, [table]).split())


def test_the_text_of_a_note_is_shown_once(sycrun):
    commands = "REM Why\nNOTE 'Wave 1'\nNOTE 'Wave 2'\nMAT a=1"
    assert sycrun("--echo", "-c", commands).stdout == "> REM Why\nWave 1\n\nWave 2\n\n> MAT a=1\n"
    entries = json.loads(sycrun("--format", "json", "-c", commands).stdout)
    assert [(entry["type"], entry["text"]) for entry in entries] == [
        ("command", "REM Why"),
        ("text", "Wave 1"),
        ("text", "Wave 2"),
        ("command", "MAT a=1"),
    ]
