"""Runs the lark grammar over part of a command, and words its failures for people."""

from __future__ import annotations

import math
import re
import typing
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer_NonRecursive, UnexpectedInput, UnexpectedToken

from interp import limits
from interp.errors import Span, SycError
from interp.syntax import tree
from interp.syntax.statements import Statement, brackets, without_strings
from interp.syntax.tree import Node

Shape = typing.Literal["words", "files", "formula", "assignment", "loop"]

_NEEDS_PARENTHESES = "In a list, an item that is more than a signed number or a name needs parentheses, as in (n-1)."


def build_parser(**options: Any) -> Lark:
    grammar = files("sycrun_grammar").joinpath("commands.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=list(typing.get_args(Shape)), **options)


_parser = cache(build_parser)


def parse(shape: Shape, statement: Statement, start: int, end: int) -> tuple[Node, ...]:
    """The nodes in `statement.code[start:end]`."""
    text = statement.code[start:end]
    if not text.strip() and shape in ("words", "files", "formula"):
        return ()
    span = Span(statement.source, start, end)
    try:
        nodes: tuple[Node, ...] = _Builder(span).transform(_parser().parse(text, start=shape))
    except UnexpectedInput as failure:
        raise _explain(failure, text, span, shape) from None
    except Exception as wrapped:
        raise getattr(wrapped, "orig_exc", wrapped) from None
    for root in nodes:
        for node, depth in tree.walk(root):
            if depth > limits.EXPRESSION_DEPTH:
                raise SycError(
                    f"This expression is nested more than {limits.EXPRESSION_DEPTH} deep.",
                    node.span,
                    hint="Work it out in several steps.",
                )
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

    def group(self, parts: list[Any]) -> Node:
        return tree.Group(self._span(parts[0]).through(self._span(parts[2])), parts[1])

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
        return (parts[:-2], parts[-1]) if len(parts) > 1 and isinstance(parts[-2], Token) else (parts, None)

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
            rows += [entry.name, *(tree.Group(inner.span, inner) for inner in entry.arguments)]
        else:
            rows.append(entry)
    if not (len(rows) == 1 and tree.is_condition(rows[0])):
        for entry in rows:
            first = entry.first if isinstance(entry, tree.Range) else entry
            if isinstance(first, tree.Chain):
                raise SycError("This subscript needs parentheses.", first.span, hint=_NEEDS_PARENTHESES)
    return tree.Subscript(span, target, tuple(rows), columns)


def _explain(failure: UnexpectedInput, text: str, whole: Span, shape: Shape) -> SycError:
    def at(start: int, length: int = 1) -> Span:
        return Span(whole.source, whole.start + start, whole.start + start + length)

    bare = without_strings(text)
    if quote := re.search("['\"]", bare):
        return SycError("This quote is never closed.", at(quote.start()))
    unclosed, stray = brackets(bare)
    if stray is not None:
        return SycError(f"This {text[stray]} has no partner.", at(stray))
    if unclosed:
        return SycError(f"This {text[unclosed[-1]]} is never closed.", at(unclosed[-1]))
    if isinstance(failure, UnexpectedToken) and failure.token.type == "$END":
        needs = "It needs a value here." if re.search(r"[^\w)\]'\".$\s]\s*$", text) else ""
        return SycError("The command ends too soon.", at(len(text.rstrip())), hint=needs)
    start = failure.pos_in_stream or 0
    word = re.match(r"[\w.$]+|'[^']*'|\"[^\"]*\"|[<>=!|&]+|.", text[start:], re.DOTALL)
    found = word[0] if word else ""
    return SycError(f"{found[:40]!r} does not fit here.", at(start, len(found)), hint=_mend(bare[:start], found, shape))


def _mend(before: str, found: str, shape: Shape) -> str:
    """The likely reason why `found` does not fit after `before`."""
    opened, _ = brackets(before)
    inner = before[opened[-1] :] if opened else ""
    habits = {"!=": "<>", "&&": "AND", "&": "AND", "|": "OR, or || to join", "=>": ">=", "=<": "<=", "%": "MOD(a,b)"}
    if found in habits:
        return f"Write {habits[found]}."
    if found[:1] in "‘’“”":  # noqa: RUF001
        return "Use straight quotes: ' or \"."
    if found == "[" and re.search(r"\w$", before):
        return "A subscript is written m(rows;columns)."
    if found[:1] in "+-*/#^" and (inner.startswith("[") or ";" in inner or re.search(r"\.\.\s*\w+\s*$", inner)):
        return _NEEDS_PARENTHESES
    if shape == "words":
        return "Put quotes around text that is not a plain name or number."
    if found in tree.COMPARISONS and re.search("[<>]", before):
        return "Compare two values at a time: a < b AND b < c."
    if re.match(r"[\w(]", found) and re.search(r"[\w)]\s*$", before) and (shape == "formula" or "=" in before):
        return "Is an operator or a comma missing before it?"
    return ""
