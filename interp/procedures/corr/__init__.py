"""CORR: a command for each measure of association."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from interp.commands.arguments import cases_in_use, numeric_variables
from interp.declarations.commands import Call
from interp.declarations.options import Option, Options
from interp.declarations.procedures import Procedure
from interp.model.data import names_of
from interp.model.matrix import Matrix, Traits
from interp.model.names import Names
from interp.model.results import Result, Table, Text
from interp.procedures.correlating import DELETION, cases_sentence, lower_triangle, perfect_pairs
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit, Section
from interp.runtime.handlers import Analysis
from interp.runtime.state import Runtime
from interp.stats.association import MEASURES, Association, Measure, associate, probabilities

_OPTIONS = (
    *DELETION,
    Option("PROB", "Add each pair's two-sided p for no association.", in_full="PROBABILITIES"),
    Option("BONF", "Add those p-values times the number of pairs (Bonferroni).", in_full="BONFERRONI"),
)


@dataclass
class _Correlations(Fit):
    measure_name: str
    options: Options
    names: Names
    found: Association
    cases_sentence: str

    @property
    def measure(self) -> Measure:
        return MEASURES[self.measure_name]

    def warnings(self) -> Iterable[str]:
        return perfect_pairs(self.found.matrix, self.names) if self.measure.is_latent else ()

    def sections(self) -> Iterable[Section]:
        return [Section(self._results())]

    def _results(self) -> Iterator[Result]:
        found, names = self.found, self.names
        yield Text(self.cases_sentence, {"n": found.fewest})
        yield Table(self.measure.title, lower_triangle(found.matrix, names), triangle=True, rows_are_variables=True)
        if found.fewest < found.moments.counts.max():
            counts = lower_triangle(found.moments.counts, names)
            yield Table("Cases for each pair", counts, dict.fromkeys(names, 0), triangle=True)
        if "BONF" in self.options:
            pairs = len(names) * (len(names) - 1) // 2
            adjusted = np.minimum(probabilities(self.measure_name, found) * pairs, 1)
            yield Table("Bonferroni probabilities", lower_triangle(adjusted, names), triangle=True)
        elif "PROB" in self.options:
            yield Table("Probabilities", lower_triangle(probabilities(self.measure_name, found), names), triangle=True)

    def explanation(self) -> Iterator[str]:
        matrix, names = self.found.matrix, self.names
        if self.measure.kind != "CORRELATION" or len(names) < 2:
            return
        rows, columns = np.triu_indices(len(names), 1)
        values = matrix[rows, columns]

        def pair(place: np.intp) -> str:
            return f"{values[place]:.3f}, between {names[rows[place]]} and {names[columns[place]]}"

        yield (
            "A correlation runs from -1, where one variable falls as the other rises, through 0 to 1, where they rise"
            " together. It does not say that either causes the other."
        )
        weakest = f" The weakest is {pair(np.nanargmin(np.abs(values)))}." if len(values) > 1 else ""
        yield f"The strongest here is {pair(np.nanargmax(np.abs(values)))}.{weakest}"

    def saved(self, options: Options) -> Matrix:
        return lower_triangle(self.found.matrix, self.names).having(Traits(self.measure.kind, self.found.fewest))


def _example(name: str, measure: Measure) -> str:
    lines = ["USE holzinger"]
    if measure.most_categories == 2:
        lines.append("LET (visual..lozenges)=@>COLMEAN(@)")
    elif measure.is_latent:
        lines.append("LET (visual..lozenges)=INT(@/2)")
    return "\n".join([*lines, "CORR", f"{name} visual..lozenges" + (" / PROB" if measure.p_values else "")])


def _command(name: str, measure: Measure) -> Analysis:
    @Analysis(
        f"{name}|{measure.alias}" if measure.alias else name,
        "[variables]",
        subject="variables",
        options=_OPTIONS if measure.p_values else DELETION,
        help=measure.description,
        example=_example(name, measure),
    )
    def correlate(runtime: Runtime, call: Call) -> Callable[[Group], Fit]:
        data, variables = cases_in_use(runtime, call), numeric_variables(runtime, call.arguments)
        names, deletion = names_of(variables), call.options.chosen("deletion", "LISTWISE")

        def fit(group: Group) -> Fit:
            cases = group.cases(variables)
            found = associate(name, cases, names, pairwise=deletion == "PAIRWISE")
            sentence = cases_sentence(data, cases, found.used, found.fewest, deletion)
            return _Correlations(name, call.options, names, found, sentence)

        return fit

    return correlate


PROCEDURE = Procedure("CORR: measures of association", [_command(name, row) for name, row in MEASURES.items()])
