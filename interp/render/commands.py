"""Which commands a report shows, and how it groups them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from interp.model.results import Echo, Output
from interp.render.gallery import Figure

_NOTE = re.compile(r"(?P<comments>(?:[ \t]*(?:(?:REM|//).*)?\n)*)[ \t]*(?:\w*>\s*)?NOTE\s*['\"]", re.IGNORECASE)


def without_note(written: str) -> str:
    """Of a NOTE, only the comments before it, since its text follows among the results. Any other command whole."""
    found = _NOTE.match(written)
    return found["comments"].rstrip() if found else written


def gathered(outputs: Iterable[Output | Figure]) -> Iterator[Output | Figure]:
    """The outputs, with each run of commands as one."""
    for is_command, run in groupby(outputs, key=lambda output: isinstance(output, Echo)):
        if not is_command:
            yield from run
        elif commands := [text for echo in run if isinstance(echo, Echo) and (text := without_note(echo.text))]:
            yield Echo("\n".join(commands), wanted=True)
