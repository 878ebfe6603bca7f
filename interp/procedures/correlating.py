"""What the procedures that start from a matrix of association share."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from interp.declarations.options import Option
from interp.errors import listing
from interp.model.matrix import Floats, Matrix
from interp.model.names import Names
from interp.runtime.dataset import Dataset
from interp.stats.moments import Cases

DELETION = (
    Option("LISTWISE", "Use only the complete cases. This is the default.", one_of="deletion"),
    Option("PAIRWISE", "For each pair of variables, use the cases that have both.", one_of="deletion"),
)


def lower_triangle(values: Floats, names: Names) -> Matrix:
    return Matrix(np.where(np.tri(len(values), dtype=bool), values, np.nan), names, names)


def cases_sentence(data: Dataset, given: Cases, used: Cases, fewest: float, deletion: str) -> str:
    """The cases used and dropped, and each setting that picked or weighted them. Some pair has only the `fewest`."""
    rule = deletion if deletion == "FIML" else deletion.lower()
    sentence = f"Cases: {used.total:,.0f} used, {given.total - used.total:,.0f} dropped for missing values ({rule})."
    if fewest < used.total:
        sentence += f" The fewest for a pair is {fewest:,.0f}" + (
            "." if deletion == "FIML" else ", which is taken as N."
        )
    return " ".join([sentence, *data.settings()])


def perfect_pairs(latent_correlations: Floats, names: Names) -> Iterator[str]:
    """A warning, if there are any."""
    is_perfect = np.tril(np.abs(latent_correlations) == 1, -1)
    pairs = [f"{names[j]} with {names[i]}" for i, j in np.argwhere(is_perfect)]
    if pairs:
        yield f"Empty cells in their table put the estimate at 1 or -1 for {listing(pairs)}."
