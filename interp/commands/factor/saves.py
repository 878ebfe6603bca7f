"""What SAVE can write from ESTIMATE."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from interp.commands.common import across_groups
from interp.commands.factor.analysis import Analysis
from interp.declarations.options import Option
from interp.errors import SycError, listing
from interp.limits import require_memory
from interp.model.joining import beside
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names, distinct, numbered
from interp.runtime.binding import Options
from interp.runtime.state import Runtime
from interp.stats.arrays import column_norms
from interp.stats.scores import scores

FORMS = (
    Option(
        "SCORES",
        "ESTIMATE: factor scores, a row for each case. This is its default.",
        choices=("REGRESSION", "BARTLETT"),
        bare="REGRESSION",
    ),
    Option("LOADINGS", "ESTIMATE: the rotated pattern, a row for each factor.", one_of="form"),
    Option("STRUCTURE", "ESTIMATE: the structure, a row for each factor.", one_of="form"),
    Option("COEF", "ESTIMATE: the score coefficients, a row for each factor.", in_full="COEFFICIENTS", one_of="form"),
    Option(
        "VECTORS",
        "ESTIMATE: the unrotated loadings scaled to length 1, which for PCA are the eigenvectors.",
        one_of="form",
    ),
    Option("PC", "ESTIMATE: unrotated component scores, with the eigenvalues as their variances.", one_of="form"),
    Option("RESID", "ESTIMATE: what the factors leave of each case's values.", in_full="RESIDUALS", one_of="form"),
    Option("PHI", "ESTIMATE: the factors' correlations.", one_of="form"),
    Option("EIGENVALUES", "ESTIMATE: one row of all eigenvalues.", one_of="form"),
    Option("DATA", "With SCORES, PC or RESID: the file's variables too.", example="SCORES DATA"),
)


def is_by_case(options: Options) -> bool:
    return options.chosen("form", "SCORES") in ("SCORES", "PC", "RESID")


def validate(options: Options) -> None:
    form = options.chosen("form", "SCORES")
    options.allow_only_if("DATA", is_by_case(options), "SCORES, PC or RESID")
    if (
        "SCORES" in options
        and form != "SCORES"
        and not (form in ("COEF", "RESID") and "=" in options.span("SCORES").text)
    ):
        raise SycError(
            f"SCORES and {form} contradict each other.",
            options.span("SCORES"),
            options.span(form),
            hint="One SAVE writes one thing.",
        )


def saved(runtime: Runtime, options: Options, analyses: Sequence[Analysis]) -> Matrix:
    form, bartlett = options.chosen("form", "SCORES"), options["SCORES"] == "BARTLETT"
    most = max(analysis.retained.number for analysis in analyses)
    by_factor: dict[str, Callable[[Analysis], Matrix]] = {
        "LOADINGS": lambda a: a.by_factor(a.solution.pattern, "pattern").transposed(),
        "STRUCTURE": lambda a: a.by_factor(a.solution.structure, "structure").transposed(),
        "COEF": lambda a: a.by_factor(a.coefficients(bartlett)).transposed(),
        "VECTORS": lambda a: a.by_factor(_vectors(a)).transposed(),
        "PHI": lambda a: Matrix(_widened(a.solution.phi, most), a.factors, numbered("FACTOR", most)),
        "EIGENVALUES": lambda a: Matrix.of(a.source.eigenvalues, columns=numbered("FACTOR", len(a.source.names))),
    }
    if form in by_factor:
        return across_groups([each.source.group for each in analyses], [by_factor[form](each) for each in analyses])
    names = analyses[0].source.names if form == "RESID" else numbered("FACTOR", most)
    return _by_case(runtime, form, bartlett, analyses, names, with_data="DATA" in options)


def _vectors(analysis: Analysis) -> Floats:
    return analysis.solution.unrotated / column_norms(analysis.solution.unrotated)


def _widened(values: Floats, width: int) -> Floats:
    return np.pad(values, ((0, 0), (0, width - values.shape[1])), constant_values=np.nan)


def _weights(form: str, bartlett: bool, analysis: Analysis) -> Floats:
    if form == "PC":
        if not analysis.is_components:
            raise SycError("PC needs METHOD=PCA.", hint="SCORES saves the scores of common factors.")
        return _vectors(analysis)
    coefficients = analysis.coefficients(bartlett)
    return coefficients if form == "SCORES" else np.eye(len(coefficients)) - coefficients @ analysis.solution.pattern.T


def _by_case(
    runtime: Runtime, form: str, bartlett: bool, analyses: Sequence[Analysis], names: Names, with_data: bool
) -> Matrix:
    """A row for each case of the file, missing for those left out."""
    table = runtime.data.table.as_matrix()
    require_memory(2 * table.height * len(names), "The scores")
    values = np.full((len(names), table.height), np.nan)
    for analysis in analyses:
        source = analysis.source
        if source.cases is None or source.association is None:
            raise SycError(f"{form} needs cases, and the data are a matrix.", hint="LOADINGS and COEF need none.")
        found, weights = source.association.moments, _weights(form, bartlett, analysis)
        scale = np.ones(len(weights)) if source.is_covariance else found.deviations
        values[: weights.shape[1], source.group.rows] = scores(source.cases, found.means, scale, weights)
    result = Matrix(tuple(values), table.row_names, names)
    if not with_data:
        return result
    if form == "RESID":
        names = Names(f"RESID_{name}" for name in names)
    # The new columns keep their usual names, and older ones of those names make way.
    own = Names(distinct([*names, *table.variables])[len(names) :])
    if renamed := [f"{old} as {new}" for old, new in zip(table.variables, own, strict=True) if old != new]:
        runtime.note(f"The file's own variables are saved under new names: {listing(renamed)}.")
    return beside([table.named(table.row_names, own), result.named(None, names)])
