"""Parquet files, through polars. Labels and missing codes are in the file's metadata."""

import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl

from interp.errors import SycError
from interp.formats.dictionary import UNFIT, entry_of, with_entry
from interp.formats.frames import column_of, frame_of
from interp.formats.infinities import make_infinities_missing
from interp.formats.signatures import refusal
from interp.formats.tables import (
    ROW_NAMES,
    Reading,
    columns_to_write,
    labelled_traits,
    table_of,
    traits_label,
    typed_variables,
)
from interp.limits import require_memory
from interp.model.data import Data, Variable
from interp.model.dates import Dating
from interp.model.labels import plain
from interp.model.matrix import Floats
from interp.model.names import Names

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
_DICTIONARY = "sycrun.dictionary"
_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_MICROSECONDS = 1e6


def read(path: Path, reading: Reading, suffix: str) -> Data:
    try:
        with path.open("rb") as file:
            metadata = pl.read_parquet_metadata(file)
        scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        require_memory(scan.select(pl.len()).collect().item() * len(scan.collect_schema()), "Reading it")
        frame = _with_range_index(scan.collect(), metadata.get("pandas", "{}"))
        index = [series for series in frame if _UNNAMED_INDEX.fullmatch(series.name)]
        frame = frame.drop(series.name for series in index)
        columns = list(map(column_of, frame))
    except _FAILURES as failure:
        raise refusal(path, ".parquet", str(failure).partition("\n")[0]) from None
    make_infinities_missing(frame.columns, columns, reading)
    variables = [
        variable._replace(dating=_dating(series))
        for variable, series in zip(typed_variables(frame.columns, columns), frame, strict=True)
    ]
    weight = ""
    try:
        stored = json.loads(metadata.get(_DICTIONARY, "{}"))
        variables, weight = [_described(each, stored) for each in variables], str(stored.get("weight", ""))
    except UNFIT:
        reading.note(f"The labels that sycrun recorded in {path.name} no longer fit its data, and were left out.")
    table = table_of(variables, reading, _row_names(index), labelled_traits(metadata.get("sycrun")))
    return table.with_weight(weight)


def _with_range_index(frame: pl.DataFrame, pandas_metadata: str) -> pl.DataFrame:
    """pandas stores an index of evenly spaced numbers as its two ends, and not as a column."""
    with suppress(*UNFIT):
        (index,) = json.loads(pandas_metadata)["index_columns"]
        numbers, name = range(index["start"], index["stop"], index["step"]), index["name"] or "__index_level_0__"
        if len(numbers) == frame.height and name not in frame.columns:
            return frame.insert_column(0, pl.Series(str(name), numbers))
    return frame


def _row_names(index: list[pl.Series]) -> Names | None:
    """From the levels of a pandas index that have no name, unless they only count the rows."""
    levels = [column_of(series).tolist() for series in index]
    if not levels or levels == [list(range(len(levels[0])))]:
        return None
    return Names(" ".join(map(_index_text, cells)) for cells in zip(*levels, strict=True))


def _index_text(cell: float | str) -> str:
    return f"{cell:.0f}" if isinstance(cell, float) and cell.is_integer() else plain(cell)


def _dating(series: pl.Series) -> Dating | None:
    kind = series.dtype
    is_local_time = isinstance(kind, pl.Datetime) and kind.time_zone is None and kind.time_unit != "ns"
    if (kind != pl.Date and not is_local_time) or not series.dt.year().is_between(1, 9999).all():
        return None
    return Dating("date" if kind == pl.Date else "datetime", "iso")


def _described(variable: Variable, stored: dict[str, dict[str, dict[str, list[str]]]]) -> Variable:
    entry = stored.get("variables", {}).get(variable.name)
    if entry is None:
        return variable
    if "padded" in entry and (padded := Variable.of(variable.name, variable.values)).type == "padded numbers":
        variable = padded
    if variable.dating and (own := Dating(*entry["dating"])).calendar != "iso":  # type: ignore[arg-type]
        variable = Variable(variable.name, "numbers", own.numbers(variable.dating.seconds(variable.values)))
    return with_entry(variable, entry)


def write(table: Data, path: Path, reading: Reading, suffix: str) -> None:
    entries = {variable.name: entry_of(variable) for variable in table}
    for variable in table:
        if variable.type == "padded numbers":
            entries[variable.name]["padded"] = True
    metadata = {"sycrun": traits_label(table.traits)}
    if table.weight or any(entries.values()):
        described = {name: entry for name, entry in entries.items() if entry}
        metadata[_DICTIONARY] = json.dumps({"variables": described, "weight": table.weight})
    try:
        dates = [series for series in map(_as_dates, table) if series is not None]
        frame_of(columns_to_write(table, ROW_NAMES)).with_columns(dates).write_parquet(path, metadata=metadata)
    except _FAILURES as failure:
        raise SycError(f"{failure}.") from None


def _as_dates(variable: Variable) -> pl.Series | None:
    """In Parquet's own types, if those give the same values back."""
    dating = variable.dating
    if dating is None or dating.kind not in ("date", "datetime"):
        return None
    if dating.calendar == "iso":
        unit = "D" if dating.kind == "date" else "us"
        return pl.Series(variable.name, variable.values.astype(str).astype(f"datetime64[{unit}]"))
    series = _moments(variable.name, dating.seconds(variable.values), dating.kind == "date")
    if (iso := _dating(series)) is None:
        return None
    read_back = dating.numbers(iso.seconds(column_of(series)))
    return series if np.array_equal(read_back, variable.values, equal_nan=True) else None


def _moments(name: str, seconds: Floats, are_days: bool) -> pl.Series:
    counts = pl.Series(name, np.round(np.clip(seconds, -1e12, 1e12) * _MICROSECONDS), nan_to_null=True)
    moments = counts.cast(pl.Int64).cast(pl.Datetime("us"))
    return moments.cast(pl.Date) if are_days else moments
