"""The memory check sees every cap on the process. Linux's files and limits are stood in for."""

from types import SimpleNamespace

import psutil
import pytest

from interp import SycError, limits

GB = 10**9


@pytest.fixture(autouse=True)
def machine(folder, monkeypatch):
    """64 GB are free. The process has 3 GB of addresses, and 1 GB of data."""
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=64 * GB))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda self: SimpleNamespace(vms=3 * GB, data=GB))
    monkeypatch.setattr(limits, "_OWN_CGROUPS", folder / "own")
    monkeypatch.setattr(limits, "_CGROUPS", folder)
    monkeypatch.setattr(limits, "_ulimits", dict)


def assert_free(gigabytes):
    limits.require_memory(gigabytes * GB / 8, "This")
    with pytest.raises(SycError, match=f"and {gigabytes}.0 GB is free"):
        limits.require_memory(gigabytes * GB / 8 + 1, "This")


def version_1(group, cap):
    return {
        f"memory/{group}/memory.limit_in_bytes": cap,
        f"memory/{group}/memory.usage_in_bytes": 3 * GB,
        f"memory/{group}/memory.stat": f"inactive_file 5\ntotal_inactive_file {GB}\ntotal_rss {2 * GB}",
    }


def version_2(group, cap):
    return {
        f"{group}/memory.max": cap,
        f"{group}/memory.current": 3 * GB,
        f"{group}/memory.stat": f"anon {GB}\nactive_file {GB}\ninactive_file {GB}",
    }


@pytest.mark.parametrize(
    ("files", "free"),
    [
        ({}, 64),
        ({"own": "0::/"} | version_2(".", "max"), 64),
        ({"own": "0::/"} | version_2(".", 8 * GB), 7),
        ({"own": "0::/job/step"} | version_2("job/step", "max") | version_2("job", 6 * GB), 5),
        ({"own": "4:memory:/job\n1:cpu:/\n0::/"} | version_1("job", 8 * GB) | version_1(".", 2**63 - 4096), 6),
        ({"own": "4:memory:/docker/unseen"} | version_1(".", 4 * GB), 2),
    ],
)
def test_a_containers_cap(files, free, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{content}\n")
    assert_free(free)


@pytest.mark.parametrize(("caps", "free"), [({"vms": 8 * GB}, 5), ({"data": 8 * GB}, 7), ({"vms": 99 * GB}, 64)])
def test_ulimit(caps, free, monkeypatch):
    monkeypatch.setattr(limits, "_ulimits", lambda: caps)
    assert_free(free)
