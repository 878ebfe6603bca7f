"""Labs in Markdown, and lessons as handouts."""

import re
from pathlib import Path

import docx
import pytest

from interp import render
from interp.model.results import Prose

LAB = """\
# A *lab*

See [this][later], $x^2$, $5 and $10. <script>alert(1)</script>

## One

```syc
MAT a=[2 3]
NOTE 'Said once'
```

```text
NOT RUN
```

## Two

1.  Square it.

    ```syc
    SHOW (a##2)
    REM Your turn
    ```

    What do you see?
2.  Why?

## Three

[later]: https://example.org/
"""
LESSON = """\
title = "Squares"

[[step]]
say = "Make `a`."
hint = "A hint."
answer = "MAT a=[7]"
check = ["a"]
then = "A remark."

[[step]]
say = "Is it odd?"
show = '''
SHOW (a##2)
'''
choices = ["No", "Yes"]
correct = 2
why = ["Look again.", "So it is."]
"""


def test_a_lab_sets_its_results_among_its_prose(sycrun):
    Path("lab.md").write_text(LAB)
    assert sycrun("lab.md", "-o", "lab.html").returncode == 0
    page = Path("lab.html").read_text()
    in_order = [
        "<title>A lab</title>",
        '<a href="https://example.org/">this</a>',
        "<msup><mi>x</mi><mn>2</mn></msup>",
        "$5 and $10. &lt;script&gt;",
        '<a href="#part3">Three</a>',
        '<pre class="commands">MAT a=[2 3]</pre>\n<p>Said once</p>',
        "NOT RUN",
        "<td>4.000</td><td>9.000</td>",
        "REM Your turn",
        '<p>What do you see?</p>\n<ol start="2">',
        '<h2 id="part3">Three</h2>',
    ]
    assert re.search(".*".join(map(re.escape, in_order)), page, re.DOTALL)


def test_a_lab_in_the_other_forms(sycrun):
    Path("lab.md").write_text(LAB, newline="\r\n", encoding="utf-8-sig")
    shown = sycrun("lab.md", "-c", "NOTE 'after'").stdout
    assert "> SHOW (a##2)\n" in shown
    assert (shown.count("Said once"), shown.count("after")) == (1, 1)
    written = sycrun("lab.md", "--format", "latex").stdout
    assert r"\href{https://example.org/}{this}, $x^2$, \$5 and \$10." in written
    assert r"\item[1.] Square it." in written
    sycrun("lab.md", "-o", "lab.docx")
    document = docx.Document("lab.docx")
    assert [each.text for each in document.paragraphs if each.style.name == "Heading 1"] == ["One", "Two", "Three"]
    assert [cell.text for cell in document.tables[0].rows[1].cells][-2:] == ["4.000", "9.000"]


@pytest.mark.parametrize("flags", [[], ["--check"]])
@pytest.mark.parametrize(("name", "text", "line"), [("lab.md", LAB, 21), ("l.toml", LESSON, 13)])
def test_an_error_gives_the_files_own_line(sycrun, name, text, line, flags):
    Path(name).write_text(text.replace("SHOW (a##2)", "SHOWW a"))
    done = sycrun(name, *flags)
    assert (done.returncode, done.stderr.split(":")[:2]) == (1, [name, str(line)])


def test_the_input_is_never_replaced(sycrun):
    Path("lab.md").write_text(LAB)
    assert sycrun("lab.md", "-o", "./lab.md").returncode == 2
    assert Path("lab.md").read_text() == LAB


