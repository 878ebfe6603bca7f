"""Fits a statement to its command's declaration, which finds every mistake that the text alone shows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Call, Command
from interp.declarations.options import SHORTEST_PREFIX, Option, Options, choose
from interp.declarations.reading_options import read_options
from interp.declarations.save_forms import for_some_analysis, possible_options
from interp.errors import SycError, blame
from interp.syntax import tree
from interp.syntax.parser import parse
from interp.syntax.statements import Statement, brackets, without_strings
from interp.syntax.tree import Node

_VALUE = r"(?:[-+]?[\w.$%]+(?:\([^()]*\))?|\([^()]*\))"
_OPTION = re.compile(rf"\b(?P<name>[A-Za-z]\w*)(?:\s*=\s*{_VALUE}(?:[\s,]+(?=[-+\d._]){_VALUE})*)?")
"""With its value, and any more that are numbers or quoted texts. Those have been turned into underscores."""


def bind(catalog: Catalog, statement: Statement, module: str) -> Call:
    with blame(statement.word):
        command = catalog.command(statement, module)
    with blame(statement.span):
        slash = options_slash(catalog, command, statement, module)
        arguments = _arguments(catalog, command, statement, slash)
        heeded, passed_over = _without_unheeded(command, statement, slash + 1)
        tail = parse("words", heeded, slash + 1, statement.end) if slash < statement.end else ()
        if command.free_tail:
            options = Options((), {})
        elif command.takes_save_forms:
            options = for_some_analysis(catalog, command, tail, module)
        else:
            options = read_options(command, tail)
        call = Call(command, statement, arguments, options, tail, passed_over=passed_over)
        if command.choices:
            choose(arguments[0], command.choices, command.name)
        if command.validate:
            command.validate(call)
        return call


def options_slash(catalog: Catalog, command: Command, statement: Statement, module: str) -> int:
    """Where the options start, or the end of the statement. In a bare file name, a slash may be part of a path."""
    is_formula = command.shape in ("formula", "assignment")
    if command.shape not in ("words", "files", "terms") and not (is_formula and command.options):
        return statement.end
    start = statement.word.end
    bare = without_strings(statement.code)[start : statement.end]
    if is_formula:
        return start + _end_of_formula(command, bare)
    for found in re.finditer("/", bare):
        before, after = bare[: found.start()], bare[found.end() :]
        if command.shape == "files":
            quoted = statement.code[start + found.start() - 1] in "'\""
            if quoted or _ends_file_name(possible_options(catalog, command, module), before, after):
                return start + found.start()
        elif before.count("(") <= before.count(")"):
            return start + found.start()
    return statement.end


def _end_of_formula(command: Command, bare: str) -> int:
    """At a semicolon outside brackets. A slash will do too, where an option follows."""
    if command.options_mark == ";":
        # The slash is then only a slip for the semicolon, and x/width must stay a division.
        starts = [rf"{option.name}\s*=" for option in command.options]
    else:
        starts = [option.name[:SHORTEST_PREFIX] for option in command.options]
    names = "|".join(starts)
    for found in re.finditer(rf";|/(?=\s*(?:{names}))", bare, re.IGNORECASE):
        unclosed, _ = brackets(bare[: found.start()])
        if not unclosed:
            return found.start()
    return len(bare)


def _without_unheeded(command: Command, statement: Statement, start: int) -> tuple[Statement, dict[str, str]]:
    """Blank the options that are passed over. Their values, such as `3IN` and `50%`, are not in our grammar."""
    if not command.passes_over:
        return statement, {}
    code, passed_over = statement.code, {}
    for found in _OPTION.finditer(without_strings(code), start, statement.end):
        word = found["name"].upper()
        names = [name for name in sorted(command.passes_over) if name.startswith(word) and len(word) >= SHORTEST_PREFIX]
        is_ours = any(spelling.startswith(word) for option in command.options for spelling in option.names.split("|"))
        if word in command.passes_over or (names and not is_ours):
            passed_over[names[0]] = code[found.end("name") : found.end()].strip(" =")
            code = code[: found.start()] + " " * len(found[0]) + code[found.end() :]
    return replace(statement, code=code), passed_over


def _ends_file_name(options: Iterable[Option], before: str, after: str) -> bool:
    """Whether a slash between these texts starts the options, as in `f /S` and `f/SCORES` but not in `data/f`."""
    following = re.split(r"[\s=,]", after)[0]
    if not following:
        return True
    if not before.strip():
        return False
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
    start = statement.word.end
    if command.shape == "terms" and (sign := re.match(r"\s*=", statement.code[start:end])):
        start += sign.end()  # As in EFFECT=a.
    arguments = parse(command.shape, statement, start, end)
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
