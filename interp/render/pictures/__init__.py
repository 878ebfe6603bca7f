"""Draws a plot by matplotlib. No window and no global figure is involved."""

from __future__ import annotations

import io
import logging
import re
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import interp.render.pictures.matplotlib_loader  # noqa: F401

# isort: split
from matplotlib import rc_context, rcParamsDefault
from matplotlib.font_manager import fontManager

from interp.errors import counted, listing
from interp.model.plots import Picture, Plot, Size
from interp.render.pictures.labels import write_labels
from interp.render.pictures.layout import laid_out

_OWN_FONT = "DejaVu Sans"
_WIDER_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI"),
    *("PingFang SC", "Hiragino Sans", "Arial Unicode MS"),
)


@cache
def _style() -> dict[str, Any]:
    """Every setting is given, so that none of the user's reaches our pictures."""
    installed = {font.name for font in fontManager.ttflist}
    return {
        **{key: rcParamsDefault[key] for key in rcParamsDefault if key != "backend"},  # rc_context would keep that.
        "font.size": 9,
        "font.family": [_OWN_FONT, *(name for name in _WIDER_FONTS if name in installed)],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "axes.formatter.limits": (-5, 8),
        "hatch.linewidth": 0.6,
        "text.parse_math": False,  # A $ in a name is no formula.
        "svg.hashsalt": "sycrun",
        "pdf.fonttype": 42,  # Journals refuse matplotlib's usual Type 3 fonts.
    }


def draw(plot: Plot, form: str, size: Size) -> Picture:
    buffer = io.BytesIO()
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    with rc_context(_style()), warnings.catch_warnings(record=True) as caught:  # type: ignore[arg-type]
        warnings.simplefilter("always")
        figure, panels = laid_out(plot, size)
        unplaced = write_labels(figure, panels)
        figure.savefig(buffer, format=form, dpi=size.dpi)
    return Picture(buffer.getvalue(), tuple(_faults([str(each.message) for each in caught], unplaced)))


def _faults(complaints: list[str], unplaced: int) -> Iterator[str]:
    lacking = dict.fromkeys(chr(int(code)) for text in complaints for code in re.findall(r"^Glyph (\d+)", text))
    if lacking:
        yield f"No font at hand has {listing(lacking)}, so the picture has a box for each. Use other labels."
    if any("collapsed" in text for text in complaints):
        yield "The picture is too small for its titles and names. Give GSAVE a larger WIDTH and HEIGHT."
    if unplaced:
        yield f"The picture leaves out {counted(unplaced, 'label')} for lack of room. A larger one, by GSAVE, has more."
