"""The reference pages under docs/."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from interp.expressions.functions import CHAPTERS
from interp.help.pages import OPERATORS, option_help
from interp.runtime.catalog import LACKING, SKIPPED, Catalog

_NOTICE = "<!-- Made from the declarations by `python -m tests.reference`. Edit those, not this page. -->"


def reference_pages(catalog: Catalog) -> dict[str, str]:
    return {
        "commands.md": "\n\n".join(_commands(catalog)) + "\n",
        "functions.md": "\n\n".join(_functions(catalog)) + "\n",
    }


def _table(headings: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _commands(catalog: Catalog) -> Iterator[str]:
    yield from (
        "# Commands",
        _NOTICE,
        "`HELP command` and `HELP command option` show the same, with an example that runs.",
    )
    for chapter, commands in catalog.command_chapters.items():
        yield f"## {chapter}"
        yield _table(
            ("Command", "Does"), ((f"`{each.usage}`", " ".join(each.description.split())) for each in commands)
        )
        for options in dict.fromkeys(each.options for each in commands if each.options):
            owners = ", ".join(each.name for each in commands if each.options == options)
            yield _table(
                (f"Option of {owners}", "Meaning"), ((f"`{each.usage}`", option_help(each)) for each in options)
            )
    yield "## SYSTAT commands that sycrun does not run"
    yield f"Skipped, with one warning, since they change no number: {', '.join(sorted(SKIPPED))}."
    yield f"Errors, since sycrun lacks them: {', '.join(sorted(LACKING))}."


def _functions(catalog: Catalog) -> Iterator[str]:
    yield from ("# Operators and functions", _NOTICE, "## Operators, tightest first")
    yield _table(("Operator", "Meaning"), ((f"`{operator}`", text) for operator, text in OPERATORS))
    for chapter, functions in CHAPTERS.items():
        yield f"## {chapter}"
        yield _table(("Function", "Gives", "Example"), ((f"`{f.usage}`", f.help, f"`{f.example}`") for f in functions))
