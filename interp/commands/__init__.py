"""The commands. Each binds its options, calls on `stats`, and builds tables."""

from interp.commands import (
    blocks,
    cases,
    combining,
    corr,
    factor,
    files,
    general,
    listing,
    match,
    matrix,
    transforming,
    typed,
)

MODULES = (general, blocks, files, typed, listing, transforming, cases, combining, matrix, corr, factor, match)
