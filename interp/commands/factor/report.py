"""ESTIMATE's tables, under the headings and in the order of SYSTAT's white paper."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from interp.commands.common import heading_of
from interp.commands.corr import lower_triangle
from interp.commands.factor.analysis import Analysis
from interp.commands.factor.plots import loadings_plot, scree_plot
from interp.commands.factor.source import InputMatrix
from interp.errors import counted
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.model.results import Plot, Result, Table, Text
from interp.runtime.binding import Options
from interp.runtime.state import Runtime
from interp.stats import diagnostics
from interp.stats.criteria import ROTATIONS
from interp.stats.factoring import variances

_METHODS = {
    "PCA": "Principal components",
    "IPA": "Iterated principal axis factors",
    "MLA": "Maximum likelihood factors",
    "ULS": "Unweighted least squares factors",
}
_MATRICES = {"PEARSON": "correlations", "COVARIANCE": "covariances", "POLYCHORIC": "polychoric correlations"}
_EIGENVALUES_WHEN_SHORT = 30


def report(runtime: Runtime, options: Options, analysis: Analysis) -> Iterator[Result]:
    source, solution = analysis.source, analysis.solution
    yield from heading_of(source.group)
    yield Text("\n".join(_settings(analysis)), {"n": source.n or np.nan, "factors": analysis.retained.number})
    if runtime.prints("MEDIUM"):
        yield Table("Matrix to be factored", lower_triangle(source.matrix, source.names), triangle=True)
    yield from _eigenvalues(analysis, in_full=runtime.prints("MEDIUM"))
    if runtime.prints("MEDIUM"):
        yield from _eigenvalue_tests(source)
    if runtime.prints("LONG"):
        yield from _adequacy(source)
    yield from _loadings(options, analysis)
    residuals = source.matrix - solution.unrotated @ solution.unrotated.T
    if not analysis.is_components:
        yield from _fit(analysis, residuals)
    if runtime.prints("MEDIUM"):
        title = "Differences: Original Minus Fitted Correlations or Covariances"
        yield Table(title, lower_triangle(residuals, source.names), triangle=True)
    if runtime.prints("LONG"):
        kind = "" if analysis.is_components else "Regression method. "
        applies = f"{kind}They apply to the {'centred' if source.is_covariance else 'standardised'} variables."
        yield Table(
            "Factor Score Coefficients", _in_print_order(options, analysis, analysis.coefficients()), footnote=applies
        )


def plots(options: Options, analysis: Analysis) -> Iterator[Plot]:
    source, chance = analysis.source, analysis.retained.random_eigenvalues
    suffix = f" ({source.group.label})" * bool(source.group.label)
    yield scree_plot(f"Scree plot{suffix}", source.eigenvalues, analysis.retained.number, chance)
    title = "Loadings" if analysis.recipe.rotation == "NONE" else f"Loadings after {analysis.recipe.rotation}"
    yield loadings_plot(title + suffix, _in_print_order(options, analysis, analysis.solution.pattern))


def _settings(analysis: Analysis) -> Iterator[str]:
    source, recipe, solution, kept = analysis.source, analysis.recipe, analysis.solution, analysis.retained
    yield f"{_METHODS[recipe.method]} of the {_MATRICES[source.measure]} of {len(source.names)} variables."
    yield from source.remarks
    yield f"Kept {counted(kept.number, 'component' if analysis.is_components else 'factor')}, {kept.reason}."
    if not analysis.is_components:
        limits = "".join(
            f", {name}={value:g}" for name, value in (("ITER", recipe.iterations), ("CONV", recipe.change)) if value
        )
        steps = counted(int(solution.iterations), "iteration") + limits
        yield (
            f"Converged in {steps}."
            if solution.converged
            else f"NOT CONVERGED after {steps}: these are not final estimates."
        )
    if solution.has_rivals:
        yield "The fit has several optima, a sign of too many factors. This is the best of those found."
    if recipe.rotation != "NONE" and kept.number == 1:
        yield "One factor cannot be rotated."
    elif recipe.rotation != "NONE":
        norm = "with" if recipe.kaiser else "without"
        reached = f"{solution.starts_at_best} of {counted(recipe.start_count, 'start')} reached the best value"
        yield f"Rotation: {_rotation_name(analysis)}, {norm} Kaiser normalisation; {reached} (seed {recipe.seed})."
        if recipe.rotation == "TARGET":
            yield f"By variance, the factors are the target's columns {', '.join(map(str, solution.order + 1))}."
    yield from filter(None, [analysis.tie_sentence(), analysis.heywood_sentence()])


def _rotation_name(analysis: Analysis) -> str:
    recipe = analysis.recipe
    if recipe.rotation in ("PROMAX", "TARGET"):
        return recipe.rotation + f", Power = {recipe.power:g}" * (recipe.rotation == "PROMAX")
    parameter = ROTATIONS[recipe.rotation].option.title() or "Gamma"
    return f"{recipe.rotation}, {parameter} = {recipe.setting_for(analysis.retained.number):g}"


def _row(title: str, values: Floats, footnote: str = "") -> Table:
    return Table(title, Matrix.of(values), numbered=False, footnote=footnote)


def _eigenvalues(analysis: Analysis, in_full: bool) -> Iterator[Result]:
    values, kept = analysis.source.eigenvalues, analysis.retained
    shown = len(values) if in_full else max(_EIGENVALUES_WHEN_SHORT, kept.number + 5)
    more = f"PRINT MEDIUM shows all {len(values):,}." * (shown < len(values))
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


def _eigenvalue_tests(source: InputMatrix) -> Iterator[Result]:
    bound = float(np.abs(source.matrix).sum(axis=1).max())
    yield Text(f"Empirical upper bound for the first Eigenvalue = {bound:.4f}.", {"bound": bound})
    title = "Chi-Square Test that all Eigenvalues are Equal"
    if obstacle := _obstacle_to_sphericity(source):
        yield Text(f"{title}: not available, since {obstacle}.")
    elif source.n:
        test = diagnostics.sphericity(source.correlation, source.n)
        scale = " (of the correlations)" * source.is_covariance
        lines = (
            f"{title}{scale}, N = {source.n:.0f}\nCSQ = {test.statistic:.4f}   P = {test.p:.4f}   df = {test.df:.2f}"
        )
        yield Text(lines, {"n": source.n, "chi_square": test.statistic, "p": test.p, "df": test.df})


def _obstacle_to_sphericity(source: InputMatrix) -> str:
    if source.measure == "POLYCHORIC":
        return "it does not hold for polychoric correlations"
    return _obstacle_to_tests(source)


def _obstacle_to_tests(source: InputMatrix) -> str:
    if not source.n:
        return source.singularity() or "N is not known (add N=n)"
    return source.singularity() or (
        f"N is too small for {len(source.names)} variables" if source.n <= len(source.names) else ""
    )


def _adequacy(source: InputMatrix) -> Iterator[Result]:
    if singularity := source.singularity():
        yield Text(
            f"KMO, Bartlett's test and the anti-image need the inverse of the matrix, and it has none: {singularity}."
        )
        return
    adequacy = diagnostics.sampling_adequacy(source.correlation)
    value = (
        f"= {adequacy.overall:.4f}" if adequacy.overall == adequacy.overall else "is undefined: no variables correlate"
    )
    yield Text(f"Kaiser-Meyer-Olkin measure of sampling adequacy (KMO) {value}.", {"kmo": adequacy.overall})
    if source.n and not _obstacle_to_sphericity(source):
        test = diagnostics.sphericity(source.correlation, source.n - 1)
        line = (
            f"Bartlett's test of sphericity: chi-square = {test.statistic:.4f}, df = {test.df:.0f}, p = {test.p:.4f}."
        )
        yield Text(line, {"chi_square": test.statistic, "df": test.df, "p": test.p})
    footnote = "The diagonal holds each variable's own measure of sampling adequacy."
    yield Table(
        "Anti-image correlations", lower_triangle(adequacy.anti_image, source.names), triangle=True, footnote=footnote
    )


def _in_print_order(options: Options, analysis: Analysis, values: Floats, columns: Names | None = None) -> Matrix:
    table = Matrix(values, analysis.source.names, columns)
    if "SORT" not in options:
        return table
    sizes = np.abs(analysis.solution.pattern)
    return table.take_rows(np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1))))


def _loadings(options: Options, analysis: Analysis) -> Iterator[Result]:
    solution, total = analysis.solution, np.trace(analysis.source.matrix)
    noun, mark = "Components" if analysis.is_components else "Factors", "" if solution.converged else " (NOT CONVERGED)"

    numbers = [str(number) for number in range(1, analysis.retained.number + 1)]

    def loadings(title: str, values: Floats, *more: str) -> Table:
        matrix = _in_print_order(options, analysis, values, Names([*numbers, *more]))
        hidden = f"Loadings smaller than {options['BLANK']:g} are not printed." * bool(options["BLANK"])
        return Table(title + mark, matrix, blank_below=dict.fromkeys(numbers, options["BLANK"]), footnote=hidden)

    def explained(title: str, amounts: Floats) -> Iterator[Table]:
        yield _row(title, amounts)
        yield _row("Percent of Total Variance Explained", 100 * amounts / total)

    def with_communalities(title: str, values: Floats) -> Table:
        unique = np.diag(analysis.source.matrix) - solution.communalities
        return loadings(title, np.column_stack([values, solution.communalities, unique]), "Communality", "Uniqueness")

    is_rotated = analysis.recipe.rotation != "NONE" and analysis.retained.number > 1
    unrotated = " (unrotated)" if is_rotated else ""
    table = loadings if analysis.is_components else with_communalities
    first = "Component loadings" if analysis.is_components else "Factor pattern and communalities"
    yield table(first + unrotated, solution.unrotated)
    yield from explained(f"Variance Explained by {noun}{unrotated}", (solution.unrotated**2).sum(axis=0))
    if not is_rotated:
        return
    kind = "Pattern" if analysis.is_oblique else "Loading"
    yield table(f"Rotated {kind} Matrix ({_rotation_name(analysis)})", solution.pattern)
    yield from explained(f"Variance Explained by Rotated {noun}", variances(solution.pattern, solution.phi))
    if analysis.is_oblique:
        yield Table(f"Correlations among Oblique {noun}", Matrix(solution.phi), triangle=True)
        yield loadings("Rotated Structure Matrix", solution.structure)


def _fit(analysis: Analysis, residuals: Floats) -> Iterator[Result]:
    source = analysis.source
    figures = {"RMSR": diagnostics.root_mean_square_residual(residuals)}
    footnote = ""
    if analysis.recipe.method == "MLA":
        if obstacle := _obstacle_to_tests(source):
            footnote = f"Chi-square and the indices that rest on it are not available, since {obstacle}."
        elif source.n:
            fit = diagnostics.likelihood_fit(
                source.correlation, analysis.solution.uniqueness, analysis.retained.number, source.n
            )
            figures = {"Chi-square": fit.test.statistic, "df": fit.test.df} | figures
            has_gaps = source.association is not None and source.n < source.association.used.total
            is_valid = source.measure != "POLYCHORIC" and not has_gaps
            if fit.test.df:
                figures |= {"p": fit.test.p if is_valid else np.nan, "RMSEA": fit.rmsea, "TLI": fit.tli, "BIC": fit.bic}
                figures["RMSR"] = figures.pop("RMSR")
            if not is_valid:
                footnote = (
                    "There is no p: for polychoric and pairwise correlations the chi-square runs too high, and the"
                    " indices that rest on it understate the fit."
                )
    table = Matrix.of(list(figures.values()), columns=figures)
    yield Table("Fit", table, {"df": 0}, numbered=False, footnote=footnote)
