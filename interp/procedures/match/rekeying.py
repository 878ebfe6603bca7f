"""REKEY: reflects the variables that a solution has keyed the other way."""

from __future__ import annotations

import numpy as np

from interp.errors import listing
from interp.procedures.match.loadings import Loadings
from interp.stats.differences import reversed_variables


def rekeyed(solutions: list[Loadings]) -> tuple[list[Loadings], str]:
    """All solutions keyed as the first is, and what was done, in words."""
    first, *others = solutions
    changed, sentences = [first], []
    for solution in others:
        found = reversed_variables(first.loadings, solution.loadings)
        keying = np.where(found, -1.0, 1.0)[:, None]
        changed.append(solution._replace(loadings=solution.loadings * keying, keying=keying))
        if found.any():
            names = first.variables or solution.variables or [f"variable {place + 1}" for place in range(len(found))]
            chosen = listing((names[place] for place in np.flatnonzero(found)), most=40)
            sentences.append(f"In {solution.title}, REKEY reflected {chosen}, which looked keyed the other way.")
    return changed, " ".join(sentences) or "REKEY found no variable that looks keyed the other way."
