"""Writes the reference pages anew, and the output that the manual shows: python -m tests.reference"""

import re
from contextlib import chdir
from pathlib import Path

from interp import Session
from interp.api import full_catalog
from interp.help.reference import reference_pages
from interp.model.results import is_stand_in
from interp.render import text

DOCS = Path(__file__).parents[1] / "docs"
SHOWING_OUTPUT = [DOCS / "guide.md", DOCS.parent / "README.md"]
_BLOCK = re.compile(r"(```syc\n(.*?)```\n)(\n```output\n.*?```\n)?", re.DOTALL)


def with_fresh_output(page):
    """Runs the page's `syc` blocks, and fills each `output` block that follows one."""
    session = Session()

    def refreshed(block):
        printed = text.report(each for each in session.run(block[2]) if not is_stand_in(each)).rstrip()
        return f"{block[1]}\n```output\n{printed}\n```\n" if block[3] else block[1]

    return _BLOCK.sub(refreshed, page)


if __name__ == "__main__":
    for name, page in reference_pages(full_catalog()).items():
        (DOCS / name).write_text(page, encoding="utf-8")
    with chdir(DOCS):  # Where their pictures go.
        for path in SHOWING_OUTPUT:
            path.write_text(with_fresh_output(path.read_text(encoding="utf-8")), encoding="utf-8")
