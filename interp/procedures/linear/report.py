"""The tables of a regression, under SYSTAT's headings."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interp.errors import counted, listing
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.model.results import Result, Table, Text
from interp.stats.arrays import standardised
from interp.stats.regression import Regression

_CHANCE_OF_A_FALSE_FLAG = 0.1
_MOST_CASES_NAMED = 10
EXACT_FIT = "The fit is exact, so there is no error against which to test anything."


def _figure(value: float, decimals: int) -> str:
    return "." if math.isnan(value) else f"{value:z.{decimals}f}"


def collinearity(found: Regression, effects: Names) -> Iterator[Table]:
    eigenvalues, indices, proportions = found.collinearity()
    yield Table("Eigenvalues of unit scaled X'X", Matrix.of(eigenvalues), numbered=False)
    yield Table("Condition indices", Matrix.of(indices), numbered=False)
    yield Table("Variance proportions", Matrix(proportions, effects))


def summary(found: Regression, response: str, decimals: int) -> Iterator[Text]:
    figures = {
        "multiple_r": math.sqrt(found.r_squared),
        "squared_multiple_r": found.r_squared,
        "adjusted_squared_multiple_r": found.adjusted_r_squared,
        "standard_error_of_estimate": math.sqrt(found.mean_square),
    }
    r, squared, adjusted, error = (_figure(value, decimals) for value in figures.values())
    lines = [
        f"Dep Var: {response}   N: {found.n:.0f}   Multiple R: {r}   Squared multiple R: {squared}",
        f"Adjusted squared multiple R: {adjusted}   Standard error of estimate: {error}",
    ]
    if not found.has_constant:
        lines.append(
            "The model has no constant. R, the standard coefficients, the tolerances and the sums of squares are taken"
            " about zero, and cannot be compared with those of a model that has one."
        )
    if not found.mean_square:
        lines.append(EXACT_FIT)
    yield Text("\n".join(lines), {"n": found.n, **figures})


def coefficients(found: Regression, effects: Names) -> Iterator[Table]:
    standard, tolerances = found.standard_slopes.tolist(), found.tolerances.tolist()
    if found.has_constant:
        standard, tolerances = [0, *standard], [math.nan, *tolerances]
    columns = {
        "Coefficient": found.coefficients,
        "Std Error": found.standard_errors,
        "Std Coef": np.array(standard),
        "Tolerance": np.array(tolerances),
        "t": found.t,
        "P(2 Tail)": found.p,
    }
    yield Table("Regression coefficients", Matrix.of_columns(columns, effects), corner="Effect")


def limits_and_correlations(found: Regression, effects: Names) -> Iterator[Table]:
    limits = Matrix.of(np.column_stack([found.coefficients, found.limits]), effects, ["Coefficient", "Lower", "Upper"])
    yield Table("95% confidence limits of the coefficients", limits, corner="Effect")
    correlations = Matrix(standardised(found.unscaled_covariance), effects, effects)
    yield Table("Correlation matrix of regression coefficients", correlations, triangle=True)


def analysis_of_variance(found: Regression) -> Iterator[Table]:
    explained = found.model_squares / found.model_df if found.model_df else math.nan
    rows = [
        [found.model_squares, found.model_df, explained, found.f_ratio, found.f_p],
        [found.residual_squares, found.residual_df, found.mean_square, math.nan, math.nan],
    ]
    table = Matrix.of(rows, ["Regression", "Residual"], ["Sum-of-Squares", "df", "Mean-Square", "F-ratio", "P"])
    yield Table("Analysis of Variance", table, {"df": 0}, blank_missing=("F-ratio", "P"), corner="Source")


class _Flag(NamedTuple):
    finding: str
    measure: str
    values: Floats
    limit: float


def unusual_cases(found: Regression, case_numbers: NDArray[np.intp], decimals: int) -> Iterator[Result]:
    influence, chance = found.influence, _CHANCE_OF_A_FALSE_FLAG
    flags = (
        _Flag("has large leverage", "Leverage", influence.leverage, found.leverage_limit(chance)),
        _Flag("is an outlier", "Studentized Residual", influence.student, found.student_limit(chance)),
        _Flag("has large influence", "Cook distance", influence.cook, found.cook_limit()),
    )
    lines = [line for flag in flags for line in _flagged(flag, case_numbers, decimals)]
    if lines:
        leverage, student, cook = (flag.limit for flag in flags)
        limits = {"for leverage": leverage, "for the residual": student}
        if known := listing(
            f"{_figure(limit, decimals)} {what}" for what, limit in limits.items() if math.isfinite(limit)
        ):
            lines.append(f"Normal data would pass a limit of {known} in at most {chance:.0%} of samples.")
        lines.append(f"The limit for Cook's distance is {_figure(cook, decimals)}, the median of F.")
        yield Text("\n".join(lines))


def _flagged(flag: _Flag, case_numbers: NDArray[np.intp], decimals: int) -> Iterator[str]:
    sizes = np.abs(flag.values)
    beyond = np.flatnonzero(sizes > flag.limit)
    largest = beyond[np.argsort(-sizes[beyond], kind="stable")[:_MOST_CASES_NAMED]]
    for place in np.sort(largest):
        value = flag.values[place]
        evidence = "the other cases fit exactly" if np.isinf(value) else f"{flag.measure} = {_figure(value, decimals)}"
        yield f"Case {case_numbers[place]} {flag.finding} ({evidence})."
    if more := len(beyond) - len(largest):
        yield f"The same holds, less strongly, for {counted(more, 'other case')}. SAVE / RESID writes them all."


def durbin_watson(found: Regression, decimals: int) -> Iterator[Text]:
    d, autocorrelation = found.durbin_watson()
    text = (
        f"Durbin-Watson D Statistic: {_figure(d, decimals)}\n"
        f"First Order Autocorrelation: {_figure(autocorrelation, decimals)}"
    )
    yield Text(text, {"durbin_watson": d, "autocorrelation": autocorrelation})
