"""Data files. Each format is one entry here and one module with `read` and `write`, loaded when first needed."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path, PurePath
from typing import NamedTuple

from interp.errors import SycError, listing
from interp.formats.printed import as_declared
from interp.formats.tables import Reading, with_headings, without_values
from interp.model.data import Data


class Format(NamedTuple):
    names: str
    """The values of TYPE= that choose it."""
    suffixes: tuple[str, ...]
    module: str
    writable: bool = True
    holds_more: bool = False
    """Whether other programs keep things in it that sycrun does not, such as formulas."""


SYSTAT = Format("SYSTAT|SYD", (".syd", ".sys"), "systat")
TEXT = Format("TEXT|ASCII|TSV", (".txt", ".tsv", ".dat"), "text")
FORMATS = (
    SYSTAT,
    Format("CSV", (".csv",), "text"),
    TEXT,
    Format("EXCEL|XLSX", (".xlsx",), "excel", holds_more=True),
    Format("XLS", (".xls",), "excel", writable=False),
    Format("XLSM", (".xlsm",), "excel", writable=False),
    Format("XLSB", (".xlsb",), "excel", writable=False),
    Format("ODS", (".ods",), "excel", writable=False),
    Format("SPSS|SAV", (".sav",), "readstat", holds_more=True),
    Format("ZSAV", (".zsav",), "readstat", writable=False),
    Format("POR", (".por",), "readstat", writable=False),
    Format("STATA|DTA", (".dta",), "readstat", holds_more=True),
    Format("SAS", (".sas7bdat",), "readstat", writable=False),
    Format("XPT", (".xpt",), "readstat", writable=False),
    Format("PARQUET", (".parquet",), "parquet", holds_more=True),
)
BY_SUFFIX = {suffix: entry for entry in FORMATS for suffix in entry.suffixes}
BY_NAME = {entry.names.split("|")[0]: entry for entry in FORMATS}


def _is_systat(path: Path) -> bool:
    """SYSTAT's files, PC or Macintosh, are known by how they start."""
    with path.open("rb") as file:
        start = file.read(12)
    return start[:2] == b"\x4b\x06" or (start[:3] == bytes(3) and start[3:4] != b"\0" and start[4:] == bytes(8))


def may_hold_more(path: Path) -> bool:
    """Whether a file that was read with no note may still hold something that reading dropped."""
    if not _is_systat(path):
        return True
    from interp.formats.systat import has_property_block

    return has_property_block(path)


def read(path: Path, reading: Reading) -> Data:
    if path.stat().st_size == 0:
        raise SycError(f"{path.name} is empty.")
    if _is_systat(path):
        chosen = SYSTAT
    elif path.suffix.lower() == ".syz":
        hint = "In SYSTAT, save the file as .syd or as text."
        raise SycError(f"{path.name} is in SYSTAT's .syz format, which is not documented.", hint=hint)
    else:
        chosen = BY_NAME.get(reading.type) or BY_SUFFIX.get(path.suffix.lower(), TEXT)
    try:
        table: Data = import_module(f"{__name__}.{chosen.module}").read(path, reading, chosen.suffixes[0])
        table = as_declared(without_values(table, reading), reading)
    except SycError as error:
        error.message = f"{path.name} cannot be read: {error.message}"
        raise
    return table


def format_to_write(path: PurePath, type_name: str = "") -> Format:
    chosen = BY_NAME.get(type_name) or BY_SUFFIX.get(path.suffix.lower())
    if chosen is None or not chosen.writable:
        writable = (suffix for suffix, entry in BY_SUFFIX.items() if entry.writable)
        raise SycError(f"sycrun cannot write {path.suffix} files.", hint=f"It writes {listing(writable)}.")
    if BY_SUFFIX.get(path.suffix.lower(), chosen).module != chosen.module:
        raise SycError(f"TYPE={type_name} contradicts the suffix of {path.name}.")
    return chosen


def write(table: Data, path: Path, chosen: Format, reading: Reading) -> None:
    """Write a file that reads back the same, or raise the reason why it would not."""
    if not table.width:
        raise SycError("there are no variables.")
    if table.comment and chosen is not SYSTAT:
        reading.note("The file's comment is left out, since only a .syd file holds one.")
    module = import_module(f"{__name__}.{chosen.module}")
    module.write(with_headings(table, reading.note), path, reading, chosen.suffixes[0])
