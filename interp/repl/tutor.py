"""A lesson's side of the conversation."""

from __future__ import annotations

import re
import shutil
import textwrap
from collections.abc import Callable

from interp.model.results import Table
from interp.runtime.state import Runtime
from interp.teaching import lessons
from interp.teaching.course import Course
from interp.teaching.lessons import LETTERS

WORDS = "HINT, ANSWER, SKIP, QUESTION, BACK, RESTART or LEAVE"
_WIDTH = 76
_ROWS_SHOWN, _COLUMNS_SHOWN = 9, 6
_HARD_SPACE = "\0"


class Tutor:
    def __init__(self, runtime: Runtime, name: str, write: Callable[[str], None]) -> None:
        self.course = course = Course(lessons.find(name), runtime)
        self._write = write
        resumed = " You are back where you left off, with the earlier steps' results in place." if course.done else ""
        self._say(f"Lesson: {course.lesson.title}.{resumed}\n\nType any commands you like, or {WORDS}.")
        self._set_step()

    @property
    def active(self) -> bool:
        return self.course.active

    def reply_to(self, text: str) -> str | None:
        """The commands to run for what the student typed, if any."""
        course, step, word = self.course, self.course.step, text.strip().upper()
        match word:
            case "HINT":
                self._say(step.hint or f"This step has no hint. {self._how_to_go_on()}")
            case "ANSWER":
                self._give_answer()
            case "SKIP":
                self._skip()
            case "QUESTION":
                self._set_step()
            case "BACK" | "RESTART":
                course.go_back(max(course.done - 1, 0) if word == "BACK" else 0)
                self._set_step()
            case "LEAVE":
                course.close()
                self._say("Your place is kept. The same TUTORIAL command takes you back.")
            case "" | "NEXT" if step.kind == "reading":
                self._go_on(step.then)
            case _ if step.kind == "choice" and (number := step.choice_meant(text)) is not None:
                self._choose(number, word.lower())
            case _:
                return text
        return None

    def review(self) -> None:
        step = self.course.step
        if step.kind != "task":
            return
        faults = self.course.review()
        if faults is None:
            for name in step.check:
                self._show_result(name)
            reversals = "".join(
                f" Some signs in `{name}` are the reverse of ours, which is as good: a component's sign is arbitrary."
                for name in self.course.accept_signs()
            )
            self._go_on(f"Right.{reversals} {step.then}")
        elif faults:
            for name in faults:
                self._show_result(name)
            self._say(f"Not yet. {' '.join(faults.values())} HINT may help.")

    def _give_answer(self) -> None:
        step = self.course.step
        if step.kind == "task":
            self.course.restore()
            self._say(f"Things are again as this step began. One way from here:\n\n{_indented(step.answer)}")
        elif step.kind == "choice":
            self._say(f"The answer is ({LETTERS[step.correct - 1]}). Type its letter to go on.")
        else:
            self._say(f"This step is only for reading. {self._how_to_go_on()}")

    def _skip(self) -> None:
        step = self.course.step
        if step.kind == "task":
            self._say(f"Running:\n\n{_indented(step.answer)}")
            self.course.run_answer()
            for name in step.check:
                self._show_result(name)
        elif step.kind == "choice":
            self._say(f"The answer is ({LETTERS[step.correct - 1]}). {self._why(step.correct)}")
        self._go_on(step.then)

    def _choose(self, number: int, label: str) -> None:
        step = self.course.step
        if not 1 <= number <= len(step.choices):
            self._say(f"There is no choice {label}. {self._how_to_go_on()}")
        elif number == step.correct:
            self._go_on(f"Right. {self._why(number)} {step.then}")
        else:
            self._say(" ".join(filter(None, ["Not yet.", self._why(number), "Try another."])))

    def _why(self, number: int) -> str:
        why = self.course.step.why
        return why[number - 1] if why else ""

    def _how_to_go_on(self) -> str:
        step = self.course.step
        if step.kind == "choice":
            return f"Type a letter from a to {LETTERS[len(step.choices) - 1]}."
        return "Press Enter to go on." if step.kind == "reading" else "ANSWER shows one way."

    def _show_result(self, name: str) -> None:
        """The student's own matrix, unless it is one that ESTIMATE has just printed."""
        student = self.course.student
        if name not in student.workspace or student.fit_behind(student.workspace[name]):
            return
        matrix = student.workspace[name]
        part = matrix.take_rows(slice(_ROWS_SHOWN)).take_columns(slice(_COLUMNS_SHOWN))
        title = name if part.shape == matrix.shape else f"{name} (part of {matrix.dimensions})"
        student.emit(Table(title, part, style=student.state.style))

    def _go_on(self, remark: str) -> None:
        self._say(remark)
        self.course.advance()
        if self.course.finished:
            self._say("That is the end of the lesson. TUTORIAL lists the others.")
        else:
            self._set_step()

    def _set_step(self) -> None:
        """A picture comes before the text, so that on a small screen the question is the last thing left."""
        course, step = self.course, self.course.step
        if step.show:
            self._say(f"For the next step:\n\n{_indented(step.show)}")
            for output in course.shown:
                course.student.emit(output)
        parts = [f"Step {course.done + 1} of {len(course.lesson.steps)}. {step.say}"]
        if step.choices:
            lines = (_filled(text, f"  ({letter}) ") for letter, text in zip(LETTERS, step.choices, strict=False))
            parts.append("\n".join(lines))
        if step.kind != "task":
            parts.append(self._how_to_go_on())
        self._say("\n\n".join(parts))

    def _say(self, text: str) -> None:
        """Paragraphs are filled. Those with indented or fenced lines are kept as they are."""
        text = re.sub(r"(?ms)^```\w*\n(.*?)\n```$", lambda fenced: _indented(fenced[1]), text.rstrip())
        parts = (part if "\n  " in f"\n{part}" else _filled(part) for part in text.split("\n\n"))
        if text:
            self._write(textwrap.indent("\n\n".join(parts), "| ", lambda line: True) + "\n")


def _indented(commands: str) -> str:
    return textwrap.indent(commands, "    ")


def _filled(paragraph: str, label: str = "") -> str:
    """Lines that fit the terminal. What is in backticks stays on one line, and each item of a list starts a new one."""
    width = max(min(_WIDTH, shutil.get_terminal_size().columns - 4), 20)
    filler = textwrap.TextWrapper(width, label, " " * len(label), break_long_words=False, break_on_hyphens=False)
    items = (" ".join(item.split()) for item in re.split(r"\n(?=[-*] |\d+\. )", paragraph))
    held = (re.sub(r"`[^`]*`", lambda code: code[0].replace(" ", _HARD_SPACE), item) for item in items)
    return "\n".join(map(filler.fill, held)).replace(_HARD_SPACE, " ")
