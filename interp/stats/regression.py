"""A linear regression, and what it says of each case (Belsley, Kuh and Welsch 1980)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from interp.errors import SycError, counted, listing
from interp.limits import require_countable
from interp.stats import lapack
from interp.stats.arrays import Floats
from interp.stats.association import too_large_error
from interp.stats.least_squares import (
    LEAST_SQUARABLE,
    MOST_CELLS_REFINED,
    ROUNDING,
    blocks_of,
    centred,
    mean_of,
    redundant_columns,
    refined,
    residuals_of,
    triangle_of,
)
from interp.stats.moments import Cases
from interp.stats.threads import in_parallel


class Durbin(NamedTuple):
    d: float
    autocorrelation: float


class Collinearity(NamedTuple):
    eigenvalues: Floats
    condition_indices: Floats
    variance_proportions: Floats
    """A row for each coefficient, and a column for each eigenvalue."""


class Influence(NamedTuple):
    """For each case. One with a frequency stands for each of its repeats."""

    estimate: Floats
    residual: Floats
    leverage: Floats
    cook: Floats
    student: Floats
    """The residual over its standard error, with the case left out of that. Infinite if the others fit exactly."""
    standard_error: Floats
    """That of the estimate."""


@dataclass
class Regression:
    """The last variable of the cases on the others. Where there is a constant, it is the first coefficient."""

    cases: Cases
    has_constant: bool
    centre: Floats
    """The means or, without a constant, zeros."""
    root: Floats
    """The triangle R of the centred and weighted variables: R'R holds their sums of squares and products."""
    coefficients: Floats
    residuals: Floats

    @property
    def n(self) -> float:
        return self.cases.total

    @property
    def model_df(self) -> int:
        return len(self.slopes)

    @property
    def residual_df(self) -> float:
        return self.n - len(self.coefficients)

    @cached_property
    def _total_mass(self) -> float:
        mass = self.cases.mass
        return float(self.cases.size if mass is None else mass.sum())

    @property
    def slopes(self) -> Floats:
        return self.coefficients[1:] if self.has_constant else self.coefficients

    @cached_property
    def model_squares(self) -> float:
        return float((self.root[:-1, -1] ** 2).sum())

    @cached_property
    def residual_squares(self) -> float:
        mass = self.cases.mass
        return float(self.residuals @ (self.residuals if mass is None else self.residuals * mass))

    @property
    def mean_square(self) -> float:
        return self.residual_squares / self.residual_df

    @property
    def r_squared(self) -> float:
        return self.model_squares / (self.model_squares + self.residual_squares)

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * (self.residual_df + self.model_df) / self.residual_df

    @property
    def f_ratio(self) -> float:
        if not (self.model_df and self.mean_square):
            return np.nan
        return self.model_squares / self.model_df / self.mean_square

    @property
    def f_p(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(self.model_df, self.residual_df, self.f_ratio))

    @cached_property
    def _inverse_root(self) -> Floats:
        inverse: Floats = lapack.inv(self.root[:-1, :-1])
        return inverse

    @cached_property
    def unscaled_covariance(self) -> Floats:
        """The inverse of X'X."""
        factor = self._inverse_root
        if self.has_constant:
            first_row = np.concatenate([[self._total_mass**-0.5], -self.centre[:-1] @ factor])
            factor = np.vstack([first_row, np.pad(factor, ((0, 0), (1, 0)))])
        return factor @ factor.T

    @cached_property
    def standard_errors(self) -> Floats:
        errors: Floats = np.sqrt(np.diag(self.unscaled_covariance) * self.mean_square)
        return errors

    @property
    def t(self) -> Floats:
        return self.coefficients / np.where(self.standard_errors > 0, self.standard_errors, np.nan)

    @property
    def p(self) -> Floats:
        from scipy.special import stdtr

        tails: Floats = 2 * stdtr(self.residual_df, -np.abs(self.t))
        return tails

    @property
    def limits(self) -> Floats:
        """The 95% limits, a row for each coefficient."""
        from scipy.special import stdtrit

        reach = stdtrit(self.residual_df, 0.975) * self.standard_errors
        return np.column_stack([self.coefficients - reach, self.coefficients + reach])

    @property
    def standard_slopes(self) -> Floats:
        lengths = np.linalg.norm(self.root, axis=0)
        standard: Floats = self.slopes * lengths[:-1] / lengths[-1]
        return standard

    @property
    def tolerances(self) -> Floats:
        """The share of each predictor's sum of squares that the others leave."""
        shares: Floats = 1 / ((self._inverse_root**2).sum(axis=1) * (self.root[:, :-1] ** 2).sum(axis=0))
        return shares

    def collinearity(self) -> Collinearity:
        """From the uncentred columns scaled to length 1, the constant among them."""
        root = self.root[:-1, :-1]
        if self.has_constant:
            first_row = np.sqrt(self._total_mass) * np.concatenate([[1], self.centre[:-1]])
            root = np.vstack([first_row, np.pad(root, ((0, 0), (1, 0)))])
        _, singular, vectors = lapack.svd(root / np.linalg.norm(root, axis=0))
        variances = (vectors.T / singular) ** 2
        return Collinearity(singular**2, singular[0] / singular, variances / variances.sum(axis=1, keepdims=True))

    @cached_property
    def _weighted_residuals(self) -> Floats:
        return self.residuals if self.cases.weight is None else self.residuals * np.sqrt(self.cases.weight)

    def durbin_watson(self) -> Durbin:
        """In the order of the cases. The repeats of a case with a frequency follow it."""
        errors, frequency = self._weighted_residuals, self.cases.frequency
        total = self.residual_squares or np.nan
        repeats = 0 if frequency is None else (frequency - 1) @ errors**2
        return Durbin(float((np.diff(errors) ** 2).sum() / total), float((errors[1:] @ errors[:-1] + repeats) / total))

    @cached_property
    def influence(self) -> Influence:
        inverse = np.ascontiguousarray(self._inverse_root.T)

        def distances(rows: slice) -> Floats:
            turned = inverse @ centred(self.cases, self.centre, rows)[:-1]
            squares: Floats = np.einsum("ij,ij->j", turned, turned)
            return squares

        variance = np.concatenate(list(in_parallel(distances, blocks_of(self.cases))))
        if self.has_constant:
            variance += 1 / self._total_mass
        leverage = variance if self.cases.weight is None else variance * self.cases.weight
        # A case with a leverage of 1 is fitted exactly whatever its value, so its residual tells nothing.
        rest = np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan)
        internal = self._weighted_residuals / np.sqrt((self.mean_square or np.nan) * rest)
        df = self.residual_df
        left_to_others = np.where(df - internal**2 > 100 * ROUNDING * df, df - internal**2, 0)
        student = internal * np.sqrt((df - 1 or np.nan) / left_to_others)
        cook = internal**2 * leverage / (rest * len(self.coefficients))
        estimate = self.cases.variables[-1] - self.residuals
        return Influence(estimate, self.residuals, leverage, cook, student, np.sqrt(variance * self.mean_square))

    def leverage_limit(self, chance: float) -> float:
        """With normal predictors, some case would pass this by that chance at most (Bonferroni)."""
        from scipy.special import betaincinv

        least = 1 / self.n if self.has_constant else 0
        return float(least + (1 - least) * (1 - betaincinv(self.residual_df / 2, self.model_df / 2, chance / self.n)))

    def student_limit(self, chance: float) -> float:
        """With normal errors, some case would pass this, either way, by that chance at most (Bonferroni)."""
        from scipy.special import stdtrit

        return float(-stdtrit(self.residual_df - 1, chance / self.n / 2))

    def cook_limit(self) -> float:
        """Beyond this, leaving the case out moves the coefficients outside their 50% region (Cook 1977)."""
        from scipy.special import fdtri

        return float(fdtri(len(self.coefficients), self.residual_df, 0.5))


