"""HYPOTHESIS, and what follows it up to TEST: pairs of means, and contrasts among them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from interp.declarations.commands import Call, Command
from interp.declarations.options import Option, Options, whole
from interp.errors import SycError, counted, listing
from interp.expressions.evaluator import Scope
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.model.results import Result, Table
from interp.procedures.equations import Effect
from interp.procedures.glm import tables
from interp.procedures.glm.fit import GlmFit, for_each_response
from interp.procedures.glm.fitting import Fitted
from interp.procedures.glm.model import Question, Statements, effects_in
from interp.runtime.fit import Fit, Section
from interp.runtime.handlers import Action, Analysis
from interp.runtime.state import Analysed, Part, Runtime
from interp.stats.comparisons import ADJUSTMENTS, polynomial_contrasts, unadjusted
from interp.stats.linear_model import Products
from interp.syntax import tree

_MOST_MEANS_PAIRED = 200
_COLUMNS = ("ESTIMATE", "SE", "T", "P", "LOWER", "UPPER")


def commands(estimated: str) -> list[Command]:
    """`estimated` is an example that fits a model with the categories SEX and AGE."""
    contrast = f"{estimated}\nHYPOTHESIS\nEFFECT age\nCONTRAST [1 0 0 -1]\nTEST"
    post = f"{estimated}\nHYPOTHESIS\nPOST age / TUKEY\nTEST"
    sets = [
        Option("POLYNOMIAL", "Linear, quadratic and higher trends over evenly spaced levels.", one_of="set"),
        Option("DIFFERENCE", "Each level less the next.", one_of="set"),
        Option(
            "ORDER", "With POLYNOMIAL: only the trend of this degree.", number=whole(1), example="POLYNOMIAL ORDER=2"
        ),
    ]
    sets = [each._replace(example=contrast.replace("[1 0 0 -1]", f"/ {each.in_an_example}")) for each in sets]
    adjustments = [
        Option(name, f"P-values and intervals: {title}.", one_of="adjustment")
        for name, (title, _) in ADJUSTMENTS.items()
    ]
    adjustments = [each._replace(in_full="BONFERRONI") if each.name == "BONF" else each for each in adjustments]
    return [
        Action("HYPOTHESIS", example=contrast)(_begin),
        Action("EFFECT", "term", shape="terms", subject="variables", example=contrast)(_effect),
        Action("CONTRAST", "[matrix]", shape="formula", subject="matrices", options=sets, example=contrast)(_contrast),
        Action("POST", "term", shape="terms", subject="variables", options=adjustments, example=post)(_post),
        Action(
            "ERROR",
            "term",
            shape="terms",
            subject="variables",
            example=contrast.replace("CONTRAST [1 0 0 -1]", "ERROR sex*age"),
        )(_error),
        Analysis("TEST", example=post)(_test),
    ]


def _last_fit(runtime: Runtime) -> Analysed:
    analysed = runtime.state.analysed
    if analysed is None or not isinstance(analysed.parts[0].fit, GlmFit):
        raise SycError("A hypothesis must follow an ESTIMATE of GLM or ANOVA, on the data in use.")
    return analysed


def _ask(runtime: Runtime, question: Question) -> None:
    _last_fit(runtime)
    runtime.state.of_module = replace(runtime.module_state(Statements), question=question)


def _warn_if_untested(runtime: Runtime, call: Call, hint: str = "Put TEST between them.") -> None:
    question = _question(runtime)
    if question.untested is not None:
        runtime.warn(
            f"This takes the place of a hypothesis on {question.effect} that was not tested. {hint}", call.span
        )


def _question(runtime: Runtime) -> Question:
    return runtime.module_state(Statements).question


def _term(runtime: Runtime, call: Call) -> Effect:
    (terms,), (_, fit) = call.arguments, _last_fit(runtime).parts[0]
    assert isinstance(terms, tree.Terms) and isinstance(fit, GlmFit)
    effects = [effect for term in (*terms.left, *terms.right) for effect in effects_in(runtime, term)]
    if len(effects) > 1:
        raise SycError(f"{call.command.name} takes one term of the model, such as a or a*b.", terms.span)
    fit.fitted.place_of(effects[0])
    return effects[0]


def _begin(runtime: Runtime, call: Call) -> None:
    """Start a question about the last model. POST, or EFFECT, states it, and TEST answers it."""
    _warn_if_untested(runtime, call)
    _ask(runtime, Question())


def _effect(runtime: Runtime, call: Call) -> None:
    """Name the term to test."""
    _warn_if_untested(runtime, call)
    _ask(runtime, Question(_term(runtime, call), error=_question(runtime).error, untested=call.span))


def _contrast(runtime: Runtime, call: Call) -> None:
    """Give weights for the least-squares means of EFFECT's term, in their order. Each row is one contrast."""
    question, named = _question(runtime), call.options.chosen("set")
    call.options.allow_only_if("ORDER", named == "POLYNOMIAL", "POLYNOMIAL")
    if question.effect is None or question.adjustment:
        raise SycError("CONTRAST must follow EFFECT, which names its term.")
    if bool(named) == bool(call.arguments):
        raise SycError("CONTRAST takes either weights, as in CONTRAST [1 -1 0], or an option that names some.")
    contrast = named or Scope(runtime).evaluate(call.arguments[0]).numbers()
    if len(question.contrast):
        _warn_if_untested(runtime, call, "Several contrasts are the rows of one matrix, as in [1 -1 0; 0 1 -1].")
    _ask(runtime, question._replace(contrast=contrast, order=call.options["ORDER"], untested=call.span))


