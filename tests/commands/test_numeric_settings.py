"""FORMAT, LIST's N, RSEED, HEADER and FOOTER away from their defaults."""

from pathlib import Path

import numpy as np
import pytest

from interp import Session
from tests.support import opened

TYPED = "INPUT x\nRUN\n3.14159265\n-27.1828183\n0.5772157\n1414.21356\n~\n"


def listed(session, commands):
    """The lines of a listing that hold cases."""
    session.run(TYPED)
    return [line for line in str(session.run(commands)).splitlines() if line[:1].isdigit()]


@pytest.mark.parametrize(
    ("setting", "cells"),
    [
        ("FORMAT 0", ["3", "-27", "1", "1414"]),
        ("FORMAT 1", ["3.1", "-27.2", "0.6", "1414.2"]),
        ("FORMAT 14,6", ["3.141593", "-27.182818", "0.577216", "1414.213560"]),
        ("FORMAT 6\nFORMAT", ["3.142", "-27.183", "0.577", "1414.214"]),
    ],
)
def test_format_sets_the_decimals(session, setting, cells):
    assert [line.split()[1] for line in listed(session, f"{setting}\nLIST")] == cells


@pytest.mark.parametrize("width", [15, 22])
def test_format_sets_the_width_of_a_column(session, width):
    assert listed(session, f"FORMAT {width},2\nLIST")[0] == "1" + "3.14".rjust(width)


@pytest.mark.parametrize(
    ("commands", "cells"),
    [
        ("LIST / N=2", [["1", "3.142"], ["2", "-27.183"]]),
        ("SELECT x>0\nLIST / N=2", [["1", "3.142"], ["3", "0.577"]]),
        ("SELECT x>9\nLIST / N=9", [["4", "1414.214"]]),
    ],
)
def test_list_shows_the_first_n_selected_cases(session, commands, cells):
    assert [line.split() for line in listed(session, commands)] == cells


def test_the_seed_is_1976_until_rseed():
    def drawn(setting):
        session = Session()
        session.run(f"{setting}\nREPEAT 5\nLET u=URN()")
        return session.data.column(0).tolist()

    assert drawn("") == drawn("RSEED 1976") != drawn("RSEED 1977")


@pytest.mark.parametrize(
    ("command", "title"),
    [
        ("ESTIMATE / NUMBER=PARALLEL DRAWS=20", "Parallel"),
        ("MATCH a b / CHANCE=20", "Absolute congruence"),
        ("MATCH a b / BOOT=20", "Bootstrap"),
    ],
)
def test_rseed_governs_each_random_method(command, title):
    def figures(seed):
        session = Session()
        session.run("USE holzinger\nFACTOR\nMODEL visual..capitals\nESTIMATE / NAME=a\nESTIMATE / COV NUMBER=3 NAME=b")
        return session.run(f"RSEED {seed}\n{command}").table(title).column(1).tolist()

    assert figures(7) == figures(7) != figures(8)


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ("HEADER=0", [[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 13]]),
        ("HEADER=3", [[7, 8], [9, 10], [11, 13]]),
        ("HEADER=0 FOOTER=2", [[1, 2], [3, 4], [5, 6], [7, 8]]),
        ("HEADER=2 FOOTER=3", [[5, 6]]),
    ],
)
def test_header_and_footer_count_lines(options, rows):
    Path("f.csv").write_text("1,2\n3,4\n5,6\n7,8\n9,10\n11,13\n", encoding="utf-8")
    assert np.asarray(opened("f.csv", options)).tolist() == rows
