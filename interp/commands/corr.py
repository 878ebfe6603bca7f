"""CORR: measures of association."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from interp.commands.common import (
    DELETION,
    across_groups,
    cases_in_use,
    cases_sentence,
    groups_of,
    heading_of,
    needs_variables,
    numeric_variables,
    use_up_save,
    waiting_save,
)
from interp.declarations.options import Option
from interp.errors import listing
from interp.model.data import names_of
from interp.model.matrix import Floats, Kind, Matrix, Traits
from interp.model.names import Names
from interp.model.results import Result, Table, Text
from interp.runtime.binding import Call
from interp.runtime.declarations import Command, command
from interp.runtime.state import Runtime
from interp.stats.association import Association, associate, probabilities

_OPTIONS = (
    *DELETION,
    Option("PROB", "Add each pair's two-sided p for no association.", in_full="PROBABILITIES"),
    Option("BONF", "Add those p-values times the number of pairs (Bonferroni).", in_full="BONFERRONI"),
)


def lower_triangle(values: Floats, names: Names) -> Matrix:
    return Matrix(np.where(np.tri(len(values), dtype=bool), values, np.nan), names, names)


def warn_of_perfect_pairs(runtime: Runtime, matrix: Floats, names: Names) -> None:
    if pairs := [f"{names[j]} with {names[i]}" for i, j in np.argwhere(np.tril(np.abs(matrix) == 1, -1))]:
        runtime.warn(f"Empty cells in their table put the estimate at 1 or -1 for {listing(pairs)}.")


def _report(call: Call, title: str, found: Association, names: Names) -> Iterator[Result]:
    yield Table(title, lower_triangle(found.matrix, names), triangle=True)
    if found.fewest < found.moments.counts.max():
        yield Table(
            "Cases for each pair", lower_triangle(found.moments.counts, names), dict.fromkeys(names, 0), triangle=True
        )
    if "PROB" in call.options or "BONF" in call.options:
        p, pairs = probabilities(call.command.name, found), len(names) * (len(names) - 1) // 2
        title, p = (
            ("Bonferroni probabilities", np.minimum(p * pairs, 1)) if "BONF" in call.options else ("Probabilities", p)
        )
        yield Table(title, lower_triangle(p, names), triangle=True)


def _measure(spellings: str, title: str, help: str, kind: Kind = "CORRELATION", prepare: str = "") -> Command:
    name = spellings.partition("|")[0]

    def run(runtime: Runtime, call: Call) -> Iterator[Result]:
        data, saving, pairwise = cases_in_use(runtime, call), waiting_save(runtime, call), "PAIRWISE" in call.options
        chosen, groups = numeric_variables(runtime, call.arguments), groups_of(runtime)
        names, triangles = names_of(chosen), []
        for group in groups:
            with group.named_in_errors():
                cases = group.cases(chosen)
                found = associate(name, cases, names, pairwise)
            triangles.append(lower_triangle(found.matrix, names).having(Traits(kind, found.fewest)))
            if name in ("TETRA", "POLYCHORIC"):
                warn_of_perfect_pairs(runtime, found.matrix, names)
            if runtime.prints("SHORT"):
                yield from heading_of(group)
                yield Text(cases_sentence(data, cases, found, pairwise), {"n": found.fewest})
                yield from _report(call, title, found, names)
        if saving:
            use_up_save(runtime, across_groups(groups, triangles))

    example = f"USE holzinger\n{prepare}CORR\n{name} visual..lozenges / PROB"
    return command(
        spellings,
        "[variables]",
        options=_OPTIONS,
        module="CORR",
        is_analysis=True,
        subject="variables",
        foresee=needs_variables,
        help=help,
        example=example,
    )(run)


MEASURES = [
    _measure("PEARSON", "Pearson correlation matrix", "Product-moment correlations."),
    _measure("COVARIANCE", "Covariance matrix", "Covariances, over n-1.", "COVARIANCE"),
    _measure(
        "SSCP", "Sums of squares and cross-products", "Sums of squares and cross-products about the means.", "SSCP"
    ),
    _measure("SPEARMAN", "Spearman correlation matrix", "Correlations of ranks."),
    _measure("TAUB", "Kendall tau-b coefficients", "Kendall's tau-b."),
    _measure(
        "TETRA|TETRACHORIC",
        "Tetrachoric correlations",
        "Latent correlations of variables with two values.",
        prepare="LET (visual..lozenges)=@>COLMEAN(@)\n",
    ),
    _measure(
        "POLYCHORIC",
        "Polychoric correlations",
        "Latent correlations of ordered categories, by two steps and with no corrections.",
        prepare="LET (visual..lozenges)=INT(@/2)\n",
    ),
]
