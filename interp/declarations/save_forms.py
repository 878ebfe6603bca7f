"""SAVE's options are its own and those of the analysis that it waits for, which is not known until that runs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Call, Command, SaveForms
from interp.declarations.options import Option, Options
from interp.declarations.reading_options import UnknownOptionError, read_options
from interp.errors import SycError, listing
from interp.syntax.tree import Node


def _options_with(save: Command, forms: SaveForms, tail: tuple[Node, ...]) -> Options:
    options = read_options(replace(save, options=(*save.options, *forms.options)), tail)
    if forms.validate:
        forms.validate(options)
    return options


def _all_forms(catalog: Catalog, module: str) -> Iterator[SaveForms]:
    yield SaveForms()
    yield from (analysis.saves for analysis in catalog.analyses(module) if analysis.saves)


def possible_options(catalog: Catalog, command: Command, module: str) -> Iterator[Option]:
    """Its own first, so that a search among them loads no more procedures than it must."""
    yield from command.options
    if command.takes_save_forms:
        for forms in _all_forms(catalog, module):
            yield from forms.options


def for_some_analysis(catalog: Catalog, save: Command, tail: tuple[Node, ...], module: str) -> Options:
    """The options, as read for the first analysis that they fit."""
    mistakes = []
    for forms in _all_forms(catalog, module):
        try:
            return _options_with(save, forms, tail)
        except UnknownOptionError:
            continue
        except SycError as mistake:
            mistakes.append(mistake)
    if mistakes:
        raise mistakes[0]
    given = read_options(in_full(catalog, save), tail).given
    raise SycError(f"No one analysis saves {listing(given)}.", hint="One SAVE writes one thing.")


def for_analysis(waiting: Call, analysis: Command) -> Options:
    """The options of a waiting SAVE, now that it is known what will use it."""
    forms = analysis.saves or SaveForms()
    try:
        return _options_with(waiting.command, forms, waiting.tail)
    except UnknownOptionError as unknown:
        names = [option.name for option in forms.options]
        hint = f"{analysis.name} saves {listing(names, 'or')}." if names else "Give that SAVE no option."
        message = f"{analysis.name} cannot save {unknown.word.upper()}, which {waiting.span.text} waits for."
        raise SycError(message, hint=hint) from None


def in_full(catalog: Catalog, command: Command) -> Command:
    """The command with every option that it may take, as HELP and completion show it."""
    if not command.takes_save_forms:
        return command
    merged: dict[str, Option] = {}
    for analysis in catalog.analyses(""):
        for option in analysis.saves.options if analysis.saves else ():
            help = f"{analysis.module or analysis.name}: {option.help}"
            if earlier := merged.get(option.name):
                merged[option.name] = earlier._replace(help=f"{earlier.help} {help}")
            else:
                merged[option.name] = option._replace(help=help, example=_example(command, analysis, option))
    return replace(command, options=(*command.options, *merged.values()), takes_save_forms=False)


def _example(save: Command, analysis: Command, option: Option) -> str:
    """The analysis's own example, with a SAVE before it."""
    if "\n" in option.example:
        return option.example
    before, _, last = analysis.example.rpartition("\n")
    return f"{before}\n{save.name} result / {option.in_an_example}\n{last}\nUSE result\nLIST"
