"""Writes the reference pages under docs/ anew: python -m tests.reference"""

from pathlib import Path

from interp.api import full_catalog
from interp.help.reference import reference_pages

DOCS = Path(__file__).parents[1] / "docs"

if __name__ == "__main__":
    for name, page in reference_pages(full_catalog()).items():
        (DOCS / name).write_text(page, encoding="utf-8")
