"""A kernel with one mad under test, whose operands each reach it by a route of their own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pyjm import LocalMemory
from pyjm.testing import Device, KernelSource

from ..oracle.elements import Array
from ..oracle.interactions import FILLS, Interaction, Route, earlier_product, tile_in_memory
from ..oracle.layouts import Placement, Tile
from ..oracle.products import Product
from ..oracle.rules import LINE_BYTES
from .cxx import Call, call_on, mad_of, pointer_parameters, tile_kernel, tile_type
from .memory import GuardedMatrix
from .products import GUARD

# With these, every sum is exact in bf16. The bits of the half 3 mean something else as a bfloat16.
CONSTANTS = {"a": 2, "b": 2, "c": 3}


class Variable(NamedTuple):
    name: str
    tile: Tile


class Step(NamedTuple):
    """One joint_matrix call. It writes its first tile, unless it is a store."""

    function: str  # load, fill, copy, apply, mad, store
    tiles: tuple[Variable, ...]
    operand: str = ""  # whose buffer a load, a store or a fill with no constant uses
    form: str = "regular"
    memory: str = "global"
    constant: int | None = None

    @property
    def calls(self) -> list[Call]:
        tiles = [each.tile for each in self.tiles]
        if self.function == "mad":
            d, a, b, c = tiles
            types = a.element, b.element, c.element, d.element
            return [mad_of(Product(types, (*d.shape, a.cols)))]
        calls = [call_on(self.function, tile, self.form, self.memory) for tile in tiles]
        if (self.function, self.form) == ("load", "checked"):  # suite::checked fills the tile first
            calls.append(call_on("fill", tiles[0]))
        return calls


def steps_of_operand(product: Product, operand: str, route: Route) -> Iterator[Step]:
    """They leave A, B or C in the variable that is named after it."""
    goal = Variable(operand, product.tile(operand, route.layout))
    if route.origin in FILLS:
        constant = CONSTANTS[operand] if route.origin == "constant" else None
        yield Step("fill", (goal,), operand, constant=constant)
        return
    loaded = Variable(f"{operand}_source", tile_in_memory(product, operand, route))
    if route.origin in ("loaded", "applied"):
        loaded = goal
    yield Step("load", (loaded,), operand, route.form, route.memory)
    if route.origin == "applied":
        yield Step("apply", (goal,))
    elif route.origin == "mad":
        earlier = earlier_product(product, operand)
        ones = [Variable(f"{operand}_{side}_ones", earlier.tile(each)) for side, each in _SIDES]
        yield from (Step("fill", (each,), constant=1) for each in ones)
        yield Step("mad", (goal if operand == "c" else loaded, *ones, loaded))
        if operand != "c":
            yield Step("copy", (goal, loaded))
    elif route.origin != "loaded":
        yield Step("copy", (goal, loaded))


_SIDES = (("left", "a"), ("right", "b"))


def steps_of_result(product: Product, route: Route, layouts: tuple[str, str]) -> Iterator[Step]:
    """The mad under test, and the way from D to memory. `layouts` are those of A and B."""
    a, b, c = map(Variable, "abc", map(product.tile, "abc", (*layouts, None)))
    d = Variable("c" if route.origin == "in_place" else "d", product.tile("d", route.layout))
    yield Step("mad", (d, a, b, c))
    stored = d
    if route.origin == "converted":
        stored = Variable("d_widened", tile_in_memory(product, "d", route))
        yield Step("copy", (stored, d))
    yield Step("store", (stored,), "d", route.form, route.memory)


def gain_on_the_way(product: Product, route: Route) -> int:
    """What the steps of an operand add to each loaded element."""
    return {"applied": 1, "mad": product.shape[2]}.get(route.origin, 0)


@dataclass(frozen=True)
class RoutedMad:
    case_id: str
    interaction: Interaction
    placements: Mapping[str, Placement]  # of each operand that is loaded or stored

    @cached_property
    def steps(self) -> list[Step]:
        product, (a, b, c, d) = self.interaction.product, self.interaction.routes
        steps = [
            step
            for operand, route in zip("abc", (a, b, c), strict=True)
            for step in steps_of_operand(product, operand, route)
        ]
        return [*steps, *steps_of_result(product, d, (a.layout, b.layout))]

    @property
    def variables(self) -> dict[str, Tile]:
        return {name: tile for step in self.steps for name, tile in step.tiles}

    def _matrix_of(self, device: Device, operand: str, values: Array | None) -> GuardedMatrix:
        """The memory from which the steps make `values`; with none, the memory for D."""
        product, route = self.interaction.product, self.interaction.route(operand)
        tile = tile_in_memory(product, operand, route)
        if values is not None:
            values = tile.element.cast(values.astype(float) - gain_on_the_way(product, route))
        return GuardedMatrix(device, tile, self.placements[operand], GUARD, values)

    def run(self, device: Device, a: Array, b: Array, c: Array) -> GuardedMatrix:
        """Returns D's memory. All the elements of an operand that is filled must be equal."""
        operands = {"a": a, "b": b, "c": c}
        matrices = {
            operand: self._matrix_of(device, operand, operands.get(operand))
            for operand in self.placements
        }
        arguments: list[object] = [
            matrices[operand].buffer if operand in matrices else device.upload(values[0, :1])
            for operand, values in operands.items()
        ]
        arguments += [matrices["d"].buffer, *(matrix.placement for matrix in matrices.values())]
        if local := [matrices[step.operand] for step in self.steps if step.memory == "local"]:
            arguments.append(LocalMemory(max(matrix.nbytes for matrix in local) + LINE_BYTES))
        device.run(self.kernel, *arguments)
        return matrices["d"]

    @cached_property
    def kernel(self) -> KernelSource:
        parameters = [pointer_parameters(*(f"{operand}_buffer" for operand in "abcd"))]
        parameters += [f"suite::arguments {operand}_at" for operand in self.placements]
        if any(step.memory == "local" for step in self.steps):
            parameters.append("suite::local_bytes local")
        statements = ["const auto group = pyjm::kernels::this_sub_group()"]
        statements += [f"{tile_type(tile)}::tile {name}" for name, tile in self.variables.items()]
        statements += [statement for step in self.steps for statement in _statements(step)]
        calls = [mad_of(self.interaction.product)]
        calls += [call for step in self.steps for call in step.calls]
        return tile_kernel(
            self.case_id,
            ", ".join(parameters),
            ";\n  ".join(statements),
            self.interaction.sub_group_size,
            list(dict.fromkeys(calls)),
        )


