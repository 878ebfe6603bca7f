"""Importing this loads what most scripts need, in the process that each script's own is copied from."""

import gc
from importlib import import_module

from interp.commands import CHAPTERS
from interp.declarations.catalog import Catalog
from interp.procedures import LISTINGS
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.storage.locating import SAMPLE_FOLDER

# Nothing here may start a thread, which would not survive the copying. That rules out polars and linear algebra.
_MODULES = (
    "interp.api",
    "interp.formats.systat",
    "interp.teaching.marking.attempt",
    "platformdirs",
    "scipy.special",
)
_COMMANDS = f"""
USE "{SAMPLE_FOLDER / "usdata.csv"}" / MATRIX=a
USE "{SAMPLE_FOLDER / "usdata.csv"}"
LET total=spirits+wine*2
MAT b=1/COLSUM(a(;spirits..beer)##2)-[1 2 3]
FACTOR
MODEL spirits wine beer
"""
"""The parser builds its tables as it meets each kind of command, which takes longer than most scripts do."""

for _module in _MODULES:
    import_module(_module)
_catalog = Catalog(CHAPTERS, LISTINGS)
_catalog.chapters()
Interpreter(Runtime(_catalog, lambda output: None), lambda error: None).run("<warming up>", _COMMANDS)
gc.freeze()
