"""Small tools for stacks of matrices."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]


def diagonal(stack: NDArray[Any]) -> NDArray[Any]:
    return np.diagonal(stack, axis1=-2, axis2=-1)


def outer(vectors: NDArray[Any]) -> NDArray[Any]:
    products: NDArray[Any] = vectors[..., :, None] * vectors[..., None, :]
    return products


def inner(a: Floats, b: Floats) -> Floats:
    """The sum of the products of corresponding cells, for each matrix of a stack."""
    products: Floats = np.einsum("...ij,...ij->...", a, b)
    return products


def column_norms(stack: Floats) -> Floats:
    norms: Floats = np.sqrt(np.einsum("...ij,...ij->...j", stack, stack))[..., None, :]
    return norms


def standardised(covariance: Floats) -> Floats:
    scaled: Floats = covariance / outer(np.sqrt(diagonal(covariance)))
    return scaled


def batches(total: int, cells_each: float, cells: float = 1 << 18) -> list[range]:
    """Cut a number of like jobs into even runs of up to so many cells, which then stay in the processor's cache."""
    most = max(int(cells // max(cells_each, 1)), 1)
    size = math.ceil(total / math.ceil(total / most)) if total else 1
    return [range(start, min(start + size, total)) for start in range(0, total, size)]


def joined(parts: Iterable[Any]) -> Any:
    """One record of stacks from several, field by field."""
    records = list(parts)
    return type(records[0])(*map(np.concatenate, zip(*records, strict=True)))
