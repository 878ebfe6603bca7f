import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from interp import Session

ROOT = Path(__file__).parents[1]

# A test run that was started in the background ignores Ctrl-C, and the processes that it starts would too.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    """Every test works in an empty folder, with a home of its own for history and lesson progress."""
    home = tmp_path_factory.mktemp("home")
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def session():
    return Session()


@pytest.fixture
def shared():
    """Other people's files, which are read in place."""
    path = ROOT.parent / "shared"
    if not (path / "source").is_dir():
        pytest.skip("the folder of shared material is not beside the checkout")
    return path


@pytest.fixture
def sycrun():
    """Runs the command as a whole process."""

    def run(*arguments, stdin="", env=None, **options):
        command = [sys.executable, "-m", "interp", *map(str, arguments)]
        environment = {**os.environ, **(env or {})}
        return subprocess.run(
            command, input=stdin, env=environment, capture_output=True, encoding="utf-8", timeout=120, **options
        )

    return run
