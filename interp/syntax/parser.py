"""Parses part of a statement."""

from itertools import accumulate

from interp import limits
from interp.errors import Span, SycError
from interp.syntax import tree
from interp.syntax.statements import Statement, without_strings
from interp.syntax.tree import Node, Shape


def parse(shape: Shape, statement: Statement, start: int, end: int) -> tuple[Node, ...]:
    """The nodes in `statement.code[start:end]`."""
    text = statement.code[start:end]
    if not text.strip() and shape in ("words", "files", "formula"):
        return ()
    from interp.syntax.builder import build  # The prompt is up before lark is loaded.

    span = Span(statement.source, start, end)
    depths = accumulate((mark in "([") - (mark in ")]") for mark in without_strings(text))
    if max(depths, default=0) > limits.EXPRESSION_DEPTH:
        raise _too_deep(span)
    nodes = build(shape, text, span)
    if any(depth > limits.EXPRESSION_DEPTH for root in nodes for _, depth in tree.walk(root)):
        raise _too_deep(span)
    return nodes


def _too_deep(span: Span) -> SycError:
    message = f"This expression is nested more than {limits.EXPRESSION_DEPTH} deep."
    return SycError(message, span, hint="Work it out in several steps.")
