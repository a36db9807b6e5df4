"""The C++ of a kernel while it is being written, and the Python line that each line comes from."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from pyjm._devices.backends import Backend
from pyjm._errors import CompileError, DeviceError
from pyjm._hardware.gaps import find_gap
from pyjm._hardware.operation import Operation
from pyjm._hardware.profiles import Profile
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.verdict import Finding

_MOST_LINES = 50_000  # far more than a driver would compile in an hour


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    text: str  # of that line
    caller: "Place | None" = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def locate(self, finding: Finding) -> Finding:
        return replace(finding, message=f"{self}: {finding.message}")

    def explain(self, message: str) -> str:
        """The message, with the line that it is about and the calls that led there."""
        lines = [f"{self}: {message}", f"    {self.text}"]
        caller = self.caller
        while caller:
            lines.append(f"  called from {caller}")
            caller = caller.caller
        return "\n".join(lines)


class Copy(NamedTuple):
    """A new variable, which starts with the value of another of the same type."""

    copy: str
    original: str


@dataclass(frozen=True)
class Line:
    text: str
    place: Place
    access: Access | None = None  # the load or store that it makes, as far as that is known now
    sets: str | None = None  # the variable that it assigns to, once that has been declared
    copies: Copy | None = None

    @property
    def is_comment(self) -> bool:
        return self.text.startswith("//")


# A block inside a block is a gap, which may be filled once more is known. It adds no braces.
Block: TypeAlias = list["Line | Block"]


def lines_of(block: Block) -> Iterator[Line]:
    for entry in block:
        yield from [entry] if isinstance(entry, Line) else lines_of(entry)


def depths_of(lines: Iterable[Line]) -> list[int]:
    """How many braces enclose each line."""
    depth, depths = 0, []
    for line in lines:
        depth -= line.text.startswith("}")
        depths.append(depth)
        depth += line.text.endswith("{") and not line.is_comment
    return depths


def is_empty(block: Block) -> bool:
    return not any(lines_of(block))


def identifier(hint: str, number: int = 1) -> str:
    """The last underscore keeps a user's name apart from C++'s keywords, macros and functions."""
    stem = "_".join(re.findall("[A-Za-z0-9]+", hint)).lstrip("0123456789_") or "value"
    return f"{stem}{'' if number == 1 else f'_{number}'}_"


class Writer:
    def __init__(self, profile: Profile, backend: Backend, place: Place) -> None:
        self.profile, self.backend = profile, backend
        self.place = place  # an error leaves it at the code that is to blame
        self.block: Block = []
        self.depth = 0  # how many loops and branches of the C++ are open
        self.names: set[str] = set()
        self.written: set[str] = set()  # the array arguments that the kernel stores to
        self.warnings: dict[Finding, None] = {}  # an ordered set
        self.largest_tile = 0  # elements
        self._types: dict[str, str] = {}  # of the variables, in C++
        self._line_count = 0

    def name(self, hint: str) -> str:
        number = 1
        while identifier(hint, number) in self.names:
            number += 1
        self.names.add(identifier(hint, number))
        self._types.pop(identifier(hint, number), None)  # a second try may reuse the name
        return identifier(hint, number)

    def declare(self, cxx_type: str, hint: str, value: str | None = None) -> str:
        """A new variable's name."""
        name = self.name(hint)
        self._types[name] = cxx_type
        self.line(f"{cxx_type} {name};" if value is None else f"{cxx_type} {name} = {value};")
        return name

    def write_copy(self, block: Block, copy: Copy) -> None:
        """`block` declares the copy, and gives it its value. The original may be any expression."""
        is_plain = self._types.get(copy.original) == self._types[copy.copy]
        self.block += [replace(line, copies=copy) if is_plain else line for line in lines_of(block)]

    def line(self, text: str, access: Access | None = None, *, sets: str | None = None) -> None:
        self._line_count += 1
        if self._line_count > _MOST_LINES:
            raise CompileError(
                f"the kernel has grown past {_MOST_LINES:,} lines of C++. A loop that indexes a "
                "list is written out once for each trip: keep such loops short."
            )
        self.block.append(Line(text, self.place, access, sets))

    def comment(self, text: str) -> None:
        """A user's text stays a comment: it has no line break, and no backslash to join lines."""
        self.line("// " + re.sub(r"[^ -~]|\\|\?(?=\?)", " ", text).strip())

    def gap(self) -> Block:
        gap: Block = []
        self.block.append(gap)
        return gap

    @contextmanager
    def into(self, block: Block) -> Iterator[Block]:
        outer, self.block = self.block, block
        try:
            yield block
        finally:
            self.block = outer

    def braces(self, head: str, body: Block, otherwise: Block | None = None) -> None:
        self.line(f"{head} {{")
        self.block.append(body)
        if otherwise is not None and not is_empty(otherwise):
            self.line("} else {")
            self.block.append(otherwise)
        self.line("}")

    def loop(self, head: str, body: Block, outer_names: set[str]) -> None:
        """`outer_names` are those that were declared before the body."""
        changed = dict.fromkeys(line.sets for line in lines_of(body) if line.sets in outer_names)
        sums = [
            name for name in changed if name and "use::accumulator" in self._types.get(name, "")
        ]
        if len(sums) > 1:
            self.line(f"keep_apart({', '.join(sums)});")
        self.braces(head, body)

    def require_buildable(self, *operations: Operation) -> None:
        """Some gaps make the driver's compiler abort, so it never gets to see them.

        The portable back end has no gaps, but warns of those that the hardware would have.
        """
        if gap := find_gap(self.profile.name, operations):
            finding = wording.compiler_gap(gap, self.profile)
            if self.backend.gaps(self.profile.name, operations):
                raise DeviceError(f'{finding} Or use Target(backend="portable").')
            self.warnings[self.place.locate(finding)] = None
