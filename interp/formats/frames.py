"""Between our columns and polars'."""

from __future__ import annotations

from decimal import Decimal
from typing import BinaryIO

import numpy as np
import polars as pl

from interp.errors import SycError
from interp.model.matrix import Column, is_text


def frame_of(columns: dict[str, Column]) -> pl.DataFrame:
    def series(name: str, column: Column) -> pl.Series:
        if is_text(column):
            return pl.Series(name, [cell or None for cell in column], dtype=pl.String)
        return pl.Series(name, np.ascontiguousarray(column), nan_to_null=True)

    return pl.DataFrame({name: series(name, column) for name, column in columns.items()})


def write_delimited(columns: dict[str, Column], file: BinaryIO, separator: str, gap: str) -> None:
    """Text is in quotes, and numbers have the fewest digits that read back the same: 3, not 3.0."""
    numbers = pl.col(pl.Float64).cast(pl.String).str.strip_suffix(".0")
    texts = (pl.lit('"') + pl.col(pl.String).str.replace_all('"', '""', literal=True) + pl.lit('"')).name.keep()
    fields = frame_of(columns).lazy().with_columns(numbers, texts)
    fields.sink_csv(file, separator=separator, quote_style="never", null_value=gap)


def column_of(series: pl.Series) -> Column:
    """Numbers and truth values as numbers; dates, categories and the rest as text."""
    if isinstance(series.dtype, pl.BaseExtension):
        series = series.ext.storage()
    kind = series.dtype
    if kind.is_nested() or kind in (pl.Binary, pl.Object):
        raise SycError(f"the column {series.name} holds lists or bytes, not numbers or text.")
    if (kind.is_numeric() and not _holds_long_codes(series)) or kind in (pl.Boolean, pl.Null):
        # Only by way of its digits does a decimal become the nearest float.
        numbers = series.cast(pl.String) if kind.is_decimal() else series
        return numbers.cast(pl.Float64).to_numpy(writable=True)
    text = series.dt.to_string() if kind.is_temporal() else series.cast(pl.String)
    return text.fill_null("").to_numpy().astype(object)


def _holds_long_codes(series: pl.Series) -> bool:
    """Whether it has whole numbers, such as ids, whose last digits a float would lose."""
    kind = series.dtype
    is_whole = kind.is_integer() or (isinstance(kind, pl.Decimal) and kind.scale == 0)
    if not is_whole:
        return False
    return any(isinstance(end, int | Decimal) and abs(int(end)) > 2**53 for end in (series.min(), series.max()))
