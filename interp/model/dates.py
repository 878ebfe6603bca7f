"""Dates and times. They keep the values that their file gave them, and each program counts in its own way."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from interp.model.matrix import Column, Floats, text_column

DateKind = Literal["date", "datetime", "time", "period"]
"""A period is one of Stata's weeks, months, quarters or years, which are kept but not converted."""
Calendar = Literal["spss", "stata", "sas", "iso"]
"""In the last, the values are text such as 2020-02-29."""

_DAY = 86_400.0
_FIRST_DAYS = {"spss": -141_428, "stata": -3_653, "sas": -3_653, "iso": 0}
"""14 October 1582 and 1 January 1960, in days from 1970."""
_LATEST = 2.5e11
"""Seconds from 1970 to near the year 9999."""


class Dating(NamedTuple):
    """How a variable's values stand for dates or times."""

    kind: DateKind
    calendar: Calendar
    format: str = ""
    """That program's display format, such as DATE11 or %td."""

    @property
    def _origin(self) -> float:
        return 0 if self.kind == "time" else _FIRST_DAYS[self.calendar] * _DAY

    @property
    def _milliseconds_a_unit(self) -> float:
        if self.kind == "date" and self.calendar != "spss":
            return 1000 * _DAY
        return 1 if self.calendar == "stata" else 1000

    def seconds(self, values: Column) -> Floats:
        """From the start of 1970 or, for a time, from midnight."""
        if self.calendar == "iso":
            moments = values.astype(str).astype("datetime64[us]")
            return np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / 1e6)
        with np.errstate(over="ignore"):
            return values * self._milliseconds_a_unit / 1000 + self._origin

    def numbers(self, seconds: Floats) -> Floats:
        return (seconds - self._origin) * 1000 / self._milliseconds_a_unit

    def texts(self, values: Column) -> Column:
        """As ISO 8601 has them, or "" where a value is missing or no date."""
        if self.calendar == "iso":
            return values
        seconds = self.seconds(values)
        is_known = (np.abs(seconds) < _LATEST) & (self.kind != "period")
        milliseconds = np.round(np.where(is_known, seconds, 0) * 1000).astype(np.int64)
        if self.kind == "time":
            texts = text_column(map(_clock_time, milliseconds.tolist()))
        else:
            unit: Literal["D", "s", "ms"] = "ms" if (milliseconds % 1000).any() else "s"
            if self.kind == "date" and not (milliseconds % (1000 * _DAY)).any():
                unit = "D"
            moments = np.datetime_as_string(milliseconds.astype("datetime64[ms]"), unit)
            texts = text_column(moment.replace("T", " ") for moment in moments.tolist())
        return np.where(is_known, texts, "")


def _clock_time(milliseconds: int) -> str:
    seconds, fraction = divmod(abs(milliseconds), 1000)
    text = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:03}".removesuffix(".000")
    return f"-{text}" if milliseconds < 0 else text
