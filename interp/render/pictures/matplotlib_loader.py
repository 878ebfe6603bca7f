"""Importing this loads matplotlib, whatever the user's matplotlibrc and MPLBACKEND hold.

matplotlib reads both as it loads, and fails or complains if they are faulty. Our pictures use neither. Sound settings
still take effect, for a notebook or program that goes on to draw its own.
"""

import locale
import logging
import os
import sys
from contextlib import chdir, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path


def _load() -> None:
    backend = os.environ.pop("MPLBACKEND", None)
    log = logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        import_module("matplotlib")
    except (UnicodeError, OSError, locale.Error):
        _load_without_matplotlibrc()
    finally:
        log.setLevel(level)
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):  # Jupyter names a backend that only its own environment may have.
            sys.modules["matplotlib"].rcParams["backend"] = backend


def _load_without_matplotlibrc() -> None:
    """A matplotlibrc in the working folder comes before all others, so load from the folder of matplotlib's own."""
    for half_loaded in [name for name in sys.modules if name.startswith("matplotlib.")]:
        del sys.modules[half_loaded]
    package = find_spec("matplotlib")
    assert package is not None and package.origin is not None, "matplotlib is a dependency"
    with chdir(Path(package.origin).with_name("mpl-data")):
        import_module("matplotlib")


if "matplotlib" not in sys.modules:
    _load()
