"""Fits a statement to its command's declaration, which finds every mistake that the text alone shows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Call, Command
from interp.declarations.options import SHORTEST_PREFIX, Option, Options, choose
from interp.declarations.reading_options import read_options
from interp.declarations.save_forms import for_some_analysis, possible_options
from interp.errors import SycError, blame
from interp.syntax import tree
from interp.syntax.parser import parse
from interp.syntax.statements import Statement, without_strings
from interp.syntax.tree import Node


def bind(catalog: Catalog, statement: Statement, module: str) -> Call:
    with blame(statement.word):
        command = catalog.command(statement, module)
    with blame(statement.span):
        slash = options_slash(catalog, command, statement, module)
        arguments = _arguments(catalog, command, statement, slash)
        tail = parse("words", statement, slash + 1, statement.end) if slash < statement.end else ()
        if command.free_tail:
            options = Options((), {})
        elif command.takes_save_forms:
            options = for_some_analysis(catalog, command, tail, module)
        else:
            options = read_options(command, tail)
        call = Call(command, statement, arguments, options, tail)
        if command.choices:
            choose(arguments[0], command.choices, command.name)
        if command.validate:
            command.validate(call)
        return call


def options_slash(catalog: Catalog, command: Command, statement: Statement, module: str) -> int:
    """Where the options start, or the end of the statement. In a bare file name, a slash may be part of a path."""
    if command.shape not in ("words", "files", "terms"):
        return statement.end
    start = statement.word.end
    bare = without_strings(statement.code)[start : statement.end]
    for found in re.finditer("/", bare):
        before, after = bare[: found.start()], bare[found.end() :]
        if command.shape == "files":
            quoted = statement.code[start + found.start() - 1] in "'\""
            if quoted or _ends_file_name(possible_options(catalog, command, module), before, after):
                return start + found.start()
        elif before.count("(") <= before.count(")"):
            return start + found.start()
    return statement.end


def _ends_file_name(options: Iterable[Option], before: str, after: str) -> bool:
    following = re.split(r"[\s=,]", after)[0]
    if not following or not before.strip():
        return not following
    if before[-1].isspace():
        return not re.search(r"[/.]", following)
    word, name = following.upper(), before.split()[-1]
    option = next((option for option in options if _is_written(option, word)), None)
    if option is None or (word == option.letter and Path(name).is_dir()):
        return False
    if Path(name).is_dir():
        raise SycError(
            f"{name}/{following} could be a file in the folder {name}, or the file {name} with the option {word}.",
            hint=f"Use quotes: '{name}/{following}' for the first, '{name}' / {word} for the second.",
        )
    return True


def _is_written(option: Option, word: str) -> bool:
    start = (option.in_full or option.name)[: max(len(word), SHORTEST_PREFIX)]
    return word in (option.name, option.letter, start)


def _arguments(catalog: Catalog, command: Command, statement: Statement, end: int) -> tuple[Node, ...]:
    if command.shape == "text":
        return ()
    arguments = parse(command.shape, statement, statement.word.end, end)
    if arguments and isinstance(arguments[0], tree.Symbol):
        arguments = arguments[1:]
    fewest, most = _arity(command)
    usage = f"It is written {command.usage}."
    if len(arguments) < fewest:
        raise SycError(f"{command.name} needs more than this.", statement.span, hint=usage)
    if len(arguments) > most:
        extra = arguments[int(most)].span
        word = re.split("[=/]", extra.text)[0].upper()
        if any(option.name == word for option in possible_options(catalog, command, "")):
            usage = "Options follow a slash: put / before it."
        elif command.shape == "files":
            usage = "Put quotes around a file name that has blanks in it."
        raise SycError(f"{extra.text} does not fit here.", extra, hint=usage)
    return arguments


def _arity(command: Command) -> tuple[int, float]:
    if command.choices:
        return 1, 1
    return command.arity if command.arguments else (0, 0)
