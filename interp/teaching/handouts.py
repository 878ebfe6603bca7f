"""A lesson as a document, with its answers or without them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from interp.formats.decoding import read_text
from interp.model.results import Prose
from interp.teaching.documents import Block, Part
from interp.teaching.lessons import LETTERS, Step, load

_STEP = re.compile(r"^[ \t]*\[\[\s*step\s*\]\]", re.MULTILINE)


def read(path: Path, with_answers: bool) -> list[Part]:
    lesson, source = load(path), read_text(path)
    starts = [found.start() for found in _STEP.finditer(source)]
    parts: list[Part] = [Prose(f"# {lesson.title}", path.parent)]
    for place, step in enumerate(lesson.steps):
        start = starts[place] if place < len(starts) else 0
        parts.append(Prose(f"**Step {place + 1}.** {step.say}", path.parent))
        if step.show:
            parts.append(Block(step.show, _line_of("show", source, start)))
        if step.choices:
            parts.append(Prose("\n\n".join(_choices(step)), path.parent))
        # What a later step shows may need what this answer makes.
        if step.answer and (with_answers or any(later.show for later in lesson.steps[place + 1 :])):
            parts.append(Block(step.answer, _line_of("answer", source, start), with_answers, _unprinted(step)))
        if with_answers or step.kind == "reading":
            parts += [Prose(remark, path.parent) for remark in _remarks(step)]
    return parts


def _unprinted(step: Step) -> list[str]:
    """The matrices that an answer computes without a word, which a key should still show."""

    def is_named_by(command: str, name: str) -> bool:
        return re.search(rf"^\s*{command}{re.escape(name)}\b", step.answer, re.IGNORECASE | re.MULTILINE) is not None

    return [name for name in step.check if is_named_by(r"MAT\s+", name) and not is_named_by(r"SHOW.*\s", name)]


def _choices(step: Step) -> Iterator[str]:
    for letter, choice in zip(LETTERS, step.choices, strict=False):
        yield f"({letter}) {choice}"


def _remarks(step: Step) -> Iterator[str]:
    if step.choices:
        yield f"**Answer: ({LETTERS[step.correct - 1]}).**"
    if reasons := [f"> ({letter}) {why}" for letter, why in zip(LETTERS, step.why, strict=False) if why]:
        yield "\n>\n".join(reasons)
    if step.then:
        yield step.then


def _line_of(key: str, source: str, step_start: int) -> int:
    """Where the text of a step's key begins. tomllib does not say."""
    found = re.compile(rf"""^[ \t]*{key}\s*=\s*["']*\s*""", re.MULTILINE).search(source, step_start)
    return source.count("\n", 0, found.end() if found else step_start) + 1
