"""What expressions can call. LET and MAT share this one table."""

from interp.functions import across, arithmetic, distributions, matrices, strings, summaries

MODULES = (arithmetic, across, strings, distributions, matrices, summaries)
