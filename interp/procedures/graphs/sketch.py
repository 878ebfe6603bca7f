"""What every graph of cases goes through: its variables, its cases split into series, and its panels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from interp.commands.arguments import cases_in_use, variables_named
from interp.declarations.commands import Call
from interp.declarations.foreign import not_drawn
from interp.errors import SycError, blame, listing
from interp.expressions.evaluator import Scope
from interp.expressions.terms import crossings
from interp.model.data import Variable
from interp.model.plots import Axis, Layer, Panel, Plot, span_of
from interp.procedures.graphs.looks import Looks
from interp.procedures.graphs.scales import Scale, categories_along, numbers_along, plain_axis
from interp.procedures.graphs.series import Crossing, Series, Tally, named_for_legend
from interp.runtime.dataset import Group
from interp.runtime.state import Runtime
from interp.stats.moments import Cases
from interp.syntax import tree

MOST_PANELS = 100


class Drawn(NamedTuple):
    """Some series on one pair of axes."""

    x: Axis
    y: Axis
    layers: Sequence[Sequence[Layer]]
    """Those of each series."""


class Sketch:
    """One call of a graphics command."""

    def __init__(self, runtime: Runtime, call: Call, overlays_groups: bool) -> None:
        self.runtime, self.call, self.options = runtime, call, call.options
        self.data = runtime.state.data
        """Whose SELECT and weights apply."""
        self._overlays_groups = overlays_groups
        self.looks = Looks(runtime, call.options)
        self.remarks: list[str] = []
        """What there is to note, once the command has succeeded."""

    @property
    def term(self) -> tree.Term:
        (terms,) = self.call.arguments
        if not isinstance(terms, tree.Terms) or terms.left or len(terms.right) > 1:
            raise SycError(
                "A graph has no = or + among its variables.", hint=f"It is written {self.call.command.usage}."
            )
        return terms.right[0]

    def crossings(self, most_lists: int, most: int = MOST_PANELS) -> list[tuple[Variable, ...]]:
        """Each choice of variables with x first, though it is written last."""
        data = cases_in_use(self.runtime, self.call)
        if len(self.term.lists) > most_lists:
            hint = f"It is written {self.call.command.usage}."
            raise SycError(f"{self.call.command.name} cannot cross so many variables.", self.term.span, hint=hint)
        found = crossings(self.term, data.table, Scope(self.runtime).number)
        if len(found) > most:
            raise SycError(f"This makes {len(found):,} graphs, and one picture holds at most {most}.", self.term.span)
        return [variables[::-1] for variables in found]

    def numbers(self, variable: Variable, letter: str) -> Scale:
        return numbers_along(self.runtime, variable, self.options, letter)

    def categories(self, variable: Variable, letter: str = "") -> Scale:
        counted_cases = (self.data or self.runtime.data).counted_cases()
        return categories_along(self.runtime, variable, counted_cases, self.options, letter)

    def variable_of(self, option: str) -> Variable | None:
        if not self.options.get(option):
            return None
        with blame(self.options.span(option)):
            variables = variables_named(self.runtime, self.options[option])
            if len(variables) > 1:
                raise SycError(f"{option} takes one variable.", hint="BY takes several.")
        return variables[0]

    @cached_property
    def _styled_by(self) -> Variable | None:
        """SYMBOL of text puts characters, and makes no groups."""
        symbols = self.looks.symbols_by
        return self.looks.colours_by or (symbols if symbols and symbols.type != "text" else None)

    @cached_property
    def grouping(self) -> Scale | None:
        asked = [self.variable_of("GROUP"), self.looks.colours_by]
        if self.looks.symbols_by and self.looks.symbols_by.type != "text":
            asked.append(self.looks.symbols_by)
        variables = {variable.name: variable for variable in asked if variable}
        if len(variables) > 1:
            raise SycError(f"A graph is grouped by one variable, not by {listing(variables)}.", hint="BY takes others.")
        return self.categories(variables.popitem()[1]) if variables else None

    @property
    def is_overlaid(self) -> bool:
        if self._overlays_groups or "OVERLAY" in self.options:
            return True
        return self._styled_by is not None and "GROUP" not in self.options

    def series(self, group: Group, every: Sequence[Crossing]) -> list[list[Series]]:
        """For each crossing that has cases to draw, its series. The cases that are left out are remarked on."""
        rows, tally = group.case_numbers - 1, Tally(group)
        found = []
        for scales in every:
            cases = Cases([scale.values[group.rows] for scale in scales], group.frequency, group.weight)
            codes = self.grouping.values[group.rows] if self.grouping else None
            usable = tally.usable(scales, cases, codes)
            if not usable.any():
                continue
            if self.grouping is None:
                found.append([Series(scales, cases.only(usable), rows[usable], "", 0)])
                continue
            members = (
                (number, name, usable & (codes == number + 1))
                for number, name in enumerate(self.grouping.axis.categories)
            )
            found.append(
                [
                    self._of_group(self.grouping, Series(scales, cases.only(own), rows[own], name, number))
                    for number, name, own in members
                    if own.any()
                ]
            )
        self.remarks += tally.remarks(len(every))
        return found

    def _of_group(self, grouping: Scale, series: Series) -> Series:
        return (
            series if self.is_overlaid else series._replace(name="", number=0, title=f"{grouping.name} = {series.name}")
        )

    def panels(self, by_crossing: list[list[Series]], draw: Callable[[list[Series]], Drawn]) -> list[Panel]:
        """`draw` gets the series that are on one scale: the groups of a crossing, or crossings that are overlaid."""
        if self.is_overlaid and not self.grouping and len(by_crossing) > 1:
            by_crossing = [named_for_legend([series for (series,) in by_crossing])]
        count = len(by_crossing) if self.is_overlaid else sum(map(len, by_crossing))
        if count > MOST_PANELS:
            raise SycError(f"This makes {count:,} panels, and one picture holds at most {MOST_PANELS}.")
        panels = []
        for row, together in enumerate(by_crossing, 1):
            x, y, layers = draw(together)
            x, y = self.labelled(x, "X"), self.labelled(y, "Y")
            every = [layer for own in layers for layer in own]
            if self.is_overlaid or len(together) == 1:
                panels.append(Panel(every, x, y, together[0].title, row))
                continue
            x, y = x._replace(reach=span_of(every, "x")), y._replace(reach=span_of(every, "y"))
            panels += [Panel(own, x, y, series.title, row) for series, own in zip(together, layers, strict=True)]
        return panels

    def labelled(self, axis: Axis, letter: str) -> Axis:
        label = self.options.get(f"{letter}LABEL")
        return axis if label is None else axis._replace(label=label.strip())

    def plot(self, title: str, panels: Sequence[Panel], *caption: str, may_turn: bool = False) -> Plot:
        data, given = self.data, self.options["TITLE"]
        if "TRANSPOSE" in self.options:
            panels = [panel.turned() for panel in panels]
        settings = data.settings() if data and self.call.command.subject == "variables" else []
        return Plot(
            self.call.command.name.lower(),
            title if given is None else given.strip(),
            panels,
            self.grouping.axis.label if self.grouping and self.is_overlaid else "",
            " ".join(filter(None, [*caption, *settings])),
            "flow",
            may_turn,
        )

    def not_drawn(self, what: str) -> Sequence[Plot]:
        self.runtime.warn(not_drawn(what), self.call.statement.word)
        return ()


def count_axis(sketch: Sketch) -> Axis:
    is_weighted = bool(sketch.runtime.data.weight)
    axis = plain_axis("Sum of weights" if is_weighted else "Count", sketch.options, "Y")
    return axis._replace(whole_numbers=not is_weighted, reach=(0,))


def shifts(sketch: Sketch, each: Sequence[Series], room: float) -> list[tuple[float, float]]:
    """How far each series' marks lie from their category, and how wide they are. Those of one panel share the room."""
    if not sketch.is_overlaid:
        return [(0, room)] * len(each)
    width = room / len(each)
    return [((place - (len(each) - 1) / 2) * width, width) for place in range(len(each))]
