"""Bytes to text."""

from __future__ import annotations

from pathlib import Path

from interp.errors import SycError

WESTERN = "cp1252"
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", WESTERN, "cp1250", "cp1251", "gb18030", "cp932"]
_LEAST_CONFIDENCE = 0.025
"""Up to here, chardet takes short Western words such as crème for Czech or Russian ones."""
_LINES_JUDGED = 50


def encoding_of(data: bytes) -> str:
    """Judged by the lines that are not ASCII, so that the number of other lines makes no difference."""
    import chardet

    telling = b"\n".join([line for line in data.split(b"\n") if not line.isascii()][:_LINES_JUDGED])
    found = chardet.detect(telling, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] if found["encoding"] and found["confidence"] > _LEAST_CONFIDENCE else WESTERN


def not_text() -> SycError:
    return SycError("it is not text in an encoding that could be told.", hint="Save it again as UTF-8 text.")


def decode(data: bytes) -> str:
    try:
        text = data.decode("ascii" if data.isascii() else encoding_of(data))
    except UnicodeError:
        raise not_text() from None
    if "\0" in text:
        raise not_text()
    return text


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as failure:
        raise SycError(f"{path} cannot be read: {failure.strerror}.") from None
    except SycError as error:
        raise SycError(f"{path} cannot be read: {error.message}", hint=error.hint) from None
