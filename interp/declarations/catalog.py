"""Finds the command that a word names: in the current module first, and then among those that work everywhere."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from interp.declarations.commands import Command
from interp.declarations.foreign import FOREIGN, Foreign
from interp.declarations.options import expand_abbreviation, spellings
from interp.declarations.procedures import Listing, Procedure
from interp.errors import SycError, did_you_mean, listing
from interp.model.names import NameIndex
from interp.syntax.blocks import Role
from interp.syntax.statements import Statement

_FOREIGN_SPELLINGS = spellings(FOREIGN)


class DeclarationError(Exception):
    """A mistake in sycrun's own declarations."""


def _unique_spellings(all_names: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for names in all_names:
        for spelling, name in spellings([names]).items():
            if spelling in found:
                raise DeclarationError(f"Two commands are named {spelling}.")
            found[spelling] = name
    return found


class Catalog:
    def __init__(self, chapters: Mapping[str, Sequence[Command]], listings: Sequence[Listing] = ()) -> None:
        self._chapters, self._listings = chapters, listings
        general = [command for chapter in chapters.values() for command in chapter]
        general += [each.entry for each in listings if each.entry]
        unloaded = [(names, each) for each in listings for names in each.everywhere]
        self._spellings = _unique_spellings([command.names for command in general] + [names for names, _ in unloaded])
        self._general = {command.name: command for command in general}
        self._homes = {names.partition("|")[0]: home for names, home in unloaded}
        self._modules = {each.entry.name: each for each in listings if each.entry}
        self._loaded: dict[Listing, Procedure] = {}

    def procedure(self, module: str) -> Procedure:
        """That of a module. One such as BASIC has nothing of its own."""
        return self._load(self._modules[module]) if module in self._modules else Procedure(module)

    def _load(self, listed: Listing) -> Procedure:
        if listed not in self._loaded:
            procedure, module = listed.load(), listed.entry.name if listed.entry else ""
            _unique_spellings(command.names for command in procedure.commands)
            if tuple(command.names for command in procedure.everywhere) != listed.everywhere:
                raise DeclarationError(f"The listing of {procedure.title} does not name its commands.")
            own = [replace(command, module=module) for command in procedure.commands]
            self._loaded[listed] = procedure._replace(commands=own)
            self._general.update((command.name, command) for command in procedure.everywhere)
        return self._loaded[listed]

    def _general_command(self, name: str) -> Command:
        if name not in self._general:
            self._load(self._homes[name])
        return self._general[name]

    def chapters(self) -> dict[str, Sequence[Command]]:
        """Every command there is. This loads every procedure."""
        chapters = dict(self._chapters)
        for listed in self._listings:
            procedure = self._load(listed)
            chapters[procedure.title] = [*filter(None, [listed.entry]), *procedure.commands, *procedure.everywhere]
        return chapters

    def commands(self) -> list[Command]:
        return [command for chapter in self.chapters().values() for command in chapter]

    def _of_modules(self) -> list[Command]:
        return [command for command in self.commands() if command.module]

    def usable(self, module: str) -> dict[str, Command]:
        """The commands that work in a module, by each of their names."""
        commands = [*map(self._general_command, self._spellings.values()), *self.procedure(module).commands]
        return {spelling: command for command in commands for spelling in command.names.split("|")}

    def analyses(self, module: str) -> Iterator[Command]:
        """The commands that save, the module's own first. Each procedure is loaded only once it is reached."""
        own = self.procedure(module).commands
        yield from (command for command in own if command.saves)
        for procedure in map(self._load, self._listings):
            yield from (each for each in (*procedure.commands, *procedure.everywhere) if each.saves and each not in own)

    def foreign(self) -> list[Foreign]:
        ours = {spelling for command in self.commands() for spelling in command.names.split("|")}
        return [each for name, each in FOREIGN.items() if name not in ours]

    def role(self, word: str) -> Role:
        """What a word does to the structure of a file, which is the same in every module."""
        try:
            command = self._general.get(expand_abbreviation(word, self._spellings) or "")
        except SycError:
            return ""
        return command.role if command else ""

    def find(self, word: str, module: str) -> Command | Foreign | None:
        """What a word stands for, which may be a command of another module. None too where it could be several."""
        try:
            return self._meaning(word.upper(), module)
        except SycError:
            return None

    def _meaning(self, word: str, module: str) -> Command | Foreign | None:
        own = self.procedure(module).commands
        is_whole = word in self._spellings or word in FOREIGN
        if command := _named(word, own, may_be_short=not is_whole):
            return command
        if word in FOREIGN and word not in self._spellings:
            ours = self._of_modules() if FOREIGN[word].kind == "command" else []
            return _named(word, ours, may_be_short=False) or FOREIGN[word]
        if name := expand_abbreviation(word, self._spellings):
            return self._general_command(name)
        elsewhere = _named(word, self._of_modules())
        return elsewhere or FOREIGN.get(expand_abbreviation(word, _FOREIGN_SPELLINGS) or "")

    def command(self, statement: Statement, module: str) -> Command:
        """The command that a statement calls, or an error that says why there is none."""
        word = statement.word.text
        if not word:
            raise SycError("A command must start with its name.", statement.span, hint="HELP lists the commands.")
        meaning = self._meaning(word.upper(), module)
        if meaning is None:
            raise SycError(f"{word} is not a command.", hint=self._hint(statement))
        if isinstance(meaning, Foreign):
            raise SycError(f"{meaning.name}: SYSTAT has this, sycrun does not.", hint="HELP lists what sycrun has.")
        if meaning.module not in ("", module):
            homes = listing((each.module for each in self.commands() if each.name == meaning.name), "or")
            raise SycError(f"{meaning.name} belongs to the {homes} module.", hint=f"Put the command {homes} before it.")
        return meaning

    def _hint(self, statement: Statement) -> str:
        word = statement.word.text
        if "=" in statement.text and statement.text[len(word) :].lstrip().startswith(("=", "(")):
            return "To assign, start the line with MAT for a matrix or LET for a variable."
        if word.upper().startswith("FREQ"):
            return "To count the values of x, write TABULATE x. (FREQUENCY weights the cases.)"
        ours = spellings(command.names for command in self.commands())
        return did_you_mean(word, ours) or "HELP lists the commands."

    def is_of_a_lacking_module(self, statement: Statement, meaning: Command | Foreign | None, module: str) -> bool:
        """Within a module that sycrun lacks, commands that it does not know are most likely that module's own."""
        if module in self._spellings or module not in FOREIGN:
            return False
        if isinstance(meaning, Command):
            saves_its_results = meaning.takes_save_forms and "/" in statement.text
            return meaning.module != "" or (saves_its_results and "MAT" not in statement.text.upper())
        return meaning is None or meaning.kind == "command"

    def refuse_if_cut_short(self, statement: Statement, variables: NameIndex) -> None:
        """`MODE a b c` is no setting of SYSTAT's, to be skipped. It is MODEL with a letter lost."""
        word, rest = statement.word.text.upper(), re.findall(r"[\w$]+", statement.text)[1:]
        if len(rest) > 1 or (rest and variables.find(rest[0]) is not None):
            ours = next((command.name for command in self.commands() if command.name.startswith(word)), None)
            if ours:
                message = f"{word} is a command of SYSTAT's that takes no variables."
                raise SycError(message, statement.word, hint=f"Did you mean {ours}?")


def _named(word: str, commands: Sequence[Command], may_be_short: bool = True) -> Command | None:
    meanings = spellings(command.names for command in commands)
    name = expand_abbreviation(word, meanings) if may_be_short else meanings.get(word)
    return next((command for command in commands if command.name == name), None)
