"""The framing of a .syd file's records, at the lengths where a block ends."""

import numpy as np
import pytest

from interp.formats.systat.records import frame, unframe
from tests.formats.test_systat_layouts import framed


@pytest.mark.parametrize("length", [1, 127, 128, 129, 256, 300])
def test_records_are_framed_and_a_wrong_mark_is_found(length):
    records = np.random.default_rng(length).integers(256, size=(3, length), dtype=np.uint8)
    frames = frame(records)
    assert frames.tobytes() == b"".join(framed(bytes(record)) for record in records)
    found, sound = unframe(frames, length)
    assert (found.tobytes(), sound) == (records.tobytes(), 3)
    for mark in (0, min(length, 128) + 1, -1):
        damaged = frames.copy()
        damaged[1, mark] = 0
        assert unframe(damaged, length)[1] == 1
