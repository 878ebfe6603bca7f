"""MATCH: whether solutions have the same factors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from interp import limits
from interp.declarations.commands import Call
from interp.declarations.options import Bounds, Option, Options, whole
from interp.declarations.procedures import Procedure
from interp.model.matrix import Matrix
from interp.model.results import Plot
from interp.procedures.match import saves
from interp.procedures.match.comparing import Matching, compare
from interp.procedures.match.loadings import load
from interp.procedures.match.report import plots, report
from interp.runtime.fit import Fit, Section
from interp.runtime.handlers import Analysis
from interp.runtime.state import Runtime
from interp.storage.locating import Location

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


@dataclass
class _MatchFit(Fit):
    matching: Matching
    options: Options

    def sections(self) -> Iterable[Section]:
        return [Section(report(self.options, self.matching))]

    def plots(self) -> Iterable[Plot]:
        return plots(self.matching)

    def saved(self, options: Options) -> Matrix:
        return saves.saved(options.chosen("form", "PAIRS"), self.matching)

    def kept(self) -> Sequence[tuple[str, Matrix]]:
        return [(each.second.name, saves.aligned(each)) for each in self.matching.comparisons]

    def files_read(self) -> Sequence[Location]:
        return [solution.location for solution in self.matching.solutions if solution.location]


@Analysis(
    "MATCH",
    "a b [c ...]",
    shape="files",
    arity=(1, float("inf")),
    options=_OPTIONS,
    subject="solutions",
    saves=saves.FORMS,
    example="USE holzinger\nBY school$\nFACTOR\nMODEL visual..capitals\n"
    "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=OBLIMIN NAME=school\nMATCH school / CHANCE",
)
def match(runtime: Runtime, call: Call) -> Fit:
    """Pair the factors of solutions by Tucker's congruence. Each is a matrix, a BY family or a file of loadings.

    Three or more are matched to their consensus.
    """
    return _MatchFit(compare(runtime, call.options, load(runtime, call)), call.options)


PROCEDURE = Procedure("MATCH: whether solutions have the same factors", everywhere=[match])
