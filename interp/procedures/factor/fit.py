"""One group's factors, as the driver and MATCH see them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from interp.declarations.options import Options
from interp.model.matrix import Matrix
from interp.model.results import Plot
from interp.procedures.factor import plots, report, saves
from interp.procedures.factor.factoring import Factoring
from interp.runtime.fit import CaseValues, Fit, Section


@dataclass
class FactorFit(Fit):
    factoring: Factoring
    options: Options
    wording: Mapping[str, str]
    """For the plots: what to show for the names of variables that have labels."""

    def warnings(self) -> Iterable[str]:
        return self.factoring.review()

    def sections(self) -> Iterable[Section]:
        return report.sections(self.options, self.factoring)

    def plots(self) -> Iterable[Plot]:
        printed = report.in_print_order(self.options, self.factoring, self.factoring.solution.pattern)
        return plots.plots(self.factoring, printed, self.wording)

    def saved(self, options: Options) -> Matrix | CaseValues:
        return saves.saved(options, self.factoring)

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        return [("", self.factoring.by_factor(self.factoring.solution.pattern, "pattern"))]
