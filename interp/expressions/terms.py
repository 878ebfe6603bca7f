"""The variables that the terms of a model, a table or a graph name."""

from __future__ import annotations

import math
from itertools import product

from interp import limits
from interp.errors import SycError
from interp.expressions.lists import NumberOf, variable_places
from interp.model.data import Data, Variable
from interp.model.names import NameIndex
from interp.syntax import tree


def crossings(term: tree.Term, data: Data, number_of: NumberOf) -> list[tuple[Variable, ...]]:
    """Each choice of one variable from each of its lists: `y1 y2 * x` gives (y1, x) and (y2, x)."""
    lists = [variable_places(entries, data.names, number_of) for entries in term.lists]
    if math.prod(map(len, lists)) > limits.RANGE_LENGTH:
        raise SycError(f"This stands for more than {limits.RANGE_LENGTH:,} terms.", term.span)
    return [tuple(data[place] for place in places) for places in product(*lists)]


def is_keyword(term: tree.Term, keyword: str) -> bool:
    """Whether the term is a bare word such as CONSTANT. In quotes, the word is a variable's name."""
    return term.span.text.upper() == keyword


def is_nesting(entry: tree.Node, names: NameIndex) -> bool:
    """Whether it is `b(a)`, a variable within others, and no numbered name such as `X(1)`."""
    return (
        isinstance(entry, tree.Apply)
        and names.find(entry.name.text) is not None
        and not names.has_stem(entry.name.text)
    )
