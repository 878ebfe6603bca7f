"""ESTIMATE's tables, under the headings and in the order of SYSTAT's white paper."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from interp.declarations.options import Options
from interp.errors import counted
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.model.results import Result, Table, Text
from interp.procedures.correlating import lower_triangle
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.input_matrix import InputMatrix
from interp.runtime.fit import Section
from interp.stats import diagnostics
from interp.stats.criteria import orthomax
from interp.stats.extraction import METHODS
from interp.stats.factoring import variances
from interp.stats.rotation import ROTATIONS

_EIGENVALUES_WHEN_SHORT = 30


def sections(options: Options, factoring: Factoring) -> Iterator[Section]:
    given = factoring.given
    figures = {"n": given.n or np.nan, "factors": factoring.retained.number}
    yield Section([Text("\n".join(_settings(factoring)), figures)])
    yield Section(_matrix(given), "MEDIUM")
    yield Section(_eigenvalues(factoring, in_full=False), most="SHORT")
    yield Section(_eigenvalues(factoring, in_full=True), "MEDIUM")
    yield Section(_eigenvalue_tests(given), "MEDIUM")
    yield Section(_adequacy(given), "LONG")
    yield Section(_loadings(options, factoring))
    if not factoring.is_components:
        yield Section(_fit(factoring))
    yield Section(_differences(factoring), "MEDIUM")
    yield Section(_coefficients(options, factoring), "LONG")


def _matrix(given: InputMatrix) -> Iterator[Table]:
    yield Table("Matrix to be factored", lower_triangle(given.matrix, given.names), triangle=True)


def _differences(factoring: Factoring) -> Iterator[Table]:
    title = "Differences: Original Minus Fitted Correlations or Covariances"
    yield Table(title, lower_triangle(factoring.residuals, factoring.given.names), triangle=True)


def _coefficients(options: Options, factoring: Factoring) -> Iterator[Table]:
    method = "" if factoring.is_components else "Regression method. "
    applies = f"{method}They apply to the {'centred' if factoring.given.is_covariance else 'standardised'} variables."
    table = in_print_order(options, factoring, factoring.coefficients())
    yield Table("Factor Score Coefficients", table, footnote=applies, rows_are_variables=True)


def _settings(factoring: Factoring) -> Iterator[str]:
    given, recipe, solution, kept = factoring.given, factoring.recipe, factoring.solution, factoring.retained
    yield f"{METHODS[recipe.method].title} of the {given.noun} of {len(given.names)} variables."
    yield from given.remarks
    yield f"Kept {counted(kept.number, 'component' if factoring.is_components else 'factor')}, {kept.reason}."
    if not factoring.is_components:
        yield _convergence(factoring)
    if solution.has_rivals:
        yield "The fit has several optima, a sign of too many factors. This is the best of those found."
    if recipe.rotates and kept.number == 1:
        yield "One factor cannot be rotated."
    elif recipe.rotates:
        norm = "with" if recipe.kaiser else "without"
        reached = f"{solution.starts_at_best} of {counted(recipe.start_count, 'start')} reached the best value"
        yield f"Rotation: {_rotation_name(factoring)}, {norm} Kaiser normalisation; {reached} (seed {recipe.seed})."
        if ROTATIONS[recipe.rotation].takes_target:
            yield f"By variance, the factors are the target's columns {', '.join(map(str, solution.order + 1))}."
    yield from filter(None, [factoring.tie_sentence(), factoring.heywood_sentence()])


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


def _rotation_name(factoring: Factoring) -> str:
    recipe = factoring.recipe
    rotation = ROTATIONS[recipe.rotation]
    if rotation.takes_target or not (rotation.option or rotation.criterion is orthomax):
        return recipe.rotation
    if rotation.oblique_step:
        return f"{recipe.rotation}, Power = {recipe.power:g}"
    parameter = rotation.option.title() or "Gamma"
    return f"{recipe.rotation}, {parameter} = {recipe.setting_for(factoring.retained.number):g}"


def _row(title: str, values: Floats, footnote: str = "") -> Table:
    return Table(title, Matrix.of(values), numbered=False, footnote=footnote)


def _eigenvalues(factoring: Factoring, in_full: bool) -> Iterator[Result]:
    values, kept = factoring.given.eigenvalues, factoring.retained
    shown = len(values) if in_full else max(_EIGENVALUES_WHEN_SHORT, kept.number + 5)
    more = f"PRINT MEDIUM shows all {len(values):,}." if shown < len(values) else ""
    yield _row("Latent Roots (Eigenvalues)", values[:shown], more)
    near = slice(kept.number + 3)
    if kept.random_eigenvalues is not None:
        compared = Matrix.of([values[near], kept.random_eigenvalues[near]], ["Data", "Random, 95th percentile"])
        yield Table("Parallel analysis", compared)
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
    return _obstacle_to_tests(given)


def _obstacle_to_tests(given: InputMatrix) -> str:
    if singularity := given.singularity():
        return singularity
    if not given.n:
        return "N is not known (add N=n)"
    if given.n <= len(given.names):
        return f"N is too small for {len(given.names)} variables"
    return ""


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


def in_print_order(options: Options, factoring: Factoring, values: Floats, columns: Names | None = None) -> Matrix:
    table = Matrix(values, factoring.given.names, columns)
    return table.take_rows(factoring.order_by_factor) if "SORT" in options else table


def _loadings(options: Options, factoring: Factoring) -> Iterator[Result]:
    solution, total = factoring.solution, np.trace(factoring.given.matrix)
    noun = "Components" if factoring.is_components else "Factors"
    mark = "" if solution.converged else " (NOT CONVERGED)"
    numbers = [str(number) for number in range(1, factoring.retained.number + 1)]

    def loadings(title: str, values: Floats, *more: str) -> Table:
        matrix = in_print_order(options, factoring, values, Names([*numbers, *more]))
        hidden = f"Loadings smaller than {options['BLANK']:g} are not printed." if options["BLANK"] else ""
        return Table(
            title + mark,
            matrix,
            blank_below=dict.fromkeys(numbers, options["BLANK"]),
            footnote=hidden,
            rows_are_variables=True,
        )

    def explained(title: str, amounts: Floats) -> Iterator[Table]:
        yield _row(title, amounts)
        yield _row("Percent of Total Variance Explained", 100 * amounts / total)

    def with_communalities(title: str, values: Floats) -> Table:
        unique = np.diag(factoring.given.matrix) - solution.communalities
        return loadings(title, np.column_stack([values, solution.communalities, unique]), "Communality", "Uniqueness")

    is_rotated = factoring.is_rotated
    unrotated = " (unrotated)" if is_rotated else ""
    table = loadings if factoring.is_components else with_communalities
    first = "Component loadings" if factoring.is_components else "Factor pattern and communalities"
    yield table(first + unrotated, solution.unrotated)
    yield from explained(f"Variance Explained by {noun}{unrotated}", (solution.unrotated**2).sum(axis=0))
    if not is_rotated:
        return
    kind = "Pattern" if factoring.is_oblique else "Loading"
    yield table(f"Rotated {kind} Matrix ({_rotation_name(factoring)})", solution.pattern)
    yield from explained(f"Variance Explained by Rotated {noun}", variances(solution.pattern, solution.phi))
    if factoring.is_oblique:
        yield Table(f"Correlations among Oblique {noun}", Matrix(solution.phi), triangle=True)
        yield loadings("Rotated Structure Matrix", solution.structure)


def _likelihood_figures(factoring: Factoring) -> tuple[dict[str, float], str]:
    """The chi-square and the indices that rest on it, and a footnote for any that are lacking."""
    given = factoring.given
    obstacle = _obstacle_to_tests(given)
    if obstacle or not given.n:
        return {}, f"Chi-square and the indices that rest on it are not available, since {obstacle}."
    fit = diagnostics.likelihood_fit(
        given.correlation, factoring.solution.uniqueness, factoring.retained.number, given.n
    )
    has_gaps = given.association is not None and given.n < given.association.used.total
    is_valid = not given.is_latent and not has_gaps
    figures = {"Chi-square": fit.test.statistic, "df": fit.test.df}
    if fit.test.df:
        figures |= {"p": fit.test.p if is_valid else np.nan, "RMSEA": fit.rmsea, "TLI": fit.tli, "BIC": fit.bic}
    if is_valid:
        return figures, ""
    return figures, (
        "There is no p: for polychoric and pairwise correlations the chi-square runs too high, and the"
        " indices that rest on it understate the fit."
    )


def _fit(factoring: Factoring) -> Iterator[Result]:
    figures: dict[str, float] = {}
    footnote = ""
    if METHODS[factoring.recipe.method].has_chi_square:
        figures, footnote = _likelihood_figures(factoring)
    figures["RMSR"] = diagnostics.root_mean_square_residual(factoring.residuals)
    table = Matrix.of(list(figures.values()), columns=figures)
    yield Table("Fit", table, {"df": 0}, numbered=False, footnote=footnote)
