"""The plots, by matplotlib. No window and no global figure is involved."""

from __future__ import annotations

import io
import warnings
from collections.abc import Mapping

import numpy as np

import interp.render.matplotlib_loader  # noqa: F401

# isort: split
from matplotlib import rc_context, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from interp.model.matrix import Floats, Matrix
from interp.model.results import Plot

_BLUE, _ORANGE, _GREY = "#2a6fb0", "#e08a1e", "#8c959f"
# Every setting is given, so that none of the user's reaches our pictures. rc_context would not restore a backend.
_STYLE = {
    **{key: rcParamsDefault[key] for key in rcParamsDefault if key != "backend"},
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A $ in a name is no formula.
    "svg.hashsalt": "sycrun",
}
_MOST_LABELS = 80
_MOST_PANELS = 8
_ROW_INCHES = 0.17


def draw(plot: Plot, form: str) -> bytes:
    buffer = io.BytesIO()
    with rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        figure = {"scree": _scree, "loadings": _loadings, "matching": _matching}[plot.kind](plot.panels)
        figure.suptitle(_short(plot.title, 90), fontweight="bold")
        figure.savefig(buffer, format=form, dpi=144)
    return buffer.getvalue()


def _short(label: str, most: int = 26) -> str:
    return label if len(label) <= most else f"{label[: most - 3]}..."


