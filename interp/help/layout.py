"""Sets the parts of a HELP page to the terminal's width, without breaking a word."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterable, Iterator

from interp.syntax.statements import without_strings

_NARROWEST, _WIDEST, _LEAST_ROOM = 30, 96, 36


def _width() -> int:
    return min(max(shutil.get_terminal_size((_WIDEST + 1, 24)).columns - 1, _NARROWEST), _WIDEST)


def filled(text: str, first: str = "", later: str = "") -> str:
    return textwrap.fill(
        text, _width(), initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )


def paragraphs(text: str) -> str:
    return "\n\n".join(filled(part.replace("`", "")) for part in text.split("\n\n"))


def usage(text: str) -> str:
    """A long list of choices may be cut after any of its bars."""
    is_long = any(len(word) > _width() - 4 for word in text.split())
    return filled(text.replace("|", " | ") if is_long else text, later="    ")


def entries(heading: str, rows: Iterable[tuple[str, str]], indent: int = 24) -> str:
    """Terms on the left and their texts on the right or, on a narrow screen, below."""
    if _width() - indent < _LEAST_ROOM:
        indent = 6
    lines = [filled(heading)]
    for term, text in rows:
        lead = f"  {term}  "
        if len(lead) > indent:
            lines.append(filled(usage(term), "  ", "    "))
            lead = ""
        lines.append(filled(text.replace("`", ""), lead.ljust(indent), " " * indent))
    return "\n".join(lines)


def example(commands: str) -> str:
    return "\n".join(["Example", *(part for line in commands.split("\n") for part in _continued(f"  {line}"))])


def _continued(line: str) -> Iterator[str]:
    """A comma carries a long command on, so that the example still runs as it is shown."""
    while len(line) > _width() and (cut := without_strings(line).rfind(" ", 8, _width() - 1)) > 0:
        yield line[:cut].removesuffix(",") + ","
        line = f"   {line[cut:]}"
    yield line
