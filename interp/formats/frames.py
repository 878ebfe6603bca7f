"""Between our columns and polars'."""

from __future__ import annotations

import numpy as np
import polars as pl

from interp.errors import SycError
from interp.model.matrix import Column, is_text


def frame_of(columns: dict[str, Column], whole_numbers: bool = False) -> pl.DataFrame:
    """With `whole_numbers`, a column without fractions becomes integers, so that 3 is not written as 3.0."""

    def series(column: Column) -> pl.Series:
        if is_text(column):
            return pl.Series([cell or None for cell in column], dtype=pl.String)
        numbers = pl.Series(np.ascontiguousarray(column), nan_to_null=True)
        if whole_numbers and not any(((part % 1 > 0) | (np.abs(part) > 1e15)).any() for part in (column[:99], column)):
            return numbers.cast(pl.Int64)
        return numbers

    return pl.DataFrame({name: series(column) for name, column in columns.items()})


def column_of(series: pl.Series) -> Column:
    """Numbers and truth values as numbers; dates, categories and the rest as text."""
    kind = series.dtype
    if kind.is_nested() or kind in (pl.Binary, pl.Object):
        raise SycError(f"the column {series.name} holds lists or bytes, not numbers or text.")
    if kind.is_integer() and not series.is_between(-(2**53), 2**53).all():
        series = series.cast(pl.String)  # These are codes, whose last digits a float would lose.
    elif kind.is_numeric() or kind in (pl.Boolean, pl.Null):
        return finite(series.cast(pl.Float64).to_numpy(), series.name)
    text = series.dt.to_string() if kind.is_temporal() else series.cast(pl.String)
    return text.fill_null("").to_numpy().astype(object)


def finite(column: Column, name: str) -> Column:
    if np.isinf(column).any():
        raise SycError(f"case {np.isinf(column).argmax() + 1} of {name} is infinite.", hint="Make it missing.")
    return column
