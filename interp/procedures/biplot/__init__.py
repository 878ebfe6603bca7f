"""BIPLOT: the cases and the variables of the last factor analysis, in one picture."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from interp.declarations.options import whole
from interp.declarations.procedures import Procedure
from interp.errors import SycError, counted
from interp.expressions.evaluator import Scope
from interp.model.matrix import Floats
from interp.model.names import legalised
from interp.model.plots import Axis, Layer, Plot
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.fit import FactorFit
from interp.procedures.factor.plots import worth_naming
from interp.procedures.factor.saves import factor_scores
from interp.procedures.graphs import options
from interp.procedures.graphs.cases import CaseLayers
from interp.procedures.graphs.driver import Drawing, graph
from interp.procedures.graphs.scales import Scale
from interp.procedures.graphs.series import Series
from interp.procedures.graphs.sketch import Drawn, Sketch
from interp.runtime.dataset import Group
from interp.runtime.state import Analysed
from interp.syntax import tree

_EXAMPLE = "USE holzinger\nFACTOR\nMODEL visual..capitals\nESTIMATE / ROTATE=VARIMAX\nBIPLOT / GROUP=school$"
_MOST_ARROWS = 100


@graph(
    "BIPLOT",
    "[x y]",
    shape="words",
    arity=(0, 2),
    options=(
        *options.COMMON,
        options.GROUP._replace(help="A colour and a symbol for each value of this variable."),
        *options.SYMBOLS,
        options.LABEL,
        options.ELL,
        options.label_of("X"),
        options.label_of("Y"),
    ),
    overlays_groups=True,
    check=lambda outline, call: None,
    example=_EXAMPLE,
)
def biplot(sketch: Sketch) -> Drawing:
    """After ESTIMATE, draw the cases at their scores and the variables as arrows at their loadings.

    x and y are two factors' numbers or names, 1 and 2 if left out. The cases and groups are those that ESTIMATE had.
    """
    analysed = _last_analysis(sketch)
    plots = []
    for group, fit in analysed.parts:
        assert isinstance(fit, FactorFit)
        with group.named_in_errors():
            plots.append(
                replace(_plot(sketch, group, fit.factoring, _numbers(sketch, fit.factoring)), group=group.label)
            )
    return plots


def _numbers(sketch: Sketch, factoring: Factoring) -> list[int]:
    numbers = []
    for node in sketch.call.arguments:
        name = node.text if isinstance(node, tree.Name | tree.String) else ""
        place = factoring.factors.find(legalised(name)) if name else None
        numbers.append(int(Scope(sketch.runtime).evaluate(node).number(whole(1))) if place is None else place + 1)
    if numbers and len(set(numbers)) != 2:
        raise SycError("BIPLOT takes two different factors, as in BIPLOT 1 3.")
    return numbers or [1, 2]


def _last_analysis(sketch: Sketch) -> Analysed:
    analysed = sketch.runtime.state.analysed
    if analysed is None or not isinstance(analysed.parts[0].fit, FactorFit):
        raise SycError("BIPLOT must follow an ESTIMATE of one solution in the FACTOR module, on the data in use.")
    if analysed.data.is_matrix:
        raise SycError("BIPLOT needs cases, and a matrix was factored.", hint="GSHOW AXES draws the variables alone.")
    data = sketch.runtime.data
    if data.order.marks != analysed.data.order.marks or data.table.height != analysed.data.table.height:
        raise SycError("Cases have been moved or deleted since ESTIMATE.", hint="Run it again before BIPLOT.")
    sketch.data = analysed.data._replace(table=data.table)
    return analysed


def _plot(sketch: Sketch, group: Group, factoring: Factoring, numbers: list[int]) -> Plot:
    if max(numbers) > len(factoring.factors):
        raise SycError(
            f"BIPLOT needs factor {max(numbers)}, and the solution has {counted(len(factoring.factors), 'factor')}.",
            hint=f"ESTIMATE / NUMBER={max(numbers)} keeps enough.",
        )
    places = [number - 1 for number in numbers]
    scales = []
    for place, scores in zip(places, factor_scores(factoring)[places], strict=True):
        values = np.full(sketch.runtime.data.table.height, np.nan)
        values[group.rows] = scores
        scales.append(Scale(factoring.factors[place], Axis(factoring.axis_label(place)), values))
    by_crossing = sketch.series(group, [tuple(scales)])
    cases = CaseLayers(sketch, by_crossing)
    loadings, names = factoring.solution.pattern[:, places], factoring.given.names
    longest = np.argsort(-np.hypot(*loadings.T), kind="stable")[:_MOST_ARROWS]
    if len(longest) < len(names):
        sketch.remarks.append(f"Only the {_MOST_ARROWS} longest of {len(names):,} arrows are drawn.")
    shown, named = np.sort(longest), worth_naming(loadings)

    def together(each: list[Series]) -> Drawn:
        layers = [layer for series in each for layer in cases.of(series)]
        layers = [layer._replace(size=0.7 * layer.size) if layer.mark == "points" else layer for layer in layers]
        stretch = _stretch(np.concatenate([series.cases.variables for series in each], axis=1), loadings)
        arrows = Layer(
            "arrows",
            loadings[shown, 0],
            loadings[shown, 1],
            colour="black",
            stretch=stretch,
            size=1 if len(shown) < 30 else 0.6,
        )
        labels = Layer(
            "labels",
            loadings[named, 0],
            loadings[named, 1],
            colour="black",
            stretch=stretch,
            texts=names.pick(named),
            size=1.1,
        )
        layers = [Layer("rule", [0], [0], colour="grey"), labels, *layers, arrows]
        return Drawn(scales[0].axis, scales[1].axis, [layers])

    panels = [panel._replace(keeps_angles=True) for panel in sketch.panels(by_crossing, together)]
    caption = ["Cases are at their scores. Arrows are loadings, on a scale of their own.", cases.caption()]
    if len(named) < len(shown):
        caption.append("Short arrows are not named.")
    if factoring.is_oblique:
        caption.append(f"The factors correlate {factoring.solution.phi[*places]:z.2f}, but are drawn at right angles.")
    return sketch.plot("Biplot", panels, *caption)


def _stretch(scores: Floats, loadings: Floats) -> float:
    """So that the longest arrow reaches about as far as the cases do."""
    reach, longest = np.abs(scores).max(), np.abs(loadings).max()
    if reach == 0 or longest == 0:
        return 1.0
    return float(f"{0.85 * reach / longest:.2g}")


PROCEDURE = Procedure("BIPLOT: cases and variables together", everywhere=[biplot])
