"""What SAVE can write from ESTIMATE."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from interp.declarations.commands import SaveForms
from interp.declarations.options import Option, Options
from interp.errors import SycError, counted
from interp.limits import require_memory
from interp.model.matrix import Floats, Matrix, Traits
from interp.model.names import Names, numbered
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.input_matrix import Sample
from interp.runtime.fit import WITH_DATA, CaseValues
from interp.stats.arrays import column_norms
from interp.stats.moments import Cases
from interp.stats.scores import bartlett_scores_with_gaps, scores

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
    options.allow_only_if("DATA", form in ("SCORES", "PC", "RESID"), "SCORES, PC or RESID")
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
    if given.cases is None or given.sample is None:
        raise SycError(f"{form} needs cases, and the data are a matrix.", hint="LOADINGS and COEF need none.")
    if form == "PC":
        return CaseValues(_unrotated_names(factoring), _component_scores(factoring), factoring.solution.unrotated)
    values = factor_scores(factoring, method)
    if form == "RESID":
        names = Names(f"RESID_{name}" for name in given.names) if "DATA" in options else given.names
        return CaseValues(names, _residuals(factoring, given.cases, given.sample, values))
    lacking = int(np.isnan(values[:, given.sample.kept]).any(axis=0).sum()) if factoring.completion else 0
    remark = f"Some scores are missing for {counted(lacking, 'case')} with too few values to give them."
    return CaseValues(factoring.factors, values, factoring.solution.pattern, remark if lacking else "")


def factor_scores(factoring: Factoring, method: str = "REGRESSION") -> Floats:
    """A row for each factor."""
    coefficients, completion, sample = factoring.coefficients(method), factoring.completion, factoring.given.sample
    if completion and sample and method == "BARTLETT" and not factoring.is_components:
        # Filling the gaps first would shrink these scores, whose merit is that they are unbiased.
        values = completion.standard_values(sample.used, filled=False)
        return _for_every_case(sample, bartlett_scores_with_gaps(values, factoring.solution, factoring.matrix))
    return _applied(factoring, coefficients)


def _component_scores(factoring: Factoring) -> Floats:
    if not factoring.is_components:
        raise SycError("PC needs METHOD=PCA.", hint="SCORES saves the scores of common factors.")
    return _applied(factoring, _vectors(factoring))


def _applied(factoring: Factoring, weights: Floats) -> Floats:
    cases, sample = factoring.given.cases, factoring.given.sample
    assert cases is not None and sample is not None, "a matrix has no scores"
    require_memory(2 * cases.size * weights.shape[1], "The scores")
    if factoring.completion:
        return _for_every_case(sample, factoring.completion.standard_values(sample.used, filled=True) @ weights)
    return scores(cases, sample.means, _units(factoring, sample), weights)


def _residuals(factoring: Factoring, cases: Cases, sample: Sample, scored: Floats) -> Floats:
    require_memory(3 * cases.size * len(cases.variables), "The residuals")
    if factoring.completion:
        values = _for_every_case(sample, factoring.completion.standard_values(sample.used, filled=False))
    else:
        values = (cases.block(slice(None)) - sample.means[:, None]) / _units(factoring, sample)[:, None]
    values -= factoring.solution.pattern @ scored
    return values


def _units(factoring: Factoring, sample: Sample) -> Floats:
    return np.ones_like(sample.means) if factoring.given.is_covariance else sample.deviations


def _for_every_case(sample: Sample, of_used: Floats) -> Floats:
    values = np.full((of_used.shape[1], len(sample.kept)), np.nan)
    values[:, sample.kept] = of_used.T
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
