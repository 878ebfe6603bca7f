"""Distributions: cumulative (CF), density (DF), inverse (IF) and random (RN)."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from interp.declarations.functions import Function
from interp.expressions.operands import Application, Operand
from interp.model.matrix import Floats, Matrix


class Distribution(NamedTuple):
    """Each formula takes `scipy.special` or a random generator first, and the parameters last."""

    letter: str
    title: str
    parameters: str
    defaults: tuple[float, ...]
    valid: Callable[..., Any]
    cumulative: Callable[..., Floats]
    density: Callable[..., Floats]
    inverse: Callable[..., Floats]
    draw: Callable[..., Floats]


def _f_density(s: Any, x: Floats, a: Floats, b: Floats) -> Floats:
    log = s.xlogy(a / 2 - 1, x) + a / 2 * np.log(a / b) - (a + b) / 2 * np.log1p(a * x / b) - s.betaln(a / 2, b / 2)
    return np.where(x < 0, 0, np.exp(log))


def _chi_square_density(s: Any, x: Floats, df: Floats) -> Floats:
    return np.where(x < 0, 0, np.exp(s.xlogy(df / 2 - 1, x / 2) - x / 2 - s.gammaln(df / 2)) / 2)


_DISTRIBUTIONS = (
    Distribution(
        letter="Z",
        title="normal",
        parameters="mean,sd",
        defaults=(0, 1),
        valid=lambda mean, sd: sd >= 0,
        cumulative=lambda s, x, mean, sd: s.ndtr((x - mean) / sd),
        density=lambda s, x, mean, sd: np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)),
        inverse=lambda s, p, mean, sd: mean + sd * s.ndtri(p),
        draw=lambda random, shape, mean, sd: mean + sd * random.standard_normal(shape),
    ),
    Distribution(
        letter="T",
        title="t",
        parameters="df",
        defaults=(),
        valid=lambda df: df > 0,
        cumulative=lambda s, x, df: s.stdtr(df, x),
        density=lambda s, x, df: np.exp(-(df + 1) / 2 * np.log1p(x * x / df) - s.betaln(df / 2, 0.5)) / np.sqrt(df),
        inverse=lambda s, p, df: s.stdtrit(df, p),
        draw=lambda random, shape, df: random.standard_t(df, shape),
    ),
    Distribution(
        letter="F",
        title="F",
        parameters="df1,df2",
        defaults=(),
        valid=lambda a, b: (a > 0) & (b > 0),
        cumulative=lambda s, x, a, b: s.fdtr(a, b, np.maximum(x, 0)),
        density=_f_density,
        inverse=lambda s, p, a, b: s.fdtri(a, b, p),
        draw=lambda random, shape, a, b: random.f(a, b, shape),
    ),
    Distribution(
        letter="X",
        title="chi-square",
        parameters="df",
        defaults=(),
        valid=lambda df: df > 0,
        cumulative=lambda s, x, df: s.chdtr(df, np.maximum(x, 0)),
        density=_chi_square_density,
        inverse=lambda s, p, df: 2 * s.gammaincinv(df / 2, p),
        draw=lambda random, shape, df: random.chisquare(df, shape),
    ),
    Distribution(
        letter="U",
        title="uniform",
        parameters="low,high",
        defaults=(0, 1),
        valid=lambda low, high: low <= high,
        cumulative=lambda s, x, low, high: np.clip((x - low) / (high - low), 0, 1),
        density=lambda s, x, low, high: np.where(np.isnan(x), np.nan, ((x >= low) & (x <= high)) / (high - low)),
        inverse=lambda s, p, low, high: np.where((p < 0) | (p > 1), np.nan, low + p * (high - low)),
        draw=lambda random, shape, low, high: low + (high - low) * random.random(shape),
    ),
)


def _completed(distribution: Distribution, given: tuple[Floats, ...]) -> list[Floats]:
    return [*given, *(np.full((1, 1), default) for default in distribution.defaults[len(given) :])]


def _formula(distribution: Distribution, formula: Callable[..., Floats]) -> Callable[..., Matrix]:
    def compute(x: Floats, *given: Floats) -> Floats:
        from scipy import special

        parameters = _completed(distribution, given)
        return np.where(distribution.valid(*parameters), formula(special, x, *parameters), np.nan)

    return lambda application, *operands: application.by_element(compute, operands)


def _random(distribution: Distribution) -> Callable[..., Matrix]:
    def apply(application: Application, *operands: Operand) -> Matrix:
        def draw(*given: Floats) -> Floats:
            parameters = _completed(distribution, given)
            height = 1 if application.cases is None else application.cases
            shape = np.broadcast_shapes((height, 1), *(each.shape for each in parameters))
            valid = distribution.valid(*parameters)
            usable = (np.where(valid, each, 1) for each in parameters)
            return np.where(valid, distribution.draw(application.environment.random(), shape, *usable), np.nan)

        return application.by_element(draw, operands) if operands else Matrix(draw())

    return apply


def _functions(distribution: Distribution) -> Iterator[Function]:
    letter, title, parameters = distribution.letter, distribution.title, distribution.parameters
    if distribution.defaults:
        after_x, of_random = f"[,{parameters}]", f"[{parameters}]"
        values, random_values = [], ["M(2,3,0)", "1"]
    else:
        after_x, of_random = f",{parameters}", parameters
        values = ["5" for _ in parameters.split(",")]
        random_values = ["M(2,3,5)", *values[1:]]
    for suffix, first, help, formula in (
        ("CF", "x", f"The probability that a {title} variable is below x.", distribution.cumulative),
        ("DF", "x", f"The {title} density at x.", distribution.density),
        ("IF", "p", f"The value that a {title} variable is below with probability p.", distribution.inverse),
    ):
        example = f"{letter}{suffix}({', '.join(['.95', *values])})"
        yield Function(letter + suffix, first + after_x, help, example, _formula(distribution, formula))
    help = f"A random {title} value for each case or, in MAT, for each cell of the arguments."
    yield Function(f"{letter}RN", of_random, help, f"{letter}RN({', '.join(random_values)})", _random(distribution))


DISTRIBUTIONS = [function for distribution in _DISTRIBUTIONS for function in _functions(distribution)]
