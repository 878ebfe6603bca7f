"""All that a run remembers between commands."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, NoReturn, TypeVar, get_args
from weakref import WeakKeyDictionary

import numpy as np

from interp.declarations.catalog import Catalog
from interp.declarations.commands import Call
from interp.declarations.procedures import ModuleState
from interp.errors import Span, SycError
from interp.expressions.workspace import Workspace
from interp.formats.tables import recognised
from interp.model.data import Data, Variable
from interp.model.labels import Display
from interp.model.matrix import Kind, Matrix, Origin
from interp.model.results import Note, Output, Plot, Style
from interp.runtime.dataset import Dataset, Group
from interp.runtime.fit import Detail, Fit
from interp.storage.descent import Descent
from interp.storage.locating import Location
from interp.storage.order import CaseOrder
from interp.storage.store import Storage

if TYPE_CHECKING:
    from tqdm import tqdm

DETAILS: tuple[Detail, ...] = get_args(Detail)
DEFAULT_SEED = 1976

OwnState = TypeVar("OwnState", bound=ModuleState)


class Transcript(NamedTuple):
    """What OUTPUT is collecting for a file."""

    place: Location
    outputs: list[Output]


class Waiting(NamedTuple):
    """A SAVE or WORK that waits for results."""

    call: Call
    is_temporary: bool


class Part(NamedTuple):
    group: Group
    fit: Fit


class Analysed(NamedTuple):
    """The last analysis that is remembered, with the data as they were then."""

    data: Dataset
    parts: Sequence[Part]


Overlay = tuple[tuple[Call, tuple[Plot, ...]], ...]
"""Each graphics command with its plots."""


@dataclass
class State:
    """The settings. Each is immutable, so a shallow copy can undo a failed command."""

    module: str = ""
    data: Dataset | None = None
    of_module: ModuleState = ModuleState()  # noqa: RUF009
    waiting: Waiting | None = None
    typed_kind: Kind = "RECTANGULAR"
    typed_names: tuple[str, ...] = ()
    detail: Detail = "SHORT"
    style: Style = Style()  # noqa: RUF009
    value_display: Display = "LABEL"
    name_display: Display = "BOTH"
    echo: bool = False
    seed: int = DEFAULT_SEED
    streams_drawn: int = 0
    plots: tuple[Plot, ...] | None = ()
    """Those of the last graph or analysis. None after a graph that sycrun lacks."""
    analysis_plots: tuple[Plot, ...] = ()
    analysed: Analysed | None = None
    last_parts: Sequence[Part] = ()
    """Those of the last analysis of any kind, for EXPLAIN."""
    overlay: Overlay | None = None
    """From BEGIN to END."""
    transcript: Transcript | None = None

    @property
    def descent(self) -> Descent | None:
        return self.data.descent if self.data else None


class Runtime:
    """`deliver` receives each output."""

    def __init__(
        self,
        catalog: Catalog,
        deliver: Callable[[Output], None],
    ) -> None:
        self.catalog = catalog
        self._deliver = deliver
        self.state = State()
        self.workspace = Workspace()
        self.storage = Storage(self.note)
        self.tokens: dict[str, str] = {}
        self.counters: dict[str, float] = {}
        """The variables of the FOR loops that are running."""
        self.journal: list[str] = []
        """The top-level commands that have succeeded."""
        self.reported: set[object] = set()
        """What has been remarked on during this top-level command, so that a loop does not repeat it."""
        self._fits: WeakKeyDictionary[Origin, Fit] = WeakKeyDictionary()
        self._is_silent = False

    @property
    def data(self) -> Dataset:
        if self.state.typed_names:
            raise SycError("INPUT is still waiting for RUN and its data.", hint="Put this command after the closing ~.")
        if self.state.data is None:
            raise SycError("No data are in use.", hint="Open a file first, as in USE usdata.")
        return self.state.data

    def has_variable(self, name: str) -> bool:
        return self.state.data is not None and self.state.data.names.find(name) is not None

    def make_current(self, table: Data, descent: Descent | None = None, order: CaseOrder | None = None) -> None:
        """Make a table the data in use, which ends SELECT, BY, FREQUENCY, WEIGHT, IDVAR and MODEL."""
        state = self.state
        state.data = Dataset(recognised(table), descent or Descent(), order or CaseOrder.of_new_cases())
        state.typed_names, state.typed_kind, state.analysed, state.last_parts = (), "RECTANGULAR", None, ()
        self.enter(state.module)
        if table.weight:
            self._take_up_weight(state.data, table.variable(table.weight))

    def _take_up_weight(self, data: Dataset, weight: Variable) -> None:
        if (weight.values % 1 > 0).any():
            self.state.data, command, effect = data._replace(weight=weight.name), "WEIGHT", "which adds nothing to N"
        else:
            self.state.data, command = data._replace(frequency=weight.name), "FREQUENCY"
            effect = f"and N is {weight.values[weight.values > 0].sum():,.0f}"
        self.note(
            f"The file names {weight.name} as its weight, so {command} {weight.name} is in force, {effect}."
            f" {command} alone ends that."
        )

    def enter(self, module: str) -> None:
        self.warn_if_unfinished()
        self.state.module, self.state.of_module = module, self.catalog.procedure(module).state()

    def warn_if_unfinished(self) -> None:
        if warning := self.state.of_module.unfinished():
            self._say(warning)

    def module_state(self, kind: type[OwnState]) -> OwnState:
        assert isinstance(self.state.of_module, kind), "a module's commands run only within it"
        return self.state.of_module

    def traceable(self, matrix: Matrix, fit: Fit) -> Matrix:
        """The matrix, marked so that `fit_behind` finds the fit for as long as its cells are unchanged."""
        origin = Origin()
        self._fits[origin] = fit
        return matrix.having(matrix.traits._replace(origin=origin))

    def fit_behind(self, matrix: Matrix) -> Fit | None:
        return self._fits.get(matrix.traits.origin) if matrix.traits.origin else None

    def prints(self, least: Detail, most: Detail = "LONG") -> bool:
        return DETAILS.index(least) <= DETAILS.index(self.state.detail) <= DETAILS.index(most)

    def random(self) -> np.random.Generator:
        """The next of the seed's independent streams."""
        self.state.streams_drawn += 1
        return np.random.default_rng([self.state.seed, self.state.streams_drawn])

    @contextmanager
    def drawing_again(self, seed: int, streams_drawn: int) -> Iterator[None]:
        """Repeat the random numbers that followed an earlier state."""
        state = self.state
        now = state.seed, state.streams_drawn
        state.seed, state.streams_drawn = seed, streams_drawn
        try:
            yield
        finally:
            state.seed, state.streams_drawn = now

    def random_seed(self) -> int:
        """A seed for work that is shared out, each part with a stream of its own."""
        return int(self.random().integers(1 << 62))

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], object]]:
        """Gives a function to call with the work done since the last call. A bar shows on a terminal if it is long."""
        began, done = time.monotonic(), 0
        bars: list[tqdm[NoReturn]] = []

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            if bars:
                bars[0].update(amount)
            elif time.monotonic() - began > 1:
                from tqdm import tqdm

                form = "{l_bar}{bar}| {remaining} left"
                bars.append(tqdm(desc=label, total=total, initial=done, leave=False, disable=None, bar_format=form))

        try:
            yield advance
        finally:
            for bar in bars:
                bar.close()

    def emit(self, output: Output) -> None:
        if self._is_silent:
            return
        if self.state.transcript:
            self.state.transcript.outputs.append(output)
        self._deliver(output)

    @contextmanager
    def silenced(self) -> Iterator[None]:
        self._is_silent = True
        try:
            yield
        finally:
            self._is_silent = False

    def note(self, text: str) -> None:
        self._say(Note(text))

    def warn(self, text: str, span: Span | None = None) -> None:
        self._say(Note(text, "warning", span))

    def _say(self, note: Note) -> None:
        if note not in self.reported:
            self.reported.add(note)
            self.emit(note)

    def drop_waiting_save(self) -> None:
        if waiting := self.state.waiting:
            hint = "SAVE waits for an analysis, such as ESTIMATE, or for RUN. DSAVE writes the data at once."
            self.warn(f"{waiting.call.arguments[0].span.text} was never written. {hint}", waiting.call.span)
            self.state.waiting = None

    def drop_what_waits(self) -> None:
        """At the end of a run, and at NEW."""
        self.drop_waiting_save()
        self.warn_if_unfinished()
        if held := self.state.overlay:
            self.warn("BEGIN had no END, so this graph and any after it were not drawn.", held[0][0].span)
        self.state.overlay = None

    def write_transcript(self, failed: bool = False) -> None:
        """A failure to write ends the OUTPUT, or every later command would fail too."""
        transcript, self.state.transcript = self.state.transcript, None
        if transcript:
            self.storage.write_report(transcript.place, transcript.outputs, failed=failed)
            self.state.transcript = transcript
