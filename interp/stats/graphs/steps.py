"""Round numbers, for bins, contours and ticks."""

from __future__ import annotations

import math

import numpy as np

from interp.stats.arrays import Floats


def round_step(width: float) -> float:
    """The nearest in ratio of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(width))
    return min((multiple * power for multiple in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / width)))


def multiples(step: float, first: int, last: int, origin: float = 0) -> Floats:
    """From the origin, and as they would be typed: three steps of .1 are .3, so that a value of .3 lies on the edge."""
    return np.array([float(f"{origin + count * step:.15g}") for count in range(first, last + 1)])


def round_numbers(low: float, high: float, step: float) -> Floats:
    """The multiples of a step that lie from low to high."""
    return multiples(step, math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9))


def is_flat(low: float, high: float) -> bool:
    """Whether a range is too narrow for floating point to divide."""
    return high - low <= 1e-12 * max(abs(low), abs(high)) + 1e-290
