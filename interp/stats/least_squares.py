"""The arithmetic of least squares, which REGRESS and GLM share: the QR triangle of many cases, and refinement."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from interp.limits import require_memory
from interp.stats import lapack
from interp.stats.arrays import Flags, Floats, batches, standardised
from interp.stats.moments import Cases
from interp.stats.threads import in_parallel

# A predictor is redundant if the others leave this little of its spread, or only the rounding of its values.
_LEAST_SHARE_LEFT = 1e-7
ROUNDING = 1e-14
_CELLS_IN_A_BLOCK = 1 << 17
MOST_CELLS_REFINED = 1 << 20
LEAST_SQUARABLE = 1e-140
_MOST_CONDITION = 1000


def mean_of(values: Floats, mass: Floats | None) -> float:
    """The second pass makes the mean of a constant that very constant."""
    rough = np.average(values, weights=mass)
    return float(rough + np.average(values - rough, weights=mass))


def blocks_of(cases: Cases) -> list[slice]:
    width = len(cases.variables)
    runs = batches(cases.size, width, max(_CELLS_IN_A_BLOCK, 8 * width**2))
    return [slice(run.start, run.stop) for run in runs]


def centred(cases: Cases, centre: Floats, rows: slice) -> Floats:
    block = cases.block(rows)
    block -= centre[:, None]
    return block


def triangle_of(cases: Cases, centre: Floats) -> Floats:
    """The triangle of each block of cases, and then that of all those triangles stacked."""
    mass, width = cases.mass, len(centre)
    require_memory(40 * width**2, f"A model of {width:,} variables")

    def triangle(rows: slice) -> Floats:
        block = centred(cases, centre, rows)
        if mass is not None:
            block *= np.sqrt(mass[rows])
        if cases.size * width > MOST_CELLS_REFINED and _is_well_conditioned(products := block @ block.T):
            return np.asarray(lapack.cholesky(products).T)
        return np.asarray(lapack.qr(block.T, mode="r"))

    root = lapack.qr(np.vstack(list(in_parallel(triangle, blocks_of(cases)))), mode="r")
    return np.pad(root, ((0, width - len(root)), (0, 0)))


def _is_well_conditioned(products: Floats) -> bool:
    """Then their Cholesky factor is QR's triangle to about 13 digits, and takes a fifth of the time."""
    squares = np.diag(products)
    if not (np.isfinite(products).all() and squares.min() > LEAST_SQUARABLE):
        return False
    values = lapack.eigvalsh(standardised(products))
    return bool(values[0] * _MOST_CONDITION > values[-1])


def residuals_of(cases: Cases, centre: Floats, slopes: Floats) -> Floats:
    weights = np.append(-slopes, 1)
    return np.concatenate(list(in_parallel(lambda rows: weights @ centred(cases, centre, rows), blocks_of(cases))))


def refined(
    cases: Cases, centre: Floats, root: Floats, constant: float, slopes: Floats, has_constant: bool
) -> tuple[float, Floats]:
    """Solving again, for residuals worked out at twice the precision, regains the digits that rounding took."""
    left = _precise_sum([np.ones(cases.size), *cases.variables], [-constant, *-slopes, 1])
    mean = mean_of(left, cases.mass) if has_constant else 0
    weighted = left - mean if cases.mass is None else (left - mean) * cases.mass
    triangle, products = root[:-1, :-1], centred(cases, centre, slice(None))[:-1] @ weighted
    step = lapack.solve(triangle, lapack.solve(triangle.T, products))
    return float(constant + (mean - centre[:-1] @ step)), slopes + step


def _precise_sum(columns: Sequence[Floats], weights: Sequence[float]) -> Floats:
    """The weighted sum, with the error of each product and addition carried along (Ogita, Rump and Oishi 2005)."""
    total, error = np.zeros(len(columns[0])), np.zeros(len(columns[0]))
    for column, weight in zip(columns, weights, strict=True):
        for part in (ours * theirs for ours in _halves(column) for theirs in _halves(np.asarray(weight))):
            new_total = total + part
            added = new_total - total
            error += (total - (new_total - added)) + (part - added)
            total = new_total
    return total + error


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Two parts of 26 bits each, whose products with other such parts are exact (Dekker 1971)."""
    scaled = values * (2**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def redundant_columns(root: Floats, sizes: Floats) -> Flags:
    """Those that follow from the ones before them. `sizes` are the lengths of the uncentred columns."""
    least = np.maximum(_LEAST_SHARE_LEFT * np.linalg.norm(root, axis=0), ROUNDING * sizes)
    found: Flags = np.abs(np.diag(root)) <= least
    return found
