"""A procedure is a folder that declares one `Procedure`. A `Listing` names it, so that it need not load until used."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from interp.declarations.commands import Command
from interp.declarations.options import Given
from interp.model.results import Note


@dataclass(frozen=True)
class ModuleState:
    """What a module's commands remember for each other. It starts afresh when the module is entered, or on new data."""

    variables: tuple[str, ...] = ()
    """Those that its MODEL names."""
    settings: Mapping[str, Given] = field(default_factory=dict, kw_only=True)
    """Options of its analysis that were given on lines of their own."""

    def unfinished(self) -> Note | None:
        """A warning of anything that was stated, and still waits for the command that would carry it out."""
        return None


class Procedure(NamedTuple):
    title: str
    """Its chapter's heading in HELP and the reference."""
    commands: Sequence[Command] = ()
    """Those that work once its module has been entered."""
    everywhere: Sequence[Command] = ()
    state: type[ModuleState] = ModuleState


class Listing(NamedTuple):
    load: Callable[[], Procedure]
    entry: Command | None = None
    """The command that enters its module, if it has one."""
    everywhere: tuple[str, ...] = ()
    """The `names` of its commands that work in every module."""
