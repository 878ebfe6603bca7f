"""The marks, as a table to save and as a report to print."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from interp.errors import printable
from interp.model.data import Data, Variable
from interp.model.matrix import text_column
from interp.model.names import Names
from interp.model.results import Output, Style, Table, Text
from interp.teaching.lessons import Lesson
from interp.teaching.marking.attempt import Failure, Message
from interp.teaching.marking.processes import Outcome
from interp.teaching.marking.verdicts import Verdict, not_done

_LONGEST_TEXT = 500
"""An error may quote a script's own text, of any length, and a spreadsheet's cell has a limit."""


class Row(NamedTuple):
    script: str
    faults: dict[int, str]
    """For each step that carries a mark, by its number. Nothing, where it is right."""
    remark: str


def row_of(script: str, lesson: Lesson, outcome: Outcome[Message]) -> Row:
    faults = {number: not_done(number, step) for number, step in enumerate(lesson.steps, 1) if step.kind != "reading"}
    faults.update(message for message in outcome.messages if isinstance(message, Verdict))
    failures = [message.text for message in outcome.messages if isinstance(message, Failure)]
    remark = _plain(" ".join([outcome.stopped, *failures]))
    return Row(printable(script), {number: _plain(fault) for number, fault in faults.items()}, remark)


def _plain(text: str) -> str:
    return " ".join(printable(text).split())[:_LONGEST_TEXT]


def _numbers(name: str, values: Iterable[float]) -> Variable:
    return Variable(name, "numbers", np.fromiter(values, float))


def _texts(name: str, values: Iterable[str]) -> Variable:
    return Variable(f"{name}$", "text", text_column(values))


def table_of(rows: Sequence[Row]) -> Data:
    variables = [
        _texts("SCRIPT", (row.script for row in rows)),
        _numbers("SCORE", (list(row.faults.values()).count("") for row in rows)),
        _numbers("OUT_OF", (len(row.faults) for row in rows)),
    ]
    for number in rows[0].faults:
        variables.append(_numbers(f"STEP{number}", (not row.faults[number] for row in rows)))
        variables.append(_texts(f"REASON{number}", (row.faults[number] or "Right." for row in rows)))
    return Data([*variables, _texts("REMARK", (row.remark for row in rows))])


def report_of(title: str, rows: Sequence[Row]) -> list[Output]:
    """The reasons stand under the table, since they are too long for its columns."""
    marks = Data((each for each in table_of(rows) if each.type == "numbers"), Names(row.script for row in rows))
    outputs: list[Output] = [Table(title, marks.as_matrix(), corner="SCRIPT", style=Style(decimals=0))]
    for row in rows:
        lines = [row.remark] if row.remark else []
        lines += [f"Step {number}: {fault}" for number, fault in row.faults.items() if fault]
        if lines:
            outputs.append(Text("\n  ".join([row.script, *lines]), verbatim=True))
    return outputs
