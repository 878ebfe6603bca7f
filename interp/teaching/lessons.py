"""The format of a lesson, which is a TOML file. Its text is Markdown, with names in backticks."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

import sycrun_scripts

from interp.errors import SycError, did_you_mean
from interp.formats.decoding import read_text

LETTERS = ascii_lowercase
"""The labels of a question's choices."""


class Step(NamedTuple):
    say: str
    answer: str
    """The commands that do a task. Other kinds of step have none."""
    check: list[str]
    """Names of matrices, or DATA for the data in use, or MODEL for the variables to factor."""
    hint: str
    then: str = ""
    """What to say once it is done."""
    choices: tuple[str, ...] = ()
    correct: int = 0
    """The right choice, from 1."""
    why: tuple[str, ...] = ()
    """A remark for each choice, or none at all."""
    show: str = ""
    """Commands that are run before the answer, and shown with the text. Later steps can use what they make."""

    @property
    def kind(self) -> Literal["task", "reading", "choice"]:
        if self.choices:
            return "choice"
        return "task" if self.check else "reading"

    def choice_meant(self, typed: str) -> int | None:
        """From 1: by its own words, its letter or its number. It may be out of range. None if this is no choice."""
        words = [choice.strip("`. ").casefold() for choice in self.choices]
        typed = typed.strip().rstrip(".").casefold()
        if typed in words:
            return words.index(typed) + 1
        label = re.fullmatch(r"\(?([a-z]|[0-9]{1,3})\)?", typed)
        if label is None:
            return None
        return int(label[1]) if label[1].isdigit() else LETTERS.index(label[1]) + 1


class Lesson(NamedTuple):
    path: Path
    title: str
    steps: list[Step]

    @property
    def key(self) -> str:
        return self.path.stem if self.path in shipped() else str(self.path.resolve())


def shipped() -> list[Path]:
    return sorted(Path(sycrun_scripts.__file__).with_name("lessons").glob("*.toml"))


def names() -> list[str]:
    return [path.stem.partition("-")[2] for path in shipped()]


def find(name: str) -> Lesson:
    for path in shipped():
        if name.lower() in path.stem.split("-", 1):
            return load(path)
    for path in (Path(name), Path(f"{name}.toml")):
        if path.is_file():
            return load(path)
    raise SycError(
        f"There is no lesson named {name}.", hint=did_you_mean(name, names()) or "TUTORIAL alone lists them."
    )


def load(path: Path) -> Lesson:
    try:
        content = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as failure:
        raise SycError(f"{path} is not valid TOML: {failure}.") from None
    entries = content.get("step")
    if not isinstance(content.get("title"), str) or not isinstance(entries, list) or not entries:
        raise SycError(f"{path} needs a title and at least one [[step]].")
    steps = [_step(entry, f"Step {number} of {path}") for number, entry in enumerate(entries, 1)]
    return Lesson(path, content["title"], steps)


def _step(entry: object, place: str) -> Step:
    if not isinstance(entry, dict) or not isinstance(entry.get("say"), str):
        raise SycError(f"{place} needs say as text.")
    if unknown := sorted(entry.keys() - set(Step._fields)):
        raise SycError(
            f"{place} has {unknown[0]}, which is no key of a step.", hint=did_you_mean(unknown[0], Step._fields)
        )
    say, hint, then, show = (str(entry.get(key, "")).strip() for key in ("say", "hint", "then", "show"))
    reading = Step(say, "", [], hint, then, show=show)
    if entry.keys() & {"answer", "check"}:
        return _task(reading, entry, place)
    if entry.keys() & {"choices", "correct", "why"}:
        return _question(reading, entry, place)
    return reading


def _task(reading: Step, entry: dict[str, Any], place: str) -> Step:
    if "choices" in entry:
        raise SycError(f"{place} has choices, so it cannot have answer or check.")
    match entry:
        case {"answer": str(answer), "check": [str(), *_] as check, "hint": str()}:
            return reading._replace(answer=answer.strip(), check=list(map(str, check)))
    raise SycError(f"{place} needs say, answer and hint as text, and check as a list of names.")


def _question(reading: Step, entry: dict[str, Any], place: str) -> Step:
    choices, correct, why = entry.get("choices"), entry.get("correct"), entry.get("why", [])
    if not isinstance(choices, list) or not 2 <= len(choices) <= len(LETTERS):
        raise SycError(f"{place} needs choices as a list of 2 to {len(LETTERS)} texts.")
    if type(correct) is not int or not 1 <= correct <= len(choices):
        raise SycError(f"{place} needs correct as a number from 1 to {len(choices)}.")
    if not isinstance(why, list) or len(why) not in (0, len(choices)):
        raise SycError(f"{place} needs why as a list with a remark for each of its {len(choices)} choices.")
    return reading._replace(choices=tuple(map(str, choices)), correct=correct, why=tuple(map(str, why)))
