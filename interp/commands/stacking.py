"""One variable from its parts in several files, with the labels and codes on which they agree."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from interp.errors import SycError
from interp.model.data import Value, Variable, written
from interp.model.dates import Dating
from interp.model.labels import agreed_labels, redated, with_true_codes
from interp.model.matrix import blank_like, is_text, missing, number_in, text_column


def stacked(parts: Sequence[Variable | None], heights: Sequence[int], warn: Callable[[str], None]) -> Variable:
    """A part with no values at all may have any type."""
    if _have_unlike_dates([part.dating for part in parts if part and part.dating]):
        name = next(part.name for part in parts if part)
        warn(f"{name} is another kind of date or time in each file, and is a date no longer.")
        parts = [part and part._replace(dating=None) for part in parts]
    present = [part for part in parts if part]
    model = _model([part for part in present if not missing(part.values).all()] or present)
    fitted = [_fitted(part, model, height) for part, height in zip(parts, heights, strict=True)]
    name, has_codes = model.name.replace("$", ""), any(part.held_codes is not None for part in fitted)
    labelled = [pair for part in fitted for pair in part.value_labels.items()]
    whole = model._replace(
        values=np.concatenate([part.values for part in fitted]),
        label=next((part.label for part in present if part.label), ""),
        value_labels=agreed_labels(labelled),
        missing_codes=tuple(dict.fromkeys(ends for part in fitted for ends in part.missing_codes)),
        held_codes=np.concatenate([part.codes_by_case() for part in fitted]) if has_codes else None,
    )
    if len(whole.value_labels) < len(dict(labelled)):
        warn(f"The files give some values of {name} different labels, which are dropped. Is it coded alike in each?")
    if len({part.dating is None for part in fitted}) > 1:
        warn(f"{name} is a date in only some of the files, and is a date no longer.")
        whole = whole._replace(dating=None)
    has_times_of_day = any(part.dating.kind == "datetime" for part in present if part.dating)
    if has_times_of_day and whole.dating and whole.dating.calendar == "iso":
        whole = whole._replace(dating=whole.dating._replace(kind="datetime"))
    settled = with_true_codes(whole)
    if settled.missing_codes != whole.missing_codes:
        warn(f"A missing code of {name} in one file is a value in another. Each case is missing only if it was so.")
    return settled


def _have_unlike_dates(datings: Sequence[Dating]) -> bool:
    """Dates go with dates that have a time of day. Times, and Stata's periods such as %tq, go only with their like."""
    kinds = {each.format[:3] if each.kind == "period" else each.kind.replace("datetime", "date") for each in datings}
    return len(kinds) > 1


def _model(filled: Sequence[Variable]) -> Variable:
    """The part whose name and type can stand for all. Numbers join text only where that is all digits, as ids are."""
    numeric_dates = [part for part in filled if part.dating and part.type == "numbers"]
    if numeric_dates and all(part.dating for part in filled):
        return numeric_dates[0]
    texts = [part for part in filled if part.type == "text"]
    worded = [part for part in filled if part.type == "numbers and words"]
    if any(part.type == "numbers" for part in filled) and (worded or not all(map(is_all_digits, texts))):
        raise SycError(f"{filled[0].name.replace('$', '')} is text in one file and numbers in another.")
    padded = [part for part in filled if part.type == "padded numbers"]
    return [*texts, *worded, *padded, *filled][0]


def is_all_digits(variable: Variable) -> bool:
    return all(cell.removeprefix("-").isdecimal() for cell in set(variable.values) if cell)


def _fitted(part: Variable | None, model: Variable, height: int) -> Variable:
    """The part, with values of the model's type."""
    if part is None or (is_text(part.values) != is_text(model.values) and missing(part.values).all()):
        return Variable(model.name, model.type, blank_like(model.values, height), dating=model.dating)
    if missing(part.values).all():
        return part._replace(dating=model.dating)
    if part.dating and model.dating and model.type == "numbers" and part.dating[:2] != model.dating[:2]:
        return redated(part, model.dating)
    if not is_text(model.values):
        return part
    values = part.values if is_text(part.values) else text_column(map(_digits, part.values.tolist()))
    if model.type == "padded numbers":
        return part._replace(values=values)
    labels: dict[Value, str] = {written(value): label for value, label in part.value_labels.items()}
    codes = tuple((written(low), written(high)) for low, high in part.missing_codes if low == high)
    return part._replace(values=values, value_labels=labels, missing_codes=codes)


def _digits(number: float) -> str:
    return f"{number + 0.0:.0f}" if number.is_integer() else written(number)


def comparable(key: Variable, parts: Sequence[Variable]) -> Variable:
    """A stacked key as its cases are to be paired: 007 with 7, unless it is text in both files."""
    if key.type == "numbers" or {part.type for part in parts} <= {"text", "numbers and words"}:
        return key
    bare = {cell: _without_zeros(cell) for cell in set(key.values)}
    return Variable(key.name, "numbers and words", text_column(map(bare.__getitem__, key.values)))


def _without_zeros(cell: str) -> str:
    if cell.isdecimal():
        return cell.lstrip("0") or "0"
    return cell if cell.removeprefix("-").isdecimal() or np.isnan(number_in(cell)) else _digits(number_in(cell))
