"""The named matrices of a session."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from interp.errors import SycError, did_you_mean
from interp.model.matrix import Floats, Matrix


class Workspace:
    """Matrices by name, in any case. A family `m` is the matrices `m(1)`, `m(2)`..., each with a label."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[str, Matrix]] = {}
        self._families: dict[str, dict[str, str]] = {}
        # Blocks that only one matrix refers to. Filling a matrix cell by cell then needs no copy for each cell.
        self._unshared: dict[str, Floats] = {}

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._entries.values())

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._entries

    def __getitem__(self, name: str) -> Matrix:
        """A matrix that the caller may hold on to."""
        self._unshared.pop(name.casefold(), None)
        return self.peek(name)

    def peek(self, name: str) -> Matrix:
        """A matrix to read at once, or to pass on to `keep` or `release`."""
        entry = self._entries.get(name.casefold())
        if entry is None:
            raise self.no_matrix(name)
        return entry[1]

    def no_matrix(self, name: str) -> SycError:
        if members := self.family(name):
            hint = f"Its members are {name}(1) to {name}({len(members)})."
            return SycError(f"{name} is a family of {len(members)} matrices, and one is needed here.", hint=hint)
        return SycError(f"There is no matrix named {name}.", hint=did_you_mean(name, self.names()))

    def names(self) -> list[str]:
        return [*self, *self._families]

    def family(self, name: str) -> dict[str, str]:
        """The label of each member, by its name. Empty where the name is no family's."""
        members = self._families.get(name.casefold(), {})
        return {member: label for member, label in members.items() if member in self}

    def keep(self, name: str, matrix: Matrix) -> None:
        key = name.casefold()
        if key in self._families:
            self.remove(name)
        if self._unshared:
            self._unshared.pop(key, None)
            self.release(matrix)
        self._entries[key] = (name, matrix)

    def release(self, matrix: Matrix) -> None:
        """Allow holding on to a value that was made from what `peek` gave."""
        arrays = matrix.cells if isinstance(matrix.cells, tuple) else [matrix.cells]
        views = [array for array in arrays if array.base is not None]  # Every block is itself a view.
        if not views:
            return
        for owner, block in list(self._unshared.items()):
            if any(np.may_share_memory(block, view) for view in views):
                del self._unshared[owner]

    def keep_family(self, name: str, members: Sequence[tuple[str, Matrix]]) -> None:
        self.remove(name)
        for number, (_, matrix) in enumerate(members, 1):
            self.keep(f"{name}({number})", matrix)
        self._families[name.casefold()] = {f"{name}({n})": label for n, (label, _) in enumerate(members, 1)}

    def writable(self, name: str) -> Floats:
        """The block of a matrix of numbers, which the caller may change in place."""
        key = name.casefold()
        if key not in self._unshared:
            shown, old = self._entries[key]
            block = old.values.copy().view()
            self._entries[key] = (shown, Matrix(block, old.row_names, old.column_names, old.traits.after_editing()))
            self._unshared[key] = block
        return self._unshared[key]

    def remove(self, name: str) -> None:
        for member in [name, *self._families.pop(name.casefold(), {})]:
            self._entries.pop(member.casefold(), None)
            self._unshared.pop(member.casefold(), None)
