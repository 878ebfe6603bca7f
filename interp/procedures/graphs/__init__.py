"""SYSTAT's graphics commands."""

from interp.declarations.procedures import Procedure
from interp.procedures.graphs import distributions, formulas, overlay, scatter, splom, summaries

PROCEDURE = Procedure(
    "Graphs",
    everywhere=[
        scatter.plot,
        formulas.plot_formula,
        splom.splom,
        distributions.histogram,
        distributions.box_plot,
        distributions.probability_plot,
        *summaries.COMMANDS,
        overlay.begin,
        overlay.end,
        overlay.graph_module,
    ],
)
