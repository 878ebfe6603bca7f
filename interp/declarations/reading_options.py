"""Reads what follows a command's slash as its options."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interp.declarations.commands import Command
from interp.declarations.options import Given, Option, Options, choose, expand_abbreviation, in_bounds, spellings
from interp.errors import Label, SycError, blame, did_you_mean, listing
from interp.model.matrix import spelled
from interp.syntax import tree
from interp.syntax.tree import Node, new_name, text_of


class UnknownOptionError(SycError):
    def __init__(self, word: str, command: Command) -> None:
        names = [option.name for option in command.options]
        owners = [option.name for option in command.options if word.upper() in spellings(option.choices)]
        known = f"It has {listing(names, most=30)}." if names else "It has none."
        hint = f"Did you mean {owners[0]}={word.upper()}?" if owners else did_you_mean(word, names) or known
        super().__init__(f"{word} is not an option of {command.name}.", hint=hint)
        self.word = word


def read_options(command: Command, tail: tuple[Node, ...]) -> Options:
    given: dict[str, Given] = {}
    for entry in _each_given(command, tail):
        option = entry.option
        for earlier in given.values():
            if _contradict(earlier, entry):
                message = f"{earlier.span.text} and {entry.span.text} contradict each other."
                raise SycError(message, Label(entry.span), Label(earlier.span), hint="Keep one of them.")
        given[option.name] = entry
    return Options(command.options, given)


def _contradict(first: Given, second: Given) -> bool:
    if first.option is second.option:
        return bool(first.value != second.value)
    return first.option.one_of != "" and first.option.one_of == second.option.one_of


def _each_given(command: Command, tail: tuple[Node, ...]) -> Iterator[Given]:
    """`waiting` holds the words that are still to be read, with the next one last."""
    waiting = list(reversed(tail))
    quoted = next((option for option in command.options if option.is_quoted_text), None)
    other = next((option for option in command.options if option.is_any_other_word), None)
    while waiting:
        word = waiting.pop()
        if quoted and isinstance(word, tree.String):
            yield Given(quoted, word.text, word.span)
        elif (
            other
            and not _is_next(waiting, tree.Symbol)
            and isinstance(word, tree.Name)
            and not command.option(word.text)
        ):
            yield Given(other, word.text, word.span)
        else:
            yield _named_option(command, word, waiting)


def _is_next(waiting: list[Node], kind: type[Node]) -> bool:
    return bool(waiting) and isinstance(waiting[-1], kind)


def _next_is_assigned(waiting: list[Node]) -> bool:
    """Whether the next word has an equals sign after it, and so is another option's name."""
    return len(waiting) > 1 and isinstance(waiting[-2], tree.Symbol)


def _named_option(command: Command, word: Node, waiting: list[Node]) -> Given:
    """The option that a word names, with any value that it takes from the words that are waiting."""
    option = _option(command, word)
    if _is_next(waiting, tree.Symbol):
        sign = waiting.pop()
        if not option.takes_value:
            raise SycError(f"{option.name} takes no value.", sign.span)
    elif not option.takes_value:
        return Given(option, True, word.span)
    elif option.bare is not None and not (option.number and _is_next(waiting, tree.Number)):
        return Given(option, option.bare, word.span)
    if not waiting or _next_is_assigned(waiting):
        raise SycError(f"{option.name} needs a value.", word.span, hint=f"It is written {option.usage}.")
    if option.text in ("variables", "values", "styles"):
        listed = _up_to_the_next_option(command, option, waiting)
        return Given(option, listed, word.span.through(listed[-1].span))
    node = waiting.pop()
    return Given(option, _value(option, node), word.span.through(node.span))


def _up_to_the_next_option(command: Command, owner: Option, waiting: list[Node]) -> list[Node]:
    """A list ends at an option's whole name, or at a word that is given a value.

    Styles are numbers and a few known words, so they end at an option that is cut short too.
    """
    names, listed = {option.name for option in command.options}, [waiting.pop()]
    while waiting and (word := waiting[-1].span.text.upper()) not in names:
        if _next_is_assigned(waiting):
            break
        if owner.text == "styles" and any(name.startswith(word) for name in names):
            break
        listed.append(waiting.pop())
    return listed


def _option(command: Command, word: Node) -> Option:
    with blame(word.span):
        if option := command.option(word.span.text):
            return option
        raise UnknownOptionError(word.span.text, command)


def _value(option: Option, node: Node) -> Any:
    if option.text == "variable":
        return [node]
    if option.text == "text":
        return spelled(node.value) if isinstance(node, tree.Number) else text_of(node, "quoted text")
    if option.text:
        return new_name(node, "matrix")
    if option.number and isinstance(node, tree.Number):
        return in_bounds(option, node.value, node.span)
    if option.takes_range and isinstance(node, tree.Range):
        first, last = node.first, node.last
        if not (isinstance(first, tree.Number) and isinstance(last, tree.Number) and first.value <= last.value):
            raise SycError("A range here is two numbers, the lower first, as in 1..6.", node.span)
        return range(int(in_bounds(option, first.value, first.span)), int(in_bounds(option, last.value, last.span)) + 1)
    if option.number and isinstance(node, tree.Name | tree.Parenthesised):
        word = node.span.text
        if not (expand_abbreviation(word, spellings(option.choices)) or did_you_mean(word, option.words)):
            return node
    if option.choices:
        return choose(node, option.choices, option.name)
    raise SycError(f"{option.name} must be {option.number}.", node.span)
