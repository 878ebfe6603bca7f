"""Parses part of a statement."""

from interp import limits
from interp.errors import Span, SycError
from interp.syntax import tree
from interp.syntax.statements import Statement
from interp.syntax.tree import Node, Shape


def parse(shape: Shape, statement: Statement, start: int, end: int) -> tuple[Node, ...]:
    """The nodes in `statement.code[start:end]`."""
    text = statement.code[start:end]
    if not text.strip() and shape in ("words", "files", "formula"):
        return ()
    from interp.syntax.builder import build  # The prompt is up before lark is loaded.

    nodes = build(shape, text, Span(statement.source, start, end))
    for root in nodes:
        for node, depth in tree.walk(root):
            if depth > limits.EXPRESSION_DEPTH:
                raise SycError(
                    f"This expression is nested more than {limits.EXPRESSION_DEPTH} deep.",
                    node.span,
                    hint="Work it out in several steps.",
                )
    return nodes
