"""STATISTICS, STANDARDIZE and RANK, against tests/expected/describing.R."""

import csv

import numpy as np
import pytest

from tests.expected import FOLDER, agree, column, from_r, with_pupils
from tests.support import said, saved

CASES = from_r("describing")
VARIABLES = ("G1", "G6", "C3")


def prepared(setting):
    session = with_pupils()
    session.run("IF (CASE>30 AND CASE<157) OR CASE>186 THEN DELETE\n" + setting.replace("; ", "\n"))
    return session


@pytest.mark.parametrize("setting", CASES)
def test_statistics(setting):
    session, groups = prepared(setting), CASES[setting]["statistics"]
    command = f"STATISTICS {' '.join(VARIABLES)} / ALL"
    for table, expected in zip(session.run(command).tables, groups, strict=True):
        for name, values in expected.items():
            agree(column(table.matrix, name), values, 1e-9, name)
    written = saved(session, "", command)
    rows = [values for group in groups for values in group.values()]
    agree(np.transpose([column(written, name) for name in VARIABLES]), rows, 1e-9)


@pytest.mark.parametrize("command", ["STANDARDIZE", "STANDARDIZE / RANGE", "RANK"])
@pytest.mark.parametrize("setting", CASES)
def test_standard_scores_and_ranks(setting, command):
    session, expected = prepared(setting), np.array(CASES[setting][command], dtype=float)
    name, slash, option = command.partition(" / ")
    session.run(f"{name} {' '.join(VARIABLES)}{slash}{option}")
    found = np.transpose([column(session.data, each) for each in VARIABLES])
    if command == "RANK" and "count" in setting:
        # A case that counts 0 times has no rank in R.
        found[column(session.data, "COUNT") == 0] = np.nan
    agree(found, expected, 1e-9)


def test_the_counts_of_missing_values_and_of_dropped_cases():
    rows = list(csv.DictReader((FOLDER / "pupils.csv").read_text(encoding="utf-8").splitlines()))
    session = with_pupils()
    gaps = [sum(row[name] == "" for row in rows) for name in rows[0]]
    agree(column(session.run("NAMES").table("Variables"), "Missing"), gaps, 0)
    complete = sum(all(row[name] for name in VARIABLES) for row in rows)
    text = said(session.run(f"CORR\nPEARSON {' '.join(VARIABLES)}"))
    assert f"{complete} used, {len(rows) - complete} dropped" in text


@pytest.mark.parametrize("setting", ["FREQUENCY", "WEIGHT"])
@pytest.mark.parametrize("counts", [[2, 1, 1, 2], [3, 1, 1, 2], [1, 1, 1, 3], [4, 1, 1, 1]], ids=str)
def test_the_median_is_that_of_the_repeated_values(counts, setting, session):
    session.data = {"x": [8, 1, 4, 2], "n": counts}
    table = session.run(f"{setting} n\nSTATISTICS x / MEDIAN").table("Statistics")
    agree(table, np.median(np.repeat([8, 1, 4, 2], counts)), 0)