def _post(runtime: Runtime, call: Call) -> None:
    """Compare each two least-squares means of a term, by Tukey's method unless an option names another."""
    adjustment = call.options.chosen("adjustment", "TUKEY")
    _warn_if_untested(runtime, call)
    _ask(runtime, Question(_term(runtime, call), adjustment, error=_question(runtime).error, untested=call.span))


def _error(runtime: Runtime, call: Call) -> None:
    """Test against this term in place of the model's error, as a random nested category requires."""
    _ask(runtime, _question(runtime)._replace(error=_term(runtime, call)))


def _test(runtime: Runtime, call: Call) -> Sequence[Part]:
    """Test the hypothesis. SAVE writes ESTIMATE, SE, T, P, LOWER and UPPER for each pair or contrast, or else the F."""
    analysed, question = _last_fit(runtime), _question(runtime)
    if question.effect is None:
        raise SycError("There is no hypothesis to test.", hint="Put POST or EFFECT before TEST.")
    if analysed.data.by != runtime.data.by:
        raise SycError("BY has changed since ESTIMATE.", hint="Run that again first.")
    if analysed.data.settings() != runtime.data.settings():
        raise SycError("SELECT, FREQUENCY or WEIGHT has changed since ESTIMATE.", hint="Run that again first.")
    _ask(runtime, question._replace(untested=None))
    parts = []
    for group, fit in analysed.parts:
        assert isinstance(fit, GlmFit)
        with group.named_in_errors():
            parts.append(Part(group, _Answer(fit.fitted, question, question.effect)))
    return parts


