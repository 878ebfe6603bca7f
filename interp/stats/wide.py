"""Where variables outnumber cases, their square matrix is `root @ root.T`, and its components come from the root."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from interp.stats import lapack
from interp.stats.arrays import Floats
from interp.stats.linear import are_of_one_scale, eigen
from interp.stats.moments import Cases


class Centred(NamedTuple):
    means: Floats
    deviations: Floats
    root: Floats
    """Of the correlations: a row of length 1 for each variable, and a column for each case."""


def centred(cases: Cases) -> Centred:
    """Of complete cases. A constant has a deviation of exactly 0."""
    mass = np.ones(cases.size) if cases.mass is None else cases.mass
    shares, root = mass / mass.sum(), cases.block(slice(None))
    first = root[:, 0].copy()
    root -= first[:, None]  # So that a large offset takes no digits.
    offsets = root @ shares
    root -= offsets[:, None]
    sizes = np.abs(root).max(axis=1)
    root /= np.where(sizes > 0, sizes, 1)[:, None]  # So that no square overflows.
    root *= np.sqrt(shares)
    lengths = np.linalg.norm(root, axis=1)
    root /= np.where(lengths > 0, lengths, 1)[:, None]
    return Centred(first + offsets, sizes * lengths * np.sqrt(cases.total / (cases.total - 1)), root)


def component_loadings(root: Floats) -> Floats:
    """A column for each case, largest first. Their sums of squares are the eigenvalues that need not be 0."""
    if are_of_one_scale((root * root).sum(axis=1)):
        directions = eigen(root.T @ root)[1]
    else:  # Slower, but a variable on a huge scale takes no digits from the later components.
        directions = lapack.svd(lapack.qr(root, mode="r")).Vh.T
    loadings: Floats = root @ directions
    return loadings


def sum_of_squared_products(root: Floats) -> float:
    """That of the cells of `root @ root.T` off its diagonal."""
    return max(float(((root.T @ root) ** 2).sum() - ((root**2).sum(axis=1) ** 2).sum()), 0.0)


def root_mean_square_product(root: Floats) -> float:
    return math.sqrt(sum_of_squared_products(root) / (len(root) * (len(root) - 1)))
