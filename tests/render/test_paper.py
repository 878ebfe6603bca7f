"""Reports in Word and LaTeX."""

import io
from pathlib import Path

import docx
import numpy as np
import pytest

from interp import render
from interp.model.matrix import Matrix
from interp.model.results import ColumnGroup, Echo, Heading, Note, Prose, Table, Text
from interp.render.gallery import Gallery
from interp.render.latex.characters import escaped

LOADINGS = Table(
    "Loadings",
    Matrix.of(np.array([[0.5, -0.25], [1.0, 2.0]])),
    footnote="Marked: large.",
    groups=[ColumnGroup("Rotated", range(2))],
    emphasis=np.array([[True, False], [False, False]]),
)
FACTORING = "USE usdata\nFACTOR\nMODEL spirits wine beer\nESTIMATE / NUMBER=2"


def word(*outputs):
    return docx.Document(io.BytesIO(render.content("docx", outputs, Gallery())))


def test_a_word_table_has_a_journals_rules_title_and_note():
    document = word(LOADINGS)
    title, table, note = document.iter_inner_content()
    assert (title.text, note.text) == ("Loadings", "Note. Marked: large.")
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["", "Rotated", "Rotated"],
        ["", "1", "2"],
        ["1", "0.500", "\N{MINUS SIGN}0.250"],
        ["2", "1.000", "2.000"],
    ]
    assert [rule.tag.rpartition("}")[2] for rule in table._tbl.xpath("//w:tblBorders/*")] == ["top", "bottom"]
    assert table._tbl.xpath("w:tr[3]//w:jc/@w:val") == ["left", "right", "right"]
    assert table._tbl.xpath("//w:r[w:rPr/w:b]/w:t/text()") == ["0.500"]


def test_a_latex_table_has_booktabs_rules():
    assert "\n".join(
        [
            r"\begin{tabular}{lrr}",
            r"\toprule",
            r" & \multicolumn{2}{c}{Rotated} \\",
            r"\cmidrule(lr){2-3}",
            r" & 1 & 2 \\",
            r"\midrule",
            r"1 & \textbf{0.500} & $-$0.250 \\",
            r"2 & 1.000 & 2.000 \\",
            r"\bottomrule",
        ]
    ) in render.report("latex", [LOADINGS])


def test_a_long_and_wide_table_is_cut_to_the_page_and_loses_nothing():
    table = Table("t", Matrix.of(np.arange(1200.0).reshape(40, 30)))
    document = word(table)
    numbers = [float(cell.text) for part in document.tables for row in part.rows[1:] for cell in row.cells[1:]]
    assert sorted(numbers) == list(range(1200))
    assert max(sum(column.width for column in part.columns) for part in document.tables) <= docx.shared.Mm(166.1)
    assert render.report("latex", [table]).count(r"\begin{longtable}") == len(document.tables) == 4


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("5% & #1 a_b$", r"5\% \& \#1 a\_b\$"),
        ("^^5c~", r"\textasciicircum{}\textasciicircum{}5c\textasciitilde{}"),
        ("[a]--\x1b", "{[}a{]}-{}- "),
        ("Größe вес 漢", r"Größe {\otherscript вес} {\widescript 漢}"),
    ],
)
def test_text_stays_text_in_latex(typed, written):
    assert escaped(typed) == written


def test_pdflatex_gets_past_other_scripts():
    gallery = Gallery()
    written = render.report("latex", [Text("λ 漢")], gallery)
    assert r"\DeclareUnicodeCharacter{03BB}{\ensuremath{\lambda}}" in written
    assert gallery.faults == ["pdflatex prints a number in place of 漢. Use xelatex."]


def test_text_stays_text_in_word():
    odd = "<w:p>&漢\x00\x1b\uffff."
    document = word(Heading(odd), Text(odd), Echo(odd, wanted=False), Note(odd, "error"), Table(odd, LOADINGS.matrix))
    assert [paragraph.text for paragraph in document.paragraphs] == ["<w:p>&漢   ."] * 5


def test_a_formula_is_an_equation_in_word():
    body = word(Prose(r"So $\frac{a_i}{2}$.")).element
    assert body.xpath("//m:oMath/m:f/m:num/m:sSub/*/m:r/m:t/text()") == ["a", "i"]
    assert body.xpath("//m:oMath/m:f/m:den//m:t/text()") == ["2"]


def test_output_writes_both_with_their_figures(session):
    session.run(f"OUTPUT r.docx\n{FACTORING}\nOUTPUT '50% r.tex'\nESTIMATE / NUMBER=2\nOUTPUT *")
    figures = sorted(Path("50__r-figures").iterdir())
    assert len(docx.Document("r.docx").inline_shapes) == len(figures) > 0
    assert all(f"{{{figure.as_posix()}}}" in Path("50% r.tex").read_text() for figure in figures)


def test_a_paper_of_the_same_name_is_kept(session):
    Path("paper.tex").write_text("Years of work")
    session.run("OUTPUT paper.tex\nNOTE 'a'")
    session.run("NOTE 'b'")
    assert [path.read_text() for path in Path().glob("paper.bak*")] == ["Years of work"]


def test_word_needs_a_file(sycrun):
    done = sycrun("-c", "NOTE 'x'", "--format", "docx")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Add -o report.docx." in done.stderr


@pytest.mark.parametrize("form", ["html", "markdown", "latex"])
def test_a_note_appears_once(form):
    written = render.report(form, [Echo("REM why\nnote 'Wave'", wanted=False), Text("Wave")])
    assert (written.count("Wave"), written.count("why")) == (1, 1)
