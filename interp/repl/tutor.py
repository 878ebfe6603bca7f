"""A lesson's side of the conversation."""

from __future__ import annotations

import textwrap
from collections.abc import Callable

from interp.runtime.state import Runtime
from interp.teaching import lessons
from interp.teaching.course import Course

WORDS = "HINT, ANSWER, SKIP or LEAVE"


class Tutor:
    def __init__(self, runtime: Runtime, name: str, write: Callable[[str], None]) -> None:
        self.course = course = Course(lessons.find(name), runtime)
        self._write = write
        resumed = " You are back where you left off, with the earlier steps' results in place." if course.done else ""
        self._say(f"Lesson: {course.lesson.title}.{resumed}\n\nType any commands you like, or {WORDS}.")
        self._set_task()

    @property
    def active(self) -> bool:
        return self.course.active

    def reply_to(self, text: str) -> str | None:
        """The commands to run for what the student typed, if any."""
        step = self.course.step
        match text.strip().upper():
            case "HINT":
                self._say(step.hint)
            case "ANSWER":
                self._say(f"One way:\n{textwrap.indent(step.answer, '  ')}")
            case "SKIP":
                self._say(f"Running:\n{textwrap.indent(step.answer, '  ')}")
                self.course.run_answer()
                self._go_on(step.then)
            case "LEAVE":
                self.course.close()
                self._say("Your place is kept. The same TUTORIAL command takes you back.")
            case _:
                return text
        return None

    def review(self) -> None:
        faults = self.course.review()
        if faults is None:
            self._go_on(f"Right. {self.course.step.then}")
        elif faults:
            self._say(f"Not yet. {' '.join(faults)} HINT may help.")

    def _go_on(self, remark: str) -> None:
        self._say(remark)
        self.course.advance()
        if self.course.finished:
            self._say("That is the end of the lesson. TUTORIAL lists the others.")
        else:
            self._set_task()

    def _set_task(self) -> None:
        self._say(f"Step {self.course.done + 1} of {len(self.course.lesson.steps)}. {self.course.step.say}")

    def _say(self, text: str) -> None:
        """Paragraphs are filled, and those with indented lines are kept as they are."""
        parts = (part if "\n  " in f"\n{part}" else textwrap.fill(part, 76) for part in text.split("\n\n"))
        if text:
            self._write(textwrap.indent("\n\n".join(parts), "| ", lambda line: True) + "\n")
