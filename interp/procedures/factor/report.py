"""ESTIMATE's tables, under the headings and in the order of SYSTAT's white paper."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from interp.declarations.options import Options
from interp.errors import counted
from interp.model.matrix import Floats, Matrix
from interp.model.results import Result, Table, Text
from interp.procedures.correlating import lower_triangle
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.input_matrix import InputMatrix
from interp.procedures.factor.loadings import LoadingTables
from interp.runtime.fit import Section
from interp.stats import diagnostics
from interp.stats.extraction import METHODS

if TYPE_CHECKING:
    from interp.procedures.factor.uncertainty import Uncertainty

_EIGENVALUES_WHEN_SHORT, _BEFORE_A_ROTATION = 30, 10


def sections(options: Options, factoring: Factoring, found: Uncertainty | None) -> Iterator[Section]:
    """A short report of a rotation leaves out what came before it."""
    given, tables = factoring.given, LoadingTables(options, factoring)
    figures = {"n": given.n or np.nan, "factors": factoring.retained.number}
    yield Section([Text("\n".join(_settings(factoring)), figures)])
    yield Section(_matrix(given), "MEDIUM")
    yield Section(_eigenvalues(factoring, in_full=False), most="SHORT")
    yield Section(_eigenvalues(factoring, in_full=True), "MEDIUM")
    yield Section(_eigenvalue_tests(given), "MEDIUM")
    yield Section(_adequacy(given), "LONG")
    if factoring.is_rotated:
        yield Section(tables.unrotated(), "MEDIUM")
    yield Section(solution(options, factoring))
    yield Section(tables.structure(), "MEDIUM")
    if found:
        yield Section(tables.errors(found))
    yield Section(_fit(factoring))
    yield Section(tables.determinacy())
    yield Section(_differences(factoring), "MEDIUM")
    yield Section(tables.coefficients(), "LONG")


def solution(options: Options, factoring: Factoring) -> Iterator[Result]:
    tables = LoadingTables(options, factoring)
    yield from tables.rotated() if factoring.is_rotated else tables.unrotated()
    yield from tables.general_factor()


def subject(factoring: Factoring) -> str:
    given = factoring.given
    return f"{METHODS[factoring.recipe.method].title} of the {given.noun} of {len(given.names)} variables."


def _fit(factoring: Factoring) -> Iterator[Table]:
    if not factoring.is_components:
        from interp.procedures.factor.goodness import goodness

        yield goodness(factoring).table()


def _matrix(given: InputMatrix) -> Iterator[Table]:
    yield Table("Matrix to be factored", lower_triangle(given.matrix, given.names), triangle=True)


def _differences(factoring: Factoring) -> Iterator[Table]:
    title = "Differences: Original Minus Fitted Correlations or Covariances"
    yield Table(title, lower_triangle(factoring.residuals, factoring.given.names), triangle=True)


def _settings(factoring: Factoring) -> Iterator[str]:
    given, recipe, solution, kept = factoring.given, factoring.recipe, factoring.solution, factoring.retained
    yield subject(factoring)
    yield from given.remarks
    yield f"Kept {counted(kept.number, factoring.noun)}, {kept.reason}."
    if METHODS[recipe.method].weights:
        yield _convergence(factoring)
    if solution.has_rivals:
        yield "The fit has several optima, a sign of too many factors. This is the best of those found."
    if recipe.rotates and kept.number == 1:
        yield "One factor cannot be rotated."
    elif recipe.rotates:
        norm = "with" if recipe.kaiser else "without"
        starts = counted(recipe.start_count(kept.number), "start")
        reached = f"{solution.starts_at_best} of {starts} reached the best value"
        yield f"Rotation: {factoring.rotation_name}, {norm} Kaiser normalisation; {reached} (seed {recipe.seed})."
        if recipe.row.takes_target and not recipe.schmid:
            yield f"By variance, the factors are the target's columns {', '.join(map(str, solution.order + 1))}."
    yield from factoring.cautions()
    if factoring.names and not factoring.is_first_group:
        yield "Each factor has the name of the one that it matches in the first group."


def _convergence(factoring: Factoring) -> str:
    recipe, solution = factoring.recipe, factoring.solution
    steps = counted(int(solution.iterations), "iteration")
    if recipe.iterations:
        steps += f", ITER={recipe.iterations:g}"
    if recipe.change:
        steps += f", CONV={recipe.change:g}"
    if solution.converged:
        return f"Converged in {steps}."
    return f"NOT CONVERGED after {steps}: these are not final estimates."


def _row(title: str, values: Floats, footnote: str = "") -> Table:
    return Table(title, Matrix.of(values), numbered=False, footnote=footnote)


def _eigenvalues(factoring: Factoring, in_full: bool) -> Iterator[Result]:
    values, kept = factoring.given.eigenvalues, factoring.retained
    usual = _BEFORE_A_ROTATION if factoring.is_rotated else _EIGENVALUES_WHEN_SHORT
    shown = len(values) if in_full else max(usual, kept.number + 5)
    more = f"PRINT MEDIUM shows all {len(values):,}." if shown < len(values) else ""
    yield _row("Latent Roots (Eigenvalues)", values[:shown], more)
    near = slice(kept.number + 3)
    if kept.random_eigenvalues is not None:
        observed, title = values, "Parallel analysis of components"
        if kept.reduced_eigenvalues is not None:
            observed, title = kept.reduced_eigenvalues, "Parallel analysis of common factors"
        yield Table(
            title, Matrix.of([observed[near], kept.random_eigenvalues[near]], ["Data", "Random, 95th percentile"])
        )
    if kept.average_partials is not None:
        averages = kept.average_partials[: kept.number + 4]
        table = Matrix.of(averages, columns=map(str, range(len(averages))))
        yield Table(
            "Mean squared partial correlation, by components removed",
            table,
            dict.fromkeys(table.column_labels, 5),
            numbered=False,
        )


def _eigenvalue_tests(given: InputMatrix) -> Iterator[Result]:
    bound = float(np.abs(given.matrix).sum(axis=1).max())
    yield Text(f"Empirical upper bound for the first Eigenvalue = {bound:.4f}.", {"bound": bound})
    title = "Chi-Square Test that all Eigenvalues are Equal"
    if obstacle := _obstacle_to_sphericity(given):
        yield Text(f"{title}: not available, since {obstacle}.")
    elif given.n:
        test = diagnostics.sphericity(given.correlation, given.n)
        scale = " (of the correlations)" if given.is_covariance else ""
        lines = (
            f"{title}{scale}, N = {given.n:.0f}\nCSQ = {test.statistic:z.4f}   P = {test.p:.4f}   df = {test.df:.2f}"
        )
        yield Text(lines, {"n": given.n, "chi_square": test.statistic, "p": test.p, "df": test.df})


def _obstacle_to_sphericity(given: InputMatrix) -> str:
    if given.is_latent:
        return f"it does not hold for {given.noun}"
    if given.gaps and given.has_gaps:
        return "it does not hold for FIML"
    return given.obstacle_to_tests()


def _adequacy(given: InputMatrix) -> Iterator[Result]:
    if singularity := given.singularity():
        yield Text(
            f"KMO, Bartlett's test and the anti-image need the inverse of the matrix, and it has none: {singularity}."
        )
        return
    adequacy = diagnostics.sampling_adequacy(given.correlation)
    value = "is undefined: no variables correlate" if math.isnan(adequacy.overall) else f"= {adequacy.overall:.4f}"
    yield Text(f"Kaiser-Meyer-Olkin measure of sampling adequacy (KMO) {value}.", {"kmo": adequacy.overall})
    if given.n and not _obstacle_to_sphericity(given):
        test = diagnostics.sphericity(given.correlation, given.n - 1)
        line = (
            f"Bartlett's test of sphericity: chi-square = {test.statistic:.4f}, df = {test.df:.0f}, p = {test.p:.4f}."
        )
        yield Text(line, {"chi_square": test.statistic, "df": test.df, "p": test.p})
    footnote = "The diagonal holds each variable's own measure of sampling adequacy."
    yield Table(
        "Anti-image correlations", lower_triangle(adequacy.anti_image, given.names), triangle=True, footnote=footnote
    )
