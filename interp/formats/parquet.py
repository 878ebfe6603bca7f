"""Parquet files, through polars."""

from pathlib import Path

import polars as pl

from interp.errors import SycError
from interp.formats.frames import column_of, frame_of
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
from interp.model.data import Data
from interp.model.matrix import is_text

_PANDAS_INDEX = "__index_level_0__"
_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


def read(path: Path, reading: Reading, suffix: str) -> Data:
    try:
        with path.open("rb") as file:
            metadata = pl.read_parquet_metadata(file)
        scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        require_memory(scan.select(pl.len()).collect().item() * len(scan.collect_schema()), "Reading it")
        columns = {series.name: column_of(series) for series in scan.collect()}
    except _FAILURES as failure:
        raise SycError(f"it is damaged, or no Parquet file ({str(failure).splitlines()[0]}).") from None
    if (index := columns.pop(_PANDAS_INDEX, None)) is not None and is_text(index):
        columns = {ROW_NAMES: index} | columns
    return table_of(typed_variables(columns, columns.values()), reading, traits=labelled_traits(metadata.get("sycrun")))


def write(table: Data, path: Path, reading: Reading, suffix: str) -> None:
    try:
        frame_of(columns_to_write(table, ROW_NAMES)).write_parquet(
            path, metadata={"sycrun": traits_label(table.traits)}
        )
    except _FAILURES as failure:
        raise SycError(f"{failure}.") from None
