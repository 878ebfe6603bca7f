"""What several test modules need."""

from pathlib import Path

import numpy as np
import pytest

from interp import Session, SycError

FIXTURES = Path(__file__).with_name("fixtures")


def close(found, expected, tolerance=1e-9):
    np.testing.assert_allclose(np.asarray(found), np.asarray(expected), rtol=0, atol=tolerance, equal_nan=True)


def refusal(session, commands):
    """The whole text of the error that the commands raise."""
    with pytest.raises(SycError) as caught:
        session.run(commands)
    return str(caught.value)


def saved(session, form, command):
    """What the last of some commands writes to a waiting SAVE, read back from the file."""
    before, _, last = command.rpartition("\n")
    session.run(f"{before}\nWORK result / {form}\n{last}\nUSE result / MATRIX=result")
    return session["result"]


def said(results):
    """All that was printed or noted, on one line."""
    return " ".join(" ".join([str(results), *map(str, results.notes)]).split())


def with_data(values, module="FACTOR", **more):
    """A session whose data are V1, V2... and any further variables."""
    session = Session()
    session.data = {f"V{number}": column for number, column in enumerate(np.transpose(values), 1)} | more
    session.run(module)
    return session


def with_matrix(rows, kind="CORRELATION"):
    """A session in FACTOR whose data are a typed matrix of A, B, C..."""
    session = Session()
    lines = "\n".join(" ".join(repr(float(value)) for value in row) for row in rows)
    session.run(f"TYPE {kind}\nINPUT {' '.join('ABCDEFGHIJKL'[: len(rows)])}\nRUN\n{lines}\n~\nFACTOR")
    return session


def same_table(found, expected):
    assert found.column_names == expected.column_names
    assert found.row_names == expected.row_names
    for ours, theirs in zip(found.columns, expected.columns, strict=True):
        assert ours.dtype == theirs.dtype
        np.testing.assert_array_equal(ours, theirs)


def opened(name, options=""):
    session = Session()
    session.run(f"USE '{name}' / {options}")
    return session.data


def make(name, text="x,y\n1,2\n2,1\n4,4\n"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())
