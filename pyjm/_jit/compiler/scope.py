"""Python's names, and what becomes of them in loops and branches that run on the device.

In straight code a name simply stands for its latest value, of any type. Inside a loop or a branch,
an assignment to a name from outside must be carried out of it, by a C++ variable of one type. If
there is no such variable yet, `Widen` starts the loop or branch again with one.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from pyjm._jit.compiler import variables
from pyjm._jit.compiler.definition import Definition
from pyjm._jit.compiler.values import Cell, Value
from pyjm._jit.compiler.writer import Block, Place, Writer

Result = TypeVar("Result")


class Widen(Exception):
    def __init__(self, cell: Cell, like: Value) -> None:
        self.cell, self.like = cell, like


@dataclass(frozen=True)
class Loop:
    depth: int  # of its body
    is_unrolled: bool


@dataclass
class Frame:
    """A call of a Python function. Its body is written into its caller's."""

    definition: Definition
    caller: Place | None
    names: dict[str, Cell] = field(default_factory=dict)
    loops: list[Loop] = field(default_factory=list)
    unusable: dict[str, str] = field(default_factory=dict)  # why these names have no value
    returns: list[tuple[Block, Value]] = field(default_factory=list)


class Scope:
    def __init__(self, code: Writer) -> None:
        self.code = code
        self.frames: list[Frame] = []
        self.calls = 0  # how many functions have been written in

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @contextmanager
    def call(self, frame: Frame) -> Iterator[Frame]:
        self.frames.append(frame)
        self.calls += 1
        try:
            yield frame
        finally:
            self.frames.pop()

    @contextmanager
    def loop(self, *, is_unrolled: bool) -> Iterator[None]:
        loops = self.frame.loops
        loops.append(Loop(self.code.depth, is_unrolled))
        try:
            yield
        finally:
            loops.pop()

    def innermost_names(self) -> dict[str, Value]:
        """Those that the present block has defined."""
        cells = self.frame.names.items()
        return {name: cell.value for name, cell in cells if cell.depth == self.code.depth}

    def define(self, name: str, value: Value) -> None:
        """A new cell, which hides any other of this name."""
        self.frame.names[name] = Cell(name, variables.own(self.code, name, value), self.code.depth)

    def assign(self, name: str, value: Value) -> None:
        if cell := self.frame.names.get(name):
            self.set(cell, value)
        else:
            self.define(name, value)

    def set(self, cell: Cell, value: Value) -> None:
        if cell.depth < self.code.depth:
            self._carry(cell, value)
        elif variables.has_same_type(cell.value, value):
            variables.store(self.code, cell.value, value)
        else:
            cell.value = variables.own(self.code, cell.name, value)

    def _carry(self, cell: Cell, value: Value) -> None:
        if value is cell.value:
            return
        try:
            like = variables.common(cell.value, value)
        except variables.Mismatch as mismatch:
            raise TypeError(
                f"{cell.name} is {mismatch}. A name keeps one type through a loop or a branch: "
                "convert one of the two, or use another name."
            ) from None
        self._require_unshared(cell, value)
        if like is not cell.value:
            raise Widen(cell, like)
        if isinstance(value, tuple):  # one item may be computed from another
            value = variables.own(self.code, cell.name, value)
        variables.store(self.code, cell.value, value)

    def _require_unshared(self, cell: Cell, value: Value) -> None:
        """A list is carried by copying its items, which Python would not do."""
        others = [each for frame in self.frames for each in frame.names.values()]
        known = [found for each in others for found in variables.lists_in(each.value)]
        for each in (*variables.lists_in(cell.value), *variables.lists_in(value)):
            is_ours = each in variables.lists_in(cell.value)
            if known.count(each) > is_ours:
                raise TypeError(
                    f"{cell.name} is given another list in a loop or a branch, and one of the two "
                    "lists has a second name. Assign to its items, or copy it with list()."
                )

    @contextmanager
    def nested(self) -> Iterator[Block]:
        """A block that the device may run or skip. The names that it defines end with it."""
        frame, names = self.frame, dict(self.frame.names)
        self.code.depth += 1
        try:
            with self.code.into([]) as block:
                yield block
        finally:
            self.code.depth -= 1
            frame.names = names

    def carrying(self, write: Callable[[], Result]) -> Result:
        """Calls `write`, which opens nested blocks, until all that they assign has a variable."""
        code, frame = self.code, self.frame
        widened: dict[Cell, Value] = {}  # their first values
        wanted: dict[Cell, Value] = {}
        names, place, returns = set(code.names), code.place, len(frame.returns)
        while True:
            try:
                with code.into([]) as block:
                    for cell, like in wanted.items():
                        cell.value = variables.declare(code, cell.name, like)
                        variables.store(code, cell.value, widened[cell])
                    result = write()
            except Exception as error:
                for cell, value in widened.items():
                    cell.value = value
                code.names = set(names)
                del frame.returns[returns:]
                if not isinstance(error, Widen) or error.cell.depth < code.depth:
                    raise
                code.place = place
                widened.setdefault(error.cell, error.cell.value)
                wanted[error.cell] = error.like
            else:
                code.block.append(block)
                return result
