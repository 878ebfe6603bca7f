"""NUMBER=1..6: a solution for each number of factors, in one table, with what each rule would keep."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError
from interp.model.matrix import Matrix
from interp.model.plots import Deferred
from interp.model.results import Heading, Plot, Result, Table, Text
from interp.procedures.factor import goodness, report, retaining
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.fit import FactorFit
from interp.procedures.factor.input_matrix import InputMatrix
from interp.procedures.factor.plots import scree_panels
from interp.procedures.factor.retaining import Retained
from interp.runtime.fit import Fit, Section
from interp.runtime.state import Runtime


class SeveralFits(Fit):
    """A number that the data cannot support is left out, with the reason."""

    def __init__(
        self, runtime: Runtime, options: Options, given: InputMatrix, fit_of: Callable[[Retained], FactorFit]
    ) -> None:
        self._given, self._fits, self._doubts = given, list[FactorFit](), list(given.doubts)
        for count in options["NUMBER"]:
            try:
                retaining.require_supported(given, count, options)
                fit = fit_of(Retained(count, "as one of several"))
                doubts = [doubt for doubt in fit.warnings() if doubt not in given.doubts]
            except SycError as error:
                self._doubts.append(f"There is no solution for NUMBER={count}: {error.message}")
                if count >= len(given.names) or retaining.is_beyond(given, count, options):
                    break
                continue
            self._fits.append(fit)
            self._doubts += [f"With NUMBER={count}: {doubt}" for doubt in doubts]
        if not self._fits:
            raise SycError(self._doubts[-1])
        self._rules = _rules(runtime, options["DRAWS"], given)

    @property
    def _factorings(self) -> list[Factoring]:
        return [fit.factoring for fit in self._fits]

    def warnings(self) -> Iterable[str]:
        return self._doubts

    def sections(self) -> Iterator[Section]:
        first = self._factorings[0]
        yield Section([Text("\n".join([report.subject(first), *self._given.remarks]), {"n": self._given.n or np.nan})])
        yield Section(self._comparison())
        for fit in self._fits:
            heading = Heading(f"NUMBER={fit.factoring.retained.number}")
            yield Section(_under(heading, report.solution(fit.options, fit.factoring)), "MEDIUM")

    def _comparison(self) -> Iterator[Table]:
        factorings = self._factorings
        found = [goodness.goodness(each) for each in factorings]
        rows = np.array([each.row for each in found])
        numbers = [each.retained.number for each in factorings]
        known = {goodness.HEADINGS[name] for each in found for name in each.figures}
        columns = dict(zip(goodness.HEADINGS.values(), rows.T, strict=True))
        columns = {name: values for name, values in columns.items() if name in known}
        footnote = found[0].footnote
        if "df" not in columns:
            shares = [each.solution.communalities.sum() / each.variances.sum() for each in factorings]
            columns["% of variance"] = 100 * np.array(shares)
            footnote = footnote or "METHOD=MLA gives a test of fit, and the indices that rest on it."
        table = Matrix.of_columns(columns, map(str, numbers))
        yield Table("Fit by number of factors", table, {"df": 0, "BIC": 1}, corner="Factors", footnote=footnote)
        kept = {rule: found.number for rule, found in self._rules.items()}
        if "BIC" in columns:
            kept["Lowest BIC of those fitted"] = numbers[int(np.nanargmin(columns["BIC"]))]
        lacking = "" if self._given.n else "Parallel analysis needs N=n."
        yield Table(
            "What each rule would keep",
            Matrix.of_columns({"Number": list(kept.values())}, kept),
            {"Number": 0},
            footnote=lacking,
        )

    def explanation(self) -> Iterator[str]:
        numbers = sorted({found.number for found in self._rules.values()})
        yield "\n".join(f"{rule}: keep {found.number}." for rule, found in self._rules.items())
        agreement = f"The rules agree on {numbers[0]}." if len(numbers) == 1 else "The rules disagree, as is common."
        yield (
            f"{agreement} Each further factor fits better, so fit alone cannot choose. Parallel analysis keeps those"
            " that random data would not give. Look at the solutions near that number, and prefer one whose factors"
            " each have three variables or more, and can be named."
        )

    def plots(self) -> Iterator[Plot]:
        rule = self._rules.get(_OF_COMPONENTS) or next(iter(self._rules.values()))
        chance = retaining.chance_for_a_picture(self._given, rule, 0)
        yield Plot("scree", "Scree plot", Deferred(partial(scree_panels, self._given.eigenvalues, rule.number, chance)))

    def saved(self, options: Options) -> Matrix:
        if "FIT" not in options:
            raise SycError("Of several solutions, SAVE can write only their FIT.", hint="Give NUMBER one value.")
        return goodness.saved_rows(self._factorings)

    def behind(self, place: int) -> Fit:
        return self._fits[place]

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        return [(f"NUMBER={fit.factoring.retained.number}", fit.kept()[0][1]) for fit in self._fits]


_OF_COMPONENTS = "Parallel analysis of components"


def _under(heading: Heading, results: Iterable[Result]) -> Iterator[Result]:
    yield heading
    yield from results


def _rules(runtime: Runtime, draws: int, given: InputMatrix) -> dict[str, Retained]:
    mean = float(given.eigenvalues.mean())
    rules = {f"Eigenvalues above {mean:.6g}": retaining.above(given.eigenvalues, mean)}
    for name, is_common in ((_OF_COMPONENTS, False), ("Parallel analysis of common factors", True)):
        with suppress(SycError):
            rules[name] = retaining.by_parallel_analysis(runtime, draws, given, is_common)
    return rules | {"Minimum average partial": retaining.by_average_partial(given)}
