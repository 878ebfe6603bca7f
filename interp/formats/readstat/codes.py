"""SPSS's missing codes are numbers, and Stata's are the tags .a to .z. Each has stand-ins in the other's files."""

from __future__ import annotations

import math
from collections.abc import Mapping
from string import ascii_lowercase

import numpy as np

from interp.model.data import Value, Variable, written
from interp.model.matrix import is_text, text_column

_TAGS = [f".{letter}" for letter in ascii_lowercase]
_SPSS_MOST_CODES, _SPSS_LONGEST_TEXT_CODE = 3, 8


def codes_in_use(variable: Variable) -> list[Value]:
    """Those that a case holds, that have a label, or that are declared by themselves."""
    held = () if variable.held_codes is None else map(variable.value_of, filter(None, set(variable.held_codes)))
    single = (low for low, high in variable.missing_codes if low == high)
    codes = {*held, *single, *filter(variable.is_code, variable.value_labels)}
    return sorted(codes, key=lambda code: (isinstance(code, str), code))


def exchanged(variable: Variable, others: Mapping[str, str], ranges: tuple[tuple[Value, Value], ...]) -> Variable:
    """With other codes, which are given as they are written. One that is exchanged for "" is dropped."""
    labels = {}
    for value, label in variable.value_labels.items():
        if written(value) not in others:
            labels[value] = label
        elif other := others[written(value)]:
            labels[variable.value_of(other)] = label
    held = variable.held_codes
    if held is not None:
        held = text_column(others.get(code, code) for code in held)
    return variable._replace(value_labels=labels, missing_codes=ranges, held_codes=held)


def for_stata(variable: Variable) -> tuple[dict[str, str], tuple[tuple[Value, Value], ...]]:
    """The stand-in for each code that needs one, or "" where there is none, and the codes that are then declared."""
    codes = codes_in_use(variable)
    if is_text(variable.values):
        return dict.fromkeys(map(written, codes), ""), ()
    free = (tag for tag in _TAGS if tag not in codes)
    stand_ins = {written(code): next(free, "") for code in codes if code not in _TAGS}
    tags = (tag for tag in _TAGS if tag in codes or tag in stand_ins.values())
    return stand_ins, tuple((tag, tag) for tag in tags)


def for_spss(variable: Variable) -> tuple[dict[str, str], tuple[tuple[Value, Value], ...]]:
    """As `for_stata`. SPSS allows three codes, or one code and one range."""
    codes, ranges = codes_in_use(variable), variable.missing_codes
    if is_text(variable.values):
        short = [code for code in codes if isinstance(code, str) and len(code.encode()) <= _SPSS_LONGEST_TEXT_CODE]
        kept = short[:_SPSS_MOST_CODES]
        return {written(code): "" for code in codes if code not in kept}, tuple((code, code) for code in kept)
    spans = sum(low != high for low, high in ranges)
    if spans + len(ranges) <= _SPSS_MOST_CODES and not any(isinstance(code, str) for code in codes):
        return {}, ranges
    labelled = (value for value in variable.value_labels if not isinstance(value, str))
    lowest = min([float(np.nanmin(variable.values, initial=-1)), *labelled])
    first = -(10.0 ** (math.floor(math.log10(-lowest)) + 3)) if lowest > -1e12 else math.nan
    if math.isnan(first) or not codes:
        return dict.fromkeys(map(written, codes), ""), ()
    stand_ins = {written(code): written(first - number) for number, code in enumerate(codes, 1)}
    return stand_ins, ((first - len(codes), first - 1),)
