"""One group's factors, as the driver and MATCH see them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from interp.declarations.options import Options
from interp.errors import SycError
from interp.model.matrix import Matrix
from interp.model.results import Plot
from interp.procedures.factor import plots, report, saves
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.loadings import LoadingTables
from interp.runtime.fit import CaseValues, Fit, Section

if TYPE_CHECKING:
    from interp.procedures.factor.uncertainty import Uncertainty


@dataclass
class FactorFit(Fit):
    factoring: Factoring
    options: Options
    wording: Mapping[str, str]
    """For the plots: what to show for the names of variables that have labels."""
    uncertainty: Uncertainty | None = None

    def warnings(self) -> Iterable[str]:
        return [*self.factoring.review(), *(self.uncertainty.doubts if self.uncertainty else ())]

    def sections(self) -> Iterable[Section]:
        return report.sections(self.options, self.factoring, self.uncertainty)

    def explanation(self) -> Iterable[str]:
        from interp.procedures.factor.explanation import explanation

        return explanation(self.factoring, self.options["SALIENT"])

    def plots(self) -> Iterable[Plot]:
        printed = LoadingTables(self.options, self.factoring).in_print_order(self.factoring.solution.pattern)
        return plots.plots(self.factoring, printed, self.wording)

    def saved(self, options: Options) -> Matrix | CaseValues:
        if "SE" not in options:
            return saves.saved(options, self.factoring)
        if self.uncertainty is None:
            raise SycError("SAVE waits for standard errors, which were not asked for.", hint="Add / SE or BOOT here.")
        return self.factoring.by_factor(self.uncertainty.pattern.error).transposed()

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        return [("", self.factoring.by_factor(self.factoring.solution.pattern, "pattern"))]
