"""What MATCH found, as the driver sees it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from interp.declarations.options import Options
from interp.errors import SycError
from interp.model.matrix import Matrix
from interp.model.results import Plot
from interp.procedures.match import invariance_tables, invariance_wording, report, saves
from interp.procedures.match.comparing import Matching
from interp.procedures.match.diagnoses import diagnoses_of
from interp.procedures.match.invariance import Invariance
from interp.procedures.match.wording import band
from interp.runtime.fit import Fit, Section
from interp.storage.locating import Location


class MatchFit(Fit):
    def __init__(self, matching: Matching, remark: str, invariance: Invariance | None) -> None:
        """`remark` says what was done to the solutions before they were compared."""
        self.matching, self.remark, self.invariance = matching, remark, invariance
        self.diagnoses = diagnoses_of(matching)

    def warnings(self) -> Iterable[str]:
        return invariance_wording.warnings(self.invariance) if self.invariance else ()

    def sections(self) -> Iterator[Section]:
        yield from report.sections(self.matching, self.diagnoses)
        more = [self.remark] if self.remark else []
        if self.invariance:
            yield Section(invariance_tables.results(self.invariance))
            if not any(diagnosis.keyed_otherwise for diagnosis in self.diagnoses):
                more += invariance_wording.sentences(self.invariance)
        yield Section(report.summary(self.matching, self.diagnoses, more))

    def explanation(self) -> Iterator[str]:
        yield (
            "Two solutions may have the same factors in another order, or with signs reversed. So MATCH pairs them"
            " for the highest total congruence, which is 1 for loadings that are proportional and 0 for those at"
            " right angles."
        )
        for comparison in self.matching.comparisons:
            pairs = zip(comparison.pair_names, comparison.values, strict=True)
            lines = (f"{name}: {abs(value):.3f} in size, which counts as {band(value)}." for name, value in pairs)
            yield "\n".join([f"{comparison.first.name} against {comparison.second.name}:", *lines])
        yield from (text.text for text in report.summary(self.matching, self.diagnoses, ()))

    def plots(self) -> Iterable[Plot]:
        return report.plots(self.matching)

    def saved(self, options: Options) -> Matrix:
        if "INVARIANCE" not in options:
            return saves.saved(options.chosen("form", "PAIRS"), self.diagnoses)
        if self.invariance is None:
            raise SycError("SAVE waits for the models of invariance, which were not fitted.", hint="Add / INVARIANCE.")
        return self.invariance.saved()

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        return [(each.second.name, saves.aligned(each)) for each in self.matching.comparisons]

    def files_read(self) -> Sequence[Location]:
        return [solution.location for solution in self.matching.solutions if solution.location]
