"""ESTIMATE's pictures, as layers of marks. Each is worked out only if it is shown, and holds on to no cases."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from interp.model.matrix import Floats, Matrix
from interp.model.plots import Axis, Deferred, Layer, Panel, Plot, arc, bar_axis, heat_map
from interp.procedures.factor.factoring import Factoring
from interp.procedures.factor.retaining import chance_for_a_picture
from interp.stats.arrays import Indices

_EIGENVALUES_SHOWN = 60
_MOST_PANELS = 8
_MOST_PLANES = 5
_MOST_LABELS, _MOST_ALL_NAMED, _LEAST_NAMED = 60, 15, 0.45
_MOST_AXES_PROJECTED = 6


def plots(factoring: Factoring, printed: Matrix, wording: Mapping[str, str]) -> Iterator[Plot]:
    """`printed` is the pattern in the order of its table. `wording` is what to show for some variables' names."""
    given, kept, solution = factoring.given, factoring.retained, factoring.solution
    chance = chance_for_a_picture(given, kept, factoring.recipe.seed)
    yield Plot("scree", "Scree plot", Deferred(partial(scree_panels, given.eigenvalues, kept.number, chance)))
    if kept.number > 1:
        yield _axes_plot(factoring)
    rotation = "SCHMID" if factoring.recipe.schmid else factoring.recipe.rotation
    after = f" after {rotation}" if factoring.is_rotated else ""
    pattern, order = Matrix(solution.pattern, given.names, printed.column_names), factoring.order_by_factor
    yield Plot("heatmap", f"Sorted loadings{after}", Deferred(lambda: [_heat_map(pattern.take_rows(order), wording)]))
    yield Plot("loadings", f"Loadings{after}", Deferred(partial(loadings_panels, printed, wording)))


def scree_panels(eigenvalues: Floats, kept: int, chance: Callable[[], Floats] | None) -> list[Panel]:
    """The leading eigenvalues against their own mean, and against those of parallel analysis if there are any."""
    shown = eigenvalues[: max(_EIGENVALUES_SHOWN, 2 * kept)]
    numbers = np.arange(1.0, len(shown) + 1)
    layers = [
        Layer("rule", y=[float(eigenvalues.mean())], label="Mean eigenvalue", colour="grey", dashes="dotted"),
        Layer("line", numbers, shown),
    ]
    if chance:
        label = "Parallel analysis, 95th percentile"
        layers.append(Layer("line", numbers, chance()[: len(shown)], label, colour="orange", dashes="dashed"))
    layers += [
        Layer("points", numbers[:kept], shown[:kept], "Kept"),
        Layer("points", numbers[kept:], shown[kept:], "Not kept", hollow=True),
    ]
    return [Panel(layers, Axis("Component", whole_numbers=True), Axis("Eigenvalue", limits=(0, None)))]


def _worded(loadings: Matrix, wording: Mapping[str, str]) -> Axis:
    return Axis(categories=[wording.get(name, name) for name in loadings.row_labels])


def _heat_map(loadings: Matrix, wording: Mapping[str, str]) -> Panel:
    factors = Axis("Factor", categories=loadings.column_labels)
    return Panel(heat_map(loadings.values), factors, _worded(loadings, wording))


def loadings_panels(loadings: Matrix, wording: Mapping[str, str]) -> list[Panel]:
    """A panel of bars for each factor, or one heat map where there are many."""
    if loadings.width > _MOST_PANELS:
        return [_heat_map(loadings, wording)]
    values, variables = loadings.values, _worded(loadings, wording)
    scale, positions = bar_axis(values), np.arange(1.0, loadings.height + 1)
    panels = []
    for factor, column in zip(loadings.column_labels, values.T, strict=True):
        bars = Layer("bars", column, positions, horizontal=True, negative_colour="orange")
        title = f"Factor {factor}" if factor.isdigit() else factor
        panels.append(Panel([bars, Layer("rule", x=[0], colour="black")], scale, variables, title))
    return panels


def _axes_plot(factoring: Factoring) -> Plot:
    """The variables in the plane of two factors: before rotation, with the new axes, and then after it."""
    solution, names, count = factoring.solution, factoring.given.names, factoring.solution.pattern.shape[1]
    labels, is_rotated = [factoring.axis_label(place) for place in range(count)], factoring.is_rotated
    has_circle = not factoring.given.is_covariance

    def panels() -> Iterator[Panel]:
        reach = max(np.abs(solution.unrotated).max(), np.abs(solution.pattern).max(), 1.0 if has_circle else 0.0)
        if is_rotated:
            before = _plane(solution.unrotated[:, :2], names, ["Unrotated 1", "Unrotated 2"], reach, has_circle)
            layers = [*_new_axes(solution.axes, reach), *before.layers]
            yield before._replace(layers=layers, title="Before rotation")
        for pair in _planes(count):
            plane = _plane(solution.pattern[:, pair], names, [labels[place] for place in pair], reach, has_circle)
            yield plane._replace(title="After rotation" if is_rotated else "")

    caption = ""
    if is_rotated:
        caption = "The arrows are the rotated axes" + (", as they project on that plane." if count > 2 else ".")
    if factoring.is_oblique:
        caption += " After rotation, the correlated factors are drawn at right angles."
    if len(names) > _MOST_ALL_NAMED:
        caption += " Variables near the origin are not named."
    return Plot("axes", "Loadings, factor against factor", Deferred(panels), caption=caption.strip(), layout="flow")


def _planes(count: int) -> list[list[int]]:
    """Every pair of a few factors. Of more, each factor once: 1 with 2, 3 with 4, and a last odd one with 1."""
    if count <= 3:
        return list(map(list, combinations(range(count), 2)))
    return [sorted([first, (first + 1) % count]) for first in range(0, count, 2)][:_MOST_PLANES]


def worth_naming(loadings: Floats) -> Indices:
    """The longest first. Of many, those near the origin go without: they have little to do with either factor."""
    lengths = np.hypot(loadings[:, 0], loadings[:, 1])
    named = np.argsort(-lengths, kind="stable")[:_MOST_LABELS]
    return named if len(lengths) <= _MOST_ALL_NAMED else named[lengths[named] >= _LEAST_NAMED * lengths.max()]


def _plane(loadings: Floats, names: Sequence[str], labels: Sequence[str], reach: float, has_circle: bool) -> Panel:
    (x, y), named = loadings.T, worth_naming(loadings)
    layers = [
        Layer("rule", [0], [0], colour="grey"),
        Layer("points", x, y, size=0.8),
        Layer("labels", x[named], y[named], texts=[names[place] for place in named]),
    ]
    if has_circle:
        layers.insert(0, arc(1)._replace(dashes="dotted", size=0.6))
    across, up = (Axis(label, reach=(-reach, reach)) for label in labels)
    return Panel(layers, across, up, keeps_angles=True)


def _new_axes(axes: Floats, reach: float) -> list[Layer]:
    x, y = reach * axes[:2, :_MOST_AXES_PROJECTED]
    arrows = Layer("arrows", x, y, colour="red")
    return [arrows, arrows._replace(mark="labels", texts=[str(n) for n in range(1, len(arrows.x) + 1)], size=1.3)]
