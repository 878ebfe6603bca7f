"""Work in other threads: to use every core, and so that Ctrl-C need not wait for a long call into a library."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

_NAME = "sycrun-worker"
_CELLS_OF_A_LONG_CALL = 250_000

Job = TypeVar("Job")
Done = TypeVar("Done")
Routine = TypeVar("Routine", bound=Callable[..., Any])


class _OwnState(threading.local):
    is_unwanted: threading.Event | None = None
    """Only a worker has one."""


_this_thread = _OwnState()


def in_parallel(work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[Done]:
    """The results in order, with few at a time in memory. numpy lets go of the interpreter's lock, so threads help."""
    workers, jobs = min(os.cpu_count() or 1, 8), iter(jobs)
    first = list(islice(jobs, 2))
    jobs = chain(first, jobs)
    if workers < 2 or len(first) < 2 or _this_thread.is_unwanted is not None:
        yield from map(work, jobs)
        return
    from threadpoolctl import threadpool_limits

    # Once a block this large has been freed, glibc reuses the batches' memory and stops asking the system for it anew.
    np.empty(30 << 20, np.uint8)
    running: deque[Future[Done]] = deque()
    with threadpool_limits(1), _pool(workers) as pool:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > workers:
                yield _awaited(running.popleft())
        while running:
            yield _awaited(running.popleft())


def interruptible(routine: Routine) -> Routine:
    """A routine of numpy's that takes an array first and changes nothing.

    Python heeds Ctrl-C only between calls, so on a large array a worker makes the call, and can be left to finish it.
    Within a worker, this is where work that is no longer wanted ends.
    """

    def call(array: Any, *others: Any, **options: Any) -> Any:
        if (is_unwanted := _this_thread.is_unwanted) is not None:
            if is_unwanted.is_set():
                raise KeyboardInterrupt
        elif np.size(array) > _CELLS_OF_A_LONG_CALL:
            with _pool(1) as pool:
                return _awaited(pool.submit(routine, array, *others, **options))
        return routine(array, *others, **options)

    return cast(Routine, call)


def are_at_work() -> bool:
    return any(thread.name.startswith(_NAME) for thread in threading.enumerate())


@contextmanager
def _pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    from concurrent.futures import ThreadPoolExecutor

    is_unwanted = threading.Event()

    def start() -> None:
        _this_thread.is_unwanted = is_unwanted
        np.seterr(all="ignore")

    pool = ThreadPoolExecutor(workers, _NAME, start)
    try:
        yield pool
    except BaseException:
        is_unwanted.set()
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()


def _awaited(future: Future[Done]) -> Done:
    from concurrent.futures import wait

    while not future.done():
        wait([future], timeout=0.2)  # Windows heeds Ctrl-C only between waits.
    return future.result()
