"""The limits that the manual states. Each is far above real use, and is checked before the work starts."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from interp.errors import SycError

EXPRESSION_DEPTH = 200
NESTING_DEPTH = 40
CATEGORIES = 20
TOTAL_FREQUENCY = 10**15
REPETITIONS = 1_000_000
STARTS = 10_000
ASSIGNMENTS = 1_000
RANGE_LENGTH = 1_000_000
TEXT_LENGTH = 1_000_000

_ALWAYS_FITS = 1 << 27
_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


class _CgroupFiles(NamedTuple):
    """Where one version of Linux's control groups, which cap a container's memory, keeps its figures."""

    folder: str
    cap: str
    used: str
    cache: tuple[str, ...]
    """The lines of memory.stat for cached files, which count as used but give way when memory is needed."""


_CGROUP_V1 = _CgroupFiles(
    "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
)
_CGROUP_V2 = _CgroupFiles("", "memory.max", "memory.current", ("active_file", "inactive_file"))


def require_countable(total_frequency: float) -> None:
    """Not far beyond the limit, a float can no longer tell N from N - 1."""
    if total_frequency > TOTAL_FREQUENCY:
        raise SycError(
            f"The frequencies add up to more than {TOTAL_FREQUENCY:,} cases.",
            hint="FREQUENCY says how often each case occurred. WEIGHT takes numbers of any size.",
        )


def require_memory(cells: float, what: str) -> None:
    """Refuse a job that needs room for more numbers than this process can still get."""
    needed = cells * 8
    if needed < _ALWAYS_FITS:
        return
    import psutil

    free = max(min([psutil.virtual_memory().available, *_room_in_cgroups(), *_room_under_ulimits()]), 0)
    if needed > free:
        raise SycError(f"{what} would need {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free.")


def _room_in_cgroups() -> Iterator[int]:
    """The bytes left under the cap of this process's group, and of each group above it."""
    try:
        memberships = _OWN_CGROUPS.read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, name = membership.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        files = _CGROUP_V1 if controllers else _CGROUP_V2
        group = PurePosixPath(name.lstrip("/"))
        for each in (group, *group.parents):
            # A container sees only some of the folders, and a group without a cap has "max" for it.
            with suppress(OSError, ValueError):
                yield _room_in_cgroup(_CGROUPS / files.folder / each, files)


def _room_in_cgroup(folder: Path, files: _CgroupFiles) -> int:
    room = int((folder / files.cap).read_bytes()) - int((folder / files.used).read_bytes())
    with suppress(OSError):
        figures = (line.split() for line in (folder / "memory.stat").read_text(encoding="ascii").splitlines())
        room += sum(int(size) for name, size in figures if name in files.cache)
    return room


def _room_under_ulimits() -> Iterator[int]:
    import psutil

    used = psutil.Process().memory_info()
    for kind, cap in _ulimits().items():
        yield cap - getattr(used, kind, 0)  # Only Linux says how much data a process has.


def _ulimits() -> dict[str, int]:
    """The bytes that `ulimit -v` and `ulimit -d` allow, where set, under psutil's names for what they count."""
    if sys.platform == "win32":
        return {}
    import resource

    caps = {"vms": resource.getrlimit(resource.RLIMIT_AS)[0], "data": resource.getrlimit(resource.RLIMIT_DATA)[0]}
    return {kind: cap for kind, cap in caps.items() if cap != resource.RLIM_INFINITY}
