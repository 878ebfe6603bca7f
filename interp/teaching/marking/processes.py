"""Runs jobs, each in a process and an empty folder of its own, and stops any that takes too much time or memory."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import wait
from pathlib import Path
from threading import Thread
from typing import Any, Generic, NamedTuple, TypeVar

import psutil

Message = TypeVar("Message")
Job = Callable[[Path, Callable[[Message], None]], None]
"""It takes its folder, and a function that sends a message. What it has sent outlasts it."""

_SECONDS_BETWEEN_LOOKS = 0.02
_LONGEST_FOLDER_FOR_A_SOCKET = 65
_PATIENCE = 10
"""A job that only waits uses no processor time, so it is stopped after this many times its limit by the clock."""
_ENVIRONMENT = {
    # The jobs fill the cores already, and idle threads would spin on their time.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "POLARS_MAX_THREADS"), "1"),
    # Or Python would import a numpy.py that was handed in to the working folder.
    "PYTHONSAFEPATH": "1",
}


class Limits(NamedTuple):
    seconds: float
    """Of processor time, so that marks do not depend on what else the machine is doing."""
    megabytes: float


class Outcome(NamedTuple, Generic[Message]):
    messages: list[Message]
    stopped: str
    """Why the job did not reach its end, or nothing."""


class Clock(Enum):
    """Messages about the sender's time."""

    RESTART = auto()
    ASIDE = auto()
    """What follows has an allowance of its own, until RESUME goes on from the time that had been spent."""
    RESUME = auto()


class _Time(NamedTuple):
    """In seconds."""

    processor: float
    clock: float

    def less(self, other: _Time) -> _Time:
        return _Time(self.processor - other.processor, self.clock - other.clock)


def run_all(jobs: Sequence[Job[Message]], limits: Limits) -> list[Outcome[Message]]:
    """The outcomes, in the order of the jobs."""
    os.environ.update(_ENVIRONMENT)
    fit_in_memory = int(psutil.virtual_memory().available / 1e6 / limits.megabytes)
    most_at_once = max(min(os.cpu_count() or 1, fit_in_memory, 16), 1)
    waiting = deque(enumerate(jobs))
    running: dict[int, _Running[Message]] = {}
    outcomes: dict[int, Outcome[Message]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < most_at_once:
                place, job = waiting.popleft()
                running[place] = _Running(job, limits)
            wait([each.inbox for each in running.values()], _SECONDS_BETWEEN_LOOKS)
            for place in list(running):
                if outcome := running[place].outcome():
                    outcomes[place] = outcome
                    running.pop(place).close()
    finally:
        for each in running.values():
            each.close()
    return [outcomes[place] for place in range(len(jobs))]


def _context() -> Any:
    """Where it can be done, one clean process pays for the imports, and each job starts as a copy of it."""
    if sys.platform == "win32" or len(tempfile.gettempdir()) > _LONGEST_FOLDER_FOR_A_SOCKET:
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([f"{__package__}.preloaded"])
    return context


class _Running(Generic[Message]):
    def __init__(self, job: Job[Message], limits: Limits) -> None:
        self._limits = limits
        self._messages: list[Message] = []
        self._folder = tempfile.TemporaryDirectory(prefix="sycrun-marking-", ignore_cleanup_errors=True)
        context = _context()
        self.inbox, outbox = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(job, Path(self._folder.name), outbox.send), daemon=True)
        with outbox:
            self._process.start()
        self._began, self._set_aside = _Time(0, time.monotonic()), _Time(0, 0)

    def outcome(self) -> Outcome[Message] | None:
        """None while the job is at work within its limits."""
        if self._collect():
            excess = self._excess()
            if not excess:
                return None
            self._process.kill()
            self._process.join()
            self._collect()
            return Outcome(self._messages, excess)
        self._process.join()
        status = self._process.exitcode
        return Outcome(self._messages, f"Its process failed, with status {status}." if status else "")

    def _collect(self) -> bool:
        """Take in what has been sent. Gives whether more may come."""
        try:
            while self.inbox.poll():
                message = self.inbox.recv()
                if isinstance(message, Clock):
                    self._set_clock(message)
                else:
                    self._messages.append(message)
        except (EOFError, OSError):
            return False
        return True

    def _set_clock(self, message: Clock) -> None:
        now = _Time(self._usage()[0], time.monotonic())
        if message is Clock.ASIDE:
            self._set_aside = now.less(self._began)
        self._began = now.less(self._set_aside) if message is Clock.RESUME else now

    def _usage(self) -> tuple[float, float]:
        """In seconds of processor time, and megabytes."""
        with suppress(psutil.Error):  # It may have just ended.
            process = psutil.Process(self._process.pid)
            times = process.cpu_times()
            return times.user + times.system, process.memory_info().rss / 1e6
        return 0.0, 0.0

    def _excess(self) -> str:
        (seconds, megabytes), limits = self._usage(), self._limits
        if megabytes > limits.megabytes:
            return f"It was stopped at the memory limit of {limits.megabytes:g} MB."
        spent = _Time(seconds, time.monotonic()).less(self._began)
        if spent.processor > limits.seconds or spent.clock > _PATIENCE * limits.seconds:
            return f"It was stopped at the time limit of {limits.seconds:g} s."
        return ""

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._process.close()
        self.inbox.close()
        self._folder.cleanup()


def _work(job: Job[Message], folder: Path, send: Callable[[Message], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its jobs.
    Thread(target=_end_with_parent, daemon=True).start()
    with Path(os.devnull).open("w", encoding="utf-8") as sys.stderr:  # Progress bars would garble the terminal.
        job(folder, send)


def _end_with_parent() -> None:
    """An endless job must not outlive a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
