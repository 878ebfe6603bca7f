import struct
from pathlib import Path

import numpy as np
import pytest

from tests.support import close, said


@pytest.mark.parametrize(("suffix", "sign"), [(".syd", 1), (".syd", -1), (".sav", 1), (".sav", -1), (".dta", -1)])
def test_infinity_is_read_as_missing_with_a_note(suffix, sign, session):
    """In Stata's own layout, every number above 9e307 is a code for missing."""
    session.data = {"x": [1, 1234.5, np.nan, 1234.5], "y": [1, 2, 3, 4]}
    assert "Infinity" not in said(session.run(f"DSAVE f{suffix}\nUSE f{suffix}"))
    path = Path(f"f{suffix}")
    path.write_bytes(path.read_bytes().replace(struct.pack("<d", 1234.5), struct.pack("<d", sign * np.inf)))
    assert "infinity was read as missing: 2 values of x." in said(session.run(f"USE f{suffix}")).lower()
    close(session.data, [[1, 1], [np.nan, 2], [np.nan, 3], [np.nan, 4]])
