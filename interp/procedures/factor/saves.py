"""What SAVE can write from ESTIMATE."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from interp.declarations.commands import SaveForms
from interp.declarations.options import Option, Options
from interp.errors import SycError
from interp.limits import require_memory
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names, numbered
from interp.procedures.factor.factoring import Factoring
from interp.runtime.fit import WITH_DATA, CaseValues
from interp.stats.arrays import column_norms
from interp.stats.scores import scores

_OPTIONS = (
    Option(
        "SCORES",
        "Factor scores, a row for each case. This is the default.",
        choices=("REGRESSION", "BARTLETT"),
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
    Option("PHI", "The factors' correlations.", one_of="form"),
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
    form, bartlett = _form(options), options["SCORES"] == "BARTLETT"
    if form in _TABLES:
        return _TABLES[form](factoring, bartlett)
    given = factoring.given
    if given.cases is None or given.association is None:
        raise SycError(f"{form} needs cases, and the data are a matrix.", hint="LOADINGS and COEF need none.")
    names = factoring.factors
    if form == "RESID":
        names = Names(f"RESID_{name}" for name in given.names) if "DATA" in options else given.names
    loadings = {"SCORES": factoring.solution.pattern, "PC": factoring.solution.unrotated}.get(form)
    return CaseValues(names, _applied(factoring, _WEIGHTS[form](factoring, bartlett)), loadings)


def factor_scores(factoring: Factoring) -> Floats:
    """As SAVE writes them: a row for each factor."""
    return _applied(factoring, factoring.coefficients())


def _applied(factoring: Factoring, weights: Floats) -> Floats:
    given = factoring.given
    assert given.cases is not None and given.association is not None, "a matrix has no scores"
    require_memory(2 * given.cases.size * weights.shape[1], "The scores")
    moments = given.association.moments
    scale = np.ones(len(weights)) if given.is_covariance else moments.deviations
    return scores(given.cases, moments.means, scale, weights)


def _vectors(factoring: Factoring) -> Floats:
    return factoring.solution.unrotated / column_norms(factoring.solution.unrotated)


def _component_weights(factoring: Factoring, bartlett: bool) -> Floats:
    if not factoring.is_components:
        raise SycError("PC needs METHOD=PCA.", hint="SCORES saves the scores of common factors.")
    return _vectors(factoring)


def _residual_weights(factoring: Factoring, bartlett: bool) -> Floats:
    coefficients = factoring.coefficients(bartlett)
    return np.eye(len(coefficients)) - coefficients @ factoring.solution.pattern.T


def _eigenvalues(factoring: Factoring, bartlett: bool) -> Matrix:
    return Matrix.of(factoring.given.eigenvalues, columns=numbered("FACTOR", len(factoring.given.names)))


# Each form is made from the factoring, and from whether scores are to be Bartlett's.
_TABLES: Mapping[str, Callable[[Factoring, bool], Matrix]] = {
    "LOADINGS": lambda found, _: found.by_factor(found.solution.pattern, "pattern").transposed(),
    "STRUCTURE": lambda found, _: found.by_factor(found.solution.structure, "structure").transposed(),
    "COEF": lambda found, bartlett: found.by_factor(found.coefficients(bartlett)).transposed(),
    "VECTORS": lambda found, _: found.by_factor(_vectors(found)).transposed(),
    "PHI": lambda found, _: Matrix(found.solution.phi, found.factors, found.factors),
    "EIGENVALUES": _eigenvalues,
}
_WEIGHTS: Mapping[str, Callable[[Factoring, bool], Floats]] = {
    "SCORES": Factoring.coefficients,
    "PC": _component_weights,
    "RESID": _residual_weights,
}
