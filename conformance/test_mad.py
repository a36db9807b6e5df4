"""joint_matrix_mad, for every entry of the combination table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product as every

import numpy as np

from pyjm._devices.loading import LocalMemory

from .case import Case, Context, KernelSource, by_our_reading
from .harness.compare import expect_equal
from .harness.cxx import arguments, entry_point, kind, mad_call, tile_call
from .harness.memory import GuardedTile
from .oracle.combinations import Combination
from .oracle.elements import BF16, FP16, FP32, INT8
from .oracle.layouts import Tile
from .oracle.products import multiply_add
from .oracle.rules import LINE_BYTES
from .sweeps.operands import Dataset, datasets
from .sweeps.placements import placement_named
from .sweeps.sweep import (
    EmptyCell,
    Product,
    Sweep,
    is_base,
    layouts_of,
    product_id,
    products_of,
    shape_label,
)

ONE_STEP_AT_A_TIME = (
    "A product cannot tell how its tiles were loaded. It is run with each pair of layouts, each "
    "form, each memory and each sub-group size; the load and store modules combine them."
)

_PLACEMENTS = {"regular": "padded", "offset": "next_line", "checked": "corner"}
_GUARD = 77


@dataclass(frozen=True)
class Route:
    """How the operands get to the product."""

    a_layout: str
    b_layout: str
    form: str
    memory: str
    size: int

    def steps_from(self, other: "Route") -> int:
        return (
            ((self.a_layout, self.b_layout) != (other.a_layout, other.b_layout))
            + (self.form != other.form)
            + (self.memory != other.memory)
            + (self.size != other.size)
        )

    def __str__(self) -> str:
        return f"{self.a_layout}-{self.b_layout} {self.form} {self.memory} sg{self.size}"


@dataclass(frozen=True)
class Multiplication:
    product: Product
    route: Route

    @cached_property
    def stem(self) -> str:
        return f"mad.{product_id(self.product)}.{str(self.route).replace(' ', '.')}"

    @cached_property
    def tiles(self) -> list[Tile]:
        layouts = self.route.a_layout, self.route.b_layout, None, None
        return list(map(self.product.tile, "abcd", layouts))

    @cached_property
    def kernel(self) -> KernelSource:
        form, memory, size = self.route.form, self.route.memory, self.route.size
        parameters = "void *a, void *b, void *c, void *d, suite::mad_arguments at"
        opened = "suite::global_memory{}"
        if memory == "local":
            parameters += ", suite::local_bytes local"
            opened = "suite::local_memory{&local[0]}"
        kinds = ", ".join(map(kind, self.tiles))
        calls = [tile_call("load", tile, size, form, memory) for tile in self.tiles[:3]]
        calls.append(tile_call("store", self.tiles[3], size, form, memory))
        if form == "checked":
            calls += [tile_call("fill", tile, size) for tile in self.tiles[:3]]
        body = f"suite::mad<{kinds}, suite::{form}>({opened}, a, b, c, d, at)"
        return entry_point(
            self.stem, parameters, body, size, [mad_call(self.product, size), *calls]
        )

    def run(self, dataset: Dataset, context: Context) -> None:
        queue, form = context.target.queue, self.route.form
        *inputs, result = buffers = [
            GuardedTile(queue, tile, placement_named(_PLACEMENTS[form], tile, form))
            for tile in self.tiles
        ]
        loaded = []
        for buffer, values in zip(inputs, dataset.make(context.rng, self.product), strict=True):
            buffer.write(_GUARD, values)
            loaded.append(np.where(buffer.at.inside(buffer.tile), values, np.zeros_like(values)))
        result.write(_GUARD)

        given: list[int | bytes | LocalMemory] = [buffer.pointer for buffer in buffers]
        given.append(b"".join(arguments(each.at, each.start, each.size) for each in buffers))
        if self.route.memory == "local":
            largest = max(each.size * each.tile.element.size for each in buffers)
            given.append(LocalMemory(largest + LINE_BYTES))
        context.kernel.launch(queue, (self.route.size,), (self.route.size,), given)

        a, b, c = loaded
        actual = result.read()
        expected = np.where(result.at.inside(result.tile), multiply_add(a, b, c), _GUARD)
        expect_equal(actual, expected, bound=dataset.bound(self.product, (a, b, c)))
        if dataset.rule == "mad-signed-zero":
            with by_our_reading():
                expect_equal(actual, expected, signed_zero=True)


def cases(sweep: Sweep) -> Iterator[Case | EmptyCell]:
    for entry in sweep.engine.combinations:
        a, b, c, d = (element.name for element in entry.types)
        row = f"mad: {a}×{b}+{c}→{d} {shape_label(entry.m, entry.n, entry.k)}"
        routes = [
            Route(*choice)
            for choice in every(
                layouts_of("a", entry.types[0]),
                layouts_of("b", entry.types[1]),
                sweep.forms,
                ("global", "local"),
                sweep.engine.sub_group_sizes,
            )
        ]
        for route in routes:
            if route.steps_from(routes[0]) > 1:
                yield EmptyCell((row, str(route)), ONE_STEP_AT_A_TIME)
            else:
                yield from _cases_of(sweep, entry, route, routes[0], (row, str(route)))


def _cases_of(
    sweep: Sweep, entry: Combination, route: Route, usual: Route, cell: tuple[str, str]
) -> Iterator[Case]:
    # The shape and the sub-group size decide which lanes meet, so they get every set of operands.
    is_arithmetic = route == usual or route.size != usual.size
    products = products_of(entry)
    for product in products if is_arithmetic else products[:1]:
        if sweep.quick and not _is_quick(entry, product, route, usual):
            continue
        subject = Multiplication(product, route)
        for dataset in datasets(product)[: None if is_arithmetic else 1]:
            run = partial(subject.run, dataset)
            name = f"{subject.stem}.{dataset.name}"
            yield Case(name, dataset.rule, cell, run, subject.kernel, dataset.interpretation)


def _is_quick(entry: Combination, product: Product, route: Route, usual: Route) -> bool:
    is_featured = entry.types == (BF16, BF16, FP32, FP32)
    if not is_base(entry):
        is_narrow = entry.types == (BF16,) * 4 and product.shape == (32, 64, 32)
        return route == usual and (is_narrow or (is_featured and product.shape[2] == 16))
    if product.shape != entry.largest:
        return product.shape[0] == 7 and (is_featured or entry.types[:2] == (INT8, INT8))
    if route == usual:
        return entry.types[0] != FP16 or entry.types[2] == entry.types[3]
    return is_featured and route.a_layout == usual.a_layout and route.b_layout != "col_major"