class _Answer(Fit):
    def __init__(self, fitted: Fitted, question: Question, effect: Effect) -> None:
        self._fitted, self._model, self._question, self._effect = fitted, fitted.model, question, effect
        self._term, self._responses = fitted.model.terms[fitted.place_of(effect)], fitted.stated.responses
        self._error = fitted.model.without(fitted.place_of(question.error)) if question.error else fitted.model.error
        if question.error and fitted.model.terms[fitted.place_of(question.error)].amount and not self._term.amount:
            raise SycError(f"{question.error} has a covariate in it, so it cannot be the error for {effect}.")
        if question.error and set(question.error.variables) <= set(effect.variables):
            hint = "The error is the term that lies within the one tested, as in EFFECT a and ERROR b(a)."
            raise SycError(f"{effect} cannot be tested against {question.error}.", hint=hint)
        self._is_of_means = bool(question.adjustment or len(question.contrast))
        if self._is_of_means and self._term.amount:
            raise SycError(f"{effect} has a covariate in it, so it has no means to compare.")
        self._groups: list[str] = []
        self._rows: dict[str, Floats] = {}
        if self._is_of_means:
            self._groups = [fitted.named(fixed, in_full=False) for fixed, _ in fitted.groups_of(self._term)]
            means = fitted.mean_rows(self._term)
            self._rows = self._pairs(means) if question.adjustment else self._contrasts(means)

    def _pairs(self, means: Floats) -> dict[str, Floats]:
        if len(means) > _MOST_MEANS_PAIRED:
            raise SycError(f"{self._effect} has {len(means):,} means, and POST takes at most {_MOST_MEANS_PAIRED}.")
        pairs = zip(*np.triu_indices(len(means), 1), strict=True)
        return {f"{self._groups[i]} less {self._groups[j]}": means[i] - means[j] for i, j in pairs}

    def _contrasts(self, means: Floats) -> dict[str, Floats]:
        given, order, count = self._question.contrast, self._question.order, len(means)
        if not isinstance(given, str):
            weights = given.T if given.shape == (count, 1) else given
            self._require_contrasts(weights)
            names = [f"[{' '.join(f'{weight:g}' for weight in row)}]" for row in weights]
        elif len(self._term.categories) > 1:
            raise SycError(f"{given} is for the levels of one category. Give {self._effect} its weights.")
        elif given == "DIFFERENCE":
            weights = -np.diff(np.eye(count), axis=0)
            names = [f"{self._groups[place]} less {self._groups[place + 1]}" for place in range(count - 1)]
        elif order and order >= count:
            raise SycError(f"{counted(count, 'level')} have trends up to the degree {count - 1}.")
        elif order:
            weights, names = polynomial_contrasts(count, order)[-1:], [f"Degree {order}"]
        else:
            weights, names = polynomial_contrasts(count, count - 1), [f"Degree {degree}" for degree in range(1, count)]
        rows = weights @ means
        rows[:, 0] = 0  # The constant cancels, and rounding must not bring back a part of a large mean.
        return dict(zip(names, rows, strict=True))

    def _require_contrasts(self, weights: Floats) -> None:
        if weights.shape[1] != len(self._groups):
            message = f"{self._effect} has {len(self._groups)} means, and the contrast {weights.shape[1]}."
            raise SycError(message, hint=f"In order, they are of {listing(f'({name})' for name in self._groups)}.")
        sizes = np.abs(weights).sum(axis=1)
        if not ((np.abs(weights.sum(axis=1)) <= 1e-9 * sizes) & (sizes > 0)).all():
            raise SycError(
                "The weights of a contrast must add up to 0, and not all be 0.", hint="Write (1/3) for .333."
            )

    @cached_property
    def _products(self) -> dict[str, Products]:
        if self._rows:
            return {"Hypothesis": self._model.hypothesis(np.array(list(self._rows.values())))}
        return {str(self._effect): self._model.without(self._fitted.place_of(self._effect))}

    def _estimates(self, place: int) -> Matrix:
        rows, error = np.array(list(self._rows.values())), self._error
        estimates = self._model.estimates(rows)[:, place]
        errors = self._model.spreads(rows) * np.sqrt(error.matrix[place, place] / error.df)
        adjust = ADJUSTMENTS[self._question.adjustment][1] if self._question.adjustment else unadjusted
        p, multiple = adjust(estimates / errors, len(self._groups), error.df)
        columns = estimates, errors, estimates / errors, p, estimates - multiple * errors, estimates + multiple * errors
        return Matrix.of(np.column_stack(columns), self._rows, _COLUMNS)

    @cached_property
    def _each_estimate(self) -> list[Matrix]:
        return [self._estimates(place) for place in range(len(self._responses))]

    def _variance_rows(self, place: int) -> Matrix:
        rows = tables.variance_rows(self._products, self._error, place, self._model.n)
        return rows.take_columns(slice(5)) if self._question.error else rows

    def sections(self) -> Iterator[Section]:
        yield Section(self._results())

    def _results(self) -> Iterator[Result]:
        question, effect = self._question, self._effect
        against = f"The error is {question.error}." if question.error else ""
        if isinstance(question.contrast, str) and question.contrast == "POLYNOMIAL":
            against = f"The levels are taken as evenly spaced. {against}".strip()
        for place, response in enumerate(self._responses):
            if self._rows:
                found = self._each_estimate[place]
                first, title = ("Difference", "Pairs of means") if question.adjustment else ("Estimate", "Contrasts")
                how = ADJUSTMENTS[question.adjustment or "LSD"][0]
                footnote = f"P-values and 95% intervals: {how}, on {self._error.df:.0f} df. {against}".strip()
                shown = found.named(found.row_names, Names([first, "SE", "t", "P", "Lower", "Upper"]))
                yield Table(f"{title} of {response} for {effect}", shown, footnote=footnote)
            if not question.adjustment:
                yield tables.variance_table(
                    f"Test of the hypothesis for {response}", self._variance_rows(place), against
                )
        if len(self._responses) > 1 and not question.adjustment and self._error.df >= len(self._responses):
            yield tables.multivariate_table(self._products, self._error)

    def saved(self, options: Options) -> Matrix:
        if self._rows:
            return for_each_response(self._each_estimate, self._responses)
        each = [tables.as_saved(self._variance_rows(place)) for place in range(len(self._responses))]
        return for_each_response(each, self._responses)
