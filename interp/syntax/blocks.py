"""Groups statements into FOR, WHILE and IF blocks, and attaches typed data to its RUN."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from interp import limits
from interp.errors import Source, SycError
from interp.syntax.statements import Lines, Statement, without_strings

Role = Literal[
    "FOR", "NEXT", "WHILE", "ENDWHILE", "IF", "ELSE", "ELSEIF", "ENDIF", "names rows", "takes rows", "drops names", ""
]
"""A command's part in the structure of a file: a block's keyword, or what INPUT, RUN and USE do to typed data."""


class Loop(NamedTuple):
    head: Statement
    body: tuple[Step, ...]
    fault: SycError | None = None
    """Why it is not closed as it should be."""


class Arm(NamedTuple):
    head: Statement
    """`IF condition`, without the THEN."""
    body: tuple[Step, ...]


class Branch(NamedTuple):
    arms: tuple[Arm, ...]
    """The IF, and then each ELSEIF."""
    otherwise: tuple[Step, ...]
    fault: SycError | None = None

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*(step for arm in self.arms for step in arm.body), *self.otherwise)


class TypedData(NamedTuple):
    head: Statement
    rows: Source


Step = Statement | Loop | Branch | TypedData | SycError
"""A mistake in the structure is a step too, so that it is reported in its turn."""

_CLOSERS = {"FOR": "NEXT", "WHILE": "ENDWHILE", "IF": "ENDIF"}
_OPENERS = {"NEXT": "FOR", "ENDWHILE": "WHILE", "ENDIF": "IF", "ELSE": "IF", "ELSEIF": "IF"}
# THEN and ELSE are keywords only after a value, so a variable may have either name.
_THEN = re.compile(r"(?<=[\w)\]$.])(?<!\bAND)(?<!\bOR)(?<!\bNOT)\s*\b(THEN)\b", re.IGNORECASE)
_ELSE = re.compile(r"(?<=[\w)\]$.])\s+(ELSE)\s+(?=[A-Za-z])", re.IGNORECASE)


class _TooDeepError(SycError):
    pass


class Reader:
    """The steps of a text. `role_of` gives the role of the command that a word names."""

    def __init__(self, lines: Lines, role_of: Callable[[str], Role], awaiting_data: bool = False) -> None:
        self.lines = lines
        self._role_of = role_of
        self._awaiting_data = awaiting_data

    def __iter__(self) -> Iterator[Step]:
        try:
            while statement := self.lines.statement():
                yield self._step(statement, 0)
        except _TooDeepError as error:
            yield error

    def _role(self, statement: Statement) -> Role:
        return "ENDIF" if statement.text.upper().split() == ["END", "IF"] else self._role_of(statement.word.text)

    def _step(self, statement: Statement, depth: int) -> Step:
        role = self._role(statement)
        if role in _CLOSERS and depth >= limits.NESTING_DEPTH:
            raise _TooDeepError(f"Blocks are nested more than {limits.NESTING_DEPTH} deep.", statement.word)
        if role == "IF":
            return self._branch(statement, depth + 1)
        if role in _CLOSERS:
            body, closer = self._body(depth + 1, _CLOSERS[role])
            return Loop(statement, body, _misclosed(statement, role, closer))
        if role in _OPENERS:
            return SycError(f"This {role} has no {_OPENERS[role]} before it.", statement.word)
        if role == "takes rows" and self._awaiting_data:
            self._awaiting_data = False
            return TypedData(statement, self.lines.until_tilde())
        if role in ("names rows", "drops names"):
            self._awaiting_data = role == "names rows"
        return statement

    def _body(self, depth: int, *closers: str) -> tuple[tuple[Step, ...], Statement | None]:
        steps: list[Step] = []
        while statement := self.lines.statement():
            if self._role(statement) in closers:
                return tuple(steps), statement
            steps.append(self._step(statement, depth))
        self.lines.unfinished = True
        return tuple(steps), None

    def _branch(self, statement: Statement, depth: int) -> Step:
        arms: list[Arm] = []
        while then := _THEN.search(without_strings(statement.code), statement.word.end + 1, statement.end):
            head, rest = statement.part(statement.start, then.start(1)), statement.part(then.end(), statement.end)
            if rest.text:
                step, other = self._one_line_arm(rest, depth)
                arms.append(Arm(head, (step,)))
                if other is None or self._role(other) != "IF":
                    return Branch(tuple(arms), (self._step(other, depth),) if other else ())
            else:
                body, closer = self._body(depth, "ENDIF", "ELSE", "ELSEIF")
                arms.append(Arm(head, body))
                other = self._next_condition(closer)
                if other is None:
                    otherwise, closer = self._last_arm(closer, depth)
                    return Branch(tuple(arms), otherwise, _misclosed(arms[0].head, "IF", closer))
            statement = other
        return SycError("This IF has no THEN.", statement.span, hint="Write IF condition THEN command.")

    def _one_line_arm(self, rest: Statement, depth: int) -> tuple[Step, Statement | None]:
        """What follows THEN, and the command after any ELSE."""
        if split := _ELSE.search(without_strings(rest.code), rest.start, rest.end):
            return self._step(rest.part(rest.start, split.start(1)), depth), rest.part(split.end(), rest.end)
        return self._step(rest, depth), self._else_line()

    def _else_line(self) -> Statement | None:
        """The `ELSE command` that old files put on the line after a one-line IF."""
        position = self.lines.next, self.lines.unfinished
        following = self.lines.statement()
        if following and self._role(following) == "ELSE":
            rest = following.after_word
            if rest.text and not rest.text.upper().endswith("THEN"):
                return rest
        self.lines.next, self.lines.unfinished = position
        return None

    def _next_condition(self, closer: Statement | None) -> Statement | None:
        """The `IF condition THEN` within an ELSEIF or an ELSE IF."""
        if closer is None or self._role(closer) == "ENDIF":
            return None
        rest = closer.part(closer.start + len("ELSE"), closer.end)
        return rest if self._role(rest) == "IF" and rest.text.upper().endswith("THEN") else None

    def _last_arm(self, closer: Statement | None, depth: int) -> tuple[tuple[Step, ...], Statement | None]:
        """The steps after ELSE, if that is the closer, and the ENDIF."""
        if closer is None or self._role(closer) == "ENDIF":
            return (), closer
        on_its_line: list[Step] = []
        if self._role(closer) == "ELSEIF":
            message = "An ELSEIF ends with THEN, and its commands go on the next lines."
            on_its_line.append(SycError(message, closer.span))
        elif closer.after_word.text:
            on_its_line.append(self._step(closer.after_word, depth))
        below, end = self._body(depth, "ENDIF")
        return (*on_its_line, *below), end


def structural_fault(step: Step) -> SycError | None:
    """The first mistake in how a step's blocks open and close. No part of such a step should run."""
    if not isinstance(step, Loop | Branch):
        return step if isinstance(step, SycError) else None
    inner = step.steps if isinstance(step, Branch) else step.body
    return next(filter(None, map(structural_fault, inner)), step.fault)


def _misclosed(head: Statement, role: str, closer: Statement | None) -> SycError | None:
    if closer is None:
        return SycError(f"This {role} has no {_CLOSERS[role]}.", head.word)
    rest = closer.after_word
    may_follow = {"FOR": head.after_word.word.text.upper(), "IF": "IF"}  # As in NEXT i, and END IF.
    if rest.text and rest.text.upper() != may_follow.get(role):
        return SycError(f"{rest.text} does not belong to the {role} on line {head.span.line}.", rest.span)
    return None
