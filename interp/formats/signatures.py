"""Why a library refused a file, as far as its first bytes and the library's words tell."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from interp.errors import SycError


class _Signature(NamedTuple):
    start: bytes
    """A pattern for the first bytes."""
    what: str
    hint: str
    suffixes: tuple[str, ...] = ()


_SIGNATURES = (
    _Signature(rb"\$FL[23]", "an SPSS file", "Add / TYPE=SPSS.", (".sav", ".zsav")),
    _Signature(rb".{0,500}SPSS ?PORT", "an SPSS portable file", "Add / TYPE=POR.", (".por",)),
    _Signature(rb"<stata_dta><header><release>1[2-9]", "a Stata file of a later release", "Use saveold in Stata."),
    _Signature(rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01", "a Stata file", "Add / TYPE=STATA.", (".dta",)),
    _Signature(rb"\0{12}\xc2\xea\x81\x60", "a SAS file", "Add / TYPE=SAS.", (".sas7bdat",)),
    _Signature(rb"HEADER RECORD\*{7}LIB", "a SAS transport file", "Add / TYPE=XPT.", (".xpt",)),
    _Signature(rb"PAR1", "a Parquet file", "Add / TYPE=PARQUET.", (".parquet",)),
    _Signature(rb".{8}ENCRYPTED|PARE", "encrypted", "Save it again without its password."),
    _Signature(rb"\*\*COMPRESSED\*\*", "a file of SAS's PROC CPORT", "Only SAS opens those. Export it with XPORT."),
    _Signature(rb"\x02\0\0\0.{256}SPSS", "an SPSS/PC+ file", "PSPP can convert it to .sav."),
    _Signature(rb"RD[ABX][23]\n", "a workspace of R", "In R, save the table with write.csv."),
    _Signature(rb"PK\x03\x04", "a zip archive or a workbook", "Unpack it, or add / TYPE=EXCEL."),
    _Signature(rb"\xd0\xcf\x11\xe0", "an old Office file", "If it is a workbook, add / TYPE=XLS."),
    _Signature(rb"\x1f\x8b", "compressed with gzip", "Unpack it first."),
    _Signature(rb"version https://git-lfs", "only a Git LFS pointer to the data", "Fetch them with git lfs pull."),
    _Signature(rb"(?i)\s*<(!doctype html|html)", "a web page", "Download the file itself, not the page about it."),
    _Signature(rb"[^\0-\x08\x0e-\x1f]+\Z", "text", "If it holds a table, add / TYPE=TEXT."),
)


def refusal(path: Path, suffix: str, complaint: str) -> SycError:
    """`suffix` is that of the format that was tried."""
    with path.open("rb") as file:
        start = file.read(1024)
    found = next((each for each in _SIGNATURES if re.match(each.start, start, re.DOTALL)), None)
    if found is None:
        return SycError(f"it is damaged, or no {suffix} file ({complaint}).")
    if suffix not in found.suffixes:
        return SycError(f"it is {found.what}.", hint=found.hint)
    if re.search("version|compression|timestamp|not (yet )?(supported|implemented)", complaint, re.IGNORECASE):
        hint = "Save it again from its own program, in an earlier version or as text."
        return SycError(f"it is {found.what} of a kind that sycrun's library does not read ({complaint}).", hint=hint)
    if "memory" in complaint:
        return SycError(f"it is too large for the free memory, or damaged ({complaint}).")
    return SycError(f"it starts as {found.what}, but is cut short or damaged ({complaint}).")
