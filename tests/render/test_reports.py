import json
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from interp import render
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
    assert [attributes["src"][:22] for tag, attributes in tags if tag == "img"] == ["data:image/png;base64,"] * 5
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
    session.run(f"USE youth\nFACTOR\nPRINT NONE\nESTIMATE / NUMBER=PARALLEL\nGSAVE p.{suffix} / SCREE\nPLOT x\nGSAVE q")
    assert [path.read_bytes()[: len(start)] for path in Path().iterdir()] == [start]


def test_output_copies_results_to_a_file(session):
    session.run("NOTE 'one'\nOUTPUT log\nNOTE 'two'\nOUTPUT *\nNOTE 'three'")
    assert Path("log.txt").read_text().split() == ["two"]
