"""The C++ of a generated program's statements.

A number that the compiler must not know is a kernel argument, which is named after its value:
`n16` holds 16, and `minus2` holds -2.
"""

from collections import Counter
from collections.abc import Iterator

from ..oracle.elements import Element
from ..oracle.evaluation import MODULUS
from ..oracle.programs import (
    Access,
    Apply,
    ApplyTwo,
    Block,
    Branch,
    Copy,
    Fill,
    Load,
    Loop,
    Mad,
    Matrix,
    Program,
    Statement,
    Store,
    Variable,
)

_TYPES = {
    "bf16": "bfloat16",
    "fp16": "half",
    "tf32": "float",
    "fp32": "float",
    "int8": "int8_t",
    "uint8": "uint8_t",
    "int32": "int32_t",
}
_FUNCTIONS = {
    "increment": "{x} + 1",
    "triple": "3 * {x}",
    "negate": "-{x}",
    "relu": "{x} > 0 ? {x} : 0",
    "remainder": f"int({{x}}) % {MODULUS}",
    "coordinates": "{x} + int(2 * row + col)",
}
_COUNTERS = "ij"  # of the outer and the inner loop


def value_type(element: Element) -> str:
    return _TYPES[element.name]


class ProgramText:
    """In pyjm's names. The code around `lines` declares `group`, the matrices and `arguments`."""

    intels_namespace = ""  # of the functions of sycl_ext_intel_matrix
    conversion = "convert<{to}>({value})"
    has_offset_overloads = True

    def __init__(self, program: Program) -> None:
        self._program = program
        self.arguments: dict[str, int] = {}
        self._uses = Counter(each.matrix for each in program.calls if isinstance(each, Access))
        self.lines = [*map(self._declaration, program.variables)]
        self.lines += self._block(program.statements, loops=0)

    def with_comments(self) -> list[str]:
        """The lines, after what a reader needs to know of the names that they use."""
        comments = [f"sub-group size {self._program.sub_group_size}"]
        comments += [
            f"{it.name}: {it.rows} x {it.stride} {it.element.name} in "
            f"{'local' if it.is_local else 'global'} memory"
            for it in self._program.matrices
        ]
        if values := [f"{name} = {value}" for name, value in self.arguments.items()]:
            comments.append(f"kernel arguments: {', '.join(values)}")
        return [*(f"// {comment}" for comment in comments), *self.lines]

    def _declaration(self, variable: Variable) -> str:
        tile = variable.tile
        element = "precision::tf32" if tile.element.name == "tf32" else value_type(tile.element)
        layout = "" if tile.use == "accumulator" else f", {_layout(tile.layout)}"
        parameters = f"{element}, use::{tile.use}, {tile.rows}, {tile.cols}{layout}"
        return f"joint_matrix<sycl::sub_group, {parameters}> {variable.name};"

    def _pointer(self, matrix: Matrix) -> str:
        return matrix.name

    def _number(self, value: int, *, is_constant: bool) -> str:
        if is_constant:
            return str(value)
        name = f"n{value}" if value >= 0 else f"minus{-value}"
        self.arguments[name] = value
        return name

    def _block(self, block: Block, loops: int) -> Iterator[str]:
        trip = _COUNTERS[loops - 1] if loops else ""
        for each in block:
            if isinstance(each, Loop):
                i, trips = _COUNTERS[loops], self._number(each.trips, is_constant=each.is_constant)
                yield f"for (int {i} = 0; {i} < {trips}; ++{i}) {{"
                yield from _indented(self._block(each.body, loops + 1))
                yield "}"
            elif isinstance(each, Branch):
                yield f"if ({trip or 0} < {self._number(each.limit, is_constant=False)}) {{"
                yield from _indented(self._block(each.then, loops))
                if each.otherwise:
                    yield "} else {"
                    yield from _indented(self._block(each.otherwise, loops))
                yield "}"
            elif isinstance(each, Store) and (trip or self._uses[each.matrix] > 1):
                # Other work-items may access the same elements before or after this.
                barrier = "sycl::group_barrier(group);"
                yield from (barrier, self._call(each, trip), barrier)
            else:
                yield self._call(each, trip)

    def _call(self, call: Statement, trip: str) -> str:
        match call:
            case Access():
                return self._access(call, trip)
            case Fill():
                return self._fill(call)
            case Mad():
                return self._function("mad", call.d.name, call.a.name, call.b.name, call.c.name)
            case Copy():
                return self._function("copy", call.source.name, call.dest.name)
            case Apply():
                return self._apply(call)
            case ApplyTwo():
                return self._apply_two(call)
        raise TypeError(f"{call} is no call")

    def _function(self, name: str, *arguments: str, is_intels: bool = False) -> str:
        namespace = self.intels_namespace if is_intels else ""
        return f"{namespace}joint_matrix_{name}(group, {', '.join(arguments)});"

    def _convert(self, value: str, to: str) -> str:
        return self.conversion.format(to=to, value=value)

    def _access(self, access: Access, trip: str) -> str:
        def number(value: int) -> str:
            return self._number(value, is_constant=access.is_constant)

        at, tile, pointer = access.at, access.variable.name, self._pointer(access.matrix)
        name = "load" if isinstance(access, Load) else "store"
        is_accumulator = access.tile.use == "accumulator"
        is_intels = name == "store" and not is_accumulator
        layout = [_layout(access.layout)] if is_accumulator else []
        stride, row, col = number(at.stride), number(at.row_index), number(at.col_index)
        if trip and access.rows_per_trip:
            row = f"({row} + {access.rows_per_trip} * {trip})"
        if at.extent:
            where = [stride, *layout, *map(number, at.extent), row, col]
            return self._function(f"{name}_checked", tile, pointer, *where, is_intels=True)
        if access.form == "offset" and self.has_offset_overloads:
            where = [row, col, stride, *layout]
            return self._function(name, tile, pointer, *where, is_intels=is_intels)
        if (row, col) != ("0", "0"):
            pointer += f" + ({row} * {stride} + {col})"
        return self._function(name, tile, pointer, stride, *layout, is_intels=is_intels)

    def _fill(self, fill: Fill) -> str:
        tile, window = fill.variable.name, fill.window
        value = self._number(fill.value, is_constant=fill.is_constant)
        if fill.variable.tile.element.size == 2:
            value = self._convert(value, value_type(fill.variable.tile.element))
        if window is None or window.extent is None:
            return self._function("fill", tile, value)
        numbers = (*window.extent, window.row_index, window.col_index)
        where = [self._number(each, is_constant=fill.is_constant) for each in numbers]
        return self._function("fill_checked", tile, value, *where, is_intels=True)

    def _read(self, name: str, variable: Variable) -> str:
        return self._convert(name, "float") if variable.tile.element.size == 2 else name

    def _write(self, name: str, variable: Variable, value: str) -> str:
        element = variable.tile.element
        if element.size == 2:
            value = self._convert(value, value_type(element))
        return f"{name} = {value};"

    def _apply(self, apply: Apply) -> str:
        variable, has_coordinates = apply.variable, apply.function == "coordinates"
        parameters = f"{value_type(variable.tile.element)} &x"
        parameters += ", size_t row, size_t col" if has_coordinates else ""
        value = _FUNCTIONS[apply.function].format(x=self._read("x", variable))
        function = f"[]({parameters}) {{ {self._write('x', variable, value)} }}"
        return self._function("apply", variable.name, function, is_intels=has_coordinates)

    def _apply_two(self, apply: ApplyTwo) -> str:
        first, second = apply.first, apply.second
        function = (
            f"[]({value_type(first.tile.element)} &x, {value_type(second.tile.element)} &y) {{ "
            f"auto u = {self._read('x', first)}; auto v = {self._read('y', second)}; "
            f"{self._write('x', first, 'u + 2 * v')} {self._write('y', second, 'u + v + 1')} }}"
        )
        return self._function("apply", first.name, second.name, function)


def _layout(layout: str) -> str:
    return f"layout::{'ext_intel_packed' if layout == 'packed' else layout}"


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
