"""BEGIN and END: several graphs on one pair of axes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from interp.declarations.commands import Call
from interp.errors import SycError, listing
from interp.model.plots import Axis, Layer, Panel, Plot
from interp.runtime.handlers import Action
from interp.runtime.state import Overlay, Runtime

_EXAMPLE = "USE holzinger\nBEGIN\nPLOT visual*cubes\nFPLOT y=x; COLOR=red\nEND"


@Action("BEGIN", example=_EXAMPLE)
def begin(runtime: Runtime, call: Call) -> None:
    """Hold back the graphs up to END, which draws them on shared axes."""
    if runtime.state.overlay is not None:
        raise SycError("An earlier BEGIN has had no END.", hint="END draws the graphs since then.")
    runtime.state.overlay = ()


@Action("END", example=_EXAMPLE)
def end(runtime: Runtime, call: Call) -> Iterable[Plot]:
    """Draw the graphs since BEGIN, each over those before it."""
    held, runtime.state.overlay = runtime.state.overlay, None
    if held is None:
        runtime.warn("This END has no BEGIN before it, and does nothing.", call.span)
        return ()
    runtime.state.plots = overlaid(held) or None
    return runtime.state.plots or ()


@Action("GRAPH", "[anything]", shape="text", example="GRAPH")
def graph_module(runtime: Runtime, call: Call) -> None:
    """Do nothing. Old files start their graphs with it, and here graphs work in every module."""


class _Part(NamedTuple):
    call: Call
    plot: Plot


def overlaid(held: Overlay) -> tuple[Plot, ...]:
    """A plot for each BY group, which also has the graphs that are of no group. Graphs with another LOC stay apart."""
    by_place: dict[str, list[_Part]] = {}
    for call, plots in held:
        place = "".join(call.passed_over.get("LOC", "").upper().split())
        by_place.setdefault(place, []).extend(_Part(call, plot) for plot in plots)
    return tuple(
        _merged([part for part in parts if part.plot.group in ("", group)], group)
        for parts in by_place.values()
        for group in dict.fromkeys(part.plot.group for part in parts if part.plot.group) or [""]
    )


def _merged(parts: Sequence[_Part], group: str) -> Plot:
    most = max(parts, key=lambda part: len(part.plot.panels)).plot
    if any(len(part.plot.panels) not in (1, len(most.panels)) for part in parts):
        raise SycError("This graph cannot lie on those since BEGIN: they have different numbers of panels.")
    panels = []
    for place, panel in enumerate(most.panels):
        own = [part.plot.panels[place % len(part.plot.panels)] for part in parts]
        x, y = _axis(parts, [each.x for each in own], "X"), _axis(parts, [each.y for each in own], "Y")
        panels.append(panel._replace(layers=_layers(parts, own), x=x, y=y))
    labels = {layer.label for panel in panels for layer in panel.layers}
    return replace(
        most,
        title=next(
            (title for title in _words(parts, "TITLE", [part.plot.title for part in parts]) if title not in labels), ""
        ),
        panels=panels,
        legend_title=next((part.plot.legend_title for part in parts if part.plot.legend_title), ""),
        caption=" ".join(dict.fromkeys(part.plot.caption for part in parts if part.plot.caption)),
        may_turn=all(part.plot.may_turn for part in parts),
        group=group,
    )


def _is_of_data(part: _Part) -> bool:
    return part.call.command.subject == "variables"


def _words(parts: Sequence[_Part], option: str, texts: Sequence[str]) -> list[str]:
    """Those that were given, or else the usual ones of the graphs of data, or else those of formulas."""
    pairs = list(zip(parts, texts, strict=True))
    given = [text for part, text in pairs if text and option in part.call.options]
    of_data = [text for part, text in pairs if _is_of_data(part)]
    return list(dict.fromkeys(filter(None, given or of_data or texts)))


def _axis(parts: Sequence[_Part], axes: Sequence[Axis], letter: str) -> Axis:
    """The widest of the limits that were given. A formula's curve can lie on any axis that is not logarithmic."""
    of_data = [axis for part, axis in zip(parts, axes, strict=True) if _is_of_data(part)] or axes
    if len({axis.scale == "log" for axis in axes}) > 1:
        raise SycError(f"Of the graphs since BEGIN, some have {letter}LOG and some do not.", hint="Give it to each.")
    if len({(axis.scale, tuple(axis.categories)) for axis in of_data}) > 1:
        names = listing(dict.fromkeys(axis.label for axis in of_data if axis.label))
        raise SycError(
            f"The graphs since BEGIN cannot share the {letter.lower()} axis: {names} is not laid out alike in each.",
            hint="CATEGORY makes DOT and LINE take numbers as BAR does.",
        )
    lows, highs = (
        [limit for limit in ends if limit is not None] for ends in zip(*(axis.limits for axis in axes), strict=True)
    )
    if lows and highs and min(lows) >= max(highs):
        raise SycError(f"Of the graphs since BEGIN, one's {letter}MIN is not less than another's {letter}MAX.")
    return of_data[0]._replace(
        label=", ".join(_words(parts, f"{letter}LABEL", [axis.label for axis in axes])),
        limits=(min(lows, default=None), max(highs, default=None)),
        whole_numbers=all(axis.whole_numbers for axis in of_data),
        reach=tuple(number for axis in axes for number in axis.reach),
    )


def _layers(parts: Sequence[_Part], panels: Sequence[Panel]) -> list[Layer]:
    """Graphs with no colour of their own take the next ones in turn. A legend names them if their marks are alike."""
    layers: list[Layer] = []
    marks = [panel.layers[0].mark if panel.layers else "" for panel in panels]
    needs_legend = len({(mark, part.plot.title) for mark, part in zip(marks, parts, strict=True)}) > len(set(marks))
    taken, with_bars = 0, [panel for panel in panels if panel.has("bars")]
    for part, panel in zip(parts, panels, strict=True):
        own = [layer._replace(series=layer.series + taken) if layer.colour is None else layer for layer in panel.layers]
        if len(with_bars) > 1 and panel.has("bars"):
            place = [each is panel for each in with_bars].index(True)
            own = [_in_its_share(layer, place, len(with_bars)) for layer in own]
        taken = max([taken, *(layer.series + 1 for layer in own if layer.colour is None)])
        if needs_legend and own and not any(layer.label for layer in own):
            own[0] = own[0]._replace(label=part.plot.title)
        layers += own
    return layers


def _in_its_share(layer: Layer, place: int, count: int) -> Layer:
    """Bars that would hide another graph's take one of so many strips of their width."""
    if layer.mark != "bars":
        return layer
    width = layer.thickness / count
    shift = (place - (count - 1) / 2) * width
    if layer.horizontal:
        return layer._replace(y=np.add(layer.y, shift), thickness=width)
    return layer._replace(x=np.add(layer.x, shift), thickness=width)
