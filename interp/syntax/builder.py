"""Runs the lark grammar, and turns lark's tree into ours."""

from __future__ import annotations

import math
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, get_args

import sycrun_grammar
from lark import Lark, Token, Transformer_NonRecursive, UnexpectedInput, UnexpectedToken
from lark.exceptions import VisitError

from interp.errors import Span, SycError
from interp.syntax import tree
from interp.syntax.mistakes import NEEDS_PARENTHESES, explain
from interp.syntax.tree import Node, Shape


def build_parser(**options: Any) -> Lark:
    grammar = Path(sycrun_grammar.__file__).with_name("commands.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=list(get_args(Shape)), **options)


@cache
def _parser() -> Lark:
    # The tables are kept beside the bytecode, which only someone who could change the code can write to.
    # lark builds them anew where that folder is read-only, or the grammar or a version has changed.
    return build_parser(cache=str(Path(cache_from_source(sycrun_grammar.__file__)).with_suffix(".tables")))


def build(shape: Shape, text: str, span: Span) -> tuple[Node, ...]:
    try:
        nodes: tuple[Node, ...] = _Builder(span).transform(_parser().parse(text, start=shape))
    except UnexpectedInput as failure:
        ended = isinstance(failure, UnexpectedToken) and failure.token.type == "$END"
        raise explain(None if ended else failure.pos_in_stream or 0, text, span, shape) from None
    except VisitError as wrapped:
        raise wrapped.orig_exc from None
    return nodes


class _Builder(Transformer_NonRecursive[Token, Any]):
    """Turns lark's tree into ours. Each method is named for a rule of the grammar."""

    def __init__(self, whole: Span) -> None:
        super().__init__(visit_tokens=False)
        self.whole = whole

    def _span(self, token: Token) -> Span:
        start = self.whole.start + (token.start_pos or 0)
        return Span(self.whole.source, start, start + len(token))

    def _symbol(self, token: Token) -> tree.Symbol:
        return tree.Symbol(self._span(token), token.upper())

    def words(self, parts: list[Any]) -> tuple[Node, ...]:
        return tuple(self._symbol(part) if isinstance(part, Token) else part for part in parts)

    entries = formula = words

    def files(self, parts: list[Token]) -> tuple[Node, ...]:
        return tuple(self.string([part]) if part.type == "STRING" else self.name([part]) for part in parts)

    def assignment(self, parts: list[Any]) -> tuple[Node, ...]:
        return parts[0], parts[2]

    def loop(self, parts: list[Any]) -> tuple[Node, ...]:
        return self.name(parts), *parts[2::2]

    def terms(self, parts: list[Any]) -> tuple[Node, ...]:
        left = parts[0] if len(parts) > 1 else ()
        right = parts[-1]
        return (tree.Terms(parts[0][0].span.through(right[-1].span), left, right),)

    def side(self, parts: list[Any]) -> tuple[tree.Term, ...]:
        for sign in parts[1::2]:
            if sign != "+":
                raise SycError(
                    "Terms are joined by + alone.", self._span(sign), hint="Leave out one that is not wanted."
                )
        return tuple(parts[::2])

    def term(self, parts: list[Any]) -> tree.Term:
        return tree.Term(parts[0][0].span.through(parts[-1][-1].span), tuple(parts[::2]))

    def signed_term(self, parts: list[Any]) -> tree.Term:
        return self.term([(self.unary(parts),)])

    def listed(self, parts: list[Node]) -> tuple[Node, ...]:
        return tuple(parts)

    def targets(self, parts: list[Any]) -> Node:
        span, (runs, columns) = self._span(parts[0]).through(self._span(parts[2])), parts[1]
        if columns is not None or not runs:
            raise SycError("A list of variables is needed here.", span)
        return tree.Targets(span, tuple(entry for run in runs for entry in run))

    def number(self, parts: list[Token]) -> Node:
        value = math.nan if parts[0] == "." else float(parts[0])
        if math.isinf(value):
            raise SycError("This number is too large: the largest is about 1.8e308.", self._span(parts[0]))
        return tree.Number(self._span(parts[0]), value)

    def string(self, parts: list[Token]) -> Node:
        quote = parts[0][0]
        return tree.String(self._span(parts[0]), parts[0][1:-1].replace(quote * 2, quote))

    def name(self, parts: list[Token]) -> tree.Name:
        return tree.Name(self._span(parts[0]), str(parts[0]))

    def parenthesised(self, parts: list[Any]) -> Node:
        return tree.Parenthesised(self._span(parts[0]).through(self._span(parts[2])), parts[1])

    def unary(self, parts: list[Any]) -> Node:
        operator, operand = self._symbol(parts[0]), parts[1]
        span = operator.span.through(operand.span)
        if isinstance(operand, tree.Number) and operator.text != "NOT":
            return tree.Number(span, -operand.value if operator.text == "-" else operand.value)
        return tree.Unary(span, operator, operand)

    def chain(self, parts: list[Any]) -> Any:
        if len(parts) == 1:
            return parts[0]
        rest = tuple(zip(map(self._symbol, parts[1::2]), parts[2::2], strict=True))
        return tree.Chain(parts[0].span.through(parts[-1].span), parts[0], rest)

    def range(self, parts: list[Any]) -> Node:
        return tree.Range(parts[0].span.through(parts[2].span), parts[0], parts[2])

    def literal(self, parts: list[Any]) -> Node:
        span = self._span(parts[0]).through(self._span(parts[-1]))
        return tree.Literal(span, tuple(row for row in parts[1:-1] if not isinstance(row, Token) and row))

    def run(self, parts: list[Any]) -> list[Node]:
        if len(parts) > 1 and isinstance(parts[1], Token):
            return [self.range(parts), *parts[3:]]
        return parts

    def inside(self, parts: list[Any]) -> tuple[list[list[Node]], tuple[Node, ...] | None]:
        """The runs before a semicolon, and the entries after it if there is one."""
        has_semicolon = len(parts) > 1 and isinstance(parts[-2], Token)
        return (parts[:-2], parts[-1]) if has_semicolon else (parts, None)

    def apply(self, parts: list[Any]) -> Node:
        name, (runs, columns) = self.name(parts), parts[-2]
        span = name.span.through(self._span(parts[-1]))
        if columns is not None:
            return _subscript(span, name, runs, columns)
        for run in runs:
            if len(run) > 1:
                hint = "Put commas between a function's arguments, and a semicolon in a subscript: m(rows;columns)."
                raise SycError(f"{run[1].span.text} does not fit here.", run[1].span, hint=hint)
        return tree.Apply(span, name, tuple(run[0] for run in runs))

    def part(self, parts: list[Any]) -> Node:
        span = parts[0].span.through(self._span(parts[-1]))
        runs, columns = parts[-2]
        if columns is None:
            hint = "To multiply, write * or # between the brackets."
            raise SycError("A subscript needs a semicolon: m(rows;columns).", span, hint=hint)
        return _subscript(span, parts[0], runs, columns)


def _subscript(span: Span, target: Node, runs: list[list[Node]], columns: tuple[Node, ...]) -> Node:
    rows: list[Node] = []
    for entry in (entry for run in runs for entry in run):
        if isinstance(entry, tree.Apply) and entry.span.text[len(entry.name.text)] != "(" and entry.arguments:
            # `i (i+1)` looked like a call until the semicolon showed it to be a list.
            rows += [entry.name, *(tree.Parenthesised(inner.span, inner) for inner in entry.arguments)]
        else:
            rows.append(entry)
    if not (len(rows) == 1 and tree.is_condition(rows[0])):
        for entry in rows:
            first = entry.first if isinstance(entry, tree.Range) else entry
            if isinstance(first, tree.Chain):
                raise SycError("This subscript needs parentheses.", first.span, hint=NEEDS_PARENTHESES)
    return tree.Subscript(span, target, tuple(rows), columns)
