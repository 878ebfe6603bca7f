"""The nodes of a parsed command."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from typing import NamedTuple

from interp.errors import Span, SycError
from interp.model.names import is_legal

Shape = typing.Literal["words", "files", "formula", "assignment", "loop", "terms"]
"""The grammar's rules for what a command can take."""

COMPARISONS = frozenset({"=", "==", "<>", "><", "<", "<=", ">", ">="})


class Number(NamedTuple):
    span: Span
    value: float
    """NaN for the missing value, `.`."""


class String(NamedTuple):
    span: Span
    text: str


class Name(NamedTuple):
    span: Span
    text: str


class Symbol(NamedTuple):
    """An operator, or the `=` between words."""

    span: Span
    text: str


class Parenthesised(NamedTuple):
    span: Span
    inner: Node


class Unary(NamedTuple):
    span: Span
    operator: Symbol
    operand: Node


class Chain(NamedTuple):
    """`a + b - c`: operators of one precedence, applied left to right."""

    span: Span
    first: Node
    rest: tuple[tuple[Symbol, Node], ...]


class Range(NamedTuple):
    span: Span
    first: Node
    last: Node


class Apply(NamedTuple):
    """`SQR(x)`, or a name with a number such as `FACTOR(1)`. Only the running session can tell which."""

    span: Span
    name: Name
    arguments: tuple[Node, ...]


class Subscript(NamedTuple):
    span: Span
    target: Node
    rows: tuple[Node, ...]
    columns: tuple[Node, ...]


class Literal(NamedTuple):
    span: Span
    rows: tuple[tuple[Node, ...], ...]


class Targets(NamedTuple):
    """The `(a, b)` of `LET (a, b) = ...`."""

    span: Span
    entries: tuple[Node, ...]


class Term(NamedTuple):
    """`a`, `a*b`, `x1..x5` or `y1 y2 * x`: lists that are crossed."""

    span: Span
    lists: tuple[tuple[Node, ...], ...]


class Terms(NamedTuple):
    """`left = right`, or only `right`. Each side is terms joined by `+`."""

    span: Span
    left: tuple[Term, ...]
    right: tuple[Term, ...]


Node = (
    Terms
    | Number
    | String
    | Name
    | Symbol
    | Parenthesised
    | Unary
    | Chain
    | Range
    | Apply
    | Subscript
    | Literal
    | Targets
)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Parenthesised(inner=inner) | Unary(operand=inner):
            return (inner,)
        case Chain():
            return (node.first, *(operand for _, operand in node.rest))
        case Range():
            return (node.first, node.last)
        case Apply(arguments=entries) | Targets(entries=entries):
            return entries
        case Subscript():
            return (node.target, *node.rows, *node.columns)
        case Literal():
            return tuple(cell for row in node.rows for cell in row)
        case Terms():
            return tuple(entry for term in node.left + node.right for entries in term.lists for entry in entries)
    return ()


def walk(root: Node) -> Iterator[tuple[Node, int]]:
    """Every node of a tree with its depth, in reading order."""
    waiting = [(root, 1)]
    while waiting:
        node, depth = waiting.pop()
        yield node, depth
        waiting += [(child, depth + 1) for child in reversed(children(node))]


def is_condition(node: Node) -> bool:
    """Whether an expression is written as a comparison or a logical one."""
    match node:
        case Parenthesised():
            return is_condition(node.inner)
        case Unary():
            return node.operator.text == "NOT"
        case Chain():
            return node.rest[0][0].text in COMPARISONS | {"AND", "OR"}
    return False


def text_of(node: Node, noun: str = "name") -> str:
    """A bare word or a quoted string."""
    if not isinstance(node, Name | String):
        raise SycError(f"A {noun} is needed here.", node.span)
    return node.text


def new_name(node: Node, noun: str) -> str:
    name = "".join(node.span.text.split())
    if not is_legal(name) or "$" in name:
        hint = "A name starts with a letter, and has only letters, digits and _."
        raise SycError(f"{node.span.text} cannot be the name of a {noun}.", node.span, hint=hint)
    return name


def targets_of(target: Node) -> tuple[Node, ...]:
    """What an assignment sets: one thing, or the list of `LET (a, b) = ...`."""
    return target.entries if isinstance(target, Targets) else (target,)
