"""How commands, options and functions are declared.

Validation, abbreviation, did-you-mean, HELP, completion and the reference pages all read these declarations.
"""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from interp.errors import SycError, listing
from interp.model.matrix import Matrix
from interp.model.results import Result
from interp.syntax.tree import Shape

if TYPE_CHECKING:
    from interp.runtime.binding import Call
    from interp.runtime.outline import Outline
    from interp.runtime.state import Runtime

    Handler = Callable[[Runtime, Call], Iterable[Result] | None]
    Foresight = Callable[[Outline, Call], None]

Subject = Literal["variables", "matrices", "data", "files", "topics", "lessons", "solutions", ""]
SHORTEST_PREFIX = 3


class Bounds(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False

    def admits(self, value: float) -> bool:
        return self.low <= value <= self.high and (not self.whole or value == int(value))

    def __str__(self) -> str:
        noun = "a whole number" if self.whole else "a number"
        low, high = (f"{bound:,.12g}" for bound in (self.low, self.high))
        if self.high < math.inf:
            return f"{noun} from {low} to {high}"
        return f"{noun}, {low} or more" if self.low > -math.inf else noun


def whole(low: float, high: float = math.inf) -> Bounds:
    return Bounds(low, high, whole=True)


class Option(NamedTuple):
    """A word after the `/`. It is a flag unless it takes a `number`, one of some `choices`, or `text`."""

    name: str
    help: str
    number: Bounds | None = None
    choices: tuple[str, ...] = ()
    """Each is a word and its other spellings: `MLA|ML`."""
    text: Literal["name", "matrix", "text", ""] = ""
    default: Any = None
    bare: Any = None
    """The value where it is named without one. With none, it must have a value."""
    one_of: str = ""
    """Options that have the same word here contradict each other."""
    in_full: str = ""
    """The whole word, where the name is short for one."""
    example: str = ""
    """Where its name and first choice will not do: what follows the slash, or a whole example of several lines."""

    @property
    def takes_value(self) -> bool:
        return bool(self.number or self.choices or self.text)

    @property
    def words(self) -> list[str]:
        return [choice.split("|")[0] for choice in self.choices]

    @property
    def usage(self) -> str:
        value = "|".join(["n"] * bool(self.number) + self.words + [self.text] * bool(self.text))
        if not value:
            return self.name
        return f"{self.name}={value}" if self.bare is None else f"{self.name}[={value}]"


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


class Function(NamedTuple):
    name: str
    parameters: str
    """As HELP shows them: `x[,mean,sd]`, or `a,b,...` for any number."""
    help: str
    example: str
    """An expression that works in MAT."""
    apply: Callable[..., Matrix | tuple[Matrix, ...]]
    """Takes an `Application`, then an `Operand` for each argument."""
    results: int = 0
    """A procedure for CALL assigns its first so many arguments."""

    @property
    def usage(self) -> str:
        return f"{self.name}({self.parameters})" if self.parameters else self.name

    def admits(self, count: int) -> bool:
        if "..." in self.parameters:
            return count >= 1
        required, _, optional = self.parameters.partition("[")
        least = len([name for name in required.split(",") if name])
        return least <= count <= least + len([name for name in optional.split(",") if name])


def function(signature: str, example: str, results: int = 0) -> Callable[[Callable[..., Any]], Function]:
    """Declare a function as `NAME(parameters)`. The docstring is its help."""

    def declare(apply: Callable[..., Any]) -> Function:
        name, _, parameters = signature.removesuffix(")").partition("(")
        return Function(name, parameters, inspect.getdoc(apply) or "", example, apply, results)

    return declare


def expand_abbreviation(word: str, meanings: Mapping[str, str]) -> str | None:
    """What a word means, where it is one of the spellings or an unambiguous start of one."""
    word = word.upper()
    if word in meanings or len(word) < SHORTEST_PREFIX:
        return meanings.get(word)
    candidates = sorted({meaning for spelling, meaning in meanings.items() if spelling.startswith(word)})
    if len(candidates) > 1:
        raise SycError(f"{word} could be {listing(candidates, 'or')}.", hint="Type more of the name.")
    return candidates[0] if candidates else None


def spellings(choices: Iterable[str]) -> dict[str, str]:
    return {spelling: choice.split("|")[0] for choice in choices for spelling in choice.split("|")}
