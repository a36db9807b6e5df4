"""The cases of joint_matrix_mad: each entry of the combination table, with each set of inputs."""

from collections.abc import Iterator
from itertools import product as every
from typing import NamedTuple

from pyjm.testing import Case

from ..harness.products import Mad, blocked_product_kernel
from ..oracle.combinations import Combination
from ..oracle.elements import BF16, FP16, FP32, INT8
from ..oracle.layouts import layouts_of
from ..oracle.products import Product
from .operands import datasets
from .placements import placement_named
from .sweep import (
    EmptyCell,
    Entries,
    Sweep,
    is_base,
    over_sweep,
    product_id,
    products_of,
    shape_label,
)

ONE_STEP_AT_A_TIME = (
    "A product cannot tell how its tiles were loaded. It is run with each pair of layouts, each "
    "form, each memory and each sub-group size; the load, store and interactions modules "
    "combine them."
)

_PLACEMENT_OF_FORM = {"regular": "padded", "offset": "next_line", "checked": "corner"}
# For a blocked product: work-groups, sub-groups in each, and steps along K.
_GRIDS = {"one_block": (1, 1, 1), "deep": (1, 1, 9), "many_groups": (3, 4, 3)}


class _Setup(NamedTuple):
    """How the operands get to the product."""

    layouts: tuple[str, str]  # of A and B
    form: str
    memory: str
    sub_group_size: int

    def differences_from(self, other: "_Setup") -> int:
        return sum(mine != theirs for mine, theirs in zip(self, other, strict=True))

    @property
    def words(self) -> list[str]:
        return ["-".join(self.layouts), self.form, self.memory, f"sg{self.sub_group_size}"]


@over_sweep
def mads(sweep: Sweep) -> Entries:
    for entry in sweep.engine.combinations:
        a, b, c, d = entry.types
        row = f"mad: {a.name}×{b.name}+{c.name}→{d.name} {shape_label(entry.m, entry.n, entry.k)}"
        layouts = every(layouts_of("a", a), layouts_of("b", b))
        choices = every(layouts, sweep.forms, ("global", "local"), sweep.engine.sub_group_sizes)
        setups = [_Setup(*choice) for choice in choices]
        usual = setups[0]
        for setup in setups:
            cell = row, " ".join(setup.words)
            if setup.differences_from(usual) > 1:
                yield EmptyCell(cell, ONE_STEP_AT_A_TIME)
            else:
                yield from _cases_of(sweep, entry, setup, usual, cell)


def _cases_of(
    sweep: Sweep, entry: Combination, setup: _Setup, usual: _Setup, cell: tuple[str, str]
) -> Iterator[Case]:
    # The shape and the sub-group size decide which lanes meet, so they get every set of operands.
    tests_arithmetic = setup == usual or setup.sub_group_size != usual.sub_group_size
    how_many = None if tests_arithmetic else 1
    for product in products_of(entry)[:how_many]:
        if sweep.quick and not _is_quick(entry, product, setup, usual):
            continue
        mad = _mad(product, setup)
        for dataset in datasets(product)[:how_many]:
            yield Case(
                f"{mad.id_prefix}.{dataset.name}",
                {"mad": mad, "make_operands": dataset.make, "error_bound": dataset.error_bound},
                kernel=mad.kernel,
                rule=dataset.rule,
                cell=cell,
                interpretation=dataset.interpretation,
            )


def _mad(product: Product, setup: _Setup) -> Mad:
    tiles = tuple(map(product.tile, "abcd", (*setup.layouts, None, None)))
    placement = _PLACEMENT_OF_FORM[setup.form]
    return Mad(
        ".".join(["mad", product_id(product), *setup.words]),
        product,
        tiles,
        tuple(placement_named(placement, tile, setup.form) for tile in tiles),
        setup.form,
        setup.memory,
        setup.sub_group_size,
    )


def _is_quick(entry: Combination, product: Product, setup: _Setup, usual: _Setup) -> bool:
    is_representative = entry.types == (BF16, BF16, FP32, FP32)
    if not is_base(entry):
        is_all_bf16 = entry.types == (BF16,) * 4 and product.shape == (32, 64, 32)
        return setup == usual and (is_all_bf16 or (is_representative and product.shape[2] == 16))
    if product.shape != entry.largest:
        return product.shape[0] == 7 and (is_representative or entry.types[:2] == (INT8, INT8))
    if setup == usual:
        return entry.types[0] != FP16 or entry.types[2] == entry.types[3]
    a_layout, b_layout = setup.layouts
    return is_representative and a_layout == usual.layouts[0] and b_layout != "col_major"


@over_sweep
def blocked_products(sweep: Sweep) -> Entries:
    for entry, size in every(sweep.engine.combinations, sweep.engine.sub_group_sizes):
        a, b, c, d = entry.types
        if not is_base(entry) or (c.size, d.size) != (4, 4):
            continue
        is_quick = a == b and a in (BF16, INT8) and size == sweep.default_sub_group_size
        if sweep.quick and not is_quick:
            continue
        product = Product(entry.types, entry.largest)
        id_prefix = f"tile_arrays.{product_id(product)}.sg{size}"
        kernel = blocked_product_kernel(id_prefix, product, size)
        cell = f"tile_arrays: {a.name}×{b.name}", f"sg{size}"
        for name, grid in _GRIDS.items():
            arguments = {"product": product, "grid": grid}
            yield Case(f"{id_prefix}.{name}", arguments, kernel=kernel, cell=cell)
