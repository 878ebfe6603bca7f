"""HELP's pages."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Command
from interp.declarations.foreign import FOREIGN
from interp.declarations.functions import Function
from interp.declarations.options import Option, spellings
from interp.declarations.reading_options import UnknownOptionError
from interp.declarations.save_forms import in_full
from interp.errors import SycError, did_you_mean
from interp.expressions.functions import CHAPTERS, FUNCTIONS

_WIDTH = 96
OPERATORS = (
    ("##  ^  **", "Power cell by cell; matrix power. In LET all three work case by case."),
    ("-", "Change of sign."),
    ("*  #  /", "Matrix product (in LET, case by case); product and division cell by cell."),
    ("+  -", "Sum and difference."),
    ("||", "Side by side."),
    ("//", "Stacked."),
    ("=  ==  <>  ><  <  <=  >  >=", "Comparisons: 1, 0, or missing. Only x=. and its kin test for missing."),
    ("NOT", "Logic has three values: true, false and missing."),
    ("AND", "False AND missing is false."),
    ("OR", "True OR missing is true."),
)


def topics(catalog: Catalog) -> list[str]:
    return [*spellings(command.names for command in catalog.commands()), *FUNCTIONS, "FUNCTIONS", "OPERATORS"]


def page(catalog: Catalog, module: str, words: list[str]) -> str:
    if not words:
        closing = "HELP ESTIMATE explains a command. HELP FUNCTIONS and HELP OPERATORS list the rest."
        return _contents("Commands", catalog.chapters().items(), closing)
    topic = words[0].upper().removesuffix("()")
    if topic == "FUNCTIONS":
        return _contents("Functions", CHAPTERS.items(), "HELP INV explains a function.")
    if topic == "OPERATORS":
        example = _example("MAT a=[1 2; 3 4]\nMAT b=a*a || a#a\nSHOW b")
        return "\n".join(["Operators, tightest first", "", *_entries(OPERATORS), "", example])
    if pages := _pages_on(catalog, module, topic, words[1] if len(words) > 1 else None):
        return "\n\n".join(pages)
    if foreign := FOREIGN.get(topic):
        fate = "It changes no number, so sycrun skips it." if foreign.is_skipped else "sycrun does not have it."
        return f"{topic} is SYSTAT's. {fate}"
    hint = did_you_mean(topic, topics(catalog)) or "HELP alone lists the commands."
    raise SycError(f"There is no help on {words[0]}.", hint=hint)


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


def _entries(entries: Iterable[tuple[str, str]], indent: int = 24) -> Iterator[str]:
    for term, text in entries:
        lead = f"  {term}  "
        if len(lead) > indent:
            yield lead.rstrip()
            lead = ""
        yield textwrap.fill(text, _WIDTH, initial_indent=lead.ljust(indent), subsequent_indent=" " * indent)


def _contents(title: str, chapters: Iterable[tuple[str, Iterable[Command | Function]]], closing: str) -> str:
    rows = ((chapter.partition(":")[0], " ".join(entry.name for entry in entries)) for chapter, entries in chapters)
    return "\n".join([title, "", *_entries(rows, 42), "", closing])


def _paragraphs(text: str) -> str:
    return "\n\n".join(textwrap.fill(part.replace("`", ""), _WIDTH) for part in text.split("\n\n"))


def _example(text: str) -> str:
    return f"Example\n{textwrap.indent(text, '  ')}"


def _command_page(command: Command) -> str:
    parts = [command.usage, _paragraphs(command.description)]
    if command.options:
        parts.append(
            "\n".join(["Options", *_entries((option.usage, option_help(option)) for option in command.options)])
        )
    return "\n\n".join([*parts, _example(command.example)])


def _option_page(command: Command, word: str) -> str:
    option = command.option(word)
    if option is None:
        raise UnknownOptionError(word, command)
    return "\n\n".join(
        [f"{command.name} / {option.usage}", _paragraphs(option_help(option)), _example(command.example_of(option))]
    )


def _function_page(function: Function) -> str:
    return "\n\n".join([function.usage, _paragraphs(function.help), _example(function_example(function))])
