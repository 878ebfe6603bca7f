"""MATCH: whether solutions have the same factors."""

from __future__ import annotations

from collections.abc import Iterator

from interp import limits
from interp.commands.common import use_up_save, waiting_save
from interp.commands.match import saves
from interp.commands.match.comparing import compare
from interp.commands.match.report import plots, report
from interp.commands.match.solutions import load
from interp.declarations.options import Bounds, Option, whole
from interp.model.results import Result
from interp.runtime.binding import Call, text_of
from interp.runtime.declarations import command
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime
from interp.storage.store import Saving

SAVE_FORMS = saves.FORMS

_OPTIONS = (
    Option("ROWS", "What the rows are, in matrices that FACTOR did not make.", choices=("VARIABLES", "FACTORS")),
    Option("COMMON", "Use the variables that all solutions have."),
    Option("STRUCTURE", "Compare the structures of kept solutions, not their patterns."),
    Option(
        "TOP",
        "How many of the best assignments to show.",
        number=whole(1, limits.ASSIGNMENTS),
        default=3,
        example="TOP=6",
    ),
    Option(
        "TIE",
        "The pairing is ambiguous if another's total is this close.",
        number=Bounds(0),
        default=0.1,
        example="TIE=.05",
    ),
    Option(
        "PROCRUSTES",
        "Also rotate the second solution towards the first.",
        choices=("ORTHOGONAL", "OBLIQUE"),
        bare="ORTHOGONAL",
    ),
    Option(
        "CHANCE",
        "Shuffle the variables so many times, for what chance gives.",
        number=whole(1, limits.REPETITIONS),
        bare=1000,
    ),
    Option(
        "BOOT",
        "Resample the cases and refit so many times.",
        number=whole(1, limits.REPETITIONS),
        bare=1000,
        example="BOOT=200",
    ),
    Option(
        "NAME",
        "Keep the second solution, reordered and oriented to the first. Of three or more, keep all as a family.",
        text="name",
        example="NAME=aligned",
    ),
)


def _foresee(outline: Outline, call: Call) -> None:
    for node in call.arguments:
        if text_of(node).partition("(")[0].casefold() not in outline.matrices and outline.knows_matrices:
            outline.locate(node, text_of(node))
    if "NAME" in call.options:
        outline.make_matrix(call.options["NAME"])


@command(
    "MATCH",
    "a b [c ...]",
    shape="files",
    arity=(1, float("inf")),
    options=_OPTIONS,
    subject="solutions",
    is_analysis=True,
    foresee=_foresee,
    example="USE holzinger\nBY school$\nFACTOR\nMODEL visual..capitals\n"
    "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=OBLIMIN NAME=school\nMATCH school / CHANCE",
)
def match(runtime: Runtime, call: Call) -> Iterator[Result]:
    """Pair the factors of solutions by Tucker's congruence. Each is a matrix, a BY family or a file of loadings.

    Three or more are matched to their consensus.
    """
    saving = waiting_save(runtime, call, SAVE_FORMS)
    solutions = load(runtime, call)
    files = runtime.storage.descent_from(*(solution.location for solution in solutions if solution.location))
    matching = compare(runtime, call.options, solutions)
    if runtime.prints("SHORT"):
        yield from report(call.options, matching)
    yield from plots(matching)
    if saving:
        near = (files, *filter(None, [runtime.state.descent]))
        table = saves.saved(saving.chosen("form", "PAIRS"), matching)
        use_up_save(runtime, table, Saving("results", near, tuple(runtime.storage.behind_matrices)))
    if name := call.options["NAME"]:
        runtime.storage.behind_matrices.add(files)
        kept = [(each.second.name, saves.aligned(each)) for each in matching.comparisons]
        if len(kept) == 1:
            runtime.workspace.keep(name, kept[0][1])
        else:
            runtime.workspace.keep_family(name, kept)
