"""What a variable knows beyond its values, as the JSON that .syd and Parquet files keep. docs/syd.md lays it out."""

from __future__ import annotations

from typing import Any, get_args

import numpy as np

from interp.errors import listing
from interp.formats.tables import Reading
from interp.model.data import Data, Value, Variable
from interp.model.dates import Calendar, DateKind, Dating
from interp.model.labels import with_true_codes
from interp.model.matrix import is_text, missing
from interp.model.names import with_dollar

SUFFIXES_WITH_LABELS = (".syd", ".sav", ".dta", ".parquet")
UNFIT = (ValueError, KeyError, TypeError, IndexError, AttributeError, OverflowError, RecursionError)
"""What JSON of another shape than ours raises on its way in."""


def entry_of(variable: Variable) -> dict[str, Any]:
    """Empty for a variable that has only values."""
    cases_by_code: dict[str, list[int]] = {}
    if variable.held_codes is not None:
        for case in np.flatnonzero(variable.held_codes != "").tolist():
            cases_by_code.setdefault(variable.held_codes[case], []).append(case)
    entry = {
        "label": variable.label,
        "value_labels": list(variable.value_labels.items()),
        "missing_codes": stored_ranges(variable),
        "held_codes": cases_by_code,
        "dating": variable.dating,
    }
    return {key: value for key, value in entry.items() if value}


def stored_ranges(variable: Variable) -> list[list[Value | None]]:
    """JSON has no infinity, so an open end is null."""
    return [[None if end in (-np.inf, np.inf) else end for end in ends] for ends in variable.missing_codes]


def restored_ranges(stored: Any) -> tuple[tuple[Value, Value], ...]:
    ranges = tuple(
        (-np.inf if low is None else _value(low), np.inf if high is None else _value(high)) for low, high in stored
    )
    if any(isinstance(low, str) != isinstance(high, str) for low, high in ranges):
        raise ValueError
    return ranges


def with_entry(variable: Variable, entry: Any) -> Variable:
    """This raises one of `UNFIT` where the entry does not fit the variable."""
    codes = None
    if "held_codes" in entry:
        codes = np.full(len(variable.values), "", object)
        for code, cases in entry["held_codes"].items():
            if missing(variable.values[cases]).all():
                codes[cases] = _text(code)
    described = variable._replace(
        label=_text(entry.get("label", "")),
        value_labels={_value(value): _text(label) for value, label in entry.get("value_labels", ())},
        missing_codes=restored_ranges(entry.get("missing_codes", ())),
        held_codes=codes,
        dating=_dating(entry["dating"], variable) if "dating" in entry else None,
    )
    return with_true_codes(described)


def _text(stored: Any) -> str:
    stored.encode()  # Fails on anything but proper text.
    return str(stored)


def _value(stored: Any) -> Value:
    return _text(stored) if isinstance(stored, str) else float(stored)


def _dating(stored: Any, variable: Variable) -> Dating:
    dating = Dating(*map(_text, stored))  # type: ignore[arg-type]
    is_known = dating.kind in get_args(DateKind) and dating.calendar in get_args(Calendar)
    if not is_known or (dating.calendar == "iso") != is_text(variable.values):
        raise ValueError
    dating.seconds(variable.values)  # Fails on text that is no date.
    return dating


def without_dictionary(table: Data, suffix: str, writing: Reading) -> Data:
    """The table for a format that holds only names and values, with a note of what is lost."""
    lost = {
        "variable labels": any(variable.label for variable in table),
        "value labels": any(variable.value_labels for variable in table),
        "missing codes": any(variable.missing_codes for variable in table),
        "weighting": bool(table.weight),
    }
    if any(lost.values()):
        what = listing(name for name, is_lost in lost.items() if is_lost)
        writing.note(f"A {suffix} file drops the {what}. A .syd, .sav or .parquet file would not.")
    if not any(variable.dating for variable in table):
        return table
    return table.with_variables(map(_with_dates_as_text, table))


def _with_dates_as_text(variable: Variable) -> Variable:
    if variable.dating is None:
        return variable
    texts = variable.dating.texts(variable.values)
    if (missing(texts) != missing(variable.values)).any():
        return variable
    return Variable(with_dollar(variable.name), "text", texts)