def _statements(step: Step) -> list[str]:
    names = [each.name for each in step.tiles]
    name, tile = step.tiles[0]
    cxx_type, at = tile_type(tile), f"{step.operand}_at"
    value = f"{cxx_type}::value"
    buffer = f"static_cast<{value} *>({step.operand}_buffer)"
    memory = (
        "suite::local_memory{&local[0]}" if step.memory == "local" else "suite::global_memory{}"
    )
    match step.function:
        case "load" | "store":
            pointer = f"{memory}.open(group, {buffer}, {at})"
            call = f"suite::{step.form}::{step.function}<{cxx_type}>"
            closing = [f"{memory}.close(group, {buffer}, {at})"] if step.function == "store" else []
            return [f"{call}(group, {name}, {pointer}, {at})", *closing]
        case "fill":
            given = f"*{buffer}" if step.constant is None else step.constant
            return [f"pyjm::joint_matrix_fill(group, {name}, {given})"]
        case "apply":
            raised = f"pyjm::convert<{value}>(pyjm::convert<float>(x) + 1)"
            raised = "x + 1" if tile.element.is_integer else raised
            return [f"pyjm::joint_matrix_apply(group, {name}, []({value} &x) {{ x = {raised}; }})"]
        case "copy":
            return [f"pyjm::joint_matrix_copy(group, {names[1]}, {name})"]
    return [f"pyjm::joint_matrix_mad(group, {', '.join(names)})"]
