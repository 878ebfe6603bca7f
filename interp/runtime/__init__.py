"""Runs commands: what a run remembers, the interpreter, the driver of all analyses, and `--check`."""
