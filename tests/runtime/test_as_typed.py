"""What a newcomer types or pastes."""

import numpy as np
import pytest

from interp.cli import main
from tests.support import close, refusal


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("a", [[1, 2]]),
        ("a*2", [[2, 4]]),
        ("a(1;2)", [[2]]),
        ("2+3", [[5]]),
        ("-a", [[-1, -2]]),
        ("TRP(a)", [[1], [2]]),
        ("EXP(0)", [[1]]),
        ("scale", [[7]]),
        ("[\u22121 \u20132 5e\u22121]", [[-1, -2, 0.5]]),
    ],
)
def test_a_bare_expression_prints_its_value(line, value, session):
    session.run("MAT a=[1 2]\nMAT scale=7")
    close(np.asarray(session.run(line).tables[0].matrix), value)


def test_what_is_not_a_bare_expression(session, capsys):
    assert "start the line with MAT" in refusal(session, "MAT a=1\na=2")
    assert "Did you mean ESTIMATE?" in refusal(session, "STIMATE")
    assert "LIST wine" in refusal(session, "USE usdata\nwine")
    assert "LEGEND" not in refusal(session, "LEGENT x")
    assert not session.run("MAT factor=1\nfactor").tables
    assert main(["--check", "-c", "MAT a=1\na*2\n2+3"]) == 0
    assert main(["--check", "-c", "MAT a=1\na*b"]) == 1


def test_pasted_quotes_work_and_text_keeps_its_own_marks(session):
    assert str(session.run("NOTE “it\u2019s 1\u20132 (a”")).strip() == "it\u2019s 1\u20132 (a"
    assert str(session.run("NOTE \u2018b\u2019")).strip() == "b"
    assert str(session.run("NOTE 'a “b”'")).strip() == "a “b”"


def test_exit_says_how_to_leave(session):
    assert not session.run("FACTOR\nEXIT").notes
    assert "QUIT leaves sycrun" in session.run("EXIT").notes[0].text


def test_a_notebook_shows_a_matrix_as_a_table(session):
    session.run("MAT a=[1 2.5]\nCOLNAME a=u v")
    assert "<td>2.500</td>" in session["a"]._repr_html_()
