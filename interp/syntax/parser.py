"""Parses part of a statement."""

import sys
from itertools import accumulate

from interp import limits
from interp.errors import Span, SycError
from interp.syntax import tree
from interp.syntax.statements import Statement, with_plain_minus, without_strings
from interp.syntax.tree import Node, Shape

_FRAMES_FOR_THE_REST = 1000
"""Python's usual limit on calls within calls. It is ample for the deepest blocks."""
_FRAMES_A_LEVEL = 15
"""Twice as many calls as any level of an expression takes to evaluate."""


def parse(shape: Shape, statement: Statement, start: int, end: int) -> tuple[Node, ...]:
    """The nodes in `statement.code[start:end]`."""
    text = statement.code[start:end]
    if shape != "files":  # A file's name may have a real dash in it.
        text = with_plain_minus(text)
    if not text.strip() and shape in ("words", "files", "formula"):
        return ()
    from interp.syntax.builder import build  # The prompt is up before lark is loaded.

    span = Span(statement.source, start, end)
    depths = accumulate((mark in "([") - (mark in ")]") for mark in without_strings(text))
    if max(depths, default=0) > limits.EXPRESSION_DEPTH:
        raise _too_deep(span)
    nodes = build(shape, text, span)
    depth = max((depth for root in nodes for _, depth in tree.walk(root)), default=0)
    if depth > limits.EXPRESSION_DEPTH:
        raise _too_deep(span)
    _make_room_to_evaluate(depth)
    return nodes


def _make_room_to_evaluate(depth: int) -> None:
    """Trees are evaluated and checked by recursion, for which Python must allow enough calls."""
    needed = _FRAMES_FOR_THE_REST + depth * _FRAMES_A_LEVEL
    if sys.getrecursionlimit() < needed:
        sys.setrecursionlimit(needed)


def _too_deep(span: Span) -> SycError:
    message = f"This expression is nested more than {limits.EXPRESSION_DEPTH} deep."
    return SycError(message, span, hint="Work it out in several steps.")
