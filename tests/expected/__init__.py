"""Values from outside sycrun. Each JSON file is written by the R script of the same name."""

import json
from pathlib import Path

import numpy as np

from interp import Session

FOLDER = Path(__file__).parent


def from_r(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def with_pupils():
    """A session whose data are pupils.csv, which pupils.R describes."""
    session = Session()
    session.run(f"USE '{FOLDER / 'pupils.csv'}'")
    return session


def agree(found, expected, tolerance, what=""):
    """The same shape and gaps, and no difference above the tolerance, which is relative for figures above 1."""
    found, expected = (np.array(each, dtype=float).squeeze() for each in (np.asarray(found), expected))
    assert found.shape == expected.shape, what
    sizes = np.fmax(np.abs(expected), 1)
    np.testing.assert_allclose(found / sizes, expected / sizes, rtol=0, atol=tolerance, err_msg=what)


def column(table, name):
    """A column of a printed or saved table, whether or not its name has the `$` of text."""
    return {key.rstrip("$"): values for key, values in table.to_dict().items()}[name]
