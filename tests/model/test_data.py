import tracemalloc

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from interp import Session
from tests.support import close, make, refusal


def described(session):
    table = session.run("NAMES").table("Variables")
    return dict(zip(table.row_names, zip(*table.to_dict().values(), strict=True), strict=True))


@pytest.mark.parametrize(
    "commands",
    [
        "USE f",
        "USE f\nSORT id / D\nDROP id\nLET q=q+0\nRECODE q / 7=8\nIF CASE>5 THEN DELETE",
        "MERGE f g / id",
        "APPEND f g",
    ],
)
def test_a_variable_keeps_its_label_and_codes_through_the_data_commands(commands, session):
    pyreadstat.write_sav(
        pd.DataFrame({"id": [1.0, 2, 3, 4], "q": [1.0, 2, 9, 98]}),
        "f.sav",
        column_labels={"q": "Do you agree?"},
        variable_value_labels={"q": {1: "yes", 2: "no"}},
        missing_ranges={"q": [9, {"lo": 97, "hi": 99}]},
    )
    make("g.csv", "id,q\n1,1\n")
    session.run(commands)
    assert described(session)["q"] == ("numbers", 2, "Do you agree?", "1=yes and 2=no", "97..99 and 9")


def test_numbers_with_stray_words_are_a_type_of_their_own(session):
    make("f.csv", "x,s\n1,a\n2,b\nn/a,c\n")
    session.run("USE f\nDSAVE g\nUSE g")
    assert described(session) == {"x": ("numbers and words", 0), "s$": ("text", 0)}
    assert "x holds numbers, but case 3 is 'n/a'" in refusal(session, "LET y=(x)+1")
    session.run("IF x='n/a' THEN LET x=''")
    assert described(session)["x"] == ("numbers", 1)
    close(session.data.column(0), [1, 2, np.nan])


def test_a_new_variable_copies_nothing_of_the_others():
    def peak_memory(width):
        session = Session()
        session.data = np.ones((3, width))
        session.run("LET first=col(1)")
        tracemalloc.start()
        session.run("LET second=col(2)+first\nLET col(1)=second")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_memory(20_000) < peak_memory(20) + 20_000
