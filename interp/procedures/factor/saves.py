"""What SAVE can write from ESTIMATE."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from interp.declarations.commands import SaveForms
from interp.declarations.options import Option, Options
from interp.errors import SycError, counted
from interp.limits import require_memory
from interp.model.matrix import Floats, Matrix, Traits
from interp.model.names import Names, numbered
from interp.procedures.factor.factoring import Factoring
from interp.runtime.fit import WITH_DATA, CaseValues
from interp.stats.arrays import column_norms
from interp.stats.association import Association
from interp.stats.scores import bartlett_scores_with_gaps, scores

if TYPE_CHECKING:
    from interp.procedures.factor.gaps import Completion

_OPTIONS = (
    Option(
        "SCORES",
        "Factor scores, a row for each case. This is the default.",
        choices=("REGRESSION", "BARTLETT", "ANDERSON|AR|ANDERSON_RUBIN", "TENBERGE|TEN_BERGE"),
        bare="REGRESSION",
    ),
    Option("LOADINGS", "The rotated pattern, a row for each factor.", one_of="form"),
    Option("STRUCTURE", "The structure, a row for each factor.", one_of="form"),
    Option("COEF", "The score coefficients, a row for each factor.", in_full="COEFFICIENTS", one_of="form"),
    Option(
        "VECTORS",
        "The unrotated loadings scaled to length 1, which for PCA are the eigenvectors.",
        one_of="form",
    ),
    Option(
        "PC",
        "Unrotated component scores, with the eigenvalues as their variances.",
        one_of="form",
        example="USE usdata\nFACTOR\nSAVE result / PC\nESTIMATE\nUSE result\nLIST",
    ),
    Option("RESID", "What the factors leave of each case's values.", in_full="RESIDUALS", one_of="form"),
    Option(
        "PHI",
        "The factors' correlations, which can be factored in turn. All but text and Excel files keep N.",
        one_of="form",
    ),
    Option(
        "SE",
        "The loadings' standard errors, a row for each factor.",
        one_of="form",
        example="USE youth\nFACTOR\nSAVE result / SE\nESTIMATE / SE\nUSE result\nLIST",
    ),
    Option(
        "FIT",
        "A row for each solution: FACTORS, CHISQ, DF, P, RMSEA, RMSEA_LOW, RMSEA_HIGH, CFI, TLI, BIC and RMSR.",
        one_of="form",
    ),
    Option("EIGENVALUES", "One row of all eigenvalues.", one_of="form"),
    WITH_DATA._replace(help="With SCORES, PC or RESID: the file's variables too.", example="SCORES DATA"),
)


def _form(options: Options) -> str:
    return options.chosen("form", "SCORES")


def _validate(options: Options) -> None:
    form = _form(options)
    options.allow_only_if("DATA", form in _WEIGHTS, "SCORES, PC or RESID")
    if "SCORES" not in options or form == "SCORES":
        return
    only_names_the_method = form in ("COEF", "RESID") and "=" in options.span("SCORES").text
    if not only_names_the_method:
        spans = options.span("SCORES"), options.span(form)
        raise SycError(f"SCORES and {form} contradict each other.", *spans, hint="One SAVE writes one thing.")


FORMS = SaveForms(_OPTIONS, _validate)


def saved(options: Options, factoring: Factoring) -> Matrix | CaseValues:
    form, method = _form(options), options["SCORES"] or "REGRESSION"
    if form in _TABLES:
        return _TABLES[form](factoring, method)
    given = factoring.given
    if given.cases is None or given.association is None:
        raise SycError(f"{form} needs cases, and the data are a matrix.", hint="LOADINGS and COEF need none.")
    names = _unrotated_names(factoring) if form == "PC" else factoring.factors
    if form == "RESID":
        names = Names(f"RESID_{name}" for name in given.names) if "DATA" in options else given.names
    loadings = {"SCORES": factoring.solution.pattern, "PC": factoring.solution.unrotated}.get(form)
    weights = _WEIGHTS[form](factoring, method)
    if factoring.completion and method == "BARTLETT" and not factoring.is_components:
        values = _bartlett_with_gaps(factoring, factoring.completion, are_residuals=form == "RESID")
    else:
        values = _applied(factoring, weights)
    if factoring.completion and form == "RESID":
        values[np.isnan(given.cases.variables)] = np.nan
    lacking = (
        int(np.isnan(values[:, given.association.kept]).any(axis=0).sum())
        if factoring.completion and form == "SCORES"
        else 0
    )
    remark = (
        f"Some scores are missing for {counted(lacking, 'case')} with too few values to give them." if lacking else ""
    )
    return CaseValues(names, values, loadings, remark)


def factor_scores(factoring: Factoring) -> Floats:
    """As SAVE writes them: a row for each factor."""
    return _applied(factoring, factoring.coefficients())


def _applied(factoring: Factoring, weights: Floats) -> Floats:
    given = factoring.given
    assert given.cases is not None and given.association is not None, "a matrix has no scores"
    require_memory(2 * given.cases.size * weights.shape[1], "The scores")
    if factoring.completion:
        return _for_every_case(
            given.association, factoring.completion.standard_values(given.association.used, filled=True) @ weights
        )
    moments = given.association.moments
    scale = np.ones(len(weights)) if given.is_covariance else moments.deviations
    return scores(given.cases, moments.means, scale, weights)


def _bartlett_with_gaps(factoring: Factoring, completion: Completion, are_residuals: bool) -> Floats:
    """Filling the gaps first would shrink these scores, whose merit is that they are unbiased."""
    found = factoring.given.association
    assert found is not None, "FIML is of cases"
    values = completion.standard_values(found.used, filled=False)
    scored = bartlett_scores_with_gaps(values, factoring.solution, factoring.matrix)
    return _for_every_case(found, values - scored @ factoring.solution.pattern.T if are_residuals else scored)


def _for_every_case(found: Association, of_used: Floats) -> Floats:
    values = np.full((of_used.shape[1], len(found.kept)), np.nan)
    values[:, found.kept] = of_used.T
    return values


def _unrotated_names(factoring: Factoring) -> Names:
    return numbered("FACTOR", factoring.retained.number) if factoring.is_rotated else factoring.factors


def _phi(factoring: Factoring, method: str) -> Matrix:
    return Matrix(
        factoring.solution.phi, factoring.factors, factoring.factors, Traits("CORRELATION", factoring.given.n)
    )


def _fit(factoring: Factoring, method: str) -> Matrix:
    from interp.procedures.factor.goodness import saved_rows

    return saved_rows([factoring])


def _vectors(factoring: Factoring) -> Floats:
    return factoring.solution.unrotated / column_norms(factoring.solution.unrotated)


def _component_weights(factoring: Factoring, method: str) -> Floats:
    if not factoring.is_components:
        raise SycError("PC needs METHOD=PCA.", hint="SCORES saves the scores of common factors.")
    return _vectors(factoring)


def _residual_weights(factoring: Factoring, method: str) -> Floats:
    coefficients = factoring.coefficients(method)
    require_memory(3 * len(coefficients) ** 2, f"The residuals of {len(coefficients):,} variables")
    return np.eye(len(coefficients)) - coefficients @ factoring.solution.pattern.T


def _eigenvalues(factoring: Factoring, method: str) -> Matrix:
    return Matrix.of(factoring.given.eigenvalues, columns=numbered("FACTOR", len(factoring.given.names)))


# Each form is made from the factoring, and from the method of scores.
_TABLES: Mapping[str, Callable[[Factoring, str], Matrix]] = {
    "LOADINGS": lambda found, _: found.by_factor(found.solution.pattern, "pattern").transposed(),
    "STRUCTURE": lambda found, _: found.by_factor(found.solution.structure, "structure").transposed(),
    "COEF": lambda found, method: found.by_factor(found.coefficients(method)).transposed(),
    "VECTORS": lambda found, _: (
        found.by_factor(_vectors(found)).named(found.given.names, _unrotated_names(found)).transposed()
    ),
    "PHI": _phi,
    "FIT": _fit,
    "EIGENVALUES": _eigenvalues,
}
_WEIGHTS: Mapping[str, Callable[[Factoring, str], Floats]] = {
    "SCORES": Factoring.coefficients,
    "PC": _component_weights,
    "RESID": _residual_weights,
}
