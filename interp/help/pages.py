"""HELP's pages."""

from __future__ import annotations

import re
from collections.abc import Iterable

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Command
from interp.declarations.foreign import FOREIGN
from interp.declarations.functions import Function
from interp.declarations.options import Option, spellings
from interp.declarations.reading_options import UnknownOptionError
from interp.declarations.save_forms import in_full
from interp.errors import SycError, did_you_mean, listing
from interp.expressions.functions import FUNCTIONS
from interp.help import layout
from interp.help.glossary import CONCEPTS, concept_named
from interp.help.operators import OPERATORS, Operator
from interp.help.searching import Entry, search
from interp.storage.locating import SAMPLES

_MOST_FOUND, _MOST_RELATED = 15, 5
_LISTS = ("CONCEPTS", "FUNCTIONS", "OPERATORS", "SAMPLES")


def topics(catalog: Catalog) -> list[str]:
    concepts = [name for concept in CONCEPTS for name in concept.names.split("|") if " " not in name]
    return [*spellings(command.names for command in catalog.commands()), *FUNCTIONS, *_LISTS, *concepts, *SAMPLES]


def page(catalog: Catalog, module: str, asked: str) -> str:
    if operators := [operator for operator in OPERATORS if asked.upper() in operator.signs.split()]:
        return "\n\n".join(map(_operator_page, operators))
    words = re.sub(r"[/?\"]|\B'|'\B", " ", asked).split()
    if not words:
        closing = (
            "HELP ESTIMATE explains a command, and HELP with any other words searches for them."
            f" There are lists of {listing(_LISTS)} too. EXPLAIN reads the last analysis in plain words."
        )
        return _contents("Commands", catalog.chapters().items(), closing)
    topic = words[0].upper().removesuffix("()")
    if topic in _LISTS:
        return _list(topic)
    if pages := _named_pages(catalog, module, topic, words):
        return "\n\n".join(pages)
    if (foreign := FOREIGN.get(topic)) and len(words) == 1:
        fate = "It changes no number, so sycrun skips it." if foreign.is_skipped else "sycrun does not have it."
        return "\n\n".join([layout.filled(f"{topic} is SYSTAT's. {fate}"), *_related(catalog, words)])
    if found := search(catalog, words):
        return _found(f"HELP has these on {' '.join(words)}:", found, _MOST_FOUND)
    hint = did_you_mean(topic, topics(catalog)) or "HELP alone lists the commands."
    raise SycError(f"There is no help on {' '.join(words)}.", hint=hint)


def _list(topic: str) -> str:
    if topic == "FUNCTIONS":
        return _contents("Functions", FUNCTIONS.chapters.items(), "HELP INV explains a function.")
    if topic == "OPERATORS":
        table = layout.entries("Operators, tightest first", ((each.signs, each.help) for each in OPERATORS), 12)
        return "\n\n".join([table, layout.example("MAT a=[1 2; 3 4]\nMAT b=a*a || a#a\nSHOW b")])
    if topic == "SAMPLES":
        return layout.entries("Samples, which USE opens", ((name, each.about) for name, each in SAMPLES.items()), 14)
    return layout.paragraphs(f"HELP explains each of these: {', '.join(each.name for each in CONCEPTS)}.")


def _named_pages(catalog: Catalog, module: str, topic: str, words: list[str]) -> list[str]:
    phrase = " ".join(words)
    if sample := SAMPLES.get(phrase.lower()):
        return [phrase.lower(), layout.paragraphs(sample.about), layout.example(f"USE {phrase.lower()}\nLIST / N=5")]
    if concept := concept_named(phrase):
        meaning = [layout.filled(concept.names.replace("|", ", ")), layout.paragraphs(concept.meaning)]
        if topic in spellings(command.names for command in catalog.commands()) and len(words) == 1:
            return [*_pages_on(catalog, module, topic, None), *meaning]
        return [*meaning, layout.example(concept.example), *_related(catalog, words, concept.name)]
    try:
        pages = _pages_on(catalog, module, topic, words[1] if len(words) > 1 else None)
    except UnknownOptionError:
        if search(catalog, words):
            return []
        raise
    if len(words) > 1:
        return pages if _commands_named(catalog, module, topic) else []
    return [*pages, *_related(catalog, words)] if pages else []


