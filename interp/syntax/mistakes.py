"""Words a syntax error for people, with no mention of the parser."""

import re

from interp.errors import Span, SycError
from interp.syntax import tree
from interp.syntax.statements import brackets, without_strings
from interp.syntax.tree import Shape

NEEDS_PARENTHESES = "In a list, an item that is more than a signed number or a name needs parentheses, as in (n-1)."


def explain(start: int | None, text: str, whole: Span, shape: Shape) -> SycError:
    """`start` is where the text stops fitting the grammar, or None where it ends too soon."""

    def at(start: int, length: int = 1) -> Span:
        return Span(whole.source, whole.start + start, whole.start + start + length)

    bare = without_strings(text)
    if quote := re.search("['\"]", bare):
        is_prime = shape != "words" and re.search(r"[\w)\]]'$", text[: quote.end()])
        hint = "The transpose is TRP(m)." if is_prime else ""
        return SycError("This quote is never closed.", at(quote.start()), hint=hint)
    unclosed, stray = brackets(bare)
    if stray is not None:
        return SycError(f"This {text[stray]} has no partner.", at(stray))
    if unclosed:
        return SycError(f"This {text[unclosed[-1]]} is never closed.", at(unclosed[-1]))
    if start is None:
        needs = "It needs a value here." if re.search(r"[^\w)\]'\".$\s]\s*$", text) else ""
        return SycError("The command ends too soon.", at(len(text.rstrip())), hint=needs)
    word = re.match(r"[\w.$]+|'[^']*'|\"[^\"]*\"|[<>=!|&]+|.", text[start:], re.DOTALL)
    found = word[0] if word else ""
    return SycError(f"{found[:40]!r} does not fit here.", at(start, len(found)), hint=_mend(bare[:start], found, shape))


def _mend(before: str, found: str, shape: Shape) -> str:
    """The likely reason why `found` does not fit after `before`."""
    opened, _ = brackets(before)
    inner = before[opened[-1] :] if opened else ""
    habits = {
        "!=": "<>",
        "&&": "AND",
        "&": "AND",
        "|": "OR, or || to join",
        "=>": ">=",
        "=<": "<=",
        "%": "MOD(a,b) for the remainder, or * for the matrix product",
    }
    if habit := habits.get(found) or habits.get(before[-1:] + found):
        return f"Write {habit}."
    if found[:1] in "‘’“”":  # noqa: RUF001
        return "It has no partner. Use straight quotes: ' or \"."
    if found == "[" and re.search(r"\w$", before):
        return "A subscript is written m(rows;columns)."
    if found[:1] in "+-*/#^" and (inner.startswith("[") or ";" in inner or re.search(r"\.\.\s*\w+\s*$", inner)):
        return NEEDS_PARENTHESES
    if shape == "terms":
        return "Terms are joined by + and crossed by *, as in y = a + b + a*b. LET makes any other variable."
    if shape == "words" and found[:1] in "+-*/#^|<>" and not re.search(r"=\s*\w+$", before):
        return "A range is written first..last. An expression in a list needs parentheses."
    if shape == "words":
        return "Put quotes around text that is not a plain name or number."
    if found in tree.COMPARISONS and re.search("[<>]", before):
        return "Compare two values at a time: a < b AND b < c."
    if re.match(r"[\w(]", found) and re.search(r"[\w)]\s*$", before) and (shape == "formula" or "=" in before):
        return "Is an operator or a comma missing before it?"
    return ""
