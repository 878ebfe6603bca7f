"""The interactive prompt."""

from interp.repl.loop import converse

__all__ = ["converse"]
