"""The display formats by which SPSS, Stata and SAS mark numbers as dates and times."""

from __future__ import annotations

import re

from interp.model.dates import Calendar, DateKind, Dating

CALENDARS: dict[str, Calendar] = {
    ".sav": "spss",
    ".zsav": "spss",
    ".por": "spss",
    ".dta": "stata",
    ".sas7bdat": "sas",
    ".xpt": "sas",
}
_PATTERNS: dict[Calendar, dict[DateKind, str]] = {
    "spss": {"date": "[AEJS]?DATE|MOYR|QYR|WKYR", "datetime": "DATETIME|YMDHMS", "time": "[DM]?TIME"},
    "stata": {"time": r"%-?t[cC]HH:MM(:SS)?", "datetime": r"%-?t[cC].*", "date": r"%-?t?d.*", "period": r"%-?t.*"},
    "sas": {
        "date": "(WEEK|WORD)?DAT[EX]|(MMDDYY|DDMMYY|YYMMDD)[BCDNPS]?|MONYY|YYMON|JULIAN|(E|B|IS)8601DA",
        "datetime": "DATETIME|DATEAMPM|MDYAMPM|(E|B|IS)8601D[TN]",
        "time": "TIME|TIMEAMPM|HHMM|TOD|(E|B|IS)8601TM",
    },
}
_USUAL = {
    "spss": {"date": "DATE11", "datetime": "DATETIME20", "time": "TIME8"},
    "stata": {"date": "%td", "datetime": "%tc", "time": "%tcHH:MM:SS"},
}


def dating_of(display_format: str | None, calendar: Calendar) -> Dating | None:
    for kind, pattern in _PATTERNS[calendar].items():
        if display_format and re.fullmatch(rf"({pattern})[0-9.]*", display_format):
            return Dating(kind, calendar, display_format)
    return None


def usual_dating(kind: DateKind, calendar: Calendar) -> Dating | None:
    return Dating(kind, calendar, _USUAL[calendar][kind]) if kind in _USUAL[calendar] else None
