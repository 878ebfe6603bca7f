"""Fits a statement to its command's declaration, which finds every mistake that the text alone shows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.declarations.options import SHORTEST_PREFIX, Option, expand_abbreviation, spellings
from interp.errors import Label, Source, Span, SycError, blame, did_you_mean, listing
from interp.model.matrix import spelled
from interp.model.names import is_legal
from interp.runtime.catalog import Catalog
from interp.runtime.declarations import Command
from interp.syntax import tree
from interp.syntax.parser import parse
from interp.syntax.statements import Statement, without_strings
from interp.syntax.tree import Node


class Given(NamedTuple):
    option: Option
    value: Any
    span: Span


class Options:
    """The options of one command. Indexing gives the value, or the declared default."""

    def __init__(self, declared: tuple[Option, ...], given: dict[str, Given]) -> None:
        self.declared = declared
        self.given = given

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def __getitem__(self, name: str) -> Any:
        if name in self.given:
            return self.given[name].value
        return next(option.default for option in self.declared if option.name == name)

    def span(self, name: str) -> Span:
        return self.given[name].span

    def chosen(self, one_of: str, default: str = "") -> str:
        """The name of the option that was given from those that contradict each other."""
        return next((name for name, given in self.given.items() if given.option.one_of == one_of), default)

    def allow_only_if(self, name: str, allowed: bool, needs: str) -> None:
        if name in self.given and not allowed:
            raise SycError(f"{name} has no meaning without {needs}.", self.span(name))

    def expressions(self) -> dict[str, Node]:
        """The values that are known only when the command runs."""
        return {
            name: entry.value
            for name, entry in self.given.items()
            if isinstance(entry.value, tree.Name | tree.Parenthesised)
        }

    def evaluated(self, number_of: Callable[[Node], float], is_value: Callable[[str], bool]) -> Options:
        """The options with numbers in place of loop variables and expressions."""
        given = dict(self.given)
        for option, value, span in given.values():
            typed = re.split(r"[\s=]", span.text)[-1]
            if option.number and isinstance(value, str) and is_value(typed):
                hint = f"Write ({typed}) for the number, or '{value}' for the other."
                raise SycError(f"{typed} could be {value}, or the number of that name.", span, hint=hint)
        for name, node in self.expressions().items():
            given[name] = given[name]._replace(value=_in_bounds(given[name].option, number_of(node), node.span))
        return Options(self.declared, given)


class Call(NamedTuple):
    """A command with its parsed arguments and checked options."""

    command: Command
    statement: Statement
    arguments: tuple[Node, ...]
    options: Options
    tail: tuple[Node, ...] = ()
    typed: Source | None = None
    """The rows typed after RUN."""
    cases: NDArray[np.bool_] | None = None
    """The cases that an enclosing IF picks."""

    @property
    def span(self) -> Span:
        return self.statement.span

    @property
    def text(self) -> str:
        """All that follows the command's name."""
        return self.statement.code[self.statement.word.end : self.statement.end].strip()

    @property
    def choice(self) -> str:
        return choose(self.arguments[0], self.command.choices, self.command.name)


def bind(catalog: Catalog, statement: Statement) -> Call:
    with blame(statement.word):
        command = catalog.command(statement)
    with blame(statement.span):
        slash = options_slash(command, statement)
        arguments = _arguments(command, statement, slash)
        tail = parse("words", statement, slash + 1, statement.end) if slash < statement.end else ()
        given = {} if command.free_tail else _given(command, tail)
        call = Call(command, statement, arguments, Options(command.options, given), tail)
        if command.choices:
            choose(arguments[0], command.choices, command.name)
        if command.validate:
            command.validate(call)
        return call


def text_of(node: Node, noun: str = "name") -> str:
    """A bare word or a quoted string."""
    if not isinstance(node, tree.Name | tree.String):
        raise SycError(f"A {noun} is needed here.", node.span)
    return node.text


def new_name(node: Node, noun: str) -> str:
    name = "".join(node.span.text.split())
    if not is_legal(name) or "$" in name:
        hint = "A name starts with a letter, and has only letters, digits and _."
        raise SycError(f"{node.span.text} cannot be the name of a {noun}.", node.span, hint=hint)
    return name


def choose(node: Node, choices: tuple[str, ...], owner: str) -> str:
    meanings = spellings(choices)
    typed = node.text if isinstance(node, tree.String) else node.span.text
    with blame(node.span):
        if chosen := expand_abbreviation(typed, meanings):
            return chosen
        takes = f"{owner} takes {listing(dict.fromkeys(meanings.values()), 'or', most=20)}."
        raise SycError(f"{typed} is not a value of {owner}.", hint=f"{did_you_mean(typed, meanings)} {takes}".strip())


