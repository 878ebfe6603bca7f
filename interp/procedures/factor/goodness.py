"""How well a solution fits, for its own table and for that which compares several."""

from __future__ import annotations

import math
from typing import NamedTuple

from interp.model.matrix import Matrix
from interp.model.results import Table
from interp.procedures.factor.factoring import Factoring
from interp.stats import diagnostics
from interp.stats.extraction import METHODS
from interp.stats.fit_indices import FitIndices, bartlett_corrected

HEADINGS = {
    "CHISQ": "Chi-square",
    "DF": "df",
    "P": "p",
    "RMSEA": "RMSEA",
    "RMSEA_LOW": "Lower",
    "RMSEA_HIGH": "Upper",
    "CFI": "CFI",
    "TLI": "TLI",
    "BIC": "BIC",
    "RMSR": "RMSR",
}
"""For each saved column."""


class Goodness(NamedTuple):
    figures: dict[str, float]
    """Those that it has, by their saved names."""
    footnote: str = ""
    """Why any are lacking."""

    @property
    def row(self) -> list[float]:
        return [self.figures.get(name, math.nan) for name in HEADINGS]

    def table(self) -> Table:
        matrix = Matrix.of(list(self.figures.values()), columns=map(HEADINGS.__getitem__, self.figures))
        return Table("Fit", matrix, {"df": 0}, numbered=False, footnote=self.footnote)


def goodness(factoring: Factoring) -> Goodness:
    residual = {"RMSR": factoring.root_mean_square_residual}
    given, fit = factoring.given, _indices(factoring)
    if isinstance(fit, str):
        return Goodness(residual, fit)
    figures = {"CHISQ": fit.test.statistic, "DF": fit.test.df}
    is_valid = factoring.completion is not None or not (given.is_latent or given.has_gaps)
    if fit.test.df:
        low, high = fit.rmsea_limits if is_valid else (math.nan, math.nan)
        figures |= {"P": fit.test.p if is_valid else math.nan, "RMSEA": fit.rmsea, "RMSEA_LOW": low, "RMSEA_HIGH": high}
        figures |= {"CFI": fit.cfi, "TLI": fit.tli} if fit.null else {}
        figures["BIC"] = fit.bic
    footnote = (
        "There is no p or interval: for polychoric and pairwise correlations the chi-square runs too high, and the"
        " indices that rest on it understate the fit."
    )
    interval = "Lower and Upper are the 90% interval of RMSEA." if fit.test.df else ""
    return Goodness(figures | residual, interval if is_valid else footnote)


def _indices(factoring: Factoring) -> FitIndices | str:
    """Or else what to say of their absence."""
    given, method = factoring.given, METHODS[factoring.recipe.method]
    if method.problem is None:
        return ""
    if factoring.completion:
        return factoring.completion.fit or "With FIML, only METHOD=MLA has a chi-square."
    if (obstacle := given.obstacle_to_tests()) or not given.n:
        return f"Chi-square and the indices that rest on it are not available, since {obstacle}."
    problem = method.problem(given.correlation[None], factoring.retained.number)
    null = diagnostics.sphericity(given.correlation, given.n - 1) if method.is_likelihood else None
    return FitIndices(bartlett_corrected(problem, factoring.solution.uniqueness, given.n), null, given.n, given.n - 1)


def saved_rows(factorings: list[Factoring]) -> Matrix:
    rows = [[each.retained.number, *goodness(each).row] for each in factorings]
    return Matrix.of(rows, columns=["FACTORS", *HEADINGS])
