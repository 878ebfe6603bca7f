"""The Python interface, and the catalog that every interface shares."""

from __future__ import annotations

import weakref
from collections.abc import Iterator, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from interp import commands, procedures
from interp.declarations.catalog import Catalog
from interp.declarations.chapters import chapters_of
from interp.declarations.commands import Command
from interp.errors import SycError, did_you_mean
from interp.formats.tables import Reading, table_of, typed_variables
from interp.help import commands as help_commands
from interp.model.matrix import Column, Matrix, text_column
from interp.model.names import Names, is_legal, with_dollar
from interp.model.results import Echo, Note, Output, Table
from interp.render import text
from interp.render.gallery import Gallery
from interp.runtime.handlers import Quit
from interp.runtime.interpreter import Interpreter
from interp.runtime.state import Runtime
from interp.teaching import commands as teaching_commands


def full_catalog() -> Catalog:
    return Catalog(commands.CHAPTERS | chapters_of(Command, help_commands, teaching_commands), procedures.LISTINGS)


class _ShownMatrix(Matrix):
    """A matrix that a notebook shows as a table."""

    __slots__ = ()

    def __init__(self, matrix: Matrix) -> None:
        super().__init__(matrix.cells, matrix.row_names, matrix.column_names, matrix.traits, matrix.height)

    def _as_results(self) -> Results:
        return Results([Table(self.dimensions, self, may_shorten=True)])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        self._as_results()._repr_pretty_(printer, cycle)

    def _repr_html_(self) -> str:
        return self._as_results()._repr_html_()


class Results(list[Output]):
    """What some commands showed, in order: tables, text, plots and notes."""

    @property
    def tables(self) -> list[Table]:
        return [output for output in self if isinstance(output, Table)]

    @property
    def notes(self) -> list[Note]:
        return [output for output in self if isinstance(output, Note)]

    def table(self, title: str) -> Matrix:
        """The cells of the first table whose title starts so."""
        for table in self.tables:
            if table.title.casefold().startswith(title.casefold()):
                return _ShownMatrix(table.matrix)
        raise SycError(
            f"There is no table titled {title}.", hint=did_you_mean(title, (each.title for each in self.tables))
        )

    def __str__(self) -> str:
        return text.report(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("".join(text.piece(output, shorten=True) for output in self))

    def _repr_html_(self) -> str:
        from interp.render import html

        return html.fragment(self, Gallery(), shorten=True)


class Session:
    """Runs commands, and holds the data, the matrices and the settings between calls. Mistakes raise `SycError`."""

    def __init__(self) -> None:
        outputs = self._outputs = Results()
        self._runtime = Runtime(
            full_catalog(), lambda o: None if isinstance(o, Echo) and not o.wanted else outputs.append(o)
        )
        self._interpreter = Interpreter(self._runtime)
        weakref.finalize(self, self._runtime.storage.folders.close)

    def run(self, text: str) -> Results:
        """Run commands. If one fails, those before it stand, and the error's `results` has their output."""
        return self._collect(self._interpreter.run, "<string>", text)

    def run_file(self, path: str | PathLike[str]) -> Results:
        return self._collect(self._interpreter.run_file, Path(path))

    def _collect(self, run: Any, *arguments: object) -> Results:
        self._outputs.clear()
        try:
            with suppress(Quit):
                run(*arguments)
        except SycError as error:
            error.results = Results(self._outputs)
            raise
        return Results(self._outputs)

    def __getitem__(self, name: str) -> Matrix:
        """A matrix, which `numpy.asarray` and `to_dict` turn into copies of your own."""
        return _ShownMatrix(self._runtime.workspace[name].read_only())

    def __setitem__(self, name: str, value: Any) -> None:
        """Copy in a number, nested lists, an array, a mapping of columns, or a pandas or polars data frame."""
        if not is_legal(name) or "$" in name:
            raise SycError(f"{name!r} cannot be the name of a matrix.")
        matrix = _matrix_of(value)
        self._runtime.workspace.keep(name, matrix.as_block())

    def __delitem__(self, name: str) -> None:
        self._runtime.workspace.peek(name)
        self._runtime.workspace.remove(name)

    def __contains__(self, name: str) -> bool:
        return name in self._runtime.workspace

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._runtime.workspace))

    @property
    def data(self) -> Matrix:
        """The data in use. Assigning to it is USE for a table in memory."""
        return _ShownMatrix(self._runtime.data.table.as_matrix().read_only())

    @data.setter
    def data(self, value: Any) -> None:
        matrix = _matrix_of(value)
        columns = [np.ascontiguousarray(column) for column in matrix.columns]
        self._runtime.make_current(
            table_of(
                typed_variables(matrix.variables, columns), Reading(self._runtime.note), matrix.row_names, matrix.traits
            ),
        )


def _matrix_of(value: Any) -> Matrix:
    if isinstance(value, Matrix):
        return value
    if isinstance(value, Mapping) or hasattr(value, "columns"):
        headings = list(value) if isinstance(value, Mapping) else list(value.columns)
        if len(set(headings)) < len(headings):
            raise SycError("Two columns have the same name.")
        columns = tuple(_column_of(value[heading]) for heading in headings)
        if len({column.shape for column in columns}) != 1 or columns[0].ndim != 1:
            raise SycError("A table needs columns, all of one length.")
        names = (with_dollar(str(h)) if c.dtype == object else str(h) for h, c in zip(headings, columns, strict=True))
        return Matrix(columns, _names_in(getattr(value, "index", ())), Names(names) if _names_in(headings) else None)
    try:
        cells = _numbers(value)
    except (TypeError, ValueError):
        raise SycError(
            "A matrix needs numbers, in rows of one length. Text can come in a data frame or a dict."
        ) from None
    if cells.ndim > 2 or not cells.size:
        raise SycError(f"A matrix needs one or two dimensions and some cells, and this has the shape {cells.shape}.")
    return Matrix(
        cells.reshape(-1, 1) if cells.ndim < 2 else cells, _names_in(value.index) if hasattr(value, "iloc") else None
    )


def _names_in(labels: Any) -> Names | None:
    return Names(labels) if len(labels) and all(isinstance(label, str) for label in labels) else None


def _numbers(value: Any) -> Column:
    if np.asarray(value).dtype.kind in "cmMUS":
        raise TypeError
    cells: Column = (
        np.ma.filled(value.astype(float), np.nan) if np.ma.isMaskedArray(value) else np.array(value, dtype=float)
    )
    if np.isinf(cells).any():
        raise SycError("A matrix cannot hold infinite values.", hint="NaN stands for a missing one.")
    return cells


def _column_of(values: Any) -> Column:
    cells = np.asarray(values)
    if cells.dtype.kind in "biuf":
        return _numbers(cells)
    # str() spells every library's own missing value one of these ways.
    items = [
        None if str(cell) in ("None", "nan", "<NA>", "NaT") and not isinstance(cell, str) else cell for cell in values
    ]
    if all(item is None or isinstance(item, int | float | np.number | np.bool_) for item in items):
        return _numbers([np.nan if item is None else item for item in items])
    return text_column("" if item is None else str(item) for item in items)
