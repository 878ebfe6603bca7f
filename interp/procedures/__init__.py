"""The procedures. Each is a folder that declares a `PROCEDURE`, and is loaded when it is first used."""

from importlib import import_module

from interp.declarations.commands import Call, Command
from interp.declarations.procedures import Listing, Procedure
from interp.runtime.handlers import Action, Instead, module_entry
from interp.runtime.state import Runtime


def _listed(folder: str, entry: Command | None = None, everywhere: tuple[str, ...] = ()) -> Listing:
    def load() -> Procedure:
        procedure: Procedure = import_module(f"{__name__}.{folder}").PROCEDURE
        return procedure

    return Listing(load, entry, everywhere)


@Action("FACTOR", "[variables]", subject="variables", free_tail=True, is_setting=True, example="FACTOR")
def _enter_factor(runtime: Runtime, call: Call) -> Instead | None:
    """Enter the module for components and factor analysis, with no MODEL.

    With variables, or after options on lines of their own, it is the older spelling of MODEL and ESTIMATE.
    """
    is_set = runtime.state.module == "FACTOR" and bool(runtime.state.of_module.settings)
    if not is_set:
        runtime.enter("FACTOR")
    if not (is_set or call.text):
        return None
    variables, _, options = " ".join(call.text.split("\n")).partition("/")
    model = f"MODEL {variables}\n" if variables.strip() else ""
    return Instead(f"{model}ESTIMATE / {options}")


LISTINGS = (
    _listed(
        "describe", module_entry("STATS", "Enter the module for descriptive statistics."), ("STATISTICS|CSTATISTICS",)
    ),
    _listed("corr", module_entry("CORR", "Enter the module for correlations.")),
    _listed("factor", _enter_factor),
    _listed("screen", everywhere=("SCREEN",)),
    _listed("testat", module_entry("TESTAT", "Enter the module for reliability, with no MODEL."), ("CRONBACH",)),
    _listed("match", everywhere=("MATCH",)),
    _listed("linear", module_entry("REGRESS", "Enter the module for linear regression, with no MODEL.")),
    _listed("glm", module_entry("GLM|MGLH", "Enter the module for the general linear model, with no MODEL.")),
    _listed("anova", module_entry("ANOVA", "Enter the module for factorial analysis of variance and covariance.")),
    _listed("ttest", module_entry("TTEST|TESTING", "Enter the module for t tests.")),
    _listed(
        "xtab", module_entry("XTAB|TABLES", "Enter the module for tables. TABULATE works in any."), ("TABULATE|TAB",)
    ),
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
