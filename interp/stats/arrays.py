"""Small tools for stacks of matrices."""

from __future__ import annotations

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

_WORKER = "sycrun-worker"

Job = TypeVar("Job")
Done = TypeVar("Done")


def diagonal(stack: NDArray[Any]) -> NDArray[Any]:
    return np.diagonal(stack, axis1=-2, axis2=-1)


def outer(vectors: NDArray[Any]) -> NDArray[Any]:
    products: NDArray[Any] = vectors[..., :, None] * vectors[..., None, :]
    return products


def inner(a: Floats, b: Floats) -> Floats:
    """The sum of the products of corresponding cells, for each matrix of a stack."""
    products: Floats = np.einsum("...ij,...ij->...", a, b)
    return products


def column_norms(stack: Floats) -> Floats:
    norms: Floats = np.sqrt(np.einsum("...ij,...ij->...j", stack, stack))[..., None, :]
    return norms


def standardised(covariance: Floats) -> Floats:
    scaled: Floats = covariance / outer(np.sqrt(diagonal(covariance)))
    return scaled


def batches(total: int, cells_each: float, cells: float = 1 << 18) -> list[range]:
    """Cut a number of like jobs into even runs of up to so many cells, which then stay in the processor's cache."""
    most = max(int(cells // max(cells_each, 1)), 1)
    size = math.ceil(total / math.ceil(total / most)) if total else 1
    return [range(start, min(start + size, total)) for start in range(0, total, size)]


def in_parallel(work: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[Done]:
    """The results in order, with few at a time in memory. numpy lets go of the interpreter's lock, so threads help."""
    workers, jobs = min(os.cpu_count() or 1, 8), iter(jobs)
    first = list(islice(jobs, 2))
    jobs = chain(first, jobs)
    if workers < 2 or len(first) < 2 or threading.current_thread().name.startswith(_WORKER):
        yield from map(work, jobs)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    from threadpoolctl import threadpool_limits

    # Once a block this large has been freed, glibc reuses the batches' memory and stops asking the system for it anew.
    np.empty(30 << 20, np.uint8)
    quietly = np.errstate(all="ignore")(work)
    running: deque[Future[Done]] = deque()
    with threadpool_limits(1), ThreadPoolExecutor(workers, _WORKER) as pool:
        try:
            for job in jobs:
                running.append(pool.submit(quietly, job))
                if len(running) > workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def joined(parts: Iterable[Any]) -> Any:
    """One record of stacks from several, field by field."""
    records = list(parts)
    return type(records[0])(*map(np.concatenate, zip(*records, strict=True)))