def test_data_and_pictures_are_found_beside_the_lab_and_quit_ends_only_a_block(sycrun):
    Path("week").mkdir()
    Path("week/d.csv").write_text("x\n41\n")
    Path("week/p.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    Path("week/lab.md").write_text("```syc\nUSE d\nQUIT\n```\n![a](p.png) ![b](d.csv)\n```syc\nLIST\n```\n")
    done = sycrun("week/lab.md", "--format", "html")
    assert '<img alt="a" src="data:image/png;base64,iVBORw0KGgo="> b' in done.stdout
    assert "<td>41.000</td>" in done.stdout
    assert "The picture d.csv is left out" in done.stderr


def test_a_handout_has_its_answers_only_if_asked(sycrun):
    Path("l.toml").write_text(LESSON)
    handout, key = (sycrun("l.toml", "--format", "html", *flags).stdout for flags in ([], ["--answers"]))
    for shown in ("Make <code>a</code>.", "<td>49.000</td>", "(b) Yes"):
        assert shown in handout
        assert shown in key
    for secret in ("MAT a=[7]", "<td>7.000</td>", "A remark.", "Answer: (b)", "Look again."):
        assert secret not in handout
        assert secret in key


@pytest.mark.parametrize("flags", [[], ["--keep-going"]])
def test_a_handout_does_not_quote_an_answer_that_fails(sycrun, flags):
    Path("l.toml").write_text(LESSON.replace("MAT a=[7]", "MAT a=secret*7"))
    done = sycrun("l.toml", "--format", "html", *flags)
    assert done.returncode == 1
    assert "The answer that starts at line 6 of l.toml fails." in done.stdout
    assert "secret" not in done.stdout + done.stderr
    assert ("Is it odd?" in done.stdout) == bool(flags)
    assert "MAT a=secret*7" in sycrun("l.toml", "--answers", *flags).stderr


@pytest.mark.parametrize("name", ["week.md", "week.tex"])
def test_the_figures_of_a_key_do_not_stay_beside_its_handout(sycrun, name):
    Path("l.toml").write_text(LESSON.replace("MAT a=[7]", r"MAT a=[7]\nUSE usdata\nHISTOGRAM wine\nHISTOGRAM beer"))
    assert sycrun("l.toml", "--answers", "-o", name).returncode == 0
    _, edited = sorted(Path("week-figures").iterdir())
    edited.write_text("retouched")
    Path("week-figures/3-mine.png").write_text("mine")
    assert sycrun("l.toml", "-o", name).returncode == 0
    assert sorted(path.name for path in Path("week-figures").iterdir()) == [edited.name, "3-mine.png"]


def test_only_mathematics_passes_as_a_formula():
    assert r"\texttt{\textbackslash{}input\{x\}}" in render.report("latex", [Prose(r"$\input{x}$")])
    assert "<mtext>&lt;b&gt;</mtext>" in render.report("html", [Prose(r"$\text{<b>}$")])


def test_the_names_of_text_variables_are_no_formula():
    page = render.report("html", [Prose("STATE$, SCHOOL$ and R$^2$")])
    assert ("<p>STATE$, SCHOOL$ and R<math" in page, page.count("<math")) == (True, 1)


def test_aligned_equations_are_a_table():
    page = render.report("html", [Prose(r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$")])
    assert (page.count("<mtr>"), page.count("<mtd")) == (2, 4)


def test_the_example_runs(sycrun):
    done = sycrun(str(Path(__file__).parents[2] / "docs" / "lab.md"))
    assert done.returncode == 0
    assert "3.216" in done.stdout


def test_what_teachers_write_in_passing(sycrun):
    Path("odd.md").write_text(
        "---\nauthor: A. Teacher\n---\n## 2. Run\n<!-- it is three\n```syc\nNOTE 'secret'\n```\n-->\n"
        "It costs $5. Use `STATE$` if $p \\lt .05$."
    )
    for name in ("odd.html", "odd.tex"):
        assert sycrun("odd.md", "-o", name).returncode == 0
    page = Path("odd.html").read_text(encoding="utf-8")
    assert "It costs $5. Use <code>STATE$</code>" in page
    assert "A. Teacher" in page
    assert 'id="2-run"' in page
    assert "three" not in page
    assert "secret" not in page
    assert r"\def\lt{<}" in Path("odd.tex").read_text(encoding="utf-8")


def test_a_report_keeps_the_markdown_that_it_replaces(sycrun):
    Path("notes.md").write_text("mine")
    sycrun("-c", "NOTE 'new'", "-o", "notes.md")
    assert Path("notes.bak1.md").read_text() == "mine"


def test_an_analysis_of_variance_stays_one_table(sycrun):
    commands = "USE holzinger\nANOVA\nDEPEND paragraph\nCATEGORY school$ sex\nESTIMATE"
    sycrun("-c", commands, "-o", "anova.tex")
    assert "continued" not in Path("anova.tex").read_text(encoding="utf-8")


def test_figures_stay_while_another_report_may_link_them(sycrun):
    sycrun("-c", "USE usdata\nHISTOGRAM wine", "-o", "week.md")
    sycrun("-c", "NOTE 'no figure'", "-o", "week.tex")
    assert len(list(Path("week-figures").iterdir())) == 1


def test_hidden_answers_stay_out_of_a_transcript(sycrun):
    Path("l.toml").write_text(LESSON.replace("MAT a=[7]", r"OUTPUT log\nMAT a=[7]\nSHOW (a*1234)"))
    assert sycrun("l.toml", "--answers").returncode == 0
    assert "8638" in Path("log.txt").read_text()
    assert sycrun("l.toml").returncode == 0
    assert "8638" not in Path("log.txt").read_text()
