"""Fits a stated model to one group's cases, or names what stands in the way."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product

import numpy as np

from interp.errors import SycError, counted, listing
from interp.limits import require_countable, require_memory
from interp.model.labels import Display
from interp.model.matrix import Floats, missing
from interp.procedures.equations import Effect
from interp.procedures.glm.model import Statements
from interp.procedures.grouping import levels_of
from interp.runtime.dataset import Dataset, Group, members_by_code
from interp.stats import designs, lapack
from interp.stats.association import too_large_error
from interp.stats.designs import Term
from interp.stats.linear_model import LinearModel, reduced
from interp.stats.moments import Cases

MOST_COEFFICIENTS = 5000


def is_category(data: Dataset, name: str) -> bool:
    return name in data.categories or data.table.variable(name).type == "text"


class Fitted:
    def __init__(self, stated: Statements, data: Dataset, group: Group, display: Display) -> None:
        self.stated, self.data, self.group = stated, data, group
        self._places = {effect.key: place for place, effect in enumerate(stated.effects, int(stated.has_constant))}
        predictors = dict.fromkeys(name for effect in stated.effects for name in effect.variables)
        self._categories = [name for name in predictors if is_category(data, name)]
        self._require_well_formed()
        amounts = [name for name in predictors if name not in self._categories]
        numeric = group.cases([data.table.variable(name) for name in (*amounts, *stated.responses)])
        keys = [data.table.variable(name).take_rows(group.rows) for name in self._categories]
        self.is_complete = numeric.complete() & ~np.any([missing(key.values) for key in keys], axis=0)
        if not self.is_complete.any():
            raise SycError(f"No case has all of {listing([*stated.responses, *predictors])}.")
        rows, numeric = np.flatnonzero(self.is_complete), numeric.only(self.is_complete)
        require_countable(numeric.total)
        self.levels = [levels_of(key.take_rows(rows), display, MOST_COEFFICIENTS) for key in keys]
        self.cells, self.cell_of = designs.cells_of([each.codes for each in self.levels], len(rows))
        self.members = members_by_code(np.arange(len(rows)), self.cell_of)
        self.sizes = np.bincount(self.cell_of, numeric.frequency).astype(float)
        self._products = list(dict.fromkeys(filter(None, map(self._covariates_of, stated.effects))))
        require_memory(len(self._products) * len(rows), "The products in the model")
        values = dict(zip((*amounts, *stated.responses), numeric.variables, strict=True))
        self.means = {name: float(np.average(values[name], weights=numeric.frequency)) for name in amounts}
        """Of the covariates."""
        columns = [math.prod((values[name] for name in names[1:]), start=values[names[0]]) for names in self._products]
        self.cases = Cases([*columns, *(values[name] for name in stated.responses)], numeric.frequency, numeric.weight)
        self._require_filled()
        self._reduced = reduced(self.cases, self.members, stated.has_constant)
        self.model = self._model(dummies=())
        self._require_estimable()

    def _covariates_of(self, effect: Effect) -> tuple[str, ...]:
        return tuple(sorted(piece.name for piece in effect.pieces if piece.name not in self._categories))

    def _term(self, effect: Effect, dummies: tuple[str, ...] = ()) -> Term:
        parts, place_of = [], self._categories.index
        for name, within in effect.pieces:
            if name in self._categories:
                parts.append(designs.coded(self.cells, list(map(place_of, within)), place_of(name), name in dummies))
            elif within:
                parts.append(designs.indicators(self.cells, list(map(place_of, within))))
        covariates = self._covariates_of(effect)
        return Term(tuple(parts), self._products.index(covariates) + 1 if covariates else 0)

    def _model(self, dummies: tuple[str, ...]) -> LinearModel:
        terms = [self._term(effect, dummies) for effect in self.stated.effects]
        if self.stated.has_constant:
            terms.insert(0, Term((), 0))
        width, n = sum(term.width for term in terms), self.cases.total
        if width > MOST_COEFFICIENTS:
            raise SycError(f"This model has {width:,} coefficients, and the most is {MOST_COEFFICIENTS:,}.")
        if n <= width:
            hint = "With one case in each cell, leave the highest interaction out of a MODEL in the GLM module."
            message = (
                f"{counted(n, 'complete case')} leave nothing for the error, after {counted(width, 'coefficient')}."
            )
            raise SycError(message, hint=hint if self.levels else "Leave out predictors.")
        return LinearModel(self._reduced, terms, len(self.stated.responses), n)

    @cached_property
    def coded_as_asked(self) -> LinearModel:
        """For the coefficients. The tests always have effects coding, without which they would not be of Type III."""
        if not set(self.data.dummies) & set(self._categories):
            return self.model
        model = self._model(self.data.dummies)
        if len(model.redundant()) or not np.allclose(model.error.matrix, self.model.error.matrix, rtol=1e-7, atol=0):
            hint = "Add the terms that its interactions contain, or leave out DUMMY."
            raise SycError("With DUMMY, these terms would be another model.", hint=hint)
        return model

    def place_of(self, effect: Effect) -> int:
        """Among the model's terms."""
        if effect.key not in self._places:
            hint = f"It has {listing(self.stated.effects)}."
            raise SycError(f"{effect} is not a term of the model that was estimated.", hint=hint)
        return self._places[effect.key]

    def named(self, fixed: Mapping[int, int], in_full: bool = True) -> str:
        each = [
            (self.levels[category].variable, self.levels[category].names[level]) for category, level in fixed.items()
        ]
        return ", ".join(f"{variable} = {name}" if in_full else name for variable, name in each)

    def groups_of(self, term: Term) -> Iterator[tuple[dict[int, int], float]]:
        """Each combination of its categories' levels that occurs, with its number of cases."""
        combinations, of_cells = np.unique(self.cells[:, term.categories], axis=0, return_inverse=True)
        for levels, size in zip(combinations.tolist(), np.bincount(of_cells.ravel(), self.sizes), strict=True):
            yield dict(zip(term.categories, levels, strict=True)), float(size)

    def mean_rows(self, term: Term) -> Floats:
        """For each of its groups, the combination of coefficients that is its least-squares mean."""
        amounts = np.array([1, *(math.prod(self.means[name] for name in names) for names in self._products)])
        groups = np.unique(self.cells[:, term.categories], axis=0)
        return self.model.at_levels(term.categories, groups, amounts)

    def warnings(self) -> Iterator[str]:
        for effect in self.stated.effects:
            term = self.model.terms[self.place_of(effect)]
            if single := [self.named(fixed) for fixed, size in self.groups_of(term) if term.parts and size == 1]:
                yield f"In {effect}, only one case has {listing((f'({each})' for each in single), 'or', most=4)}."
            if lacking := self._lacking_under(effect):
                yield (
                    f"The model has {effect} without {listing(lacking)}, so it holds those effects at 0,"
                    " and its means and slopes need not be the groups' own. R would fit them within the interaction."
                )

    def _lacking_under(self, effect: Effect) -> list[Effect]:
        """An interaction's columns sum to 0 over each of its categories. The terms without one make up for that."""
        pieces = effect.pieces
        lower = [Effect(tuple(p for p in pieces if p != piece)) for piece in pieces if piece.name in self._categories]
        return [each for each in lower if each.pieces and each.key not in self._places]

    def _require_well_formed(self) -> None:
        stated = self.stated
        for name in stated.responses:
            if name in self.data.categories:
                raise SycError(
                    f"{name} is a CATEGORY, so it cannot be a dependent variable.", hint="CATEGORY alone ends that."
                )
        if self._categories and not stated.has_constant:
            raise SycError(
                "A model with categories needs CONSTANT.", hint="Add it. The groups' means are printed all the same."
            )
        for effect in stated.effects:
            own = [piece.name for piece in effect.pieces if piece.name in self._categories]
            within = [name for piece in effect.pieces for name in piece.within]
            if amount := next((name for name in within if name not in self._categories), None):
                raise SycError(
                    f"In {effect}, {amount} must be a category.", hint=f"Put CATEGORY {amount} before ESTIMATE."
                )
            if twice := next((name for name in own if own.count(name) > 1 or name in within), None):
                raise SycError(f"{effect} has the category {twice} twice.")

    def _require_filled(self) -> None:
        nested = {piece.name for effect in self.stated.effects for piece in effect.pieces if piece.within}
        for place, levels in enumerate(self.levels):
            if len(levels.names) < 2:
                raise SycError(f"{levels.variable} has only the value {levels.names[0]} among the cases used.")
            single = np.flatnonzero(np.bincount(self.cells[:, place], self.sizes) == 1).tolist()
            if single and levels.variable not in nested:
                groups = listing((levels.names[level] for level in single), most=6)
                hint = "If it is a measurement, make it a covariate. Otherwise RECODE or SELECT."
                raise SycError(f"{levels.variable} has a group of one case: {groups}.", hint=hint)
        for effect in self.stated.effects:
            term = self._term(effect)
            if term.width == 0:
                raise SycError(
                    f"{effect} cannot be estimated: it has only one level in each group that it lies within."
                )
            if empty := next(self._empty_cells(term), None):
                hint = "In the GLM module, leave that term out of the MODEL. Or RECODE to join some levels."
                raise SycError(f"{effect} cannot be estimated, since no case has {self.named(empty)}.", hint=hint)

    def _empty_cells(self, term: Term) -> Iterator[dict[int, int]]:
        if len(term.parts) < 2:
            return
        filled = {tuple(fixed.values()) for fixed, _ in self.groups_of(term)}
        for chosen in product(*(part.levels.tolist() for part in term.parts)):
            pairs = {
                pair
                for part, levels in zip(term.parts, chosen, strict=True)
                for pair in zip(part.categories, levels, strict=True)
            }
            fixed = dict(sorted(pairs, key=lambda pair: term.categories.index(pair[0])))
            if len(fixed) == len(pairs) and tuple(fixed.values()) not in filled:
                yield fixed

    def _require_estimable(self) -> None:
        model, stated = self.model, self.stated
        if not np.isfinite((model.root**2).sum()):
            raise too_large_error()
        redundant = model.redundant()
        if len(redundant) == 0:
            return
        column = int(redundant[0])
        if column >= model.width:
            name, earlier = stated.responses[column - model.width], stated.responses[: column - model.width]
            others = f", with {listing(earlier)}," if earlier else ""
            raise SycError(f"The model{others} fits {name} exactly, so there is no error against which to test it.")
        owners = np.repeat(stated.term_names, list(map(len, model.columns))).tolist()
        shares = np.abs(lapack.solve(model.root[:column, :column], model.root[:column, column]))
        shares *= np.linalg.norm(model.root[:, :column], axis=0)
        rivals = dict.fromkeys(owners[place] for place in np.flatnonzero(shares > 1e-6 * shares.max(initial=0)))
        rivals.pop(owners[column], None)
        cause = f"it cannot be told apart from {listing(rivals)}" if rivals else "it does not vary enough"
        hint = "Leave out a term. A category whose levels each lie in one level of another is nested, as in b(a)."
        raise SycError(f"{owners[column]} cannot be estimated: {cause}.", hint=hint)
