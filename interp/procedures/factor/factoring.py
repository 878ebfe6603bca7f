"""One group's solution with what it was made from, and the reasons to doubt or refuse it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from interp.errors import SycError, counted, listing
from interp.model.matrix import Floats, LoadingKind, Matrix, Traits
from interp.model.names import Names, numbered
from interp.procedures.factor import general_factor
from interp.procedures.factor.input_matrix import InputMatrix
from interp.procedures.factor.naming import as_variables, like_the_first
from interp.procedures.factor.retaining import Retained
from interp.procedures.factor.solver import Solver
from interp.stats import diagnostics, scores, wide
from interp.stats.arrays import Indices
from interp.stats.criteria import orthomax
from interp.stats.extraction import METHODS
from interp.stats.factoring import Recipe, Solution, substantial, variances

if TYPE_CHECKING:
    from interp.procedures.factor.gaps import Completion
    from interp.stats.bootstrap import Fitted


class Factoring(NamedTuple):
    given: InputMatrix
    retained: Retained
    smooth: bool
    solver: Solver
    ticket: int
    """By which the solver knows it."""
    completion: Completion | None = None
    """Under FIML."""
    names: Sequence[str] = ()
    """Those that FACTORS gave."""

    @property
    def matrix(self) -> Floats:
        """The one that was factored."""
        return self.completion.matrix if self.completion else self.given.matrix

    @property
    def variances(self) -> Floats:
        """Of the variables."""
        return np.diag(self.matrix) if self.completion else self.given.variances

    @property
    def recipe(self) -> Recipe:
        return self.solver.recipe

    @property
    def solution(self) -> Solution:
        return self.solver.solution(self.ticket)

    @property
    def is_first_group(self) -> bool:
        return self.ticket == 0

    @property
    def factors(self) -> Names:
        """As they are saved."""
        return as_variables(self.headings) if self.names else numbered("FACTOR", self.solution.pattern.shape[1])

    @property
    def headings(self) -> Names:
        if not self.names:
            return Names(map(str, range(1, self.solution.pattern.shape[1] + 1)))
        if self.is_first_group:
            return Names(self.names)
        return Names(like_the_first(self.names, self.solver.solution(0).pattern, self.solution.pattern))

    @property
    def rotation_name(self) -> str:
        recipe, row = self.recipe, self.recipe.row
        name = f"orthogonal {recipe.rotation}" if recipe.orthogonal else recipe.rotation
        if row.oblique_step:
            name += f", Power = {recipe.power:g}"
        elif not row.takes_target and (row.option or row.criterion is orthomax):
            name += f", {row.option.title() or 'Gamma'} = {recipe.setting_for(self.retained.number):g}"
        return f"Schmid-Leiman from {name}" if recipe.schmid else name

    @property
    def is_components(self) -> bool:
        return self.recipe.is_components

    @property
    def noun(self) -> str:
        return "component" if self.is_components else "factor"

    @property
    def is_oblique(self) -> bool:
        return self.recipe.is_oblique and self.retained.number > 1

    @property
    def is_rotated(self) -> bool:
        return self.recipe.rotates and self.retained.number > 1

    @property
    def order_by_factor(self) -> Indices:
        """The variables under the factor on which each loads most, a general one apart, and there by size."""
        first = 1 if self.recipe.has_general_factor else 0
        sizes = np.abs(self.solution.pattern[:, first:])
        return np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))

    def axis_label(self, place: int) -> str:
        share = variances(self.solution.pattern, self.solution.phi)[place] / self.variances.sum()
        name = self.headings[place] if self.names else f"{self.noun.title()} {self.headings[place]}"
        return f"{name} ({share:.1%})"

    @property
    def residuals(self) -> Floats:
        unrotated = self.solution.unrotated
        return self.given.matrix - unrotated @ unrotated.T

    @property
    def root_mean_square_residual(self) -> float:
        if self.given.components is None:
            return diagnostics.root_mean_square_residual(self.residuals)
        return wide.root_mean_square_product(self.given.components[:, self.retained.number :])

    def review(self) -> Iterator[str]:
        """Warnings, or an error if the solution cannot be trusted."""
        solution, recipe = self.solution, self.recipe
        real = int(substantial(solution.unrotated, np.sqrt(self.variances)).sum())
        if real < self.retained.number and not self.is_components:
            hint = f"Use NUMBER={real}." if real else "The variables are uncorrelated."
            message = f"The data hold only {counted(real, 'common factor')}: another would have no loadings."
            raise SycError(message, hint=hint)
        if not solution.rotated:
            hint = "The factors may have fallen together. Try a lower GAMMA, fewer factors or more STARTS."
            raise SycError(f"The {recipe.rotation} rotation did not converge from any start.", hint=hint)
        yield from self.given.doubts
        if not solution.converged:
            failure = f"The extraction did not converge in {counted(int(solution.iterations), 'iteration')}."
            if recipe.iterations is None:
                raise SycError(failure, hint="There may be more factors than the data support.")
            yield f"{failure} Leave out ITER to run it to the end."
        yield from self.cautions()

    def cautions(self) -> list[str]:
        found = [self.tie_sentence(), self.heywood_sentence()]
        if self.recipe.has_general_factor:
            found += general_factor.doubts(self.solution, self.matrix, self.recipe, self.given.names, self.headings)
        return [sentence for sentence in found if sentence]

    def heywood_sentence(self) -> str:
        if not METHODS[self.recipe.method].weights or not self.solution.heywood.any():
            return ""
        names = self.given.names.pick(np.flatnonzero(self.solution.heywood))
        advice = "Too many factors or too few cases are the usual causes."
        return f"Heywood case: the uniqueness of {listing(names)} is at its lower bound, .005. {advice}"

    def tie_sentence(self) -> str:
        """Any mixture of the eigenvectors of equal eigenvalues would do as well as the ones that were found."""
        values, kept = self.given.eigenvalues, self.retained.number
        ties = np.flatnonzero(np.isclose(values[1:], values[:-1], rtol=1e-8, atol=0)[:kept]) + 1
        noun = f"{self.noun}s"
        if kept in ties:
            return (
                f"Eigenvalues {kept} and {kept + 1} are tied, so the cut between them is arbitrary: other {noun} would"
                " fit as well. Choose a NUMBER that keeps all of the tied ones, or none."
            )
        if len(ties) and not self.recipe.rotates:
            return f"Eigenvalues {ties[0]} and {ties[0] + 1} are tied, so the directions of those {noun} are arbitrary."
        return ""

    def by_factor(self, values: Floats, kind: LoadingKind | None = None) -> Matrix:
        """A variables-by-factors matrix that knows which way it lies."""
        kind = "orthogonal" if kind and not self.is_oblique else kind
        traits = Traits(loadings=kind, variables_in="rows", converged=bool(self.solution.converged))
        return Matrix(values, self.given.names, self.factors, traits)

    def coefficients(self, method: str = "REGRESSION") -> Floats:
        """Components have exact scores, which every method but Anderson and Rubin's gives."""
        if self.recipe.schmid and method != "REGRESSION":
            raise SycError(
                "A Schmid-Leiman solution has more factors than dimensions, so only regression scores exist."
            )
        if not self.is_components:
            return scores.COEFFICIENTS[method](self.solution, self.matrix)
        if method == "ANDERSON" and self.is_oblique:
            raise SycError("Oblique components have exact scores, which correlate.", hint="Use SCORES alone.")
        return scores.component_coefficients(self.solution)

    def fitted(self, n: float | None = None) -> Fitted | None:
        """What refitting needs, if the number of cases is known. `n` is for a matrix that does not tell it."""
        from interp.stats.bootstrap import Fitted

        given, size = self.given, self.given.n or n
        if not size:
            return None
        kept = given.sample.kept if given.sample else None
        return Fitted(
            given.cases,
            kept,
            given.measure,
            self.smooth,
            self.matrix if given.components is None else None,
            self.recipe,
            self.solution,
            size,
            is_fiml=bool(given.gaps),
        )
