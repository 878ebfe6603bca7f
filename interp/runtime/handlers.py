"""Commands with the code that carries them out. Each is a decorator, and its handler's docstring is its help."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from interp.declarations.commands import Call, Command, SaveForms
from interp.model.results import Result
from interp.runtime.dataset import Group
from interp.runtime.fit import Fit
from interp.runtime.outline import Outline
from interp.runtime.state import Part, Runtime


class Submit(NamedTuple):
    """A handler returns this to have the interpreter run a command file."""

    path: Path
    echo: bool


class Instead(NamedTuple):
    """A handler returns this to have the interpreter run the commands that it stands for."""

    text: str


class StartLesson(NamedTuple):
    """A handler returns this, and the interpreter in its turn, to have the prompt start a lesson."""

    name: str


class Quit(Exception):  # noqa: N818
    """Ends the run."""


Request = Submit | Instead | StartLesson
Handler = Callable[[Runtime, Call], Iterable[Result] | Request | None]
Preparation = Callable[[Runtime, Call], Callable[[Group], Fit] | Fit | Sequence[Part]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Action(Command):
    """A command that changes the state, or shows something."""

    run: Handler = lambda runtime, call: None
    is_setting: bool = False
    """It needs no data and no file, so `--check` runs it too."""
    replaces_data: bool = False
    states_an_analysis: bool = False
    """As a module's own commands do, so that the analysis is not run after it has failed."""
    draws: bool = False
    """It makes a graph, so that even if it fails GSAVE does not write an earlier one."""
    check: Callable[[Outline, Call], None] | None = None
    """Tells `--check` what it needs and makes, where its `subject` and options do not."""

    def __call__(self, run: Handler) -> Action:
        return replace(self, run=run, help=self.help or inspect.getdoc(run) or "")


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis(Command):
    """A command that the driver runs, and so honours BY, PRINT, SAVE and NAME.

    Its handler checks the call, and gives a function that fits one group. If it uses no cases, it gives the fit itself.
    If it works on an earlier analysis, it gives a fit for each of that one's groups.
    """

    prepare: Preparation | None = None
    saves: SaveForms = SaveForms()  # noqa: RUF009
    is_remembered: bool = False
    """Later commands, such as BIPLOT, work on its fits."""

    def __call__(self, prepare: Preparation) -> Analysis:
        return replace(self, prepare=prepare, help=self.help or inspect.getdoc(prepare) or "")


def module_entry(names: str, help: str) -> Action:
    """The command that enters a module."""
    name = names.partition("|")[0]
    return Action(names, example=name, help=help, is_setting=True, run=lambda runtime, call: runtime.enter(name))
