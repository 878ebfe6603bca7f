"""The procedures. Each is a folder that declares a `PROCEDURE`, and is loaded when it is first used."""

from importlib import import_module

from interp.declarations.commands import Command
from interp.declarations.procedures import Listing, Procedure
from interp.runtime.handlers import module_entry


def _listed(folder: str, entry: Command | None = None, everywhere: tuple[str, ...] = ()) -> Listing:
    def load() -> Procedure:
        procedure: Procedure = import_module(f"{__name__}.{folder}").PROCEDURE
        return procedure

    return Listing(load, entry, everywhere)


LISTINGS = (
    _listed(
        "describe", module_entry("STATS", "Enter the module for descriptive statistics."), ("STATISTICS|CSTATISTICS",)
    ),
    _listed("corr", module_entry("CORR", "Enter the module for correlations.")),
    _listed("factor", module_entry("FACTOR", "Enter the module for components and factor analysis, with no MODEL.")),
    _listed("screen", everywhere=("SCREEN",)),
    _listed("testat", module_entry("TESTAT", "Enter the module for reliability, with no MODEL."), ("CRONBACH",)),
    _listed("match", everywhere=("MATCH",)),
    _listed("linear", module_entry("REGRESS|MGLH", "Enter the module for linear regression, with no MODEL.")),
    _listed(
        "graphs",
        everywhere=(
            "PLOT",
            "FPLOT",
            "SPLOM",
            "HISTOGRAM|DENSITY",
            "BOX|BOXPLOT",
            "PPLOT",
            "BAR",
            "DOT",
            "LINE",
            "BEGIN",
            "END",
            "GRAPH",
        ),
    ),
    _listed("biplot", everywhere=("BIPLOT",)),
)
