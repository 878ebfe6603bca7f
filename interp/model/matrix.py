"""The container for matrices and for the cells of result tables."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from interp.errors import SycError
from interp.model.names import Names

Floats = NDArray[np.floating[Any]]
Column = NDArray[Any]
"""Floats with NaN for missing, or Python strings with "" for missing."""
Places = NDArray[np.intp] | slice

Kind = Literal["RECTANGULAR", "SSCP", "COVARIANCE", "CORRELATION", "DISSIMILARITY", "SIMILARITY"]
LoadingKind = Literal["pattern", "structure", "orthogonal"]
"""In an orthogonal solution, pattern and structure are the same matrix."""


class Origin:
    """Marks the cells that one fit gave, for as long as they are unchanged. It holds nothing, and is never saved."""


class Traits(NamedTuple):
    """What a matrix knows about itself beyond its cells."""

    kind: Kind = "RECTANGULAR"
    cases: float | None = None
    loadings: LoadingKind | None = None
    variables_in: Literal["rows", "columns"] | None = None
    converged: bool = True
    origin: Origin | None = None
    is_declared: bool = False
    """Whether TYPE= gave the kind, which is then not to be doubted."""

    def after_editing(self) -> Traits:
        """What still holds of a part of the matrix, or once some cells have changed."""
        return Traits(loadings=self.loadings, variables_in=self.variables_in, converged=self.converged)


PLAIN = Traits()


def is_text(column: Column) -> bool:
    return column.dtype == object


def text_column(strings: Iterable[str]) -> Column:
    return np.fromiter(strings, dtype=object)


def missing(cells: Column) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = cells == "" if is_text(cells) else np.isnan(cells)
    return found


def blank_like(column: Column, length: int) -> Column:
    return np.full(length, "" if is_text(column) else np.nan, dtype=column.dtype)


class Matrix:
    """Cells with optional row and column names. Treat it as immutable: operations share its arrays.

    The cells are one block of numbers, as linear algebra wants them, or a tuple of columns, which may hold text.
    """

    __slots__ = ("cells", "column_names", "row_names", "shape", "traits")

    def __init__(
        self,
        cells: Floats | tuple[Column, ...],
        row_names: Names | None = None,
        column_names: Names | None = None,
        traits: Traits = PLAIN,
        height: int = 0,
    ) -> None:
        """`height` counts the rows of a matrix without columns, as REPEAT makes."""
        self.cells = cells
        self.row_names = row_names
        self.column_names = column_names
        self.traits = traits
        self.shape: tuple[int, ...]
        if isinstance(cells, tuple):
            self.shape = (len(cells[0]) if cells else height, len(cells))
        else:
            self.shape = cells.shape

    @staticmethod
    def of(cells: ArrayLike, rows: Iterable[str] | None = None, columns: Iterable[str] | None = None) -> Matrix:
        """A matrix of numbers. A flat sequence is one row."""
        return Matrix(np.atleast_2d(np.asarray(cells, dtype=float)), _names(rows), _names(columns))

    @staticmethod
    def of_columns(columns: Mapping[str, Sequence[Any] | Column], rows: Iterable[str] | None = None) -> Matrix:
        cells = tuple(
            text_column(values) if len(values) and isinstance(values[0], str) else np.asarray(values, dtype=float)
            for values in columns.values()
        )
        return Matrix(cells, _names(rows), Names(columns))

    @staticmethod
    def scalar(value: float | str) -> Matrix:
        return Matrix((text_column([value]),) if isinstance(value, str) else np.array(value, dtype=float, ndmin=2))

    @property
    def height(self) -> int:
        return self.shape[0]

    @property
    def width(self) -> int:
        return self.shape[1]

    @property
    def is_bare_number(self) -> bool:
        return self.shape == (1, 1) and self.row_names is None and self.column_names is None

    @property
    def dimensions(self) -> str:
        return f"{self.height} x {self.width}"

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.cells if isinstance(self.cells, tuple) else tuple(self.cells.T)

    def column(self, place: int) -> Column:
        return self.cells[place] if isinstance(self.cells, tuple) else self.cells[:, place]

    @property
    def text_places(self) -> list[int]:
        return [j for j, column in enumerate(self.cells) if is_text(column)] if isinstance(self.cells, tuple) else []

    @property
    def values(self) -> Floats:
        """The cells as one block of numbers."""
        if not isinstance(self.cells, tuple):
            return self.cells
        if texts := self.text_places:
            raise self._not_numbers(texts[0])
        if self.width == 1:
            return self.cells[0][:, None]
        return np.array(self.cells, dtype=float).reshape(self.width, self.height).T

    def _not_numbers(self, place: int) -> SycError:
        name, column = self.column_names[place] if self.column_names else "", self.column(place)
        row = stray_word(column)
        example = "" if row is None else f" Row {row + 1} is '{column[row][:40]}'."
        if self.width == 1:
            return SycError(f"{name or 'This'} is text, and numbers are needed here.{example}")
        return SycError(
            f"Column {name or place + 1} is text, and numbers are needed here.{example}",
            hint="Pick the numeric columns with a subscript, as in m(;first..last).",
        )

    @property
    def row_labels(self) -> list[str]:
        return _labels(self.row_names, self.height)

    @property
    def column_labels(self) -> list[str]:
        return _labels(self.column_names, self.width)

    @property
    def variables(self) -> Names:
        """The column names, with `COL(1)` and so on where there are none."""
        if self.column_names is not None and all(self.column_names):
            return self.column_names
        texts = self.text_places
        given = self.column_names or [""] * self.width
        stems = ["COL$" if place in texts else "COL" for place in range(self.width)]
        return Names(name or f"{stems[place]}({place + 1})" for place, name in enumerate(given))

    def named(self, rows: Names | None, columns: Names | None) -> Matrix:
        return Matrix(self.cells, rows, columns, self.traits, self.height)

    def as_block(self) -> Matrix:
        """The same cells as one block, unless some are text."""
        return self if self.text_places else Matrix(self.values, self.row_names, self.column_names, self.traits)

    def read_only(self) -> Matrix:
        """The same cells behind views that refuse to be written to."""
        cells = self.cells
        if isinstance(cells, tuple):
            cells = tuple(np.broadcast_to(column, column.shape) for column in cells)
        else:
            cells = np.broadcast_to(cells, cells.shape)
        return Matrix(cells, self.row_names, self.column_names, self.traits, self.height)

    def having(self, traits: Traits) -> Matrix:
        return Matrix(self.cells, self.row_names, self.column_names, traits, self.height)

    def take_rows(self, places: Places) -> Matrix:
        cells = self.cells
        picked = tuple(column[places] for column in cells) if isinstance(cells, tuple) else cells[places]
        height = len(range(self.height)[places] if isinstance(places, slice) else places)
        return Matrix(picked, picked_names(self.row_names, places), self.column_names, height=height)

    def take_columns(self, places: Places) -> Matrix:
        cells = self.cells
        if isinstance(cells, tuple):
            cells = cells[places] if isinstance(places, slice) else tuple(cells[place] for place in places)
        else:
            cells = cells[:, places]
        return Matrix(cells, self.row_names, picked_names(self.column_names, places), height=self.height)

    def without_columns(self, places: Container[int]) -> Matrix:
        return self.take_columns(np.array([place for place in range(self.width) if place not in places], np.intp))

    def transposed(self) -> Matrix:
        traits = self.traits
        if traits.variables_in:
            traits = traits._replace(variables_in="rows" if traits.variables_in == "columns" else "columns")
        return Matrix(self.values.T, self.column_names, self.row_names, traits)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype)

    def to_dict(self) -> dict[str, Column]:
        """The columns by name, as pandas and polars take them."""
        return {name: column.copy() for name, column in zip(self.variables, self.columns, strict=True)}

    def __repr__(self) -> str:
        return f"<Matrix {self.dimensions}>"


def number_in(text: str) -> float:
    """The finite number that a text spells, or NaN."""
    try:
        number = float(text)
    except ValueError:
        return np.nan
    return number if math.isfinite(number) and "_" not in text else np.nan


def stray_word(column: Column) -> int | None:
    """The place of the first text that spells no number."""
    return next((place for place, cell in enumerate(column) if cell and math.isnan(number_in(cell))), None)


def spelled(number: float) -> str:
    """A number as a person would type it: `3`, not `3.0`."""
    return "." if math.isnan(number) else f"{number + 0.0:.15g}"


def _names(names: Iterable[str] | None) -> Names | None:
    return None if names is None else Names(names)


def picked_names(names: Names | None, places: Places) -> Names | None:
    if names is None or (isinstance(places, slice) and places == slice(None)):
        return names
    return Names(names[places]) if isinstance(places, slice) else names.pick(places)


def _labels(names: Names | None, count: int) -> list[str]:
    return [name or str(place) for place, name in enumerate(names or [""] * count, 1)]


def a_matrix_of(kind: str) -> str:
    return "an SSCP matrix" if kind == "SSCP" else f"a {kind.lower()} matrix"
