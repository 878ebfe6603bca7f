"""One group's general linear model: what it shows, draws and saves."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from interp.declarations.commands import SaveForms
from interp.declarations.options import Option, Options
from interp.errors import SycError, listing
from interp.model.joining import beside, stacked_by_name
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names, numbered
from interp.model.plots import Axis, Layer, Panel, Plot, broken
from interp.model.results import Result, Table, Text
from interp.procedures.explaining import verdict
from interp.procedures.glm import tables
from interp.procedures.glm.fitting import Fitted
from interp.procedures.grouping import used_sentence
from interp.procedures.linear import fit as regression_fit
from interp.runtime.fit import CaseValues, Fit, Section
from interp.stats.comparisons import levene, unadjusted
from interp.stats.designs import Term
from interp.stats.linear_model import LinearModel, Products
from interp.stats.regression import regress

SAVE_FORMS = SaveForms(
    [
        *regression_fit.SAVE_FORMS.options,
        Option("ANOVA", "SS, DF, F, P and more, a row for each term and then one for the error.", one_of="form"),
        Option("MEANS", "MEAN, SE, LOWER, UPPER and N, a row for each least-squares mean.", one_of="form"),
    ],
    validate=lambda options: options.allow_only_if("DATA", options.chosen("form", "RESID") == "RESID", "RESID"),
)
_TYPE_III = "Sums of squares are of Type III: each term's is what it adds to all the others."
_MOST_MEANS_WHEN_SHORT, _MOST_MEANS_PLOTTED, _MOST_PANELS = 60, 30, 9
_FEWEST_FOR_LEVENE = 3


class GlmFit(Fit):
    def __init__(self, fit: Callable[[], Fitted], decimals: int, as_regression: Fit | None) -> None:
        """A model of amounts alone is shown `as_regression`, like SYSTAT's, and is fitted again only if need be."""
        self._fit, self._decimals, self._as_regression = fit, decimals, as_regression

    @cached_property
    def fitted(self) -> Fitted:
        return self._fit()

    @property
    def _model(self) -> LinearModel:
        return self.fitted.model

    @property
    def _responses(self) -> Sequence[str]:
        return self.fitted.stated.responses

    def warnings(self) -> Iterable[str]:
        return () if self._as_regression else self.fitted.warnings()

    def sections(self) -> Iterator[Section]:
        if self._as_regression:
            yield from self._as_regression.sections()
            return
        fitted = self.fitted
        yield Section([Text(used_sentence(fitted.data, fitted.group, self._model.n), {"n": self._model.n})])
        for place in range(len(self._responses)):
            yield Section(self._analysis_of_variance(place))
            is_asked_for = bool(fitted.data.dummies) or not fitted.levels
            yield Section(self._coefficient_table(place), "SHORT" if is_asked_for else "MEDIUM")
            for name, term in self._groupings:
                is_brief = len(self._means_of(term)[1]) <= _MOST_MEANS_WHEN_SHORT
                yield Section(self._means_table(name, term, place), "SHORT" if is_brief else "MEDIUM")
            yield Section(self._levene(place))
        if len(self._responses) > 1 and self._effects:
            yield Section([tables.multivariate_table(self._effects, self._model.error)])

    def explanation(self) -> Iterator[str]:
        if self._as_regression:
            yield from self._as_regression.explanation()
            return
        yield "Each term is tested for what it adds to all the others."
        for place, response in enumerate(self._responses):
            for effect, products in self._effects.items():
                test = products.against(self._model.error, place)
                yield (
                    f"{verdict(test.p, f'{effect} helps to account for {response}')} In these cases it accounts for"
                    f" {test.partial_eta_squared:.1%} of the variation that the other terms leave."
                )
        if any(len(effect.pieces) > 1 for effect in self.fitted.stated.effects):
            yield "An interaction, a*b, means that the effect of a depends on b. Where there is one, read it first."

    @cached_property
    def _effects(self) -> dict[str, Products]:
        return {str(effect): self._model.without(self.fitted.place_of(effect)) for effect in self.fitted.stated.effects}

    @cached_property
    def _groupings(self) -> list[tuple[str, Term]]:
        """The terms that are of categories alone."""
        terms = {str(effect): self._model.terms[self.fitted.place_of(effect)] for effect in self.fitted.stated.effects}
        return [(name, term) for name, term in terms.items() if term.amount == 0]

    def _variance_rows(self, place: int) -> Matrix:
        return tables.variance_rows(self._effects, self._model.error, place, self._model.n)

    def _analysis_of_variance(self, place: int) -> Iterator[Result]:
        line, figures = f"Dep Var: {self._responses[place]}   N: {self._model.n:.0f}", {}
        if self.fitted.stated.has_constant:
            share = max(float(self._model.explained[place]), 0)
            line += (
                f"   Multiple R: {math.sqrt(share):.{self._decimals}f}   Squared multiple R: {share:.{self._decimals}f}"
            )
            figures = {"squared_multiple_r": share}
        yield Text(line, figures)
        has_slopes_by_group = any(term.amount and term.parts for term in self._model.terms)
        footnote = _TYPE_III
        if has_slopes_by_group:
            footnote += " Where slopes differ by group, the groups are compared at a covariate of 0."
        yield tables.variance_table("Analysis of Variance", self._variance_rows(place), footnote)

    def _error_sd(self, place: int) -> float:
        return math.sqrt(self._model.error.matrix[place, place] / self._model.error.df)

    def _coefficients(self, place: int) -> Matrix:
        fitted, model = self.fitted, self.fitted.coded_as_asked
        names = [
            f"{effect}: {fitted.named(levels, in_full=False)}" if levels else effect
            for effect, term in zip(fitted.stated.term_names, model.terms, strict=True)
            for levels in term.column_levels()
        ]
        every = np.eye(model.width)
        estimates, errors = model.estimates(every)[:, place], model.spreads(every) * self._error_sd(place)
        p, _ = unadjusted(estimates / errors, 0, model.error.df)
        return Matrix.of(
            np.column_stack([estimates, errors, estimates / errors, p]), names, ["COEFFICIENT", "SE", "T", "P"]
        )

    def _coefficient_table(self, place: int) -> Iterator[Table]:
        found, names = self._coefficients(place), [each.variable for each in self.fitted.levels]
        dummies = [name for name in names if name in self.fitted.data.dummies]
        codings = {"its last level": dummies, "the mean of its levels": [name for name in names if name not in dummies]}
        footnote = " ".join(
            f"A level of {listing(own, 'or')} is set against {base}." for base, own in codings.items() if own
        )
        shown = found.named(found.row_names, Names(["Coefficient", "Std Error", "t", "P(2 Tail)"]))
        yield Table("Estimates of effects", shown, corner="Effect", footnote=footnote)

    def _means_of(self, term: Term) -> tuple[list[dict[int, int]], Floats]:
        groups = list(self.fitted.groups_of(term))
        return [fixed for fixed, _ in groups], np.array([size for _, size in groups])

    def _means(self, term: Term, place: int) -> Matrix:
        (groups, sizes), rows = self._means_of(term), self.fitted.mean_rows(term)
        means, errors = self._model.estimates(rows)[:, place], self._model.spreads(rows) * self._error_sd(place)
        reach = unadjusted(means, 0, self._model.error.df)[1] * errors
        names = (self.fitted.named(fixed, in_full=False) for fixed in groups)
        return Matrix.of(
            np.column_stack([means, errors, means - reach, means + reach, sizes]),
            names,
            ["Mean", "SE", "Lower", "Upper", "N"],
        )

    def _means_table(self, name: str, term: Term, place: int) -> Iterator[Table]:
        at = listing(f"{name} = {mean:.{self._decimals}f}" for name, mean in self.fitted.means.items())
        footnote = "The intervals are of 95%." + (f" The means are for {at}." if at else "")
        corner = ", ".join(self.fitted.levels[category].variable for category in term.categories)
        yield Table(
            f"Least-squares means for {name}", self._means(term, place), {"N": 0}, corner=corner, footnote=footnote
        )

    @cached_property
    def _residuals(self) -> Floats:
        return self._model.residuals(self.fitted.cases, self.fitted.cell_of)

    def _levene(self, place: int) -> Iterator[Result]:
        fitted, cases = self.fitted, self.fitted.cases
        if not fitted.levels:
            return
        members = [own for own, size in zip(fitted.members, fitted.sizes, strict=True) if size >= _FEWEST_FOR_LEVENE]
        if len(members) < 2:
            yield Text(f"Levene's test of equal variances takes cells of {_FEWEST_FOR_LEVENE} cases or more.")
            return
        residuals = self._residuals[place] if cases.weight is None else self._residuals[place] * np.sqrt(cases.weight)
        tests = {
            f"About the {centre}s": levene(residuals, cases.frequency, members, centre) for centre in ("mean", "median")
        }
        table = Matrix.of(
            [[test.f, test.df, test.error_df, test.p] for test in tests.values()],
            tests,
            ["F-ratio", "df", "Error df", "P"],
        )
        footnote = (
            f"Cells of under {_FEWEST_FOR_LEVENE} cases are left out." if len(members) < len(fitted.members) else ""
        )
        yield Table("Levene's test of equal variances in the cells", table, {"df": 0, "Error df": 0}, footnote=footnote)

    def plots(self) -> Iterable[Plot]:
        if self._as_regression:
            return self._as_regression.plots()
        terms = [term for _, term in self._groupings if len(term.parts) == len(term.categories) <= 2]
        terms = [term for term in terms if len(self._means_of(term)[1]) <= _MOST_MEANS_PLOTTED]
        chosen = [(term, place) for place in range(len(self._responses)) for term in terms][:_MOST_PANELS]
        if not chosen:
            return ()
        panels = [self._means_panel(*each) for each in chosen]
        caption = "The lines through the means are 95% intervals."
        return [Plot("means", "Least-squares means", panels, caption=caption, layout="flow")]

    def _means_panel(self, term: Term, place: int) -> Panel:
        """The first category along the bottom, and a line for each level of any second."""
        along, *others = (self.fitted.levels[category] for category in term.categories)
        means, _, lower, upper, _ = self._means(term, place).values.reshape(len(along.names), -1, 5).T
        layers = []
        for number, own in enumerate(means):
            x = np.arange(1.0, len(own) + 1) + 0.25 * (number - (len(means) - 1) / 2) / len(means)
            label = f"{others[0].variable} = {others[0].names[number]}" if others else ""
            style = Layer("line", x, own, label, None if others else "black", number)
            intervals = broken(lower[number], upper[number])
            layers.append(style._replace(x=broken(x, x), y=intervals, label="", dashes="solid"))
            if others:
                layers.append(style)
            layers.append(style._replace(mark="points"))
        return Panel(layers, Axis(along.variable, categories=along.names), Axis(self._responses[place]))

    def saved(self, options: Options) -> Matrix | CaseValues:
        form = options.chosen("form", "RESID")
        if self._as_regression and form in ("RESID", "COEF"):
            return self._as_regression.saved(options)
        if form == "RESID":
            return self._by_case()
        if form == "MEANS" and not self._groupings:
            raise SycError("This model has no categories, and so no least-squares means.")
        table_of = {
            "COEF": self._coefficients,
            "ANOVA": lambda place: tables.as_saved(self._variance_rows(place)),
            "MEANS": self._all_means,
        }[form]
        return for_each_response([table_of(place) for place in range(len(self._responses))], self._responses)

    def _all_means(self, place: int) -> Matrix:
        each = {name: self._means(term, place) for name, term in self._groupings}
        names = (f"{name}: {row}" for name, table in each.items() for row in table.row_labels)
        return Matrix.of(
            np.vstack([table.values for table in each.values()]), names, ["MEAN", "SE", "LOWER", "UPPER", "N"]
        )

    def _by_case(self) -> CaseValues:
        fitted, count = self.fitted, len(self._responses)
        if count == 1:
            columns = [*self._model.design(fitted.cases, fitted.cell_of)[1:], fitted.cases.variables[-1]]
            found = regress(fitted.cases._replace(variables=columns), numbered("Column", len(columns)), True)
            return regression_fit.by_case(found, fitted.is_complete)
        values = np.full((2 * count, fitted.group.size), np.nan)
        values[:, fitted.is_complete] = np.vstack([fitted.cases.variables[-count:] - self._residuals, self._residuals])
        return CaseValues(Names([*numbered("ESTIMATE", count), *numbered("RESIDUAL", count)]), values)

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        if self._as_regression:
            return self._as_regression.kept()
        if len(self._responses) == 1:
            return [("", self._coefficients(0))]
        return [(name, self._coefficients(place)) for place, name in enumerate(self._responses)]


def for_each_response(each: Sequence[Matrix], responses: Sequence[str]) -> Matrix:
    """One table from that of each dependent variable."""
    if len(each) == 1:
        return each[0]
    names = [name for name, table in zip(responses, each, strict=True) for _ in range(table.height)]
    table = stacked_by_name(each)
    return beside([Matrix.of_columns({"DEPENDENT$": names}, table.row_names), table])