def regress(cases: Cases, names: Sequence[str], has_constant: bool) -> Regression:
    """Regress the last variable on the others. The cases are complete."""
    _require_enough(cases, names, has_constant)
    mass = cases.mass
    centre = np.array([mean_of(values, mass) if has_constant else 0 for values in cases.variables])
    root = triangle_of(cases, centre)
    if not np.isfinite((root**2).sum()):
        raise too_large_error()
    if any(0 < reach < LEAST_SQUARABLE for reach in np.abs(root).max(axis=0)):
        raise SycError("The values are too small for their squares to be computed.", hint="Rescale them with LET.")
    sizes = np.hypot(np.linalg.norm(root, axis=0), centre * np.sqrt(cases.size if mass is None else mass.sum()))
    _require_independent(root, sizes, names, has_constant)
    slopes = lapack.solve(root[:-1, :-1], root[:-1, -1])
    constant = centre[-1] - centre[:-1] @ slopes
    if cases.size * len(centre) <= MOST_CELLS_REFINED:
        constant, slopes = refined(cases, centre, root, constant, slopes, has_constant)
    is_exact = abs(root[-1, -1]) <= ROUNDING * (sizes[-1] + np.abs(slopes) @ sizes[:-1]) / 10
    residuals = np.zeros(cases.size) if is_exact else residuals_of(cases, centre, slopes)
    coefficients = np.concatenate([[constant], slopes]) if has_constant else slopes
    return Regression(cases, has_constant, centre, root, coefficients, residuals)


def _require_enough(cases: Cases, names: Sequence[str], has_constant: bool) -> None:
    require_countable(cases.total)
    effects = ["CONSTANT", *names[:-1]] if has_constant else names[:-1]
    if cases.total <= len(effects):
        raise SycError(
            f"There {'is' if cases.total == 1 else 'are'} {counted(cases.total, 'complete case')}, which is too few"
            f" for the {counted(len(effects), 'coefficient')} of {listing(effects)}.",
            hint=f"It takes at least {len(effects) + 1}. Leave out predictors, above all those with many gaps.",
        )


def _require_independent(root: Floats, sizes: Floats, names: Sequence[str], has_constant: bool) -> None:
    spreads = np.linalg.norm(root, axis=0)
    is_flat = spreads <= ROUNDING * sizes
    if is_flat.any():
        place = int(is_flat.argmax())
        fault = "is constant" if has_constant else "is zero"
        is_response = place == len(names) - 1
        hint = "There is nothing to explain." if is_response else "Leave it out of the MODEL."
        raise SycError(f"{names[place]} {fault} over the cases used.", hint=hint)
    redundant = redundant_columns(root, sizes)
    if redundant[:-1].any():
        place = int(redundant.argmax())
        parts = np.abs(lapack.solve(root[:place, :place], root[:place, place])) * spreads[:place]
        others = [names[each] for each in np.flatnonzero(parts > 1e-6 * parts.max()).tolist()]
        raise SycError(
            f"The predictors {listing([*others, names[place]])} are collinear: the last follows from the rest.",
            hint="Their effects cannot be told apart. Leave one of them out of the MODEL.",
        )
