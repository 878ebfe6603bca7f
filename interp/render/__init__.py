"""Draws results. Each form of report is one entry here and one module with `report`, loaded when first needed."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING

from interp.errors import SycError, listing

if TYPE_CHECKING:
    from interp.model.results import Output
    from interp.render.gallery import Gallery

FORMS = {
    "text": (".txt", ".text", ".dat", ".log", ".out", ".lst", ".lis", ".prn", ".asc", ""),
    "json": (".json",),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm"),
    "docx": (".docx",),
    "latex": (".tex",),
}
BINARY_FORMS = ("docx",)
PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".eps", ".jpg", ".jpeg", ".tif", ".tiff")
_BY_SUFFIX = {suffix: form for form, suffixes in FORMS.items() for suffix in suffixes}
_NOT_WRITTEN = (*PICTURE_SUFFIXES, ".doc", ".odt", ".rtf", ".ps", ".xml", ".ipynb", ".syo")


def is_plain_text(path: PurePath) -> bool:
    return _BY_SUFFIX.get(path.suffix.lower(), "text") == "text"


def form_of(path: PurePath, asked: str = "") -> str:
    """The form of the report for a file. One that is asked for may not belie the suffix."""
    suffix = path.suffix.lower() if path.suffix[1:2].isalpha() else ""
    implied = _BY_SUFFIX.get(suffix)
    if not implied and (suffix in _NOT_WRITTEN or not asked):
        written = listing(suffixes[0] for suffixes in FORMS.values())
        hint = f"It writes {written}. A browser prints the .html as PDF."
        raise SycError(f"sycrun does not write reports as {suffix}.", hint=hint)
    if asked and implied not in (None, "text", asked):
        raise SycError(f"The form {asked} contradicts the suffix of {path.name}.")
    return asked or _BY_SUFFIX[suffix]


def report(form: str, outputs: Iterable[Output], gallery: Gallery | None = None) -> str:
    """The gallery gets any files of pictures that go with the report, and what there is to say of them."""
    from interp.render.gallery import Gallery  # It loads numpy, which --help does not need.

    text: str = import_module(f"{__name__}.{form}").report(outputs, gallery or Gallery())
    return text


def content(form: str, outputs: Iterable[Output], gallery: Gallery) -> bytes:
    """A report in any form, as its file holds it."""
    if form not in BINARY_FORMS:
        return report(form, outputs, gallery).encode(errors="replace")
    written: bytes = import_module(f"{__name__}.{form}").report(outputs, gallery)
    return written
