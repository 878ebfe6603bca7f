"""One group's factors, as the driver and MATCH see them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from interp.declarations.options import Options
from interp.model.matrix import Matrix
from interp.model.results import Plot
from interp.procedures.factor import report, saves
from interp.procedures.factor.factoring import Factoring
from interp.runtime.fit import CaseValues, Fit, Section


@dataclass
class FactorFit(Fit):
    factoring: Factoring
    options: Options

    def warnings(self) -> Iterable[str]:
        return self.factoring.review()

    def sections(self) -> Iterable[Section]:
        return report.sections(self.options, self.factoring)

    def plots(self) -> Iterable[Plot]:
        return report.plots(self.options, self.factoring)

    def saved(self, options: Options) -> Matrix | CaseValues:
        return saves.saved(options, self.factoring)

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        return [("", self.factoring.by_factor(self.factoring.solution.pattern, "pattern"))]
