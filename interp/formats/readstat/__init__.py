"""SPSS, Stata and SAS files, through pyreadstat."""

from interp.formats.readstat.reading import read
from interp.formats.readstat.writing import write

__all__ = ["read", "write"]
