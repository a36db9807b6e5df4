"""A whole SYCL program: it prepares memory, launches one kernel, and checks what that left."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..oracle.elements import Array
from .literals import literal, literal_type, only_value

LINE_LENGTH = 100
_STANDARD = ("cmath", "cstdio")  # headers

# A program gets each of these only if its code uses the name.
_ALIASES = {
    r"\bintel::": "namespace intel = sycl::ext::intel::experimental::matrix;",
    r"\bsyclex::": "namespace syclex = sycl::ext::oneapi::experimental;",
    r"(?<!::)\bbfloat16\b": "using sycl::ext::oneapi::bfloat16;",
    r"(?<!::)\bhalf\b": "using sycl::half;",
}
_POINTER_CAST = """\
template <typename T> auto {space}(T *pointer) {{
  using namespace sycl::access;
  return sycl::address_space_cast<address_space::{space}_space, decorated::no>(pointer);
}}"""
_HELPERS = {
    r"\bglobal\(": _POINTER_CAST.format(space="global"),
    r"\blocal\(": _POINTER_CAST.format(space="local"),
    r"\baligned_array<": (
        "template <typename T, size_t Size> struct alignas(64) aligned_array { T cells[Size]; };"
    ),
}
_CHECK = """\
int wrong = 0;
void check(const char *what, long row, long col, double actual, double expected{parameter}) {{
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return;{within}
  if (++wrong <= 20) // the others are only counted
    std::printf("%s(%ld, %ld) is %.10g, not %.10g\\n", what, row, col, actual, expected);
}}"""
_WITHIN_TOLERANCE = "\n  if (std::abs(actual - expected) <= tolerance) return;"


@dataclass(frozen=True)
class OffsetCall:
    """A load or a store with indices, for a compiler with the offset overloads and one without."""

    with_overloads: str
    without_overloads: str


class Program:
    """Collects C++ statements. `on_host` come before the launch, and `checks` after it.

    The host's code has `queue`, and a kernel has `item`. A check calls `check(what, row, col,
    actual, expected)`, or prints a line of its own and increments `wrong`. A program with nothing
    in its kernel launches none.
    """

    def __init__(
        self,
        sub_group_size: int = 0,
        global_range: Sequence[int] = (),
        local_range: Sequence[int] = (),
    ) -> None:
        """By default the kernel runs as one sub-group."""
        self.sub_group_size = sub_group_size
        self.local_range = tuple(local_range or (sub_group_size,))
        self.global_range = tuple(global_range or self.local_range)
        self.has_tiles = False  # whether it calls the joint_matrix extension
        self.headers: list[str] = []  # besides SYCL's
        self.uses_pyjm = False  # whether any of those are pyjm's
        self.include_dirs: list[Path] = []  # where any others are
        self.definitions: list[str] = []  # they go before `main`
        self.on_host: list[str] = []
        self.in_command_group: list[str] = []  # what needs the `handler`, if anything does
        self.checks: list[str] = []
        self.has_tolerance = False  # whether `check` takes one, as a sixth argument
        self.has_wide_integers = False  # whether `check` gets any that a double cannot hold
        self.caveats: list[str] = []  # sentences on how the program differs from its case
        self._kernel: list[tuple[int, str | OffsetCall]] = []  # each with its depth
        self._depth = 0
        self._tables: dict[str, str] = {}  # the elements, by the table's declaration

    def statement(self, *lines: str | OffsetCall) -> None:
        """Adds to the kernel."""
        self._kernel += [(self._depth, line) for line in lines]

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        """Puts the statements of a `with` in braces, after a `for (...)` or an `if (...)`."""
        self.statement(f"{head} {{")
        self._depth += 1
        yield
        self._depth -= 1
        self.statement("}")

    def arguments(self, cxx_type: str, **values: object) -> None:
        """Variables that the kernel captures, so that its compiler cannot know their values."""
        listed = ", ".join(f"{name} = {literal(value)}" for name, value in values.items())
        self.on_host.append(f"{cxx_type} {listed};")

    def allocate(self, name: str, cxx_type: str, count: int, filler: str | None = None) -> None:
        """Shared memory that starts on a 64-byte boundary."""
        self.on_host.append(
            f"auto *{name} = sycl::aligned_alloc_shared<{cxx_type}>(64, {count}, queue);"
        )
        if filler is not None:
            self.on_host.append(f"std::fill_n({name}, {count}, {cxx_type}({filler}));")

    def table(
        self, name: str, values: Array, *indices: str, spell: Callable[[Any], str] = literal
    ) -> str:
        """The host's expression for one element of `values`, which go to the end of the file."""
        if (value := only_value(values)) is not None:
            return value
        declaration = f"const {literal_type(values.dtype)} {name}"
        declaration += "".join(f"[{length}]" for length in values.shape)
        rows = [", ".join(map(spell, row)) for row in np.atleast_2d(values)]
        elements = ", ".join(f"{{{row}}}" for row in rows) if values.ndim > 1 else rows[0]
        self._tables[declaration] = elements
        return name + "".join(f"[{index}]" for index in indices)

    @property
    def has_offset_calls(self) -> bool:
        return any(isinstance(line, OffsetCall) for _, line in self._kernel)

    def source(self, *, has_offset_overloads: bool, macros: Sequence[str] = ()) -> str:
        """`macros` are the definitions that configure pyjm's headers, for a program with those."""
        main = _wrapped(self._main(has_offset_overloads))
        code = "\n".join([*self.definitions, main])
        without_comments = re.sub(r"//.*", "", code)
        includes = [f"#define {macro}" for macro in macros if self.uses_pyjm]
        includes += [f"#include <{name}>" for name in ("sycl/sycl.hpp", *self.headers, *_STANDARD)]
        aliases = [line for name, line in _ALIASES.items() if re.search(name, without_comments)]
        helpers = [text for name, text in _HELPERS.items() if re.search(name, main)]
        check = _CHECK.format(
            parameter=", double tolerance = 0" * self.has_tolerance,
            within=_WITHIN_TOLERANCE * self.has_tolerance,
        )
        if self.has_wide_integers:
            check = check.replace("double", "long double").replace("%.10g", "%.20Lg")
        paragraphs = [
            includes,
            [*aliases, *self.definitions],
            helpers,
            [_wrapped(check.splitlines()) if "check(" in main else "int wrong = 0;"],
            [f"extern {declaration}; // at the end of the file" for declaration in self._tables],
            [main],
            [_table_definition(*table) for table in self._tables.items()],
        ]
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"

    def _main(self, has_offset_overloads: bool) -> list[str]:
        body = [
            "sycl::queue queue;",
            'std::printf("On %s\\n", '
            "queue.get_device().get_info<sycl::info::device::name>().c_str());",
            *self.on_host,
            *self._launch(has_offset_overloads),
            *self.checks,
            'std::printf("%s: %d wrong\\n", wrong ? "FAILED" : "PASSED", wrong);',
            "return wrong != 0;",
        ]
        return [
            "int main() try {",
            *(textwrap.indent(line, "  ") for text in body for line in text.split("\n")),
            "} catch (const sycl::exception &error) {",
            '  std::printf("FAILED: %s\\n", error.what());',
            "  return 2;",
            "}",
        ]

    def _launch(self, has_offset_overloads: bool) -> list[str]:
        if not self._kernel:
            return []
        statements = []
        for depth, line in self._kernel:
            if isinstance(line, OffsetCall):
                line = line.with_overloads if has_offset_overloads else line.without_overloads
            statements.append(textwrap.indent(line, "  " * (depth + 1)))
        dimensions = len(self.local_range)
        ranges = ", ".join(map(_range, (self.global_range, self.local_range)))
        nd_range = f"sycl::nd_range<{dimensions}>({ranges})"
        size = f" [[sycl::reqd_sub_group_size({self.sub_group_size})]]"
        kernel = [
            f"const auto kernel = [=](sycl::nd_item<{dimensions}> item){size} {{",
            *statements,
            # The suite's kernels read this ID too. That decides which registers their tiles get.
            "  if (item.get_global_linear_id() == 0) *ran = true;",
            "};",
        ]
        launch = [*kernel, f"queue.parallel_for({nd_range}, kernel).wait_and_throw();"]
        if self.in_command_group:
            inside = [*self.in_command_group, *kernel, f"handler.parallel_for({nd_range}, kernel);"]
            launch = [
                "queue.submit([&](sycl::handler &handler) {",
                textwrap.indent("\n".join(inside), "  "),
                "}).wait_and_throw();",
            ]
        return [
            "bool *ran = new (sycl::malloc_shared<bool>(1, queue)) bool(false);",
            "",
            *launch,
            "",
            'if (!*ran) throw sycl::exception(sycl::errc::kernel, "the kernel did not run");',
        ]


def _range(lengths: Sequence[int]) -> str:
    listed = ", ".join(map(str, lengths))
    return listed if len(lengths) == 1 else f"{{{listed}}}"


def _table_definition(declaration: str, elements: str) -> str:
    """A row starts a line, unless the rows are so short that several fit."""
    rows = elements.replace("}, {", "},\n{").splitlines()
    if max(map(len, rows)) < LINE_LENGTH // 2:
        rows = [elements]
    lines = [f"  {line}" for row in rows for line in textwrap.wrap(row, LINE_LENGTH - 4)]
    return "\n".join([f"{declaration} = {{", *lines]) + "};"


def _wrapped(lines: Sequence[str]) -> str:
    return "\n".join(part for line in lines for part in _broken(line))


def _broken(line: str, is_continued: bool = False) -> list[str]:
    """Breaks it after the last comma or operator that fits, outside strings and templates."""
    indent = " " * (len(line) - len(line.lstrip()))
    if len(line) <= LINE_LENGTH:
        return [line]
    if line.lstrip().startswith("//"):
        return textwrap.wrap(line, LINE_LENGTH, subsequent_indent=f"{indent}// ")
    masked = re.sub(r'"[^"]*"|//.*|(?<=\w)<[^<>]*>', lambda found: "_" * len(found[0]), line)
    for separator in (r", | = | \? ", r"(?<=\)) \* "):
        if places := [it.end() for it in re.finditer(separator, masked[: LINE_LENGTH + 1])]:
            rest = _broken(f"{indent}{'' if is_continued else '    '}{line[places[-1] :]}", True)
            return [line[: places[-1]].rstrip(), *rest]
    return [line]
