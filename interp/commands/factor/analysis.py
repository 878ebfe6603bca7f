"""Runs ESTIMATE for every group, and refuses a solution that cannot be trusted."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from interp.commands.common import groups_of, numeric_variables
from interp.commands.factor.retaining import Retained, retained, target_of
from interp.commands.factor.source import InputMatrix, source_of
from interp.errors import SycError, blame, counted, listing
from interp.expressions.operands import Operand
from interp.limits import require_memory
from interp.model.data import names_of
from interp.model.matrix import Floats, LoadingKind, Matrix, Traits
from interp.model.names import Names, numbered
from interp.runtime.binding import Call, Options
from interp.runtime.state import Runtime
from interp.stats import scores
from interp.stats.arrays import batches
from interp.stats.bootstrap import Fitted
from interp.stats.criteria import ROTATIONS
from interp.stats.factoring import Recipe, Solution, factor, substantial


class Analysis(NamedTuple):
    source: InputMatrix
    retained: Retained
    recipe: Recipe
    solution: Solution
    smooth: bool

    @property
    def factors(self) -> Names:
        return numbered("FACTOR", self.retained.number)

    @property
    def is_components(self) -> bool:
        return self.recipe.method == "PCA"

    @property
    def is_oblique(self) -> bool:
        return self.recipe.is_oblique and self.retained.number > 1

    def heywood_sentence(self) -> str:
        names = () if self.is_components else self.source.names.pick(np.flatnonzero(self.solution.heywood))
        advice = "Too many factors or too few cases are the usual causes."
        return (
            f"Heywood case: the uniqueness of {listing(names)} is at its lower bound, .005. {advice}" if names else ""
        )

    def tie_sentence(self) -> str:
        """Any mixture of the eigenvectors of equal eigenvalues would do as well as the ones that were found."""
        values, kept = self.source.eigenvalues, self.retained.number
        ties = np.flatnonzero(np.isclose(values[1:], values[:-1], rtol=1e-8, atol=0)[:kept]) + 1
        noun = "components" if self.is_components else "factors"
        if kept in ties:
            return (
                f"Eigenvalues {kept} and {kept + 1} are tied, so the cut between them is arbitrary: other {noun} would"
                " fit as well. Choose a NUMBER that keeps all of the tied ones, or none."
            )
        if len(ties) and self.recipe.rotation == "NONE":
            return f"Eigenvalues {ties[0]} and {ties[0] + 1} are tied, so the directions of those {noun} are arbitrary."
        return ""

    def by_factor(self, values: Floats, kind: LoadingKind | None = None) -> Matrix:
        """A variables-by-factors matrix that knows which way it lies."""
        kind = "orthogonal" if kind and not self.is_oblique else kind
        traits = Traits(loadings=kind, variables_in="rows", converged=bool(self.solution.converged))
        return Matrix(values, self.source.names, self.factors, traits)

    def kept(self) -> Matrix:
        loadings = self.by_factor(self.solution.pattern, "pattern")
        return loadings.having(loadings.traits._replace(solution=self))

    def coefficients(self, bartlett: bool = False) -> Floats:
        if self.is_components:
            return scores.component_coefficients(self.solution)
        formula = scores.bartlett_coefficients if bartlett else scores.regression_coefficients
        return formula(self.solution, self.source.matrix)

    def fitted(self) -> Fitted | None:
        """What a bootstrap needs, where the solution came from cases."""
        source = self.source
        if source.cases is None or source.association is None:
            return None
        kept = source.association.kept
        return Fitted(source.cases, kept, source.measure, self.smooth, source.matrix, self.recipe, self.solution)


def analyse(runtime: Runtime, call: Call) -> list[Analysis]:
    data, options, model = runtime.data, call.options, runtime.state.model
    chosen = [data.table.variable(name) for name in model] or numeric_variables(runtime, ())
    if len(chosen) < 2:
        raise SycError("Factoring needs at least two variables.")
    recipe = _recipe(runtime, options, names_of(chosen))
    sources, counts = [], []
    for group in groups_of(runtime):
        with group.named_in_errors():
            sources.append(source_of(runtime, options, chosen, group))
            counts.append(retained(runtime, options, sources[-1]))
            if isinstance(recipe.setting, np.ndarray) and (width := recipe.setting.shape[1]) != counts[-1].number:
                message = f"The target has {counted(width, 'column')} for {counted(counts[-1].number, 'factor')}."
                raise SycError(message, options.span("TARGET"))
    solutions = _solutions([source.matrix for source in sources], [each.number for each in counts], recipe)
    analyses = [
        Analysis(*parts, "SMOOTH" in options)
        for parts in zip(sources, counts, [recipe] * len(counts), solutions, strict=True)
    ]
    for analysis in analyses:
        with analysis.source.group.named_in_errors():
            _review(runtime, call, analysis)
    return analyses


def _solutions(matrices: list[Floats], counts: list[int], recipe: Recipe) -> list[Solution]:
    """Groups with the same number of factors are solved as one stack."""
    found: dict[int, Solution] = {}
    for count in set(counts):
        if recipe.rotation != "NONE":
            require_memory(4 * recipe.start_count * count**2, f"Rotating from {recipe.start_count:,} starts")
        alike = [place for place, each in enumerate(counts) if each == count]
        for batch in batches(len(alike), matrices[0].size):
            stack = factor(np.array([matrices[alike[place]] for place in batch]), count, recipe)
            found.update((alike[place], stack.at(offset)) for offset, place in enumerate(batch))
    return [found[place] for place in range(len(counts))]


def _recipe(runtime: Runtime, options: Options, names: Names) -> Recipe:
    rotation = options["ROTATE"]
    option = ROTATIONS[rotation].option if rotation in ROTATIONS else ""
    setting = _target(runtime, options, names) if option == "TARGET" else options[option] if option else None
    return Recipe(
        method=options["METHOD"],
        rotation=rotation,
        setting=setting,
        power=options["POWER"],
        kaiser=options["NORM"] == "KAISER",
        starts=options["STARTS"],
        iterations=options["ITER"],
        change=options["CONV"],
        seed=runtime.state.seed,
    )


def _target(runtime: Runtime, options: Options, names: Names) -> Floats:
    span = options.span("TARGET")
    with blame(span):
        target = target_of(runtime, options)
        values = Operand(target, span).numbers()
        if target.row_names:
            values = values[[target.row_names.require(name, "row of the target") for name in names]]
        if len(values) != len(names):
            raise SycError(
                f"The target needs a row for each of the {len(names)} variables, and it is {target.dimensions}."
            )
        if ((~np.isnan(values)).sum(axis=0) < values.shape[1] - 1).any():
            raise SycError(
                f"Each column of the target needs at least {counted(values.shape[1] - 1, 'value')} to fix its factor."
            )
    return values


def _review(runtime: Runtime, call: Call, analysis: Analysis) -> None:
    solution, recipe, label = analysis.solution, analysis.recipe, analysis.source.group.label
    real = int(substantial(solution.unrotated, analysis.source.matrix).sum())
    if real < analysis.retained.number and not analysis.is_components:
        hint = f"Use NUMBER={real}." if real else "The variables are uncorrelated."
        raise SycError(
            f"The data hold only {counted(real, 'common factor')}: another would have no loadings.", hint=hint
        )
    if not solution.rotated:
        hint = "The factors may have fallen together. Try a lower GAMMA, fewer factors or more STARTS."
        raise SycError(f"The {recipe.rotation} rotation did not converge from any start.", hint=hint)
    where = f"In the group {label}: " * bool(label)
    if not solution.converged:
        failure = f"The extraction did not converge in {counted(int(solution.iterations), 'iteration')}."
        if recipe.iterations is None:
            raise SycError(failure, hint="There may be more factors than the data support.")
        runtime.warn(f"{where}{failure} Leave out ITER to run it to the end.", call.span)
    for doubt in filter(None, [analysis.tie_sentence(), analysis.heywood_sentence()]):
        runtime.warn(where + doubt, call.span)
