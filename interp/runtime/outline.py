"""What `--check` can tell of a session without running anything. Where it cannot be sure, it finds no fault."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PureWindowsPath

from interp.declarations.commands import Call, Subject
from interp.errors import SycError, blame, did_you_mean
from interp.expressions.evaluator import function_called
from interp.expressions.functions import FUNCTIONS
from interp.expressions.lists import literal_number, spelled_names, variable_places
from interp.expressions.terms import is_nesting
from interp.model.names import GrowingNames
from interp.runtime.state import Runtime
from interp.storage.locating import Location
from interp.syntax import tree
from interp.syntax.tree import Node, text_of


class Outline:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.variables: GrowingNames | None = None
        self.matrices: set[str] = set()
        self.knows_matrices = True
        self.files: set[str] = set()

    def lose_track(self) -> None:
        self.variables, self.knows_matrices = None, False

    def follow_options(self, call: Call) -> None:
        for name in call.options.matrices_made():
            self.make_matrix(name)
        for option, node in call.options.expressions().items():
            self.need_values(node)
            del call.options.given[option]

    def follow_arguments(self, call: Call) -> None:
        """What a command needs and makes, as far as its declared shape and subject tell."""
        shape, subject, arguments = call.command.shape, call.command.subject, call.arguments
        if shape == "assignment":
            self._follow_assignment(arguments[0], arguments[1], casewise=subject == "variables")
        elif shape == "files":
            for node in arguments:
                self._follow_file(node, subject)
        elif subject == "variables" and shape == "words":
            self.need_variables(arguments)
        elif shape == "terms":
            for node in tree.children(arguments[0]):
                if self.variables is not None and is_nesting(node, self.variables):
                    self.need_variables([each for each, _ in tree.walk(node) if isinstance(each, tree.Name)])
                elif (
                    not (isinstance(node, tree.Number | tree.Parenthesised) or self._is_value(node.span.text))
                    and node.span.text.upper() not in call.command.keywords
                ):
                    self.need_variables([node])
        elif subject in ("variables", "matrices"):
            for node in arguments[1:] if shape == "loop" else arguments:
                self.need_values(node, casewise=subject == "variables")

    def _follow_assignment(self, target: Node, value: Node, casewise: bool) -> None:
        try:
            if isinstance(target, tree.Subscript):
                self.need_values(target)
            self.need_values(value, casewise)
        finally:  # One mistake should not make a second of each later use.
            if casewise:
                self.make_variables(tree.targets_of(target))
            else:
                self.make_matrix(target.span.text)

    def _follow_file(self, node: Node, subject: Subject) -> None:
        name = text_of(node)
        may_be_matrix = not self.knows_matrices or name.partition("(")[0].casefold() in self.matrices
        if subject == "new data file":
            self.files.add(PureWindowsPath(name).stem.casefold())
        elif subject == "data files" or (subject == "solutions" and not may_be_matrix):
            self.locate(node, name)

    def make_matrix(self, name: str) -> None:
        self.matrices.add(name.partition("(")[0].casefold())

    def make_variables(self, nodes: Sequence[Node]) -> None:
        try:
            wanted = [
                name
                for node in nodes
                if not isinstance(node, tree.Range)
                for name in spelled_names(node, literal_number)
            ]
        except SycError:
            self.variables = None
        if self.variables is not None:
            for name in wanted:
                if self.variables.find(name) is None:
                    self.variables = self.variables.plus(name)

    def locate(self, node: Node, name: str) -> Location | None:
        """A file as it is now. None where the script makes it, or where it is not here, which is worth a warning."""
        if PureWindowsPath(name).stem.casefold() in self.files:
            return None
        try:
            return self.runtime.storage.folders.locate(name)
        except SycError as error:
            self.runtime.warn(f"{error.message} {error.hint}", node.span)
            return None

    def need_variables(self, nodes: Sequence[Node]) -> None:
        literal = [node for node in nodes if not self._has_counter(node)]
        if self.variables is not None:
            variable_places(literal, self.variables, literal_number)

    def need_matrix(self, node: Node) -> None:
        name = node.span.text.partition("(")[0].strip()
        if self.knows_matrices and not self._is_value(name):
            hint = did_you_mean(name, self.matrices)
            raise SycError(f"There is no matrix named {name}.", node.span, hint=hint)

    def need_values(self, node: Node, casewise: bool = False, in_list: bool = False) -> None:
        """Check the names and function calls of an expression. Names `in_list` may be those of rows or columns."""
        match node:
            case tree.Name(text=name):
                if in_list or name == "@" or _stands_alone(name) or self._is_value(name):
                    return
                if not casewise:
                    self.need_matrix(node)
                elif self.variables is not None and self.knows_matrices:
                    with blame(node.span):
                        self.variables.require(name, "variable")
            case tree.Subscript():
                self.need_values(node.target, casewise, in_list)
                for entry in node.rows + node.columns:
                    self.need_values(entry, casewise, in_list=True)
                return
            case tree.Apply() if not self._may_be_numbered_name(node, casewise, in_list):
                function_called(node)
        for child in tree.children(node):
            self.need_values(child, casewise, in_list)

    def _is_value(self, name: str) -> bool:
        return name.casefold() in self.matrices or name.casefold() in self.runtime.counters

    def _has_counter(self, root: Node) -> bool:
        return any(
            isinstance(node, tree.Name) and self._is_value(node.text) for node, depth in tree.walk(root) if depth > 1
        )

    def _may_be_numbered_name(self, node: tree.Apply, casewise: bool, in_list: bool) -> bool:
        """Whether `X(1)` or `X(i)` could be a variable or a member of a family, and no call."""
        stem = node.name.text
        if len(node.arguments) != 1:
            return False
        if stem.casefold() in self.matrices or (self.variables is not None and self.variables.has_stem(stem)):
            return True
        names = [inner.text for inner, _ in tree.walk(node.arguments[0]) if isinstance(inner, tree.Name)]
        unsure = in_list or (self.variables is None if casewise else not self.knows_matrices)
        return unsure and all(name.casefold() in self.runtime.counters for name in names)


def _stands_alone(name: str) -> bool:
    """Whether it is a function that needs no arguments, such as CASE."""
    return name.upper() in FUNCTIONS and FUNCTIONS[name.upper()].admits(0)
