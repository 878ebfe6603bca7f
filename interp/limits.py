"""The limits that the manual states. Each is far above real use, and is checked before the work starts."""

from interp.errors import SycError

EXPRESSION_DEPTH = 200
NESTING_DEPTH = 40
CATEGORIES = 20
REPETITIONS = 1_000_000
STARTS = 10_000
ASSIGNMENTS = 1_000
RANGE_LENGTH = 1_000_000
TEXT_LENGTH = 1_000_000

_ALWAYS_FITS = 1 << 27


def require_memory(cells: float, what: str) -> None:
    """Refuse a job that needs room for more numbers than the machine has free."""
    needed = cells * 8
    if needed < _ALWAYS_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if needed > free:
        raise SycError(f"{what} would need {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free.")
