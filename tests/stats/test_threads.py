import os
import threading

import numpy as np
import pytest

from interp.stats import lapack
from interp.stats.threads import in_parallel


def test_a_worker_that_is_no_longer_wanted_ends(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    has_started, has_ended = threading.Event(), threading.Event()

    def work(is_endless):
        if not is_endless:
            has_started.wait()
            raise KeyboardInterrupt
        has_started.set()
        try:
            while True:
                lapack.inv(np.eye(2))
        finally:
            has_ended.set()

    with pytest.raises(KeyboardInterrupt):
        list(in_parallel(work, [False, True]))
    assert has_ended.wait(60)


def test_a_large_matrix_gives_its_result_or_its_error():
    assert np.array_equal(lapack.inv(2 * np.eye(600)), np.eye(600) / 2)
    with pytest.raises(np.linalg.LinAlgError):
        lapack.inv(np.zeros((600, 600)))
