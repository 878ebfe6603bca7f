"""How commands, options and functions are declared.

Validation, abbreviation, did-you-mean, HELP, completion and the reference pages all read these declarations.
"""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from interp.declarations.options import Option, expand_abbreviation, spellings
from interp.errors import listing
from interp.model.results import Result
from interp.syntax.tree import Shape

if TYPE_CHECKING:
    from interp.runtime.binding import Call
    from interp.runtime.outline import Outline
    from interp.runtime.state import Runtime

    Handler = Callable[[Runtime, Call], Iterable[Result] | None]
    Foresight = Callable[[Outline, Call], None]

Subject = Literal["variables", "matrices", "data", "files", "topics", "lessons", "solutions", ""]


class Command(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    arguments: str
    """What follows the name, as HELP shows it."""
    help: str
    example: str
    run: Handler
    shape: Shape | Literal["nothing", "text"]
    arity: tuple[int, float]
    """The fewest and the most arguments."""
    options: tuple[Option, ...]
    free_tail: bool
    """What follows the `/` is not options, and the command reads it itself."""
    choices: tuple[str, ...]
    """The command is a setting that takes one of these words."""
    module: str
    subject: Subject
    """What its arguments name, for completion."""
    validate: Callable[[Call], object] | None
    """Finds mistakes in the command's text that the declaration cannot express."""
    foresee: Foresight | None
    """Tells `--check` what the command needs and makes."""
    is_analysis: bool

    @property
    def usage(self) -> str:
        return " ".join(filter(None, [self.name, self.arguments, "[/ options]" * bool(self.options)]))

    @property
    def description(self) -> str:
        also = f" Also {listing(self.aliases)}." * bool(self.aliases) + f" In the {self.module} module." * bool(
            self.module
        )
        first, gap, rest = self.help.partition("\n\n")
        return first + also + gap + rest

    def option(self, word: str) -> Option | None:
        """The option that a word names, in full or cut short."""
        name = expand_abbreviation(word, spellings(f"{each.name}|{each.in_full or each.name}" for each in self.options))
        return next((option for option in self.options if option.name == name), None)

    def example_of(self, option: Option) -> str:
        """The command's example, with this option in place of its own."""
        if "\n" in option.example:
            return option.example
        plain = option.name + (f"={option.words[0]}" if option.choices else "")
        line = re.compile(rf"^({self.name}\b[^/\n]*?) *(/.*)?$", re.MULTILINE)
        return line.sub(rf"\1 / {option.example or plain}", self.example, count=1)


def command(
    names: str,
    arguments: str = "",
    *,
    example: str,
    shape: Shape | Literal["nothing", "text"] = "words",
    arity: tuple[int, float] = (0, math.inf),
    options: Iterable[Option] = (),
    free_tail: bool = False,
    choices: tuple[str, ...] = (),
    module: str = "",
    subject: Subject = "",
    validate: Callable[[Call], object] | None = None,
    foresee: Foresight | None = None,
    help: str = "",
    is_analysis: bool = False,
) -> Callable[[Handler], Command]:
    """Declare a command under its `names`, parted by `|`. The handler's docstring is its help."""

    def declare(run: Handler) -> Command:
        name, *aliases = names.split("|")
        return Command(
            name=name,
            aliases=tuple(aliases),
            arguments=arguments or "|".join(choices),
            help=help or inspect.getdoc(run) or "",
            example=example,
            run=run,
            shape=shape if arguments or choices else "nothing",
            arity=(1, 1) if choices else arity,
            options=tuple(options),
            free_tail=free_tail,
            choices=choices,
            module=module,
            subject=subject,
            validate=validate,
            foresee=foresee,
            is_analysis=is_analysis,
        )

    return declare
