"""How labels are shown, and what becomes of labels and missing codes when values change."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import numpy as np

from interp.model.data import Value, Variable, written
from interp.model.dates import Dating
from interp.model.matrix import Column, is_text, missing, spelled, text_column

Display = Literal["LABEL", "DATA", "NAME", "BOTH"]

_LONGEST_WORDING = 60


def shown_name(variable: Variable, display: Display) -> str:
    """A long label loses its middle, since the items of a survey often start alike."""
    label = " ".join(variable.label.split())
    if not label or label == variable.name or display == "NAME":
        return variable.name
    if len(label) > _LONGEST_WORDING:
        label = f"{label[:20]}...{label[23 - _LONGEST_WORDING :]}"
    return label if display == "LABEL" else f"{variable.name}: {label}"


def shown_values(variable: Variable, display: Display) -> Column:
    """For each case its label or date, or "" where the value itself is to be shown."""
    if display == "DATA":
        return np.full(len(variable.values), "", object)
    if variable.dating:
        return variable.dating.texts(variable.values)
    values = variable.as_computed().values.tolist()
    labels = text_column(variable.value_labels.get(value, "") if value != "" else "" for value in values)
    if display == "BOTH":
        pairs = zip(variable.values.tolist(), labels, strict=True)
        return text_column(f"{plain(value)}) {label}" if label else "" for value, label in pairs)
    return labels


def shown_texts(variable: Variable, display: Display) -> list[str]:
    """For each case its label or date, or else its value."""
    pairs = zip(shown_values(variable, display), variable.values.tolist(), strict=True)
    return [label or plain(value) for label, value in pairs]


def told_apart(variable: Variable, display: Display) -> list[str]:
    """As `shown_texts`, for naming groups. A label that several values share goes with its value."""
    labels = list(variable.value_labels.values())
    pairs = zip(shown_texts(variable, display), shown_texts(variable, "BOTH"), strict=True)
    return [full if display == "LABEL" and labels.count(text) > 1 else text for text, full in pairs]


def wording_of(variables: Iterable[Variable], display: Display) -> dict[str, str]:
    """What to show for the names of those that have labels."""
    return {variable.name: shown_name(variable, display) for variable in variables if variable.label}


def plain(value: Value) -> str:
    return value if isinstance(value, str) else spelled(value)


def with_codes_missing(variable: Variable) -> Variable:
    """From values among which the missing codes still stand, as they do in a file."""
    values = variable.values
    is_code = np.zeros(len(values), bool)
    for low, high in variable.missing_codes:
        is_code |= _within(values, low, high)
    if not is_code.any():
        return variable
    codes = np.full(len(values), "", object)
    codes[is_code] = list(map(written, values[is_code].tolist()))
    return variable._replace(values=np.where(is_code, "" if is_text(values) else np.nan, values), held_codes=codes)


def _within(values: Column, low: Value, high: Value) -> Column:
    if isinstance(low, str) != is_text(values):
        return np.zeros(len(values), bool)
    return (values >= low) & (values <= high) & ~missing(values)


def with_true_codes(variable: Variable) -> Variable:
    """A code that some case has as a real value is a code no longer, and a case that has a value holds no code."""
    if not variable.missing_codes:
        return variable
    values = variable.as_computed().values
    kept = variable._replace(
        missing_codes=tuple(each for each in variable.missing_codes if not _within(values, *each).any())
    )
    labels = {
        value: label
        for value, label in variable.value_labels.items()
        if kept.is_code(value) or not variable.is_code(value)
    }
    codes = variable.held_codes
    if codes is not None:
        true = {code: code if code and kept.is_code(variable.value_of(code)) else "" for code in set(codes)}
        codes = np.where(missing(values), text_column(map(true.__getitem__, codes)), "")
    return kept._replace(value_labels=labels, held_codes=codes)


def transformed(variable: Variable, values: Column, how: str) -> Variable:
    """With values on another scale. A case that is still missing is so for the same reason, and keeps its code."""
    label = variable.label
    if label and not label.endswith(f" ({how})"):
        label += f" ({how})"
    labels = {value: text for value, text in variable.value_labels.items() if variable.is_code(value)}
    return with_true_codes(variable._replace(values=values, label=label, value_labels=labels, dating=None))


def agreed_labels(pairs: Iterable[tuple[Value, str]]) -> dict[Value, str]:
    """The label of each value that is given just one. "" counts as a label that differs."""
    given: dict[Value, set[str]] = {}
    for value, label in pairs:
        given.setdefault(value, set()).add(label)
    return {value: min(labels) for value, labels in given.items() if len(labels) == 1 and all(labels)}


def redated(variable: Variable, dating: Dating) -> Variable:
    """The same dates as numbers of another calendar."""
    assert variable.dating is not None, "only dates are converted"
    values = dating.numbers(variable.dating.seconds(variable.values))
    numeric = variable._replace(name=variable.name.replace("$", ""), type="numbers")
    return transformed(numeric, values, "")._replace(label=variable.label, dating=dating)
