"""Lists of names and places: `a b`, `first..last`, `X(1..5)`, `X(1-5)`, `2..4`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from interp import limits
from interp.errors import Span, SycError, blame
from interp.model.matrix import spelled
from interp.model.names import NameIndex
from interp.syntax import tree
from interp.syntax.tree import Node

NumberOf = Callable[[Node], float]

_NO_RANGE_OF_NEW_NAMES = "A range of new names needs one stem and two numbers, as in q1..q20."


def ambiguous(name: str, one: str, other: str) -> SycError:
    return SycError(f"{name} could be {one} or {other} of that name.", hint="Give one of them another name.")


def literal_number(node: Node) -> float:
    if not isinstance(node, tree.Number):
        raise SycError("A number is needed here.", node.span)
    return node.value


def spelled_names(node: Node, number_of: NumberOf) -> list[str]:
    """The names that one item spells out: one for `a` or `X(2)`, several for `X(1..5)`."""
    match node:
        case tree.Name() | tree.String():
            return [node.text]
        case tree.Apply(name=name, arguments=(index,)):
            if ends := _ends_of_range(index):
                return [f"{name.text}({number})" for number in counting(*ends, number_of)]
            return [f"{name.text}({spelled(number_of(index))})"]
    raise SycError("A name is needed here.", node.span)


def _ends_of_range(index: Node) -> tuple[Node, Node] | None:
    """Of `1..5`, or of `1-5`, which between two plain numbers is no subtraction."""
    if isinstance(index, tree.Range):
        return index.first, index.last
    if isinstance(index, tree.Chain) and len(index.rest) == 1:
        operator, last = index.rest[0]
        if operator.text == "-" and isinstance(index.first, tree.Number) and isinstance(last, tree.Number):
            return index.first, last
    return None


def new_names(nodes: Sequence[Node], number_of: NumberOf) -> list[str]:
    """Names that need not exist yet. `q1..q20` counts."""
    names: list[str] = []
    for node in nodes:
        if isinstance(node, tree.Range):
            (stem, first), (other, last) = (_stem_and_number(end.span) for end in (node.first, node.last))
            if stem.casefold() != other.casefold():
                raise SycError(_NO_RANGE_OF_NEW_NAMES, node.span)
            numbers = counting(tree.Number(node.span, int(first)), tree.Number(node.span, int(last)), number_of)
            names += [stem.format(str(number).zfill(len(first))) for number in numbers]
        else:
            names += spelled_names(node, number_of)
    return names


def variable_places(nodes: Sequence[Node], names: NameIndex, number_of: NumberOf, noun: str = "variable") -> list[int]:
    """The places of the variables that a list names, each of which it may name once."""
    places: dict[int, None] = {}
    for node in nodes:
        with blame(node.span):
            for place in named_places(node, names, number_of, noun):
                if place in places:
                    raise SycError(f"{names[place]} is in the list twice.")
                places[place] = None
    return list(places)


def named_places(node: Node, names: NameIndex, number_of: NumberOf, noun: str) -> Iterator[int]:
    if not isinstance(node, tree.Range):
        with blame(node.span):
            yield from [names.require(name, noun) for name in spelled_names(node, number_of)]
        return
    first, last = (next(named_places(end, names, number_of, noun)) for end in (node.first, node.last))
    if last < first:
        hint = f"Did you mean {names[last]}..{names[first]}?"
        raise SycError(f"{names[last]} comes before {names[first]}.", node.span, hint=hint)
    yield from range(first, last + 1)


def counting(first: Node, last: Node, number_of: NumberOf) -> range:
    low, high = number_of(first), number_of(last)
    counts_up = 0 <= low <= high < low + limits.RANGE_LENGTH
    if not counts_up or low != int(low) or high != int(high):
        message = f"A range must count up in whole numbers, over at most {limits.RANGE_LENGTH:,} of them."
        raise SycError(message, first.span.through(last.span))
    return range(int(low), int(high) + 1)


def _stem_and_number(span: Span) -> tuple[str, str]:
    """A template and the digits that fill it: `q(07)` gives `q({})` and `07`."""
    text = span.text
    body = text.rstrip(")$")
    stem = body.rstrip("0123456789")
    digits, ending = body[len(stem) :], text[len(body) :]
    has_braces = "{" in text or "}" in text
    if not stem or not 1 <= len(digits) <= 9 or has_braces:
        raise SycError(_NO_RANGE_OF_NEW_NAMES, span)
    return stem + "{}" + ending, digits
