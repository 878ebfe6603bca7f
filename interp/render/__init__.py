"""Draws results. Each form of report is one entry here and one module with `report`, loaded when first needed."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING

from interp.errors import SycError, listing

if TYPE_CHECKING:
    from interp.model.results import Output, Plot

FORMS = {"text": (".txt",), "json": (".json",), "markdown": (".md", ".markdown"), "html": (".html", ".htm")}
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def form_of(path: PurePath) -> str:
    return next((form for form, suffixes in FORMS.items() if path.suffix.lower() in suffixes), "text")


def report(form: str, outputs: Iterable[Output]) -> str:
    text: str = import_module(f"{__name__}.{form}").report(outputs)
    return text


def picture(plot: Plot, suffix: str) -> bytes:
    if suffix.lower() not in PICTURE_SUFFIXES:
        raise SycError(f"A plot cannot be saved as {suffix}.", hint=f"It can be {listing(PICTURE_SUFFIXES, 'or')}.")
    from interp.render.plots import draw

    return draw(plot, suffix.lower()[1:])
