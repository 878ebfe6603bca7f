"""The tables of a solution's loadings, and of what follows from them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from interp.declarations.options import Options
from interp.errors import listing
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.model.results import ColumnGroup, Result, Table, Text
from interp.procedures.factor.factoring import Factoring
from interp.stats import scores
from interp.stats.factoring import variances

if TYPE_CHECKING:
    from interp.procedures.factor.uncertainty import Uncertainty


class LoadingTables:
    def __init__(self, options: Options, factoring: Factoring) -> None:
        self._options, self._factoring, self._solution = options, factoring, factoring.solution
        self._noun = f"{factoring.noun.title()}s"

    def in_print_order(self, values: Floats, columns: Names | None = None) -> Matrix:
        table = Matrix(values, self._factoring.given.names, columns or self._factoring.headings)
        return table.take_rows(self._factoring.order_by_factor) if "SORT" in self._options else table

    def _table(self, title: str, values: Floats, headings: Names, with_communalities: bool) -> Table:
        blank, columns = self._options["BLANK"], headings
        if with_communalities:
            common = self._solution.communalities
            values = np.column_stack([values, common, self._factoring.variances - common])
            columns = Names([*headings, "Communality", "Uniqueness"])
        return Table(
            title if self._solution.converged else f"{title} (NOT CONVERGED)",
            self.in_print_order(values, columns),
            blank_below=dict.fromkeys(headings, blank),
            footnote=f"Loadings smaller than {blank:g} are not printed." if blank else "",
            rows_are_variables=True,
        )

    def _explained(self, title: str, amounts: Floats, headings: Names) -> Iterator[Table]:
        percent = 100 * amounts / self._factoring.variances.sum()
        yield Table(title, Matrix.of(amounts, columns=headings), numbered=False)
        yield Table("Percent of Total Variance Explained", Matrix.of(percent, columns=headings), numbered=False)

    def unrotated(self) -> Iterator[Result]:
        factoring, loadings = self._factoring, self._solution.unrotated
        headings, mark = factoring.headings, ""
        if factoring.is_rotated:
            headings, mark = Names(map(str, range(1, loadings.shape[1] + 1))), " (unrotated)"
        title = "Component loadings" if factoring.is_components else "Factor pattern and communalities"
        yield self._table(title + mark, loadings, headings, with_communalities=not factoring.is_components)
        yield from self._explained(f"Variance Explained by {self._noun}{mark}", (loadings**2).sum(axis=0), headings)

    def rotated(self) -> Iterator[Result]:
        factoring, solution, headings = self._factoring, self._solution, self._factoring.headings
        title = f"Rotated {'Pattern' if factoring.is_oblique else 'Loading'} Matrix ({factoring.rotation_name})"
        yield self._with_emphasis(self._table(title, solution.pattern, headings, with_communalities=True))
        amounts = variances(solution.pattern, solution.phi)
        yield from self._explained(f"Variance Explained by Rotated {self._noun}", amounts, headings)
        if factoring.is_oblique:
            yield Table(
                f"Correlations among Oblique {self._noun}", Matrix(solution.phi, headings, headings), triangle=True
            )

    def _with_emphasis(self, table: Table) -> Table:
        factoring, least = self._factoring, self._options["SALIENT"]
        standard = self._solution.pattern / np.sqrt(factoring.variances)[:, None]
        is_printed = np.abs(self.in_print_order(self._solution.pattern).values) >= self._options["BLANK"]
        salient = np.pad((np.abs(self.in_print_order(standard).values) >= least) & is_printed, ((0, 0), (0, 2)))
        if not salient.any():
            return table
        scale = " once standardised" if factoring.given.is_covariance else ""
        return table._replace(
            emphasis=salient, footnote=f"Marked: loadings of {least:g} or more in size{scale}. {table.footnote}".strip()
        )

    def structure(self) -> Iterator[Table]:
        if self._factoring.is_oblique:
            yield self._table("Rotated Structure Matrix", self._solution.structure, self._factoring.headings, False)

    def determinacy(self) -> Iterator[Text]:
        """Components are their scores, so the question does not arise for them."""
        if not self._factoring.is_components:
            values = scores.determinacy(self._solution, self._factoring.matrix)
            figures = {f"determinacy({number})": value for number, value in enumerate(values.tolist(), 1)}
            each = ", ".join("unknown" if np.isnan(value) else f"{value:.3f}" for value in values)
            scored = "complete cases' scores" if self._factoring.given.has_gaps else "its scores"
            yield Text(f"Determinacy (each factor's correlation with {scored}): {each}.", figures)

    def general_factor(self) -> Iterator[Table]:
        factoring = self._factoring
        if not factoring.recipe.has_general_factor:
            return
        from interp.stats.reliability import omegas

        found = omegas(self._solution.pattern, factoring.matrix)
        figures = {"Explained common variance": found.explained_common_variance}
        footnote = "There is no omega for components, which count error as common. Use METHOD=MLA or ULS."
        if not factoring.is_components:
            figures = {"Omega total": found.total, "Omega hierarchical": found.hierarchical} | figures
            summed = "variables" if factoring.given.is_covariance else "standardised variables"
            summed = "latent variables behind the categories" if factoring.given.is_latent else summed
            backwards = listing(
                factoring.given.names.pick(np.flatnonzero(found.is_reversed)), most=len(found.is_reversed)
            )
            footnote = f"The omegas are for the sum of the {summed}" + (
                f", with {backwards} reversed." if backwards else "."
            )
        yield Table(
            "The general factor", Matrix.of(list(figures.values()), columns=figures), numbered=False, footnote=footnote
        )

    def coefficients(self) -> Iterator[Table]:
        factoring = self._factoring
        method = "" if factoring.is_components else "Regression method. "
        applies = (
            f"{method}They apply to the {'centred' if factoring.given.is_covariance else 'standardised'} variables."
        )
        table = self.in_print_order(factoring.coefficients())
        yield Table("Factor Score Coefficients", table, footnote=applies, rows_are_variables=True)

    def errors(self, found: Uncertainty) -> Iterator[Table]:
        headings, (errors, lower, upper) = self._factoring.headings, found.pattern
        yield Table(
            "Standard errors of the loadings",
            self.in_print_order(errors),
            footnote=found.source,
            rows_are_variables=True,
        )
        limits = np.dstack([lower, upper]).reshape(len(lower), -1)
        ends = Names(f"{end}({number})" for number in range(1, len(headings) + 1) for end in ("Lower", "Upper"))
        spans = [
            ColumnGroup(name, range(2 * place, 2 * place + 2))
            for place, name in enumerate(headings)
            if not name.isdigit()
        ]
        yield Table(
            "95% intervals for the loadings", self.in_print_order(limits, ends), groups=spans, rows_are_variables=True
        )
        if self._factoring.is_oblique:
            pairs = list(combinations(range(len(headings)), 2))
            rows = [[each[pair] for each in (self._solution.phi, *found.phi)] for pair in pairs]
            names = [f"{headings[first]} with {headings[second]}" for first, second in pairs]
            yield Table(
                "95% intervals for the factors' correlations",
                Matrix.of(rows, names, ["Correlation", "SE", "Lower", "Upper"]),
            )
