"""The colours, symbols and sizes that a command asks for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar, get_args

from interp.declarations.options import Options, expand_abbreviation
from interp.errors import SycError, listing
from interp.expressions.evaluator import Scope
from interp.model.data import Variable
from interp.model.plots import SYMBOLS, Colour, Layer, Mark, Numbers
from interp.runtime.state import Runtime
from interp.syntax import tree
from interp.syntax.tree import Node

Style = TypeVar("Style")

_COLOURS: tuple[Colour, ...] = get_args(Colour)
_SPELLINGS: dict[str, Colour] = {colour.upper(): colour for colour in _COLOURS} | {"GRAY": "grey", "PURPLE": "violet"}


class Looks:
    def __init__(self, runtime: Runtime, options: Options) -> None:
        self._runtime, self._options = runtime, options
        self.colours_by, self.symbols_by = self._variable("COLOR"), self._variable("SYMBOL")
        for name in ("SIZE", "FILL"):
            if variable := self._variable(name):
                message = f"sycrun cannot make {name} follow a variable, such as {variable.name}."
                raise SycError(message, options.span(name), hint="GROUP with OVERLAY tells groups apart.")
        if (
            self.symbols_by
            and self.symbols_by.type == "text"
            and "LABEL" not in (each.name for each in options.declared)
        ):
            raise SycError(
                "This graph does not show single cases by their letters.", options.span("SYMBOL"), hint="Use GROUP."
            )
        self._colours = [] if self.colours_by else self._each("COLOR", self._colour)
        self._symbols = [] if self.symbols_by else self._each("SYMBOL", self._symbol)
        self._sizes, self._fills = self._each("SIZE", self._amount), self._each("FILL", self._amount)

    @property
    def has_symbols(self) -> bool:
        return self._sizes != [0]

    def layer(self, mark: Mark, x: Numbers, y: Numbers, series: int = 0, label: str = "") -> Layer:
        layer = Layer(mark, x, y, label, _in_turn(self._colours, series, None), series)
        if mark not in ("points", "cloud"):
            return layer
        return layer._replace(
            symbol=_in_turn(self._symbols, series, ""),
            size=_in_turn(self._sizes, series, 1),
            hollow=_in_turn(self._fills, series, 1) == 0,
        )

    def _variable(self, option: str) -> Variable | None:
        """A colour's name means the colour, even where a variable has that name."""
        nodes, data = self._options.get(option) or [], self._runtime.state.data
        if len(nodes) != 1 or data is None or not isinstance(nodes[0], tree.Name | tree.Apply):
            return None
        name = nodes[0].span.text
        return None if option == "COLOR" and name.upper() in _SPELLINGS else data.table.find(name)

    def _each(self, option: str, read: Callable[[Node], Style]) -> list[Style]:
        return [read(node) for node in self._options.get(option) or ()]

    def _amount(self, node: Node) -> float:
        scope = Scope(self._runtime)
        if isinstance(node, tree.Name) and not scope.knows(node.text):
            self._runtime.data.table.variable(node.text)  # Says that there is no such variable, if that is the fault.
        amount = scope.number(node)
        if not 0 <= amount <= 100:
            raise SycError("This must be a number from 0 to 100.", node.span)
        return amount

    def _colour(self, node: Node) -> Colour:
        if isinstance(node, tree.String | tree.Name) and not Scope(self._runtime).knows(node.text):
            if word := expand_abbreviation(node.text, {spelling: spelling for spelling in _SPELLINGS}):
                return _SPELLINGS[word]
            hint = f"The colours are {listing(_COLOURS)}."
            raise SycError(f"{node.text} is neither a colour nor a variable.", node.span, hint=hint)
        return _COLOURS[(int(self._amount(node)) - 1) % len(_COLOURS)]

    def _symbol(self, node: Node) -> str:
        if isinstance(node, tree.String):
            return node.text[:1]
        return SYMBOLS[(int(self._amount(node)) - 1) % len(SYMBOLS)]


def _in_turn(styles: Sequence[Style], series: int, usual: Style) -> Style:
    return styles[series % len(styles)] if styles else usual