def _related(catalog: Catalog, words: list[str], shown: str = "") -> list[str]:
    found = [
        each for each in search(catalog, words) if each.topic.split()[0] != words[0].upper() and each.topic != shown
    ]
    return [_found("See also", found, _MOST_RELATED)] if found else []


def _found(heading: str, found: list[Entry], most: int) -> str:
    rows = [(each.topic, each.summary) for each in found[:most]]
    if rest := found[most:]:
        rows.append(("And", listing(dict.fromkeys(each.topic for each in rest))))
    return layout.entries(heading, rows)


def _pages_on(catalog: Catalog, module: str, topic: str, option: str | None) -> list[str]:
    """A page for each command, function and option of that name, or for one option of the command."""
    function = FUNCTIONS.get(topic) or FUNCTIONS.get(f"{topic}$")
    commands = _commands_named(catalog, module, topic)
    if function:  # Its whole name wins over a command's that is cut short.
        commands = [command for command in commands if topic in command.names.split("|")]
    if commands and option:
        owners = [command for command in commands if command.option(option)] or commands
        return [_option_page(command, option) for command in owners]
    found = [_command_page(command) for command in commands]
    if function:
        found.append(_function_page(function))
    if not any(command.name == topic and not command.module for command in commands):
        found += [_option_page(owner, topic) for owner in _owners_of_option(catalog, topic)[:2]]
    return found


def _commands_named(catalog: Catalog, module: str, word: str) -> list[Command]:
    """The one that the word would run here or, failing that, each module's own of that name."""
    found = catalog.find(word, module)
    if not isinstance(found, Command):
        return []
    if found.module in ("", module):
        return [in_full(catalog, found)]
    return [command for command in catalog.commands() if command.name == found.name]


def _owners_of_option(catalog: Catalog, name: str) -> list[Command]:
    commands = (in_full(catalog, command) for command in catalog.commands())
    return [command for command in commands if any(option.name == name for option in command.options)]


def option_help(option: Option) -> str:
    text = option.help
    if option.default:
        text += f" Default: {option.default}."
    if option.bare and option.bare is not True:
        text += f" Alone: {option.bare}."
    return text


def function_example(function: Function) -> str:
    if function.results:
        return f"CALL {function.example}\nSHOW {' '.join(function.parameters.split(',')[: function.results])}"
    return f"MAT a={function.example}\nSHOW a"


def _contents(title: str, chapters: Iterable[tuple[str, Iterable[Command | Function]]], closing: str) -> str:
    rows = ((chapter.partition(":")[0], " ".join(entry.name for entry in entries)) for chapter, entries in chapters)
    return "\n\n".join([layout.entries(title, rows, 30), layout.filled(closing)])


def _operator_page(operator: Operator) -> str:
    example = layout.example(f"MAT a={operator.example}\nSHOW a")
    return "\n\n".join([operator.signs, layout.paragraphs(operator.help), example])


def _command_page(command: Command) -> str:
    parts = [layout.usage(command.usage), layout.paragraphs(command.description)]
    if command.options:
        parts.append(layout.entries("Options", ((option.usage, option_help(option)) for option in command.options)))
    return "\n\n".join([*parts, layout.example(command.example)])


def _option_page(command: Command, word: str) -> str:
    option = command.option(word)
    if option is None:
        raise UnknownOptionError(word, command)
    return "\n\n".join(
        [
            layout.usage(f"{command.name} / {option.usage}"),
            layout.paragraphs(option_help(option)),
            layout.example(command.example_of(option)),
        ]
    )


def _function_page(function: Function) -> str:
    return "\n\n".join(
        [layout.usage(function.usage), layout.paragraphs(function.help), layout.example(function_example(function))]
    )
