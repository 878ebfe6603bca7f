"""How far the user has got in each lesson."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from interp.errors import SycError
from interp.storage.atomic import whole_file
from interp.teaching.lessons import Lesson, load, names, shipped


def steps_done(lesson: Lesson) -> int:
    return _saved().get(lesson.key, 0)


def record(lesson: Lesson, done: int) -> None:
    with suppress(OSError, SycError):  # A lesson is worth having even where its place cannot be kept.
        _path().parent.mkdir(parents=True, exist_ok=True)
        with whole_file(_path()) as temporary:
            temporary.write_text(json.dumps(_saved() | {lesson.key: done}), encoding="utf-8")


def overview() -> str:
    lines = ["Lessons", ""]
    for number, (name, lesson) in enumerate(zip(names(), map(load, shipped()), strict=True), 1):
        done, steps = steps_done(lesson), len(lesson.steps)
        state = ""
        if done >= steps:
            state = "  (finished)"
        elif done:
            state = f"  (at step {done + 1} of {steps})"
        lines.append(f"  {number}  {name:<12}{lesson.title}{state}")
    closing = [
        "",
        "At the prompt, TUTORIAL 1 starts or resumes a lesson.",
        "If components are new to you, take them in the order 5, 1, 2, 6, 7, 3, 4, 8, 9.",
        f"To write your own, copy one from {shipped()[0].parent}.",
    ]
    return "\n".join(lines + closing)


def _path() -> Path:
    return user_state_path("sycrun", appauthor=False) / "lessons.json"


def _saved() -> dict[str, int]:
    with suppress(OSError, ValueError, AttributeError):
        return {key: done for key, done in json.loads(_path().read_bytes()).items() if isinstance(done, int)}
    return {}
