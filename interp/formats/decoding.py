"""Bytes to text."""

from pathlib import Path

from interp.errors import SycError

_ENCODINGS = ["utf_16", "utf_8", "cp1252"]


def decode(data: bytes) -> str:
    """The first that fits: UTF-16 with a byte order mark, UTF-8, Windows-1252."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    text = str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default="\0"))
    if "\0" in text:
        raise SycError("it is not text in UTF-8, UTF-16 or Windows-1252.", hint="Save it again as UTF-8 text.")
    return text


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as failure:
        raise SycError(f"{path} cannot be read: {failure.strerror}.") from None
    except SycError as error:
        raise SycError(f"{path} cannot be read: {error.message}", hint=error.hint) from None
