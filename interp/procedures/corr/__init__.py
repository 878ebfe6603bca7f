"""CORR: a command for each measure of association."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from interp.commands.arguments import cases_in_use, numeric_variables
from interp.declarations.commands import Call
from interp.declarations.options import Option, Options
from interp.declarations.procedures import Procedure
from interp.model.data import names_of
from interp.model.matrix import Kind, Matrix, Traits
from interp.model.names import Names
from interp.model.results import Result, Table, Text
from interp.procedures.correlating import DELETION, cases_sentence, lower_triangle, perfect_pairs
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit, Section
from interp.runtime.handlers import Analysis
from interp.runtime.state import Runtime
from interp.stats.association import Association, associate, probabilities

_OPTIONS = (
    *DELETION,
    Option("PROB", "Add each pair's two-sided p for no association.", in_full="PROBABILITIES"),
    Option("BONF", "Add those p-values times the number of pairs (Bonferroni).", in_full="BONFERRONI"),
)


class _Measure(NamedTuple):
    names: str
    title: str
    help: str
    kind: Kind = "CORRELATION"
    categories: str = ""
    """For a correlation of latent variables: how its example makes categories."""

    @property
    def name(self) -> str:
        return self.names.partition("|")[0]


_MEASURES = (
    _Measure("PEARSON", "Pearson correlation matrix", "Product-moment correlations."),
    _Measure("COVARIANCE", "Covariance matrix", "Covariances, over n-1.", "COVARIANCE"),
    _Measure(
        "SSCP", "Sums of squares and cross-products", "Sums of squares and cross-products about the means.", "SSCP"
    ),
    _Measure("SPEARMAN", "Spearman correlation matrix", "Correlations of ranks."),
    _Measure("TAUB", "Kendall tau-b coefficients", "Kendall's tau-b."),
    _Measure(
        "TETRA|TETRACHORIC",
        "Tetrachoric correlations",
        "Latent correlations of variables with two values.",
        categories="LET (visual..lozenges)=@>COLMEAN(@)\n",
    ),
    _Measure(
        "POLYCHORIC",
        "Polychoric correlations",
        "Latent correlations of ordered categories, by two steps and with no corrections.",
        categories="LET (visual..lozenges)=INT(@/2)\n",
    ),
)


@dataclass
class _Correlations(Fit):
    measure: _Measure
    options: Options
    names: Names
    found: Association
    cases_sentence: str

    def warnings(self) -> Iterable[str]:
        return perfect_pairs(self.found.matrix, self.names) if self.measure.categories else ()

    def sections(self) -> Iterable[Section]:
        return [Section(self._results())]

    def _results(self) -> Iterator[Result]:
        found, names = self.found, self.names
        yield Text(self.cases_sentence, {"n": found.fewest})
        yield Table(self.measure.title, lower_triangle(found.matrix, names), triangle=True)
        if found.fewest < found.moments.counts.max():
            counts = lower_triangle(found.moments.counts, names)
            yield Table("Cases for each pair", counts, dict.fromkeys(names, 0), triangle=True)
        if "BONF" in self.options:
            pairs = len(names) * (len(names) - 1) // 2
            adjusted = np.minimum(probabilities(self.measure.name, found) * pairs, 1)
            yield Table("Bonferroni probabilities", lower_triangle(adjusted, names), triangle=True)
        elif "PROB" in self.options:
            yield Table("Probabilities", lower_triangle(probabilities(self.measure.name, found), names), triangle=True)

    def saved(self, options: Options) -> Matrix:
        return lower_triangle(self.found.matrix, self.names).having(Traits(self.measure.kind, self.found.fewest))


def _command(measure: _Measure) -> Analysis:
    @Analysis(
        measure.names,
        "[variables]",
        subject="variables",
        options=_OPTIONS,
        help=measure.help,
        example=f"USE holzinger\n{measure.categories}CORR\n{measure.name} visual..lozenges / PROB",
    )
    def correlate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
        data, variables = cases_in_use(runtime, call), numeric_variables(runtime, call.arguments)
        names, pairwise = names_of(variables), "PAIRWISE" in call.options

        def fit(group: Group) -> Fit:
            cases = group.cases(variables)
            found = associate(measure.name, cases, names, pairwise)
            return _Correlations(measure, call.options, names, found, cases_sentence(data, cases, found, pairwise))

        return fit

    return correlate


PROCEDURE = Procedure("CORR: measures of association", [_command(measure) for measure in _MEASURES])
