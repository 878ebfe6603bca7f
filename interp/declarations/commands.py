"""What is declared of a command, and a command as it was called. What it does is the runtime's business."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.declarations.options import Option, Options, choose, expand_abbreviation, spellings
from interp.errors import Source, Span, listing
from interp.syntax.blocks import Role
from interp.syntax.statements import Statement
from interp.syntax.tree import Node, Shape

Subject = Literal[
    "variables", "matrices", "solutions", "data files", "new data file", "command file", "file", "topic", "lesson", ""
]
"""What a command's arguments name. Completion offers those, and `--check` looks for them."""


class SaveForms(NamedTuple):
    """The options that SAVE has when it waits for some analysis."""

    options: Sequence[Option] = ()
    validate: Callable[[Options], None] | None = None


@dataclass(frozen=True, eq=False)
class Command:
    names: str
    """Its name and any others, parted by `|`."""
    arguments: str = ""
    """What follows the name, as HELP shows it."""
    _: KW_ONLY
    example: str
    help: str = ""
    shape: Shape | Literal["text"] = "words"
    subject: Subject = ""
    arity: tuple[int, float] = (0, math.inf)
    """The fewest and the most arguments."""
    choices: tuple[str, ...] = ()
    """It takes just one of these words."""
    keywords: tuple[str, ...] = ()
    """Words among its arguments that are no names, such as CONSTANT."""
    options: Sequence[Option] = ()
    options_mark: Literal["/", ";"] = "/"
    """What they follow. A formula, in which a slash divides, needs the semicolon."""
    passes_over: frozenset[str] = frozenset()
    """SYSTAT's options that it takes and does not heed."""
    free_tail: bool = False
    """What follows the `/` is not options, and the command reads it itself."""
    validate: Callable[[Call], object] | None = None
    """Finds mistakes in the command's text that the declaration cannot express."""
    saves: SaveForms | None = None
    """What a waiting SAVE may ask of it. Only an analysis has this."""
    takes_save_forms: bool = False
    """Its options include those that any analysis declares in `saves`."""
    role: Role = ""
    is_casewise: bool = False
    """Under IF it works on the cases where the condition holds."""
    defines_tokens: bool = False
    is_journaled: bool = True
    """CSAVE writes it."""
    module: str = ""
    """The module that it belongs to, which the catalog fills in."""

    @cached_property
    def name(self) -> str:
        return self.names.partition("|")[0]

    @property
    def usage(self) -> str:
        parts = [
            self.name,
            self.arguments or "|".join(self.choices),
            f"[{self.options_mark} options]" if self.options else "",
        ]
        return " ".join(filter(None, parts))

    @property
    def description(self) -> str:
        first, gap, rest = self.help.partition("\n\n")
        if aliases := self.names.split("|")[1:]:
            first += f" Also {listing(aliases)}."
        if self.module:
            first += f" In the {self.module} module."
        return first + gap + rest

    def option(self, word: str) -> Option | None:
        """The option that a word names, in full or cut short."""
        name = expand_abbreviation(word, spellings(option.names for option in self.options))
        return next((option for option in self.options if option.name == name), None)

    def example_of(self, option: Option) -> str:
        """The command's example, with this option in place of its own."""
        if "\n" in option.example:
            return option.example
        mark = self.options_mark
        line = re.compile(rf"^({self.name}\b[^{mark}\n]*?) *({mark}.*)?$", re.MULTILINE)
        return line.sub(rf"\1 {mark} {option.in_an_example}", self.example, count=1)


class Call(NamedTuple):
    """A command with its parsed arguments and checked options."""

    command: Command
    statement: Statement
    arguments: tuple[Node, ...]
    options: Options
    tail: tuple[Node, ...] = ()
    """What follows the `/`."""
    typed: Source | None = None
    """The rows typed after RUN."""
    cases: NDArray[np.bool_] | None = None
    """The cases that an enclosing IF picks."""
    passed_over: Mapping[str, str] = MappingProxyType({})
    """The options that are not heeded, with their values as written."""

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
