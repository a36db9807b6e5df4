"""A decorated function's syntax tree."""

import ast
import inspect
from functools import cached_property
from types import FunctionType

from pyjm._errors import CompileError
from pyjm._jit.compiler import liveness
from pyjm._jit.compiler.writer import Place


class Definition:
    """The source is read at once, since its file may change before the first launch."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.name, self.file = function.__name__, function.__code__.co_filename
        self.signature = inspect.signature(function, follow_wrapped=False)
        try:
            self._lines, self._first_line = inspect.getsourcelines(function.__code__)
        except OSError:  # `interpret=True` needs no source
            self._lines, self._first_line = [], function.__code__.co_firstlineno

    @cached_property
    def tree(self) -> ast.FunctionDef:
        if not self._lines:
            raise CompileError(
                f"Python has not kept the source of {self.name}, which came from {self.file}. "
                "Define it in a file or a notebook, or use pyjm.jit(interpret=True)."
            )
        # Removing the indentation would fail on a comment or a string that has less of it.
        is_indented = self._lines[0][0].isspace()
        module = ast.parse("if True:\n" * is_indented + "".join(self._lines))
        ast.increment_lineno(module, self._first_line - 1 - is_indented)
        return next(node for node in ast.walk(module) if isinstance(node, ast.FunctionDef))

    @cached_property
    def live_names(self) -> dict[ast.stmt, set[str]]:
        return liveness.live_names(self.tree.body)

    @cached_property
    def returns_early(self) -> bool:
        returns = [node for node in ast.walk(self.tree) if isinstance(node, ast.Return)]
        return any(node is not self.tree.body[-1] for node in returns)

    def place(self, line: int, caller: Place | None = None) -> Place:
        return Place(self.file, line, self._lines[line - self._first_line].strip(), caller)


class Decorated:
    """What the compiler needs of a function that @pyjm.jit has wrapped."""

    _definition: Definition


def definition_of(function: Decorated) -> Definition:
    """A property would be public for good."""
    return function._definition
