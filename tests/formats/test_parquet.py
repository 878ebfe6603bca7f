"""Every type of column that a Parquet file may have."""

import datetime
from decimal import Decimal

import numpy as np
import polars as pl
import pytest

from tests.support import FIXTURES, close, opened, refusal

INTEGERS = [pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.Int128, pl.UInt8, pl.UInt16, pl.UInt32, pl.UInt64, pl.UInt128]


def read_back(values, kind):
    pl.DataFrame({"x": pl.Series([*values, None], dtype=kind)}).write_parquet("f.parquet")
    return opened("f.parquet").column(0)


def test_another_programs_32_bit_integers():
    close(opened(FIXTURES / "int32.parquet").column(0), [1, 2, 3])


@pytest.mark.parametrize("kind", [*INTEGERS, pl.Float16, pl.Float32, pl.Decimal(5, 0), pl.Decimal(38, 20)], ids=str)
def test_numbers_of_any_width(kind):
    close(read_back([0, 127], kind), [0, 127, np.nan], 0)
    close(read_back([], kind), [np.nan])


def test_a_decimal_becomes_the_nearest_float():
    digits = ["0.1", "-1234.567", "4.35", "0.123456789012345678"]
    close(read_back(map(Decimal, digits), pl.Decimal(38, 24)), [*map(float, digits), np.nan], 0)


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (2**64 - 1, pl.UInt64, "18446744073709551615"),
        (-(2**53) - 1, pl.Int64, "-9007199254740993"),
        (10**30 + 1, pl.Int128, str(10**30 + 1)),
        (Decimal(10**20 + 1), pl.Decimal(38, 0), str(10**20 + 1)),
        (datetime.time(9, 30), pl.Time, "09:30:00"),
        (datetime.timedelta(days=1), pl.Duration, "P1D"),
        (datetime.datetime(2020, 1, 2, 3), pl.Datetime("ms", "UTC"), "2020-01-02 03:00:00.000+00:00"),
        ("a", pl.Enum(["b", "a"]), "a"),
    ],
    ids=str,
)
def test_long_codes_times_and_categories_are_text(value, kind, text):
    assert read_back([value], kind).tolist() == [text, ""]


def test_an_extension_type_is_read_as_what_it_stores():
    series = pl.Series("x", [1, 2], dtype=pl.Int16).ext.to(pl.Extension("example.unit", pl.Int16))
    series.to_frame().write_parquet("f.parquet")
    close(opened("f.parquet").column(0), [1, 2])


@pytest.mark.parametrize("value", [[1], {"a": 1}, b"a"], ids=str)
def test_lists_and_bytes_are_refused(value, session):
    pl.DataFrame({"x": [value]}).write_parquet("f.parquet")
    assert "the column x holds lists or bytes" in refusal(session, "USE f.parquet")
