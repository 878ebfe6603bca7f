"""What expressions can call. LET and MAT share this one table, which loads when a function is first looked for."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from interp.declarations.chapters import chapters_of
from interp.declarations.functions import Function


class _Functions(Mapping[str, Function]):
    @cached_property
    def chapters(self) -> dict[str, list[Function]]:
        from interp.expressions.functions import across, arithmetic, distributions, matrices, strings, summaries

        return chapters_of(Function, arithmetic, across, strings, distributions, matrices, summaries)

    @cached_property
    def _by_name(self) -> dict[str, Function]:
        return {function.name: function for chapter in self.chapters.values() for function in chapter}

    def __getitem__(self, name: str) -> Function:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)


FUNCTIONS = _Functions()
