"""One group's tables of counts, and their tests."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError
from interp.model.joining import stacked_by_name
from interp.model.matrix import Floats, Matrix
from interp.model.results import ColumnGroup, Result, Table, Text
from interp.procedures.explaining import verdict
from interp.runtime.fit import Fit, Section
from interp.stats import contingency

# Each is made from the counts with their totals.
DERIVED: Mapping[str, tuple[str, Callable[[Floats], Floats]]] = {
    "ROWPCT": ("Row percentages", lambda counts: 100 * counts / counts[:, -1:]),
    "COLPCT": ("Column percentages", lambda counts: 100 * counts / counts[-1:]),
    "PERCENT": ("Percentages of all", lambda counts: 100 * counts / counts[-1, -1]),
    "EXPECT": ("Expected counts", lambda counts: counts[:, -1:] * counts[-1:] / counts[-1, -1]),
}
_FEWEST_EXPECTED, _MOST_SPARSE = 5, 0.2


class Counts(NamedTuple):
    title: str
    cases: str
    levels: Sequence[tuple[str, list[str]]]
    """Each variable's name, with those of its values."""
    cells: Floats

    @property
    def is_testable(self) -> bool:
        return self.cells.ndim == 2 and min(self.cells.shape) > 1


@dataclass
class Tabulation(Fit):
    tables: Sequence[Counts]
    asked: Sequence[str]
    is_weighted: bool

    def warnings(self) -> Iterator[str]:
        for counts in self.tables:
            if counts.is_testable and not self.is_weighted:
                expected = contingency.expected(counts.cells)
                sparse = expected < _FEWEST_EXPECTED
                if expected.min() < 1 or sparse.mean() > _MOST_SPARSE:
                    mend = "Use Fisher's test." if expected.size == 4 else "RECODE can join rare values."
                    yield (
                        f"In {counts.title}, {sparse.sum()} of {expected.size} cells expect fewer"
                        f" than {_FEWEST_EXPECTED} cases, so the chi-squares' P may be wrong. {mend}"
                    )

    def sections(self) -> Iterator[Section]:
        for counts in self.tables:
            yield Section([Text(counts.cases)])
            if counts.cells.ndim == 1:
                yield Section([self._one_way(counts)])
                continue
            noun = "Sums of weights" if self.is_weighted else "Counts"
            yield Section(
                self._crossed(
                    counts, f"{noun} of {counts.title}", lambda cells: cells, 0 if not self.is_weighted else None
                )
            )
            for name, (title, derive) in DERIVED.items():
                yield Section(
                    self._crossed(counts, title, derive, 1), "SHORT" if name in (self.asked or ["ROWPCT"]) else "MEDIUM"
                )
            yield Section([self._tests(counts)])

    def explanation(self) -> Iterator[str]:
        yield from self.warnings()
        for counts in self.tables:
            if not self._obstacle(counts):
                found, ((down, _), (across, _)) = _figures(counts.cells), counts.levels
                yield (
                    "Pearson's chi-square compares the counts with those that unrelated variables would give."
                    f" {verdict(found['P'], f'{down} and {across} are related')} Cramer's V, which runs from 0 for no"
                    f" relation to 1 for a perfect one, is {found['V']:.3f}."
                )

    def _one_way(self, counts: Counts) -> Table:
        ((variable, names),), percent = counts.levels, 100 * counts.cells / counts.cells.sum()
        noun = "Sum of weights" if self.is_weighted else "Count"
        columns = {
            noun: [*counts.cells, counts.cells.sum()],
            "Percent": [*percent, 100],
            "Cumulative": [*percent.cumsum(), math.nan],
        }
        table = Matrix.of_columns(columns, [*names, "Total"])
        return Table(
            f"Counts of {counts.title}",
            table,
            {"Count": 0, "Percent": 1, "Cumulative": 1},
            blank_missing=["Cumulative"],
            corner=variable,
        )

    def _crossed(
        self, counts: Counts, title: str, derive: Callable[[Floats], Floats], decimals: int | None
    ) -> Iterator[Table]:
        (down, rows), (across, columns) = counts.levels
        cells = np.column_stack([counts.cells, counts.cells.sum(axis=1)])
        table = Matrix.of(derive(np.vstack([cells, cells.sum(axis=0)])), [*rows, "Total"], [*columns, "Total"])
        places = {} if decimals is None else dict.fromkeys(table.column_labels, decimals)
        yield Table(title, table, places, corner=down, groups=[ColumnGroup(across, range(len(columns)))])

    def _obstacle(self, counts: Counts) -> str:
        if self.is_weighted:
            return "they do not hold under WEIGHT. If the weights count cases, use FREQUENCY"
        return "" if counts.is_testable else "it takes two variables, each with two values or more"

    def _tests(self, counts: Counts) -> Result:
        if obstacle := self._obstacle(counts):
            return Text(f"There are no tests, since {obstacle}.")
        found = _figures(counts.cells)
        rows = {
            "Pearson chi-square": [found["CHISQ"], found["DF"], found["P"]],
            "Likelihood-ratio chi-square": [found["LR_CHISQ"], found["DF"], found["LR_P"]],
            "Fisher's exact test, two-sided": [math.nan, math.nan, found["FISHER"]],
            "Cramer's V": [found["V"], math.nan, math.nan],
        }
        rows = {name: row for name, row in rows.items() if not np.isnan(row).all()}
        columns = ["Value", "df", "P"]
        return Table(
            "Tests of independence", Matrix.of(list(rows.values()), rows, columns), {"df": 0}, blank_missing=columns
        )

    def saved(self, options: Options) -> Matrix:
        if "COUNTS" in options or ("TESTS" not in options and self.tables[0].cells.ndim == 1):
            return stacked_by_name([_cell_by_cell(counts) for counts in self.tables])
        for counts in self.tables:
            if obstacle := self._obstacle(counts):
                raise SycError(
                    f"{counts.title} has no tests to save, since {obstacle}.", hint="SAVE / COUNTS writes the table."
                )
        rows = [_figures(counts.cells) for counts in self.tables]
        return Matrix.of([list(row.values()) for row in rows], (counts.title for counts in self.tables), rows[0])


def _figures(cells: Floats) -> dict[str, float]:
    pearson, ratio = contingency.pearson(cells), contingency.likelihood_ratio(cells)
    return {
        "CHISQ": pearson.statistic,
        "DF": pearson.df,
        "P": pearson.p,
        "LR_CHISQ": ratio.statistic,
        "LR_P": ratio.p,
        "FISHER": contingency.fisher(cells) if cells.shape == (2, 2) else math.nan,
        "V": contingency.cramers_v(cells),
        "N": float(cells.sum()),
    }


def _cell_by_cell(counts: Counts) -> Matrix:
    values = zip(*product(*(names for _, names in counts.levels)), strict=True)
    columns = dict(zip(("VALUE$",) if counts.cells.ndim == 1 else ("ROW$", "COLUMN$"), values, strict=True))
    cells = counts.cells.ravel()
    return Matrix.of_columns(
        {"TABLE$": [counts.title] * len(cells), **columns, "COUNT": cells, "PERCENT": 100 * cells / cells.sum()}
    )
