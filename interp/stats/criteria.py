"""Rotation criteria. From a stack of loadings and a setting, each gives the values to minimise and their gradients.

The loadings are stored a factor after another. A product written `(b @ a.mT).mT` keeps that order, and so stays quick.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from interp.stats.arrays import Floats, inner

Criterion = Callable[[Floats, Floats], tuple[Floats, Floats]]


def _column_means(stack: Floats) -> Floats:
    means: Floats = np.full((1, stack.shape[-2]), 1 / stack.shape[-2]) @ stack
    return means


def orthomax(loadings: Floats, gamma: Floats) -> tuple[Floats, Floats]:
    squares = loadings * loadings
    shortfall = gamma * _column_means(squares) - squares
    return inner(squares, shortfall) / 4, loadings * shortfall


def oblimin(loadings: Floats, gamma: Floats) -> tuple[Floats, Floats]:
    squares = loadings * loadings
    others = ((1 - np.eye(loadings.shape[-1])) @ squares.mT).mT
    if gamma.any():
        others -= gamma * _column_means(others)
    return inner(squares, others) / 4, loadings * others


def geomin(loadings: Floats, delta: Floats) -> tuple[Floats, Floats]:
    count = loadings.shape[-1]
    squares = loadings * loadings + delta
    means = np.exp(np.full((1, count), 1 / count) @ np.log(squares).mT).mT
    return means.sum(axis=(-2, -1)), loadings / squares * (means * (2 / count))


def target(loadings: Floats, aim: Floats) -> tuple[Floats, Floats]:
    """The squared distance to the cells of the target that are not missing."""
    gap = np.where(np.isnan(aim), 0, loadings - aim)
    return inner(gap, gap), 2 * gap


def crawford_ferguson(loadings: Floats, kappa: Floats) -> tuple[Floats, Floats]:
    """Complexity within the rows, and with the weight kappa within the columns."""
    squares = loadings * loadings
    in_row, in_column = squares.sum(axis=-1, keepdims=True), squares.sum(axis=-2, keepdims=True)
    others = (1 - kappa) * in_row + kappa * in_column - squares
    return inner(squares, others) / 4, loadings * others


def beside_a_general_factor(criterion: Criterion) -> Criterion:
    """Jennrich and Bentler (2011): the criterion of all columns but the first, which is left free to be general."""

    def of_the_rest(loadings: Floats, setting: Floats) -> tuple[Floats, Floats]:
        value, gradient = criterion(loadings[..., 1:], setting)
        return value, np.concatenate([np.zeros_like(gradient[..., :1]), gradient], axis=-1)

    return of_the_rest
