"""The reference pages under docs/."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Command
from interp.declarations.save_forms import in_full
from interp.expressions.functions import FUNCTIONS
from interp.help.glossary import CONCEPTS
from interp.help.operators import OPERATORS
from interp.help.pages import option_help

_NOTICE = "<!-- Made from the declarations by `python -m tests.reference`. Edit those, not this page. -->"


def reference_pages(catalog: Catalog) -> dict[str, str]:
    return {
        "commands.md": "\n\n".join(_commands(catalog)) + "\n",
        "glossary.md": "\n\n".join(_glossary()) + "\n",
        "functions.md": "\n\n".join(_functions()) + "\n",
    }


def _table(headings: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _commands(catalog: Catalog) -> Iterator[str]:
    yield from (
        "# Commands",
        _NOTICE,
        "`HELP command` and `HELP command option` show the same, with an example for each option too.",
    )
    for chapter, declared in catalog.chapters().items():
        commands = [in_full(catalog, command) for command in declared]
        yield f"## {chapter}"
        yield _table(
            ("Command", "Does"), ((f"`{each.usage}`", " ".join(each.description.split())) for each in commands)
        )
        owners: dict[tuple[tuple[str, str], ...], list[str]] = {}
        for command in commands:
            if rows := tuple((f"`{option.usage}`", option_help(option)) for option in command.options):
                owners.setdefault(rows, []).append(command.name)
        for rows, names in owners.items():
            yield _table((f"Option of {', '.join(names)}", "Meaning"), rows)
        yield from _examples(commands)
    yield "## SYSTAT commands that sycrun does not run"
    skipped = sorted(each.name for each in catalog.foreign() if each.is_skipped)
    lacking = sorted(each.name for each in catalog.foreign() if not each.is_skipped)
    yield f"Skipped, with a warning, since they change no number: {', '.join(skipped)}."
    yield f"Errors, since sycrun lacks them: {', '.join(lacking)}."


def _examples(commands: Iterable[Command]) -> Iterator[str]:
    owners: dict[str, list[str]] = {}
    for command in commands:
        if command.example != command.name:
            owners.setdefault(command.example, []).append(command.name)
    blocks = [f"REM {', '.join(names)}\n{example}" for example, names in owners.items()]
    if blocks:
        yield "<details><summary>Examples, each for a fresh session</summary>"
        yield "```\n" + "\n\n".join(blocks) + "\n```"
        yield "</details>"


def _glossary() -> Iterator[str]:
    yield from ("# Glossary", _NOTICE, "`HELP` with any of these words shows the same, with an example.")
    yield from (f"**{concept.names.replace('|', ', ')}.** {concept.meaning}" for concept in CONCEPTS)


def _functions() -> Iterator[str]:
    yield from ("# Operators and functions", _NOTICE, "## Operators, tightest first")
    rows = ((f"`{each.signs}`", each.help, f"`{each.example}`") for each in OPERATORS)
    yield _table(("Operator", "Meaning", "Example"), rows)
    for chapter, functions in FUNCTIONS.chapters.items():
        yield f"## {chapter}"
        yield _table(("Function", "Gives", "Example"), ((f"`{f.usage}`", f.help, f"`{f.example}`") for f in functions))
