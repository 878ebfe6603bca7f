"""Bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from interp.errors import SycError


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 with a byte order mark, or Windows-1252."""
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise SycError("it is not text in UTF-8, UTF-16 or Windows-1252.", hint="Save it again as UTF-8 text.")
    return str(match)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as failure:
        raise SycError(f"{path} cannot be read: {failure.strerror}.") from None
    except SycError as error:
        raise SycError(f"{path} cannot be read: {error.message}", hint=error.hint) from None
