"""One group's regression: what it shows, draws and saves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from interp.declarations.commands import SaveForms
from interp.declarations.options import Option, Options
from interp.model.matrix import Matrix
from interp.model.names import Names
from interp.model.plots import Axis, Deferred, Layer, Panel, Plot
from interp.model.results import Text
from interp.procedures.explaining import verdict
from interp.procedures.grouping import used_sentence
from interp.procedures.linear import report
from interp.procedures.linear.model import Model
from interp.runtime.dataset import Dataset, Group
from interp.runtime.fit import WITH_DATA, CaseValues, Fit, Section
from interp.stats.graphs.scatter import merged
from interp.stats.regression import Regression

_CASE_COLUMNS = Names(["ESTIMATE", "RESIDUAL", "LEVERAGE", "COOK", "STUDENT", "SEPRED"])
_MOST_CASES_PLOTTED = 10_000

SAVE_FORMS = SaveForms(
    [
        Option(
            "RESID",
            f"{', '.join(_CASE_COLUMNS)} for each case. This is the default.",
            in_full="RESIDUALS",
            one_of="form",
        ),
        Option("COEF", "COEFFICIENT, SE, T and P, a row for each effect.", in_full="COEFFICIENTS", one_of="form"),
        WITH_DATA._replace(help="With RESID: the file's variables too."),
    ],
    validate=lambda options: options.allow_only_if("DATA", "COEF" not in options, "RESID"),
)


@dataclass
class RegressionFit(Fit):
    model: Model
    found: Regression
    group: Group
    complete: NDArray[np.bool_]
    """Which of the group's cases were used."""
    data: Dataset
    decimals: int
    """For the figures in sentences."""

    def sections(self) -> Iterator[Section]:
        found, effects = self.found, self.model.effects
        yield Section([self._cases_used()])
        yield Section(report.collinearity(found, effects), "LONG")
        yield Section(report.summary(found, self.model.response, self.decimals))
        yield Section(report.coefficients(found, effects))
        yield Section(report.limits_and_correlations(found, effects), "LONG")
        yield Section(report.analysis_of_variance(found))
        yield Section(report.unusual_cases(found, self.group.case_numbers[self.complete], self.decimals))
        yield Section(report.durbin_watson(found, self.decimals))

    def explanation(self) -> Iterator[str]:
        found, response, first = self.found, self.model.response, int(self.model.has_constant)
        whole = f"variance of {response}" if self.model.has_constant else f"sum of squares of {response} about 0"
        yield f"In these cases the model accounts for {found.r_squared:.1%} of the {whole}."
        held = ", with the other terms held constant" if len(self.model.predictors) > 1 else ""
        for effect, slope, p in list(zip(self.model.effects, found.coefficients, found.p, strict=True))[first:]:
            test = verdict(p, "this slope differs from 0") if found.mean_square else report.EXACT_FIT
            yield (
                f"One more unit of {effect} goes with {abs(slope):.4g} {'less' if slope < 0 else 'more'} of"
                f" {response}{held}. {test}"
            )
        if any(len(predictor) > 1 for predictor in self.model.predictors):
            yield "Where a variable is in a product too, its own slope is that at which the rest of the product is 0."
        yield "A slope says what goes with what. It does not show a cause."

    def _cases_used(self) -> Text:
        return Text(used_sentence(self.data, self.group, self.found.n))

    def plots(self) -> Iterable[Plot]:
        residuals, observed = self.found.residuals, self.found.cases.variables[-1]
        response = self.model.response

        def panels() -> list[Panel]:
            points = Layer("points", observed - residuals, residuals, hollow=True)
            if len(residuals) > _MOST_CASES_PLOTTED:
                x, y, counts = merged(observed - residuals, residuals, None, _MOST_CASES_PLOTTED)
                points = Layer("cloud", x, y, values=counts)
            return [
                Panel([Layer("rule", y=[0], colour="grey"), points], Axis(f"Estimate of {response}"), Axis("Residual"))
            ]

        return [Plot("residuals", "Residuals against estimates", Deferred(panels))]

    def saved(self, options: Options) -> Matrix | CaseValues:
        if "COEF" in options:
            return self._coefficients()
        return by_case(self.found, self.complete)

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        return [("", self._coefficients())]

    def _coefficients(self) -> Matrix:
        found = self.found
        values = np.column_stack([found.coefficients, found.standard_errors, found.t, found.p])
        return Matrix.of(values, self.model.effects, ["COEFFICIENT", "SE", "T", "P"])


def by_case(found: Regression, is_complete: NDArray[np.bool_]) -> CaseValues:
    values = np.full((len(_CASE_COLUMNS), len(is_complete)), np.nan)
    values[:, is_complete] = found.influence
    return CaseValues(_CASE_COLUMNS, np.where(np.isinf(values), np.nan, values))