def options_slash(command: Command, statement: Statement) -> int:
    """Where the options start, or the end of the statement. In a bare file name, a slash may be part of a path."""
    if command.shape not in ("words", "files", "nothing"):
        return statement.end
    start = statement.word.end
    bare = without_strings(statement.code)[start : statement.end]
    for found in re.finditer("/", bare):
        before, after = bare[: found.start()], bare[found.end() :]
        if command.shape == "files":
            quoted = statement.code[start + found.start() - 1] in "'\""
            if quoted or _ends_file_name(command, before, after):
                return start + found.start()
        elif before.count("(") <= before.count(")"):
            return start + found.start()
    return statement.end


def _ends_file_name(command: Command, before: str, after: str) -> bool:
    following = re.split(r"[\s=,]", after)[0]
    if not following or not before.strip():
        return not following
    if before[-1].isspace():
        return not re.search(r"[/.]", following)
    word = following.upper()
    if not any(
        word in (each.name, (each.in_full or each.name)[: max(len(word), SHORTEST_PREFIX)]) for each in command.options
    ):
        return False
    name = before.split()[-1]
    if Path(name).is_dir():
        raise SycError(
            f"{name}/{following} could be a file in the folder {name}, or the file {name} with the option {word}.",
            hint=f"Use quotes: '{name}/{following}' for the first, '{name}' / {word} for the second.",
        )
    return True


def _arguments(command: Command, statement: Statement, end: int) -> tuple[Node, ...]:
    if command.shape == "text":
        return ()
    nothing = command.shape == "nothing"
    arguments = parse("words" if command.shape == "nothing" else command.shape, statement, statement.word.end, end)
    if arguments and isinstance(arguments[0], tree.Symbol):
        arguments = arguments[1:]
    fewest, most = (0, 0) if nothing else command.arity
    usage = f"It is written {command.usage}."
    if len(arguments) < fewest:
        raise SycError(f"{command.name} needs more than this.", statement.span, hint=usage)
    if len(arguments) > most:
        extra = arguments[int(most)].span
        if any(option.name == re.split("[=/]", extra.text)[0].upper() for option in command.options):
            usage = "Options follow a slash: put / before it."
        elif command.shape == "files":
            usage = "Put quotes around a file name that has blanks in it."
        raise SycError(f"{extra.text} does not fit here.", extra, hint=usage)
    return arguments


def _given(command: Command, tail: tuple[Node, ...]) -> dict[str, Given]:
    given: dict[str, Given] = {}
    for entry in _read_options(command, tail):
        option = entry.option
        for earlier in given.values():
            same = earlier.option is option
            if (same and earlier.value != entry.value) or (not same and option.one_of == earlier.option.one_of != ""):
                message = f"{earlier.span.text} and {entry.span.text} contradict each other."
                raise SycError(message, Label(entry.span), Label(earlier.span), hint="Keep one of them.")
        given[option.name] = entry
    return given


def _read_options(command: Command, tail: tuple[Node, ...]) -> Iterator[Given]:
    waiting = list(reversed(tail))
    while waiting:
        word = waiting.pop()
        option = _option(command, word)
        assigned = bool(waiting) and isinstance(waiting[-1], tree.Symbol)
        if assigned:
            sign = waiting.pop()
            if not option.takes_value:
                raise SycError(f"{option.name} takes no value.", sign.span)
        elif not option.takes_value:
            yield Given(option, True, word.span)
            continue
        elif option.bare is not None and not (option.number and waiting and isinstance(waiting[-1], tree.Number)):
            yield Given(option, option.bare, word.span)
            continue
        if not waiting or (len(waiting) > 1 and isinstance(waiting[-2], tree.Symbol)):
            raise SycError(f"{option.name} needs a value.", word.span, hint=f"It is written {option.usage}.")
        value = waiting.pop()
        yield Given(option, _value(option, value), word.span.through(value.span))


def _option(command: Command, word: Node) -> Option:
    names = [option.name for option in command.options]
    typed = word.span.text
    with blame(word.span):
        if option := command.option(typed):
            return option
        owners = [option.name for option in command.options if typed.upper() in spellings(option.choices)]
        known = f"It has {listing(names, most=30)}." if names else "It has none."
        hint = f"Did you mean {owners[0]}={typed.upper()}?" if owners else did_you_mean(typed, names) or known
        raise SycError(f"{typed} is not an option of {command.name}.", hint=hint)


def _value(option: Option, node: Node) -> Any:
    if option.text:
        if option.text == "text":
            return spelled(node.value) if isinstance(node, tree.Number) else text_of(node, "quoted text")
        return new_name(node, "matrix")
    if option.number and isinstance(node, tree.Number):
        return _in_bounds(option, node.value, node.span)
    if option.number and isinstance(node, tree.Name | tree.Parenthesised):
        word = node.span.text
        if not (expand_abbreviation(word, spellings(option.choices)) or did_you_mean(word, option.words)):
            return node
    if option.choices:
        return choose(node, option.choices, option.name)
    raise SycError(f"{option.name} must be {option.number}.", node.span)


def _in_bounds(option: Option, value: float, span: Span) -> float:
    if option.number is None or not option.number.admits(value):
        raise SycError(f"{option.name} must be {option.number}, not {spelled(value)}.", span)
    return int(value) if option.number.whole else value
