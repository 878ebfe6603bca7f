"""Reads SPSS, Stata and SAS files with their labels, missing codes and dates."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from interp.errors import SycError
from interp.formats.dictionary import UNFIT, restored_ranges
from interp.formats.infinities import make_infinities_missing
from interp.formats.readstat import spss, stata
from interp.formats.readstat.codes import exchanged
from interp.formats.readstat.dates import CALENDARS, dating_of
from interp.formats.readstat.names import true_names
from interp.formats.signatures import refusal
from interp.formats.tables import Reading, labelled_traits, table_of
from interp.model.data import Data, Value, Variable
from interp.model.labels import with_codes_missing, with_true_codes
from interp.model.matrix import number_in, text_column
from interp.model.names import is_legal

FAILURES = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError)
# Only if it is asked to leave missing codes in does the library say what they are.
_READERS: dict[str, tuple[Any, dict[str, bool]]] = {
    ".sav": (pyreadstat.read_sav, {"user_missing": True}),
    ".zsav": (pyreadstat.read_sav, {"user_missing": True}),
    ".por": (pyreadstat.read_por, {}),
    ".dta": (pyreadstat.read_dta, {"user_missing": True}),
    ".sas7bdat": (pyreadstat.read_sas7bdat, {"user_missing": True}),
    ".xpt": (pyreadstat.read_xport, {}),
}
_ICONV_NAMES = {"mac-roman": "macintosh", "utf-8-sig": "utf-8"}


def read(path: Path, reading: Reading, suffix: str) -> Data:
    values, meta = _parsed(path, reading, suffix)
    variables = [_variable(name, values.pop(name), meta, suffix) for name in meta.column_names]
    if variables and meta.number_rows not in (None, len(variables[0].values)):
        raise SycError(f"it should have {meta.number_rows} cases, and has {len(variables[0].values)}.")
    try:
        additions = stata.additions_in(path) if suffix == ".dta" else spss.additions_in(meta.notes)
        variables = [_as_saved(each, additions.get(each.name, {})) for each in variables]
        if not additions:
            variables = _named_by_labels(variables, suffix)
    except UNFIT:
        reading.note(f"The names that sycrun recorded in {path.name} are damaged, and were left out.")
    make_infinities_missing([each.name for each in variables], [each.values for each in variables], reading)
    table = table_of(variables, reading, traits=labelled_traits(meta.file_label))
    if suffix in (".sav", ".zsav") and (place := spss.weight_place(path)) is not None:
        numeric = [variable.name for variable in table if variable.type == "numbers"]
        return table.with_weight(numeric[place] if place < len(numeric) else "")
    return table


def _parsed(path: Path, reading: Reading, suffix: str) -> tuple[dict[str, Any], Any]:
    reader, options = _READERS[suffix]
    encoding = {}
    if reading.encoding and suffix == ".por":
        raise SycError("a .por file has its own table of characters.", hint="Leave out ENCODING.")
    if reading.encoding:
        encoding["encoding"] = _ICONV_NAMES.get(reading.encoding, reading.encoding.replace("_", "-"))
    try:
        values, meta = reader(str(path), output_format="dict", disable_datetime_conversion=True, **options, **encoding)
    except FAILURES as failure:
        complaint = str(failure)
        if not isinstance(failure, UnicodeError) and "encoding" not in complaint and "character set" not in complaint:
            raise refusal(path, suffix, complaint) from None
        if reading.encoding or suffix != ".dta" or stata.declares_encoding(path):
            raise _wrong_encoding(reading.encoding, complaint) from None
    else:
        return values, meta
    try:
        parsed = _parsed(path, reading._replace(encoding="utf-8"), suffix)
    except SycError:
        raise _wrong_encoding(None, complaint) from None
    reading.note(f"{path.name} has text that is not Windows-1252, and was read as UTF-8. ENCODING= names another.")
    return parsed


def _wrong_encoding(given: str | None, complaint: str) -> SycError:
    hint = "Name the right one, as in / ENCODING='cp1252' or 'utf-8'. ENCODING='latin1' takes any byte."
    if "character set" in complaint:
        return SycError(f"{given or 'its encoding'} is not known to sycrun's library.", hint=hint)
    return SycError(f"some of its text is not in {given or 'the encoding that the file declares'}.", hint=hint)


def _variable(name: str, cells: Any, meta: Any, suffix: str) -> Variable:
    label = meta.column_names_to_labels.get(name) or ""
    labels = meta.variable_value_labels.get(name, {})
    ranges = tuple((each["lo"], each["hi"]) for each in meta.missing_ranges.get(name, []))
    if meta.readstat_variable_types[name] == "string":
        texts = text_column(cell if isinstance(cell, str) else "" for cell in cells)
        return with_codes_missing(Variable(name, "text", texts, label, labels, ranges))
    # The library gives a tag as its bare letter: Stata's in lower case, and SAS's in upper.
    labels = {_tag(value) if isinstance(value, str) else float(value): text for value, text in labels.items()}
    held, tags = None, {value for value in labels if isinstance(value, str)}
    if name in meta.missing_user_values:
        held = text_column(_tag(cell) if isinstance(cell, str) else "" for cell in cells)
        cells = [None if isinstance(cell, str) else cell for cell in cells]
        tags.update(filter(None, held))
    ranges += tuple((tag, tag) for tag in sorted(tags))
    dating = dating_of(meta.original_variable_types.get(name), CALENDARS[suffix])
    return with_codes_missing(Variable(name, "numbers", np.array(cells, float), label, labels, ranges, held, dating))


def _tag(letter: str) -> str:
    return f".{letter.lower()}"


def _as_saved(variable: Variable, entry: Any) -> Variable:
    """With what sycrun recorded when it wrote the file: the true name, padded numbers, and codes with stand-ins."""
    if "name" in entry and is_legal(entry["name"]):
        variable = variable._replace(name=entry["name"])
    if "padded" in entry and Variable.of(variable.name, variable.values).type == "padded numbers":
        labels: dict[Value, str] = {number_in(str(cell)): label for cell, label in variable.value_labels.items()}
        variable = variable._replace(type="padded numbers", value_labels=labels)
    # Another program may have declared other codes since.
    if "stand_ins" in entry and set(restored_ranges(entry["declared"])) >= set(variable.missing_codes):
        true_codes = {str(stand_in): str(code) for code, stand_in in entry["stand_ins"].items()}
        variable = with_true_codes(exchanged(variable, true_codes, restored_ranges(entry["missing_codes"])))
    return variable


def _named_by_labels(variables: list[Variable], suffix: str) -> list[Variable]:
    """Earlier releases had no labels to write, and kept each true name in its place."""
    names = true_names([each.name for each in variables], [each.label for each in variables], suffix)
    if names is None:
        return variables
    return [variable._replace(name=name, label="") for variable, name in zip(variables, names, strict=True)]
