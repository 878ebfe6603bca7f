"""The commands that work in every module, apart from the analyses."""

from interp.commands import (
    blocks,
    cases,
    combining,
    files,
    general,
    labelling,
    listing,
    matrix,
    pictures,
    recoding,
    transforming,
    transposing,
    typed,
)
from interp.declarations.chapters import chapters_of
from interp.declarations.commands import Command

CHAPTERS = chapters_of(
    Command,
    general,
    blocks,
    files,
    typed,
    listing,
    transforming,
    recoding,
    labelling,
    cases,
    combining,
    transposing,
    matrix,
    pictures,
)
