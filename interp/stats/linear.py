"""Linear algebra that refuses what has no reliable answer, and gives vectors a fixed sign."""

from __future__ import annotations

import numpy as np

from interp.errors import SycError
from interp.stats import lapack
from interp.stats.arrays import Floats, diagonal, standardised

# Beyond this condition number, fewer than two digits of a solution can be trusted.
_SINGULAR = 1e14
_NEGLIGIBLE = 1e-8


def majority_signs(columns: Floats) -> Floats:
    """For each column, the sign that makes most of its cells positive or, on a tie, its first nonzero one."""
    size = np.abs(columns)
    signs = np.sign(columns) * (size > _NEGLIGIBLE * size.max(axis=-2, keepdims=True))
    first = np.take_along_axis(signs, np.abs(signs).argmax(axis=-2, keepdims=True), axis=-2)
    return np.where(signs.sum(axis=-2, keepdims=True) + first / 2 < 0, -1.0, 1.0)


def eigen(symmetric: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues, largest first, and their vectors as columns."""
    values, vectors = lapack.eigh(symmetric)
    return values[..., ::-1], vectors[..., ::-1]


def are_of_one_scale(variances: Floats) -> bool:
    """Whether plain `eigen` keeps the digits of the small eigenvalues."""
    return bool((variances.max(axis=-1) < 1e4 * variances.min(axis=-1)).all())


def graded_eigen(symmetric: Floats) -> tuple[Floats, Floats]:
    """As `eigen`, but keeping the small eigenvalues of covariances whose variables differ hugely in scale.

    Those come as the singular values of a root of the matrix, with its largest rows first.
    """
    variances = diagonal(symmetric)
    if variances.min() <= 0 or are_of_one_scale(variances):
        return eigen(symmetric)
    values, vectors = eigen(standardised(symmetric))
    if (values[..., -1] < -values[..., 0] / _SINGULAR).any():
        return eigen(symmetric)
    root = np.sqrt(variances)[..., None] * vectors * np.sqrt(np.maximum(values, 0))[..., None, :]
    order = np.argsort(-variances, axis=-1)[..., None]
    triangle = lapack.qr(np.take_along_axis(root, order, axis=-2).mT).R.mT
    left, singular, _ = lapack.svd(triangle)
    return singular**2, np.take_along_axis(left, order.argsort(axis=-2), axis=-2)


def solve(matrix: Floats, right: Floats) -> Floats:
    scaled, rows, columns = _equilibrated(matrix)
    # What the matrix does to a few arbitrary vectors shows its condition, at almost no cost.
    probes = np.sin(np.arange(1, len(matrix) + 1)[:, None] ** 2 * np.array([1.0, 2.0, 3.0]))
    try:
        solved = lapack.solve(scaled, np.hstack([right / rows, probes]))
    except np.linalg.LinAlgError:
        raise _singular() from None
    _require_conditioned(scaled, np.abs(solved[:, -3:]).max())
    return solved[:, :-3] / columns.T


def inverse(matrix: Floats) -> Floats:
    scaled, rows, columns = _equilibrated(matrix)
    try:
        inverted: Floats = lapack.inv(scaled)
    except np.linalg.LinAlgError:
        raise _singular() from None
    _require_conditioned(scaled, np.abs(inverted).sum(axis=1).max())
    inverted /= columns.T
    inverted /= rows.T
    return inverted


def _equilibrated(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Rows and columns scaled, by powers of two, so that units of measurement do not pass for singularity."""
    rows = np.ldexp(0.5, np.frexp(np.abs(matrix).max(axis=1, keepdims=True))[1])
    scaled = matrix / rows
    columns = np.ldexp(0.5, np.frexp(np.abs(scaled).max(axis=0, keepdims=True))[1])
    scaled /= columns
    return scaled, rows, columns


def _require_conditioned(scaled: Floats, size_of_inverse: float) -> None:
    if not np.abs(scaled).sum(axis=1).max() * size_of_inverse < _SINGULAR:
        raise _singular()


def _singular() -> SycError:
    return SycError(
        "This matrix is singular, or so nearly that no inverse could be trusted.",
        hint="One of its rows is a combination of the others. GINV gives the generalised inverse.",
    )


def fractional_power(symmetric: Floats, exponent: float) -> Floats:
    values, vectors = eigen(symmetric)
    noise = values[0] / _SINGULAR
    if values[-1] < -abs(noise):
        raise SycError(f"A fractional power needs eigenvalues of 0 or more, and one is {values[-1]:.3g}.")
    if exponent < 0 and values[-1] <= noise:
        raise _singular()
    powered: Floats = (vectors * np.where(values > noise, values, 0) ** exponent) @ vectors.T
    return powered


def sweep(matrix: Floats, pivots: list[int]) -> Floats:
    """Goodnight's sweep operator. Sweeping every pivot gives the inverse, and sweeping one twice undoes it."""
    swept = matrix.copy()
    for pivot in pivots:
        size = swept[pivot, pivot]
        if abs(size) <= 1e-12 * abs(matrix[pivot, pivot]):
            raise SycError(f"Pivot {pivot + 1} is zero: its column is a combination of those swept before it.")
        row, column = swept[pivot] / size, swept[:, pivot].copy()
        swept -= np.outer(column, row)
        swept[pivot], swept[:, pivot] = row, -column / size
        swept[pivot, pivot] = 1 / size
    return swept
