"""Runs any graphics command: once for each BY group, and then shows its plots or holds them for END."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from interp.declarations.commands import Call
from interp.errors import SycError, listing
from interp.model.plots import Plot
from interp.procedures.graphs.options import STYLES, require_consistent
from interp.procedures.graphs.overlay import overlaid
from interp.procedures.graphs.sketch import Sketch
from interp.runtime.dataset import Group
from interp.runtime.driver import MOST_GROUPS_PLOTTED, groups_in_force
from interp.runtime.handlers import Action
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime

Drawing = Callable[[Group], Plot] | Sequence[Plot]
"""How to plot one group's cases or, from a command that takes no groups, its plots."""


def graph(
    names: str, arguments: str, overlays_groups: bool = False, **declared: Any
) -> Callable[[Callable[[Sketch], Drawing]], Action]:
    """Declares a graphics command over its handler, as `Action` does. One that `overlays_groups` needs no OVERLAY."""
    usual: dict[str, Any] = {"shape": "terms", "subject": "variables", "arity": (1, 1), "check": check_variables}

    def declare(prepare: Callable[[Sketch], Drawing]) -> Action:
        fields: dict[str, Any] = usual | {"help": inspect.getdoc(prepare)} | declared
        lacked = STYLES - {option.name for option in fields["options"]}
        return Action(
            names,
            arguments,
            run=partial(_draw, prepare, overlays_groups),
            draws=True,
            passes_over=lacked,
            **fields,
        )

    return declare


def check_variables(outline: Outline, call: Call) -> None:
    outline.follow_arguments(call)
    for given in call.options.given.values():
        if given.option.text == "variable":
            outline.need_variables(given.value)


def _draw(prepare: Callable[[Sketch], Drawing], overlays_groups: bool, runtime: Runtime, call: Call) -> Iterable[Plot]:
    require_consistent(call.options)
    sketch = Sketch(runtime, call, overlays_groups)
    drawing = prepare(sketch)
    plots = _by_group(runtime, drawing) if callable(drawing) else drawing
    if not plots:
        runtime.state.plots = None
        return ()
    if not any(plot.panels for plot in plots):
        raise SycError("No case is left to draw.", hint=" ".join(sketch.remarks))
    if call.passed_over:
        runtime.note(f"Passed over, since it only styles a graph: {listing(call.passed_over, most=30)}.")
    for remark in dict.fromkeys(sketch.remarks):
        runtime.note(remark)
    shown = tuple(replace(plot, is_asked_for=True) for plot in plots if plot.panels)
    if runtime.state.overlay is None:
        runtime.state.plots = shown
        return shown
    runtime.state.overlay += ((call, shown),)
    overlaid(runtime.state.overlay)  # So that a misfit is blamed on this command, and not on END.
    return ()


def _by_group(runtime: Runtime, draw: Callable[[Group], Plot]) -> list[Plot]:
    groups, plots = groups_in_force(runtime), []
    if len(groups) > MOST_GROUPS_PLOTTED:
        message = f"BY makes {len(groups):,} groups, and at most {MOST_GROUPS_PLOTTED} get a graph each."
        raise SycError(message, hint="SELECT some of them, or give BY alone to end it.")
    for group in groups:
        with group.named_in_errors():
            plots.append(replace(draw(group), group=group.label))
    return plots