def _scree(panels: Mapping[str, Matrix]) -> Figure:
    lines = panels["eigenvalues"].to_dict()
    values, kept = lines["Eigenvalue"], lines["Kept"] > 0
    shown = slice(max(60, 2 * int(kept.sum())))
    numbers = np.arange(1, len(values) + 1)
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(
        numbers[shown],
        values[shown],
        "o-",
        color=_BLUE,
        markerfacecolor="white",
        markersize=4.5,
        linewidth=1,
        label="Not kept",
    )
    axes.plot(numbers[kept], values[kept], "o", color=_BLUE, markersize=5.5, label="Kept")
    if "Random" in lines:
        axes.plot(
            numbers[shown], lines["Random"][shown], "--", color=_ORANGE, label="Parallel analysis, 95th percentile"
        )
    else:
        axes.axhline(values.mean(), linestyle=":", color=_GREY, label="Mean eigenvalue")
    axes.set(xlabel="Component", ylabel="Eigenvalue", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.legend(frameon=False)
    return figure


def _height(variables: int) -> float:
    return 1.3 + _ROW_INCHES * min(max(variables, 5), _MOST_LABELS)


def _label_rows(axes: Axes, labels: list[str]) -> None:
    step = -(-len(labels) // _MOST_LABELS)
    axes.set_yticks(range(0, len(labels), step), [_short(label) for label in labels[::step]])
    axes.set_ylim(len(labels) - 0.5, -0.5)


def _bar_panels(figure: Figure | SubFigure, labels: list[str], titles: list[str], values: Floats) -> list[Axes]:
    """Empty panels side by side, which share the variables and one scale."""
    panels: list[Axes] = list(figure.subplots(1, len(titles), squeeze=False)[0])
    reach = np.abs(values).max()
    unit = 1.0 if 0.3 < reach <= 1 else reach
    for axes, title in zip(panels, titles, strict=True):
        axes.set(xlim=(min(values.min(), 0) - 0.08 * unit, 1.05 * unit), ylim=(len(labels) - 0.5, -0.5), yticks=[])
        axes.set_title(title, fontsize=9)
        axes.axvline(0, color="black", linewidth=0.6)
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.hlines(
            range(len(labels)) if len(labels) <= _MOST_LABELS else [],
            *axes.get_xlim(),
            color="#eaeef2",
            linewidth=0.6,
            zorder=0,
        )
    _label_rows(panels[0], labels)
    return panels


def _bars(axes: Axes, values: Floats, offset: float, thickness: float, colour: str, label: str = "") -> None:
    """All bars of a panel as one shape, which draws far faster than a patch for each."""
    middles = np.arange(len(values)) + offset
    edges = np.column_stack([middles - thickness / 2, middles + thickness / 2]).ravel()
    heights = np.column_stack([values, np.zeros(len(values))]).ravel()[:-1]
    axes.stairs(heights, edges, orientation="horizontal", fill=True, color=colour, label=label)


def _heat_map(axes: Axes, matrix: Matrix, reach: float) -> None:
    values = matrix.values
    image = axes.imshow(values, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto", interpolation="nearest")
    axes.figure.colorbar(image, ax=axes, shrink=0.8, aspect=30)
    step = -(-matrix.width // 30)
    labels = [_short(label, 14) for label in matrix.column_labels[::step]]
    axes.set_xticks(range(0, matrix.width, step), labels, rotation=90 * (sum(map(len, labels)) > 45))
    _label_rows(axes, matrix.row_labels)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _loadings(panels: Mapping[str, Matrix]) -> Figure:
    matrix = panels["loadings"]
    values = matrix.values
    figure = Figure(figsize=(min(2.6 + 1.4 * matrix.width, 9), _height(matrix.height)), layout="constrained")
    if matrix.width > _MOST_PANELS:
        _heat_map(figure.subplots(), matrix, max(1, np.abs(values).max()))
        return figure
    titles = [f"Factor {label}" for label in matrix.column_labels]
    for axes, column in zip(_bar_panels(figure, matrix.row_labels, titles, values), values.T, strict=True):
        _bars(axes, np.maximum(column, 0), 0, 0.7, _BLUE)
        _bars(axes, np.minimum(column, 0), 0, 0.7, _ORANGE)
    return figure


def _matching(panels: Mapping[str, Matrix]) -> Figure:
    congruences, pairs, first, second = (panels[name] for name in ("congruence", "pairs", "first", "second"))
    names = [_short(name, 40) for name in panels["names"].column(0)]
    heights = [min(1.5 + 0.3 * congruences.height, 7), _height(first.height) + 0.4]
    figure = Figure(figsize=(8.5, sum(heights)), layout="constrained")
    above, below = figure.subfigures(2, 1, height_ratios=heights, squeeze=False)[:, 0]
    margin = max(0.0, (8 - congruences.width) / 9)
    axes = above.add_subplot(above.add_gridspec(1, 3, width_ratios=[margin / 2 + 1e-3, 1, margin + 1e-3])[1])
    _heat_map(axes, congruences, 1)
    axes.set(ylabel=names[0], xlabel=names[1])
    axes.set_title("Congruence, with the chosen pairs boxed", fontsize=9)
    for (row, column), value in np.ndenumerate(congruences.values) if max(congruences.shape) <= 14 else ():
        text = f"{value:z.2f}" if value == value else "."
        axes.text(column, row, text, ha="center", va="center", color="white" if abs(value) > 0.6 else "black")
    for row, column, _ in pairs.values:
        axes.add_patch(
            Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, edgecolor=_ORANGE, linewidth=2, clip_on=False)
        )
    shown = np.sort(np.argsort(np.abs(pairs.values[:, 2]))[:_MOST_PANELS])
    titles = [
        f"{i + 1:.0f} with {j + 1:.0f}\n{abs(value):.3f}" + ", reversed" * bool(value < 0)
        for i, j, value in pairs.values[shown]
    ]
    both = np.hstack([first.values, second.values])
    bar_panels = _bar_panels(below, first.row_labels, titles, both)
    for axes, place in zip(bar_panels, shown, strict=True):
        _bars(axes, first.values[:, place], -0.19, 0.38, _BLUE, names[0])
        _bars(axes, second.values[:, place], 0.19, 0.38, _ORANGE, names[1])
    title = "Matched loadings" + f" of the {len(shown)} least congruent pairs" * (len(shown) < pairs.height)
    below.legend(bar_panels[0].patches, names, loc="outside lower center", ncols=2, frameon=False, title=title)
    return figure
