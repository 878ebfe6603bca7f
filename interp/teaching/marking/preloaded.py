"""Importing this loads what most scripts need, in the process that each script's own is copied from."""

import gc
from importlib import import_module

from interp.procedures import LISTINGS

# Not polars, whose threads do not survive the copying.
for _module in ("interp.api", "interp.teaching.marking.attempt", "interp.formats.text", "scipy.special"):
    import_module(_module)
for _listing in LISTINGS:
    _listing.load()
gc.freeze()
