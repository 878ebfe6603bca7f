"""Runs the tiny scripts in cases/. Each paragraph is one script, with its expectations in comments:

// x = 1 2; 3 .      the matrix x
// data v = 1 2 .    a variable of the data
// rows x: a b       the row names of x, or - for none; likewise columns
// says: text        in the output or the notes of the commands since the last expectation
// never: text       not there
// error: text       those commands fail with this in the message
"""

import re
from pathlib import Path

import numpy as np
import pytest

from interp import SycError
from interp.expressions.functions import FUNCTIONS
from tests.support import said

FILES = sorted(Path(__file__).with_name("cases").glob("*.syc"))
EXPECTATION = re.compile(r"// (?:(says|never|error|rows \S+|columns \S+): |(data )?(\S+) = )(.*)")
INTERNAL_WORDS = re.compile(r"\$END|\b(CALLEE|LPAR|RPAR|ndarray|broadcast|dtype|numpy|lark|Traceback|None|nan)\b")


def scripts():
    for path in FILES:
        line = 1
        for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
            yield pytest.param(paragraph.strip(), id=f"{path.stem}:{line}")
            line += paragraph.count("\n") + 2


def cells(text):
    return [
        [
            cell.strip("'") if cell[0] == "'" else np.nan if cell == "." else float(cell)
            for cell in re.findall(r"'[^']*'|\S+", row)
        ]
        for row in text.split(";")
    ]


def agree(found, expected):
    assert found == [pytest.approx(row, abs=1e-5, nan_ok=True) for row in expected]


@pytest.mark.parametrize("script", list(scripts()))
def test_script(script, session):
    waiting, output, error, checked = [], "", None, 0
    for line in script.split("\n"):
        expectation = EXPECTATION.fullmatch(line)
        if not expectation:
            waiting.append(line)
            continue
        kind, is_data, name, text = expectation.groups()
        if waiting:
            try:
                output, error = said(session.run("\n".join(waiting))), None
            except SycError as failure:
                if kind != "error":
                    raise
                error = " ".join(str(failure).split())
            waiting = []
        checked += 1
        if kind == "error":
            assert text in (error or "no error")
            assert re.match(r"\S+:\d+:\d+: error", error)
            assert not INTERNAL_WORDS.search(error)
        elif kind in ("says", "never"):
            assert (text in output) == (kind == "says"), output
        elif kind:
            axis, name = kind.split()
            assert " ".join((session[name].row_names if axis == "rows" else session[name].column_names) or "-") == text
        elif is_data:
            agree([session.data.to_dict()[name].tolist()], cells(text))
        else:
            agree(
                [list(row) for row in zip(*(column.tolist() for column in session[name].columns), strict=True)],
                cells(text),
            )
    assert checked
    assert not waiting


@pytest.mark.parametrize("function", list(FUNCTIONS.values()), ids=lambda function: function.name)
def test_every_function_has_a_case_and_refuses_wrong_arguments(function, session):
    assert any(re.search(rf"\b{re.escape(function.name)}(?!\w)", path.read_text(encoding="utf-8")) for path in FILES)
    lead = "CALL " if function.results else "MAT x="
    if "..." not in function.parameters:
        with pytest.raises(SycError, match=f"{re.escape(function.name)} cannot take 7 arguments"):
            session.run(f"{lead}{function.name}(1,1,1,1,1,1,1)")
    if function.parameters and not re.fullmatch("(COL|ROW|)(MIS|NUM)|NROW|NCOL|LAG", function.name):
        names = re.findall(r"\w+\$?", function.parameters)
        wrong = [
            name if place < function.results else "1" if "$" in name else "'a'" for place, name in enumerate(names)
        ]
        with pytest.raises(SycError, match=r"(numbers are|Text is) needed here"):
            session.run(f"{lead}{function.name}({','.join(wrong)})")
